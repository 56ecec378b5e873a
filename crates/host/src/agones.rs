//! A game server's life in an Agones fleet, as told to the sidecar beside it.

mod players;

use crate::host::Remote;
use crate::{Error, Host, Setup, service};
use players::PlayerList;
use ravelin_hub::http::{Failure, HttpRequest};
use ravelin_hub::{GAME_ANNOTATION, WORLD_ANNOTATION};
use ravelin_server::Server;
use ravelin_sim::{Game, Name};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

const HEARTBEAT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(250);
const MAX_REFUSAL_CHARS: usize = 200;

#[derive(Debug, thiserror::Error)]
enum CallError {
    /// The sidecar said no, and would again.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Unanswered(#[from] Failure),
}

/// What a hub has allocated a server for.
pub struct Assignment {
    /// The world to open.
    pub world: Name,
    /// Where players reach this server.
    pub address: String,
    /// The id of the built-in game to run, in place of the server's own.
    pub game: Option<String>,
}

/// The Agones sidecar in this server's pod.
///
/// A server calls [`prepare`](Self::prepare), [`await_allocation`](Self::await_allocation),
/// [`attend`](Self::attend) and [`shut_down`](Self::shut_down), in that order.
#[derive(Clone)]
pub struct Sidecar(String);

impl Sidecar {
    /// `None` if Agones does not run this process.
    pub fn find() -> Option<Self> {
        std::env::var("AGONES_SDK_HTTP_PORT").ok().map(|port| Self(format!("localhost:{port}")))
    }

    /// Makes a setup into that of a fleet's world, and tries all that a start needs short of the
    /// world. Players are sent to a server that is ready, so whatever can fail must fail first.
    pub fn prepare(&self, setup: &mut Setup, game: &Game) -> Result<(), Error> {
        setup.has_hub = false;
        setup.is_in_pod = true;
        service::check(setup, game)
    }

    /// Says that this server is ready, and waits until a hub has a use for it.
    /// `pause` waits for a time, and returns false to give up.
    pub fn await_allocation(
        &self,
        mut pause: impl FnMut(Duration) -> bool,
    ) -> Result<Option<Assignment>, Error> {
        let mut is_ready = false;
        let mut beat_at = Instant::now();
        let mut complaint = String::new();
        loop {
            // The sidecar may start later. A server that restarts in its pod is allocated already.
            match self.call("GET", "/gameserver", None) {
                Ok(own) if own["status"]["state"] == "Allocated" => {
                    return assignment(&own).map(Some);
                }
                Ok(_) => is_ready = is_ready || self.post("/ready"),
                Err(cause) if complaint != cause.to_string() => {
                    complaint = cause.to_string();
                    tracing::warn!("waiting for the Agones sidecar: {cause}");
                }
                Err(_) => {}
            }
            if is_ready && Instant::now() >= beat_at && self.post("/health") {
                beat_at = Instant::now() + HEARTBEAT;
            }
            if !pause(POLL) {
                return Ok(None);
            }
        }
    }

    /// Starts a thread that keeps Agones' list of players, and says that the server is alive for as
    /// long as it ticks.
    pub fn attend(self, host: &Host) {
        let server = host.remote();
        std::thread::spawn(move || self.report_until_stopped(&server));
    }

    fn report_until_stopped(&self, server: &Remote) {
        let mut list = PlayerList::default();
        // The server answers between two ticks, so one that hangs leaves this waiting too.
        let names = |server: &mut Server| {
            let people =
                server.realm().players().filter(|(_, character)| !character.player.is_bot());
            BTreeSet::from_iter(people.map(|(_, character)| character.name.to_string()))
        };
        while let Ok(playing) = server.with(names) {
            let beat_at = Instant::now() + HEARTBEAT;
            self.post("/health");
            list.report(self, playing, beat_at);
            std::thread::sleep(beat_at.saturating_duration_since(Instant::now()));
        }
    }

    /// Tells Agones to delete the pod. Call it after the last save.
    pub fn shut_down(&self) {
        self.post("/shutdown");
    }

    fn post(&self, path: &str) -> bool {
        self.call("POST", path, Some(json!({})))
            .inspect_err(|cause| tracing::warn!("Agones' {path} failed: {cause}"))
            .is_ok()
    }

    fn call(&self, method: &str, path: &str, body: Option<Value>) -> Result<Value, CallError> {
        let body = body.map(|json| json.to_string().into()).unwrap_or_default();
        let request = HttpRequest { host: &self.0, method, path, bearer: None, body };
        let (status, reply) = request.send_without_tls(HEARTBEAT)?;
        let reply = serde_json::from_slice::<Value>(&reply);
        match status {
            200 => Ok(reply.map_err(Failure::from)?),
            // Its own errors, such as a full list, have no gRPC code and so arrive as 500. Higher
            // ones come from its HTTP gateway, while the rest of it is away.
            400..=500 => {
                let reply = reply.unwrap_or_default();
                let message = reply["message"].as_str().unwrap_or_default();
                let message: String = message.chars().take(MAX_REFUSAL_CHARS).collect();
                Err(CallError::Refused(format!("status {status} {message:?}")))
            }
            _ => Err(CallError::Unanswered(format!("status {status}").into())),
        }
    }
}

fn assignment(own: &Value) -> Result<Assignment, Error> {
    let game = own["object_meta"]["annotations"][GAME_ANNOTATION].as_str().map(str::to_owned);
    let world = own["object_meta"]["annotations"][WORLD_ANNOTATION]
        .as_str()
        .and_then(|name| name.parse().ok());
    let address = own["status"]["address"].as_str().zip(own["status"]["ports"][0]["port"].as_u64());
    let address = address.map(|(host, port)| {
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    });
    let cause = format!(
        "its GameServer needs an address, a port, and a world's name in the annotation {WORLD_ANNOTATION}"
    );
    let (world, address) = world.zip(address).ok_or_else(|| Error::cannot("start", cause))?;
    Ok(Assignment { world, address, game })
}
