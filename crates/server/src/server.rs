//! The server's state, and its tick as a table of contents.

use crate::admission::Lobby;
use crate::chat::Chat;
use crate::console::{Console, Countdown, Reply};
use crate::debris::Debris;
use crate::departures::Departures;
use crate::load::Load;
use crate::meter::Meter;
use crate::parties::Parties;
use crate::profiles::Profiles;
use crate::replication::Replication;
use crate::saves::{MemoryDatabase, Saves};
use crate::session::Session;
use crate::state::SharedState;
use crate::streaming::Library;
use crate::{SessionStats, Settings, Totals};
use ravelin_net::{
    Arrival, LOGGED_OUT, LinkStats, Notice, Outgoing, Packed, Peer, Request, Workers, append,
};
use ravelin_sim::console::SyntaxError;
use ravelin_sim::{CharacterId, Game, Realm, Refusal};
use std::collections::BTreeMap;
use std::time::Duration;

type Order = Box<dyn FnOnce(&mut Realm) -> Result<(), Refusal> + Send>;

/// One world and its players.
pub struct Server {
    pub(crate) realm: Realm,
    pub(crate) settings: Settings,
    pub(crate) lobby: Lobby,
    pub(crate) sessions: BTreeMap<Peer, Session>,
    pub(crate) departures: Departures,
    pub(crate) parties: Parties,
    pub(crate) profiles: Profiles,
    pub(crate) chat: Chat,
    pub(crate) shared_state: SharedState,
    pub(crate) console: Console<Self>,
    pub(crate) countdown: Countdown,
    /// Each `save` command waits for the commit of that number.
    pub(crate) awaited_saves: Vec<(u64, Reply)>,
    pub(crate) meter: Meter,
    pub(crate) saves: Saves,
    /// Whether its store had no world when it started.
    pub(crate) is_new: bool,
    pub(crate) library: Library,
    /// Encoded notices of who came, went and spoke in this tick.
    pub(crate) roster_news: Vec<u8>,
    pub(crate) outbox: Vec<Outgoing>,
    pub(crate) debris: Debris,
    pub(crate) replication: Replication,
    pub(crate) load: Load,
    pub(crate) workers: Workers,
    orders: Vec<Order>,
    pub(crate) totals: Totals,
    timer: Box<dyn Fn() -> Duration + Send>,
}

impl Server {
    /// A server with an untouched world that is not saved, and that anyone may join under any name.
    /// See [`open`](Self::open) for one that lasts.
    #[doc(hidden)]
    pub fn new(game: Game, settings: Settings) -> Self {
        game.content().prepare();
        let realm = match settings.relief.clone() {
            Some(relief) => Realm::on_relief(game, relief, settings.seed, settings.first_tick),
            None => {
                Realm::starting_at(game, settings.generator, settings.seed, settings.first_tick)
            }
        };
        Self {
            console: Console::of(realm.game()),
            realm,
            replication: Replication::default(),
            load: Load::default(),
            workers: Workers::new(settings.threads),
            settings,
            lobby: Lobby::default(),
            sessions: BTreeMap::new(),
            departures: Departures::default(),
            parties: Parties::default(),
            profiles: Profiles::default(),
            chat: Chat::default(),
            shared_state: SharedState::default(),
            countdown: Countdown::default(),
            awaited_saves: Vec::new(),
            meter: Meter::default(),
            saves: Saves::inline(MemoryDatabase::default().store("")),
            is_new: true,
            library: Library::default(),
            roster_news: Vec::new(),
            outbox: Vec::new(),
            debris: Debris::default(),
            orders: Vec::new(),
            totals: Totals::default(),
            timer: Box::new(Duration::default),
        }
    }

    /// The game that it runs.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    /// Whether it made its world, as opposed to finding it in a store.
    #[doc(hidden)]
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// Its settings.
    #[doc(hidden)]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Its running totals.
    #[doc(hidden)]
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// The running totals of the connection that plays a character.
    #[doc(hidden)]
    pub fn session_stats(&self, character: CharacterId) -> Option<SessionStats> {
        self.sessions().find(|it| it.0 == character).map(|it| it.1)
    }

