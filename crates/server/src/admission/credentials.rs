//! Says who a hello is from. A server takes either tickets or guests, never both, and its game's bots.

use super::guests::{Guests, free_name};
use ravelin_net::{Claims, CloseReason, Credential, GuestKey, Ticket, TicketKey, random_bytes};
use ravelin_sim::{Name, PlayerId};
use std::collections::{BTreeMap, BTreeSet};

/// Sorts by expiry, so that the oldest can be forgotten first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SpentTicket {
    expires_s: u64,
    nonce: [u8; 16],
}

pub(super) struct Credentials {
    people: People,
    /// The keys of the game's bots. Only the server's own process is told them.
    bots: BTreeMap<GuestKey, PlayerId>,
}

enum People {
    Guests(Guests),
    Tickets(Tickets),
}

struct Tickets {
    key: TicketKey,
    /// Those that have been used, until they expire.
    spent: BTreeSet<SpentTicket>,
    /// Seconds since 1970.
    now_s: u64,
}

impl Credentials {
    pub fn for_guests() -> Self {
        Self { people: People::Guests(Guests::default()), bots: BTreeMap::new() }
    }

    pub fn for_tickets(key: TicketKey) -> Self {
        let people = People::Tickets(Tickets { key, spent: BTreeSet::new(), now_s: 0 });
        Self { people, bots: BTreeMap::new() }
    }

    /// A new key for a bot, in place of any that it had.
    pub fn bot_key(&mut self, bot: PlayerId) -> GuestKey {
        self.bots.retain(|_, known| *known != bot);
        let key = random_bytes();
        self.bots.insert(key, bot);
        key
    }

    pub fn set_clock(&mut self, now_s: u64) {
        let People::Tickets(tickets) = &mut self.people else { return };
        // If the clock went back, a spent ticket that has been forgotten would be good again.
        tickets.now_s = now_s.max(tickets.now_s);
        while tickets.spent.first().is_some_and(|oldest| oldest.expires_s <= tickets.now_s) {
            tickets.spent.pop_first();
        }
    }

    /// The player, and what they will be called. A guest gets a name that no other player in
    /// `names_in_use` has.
    pub fn identify<'a>(
        &mut self,
        credential: Credential,
        names_in_use: impl Iterator<Item = (PlayerId, &'a Name)>,
    ) -> Result<(PlayerId, Name), CloseReason> {
        let (name, key) = match (&mut self.people, credential) {
            (People::Tickets(tickets), Credential::Ticket(ticket)) => {
                return tickets.redeem(&ticket);
            }
            (People::Guests(_), Credential::Ticket(_)) => return Err(CloseReason::WrongTicket),
            (_, Credential::Guest { name, key }) => (name, key),
        };
        let player = match (self.bots.get(&key), &mut self.people) {
            (Some(&bot), _) => bot,
            (None, People::Guests(guests)) => guests.player(key).ok_or(CloseReason::ServerFull)?,
            (None, People::Tickets(_)) => return Err(CloseReason::AccountNeeded),
        };
        let others = names_in_use.filter(|&(other, _)| other != player);
        Ok((player, free_name(name, others.map(|(_, name)| name))))
    }
}

impl Tickets {
    fn redeem(&mut self, ticket: &Ticket) -> Result<(PlayerId, Name), CloseReason> {
        let Claims { player, name, expires_s, nonce } =
            self.key.read(ticket).ok_or(CloseReason::WrongTicket)?;
        if expires_s <= self.now_s {
            return Err(CloseReason::TicketExpired);
        }
        if !self.spent.insert(SpentTicket { expires_s, nonce }) {
            return Err(CloseReason::TicketUsed);
        }
        Ok((player, name))
    }
}
