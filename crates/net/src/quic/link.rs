//! One connection, in either dialect, with its streams cut into messages.

use super::Dialect;
use super::webtransport::{self, WebEvent, WebSession};
use crate::queueing::Queueing;
use crate::{Arrival, Channel, CloseReason, Deframer, LinkStats, Peer, STREAMS, frame};
use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::crypto::rustls::HandshakeData;
use quinn_proto::{
    Connection, ConnectionError, ConnectionEvent, Dir, Event, Side, StreamEvent, StreamId,
    Transmit, VarInt,
};
use ravelin_sim::prefetch;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

/// A peer that falls this far behind is not reading.
const MAX_BACKLOG_BYTES: usize = 8 << 20;
/// A server decrypts no more packets of one client between two of its own to it.
const MAX_PACKETS: usize = 96;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// A browser shows a page only the reason that ends a session, so QUIC stays open to deliver it.
const LINGER: Duration = Duration::from_secs(3);
const H3_NO_ERROR: u32 = 0x100;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// QUIC's handshake, and then WebTransport's if there is one.
    Opening,
    Open,
    /// The owner has been told that it is over, and the other side is being told, until this time.
    Lingering(Instant),
    Ended,
}

/// What is known of a UDP payload that waits to be sent, apart from its bytes.
pub(super) struct Packet {
    pub to: SocketAddr,
    /// The address that the peer called. It ignores a reply from any other.
    pub local_ip: Option<IpAddr>,
    pub length: usize,
}

impl Packet {
    pub fn of(transmit: &Transmit) -> Self {
        Self { to: transmit.destination, local_ip: transmit.src_ip, length: transmit.size }
    }
}

pub(super) struct Link {
    pub peer: Peer,
    /// Boxed, so that the links themselves lie close together for the passes that visit them all.
    pub connection: Box<Connection>,
    /// Packets that have not been decrypted yet, and how many have come since it last ran.
    inbox: Vec<(Instant, ConnectionEvent)>,
    received: usize,
    pub arrivals: Vec<Arrival>,
    /// The packets of its last flush, end to end, with where each goes and its length.
    outgoing_bytes: Vec<u8>,
    outgoing_packets: Vec<Packet>,
    /// Flushes that it may still sit out.
    pub skips_left: u8,
    /// The messages for the next flush.
    queued: Vec<(Channel, Bytes)>,
    opened_at: Instant,
    phase: Phase,
    /// Only for [`Dialect::WebTransport`], once QUIC's handshake is over.
    web: Option<Box<WebSession>>,
    /// What QUIC has had no room for yet, of the words that end that session.
    farewell: Vec<u8>,
    /// For each stream, what QUIC has had no room for yet.
    unsent: [BytesMut; STREAMS.len()],
    /// Those of [`STREAMS`] that this side has opened so far.
    send_streams: Vec<StreamId>,
    deframers: [Deframer; STREAMS.len()],
    queueing: Queueing,
    queueing_now: Duration,
}

impl Link {
    pub fn new(peer: Peer, connection: Connection, now: Instant) -> Self {
        let deframer =
            if connection.side().is_server() { Deframer::on_server } else { Deframer::on_client };
        Self {
            peer,
            connection: Box::new(connection),
            inbox: Vec::new(),
            received: 0,
            arrivals: Vec::new(),
            outgoing_bytes: Vec::new(),
            outgoing_packets: Vec::new(),
            skips_left: 0,
            queued: Vec::new(),
            opened_at: now,
            phase: Phase::Opening,
            web: None,
            farewell: Vec::new(),
            unsent: Default::default(),
            send_streams: Vec::new(),
            deframers: STREAMS.map(|_| deframer()),
            queueing: Queueing::new(now),
            queueing_now: Duration::ZERO,
        }
    }

    pub fn is_opening(&self) -> bool {
        self.phase == Phase::Opening
    }

