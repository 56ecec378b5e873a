//! A tour of screenshots, each set up by console commands and then played with real keys.

mod stage;

use ravelin::lab::Habit;
use ravelin::sim::glam::Vec3;
use ravelin::{Game, Settings, practice};
use stage::{Stage, Window, with};

const SIZE: &str = "1280x720";
const SETTINGS: &str = "graphics = \"high\"\nhints = false";

impl Stage {
    fn run(&self, lines: &str) {
        lines.lines().for_each(|line| self.command(line));
    }

    /// Waits for the meshes of a new place, of which a software renderer makes a few each second.
    fn settle(&self, seconds: u32) {
        self.window.skip_stats();
        (0..seconds).for_each(|_| drop(self.window.next_stats()));
    }
}

fn main() {
    let window = Window::with_settings(SIZE, SETTINGS, &[]);
    window.xdotool("sleep 12");
    window.snap("tour-title");
    drop(window);

    let game = practice(with("monsters.dens_percent = 0")).unwrap();
    island(&game);
    building(&game);
    fight(&game);
}

fn open(game: &Game, settings: Settings, start: [f32; 2]) -> Stage {
    Stage::on((SIZE, SETTINGS), game.clone(), settings, start, &[])
}

fn island(game: &Game) {
    let mut stage = open(game, Settings::island(1), [2.0, 2.0]);
    for (name, [x, z], hour, [yaw, pitch]) in [
        ("coast", [30, -560], 11.0, [10.0, -4.0]),
        ("mountains", [-250, 165], 15.0, [176.0, 4.0]),
        ("dusk", [-150, 270], 19.0, [280.0, 2.0]),
    ] {
        stage.run(&format!("teleport ann {x} 0 {z}\ntime {hour}"));
        stage.face(yaw, pitch);
        stage.settle(25);
        stage.window.snap(&format!("tour-{name}"));
    }

    stage.run("teleport ann 9.5 0 9\ntime 20.4\nfill -1 0 -2 3 1 2\nprop fire_pit 1 5.5");
    for x in -1..2 {
        stage.run(&format!("place ramp {x} 1 -1 north\nplace ramp {x} 1 -2 south"));
    }
    stage.run("reshape wall 0 0 0 north XXX/X.X/X.X");
    for wall in ["-1 0 0 north", "1 0 0 north", "2 0 -1 west"] {
        stage.run(&format!("reshape wall {wall} XXX/X.X/XXX"));
    }
    let lamps = [("lantern", 0.6, 0.8), ("lantern", 6.0, -2.0), ("pitch_torch", 8.9, 0.9)];
    let light = move |realm: &mut ravelin::Realm| {
        for (item, x, z) in lamps {
            realm.place_item(item, Vec3::new(x, 1.0, z), 0.0)?;
        }
        Ok(())
    };
    stage.host.with(move |server| server.order(light)).unwrap();
    stage.face(-38.0, 2.0);
    stage.settle(25);
    stage.window.snap("tour-house");
}

fn building(game: &Game) {
    let mut stage = open(game, Settings::rolling(1), [14.0, 10.0]);
    stage.run("fill 3 0 2 1 4 1\nplace floor 3 4 2");
    stage.settle(12);

    stage.run("teleport ann 2 0 4\ngive ann iron_helmet 1\ngive ann amethyst 7\ngive ann stew 3\ngive ann lantern 2\ngive ann golden_pick 1");
    stage.run("place wall -1 0 0 north --material stone\nplace wall 1 0 0 north --material metal\nplace ramp -1 0 0 north");
    stage.face(0.0, 0.0);
    stage.run("place wall 0 0 0 north");
    stage.settle(2);
    stage.aim([2.0, 0.5, 0.0]);
    stage.window.xdotool("key g mousedown 1 sleep 1");
    stage.aim([2.0, 1.5, 0.0]);
    stage.window.xdotool("mouseup 1");
    stage.face(-4.0, -2.0);
    stage.settle(4);
    stage.window.snap("tour-edit");
    stage.window.xdotool("key t sleep 1 key Tab sleep 2 mousemove 722 352");
    stage.settle(3);
    stage.window.snap("tour-inventory");
    stage.window.xdotool("key Tab sleep 2");

    stage.run("invulnerable ann\nruin keep -16 8\ncrater -12 11 6.5 2.2\nblast -13 1.5 10 3.5 420");
    stage.run("place wall 0 0 4 west\nplace floor -1 1 4\nteleport ann -3.4 3.3 16.6");
    stage.window.xdotool("key 4");
    stage.aim([-14.0, 1.5, 8.0]);
    stage.settle(10);
    stage.window.snap("tour-crater");

    stage.run("teleport ann -4 0 -8");
    stage.face(-42.0, -6.0);
    stage.window.xdotool("key f");
    stage.run("spawn brute -4.6 -13 3\nspawn wolf -12 -8.5");
    stage.until("the brute is near", |realm, ann| {
        realm.monsters().any(|it| it.1 == 3 && it.2.distance(ann.body.position) < 3.0)
    });
    stage.settle(2);
    stage.window.snap("tour-monster");
}

fn fight(game: &Game) {
    let mut stage = open(game, Settings::rolling(1), [2.0, 14.0]);
    let troop = stage.host.troop(game.clone());
    troop.set(6, Habit::Hard);
    stage.until("the bots are in", |realm, _| realm.players().count() == 7);
    for (number, [x, z]) in (1..).zip([[-10, -4], [10, -6], [-4, -14], [6, -16], [-14, 4], [16, 2]])
    {
        stage.run(&format!("teleport bot-{number} {x} 0 {z}\ninvulnerable bot-{number}"));
    }
    stage.run("invulnerable ann\nplace ramp 0 0 3 north\nplace floor 0 1 2\nplace wall 0 0 2 north\nteleport ann 2 3.3 10");
    stage.window.xdotool("key 1");
    stage.until("they have built", |realm, _| realm.scene().pieces().count() > 30);
    let nearest = stage.host.with(|server| {
        let bots = server.realm().players().map(|it| it.1.body.position).filter(|it| it.z < 2.0);
        bots.min_by_key(|it| it.x.abs() as u32).unwrap_or_default() + Vec3::Y
    });
    stage.aim(nearest.unwrap().into());
    stage.window.xdotool("sleep 2.5");
    stage.window.snap("tour-fight");
}
