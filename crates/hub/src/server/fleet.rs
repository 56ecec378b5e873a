//! Asks Agones, through Kubernetes' API, for one more game server.

use crate::http::{Failure, HttpRequest};
use ravelin_net::provider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

/// The annotation that tells an allocated server which world to open.
pub const WORLD_ANNOTATION: &str = "ravelin/world";
/// The annotation that names a built-in game for it to run, in place of its own.
pub const GAME_ANNOTATION: &str = "ravelin/game";
const PATIENCE: Duration = Duration::from_secs(8);
/// Two allocations that want the same server contend, and one has to ask again.
const TRIES: usize = 3;

/// An Agones fleet, and how to reach its cluster.
#[derive(Clone, Debug)]
pub struct Fleet {
    /// The Fleet's name.
    pub name: String,
    /// The ids of the built-in games that its servers are also asked to run.
    pub games: Vec<String>,
    /// The API server's host and port.
    pub api: (String, u16),
    /// The folder of the service account's `token`, `ca.crt` and `namespace`.
    pub account: PathBuf,
}

impl Fleet {
    /// False if the fleet has no server ready.
    pub(crate) async fn allocate(&self, world: &str, game: Option<&str>) -> Result<bool, Failure> {
        let mut annotations = json!({ WORLD_ANNOTATION: world });
        if let Some(game) = game {
            annotations[GAME_ANNOTATION] = game.into();
        }
        let allocation = json!({
            "apiVersion": "allocation.agones.dev/v1",
            "kind": "GameServerAllocation",
            "spec": {
                "selectors": [{ "matchLabels": { "agones.dev/fleet": self.name }, "gameServerState": "Ready" }],
                "metadata": { "annotations": annotations },
            },
        });
        for _ in 0..TRIES {
            let reply = tokio::time::timeout(PATIENCE, self.post(&allocation)).await??;
            // The status is 201 whatever came of it.
            match reply["status"]["state"].as_str() {
                Some("Allocated") => return Ok(true),
                Some("UnAllocated") => break,
                Some("Contention") => {}
                _ => return Err(format!("the allocation failed: {}", reply["message"]).into()),
            }
        }
        Ok(false)
    }

    async fn post(&self, body: &Value) -> Result<Value, Failure> {
        // Each time, because the cluster replaces the token.
        let read = |name| {
            let path = self.account.join(name);
            std::fs::read_to_string(&path)
                .map_err(|cause| format!("cannot read {}: {cause}", path.display()))
        };
        let token = read("token")?;
        let namespace = read("namespace")?;
        let mut roots = rustls::RootCertStore::empty();
        for certificate in CertificateDer::pem_slice_iter(read("ca.crt")?.as_bytes()) {
            roots.add(certificate?)?;
        }
        let tls = rustls::ClientConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()?;
        let tls =
            TlsConnector::from(Arc::new(tls.with_root_certificates(roots).with_no_client_auth()));
        let (host, port) = &self.api;
        let stream = TcpStream::connect((host.as_str(), *port)).await?;
        let path = format!(
            "/apis/allocation.agones.dev/v1/namespaces/{}/gameserverallocations",
            namespace.trim()
        );
        let request = HttpRequest {
            host: "kubernetes",
            method: "POST",
            path: &path,
            bearer: Some(token.trim()),
            body: body.to_string().into(),
        };
        let (_, reply) = request
            .send_on(tls.connect(ServerName::try_from(host.clone())?, stream).await?)
            .await?;
        Ok(serde_json::from_slice(&reply)?)
    }
}
