//! One server, its clients, and the virtual clock that they share.

use crate::rates::Rates;
use crate::report::Timings;
use crate::seat::Mind;
use crate::{Bot, Habit, Link, Seat};
use ravelin_client::{Client, QuicClient};
use ravelin_server::{QuicServer, Server, Settings};
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec2;
use ravelin_sim::{Game, Name, Realm, Rng, TICK, Ticks};
use std::collections::BTreeMap;
use std::net::{Ipv6Addr, SocketAddr};
use std::time::Instant;

/// What `world flat` changes in a game.
const FLAT_CONTENT: &str = include_str!("flat.toml");

/// A simulated network with one server on it. The same calls and seed give the same game.
pub struct Lab {
    /// For whoever joins next.
    pub link: Link,
    pub(crate) quic: QuicServer,
    /// By address, which is also the order of joining. Those who have left stay until QUIC is done.
    pub(crate) seats: BTreeMap<SocketAddr, Seat>,
    pub(crate) ticks: u64,
    pub(crate) timings: Timings,
    pub(crate) rates: Rates,
    game: Game,
    rng: Rng,
    now: Instant,
    joined: u64,
    bots: u32,
}

impl Lab {
    /// A server with these settings. Their seed also decides the links' loss and jitter.
    pub fn new(game: Game, settings: Settings) -> Self {
        let mut rng = Rng::new(!settings.seed);
        let mut server = Server::new(game.clone(), settings);
        // Virtual time needs some instant to count from. Only the timings read the real clock.
        let now = Instant::now();
        server.lend_timer(move || now.elapsed());
        Self {
            link: Link::default(),
            quic: QuicServer::new(server, Some(rng.bits())).expect("QUIC's settings are fixed"),
            seats: BTreeMap::new(),
            ticks: 0,
            timings: Timings::default(),
            rates: Rates::default(),
            game,
            rng,
            now,
            joined: 0,
            bots: 0,
        }
    }

    /// Ground at height 0, and characters who start with nothing.
    pub fn flat(mut game: Game, seed: u64) -> Self {
        game.add_content([ContentFile::new("world flat", FLAT_CONTENT)])
            .expect("its keys are known");
        let mut settings = Settings::flat(seed);
        settings.max_players = u16::MAX;
        Self::new(game, settings)
    }

    /// The world that a new server generates.
    pub fn rolling(game: Game, seed: u64) -> Self {
        let mut settings = Settings::rolling(seed);
        settings.max_players = u16::MAX;
        Self::new(game, settings)
    }

    /// The server.
    pub fn server(&mut self) -> &mut Server {
        &mut self.quic.server
    }

    /// The game that the server runs.
    pub fn realm(&self) -> &Realm {
        self.quic.server.realm()
    }

    /// The newest client that has joined under a name.
    pub fn seat(&self, name: &str) -> Option<&Seat> {
        self.seats.values().rfind(|seat| seat.name().as_str() == name)
    }

    /// The same, to change.
    pub fn seat_mut(&mut self, name: &str) -> Option<&mut Seat> {
        self.seats.values_mut().rfind(|seat| seat.name().as_str() == name)
    }

    /// Connects a client. A new character starts at (x, z), if that is given.
    pub fn join(&mut self, name: Name, start: Option<Vec2>) -> &mut Seat {
        self.connect(name, start, Mind::Puppet(Box::default()))
    }

    /// Connects bots that stay inside a square of `side_m` around the origin.
    pub fn add_bots(&mut self, count: u32, side_m: f32, habit: Habit) {
        for _ in 0..count {
            self.bots += 1;
            let name = format!("bot-{}", self.bots).parse().expect("it is a valid name");
            let mut bot = Bot::new(habit, side_m, self.rng.bits());
            self.connect(name, Some(bot.somewhere()), Mind::Bot(bot));
        }
    }

    /// Lets the nearest whole number of ticks pass, and at least one.
    pub fn wait(&mut self, seconds: f32) {
        (0..Ticks::from_seconds(seconds).0.max(1)).for_each(|_| self.tick());
    }

    /// Runs one tick of the server, and one frame of each client.
    pub fn tick(&mut self) {
        let (last, now) = (self.now, self.now + TICK);
        (self.now, self.ticks) = (now, self.ticks + 1);
        self.supply_fighters();
        let mut arrived = Vec::new();
        for (&from, seat) in &mut self.seats {
            let packets = std::iter::from_fn(|| seat.up.receive(now));
            arrived.extend(packets.map(|(at, packet)| (at.max(last), from, packet)));
        }
        arrived.sort_by_key(|&(at, ..)| at);

        let mut sent = Vec::with_capacity(self.seats.len());
        let (started, replicated) = (Instant::now(), self.quic.server.totals().replicating);
        arrived.iter().for_each(|(at, from, packet)| self.quic.receive(*at, *from, packet));
        self.quic.tick(now, |to, packet| sent.push((to, packet.to_vec())));
        self.timings.add(started.elapsed(), self.quic.server.totals().replicating - replicated);

        for (to, packet) in sent {
            self.seats.entry(to).and_modify(|seat| seat.send_down(now, &packet));
        }
        let realm = self.quic.server.realm();
        self.seats.values_mut().for_each(|seat| seat.run(now, realm));
        self.rates.sample(self.ticks, realm, &self.seats);
    }

    /// Each once a second, in turn.
    fn supply_fighters(&mut self) {
        let due = self.seats.values().skip(self.ticks as usize % 60).step_by(60);
        let fighters =
            due.filter(|seat| matches!(&seat.mind, Mind::Bot(bot) if bot.habit == Habit::Fight));
        for id in fighters.filter_map(|seat| Some(seat.session()?.character())) {
            self.quic.server.order(Box::new(move |realm| {
                crate::bots::supply(realm, id);
                Ok(())
            }));
        }
    }

    fn connect(&mut self, name: Name, start: Option<Vec2>, mind: Mind) -> &mut Seat {
        if let Some(start) = start {
            self.server().reserve(name.clone(), start);
        }
        // As when a player starts the game again.
        self.seat_mut(name.as_str())
            .into_iter()
            .for_each(|old| old.client_mut().leave("joined again"));
        self.seats.retain(|_, seat| !(seat.quic.is_finished() && *seat.name() == name));
        // These name seats inside the lab. No socket ever sees them.
        let address =
            |number: u64| SocketAddr::from((Ipv6Addr::from(0xfd00 << 112 | u128::from(number)), 1));
        self.joined += 1;
        let client = Client::new(self.game.clone(), name);
        let client = if matches!(mind, Mind::Bot(_)) { client } else { client.with_news() };
        let quic = QuicClient::new(client, self.now, address(0), Some(self.rng.bits()));
        let quic = quic.expect("QUIC's settings are fixed");
        let seat = Seat::new(quic, mind, self.link, self.now, [self.rng.bits(), self.rng.bits()]);
        self.seats.entry(address(self.joined)).or_insert(seat)
    }
}
