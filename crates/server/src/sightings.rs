//! Chooses the characters for each client's snapshot, by priority and within its byte budget.

mod schedule;

use crate::session::Session;
use ravelin_net::{Header, MAX_DATAGRAM_BYTES, Portrait, append};
use ravelin_sim::glam::Vec3;
use ravelin_sim::props::{Pose, PropId};
use ravelin_sim::weapons::SENT_EVERY;
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{Character, CharacterId, Realm, Tick, Ticks};
use schedule::{BANDS, DETAILS_EVERY, NEAR_BANDS};

/// The most moving props in one snapshot. More than that take turns.
const MOST_MOTIONS: usize = 16;
/// Monsters are seen only as far as one player keeps them awake.
const MONSTER_RINGS: u32 = 2;
const NEAR_M: f32 = 32.0;
/// Anyone within this angle's cosine of the crosshair counts as near: 6 degrees.
const CROSSHAIR_COS: f32 = 0.9945;
/// Details that have changed are in every sighting for this long, which is three far ones.
const FRESH: Ticks = Ticks(18);
/// Turns fall unevenly, so on average a datagram is filled only this far.
const FULLEST: f32 = 0.93;
/// With more players than this, a tick of delay for movement buys half as many packets to read.
const THRONG: usize = 256;

struct Member {
    id: CharacterId,
    position: Vec3,
    chunk: ChunkPos,
    is_monster: bool,
    portrait: Portrait,
    /// Counts snapshots, from a different number for each.
    turn: u32,
    has_details: bool,
}

/// Every character in this tick, each encoded once.
#[derive(Default)]
pub(crate) struct Crowd {
    /// From west to east.
    members: Vec<Member>,
    players: usize,
    /// In order of id.
    motions: Vec<(ChunkPos, PropId, Pose)>,
    /// By id: the details, and until when they are fresh.
    details: Vec<(u32, Tick)>,
}

/// The index of each member in one client's view, and its band.
#[derive(Default)]
pub(crate) struct View(Vec<(u32, u8)>);

impl Crowd {
    pub fn gather(&mut self, realm: &Realm, moving: impl Iterator<Item = PropId>) {
        let (world, now) = (realm.world(), realm.now());
        self.motions =
            moving.filter_map(|id| Some((world.home_of(id)?, id, world.prop(id)?.pose))).collect();
        self.details.resize(1 << 16, Default::default());
        self.members.clear();
        self.members.extend(realm.characters().map(|(id, character)| {
            let (portrait, known) =
                (Portrait::new(id, character), &mut self.details[usize::from(id.0)]);
            if known.0 != portrait.details() {
                *known = (portrait.details(), now + FRESH);
            }
            let turn = ((now.0 / SENT_EVERY + u64::from(id.0)) % 24) as u32;
            let (position, is_monster) = (character.body.position, character.monster.is_some());
            let has_details = now < known.1 || turn.is_multiple_of(DETAILS_EVERY.into());
            Member {
                id,
                position,
                chunk: ChunkPos::of_point(position),
                is_monster,
                portrait,
                turn,
                has_details,
            }
        }));
        self.members.sort_by_key(|it| it.chunk.x);
        self.players = self.members.iter().filter(|it| !it.is_monster).count();
    }

    /// A client's snapshot, and whether it leaves out anyone who was due.
    pub fn snapshot_for(
        &self,
        session: &mut Session,
        viewer: &Character,
        now: Tick,
        view: &mut View,
    ) -> (Vec<u8>, bool) {
        let mut bytes = Vec::with_capacity(MAX_DATAGRAM_BYTES + Portrait::MOST_BYTES);
        let header = Header {
            tick: now.0 as u16,
            next_input: session.inputs.next.0 as u16,
            queued: session.inputs.len() as u8,
            newest_input: session.inputs.newest.0.0 as u16,
            slack: session.inputs.newest.1,
            rtt_ms: session.link.rtt.as_millis().min(60_000) as u16,
            body: viewer.body.clone(),
            motions: self.motions_for(session, ChunkPos::of_point(viewer.body.position)),
            is_thronged: self.players > THRONG,
            near: 0,
        };
        append(&mut bytes, &header);
        let header_bytes = bytes.len();
        // Whoever has just arrived somewhere knows nobody there.
        if session.arrived.0.replace(viewer.body.teleports) != Some(viewer.body.teleports) {
            session.arrived.1 = now + FRESH;
        }
        let is_stranger = now < session.arrived.1;

        let counts = self.survey(session, viewer, view);
        let room = session.budget.room_for_snapshot().min(MAX_DATAGRAM_BYTES as f32 * FULLEST);
        let periods = schedule::periods(&counts, room - header_bytes as f32);
        // One bit for each turn on which a band comes.
        let turns = periods.map(|it| match it {
            0 | 1 => 0,
            it => 0xff_ffff / ((1_u32 << it) - 1),
        });
        let mut write = |is_due: &dyn Fn(&Member, usize) -> bool| {
            let mut written = 0;
            for (member, band) in
                view.0.iter().map(|it| (&self.members[it.0 as usize], usize::from(it.1)))
            {
                if is_due(member, band) && bytes.len() + Portrait::MOST_BYTES <= MAX_DATAGRAM_BYTES
                {
                    member.portrait.write(
                        &mut bytes,
                        periods[band] != 1,
                        member.has_details || is_stranger,
                    );
                    written += 1;
                }
            }
            written
        };
        let near = write(&|_, band| periods[band] == 1);
        write(&|member, band| turns[band] >> member.turn & 1 == 1);
        // `near` is the header's last byte.
        bytes[header_bytes - 1] = near;
        (bytes, schedule::is_shedding(&counts, &periods))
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

    /// Puts those in view into bands, and counts each band.
    fn survey(&self, session: &Session, viewer: &Character, view: &mut View) -> [u16; BANDS] {
        let (from, crosshair) = (viewer.body.position, viewer.controls.look.direction());
        let (own, rings, mut counts) =
            (ChunkPos::of_point(from), session.stream.rings(), [0; BANDS]);
        let [first, end] = [own.x - rings as i32, own.x + rings as i32 + 1]
            .map(|x| self.members.partition_point(|it| it.chunk.x < x));
        let rings = [rings, rings.min(MONSTER_RINGS)];
        view.0.clear();
        for (index, member) in (first as u32..).zip(&self.members[first..end]) {
            if member.chunk.rings_to(own) > rings[usize::from(member.is_monster)]
                || member.id == session.character
            {
                continue;
            }
            let offset = member.position - from;
            let distance_m = offset.length();
            // Selects and no branches, because each would be a coin's toss.
            let is_aimed_at = offset.dot(crosshair) > distance_m * CROSSHAIR_COS;
            let rank = if is_aimed_at { (distance_m / 4.0).min(NEAR_M - 1.0) } else { distance_m }
                / NEAR_M;
            // Near bands are even. Far ones widen, out to any distance.
            let band = ((if rank < 1.0 { rank } else { 2.0 - 1.0 / rank } * NEAR_BANDS as f32)
                as usize)
                .min(BANDS - 1);
            counts[band] += 1;
            view.0.push((index, band as u8));
        }
        counts
    }
}
