//! The QUIC adapter. The host feeds it from a socket, and the lab from simulated links.

mod config;
mod congestion;
mod link;

use crate::{Arrival, Fingerprint, LinkStats, Outgoing, Peer};
use bytes::BytesMut;
use link::Link;
use quinn_proto::{Connection, ConnectionHandle, DatagramEvent, EndpointConfig, Incoming};
use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

/// With this many handshakes under way, a newcomer must first prove that its address is its own.
const RETRY_FROM_HANDSHAKES: usize = 128;
const MAX_HANDSHAKES: usize = 1024;
const MAX_CONNECTIONS: usize = 8192;
/// Replies to strangers that may wait for the next flush.
const MAX_REPLIES: usize = 1024;

/// QUIC could not be set up.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot set up QUIC: {0}")]
pub struct QuicError(String);

impl QuicError {
    fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// One end of any number of connections.
pub struct Endpoint {
    quic: quinn_proto::Endpoint,
    /// By QUIC's handle, which it reuses.
    links: Vec<Option<Link>>,
    handles: BTreeMap<Peer, usize>,
    peers_so_far: u64,
    arrivals: VecDeque<Arrival>,
    replies: Vec<(SocketAddr, Vec<u8>)>,
    buffer: Vec<u8>,
}

impl Endpoint {
    /// Accepts connections, with a new self-signed certificate whose fingerprint is returned.
    /// A `seed` makes QUIC's own choices repeat; keys stay random.
    pub fn server(seed: Option<u64>) -> Result<(Self, Fingerprint), QuicError> {
        config::server()
            .map(|(config, fingerprint)| (Self::new(Some(Arc::new(config)), seed), fingerprint))
    }

    /// Starts connecting to a server, which must have the pinned certificate if there is one.
    pub fn client(
        now: Instant,
        server: SocketAddr,
        pin: Option<Fingerprint>,
        seed: Option<u64>,
    ) -> Result<Self, QuicError> {
        let mut endpoint = Self::new(None, seed);
        let attempt = endpoint.quic.connect(now, config::client(pin)?, server, config::SERVER_NAME);
        endpoint.add(now, attempt.map_err(QuicError::new)?);
        Ok(endpoint)
    }

    /// Takes one UDP payload.
    pub fn receive(&mut self, now: Instant, from: SocketAddr, payload: &[u8]) {
        self.buffer.clear();
        match self.quic.handle(now, from, None, None, BytesMut::from(payload), &mut self.buffer) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(link) = &mut self.links[handle.0] {
                    link.connection.handle_event(event);
                    link.read(now, &mut self.arrivals);
                }
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.consider(now, incoming),
            Some(DatagramEvent::Response(reply)) => self.reply(&reply),
            None => {}
        }
    }

    /// The next thing that has arrived.
    pub fn poll(&mut self) -> Option<Arrival> {
        self.arrivals.pop_front()
    }

    /// Queues something for the next flush.
    pub fn send(&mut self, now: Instant, outgoing: Outgoing) {
        let (Outgoing::Message(peer, ..) | Outgoing::Close(peer, _)) = &outgoing;
        let Some(link) = self.handles.get(peer).and_then(|&it| self.links[it].as_mut()) else {
            return;
        };
        match outgoing {
            Outgoing::Message(_, channel, bytes) => link.send(channel, bytes),
            Outgoing::Close(_, reason) => link.close(now, &reason, &mut self.arrivals),
        }
    }

    /// Runs the timers, and hands over every UDP payload that is due. Calling it once a tick puts
    /// acknowledgements in the same packets as the game's messages.
    pub fn flush(&mut self, now: Instant, mut transmit: impl FnMut(SocketAddr, &[u8])) {
        self.replies.drain(..).for_each(|(to, payload)| transmit(to, &payload));
        for (handle, entry) in self.links.iter_mut().enumerate() {
            let Some(link) = entry else { continue };
            link.tick(now, &mut self.arrivals);
            while let Some(event) = link.connection.poll_endpoint_events() {
                if let Some(event) = self.quic.handle_event(ConnectionHandle(handle), event) {
                    link.connection.handle_event(event);
                }
            }
            self.buffer.clear();
            while let Some(packet) = link.connection.poll_transmit(now, 1, &mut self.buffer) {
                transmit(packet.destination, &self.buffer[..packet.size]);
                self.buffer.clear();
            }
            if link.connection.is_drained() {
                self.handles.remove(&link.peer);
                *entry = None;
            }
        }
    }

    /// The statistics of every connection.
    pub fn links(&self) -> impl Iterator<Item = (Peer, LinkStats)> + '_ {
        self.links.iter().flatten().map(|link| (link.peer, link.stats()))
    }

    /// Whether every connection has ended and said so.
    pub fn is_idle(&self) -> bool {
        self.handles.is_empty()
    }

    fn new(server: Option<Arc<quinn_proto::ServerConfig>>, seed: Option<u64>) -> Self {
        let seed = seed.map(|seed| std::array::from_fn(|index| seed.to_le_bytes()[index % 8]));
        Self {
            quic: quinn_proto::Endpoint::new(
                Arc::new(EndpointConfig::default()),
                server,
                false,
                seed,
            ),
            links: Vec::new(),
            handles: BTreeMap::new(),
            peers_so_far: 0,
            arrivals: VecDeque::new(),
            replies: Vec::new(),
            buffer: Vec::new(),
        }
    }

    fn consider(&mut self, now: Instant, incoming: Incoming) {
        let links = self.links.iter().flatten();
        let handshakes = links.filter(|link| link.connection.is_handshaking()).count();
        let reply = if handshakes >= MAX_HANDSHAKES || self.handles.len() >= MAX_CONNECTIONS {
            Some(self.quic.refuse(incoming, &mut self.buffer))
        } else if handshakes >= RETRY_FROM_HANDSHAKES && !incoming.remote_address_validated() {
            let retry = self.quic.retry(incoming, &mut self.buffer);
            retry.map_err(|error| self.quic.ignore(error.into_incoming())).ok()
        } else {
            match self.quic.accept(incoming, now, &mut self.buffer, None) {
                Ok(accepted) => return self.add(now, accepted),
                Err(error) => error.response,
            }
        };
        reply.iter().for_each(|reply| self.reply(reply));
    }

    fn add(&mut self, now: Instant, (handle, connection): (ConnectionHandle, Connection)) {
        self.peers_so_far += 1;
        let peer = Peer(self.peers_so_far);
        self.links.resize_with(self.links.len().max(handle.0 + 1), || None);
        self.links[handle.0] = Some(Link::new(peer, connection, now));
        self.handles.insert(peer, handle.0);
    }

    fn reply(&mut self, reply: &quinn_proto::Transmit) {
        if self.replies.len() < MAX_REPLIES {
            self.replies.push((reply.destination, self.buffer[..reply.size].to_vec()));
        }
    }
}
