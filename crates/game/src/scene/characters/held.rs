//! What is in a character's hand, whatever its figure.

use super::human;
use crate::base::to_bevy;
use crate::render::{Detail, MeshBuilder, ModelMeshes, SharedMesh};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::content::Content;
use ravelin::sim::movement::Held;

/// Anything longer that is no weapon, such as furniture, is carried as a miniature.
const LONGEST_M: f32 = 0.85;
const MINIATURE_M: f32 = 0.45;

/// The mesh of each thing that someone has held. In a fight, every hand changes each second.
#[derive(Default)]
pub(super) struct HeldMeshes {
    /// The fingerprint of the content that they came from.
    content: u64,
    meshes: HashMap<Held, SharedMesh>,
}

impl HeldMeshes {
    pub fn get(
        &mut self,
        content: &Content,
        models: &mut ModelMeshes,
        meshes: &mut Assets<Mesh>,
        held: Held,
    ) -> SharedMesh {
        if self.content != content.fingerprint() {
            *self = Self { content: content.fingerprint(), meshes: HashMap::new() };
        }
        self.meshes.entry(held).or_insert_with(|| mesh(content, models, held).share(meshes)).clone()
    }
}

/// Its mesh, with the fist at the origin, its tip at +y and its edge at +x.
pub(super) fn mesh(content: &Content, models: &mut ModelMeshes, held: Held) -> MeshBuilder {
    let kind = match held {
        Held::Item(item) => content.item(item),
        Held::Pickaxe | Held::Blueprint => return human::tool_mesh(held),
    };
    let Some(kind) = kind else { return MeshBuilder::default() };
    let model = &content[kind.model];
    let [x, y, z] = model.grip_turn_deg.to_array().map(f32::to_radians);
    let turn = Quat::from_euler(EulerRot::ZYX, z, y, x);
    let mut builder = models.get(content, kind.model, kind.colour, Detail::Full).clone();
    builder.turn_all(turn, turn * -to_bevy(model.grip_at));
    builder
}

pub(super) fn is_gun(content: &Content, held: Held) -> bool {
    matches!(held, Held::Item(item) if content.weapon(item).is_some_and(|weapon| weapon.ammo.is_some()))
}

pub(super) fn scale(content: &Content, held: Held) -> f32 {
    let Held::Item(item) = held else { return 1.0 };
    let Some(kind) = content.item(item).filter(|_| !is_gun(content, held)) else { return 1.0 };
    let length_m = content[kind.model].half_size.max_element() * 2.0;
    let is_carried =
        kind.grants::<ravelin::sim::items::Place>() || content[kind.model].gltf.is_none();
    if length_m > LONGEST_M && is_carried { MINIATURE_M / length_m } else { 1.0 }
}
