//! A hub and one saved world, on one port number and one data folder.

mod backup;
mod console;
mod folder;
mod options;

pub use backup::{back_up, restore};

use crate::{Connection, Error, Host, Settings, SqlStore, TerrainFile, Troop};
use folder::Folder;
use options::Options;
use ravelin_hub::{Hub, HubClient, Invite};
use ravelin_net::{Fingerprint, TicketKey};
use ravelin_server::saves::OpenError;
use ravelin_server::{QuicServer, Server};
use ravelin_sim::{Game, Name};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket};
use std::path::PathBuf;
use tokio::runtime::Runtime;

/// Where a [`Service`] keeps its data and listens. Whatever is set here overrides the settings file.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// Its folder, which is made if it is not there.
    pub data: PathBuf,
    /// For TCP and UDP alike. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// A PostgreSQL URL.
    pub database: Option<String>,
    /// For a new world.
    pub seed: Option<u64>,
    /// For a new world.
    pub terrain: Option<TerrainFile>,
    /// How many rings of chunks each player sees.
    pub view_rings: Option<u8>,
}

impl Setup {
    /// With all else left to the settings file.
    pub fn new(data: impl Into<PathBuf>, listen: SocketAddr) -> Self {
        Self {
            data: data.into(),
            listen,
            database: None,
            seed: None,
            terrain: None,
            view_rings: None,
        }
    }
}

/// A running hub and world. Dropping it saves and stops them.
pub struct Service {
    host: Host,
    hub: Hub,
    store: SqlStore,
    invite: Invite,
    world: String,
    /// After all that uses it.
    runtime: Runtime,
    folder: Folder,
}

impl Service {
    /// Opens the folder, or makes it with its keys and settings, and starts serving.
    pub fn start(game: Game, setup: &Setup) -> Result<Self, Error> {
        let folder = Folder::lock(&setup.data)?;
        let options = Options::read(&folder)?;
        let (tls, fingerprint) = folder.tls(&options)?;
        let (listener, socket) = bind(setup.listen)?;
        let address = socket.local_addr().map_err(Error::doing("listen"))?;
        let mut settings = Settings::rolling(setup.seed.unwrap_or(options.seed));
        settings.view_rings = setup.view_rings.unwrap_or(options.view_rings.0 as u8);
        settings.max_players = options.max_players.0 as u16;
        settings.relief = setup.terrain.as_ref().map(|it| it.read().map(Into::into)).transpose()?;

        let runtime = runtime()?;
        let database = runtime.block_on(folder.database(setup.database.as_ref(), &options))?;
        Options::keep(&folder, setup)?;
        let (world, has_run) = (options.world.0.to_string(), folder.file(folder::KEEPER).exists());
        let (mut keeper, url) =
            (folder.secret(folder::KEEPER)?, Folder::url(setup.database.as_ref(), &options));
        if url.is_some() {
            // A copy of the folder must not take the world from the server that runs on this one.
            let path = setup.data.canonicalize().map_err(Error::doing("find the data folder"))?;
            keeper += &path.to_string_lossy();
        }
        let mut store = SqlStore::new(database.clone(), runtime.handle().clone(), &world, &keeper);
        let (key, capacity) = (TicketKey::generate(), settings.max_players);
        let quic = QuicServer::new(Server::open(game, settings, &mut store, key.clone())?, None)?;
        if !quic.server.is_new() && (setup.seed.is_some() || setup.terrain.is_some()) {
            tracing::warn!("this world exists already, so it keeps its own seed and terrain");
        }
        if quic.server.is_new() && has_run {
            let place = if url.is_some() { "the PostgreSQL database" } else { folder::DATABASE };
            tracing::warn!("STARTING A NEW WORLD: {place} has no save of one named \"{world}\"");
        }
        store.advertise(&key, quic.fingerprint, capacity).map_err(OpenError::from)?;
        let host = Host::run(quic, socket, Some(store.clone()))?;

        let secret = (!options.open).then(|| folder.secret(folder::INVITE_SECRET)).transpose()?;
        let hub = Hub::new(database, options.rules(secret));
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) });
        runtime.spawn(hub.clone().serve(listener.map_err(Error::doing("listen"))?, tls));
        let invite = invite(options.address.0, address, fingerprint);
        Ok(Self { host, hub, store, invite, world, runtime, folder })
    }

    /// Its world's server.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// Its world's name on the list of servers.
    pub fn world(&self) -> &str {
        &self.world
    }

    /// What a friend needs to sign up.
    pub fn invite(&self) -> Invite {
        let mut invite = self.invite.clone();
        invite.secret = self.hub.rules().secret.clone().unwrap_or_default();
        invite
    }

    /// A login with no password, for whoever plays on this machine. The account is made on first use.
    pub fn own_login(&self, name: &Name) -> Result<HubClient, Error> {
        self.back_door(true)(name)
    }

    /// No bots yet. Each will have an account with no password, and a character that is saved.
    pub fn troop(&self, game: Game) -> Troop {
        let (log_in, world) = (self.back_door(false), self.world.clone());
        Troop::start(move |name| {
            Connection::reserve(
                game.clone(),
                &mut log_in(&name)?,
                &world,
                Default::default(),
                |it| it,
            )
        })
    }

    /// Logs in under any name. Only a person may take an account that someone signed up for.
    fn back_door(
        &self,
        is_person: bool,
    ) -> impl Fn(&Name) -> Result<HubClient, Error> + Send + use<> {
        let (database, hub) = (self.store.database().clone(), self.hub.clone());
        let (runtime, mut invite, local) =
            (self.runtime.handle().clone(), self.invite(), self.host.local_address());
        (invite.host, invite.port) = (local.ip().to_string(), local.port());
        move |name| {
            runtime.block_on(async {
                database.add_account(name.as_str(), &name.key(), "").await?;
                let account = database.account(&name.key()).await?;
                let taken = || {
                    Error::doing(format!("log in as {name}"))(std::io::Error::other(
                        "a player has that name",
                    ))
                };
                let account =
                    account.filter(|it| is_person || it.password.is_empty()).ok_or_else(taken)?;
                let login = hub.vouch_for(account).await.map_err(|it| Error::Hub(it.into()))?;
                Ok(HubClient { invite: invite.clone(), login: Some(login) })
            })
        }
    }

    /// Saves and stops. An error says why the last save was not made.
    pub fn stop(&mut self) -> Result<(), Error> {
        if self.host.is_running() {
            self.host.stop()?;
            // If this fails, the world drops off the list when it falls silent.
            let _ = self.store.retire();
            self.runtime.block_on(self.store.database().close());
        }
        Ok(())
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.stop().unwrap_or_else(|error| tracing::error!("{error}"));
    }
}

