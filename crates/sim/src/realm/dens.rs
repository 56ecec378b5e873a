//! Puts monsters into the world where players are near, and takes them out where none is.

use super::Realm;
use crate::monsters::{Den, Member, Mind, MonsterKind};
use crate::movement::{Hand, within_world};
use crate::world::{CHUNK_M, ChunkPos, WORLD_HALF_M};
use crate::{Angle, CharacterId, PlayerId, Refusal, SlotIndex, Stack};
use glam::Vec3;

/// With this many awake, no more wake.
const MAX_AWAKE: usize = 20_000;
/// Dens wake within this many chunks of a player, and sleep beyond one more.
const WAKE_RINGS: u32 = 2;

impl Realm {
    /// Adds one monster on the ground at a point. It does not come back once it is killed. While no
    /// player is within 3 chunks it sleeps, and it wakes with a new id and the default state.
    pub fn spawn(
        &mut self,
        kind: MonsterKind,
        point: Vec3,
        level: u8,
    ) -> Result<CharacterId, Refusal> {
        let home = within_world(self.world.scene(), point).with_y(0.0);
        let (pos, den) = (
            ChunkPos::of_point(home),
            Den { kind, level, home, members: vec![Member::Asleep(0)], refills: false },
        );
        self.content()
            .monster(kind)
            .filter(|_| self.monsters.minds.len() < MAX_AWAKE)
            .ok_or(Refusal::NoRoom)?;
        let dens = self.monsters.dens.of(pos, self.world.generator(), self.world.content());
        // One whose monster is dead for good is used again.
        let spent =
            dens.iter().position(|it| !it.refills && matches!(it.members[..], [Member::Dead(_)]));
        let place = spent.unwrap_or(dens.len());
        match spent {
            Some(place) => dens[place] = den,
            None => dens.push(den),
        }
        self.wake_dens(pos);
        match self.monsters.dens.all[&pos][place].members[..] {
            [Member::Awake(id)] => Ok(id),
            _ => Err(Refusal::NoRoom),
        }
    }

    /// Each living monster that a player has been near: its type, level, position and health.
    #[doc(hidden)]
    pub fn monsters(&self) -> impl Iterator<Item = (MonsterKind, u8, Vec3, u16)> + '_ {
        let members = self
            .monsters
            .dens
            .all
            .values()
            .flatten()
            .flat_map(|den| den.members.iter().map(move |it| (den, *it)));
        members.filter_map(|(den, member)| match member {
            Member::Awake(id) => {
                self.character(id).map(|it| (den.kind, den.level, it.body.position, it.health))
            }
            Member::Asleep(lacks) => {
                let health = self.content()[den.kind]
                    .stats(self.content(), den.level)
                    .health
                    .saturating_sub(lacks);
                Some((
                    den.kind,
                    den.level,
                    den.home.with_y(self.world.ground(den.home.x, den.home.z)),
                    health,
                ))
            }
            Member::Dead(_) => None,
        })
    }

    pub(super) fn review_dens(&mut self) {
        const SIDE: i32 = (2.0 * WORLD_HALF_M / CHUNK_M) as i32;
        let index = |it: ChunkPos| ((it.x + SIDE / 2) * SIDE + it.z + SIDE / 2) as usize;
        // For every chunk, the rings to the nearest player. Sets cost ten times as much.
        let mut rings = vec![u8::MAX; (SIDE * SIDE) as usize];
        for own in self.players().map(|it| ChunkPos::of_point(it.1.body.position)) {
            if own.is_in_world() && rings[index(own)] > 0 {
                own.square(WAKE_RINGS + 1)
                    .for_each(|it| rings[index(it)] = rings[index(it)].min(it.rings_to(own) as u8));
            }
        }
        let left = self.monsters.dens.awake.extract_if(.., |&it| rings[index(it)] == u8::MAX);
        left.collect::<Vec<_>>().into_iter().for_each(|pos| self.put_to_sleep(pos));
        for (at, _) in (0..).zip(rings).filter(|it| u32::from(it.1) <= WAKE_RINGS) {
            self.wake_dens(ChunkPos { x: at / SIDE - SIDE / 2, z: at % SIDE - SIDE / 2 });
        }
    }

    fn put_to_sleep(&mut self, pos: ChunkPos) {
        for member in self
            .monsters
            .dens
            .all
            .get_mut(&pos)
            .into_iter()
            .flatten()
            .flat_map(|it| &mut it.members)
        {
            if let Member::Awake(id) = *member {
                self.monsters.minds.remove(&id);
                *member = Member::Asleep(
                    self.characters
                        .remove(&id)
                        .map_or(0, |it| it.stats.health.saturating_sub(it.health)),
                );
            }
        }
    }

    fn wake_dens(&mut self, pos: ChunkPos) {
        let content = self.content().clone();
        let mut dens = std::mem::take(self.monsters.dens.of(pos, self.world.generator(), &content));
        for (number, den) in dens.iter_mut().enumerate() {
            for place in 0..den.members.len() {
                let lacks = match den.members[place] {
                    _ if self.monsters.minds.len() >= MAX_AWAKE => continue,
                    Member::Asleep(lacks) => lacks,
                    Member::Dead(until) if den.refills && until <= self.now => 0,
                    _ => continue,
                };
                let spread = Angle((place as u16).wrapping_mul(25_033)).direction()
                    * if place > 0 { 2.5 } else { 0.0 };
                let home = within_world(self.world.scene(), (den.home + spread).with_y(f32::MIN));
                // A base keeps them out for as long as it stands on their spot.
                let mut is_built_on = false;
                self.world
                    .scene()
                    .pieces_near(home - 3.0, home + 3.0, |_, _| is_built_on = den.refills);
                if !is_built_on {
                    let id = self.add_monster(den, home, lacks);
                    self.monsters.minds.insert(id, Mind::new((pos, number, place), home));
                    den.members[place] = Member::Awake(id);
                }
            }
        }
        self.monsters.dens.awake.extend((!dens.is_empty()).then_some(pos));
        self.monsters.dens.all.insert(pos, dens);
    }

    fn add_monster(&mut self, den: &Den, position: Vec3, lacks: u16) -> CharacterId {
        let kind = &self.content()[den.kind];
        let mut monster = self.new_character(
            PlayerId::NOBODY,
            kind.tag.clone(),
            position,
            kind.stats(self.content(), den.level),
        );
        (monster.monster, monster.health) =
            (Some(den.kind), monster.health.saturating_sub(lacks).max(1));
        monster.inventory.set(SlotIndex(0), kind.weapon.map(|it| Stack::new(it, 1)));
        (monster.controls.hand, monster.body.crouched) = (Hand::Slot(SlotIndex(0)), kind.low);
        monster.controls.look.yaw = Angle(self.rng.bits() as u16);
        self.add_character(monster)
    }
}