    pub fn stats(&self) -> LinkStats {
        let stats = self.connection.stats();
        LinkStats {
            rtt: stats.path.rtt,
            queueing: self.queueing_now,
            event_backlog: self.unsent[0].len(),
            chunk_backlog: self.unsent[1].len(),
            asset_backlog: self.unsent[2].len(),
            packets_sent: stats.path.sent_packets,
            packets_lost: stats.path.lost_packets,
            bytes_sent: stats.udp_tx.bytes,
            bytes_received: stats.udp_rx.bytes,
        }
    }

    pub fn send(&mut self, channel: Channel, bytes: Bytes) {
        self.queued.push((channel, bytes));
    }

    /// Starts loading what decrypting or flushing will read.
    pub fn prefetch(&self) {
        prefetch(&*self.connection);
        prefetch(&self.inbox[..]);
        prefetch(&self.queued[..]);
    }

    pub fn close(&mut self, now: Instant, reason: CloseReason) {
        match self.phase {
            Phase::Open if self.web.is_some() => {
                self.farewell = webtransport::close(&reason);
                self.end(reason);
                self.phase = Phase::Lingering(now + LINGER);
            }
            Phase::Opening | Phase::Open => self.close_quic(now, reason),
            Phase::Lingering(_) | Phase::Ended => {}
        }
    }

    fn close_quic(&mut self, now: Instant, reason: CloseReason) {
        let code = if self.web.is_some() { H3_NO_ERROR } else { 0 };
        self.connection.close(now, VarInt::from_u32(code), Bytes::from(reason.to_string()));
        self.end(reason);
    }

    /// Keeps a packet, and says whether it is the first to wait.
    pub fn receive(&mut self, now: Instant, packet: ConnectionEvent) -> bool {
        self.received += 1;
        let is_kept = self.received <= MAX_PACKETS || self.connection.side() == Side::Client;
        if is_kept {
            self.inbox.push((now, packet));
        }
        is_kept && self.inbox.len() == 1
    }

    pub fn has_packets(&self) -> bool {
        !self.inbox.is_empty()
    }

    /// Decrypts what has arrived.
    pub fn decrypt(&mut self) {
        let Some(&(now, _)) = self.inbox.last() else { return };
        for (_, packet) in self.inbox.drain(..) {
            self.connection.handle_event(packet);
        }
        self.read(now);
    }

    /// Runs the timers, and encrypts what is due.
    pub fn flush(&mut self, now: Instant, buffer: &mut Vec<u8>) {
        self.decrypt();
        self.received = 0;
        for (channel, bytes) in self.queued.drain(..) {
            if let Some(index) = STREAMS.iter().position(|&stream| stream == channel) {
                frame(&mut self.unsent[index], &bytes);
                continue;
            }
            let datagram =
                if self.web.is_some() { webtransport::wrap_datagram(&bytes) } else { bytes };
            // A datagram that cannot be sent is one more lost datagram.
            let _ = self.connection.datagrams().send(datagram, true);
        }
        self.tick(now);
        while let Some(packet) = self.connection.poll_transmit(now, 1, buffer) {
            self.outgoing_bytes.append(buffer);
            self.outgoing_packets.push(Packet::of(&packet));
        }
        buffer.clear();
    }

    /// Starts loading the packets of the last flush.
    pub fn prefetch_packets(&self) {
        prefetch(&self.outgoing_packets[..]);
        prefetch(&self.outgoing_bytes[..]);
    }

    /// Hands over the packets of the last flush.
    pub fn transmit_packets(
        &mut self,
        transmit: &mut impl FnMut(SocketAddr, Option<IpAddr>, &[u8]),
    ) {
        let mut start = 0;
        for Packet { to, local_ip, length } in self.outgoing_packets.drain(..) {
            transmit(to, local_ip, &self.outgoing_bytes[start..start + length]);
            start += length;
        }
        debug_assert_eq!(start, self.outgoing_bytes.len());
        self.outgoing_bytes.clear();
    }

