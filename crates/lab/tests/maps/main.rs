//! Maps: their files, their editor, and the worlds that start from them.

mod editing;
mod files;
mod prefabs;
mod tools;
mod undoing;
mod worlds;

use ravelin_client::{News, Session};
use ravelin_lab::Lab;
use ravelin_server::Settings;
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::maps::{Map, MapEdit, MapRequest, Object, ObjectKind, Prefab, Prefabs, Stance};
use ravelin_sim::{Game, sandbox};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// One cell with a door to the south, a roof, a crate on that, and a chest.
const HUT: &str = "ravelin-prefab 1
prop crate 2 2 --y 3.1
placed chest 1 1 --holds apple 3
wall 0 0 0 north wood
wall 0 0 0 west wood
wall 0 0 0 east wood
wall 0 0 0 south stone XXX/X.X/X.X
floor 0 1 0 wood
";

#[track_caller]
fn map(lines: &str) -> Arc<Map> {
    Map::read(&format!("ravelin-map 1\n{lines}"), || unreachable!()).unwrap().into()
}

/// The sandbox with some more content, a map, and the prefab `hut`.
fn game_with(content: &str, map: Option<Arc<Map>>) -> Game {
    let mut game = sandbox();
    game.set_name("Mapped").add_content([ContentFile::new("test.toml", content)]).unwrap();
    let hut = Arc::new(Prefab::read(HUT).unwrap());
    game.set_maps(map, Prefabs::from([("hut".into(), hut)]).into());
    game
}

fn lab_of(game: Game) -> Lab {
    let mut settings = Settings::rolling(1);
    settings.view_rings = 1;
    Lab::new(game, settings)
}

/// The editor of a game's map, which `ann` has joined as its host.
fn editor_of(mut game: Game) -> Lab {
    let map = game.map().unwrap().clone();
    game.edit_map(map.clone(), map);
    let mut lab = lab_of(game);
    lab.run("join ann \n wait 0.5").unwrap();
    let ann = session(&mut lab, "ann").player();
    lab.server().set_host(ann);
    lab.wait(0.5);
    lab
}

fn editor(lines: &str) -> Lab {
    editor_of(game_with("", Some(map(lines))))
}

/// Makes one player the only editor. The lab's store keeps no roles.
fn hand_over(lab: &mut Lab, name: &str) {
    let player = session(lab, name).player();
    lab.server().set_host(player);
}

#[track_caller]
fn session<'a>(lab: &'a mut Lab, name: &str) -> &'a mut Session {
    lab.session_mut(name).unwrap()
}

/// Sends a request as any client could, and returns why it was refused, if it was.
fn ask(lab: &mut Lab, name: &str, request: MapRequest) -> Option<String> {
    session(lab, name).send(&request).unwrap();
    lab.wait(0.1);
    let news = lab.seat_mut(name).unwrap().take_news();
    news.into_iter().find_map(|news| {
        if let News::Refused(refusal) = news { Some(refusal.to_string()) } else { None }
    })
}

fn stroke(edit: MapEdit) -> MapRequest {
    static STROKES: AtomicU32 = AtomicU32::new(0);
    MapRequest::Edit(STROKES.fetch_add(1, Ordering::Relaxed), edit)
}

#[track_caller]
fn edit(lab: &mut Lab, edit: MapEdit) {
    assert_eq!(ask(lab, "ann", stroke(edit)), None);
}

fn text(lab: &Lab) -> String {
    lab.realm().edited_map().unwrap().to_string()
}

fn ground(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn object(kind: ObjectKind, id: &str, x: f32, z: f32) -> Object {
    Object::new(kind, id, Stance::new(ground(x, z), false, 0.0))
}

#[track_caller]
fn assert_in_sync(lab: &mut Lab, name: &str) {
    lab.wait(1.0);
    assert!(lab.seat(name).unwrap().is_in_sync(lab.realm()));
    assert_eq!(session(lab, name).counts().mismatches, 0);
}

#[track_caller]
fn holds(lab: &mut Lab, lines: &str) {
    lab.run(lines).unwrap();
    assert_eq!(lab.server().take_faults(), [""; 0]);
}
