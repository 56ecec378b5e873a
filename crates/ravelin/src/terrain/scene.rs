//! A glTF scene's triangles. The `gltf` crate panics on some faults, so those are looked for first.

use super::mesh::{Triangle, gather};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Document, Gltf, Primitive};
use ravelin_sim::glam::{Mat4, Vec3};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

const MAX_NODES: usize = 1_000_000;

pub(super) fn read(path: &Path) -> Result<Vec<Triangle>, String> {
    let unsound = |cause: &dyn std::fmt::Display| format!("it is not a sound glTF: {cause}");
    let file = BufReader::new(File::open(path).map_err(|it| it.to_string())?);
    let Gltf { document, blob } =
        Gltf::from_reader_without_validation(file).map_err(|it| unsound(&it))?;
    let json = document.into_json();
    let attributes =
        json.meshes.iter().flat_map(|it| &it.primitives).flat_map(|it| it.attributes.values());
    let is_text = |uri: &String| percent_encoding::percent_decode_str(uri).decode_utf8().is_ok();
    if attributes.map(|it| it.value()).max() >= Some(json.accessors.len()) {
        return Err(unsound(&"a mesh names an accessor that is not there"));
    } else if !json.buffers.iter().flat_map(|it| &it.uri).all(is_text) {
        return Err(unsound(&"a buffer's name is not UTF-8"));
    }
    let document = Document::from_json(json).map_err(|it| unsound(&it))?;
    let buffers = gltf::import_buffers(&document, path.parent(), blob)
        .map_err(|cause| format!("its buffers cannot be read: {cause}"))?;

    let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
    let mut nodes: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut triangles, mut visits) = (Vec::new(), 0..MAX_NODES);
    while let Some((node, above)) = nodes.pop() {
        visits.next().ok_or("its nodes form a loop, or there are over a million")?;
        let placed = above * Mat4::from_cols_array_2d(&node.transform().matrix());
        nodes.extend(node.children().map(|child| (child, placed)));
        for primitive in node.mesh().into_iter().flat_map(|mesh| mesh.primitives()) {
            let (points, indices) = read_primitive(&primitive, &buffers).ok_or_else(|| {
                unsound(&"a mesh's positions or indices do not fit their type or their buffer")
            })?;
            let points: Vec<Vec3> =
                points.into_iter().map(|it| placed.transform_point3(it.into())).collect();
            gather(&points, &indices, &mut triangles)?;
        }
    }
    Ok(triangles)
}

/// Its points, and three indices for each triangle.
fn read_primitive(
    primitive: &Primitive,
    buffers: &[gltf::buffer::Data],
) -> Option<(Vec<[f32; 3]>, Vec<u32>)> {
    let is = |it: &Accessor, dimensions, types: &[DataType]| {
        let spaced =
            it.view().is_some_and(|view| view.stride().is_none_or(|stride| stride >= it.size()));
        it.dimensions() == dimensions
            && types.contains(&it.data_type())
            && spaced
            && it.count() > 0
            && it.sparse().is_none()
    };
    let positions = primitive.get(&Semantic::Positions)?;
    let whole_numbers = [DataType::U8, DataType::U16, DataType::U32];
    let sound = is(&positions, Dimensions::Vec3, &[DataType::F32])
        && primitive.indices().is_none_or(|it| is(&it, Dimensions::Scalar, &whole_numbers));
    let reader =
        sound.then(|| primitive.reader(|buffer| Some(&buffers.get(buffer.index())?.0[..])))?;
    let points: Vec<[f32; 3]> = reader.read_positions()?.collect();
    let order: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices()?.into_u32().collect(),
        None => (0..points.len() as u32).collect(),
    };
    let indices = match primitive.mode() {
        Mode::Triangles => order,
        Mode::TriangleStrip => order.windows(3).flatten().copied().collect(),
        Mode::TriangleFan => {
            order.windows(2).skip(1).flat_map(|it| [order[0], it[0], it[1]]).collect()
        }
        _ => Vec::new(),
    };
    Some((points, indices))
}
