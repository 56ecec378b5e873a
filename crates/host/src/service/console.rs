//! The commands that need the database. They join a server's registry, or make up a hub's.

use super::backup::Kind;
use super::context::{AdminContext, AdminWorker, TaskQueue};
use ravelin_server::Server;
use ravelin_server::console::{Caller, Console, Reply, Role};
use ravelin_sim::console::{Order, SyntaxError, Words};
use ravelin_sim::glam::{Vec2, Vec3};
use ravelin_sim::land::{Loss, Verb};
use ravelin_sim::maps::check_name;
use ravelin_sim::zones::Area;
use ravelin_sim::{Name, PlayerId, TICK_HZ};
use ravelin_store::{Account, AccountId, Setting, Standing};
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

const MOST_LOSSES_SHOWN: usize = 30;
/// For one player. Without a limit, anyone could push the rest out of the audit log.
const REFUSALS_AN_HOUR: u32 = 80;
const MAX_ID_BYTES: usize = 48;

type Outcome = Result<String, Box<dyn std::error::Error>>;
/// A command that has been parsed, and is ready to run on the worker's thread.
type Handler = Box<dyn FnOnce(&AdminContext, &Caller) -> Outcome + Send>;
type Parsed = Result<Handler, SyntaxError>;
/// Its name, its usage, the least role that may give it, and its parser.
type Command = (&'static str, &'static str, Role, fn(&mut Words) -> Parsed);

const COMMANDS: [Command; 10] = [
    ("allow-list", "[on | off | add NAME | remove NAME]", Role::Moderator, allow_list),
    ("audit", "[LINES]", Role::Admin, audit),
    ("backup", "", Role::Admin, |_| {
        handler(|context, _| Ok(format!("wrote {}", context.back_up(Kind::Manual)?.display())))
    }),
    ("ban", "NAME", Role::Moderator, |words| set_standing(words, Standing::Banned)),
    ("bans", "", Role::Moderator, bans),
    ("grant", "NAME ENTITLEMENT", Role::Admin, |words| entitle(words, |id| Setting::Grant(id))),
    ("reset-password", "NAME", Role::Admin, reset_password),
    ("revoke", "NAME ENTITLEMENT", Role::Admin, |words| entitle(words, |id| Setting::Revoke(id))),
    ("role", "NAME [player | editor | moderator | admin]", Role::Admin, role),
    ("unban", "NAME", Role::Moderator, |words| set_standing(words, Standing::Good)),
];
const FOR_A_HUB: [Command; 3] = [
    ("link", "", Role::Moderator, |_| handler(|context, _| Ok(context.invite().link()))),
    ("invite", "", Role::Moderator, |_| handler(|context, _| Ok(context.invite().to_string()))),
    ("revoke-invite", "", Role::Admin, revoke_invite),
];

pub(super) fn register<T: 'static>(console: &mut Console<T>, worker: &AdminWorker, has_hub: bool) {
    for (name, usage, role, read) in
        COMMANDS.into_iter().chain(FOR_A_HUB.into_iter().filter(|_| has_hub))
    {
        let queue = worker.queue.clone();
        console.add((name, usage, role), move |words| {
            let handler = read(words)?;
            let queue = queue.clone();
            Ok(Box::new(move |_, caller, reply| enqueue(&queue, handler, caller, reply)))
        });
    }
    let queue = worker.queue.clone();
    let refusals = Mutex::new(Refusals::new());
    console.audit_with(move |caller, line, verdict| {
        // Here too, for when the database is away.
        tracing::info!("{} {verdict}: {line}", caller.name);
        let mut refusals = refusals.lock().unwrap_or_else(PoisonError::into_inner);
        refusals.forget_each_hour();
        if verdict != "refused" || refusals.add(&caller.name) <= REFUSALS_AN_HOUR {
            let name = caller.name.clone();
            let line = line.to_owned();
            queue.push(move |context| context.audit(&name, &line, verdict));
        }
    });
}

/// How many commands each caller has been refused in this hour.
struct Refusals {
    since: Instant,
    counts: HashMap<String, u32>,
}

impl Refusals {
    fn new() -> Self {
        Self { since: Instant::now(), counts: HashMap::new() }
    }

    fn forget_each_hour(&mut self) {
        if self.since.elapsed() > Duration::from_secs(3600) {
            *self = Self::new();
        }
    }

    /// Counts one more, and returns the caller's total.
    fn add(&mut self, caller: &str) -> u32 {
        let count = self.counts.entry(caller.to_owned()).or_default();
        *count += 1;
        *count
    }
}

pub(super) fn register_for_world(console: &mut Console<Server>, worker: &AdminWorker) {
    register_who(console, worker);
    register_export(console, worker);
}

