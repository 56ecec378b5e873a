//! The list of servers, and tickets for them.

use super::worlds::{START_TIME, start_world, startable_games, stopped_worlds};
use crate::api::{ListServers, Listing, Reservation, ReserveSeat, Servers};
use crate::encode_text;
use crate::server::router::{Caller, Refusal};
use hyper::StatusCode;
use ravelin_net::TicketKey;
use ravelin_sim::PlayerId;
use ravelin_store::{Account, Seat};
use std::collections::BTreeSet;
use tokio::time::Instant;

pub(super) async fn list(caller: Caller, _: ListServers) -> Result<Servers, Refusal> {
    caller.account().await?;
    let mut servers = Vec::new();
    for (server, players) in caller.hub.database.servers().await? {
        let players = players as u32;
        let capacity = server.capacity as u32;
        servers.push(Listing {
            name: server.name,
            address: server.address,
            players,
            capacity,
            stopped: false,
            game: server.game,
        });
    }
    for world in stopped_worlds(&caller.hub).await? {
        let capacity = world.capacity as u32;
        servers.push(Listing {
            name: world.name,
            address: String::new(),
            players: 0,
            capacity,
            stopped: true,
            game: world.game,
        });
    }
    let running = servers.iter().map(|server| server.game.clone());
    let games = BTreeSet::from_iter(running.chain(startable_games(&caller.hub)));
    Ok(Servers { servers, games: games.into_iter().collect() })
}

pub(super) async fn reserve(caller: Caller, request: ReserveSeat) -> Result<Reservation, Refusal> {
    let hub = &caller.hub;
    let account = allowed(&caller).await?;
    // PostgreSQL's text cannot hold a NUL, and no server's name does.
    let world = request.server.replace('\0', "?");
    let seat_s = hub.rules().seat_s;
    if let Some(stopped) = stopped_worlds(hub).await?.iter().find(|stopped| stopped.name == world)
        && !start_world(hub, stopped, Instant::now() + START_TIME).await?
    {
        let message = "That world has stopped, and no server could be started for it";
        return Err(Refusal::new(StatusCode::NOT_FOUND, "no_server", message));
    }
    let (server, expires_at) = match hub.database.reserve(&world, account.id, seat_s).await? {
        Seat::Reserved { server, expires_at } => (server, expires_at),
        Seat::Full => {
            return Err(Refusal::new(
                StatusCode::CONFLICT,
                "full",
                "That server has no room for you, or for all of your party",
            ));
        }
        Seat::NoServer => {
            return Err(Refusal::new(
                StatusCode::NOT_FOUND,
                "no_server",
                "That server is not running",
            ));
        }
    };
    let key = TicketKey(server.ticket_key[..].try_into().map_err(Refusal::internal)?);

    let ticket = key.issue(
        PlayerId(account.id.0 as u32),
        account.name.parse().map_err(Refusal::internal)?,
        expires_at as u64,
    );
    Ok(Reservation {
        address: server.address,
        ticket: encode_text(&ticket.0),
        fingerprint: encode_text(&server.fingerprint),
        browser_fingerprints: server.browser_fingerprints.chunks(32).map(encode_text).collect(),
        expires_in_s: seat_s,
    })
}

pub(super) async fn allowed(caller: &Caller) -> Result<Account, Refusal> {
    let account = caller.account().await?;
    let refusal = || {
        Refusal::new(
            StatusCode::FORBIDDEN,
            "not_allowed",
            "You are not on this server's allow-list",
        )
    };
    caller.hub.database.is_allowed(account.id).await?.then_some(account).ok_or_else(refusal)
}
