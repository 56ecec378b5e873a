//! Joining a server that is so busy that newcomers must prove their address. No socket is opened.

use ravelin_net::{Dialect, Endpoint};
use ravelin_sim::Workers;
use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Instant;

/// How many may wait for a handshake before the rest get a Retry.
const BUSY_FROM: u32 = 128;
/// In a packet's first byte: a long header, of type 3.
const RETRY_BITS: u8 = 0b1011_0000;

fn address(number: u32) -> SocketAddr {
    (Ipv4Addr::from(0x7f00_0000 + number), 1).into()
}

/// The first packet of a new client.
fn initial(now: Instant) -> Vec<u8> {
    let mut packets = Vec::new();
    let mut client = Endpoint::client(now, address(0), None, Dialect::Native, None).unwrap();
    client.flush(now, |_, _, packet| packets.push(packet.to_vec()), |_, _| {});
    packets.remove(0)
}

/// The connection ID that a Retry tells its client to use. See RFC 9000, 17.2.5.
fn id_in_retry(packet: &[u8]) -> Option<Vec<u8>> {
    let [first, _, _, _, _, client_id_length, rest @ ..] = packet else { return None };
    if first & RETRY_BITS != RETRY_BITS {
        return None;
    }
    let (id_length, rest) = rest[usize::from(*client_id_length)..].split_first()?;
    Some(rest[..usize::from(*id_length)].to_vec())
}

/// A client that is told to use another's ID has its packets taken for theirs, and never gets in.
#[test]
fn no_two_newcomers_are_told_to_use_the_same_connection_id() {
    let now = Instant::now();
    let (mut server, _) = Endpoint::server(None, Workers::new(1)).unwrap();
    for from in 1..=BUSY_FROM {
        server.receive(now, address(from), None, &initial(now));
    }
    let eager = initial(now);
    let mut ids = Vec::new();
    for _ in 0..25 {
        (0..1000).for_each(|_| server.receive(now, address(BUSY_FROM + 1), None, &eager));
        server.flush(now, |_, _, packet| ids.extend(id_in_retry(packet)), |_, _| {});
    }
    assert_eq!(ids.len(), 25_000);
    // With 24 random bits in an ID, some 18 of these would repeat.
    assert_eq!(BTreeSet::from_iter(&ids).len(), 25_000);
}
