//! The connection, and the server inside this process if there is one. Local play goes through the
//! same server and protocol as remote play.

use crate::Frame;
use crate::camera::Rig;
use crate::controls::Pilot;
use crate::options::Options;
use bevy::prelude::*;
use ravelin::client::{Client, News, Session};
use ravelin::lab::Link;
use ravelin::sim::Name;
use ravelin::sim::world::Overlay;
use ravelin::{Connection, Game, Host, Settings};
use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Tidings>().add_systems(Update, exchange.in_set(Frame::Exchange));
}

#[derive(Resource)]
pub(crate) struct Net {
    pub connection: Connection,
    /// After the connection, so that the player leaves before the server stops.
    pub host: Option<Host>,
    invitation: Invitation,
}

/// All that it takes to join.
struct Invitation {
    game: Game,
    name: Name,
    server: SocketAddr,
    extra: Link,
}

impl Invitation {
    /// Returns once the server has let the player in. The handshake and the hello both time out.
    fn accept(&self) -> Result<Connection, Box<dyn Error>> {
        let client = Client::new(self.game.clone(), self.name.clone()).with_news();
        let mut connection = Connection::open(client, self.server, self.extra)?;
        while connection.client().session().is_none() {
            std::thread::sleep(Duration::from_millis(2));
            connection.update(|session| session.controls());
            connection.failure().map_or(Ok(()), Err)?;
        }
        Ok(connection)
    }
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

impl Net {
    pub fn start(game: Game, options: &Options) -> Result<Self, Box<dyn Error>> {
        let (host, server) = match &options.connect {
            Some(address) => (None, ravelin::resolve(address)?),
            None => host(game.clone(), options).map(|(host, address)| (Some(host), address))?,
        };
        let guest = || format!("guest-{}", std::process::id() % 10_000).parse();
        let (name, extra) = (
            options.name.clone().map_or_else(guest, Ok)?,
            Link::new(options.lag.into(), 0.0, options.loss),
        );
        let invitation = Invitation { game, name, server, extra };
        Ok(Self { connection: invitation.accept()?, host, invitation })
    }

    /// Joins again, as the same character.
    pub fn rejoin(&mut self) -> Result<(), Box<dyn Error>> {
        self.invitation.accept().map(|connection| self.connection = connection)
    }

    pub fn session(&self) -> &Session {
        self.connection.client().session().expect("`start` waits for one")
    }

    fn session_mut(&mut self) -> &mut Session {
        self.connection.client_mut().session_mut().expect("`start` waits for one")
    }
}

/// Starts a server, and returns it with the address at which this machine reaches it.
fn host(game: Game, options: &Options) -> Result<(Host, SocketAddr), ravelin::Error> {
    let listen = ravelin::resolve(options.listen.as_deref().unwrap_or("127.0.0.1:0"))?;
    let settings = if options.practice { Settings::flat } else { Settings::rolling };
    let mut settings = settings(options.seed);
    settings.relief = options.terrain.as_ref().map(|it| it.read()).transpose()?.map(Into::into);
    let host = Host::start(game, settings, listen)?;
    let mut address = host.address();
    println!("listening on {address}");
    match address {
        SocketAddr::V4(_) if address.ip().is_unspecified() => {
            address.set_ip(Ipv4Addr::LOCALHOST.into())
        }
        SocketAddr::V6(_) if address.ip().is_unspecified() => {
            address.set_ip(Ipv6Addr::LOCALHOST.into())
        }
        _ => {}
    }
    Ok((host, address))
}

fn exchange(
    (mut net, mut pilot, rig): (ResMut<Net>, ResMut<Pilot>, Res<Rig>),
    mut tidings: ResMut<Tidings>,
    (mut predicted, mut gave_up): (Local<Overlay>, Local<bool>),
) {
    if net.connection.failure().is_none() {
        pilot.use_tools(net.session_mut(), &rig);
    }
    net.connection.update(|session| {
        pilot.use_tools(session, &rig);
        pilot.next_controls()
    });
    // A window that was frozen for long has timed out, and its own server is still there.
    if net.host.is_some() && net.connection.failure().is_some() && !*gave_up {
        *gave_up = net.rejoin().is_err();
    }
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
