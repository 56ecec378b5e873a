//! A map is made with real keys, and a real server then plays it. Its screenshots are the manual's.
#![cfg(target_os = "linux")]

mod stage;

use ravelin::sim::glam::{Vec2, Vec3};
use ravelin::sim::maps::Map;
use ravelin::{Connection, Service, Setup};
use stage::{Window, scratch};
use std::fs;
use std::path::PathBuf;

/// Where an editor's eye starts, on flat ground.
const EYE: Vec3 = Vec3::new(0.0, 7.6, 14.0);

const SCRIPT: &str = r#"
local sides = { game.points("red")[1], game.points("blue")[1] }
local function side_of(player)
    return sides[if player.name == "ann" then 1 else 2]
end
game.on_spawn(function(player) return side_of(player).at end)
game.on("joined", function(event)
    local side = side_of(event.player)
    event.player:give(side.properties.kit or "stone")
    print(`{event.player.name} starts at {math.round(side.at.x)}`)
end)
game.on("entered", function(event)
    if event.zone == "hill" then event.character:give("gold", 5) end
end)
"#;

/// The window, and where its view has been turned to. Only its files say what has come of a key.
struct Editor {
    window: Window,
    dir: PathBuf,
    /// The yaw and the pitch, in steps of the pointer.
    steps: Vec2,
    radians_per_step: f32,
}

impl Editor {
    fn open(dir: PathBuf) -> Self {
        let window = Window::open("1280x720", &["--edit", dir.to_str().unwrap(), "--name", "ann"]);
        // By then the shaders are compiled and the pointer is held.
        (0..4).for_each(|_| drop(window.next_stats()));
        let mut editor = Self { window, dir, steps: Vec2::ZERO, radians_per_step: 0.0 };
        // The X server decides how far a step of the pointer turns, so she sees where a crate lands.
        editor.take("crate");
        editor.turn_to(Vec2::new(0.0, -100.0));
        editor.window.xdotool("key b");
        editor.click("prop crate");
        let landed_m = editor.map().objects().next().unwrap().stance.level().z;
        editor.radians_per_step = (EYE.y / (EYE.z - landed_m)).atan() / 100.0;
        editor.window.xdotool("key b key u");
        editor.until("the crate is undone", |text| !text.contains("crate"));
        editor
    }

    /// The draft, or else the saved map.
    fn text(dir: &std::path::Path) -> String {
        let read = |name| fs::read_to_string(dir.join(name));
        read(".world.map.draft").or_else(|_| read("world.map")).unwrap()
    }

    fn map(&self) -> Map {
        Map::read(&Self::text(&self.dir), || unreachable!()).unwrap()
    }

    fn until(&mut self, what: &str, holds: impl Fn(&str) -> bool) {
        self.window.until(what, |_| holds(&Self::text(&self.dir)));
    }

    fn turn_to(&mut self, steps: Vec2) {
        let by = steps - std::mem::replace(&mut self.steps, steps);
        self.window.xdotool(&format!("mousemove_relative -- {} {} sleep 0.4", by.x, -by.y));
    }

    fn aim(&mut self, point: [f32; 3]) {
        let offset = Vec3::from(point) - EYE;
        let angles =
            Vec2::new(offset.x.atan2(-offset.z), offset.y.atan2(offset.with_y(0.0).length()));
        self.turn_to((angles / self.radians_per_step).round());
    }

    /// Clicks as a finger does, and waits for a line of the map.
    fn click(&mut self, line: &str) {
        self.window.xdotool("mousedown 1 sleep 0.1 mouseup 1");
        self.until(line, |text| text.contains(line));
    }

    fn search(&self, text: &str) {
        self.window.xdotool("key Tab sleep 1");
        self.write(text);
    }

    fn write(&self, text: &str) {
        for (index, word) in text.split(' ').enumerate() {
            self.window.xdotool(&format!(
                "{}type --delay 40 {word}",
                if index > 0 { "key space " } else { "" }
            ));
        }
        self.window.xdotool("sleep 0.6");
    }

    fn take(&self, name: &str) {
        self.search(name);
        self.window.xdotool("key Return sleep 1");
    }
}

