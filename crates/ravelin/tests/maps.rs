//! A map's files on a real disk: the editor's service, the command line, and scripts.

mod databases;
mod hosted;

use hosted::{eventually, play, signed_up};
use ravelin::sim::glam::Vec3;
use ravelin::sim::maps::{MapEdit, MapRequest, Object, ObjectKind, Selection, Stance};
use ravelin::{Connection, Service, Setup, TerrainFile, sandbox};
use std::fs;
use std::path::Path;
use std::process::Command;

const EMPTY: &str = "ravelin-map 1\nland flat bare\n";
const ONE_CRATE: &str = "ravelin-map 1\nland flat bare\n\nprop crate 1 2\n";

struct Editor {
    ann: Connection,
    service: Service,
}

fn setup_in(root: &Path) -> Setup {
    let mut setup = Setup::new(root.join("data"));
    (setup.edit, setup.view_rings) = (Some(root.join("arena")), Some(1));
    setup
}

impl Editor {
    fn open(root: &Path) -> Self {
        Self::with(&setup_in(root))
    }

    fn with(setup: &Setup) -> Self {
        let service = Service::start(sandbox(), setup).unwrap();
        let mut ann = play(&service, &mut service.own_login(&"ann".parse().unwrap()).unwrap());
        until_status(&mut ann, |status| status.may_edit);
        Self { ann, service }
    }

    fn ask(&mut self, request: MapRequest) {
        self.ann.client_mut().session_mut().unwrap().ask_editor(&request).unwrap();
    }

    fn place_crate(&mut self) {
        self.ask(place_crate(1.0));
        until_status(&mut self.ann, |status| !status.is_saved);
    }

    fn save(&mut self) {
        self.ask(MapRequest::Save);
        until_status(&mut self.ann, |status| status.is_saved);
    }

    fn until(&mut self, what: &str, mut holds: impl FnMut(&Service) -> bool) {
        eventually(what, || {
            self.ann.update(|session| session.controls());
            holds(&self.service)
        });
    }
}

fn place_crate(x: f32) -> MapRequest {
    let stance = Stance::new(Vec3::new(x, 0.0, 2.0), false, 0.0);
    MapRequest::Edit(x as u32, MapEdit::Place(Object::new(ObjectKind::Prop, "crate", stance)))
}

fn until_status(connection: &mut Connection, holds: fn(ravelin::sim::maps::Status) -> bool) {
    eventually("the status changes", || {
        connection.update(|session| session.controls());
        connection.client().session().unwrap().map_editor().status.is_some_and(holds)
    });
}

fn props(service: &Service) -> usize {
    service.host().with(|server| server.realm().scene().props().count()).unwrap()
}

fn read(root: &Path, name: &str) -> String {
    fs::read_to_string(root.join("arena").join(name)).unwrap_or_default()
}

