//! The server's UDP socket, read and written many packets to a system call.

use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};
use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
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
    packets: Vec<(SocketAddr, Range<usize>)>,
}

impl Socket {
    pub fn new(socket: UdpSocket) -> io::Result<Self> {
        let (state, incoming) =
            (UdpSocketState::new((&socket).into())?, vec![0; BATCH_SIZE * SLOT_BYTES]);
        Ok(Self { socket, state, incoming, outgoing: Vec::new(), packets: Vec::new() })
    }

    /// Hands over whatever has arrived.
    pub fn receive(&mut self, mut take: impl FnMut(SocketAddr, &[u8])) {
        let mut slots: Vec<_> = self.incoming.chunks_mut(SLOT_BYTES).map(IoSliceMut::new).collect();
        let (mut facts, mut taken) = ([RecvMeta::default(); BATCH_SIZE], 0);
        while taken < MOST_PACKETS_AT_ONCE {
            let count = match self.state.recv((&self.socket).into(), &mut slots, &mut facts) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                // Windows reports an earlier send's failure here, so an error need not mean "empty".
                outcome => outcome.unwrap_or(0),
            };
            taken += 1;
            for (slot, facts) in slots.iter().zip(&facts[..count]) {
                taken += slot[..facts.len]
                    .chunks(facts.stride.max(1))
                    .map(|it| take(facts.addr, it))
                    .count();
            }
        }
    }

    pub fn queue(&mut self, to: SocketAddr, payload: &[u8]) {
        self.packets.push((to, self.outgoing.len()..self.outgoing.len() + payload.len()));
        self.outgoing.extend_from_slice(payload);
    }

    /// Sends all that is queued. A packet that the socket will not take is one more lost packet.
    pub fn flush(&mut self) {
        send(&self.socket, &self.packets, &self.outgoing);
        self.packets.clear();
        self.outgoing.clear();
    }
}

#[cfg(target_os = "linux")]
fn send(socket: &UdpSocket, packets: &[(SocketAddr, Range<usize>)], bytes: &[u8]) {
    use rustix::net::{MMsgHdr, SendAncillaryBuffer, SendFlags, SocketAddrAny, sendmmsg};
    let part = |(to, range): &(SocketAddr, Range<usize>)| {
        (
            SocketAddrAny::from(*to),
            [io::IoSlice::new(&bytes[range.clone()])],
            SendAncillaryBuffer::default(),
        )
    };
    let mut parts: Vec<_> = packets.iter().map(part).collect();
    let mut headers: Vec<_> =
        parts.iter_mut().map(|(to, data, more)| MMsgHdr::new_with_addr(to, data, more)).collect();
    let mut sent = 0;
    while sent < headers.len() {
        sent += sendmmsg(socket, &mut headers[sent..], SendFlags::empty()).unwrap_or(0).max(1);
    }
}

#[cfg(not(target_os = "linux"))]
fn send(socket: &UdpSocket, packets: &[(SocketAddr, Range<usize>)], bytes: &[u8]) {
    packets.iter().for_each(|(to, range)| _ = socket.send_to(&bytes[range.clone()], to));
}
