//! The material of glTF models: what their authors gave them, under the same light as all else.

use super::daylight::MOST_LAMPS;
use super::paint::{Atmosphere, Paint, Paints};
use crate::config::Preset;
use bevy::asset::embedded_asset;
use bevy::gltf::GltfMaterial;
use bevy::mesh::{MeshVertexBufferLayoutRef, UvChannel};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, FrontFace, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

const SHADER: &str = "embedded://ravelin_game/render/surface.wgsl";
/// The least change of light that is worth sending every material to the GPU again for.
const VISIBLE_CHANGE: f32 = 0.004;
const LAMP_STEP_M: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "surface.wgsl");
    app.add_plugins(MaterialPlugin::<Surface>::default()).add_systems(PostUpdate, follow_light);
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Variant)]
pub(crate) struct Surface {
    #[uniform(0)]
    air: Atmosphere,
    #[uniform(0)]
    lamps: [Vec4; MOST_LAMPS],
    #[uniform(0)]
    colour: Vec4,
    #[uniform(0)]
    glow: Vec4,
    #[uniform(0)]
    uv_matrix: Vec4,
    #[uniform(0)]
    uv_offset: Vec2,
    #[uniform(0)]
    metallic: f32,
    #[uniform(0)]
    roughness: f32,
    #[uniform(0)]
    cutoff: f32,
    #[uniform(0)]
    second_uvs: u32,
    #[texture(1)]
    #[sampler(2)]
    colour_texture: Option<Handle<Image>>,
    #[texture(3)]
    #[sampler(4)]
    glow_texture: Option<Handle<Image>>,
    #[texture(5)]
    #[sampler(6)]
    normal_texture: Option<Handle<Image>>,
    #[texture(7)]
    #[sampler(8)]
    metal_texture: Option<Handle<Image>>,
    #[texture(9)]
    #[sampler(10)]
    occlusion_texture: Option<Handle<Image>>,
    alpha_mode: AlphaMode,
    is_double_sided: bool,
    is_mirrored: bool,
    is_unlit: bool,
    is_detailed: bool,
}

/// The shader's switches, in the order of a variant's.
const SWITCHES: [&str; 8] = [
    "BLENDED",
    "UNLIT",
    "SHADOWS",
    "COLOUR_TEXTURE",
    "GLOW_TEXTURE",
    "NORMAL_TEXTURE",
    "METAL_TEXTURE",
    "OCCLUSION_TEXTURE",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    switches: [bool; SWITCHES.len()],
    is_double_sided: bool,
    is_mirrored: bool,
}

impl From<&Surface> for Variant {
    fn from(surface: &Surface) -> Self {
        let is_detailed = surface.is_detailed && !surface.is_unlit;
        Self {
            switches: [
                surface.alpha_mode == AlphaMode::Blend,
                surface.is_unlit,
                is_detailed,
                surface.colour_texture.is_some(),
                surface.glow_texture.is_some(),
                is_detailed && surface.normal_texture.is_some(),
                is_detailed && surface.metal_texture.is_some(),
                is_detailed && surface.occlusion_texture.is_some(),
            ],
            is_double_sided: surface.is_double_sided,
            is_mirrored: surface.is_mirrored,
        }
    }
}

/// Each texture that a material is drawn with.
pub(super) fn textures_of(material: &GltfMaterial) -> [(&Option<Handle<Image>>, &UvChannel); 5] {
    [
        (&material.base_color_texture, &material.base_color_channel),
        (&material.emissive_texture, &material.emissive_channel),
        (&material.normal_map_texture, &material.normal_map_channel),
        (&material.metallic_roughness_texture, &material.metallic_roughness_channel),
        (&material.occlusion_texture, &material.occlusion_channel),
    ]
}

impl Surface {
    /// It does without a texture that could not be loaded.
    pub(super) fn new(material: &GltfMaterial, is_mirrored: bool, server: &AssetServer) -> Self {
        let textures = textures_of(material);
        let [colour_texture, glow_texture, normal_texture, metal_texture, occlusion_texture] =
            textures
                .map(|(texture, _)| texture.clone().filter(|texture| server.is_loaded(texture)));
        let bit = |slot: usize| u32::from(*textures[slot].1 == UvChannel::Uv1) << slot;
        Self {
            air: Atmosphere::default(),
            lamps: default(),
            colour: material.base_color.to_linear().to_vec4(),
            glow: material.emissive.to_vec4(),
            uv_matrix: material.uv_transform.matrix2.to_cols_array().into(),
            uv_offset: material.uv_transform.translation,
            metallic: material.metallic,
            roughness: material.perceptual_roughness,
            cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 },
            second_uvs: (0..textures.len()).map(bit).sum(),
            colour_texture,
            glow_texture,
            normal_texture,
            metal_texture,
            occlusion_texture,
            alpha_mode: material.alpha_mode,
            is_double_sided: material.double_sided,
            is_mirrored,
            is_unlit: material.unlit,
            is_detailed: false,
        }
    }
}

impl Material for Surface {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.alpha_mode
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Variant { switches, is_double_sided, is_mirrored } = key.bind_group_data;
        if let Some(fragment) = &mut descriptor.fragment {
            let on = SWITCHES.into_iter().zip(switches).filter(|&(_, is_on)| is_on);
            fragment.shader_defs.extend(on.map(|(name, _)| name.into()));
        }
        if is_double_sided {
            descriptor.primitive.cull_mode = None;
        }
        if is_mirrored {
            descriptor.primitive.front_face = FrontFace::Cw;
        }
        Ok(())
    }
}

fn follow_light(
    mut surfaces: ResMut<Assets<Surface>>,
    all_paints: Res<Assets<Paint>>,
    paints: Res<Paints>,
    preset: Res<Preset>,
) {
    let Some(&Paint { air, lamps, .. }) = all_paints.get(&paints.solid.0) else { return };
    let is_detailed = *preset == Preset::High;
    let is_behind = |surface: &Surface| {
        surface.is_detailed != is_detailed
            || (surface.air.fog.w, surface.air.ambient.w) != (air.fog.w, air.ambient.w)
            || !surface.air.sun.abs_diff_eq(air.sun, VISIBLE_CHANGE)
            || surface.lamps.iter().zip(lamps).any(|(old, new)| !old.abs_diff_eq(new, LAMP_STEP_M))
            || !surface.air.tint.abs_diff_eq(air.tint, VISIBLE_CHANGE)
    };
    let behind = surfaces.iter().filter(|(_, surface)| is_behind(surface)).map(|(id, _)| id);
    for id in Vec::from_iter(behind) {
        if let Some(mut surface) = surfaces.get_mut(id) {
            (surface.air, surface.lamps) = (air, lamps);
            surface.is_detailed = is_detailed;
        }
    }
}
