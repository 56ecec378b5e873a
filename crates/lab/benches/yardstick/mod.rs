//! Bare QUIC, which tells how fast the machine is at this moment: one thread of quinn-proto takes
//! and sends one small datagram for each of 1,000 clients in each tick.

use bytes::Bytes;
use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{
    ClientConfig, Connection, DatagramEvent, Endpoint, EndpointConfig, ServerConfig,
};
use ravelin_sim::TICK;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

const CLIENTS: u16 = 1000;
const PAYLOAD: Bytes = Bytes::from_static(&[7; 40]);
const SETTLING_TICKS: u32 = 60;
const TIMED_TICKS: u32 = 200;

/// A packet, and the port of the client that it is from or for.
type Packet = (u16, Vec<u8>);

struct Side {
    endpoint: Endpoint,
    connections: Vec<Connection>,
    datagrams_taken: u32,
}

fn address(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

impl Side {
    fn new(server: Option<ServerConfig>) -> Self {
        let config = Arc::new(EndpointConfig::default());
        let endpoint = Endpoint::new(config, server.map(Arc::new), false, None);
        Self { endpoint, connections: Vec::new(), datagrams_taken: 0 }
    }

    fn receive(&mut self, now: Instant, from: SocketAddr, packet: &[u8]) {
        let mut reply = Vec::new();
        match self.endpoint.handle(now, from, None, None, packet.into(), &mut reply) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                self.connections[handle.0].handle_event(event)
            }
            Some(DatagramEvent::NewConnection(incoming)) => {
                let (_, connection) =
                    self.endpoint.accept(incoming, now, &mut reply, None).unwrap();
                self.connections.push(connection);
            }
            _ => {}
        }
    }

    fn send(&mut self, now: Instant, mut transmit: impl FnMut(SocketAddr, &[u8])) {
        let mut buffer = Vec::new();
        for connection in &mut self.connections {
            if connection.poll_timeout().is_some_and(|due| due <= now) {
                connection.handle_timeout(now);
            }
            while connection.poll().is_some() {}
            while connection.datagrams().recv().is_some() {
                self.datagrams_taken += 1;
            }
            if !connection.is_handshaking() {
                connection.datagrams().send(PAYLOAD, true).unwrap();
            }
            while let Some(packet) = connection.poll_transmit(now, 1, &mut buffer) {
                transmit(packet.destination, &buffer);
                buffer.clear();
            }
        }
    }
}

/// The server's mean tick. The clients run between its ticks, as the lab's do.
pub fn measure() -> Duration {
    let made = rcgen::generate_simple_self_signed(["yardstick".to_owned()]).unwrap();
    let key = made.signing_key.serialize_der().try_into().unwrap();
    let config = ServerConfig::with_single_cert(vec![made.cert.der().clone()], key).unwrap();
    let mut server = Side::new(Some(config));
    let tls = QuicClientConfig::try_from(ravelin_net::client_tls(None).unwrap()).unwrap();
    let (config, mut now) = (ClientConfig::new(Arc::new(tls)), Instant::now());
    let connect = |_| {
        let mut client = Side::new(None);
        let attempt = client.endpoint.connect(now, config.clone(), address(1), "yardstick");
        client.connections.push(attempt.unwrap().1);
        client
    };
    let mut clients = Vec::from_iter((0..CLIENTS).map(connect));

    let mut total = Duration::ZERO;
    for tick in 0..SETTLING_TICKS + TIMED_TICKS {
        now += TICK;
        let mut up: Vec<Packet> = Vec::new();
        for (port, client) in (1..).zip(&mut clients) {
            client.send(now, |_, packet| up.push((port, packet.to_vec())));
        }
        let mut down: Vec<Packet> = Vec::with_capacity(up.len());
        let started = Instant::now();
        for (port, packet) in &up {
            server.receive(now, address(*port), packet);
        }
        server.send(now, |to, packet| down.push((to.port(), packet.to_vec())));
        if tick >= SETTLING_TICKS {
            total += started.elapsed();
        }
        for (port, packet) in down {
            clients[usize::from(port) - 1].receive(now, address(1), &packet);
        }
    }
    assert!(server.datagrams_taken >= TIMED_TICKS * u32::from(CLIENTS));
    total / TIMED_TICKS
}
