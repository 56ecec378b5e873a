//! A server behind QUIC.

use crate::Server;
use ravelin_net::{BrowserCertificates, Endpoint, Fingerprint, QuicError};
use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

/// A [`Server`] that takes and gives UDP payloads.
pub struct QuicServer {
    /// The server inside.
    pub server: Server,
    /// The fingerprint of its certificate, for clients to pin.
    pub fingerprint: Fingerprint,
    endpoint: Endpoint,
}

impl QuicServer {
    /// Puts a server behind a new certificate. A `seed` makes QUIC's own choices repeat, for a
    /// simulation.
    pub fn new(server: Server, seed: Option<u64>) -> Result<Self, QuicError> {
        let (endpoint, fingerprint) = Endpoint::server(seed, server.workers())?;
        Ok(Self { server, fingerprint, endpoint })
    }

    /// The certificates that it shows to browsers, for its host to renew.
    pub fn browser_certificates(&self) -> BrowserCertificates {
        self.endpoint.browser_certificates()
    }

    /// Takes one UDP payload, for the next tick. `local_ip` is the address that it was sent to, if
    /// the socket has several.
    pub fn receive(
        &mut self,
        now: Instant,
        from: SocketAddr,
        local_ip: Option<IpAddr>,
        payload: &[u8],
    ) {
        self.server.count_traffic(payload.len() as u64, 0);
        self.endpoint.receive(now, from, local_ip, payload);
    }

    /// Runs one tick, and hands over its UDP payloads, each with where it goes and the local address
    /// that it must leave from.
    pub fn tick(
        &mut self,
        now: Instant,
        mut transmit: impl FnMut(SocketAddr, Option<IpAddr>, &[u8]),
    ) {
        self.deliver();
        self.server.tick();
        for outgoing in self.server.drain() {
            self.endpoint.send(now, outgoing);
        }
        let mut sent = 0;
        let transmit = |to, local_ip, payload: &[u8]| {
            sent += payload.len() as u64;
            transmit(to, local_ip, payload)
        };
        self.endpoint.flush(now, transmit, |peer, link| self.server.measure(peer, link));
        self.server.count_traffic(0, sent);
    }

    /// Decrypts what has been received. A host that calls this while it waits has shorter ticks.
    pub fn deliver(&mut self) {
        let mut next = self.endpoint.poll();
        self.endpoint.waiting().for_each(|arrival| self.server.prefetch_for(arrival));
        while let Some(arrival) = next {
            self.server.handle(arrival);
            next = self.endpoint.poll();
        }
    }
}
