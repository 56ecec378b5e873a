//! The connection, and the server inside this process if there is one. Local play goes through the
//! same server and protocol as remote play.

use crate::Frame;
use crate::camera::Rig;
use crate::controls::Pilot;
use crate::options::Options;
use bevy::prelude::*;
use ravelin::client::{Client, News, Session};
use ravelin::lab::Link;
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
    _host: Option<Host>,
}

/// What happened in this frame.
#[derive(Resource, Default, Deref)]
pub(crate) struct Tidings(Vec<News>);

impl Net {
    /// Returns once the server has let the player in.
    pub fn start(game: Game, options: &Options) -> Result<Self, Box<dyn Error>> {
        let (host, server) = match &options.connect {
            Some(address) => (None, ravelin::resolve(address)?),
            None => host(game.clone(), options).map(|(host, address)| (Some(host), address))?,
        };
        let guest = || format!("guest-{}", std::process::id() % 10_000).parse();
        let client = Client::new(game, options.name.clone().map_or_else(guest, Ok)?).with_news();
        let extra = Link::new(options.lag.into(), 0.0, options.loss);
        let mut connection = Connection::open(client, server, extra)?;
        // The handshake and the hello both time out, so this ends.
        while connection.client().session().is_none() {
            connection.update(|session| session.controls());
            connection.failure().map_or(Ok(()), Err)?;
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(Self { connection, _host: host })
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
    let host = match options.practice {
        true => Host::start(ravelin::practice(game), Settings::flat(options.seed), listen)?,
        false => Host::start(game, Settings::rolling(options.seed), listen)?,
    };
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
    mut net: ResMut<Net>,
    mut pilot: ResMut<Pilot>,
    rig: Res<Rig>,
    mut tidings: ResMut<Tidings>,
) {
    if net.connection.failure().is_none() {
        pilot.use_tools(net.session_mut(), &rig);
    }
    net.connection.update(|session| {
        pilot.use_tools(session, &rig);
        pilot.next_controls()
    });
    tidings.0 = net.session_mut().take_news();
}
