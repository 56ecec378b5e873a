//! One server, its clients, and the virtual clock that they share.

use crate::rates::Rates;
use crate::seat::Controller;
use crate::timings::{TickTime, Timings};
use crate::watch::Watch;
use crate::{Backend, Bot, Habit, Link, Seat, SimulatedStore};
use ravelin_client::{Client, QuicClient};
use ravelin_net::Dialect;
use ravelin_server::saves::MemoryDatabase;
use ravelin_server::{QuicServer, Server, Settings};
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec2;
use ravelin_sim::{
    CharacterId, Game, Name, Realm, Rng, SlotIndex, Stack, TICK, TICK_HZ, Ticks, Workers, sandbox,
};
use std::collections::BTreeMap;
use std::net::{Ipv6Addr, SocketAddr};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

/// What `world flat` changes in a game.
const FLAT_CONTENT: &str = include_str!("flat.toml");

/// What a [`Habit::Fight`] bot is given every second: a slot, an item's id and a count.
const FIGHTER_KIT: [(SlotIndex, &str, u16); 2] =
    [(SlotIndex(0), "marksman_rifle", 1), (SlotIndex(5), "wood", 999)];

/// A simulated network with one server on it. The same calls and seed give the same game.
pub struct Lab {
    /// For whoever joins next.
    pub link: Link,
    /// How players who join from now on reach the server.
    pub(crate) dialect: Dialect,
    /// The server's store.
    #[doc(hidden)]
    pub store: SimulatedStore,
    pub(crate) quic: QuicServer,
    /// By address, which is also the order of joining. Those who have left stay until QUIC is done.
    pub(crate) seats: BTreeMap<SocketAddr, Seat>,
    pub(crate) ticks: u64,
    pub(crate) timings: Timings,
    pub(crate) rates: Rates,
    /// What commands have said since the last report.
    pub(crate) answers: Receiver<String>,
    pub(crate) answer_sender: Sender<String>,
    /// Actions that were refused by servers which have since crashed.
    pub(crate) refused_by_earlier_boots: u64,
    /// The total of refused actions at the last report.
    pub(crate) refused_reported: u64,
    pub(crate) watch: Option<Watch>,
    /// What a checker has found, until a script takes it.
    pub(crate) fault: Option<String>,
    /// The seats of the bots that the game has asked for, in order of number.
    pub(crate) games_bots: Vec<SocketAddr>,
    pub(crate) game: Game,
    pub(crate) rng: Rng,
    workers: Workers,
    now: Instant,
    joined: u64,
    bots: u32,
}

/// A packet that has reached the server.
struct Arrival {
    at: Instant,
    from: SocketAddr,
    packet: Vec<u8>,
}

impl Lab {
    /// A server with these settings. Their seed also decides the links' loss and jitter.
    pub fn new(game: Game, settings: Settings) -> Self {
        Self::on(Box::new(MemoryDatabase::default().store("lab")), game, settings)
    }

    /// A server with these settings on any store, which may hold the world already.
    #[doc(hidden)]
    pub fn on(backend: Box<dyn Backend>, game: Game, settings: Settings) -> Self {
        let mut rng = Rng::new(!settings.seed);
        let mut store = SimulatedStore::new(backend);
        // Virtual time needs some instant to count from. Only the timings read the real clock.
        let now = Instant::now();
        let (answer_sender, answers) = mpsc::channel();
        Self {
            workers: Workers::new(0),
            link: Link::default(),
            quic: store.boot(game.clone(), settings, rng.bits()),
            store,
            seats: BTreeMap::new(),
            ticks: 0,
            timings: Timings::default(),
            rates: Rates::default(),
            answers,
            answer_sender,
            refused_by_earlier_boots: 0,
            refused_reported: 0,
            watch: None,
            fault: None,
            games_bots: Vec::new(),
            game,
            rng,
            now,
            joined: 0,
            dialect: Dialect::Native,
            bots: 0,
        }
    }

    /// Ground at height 0. Characters start with nothing, unless the game's own files say otherwise.
    pub fn flat(game: Game, seed: u64) -> Self {
        Self::flat_with(game, Settings::flat(seed))
    }

    /// The same with some settings.
    #[doc(hidden)]
    pub fn flat_with(mut game: Game, mut settings: Settings) -> Self {
        flatten(&mut game);
        settings.max_players = u16::MAX;
        Self::new(game, settings)
    }

    /// The island that a new server generates.
    pub fn island(game: Game, seed: u64) -> Self {
        let mut settings = Settings::island(seed);
        settings.max_players = u16::MAX;
        Self::new(game, settings)
    }

    /// Rolling hills, with scenery, ruins and dens.
    pub fn rolling(game: Game, seed: u64) -> Self {
        let mut settings = Settings::rolling(seed);
        settings.max_players = u16::MAX;
        Self::new(game, settings)
    }

    /// The server.
    pub fn server(&mut self) -> &mut Server {
        &mut self.quic.server
    }