fn write(root: &Path, name: &str, text: &str) {
    let path = root.join("arena").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn names(root: &Path) -> Vec<String> {
    let entries = fs::read_dir(root.join("arena")).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

/// Its exit code, and all that it printed.
fn ravelin(root: &Path, line: &str) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_ravelin"))
        .current_dir(root)
        .args(line.split(' '))
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn only_a_save_changes_the_file_and_an_edit_that_is_undone_leaves_the_folder_as_it_was() {
    let root = tempfile::tempdir().unwrap();
    let mut editor = Editor::open(root.path());
    editor.place_crate();
    assert_eq!(read(root.path(), "world.map"), EMPTY);
    editor.save();
    assert_eq!(read(root.path(), "world.map"), ONE_CRATE);
    editor.ask(MapRequest::Undo);
    until_status(&mut editor.ann, |status| !status.is_saved);
    editor.save();
    editor.service.stop().unwrap();
    assert_eq!(
        (read(root.path(), "world.map"), names(root.path())),
        (EMPTY.to_owned(), vec!["world.map".to_owned()])
    );
}

#[test]
fn unsaved_work_comes_back_from_the_folder_as_a_crash_leaves_it() {
    let (root, crashed) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut editor = Editor::open(root.path());
    editor.place_crate();
    editor.until("there is a draft", |_| read(root.path(), ".world.map.draft").contains("crate"));
    for name in ["world.map", ".world.map.draft"] {
        write(crashed.path(), name, &read(root.path(), name));
    }
    write(crashed.path(), "world.map.new", "ravelin-ma");
    assert!(
        ravelin(crashed.path(), "check arena").1.contains("changes to the map that are not saved")
    );

    let mut editor = Editor::open(crashed.path());
    assert_eq!(props(&editor.service), 1);
    editor.save();
    editor.service.stop().unwrap();
    assert_eq!(
        (read(crashed.path(), "world.map"), names(crashed.path()).len()),
        (ONE_CRATE.to_owned(), 1)
    );
}

#[test]
fn neither_version_is_lost_when_something_else_changes_the_file() {
    let root = tempfile::tempdir().unwrap();
    let by_hand = format!("{EMPTY}point a 0 0\n");
    let mut editor = Editor::open(root.path());
    editor.place_crate();
    drop(editor);
    write(root.path(), "world.map", &by_hand);

    let mut editor = Editor::open(root.path());
    assert_eq!(props(&editor.service), 0);
    assert!(read(root.path(), "world.map.unsaved-1").ends_with(ONE_CRATE));
    write(root.path(), "world.map", EMPTY);
    editor.place_crate();
    editor.save();
    assert_eq!(read(root.path(), "world.map.replaced-1"), EMPTY);
    assert!(read(root.path(), "world.map").ends_with("point a 0 0\nprop crate 1 2\n"));
}

#[test]
fn a_friend_edits_once_the_host_has_let_them() {
    let root = tempfile::tempdir().unwrap();
    let mut editor = Editor::open(root.path());
    let mut bob = play(&editor.service, &mut signed_up(&editor.service, "bob"));
    until_status(&mut bob, |status| !status.may_edit);
    editor.ann.client_mut().session_mut().unwrap().say("/role bob editor");
    editor.until("bob is an editor", |service| {
        service.command("role bob").unwrap().as_deref() == Ok("editor")
    });
    until_status(&mut bob, |status| status.may_edit);
    bob.client_mut().session_mut().unwrap().ask_editor(&place_crate(5.0)).unwrap();
    until_status(&mut bob, |status| !status.is_saved);
    assert_eq!(props(&editor.service), 1);
    editor.service.command("role bob player").unwrap().unwrap();
    until_status(&mut bob, |status| !status.may_edit);
}

#[test]
fn a_trial_has_the_newest_scripts_and_the_prefab_that_was_just_kept() {
    let root = tempfile::tempdir().unwrap();
    let mut editor = Editor::open(root.path());
    editor.place_crate();
    editor.ask(MapRequest::Copy(Selection { low: [0; 3].into(), high: [0; 3].into() }));
    editor.ask(MapRequest::Keep("box".into(), false));
    editor.until("the prefab is written", |_| {
        read(root.path(), "prefabs/box.prefab").ends_with("prop crate 1 2\n")
    });
    write(
        root.path(),
        "main.luau",
        "assert(game.place_prefab('box', vector.create(20, 0, 0), -90))",
    );
    editor.ask(MapRequest::Play(true));
    editor.until("the script has run", |service| props(service) == 2);
    editor.ask(MapRequest::Play(false));
    editor.until("the editor is back", |service| props(service) == 1);
}

#[test]
fn a_map_keeps_its_imported_terrain_and_so_does_a_world_that_is_made_from_it() {
    let root = tempfile::tempdir().unwrap();
    let picture = image::GrayImage::from_fn(64, 64, |x, _| image::Luma([x as u8 * 4]));
    picture.save(root.path().join("slope.png")).unwrap();
    let mut setup = setup_in(root.path());
    setup.terrain = Some(TerrainFile::new(root.path().join("slope.png")));
    let slope_m = |service: &Service| {
        service
            .host()
            .with(|server| {
                server.realm().world().ground(20.0, 0.0) - server.realm().world().ground(-20.0, 0.0)
            })
            .unwrap()
    };
    let imported_m = slope_m(&Editor::with(&setup).service);
    assert!(imported_m > 1.0);
    assert_eq!(names(root.path()), ["world.map", "world.terrain"]);

    let mut game = sandbox();
    ravelin::add_content_dir(&mut game, &root.path().join("arena")).unwrap();
    for game in [game, sandbox()] {
        assert_eq!(
            slope_m(&Service::start(game, &Setup::new(root.path().join("data"))).unwrap()),
            imported_m
        );
    }
    write(root.path(), "world.terrain", "damaged");
    assert!(
        ravelin(root.path(), "check arena").1.starts_with("world.map:2: world.terrain is damaged")
    );
}

#[test]
fn an_editor_never_opens_a_worlds_own_save() {
    let root = tempfile::tempdir().unwrap();
    drop(Service::start(sandbox(), &Setup::new(root.path().join("data/editor"))).unwrap());
    let refusal = Service::start(sandbox(), &setup_in(root.path())).err().unwrap().to_string();
    assert!(refusal.contains("is of a world, and not of a map's editor"), "{refusal}");
}

#[test]
fn an_export_is_a_folder_that_the_editor_opens() {
    let root = tempfile::tempdir().unwrap();
    let service = Service::start(sandbox(), &Setup::new(root.path().join("live"))).unwrap();
    service.command("prop crate 1 2").unwrap().unwrap();
    service.command("export camp -9 -9 9 9").unwrap().unwrap();
    assert!(
        service
            .command("export camp -9 -9 9 9")
            .unwrap()
            .unwrap_err()
            .contains("has a map already")
    );
    assert!(service.command("export ../camp 0 0 1 1").unwrap().is_err());
    assert!(
        service
            .command("export all -4000 -4000 4000 4000")
            .unwrap()
            .unwrap_err()
            .contains("100 chunks")
    );
    fs::rename(root.path().join("live/exports/camp"), root.path().join("arena")).unwrap();
    assert_eq!(ravelin(root.path(), "check arena").0, 0);
    assert!(read(root.path(), "world.map").contains("\nprop crate 1 2\n"));
}

#[test]
fn check_names_the_file_and_the_line_of_each_mistake() {
    let root = tempfile::tempdir().unwrap();
    let check = || ravelin(root.path(), "check arena");
    write(root.path(), "world.map", &format!("{EMPTY}prop sofa 0 0\n"));
    write(root.path(), "prefabs/hut.prefab", "ravelin-prefab 1\nwall 0 0\n");
    assert_eq!(
        check(),
        (
            1,
            "prefabs/hut.prefab:2: Z is missing\nworld.map:3: there is no prop \"sofa\"\n"
                .to_owned()
        )
    );
    write(root.path(), "world.map", &format!("{EMPTY}floor 0 3 0 wood\n"));
    write(root.path(), "prefabs/hut.prefab", "ravelin-prefab 1\nfloor 0 0 0 wood\n");
    assert_eq!(
        check(),
        (1, "world.map:3: nothing holds this piece up, so it falls as a world starts\n".to_owned())
    );
    write(root.path(), "world.map", EMPTY);
    write(root.path(), "ruins.toml", "\n[ruin.hall]\nprefab = \"hall\"");
    assert_eq!(
        check(),
        (1, "ruins.toml:2: ruin.hall.prefab: there is no prefab \"hall\"\n".to_owned())
    );
}

#[test]
fn the_lab_starts_from_the_map_and_a_script_reads_it() {
    let root = tempfile::tempdir().unwrap();
    let lines = "zone hill circle 20 0 5 {\"prize\": \"apple\", \"count\": 4}\npoint base 20 0 --turn 270 {\"home\": true}\nfloor 0 0 0 wood";
    write(root.path(), "world.map", &format!("{EMPTY}{lines}"));
    let script = r#"local base = game.points("base")[1]
assert(base.degrees == 270 and base.properties.home == true and game.zone_properties("other") == nil)
game.on("joined", function(event) event.player:teleport(base.at) end)
game.on("entered", function(event)
    local hill = game.zone_properties(event.zone)
    if hill then event.character:give(hill.prize, hill.count) end
end)"#;
    write(root.path(), "main.luau", script);
    write(
        root.path(),
        "test.lab",
        "world flat\njoin ann\nwait 2\nreport\nexpect pieces == 1\nexpect players.ann.inventory.apple == 4",
    );
    let (code, said) = ravelin(root.path(), "test arena");
    assert_eq!(code, 0, "{said}");
}
