//! The server's parts, and the order in which they run.
//!
//! This module and its children hold no rules of their own. They pass what one part returns to the
//! next, and offer the methods that hosts call.

mod commands;
mod connections;
mod monitoring;
mod saving;

use crate::Settings;
use crate::admission::Lobby;
use crate::assets;
use crate::chat::Chat;
use crate::console::{Console, Role};
use crate::debris::Debris;
use crate::departures::Departures;
use crate::faults::FaultLog;
use crate::load::Load;
use crate::mail;
use crate::meter::{Meter, Phase};
use crate::orders::Orders;
use crate::parties::Parties;
use crate::profiles::Profiles;
use crate::replication::Replication;
use crate::roster::Roster;
use crate::saves::Saves;
use crate::sessions::Sessions;
use crate::shutdown::{Countdown, CountdownEvent, Shutdown};
use crate::state::SharedState;
use crate::streaming::ChunkCache;
use ravelin_net::{CloseReason, Notice, Outgoing};
use ravelin_sim::world::Generator;
use ravelin_sim::{Game, PlayerId, Realm, Refusal, Workers};

/// One world and its players.
///
/// A host gives it messages with [`handle`](Self::handle), calls [`tick`](Self::tick) 60 times a
/// second, and sends what [`drain`](Self::drain) returns.
pub struct Server {
    settings: Settings,
    workers: Workers,

    // The world.
    realm: Realm,
    debris: Debris,
    saves: Saves,
    /// How often the world had been reset when the clients last heard.
    resets_told: u64,
    is_paused: bool,

    // Its players, from arriving to leaving.
    lobby: Lobby,
    roster: Roster,
    sessions: Sessions,
    departures: Departures,
    parties: Parties,
    profiles: Profiles,

    // What they are sent.
    chat: Chat,
    shared_state: SharedState,
    chunks: ChunkCache,
    replication: Replication,
    outbox: Vec<Outgoing>,

    // What an operator does and sees.
    console: Console<Self>,
    /// The game whose commands the console has.
    commanded_game: Option<std::sync::Arc<Game>>,
    orders: Orders,
    countdown: Countdown,
    shutdown: Shutdown,
    meter: Meter,
    load: Load,
    faults: FaultLog,
}

impl Server {
    /// A server with an untouched world that is not saved, and that anyone may join under any name.
    pub fn new(game: Game, settings: Settings) -> Self {
        Self::around(Self::new_realm(game, &settings), settings)
    }

    fn new_realm(game: Game, settings: &Settings) -> Realm {
        let &Settings { seed, salt, first_tick, .. } = settings;
        let generator = match settings.relief {
            Some(_) => Generator::Imported { seed },
            None => settings.generator,
        };
        Realm::untouched(game, generator, settings.relief.clone(), seed, salt, first_tick)
    }

    fn around(mut realm: Realm, mut settings: Settings) -> Self {
        settings.max_players = settings.max_players.min(realm.content().most_players());
        realm.content().prepare();
        realm.set_secret(ravelin_net::random_bytes());
        let workers = Workers::new(settings.threads);
        realm.set_workers(workers);
        realm.start();
        let mut server = Self {
            console: commands::own_console(),
            commanded_game: None,
            workers,
            settings,
            resets_told: realm.reset_count(),
            is_paused: false,
            realm,
            debris: Debris::default(),
            saves: Saves::in_memory(),
            lobby: Lobby::for_guests(),
            roster: Roster::default(),
            sessions: Sessions::default(),
            departures: Departures::default(),
            parties: Parties::default(),
            profiles: Profiles::default(),
            chat: Chat::new(),
            shared_state: SharedState::default(),
            chunks: ChunkCache::default(),
            replication: Replication::default(),
            outbox: Vec::new(),
            orders: Orders::default(),
            countdown: Countdown::default(),
            shutdown: Shutdown::default(),
            meter: Meter::new(),
            load: Load::default(),
            faults: FaultLog::default(),
        };
        server.follow_games_commands();
        server.report_faults();
        server
    }