    /// The server dies with no last save, and starts again from its store. Everyone must join again.
    pub fn crash(&mut self) {
        self.restart(self.realm().game().clone());
    }

    /// The server dies with no last save, and it and its players start again with another game.
    pub fn crash_into(&mut self, game: Game) {
        self.game = game.clone();
        self.restart(game);
    }

    fn restart(&mut self, game: Game) {
        for seat in self.seats.values_mut() {
            seat.client_mut().leave("the server crashed");
        }
        if let Some(watch) = &mut self.watch {
            watch.forget_positions();
        }
        self.refused_by_earlier_boots += self.quic.server.totals().refused;
        self.quic = self.store.boot(game, self.quic.server.settings().clone(), self.rng.bits());
    }

    /// The game that the server runs.
    pub fn realm(&self) -> &Realm {
        self.quic.server.realm()
    }

    /// The newest client that has joined under a name.
    pub fn seat(&self, name: &str) -> Option<&Seat> {
        self.seats.values().rfind(|seat| seat.name().as_str() == name)
    }

    /// The newest client that has joined under a name, for changing.
    pub fn seat_mut(&mut self, name: &str) -> Option<&mut Seat> {
        self.seats.values_mut().rfind(|seat| seat.name().as_str() == name)
    }

    /// The world as that client sees it, to act in, while it is in one.
    pub fn session_mut(&mut self, name: &str) -> Option<&mut ravelin_client::Session> {
        self.seat_mut(name)?.client_mut().session_mut()
    }

    /// Connects a client. A new character starts at (x, z), if that is given.
    #[doc(hidden)]
    pub fn join(&mut self, name: Name, start: Option<Vec2>) -> &mut Seat {
        // As when a player starts the game again.
        for old in self.seats.values_mut().filter(|seat| *seat.name() == name) {
            old.client_mut().leave("joined again");
        }
        self.connect(name, start, Controller::Scripted(Box::default()))
    }

    /// Logs in a second time, while the first client is still connected.
    pub(crate) fn twin(&mut self, name: Name) {
        self.connect(name, None, Controller::Scripted(Box::default()));
    }

    /// Connects bots that stay inside a square of `side_m` around the origin.
    pub fn add_bots(&mut self, count: u32, side_m: f32, habit: Habit) {
        for _ in 0..count {
            self.bots += 1;
            let name = format!("bot-{}", self.bots).parse().expect("it is a valid name");
            let mut bot = Bot::new(habit, side_m, self.rng.bits());
            self.connect(name, Some(bot.somewhere()), Controller::Bot(bot));
        }
    }

    /// Lets the nearest whole number of ticks pass, and at least one.
    pub fn wait(&mut self, seconds: f32) {
        for _ in 0..Ticks::from_seconds(seconds).0.max(1) {
            self.tick();
        }
    }

    /// How long the server took over its last tick.
    #[doc(hidden)]
    pub fn last_tick_time(&self) -> std::time::Duration {
        self.timings.last().map(|tick| tick.whole).unwrap_or_default()
    }

    /// The share of the ticks since the last report that no other thread could have helped with.
    #[doc(hidden)]
    pub fn serial_share(&self) -> f64 {
        self.timings
            .total(|tick| tick.serial)
            .div_duration_f64(self.timings.total(|tick| tick.whole))
    }

    /// Runs one tick of the server, and one frame of each client.
    pub fn tick(&mut self) {
        let last = self.now;
        self.now += TICK;
        self.ticks += 1;
        self.supply_fighters();
        self.keep_games_bots();
        let arrivals = self.take_arrivals(last);
        self.tick_server(&arrivals);

        let now = self.now;
        let realm = self.quic.server.realm();
        self.workers
            .each(&mut Vec::from_iter(self.seats.values_mut()), |seat, ()| seat.run(now, realm));
        self.rates.sample(self.ticks, realm, &self.seats);
        self.keep_watch();
    }

    /// The packets that have reached the server since its tick at `last`, in order of arrival.
    fn take_arrivals(&mut self, last: Instant) -> Vec<Arrival> {
        let mut arrivals = Vec::new();
        for (&from, seat) in &mut self.seats {
            while let Some((at, packet)) = seat.up.receive(self.now) {
                // QUIC must never see time run backwards.
                arrivals.push(Arrival { at: at.max(last), from, packet });
            }
        }
        arrivals.sort_by_key(|arrival| arrival.at);
        arrivals
    }

