//! In local play, reloads the content folder when its files change.

use crate::net::Net;
use bevy::prelude::*;
use ravelin::sim::content::ContentFile;
use ravelin::{Game, read_content_dir};
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(400);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, apply.in_set(crate::Frame::Aim).run_if(resource_exists::<Watcher>));
}

#[derive(Resource)]
pub(crate) struct Watcher {
    /// What is wrong with the files as they are now. The game goes on with the last sound ones.
    pub problem: Option<String>,
    changes: Mutex<mpsc::Receiver<Result<Game, String>>>,
}

impl Watcher {
    /// `base` is the game without the folder.
    pub fn start(base: Game, dir: PathBuf) -> Self {
        let (sender, changes) = mpsc::channel();
        // Comparing the text is simple, and catches every way that an editor has of saving.
        let read =
            move |base: &Game| read_content_dir(base, &dir).map_err(|error| error.to_string());
        let mut last: Result<Vec<ContentFile>, String> = read(&base);
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(POLL);
                let files = read(&base);
                if std::mem::replace(&mut last, files.clone()) != files {
                    let compile = |files| {
                        base.clone().add_content(files).cloned().map_err(|it| it.to_string())
                    };
                    if sender.send(files.and_then(compile)).is_err() {
                        return;
                    }
                }
            }
        });
        Self { problem: None, changes: Mutex::new(changes) }
    }
}

fn apply(mut watcher: ResMut<Watcher>, mut title: ResMut<crate::title::Title>, net: Res<Net>) {
    let change = watcher.changes.get_mut().ok().and_then(|changes| changes.try_recv().ok());
    // The next world starts from it too.
    if let Some(Ok(game)) = &change {
        title.game = game.clone();
    }
    let Some((change, host)) = change.zip(net.way.host()) else { return };
    let reload = |game| match host.with(|server| server.reload(game)) {
        Ok(outcome) => outcome.map_err(|refusal| refusal.to_string()),
        Err(error) => Err(error.to_string()),
    };
    let finish = if matches!(net.way, crate::net::Way::Guest(..)) { ravelin::practice } else { Ok };
    watcher.problem =
        change.and_then(|it| finish(it).map_err(|it| it.to_string())).and_then(reload).err();
    match &watcher.problem {
        Some(problem) => eprintln!("{problem}"),
        None => println!("content reloaded"),
    }
}