    /// Runs the timers, hands QUIC what it has room for, and ends a link that is stuck.
    fn tick(&mut self, now: Instant) {
        if self.connection.poll_timeout().is_some_and(|due| due <= now) {
            self.connection.handle_timeout(now);
        }
        self.read(now);
        match self.phase {
            Phase::Opening if now.duration_since(self.opened_at) > HANDSHAKE_TIMEOUT => {
                self.close(now, CloseReason::TimedOut);
            }
            Phase::Open => {
                self.queueing_now = self.queueing.measure(now, self.connection.rtt());
                for index in 0..STREAMS.len() {
                    self.write(index);
                }
                if self.unsent.iter().any(|unsent| unsent.len() > MAX_BACKLOG_BYTES) {
                    self.close(now, CloseReason::CannotKeepUp);
                }
            }
            Phase::Lingering(until) if now >= until => self.close_quic(now, CloseReason::Left),
            Phase::Lingering(_) => self.write_farewell(),
            Phase::Opening | Phase::Ended => {}
        }
    }

    /// Passes on whatever has arrived.
    fn read(&mut self, now: Instant) {
        while let Some(event) = self.connection.poll() {
            if self.has_ended() {
                continue;
            }
            if let Err(reason) = self.handle(now, event) {
                self.close(now, reason);
            }
        }
    }

    fn handle(&mut self, now: Instant, event: Event) -> Result<(), CloseReason> {
        match event {
            Event::Connected => self.begin(),
            Event::ConnectionLost { reason } => self.end(describe(&reason)),
            Event::DatagramReceived => self.read_datagrams(),
            Event::Stream(StreamEvent::Opened { dir }) => {
                while let Some(id) = self.connection.streams().accept(dir) {
                    self.read_stream(now, id)?;
                }
            }
            Event::Stream(StreamEvent::Readable { id }) => self.read_stream(now, id)?,
            _ => {}
        }
        Ok(())
    }

    /// QUIC's handshake is over.
    fn begin(&mut self) {
        let handshake = self.connection.crypto_session().handshake_data();
        let alpn = handshake.and_then(|data| data.downcast::<HandshakeData>().ok()?.protocol);
        if alpn.as_deref() != Some(Dialect::WebTransport.alpn()) {
            return self.open();
        }
        let is_server = self.connection.side().is_server();
        self.web = Some(Box::new(WebSession::new(is_server)));
        // A peer that allows neither stream never gets a session, and times out.
        if let Some(control) = self.connection.streams().open(Dir::Uni) {
            self.write_at_once(control, &webtransport::settings());
        }
        if !is_server && let Some(request) = self.connection.streams().open(Dir::Bi) {
            self.write_at_once(request, &WebSession::request());
        }
    }

    fn open(&mut self) {
        self.phase = Phase::Open;
        self.arrivals.push(Arrival::Connected(self.peer));
    }

    fn read_datagrams(&mut self) {
        while let Some(bytes) = self.connection.datagrams().recv() {
            let message =
                if self.web.is_some() { webtransport::unwrap_datagram(bytes) } else { Some(bytes) };
            if let (Some(message), Phase::Open) = (message, self.phase) {
                self.arrivals.push(Arrival::Message(self.peer, Channel::Datagram, message));
            }
        }
    }

    fn read_stream(&mut self, now: Instant, id: StreamId) -> Result<(), CloseReason> {
        let (bytes, is_finished) = self.take_received(id);
        let Some(web) = &mut self.web else {
            if id.dir() == Dir::Bi {
                return Err(CloseReason::TooManyStreams);
            }
            return self.deframe(id.index() as usize, &bytes);
        };
        let events = match id.dir() {
            Dir::Uni => Vec::from_iter(web.read_one_way(id.index(), &bytes)?),
            Dir::Bi if id == request_stream() => web.read_request(&bytes, is_finished)?,
            Dir::Bi => return Err(CloseReason::TooManyStreams),
        };
        for event in events {
            match event {
                _ if self.has_ended() => {}
                WebEvent::Opened => self.open_session(),
                WebEvent::Stream(index, bytes) => self.deframe(index, &bytes)?,
                WebEvent::Closed(reason) => self.close_quic(now, reason),
            }
        }
        Ok(())
    }