/// `export` reads the world, and then has the worker write the map.
fn register_export(console: &mut Console<Server>, worker: &AdminWorker) {
    let queue = worker.queue.clone();
    console.add(("export", "NAME X Z X2 Z2", Role::Admin), move |words| {
        let name = words.word("NAME")?.to_owned();
        check_name(&name).map_err(SyntaxError::new)?;
        let from = Vec2::new(words.metres("X")?, words.metres("Z")?);
        let to = Vec2::new(words.metres("X2")?, words.metres("Z2")?);
        let (centre, half_m) = (from.midpoint(to), (to - from).abs() / 2.0);
        let queue = queue.clone();
        Ok(Box::new(move |server, caller, reply| {
            let (sender, exported) = mpsc::channel();
            let area = Area::rectangle(centre.x, centre.y, half_m.x, half_m.y);
            let order = Order::export(area, move |map| _ = sender.send(map));
            let finish = move |outcome| {
                let Ok(map) = exported.try_recv() else { return reply(outcome) };
                let write = move |context: &AdminContext, _: &Caller| {
                    let dir = context.folder.file("exports").join(name);
                    ravelin_io::create_map(&dir, &map)?;
                    Ok(format!("wrote {}", dir.display()))
                };
                enqueue(&queue, Box::new(write), caller, reply)
            };
            server.add_order(order, Box::new(finish));
        }))
    });
}

/// `who` reads the world, and then asks the database for the names.
fn register_who(console: &mut Console<Server>, worker: &AdminWorker) {
    let queue = worker.queue.clone();
    console.add(("who", "X Z [RADIUS]", Role::Moderator), move |words| {
        let centre = Vec3::new(words.metres("X")?, 0.0, words.metres("Z")?);
        let queue = queue.clone();
        let radius_m = if words.is_empty() { 8.0 } else { words.within("RADIUS", 1.0..=64.0)? };
        Ok(Box::new(move |server, caller, reply| {
            let (made, losses) = server.realm().history(centre, radius_m);
            let now = server.realm().now();
            let keeps_record = server.realm().content().has_claims();
            let describe = move |context: &AdminContext, _: &Caller| {
                let mut lines = Vec::new();
                for ((maker, what), count) in made {
                    lines.push(format!(
                        "{} built {count} {what}",
                        context.name_of(maker, "the console")?
                    ));
                }
                for Loss { at, by, verb, owner, what, point, .. } in
                    losses.into_iter().take(MOST_LOSSES_SHOWN)
                {
                    let verb = match verb {
                        Verb::Took => "took or broke",
                        Verb::ReachedInto => "reached into",
                        Verb::DugUnder => "dug under",
                        _ => "destroyed",
                    };
                    let by = context.name_of(by, "a monster")?;
                    let owner = context.name_of(owner, "the console")?;
                    let age = ago(now.0.saturating_sub(at.0) / u64::from(TICK_HZ));
                    let [x, y, z] = point.to_array();
                    lines.push(format!(
                        "{age}: {by} {verb} {owner}'s {what} at {x:.0} {y:.0} {z:.0}"
                    ));
                }
                if !keeps_record {
                    lines.push("This game keeps no record of placed items or losses".to_owned());
                }
                Ok(if lines.is_empty() {
                    "Nothing is known of that place".to_owned()
                } else {
                    lines.join("\n")
                })
            };
            enqueue(&queue, Box::new(describe), caller, reply)
        }))
    });
}

/// An answer that is given even if its task is dropped.
struct PendingReply(Option<Reply>);

impl PendingReply {
    fn answer(&mut self, outcome: Result<String, String>) {
        if let Some(reply) = self.0.take() {
            reply(outcome);
        }
    }
}

impl Drop for PendingReply {
    fn drop(&mut self) {
        self.answer(Err("That was not done, because the database is not keeping up".to_owned()));
    }
}

fn enqueue(queue: &TaskQueue, handler: Handler, caller: Caller, reply: Reply) {
    let mut pending = PendingReply(Some(reply));
    queue.push(move |context| {
        pending.answer(handler(context, &caller).map_err(|cause| cause.to_string()))
    });
}

fn handler(run: impl FnOnce(&AdminContext, &Caller) -> Outcome + Send + 'static) -> Parsed {
    Ok(Box::new(run))
}

fn ago(seconds: u64) -> String {
    match seconds {
        ..120 => format!("{seconds} s ago"),
        120..7200 => format!("{} min ago", seconds / 60),
        _ => format!("{} h ago", seconds / 3600),
    }
}

