//! The list of servers, and tickets for them.

use crate::api::{ListServers, Listing, Reservation, ReserveSeat, Servers};
use crate::encode_text;
use crate::router::{Caller, Refusal};
use hyper::StatusCode;
use ravelin_net::TicketKey;
use ravelin_sim::PlayerId;
use ravelin_store::{Account, Seat};
use std::time::SystemTime;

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
