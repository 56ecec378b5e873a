//! Where the generator puts ruins.

use super::{Pose, Prop, PropEvent, PropId};
use crate::base::{Angle, ChunkPos, Rng, mix};
use crate::content::props::{MAX_RUIN_PROPS, PropKind, Ruin, RuinProp};
use crate::inventory::Stack;
use crate::world::items::{Item, ItemEvent, ItemPos};
use crate::world::scenery::Plot;
use crate::world::{Chunk, ChunkEvent, Generator, GeometryChange, Origin, World};
use glam::{Quat, Vec3};
use siphasher::sip::SipHasher24;

/// One chunk in this many has a ruin.
const RARITY: u64 = 7;

/// The chunk of the ruin that a new player can see.
const FIRST: ChunkPos = ChunkPos { x: 0, z: -1 };
/// On an island, a ruin's ground rises by less than this.
const MOST_RISE_CM: i32 = 300;

impl Generator {
    /// The plot in the middle of a chunk's ruin, and the ruin's seed. There is one in sight of the
    /// start, and none on it.
    pub(crate) fn ruin_site(self, pos: ChunkPos) -> Option<(Plot, u64)> {
        let (plot, seed) = self.ruin_lot(pos)?;
        (!self.is_island() || pos == FIRST || self.is_dry_and_level(plot)).then_some((plot, seed))
    }

    /// Whether a ruin may stand on a plot, so that nothing grows there.
    pub(crate) fn is_kept_for_a_ruin(self, plot: Plot) -> bool {
        self.ruin_lot(plot.locate().0).is_some_and(|(site, _)| {
            let plots = site.x.abs_diff(plot.x).max(site.z.abs_diff(plot.z));
            plots <= if self.has_room_for_a_place(site) { 2 } else { 1 }
        })
    }

    /// A place takes five plots by five, which must all be in its chunk.
    fn has_room_for_a_place(self, site: Plot) -> bool {
        self.is_island() && [site.x, site.z].iter().all(|along| (2..=5).contains(&(along & 7)))
    }

    fn is_dry_and_level(self, site: Plot) -> bool {
        let middle = site.middle().as_ivec3();
        let heights_cm = [(0, 0), (-12, -12), (12, -12), (-12, 12), (12, 12)]
            .map(|(x, z)| i32::from(self.height_cm(middle.x + x, middle.z + z)));
        let (lowest_cm, highest_cm) = heights_cm
            .iter()
            .fold((i32::MAX, i32::MIN), |(low, high), &cm| (low.min(cm), high.max(cm)));
        let is_dry = self.water_m().is_none_or(|water_m| lowest_cm as f32 / 100.0 > water_m);
        is_dry && highest_cm - lowest_cm < MOST_RISE_CM
    }

    /// Where a chunk has its ruin if the ground there suits one.
    fn ruin_lot(self, pos: ChunkPos) -> Option<(Plot, u64)> {
        let hash =
            mix(mix(!self.seed()?) ^ (u64::from(pos.x as u32) << 32 | u64::from(pos.z as u32)));
        let wanted = match (pos.x, pos.z) {
            _ if pos == FIRST => return Some((Plot::within(pos, 2 * 8 + 1), hash)),
            (-1..=0, -1..=0) => false,
            _ => hash.is_multiple_of(RARITY),
        };
        let along = |shift: u32| 1 + (hash >> shift) as u8 % 6;
        wanted.then(|| (Plot::within(pos, along(32) * 8 + along(40)), hash))
    }
}

impl World {
    /// A whole prop, upright on the lowest ground beneath it.
    pub(crate) fn standing(&self, kind: PropKind, level: Vec3, turn: Quat) -> Prop {
        let [min, max] = self.content[kind].room();
        let corners = [min.x, 0.0, max.x].map(|x| [min.z, max.z].map(|z| Vec3::new(x, 0.0, z)));
        let heights = corners.as_flattened().iter().map(|&corner| level + turn * corner);
        let y = heights.map(|corner| self.ground(corner.x, corner.z)).fold(f32::MAX, f32::min);
        Prop::new(&self.content, kind, Pose::new(level.with_y(y), turn))
    }

