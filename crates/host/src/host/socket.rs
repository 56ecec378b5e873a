//! The server's UDP socket, read and written many packets to a system call.

#[cfg(target_os = "linux")]
mod batches;

use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};
use ravelin_sim::Workers;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::ops::Range;

/// A flood cannot keep the tick waiting for longer than this many packets take.
const MOST_PACKETS_AT_ONCE: usize = 4096;
/// The system may join up to 64 KiB of one sender's packets.
const SLOT_BYTES: usize = 1 << 16;

pub(super) struct Socket {
    socket: UdpSocket,
    state: UdpSocketState,
    incoming: Vec<u8>,
    outgoing: Vec<u8>,
    packets: Vec<Packet>,
    /// Whether it listens on every address. The system would then choose each reply's source by its
    /// routes, and a player ignores a reply from any address but the one that they called.
    is_wildcard: bool,
}

struct Packet {
    to: SocketAddr,
    local_ip: Option<IpAddr>,
    /// Where it is in `outgoing`.
    bytes: Range<usize>,
}

impl Socket {
    pub fn new(socket: UdpSocket) -> io::Result<Self> {
        let state = UdpSocketState::new((&socket).into())?;
        let incoming = vec![0; BATCH_SIZE * SLOT_BYTES];
        let is_wildcard = socket.local_addr()?.ip().is_unspecified();
        Ok(Self { socket, state, incoming, outgoing: Vec::new(), packets: Vec::new(), is_wildcard })
    }

    /// Hands over whatever has arrived, with its sender and the local address to answer from.
    pub fn receive(&mut self, mut take: impl FnMut(SocketAddr, Option<IpAddr>, &[u8])) {
        let mut slots: Vec<_> = self.incoming.chunks_mut(SLOT_BYTES).map(IoSliceMut::new).collect();
        let mut facts = [RecvMeta::default(); BATCH_SIZE];
        let mut taken = 0;
        while taken < MOST_PACKETS_AT_ONCE {
            let count = match self.state.recv((&self.socket).into(), &mut slots, &mut facts) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                // Windows reports an earlier send's failure here, so an error need not mean "empty".
                outcome => outcome.unwrap_or(0),
            };
            taken += 1;
            for (slot, facts) in slots.iter().zip(&facts[..count]) {
                let local_ip = facts.dst_ip.filter(|_| self.is_wildcard);
                // The system may have joined several packets of one sender, each of `stride` bytes.
                for payload in slot[..facts.len].chunks(facts.stride.max(1)) {
                    take(facts.addr, local_ip, payload);
                    taken += 1;
                }
            }
        }
    }

    pub fn queue(&mut self, to: SocketAddr, local_ip: Option<IpAddr>, payload: &[u8]) {
        let bytes = self.outgoing.len()..self.outgoing.len() + payload.len();
        self.packets.push(Packet { to, local_ip, bytes });
        self.outgoing.extend_from_slice(payload);
    }

    /// Sends all that is queued. A packet that the socket will not take is one more lost packet.
    pub fn flush(&mut self, workers: Workers) {
        let mut packets = std::mem::take(&mut self.packets);
        // One thread has all of a player's packets, so that they keep their order.
        workers.split(
            &mut packets,
            |one, next| one.to == next.to,
            |share| {
                #[cfg(target_os = "linux")]
                batches::send(&self.socket, share, &self.outgoing);
                #[cfg(not(target_os = "linux"))]
                self.send_one_by_one(share);
            },
        );
        self.packets = packets;
        self.packets.clear();
        self.outgoing.clear();
    }

    #[cfg(any(test, not(target_os = "linux")))]
    fn send_one_by_one(&self, packets: &[Packet]) {
        for packet in packets {
            let transmit = quinn_udp::Transmit {
                destination: packet.to,
                ecn: None,
                contents: &self.outgoing[packet.bytes.clone()],
                segment_size: None,
                src_ip: packet.local_ip,
            };
            let _ = self.state.try_send((&self.socket).into(), &transmit);
        }
    }
}

/// Only Linux has all of 127.0.0.0/8 on its loopback interface.
#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use ravelin_io::socket_to;
    use std::time::{Duration, Instant};

    const PATIENCE: Duration = Duration::from_secs(30);

    /// Each client hears only from the address that it called, and is sent 0, 1 and 2 in turn.
    fn assert_each_is_answered_in_order(send: impl Fn(&mut Socket)) {
        let bound = crate::listen::udp("[::]:0".parse().unwrap()).unwrap();
        let port = bound.local_addr().unwrap().port();
        let mut server = Socket::new(bound).unwrap();
        let clients = [3, 1, 2].map(|host| {
            let client = UdpSocket::bind("127.0.0.1:0").unwrap();
            client.connect(SocketAddr::from(([127, 0, 0, host], port))).unwrap();
            client.set_read_timeout(Some(PATIENCE)).unwrap();
            client.send(b"hello").unwrap();
            client
        });
        let mut callers = Vec::new();
        let deadline = Instant::now() + PATIENCE;
        while callers.len() < clients.len() {
            assert!(Instant::now() < deadline, "the packets never arrived");
            server.receive(|from, local_ip, _| callers.push((from, local_ip)));
        }
        for number in 0..3 {
            for &(to, local_ip) in &callers {
                server.queue(to, local_ip, &[number]);
            }
        }
        send(&mut server);
        for client in &clients {
            for number in 0..3 {
                let mut received = [0];
                client.recv(&mut received).unwrap();
                assert_eq!(received, [number]);
            }
        }
    }

    #[test]
    fn batches_leave_from_each_address_that_was_called() {
        assert_each_is_answered_in_order(|server| server.flush(Workers::new(2)));
    }

    #[test]
    fn single_packets_leave_from_each_address_that_was_called() {
        assert_each_is_answered_in_order(|server| server.send_one_by_one(&server.packets));
    }

    #[test]
    fn a_packet_that_cannot_be_sent_does_not_hold_up_the_rest() {
        let bound = crate::listen::udp("127.0.0.1:0".parse().unwrap()).unwrap();
        let client = socket_to(bound.local_addr().unwrap()).unwrap();
        client.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut server = Socket::new(bound).unwrap();
        let to = client.local_addr().unwrap();
        let too_long = vec![0; 1 << 16];
        for payload in [&[1], &too_long[..], &[2]] {
            server.queue(to, None, payload);
        }
        server.flush(Workers::new(1));
        for number in [1, 2] {
            let mut received = [0];
            client.recv(&mut received).unwrap();
            assert_eq!(received, [number]);
        }
    }
}
