//! How a server or a hub is started.

use crate::TerrainFile;
use ravelin_hub::Routes;
use ravelin_sim::Name;
use std::net::SocketAddr;
use std::path::PathBuf;

/// Where a [`Service`](crate::Service) or a [`LoneHub`](crate::LoneHub) keeps its data and listens.
/// Whatever is set here overrides the settings file.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// Its folder, which is made if it is not there.
    pub data: PathBuf,
    /// For TCP and UDP alike. Port 0 picks a free one, which by default only this machine reaches.
    pub listen: SocketAddr,
    /// For the dashboard, the probes and the metrics. Without one there are none.
    pub admin_listen: Option<SocketAddr>,
    /// A settings file in place of the folder's own.
    pub settings: Option<PathBuf>,
    /// Where players reach it, as `HOST` or `HOST:PORT`.
    pub address: Option<String>,
    /// A PostgreSQL URL.
    pub database: Option<String>,
    /// Whether a world has a hub with it. One that has not needs PostgreSQL.
    pub has_hub: bool,
    /// A game's own routes, for the hub.
    pub routes: Routes,
    /// The folder that `scripts/build-web` made, for the hub to serve at `/play`. Without one, a
    /// folder named `web` beside this program is served, if there is one.
    pub web: Option<PathBuf>,
    /// The world's name.
    pub world: Option<Name>,
    /// For a new world.
    pub seed: Option<u64>,
    /// For a new world.
    pub terrain: Option<TerrainFile>,
    /// A content folder whose map it edits, in place of running a world. The editor has accounts of
    /// its own, in the folder `editor` under `data`. A new map starts from `seed` or `terrain`, and
    /// otherwise from flat ground.
    pub edit: Option<PathBuf>,
    /// How many rings of chunks each player sees.
    #[doc(alias = "interest management")]
    pub view_rings: Option<u8>,
    /// Whether Agones runs it, in a folder that does not last. A new world's name is then mixed into
    /// its seed, so that the fleet's worlds differ.
    pub(crate) is_in_pod: bool,
}

impl Setup {
    /// With all else left to the settings file.
    pub fn new(data: impl Into<PathBuf>) -> Self {
        Self {
            data: data.into(),
            listen: (std::net::Ipv4Addr::LOCALHOST, 0).into(),
            admin_listen: None,
            settings: None,
            address: None,
            database: None,
            has_hub: true,
            routes: Routes::default(),
            web: None,
            world: None,
            seed: None,
            terrain: None,
            edit: None,
            view_rings: None,
            is_in_pod: false,
        }
    }
}
