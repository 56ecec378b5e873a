//! Puts monsters into the world where players are near, and takes them out where none is.

use super::{DenMember, DenSeat, Keeping, Mind, MonsterContext, Monsters};
use crate::base::{Angle, CHUNK_M, ChunkPos, PlayerId, WORLD_HALF_M};
use crate::characters::{Character, Characters};
use crate::content::ids::MonsterKind;
use crate::inventory::{SlotIndex, Stack};
use crate::movement::{Hand, within_world};
use crate::world::{Area, Scene, World};
use glam::Vec3;

/// With this many awake, no more wake.
pub(super) const MAX_AWAKE: usize = 20_000;
/// Dens wake within this many chunks of a player, and sleep beyond one more.
const WAKE_RINGS: u32 = 2;
/// The chunks along one side of the world.
const SIDE: i32 = (2.0 * WORLD_HALF_M / CHUNK_M) as i32;

impl Monsters {
    /// Has every empty place in the dens of an area filled at their next review.
    pub fn refill_dens(&mut self, area: Area) {
        let dens = self.dens.all.values_mut().flatten().filter(|den| area.is_near(den.home, 0.0));
        for member in dens
            .flat_map(|den| &mut den.members)
            .filter(|member| !matches!(member, DenMember::Awake(_)))
        {
            *member = DenMember::Asleep(0);
        }
    }

    /// Each living monster that a player has been near: its type, level, position and health.
    pub fn living(
        &self,
        world: &World,
        characters: &Characters,
    ) -> impl Iterator<Item = (MonsterKind, u8, Vec3, u16)> {
        let dens = self.dens.all.values().flatten();
        let members = dens.flat_map(|den| den.members.iter().map(move |&member| (den, member)));
        let describe = move |id| {
            let monster = characters
                .get(id)
                .or(characters.sleeping(id))
                .filter(|monster| !monster.body.dead)?;
            Some((monster.monster?, monster.stats.level, monster.body.position, monster.health))
        };
        let mut denless = Vec::from_iter(
            self.all().filter(|(_, mind)| mind.seat.is_none()).map(|(id, mind)| (mind.number, id)),
        );
        denless.sort_unstable();
        let of_dens = members.filter_map(move |(den, member)| match member {
            DenMember::Awake(id) => describe(id),
            DenMember::Asleep(missing_health) => {
                let full = world.content()[den.kind].stats(world.content(), den.level).health;
                let position = den.home.with_y(world.ground(den.home.x, den.home.z));
                Some((den.kind, den.level, position, full.saturating_sub(missing_health)))
            }
            DenMember::Dead(_) => None,
        });
        of_dens.chain(denless.into_iter().filter_map(move |(_, id)| describe(id)))
    }

    /// Wakes the dens that a player has come near, and puts to sleep those that all have left.
    pub(super) fn review_dens(&mut self, context: &mut MonsterContext) {
        let index = |pos: ChunkPos| ((pos.x + SIDE / 2) * SIDE + pos.z + SIDE / 2) as usize;
        // For every chunk, the rings to the nearest player. Sets cost ten times as much.
        let mut rings = vec![u8::MAX; (SIDE * SIDE) as usize];
        for (_, player) in context.characters.players() {
            let own = ChunkPos::of_point(player.body.position);
            if own.is_in_world() && rings[index(own)] > 0 {
                for pos in own.square(WAKE_RINGS + 1) {
                    rings[index(pos)] = rings[index(pos)].min(pos.rings_to(own) as u8);
                }
            }
        }
        let deserted: Vec<ChunkPos> =
            self.dens.awake.extract_if(.., |&pos| rings[index(pos)] == u8::MAX).collect();
        for pos in deserted {
            self.put_to_sleep(context, pos);
        }
        let rings_at = |pos: ChunkPos| if pos.is_in_world() { rings[index(pos)] } else { u8::MAX };
        self.review_kept(
            context,
            |pos| u32::from(rings_at(pos)) <= WAKE_RINGS,
            |pos| rings_at(pos) == u8::MAX,
        );
        for (at, rings) in (0..).zip(rings) {
            if u32::from(rings) <= WAKE_RINGS {
                let pos = ChunkPos { x: at / SIDE - SIDE / 2, z: at % SIDE - SIDE / 2 };
                self.wake_dens(context, pos);
            }
        }
    }

