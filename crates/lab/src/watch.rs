//! Checkers of what must always hold. Each works from the state alone, and not by the game's own rules.

mod passage;
mod support;

use crate::seat::Controller;
use crate::{Lab, Link, Seat};
use passage::Passage;
use ravelin_client::CloseReason;
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::{Realm, TICK_HZ};
use std::collections::{BTreeMap, BTreeSet};

/// The checkers that walk the world run this often.
const WORLD_EVERY_TICKS: u64 = 15;
/// A client has this long to catch up, once nothing is wrong any more.
const SETTLE_S: u32 = 30;
/// The furthest that its prediction may then be ahead of the server.
const LEAD_TICKS: usize = TICK_HZ as usize / 2;
/// Rounding, and the slope under a body's width.
const SUNK_M: f32 = 0.05;
/// Reasons for a close that no honest pair should ever give each other.
const PROTOCOL_ERRORS: [CloseReason; 6] = [
    CloseReason::Malformed,
    CloseReason::MalformedFromServer,
    CloseReason::TooManyMessages,
    CloseReason::TooManyStreams,
    CloseReason::MessageTooLong,
    CloseReason::CannotKeepUp,
];

/// What a `watch` has started.
pub(crate) struct Watch {
    /// Items that nothing makes or uses up, and how many the store held.
    ledger: BTreeMap<String, u64>,
    /// How many commits the store had had when the ledger was last checked.
    commits: u64,
    passage: Passage,
}

impl Watch {
    /// A crash takes everyone back to where they were last saved.
    pub fn forget_positions(&mut self) {
        self.passage = Passage::default();
    }
}

type Checked = Result<(), String>;

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(fault()) }
}

impl Lab {
    pub(crate) fn start_watch(&mut self, items: BTreeSet<String>) {
        // A swing may rightly destroy an item, so these are made too tough for that.
        let tough =
            String::from_iter(items.iter().map(|id| format!("item.{id}.toughness = 255\n")));
        let mut game = self.realm().game().clone();
        game.add_content([ContentFile::new("watch", tough)]).expect("the ids are known");
        self.server().reload(game).expect("nothing has been taken out");
        let saved = self.store.saved_items(self.quic.server.realm());
        let mut ledger = BTreeMap::new();
        for id in items {
            let count = saved.get(&id).copied().unwrap_or(0);
            ledger.insert(id, count);
        }
        self.watch =
            Some(Watch { ledger, commits: self.store.commits, passage: Passage::default() });
    }

    /// Runs the checkers, if they are on. They stop at the first fault.
    pub(crate) fn keep_watch(&mut self) {
        let Some(mut watch) = self.watch.take() else { return };
        let walks = self.ticks.is_multiple_of(WORLD_EVERY_TICKS);
        let outcomes = [
            ("conserved", self.conserved(&mut watch)),
            ("floating", if walks { support::nothing_floats(self.realm()) } else { Ok(()) }),
            ("underground", above_ground(self.realm())),
            ("passage", watch.passage.check(self.realm())),
            ("converged", self.seats.values().try_for_each(agrees)),
            ("owner", self.one_owner()),
            ("faults", self.quic.server.faults().first().cloned().map_or(Ok(()), Err)),
            ("queues", if walks { self.bounded() } else { Ok(()) }),
        ];
        match outcomes.into_iter().find_map(|(name, outcome)| Some((name, outcome.err()?))) {
            Some((checker, cause)) => self.fault = Some(format!("{checker}: {cause}")),
            None => self.watch = Some(watch),
        }
    }

    /// Mends every fault, stops the scripted players, and waits for each client to match the server.
    pub(crate) fn settle(&mut self) {
        self.store.is_away = false;
        self.store.loses_answers = false;
        for seat in self.seats.values_mut() {
            seat.stalled_ticks = 0;
            seat.cut_ticks = 0;
            seat.clock_rate = 1.0;
            seat.set_link(Link::new(seat.up.link.rtt_ms.min(200.0), 0.0, 0.0));
            if let Controller::Scripted(player) = &mut seat.controller {
                player.stop();
            }
        }
        self.wait(2.0);
        let mut behind =
            BTreeMap::from_iter(self.seats.keys().map(|&address| (address, Vec::new())));
        for _ in 0..SETTLE_S * TICK_HZ {
            self.tick();
            behind.retain(|address, trail| {
                let seat = &self.seats[address];
                trail.extend(seat.session().map(|session| session.body().position));
                !has_caught_up(seat, trail, self.realm())
            });
            if behind.is_empty() && self.check_rest().is_ok() {
                return;
            }
        }
        let unrest = self.check_rest().err().unwrap_or_default();
        self.fault.get_or_insert(match behind.keys().next() {
            Some(address) => format!("converged: {} never caught up", self.seats[address].name()),
            None => format!("queues: the world never came to rest: {unrest}"),
        });
    }

