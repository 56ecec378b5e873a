//! A service that edits a map: opening that, and the thread that keeps its files.

use super::Setup;
use super::options::Options;
use crate::Error;
use crate::host::Remote;
use ravelin_io::EditedMap;
use ravelin_net::MAX_CHAT_CHARS;
use ravelin_sim::Game;
use ravelin_sim::maps::{Map, MapWrite, check_ruins};
use ravelin_sim::world::Generator;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const ROUND: Duration = Duration::from_millis(100);
/// A crash loses about this much work at most.
const DRAFT_EVERY: Duration = Duration::from_secs(1);
const RELOAD_EVERY: Duration = Duration::from_millis(500);

/// A map's files, and what to tell the first editor who comes.
pub(super) struct Edited {
    files: EditedMap,
    greeting: Option<String>,
}

/// An editor has a data folder of its own, since its characters are blank and must replace nobody's.
pub(super) fn own_setup(setup: &Setup) -> Setup {
    let data = if setup.edit.is_some() { setup.data.join("editor") } else { setup.data.clone() };
    Setup { data, ..setup.clone() }
}

/// Adds the edited folder to a game, if there is one, and makes the game its editor.
pub(super) fn open(
    game: &mut Game,
    setup: &Setup,
    options: &Options,
) -> Result<Option<Edited>, Error> {
    let Some(dir) = &setup.edit else { return Ok(None) };
    if options.postgres_url().is_some() {
        return Err(Error::cannot("edit a map", "the editor cannot share a PostgreSQL database"));
    }
    if !ravelin_io::has_map(dir) {
        ravelin_io::create_map(dir, &new_map(game, dir, setup)?)?;
    } else if setup.seed.is_some() || setup.terrain.is_some() {
        tracing::warn!("this map exists already, so it keeps its own seed and terrain");
    }
    ravelin_io::add_edited_dir(game, dir)?;
    let saved = game.map().expect("the folder has one").clone();
    let (files, map, greeting) = EditedMap::open(dir, &saved)?;
    game.edit_map(map, saved);
    Ok(Some(Edited { files, greeting }))
}

fn new_map(game: &Game, dir: &Path, setup: &Setup) -> Result<Map, Error> {
    // The folder's own `[world]` has a say.
    let mut game = game.clone();
    if dir.exists() {
        ravelin_io::add_edited_dir(&mut game, dir)?;
    }
    let relief = setup.terrain.as_ref().map(|file| file.read().map(Arc::new)).transpose()?;
    let generator = match (setup.seed, &relief) {
        (Some(seed), Some(_)) => Generator::Imported { seed },
        (None, Some(_)) => Generator::BareImported,
        (Some(seed), None) => Generator::Island { seed },
        (None, None) => Generator::Flat,
    };
    Ok(Map::new(generator.under(game.content()), relief))
}

/// The thread that writes what the editor asks for, and reloads the folder's other files as they change.
pub(super) struct MapKeeper(JoinHandle<Result<(), Error>>);

impl MapKeeper {
    /// It runs until the server's thread has ended, and so dropped the other end of `writes`.
    pub fn start(
        edited: Edited,
        game: Game,
        server: Remote,
        writes: Receiver<MapWrite>,
    ) -> Result<Self, Error> {
        let troubles = Default::default();
        let keeping = Keeping { edited, game, refused: None, server, draft: None, troubles };
        let thread = thread::Builder::new().name("map".into()).spawn(move || keeping.run(&writes));
        thread.map(Self).map_err(Error::doing("start a thread"))
    }

    /// Returns once a stopped server's last changes are on the disk. An error says why they are not.
    pub fn finish(self) -> Result<(), Error> {
        self.0.join().unwrap_or(Err(Error::Stopped))
    }
}

/// A job that is tried again and again. Its failure is told of only when that is news.
#[derive(Clone, Copy)]
enum Routine {
    Drafting,
    Reloading,
    CheckingRuins,
}

