//! Checks that nobody passes through a piece, by following a point of each player's body.

use ravelin_sim::building::{ShapeId, Slot};
use ravelin_sim::glam::Vec3;
use ravelin_sim::{Character, PlayerId, Realm, Scene};
use std::collections::BTreeMap;

/// The height of that point. It is above a floor that is built under the feet.
const KNEE_M: f32 = 0.3;
/// A move that is longer than this is to somewhere else, and has no way to follow.
const NEAR_M: f32 = 4.0;

/// A piece as it stood.
#[derive(Clone, Copy, PartialEq)]
struct Standing {
    slot: Slot,
    shape: ShapeId,
    open: bool,
}

/// Where a player was last seen, in the world or as they left it.
struct Sighting {
    knee: Vec3,
    teleports: u8,
    tick: u64,
    /// The pieces that stood around them, and that they were not inside of.
    barriers: Vec<Standing>,
}

#[derive(Default)]
pub(super) struct Passage {
    last_seen: BTreeMap<PlayerId, Sighting>,
}

impl Passage {
    pub fn check(&mut self, realm: &Realm) -> Result<(), String> {
        // A game's bots are not saved, so one that has gone comes back as a newcomer does.
        self.last_seen.retain(|player, seen| !player.is_bot() || seen.tick + 1 == realm.now().0);
        for (_, character) in realm.players() {
            if character.body.watching().is_some() {
                self.last_seen.remove(&character.player);
                continue;
            }
            let now = sight(realm, character);
            if let Some(before) = self.last_seen.get(&character.player)
                && let Some(slot) = crossed(realm.scene(), before, &now)
            {
                let (name, from, to) = (&character.name, before.knee, now.knee);
                return Err(format!("{name} went from {from:.2} to {to:.2}, through {slot:?}"));
            }
            self.last_seen.insert(character.player, now);
        }
        Ok(())
    }
}

fn sight(realm: &Realm, character: &Character) -> Sighting {
    let (scene, body) = (realm.scene(), &character.body);
    let mut barriers = Vec::new();
    let half = ravelin_sim::movement::Body::half_size(body.crouched) - 0.03;
    let middle = body.position + Vec3::Y * (half.y + 0.03);
    scene.pieces_near(middle - NEAR_M, middle + NEAR_M, |slot, piece| {
        let standing = Standing { slot, shape: piece.shape, open: piece.open };
        // Whoever a piece is built through may leave it by either side.
        if !touches(scene, standing, middle, half) {
            barriers.push(standing);
        }
    });
    let knee = body.position + Vec3::Y * KNEE_M;
    Sighting { knee, teleports: body.teleports, tick: realm.now().0, barriers }
}

/// A piece that stood all along, and is across every simple way between two sightings.
fn crossed(scene: Scene, before: &Sighting, now: &Sighting) -> Option<Slot> {
    // A login counts no teleport, so one across a logout is only known by its length.
    let is_next_tick = now.tick == before.tick + 1;
    let (from, to) = (before.knee, now.knee);
    if from == to || from.distance(to) > NEAR_M || is_next_tick && now.teleports != before.teleports
    {
        return None;
    }
    let lasting = before.barriers.iter().filter(|piece| now.barriers.contains(piece));
    let across = |a: Vec3, b: Vec3| lasting.clone().find(|&&piece| is_across(scene, piece, a, b));
    // A step goes up before it goes along, and a drop goes along first.
    let is_open = |corner: Vec3| across(from, corner).or(across(corner, to)).is_none();
    let piece = across(from, to)?;
    (!is_open(from.with_y(to.y)) && !is_open(to.with_y(from.y))).then_some(piece.slot)
}

fn polygons(scene: Scene, piece: Standing) -> Vec<Vec<Vec3>> {
    let shape = &scene.content()[piece.shape];
    let mut polygons = Vec::from_iter(shape.polygons().chain(shape.door().filter(|_| !piece.open)));
    for point in polygons.iter_mut().flatten() {
        *point += piece.slot.origin();
    }
    polygons
}

/// Whether a segment goes through one of a piece's faces.
fn is_across(scene: Scene, piece: Standing, from: Vec3, to: Vec3) -> bool {
    polygons(scene, piece).iter().any(|polygon| {
        let normal = (polygon[1] - polygon[0]).cross(polygon[2] - polygon[0]);
        let [start, end] = [from, to].map(|point| (point - polygon[0]).dot(normal));
        if start * end >= 0.0 {
            return false;
        }
        let point = from.lerp(to, start / (start - end));
        let mut edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        edges.all(|(&a, &b)| (b - a).cross(point - a).dot(normal) >= 0.0)
    })
}

/// Whether a face goes through an upright box, which is tried along its edges and diagonals.
fn touches(scene: Scene, piece: Standing, middle: Vec3, half: Vec3) -> bool {
    let [low, high] = piece.slot.bounds(0.0);
    if !(low.cmple(middle + half).all() && high.cmpge(middle - half).all()) {
        return false;
    }
    let corner = |bits: u8| {
        middle
            + half * Vec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))
    };
    (0..8).any(|a| (0..a).any(|b| is_across(scene, piece, corner(a), corner(b))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use ravelin_sim::sandbox;
    use ravelin_sim::world::Generator;

    /// No hook can plant this bug, since so long a move of a hook's counts as a teleport.
    #[test]
    fn a_player_who_slips_through_a_floor_is_found() {
        let mut realm = Realm::new(sandbox(), Generator::Flat, 1);
        let ann = realm.join(PlayerId(1), "ann".parse().unwrap(), None, None, None).unwrap();
        realm.command("fill 0 0 0 1 2 1").unwrap();
        let mut passage = Passage::default();
        realm.character_mut(ann).unwrap().body.position = Vec3::new(2.0, 3.2, 2.0);
        assert_eq!(passage.check(&realm), Ok(()));
        realm.character_mut(ann).unwrap().body.position = Vec3::new(2.0, 0.2, 1.0);
        assert!(passage.check(&realm).unwrap_err().contains("Floor"));
    }
}
