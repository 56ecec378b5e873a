//! One saved world, and as a rule a hub with it, on one port number and one data folder.

mod backup;
mod browsers;
mod certificate;
mod console;
mod context;
mod database;
mod editing;
mod folder;
mod lone_hub;
mod options;
mod setup;

pub use backup::{back_up, restore};
pub(crate) use database::open_to_read;
pub(crate) use folder::{ADMIN_ADDRESS, ADMIN_TOKEN, Folder};
pub use lone_hub::LoneHub;
pub use setup::Setup;

use crate::admin::{self, Subject};
use crate::troop::saved_bot_name;
use crate::{Connection, Error, Host, SqlStore, Troop};
use certificate::Certificate;
use context::{AdminContext, AdminWorker};
use database::{Whereabouts, check_game, open_to_serve};
use editing::MapKeeper;
use options::Options;
use ravelin_hub::{HubClient, Invite, ReservedSeat};
use ravelin_net::TicketKey;
use ravelin_server::saves::OpenError;
use ravelin_server::{QuicServer, Server};
use ravelin_sim::{Game, Name};
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::sync::Arc;
use std::time::SystemTime;
use tokio::runtime::Runtime;

/// The game's id of a world that is a map's editor.
const EDITOR: &str = "editor";

/// A running hub and world. Dropping it saves and stops them.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// let mut setup = ravelin::Setup::new(folder.path());
/// setup.seed = Some(42);
/// let mut service = ravelin::Service::start(ravelin::sandbox(), &setup)?;
/// println!("Join with {}", service.invite());
/// assert_eq!(service.command("save")?, Ok("saved".to_owned()));
/// service.stop()?;
/// # Ok::<(), ravelin::Error>(())
/// ```
#[doc(alias = "DedicatedServer")]
pub struct Service {
    host: Host,
    store: SqlStore,
    world: String,
    dashboard: Option<String>,
    worker: AdminWorker,
    map_keeper: Option<MapKeeper>,
    /// After all that uses it.
    runtime: Runtime,
}

impl Service {
    /// Opens the folder, or makes it with its keys and settings, and starts serving.
    pub fn start(mut game: Game, setup: &Setup) -> Result<Self, Error> {
        let setup = &editing::own_setup(setup);
        let folder = Folder::lock(setup)?;
        let options = Options::of(&folder, setup)?;
        let edited = editing::open(&mut game, setup, &options)?;
        options.change_rules(&mut game)?;
        let (listener, socket) = bind(setup.listen, setup.has_hub)?;
        let address = socket.local_addr().map_err(Error::doing("listen"))?;
        let certificate = Certificate::open(&folder, &options, address)?;
        let mut settings = options.settings();
        settings.relief =
            setup.terrain.as_ref().map(|file| file.read().map(Into::into)).transpose()?;

        let runtime = runtime()?;
        let database = runtime.block_on(open_to_serve(&folder, &options, setup))?;
        Options::keep(&folder, setup)?;
        let world = options.world.to_string();
        let game_id = if edited.is_some() { EDITOR.to_owned() } else { game.content().game_id() };
        // An editor's world is made afresh each time, whatever game's map it has.
        if edited.is_none() {
            runtime.block_on(check_game(&database, &world, &game_id))?;
        }
        let has_run = folder.file(folder::KEEPER).exists();
        let mut keeper = folder.secret(folder::KEEPER)?;
        let is_shared = options.postgres_url().is_some();
        if is_shared {
            // A copy of the folder must not take the world from the server that runs on this one.
            let path = setup.data.canonicalize().map_err(Error::doing("find the data folder"))?;
            keeper += &path.to_string_lossy();
        }
        let mut store = SqlStore::new(database.clone(), runtime.handle().clone(), &world, &keeper);
        let key = TicketKey::generate();
        let mut quic =
            QuicServer::new(Server::open(game.clone(), settings, &mut store, key.clone())?, None)?;
        let capacity = quic.server.settings().max_players;
        runtime.block_on(Whereabouts::remember(&folder, &options, &database, Some(&world)))?;
        if !quic.server.is_new() && (setup.seed.is_some() || setup.terrain.is_some()) {
            tracing::warn!("this world exists already, so it keeps its own seed and terrain");
        }
        if quic.server.is_new() && has_run && edited.is_none() {
            let place = if is_shared { "the PostgreSQL database" } else { folder::DATABASE };
            tracing::warn!("STARTING A NEW WORLD: {place} has no save of one named \"{world}\"");
        }

        // Players who come through another hub cannot take this world to be where that hub is.
        let is_elsewhere = !setup.has_hub || is_shared && options.address.0.is_some();
        let listed = if is_elsewhere { certificate.invite().address() } else { String::new() };
        let secret =
            (!options.open_signup).then(|| folder.secret(folder::INVITE_SECRET)).transpose()?;
        let mut rules = options.rules(&game, setup, secret)?;
        rules.game.clone_from(&game_id);
        let tls = setup.has_hub.then(|| certificate.serve(&database, &runtime)).transpose()?;
        let context = AdminContext::new(
            database,
            rules,
            folder,
            options,
            certificate,
            runtime.handle(),
            Some(&world),
        );
        let worker = AdminWorker::start(context)?;
        console::register(quic.server.console(), &worker, setup.has_hub);
        console::register_for_world(quic.server.console(), &worker);
        let admin = setup
            .admin_listen
            .map(|address| admin::AdminListener::open(address, &worker.context.folder))
            .transpose()?;
        let for_browsers = quic.browser_certificates();
        let fingerprints = for_browsers.renew(now_s() as u64)?;
        store
            .advertise(&key, quic.fingerprint, fingerprints, capacity, listed, game_id)
            .map_err(OpenError::from)?;
        runtime.spawn(browsers::keep_renewing(for_browsers, fingerprints, store.clone()));
        let (to_keeper, map_writes) = std::sync::mpsc::channel();
        let host = Host::run(quic, socket, Some(store.clone()), Some(to_keeper))?;

        if let Some((listener, tls)) = listener.zip(tls) {
            runtime.spawn(worker.context.hub.clone().serve(adopt(&runtime, listener)?, tls));
        }
        let dashboard = admin
            .map(|listener| listener.serve(&runtime, Subject::World(world.clone(), host.remote())))
            .transpose()?;
        let map_keeper = edited
            .map(|files| MapKeeper::start(files, game, host.remote(), map_writes))
            .transpose()?;
        Ok(Self { host, store, world, dashboard, worker, map_keeper, runtime })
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
        self.worker.context.invite()
    }

