//! What drawing in three dimensions takes: the camera, the light, the material, and ways to make
//! meshes. What is drawn with them is in `scene`.
//!
//! ```text
//! layer: budget expiry layer daylight graphics paint mesh_builder
//! layer: piece_meshes surface prefab outlines model_meshes puppet
//! layer: arrivals copies patches sky transient
//! ```

mod arrivals;
mod budget;
mod copies;
mod daylight;
mod expiry;
mod graphics;
mod layer;
mod mesh_builder;
mod model_meshes;
mod outlines;
mod paint;
mod patches;
mod piece_meshes;
mod prefab;
mod puppet;
mod sky;
mod surface;
mod transient;

pub(crate) use budget::{Budget, LateWork, Meshing};
pub(crate) use copies::Spawner;
pub use daylight::Daylight;
pub(crate) use daylight::{MOST_LAMPS, Weather};
pub(crate) use expiry::{Expires, RUBBLE_S};
#[cfg(not(target_family = "wasm"))]
pub(crate) use graphics::FAR_M;
pub(crate) use layer::Playing;
pub(crate) use mesh_builder::{MeshBuilder, SharedMesh, linear, rgb};
pub(crate) use model_meshes::{Detail, ModelMeshes, add_part};
pub(crate) use outlines::icon_light;
pub(crate) use paint::Paints;
pub(crate) use patches::{Patches, Wanted, distance_to_square};
pub(crate) use piece_meshes::{PieceBatch, PieceMeshes, finish_number};
pub(crate) use prefab::Prefab;
pub(crate) use puppet::{Holding, Puppet};
pub(crate) use transient::{FrameMeshes, Preview};

use bevy::prelude::App;

/// What every window has, with or without a world.
pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<PieceMeshes>()
        .init_resource::<LateWork>()
        .add_plugins((graphics::plugin, paint::plugin, sky::plugin))
        .add_plugins((surface::plugin, arrivals::plugin, copies::plugin, puppet::plugin));
}

/// What meshing a world needs. Its systems read the resources of `state`.
pub(crate) fn meshing_plugin(app: &mut App) {
    app.add_plugins((budget::plugin, expiry::plugin));
}
