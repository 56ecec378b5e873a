//! `ravelin serve`.

use super::terminal::{Terminal, say, while_busy};
use super::{ContentDir, Serving};
use crate::{Error, Service, TerrainFile};
use ravelin_bots::Habit;
use ravelin_host::Sidecar;
use ravelin_hub::Routes;
use ravelin_sim::{Game, Name};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Hosts a hub and one saved world, with no window
///
/// Lines on standard input are console commands; `help` lists them. Ctrl-C saves and stops.
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin serve --data my-world --address play.example.com")]
pub(super) struct Serve {
    #[command(flatten)]
    serving: Serving,
    /// The world's name [default: from the settings file]
    #[arg(long, value_name = "NAME")]
    world: Option<Name>,
    /// Hosts the world alone, for a `ravelin hub` that shares its PostgreSQL
    #[arg(long, conflicts_with = "bots")]
    no_hub: bool,
    /// Chooses the terrain of a new world [default: from the settings file]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many rings of 64 m chunks each player sees [default: from the settings file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    view_rings: Option<u8>,
    /// Adds bots that gather, build and fight
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=200))]
    bots: u16,
    /// How well they play: easy, normal or hard
    #[arg(long, value_name = "SKILL", default_value = "normal", value_parser = Habit::of_skill)]
    bot_skill: Habit,
    /// Hosts the editor of a content folder's map, in place of a world
    #[arg(long, value_name = "DIR", conflicts_with_all = ["bots", "no_hub", "world"])]
    edit: Option<PathBuf>,
    #[command(flatten)]
    content: ContentDir,
    #[command(flatten)]
    terrain: Option<TerrainFile>,
}

impl Serve {
    /// `plain` is the game without `--game`, to which a fleet's hub may have another added.
    pub fn run(self, game: Game, plain: Game, routes: Routes) -> Result<ExitCode, Error> {
        let terminal = Terminal::open()?;
        let sidecar = Sidecar::find();
        // Not after a failure, because Agones would delete the pod, and the log that explains it.
        self.serve(game, plain, routes, terminal, sidecar.clone())?;
        if let Some(sidecar) = sidecar {
            sidecar.shut_down();
        }
        Ok(ExitCode::SUCCESS)
    }

    fn serve(
        self,
        game: Game,
        plain: Game,
        routes: Routes,
        terminal: Terminal,
        sidecar: Option<Sidecar>,
    ) -> Result<(), Error> {
        let mut game = self.content.add_to(game)?;
        let mut setup = self.serving.setup(&game, "server", routes)?;
        setup.world = self.world;
        setup.has_hub = !self.no_hub;
        setup.view_rings = self.view_rings;
        setup.seed = self.seed;
        setup.edit = self.edit;
        setup.terrain = self.terrain;
        if let Some(sidecar) = &sidecar {
            sidecar.prepare(&mut setup, &game)?;
            say("waiting to be allocated");
            let Some(assignment) = sidecar.await_allocation(|time| terminal.pause(time))? else {
                return Ok(());
            };
            setup.world = Some(assignment.world);
            setup.address = Some(assignment.address);
            if let Some(id) = assignment.game {
                let unknown = |cause| Error::cannot(format!("run the game {id:?}"), cause);
                game = crate::games::find(&id).map_err(unknown)?.add_to(plain)?;
            }
        }
        let mut service = while_busy("opening the world", || Service::start(game.clone(), &setup))?;
        let troop = service.troop(game);
        troop.set(self.bots, self.bot_skill);
        if let Some(sidecar) = sidecar {
            sidecar.attend(service.host());
        }
        let address = service.host().address();

        say(&format!("listening on {address}"));
        say(&format!("data and settings are in {}", setup.data.display()));
        if setup.edit.is_some() {
            say(
                "the map is being edited; `role NAME editor` lets someone who has signed up do that",
            );
        }
        if let Some(link) = service.dashboard() {
            announce_dashboard(link, &setup.data);
        }
        if setup.has_hub {
            say(&format!(
                "for players on the internet, forward TCP {0} and UDP {0}, and set `address` in settings.toml",
                address.port()
            ));
            if service.serves_browsers() {
                say(&format!("link for browsers: {}", service.invite().link()));
            }
            say(&format!("invite: {}", service.invite()));
        }
        terminal.attend(|line| service.command(line), || service.host().with(|_| ()).is_ok());
        say("saving; if the database is away, this gives up after a minute");
        drop(troop);
        while_busy("saving", || service.stop()).map(|()| say("saved"))
    }
}

/// The link holds the admin token. Output that is not a terminal is usually kept as a log.
fn announce_dashboard(link: &str, data: &Path) {
    if io::stdout().is_terminal() {
        return say(&format!("dashboard: {link}"));
    }
    let without_token = link.split_once('?').map_or(link, |(page, _)| page);
    let data = data.display();
    say(&format!("`ravelin admin --data {data} dashboard` prints the link with its token"));
    say(&format!("dashboard: {without_token}"));
}
