//! The list of servers, and tickets for them.

use crate::api::{Found, ListServers, Listing, QuickPlay, Reservation, ReserveSeat, Servers};
use crate::router::{Caller, Refusal};
use crate::{Fleet, Hub, encode_text};
use hyper::StatusCode;
use ravelin_net::TicketKey;
use ravelin_sim::PlayerId;
use ravelin_store::{Account, AccountId, Seat};
use std::time::{Duration, SystemTime};

/// How long quick play waits for a new server. A connection lasts 40 s.
const START_TIME: Duration = Duration::from_secs(30);
/// A world that did not come up, as with a damaged save, is passed over for this long.
const SHUNNED_S: i64 = 600;

pub(super) async fn list(caller: Caller, _: ListServers) -> Result<Servers, Refusal> {
    caller.account().await?;
    let listing = |(it, players): (ravelin_store::Listing, i64)| Listing {
        name: it.name,
        address: it.address,
        players: players as u32,
        capacity: it.capacity as u32,
    };
    Ok(Servers { servers: caller.hub.database.servers().await?.into_iter().map(listing).collect() })
}

pub(super) async fn reserve(caller: Caller, request: ReserveSeat) -> Result<Reservation, Refusal> {
    let (account, seat_s) = (allowed(&caller).await?, caller.hub.rules().seat_s);
    // PostgreSQL's text cannot hold a NUL, and no server's name does.
    let server = match caller
        .hub
        .database
        .reserve(&request.server.replace('\0', "?"), account.id, seat_s)
        .await?
    {
        Seat::Reserved(server) => server,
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
    let expires_s =
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() + u64::from(seat_s);
    let ticket = key.issue(
        PlayerId(account.id.0 as u32),
        account.name.parse().map_err(Refusal::internal)?,
        expires_s,
    );
    Ok(Reservation {
        address: server.address,
        ticket: encode_text(&ticket.0),
        fingerprint: encode_text(&server.fingerprint),
        expires_in_s: seat_s,
    })
}

pub(super) async fn quick(caller: Caller, _: QuickPlay) -> Result<Found, Refusal> {
    let (hub, account) = (&caller.hub, allowed(&caller).await?.id);
    let full = || Refusal::new(StatusCode::CONFLICT, "full", "No server has room at the moment");
    if let Some(found) = find_room(hub, account).await? {
        return Ok(found);
    }
    let fleet = hub.rules().fleet.clone().ok_or_else(full)?;
    let wait = async {
        let world = start_world(hub, &fleet).await?.ok_or_else(full)?;
        while !hub.database.servers().await?.iter().any(|it| it.0.name == world) {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        hub.database.end_allocation(&world).await?;
        find_room(hub, account).await?.ok_or_else(full)
    };
    tokio::time::timeout(START_TIME, wait).await.map_err(|_| full())?
}

/// The world that is on its way, at this hub's asking or another's. It has the first free name, so
/// that worlds which were left are opened again.
async fn start_world(hub: &Hub, fleet: &Fleet) -> Result<Option<String>, Refusal> {
    let running = hub.database.servers().await?;
    let names = (1..).map(|it| format!("world-{it}"));
    for world in names.filter(|name| running.iter().all(|it| it.0.name != *name)) {
        match hub.database.begin_allocation(&world, SHUNNED_S).await? {
            Some(age_s) if age_s > START_TIME.as_secs() as i64 => continue,
            Some(_) => return Ok(Some(world)),
            None => match fleet.allocate(&world).await {
                Ok(true) => return Ok(Some(world)),
                Ok(false) => {}
                Err(cause) => tracing::error!("cannot allocate a server: {cause}"),
            },
        }
        hub.database.end_allocation(&world).await?;
        break;
    }
    Ok(None)
}

async fn find_room(hub: &Hub, account: AccountId) -> Result<Option<Found>, Refusal> {
    let seat_s = hub.rules().seat_s;
    for server in hub.database.likely_servers(account).await? {
        if let Seat::Reserved(_) = hub.database.reserve(&server, account, seat_s).await? {
            return Ok(Some(Found { server }));
        }
    }
    Ok(None)
}

async fn allowed(caller: &Caller) -> Result<Account, Refusal> {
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
