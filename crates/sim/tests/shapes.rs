//! The default shapes, and the connections that are derived from them.

use ravelin_sim::building::{Cell, Kind, Part, ShapeId, Slot};
use ravelin_sim::console::Words;
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::world::Generator;
use ravelin_sim::{Game, Ray, Realm, sandbox};

/// A piece written as in commands, with a pattern after it if it is edited.
fn piece(game: &Game, text: &str) -> (Slot, ShapeId) {
    let (mut words, shapes) = (Words::new(text), &game.content().shapes);
    let spot = words.spot().unwrap();
    let shape = match words.parse("PATTERN") {
        Ok(pattern) => shapes.pictured(spot, pattern),
        Err(_) => shapes.at(spot, ravelin_sim::building::Pattern::whole(spot.kind)),
    };
    (spot.slot(), shape.expect(text))
}

#[test]
fn each_kind_has_the_expected_number_of_shapes() {
    let game = sandbox();
    let count = |kind, part| {
        game.content().shapes.iter().filter(|(_, it)| (it.kind, it.part) == (kind, part)).count()
    };
    assert_eq!(count(Kind::Wall, Part::NorthWall), 28);
    assert_eq!(count(Kind::Wall, Part::WestWall), 28);
    assert_eq!(count(Kind::Floor, Part::Floor), 15);
    assert_eq!(count(Kind::Pyramid, Part::Inside), 15);
    assert_eq!(count(Kind::Ramp, Part::Inside), 4 + 8 + 8 + 8);
}

#[test]
fn pieces_connect_along_a_line_and_not_at_a_point() {
    let game = sandbox();
    for (first, second, connected) in [
        ("floor 0 0 0", "floor 1 0 0", true),
        ("floor 0 0 0", "floor 1 0 1", false),
        ("floor 0 0 0", "pyramid 0 0 0", true),
        ("pyramid 0 1 0", "wall 0 0 0 south", true),
        ("pyramid 0 0 0", "floor 0 1 0", false),
        ("pyramid 0 0 0 ../XX", "floor 0 1 -1", true),
        ("ramp 0 0 0 east", "ramp 1 1 0 east", true),
        ("ramp 0 0 0 east", "ramp 0 0 1 east", true),
        ("ramp 0 0 0 east", "ramp 0 0 1 west", false),
        ("ramp 0 0 0 east", "wall 0 0 0 north", true),
        ("ramp 0 0 0 east", "wall 0 1 0 north", false),
        ("ramp 1 1 0 east", "wall 0 0 0 east", true),
        ("ramp 1 1 0 east", "wall 0 0 0 east .../XXX/XXX", false),
        ("ramp 0 0 0 east", "wall 0 0 0 north X../XX./XXX", true),
        ("ramp 0 0 0 north 2./1.", "wall 0 0 0 east", false),
        ("ramp 0 0 0 north 2./1.", "wall 0 0 0 west", true),
        ("floor 0 0 0 XX/..", "floor 0 0 1", false),
        ("floor 0 0 0 XX/..", "floor 1 0 0 ../XX", false),
        ("floor 0 0 0 XX/..", "floor 1 0 0 X./.X", true),
        // Seen from inside, the right of an east wall is south.
        ("wall 0 0 0 east ..X/..X/..X", "wall 0 0 0 south", true),
        ("wall 0 0 0 east ..X/..X/..X", "wall 0 0 0 north", false),
        ("wall 1 0 0 west ..X/..X/..X", "wall 0 0 0 north", true),
    ] {
        let (a, b, shapes) = (piece(&game, first), piece(&game, second), &game.content().shapes);
        assert_eq!(
            (shapes.connect(a, b), shapes.connect(b, a)),
            (connected, connected),
            "{first}, {second}"
        );
    }
}

#[test]
fn each_wall_has_the_solid_edges_that_it_should() {
    let game = sandbox();
    // The solid sixths of the top, the bottom, the left and the right.
    for (pattern, sixths) in [
        ("XXX/XXX/XXX", [6, 6, 6, 6]),
        ("XXX/X.X/XXX", [6, 6, 6, 6]),
        ("XXX/.XX/XXX", [6, 6, 6, 6]),
        ("XXX/.X./XXX", [6, 6, 6, 6]),
        ("XXX/X.X/X.X", [6, 6, 6, 6]),
        ("XXX/.XX/.XX", [6, 6, 6, 6]),
        ("XXX/.X./.XX", [6, 6, 6, 6]),
        ("XXX/X.X/...", [6, 2, 6, 6]),
        ("XXX/..X/..X", [6, 2, 0, 6]),
        ("..X/..X/..X", [2, 2, 0, 6]),
        ("XXX/.XX/..X", [6, 0, 0, 6]),
        ("X../XX./XXX", [0, 6, 6, 0]),
        (".../XXX/XXX", [0, 6, 4, 4]),
        (".../X.X/X.X", [0, 6, 4, 4]),
        (".../.XX/.XX", [0, 6, 4, 4]),
        (".../X../X..", [0, 2, 4, 0]),
        (".../.../XXX", [0, 6, 2, 2]),
        (".../.../XX.", [0, 4, 2, 0]),
    ] {
        let (_, shape) = piece(&game, &format!("wall 0 0 0 north {pattern}"));
        let solid = [(1, 3.0, 4.0), (1, 0.0, 4.0), (0, 0.0, 3.0), (0, 4.0, 3.0)].map(
            |(axis, at, whole_m)| {
                let on_side =
                    game.content()[shape].rim().filter(|[a, b]| a[axis] == at && b[axis] == at);
                (on_side.map(|[a, b]| a.distance(b)).sum::<f32>() / whole_m * 6.0).round() as u32
            },
        );
        assert_eq!(solid, sixths, "{pattern}");
    }
}

#[test]
fn a_ray_passes_through_a_window_and_not_beside_it() {
    let game = sandbox();
    let mut realm = Realm::new(game.clone(), Generator::Flat, 1);
    for line in ["place wall 0 0 0 north", "reshape wall 0 0 0 north XXX/.XX/XXX"] {
        realm.command(line).unwrap();
    }
    let ray = |x| Ray { origin: Vec3::new(x, 1.5, 3.0), direction: Vec3::NEG_Z };
    let scene = realm.scene();
    assert_eq!(scene.raycast(ray(0.8), 9.0), None);
    assert!((scene.raycast(ray(2.0), 9.0).unwrap().distance_m - 2.9).abs() < 1e-4);
    assert_eq!(scene.pick(ray(0.8), 9.0).unwrap().0.cell, Cell::ZERO);
}

#[test]
fn a_new_shape_needs_only_content() {
    let mut game = sandbox();
    let text = "[shape.battlement]\nkind = \"wall\"\npattern = \"X../XXX/XXX\"";
    game.add_content([ContentFile::new("mod.toml", text)]).unwrap();
    let (shapes, wall) = (&game.content().shapes, piece(&game, "wall 0 0 0 north ..X/XXX/XXX"));
    assert!(shapes.connect(wall, piece(&game, "floor 0 1 0 .X/..")));
    assert!(!shapes.connect(wall, piece(&game, "floor 0 1 0 X./..")));
}