    /// Puts its ruin in a chunk that is being generated. Only the authority does.
    pub(crate) fn sow_ruin(&self, chunk: &mut Chunk, origin: &Origin) {
        let (pos, content) = (chunk.pos(), &self.content);
        let Some((plot, seed)) = self.generator().ruin_site(pos) else { return };
        let mut rng = Rng::new(seed);
        let has_room = self.generator().has_room_for_a_place(plot);
        let lots: Vec<&Ruin> = content
            .ruins()
            .filter(|ruin| has_room || !ruin.is_place)
            .flat_map(|ruin| std::iter::repeat_n(ruin, ruin.weight.into()))
            .collect();
        let Some(ruin) = lots.get(rng.below(lots.len())) else { return };
        // Numbers under `FIRST_FREE` are kept for these, so that each chunk's are always the same.
        let first = 1 + ((pos.x + 64) * 128 + pos.z + 64) as u64 * MAX_RUIN_PROPS as u64;
        let mut ids = (first..).take(MAX_RUIN_PROPS).map(PropId);
        let quarters = rng.below(4) as u8;
        for (prop, id) in ruin.props(self, plot.middle(), quarters.into()).into_iter().zip(&mut ids)
        {
            let _ = chunk.props.apply(id, &PropEvent::Set(prop.into()), content);
        }
        if origin.loot_salt != 0 {
            // Keyed, so that what one chest holds says nothing of the next.
            rng =
                Rng::new(SipHasher24::new_with_keys(origin.loot_salt, 0).hash(&seed.to_le_bytes()));
        }
        if let Some(prefab) = ruin.prefab.as_deref().and_then(|id| origin.prefabs.get(id)) {
            prefab.turned(quarters).sow(chunk, plot.middle(), &mut ids, content, &mut rng);
        }
        if let Some(chest) = ruin.chest {
            let item = Item { turn: Some(rng.bits() as u8), ..Item::loose(Stack::new(chest, 1)) };
            // An older world's chests stay as they were.
            let at = self.generator().is_island().then(|| plot.middle());
            let stored = (0..).zip(ruin.loot.roll_stacks(content, &mut rng, at));
            let stored = stored.map(|(slot, stack)| ItemEvent::Stored(slot, Some(stack)));
            for event in [ItemEvent::Added(item)].into_iter().chain(stored) {
                // Loot that the chest has no slot for is left out.
                let _ = chunk.items.apply(ItemPos::under(plot.middle()).key, event, content);
            }
        }
    }
}

impl World {
    /// Puts back those props and items of a freshly generated chunk whose points are wanted.
    pub(crate) fn add_things_of(&mut self, fresh: &Chunk, is_wanted: impl Fn(Vec3) -> bool) {
        let pos = fresh.pos();
        for placed in fresh.props().filter(|placed| is_wanted(placed.centre())) {
            self.record(
                pos,
                ChunkEvent::Prop(placed.id, PropEvent::Set(placed.prop.clone().into())),
            );
            self.report(GeometryChange::Obstacle(placed.bounds));
        }
        for (key, item) in fresh.items.iter() {
            let place = ItemPos { chunk: pos, key };
            if is_wanted(item.position(self, place))
                && self.record_item(place, ItemEvent::Added(item))
            {
                for slot in 0..item.storage(&self.content) {
                    self.store(place.into(), slot, fresh.items.slot(key, slot));
                }
            }
        }
    }
}

impl PropId {
    /// The first that is not kept for a generated prop.
    pub(crate) const FIRST_FREE: Self = Self(1 << 20);

    pub(crate) fn is_generated(self) -> bool {
        self < Self::FIRST_FREE
    }
}

impl Ruin {
    /// Its props around a point, turned by some quarters.
    pub(crate) fn props(&self, world: &World, middle: Vec3, quarters: u16) -> Vec<Prop> {
        let whole = Quat::from_rotation_y(-Angle(quarters << 14).radians());
        let place = |(kind, member): &(PropKind, RuinProp)| {
            let turn = whole * Quat::from_rotation_y(-f32::from(member.turn_deg).to_radians());
            world.standing(*kind, middle + whole * Vec3::new(member.at[0], 0.0, member.at[1]), turn)
        };
        self.members.iter().map(place).collect()
    }
}