    /// Whether its hub has the game for browsers, so that [`Invite::link`] opens in one.
    pub fn serves_browsers(&self) -> bool {
        self.worker.context.hub.rules().web.is_some()
    }

    /// The link to its dashboard, with the admin token in it.
    pub fn dashboard(&self) -> Option<&str> {
        self.dashboard.as_deref()
    }

    /// Runs a console line as the operator. The inner result is its answer, or why it was not done.
    pub fn command(&self, line: &str) -> Result<Result<String, String>, Error> {
        self.host.command(line)
    }

    /// A login with no password, for whoever plays on this machine. The account is made on first use, and
    /// is an admin. One that anyone else has made is refused.
    #[doc(hidden)]
    pub fn own_login(&self, name: &Name) -> Result<HubClient, Error> {
        self.worker.context.log_in_locally(name, true, self.host.local_address())
    }

    /// No bots yet. Each will have an account with no password, and a character that is saved.
    pub fn troop(&self, game: Game) -> Troop {
        let context = Arc::downgrade(&self.worker.context);
        let world = self.world.clone();
        let local = self.host.local_address();
        Troop::start(move |number| {
            let name = saved_bot_name(number);
            let mut login =
                context.upgrade().ok_or(Error::Stopped)?.log_in_locally(&name, false, local)?;
            let ReservedSeat { ticket, certificate, .. } = login.reserve(&world)?;
            let client =
                ravelin_client::Client::new(game.clone(), name).with_ticket(ticket, certificate);
            Connection::open(client, local, Default::default())
        })
    }

    /// Saves and stops. An error says why the last save was not made.
    pub fn stop(&mut self) -> Result<(), Error> {
        if self.host.is_running() {
            let stopped = self.host.stop();
            let kept = self.map_keeper.take().map_or(Ok(()), MapKeeper::finish);
            self.worker.stop();
            kept.and(stopped)?;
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

/// Tries all that a start needs short of a world: the settings, the files that they name, the ports
/// and the database. It leaves nothing open.
pub(crate) fn check(setup: &Setup, game: &Game) -> Result<(), Error> {
    let folder = Folder::lock(setup)?;
    let options = Options::of(&folder, setup)?;
    options.change_rules(&mut game.clone())?;
    options.rules(game, setup, None)?;
    let _ports = bind(setup.listen, setup.has_hub)?;
    Certificate::open(&folder, &options, setup.listen)?;
    if let Some(terrain) = &setup.terrain {
        terrain.read()?;
    }
    if let Some(address) = setup.admin_listen {
        admin::AdminListener::open(address, &folder)?;
    }
    runtime()?.block_on(async {
        open_to_serve(&folder, &options, setup).await?.close().await;
        Ok(())
    })
}

/// The seconds since 1970, by this machine's clock.
fn now_s() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64
}

pub(crate) fn runtime() -> Result<Runtime, Error> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder
        .worker_threads(1)
        .thread_name("hub")
        .enable_all()
        .build()
        .map_err(Error::doing("start the hub's thread"))
}

pub(crate) fn adopt(
    runtime: &Runtime,
    listener: TcpListener,
) -> Result<tokio::net::TcpListener, Error> {
    let _within = runtime.enter();
    listener
        .set_nonblocking(true)
        .and_then(|()| tokio::net::TcpListener::from_std(listener))
        .map_err(Error::doing("listen"))
}

pub(crate) fn listen(address: SocketAddr) -> Result<TcpListener, Error> {
    crate::listen::tcp(address).map_err(Error::doing(format!("listen on TCP {address}")))
}

/// One port number for both. A number that the system picks for one may be taken for the other.
fn bind(address: SocketAddr, has_hub: bool) -> Result<(Option<TcpListener>, UdpSocket), Error> {
    let attempt = || {
        let socket = Host::bind(address)?;
        let bound = socket.local_addr().map_err(Error::doing("listen"))?;
        Ok((has_hub.then(|| listen(bound)).transpose()?, socket))
    };
    (0..if address.port() == 0 { 20 } else { 0 })
        .find_map(|_| attempt().ok())
        .map_or_else(attempt, Ok)
}
