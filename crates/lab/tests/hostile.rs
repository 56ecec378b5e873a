//! Each limit on what a peer can make the other side do or hold. No socket is opened.

use ravelin_client::{Client, QuicClient};
use ravelin_net::{
    Arrival, Channel, ChunkPart, Dialect, Endpoint, Malformed, Outgoing, Packed, Peer,
    Subscription, decode, decode_inputs, encode, encode_inputs,
};
use ravelin_server::{QuicServer, Server, Settings};
use ravelin_sim::movement::Controls;
use ravelin_sim::{AbilityId, Action, Input, InputNumber, TICK, sandbox};
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Instant;

/// Only a name: packets are handed from one endpoint to another.
fn address(machine: u32, port: u16) -> SocketAddr {
    (std::net::Ipv4Addr::from(0x7f00_0000 + machine), port).into()
}

struct Rig {
    server: QuicServer,
    now: Instant,
    players: BTreeMap<SocketAddr, QuicClient>,
    /// The size of each packet that went to anyone else.
    to_strangers: Vec<usize>,
}

impl Rig {
    fn new(max_players: u16) -> Self {
        let mut settings = Settings::flat(1);
        settings.max_players = max_players;
        let server = QuicServer::new(Server::new(sandbox(), settings), Some(1)).unwrap();
        Self { server, now: Instant::now(), players: BTreeMap::new(), to_strangers: Vec::new() }
    }

    fn join(&mut self, name: &str, from: SocketAddr) {
        let client = Client::new(sandbox(), name.parse().unwrap());
        self.players.insert(
            from,
            QuicClient::new(client, self.now, address(0, 1), Dialect::Native, None).unwrap(),
        );
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.now += TICK;
            for (&from, player) in &mut self.players {
                player.client.advance(self.now, |_| Controls::default());
                player.flush(self.now, |it| self.server.receive(self.now, from, None, it));
            }
            self.server.tick(self.now, |to, _, packet| match self.players.get_mut(&to) {
                Some(player) => player.receive(self.now, packet),
                None => self.to_strangers.push(packet.len()),
            });
        }
    }

    /// Begins a handshake, and never goes on with it.
    fn knock(&mut self, from: SocketAddr) {
        let mut stranger =
            Endpoint::client(self.now, address(0, 1), None, Dialect::Native, None).unwrap();
        stranger.flush(
            self.now,
            |_, _, it| self.server.receive(self.now, from, None, it),
            |_, _| {},
        );
    }

    fn snapshots(&self, from: SocketAddr) -> u64 {
        self.players[&from].client.session().map_or(0, |it| it.counts().snapshots)
    }

    fn handshakes_answered(&self) -> usize {
        self.to_strangers.iter().filter(|&&it| it > 500).count()
    }
}

#[test]
fn handshakes_that_never_finish_are_rationed_and_keep_nobody_out() {
    let (mut rig, ann, bob) = (Rig::new(9), address(1, 1), address(2, 1));
    rig.join("ann", ann);
    rig.run(30);
    let before = rig.snapshots(ann);
    (0..2000).for_each(|it| rig.knock(address(100 + it, 1)));
    rig.run(1);
    assert_eq!(rig.handshakes_answered(), 8);
    assert_eq!(rig.to_strangers.len(), 8 + 1024, "the rest must prove their address");

    rig.join("bob", bob);
    rig.run(59);
    assert!(rig.snapshots(bob) > 0);
    assert_eq!(rig.snapshots(ann) - before, 30);
}

#[test]
fn one_address_gets_64_handshakes_until_those_time_out() {
    let (mut rig, late) = (Rig::new(9), address(1, 999));
    (0..200).for_each(|port| rig.knock(address(1, 1 + port)));
    rig.join("ann", late);
    rig.run(12);
    assert_eq!((rig.handshakes_answered(), rig.snapshots(late)), (64, 0));
    rig.run(12 * 60);
    assert_eq!(rig.players[&late].client.ended(), Some("no answer"));
    rig.join("ann", late);
    rig.run(30);
    assert!(rig.snapshots(late) > 0);
}

#[test]
fn a_full_server_says_so_and_a_silent_player_frees_their_seat() {
    let (mut rig, ann, bob) = (Rig::new(1), address(1, 1), address(2, 1));
    rig.join("ann", ann);
    rig.run(30);
    rig.join("bob", bob);
    rig.run(30);
    assert_eq!(rig.players[&bob].client.ended(), Some("the server is full"));
    rig.players.clear();
    rig.run(11 * 60);
    assert_eq!(rig.server.server.realm().players().count(), 0);
}

/// Two ends of one connection, with no game on them.
struct Pair {
    ends: [Endpoint; 2],
    now: Instant,
}

