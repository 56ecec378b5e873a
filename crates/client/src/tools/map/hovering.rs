//! What an editor's crosshair is on.

use super::{MapTool, MapTools, aiming};
use crate::Session;
use crate::tools::View;
use ravelin_sim::building::THICKNESS_M;
use ravelin_sim::glam::Vec3;
use ravelin_sim::maps::{Object, ObjectKind, Stance, Target};
use ravelin_sim::scenery::Scenery;
use ravelin_sim::world::Surface;
use ravelin_sim::zones::Area;
use ravelin_sim::{Angle, Ray};

/// Items are small and many, so they are looked for only this far away.
const ITEM_REACH_M: f32 = 60.0;
/// The box around the foot of a point, a den or a character.
const MARKER: [Vec3; 2] = [Vec3::new(-0.6, 0.0, -0.6), Vec3::new(0.6, 2.0, 0.6)];

/// Something in the map that a key can delete, move or describe.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Hovered {
    /// How to name it to the server.
    pub target: Target,
    /// What it is, if it is an object. It has no details.
    pub object: Option<Object>,
    /// The corners of a box around it. A zone's has no size.
    pub bounds: [Vec3; 2],
}

impl Hovered {
    fn of_object(
        kind: ObjectKind,
        id: &str,
        (foot, yaw): (Vec3, Angle),
        bounds: [Vec3; 2],
    ) -> Self {
        let object = Object::new(kind, id, Stance::new(foot, true, yaw.radians().to_degrees()));
        Self { target: Target::Object(kind, id.into(), foot), object: Some(object), bounds }
    }
}

impl MapTools {
    /// What the crosshair is on. Only the zone tool finds zones, and it finds nothing else.
    pub fn hovered(&self, session: &Session, view: View) -> Option<Hovered> {
        if self.tool == MapTool::Zone {
            return zone(session, view);
        }
        let (ray, scene) = (view.ray(), session.scene());
        let hit = session.raycast(ray, aiming::reach_m(session));
        let length_m = hit.map_or(aiming::reach_m(session), |hit| hit.distance_m);
        let mut found =
            Vec::from_iter(hit.and_then(|hit| Some((length_m, solid(session, hit.surface)?))));
        found.extend(item(session, ray, length_m.min(ITEM_REACH_M) + 0.1));
        let growing = scene.pick_scenery(ray, length_m);
        found.extend(
            growing.map(|(distance_m, scenery)| (distance_m, of_scenery(session, scenery))),
        );
        for object in &session.map_editor().markers.objects {
            let foot = object.stance.foot(scene.world());
            let bounds = MARKER.map(|corner| foot + corner);
            if let Some((enter_m, _)) =
                ray.through_box(bounds[0], bounds[1]).filter(|&(enter_m, _)| enter_m < length_m)
            {
                let place = (foot, object.stance.yaw());
                found.push((enter_m, Hovered::of_object(object.kind, &object.id, place, bounds)));
            }
        }
        found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hovered)| hovered)
    }
}

/// The smallest zone around the point that the crosshair is on.
fn zone(session: &Session, view: View) -> Option<Hovered> {
    let (point, _) = aiming::surface(session.scene(), view.ray(), aiming::reach_m(session), None)?;
    let size = |area: &Area| area.outline().0.element_product();
    let around =
        session.map_editor().markers.zones.iter().filter(|(_, area)| area.is_near(point, 0.0));
    let (name, _) = around.min_by(|a, b| size(&a.1).total_cmp(&size(&b.1)))?;
    Some(Hovered { target: Target::Zone(name.clone()), object: None, bounds: [point; 2] })
}

fn solid(session: &Session, surface: Surface) -> Option<Hovered> {
    let (scene, content) = (session.scene(), session.game().content());
    match surface {
        Surface::Piece(slot, _) => Some(Hovered {
            target: Target::Piece(slot),
            object: None,
            bounds: slot.bounds(THICKNESS_M),
        }),
        Surface::Scenery(plot) => Some(of_scenery(session, scene.scenery(plot)?)),
        Surface::Prop(id, _) => {
            let placed = scene.world().prop(id)?;
            let ahead = placed.pose.rotation() * Vec3::NEG_Z;
            let place = (placed.pose.position(), ravelin_sim::Look::along(ahead).yaw);
            Some(Hovered::of_object(
                ObjectKind::Prop,
                &content[placed.prop.kind].id,
                place,
                placed.bounds,
            ))
        }
        Surface::Character(figure, _) => {
            let other = session.other(figure.id)?;
            let (id, bounds) = (
                &content.monster(other.monster?)?.id,
                MARKER.map(|corner| other.position + corner),
            );
            Some(Hovered::of_object(
                ObjectKind::Character,
                id,
                (other.position, other.look.yaw),
                bounds,
            ))
        }
        _ => None,
    }
}

fn of_scenery(session: &Session, scenery: Scenery) -> Hovered {
    let foot = scenery.position(session.scene().world());
    let half = session.game().content()[scenery.kind.model].half_size;
    let bounds = [foot - half.with_y(0.0), foot + half.with_y(2.0 * half.y)];
    Hovered::of_object(ObjectKind::Scenery, &scenery.kind.id, (foot, scenery.facing), bounds)
}

fn item(session: &Session, ray: Ray, length_m: f32) -> Option<(f32, Hovered)> {
    let (scene, content) = (session.scene(), session.game().content());
    let (distance_m, pos, item) = scene.pick_item(ray, length_m)?;
    let (kind, foot) = (&content[item.stack.item], item.position(scene.world(), pos));
    let half = content[kind.model].half_size.max(Vec3::splat(0.2));
    let bounds = [foot - half.with_y(0.0), foot + half.with_y(2.0 * half.y)];
    let yaw = Angle(u16::from(item.turn.unwrap_or(0)) << 8);
    let object_kind = if item.is_placed() { ObjectKind::Placed } else { ObjectKind::Item };
    Some((distance_m, Hovered::of_object(object_kind, &kind.id, (foot, yaw), bounds)))
}
