//! The connection, and the server inside this process if there is one. Local play goes through the
//! same server and protocol as remote play.

mod way;

pub(crate) use way::{Account, Way};

use crate::Frame;
use crate::camera::Rig;
use crate::controls::Pilot;
use crate::options::Options;
use crate::task::Failure;
use bevy::prelude::*;
use ravelin::client::{News, Session};
use ravelin::lab::{Habit, Link};
use ravelin::sim::world::Overlay;
use ravelin::{Connection, Game, Troop};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Tidings>().add_systems(Update, exchange.in_set(Frame::Exchange));
}

/// It exists while the player is in a world.
#[derive(Resource)]
pub(crate) struct Net {
    pub connection: Connection,
    /// Only if the server is in this process.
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
    pub fn join(game: Game, options: &Options, way: Way) -> Result<Self, Failure> {
        let extra = Link::new(options.lag.into(), 0.0, options.loss);
        let connection = way.connect(&game, extra)?;
        let troop = match &way {
            Way::Guest(.., host) => host.as_ref().map(|it| it.troop(game.clone())),
            Way::Member(.., service) => service.as_ref().map(|it| it.troop(game.clone())),
        };
        troop.iter().for_each(|it| it.set(options.bots, options.bot_skill));
        let bots = troop.map(|troop| Bots { troop, count: options.bots, skill: options.bot_skill });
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