fn runtime() -> Result<Runtime, Error> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder
        .worker_threads(1)
        .thread_name("hub")
        .enable_all()
        .build()
        .map_err(Error::doing("start the hub's thread"))
}

/// The address at which this machine reaches a socket of its own.
pub(crate) fn loopback_if_any(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    address
}

/// One port number for both. A number that the system picks for one may be taken for the other.
fn bind(listen: SocketAddr) -> Result<(TcpListener, UdpSocket), Error> {
    let attempt = || {
        let socket = Host::bind(listen)?;
        let open = || {
            let listener = TcpListener::bind(socket.local_addr()?)?;
            listener.set_nonblocking(true).map(|()| listener)
        };
        Ok((open().map_err(Error::doing(format!("listen on TCP {listen}")))?, socket))
    };
    (0..if listen.port() == 0 { 20 } else { 0 })
        .find_map(|_| attempt().ok())
        .map_or_else(attempt, Ok)
}

/// Without an address in the settings, it names this machine on its own network.
fn invite(set: Option<(Invite, bool)>, bound: SocketAddr, fingerprint: Fingerprint) -> Invite {
    let outward = || -> Option<IpAddr> {
        // Connecting a UDP socket only chooses a route. Nothing is sent to this documentation address.
        let probe = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
        probe
            .connect((Ipv4Addr::new(192, 0, 2, 1), 9))
            .and_then(|()| probe.local_addr())
            .ok()
            .map(|it| it.ip())
    };
    let (mut invite, has_port) = set.unwrap_or_else(|| {
        let ip = bound
            .ip()
            .is_unspecified()
            .then(outward)
            .flatten()
            .unwrap_or(loopback_if_any(bound).ip());
        (ip.to_string().parse().expect("an IP address is an address"), false)
    });
    (invite.port, invite.fingerprint) =
        (if has_port { invite.port } else { bound.port() }, Some(fingerprint));
    invite
}
