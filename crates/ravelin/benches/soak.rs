//! A real `ravelin serve` with players on loopback UDP, and its time and memory as Linux counts them.
//! Name `battle`, `memory` or `soak` to run only that.

mod usage;

use ravelin::hub::{HubClient, Invite};
use ravelin::lab::{Bot, Habit};
use ravelin::sim::TICK;
use ravelin::{Connection, sandbox};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

struct Rig {
    server: Child,
    invite: Invite,
    /// What its console answers, other than `ok`.
    answers: Receiver<String>,
    players: Vec<(Connection, Bot)>,
    _folder: tempfile::TempDir,
}

impl Rig {
    fn start(content: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.toml"), "signups_per_hour = 10000").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravelin"));
        command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(folder.path());
        let changes = tempfile::tempdir_in(folder.path()).unwrap().keep();
        std::fs::write(changes.join("changes.toml"), content).unwrap();
        command.arg("--content").arg(changes);
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
        let invite = lines.find_map(|it| it.strip_prefix("invite: ")?.parse().ok()).unwrap();
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || {
            lines.filter(|line| line != "ok").for_each(|line| _ = sender.send(line))
        });
        Self { server, invite, answers, players: Vec::new(), _folder: folder }
    }

    fn command(&self, line: &str) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Runs each of `commands` on every newcomer, and then sends them to a place of their own in a square.
    fn join(&mut self, count: u64, habit: Habit, side_m: f32, commands: &[&str]) {
        let sign_up = |number| {
            let mut hub = HubClient::new(self.invite.clone());
            hub.sign_up(&format!("player{number}"), "a benchmark's password").map(|()| hub).unwrap()
        };
        let (game, mut hubs) = (sandbox(), Vec::from_iter((0..count).map(sign_up)));
        for lot in hubs.chunks_mut(25) {
            let first = self.players.len();
            for hub in lot {
                let connection =
                    Connection::reserve(game.clone(), hub, "main", Default::default(), |it| it);
                self.players.push((
                    connection.unwrap(),
                    Bot::new(habit, side_m, self.players.len() as u64),
                ));
            }
            while self.players.iter().any(|it| it.0.client().session().is_none()) {
                self.play(TICK);
            }
            for number in first..self.players.len() {
                for command in commands {
                    self.command(&format!("{command} player{number}"));
                }
                let at = self.players[number].1.somewhere();
                self.command(&format!("teleport player{number} {} -300 {}", at.x, at.y));
            }
        }
    }

    fn play(&mut self, time: Duration) {
        let (began, mut due) = (Instant::now(), Instant::now());
        while began.elapsed() < time {
            for (connection, bot) in &mut self.players {
                connection.update(|session| bot.steer(session));
                assert_eq!(connection.failure(), None);
            }
            due = (due + TICK).max(Instant::now());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }

    /// The server's own line on how it is doing.
    fn status(&mut self) -> String {
        self.command("status");
        loop {
            self.play(TICK);
            if let Some(line) = self.answers.try_iter().find(|line| line.contains("ticks take")) {
                return line;
            }
        }
    }

    /// How many inputs, shots and pieces the players have made in all.
    fn done(&self) -> [u64; 3] {
        let mut done = [0; 3];
        for session in self.players.iter().filter_map(|player| player.0.client().session()) {
            let counts = session.counts();
            done = [done[0] + counts.inputs, done[1] + counts.shots, done[2] + counts.built];
        }
        done
    }

    fn row(&self, label: &str) {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).unwrap();
        let [now, peak] = ["VmRSS:", "VmHWM:"].map(|key| {
            let kib =
                status.lines().find_map(|it| it.strip_prefix(key)?.trim().strip_suffix(" kB"));
            kib.unwrap().parse::<u64>().unwrap() * 1024 / 1_000_000
        });
        let sessions = self.players.iter().filter_map(|it| it.0.client().session());
        let (count, mismatches) =
            sessions.fold((0, 0), |sum, it| (sum.0 + 1, sum.1 + it.counts().mismatches));
        println!("| {label} | {count} | {mismatches} | {now} MB | {peak} MB |");
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// Fighters on the default world, with its monsters and its saving.
fn battle(count: u64, side_m: f32) {
    const SECONDS: u32 = 20;
    let mut rig = Rig::start(
        "character.starting_items = { marksman_rifle = 1, wood = 999 }
        weapon.marksman_rifle.magazine = 1000
        combat.safe_half_m = 0",
    );
    // Whoever died would come back unarmed, at the start. Wood is saved until all are there.
    rig.join(count, Habit::Walk, side_m, &["invulnerable"]);
    for (seed, (_, bot)) in (0..).zip(&mut rig.players) {
        *bot = Bot::new(Habit::Fight, side_m, seed);
    }
    rig.play(Duration::from_secs(10));
    let (cpu_before, done_before) = (usage::cpu_time(rig.server.id()), rig.done());
    let (began, mut ticks_ms) = (Instant::now(), 0.0);
    for _ in 0..SECONDS {
        rig.play(Duration::from_secs(1));
        let status = rig.status();
        let (_, after) = status.split_once("ticks take ").unwrap();
        ticks_ms += after.split(' ').next().unwrap().parse::<f64>().unwrap();
    }
    let elapsed = began.elapsed();
    let cpu =
        (usage::cpu_time(rig.server.id()) - cpu_before).div_f64(elapsed.div_duration_f64(TICK));
    let done = rig.done();
    let [inputs, shots, pieces] = [0, 1, 2].map(|index| {
        (done[index] - done_before[index]) as f64 / count as f64 / elapsed.as_secs_f64()
    });
    let (tick_ms, status) = (ticks_ms / f64::from(SECONDS), rig.status());
    let rates = format!("{inputs:.0}, {shots:.1}, {pieces:.1}");
    println!("| {count} in {side_m} m | {rates} | {tick_ms:.1} ms | {cpu:.1?} | {status} |");
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let runs = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
    if runs("battle") {
        println!(
            "| Fighters | Inputs, shots, pieces a second | Mean tick | The server's CPU in a tick | Status |"
        );
        battle(100, 128.0);
        battle(300, 256.0);
        battle(500, 2000.0);
    }
    println!("| When | Players | Mismatches | Resident | Peak |\n|---|---|---|---|---|");
    if runs("memory") {
        let mut rig = Rig::start("");
        rig.row("Empty");
        // The world comes first: one thread cannot load it into 1,000 clients at once.
        rig.command("scatter apple 1000000 4000");
        for [x, z] in (0..400).map(|it| [it % 20, it / 20].map(|it| it * 50 - 500)) {
            rig.command(&format!("fill {x} -8 {z} 6 42 6"));
        }
        rig.join(1000, Habit::Walk, 4000.0, &[]);
        rig.play(Duration::from_secs(20));
        rig.row("1,000 players, with the items and pieces");
        println!("{}", rig.status());
    }
    if runs("soak") {
        let mut rig = Rig::start("");
        rig.join(200, Habit::Normal, 600.0, &[]);
        for minute in 1..=10 {
            rig.play(Duration::from_secs(60));
            rig.row(&format!("Minute {minute}"));
        }
    }
}
