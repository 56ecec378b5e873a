//! The list of servers, and tickets for them.

use crate::api::{Found, ListServers, Listing, QuickPlay, Reservation, ReserveSeat, Servers};
use crate::router::{Caller, Refusal};
use crate::{Hub, encode_text};
use hyper::StatusCode;
use ravelin_net::TicketKey;
use ravelin_sim::PlayerId;
use ravelin_store::{Account, AccountId, Seat};
use std::time::{Duration, SystemTime};

/// How long quick play waits for a new server. A connection lasts 40 s.
const START_TIME: Duration = Duration::from_secs(30);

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
    let start = async {
        let _turn = hub.allocating.lock().await;
        if let Some(found) = find_room(hub, account).await? {
            return Ok(found);
        }
        // The first free name, so that worlds which were left are opened again.
        let running = hub.database.likely_servers(account).await?;
        let world = (1..)
            .map(|it| format!("world-{it}"))
            .find(|it| !running.contains(it))
            .unwrap_or_default();
        let allocated = fleet.allocate(&world).await;
        if !allocated
            .inspect_err(|it| tracing::error!("cannot allocate a server: {it}"))
            .unwrap_or(false)
        {
            return Err(full());
        }
        while !hub.database.likely_servers(account).await?.contains(&world) {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        find_room(hub, account).await?.ok_or_else(full)
    };
    tokio::time::timeout(START_TIME, start).await.map_err(|_| full())?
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