    fn open_session(&mut self) {
        if self.connection.side().is_server() {
            self.write_at_once(request_stream(), &webtransport::response());
        }
        self.open();
    }

    /// What has arrived on a stream, and whether that was the last of it.
    fn take_received(&mut self, id: StreamId) -> (Vec<u8>, bool) {
        let mut bytes = Vec::new();
        let mut stream = self.connection.recv_stream(id);
        let Ok(mut chunks) = stream.read(true) else { return (bytes, false) };
        let is_finished = loop {
            match chunks.next(usize::MAX) {
                Ok(Some(chunk)) => bytes.extend_from_slice(&chunk.bytes),
                Err(quinn_proto::ReadError::Blocked) => break false,
                Ok(None) | Err(quinn_proto::ReadError::Reset(_)) => break true,
            }
        };
        let _ = chunks.finalize();
        (bytes, is_finished)
    }

    /// Takes more bytes of one of [`STREAMS`].
    fn deframe(&mut self, index: usize, bytes: &[u8]) -> Result<(), CloseReason> {
        // A client sends only events.
        let streams = if self.connection.side().is_server() { 1 } else { STREAMS.len() };
        if index >= streams {
            return Err(CloseReason::TooManyStreams);
        }
        self.deframers[index].push(bytes);
        while let Some(message) = self.deframers[index].next_message()? {
            self.arrivals.push(Arrival::Message(self.peer, STREAMS[index], message));
        }
        Ok(())
    }

    fn write(&mut self, index: usize) {
        if self.unsent[index].is_empty() {
            return;
        }
        // Streams are opened in order, and each yields to those before it.
        while self.send_streams.len() <= index {
            let Some(id) = self.connection.streams().open(Dir::Uni) else { return };
            let opened = self.send_streams.len();
            let _ = self.connection.send_stream(id).set_priority(-(opened as i32));
            if self.web.is_some() {
                let header = webtransport::stream_header(opened);
                self.unsent[opened] =
                    BytesMut::from_iter(header.iter().chain(&self.unsent[opened]));
            }
            self.send_streams.push(id);
        }
        let mut stream = self.connection.send_stream(self.send_streams[index]);
        if let Ok(written) = stream.write(&self.unsent[index]) {
            self.unsent[index].advance(written);
        }
    }

    fn write_farewell(&mut self) {
        let mut stream = self.connection.send_stream(request_stream());
        if let Ok(written) = stream.write(&self.farewell) {
            self.farewell.drain(..written);
            if self.farewell.is_empty() {
                let _ = stream.finish();
            }
        }
    }

    /// For HTTP/3's own few bytes. A peer that has no room even for those times out.
    fn write_at_once(&mut self, id: StreamId, bytes: &[u8]) {
        let _ = self.connection.send_stream(id).write(bytes);
    }

    fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Lingering(_) | Phase::Ended)
    }

    fn end(&mut self, reason: CloseReason) {
        if !self.has_ended() {
            self.arrivals.push(Arrival::Closed(self.peer, CloseReason::plain(reason.as_str())));
        }
        self.phase = Phase::Ended;
    }
}

/// The stream on which a WebTransport session is asked for, and ended.
fn request_stream() -> StreamId {
    StreamId::new(Side::Client, Dir::Bi, 0)
}

fn describe(error: &ConnectionError) -> CloseReason {
    match error {
        ConnectionError::ApplicationClosed(close) if !close.reason.is_empty() => {
            CloseReason::from(String::from_utf8_lossy(&close.reason).into_owned())
        }
        // A server resets a connection that it has already given up on.
        ConnectionError::TimedOut | ConnectionError::Reset => CloseReason::TimedOut,
        other => CloseReason::Other(other.to_string()),
    }
}
