//! Spawn areas. They come from the world's seed and its map, and their monsters are characters only
//! while a player is near, so the rest cost nothing.

use super::{DenSeat, MonsterType};
use crate::base::{CHUNK_M, CharacterId, ChunkPos, Rng, Tick, mix};
use crate::characters::MAX_LEVEL;
use crate::content::Content;
use crate::content::ids::MonsterKind;
use crate::world::map::{Object, ObjectKind, Omission, Stance};
use crate::world::{Generator, World};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};

/// None is generated nearer to the centre, but for the one that a new player can see.
const CLEAR_M: f32 = 70.0;
const FIRST: (ChunkPos, Vec3) = (ChunkPos { x: -1, z: -1 }, Vec3::new(-30.0, 0.0, -38.0));

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DenMember {
    /// With the health that it lacks.
    Asleep(u16),
    Awake(CharacterId),
    /// Until then.
    Dead(Tick),
}

#[derive(Clone, Debug)]
pub(crate) struct Den {
    pub kind: MonsterKind,
    pub level: u8,
    /// At height 0.
    pub home: Vec3,
    /// For one of a map's, the height of its floor, or else of the terrain.
    pub floor_m: Option<f32>,
    pub members: Vec<DenMember>,
}

/// The dens of each chunk that a player has been near.
#[derive(Default)]
pub(crate) struct Dens {
    pub all: BTreeMap<ChunkPos, Vec<Den>>,
    pub awake: BTreeSet<ChunkPos>,
}

impl Dens {
    pub fn member_mut(&mut self, seat: Option<DenSeat>) -> Option<&mut DenMember> {
        let DenSeat { chunk, den, member } = seat?;
        self.all.get_mut(&chunk)?.get_mut(den)?.members.get_mut(member)
    }

    pub fn of(&mut self, pos: ChunkPos, world: &World) -> &mut Vec<Den> {
        self.all.entry(pos).or_insert_with(|| {
            let map = world.map().into_iter();
            let objects = map.flat_map(|map| map.objects_of(ObjectKind::Den, pos));
            sown(pos, world)
                .into_iter()
                .chain(objects.filter_map(|den| of_map(den, world)))
                .collect()
        })
    }
}

/// The den that the seed has in a chunk, as a map would have it.
pub(crate) fn seeds_den(pos: ChunkPos, world: &World) -> Option<Object> {
    let Den { kind, level, home, members, .. } = sown(pos, world)?;
    let mut den =
        Object::new(ObjectKind::Den, &world.content()[kind].id, Stance::new(home, false, 0.0));
    (den.details.level, den.details.count) = (level, members.len() as u16);
    Some(den)
}

impl Object {
    /// The level of a character or a den, which is of this type.
    pub(crate) fn level_of(&self, kind: &MonsterType) -> u8 {
        if self.details.level == 0 { kind.level } else { self.details.level.min(MAX_LEVEL) }
    }
}

fn of_map(den: &Object, world: &World) -> Option<Den> {
    let (kind, content) = (world.content().monster_kind(&den.id)?, world.content());
    let count =
        if den.details.count == 0 { content[kind].pack[0].into() } else { den.details.count };
    Some(Den {
        kind,
        level: den.level_of(&content[kind]),
        home: den.stance.level(),
        floor_m: Some(den.stance.foot(world).y),
        members: vec![DenMember::Asleep(0); count.into()],
    })
}

fn sown(pos: ChunkPos, world: &World) -> Option<Den> {
    if world.map().is_some_and(|map| map.omits(Omission::Den(pos))) {
        return None;
    }
    generate(pos, world.generator(), world.content())
}

fn generate(pos: ChunkPos, generator: Generator, content: &Content) -> Option<Den> {
    let mut rng = Rng::new(
        mix(generator.seed()? ^ 0xde5) ^ (u64::from(pos.x as u32) << 32 | u64::from(pos.z as u32)),
    );
    let (rules, is_first) = (content.monster_rules(), pos == FIRST.0);
    let mut along = || rng.between(8.0, CHUNK_M - 8.0);
    let home = if is_first { FIRST.1 } else { pos.origin() + Vec3::new(along(), 0.0, along()) };
    let (distance_m, lot) = (home.length(), rng.below(100));
    if rules.dens_percent == 0
        || !is_first && (distance_m < CLEAR_M || lot >= rules.dens_percent.into())
    {
        return None;
    }
    let habitat = generator.fertile_habitat(home.x as i32, home.z as i32)?;
    let here = content.monster_types().filter(|(_, monster)| {
        (monster.lives_m[0]..=monster.lives_m[1]).contains(&distance_m)
            && monster.habitats.contains(&habitat)
    });
    let lots: Vec<MonsterKind> =
        here.flat_map(|(kind, monster)| std::iter::repeat_n(kind, monster.weight.into())).collect();
    let kind = *lots.get(rng.below(lots.len()))?;
    let [least, most] = content[kind].pack.map(usize::from);
    let gained = ((distance_m - content[kind].lives_m[0]) / rules.level_every_m) as u8;
    Some(Den {
        kind,
        level: content[kind].level.saturating_add(gained).min(MAX_LEVEL),
        home,
        floor_m: None,
        members: vec![DenMember::Asleep(0); least + rng.below(most - least + 1)],
    })
}
