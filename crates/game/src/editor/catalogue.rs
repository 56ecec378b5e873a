//! All that an editor can put down: what each is called, and what it looks like.

use crate::base::{capitalise, to_bevy};
use crate::render::{MeshBuilder, ModelMeshes, linear, rgb};
use bevy::prelude::*;
use ravelin::client::{Held, Session};
use ravelin::sim::building::{MaterialId, ShapeId};
use ravelin::sim::content::Content;
use ravelin::sim::maps::{Object, ObjectKind, Preview, Stance};

/// The palette's tabs, in order.
pub(super) const GROUPS: [&str; 11] = [
    "Pieces",
    "Points",
    "Prefabs",
    "Props",
    "Vehicles",
    "Ruins",
    "Scenery",
    "Chests",
    "Items",
    "Characters",
    "Dens",
];

/// One tile of the palette.
pub(super) struct Entry {
    pub group: &'static str,
    pub name: String,
    pub held: Held,
}

fn at_origin() -> Stance {
    Stance::new(Default::default(), false, 0.0)
}

/// In the order of the groups.
pub(super) fn entries(session: &Session) -> Vec<Entry> {
    let content = session.game().content();
    let object = |kind, id: &str| Object::new(kind, id, at_origin());
    let mut all = Vec::new();
    let mut shapes = Vec::from_iter(content.shapes.iter().map(|(_, shape)| shape.id.clone()));
    shapes.dedup();
    all.extend(shapes.into_iter().map(|id| ("Pieces", Held::Piece(id))));
    all.extend(
        ["spawn", "point"].map(|name| ("Points", Held::Object(object(ObjectKind::Point, name)))),
    );
    let prefabs = session.map_editor().previews.keys();
    all.extend(prefabs.map(|id| ("Prefabs", Held::Prefab(id.clone()))));
    for (_, prop) in content.props() {
        let group = if prop.vehicle.is_some() { "Vehicles" } else { "Props" };
        all.push((group, Held::Object(object(ObjectKind::Prop, &prop.id))));
    }
    all.extend(content.ruin_ids().map(|id| ("Ruins", Held::Ruin(id.into()))));
    all.extend(
        content
            .scenery()
            .map(|kind| ("Scenery", Held::Object(object(ObjectKind::Scenery, &kind.id)))),
    );
    for (_, item) in content.item_types() {
        let placed = object(ObjectKind::Placed, &item.id);
        if placed.storage(content) > 0 {
            for loot in [None].into_iter().chain(content.loot_ids().map(Some)) {
                let mut chest = placed.clone();
                chest.details.loot = loot.map(Into::into);
                all.push(("Chests", Held::Object(chest)));
            }
        } else if item.grants::<ravelin::sim::items::Place>() {
            all.push(("Items", Held::Object(placed)));
        } else {
            all.push(("Items", Held::Object(object(ObjectKind::Item, &item.id))));
        }
    }
    for (group, kind) in [("Characters", ObjectKind::Character), ("Dens", ObjectKind::Den)] {
        all.extend(
            content
                .monster_types()
                .map(|(_, monster)| (group, Held::Object(object(kind, &monster.id)))),
        );
    }
    all.sort_by_key(|(group, _)| GROUPS.iter().position(|known| known == group));
    all.into_iter()
        .map(|(group, held)| Entry { group, name: name_of(&held, content), held })
        .collect()
}

fn words_of(id: &str) -> String {
    capitalise(&id.replace('_', " "))
}

pub(super) fn name_of(held: &Held, content: &Content) -> String {
    match held {
        Held::Piece(id) => words_of(id),
        Held::Object(object) => name_of_object(object, content),
        Held::Ruin(id) | Held::Prefab(Some(id)) => words_of(id),
        Held::Prefab(None) => "Your copy".to_owned(),
    }
}

pub(super) fn name_of_object(object: &Object, content: &Content) -> String {
    let id = &*object.id;
    let monster = || content.monster_kind(id).map(|kind| &content[kind].name);
    let name = match object.kind {
        ObjectKind::Point => return format!("Point: {id}"),
        ObjectKind::Den => return format!("{} den", monster().map_or(id, String::as_str)),
        ObjectKind::Character => monster(),
        ObjectKind::Scenery => content.scenery().find(|kind| kind.id == id).map(|kind| &kind.name),
        ObjectKind::Prop => content.prop_kind(id).map(|kind| &content[kind].name),
        ObjectKind::Placed | ObjectKind::Item => {
            content.item_id(id).map(|item| &content[item].name)
        }
    };
    let name = name.map_or(id, String::as_str);
    object.details.loot.as_ref().map_or(name.to_owned(), |loot| format!("{name}: {loot} loot"))
}

