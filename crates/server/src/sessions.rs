//! Every connection that plays a character.

use crate::session::Session;
use ravelin_net::{Notice, Packed, Peer};
use ravelin_sim::content::Content;
use ravelin_sim::world::Generator;
use ravelin_sim::{CharacterId, Realm, prefetch};

/// In the order in which they connected, which is the order that their inputs run in.
#[derive(Default)]
pub(crate) struct Sessions {
    /// Sorted, and apart from the sessions, so that a search reads little.
    peers: Vec<Peer>,
    sessions: Vec<Session>,
}

impl Sessions {
    pub fn insert(&mut self, peer: Peer, session: Session) {
        debug_assert!(self.peer_of(session.character).is_none(), "a character has one session");
        let index = self.peers.binary_search(&peer).expect_err("a connection has one session");
        self.peers.insert(index, peer);
        self.sessions.insert(index, session);
    }

    pub fn remove(&mut self, peer: Peer) -> Option<Session> {
        let index = self.peers.binary_search(&peer).ok()?;
        self.peers.remove(index);
        Some(self.sessions.remove(index))
    }

    pub fn len(&self) -> usize {
        self.peers.len()
    }

    pub fn get(&self, peer: Peer) -> Option<&Session> {
        self.peers.binary_search(&peer).ok().map(|index| &self.sessions[index])
    }

    pub fn get_mut(&mut self, peer: Peer) -> Option<&mut Session> {
        self.peers.binary_search(&peer).ok().map(|index| &mut self.sessions[index])
    }

    pub fn of_character_mut(&mut self, character: CharacterId) -> Option<&mut Session> {
        self.sessions.iter_mut().find(|session| session.character == character)
    }

    pub fn peer_of(&self, character: CharacterId) -> Option<Peer> {
        let index = self.sessions.iter().position(|session| session.character == character)?;
        Some(self.peers[index])
    }

    pub fn peers(&self) -> Vec<Peer> {
        self.peers.clone()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Session> {
        self.sessions.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Peer, &mut Session)> {
        self.peers.iter().copied().zip(&mut self.sessions)
    }

    /// Runs the inputs that are due. Those with actions run in order, and then the workers share
    /// those that only move a body.
    pub fn run_inputs(&mut self, realm: &mut Realm) {
        realm.players().for_each(|(_, character)| prefetch(character));
        self.sessions.iter().for_each(|session| session.inputs.prefetch());
        let mut steps = Vec::with_capacity(self.len());
        for session in &mut self.sessions {
            if let Some(controls) = session.run_inputs(realm) {
                steps.push((session.character, controls));
            }
        }
        realm.run_steps(steps);
    }

    /// Puts encoded notices at the start of each client's next frame.
    pub fn tell_everyone(&mut self, notices: &[u8]) {
        if notices.is_empty() {
            return;
        }
        for session in &mut self.sessions {
            session.notices.extend_from_slice(notices);
        }
    }

    /// Has every client forget its chunks, and sends them again.
    pub fn send_reset(&mut self, generator: Generator) {
        for session in &mut self.sessions {
            session.tell(&Notice::Reset(generator));
            session.stream.restart();
            session.container.forget_content();
        }
    }

    /// Sends new content, and then everything that was sent by the old content's numbers.
    pub fn send_content(&mut self, content: &Content) {
        let notice = Notice::Content(Packed::new(&content.files()));
        for session in &mut self.sessions {
            session.tell(&notice);
            session.stream.restart();
            session.baseline.forget_content();
            session.container.forget_content();
        }
    }
}