    /// Runs one tick: commands, arrivals and departures, players' inputs, debris, the rest of the
    /// world, the clients' messages, and saving.
    pub fn tick(&mut self) {
        if self.is_paused
            && self.sessions.peers().len() == 1
            && !self.lobby.has_applicants()
            && !self.is_stopping()
        {
            return;
        }
        self.meter.begin_tick();
        self.realm.begin_tick();
        let is_stopping = self.is_stopping();
        let refused = self.orders.run(&mut self.realm, &mut self.saves, is_stopping);
        self.meter.count_refused(refused);
        self.saves.answer_waiting_commands();
        self.count_down();
        self.chat.deliver(&mut self.sessions);
        self.admit_waiting();
        self.finish_logouts();
        self.parties.step(&mut self.realm, &self.roster, &mut self.sessions);
        self.sessions.run_inputs(&mut self.realm);
        self.meter.end_phase(Phase::Playing);

        self.debris.step(&mut self.realm);
        self.meter.end_phase(Phase::Falling);

        let verdicts = self.realm.end_tick();
        self.follow_resets();
        for pos in self.realm.take_wanted_chunks() {
            self.chunks.request_load(pos);
        }
        self.follow_games_commands();
        self.report_faults();
        self.meter.end_phase(Phase::Simulating);

        self.shared_state.send_changes(&self.realm, &mut self.sessions);
        for (peer, reason) in
            mail::send(&mut self.realm, &mut self.sessions, &mut self.chat, &mut self.roster)
        {
            self.log_out(peer, reason);
        }
        let moving_props = self.debris.moving();
        let refused = self.replication.record(
            &mut self.realm,
            &mut self.roster,
            verdicts,
            moving_props,
            self.workers,
        );
        self.meter.count_refused(refused);
        self.chunks.take_changes(self.realm.world_mut());
        let shed = self.replication.send_turns(
            &mut self.realm,
            &mut self.sessions,
            &mut self.chunks,
            &self.load,
            self.workers,
            &mut self.outbox,
        );
        self.meter.count_shed(shed);
        assets::send(&self.realm, &mut self.sessions, &mut self.outbox);
        self.meter.end_phase(Phase::Replicating);

        self.save();
        self.meter.end_phase(Phase::Saving);
    }

    /// Stops its clock for a player who is alone, or starts that again. It runs anyway while
    /// anyone else is there or is joining, and once it is told to stop.
    #[doc(hidden)]
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// The game that it runs.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    /// The settings that it was started with.
    #[doc(hidden)]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Runs any code as a command, at the start of the next tick.
    pub fn order(
        &mut self,
        order: impl FnOnce(&mut Realm) -> Result<(), Refusal> + Send + 'static,
    ) {
        self.orders.add_code(Box::new(order));
    }

    /// Names the player in whose own window it runs. They are an admin. They never linger after a
    /// fight, because the world stops when they go.
    #[doc(hidden)]
    pub fn set_host(&mut self, player: PlayerId) {
        self.profiles.host = Some(player);
        self.profiles.mark_roles(&mut self.realm);
    }

    /// The mistakes of the game's own code that have not been taken, such as its panics.
    #[doc(hidden)]
    pub fn faults(&self) -> &[String] {
        self.faults.untaken()
    }

    /// Takes the mistakes of the game's own code since the last call, 64 at most. They
    /// are logged too.
    pub fn take_faults(&mut self) -> Vec<String> {
        self.faults.take()
    }

    /// How many commands have yet to finish.
    #[doc(hidden)]
    pub fn waiting_commands(&self) -> usize {
        self.orders.len()
    }

    /// Replaces its random secret, so that the lab's seed decides where shots go.
    #[doc(hidden)]
    pub fn set_secret(&mut self, secret: [u8; 16]) {
        self.realm.set_secret(secret);
    }

    /// Says a line to everyone, as the server.
    pub fn announce(&mut self, text: &str) -> Result<(), String> {
        self.chat.announce(text, &mut self.roster)
    }

