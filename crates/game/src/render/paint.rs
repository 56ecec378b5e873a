//! The material of all that is made in code. Bevy's standard one draws at a frame a second in software.

use super::daylight::{Daylight, MOST_LAMPS, Weather};
use crate::config::Preset;
use bevy::asset::embedded_asset;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, CompareFunction, RenderPipelineDescriptor, ShaderType,
    SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderRef, load_shader_library};
/// Where `embedded_asset!` puts the shader: its path within `src`.
const SHADER: &str = "embedded://ravelin_game/render/paint.wgsl";

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "light.wgsl");
    embedded_asset!(app, "paint.wgsl");
    let has_light_changed = resource_changed::<Daylight>.or_eager(resource_changed::<Weather>);
    app.init_resource::<Daylight>()
        .init_resource::<Weather>()
        .add_plugins(MaterialPlugin::<Paint>::default())
        .add_systems(Startup, create_paints)
        .add_systems(Update, shade.run_if(resource_changed::<Preset>))
        .add_systems(PostUpdate, light.run_if(has_light_changed));
}

/// The variants of the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Style {
    Solid,
    /// For pieces whose material has a picture.
    Textured,
    Ground,
    /// Ground of which some is under water, which costs more to draw.
    Shore,
    Unlit,
    /// The dome and its clouds.
    Sky,
    /// Unlit, and blended by each vertex's opacity.
    Soft,
    /// The same, by night alone.
    Starlight,
    /// Solid, but seen through.
    Faded,
    Ghost,
    /// Drawn over everything.
    Overlay,
}

impl Style {
    fn is_lit(self) -> bool {
        matches!(self, Self::Solid | Self::Textured | Self::Ground | Self::Shore | Self::Faded)
    }
}

/// What lights a material.
#[derive(Clone, Copy, Default, ShaderType)]
pub(super) struct Atmosphere {
    pub tint: Vec4,
    /// The horizon's colour, and the distance at which fog hides everything.
    pub fog: Vec4,
    /// Towards the sun, and 1 if a ghost is striped.
    pub sun: Vec4,
    /// The colour of the sun's light, and the number of lamps.
    direct: Vec4,
    /// The colour of the sky's light, and the height of the water.
    pub ambient: Vec4,
    /// The colour overhead, and how dark it is.
    zenith: Vec4,
}

impl Atmosphere {
    fn of(weather: &Weather, tint: Color) -> Self {
        let (light, lamps) = (weather.light(), weather.lamps.iter().filter(|lamp| lamp.w > 0.0));
        Self {
            tint: tint.to_linear().to_vec4(),
            fog: light.horizon.extend(weather.sight_m),
            sun: weather.light_source().extend(0.0),
            direct: light.direct.extend(lamps.count() as f32),
            ambient: light.ambient.extend(weather.water_m.unwrap_or(-1e6)),
            zenith: light.zenith.extend(weather.darkness()),
        }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Variant)]
pub(crate) struct Paint {
    #[uniform(0)]
    pub(super) air: Atmosphere,
    #[uniform(0)]
    pub(super) lamps: [Vec4; MOST_LAMPS],
    /// How many times the texture fits across a piece and up it, in x and y.
    #[uniform(0)]
    repeats: Vec4,
    #[texture(1)]
    #[sampler(2)]
    texture: Option<Handle<Image>>,
    variant: Variant,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    style: Style,
    shadows: bool,
}

impl From<&Paint> for Variant {
    fn from(paint: &Paint) -> Self {
        paint.variant
    }
}

impl Material for Paint {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.variant.style {
            Style::Ghost | Style::Overlay | Style::Soft | Style::Starlight | Style::Faded => {
                AlphaMode::Blend
            }
            Style::Solid
            | Style::Textured
            | Style::Ground
            | Style::Shore
            | Style::Unlit
            | Style::Sky => AlphaMode::Opaque,
        }
    }

    /// Sorts an overlay after the ghost that it covers.
    fn depth_bias(&self) -> f32 {
        if self.variant.style == Style::Overlay { 100.0 } else { 0.0 }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Variant { style, shadows } = key.bind_group_data;
        let names = [
            format!("{style:?}").to_uppercase(),
            if shadows { "SHADOWS" } else { "NO_SHADOWS" }.into(),
            if style.is_lit() { "LIT" } else { "NOT_LIT" }.into(),
            if style == Style::Shore { "GROUND" } else { "NO_WATER" }.into(),
        ];
        let fragment = descriptor.fragment.iter_mut().map(|stage| &mut stage.shader_defs);
        for defs in fragment.chain([&mut descriptor.vertex.shader_defs]) {
            defs.extend(names.iter().map(|name| name.as_str().into()));
        }
        if matches!(style, Style::Soft | Style::Starlight) {
            descriptor.primitive.cull_mode = None;
        }
        if let (Style::Overlay, Some(depth)) = (style, &mut descriptor.depth_stencil) {
            depth.depth_compare = Some(CompareFunction::Always);
            descriptor.primitive.cull_mode = None;
        }
        Ok(())
    }
}

