//! Chooses the characters for each client's snapshot, by priority and within one datagram.

use crate::session::Session;
use ravelin_net::{Header, MAX_DATAGRAM_BYTES, Sighting, append};
use ravelin_sim::glam::Vec3;
use ravelin_sim::props::{Pose, PropId};
use ravelin_sim::weapons::SENT_EVERY;
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{CharacterId, Realm};

/// The most moving props in one snapshot. More than that take turns.
const MOST_MOTIONS: usize = 16;
/// A character that is not near is in every third snapshot.
const FAR_EVERY: usize = 3;
/// Monsters are seen only as far as one player keeps them awake.
const MONSTER_RINGS: u32 = 2;
const NEAR_M: f32 = 32.0;
/// Anyone within this angle's cosine of the crosshair counts as near: about 8 degrees.
const CROSSHAIR_COS: f32 = 0.99;

struct Member {
    id: CharacterId,
    position: Vec3,
    chunk: ChunkPos,
    is_monster: bool,
    sighting: [u8; Sighting::BYTES],
}

/// Every character in one tick, each encoded once.
pub(crate) struct Crowd {
    members: Vec<Member>,
    /// In order of id.
    motions: Vec<(ChunkPos, PropId, Pose)>,
    /// Reused for each client: squared distances and indices, and indices.
    near: Vec<(f32, usize)>,
    far: Vec<usize>,
}

impl Crowd {
    pub fn new(realm: &Realm, moving: impl Iterator<Item = PropId>) -> Self {
        let world = realm.world();
        let motions =
            moving.filter_map(|id| Some((world.home_of(id)?, id, world.prop(id)?.pose))).collect();
        let members = realm.characters().map(|(id, character)| Member {
            id,
            position: character.body.position,
            chunk: ChunkPos::of_point(character.body.position),
            is_monster: character.monster.is_some(),
            sighting: Sighting::encode(id, character),
        });
        Self { members: members.collect(), motions, near: Vec::new(), far: Vec::new() }
    }

    /// A client's snapshot, if one is due in this tick.
    pub fn snapshot_for(&mut self, session: &mut Session, realm: &Realm) -> Option<Vec<u8>> {
        // Half of the clients take each tick.
        if !(realm.now().0 + u64::from(session.character.0)).is_multiple_of(SENT_EVERY) {
            return None;
        }
        let viewer = realm.character(session.character)?;
        self.sort(session, viewer.body.position, viewer.controls.look.direction());

        let mut bytes = Vec::with_capacity(MAX_DATAGRAM_BYTES);
        let header = Header {
            tick: realm.now().0 as u16,
            next_input: session.inputs.next.0 as u16,
            queued: session.inputs.len() as u8,
            newest_input: session.inputs.newest.0.0 as u16,
            slack: session.inputs.newest.1,
            rtt_ms: session.link.rtt.as_millis().min(60_000) as u16,
            body: viewer.body.clone(),
            motions: self.motions_for(session, ChunkPos::of_point(viewer.body.position)),
            near: 0,
        };
        append(&mut bytes, &header);
        let room = MAX_DATAGRAM_BYTES.saturating_sub(bytes.len()) / Sighting::BYTES;

        // In a crush the nearest keep their rate, and a quarter of the room goes round the rest.
        let most_near = room - (room / 4).min(self.far.len());
        if self.near.len() > most_near {
            let keep = room - room / 4;
            self.near.select_nth_unstable_by(keep, |a, b| a.0.total_cmp(&b.0));
            self.far.extend(self.near.drain(keep..).map(|(_, index)| index));
            self.far.sort_unstable();
        }
        // `near` is the header's last byte.
        *bytes.last_mut()? = self.near.len() as u8;
        self.near.iter().for_each(|&(_, index)| bytes.extend(self.members[index].sighting));

        let count = self.far.len().div_ceil(FAR_EVERY).min(room - self.near.len());
        let skip = self.far.partition_point(|&index| self.members[index].id <= session.far_cursor);
        for &index in self.far.iter().cycle().skip(skip).take(count) {
            bytes.extend(self.members[index].sighting);
            session.far_cursor = self.members[index].id;
        }
        Some(bytes)
    }

    fn motions_for(&self, session: &mut Session, own: ChunkPos) -> Vec<(PropId, Pose)> {
        let (earlier, later) =
            self.motions.split_at(self.motions.partition_point(|it| it.1 <= session.motion_cursor));
        let in_view =
            later.iter().chain(earlier).filter(|it| it.0.rings_to(own) <= session.stream.rings());
        let motions: Vec<_> = in_view.map(|&(_, id, pose)| (id, pose)).take(MOST_MOTIONS).collect();
        session.motion_cursor = motions.last().map_or(session.motion_cursor, |it| it.0);
        motions
    }

    /// Sorts those in view into near and far.
    fn sort(&mut self, session: &Session, from: Vec3, crosshair: Vec3) {
        self.near.clear();
        self.far.clear();
        let (own, rings) = (ChunkPos::of_point(from), session.stream.rings());
        for (index, member) in self.members.iter().enumerate() {
            let rings = if member.is_monster { rings.min(MONSTER_RINGS) } else { rings };
            if member.chunk.rings_to(own) > rings || member.id == session.character {
                continue;
            }
            let offset = member.position - from;
            let (squared, along) = (offset.length_squared(), offset.dot(crosshair));
            if along > 0.0 && along * along > squared * CROSSHAIR_COS * CROSSHAIR_COS {
                self.near.push((squared.min(NEAR_M * NEAR_M) / 16.0, index));
            } else if squared <= NEAR_M * NEAR_M {
                self.near.push((squared, index));
            } else {
                self.far.push(index);
            }
        }
    }
}
