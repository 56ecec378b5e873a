//! Meshes that do not last: previews, and what is made again in each frame.

use crate::model::Model;
use crate::paint::Paint;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

/// A single preview, which is made again whenever what it shows changes.
pub(crate) struct Shown<T>(Option<(T, Entity)>);

impl<T> Default for Shown<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> Shown<T> {
    pub fn show<B: Bundle>(
        &mut self,
        commands: &mut Commands,
        wanted: Option<T>,
        make: impl FnOnce(&T) -> B,
    ) -> Option<Entity> {
        if self.0.as_ref().map(|(shown, _)| shown) != wanted.as_ref() {
            self.0.iter().for_each(|&(_, entity)| commands.entity(entity).despawn());
            let entity = wanted.as_ref().map(|it| commands.spawn((make(it), NotShadowCaster)).id());
            self.0 = wanted.zip(entity);
        }
        self.0.as_ref().map(|&(_, entity)| entity)
    }
}

/// Meshes that are made again in each frame.
#[derive(Default)]
pub(crate) struct Fleeting(Vec<Entity>);

impl Fleeting {
    pub fn replace<const N: usize>(
        &mut self,
        commands: &mut Commands,
        meshes: &mut Assets<Mesh>,
        origin: Vec3,
        models: [(Model, &MeshMaterial3d<Paint>); N],
    ) {
        self.0.drain(..).for_each(|entity| commands.entity(entity).despawn());
        for (model, paint) in models.into_iter().filter(|it| !it.0.is_empty()) {
            let (mesh, at) = (model.upload(meshes), Transform::from_translation(origin));
            self.0.push(commands.spawn((mesh, paint.clone(), at, NotShadowCaster)).id());
        }
    }
}