/// Every material in use.
#[derive(Resource)]
pub(crate) struct Paints {
    pub solid: MeshMaterial3d<Paint>,
    pub ground: MeshMaterial3d<Paint>,
    shore: MeshMaterial3d<Paint>,
    pub unlit: MeshMaterial3d<Paint>,
    pub sky: MeshMaterial3d<Paint>,
    pub soft: MeshMaterial3d<Paint>,
    pub starlight: MeshMaterial3d<Paint>,
    pub faded: MeshMaterial3d<Paint>,
    pub allowed: MeshMaterial3d<Paint>,
    pub refused: MeshMaterial3d<Paint>,
    pub overlay: MeshMaterial3d<Paint>,
}

impl Paints {
    /// The paint for a mesh of ground, in a world that may have water.
    pub fn ground_for(&self, mesh: &[[f32; 3]], water_m: Option<f32>) -> MeshMaterial3d<Paint> {
        let is_wet = water_m.is_some_and(|water_m| mesh.iter().any(|&[_, y, _]| y < water_m));
        if is_wet { &self.shore } else { &self.ground }.clone()
    }
    pub(super) fn textured(
        &self,
        all: &mut Assets<Paint>,
        texture: Handle<Image>,
        [across, up]: [f32; 2],
    ) -> MeshMaterial3d<Paint> {
        let solid = all.get(&self.solid.0).expect("its handle is held");
        let variant = Variant { style: Style::Textured, ..solid.variant };
        let repeats = vec4(across, up, 0.0, 0.0);
        MeshMaterial3d(all.add(Paint { repeats, texture: Some(texture), variant, ..solid.clone() }))
    }
}

pub(super) fn create_paints(mut commands: Commands, mut assets: ResMut<Assets<Paint>>) {
    let refused = Color::srgba(1.0, 0.22, 0.18, 0.5);
    let mut paint = |style, tint: Color| {
        let mut air = Atmosphere::of(&Weather::default(), tint);
        air.sun.w = f32::from(tint == refused);
        MeshMaterial3d(assets.add(Paint {
            air,
            lamps: default(),
            repeats: Vec4::ONE,
            texture: None,
            variant: Variant { style, shadows: false },
        }))
    };
    commands.insert_resource(Paints {
        solid: paint(Style::Solid, Color::WHITE),
        ground: paint(Style::Ground, Color::WHITE),
        shore: paint(Style::Shore, Color::WHITE),
        unlit: paint(Style::Unlit, Color::WHITE),
        sky: paint(Style::Sky, Color::WHITE),
        soft: paint(Style::Soft, Color::WHITE),
        starlight: paint(Style::Starlight, Color::WHITE),
        faded: paint(Style::Faded, Color::WHITE),
        allowed: paint(Style::Ghost, Color::srgba(0.25, 0.62, 1.0, 0.5)),
        refused: paint(Style::Ghost, refused),
        overlay: paint(Style::Overlay, Color::WHITE),
    });
}

fn light(
    mut assets: ResMut<Assets<Paint>>,
    mut clear: ResMut<ClearColor>,
    daylight: Res<Daylight>,
    weather: Res<Weather>,
) {
    let air = Atmosphere::of(&weather, daylight.tint);
    clear.0 = LinearRgba::from_vec3(air.fog.xyz() * air.tint.xyz()).into();
    for (_, paint) in assets.iter_mut() {
        // A ghost looks the same at every hour.
        if paint.variant.style != Style::Ghost {
            (paint.air, paint.lamps) = (air, weather.lamps);
        }
    }
}

fn shade(mut assets: ResMut<Assets<Paint>>, preset: Res<Preset>) {
    for (_, Paint { variant, .. }) in assets.iter_mut() {
        variant.shadows = *preset == Preset::High && variant.style.is_lit();
    }
}