struct Keeping {
    edited: Edited,
    /// As its files were last read.
    game: Game,
    /// Why the server has not taken that game. A trial's world can use what it lacks.
    refused: Option<String>,
    server: Remote,
    /// The one that has yet to be written.
    draft: Option<Option<Arc<Map>>>,
    troubles: [Option<String>; 3],
}

impl Keeping {
    fn run(mut self, writes: &Receiver<MapWrite>) -> Result<(), Error> {
        let (mut drafted_at, mut reloaded_at) = (Instant::now(), Instant::now());
        loop {
            match writes.recv_timeout(ROUND) {
                Ok(write) => self.write(write),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.write_draft(),
            }
            if self.draft.is_some() && drafted_at.elapsed() >= DRAFT_EVERY {
                let trouble = self.write_draft().err();
                self.note(
                    Routine::Drafting,
                    trouble.map(|error| format!("Unsaved work is at risk: {error}")),
                );
                drafted_at = Instant::now();
            }
            if reloaded_at.elapsed() >= RELOAD_EVERY {
                self.look_after_editors();
                reloaded_at = Instant::now();
            }
        }
    }

    fn look_after_editors(&mut self) {
        let asked = self.server.with(|server| {
            let realm = server.realm();
            let has_editor = realm.players().any(|(_, player)| player.may_edit);
            (has_editor, realm.is_editing(), realm.running_game().clone())
        });
        let Ok((has_editor, is_editing, running)) = asked else { return };
        let trouble = self.reload(is_editing).err();
        self.note(Routine::Reloading, trouble.map(|cause| format!("Not reloaded: {cause}")));
        if !has_editor {
            return;
        }
        if let Some(greeting) = self.edited.greeting.take() {
            self.say(greeting);
        }
        let mistake = check_ruins(running.content(), running.prefabs()).into_iter().next();
        let trouble =
            mistake.map(|(ruin, cause)| format!("A server would refuse ruin.{ruin}: {cause}"));
        self.note(Routine::CheckingRuins, trouble);
    }

    fn write(&mut self, write: MapWrite) {
        let files = &mut self.edited.files;
        let outcome = match write {
            MapWrite::Draft(map) => {
                self.draft = Some(map);
                return;
            }
            MapWrite::Prefab(id, prefab) => files.write_prefab(&id, &prefab),
            MapWrite::Save(map) => files.save(&map).inspect(|_| {
                // It is older than this save. Any later change brings another.
                self.draft = None;
                self.server.send(|server| server.note_map_saved(map));
            }),
        };
        self.say(outcome.unwrap_or_else(|error| format!("NOT SAVED: {error}")));
    }

    fn write_draft(&mut self) -> Result<(), Error> {
        if let Some(map) = &self.draft {
            self.edited.files.write_draft(map.as_deref())?;
        }
        self.draft = None;
        Ok(())
    }

    fn reload(&mut self, is_editing: bool) -> Result<(), String> {
        let changed = self.game.reloaded()?;
        let is_due = changed.is_some() || is_editing && self.refused.is_some();
        if let Some(game) = changed {
            self.game = game;
        }
        if is_due {
            let game = self.game.clone();
            let outcome = self.server.with(|server| server.reload(game));
            self.refused = outcome.ok().and_then(Result::err).map(|refusal| refusal.to_string());
        }
        self.refused.clone().map_or(Ok(()), Err)
    }

    fn note(&mut self, routine: Routine, trouble: Option<String>) {
        let known = std::mem::replace(&mut self.troubles[routine as usize], trouble.clone());
        if let Some(trouble) = trouble.filter(|trouble| Some(trouble) != known.as_ref()) {
            self.say(trouble);
        }
    }

    /// In the log, and its first line in chat.
    fn say(&self, text: String) {
        tracing::info!("{text}");
        let line =
            String::from_iter(text.lines().next().unwrap_or("").chars().take(MAX_CHAT_CHARS));
        self.server.send(move |server| _ = server.announce(&line));
    }
}
