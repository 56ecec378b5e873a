//! The host's commands for accounts. Any other line goes to the world.

use super::Service;
use super::folder::{INVITE_SECRET, new_secret};
use crate::Error;
use ravelin_sim::Name;
use ravelin_sim::console::Words;
use ravelin_store::{Account, Standing};

type Outcome = Result<String, Box<dyn std::error::Error>>;
type Command = fn(&Service, &mut Words) -> Outcome;

const COMMANDS: [(&str, &str, Command); 7] = [
    ("ban", "NAME", |it, words| it.set_standing(words, Standing::Banned)),
    ("help", "", Service::help),
    ("invite", "", |it, words| Ok(words.end().map(|()| it.invite().to_string())?)),
    ("kick", "NAME", Service::kick),
    ("reset-password", "NAME", Service::reset_password),
    ("revoke-invite", "", Service::revoke_invite),
    ("unban", "NAME", |it, words| it.set_standing(words, Standing::Good)),
];

impl Service {
    /// Runs a console line, and returns what to print: its answer, or why it was not done.
    pub fn command(&self, line: &str) -> Result<Result<String, String>, Error> {
        let mut words = Words::new(line);
        let first = words.word("a command").unwrap_or_default();
        match COMMANDS.iter().find(|it| it.0 == first) {
            Some((.., run)) => Ok(run(self, &mut words).map_err(|it| it.to_string())),
            None => Ok(self.host.command(line)?.map(|()| "ok".to_owned())),
        }
    }

    fn help(&self, _: &mut Words) -> Outcome {
        let mut all: Vec<_> =
            self.host.with(|server| server.realm().game().commands().collect())?;
        all.extend(COMMANDS.map(|it| (it.0, it.1)));
        all.sort_unstable();
        Ok(all
            .iter()
            .map(|(name, usage)| format!("{name} {usage}").trim_end().to_owned())
            .collect::<Vec<_>>()
            .join("\n"))
    }

    fn account(&self, words: &mut Words) -> Result<Account, Box<dyn std::error::Error>> {
        let name: Name = words.parse("NAME")?;
        words.end()?;
        let found = self.runtime.block_on(self.store.database().account(&name.key()))?;
        Ok(found.ok_or_else(|| format!("There is no account \"{name}\""))?)
    }

    fn kick(&self, words: &mut Words) -> Outcome {
        let name: Name = self.account(words)?.name.parse()?;
        let kicked =
            self.host.with(move |server| server.kick(&name, "the host has sent you away"))?;
        if kicked { Ok("ok".to_owned()) } else { Err("They are not playing".into()) }
    }

    fn set_standing(&self, words: &mut Words, standing: Standing) -> Outcome {
        let account = self.account(words)?;
        self.runtime.block_on(self.store.database().set_standing(account.id, standing))?;
        Ok("ok".to_owned())
    }

    fn reset_password(&self, words: &mut Words) -> Outcome {
        let account = self.account(words)?;
        Ok(format!(
            "{}'s password is now {}",
            account.name,
            self.runtime.block_on(self.hub.reset_password(&account))?
        ))
    }

    fn revoke_invite(&self, words: &mut Words) -> Outcome {
        words.end()?;
        if self.hub.rules().secret.is_none() {
            return Err("This server is open to all; set `open = false` in its settings".into());
        }
        let secret = new_secret();
        self.folder.write(INVITE_SECRET, secret.as_bytes())?;
        self.hub.rules().secret = Some(secret);
        Ok(self.invite().to_string())
    }
}