/// Something that is held, around its own origin and unturned. It has only triangles.
pub(super) fn mesh_of(
    held: &Held,
    material: MaterialId,
    session: &Session,
    models: &mut ModelMeshes,
) -> MeshBuilder {
    let (content, mut builder) = (session.game().content(), MeshBuilder::default());
    match held {
        Held::Piece(id) => {
            if let Some((shape, _)) = content.shapes.iter().find(|(_, shape)| shape.id == *id) {
                add_piece(&mut builder, content, (shape, material), Vec3::ZERO);
            }
        }
        Held::Object(object) => add_object(
            &mut builder,
            &Object { stance: at_origin(), ..object.clone() },
            content,
            models,
        ),
        Held::Ruin(id) => {
            for object in content.ruin_objects(id, at_origin()).unwrap_or_default() {
                add_object(&mut builder, &object, content, models);
            }
        }
        Held::Prefab(id) => {
            let Some(preview) = session.map_editor().previews.get(id) else { return builder };
            let Preview { pieces, objects, .. } = &**preview;
            for &(slot, shape, material) in pieces {
                add_piece(&mut builder, content, (shape, material), to_bevy(slot.origin()));
            }
            for object in objects {
                add_object(&mut builder, object, content, models);
            }
        }
    }
    builder
}

/// With no thickness and no finish, so that a thousand are cheap.
fn add_piece(
    builder: &mut MeshBuilder,
    content: &Content,
    piece: (ShapeId, MaterialId),
    origin: Vec3,
) {
    let (shape, Some(material)) = (&content[piece.0], content.material(piece.1)) else { return };
    let colour = linear(material.colour);
    let door = shape.door().map(|leaf| (leaf, colour * 0.35));
    // A door is the last of its shape's faces, and is drawn over that.
    for (face, colour) in shape.polygons().map(|face| (face, colour)).chain(door) {
        let corners = Vec::from_iter(face.into_iter().map(|corner| origin + to_bevy(corner)));
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[1]).normalize_or(Vec3::Y);
        builder.facet(&corners, normal, colour);
        builder.facet(&corners, -normal, colour);
    }
}

fn add_object(
    builder: &mut MeshBuilder,
    object: &Object,
    content: &Content,
    models: &mut ModelMeshes,
) {
    let (id, stance) = (&*object.id, object.stance);
    let foot = to_bevy(stance.level().with_y(stance.y_m().unwrap_or(0.0)));
    let looks = match object.kind {
        ObjectKind::Point => return builder.stamp(&flag(), foot, stance.yaw().radians(), 1.0),
        ObjectKind::Den | ObjectKind::Character => Vec::from_iter(
            content.monster_kind(id).map(|kind| (content[kind].model, content[kind].colour)),
        ),
        ObjectKind::Scenery => content
            .scenery()
            .filter(|kind| kind.id == id)
            .map(|kind| (kind.model, kind.colour))
            .collect(),
        ObjectKind::Prop => {
            let Some(kind) = content.prop_kind(id).map(|kind| &content[kind]) else { return };
            let finished = kind.stages.last().into_iter().flat_map(|stage| &stage.models);
            finished.map(|&model| (model, kind.colour)).collect()
        }
        ObjectKind::Placed | ObjectKind::Item => Vec::from_iter(
            content.item_id(id).map(|item| (content[item].model, content[item].colour)),
        ),
    };
    for (model, colour) in looks {
        builder.stamp(models.triangles(content, model, colour), foot, stance.yaw().radians(), 1.0);
    }
}

/// A pole, and a pennant that points north.
fn flag() -> MeshBuilder {
    let mut builder = MeshBuilder::default();
    builder.block([0.0; 3], [0.1, 2.0, 0.1], rgb(0xeeeeee));
    let pennant = |x| [vec3(x, 2.0, 0.0), vec3(x, 1.3, 0.0), vec3(x, 1.65, -1.1)];
    builder.loft(&pennant(-0.03), &pennant(0.03), rgb(0xffd054));
    builder
}
