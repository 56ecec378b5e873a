//! From a connection to a character.

use crate::Server;
use crate::session::Session;
use ravelin_net::{
    Channel, Credential, Hello, Malformed, Notice, PROTOCOL_VERSION, Packed, Peer, Welcome, append,
    decode, take,
};
use ravelin_sim::glam::Vec2;
use ravelin_sim::{Name, TICK_HZ, Tick, Ticks};
use std::collections::BTreeMap;

const HELLO_TIMEOUT: Ticks = Ticks(10 * TICK_HZ);
/// Anyone can make up names, and each keeps a character in memory.
const MAX_CHARACTERS: usize = 100_000;

/// The connections that have not said hello yet.
#[derive(Default)]
pub(crate) struct Lobby {
    deadlines: BTreeMap<Peer, Tick>,
    starts: BTreeMap<Name, Vec2>,
    /// The content files, packed on first need, with their fingerprint.
    content: Option<(u64, Packed)>,
}

impl Lobby {
    pub fn enter(&mut self, peer: Peer, now: Tick) {
        self.deadlines.insert(peer, now + HELLO_TIMEOUT);
    }

    pub fn leave(&mut self, peer: Peer) -> bool {
        self.deadlines.remove(&peer).is_some()
    }
}

impl Server {
    /// Chooses the (x, z) at which a name will start, if it turns out to be a new character.
    pub fn reserve(&mut self, name: Name, start: Vec2) {
        self.lobby.starts.insert(name, start);
    }

    pub(crate) fn dismiss_the_silent(&mut self) {
        let late = self.lobby.deadlines.iter().filter(|&(_, &due)| due <= self.realm.now());
        for peer in late.map(|(&peer, _)| peer).collect::<Vec<_>>() {
            self.disconnect(peer, "the client never said hello");
        }
    }

    /// Handles a message from a connection that has no character.
    pub(crate) fn admit(
        &mut self,
        peer: Peer,
        channel: Channel,
        bytes: &[u8],
    ) -> Result<(), String> {
        if !self.lobby.leave(peer) {
            // It has been sent away, and this was already on its way.
            return Ok(());
        }
        let hello = read_hello(channel, bytes)?;
        if hello.game != self.realm.game().fingerprint() {
            return Err("this server runs a different game".to_owned());
        }
        let Credential::Name(name) = hello.credential;
        let playing = self.realm.named(name.as_str()).map(|(id, _)| id);
        if let Some((&old, _)) = self.sessions.iter().find(|(_, it)| Some(it.character) == playing)
        {
            self.disconnect(old, "someone joined under the same name");
        }
        let no_new = self.realm.known_characters() >= MAX_CHARACTERS && !self.realm.knows(&name);
        if no_new || self.sessions.len() >= usize::from(self.settings.max_players) {
            return Err("the server is full".to_owned());
        }

        tracing::info!("{name} joined");
        let id = self.realm.join(name.clone(), self.lobby.starts.remove(&name));
        let mut session = Session::new(id, self.realm.now(), &self.settings);
        let content = self.content_unless(hello.content);
        let character = self.realm.character(id).expect("it has just joined");
        let welcome = Welcome {
            character: id,
            player: character.player,
            generator: self.realm.world().generator(),
            view_rings: self.settings.view_rings,
            subscription: session.stream.last_subscription(),
            own: session.own_state(&self.realm, character),
            content,
        };
        append(&mut session.greeting, &Notice::Welcome(Box::new(welcome)));
        for (id, other) in self.realm.characters() {
            append(&mut session.greeting, &Notice::Joined(id, other.name.clone()));
        }
        append(&mut self.roster_news, &Notice::Joined(id, name));
        self.sessions.insert(peer, session);
        Ok(())
    }

    /// The content files, unless a client's fingerprint shows that it has them.
    fn content_unless(&mut self, held: u64) -> Option<Packed> {
        let content = self.realm.content();
        self.lobby.content.take_if(|(packed, _)| *packed != content.fingerprint());
        (held != content.fingerprint()).then(|| {
            let pack = || (content.fingerprint(), Packed::new(&content.files()));
            self.lobby.content.get_or_insert_with(pack).1.clone()
        })
    }
}

fn read_hello(channel: Channel, bytes: &[u8]) -> Result<Hello, String> {
    match take::<u32>(&mut &*bytes) {
        Ok(PROTOCOL_VERSION) if channel == Channel::Events => decode(bytes),
        Ok(version) if channel == Channel::Events => {
            return Err(format!(
                "the versions differ: the server speaks protocol {PROTOCOL_VERSION} and the \
                 client {version}"
            ));
        }
        _ => Err(Malformed),
    }
    .map_err(|error| error.to_string())
}
