//! From a login at a hub to a connection to one of its servers.

use crate::{Connection, Error, resolve};
use ravelin_client::Client;
use ravelin_hub::HubClient;
use ravelin_lab::Link;
use ravelin_sim::Game;
use std::time::{Duration, Instant};

const PING_TRIES: u8 = 3;
const PING_TIMEOUT: Duration = Duration::from_millis(600);

impl Connection {
    /// Reserves a seat on a listed server, and starts connecting to it. `dress` may ask the client
    /// to keep news.
    pub fn reserve(
        game: Game,
        hub: &mut HubClient,
        server: &str,
        extra: Link,
        dress: fn(Client) -> Client,
    ) -> Result<Self, Error> {
        let (address, ticket, certificate) = hub.reserve(server)?;
        let name = hub.login.as_ref().and_then(|it| it.name.parse().ok());
        let name = name.ok_or_else(|| Error::cannot("join", "the hub gave no valid name"))?;
        Self::open(
            dress(Client::new(game, name).with_ticket(ticket, certificate)),
            resolve(&address)?,
            extra,
        )
    }
}

/// The round trip to a server, without joining it. Nothing if its UDP port does not answer.
#[doc(hidden)]
pub fn ping(address: &str) -> Option<Duration> {
    let socket = crate::connection::socket_to(resolve(address).ok()?).ok()?;
    socket.set_read_timeout(Some(PING_TIMEOUT)).ok()?;
    (0..PING_TRIES).find_map(|attempt| {
        // QUIC answers a full-size first packet of a version that is reserved for being unknown.
        let mut packet = [attempt; 1200];
        packet[..6].copy_from_slice(&[0xc0, 0x1a, 0x2a, 0x3a, 0x4a, 8]);
        packet[14] = 8;
        let began = Instant::now();
        socket.send(&packet).and_then(|_| socket.recv(&mut packet)).ok().map(|_| began.elapsed())
    })
}
