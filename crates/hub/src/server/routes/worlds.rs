//! Starts a fleet's worlds, which stop when they are empty.

use crate::server::Hub;
use crate::server::router::Refusal;
use ravelin_store::Listing;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// How long a request waits for a server to start. Its connection lasts 40 s.
pub(super) const START_TIME: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(250);
/// A world that did not come up, as with a damaged save, is passed over for this long.
const SHUNNED_S: i64 = 600;
/// A fleet's worlds of the hub's own game are `world-1`, `world-2` and so on. Those of another game
/// have its id in place of this word.
const OWN_STEM: &str = "world";

enum Allocation {
    /// At this hub's asking or another's.
    OnItsWay,
    Shunned,
    /// The fleet has none ready, or there is no fleet.
    NoServer,
}

/// The games that this hub can start worlds for, its own first.
pub(super) fn startable_games(hub: &Hub) -> Vec<String> {
    let rules = hub.rules();
    let Some(fleet) = &rules.fleet else { return Vec::new() };
    [&rules.game].into_iter().chain(&fleet.games).cloned().collect()
}

/// What the names of a game's worlds begin with.
fn stem<'a>(hub: &Hub, game: &'a str) -> &'a str {
    if game == hub.rules().game { OWN_STEM } else { game }
}

/// The worlds that are not running, and that this hub can start.
pub(super) async fn stopped_worlds(hub: &Hub) -> Result<Vec<Listing>, Refusal> {
    let games = startable_games(hub);
    if games.is_empty() {
        return Ok(Vec::new());
    }
    let mut stopped = hub.database.stopped_worlds().await?;
    // Any other was started by hand, with settings and content that the fleet knows nothing of.
    stopped.retain(|world| {
        let (start, number) = world.name.rsplit_once('-').unwrap_or_default();
        games.contains(&world.game)
            && start == stem(hub, &world.game)
            && number.parse::<u32>().is_ok()
    });
    Ok(stopped)
}

/// Starts a world, and says whether it was running by the deadline.
pub(super) async fn start_world(
    hub: &Hub,
    world: &Listing,
    deadline: Instant,
) -> Result<bool, Refusal> {
    match allocate(hub, &world.name, &world.game).await? {
        Allocation::OnItsWay => wait_for(hub, &world.name, deadline).await,
        Allocation::Shunned | Allocation::NoServer => Ok(false),
    }
}

/// The same for the first of a game's names that is not running, so that worlds which were left are
/// used again.
pub(super) async fn start_new_world(
    hub: &Hub,
    game: &str,
    deadline: Instant,
) -> Result<bool, Refusal> {
    if startable_games(hub).iter().all(|known| known != game) {
        return Ok(false);
    }
    let running = hub.database.servers().await?;
    let stem = stem(hub, game);
    let names = (1..).map(|number| format!("{stem}-{number}"));
    for world in names.filter(|name| running.iter().all(|(server, _)| server.name != *name)) {
        if Instant::now() >= deadline {
            break;
        }
        match allocate(hub, &world, game).await? {
            Allocation::OnItsWay => return wait_for(hub, &world, deadline).await,
            Allocation::Shunned => {}
            Allocation::NoServer => break,
        }
    }
    Ok(false)
}

async fn allocate(hub: &Hub, world: &str, game: &str) -> Result<Allocation, Refusal> {
    let Some(fleet) = hub.rules().fleet.clone() else { return Ok(Allocation::NoServer) };
    let database = hub.database.clone();
    let world = world.to_owned();
    let other_game = (game != hub.rules().game).then(|| game.to_owned());
    // In a task of its own: cut short by a caller who hangs up, it would leave the world shunned.
    let allocation = tokio::spawn(async move {
        match database.begin_allocation(&world, SHUNNED_S).await? {
            Some(age_s) if age_s > START_TIME.as_secs() as i64 => return Ok(Allocation::Shunned),
            Some(_) => return Ok(Allocation::OnItsWay),
            None => {}
        }
        // It may have come up since the caller looked.
        if database.servers().await?.iter().any(|(server, _)| server.name == world) {
            database.end_allocation(&world).await?;
            return Ok(Allocation::OnItsWay);
        }
        match fleet.allocate(&world, other_game.as_deref()).await {
            Ok(true) => return Ok(Allocation::OnItsWay),
            Ok(false) => {}
            Err(cause) => tracing::error!("cannot allocate a server: {cause}"),
        }
        database.end_allocation(&world).await?;
        Ok(Allocation::NoServer)
    });
    allocation.await.map_err(Refusal::internal)?
}

async fn wait_for(hub: &Hub, world: &str, deadline: Instant) -> Result<bool, Refusal> {
    while Instant::now() < deadline {
        if hub.database.servers().await?.iter().any(|(server, _)| server.name == world) {
            return Ok(true);
        }
        sleep(POLL).await;
    }
    Ok(false)
}
