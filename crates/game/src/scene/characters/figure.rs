//! The three kinds of figure, and the thing in a figure's hand.

use super::held::HeldMeshes;
use super::human::{HumanFigure, OutfitMeshes};
use super::modelled::ModelledFigure;
use super::monster::{MonsterFigure, MonsterMeshes};
use super::pose::Pose;
use crate::render::{ModelMeshes, Paints, Puppet, Spawner};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use ravelin::sim::content::{Colour, Content, ModelId};
use ravelin::sim::movement::Held;

/// The colour of those parts of a player's model that have none, until they wear a jacket.
const PLAIN_PLAYER: Colour = Colour([232, 100, 44]);

/// What a figure is made from. It is made again when any of this changes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Looks {
    /// The content's fingerprint.
    pub content: u64,
    pub model: Option<ModelId>,
    /// Whether that model's file is here.
    pub has_arrived: bool,
    /// A monster's colour, or a player's jacket.
    pub colour: Option<Colour>,
    /// Whether it is a player, or is made to look like one.
    pub is_person: bool,
}

/// What making and posing figures takes.
#[derive(SystemParam)]
pub(super) struct Workshop<'w, 's> {
    pub spawner: Spawner<'w, 's>,
    pub parts: Query<'w, 's, (&'static mut Transform, &'static mut Visibility)>,
    pub paints: Res<'w, Paints>,
    pub models: ResMut<'w, ModelMeshes>,
    pub meshes: ResMut<'w, Assets<Mesh>>,
    puppets: Query<'w, 's, &'static mut Puppet>,
    outfits: Local<'s, OutfitMeshes>,
    monster_meshes: Local<'s, MonsterMeshes>,
    held_meshes: Local<'s, HeldMeshes>,
}

enum Body {
    Human(HumanFigure),
    /// A model of parts, or the stand-in for a monster's file.
    Parts(MonsterFigure),
    Modelled(ModelledFigure),
}

pub(super) struct Figure {
    pub looks: Looks,
    body: Body,
    held: Option<(Held, Entity)>,
    is_faded: bool,
}

impl Figure {
    /// It is hidden until it has been posed.
    pub fn spawn(
        workshop: &mut Workshop,
        content: &Content,
        looks: Looks,
        name: &str,
        offset_s: f32,
    ) -> Self {
        let Workshop { spawner, paints, models, meshes, outfits, monster_meshes, .. } = workshop;
        let colour = looks.colour.unwrap_or(PLAIN_PLAYER);
        let parts_model =
            looks.model.filter(|&model| !looks.is_person || content[model].gltf.is_none());
        let body = if let Some(prefab) = looks.model.and_then(|model| models.prefab(model)) {
            let root = spawner.puppet(prefab.clone(), colour, offset_s, Visibility::Hidden);
            Body::Modelled(ModelledFigure::new(root))
        } else if let Some(model) = parts_model {
            let limbs = monster_meshes.get(meshes, content, model, colour);
            Body::Parts(MonsterFigure::spawn(
                &mut spawner.commands,
                limbs,
                paints,
                !looks.is_person,
            ))
        } else {
            let jacket = looks.colour.map(|colour| colour.0);
            Body::Human(HumanFigure::spawn(
                &mut spawner.commands,
                outfits,
                meshes,
                paints,
                name,
                jacket,
            ))
        };
        Self { looks, body, held: None, is_faded: false }
    }

    /// Has the stock figure be seen through, or solid again. A model's own materials cannot be.
    pub fn fade(&mut self, workshop: &mut Workshop, is_faded: bool) {
        if let Body::Human(figure) = &self.body
            && std::mem::replace(&mut self.is_faded, is_faded) != is_faded
        {
            let paint = if is_faded { &workshop.paints.faded } else { &workshop.paints.solid };
            figure.repaint(&mut workshop.spawner.commands, paint);
        }
    }

    pub fn apply_pose(
        &mut self,
        workshop: &mut Workshop,
        content: &Content,
        pose: &Pose,
        is_shown: bool,
        seconds: f32,
    ) {
        self.hold(workshop, content, pose);
        let held = self.held.map(|(_, entity)| entity);
        match &mut self.body {
            Body::Human(figure) => figure.apply_pose(pose, held, is_shown, &mut workshop.parts),
            Body::Parts(figure) => figure.apply_pose(pose, is_shown, &mut workshop.parts),
            Body::Modelled(figure) => {
                if let Ok(mut puppet) = workshop.puppets.get_mut(figure.root)
                    && let Ok((mut transform, mut visibility)) = workshop.parts.get_mut(figure.root)
                {
                    *transform = figure.apply_pose(pose, held, &mut puppet, seconds);
                    visibility.set_if_neq(if is_shown {
                        Visibility::Visible
                    } else {
                        Visibility::Hidden
                    });
                }
            }
        }
    }

    /// Puts the right thing in its hand. A monster keeps whatever its own file gave it.
    fn hold(&mut self, workshop: &mut Workshop, content: &Content, pose: &Pose) {
        let has_free_hand =
            self.looks.is_person && !pose.steers && !matches!(self.body, Body::Parts(_));
        let wanted = has_free_hand.then_some(pose.held);
        if self.held.map(|(held, _)| held) == wanted {
            return;
        }
        let Workshop { spawner, paints, models, meshes, held_meshes, .. } = workshop;
        let commands = &mut spawner.commands;
        if let Some((_, old)) = self.held.take() {
            commands.entity(old).despawn();
        }
        let Some(held) = wanted else { return };
        let entity =
            held_meshes.get(content, models, meshes, held).spawn(commands, &paints.solid, ());
        match &self.body {
            Body::Modelled(figure) => commands.entity(entity).insert(ChildOf(figure.root)),
            _ => commands.entity(entity).insert(Visibility::Hidden),
        };
        self.held = Some((held, entity));
    }

    pub fn despawn(self, commands: &mut Commands) {
        if let Some((_, entity)) = self.held {
            commands.entity(entity).despawn();
        }
        match self.body {
            Body::Human(figure) => figure.despawn(commands),
            Body::Parts(figure) => figure.despawn(commands),
            Body::Modelled(figure) => commands.entity(figure.root).despawn(),
        }
    }
}
