//! Quick play: finds a server with room, or asks the fleet for one.

use super::seats::allowed;
use super::worlds::{START_TIME, start_new_world, start_world, stopped_worlds};
use crate::api::{Found, QuickPlay};
use crate::server::Hub;
use crate::server::router::{Caller, Refusal};
use hyper::StatusCode;
use ravelin_net::PROTOCOL_VERSION;
use ravelin_store::{AccountId, Candidate, Listing, Seat};
use tokio::time::Instant;

/// The one protocol whose clients do not name it.
const UNSPOKEN_PROTOCOL: u32 = 1;

pub(super) async fn quick(caller: Caller, request: QuickPlay) -> Result<Found, Refusal> {
    let hub = &caller.hub;
    let account = allowed(&caller).await?.id;
    let mut search = Search {
        hub,
        account,
        protocol: request.protocol.unwrap_or(UNSPOKEN_PROTOCOL),
        follows_party: request.game.is_none(),
        // PostgreSQL's text cannot hold a NUL, and no game's id does.
        game: request.game.unwrap_or_else(|| hub.rules().game.clone()).replace('\0', "?"),
    };
    let mut found = None;
    if request.protocol.is_none() {
        found = search.find_room().await?;
        search.protocol = PROTOCOL_VERSION;
    }
    // The fleet starts this hub's own version, which would be of no use to any other.
    let may_start = search.protocol == PROTOCOL_VERSION;
    if found.is_none() {
        found = if may_start { search.find_or_start().await? } else { search.find_room().await? };
    }
    if let Some(found) = found.as_ref().filter(|_| request.brings_party) {
        hub.database.summon_party(account, &found.server).await?;
    }
    let message = match may_start {
        true => "No server has room at the moment",
        false => "No server that runs your version of the game has room",
    };
    found.ok_or_else(|| Refusal::new(StatusCode::CONFLICT, "full", message))
}

/// What one request looks for.
struct Search<'a> {
    hub: &'a Hub,
    account: AccountId,
    protocol: u32,
    game: String,
    /// Whether a world of another game will do, if the party is there.
    follows_party: bool,
}

impl Search<'_> {
    async fn find_or_start(&self) -> Result<Option<Found>, Refusal> {
        let deadline = Instant::now() + START_TIME;
        if let Some(world) = self.world_to_return_to().await? {
            start_world(self.hub, &world, deadline).await?;
        }
        let found = self.find_room().await?;
        if found.is_none() && start_new_world(self.hub, &self.game, deadline).await? {
            return self.find_room().await;
        }
        Ok(found)
    }

    /// The running worlds that would do, best first.
    async fn candidates(&self) -> Result<Vec<Candidate>, Refusal> {
        let mut running = self.hub.database.candidates(self.account, self.protocol).await?;
        running.retain(|world| world.game == self.game || self.follows_party && world.has_party);
        Ok(running)
    }

    /// The world in which the player last played the game, if it has stopped and their party is in no
    /// other.
    async fn world_to_return_to(&self) -> Result<Option<Listing>, Refusal> {
        let stopped = stopped_worlds(self.hub).await?;
        if stopped.is_empty() || self.candidates().await?.iter().any(|world| world.has_party) {
            return Ok(None);
        }
        let last = self.hub.database.last_world(self.account, &self.game).await?;
        Ok(stopped.into_iter().find(|world| world.name == last))
    }

    async fn find_room(&self) -> Result<Option<Found>, Refusal> {
        let (database, seat_s) = (&self.hub.database, self.hub.rules().seat_s);
        for world in self.candidates().await? {
            if let Seat::Reserved { .. } =
                database.reserve(&world.name, self.account, seat_s).await?
            {
                return Ok(Some(Found { server: world.name }));
            }
        }
        Ok(None)
    }
}
