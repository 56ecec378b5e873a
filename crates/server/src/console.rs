//! The one registry of commands. The terminal, chat, the dashboard and the lab all come through it,
//! so each is held to its role and written to the audit log in one place.

mod help;

use ravelin_sim::console::{SyntaxError, Words};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What someone may do. Each may do all that the one before may.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Anyone who plays.
    #[default]
    Player,
    /// Changes the map, in an editor's world. In any other they are as a player.
    Editor,
    /// Keeps order among the players.
    Moderator,
    /// Changes the world, and runs the server.
    Admin,
    /// Whoever has the terminal or the admin token. No account has this role.
    Operator,
}

impl Role {
    /// Those that an account can have, in the order of the numbers that are stored for them.
    pub const OF_ACCOUNTS: [Self; 4] = [Self::Player, Self::Moderator, Self::Admin, Self::Editor];

    /// The role of an account's stored number.
    pub fn of_number(number: i64) -> Self {
        Self::OF_ACCOUNTS.into_iter().find(|role| role.number() == number).unwrap_or_default()
    }

    /// The number that is stored for an account's role.
    pub fn number(self) -> i64 {
        let place = Self::OF_ACCOUNTS.iter().position(|&role| role == self);
        place.expect("no account is the operator") as i64
    }

    /// The word for it in commands.
    pub fn word(self) -> &'static str {
        ["player", "editor", "moderator", "admin", "operator"][self as usize]
    }
}

/// Who gives a command.
#[derive(Clone, Debug)]
pub struct Caller {
    /// For the audit log.
    pub name: String,
    /// What they may do.
    pub role: Role,
}

impl Caller {
    /// The operator, at a place such as `terminal`. The brackets keep it from being a player's name.
    pub fn operator(place: &str) -> Self {
        Self { name: format!("[{place}]"), role: Role::Operator }
    }

    /// Refuses to let anyone act against their equal or their better.
    pub fn outranks(&self, other: Role) -> Result<(), String> {
        if self.role > other {
            Ok(())
        } else {
            Err(format!("You cannot do that to the role {}", other.word()))
        }
    }
}

/// A command's answer, or why it was not done.
pub type Outcome = Result<String, String>;
/// Takes the outcome, at once or later, on any thread.
pub type Reply = Box<dyn FnOnce(Outcome) + Send>;
/// A command that has been read, and acts on a `T`.
pub type Task<T> = Box<dyn FnOnce(&mut T, Caller, Reply) + Send>;
type Read<T> = Arc<dyn Fn(&mut Words) -> Result<Task<T>, SyntaxError> + Send + Sync>;
/// Takes a caller, their line, and `done`, `failed` or `refused`.
type Audit = Arc<dyn Fn(&Caller, &str, &'static str) + Send + Sync>;

/// The longest line.
pub const MAX_LINE_BYTES: usize = 2000;

fn needs_role(command: &str, role: Role) -> String {
    format!("{command} needs the role {}", role.word())
}

struct Command<T> {
    usage: &'static str,
    least_role: Role,
    read: Read<T>,
}

/// Commands that act on a `T`.
pub struct Console<T> {
    commands: BTreeMap<&'static str, Command<T>>,
    /// They hide the others, so that no command of a later version can displace one.
    of_game: BTreeMap<&'static str, Command<T>>,
    audit: Audit,
}

impl<T> Default for Console<T> {
    fn default() -> Self {
        Self { commands: BTreeMap::new(), of_game: BTreeMap::new(), audit: Arc::new(|_, _, _| {}) }
    }
}

impl<T: 'static> Console<T> {
    /// Adds a command for a role and all above it, unless there is one of that name.
    pub fn add(
        &mut self,
        (name, usage, role): (&'static str, &'static str, Role),
        read: impl Fn(&mut Words) -> Result<Task<T>, SyntaxError> + Send + Sync + 'static,
    ) {
        self.commands.entry(name).or_insert(Command {
            usage,
            least_role: role,
            read: Arc::new(read),
        });
    }

    /// Takes another console's commands as the game's, in place of those that the game had.
    pub(crate) fn set_games(&mut self, other: Self) {
        self.of_game = other.commands;
    }

    fn get(&self, name: &str) -> Option<&Command<T>> {
        self.of_game.get(name).or(self.commands.get(name))
    }

    /// Says who is told of each try at a command that is not for every player. Answers are left
    /// out, because some are secrets.
    pub fn audit_with(
        &mut self,
        audit: impl Fn(&Caller, &str, &'static str) + Send + Sync + 'static,
    ) {
        self.audit = Arc::new(audit);
    }

    /// Each command's name, usage and least role, in alphabetical order.
    pub fn commands(&self) -> impl Iterator<Item = (&'static str, &'static str, Role)> + '_ {
        let all = BTreeMap::from_iter(self.commands.iter().chain(&self.of_game));
        all.into_iter().map(|(&name, command)| (name, command.usage, command.least_role))
    }

    /// Reads a line without running it.
    pub fn read(&self, line: &str) -> Result<Task<T>, SyntaxError> {
        let mut words = Words::new(line);
        let name = words.word("a command")?;
        if line.len() > MAX_LINE_BYTES {
            return Err(SyntaxError::new(format!("a line is limited to {MAX_LINE_BYTES} bytes")));
        } else if name == "help" {
            return self.read_help(&mut words);
        }
        let command = self.get(name).ok_or_else(|| SyntaxError::unknown(name))?;
        let with_usage = |error: SyntaxError| error.with_usage(name, Some(command.usage));
        let task = (command.read)(&mut words).map_err(with_usage)?;
        words.end().map_err(with_usage)?;
        Ok(task)
    }

    /// Checks a line against its caller's role. Whatever comes of that, run the result on the `T`.
    pub fn admit(&self, caller: Caller, line: &str, reply: Reply) -> impl FnOnce(&mut T) + use<T> {
        let name = Words::new(line).word("").unwrap_or_default();
        let needed = self.get(name).map_or(Role::Player, |command| command.least_role);
        let task = if caller.role >= needed {
            self.read(line).map_err(|error| error.to_string())
        } else {
            Err(needs_role(name, needed))
        };
        let (audit, by) = (self.audit.clone(), caller.clone());
        let line: String = ravelin_net::plain_text(line).chars().take(MAX_LINE_BYTES).collect();
        let reply: Reply = Box::new(move |outcome| {
            let verdict = if by.role < needed {
                "refused"
            } else if outcome.is_ok() {
                "done"
            } else {
                "failed"
            };
            if needed > Role::Player {
                audit(&by, &line, verdict);
            }
            reply(outcome)
        });
        move |target| match task {
            Ok(task) => task(target, caller, reply),
            Err(cause) => reply(Err(cause)),
        }
    }
}
