//! Quick play: finds a server with room, or asks the fleet for one.

use super::seats::allowed;
use crate::api::{Found, QuickPlay};
use crate::router::{Caller, Refusal};
use crate::{Fleet, Hub};
use hyper::StatusCode;
use ravelin_store::{AccountId, Seat};
use std::time::Duration;

/// How long quick play waits for a new server. A connection lasts 40 s.
const START_TIME: Duration = Duration::from_secs(30);
/// A world that did not come up, as with a damaged save, is passed over for this long.
const SHUNNED_S: i64 = 600;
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
