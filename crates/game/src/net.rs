//! The connection, and the server inside this process if there is one. Local play goes through the
//! same server and protocol as remote play.

use crate::Frame;
use crate::camera::Rig;
use crate::controls::Pilot;
use crate::options::Options;
use crate::task::Failure;
use bevy::prelude::*;
use ravelin::client::{Client, News, Session};
use ravelin::hub::HubClient;
use ravelin::lab::{Habit, Link};
use ravelin::sim::Name;
use ravelin::sim::world::Overlay;
use ravelin::{Connection, Game, Host, Service, Settings, Setup, Troop};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Tidings>().add_systems(Update, exchange.in_set(Frame::Exchange));
}

/// It exists while the player is in a world.
#[derive(Resource)]
pub(crate) struct Net {
    pub connection: Connection,
    /// Where the server is in this process.
    pub bots: Option<Bots>,
    /// After the connection, so that the player leaves before a server of their own stops.
    pub way: Way,
    game: Game,
    extra: Link,
    /// Whether it has joined its own server again since the last frame that went well.
    rejoined: bool,
}

pub(crate) struct Bots {
    pub troop: Troop,
    pub count: u16,
    pub skill: Habit,
}

impl Bots {
    pub const MOST: u16 = 20;
}

/// A login, which tasks share because any call may refresh it.
pub(crate) type Account = Arc<Mutex<HubClient>>;

/// How the player got in.
pub(crate) enum Way {
    /// Under a name, to a world that is not saved.
    Guest(Name, SocketAddr, Option<Host>),
    /// With an account, to a listed server.
    Member(Account, String, Option<Box<Service>>),
}

/// What happened in this frame, as the server said it or as it was predicted or taken back.
#[derive(Resource, Default, Deref)]
pub(crate) struct Tidings(Vec<News>);

impl Tidings {
    /// Whether everything that was drawn is out of date.
    pub fn restarted(&self) -> bool {
        matches!(self.0.first(), Some(News::Restarted))
    }
}

impl Way {
    /// A practice world in this process.
    pub fn practice(game: &Game, options: &Options, name: Name) -> Result<Self, Failure> {
        let mut settings = Settings::flat(options.seed.unwrap_or(1));
        settings.relief = options.terrain.as_ref().map(|it| it.read()).transpose()?.map(Into::into);
        let host = Host::start(
            game.clone(),
            settings,
            ravelin::resolve(options.listen.as_deref().unwrap_or("127.0.0.1:0"))?,
        )?;
        println!("listening on {}", host.address());
        Ok(Self::Guest(name, host.local_address(), Some(host)))
    }

    /// The saved world on this machine, which others can join if it listens anywhere.
    pub fn own_world(
        game: &Game,
        options: &Options,
        name: &Name,
        listen: Option<&str>,
    ) -> Result<Self, Failure> {
        let data = options.data.clone().map_or_else(|| ravelin::usual_data_dir("world"), Ok)?;
        let mut setup = Setup::new(data, ravelin::resolve(listen.unwrap_or("127.0.0.1:0"))?);
        (setup.seed, setup.terrain) = (options.seed, options.terrain.clone());
        let service = Service::start(game.clone(), &setup)?;
        println!("listening on {}", service.host().address());
        if listen.is_some() {
            println!("invite: {}", service.invite());
        }
        Ok(Self::Member(
            Mutex::new(service.own_login(name)?).into(),
            service.world().to_owned(),
            Some(service.into()),
        ))
    }

    /// The server in this process, if there is one.
    pub fn host(&self) -> Option<&Host> {
        match self {
            Self::Guest(.., host) => host.as_ref(),
            Self::Member(.., service) => service.as_ref().map(|it| it.host()),
        }
    }

    /// Returns once the server has let the player in. Every step times out.
    fn connect(&self, game: &Game, extra: Link) -> Result<Connection, Failure> {
        let mut connection = match self {
            Self::Guest(name, server, _) => Connection::open(
                Client::new(game.clone(), name.clone()).with_news(),
                *server,
                extra,
            )?,
            Self::Member(account, server, _) => {
                let mut hub = account.lock().map_err(|it| it.to_string())?;
                Connection::reserve(game.clone(), &mut hub, server, extra, Client::with_news)?
            }
        };
        connection.wait_until(|client| client.session().is_some())?;
        Ok(connection)
    }
}

impl Net {
    pub fn join(game: Game, options: &Options, way: Way) -> Result<Self, Failure> {
        let extra = Link::new(options.lag.into(), 0.0, options.loss);
        let connection = way.connect(&game, extra)?;
        let troop = match &way {
            Way::Guest(.., host) => host.as_ref().map(|it| it.troop(game.clone())),
            Way::Member(.., service) => service.as_ref().map(|it| it.troop(game.clone())),
        };
        troop.iter().for_each(|it| it.set(options.bots, options.skill));
        let bots = troop.map(|troop| Bots { troop, count: options.bots, skill: options.skill });
        Ok(Self { connection, bots, way, game, extra, rejoined: false })
    }

    pub fn session(&self) -> &Session {
        self.connection.client().session().expect("`join` waits for one")
    }

    pub fn session_mut(&mut self) -> &mut Session {
        self.connection.client_mut().session_mut().expect("`join` waits for one")
    }

    /// A window that was frozen for long has timed out, and its own server is still there.
    fn rejoin_after_freeze(&mut self) {
        let timed_out = self.connection.client().ended() == Some("no answer");
        let may_try = !std::mem::replace(&mut self.rejoined, timed_out)
            && !self.connection.client().is_logging_out();
        if timed_out
            && may_try
            && self.way.host().is_some()
            && let Ok(connection) = self.way.connect(&self.game, self.extra)
        {
            self.connection = connection;
        }
    }
}

fn exchange(
    (mut net, mut pilot, rig): (ResMut<Net>, ResMut<Pilot>, Res<Rig>),
    mut tidings: ResMut<Tidings>,
    mut predicted: Local<Overlay>,
) {
    if net.connection.failure().is_none() && !net.connection.client().is_logging_out() {
        pilot.use_tools(net.session_mut(), &rig);
    }
    net.connection.update(|session| {
        pilot.use_tools(session, &rig);
        let controls = pilot.next_controls();
        pilot.tools.steer(session, controls)
    });
    net.rejoin_after_freeze();
    tidings.0 = net.session_mut().take_news();

    let overlay = net.session().overlay();
    if *predicted != *overlay {
        tidings.0.extend(predicted.items().chain(overlay.items()).map(|(pos, _)| News::Item(pos)));
        tidings.0.extend(
            predicted.scenery().chain(overlay.scenery()).map(|(plot, _)| News::Scenery(plot)),
        );
        predicted.clone_from(overlay);
    }
}