    /// Runs and times the server's tick. The store and the links do their work outside the timing.
    fn tick_server(&mut self, arrivals: &[Arrival]) {
        // Packets go into one buffer, so that no allocation for them is timed.
        let mut sent = Vec::with_capacity(self.seats.len());
        let mut bytes = Vec::with_capacity(self.seats.len() * 1024);
        let answers = self.store.run_due(self.ticks);

        let started = Instant::now();
        let before = self.quic.server.totals();
        for answer in answers {
            self.quic.server.answer(answer);
        }
        let answering = started.elapsed();
        self.quic.server.set_clock(self.ticks / u64::from(TICK_HZ));
        let shared = Workers::time_shared(|| {
            for arrival in arrivals {
                self.quic.receive(arrival.at, arrival.from, None, &arrival.packet);
            }
            self.quic.tick(self.now, |to, _, packet| {
                sent.push((to, bytes.len()..bytes.len() + packet.len()));
                bytes.extend_from_slice(packet);
            });
        });
        self.store.accept(self.ticks, self.quic.server.take_jobs());
        let whole = started.elapsed();
        let after = self.quic.server.totals();
        self.timings.add(TickTime {
            whole,
            serial: whole.saturating_sub(shared),
            replicating: after.replicating - before.replicating,
            saving: after.saving - before.saving + answering,
        });

        for (to, span) in sent {
            if let Some(seat) = self.seats.get_mut(&to) {
                seat.send_down(self.now, &bytes[span]);
            }
        }
    }

    /// Supplies each fighter once a second, and a sixtieth of them in each tick.
    fn supply_fighters(&mut self) {
        let period = TICK_HZ as usize;
        for seat in self.seats.values().skip(self.ticks as usize % period).step_by(period) {
            if let Controller::Bot(bot) = &seat.controller
                && bot.habit() == Habit::Fight
                && let Some(session) = seat.session()
            {
                let id = session.character();
                self.quic.server.order(move |realm| {
                    supply(realm, id);
                    Ok(())
                });
            }
        }
    }

    fn connect(&mut self, name: Name, start: Option<Vec2>, controller: Controller) -> &mut Seat {
        if let Some(start) = start {
            self.server().reserve(name.clone(), start);
        }
        let ticket = self.store.ticket(&name, self.ticks);
        let client =
            Client::new(self.game.clone(), name).with_ticket(ticket, self.quic.fingerprint);
        let client =
            if matches!(controller, Controller::Bot(_)) { client } else { client.with_news() };
        let address = self.add_seat(client, controller);
        self.seats.get_mut(&address).expect("it was just added")
    }

    /// Connects a client, and returns the address of its seat.
    pub(crate) fn add_seat(&mut self, client: Client, controller: Controller) -> SocketAddr {
        self.seats.retain(|_, seat| !(seat.quic.is_finished() && seat.name() == client.name()));
        self.joined += 1;
        let quic =
            QuicClient::new(client, self.now, fake_address(0), self.dialect, Some(self.rng.bits()));
        let quic = quic.expect("QUIC's settings are fixed");
        let seat =
            Seat::new(quic, controller, self.link, self.now, [self.rng.bits(), self.rng.bits()]);
        let address = fake_address(self.joined);
        self.seats.insert(address, seat);
        address
    }
}

/// Keeps a fighter armed, supplied and alive.
fn supply(realm: &mut Realm, id: CharacterId) {
    let content = realm.content().clone();
    let Some(character) = realm.character_mut(id) else { return };
    character.invulnerable = true;
    for (slot, item_id, count) in FIGHTER_KIT {
        let stack = content.item_id(item_id).map(|item| Stack::new(item, count));
        character.inventory.set(slot, stack);
    }
}

/// Names a client inside the lab, or the server for 0. No socket ever sees it. Each is in a /64 of
/// its own, so that a limit for one household does not hold a crowd back.
fn fake_address(number: u64) -> SocketAddr {
    const PRIVATE_PREFIX: u128 = 0xfd00 << 112;
    (Ipv6Addr::from(PRIVATE_PREFIX | u128::from(number) << 64), 1).into()
}

/// Adds the rules of `world flat`, apart from those for tables that this game does not have. They go
/// over the sandbox's files and under the rest, so that a game or a mod is tried with its own rules.
fn flatten(game: &mut Game) {
    let built_in = sandbox();
    let files = game.content().files().to_vec();
    let pairs = files.iter().zip(built_in.content().files());
    let shared =
        pairs.take_while(|(own, stock)| own.name == stock.name && own.text == stock.text).count();
    let add = |game: &mut Game, rules: &str| {
        let mut files = files.clone();
        files.insert(shared, ContentFile::new("world flat", rules));
        game.set_content(files).map(drop)
    };
    if add(game, FLAT_CONTENT).is_err() {
        let is_known = |rule: &&str| add(&mut game.clone(), rule).is_ok();
        let known: String = FLAT_CONTENT.split_inclusive('\n').filter(is_known).collect();
        add(game, &known).expect("each rule was accepted alone");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A mistyped rule would otherwise pass for one of a table that the game lacks.
    #[test]
    fn the_sandbox_takes_every_rule_of_the_flat_world() {
        let mut game = sandbox();
        flatten(&mut game);
        assert_eq!(game.content().files().last().unwrap().text, FLAT_CONTENT);
    }
}
