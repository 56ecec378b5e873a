//! The QUIC adapter. The host feeds it from a socket, and the lab from simulated links.

mod certificates;
mod config;
mod congestion;
mod handshakes;
mod link;
mod webtransport;

pub use certificates::BrowserCertificates;
pub use webtransport::{WebEvent, WebSession};

use crate::{Arrival, Fingerprint, LinkStats, Outgoing, Peer};
use bytes::BytesMut;
use handshakes::{Admission, HandshakeQueue};
use link::{Link, Packet};
use quinn_proto::{
    Connection, ConnectionHandle, DatagramEvent, EndpointConfig, EndpointEvent, Incoming,
    RandomConnectionIdGenerator,
};
use ravelin_sim::{Workers, prefetch};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

/// A server's connection that is given nothing to send sits out at most this many flushes.
const MAX_SKIPPED_FLUSHES: u8 = 2;
const MAX_CONNECTIONS: usize = 8192;
/// All of them are random. Quinn's own IDs have only 24 random bits, and the one in a Retry is not
/// checked against those in use, so a busy server would now and then shut a newcomer out.
const CONNECTION_ID_BYTES: usize = 8;
const POOL_BYTES: usize = 4096;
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

/// How a connection carries its messages. A server takes both, and tells them apart by ALPN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Straight on QUIC's streams and datagrams.
    #[default]
    Native,
    /// Inside an HTTP/3 session, as a browser must.
    WebTransport,
}

/// One link's part of a flush. A worker gathers all that is needed afterwards, while the connection is
/// in its cache.
struct Flush<'a> {
    handle: ConnectionHandle,
    link: &'a mut Link,
    stats: LinkStats,
    for_endpoint: Vec<EndpointEvent>,
    is_drained: bool,
}

impl<'a> Flush<'a> {
    fn new(handle: ConnectionHandle, link: &'a mut Link) -> Self {
        Self {
            handle,
            link,
            stats: LinkStats::default(),
            for_endpoint: Vec::new(),
            is_drained: false,
        }
    }

    fn run(&mut self, now: Instant, buffer: &mut Vec<u8>) {
        let link = &mut *self.link;
        link.flush(now, buffer);
        self.stats = link.stats();
        self.for_endpoint.extend(std::iter::from_fn(|| link.connection.poll_endpoint_events()));
        self.is_drained = link.connection.is_drained();
        let may_skip = link.connection.side().is_server() && !link.is_opening();
        link.skips_left = if may_skip { MAX_SKIPPED_FLUSHES } else { 0 };
    }
}

/// One end of any number of connections. It owns no socket and reads no clock, so its owner:
///
/// 1. gives each UDP payload to [`receive`](Self::receive);
/// 2. calls [`poll`](Self::poll) until there are no more [`Arrival`]s;
/// 3. gives each [`Outgoing`] to [`send`](Self::send);
/// 4. calls [`flush`](Self::flush) once a tick, and sends the payloads that it hands over.
///
/// ```
/// use ravelin_net::{Arrival, Dialect, Endpoint};
/// use ravelin_sim::Workers;
/// use std::time::Instant;
///
/// let now = Instant::now();
/// let (server_at, client_at) = ("127.0.0.1:1".parse()?, "127.0.0.1:2".parse()?);
/// let (mut server, certificate) = Endpoint::server(None, Workers::new(1))?;
/// let mut client = Endpoint::client(now, server_at, Some(certificate), Dialect::Native, None)?;
/// for _ in 0..3 {
///     client.flush(now, |_, _, payload| server.receive(now, client_at, None, payload), |_, _| {});
///     server.flush(now, |_, _, payload| client.receive(now, server_at, None, payload), |_, _| {});
/// }
/// assert!(matches!(client.poll(), Some(Arrival::Connected(_))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Endpoint {
    quic: quinn_proto::Endpoint,
    /// By QUIC's handle, which it reuses.
    links: Vec<Option<Link>>,
    handshakes: HandshakeQueue,
    browser_certificates: BrowserCertificates,
    workers: Workers,
    /// Whether any link has packets to decrypt.
    has_packets: bool,
    /// Packets are cut from this, so that few need an allocation.
    pool: BytesMut,
    handles: FxHashMap<Peer, usize>,
    peers_so_far: u64,
    arrivals: VecDeque<Arrival>,
    replies: Vec<(Packet, Vec<u8>)>,
    buffer: Vec<u8>,
}

