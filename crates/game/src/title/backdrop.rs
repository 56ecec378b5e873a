//! Behind the title screen: a corner of a real world with a fort in it.

use crate::building::Forms;
use crate::model::Model;
use crate::models::Models;
use crate::net::Net;
use crate::paint::Paints;
use crate::terrain::cover;
use crate::{props, scenery, terrain, to_bevy};
use bevy::prelude::*;
use ravelin::sim::Realm;
use ravelin::sim::world::{ChunkPos, Generator};

/// Out of sight of whatever is left of the last world.
const ABOVE: Vec3 = Vec3::new(0.0, 3000.0, 0.0);
const FORT: &str = include_str!("fort.txt");

pub(super) fn plugin(app: &mut App) {
    let is_due = || not(resource_exists::<Net>);
    app.add_systems(Update, (raise.run_if(is_due().and_then(run_once)), circle.run_if(is_due())));
}

fn raise(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, paints: Res<Paints>) {
    let mut realm = Realm::new(ravelin::sandbox(), Generator::Rolling { seed: 1 }, 1);
    let chunks = || ChunkPos { x: 0, z: -1 }.square(3);
    chunks().for_each(|pos| _ = realm.world_mut().open(pos));
    for line in FORT.lines() {
        realm.command(line).expect("it fits the world");
    }
    let (scene, mut models) = (realm.scene(), Models::default());
    let mut show = |model: Model, paint: &MeshMaterial3d<_>, at: Transform| {
        let at = at.with_translation(at.translation + ABOVE);
        commands.spawn_batch(
            (!model.is_empty()).then(|| (model.upload(&mut meshes), paint.clone(), at)),
        );
    };
    for pos in chunks() {
        let (at, is_near) =
            (Transform::from_translation(to_bevy(pos.origin())), pos.origin().length() < 100.0);
        show(
            terrain::model(
                realm.world(),
                (ivec2(pos.x, pos.z) * 64, 64),
                if is_near { 2 } else { 8 },
            ),
            &paints.ground,
            at,
        );
        show(scenery::model(scene, &mut models, pos, is_near), &paints.solid, at);
    }
    for square in (0..16).map(|index| ivec2(index % 4 - 2, index / 4 - 2)) {
        show(
            cover::model(scene, square),
            &paints.solid,
            Transform::from_translation(to_bevy(cover::origin(square))),
        );
    }
    for placed in scene.props() {
        let model = props::model(&scene.content()[placed.prop.kind], placed, Vec3::ZERO);
        show(model, &paints.solid, props::transform(placed.pose, Vec3::ZERO));
    }
    let (mut fort, mut forms) = (Model::default(), Forms::default());
    scene.pieces().for_each(|(slot, piece)| {
        forms.add(&mut fort, scene.content(), piece, to_bevy(slot.origin()))
    });
    show(fort, &paints.solid, Transform::IDENTITY);
}

fn circle(mut camera: Single<&mut Transform, With<Camera3d>>, time: Res<Time>) {
    let sway = (time.elapsed_secs() * 0.08).sin() * 4.0;
    **camera = Transform::from_translation(ABOVE + vec3(5.0 + sway, 4.2, 19.0))
        .looking_at(ABOVE + vec3(-5.0, 5.0, -10.0), Vec3::Y);
}