    fn check_rest(&self) -> Checked {
        let (realm, server) = (self.realm(), &self.quic.server);
        if let Some(placed) = realm.scene().props().find(|placed| placed.prop.moving) {
            let id = &realm.content()[placed.prop.kind].id;
            return Err(format!("the {id} at {:.1} moves", placed.centre()));
        }
        ensure(server.waiting_commands() == 0, || "commands are waiting".to_owned())?;
        ensure(realm.backlog() == 0, || "craters or bursts are waiting".to_owned())?;
        server.trouble().map_or(Ok(()), |trouble| Err(trouble.to_string()))
    }

    /// Each commit is a picture of one tick, so what holds in all of them holds across any crash.
    fn conserved(&mut self, watch: &mut Watch) -> Checked {
        if watch.commits == self.store.commits {
            return Ok(());
        }
        watch.commits = self.store.commits;
        let saved = self.store.saved_items(self.quic.server.realm());
        for (id, &count) in &watch.ledger {
            let found = saved.get(id).copied().unwrap_or(0);
            ensure(found == count, || {
                format!("there were {count} of {id}, and the save has {found}")
            })?;
        }
        Ok(())
    }

    fn one_owner(&self) -> Checked {
        let mut players = BTreeSet::new();
        for (id, character) in self.realm().players() {
            let name = &character.name;
            ensure(players.insert(character.player), || format!("{name} has two characters"))?;
            let owners = self.quic.server.sessions().filter(|(played, _)| *played == id).count();
            ensure(owners <= 1, || format!("{owners} connections play {name}"))?;
        }
        Ok(())
    }

    /// The bounds are far above what a few players need, and far below the server's own limits.
    fn bounded(&self) -> Checked {
        let sessions = || self.quic.server.sessions().map(|(_, stats)| stats);
        let clients = self.seats.values().filter_map(Seat::session);
        let queues = [
            ("inputs", sessions().map(|stats| stats.inputs_queued).max(), 128),
            ("unsent bytes", sessions().map(|stats| stats.unsent_bytes).max(), 1 << 20),
            ("open actions", clients.map(|session| session.open_actions()).max(), 1000),
            ("craters and bursts", Some(self.realm().backlog()), 1000),
            ("projectiles", Some(self.realm().projectiles()), 5000),
            ("jobs for the store", Some(self.store.jobs()), 100),
        ];
        for (what, length, most) in queues {
            let length = length.unwrap_or(0);
            ensure(length <= most, || format!("{length} {what} are waiting"))?;
        }
        Ok(())
    }
}

fn above_ground(realm: &Realm) -> Checked {
    for (_, character) in realm.characters() {
        let feet = character.body.position;
        let depth_m = realm.world().ground(feet.x, feet.z) - feet.y;
        ensure(depth_m <= SUNK_M, || {
            format!("{} is {depth_m:.2} m down, at {feet:.1}", character.name)
        })?;
    }
    Ok(())
}

fn agrees(seat: &Seat) -> Checked {
    let mismatches = seat.client().session().map_or(0, |session| session.counts().mismatches);
    ensure(mismatches == 0, || format!("a chunk of {}'s has the wrong checksum", seat.name()))?;
    match seat.client().close_reason() {
        Some(reason) if PROTOCOL_ERRORS.contains(reason) => {
            Err(format!("{}: {reason}", seat.name()))
        }
        _ => Ok(()),
    }
}

/// `trail` is where the client has had its body in each tick. A body that never stops, as on a launch pad,
/// gets to each place later on the server.
fn has_caught_up(seat: &Seat, trail: &[Vec3], realm: &Realm) -> bool {
    let stands_there = seat.session().is_some_and(|session| {
        realm.character(session.character()).is_some_and(|character| {
            let is_there = |predicted: &Vec3| character.body.position.distance(*predicted) < 0.01;
            // A watcher's view trails whoever they watch.
            character.name == *seat.name()
                && (character.body.watching().is_some()
                    || trail.iter().rev().take(LEAD_TICKS).any(is_there))
        })
    });
    seat.client().ended().is_some() || (stands_there || seat.is_bot()) && seat.is_in_sync(realm)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ravelin_sim::world::Generator;
    use ravelin_sim::{PlayerId, sandbox};

    /// No hook can plant this bug, since the realm lifts whoever one has sunk.
    #[test]
    fn a_sunken_player_is_found() {
        let mut realm = Realm::new(sandbox(), Generator::Flat, 1);
        let ann = realm.join(PlayerId(1), "ann".parse().unwrap(), None, None, None).unwrap();
        assert_eq!(above_ground(&realm), Ok(()));
        realm.character_mut(ann).unwrap().body.position.y -= 1.0;
        assert!(above_ground(&realm).unwrap_err().starts_with("ann is 1.00 m down"));
    }
}
