//! A glTF file as a model: flat triangles, each with the colour that its material has at its middle.

use crate::Error;
use crate::gltf_scene::{GltfScene, Surface, fits, unsound};
use gltf::accessor::{DataType, Dimensions};
use gltf::image::{Data as Image, Format, Source};
use gltf::mesh::Semantic;
use ravelin_sim::content::{ContentFile, MAX_TRIANGLES, Triangle};
use ravelin_sim::glam::{Vec2, Vec3};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

const SHARES: [DataType; 3] = [DataType::U8, DataType::U16, DataType::F32];
/// Near enough to sRGB's curve, and a texel that is not tinted comes back unchanged.
const GAMMA: f32 = 2.2;

/// A `.glb` for a game to build in, with [`include_bytes!`]. Add it with the content whose models
/// say `gltf = "NAME"`. A folder of content needs no such call.
pub fn gltf_file(name: &str, bytes: &[u8]) -> Result<ContentFile, Error> {
    let triangles =
        read(bytes, None).map_err(|cause| Error::cannot(format!("use {name}"), cause))?;
    Ok(ContentFile::of_mesh(name, Ok(triangles)))
}

pub(crate) fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Vec<Triangle>, String> {
    let scene = GltfScene::read(bytes, folder)?;
    let (mut triangles, mut images) = (Vec::new(), BTreeMap::new());
    scene.visit(|surface| {
        if triangles.len() + surface.triangles.len() > MAX_TRIANGLES {
            return Err(format!("models are limited to {MAX_TRIANGLES} triangles in all"));
        } else if !surface.points.iter().all(|it| it.is_finite()) {
            return Err("a vertex is not a finite number".into());
        }
        let material = surface.primitive.material();
        let paint = material.pbr_metallic_roughness();
        let texture = match paint.base_color_texture() {
            Some(it) => {
                let image = it.texture().source();
                let image = match images.entry(image.index()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(decode(&scene, image.source(), folder)?),
                };
                Some((&*image, places(&scene, &surface, it.tex_coord())?))
            }
            None => None,
        };
        let (tints, base) =
            (tints(&scene, &surface)?, Vec3::from_slice(&paint.base_color_factor()));
        for indices in surface.triangles.iter().map(|it| it.map(|index| index as usize)) {
            let tint =
                tints.as_ref().map(|all| indices.map(|it| all[it]).iter().sum::<Vec3>() / 3.0);
            let texel = texture.as_ref().map(|(image, all)| {
                texel(image, indices.map(|it| all[it]).iter().sum::<Vec2>() / 3.0)
            });
            let linear = base * tint.unwrap_or(Vec3::ONE) * texel.unwrap_or(Vec3::ONE);
            let colour = (material.index().is_some() || tint.is_some())
                .then(|| linear.powf(1.0 / GAMMA).to_array().map(|it| (it * 255.0).round() as u8));
            let [a, b, c] = indices.map(|it| surface.points[it]);
            triangles.push(Triangle { corners: [a, b, c], colour });
            // Exporters mark every material so, and only a see-through one is likely to be a sheet.
            if material.double_sided() && material.alpha_mode() != gltf::material::AlphaMode::Opaque
            {
                triangles.push(Triangle { corners: [c, b, a], colour });
            }
        }
        Ok(())
    })?;
    Ok(triangles)
}

/// Each point's own colour, if the surface has those.
fn tints(scene: &GltfScene, surface: &Surface) -> Result<Option<Vec<Vec3>>, String> {
    let Some(accessor) = surface.primitive.get(&Semantic::Colors(0)) else { return Ok(None) };
    let is_sound = fits(&accessor, &[Dimensions::Vec3, Dimensions::Vec4], &SHARES)
        && accessor.count() == surface.points.len();
    let colours = is_sound.then(|| scene.reader(&surface.primitive).read_colors(0)).flatten();
    let colours = colours.ok_or_else(|| unsound("a mesh's colours do not fit it"))?;
    Ok(Some(colours.into_rgb_f32().map(Vec3::from).collect()))
}

/// Each point's place on a texture.
fn places(scene: &GltfScene, surface: &Surface, set: u32) -> Result<Vec<Vec2>, String> {
    let is_sound = surface.primitive.get(&Semantic::TexCoords(set)).is_some_and(|it| {
        fits(&it, &[Dimensions::Vec2], &SHARES) && it.count() == surface.points.len()
    });
    let places = is_sound.then(|| scene.reader(&surface.primitive).read_tex_coords(set)).flatten();
    let places = places.ok_or_else(|| unsound("a mesh's texture coordinates do not fit it"))?;
    Ok(places.into_f32().map(Vec2::from).collect())
}

fn decode(scene: &GltfScene, source: Source, folder: Option<&Path>) -> Result<Image, String> {
    if let Source::View { view, .. } = &source
        && view.offset().saturating_add(view.length()) > view.buffer().length()
    {
        return Err(unsound("an image does not fit its buffer"));
    }
    // The crate wants a folder even for an image that is written out in the file.
    let is_inline = matches!(source, Source::Uri { uri, .. } if uri.starts_with("data:"));
    Image::from_source(source, folder.or(is_inline.then_some(Path::new(""))), &scene.buffers)
        .map_err(|cause| format!("its texture cannot be read: {cause}"))
}

/// In linear light. The texture repeats.
fn texel(image: &Image, place: Vec2) -> Vec3 {
    let size = Vec2::new(image.width as f32, image.height as f32);
    let at = ((place - place.floor()) * size).min(size - 1.0).as_uvec2();
    let stride = image.pixels.len() / (image.width * image.height).max(1) as usize;
    let pixel = &image.pixels[(at.y * image.width + at.x) as usize * stride..][..stride];
    let wide = |channel: usize| {
        (u16::from_ne_bytes([pixel[2 * channel], pixel[2 * channel + 1]]) >> 8) as u8
    };
    let channels = match image.format {
        Format::R8 | Format::R8G8 => [pixel[0]; 3],
        Format::R16 | Format::R16G16 => [wide(0); 3],
        Format::R16G16B16 | Format::R16G16B16A16 => [0, 1, 2].map(wide),
        _ => [pixel[0], pixel[1], pixel[2]],
    };
    Vec3::from(channels.map(|it| f32::from(it) / 255.0)).powf(GAMMA)
}