    /// The same for every connection that plays one.
    #[doc(hidden)]
    pub fn sessions(&self) -> impl Iterator<Item = (CharacterId, SessionStats)> + '_ {
        self.sessions.values().map(|it| (it.character, it.stats()))
    }

    /// Lends it a clock, for [`Totals`] alone.
    #[doc(hidden)]
    pub fn lend_timer(&mut self, timer: impl Fn() -> Duration + Send + 'static) {
        self.timer = Box::new(timer);
    }

    /// Reads a console line, to run at the start of the next tick.
    #[doc(hidden)]
    pub fn command(&mut self, line: &str) -> Result<(), SyntaxError> {
        let order = self.realm.game().read_command(line)?;
        self.order(|realm| order.run(realm, None).map(drop));
        Ok(())
    }

    /// Runs any code as a command, at the start of the next tick.
    pub fn order(
        &mut self,
        order: impl FnOnce(&mut Realm) -> Result<(), Refusal> + Send + 'static,
    ) {
        self.orders.push(Box::new(order));
    }

    /// Takes on another game's content, and sends it to the clients. The abilities and the types
    /// of state must be the same. If it lacks something that is in use, nothing changes.
    pub fn reload(&mut self, game: Game) -> Result<(), Refusal> {
        let old = self.realm.game();
        let same_state = game.world_state().is_like(old.world_state())
            && game.character_state().is_like(old.character_state());
        if game.fingerprint() != old.fingerprint() || !same_state {
            return Err(Refusal::because("Only content can be reloaded, not abilities or state"));
        }
        self.realm.reload(game)?;
        self.realm.content().prepare();
        self.debris = Debris::default();
        self.library.forget_snapshots();
        self.replication.bulletins.iter_mut().for_each(|it| it.effects.clear());
        let notice = Notice::Content(Packed::new(&self.realm.content().files()));
        for session in self.sessions.values_mut() {
            append(&mut session.notices, &notice);
            session.stream.restart();
            session.told.forget_content();
        }
        Ok(())
    }

    /// Takes something from the network.
    #[doc(hidden)]
    pub fn handle(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::Connected(peer) => self.lobby.enter(peer, self.realm.now()),
            Arrival::Message(peer, channel, bytes) => {
                let outcome = match self.sessions.get_mut(&peer) {
                    Some(session) => session.receive(channel, &bytes),
                    None => self.admit(peer, channel, &bytes).map(|()| None),
                };
                match outcome {
                    Ok(Some(Request::LogOut)) => self.log_out(peer, LOGGED_OUT),
                    Ok(Some(Request::Chat(text))) => self.chat(peer, &text),
                    Ok(Some(Request::Message(parcel))) => self.receive_mail(peer, &parcel),
                    Ok(_) => {}
                    Err(reason) => self.disconnect(peer, &reason),
                }
            }
            Arrival::Closed(peer, reason) => _ = self.forget(peer, &reason),
        }
    }

    /// Takes the latest measurements of a connection.
    #[doc(hidden)]
    pub fn measure(&mut self, peer: Peer, link: LinkStats) {
        if let Some(session) = self.sessions.get_mut(&peer) {
            session.link = link;
            if let Some(character) = self.realm.character_mut(session.character) {
                character.rtt = link.rtt;
            }
        }
    }

    /// Runs one tick.
    #[doc(hidden)]
    pub fn tick(&mut self) {
        let mut started = (self.timer)();
        let mut lap = |timer: &dyn Fn() -> Duration| {
            let now = timer();
            now - std::mem::replace(&mut started, now)
        };
        self.realm.begin_tick();
        for order in self.orders.drain(..) {
            self.totals.refused += u64::from(order(&mut self.realm).is_err());
        }
        self.answer_saves();
        self.count_down();
        self.pass_answers_on();
        self.usher();
        self.see_off();
        self.tell_parties();
        let steps =
            self.sessions.values_mut().filter_map(|it| it.run_inputs(&mut self.realm)).collect();
        self.realm.run_steps(steps, |all| self.workers.each(all, |step, ()| step.take()));
        self.totals.playing += lap(&self.timer);
        self.debris.step(&mut self.realm);
        self.totals.falling += lap(&self.timer);
        let verdicts = self.realm.end_tick();
        self.totals.simulating += lap(&self.timer);
        self.share_state();
        self.send_mail();
        self.replicate(verdicts);
        self.totals.replicating += lap(&self.timer);
        self.save();
        self.totals.saving += lap(&self.timer);
    }

    /// Takes what it has for the network.
    #[doc(hidden)]
    pub fn drain(&mut self) -> impl Iterator<Item = Outgoing> + '_ {
        self.outbox.drain(..)
    }
}
