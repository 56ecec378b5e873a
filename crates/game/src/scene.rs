//! Everything that is drawn in the world, with one plugin for each kind of thing.
//!
//! ```text
//! layer: building items particles scenery terrain walls weapons
//! layer: props vehicles characters weather
//! ```

mod building;
mod characters;
mod items;
mod particles;
pub(crate) mod props;
pub(crate) mod scenery;
pub(crate) mod terrain;
mod vehicles;
mod walls;
mod weapons;
mod weather;

pub(crate) use terrain::Palette;
pub(crate) use weapons::{DebugLabel, ShotEffects};

use bevy::prelude::App;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        weapons::plugin,
        props::plugin,
        building::plugin,
        items::plugin,
        terrain::plugin,
        scenery::plugin,
        vehicles::plugin,
        characters::plugin,
        particles::plugin,
        walls::plugin,
        weather::plugin,
    ));
}
