//! Worlds that start from a heightmap or a mesh.

use ravelin::lab::Lab;
use ravelin::{Settings, TerrainFile, sandbox};
use std::path::PathBuf;

fn file(name: &str, bytes: impl AsRef<[u8]>) -> TerrainFile {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, bytes).unwrap();
    TerrainFile::new(path)
}

fn png(side: u32, colour: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

/// A slope that rises from 0 in the west to 10 m in the east, over 100 m.
const OBJ: &str = "\u{feff}v -50 0 -50\r\nv 50 10 -50\r\nv 50 10 50\r\nv -50 0 50\r\n\
                   mtllib lost.mtl\r\nusemtl grass\r\nf 1 4 3 2\r\n";

/// The same slope at half size, in a node that doubles it.
fn gltf() -> TerrainFile {
    let corners =
        [[-25.0_f32, 0.0, -25.0], [25.0, 5.0, -25.0], [25.0, 5.0, 25.0], [-25.0, 0.0, 25.0]];
    let points = [0, 3, 2, 0, 2, 1].map(|it| corners[it]);
    file("slope.bin", Vec::from_iter(points.as_flattened().iter().flat_map(|it| it.to_le_bytes())));
    let json = serde_json::json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "scale": [2, 2, 2], "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3",
            "min": [-25, 0, -25], "max": [25, 5, 25],
        }],
        "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
        "buffers": [{ "uri": "slope.bin", "byteLength": 72 }],
    });
    file("slope.gltf", json.to_string())
}

#[test]
fn every_kind_of_file_gives_the_same_slope() {
    use png::{BitDepth::*, ColorType::*};
    let scaled = |mut it: TerrainFile| {
        (it.scale_m, it.height_m) = (100.0, 10.0);
        it
    };
    for source in [
        scaled(file("grey8.png", png(2, Grayscale, Eight, &[0, 255, 0, 255]))),
        scaled(file("grey16.PNG", png(2, Grayscale, Sixteen, &[0, 0, 255, 255].repeat(2)))),
        scaled(file("rgba.png", png(2, Rgba, Eight, &[0, 0, 0, 9, 255, 255, 255, 9].repeat(2)))),
        file("slope.obj", OBJ),
        gltf(),
    ] {
        let relief = source.read().unwrap();
        let heights = [-900, -50, 0, 13, 50, 4096].map(|x| relief.height_cm(x, 7));
        assert_eq!(heights, [0, 0, 500, 630, 1000, 1000], "{}", source.path.display());
    }
}

#[test]
fn a_file_that_cannot_be_used_says_why() {
    use png::{BitDepth::*, ColorType::*};
    let grey = png(2, Grayscale, Eight, &[0; 4]);
    let mut wide = file("wide.png", &grey);
    wide.scale_m = f32::NAN;
    for (source, cause) in [
        (
            file("red.png", png(2, Rgb, Eight, &[0, 0, 0, 9, 0, 0].repeat(2))),
            "pixel 1, 0 is coloured",
        ),
        (file("cut.png", &grey[..40]), "not a sound PNG"),
        (file("dot.png", png(1, Grayscale, Eight, &[0])), "at least 2 by 2"),
        (file("empty.obj", "# nothing"), "no triangles"),
        (file("nan.obj", OBJ.replace("50 10 50", "50 NaN 50")), "not a finite number"),
        (file("tall.obj", OBJ.replace(" 10 ", " 900 ")), "900 m high"),
        (file("vast.obj", OBJ.replace("50", "5000")), "10000 m across"),
        (file("text.glb", "hello"), "not a sound glTF"),
        (
            file(
                "lost.gltf",
                r#"{"asset":{"version":"2.0"},"meshes":[{"primitives":[{"attributes":{"POSITION":7}}]}]}"#,
            ),
            "accessor that is not there",
        ),
        (file("map.jpg", ""), "must end in .png"),
        (TerrainFile::new("no-such.png"), "no-such.png"),
        (wide, "the scale must be"),
    ] {
        let error = source.read().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn players_stand_on_imported_ground_and_see_its_craters() {
    let mut settings = Settings::rolling(1);
    settings.relief = Some(file("played.obj", OBJ).read().unwrap().into());
    let mut lab = Lab::new(sandbox(), settings);
    let script =
        "link 80 10 2\njoin ann 10 0\nwait 3\ncrater 0 0 8 2\nwait 1\njoin bob 0 0\nwait 4\nreport
        expect players.ann.position.1 == 6\nexpect players.bob.position.1 == 3
        expect players.ann.in_sync == true\nexpect players.bob.in_sync == true
        expect players.ann.mismatches == 0\nexpect players.ann.corrections == 0";
    lab.run(script).unwrap();
}
