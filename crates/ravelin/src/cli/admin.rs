//! `ravelin admin`.

use crate::files::read_text;
use crate::service::{ADMIN_ADDRESS, ADMIN_TOKEN};
use crate::{Error, admin, usual_data_dir};
use ravelin_hub::http::{Ask, Failure};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// The listener closes a connection after 40 s.
const PATIENCE: Duration = Duration::from_secs(45);

/// Gives a running server or hub one console command; `help` lists them
///
/// It reads the address and the token from the data folder. Exits with 1 if the command was not done.
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin admin --data my-world shutdown 60")]
pub(super) struct Admin {
    /// The folder of the server or the hub [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The command and its words
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

impl Admin {
    pub fn run(self, game: &ravelin_sim::Game) -> Result<ExitCode, Error> {
        let folder = self.data.map_or_else(|| usual_data_dir(game, "server"), Ok)?;
        let ask = || -> Result<Value, Failure> {
            let read = |name| read_text(&folder.join(name), 1024).map(|it| it.trim().to_owned());
            let (host, token) = (
                read(ADMIN_ADDRESS)?,
                admin::token_override().map_or_else(|| read(ADMIN_TOKEN), Ok)?,
            );
            let body = json!({ "line": self.command.join(" ") }).to_string().into();
            match (Ask {
                host: &host,
                method: "POST",
                path: "/api/command",
                bearer: Some(&token),
                body,
            })
            .plainly(PATIENCE)?
            {
                (200, reply) => Ok(serde_json::from_slice(&reply)?),
                (_, reply) => Err(String::from_utf8_lossy(&reply).into()),
            }
        };
        let doing = format!("reach a server that runs on {}", folder.display());
        let reply = ask().map_err(|it| Error::cannot(doing, it))?;
        let text = reply["text"].as_str().unwrap_or_default();
        if reply["ok"] == true {
            super::terminal::say(text);
            return Ok(ExitCode::SUCCESS);
        }
        eprintln!("{text}");
        Ok(ExitCode::FAILURE)
    }
}
