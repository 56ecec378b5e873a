//! A glTF scene's surfaces. The `gltf` crate panics on some faults, so those are looked for first.

use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Reader, Semantic};
use gltf::{Accessor, Buffer, Document, Gltf, Primitive};
use percent_encoding::percent_decode_str;
use ravelin_sim::glam::{Mat4, Vec3};
use std::fmt::Display;
use std::path::Path;

const MAX_NODES: usize = 1_000_000;

pub(crate) struct GltfScene {
    pub document: Document,
    pub buffers: Vec<gltf::buffer::Data>,
}

/// One primitive, where its node puts it.
pub(crate) struct Surface<'a> {
    pub primitive: Primitive<'a>,
    pub points: Vec<Vec3>,
    /// Anticlockwise, and each index is that of a point.
    pub triangles: Vec<[u32; 3]>,
}

pub(crate) fn unsound(cause: impl Display) -> String {
    format!("it is not a sound glTF: {cause}")
}

impl GltfScene {
    /// Without a folder, it cannot name other files.
    pub fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Gltf { document, blob } =
            Gltf::from_slice_without_validation(bytes).map_err(unsound)?;
        let json = document.into_json();
        let attributes =
            json.meshes.iter().flat_map(|it| &it.primitives).flat_map(|it| it.attributes.values());
        if attributes.map(|it| it.value()).max() >= Some(json.accessors.len()) {
            return Err(unsound("a mesh names an accessor that is not there"));
        }
        let has_source = |it: &gltf::json::Image| match it.buffer_view {
            Some(_) => it.mime_type.is_some(),
            None => it.uri.is_some(),
        };
        if !json.images.iter().all(has_source) {
            return Err(unsound("an image has no source or no type"));
        }
        let of_images = json.images.iter().flat_map(|it| &it.uri);
        for uri in json.buffers.iter().flat_map(|it| &it.uri).chain(of_images) {
            let name = percent_decode_str(uri).decode_utf8();
            let name = name.map_err(|_| unsound("a file's name is not UTF-8"))?;
            if !uri.starts_with("data:") && !is_beneath(&name) {
                return Err(format!("it names {name:?}, which is outside its folder"));
            }
        }
        let document = Document::from_json(json).map_err(unsound)?;
        let buffers = gltf::import_buffers(&document, folder, blob)
            .map_err(|cause| format!("its buffers cannot be read: {cause}"))?;
        Ok(Self { document, buffers })
    }

    pub fn visit(
        &self,
        mut visit: impl FnMut(Surface) -> Result<(), String>,
    ) -> Result<(), String> {
        let scene = self.document.default_scene().or(self.document.scenes().next());
        let roots = scene.ok_or("it has no scene")?.nodes();
        let mut nodes: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
        let mut visits = 0..MAX_NODES;
        while let Some((node, above)) = nodes.pop() {
            visits.next().ok_or("its nodes form a loop, or there are over a million")?;
            let placed = above * Mat4::from_cols_array_2d(&node.transform().matrix());
            nodes.extend(node.children().map(|child| (child, placed)));
            for primitive in node.mesh().into_iter().flat_map(|mesh| mesh.primitives()) {
                let surface = self.surface(primitive, placed).ok_or_else(|| {
                    unsound("a mesh's positions or indices do not fit their type or their buffer")
                })?;
                if surface
                    .triangles
                    .as_flattened()
                    .iter()
                    .any(|&it| it as usize >= surface.points.len())
                {
                    return Err("a triangle names a vertex that is not there".into());
                }
                visit(surface)?;
            }
        }
        Ok(())
    }

    /// Check each accessor with [`fits`] before reading it.
    pub fn reader<'a>(
        &'a self,
        primitive: &'a Primitive,
    ) -> Reader<'a, 'a, impl Clone + Fn(Buffer<'a>) -> Option<&'a [u8]>> {
        primitive.reader(|buffer| Some(&self.buffers.get(buffer.index())?.0[..]))
    }

    fn surface<'a>(&self, primitive: Primitive<'a>, placed: Mat4) -> Option<Surface<'a>> {
        let whole_numbers = [DataType::U8, DataType::U16, DataType::U32];
        if !fits(&primitive.get(&Semantic::Positions)?, &[Dimensions::Vec3], &[DataType::F32])
            || primitive
                .indices()
                .is_some_and(|it| !fits(&it, &[Dimensions::Scalar], &whole_numbers))
        {
            return None;
        }
        let points = self.reader(&primitive).read_positions()?;
        let points: Vec<Vec3> = points.map(|it| placed.transform_point3(it.into())).collect();
        let order: Vec<u32> = match primitive.indices() {
            Some(_) => self.reader(&primitive).read_indices()?.into_u32().collect(),
            None => (0..points.len() as u32).collect(),
        };
        let mut triangles: Vec<[u32; 3]> = match primitive.mode() {
            Mode::Triangles => order.as_chunks().0.to_vec(),
            Mode::TriangleStrip => {
                let turned = |(at, it): (usize, &[u32])| [it[at % 2], it[1 - at % 2], it[2]];
                order.windows(3).enumerate().map(turned).collect()
            }
            Mode::TriangleFan => {
                order.windows(2).skip(1).map(|it| [order[0], it[0], it[1]]).collect()
            }
            _ => Vec::new(),
        };
        // A mirror turns a face inside out.
        if placed.determinant() < 0.0 {
            triangles.iter_mut().for_each(|it| it.reverse());
        }
        Some(Surface { primitive, points, triangles })
    }
}

/// Whether an accessor has one of some forms, and can be read.
pub(crate) fn fits(it: &Accessor, dimensions: &[Dimensions], types: &[DataType]) -> bool {
    let Some(view) = it.view() else { return false };
    let stride = view.stride().unwrap_or(it.size());
    let within = |length: usize, end: Option<usize>| end.is_some_and(|end| end <= length);
    let last = it.count().checked_sub(1).and_then(|last| last.checked_mul(stride));
    dimensions.contains(&it.dimensions())
        && types.contains(&it.data_type())
        && stride >= it.size()
        && it.sparse().is_none()
        && within(view.buffer().length(), view.offset().checked_add(view.length()))
        && within(
            view.length(),
            last.and_then(|last| last.checked_add(it.offset())?.checked_add(it.size())),
        )
}

/// Whether a name stays within the folder that it is read from, on any platform.
pub(crate) fn is_beneath(name: &str) -> bool {
    !name.contains(':') && name.split(['/', '\\']).all(|part| !matches!(part, "" | ".."))
}
