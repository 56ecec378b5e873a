//! Each client has its turn on every second tick, and gets all that happened in both. That halves the
//! packets, which cost more than anything that is in them.

use crate::Server;
use crate::effects::Effects;
use crate::session::Session;
use crate::sightings::{Crowd, View};
use ravelin_net::{Channel, Outgoing, Peer};
use ravelin_sim::weapons::SENT_EVERY;
use ravelin_sim::{ActionId, CharacterId, Realm, Verdict};

/// What happened in one tick, but for changes to chunks.
#[derive(Default)]
pub(crate) struct Bulletin {
    /// Encoded notices of who came, went and spoke.
    roster: Vec<u8>,
    pub effects: Effects,
    /// In order of character.
    verdicts: Vec<(CharacterId, ActionId, Verdict)>,
}

#[derive(Default)]
pub(crate) struct Replication {
    /// Oldest first.
    pub bulletins: [Bulletin; SENT_EVERY as usize],
    crowd: Crowd,
}

struct Turn<'a> {
    peer: Peer,
    session: &'a mut Session,
    frame: Vec<u8>,
    /// Whether the world changed around the character.
    stirred: bool,
    snapshot: Option<(Vec<u8>, bool)>,
}

impl Server {
    pub(crate) fn replicate(&mut self, mut verdicts: Vec<(CharacterId, ActionId, Verdict)>) {
        self.totals.refused +=
            verdicts.iter().filter(|it| matches!(it.2, Verdict::Refused(_))).count() as u64;
        verdicts.sort_by_key(|it| it.0);
        let Replication { bulletins, crowd } = &mut self.replication;
        bulletins.rotate_left(1);
        let [.., latest] = bulletins;
        (latest.roster, latest.verdicts) = (std::mem::take(&mut self.roster_news), verdicts);
        latest.effects.take(&mut self.realm);
        self.library.take_changes(self.realm.world_mut());
        crowd.gather(&self.realm, self.debris.moving());

        // Chunks may have to be loaded, so this part is for one client at a time.
        let (now, mut turns) = (self.realm.now(), Vec::with_capacity(self.sessions.len()));
        let is_due = |it: &Session| (now.0 + u64::from(it.character.0)).is_multiple_of(SENT_EVERY);
        for (&peer, session) in self.sessions.iter_mut().filter(|it| is_due(it.1)) {
            let mut frame = std::mem::take(&mut session.notices);
            frame.reserve(512);
            session.hushed = false;
            bulletins.iter().for_each(|it| frame.extend_from_slice(&it.roster));
            session.budget.begin_turn(self.load.is_overloaded());
            let mut send = |part: Vec<u8>| {
                self.outbox.push(Outgoing::Message(peer, Channel::Chunks, part.into()))
            };
            let stirred =
                session.write_world(&mut frame, &mut self.library, &mut self.realm, &mut send);
            turns.push(Turn { peer, session, frame, stirred, snapshot: None });
        }
        self.workers
            .each(&mut turns, |turn, view| _ = turn.finish(&self.realm, bulletins, crowd, view));

        for Turn { peer, frame, snapshot, .. } in turns {
            self.outbox.extend(
                (!frame.is_empty()).then(|| Outgoing::Message(peer, Channel::Events, frame.into())),
            );
            if let Some((snapshot, is_shedding)) = snapshot {
                self.totals.shed += u64::from(is_shedding);
                self.outbox.push(Outgoing::Message(peer, Channel::Datagram, snapshot.into()));
            }
        }
    }
}

impl Turn<'_> {
    fn finish(
        &mut self,
        realm: &Realm,
        bulletins: &[Bulletin],
        crowd: &Crowd,
        view: &mut View,
    ) -> Option<()> {
        let Self { session, frame, .. } = self;
        let (id, viewer) = (session.character, realm.character(session.character)?);
        let snapshot = crowd.snapshot_for(session, viewer, realm.now(), view);
        session.budget.spend(snapshot.0.len());
        self.snapshot = Some(snapshot);
        bulletins
            .iter()
            .for_each(|it| it.effects.write_others(frame, session, viewer.body.position));

        let start = frame.len();
        bulletins.iter().for_each(|it| it.effects.write_own(frame, id));
        let verdicts = bulletins.iter().flat_map(|it| {
            it.verdicts[it.verdicts.partition_point(|it| it.0 < id)..]
                .iter()
                .take_while(|it| it.0 == id)
        });
        session.write_own(frame, realm, viewer, verdicts, self.stirred);
        session
            .budget
            .spend_on_events(std::mem::take(&mut session.stream.event_bytes) + frame.len() - start);
        Some(())
    }
}
