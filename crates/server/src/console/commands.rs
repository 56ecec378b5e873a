//! The commands of the server itself, and those of its game.

use super::{Caller, Console, Outcome, Reply, Role, Task};
use crate::Server;
use ravelin_sim::console::{SyntaxError, Words};
use ravelin_sim::{Game, Name, TICK_HZ, Tick, Ticks};

const SHUT_DOWN: &str = "the server has shut down";
const WARNINGS_S: [u64; 11] = [1800, 600, 300, 60, 30, 10, 5, 4, 3, 2, 1];

/// What commands have set going.
#[derive(Default)]
pub(crate) struct Pending {
    /// Each waits for the commit of that number.
    saves: Vec<(u64, Reply)>,
    stop_at: Option<Tick>,
    empty_ticks: u64,
}

type Read = Result<Task<Server>, SyntaxError>;

fn at_once(deed: impl FnOnce(&mut Server, Caller) -> Outcome + Send + 'static) -> Read {
    Ok(Box::new(|server, caller, reply| reply(deed(server, caller))))
}

fn ok() -> Outcome {
    Ok("ok".to_owned())
}

impl Console<Server> {
    pub(crate) fn of(game: &Game) -> Self {
        let mut console = Self::default();
        for (name, usage) in game.commands() {
            let game = game.clone();
            console.add((name, usage, Role::Admin), move |words| {
                let order = game.read_arguments(name, words)?;
                Ok(Box::new(|server: &mut Server, _, reply: Reply| {
                    server.order(Box::new(|realm| {
                        let outcome = order(realm);
                        reply(outcome.as_ref().map_err(ToString::to_string).and(ok()));
                        outcome
                    }))
                }))
            });
        }
        console.add(("players", "", Role::Player), |_| at_once(players));
        console.add(("status", "", Role::Moderator), |_| at_once(status));
        console.add(("say", "TEXT", Role::Moderator), say);
        console.add(("kick", "NAME [REASON]", Role::Moderator), kick);
        console.add(("save", "", Role::Admin), save);
        console.add(("shutdown", "[SECONDS | cancel]", Role::Admin), shutdown);
        console
    }
}

/// Where each is would help in a fight, so players get only the names.
fn players(server: &mut Server, caller: Caller) -> Outcome {
    let all = server.realm.players().map(|it| it.1);
    let lines = all.map(|it| match caller.role {
        Role::Player => it.name.to_string(),
        _ => {
            let (role, [x, y, z]) = (server.role(it.player).word(), it.body.position.to_array());
            format!("{} ({role}) at {x:.0} {y:.0} {z:.0}, {} ms", it.name, it.rtt.as_millis())
        }
    });
    let mut lines = Vec::from_iter(lines);
    lines.sort_unstable();
    Ok(format!("{} playing: {}", lines.len(), lines.join("; ")))
}

fn status(server: &mut Server, _: Caller) -> Outcome {
    let things = server.things().map(|(what, count)| format!("{count} {what}")).join(", ");
    let second = server.seconds().last().unwrap_or_default();
    Ok(format!(
        "{} of {} players; ticks take {:.2} ms{}; {}; loaded: {things}",
        server.sessions.len(),
        server.settings.max_players,
        second.mean_tick.as_secs_f64() * 1000.0,
        if server.is_overloaded() { ", OVERLOADED" } else { "" },
        server
            .trouble()
            .map_or(format!("saved {:.0} s ago", server.save_age().as_secs_f32()), |it| format!(
                "CANNOT SAVE: {it}"
            )),
    ))
}

fn say(words: &mut Words) -> Read {
    let text = [vec![words.word("TEXT")?], words.rest()].concat().join(" ");
    at_once(move |server, _| server.announce(&text).and(ok()))
}

fn kick(words: &mut Words) -> Read {
    let (name, reason): (Name, _) = (words.parse("NAME")?, words.rest().join(" "));
    at_once(move |server, caller| {
        let player =
            server.realm.players().find(|it| it.1.name.key() == name.key()).map(|it| it.1.player);
        caller.outranks(player.map_or(Role::Player, |it| server.role(it)))?;
        let reason =
            ["the host has sent you away", &reason].join(if reason.is_empty() { "" } else { ": " });
        if server.kick(&name, &reason) { ok() } else { Err("They are not playing".to_owned()) }
    })
}

fn save(_: &mut Words) -> Read {
    Ok(Box::new(|server, _, reply| {
        server.saves.hurried = true;
        server.pending.saves.push((server.saves.begun + 1, reply));
    }))
}

fn shutdown(words: &mut Words) -> Read {
    if words.flag("cancel") {
        return at_once(|server, _| match server.pending.stop_at.take() {
            Some(_) => server.announce("The shutdown is off").and(ok()),
            None => Err("No shutdown is counting down".to_owned()),
        });
    }
    let seconds: u32 = if words.is_empty() { 10 } else { words.within("SECONDS", 0..=86_400)? };
    at_once(move |server, _| {
        server.pending.stop_at = Some(server.realm.now() + Ticks(seconds * TICK_HZ));
        server.warn_of_shutdown(seconds.into());
        ok()
    })
}

impl Server {
    /// Its commands, to which a host can add.
    pub fn console(&mut self) -> &mut Console<Self> {
        &mut self.console
    }

    /// Checks that a line is a command.
    pub fn check_line(&self, line: &str) -> Result<(), SyntaxError> {
        self.console.read(line).map(drop)
    }

    /// Runs a line for someone. One for the world runs at the start of the next tick.
    pub fn submit(
        &mut self,
        caller: Caller,
        line: &str,
        reply: impl FnOnce(Outcome) + Send + 'static,
    ) {
        self.console.admit(caller, line, Box::new(reply))(self);
    }

    fn warn_of_shutdown(&mut self, seconds: u64) {
        let _ = self.announce(&format!("The server shuts down in {seconds} s"));
    }

    /// Answers the saves that are done, and stops when it is time to.
    pub(crate) fn follow_up(&mut self) {
        let (saves, pending) = (&self.saves, &mut self.pending);
        for (number, reply) in
            pending.saves.extract_if(.., |it| it.0 <= saves.succeeded || saves.trouble.is_some())
        {
            let trouble = saves.trouble.as_ref().filter(|_| number > saves.succeeded);
            reply(trouble.map_or(Ok("saved".to_owned()), |it| Err(format!("Cannot save: {it}"))));
        }
        pending.empty_ticks = if self.lobby.is_empty() { pending.empty_ticks + 1 } else { 0 };
        let (second, idle_s) = (u64::from(TICK_HZ), u64::from(self.settings.idle_stop_s));
        let left = pending.stop_at.map(|at| at.0.saturating_sub(self.realm.now().0));
        if left == Some(0) || idle_s > 0 && pending.empty_ticks == idle_s * second {
            pending.stop_at = None;
            self.stop(SHUT_DOWN);
        } else if let Some(seconds) = WARNINGS_S.into_iter().find(|it| Some(it * second) == left) {
            self.warn_of_shutdown(seconds);
        }
    }
}
