//! Every connection that plays a character.

use crate::session::Session;
use ravelin_net::{Notice, Packed, Peer, Workers};
use ravelin_sim::content::Content;
use ravelin_sim::world::Generator;
use ravelin_sim::{CharacterId, Realm};
use std::collections::BTreeMap;

/// In the order in which they connected, which is the order that their inputs run in.
#[derive(Default)]
pub(crate) struct Sessions {
    by_peer: BTreeMap<Peer, Session>,
}

impl Sessions {
    pub fn insert(&mut self, peer: Peer, session: Session) {
        debug_assert!(self.peer_of(session.character).is_none(), "a character has one session");
        self.by_peer.insert(peer, session);
    }

    pub fn remove(&mut self, peer: Peer) -> Option<Session> {
        self.by_peer.remove(&peer)
    }

    pub fn len(&self) -> usize {
        self.by_peer.len()
    }

    pub fn get_mut(&mut self, peer: Peer) -> Option<&mut Session> {
        self.by_peer.get_mut(&peer)
    }

    pub fn of_character_mut(&mut self, character: CharacterId) -> Option<&mut Session> {
        self.by_peer.values_mut().find(|session| session.character == character)
    }

    pub fn peer_of(&self, character: CharacterId) -> Option<Peer> {
        let (&peer, _) = self.by_peer.iter().find(|(_, session)| session.character == character)?;
        Some(peer)
    }

    pub fn peers(&self) -> Vec<Peer> {
        self.by_peer.keys().copied().collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Session> {
        self.by_peer.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Peer, &mut Session)> {
        self.by_peer.iter_mut().map(|(&peer, session)| (peer, session))
    }

    /// Runs the inputs that are due. Those with actions run in order, and then the workers share
    /// those that only move a body.
    pub fn run_inputs(&mut self, realm: &mut Realm, workers: Workers) {
        let mut steps = Vec::new();
        for session in self.by_peer.values_mut() {
            if let Some(controls) = session.run_inputs(realm) {
                steps.push((session.character, controls));
            }
        }
        realm.run_steps(steps, |steps| workers.each(steps, |step, ()| step.take()));
    }

    /// Puts encoded notices at the start of each client's next frame.
    pub fn tell_everyone(&mut self, notices: &[u8]) {
        if notices.is_empty() {
            return;
        }
        for session in self.by_peer.values_mut() {
            session.notices.extend_from_slice(notices);
        }
    }

    /// Has every client forget its chunks, and sends them again.
    pub fn send_reset(&mut self, generator: Generator) {
        for session in self.by_peer.values_mut() {
            session.tell(&Notice::Reset(generator));
            session.stream.restart();
            session.container.forget_content();
        }
    }

    /// Sends new content, and then everything that was sent by the old content's numbers.
    pub fn send_content(&mut self, content: &Content) {
        let notice = Notice::Content(Packed::new(&content.files()));
        for session in self.by_peer.values_mut() {
            session.tell(&notice);
            session.stream.restart();
            session.baseline.forget_content();
            session.container.forget_content();
        }
    }
}