    fn put_to_sleep(&mut self, context: &mut MonsterContext, pos: ChunkPos) {
        let Some(dens) = self.dens.all.get_mut(&pos) else { return };
        for member in dens.iter_mut().flat_map(|den| &mut den.members) {
            let DenMember::Awake(id) = *member else { continue };
            let (Some(mind), Some(monster)) = (self.minds.get_mut(&id), context.characters.get(id))
            else {
                continue;
            };
            // A den could not make such a one again.
            let feet = monster.body.position;
            let is_raised =
                monster.body.grounded && feet.y > context.world.ground(feet.x, feet.z) + 1.0;
            if mind.keeping == Keeping::Den
                && (is_raised || mind.is_ordered || monster.state != *context.blank_state)
            {
                mind.keeping = Keeping::Kept;
            }
            if mind.keeping == Keeping::Den {
                *member = DenMember::Asleep(monster.stats.health.saturating_sub(monster.health));
                self.minds.remove(&id);
                context.characters.remove(id);
            }
        }
    }

    fn wake_dens(&mut self, context: &mut MonsterContext, chunk: ChunkPos) {
        let scene = context.world.scene();
        let dens = self.dens.of(chunk, context.world);
        for (number, den) in dens.iter_mut().enumerate() {
            for member in 0..den.members.len() {
                let missing_health = match den.members[member] {
                    _ if self.minds.len() >= MAX_AWAKE => continue,
                    DenMember::Asleep(missing_health) => missing_health,
                    DenMember::Dead(until) if until <= context.now => 0,
                    _ => continue,
                };
                let outwards = Angle::golden(member as u16).direction();
                let spread = outwards * if member > 0 { 2.5 } else { 0.0 };
                let home = match den.floor_m {
                    Some(floor_m) => place_near(scene, den.home.with_y(floor_m), spread),
                    None => within_world(scene, (den.home + spread).with_y(f32::MIN)),
                };
                // A base keeps them out for as long as it stands on their spot. A map's own walls do not.
                let mut is_kept_out = false;
                scene.pieces_near(home - 3.0, home + 3.0, |_, piece| {
                    is_kept_out |= den.floor_m.is_none() || piece.builder != PlayerId::NOBODY;
                });
                if !is_kept_out {
                    let mut monster = new_monster(context, den.kind, den.level, home);
                    monster.health = monster.health.saturating_sub(missing_health).max(1);
                    let id = context.characters.add(monster);
                    let seat = DenSeat { chunk, den: number, member };
                    self.minds.insert(id, Mind::new(&scene.content()[den.kind], Some(seat), home));
                    den.members[member] = DenMember::Awake(id);
                }
            }
        }
        if !dens.is_empty() {
            self.dens.awake.insert(chunk);
        }
    }
}

/// Some way from the middle of a map's den, unless a wall is between or no floor is there.
fn place_near(scene: Scene, middle: Vec3, offset: Vec3) -> Vec3 {
    let (knee, beside) = (middle + Vec3::Y * 0.5, middle + offset);
    let has_floor = !scene.is_clear(knee + offset, beside - Vec3::Y);
    within_world(
        scene,
        if has_floor && scene.is_clear(knee, knee + offset * 1.2) { beside } else { middle },
    )
}

/// One at full health, that is not in the world yet.
pub(crate) fn new_monster(
    context: &mut MonsterContext,
    number: MonsterKind,
    level: u8,
    position: Vec3,
) -> Character {
    let content = context.world.content();
    let kind = &content[number];
    let (stats, state) = (kind.stats(content, level), context.blank_state.clone());
    let mut monster = Character::new(PlayerId::NOBODY, kind.tag.clone(), position, stats, state);
    monster.monster = Some(number);
    monster.inventory.set(SlotIndex(0), kind.weapon.map(|item| Stack::new(item, 1)));
    monster.body.crouched = kind.low;
    monster.controls.hand = Hand::Slot(SlotIndex(0));
    monster.controls.look.yaw = Angle(context.rng.bits() as u16);
    monster
}