    /// Takes on another game's content, and sends it to the clients. The abilities, the kinds of
    /// table and the types of state must be the same. If it lacks something that is in use, nothing
    /// changes. If its own code fails as it starts, the old game is put back.
    pub fn reload(&mut self, game: Game) -> Result<(), Refusal> {
        if !game.is_like(self.realm.game()) {
            return Err(Refusal::because(
                "Only content can be reloaded, not abilities, kinds of table or state",
            ));
        }
        self.report_faults();
        let old_game = self.realm.game().clone();
        self.realm.reload(game)?;
        // What a script does wrong as it starts is known only now.
        let mut faults = self.realm.take_faults();
        for line in &faults {
            self.realm.report_fault(line.clone());
        }
        if !faults.is_empty()
            && let Err(refusal) = self.realm.reload(old_game)
        {
            faults.push(format!("The old content could not be put back: {refusal}"));
        }
        self.realm.content().prepare();
        // Each of these holds the old content's numbers or shapes.
        self.debris = Debris::default();
        self.chunks.forget_snapshots();
        self.replication.forget_effects();
        self.sessions.send_content(self.realm.content());
        self.follow_resets();
        self.follow_games_commands();
        if faults.is_empty() { Ok(()) } else { Err(Refusal::because(faults.join("\n"))) }
    }

    /// Saves everyone and everything, and sends the players away with a reason. Go on ticking until
    /// it [`has_stopped`](Self::has_stopped).
    pub fn stop(&mut self, reason: &str) {
        self.stop_for(CloseReason::from(reason));
    }

    /// Whether it has begun to stop.
    #[doc(hidden)]
    pub fn is_stopping(&self) -> bool {
        self.shutdown.reason().is_some()
    }

    /// Whether it has stopped, and will save nothing more.
    pub fn has_stopped(&self) -> bool {
        self.shutdown.is_complete(&self.saves)
    }

    /// Why it stopped by itself, without a last save.
    #[doc(hidden)]
    pub fn halted(&self) -> Option<&str> {
        self.shutdown.reason().filter(|_| self.shutdown.is_halted()).map(CloseReason::as_str)
    }

    /// The threads that share its work.
    #[doc(hidden)]
    pub fn workers(&self) -> Workers {
        self.workers
    }

    fn follow_resets(&mut self) {
        let resets = self.realm.reset_count();
        if std::mem::replace(&mut self.resets_told, resets) != resets {
            self.debris = Debris::default();
            self.chunks.forget_snapshots();
            self.sessions.send_reset(self.realm.world().generator());
            // The rest of a trial's `fill` would be built in the editor's world, and not in its map.
            if self.realm.is_editing() {
                self.orders.refuse_commands("The trial has ended");
            }
        }
    }

    /// Logs the game's mistakes, and shows them on the dashboard and to admins.
    fn report_faults(&mut self) {
        for line in self.faults.collect(&mut self.realm) {
            let text: String =
                format!("Error: {line}").chars().take(ravelin_net::MAX_CHAT_CHARS).collect();
            for (_, session) in self.sessions.iter_mut() {
                let player =
                    self.realm.character(session.character).map(|character| character.player);
                if player.is_some_and(|player| self.profiles.role(player) >= Role::Admin) {
                    session.tell(&Notice::Chat(None, text.clone()));
                }
            }
            self.chat.remember(None, text);
        }
    }

    fn stop_for(&mut self, reason: CloseReason) {
        self.shutdown.begin(reason.clone());
        self.realm.begin_stopping();
        for peer in self.lobby.peers() {
            self.disconnect(peer, reason.clone());
        }
        for peer in self.sessions.peers() {
            self.log_out(peer, reason.clone());
        }
    }

    fn count_down(&mut self) {
        let is_empty = self.roster.is_empty() && !self.lobby.has_applicants();
        match self.countdown.step(self.realm.now(), is_empty, self.settings.idle_stop_s) {
            Some(CountdownEvent::Stop) => self.stop_for(CloseReason::ShutDown),
            Some(CountdownEvent::Warn { seconds }) => self.warn_of_shutdown(seconds),
            None => {}
        }
    }

    fn warn_of_shutdown(&mut self, seconds: u64) {
        let announced = self.announce(&format!("The server shuts down in {seconds} s"));
        debug_assert!(announced.is_ok(), "the warning fits a line of chat");
    }
}