impl AdminContext {
    fn account(&self, name: &Name) -> Result<(Account, Role), Box<dyn std::error::Error>> {
        let found = self.runtime.block_on(self.database.account(&name.key()))?;
        let account = found.ok_or_else(|| format!("There is no account \"{name}\""))?;
        let role = self.runtime.block_on(self.database.profile(account.id))?.role;
        Ok((account, Role::of_number(role)))
    }

    fn account_below(
        &self,
        caller: &Caller,
        name: &Name,
    ) -> Result<Account, Box<dyn std::error::Error>> {
        let (account, role) = self.account(name)?;
        Ok(caller.outranks(role).map(|()| account)?)
    }

    fn name_of(&self, player: PlayerId, nobody: &str) -> Outcome {
        Ok(match self.runtime.block_on(self.database.name(AccountId(player.0.into())))? {
            _ if player == PlayerId::NOBODY => nobody.to_owned(),
            name if name.is_empty() => format!("deleted account {}", player.0),
            name => name,
        })
    }

    fn done(&self, work: impl Future<Output = Result<(), ravelin_store::Error>>) -> Outcome {
        Ok(self.runtime.block_on(work).map(|()| "ok".to_owned())?)
    }
}

fn set_standing(words: &mut Words, standing: Standing) -> Parsed {
    let name = words.parse("NAME")?;
    handler(move |context, caller| {
        context
            .done(context.database.set_standing(context.account_below(caller, &name)?.id, standing))
    })
}

fn bans(_: &mut Words) -> Parsed {
    handler(|context, _| {
        let names = context.runtime.block_on(context.database.banned())?;
        Ok(if names.is_empty() { "Nobody is banned".to_owned() } else { names.join("\n") })
    })
}

fn reset_password(words: &mut Words) -> Parsed {
    let name = words.parse("NAME")?;
    handler(move |context, caller| {
        let account = context.account_below(caller, &name)?;
        let password = context.runtime.block_on(context.hub.reset_password(&account))?;
        Ok(format!("{}'s password is now {password}", account.name))
    })
}

fn role(words: &mut Words) -> Parsed {
    let name = words.parse("NAME")?;
    if words.is_empty() {
        return handler(move |context, _| Ok(context.account(&name)?.1.word().to_owned()));
    }
    let role = words.one_of("the role", Role::OF_ACCOUNTS, Role::word)?;
    handler(move |context, caller| {
        caller.outranks(role).map_err(|_| "Only the operator can make an admin")?;
        context.done(
            context
                .database
                .set(context.account_below(caller, &name)?.id, Setting::Role(role.number())),
        )
    })
}

fn entitle(words: &mut Words, setting: fn(&str) -> Setting) -> Parsed {
    let name = words.parse("NAME")?;
    let id = words.word("ENTITLEMENT")?.to_owned();
    if id.len() > MAX_ID_BYTES
        || !id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    {
        return Err(SyntaxError::new(format!(
            "an entitlement is 1 to {MAX_ID_BYTES} of a-z, 0-9 and _"
        )));
    }
    handler(move |context, _| {
        context.done(context.database.set(context.account(&name)?.0.id, setting(&id)))
    })
}

fn allow_list(words: &mut Words) -> Parsed {
    if words.is_empty() {
        return handler(|context, _| {
            let (is_on, names) = context.runtime.block_on(context.database.allow_list())?;
            Ok(format!("It is {}, and has: {}", if is_on { "on" } else { "off" }, names.join(", ")))
        });
    }
    let word = words.one_of("what to do", ["on", "off", "add", "remove"], |word| word)?;
    if matches!(word, "on" | "off") {
        return handler(move |context, _| {
            context.done(context.database.set_allow_list(word == "on"))
        });
    }
    let name = words.parse("NAME")?;
    handler(move |context, _| {
        context.done(
            context.database.set(context.account(&name)?.0.id, Setting::Allowed(word == "add")),
        )
    })
}

fn audit(words: &mut Words) -> Parsed {
    let lines = if words.is_empty() { 20 } else { words.within("LINES", 1..=400)? };
    handler(move |context, _| {
        let describe = |(age_s, [place, caller, line, verdict]): (i64, [String; 4])| {
            format!("{} in {place}, {caller} {verdict}: {line}", ago(age_s.max(0) as u64))
        };
        let lines = Vec::from_iter(
            context.runtime.block_on(context.database.audited(lines))?.into_iter().map(describe),
        );
        Ok(if lines.is_empty() { "The audit log is empty".to_owned() } else { lines.join("\n") })
    })
}

fn revoke_invite(_: &mut Words) -> Parsed {
    handler(|context, _| {
        if context.hub.rules().secret.is_none() {
            return Err(
                "This server is open to all; set `open_signup = false` in its settings".into()
            );
        }
        Ok(context.renew_invite().map(|()| context.invite().to_string())?)
    })
}
