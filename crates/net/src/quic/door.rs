//! Newcomers wait their turn for a handshake, which is costly, so that no flood can slow a tick.

use quinn_proto::Incoming;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::net::IpAddr;

/// With this many waiting or under way, a newcomer must first prove that its address is its own.
const RETRY_FROM: usize = 128;
const MAX_HANDSHAKES: usize = 1024;
const MAX_PER_ADDRESS: usize = 64;
const ACCEPTS_PER_FLUSH: usize = 8;

pub(super) enum Answer {
    Wait,
    Retry,
    /// Its next try may find room.
    Ignore,
}

#[derive(Default)]
pub(super) struct Door {
    waiting: VecDeque<Incoming>,
    /// Those waiting and those under way, in all and from each address.
    total: usize,
    from: FxHashMap<IpAddr, usize>,
}

/// One machine may have a whole /64 of IPv6.
fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(it) => IpAddr::V6((it.to_bits() >> 64 << 64).into()),
        other => other,
    }
}

impl Door {
    pub fn answer(&self, incoming: &Incoming) -> Answer {
        let same = self.from.get(&household(incoming.remote_address().ip())).copied().unwrap_or(0);
        if self.total >= MAX_HANDSHAKES || same >= MAX_PER_ADDRESS {
            Answer::Ignore
        } else if self.total >= RETRY_FROM && !incoming.remote_address_validated() {
            Answer::Retry
        } else {
            Answer::Wait
        }
    }

    pub fn wait(&mut self, incoming: Incoming) {
        self.count(incoming.remote_address().ip());
        self.waiting.push_back(incoming);
    }

    /// Counts afresh, and takes those whose turn it is.
    pub fn open(&mut self, under_way: impl Iterator<Item = IpAddr>) -> Vec<Incoming> {
        self.total = 0;
        self.from.clear();
        let waiting: Vec<IpAddr> = self.waiting.iter().map(|it| it.remote_address().ip()).collect();
        under_way.chain(waiting).for_each(|it| self.count(it));
        self.waiting.drain(..ACCEPTS_PER_FLUSH.min(self.waiting.len())).collect()
    }

    fn count(&mut self, address: IpAddr) {
        self.total += 1;
        *self.from.entry(household(address)).or_default() += 1;
    }
}
