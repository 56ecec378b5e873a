//! The commands of the server itself, and those of its game.

use super::Server;
use crate::console::{Caller, Console, Outcome, Reply, Role, Task};
use ravelin_net::CloseReason;
use ravelin_sim::console::{Order, SyntaxError, Words};
use ravelin_sim::maps::{Map, MapWrite};
use ravelin_sim::{Game, Name, TICK_HZ, Ticks};

use std::sync::Arc;

/// A command that has been read, or the mistake in its line.
type Parsed = Result<Task<Server>, SyntaxError>;

#[doc(hidden)]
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
        let run = self.console.admit(caller, line, Box::new(reply));
        run(self);
    }

    /// Runs an order in its turn among the commands.
    pub fn add_order(&mut self, order: Order, reply: Reply) {
        self.orders.add_command(order, None, reply);
    }

    /// Notes that the edited map's file now has this.
    pub fn note_map_saved(&mut self, map: Arc<Map>) {
        self.realm.note_map_saved(map);
    }

    /// Takes what a map's editor wants written, in order.
    pub fn take_map_writes(&mut self) -> Vec<MapWrite> {
        self.realm.take_map_writes()
    }

    /// Reads one of the game's commands, to run at the start of the next tick. It checks no role,
    /// and drops the answer.
    pub fn command(&mut self, line: &str) -> Result<(), SyntaxError> {
        let order = self.realm.running_game().read_command(line)?;
        self.orders.add_command(order, None, Box::new(drop));
        Ok(())
    }
}

impl Server {
    /// Gives the console the game's commands, if those may have changed.
    pub(super) fn follow_games_commands(&mut self) {
        let game = self.realm.running_game();
        if self.commanded_game.as_ref().is_some_and(|known| Arc::ptr_eq(known, game)) {
            return;
        }
        let mut console = Console::default();
        for (name, usage, is_for_players) in game.commands() {
            let game = game.clone();
            let role = if is_for_players { Role::Player } else { Role::Admin };
            console.add((name, usage, role), move |words| game_command(&game, name, role, words));
        }
        self.console.set_games(console);
        self.commanded_game = Some(game.clone());
    }
}

/// The server's own commands.
pub(super) fn own_console() -> Console<Server> {
    let mut console = Console::default();
    console.add(("reload", "", Role::Admin), |_| at_once(reload));
    console.add(("players", "", Role::Player), |_| at_once(players));
    console.add(("status", "", Role::Moderator), |_| at_once(status));
    console.add(("say", "TEXT", Role::Moderator), say);
    console.add(("kick", "NAME [REASON]", Role::Moderator), kick);
    console.add(("save", "", Role::Admin), save);
    console.add(("shutdown", "[SECONDS | cancel]", Role::Admin), shutdown);
    console
}

/// A command that has its answer as soon as it has run.
fn at_once(run: impl FnOnce(&mut Server, Caller) -> Outcome + Send + 'static) -> Parsed {
    Ok(Box::new(|server, caller, reply| reply(run(server, caller))))
}

fn ok() -> Outcome {
    Ok("ok".to_owned())
}

fn game_command(game: &Game, name: &str, role: Role, words: &mut Words) -> Parsed {
    let order = game.read_arguments(name, words)?;
    Ok(Box::new(move |server: &mut Server, caller: Caller, reply: Reply| {
        if role > Role::Player {
            return server.orders.add_command(order, Some(caller.name), reply);
        }
        // A player does not wait for whatever an admin has begun.
        server.order(move |realm| {
            let outcome = order.run(realm, realm.id_of(&caller.name).ok());
            reply(outcome.clone().map_err(|refusal| refusal.to_string()));
            outcome.map(drop)
        })
    }))
}

fn players(server: &mut Server, caller: Caller) -> Outcome {
    let mut lines = Vec::new();
    // By connection, because a character can stay in the world after its player has gone.
    for session in server.sessions.iter() {
        let Some(character) = server.realm.character(session.character) else { continue };
        let name = &character.name;
        // Where each is would help in a fight, so players get only the names.
        if caller.role < Role::Moderator {
            lines.push(name.to_string());
        } else {
            let role = server.profiles.role(character.player).word();
            let [x, y, z] = character.body.position.to_array();
            let rtt_ms = character.rtt.as_millis();
            lines.push(format!("{name} ({role}) at {x:.0} {y:.0} {z:.0}, {rtt_ms} ms"));
        }
    }
    lines.sort_unstable();
    Ok(format!("{} playing: {}", lines.len(), lines.join("; ")))
}

fn reload(server: &mut Server, _: Caller) -> Outcome {
    let Some(game) = server.realm.game().reloaded()? else {
        return Ok("No file has changed".to_owned());
    };
    server.reload(game).map_err(|refusal| refusal.to_string())?;
    ok()
}

fn status(server: &mut Server, _: Caller) -> Outcome {
    let things = server.things().map(|(what, count)| format!("{count} {what}")).join(", ");
    let second = server.seconds().last().unwrap_or_default();
    let trouble = server.trouble().map(|cause| format!("; CANNOT SAVE: {cause}"));
    let ticks = server.totals().ticks_within.last().copied().unwrap_or(0).max(1) as f64;
    let parts = server.realm.times().map(|(part, time)| {
        format!("; {part} takes {:.3} ms a tick", time.as_secs_f64() * 1000.0 / ticks)
    });
    let parts = String::from_iter(parts);
    Ok(format!(
        "{} of {} players; ticks take {:.2} ms{}; saved {:.0} s ago{}; loaded: {things}{parts}",
        server.sessions.len(),
        server.settings.max_players,
        second.mean_tick.as_secs_f64() * 1000.0,
        if server.is_overloaded() { ", OVERLOADED" } else { "" },
        server.save_age().as_secs_f32(),
        trouble.unwrap_or_default(),
    ))
}

fn say(words: &mut Words) -> Parsed {
    let text = [vec![words.word("TEXT")?], words.rest()].concat().join(" ");
    at_once(move |server, _| server.announce(&text).and(ok()))
}

fn kick(words: &mut Words) -> Parsed {
    let name: Name = words.parse("NAME")?;
    let reason = words.rest().join(" ");
    at_once(move |server, caller| {
        const ABSENT: &str = "They are not playing";
        let named = server.realm.players().find(|(_, other)| other.name.key() == name.key());
        let player = named.map(|(_, character)| character.player).ok_or(ABSENT)?;
        let peer = server.peer_of(player).ok_or(ABSENT)?;
        caller.outranks(server.profiles.role(player))?;
        let colon = if reason.is_empty() { "" } else { ": " };
        let text = format!("the host has sent you away{colon}{reason}");
        server.disconnect(peer, CloseReason::Other(text));
        ok()
    })
}

fn save(_: &mut Words) -> Parsed {
    Ok(Box::new(|server, _, reply| server.orders.add_save(reply)))
}

fn shutdown(words: &mut Words) -> Parsed {
    if words.flag("cancel") {
        return at_once(|server, _| {
            if !server.countdown.cancel() {
                return Err("No shutdown is counting down".to_owned());
            }
            server.announce("The shutdown is off").and(ok())
        });
    }
    let seconds: u32 = if words.is_empty() { 10 } else { words.within("SECONDS", 0..=86_400)? };
    at_once(move |server, _| {
        server.countdown.start(server.realm.now() + Ticks(seconds * TICK_HZ));
        server.warn_of_shutdown(seconds.into());
        ok()
    })
}