fn make_the_arena(editor: &mut Editor) {
    editor.aim([-16.0, 0.0, -16.0]);
    editor.window.xdotool("key 2 key equal key equal sleep 0.3 mousedown 1");
    let height_cm = |text: &str| {
        let map = Map::read(text, || unreachable!()).unwrap();
        (-20..0).map(|at| map.height_cm(at, at)).max().unwrap()
    };
    editor.until("the hill has risen", |text| height_cm(text) > 100);
    editor.window.xdotool("mouseup 1 sleep 0.3");
    editor.window.screenshot("tour-editor-hill");

    editor.window.xdotool("key z");
    for (point, wall) in [
        ([10.0, 0.0, -7.5], "wall 2 0 -2 north"),
        ([11.5, 0.0, -6.0], "wall 3 0 -2 west"),
        ([8.5, 0.0, -6.0], "wall 2 0 -2 west"),
        ([10.0, 0.0, -3.5], "wall 2 0 -1 north"),
    ] {
        editor.aim(point);
        editor.click(wall);
    }
    editor.window.xdotool("key v click 3");
    editor.aim([10.0, 2.7, -8.0]);
    editor.click("pyramid 2 1 -2 stone");
    editor.take("centre door");
    editor.aim([10.0, 1.5, -4.0]);
    editor.click("wall 2 0 -1 north stone XXX/X.X/X.X");

    editor.window.xdotool("key Tab sleep 1.5");
    editor.window.snap("tour-editor-palette");
    editor.write("chest keep");
    editor.window.xdotool("key Return sleep 1");
    editor.aim([6.0, 0.0, -2.0]);
    editor.click("--loot keep");

    editor.take("spawn");
    editor.aim([-6.0, 0.0, 2.0]);
    editor.window.xdotool("click 1 sleep 1.5");
    editor.write("blue");
    editor.window.xdotool("key Return");
    editor.until("blue has a spawn", |text| text.contains("point blue -6 2\n"));
    editor.aim([3.0, 0.0, 1.0]);
    editor.window.xdotool("click 1 sleep 1.5");
    editor.write("red");
    editor.window.xdotool("key Tab sleep 0.5");
    editor.write("kit = sword");
    editor.window.snap("tour-editor-point");
    editor.window.xdotool("key Tab sleep 0.5 key Return");
    editor.until("red has a spawn", |text| text.contains("point red 3 1 {\"kit\": \"sword\"}\n"));

    editor.window.xdotool("key 5");
    editor.aim([-2.0, 0.0, -26.0]);
    editor.window.xdotool("click 1 sleep 0.5");
    editor.aim([-26.0, 0.0, 6.0]);
    editor.window.xdotool("click 1 sleep 1.5");
    editor.write("hill");
    editor.window.xdotool("key Return");
    editor.until("the zone is drawn", |text| text.contains("zone hill rectangle"));
}

#[test]
fn she_makes_an_arena_tries_it_and_a_server_plays_it() {
    let dir = scratch("arena");
    let _ = fs::remove_dir_all(&dir);
    let mut editor = Editor::open(dir.clone());
    make_the_arena(&mut editor);
    editor.window.xdotool("key F2");
    editor.window.until("it is saved", |_| !dir.join(".world.map.draft").exists());
    let saved = Editor::text(&dir);

    editor.aim([-3.0, 0.0, -8.0]);
    editor.window.xdotool("key z keydown s keydown space sleep 0.5 keyup space sleep 0.3 keyup s");
    editor.window.screenshot("tour-editor");

    fs::write(dir.join("main.luau"), SCRIPT).unwrap();
    editor.window.xdotool("sleep 2 key F9 sleep 3 key z sleep 0.3 click 1");
    editor.window.screenshot("editor-trial");
    editor.window.xdotool("key F9 sleep 3");
    editor.window.screenshot("editor-again");
    assert_eq!(Editor::text(&dir), saved);
    // Her history has outlasted the trial.
    editor.window.xdotool("key u");
    editor.until("she can undo the zone after her trial", |text| !text.contains("zone hill"));
    drop(editor);

    let mut game = ravelin::sandbox();
    ravelin::add_content_dir(&mut game, &dir).unwrap();
    let _ = fs::remove_dir_all(scratch("arena-server"));
    let service = Service::start(game, &Setup::new(scratch("arena-server"))).unwrap();
    let mut players = ["ann", "bob"].map(|name| {
        let mut hub = ravelin::hub::HubClient::new(service.invite());
        hub.sign_up(name, "twelve-or-more").unwrap();
        let mut player = Connection::reserve(
            ravelin::sandbox(),
            &mut hub,
            service.world(),
            Default::default(),
            |client| client,
        )
        .unwrap();
        player
            .wait_until(|client| client.session().is_some_and(|session| session.is_playing()))
            .unwrap();
        player
    });
    let count = |player: &Connection, item: &str| {
        let session = player.client().session().unwrap();
        session.inventory().count(session.game().content().item_id(item).unwrap())
    };
    let [ann, bob] = &mut players;
    assert_eq!(ann.client().session().unwrap().body().position, Vec3::new(3.0, 0.0, 1.0));
    assert_eq!((count(ann, "sword"), count(ann, "gold")), (1, 0));
    // Blue's spawn is inside the zone.
    assert_eq!(count(bob, "gold"), 5);
    let world = |server: &mut ravelin::Server| {
        let scene = server.realm().scene();
        (
            scene.pieces().count(),
            scene.items().count(),
            (-20..0).any(|at| scene.world().ground(at as f32, at as f32) > 0.8),
        )
    };
    assert_eq!(service.host().with(world).unwrap(), (5, 1, true));
}
