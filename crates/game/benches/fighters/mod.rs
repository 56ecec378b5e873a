//! Bots on loopback UDP that fight in a square around the start, as in the server's own benchmark.

use ravelin::client::Client;
use ravelin::lab::{Bot, Habit};
use ravelin::sim::{Name, TICK};
use ravelin::{Connection, Game, Host};
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Instant;

/// How many join at once.
const LOT: u64 = 25;

pub struct Fighters {
    players: Vec<(Connection, Bot)>,
    side_m: f32,
    /// When the next tick's inputs are.
    due: Instant,
}

impl Fighters {
    /// They only walk for now, to save their wood until all are there.
    pub fn join(host: &Host, game: &Game, count: u64, side_m: f32) -> Self {
        let mut fighters = Self { players: Vec::new(), side_m, due: Instant::now() };
        for number in 0..count {
            let name: Name = format!("fighter{number}").parse().unwrap();
            let mut bot = Bot::new(Habit::Walk, side_m, number);
            let (client, start) = (Client::new(game.clone(), name.clone()), bot.somewhere());
            host.with(move |server| server.reserve(name, start)).unwrap();
            let connection = Connection::open(client, host.address(), Default::default()).unwrap();
            fighters.players.push((connection, bot));
            if (number + 1) % LOT == 0 || number + 1 == count {
                while fighters
                    .players
                    .iter()
                    .any(|(joining, _)| joining.client().session().is_none())
                {
                    fighters.tick();
                }
            }
        }
        // Whoever died would come back unarmed.
        host.with(move |server| {
            for number in 0..count {
                server.command(&format!("invulnerable fighter{number}")).unwrap();
            }
        })
        .unwrap();
        fighters
    }

    /// Has them fight until the channel's sender is dropped, so that they also stop if its owner panics.
    pub fn fight_until(&mut self, dropped: &Receiver<()>) {
        for (seed, (_, bot)) in (0..).zip(&mut self.players) {
            *bot = Bot::new(Habit::Fight, self.side_m, seed);
        }
        let began = Instant::now();
        while dropped.try_recv() == Err(TryRecvError::Empty) {
            self.tick();
        }
        let sessions = self.players.iter().filter_map(|(player, _)| player.client().session());
        let shots: u64 = sessions.map(|session| session.counts().shots).sum();
        let rate = shots as f64 / self.players.len() as f64 / began.elapsed().as_secs_f64();
        // It is under 2 if the machine cannot keep up, and then the window has had less to do.
        eprintln!("Each fired {rate:.1} times a second.");
    }

    fn tick(&mut self) {
        for (connection, bot) in &mut self.players {
            connection.update(|session| bot.steer(session));
            assert_eq!(connection.failure(), None);
        }
        self.due = (self.due + TICK).max(Instant::now());
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
    }
}