impl Pair {
    fn new() -> Self {
        let (now, server) =
            (Instant::now(), Endpoint::server(Some(1), ravelin_sim::Workers::new(1)).unwrap().0);
        let mut pair = Self {
            ends: [
                server,
                Endpoint::client(now, address(0, 1), None, Dialect::Native, Some(2)).unwrap(),
            ],
            now,
        };
        (0..20).for_each(|it| drop(pair.flush(it % 2)));
        pair
    }

    /// One end sends what it has. Returns what arrives at the other.
    fn flush(&mut self, end: usize) -> Vec<Arrival> {
        self.now += TICK;
        let [from, to] = self.ends.get_disjoint_mut([end, 1 - end]).unwrap();
        from.flush(
            self.now,
            |_, _, it| to.receive(self.now, address(end as u32, 1), None, it),
            |_, _| {},
        );
        std::iter::from_fn(|| to.poll()).collect()
    }

    fn send(&mut self, end: usize, channel: Channel, bytes: usize) {
        self.ends[end].send(self.now, Outgoing::Message(Peer(1), channel, vec![0; bytes].into()));
    }

    fn reason(&mut self) -> Option<String> {
        (0..200).flat_map(|it| self.flush(it % 2)).find_map(|it| match it {
            Arrival::Closed(_, reason) => Some(reason.to_string()),
            _ => None,
        })
    }
}

#[test]
fn only_96_packets_of_a_flood_are_decrypted() {
    let mut pair = Pair::new();
    let mut packets = Vec::new();
    for _ in 0..400 {
        pair.send(1, Channel::Datagram, 1);
        pair.ends[1].flush(pair.now, |_, _, it| packets.push(it.to_vec()), |_, _| {});
    }
    pair.send(0, Channel::Datagram, 1);
    pair.flush(0);
    packets.iter().for_each(|it| pair.ends[0].receive(pair.now, address(1, 1), None, it));
    assert!(packets.len() > 200);
    assert_eq!(std::iter::from_fn(|| pair.ends[0].poll()).count(), 96);
}

#[test]
fn a_peer_that_does_not_read_or_sends_too_much_is_closed() {
    let mut pair = Pair::new();
    (0..1200).for_each(|_| pair.send(0, Channel::Chunks, 8192));
    assert_eq!(pair.reason().unwrap(), "the connection cannot keep up");

    for (end, most) in [(1, 1024), (0, 6 << 20)] {
        let [within, over] = [most, most + 1].map(|bytes| {
            let mut pair = Pair::new();
            pair.send(end, Channel::Events, bytes);
            pair.reason()
        });
        assert_eq!((within, over.as_deref()), (None, Some("a message was too long")));
    }
}

#[test]
fn a_reason_is_cut_and_cannot_move_a_cursor() {
    let mut pair = Pair::new();
    pair.ends[1]
        .send(pair.now, Outgoing::Close(Peer(1), format!("\x1b[2J\n{}", "a".repeat(500)).into()));
    let Some(Arrival::Closed(_, reason)) = pair.flush(1).pop() else { panic!() };
    assert_eq!(reason.as_str(), format!("[2J {}", "a".repeat(196)));
}

#[test]
fn no_declared_length_or_compressed_block_claims_unbounded_memory() {
    assert_eq!(decode::<Vec<u64>>(&encode(&(u64::MAX >> 4))), Err(Malformed));
    let [within, over] = [15 << 20, 17 << 20].map(|bytes| Packed::new(&"a".repeat(bytes)));
    assert!(over.0.len() < 200_000 && within.unpack::<String>().is_ok());
    assert_eq!(over.unpack::<String>(), Err(Malformed));
}

#[test]
fn an_input_has_at_most_4_actions_of_128_bytes() {
    let is_taken = |actions: usize, bytes: usize| {
        let action = Action { ability: AbilityId(0), request: vec![0; bytes].into() };
        let input = Input { controls: Controls::default(), actions: vec![action; actions] };
        decode_inputs(&encode_inputs(InputNumber(1), [input].iter())).is_ok()
    };
    assert_eq!([is_taken(4, 128), is_taken(5, 1), is_taken(1, 129)], [true, false, false]);
    assert!(decode_inputs(&[0; 1101]).is_err());
}

#[test]
fn a_client_holds_only_so_many_parts_of_snapshots() {
    let part = |bytes| {
        encode(&ChunkPart {
            subscription: Subscription(1 << 30),
            left_bytes: 1,
            bytes: vec![0; bytes],
        })
    };
    let mut rig = Rig::new(1);
    rig.join("ann", address(1, 1));
    rig.run(30);
    let (playing, early) = (rig.players.pop_first().unwrap().1.client, || {
        Client::new(sandbox(), "bob".parse().unwrap())
    });
    for (mut client, bytes, most) in
        [(playing, 1 << 20, 32), (early(), 1, 4096), (early(), 1 << 20, 0)]
    {
        let taken = (0..5000).take_while(|_| {
            client.handle(rig.now, Arrival::Message(Peer(1), Channel::Chunks, part(bytes).into()));
            client.ended().is_none()
        });
        assert_eq!(taken.count(), most);
    }
}