impl Endpoint {
    /// Accepts connections, with a new self-signed certificate whose fingerprint is returned.
    /// A `seed` makes QUIC's own choices repeat; keys stay random.
    pub fn server(seed: Option<u64>, workers: Workers) -> Result<(Self, Fingerprint), QuicError> {
        let browser_certificates = BrowserCertificates::default();
        let (mut config, fingerprint) = config::server(browser_certificates.clone())?;
        if seed.is_some() {
            config.time_source(Arc::new(config::StoppedClock));
        }
        let endpoint = Self::new(Some(Arc::new(config)), seed);
        Ok((Self { workers, browser_certificates, ..endpoint }, fingerprint))
    }

    /// What a server shows to browsers. Its owner must keep [renewing](BrowserCertificates::renew)
    /// them, or else only clients that are not browsers can use WebTransport.
    pub fn browser_certificates(&self) -> BrowserCertificates {
        self.browser_certificates.clone()
    }

    /// Starts connecting to a server, which must have the pinned certificate if there is one.
    pub fn client(
        now: Instant,
        server: SocketAddr,
        pin: Option<Fingerprint>,
        dialect: Dialect,
        seed: Option<u64>,
    ) -> Result<Self, QuicError> {
        let mut endpoint = Self::new(None, seed);
        let config = config::client(pin, dialect)?;
        let attempt = endpoint.quic.connect(now, config, server, config::SERVER_NAME);
        endpoint.add(now, attempt.map_err(QuicError::new)?);
        Ok(endpoint)
    }

