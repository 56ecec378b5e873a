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
    /// Reused for each client: the indices of all in view, and of the near with their ranks.
    in_view: Vec<u32>,
    near: Vec<(f32, u32)>,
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
        Self { members: members.collect(), motions, in_view: Vec::new(), near: Vec::new() }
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
        let most_near = room - (room / 4).min(self.in_view.len() - self.near.len());
        if self.near.len() > most_near {
            let keep = room - room / 4;
            self.near.select_nth_unstable_by(keep, |a, b| a.0.total_cmp(&b.0));
            self.near.truncate(keep);
        }
        self.near.sort_unstable_by_key(|it| it.1);
        // `near` is the header's last byte.
        *bytes.last_mut()? = self.near.len() as u8;
        let member = |index: u32| &self.members[index as usize];
        self.near.iter().for_each(|&(_, index)| bytes.extend(member(index).sighting));

        let far = self.in_view.len() - self.near.len();
        let (earlier, later) = self
            .in_view
            .split_at(self.in_view.partition_point(|&it| member(it).id <= session.far_cursor));
        let is_far = |index: &&u32| self.near.binary_search_by_key(*index, |it| it.1).is_err();
        let turns = later.iter().chain(earlier).filter(is_far);
        for &index in turns.take(far.div_ceil(FAR_EVERY).min(room - self.near.len())) {
            bytes.extend(member(index).sighting);
            session.far_cursor = member(index).id;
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

    /// Finds those in view, and the near among them. A branch here would be a coin's toss, so each
    /// is written to both lists and kept only where it belongs.
    fn sort(&mut self, session: &Session, from: Vec3, crosshair: Vec3) {
        self.in_view.resize(self.members.len(), 0);
        self.near.resize(self.members.len(), (0.0, 0));
        let (own, rings) = (ChunkPos::of_point(from), session.stream.rings());
        let (rings, mut in_view, mut near) = ([rings, rings.min(MONSTER_RINGS)], 0, 0);
        for (index, member) in (0..).zip(&self.members) {
            let is_seen = (member.chunk.rings_to(own) <= rings[usize::from(member.is_monster)])
                & (member.id != session.character);
            let offset = member.position - from;
            let (squared, along) = (offset.length_squared(), offset.dot(crosshair));
            let is_aimed_at = along * along.abs() > squared * CROSSHAIR_COS * CROSSHAIR_COS;
            let rank = squared.min(NEAR_M * NEAR_M) * [1.0, 1.0 / 16.0][usize::from(is_aimed_at)];
            (self.in_view[in_view], self.near[near]) = (index, (rank, index));
            in_view += usize::from(is_seen);
            near += usize::from(is_seen & (is_aimed_at | (squared <= NEAR_M * NEAR_M)));
        }
        self.in_view.truncate(in_view);
        self.near.truncate(near);
    }
}
