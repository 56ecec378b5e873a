//! A game server's life in an Agones fleet, as told to the sidecar beside it.

use crate::Error;
use crate::host::Remote;
use ravelin_hub::WORLD_ANNOTATION;
use ravelin_hub::http::{Ask, Failure};
use ravelin_sim::Name;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

const HEARTBEAT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub(crate) struct Sidecar(String);

impl Sidecar {
    pub fn find() -> Option<Self> {
        std::env::var("AGONES_SDK_HTTP_PORT").ok().map(|port| Self(format!("localhost:{port}")))
    }

    /// Says that this server is ready, and waits for its world's name and its public address.
    /// `pause` waits for a time, and returns false to give up.
    pub fn await_allocation(
        &self,
        mut pause: impl FnMut(Duration) -> bool,
    ) -> Result<Option<(Name, String)>, Error> {
        let (mut is_ready, mut beat_at, mut complaint) = (false, Instant::now(), String::new());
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

    /// Keeps the list of players, and says that the server is alive for as long as it ticks.
    pub fn attend(self, server: Remote) {
        let mut listed = BTreeSet::new();
        // The server answers between two ticks, so one that hangs leaves this waiting too.
        while let Ok(playing) = server
            .with(|it| BTreeSet::from_iter(it.realm().players().map(|it| it.1.name.to_string())))
        {
            let beat_at = Instant::now() + HEARTBEAT;
            self.post("/health");
            let changes = Vec::from_iter(listed.symmetric_difference(&playing).cloned());
            for name in changes.into_iter().take_while(|_| Instant::now() < beat_at) {
                let verb = if playing.contains(&name) { "addValue" } else { "removeValue" };
                let asked = self.send(
                    "POST",
                    &format!("/v1beta1/lists/players:{verb}"),
                    Some(json!({ "value": name })),
                );
                // A refusal, such as of a full list, would only be repeated.
                if asked.is_ok_and(|it| it.0 < 500) && !listed.remove(&name) {
                    listed.insert(name);
                }
            }
            std::thread::sleep(beat_at.saturating_duration_since(Instant::now()));
        }
    }

    /// After the last save.
    pub fn shut_down(&self) {
        self.post("/shutdown");
    }

    fn post(&self, path: &str) -> bool {
        self.call("POST", path, Some(json!({})))
            .inspect_err(|it| tracing::warn!("Agones' {path} failed: {it}"))
            .is_ok()
    }

    fn call(&self, method: &str, path: &str, body: Option<Value>) -> Result<Value, Failure> {
        match self.send(method, path, body)? {
            (200, reply) => Ok(serde_json::from_slice(&reply)?),
            (status, _) => Err(format!("status {status}").into()),
        }
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        body: Option<Value>,
    ) -> Result<(u16, Vec<u8>), Failure> {
        let body = body.map(|it| it.to_string().into()).unwrap_or_default();
        Ask { host: &self.0, method, path, bearer: None, body }
            .plainly(HEARTBEAT)
            .map(|it| (it.0, it.1.into()))
    }
}

fn assignment(own: &Value) -> Result<(Name, String), Error> {
    let world =
        own["object_meta"]["annotations"][WORLD_ANNOTATION].as_str().and_then(|it| it.parse().ok());
    let address = own["status"]["address"].as_str().zip(own["status"]["ports"][0]["port"].as_u64());
    let address = address.map(|(host, port)| {
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    });
    let cause = format!(
        "its GameServer needs an address, a port, and a world's name in the annotation {WORLD_ANNOTATION}"
    );
    world.zip(address).ok_or_else(|| Error::cannot("start", cause))
}