    /// Takes one UDP payload. `local_ip` is the address that it was sent to, if the socket has several.
    pub fn receive(
        &mut self,
        now: Instant,
        from: SocketAddr,
        local_ip: Option<IpAddr>,
        payload: &[u8],
    ) {
        self.buffer.clear();
        if self.pool.capacity() < payload.len() {
            self.pool = BytesMut::with_capacity(POOL_BYTES.max(payload.len()));
        }
        self.pool.extend_from_slice(payload);
        match self.quic.handle(now, from, local_ip, None, self.pool.split(), &mut self.buffer) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(link) = &mut self.links[handle.0] {
                    self.has_packets |= link.receive(now, event);
                }
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.consider(incoming),
            Some(DatagramEvent::Response(reply)) => self.reply(&reply),
            None => {}
        }
    }

    /// The next thing that has arrived. Packets are decrypted here, all at once.
    pub fn poll(&mut self) -> Option<Arrival> {
        if std::mem::take(&mut self.has_packets) {
            let mut links: Vec<_> =
                self.links.iter_mut().flatten().filter(|link| link.has_packets()).collect();
            self.workers.each_ahead(&mut links, |link| link.prefetch(), |link, ()| link.decrypt());
            links.iter().for_each(|link| prefetch(&link.arrivals[..]));
            for link in links {
                self.arrivals.extend(link.arrivals.drain(..));
            }
        }
        self.arrivals.pop_front()
    }

    /// What [`poll`](Self::poll) has ready, in the order in which it will hand that over.
    pub fn waiting(&self) -> impl Iterator<Item = &Arrival> {
        self.arrivals.iter()
    }

    /// Queues something for the next flush.
    pub fn send(&mut self, now: Instant, outgoing: Outgoing) {
        let (Outgoing::Message(peer, ..) | Outgoing::Close(peer, _)) = &outgoing;
        let Some(link) = self.handles.get(peer).and_then(|&handle| self.links[handle].as_mut())
        else {
            return;
        };
        link.skips_left = 0;
        match outgoing {
            Outgoing::Message(_, channel, bytes) => link.send(channel, bytes),
            Outgoing::Close(_, reason) => link.close(now, reason),
        }
    }

    /// Runs the timers, and hands over every UDP payload that is due, with where it goes and the
    /// local address that it must leave from. On a server, acknowledgements wait for the game's next
    /// messages and share their packet. `measured` gets the statistics of each connection that has
    /// run.
    pub fn flush(
        &mut self,
        now: Instant,
        mut transmit: impl FnMut(SocketAddr, Option<IpAddr>, &[u8]),
        mut measured: impl FnMut(Peer, LinkStats),
    ) {
        self.accept_due(now);
        for (packet, payload) in self.replies.drain(..) {
            transmit(packet.to, packet.local_ip, &payload);
        }
        let mut due = Vec::with_capacity(self.links.len());
        for (handle, link) in self.links.iter_mut().enumerate() {
            let Some(link) = link else { continue };
            if link.skips_left == 0 {
                due.push(Flush::new(ConnectionHandle(handle), link));
            } else {
                link.skips_left -= 1;
            }
        }
        self.workers.each_ahead(
            &mut due,
            |due| due.link.prefetch(),
            |due, buffer| due.run(now, buffer),
        );
        due.iter().for_each(|due| due.link.prefetch_packets());
        let mut drained = Vec::new();
        for Flush { handle, link, stats, for_endpoint, is_drained } in due {
            link.transmit_packets(&mut transmit);
            measured(link.peer, stats);
            self.arrivals.extend(link.arrivals.drain(..));
            for event in for_endpoint {
                if let Some(reply) = self.quic.handle_event(handle, event) {
                    link.connection.handle_event(reply);
                }
            }
            if is_drained {
                drained.push(link.peer);
            }
        }
        for peer in drained {
            if let Some(handle) = self.handles.remove(&peer) {
                self.links[handle] = None;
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
        let mut config = EndpointConfig::default();
        // A client has one connection, so packets to it need not say which.
        let id_bytes = if server.is_some() { CONNECTION_ID_BYTES } else { 0 };
        config.cid_generator(move || Box::new(RandomConnectionIdGenerator::new(id_bytes)));
        Self {
            quic: quinn_proto::Endpoint::new(Arc::new(config), server, false, seed),
            links: Vec::new(),
            handles: FxHashMap::default(),
            handshakes: HandshakeQueue::default(),
            browser_certificates: BrowserCertificates::default(),
            workers: Workers::new(1),
            has_packets: false,
            pool: BytesMut::new(),
            peers_so_far: 0,
            arrivals: VecDeque::new(),
            replies: Vec::new(),
            buffer: Vec::new(),
        }
    }

    /// Begins the handshakes of the newcomers whose turn it is.
    fn accept_due(&mut self, now: Instant) {
        let opening = self.links.iter().flatten().filter(|link| link.is_opening());
        let under_way = opening.map(|link| link.connection.remote_address().ip());
        for incoming in self.handshakes.take_due(under_way) {
            self.buffer.clear();
            match self.quic.accept(incoming, now, &mut self.buffer, None) {
                Ok(accepted) => self.add(now, accepted),
                Err(error) => {
                    if let Some(reply) = &error.response {
                        self.reply(reply);
                    }
                }
            }
        }
    }

    /// Queues a newcomer, or turns it away.
    fn consider(&mut self, incoming: Incoming) {
        let reply = match self.handshakes.answer(&incoming) {
            _ if self.handles.len() >= MAX_CONNECTIONS => {
                Some(self.quic.refuse(incoming, &mut self.buffer))
            }
            Admission::Wait => return self.handshakes.wait(incoming),
            Admission::Ignore => return self.quic.ignore(incoming),
            Admission::Retry => {
                let retry = self.quic.retry(incoming, &mut self.buffer);
                retry.map_err(|error| self.quic.ignore(error.into_incoming())).ok()
            }
        };
        if let Some(reply) = reply {
            self.reply(&reply);
        }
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
            self.replies.push((Packet::of(reply), self.buffer[..reply.size].to_vec()));
        }
    }
}
