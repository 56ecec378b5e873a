//! The role-playing loop and its widgets, with real keys.
#![cfg(target_os = "linux")]

mod stage;

use ravelin::sim::glam::Vec3;
use ravelin::{Realm, Settings};
use stage::{Stage, with};

fn boar(realm: &Realm) -> Option<Vec3> {
    realm.monsters().next().map(|it| it.2)
}

#[test]
fn craft_a_club_lock_a_monster_follow_it_kill_it_and_open_every_widget() {
    let game = with(
        "monsters.dens_percent = 0\nmonster.boar.experience = 50\nmonster.boar.speed_mps = 0.5\ncombat.safe_half_m = 0",
    );
    let mut stage = Stage::new(game, Settings::rolling(1), [2.0, 10.0], &["--lag", "150"]);
    stage.command("give ann wood 25");
    stage.window.xdotool("key j sleep 1 mousemove 605 165 sleep 0.5 click 1");
    stage.until("she has a club", |realm, ann| {
        ann.inventory.count(realm.content().item_id("club").unwrap()) == 1
    });
    stage.window.screenshot("crafting");
    stage.window.xdotool("key k sleep 1 mousemove 625 130 sleep 0.5 click 1");
    stage.window.screenshot("sheet");
    stage.window.xdotool("mousemove 625 398 sleep 0.5 click 1");
    stage.until("she is a ranger", |_, ann| ann.progress.vocation.is_some());
    stage.window.xdotool("key k sleep 1");
    stage.hold(1);

    stage.command("spawn boar 2 -6");
    stage.aim([2.0, 0.7, -6.0]);
    stage.window.screenshot("hover");
    stage.window.xdotool("click 2");
    stage.window.screenshot("locked");
    stage.command("place wall 0 0 0 south");
    stage.window.xdotool("sleep 0.5 click 1");
    stage.until("she has gone round the wall and hit it", |realm, ann| {
        boar(realm).is_none_or(|it| it.distance(ann.body.position) < 3.0)
            && ann.progress.uses[0] > 0
    });
    stage.window.snap("fight");
    stage.until("it is dead, and she is level 2", |realm, ann| {
        boar(realm).is_none() && ann.stats.level == 2
    });
    stage.window.screenshot("level-up");

    stage.window.xdotool("key Return sleep 0.7 type <b>wasd</b>");
    stage.window.xdotool("sleep 0.3 key Return sleep 0.7 key Return sleep 0.7 type again");
    stage.window.screenshot("chat");
    stage.command("fill 6 0 2 3 1 2");
    stage.command("crater -20 10 8 2");
    stage.window.xdotool("key Escape sleep 0.5 key m sleep 1");
    stage.window.screenshot("map");
    stage.window.xdotool("key m sleep 1");

    stage.command("teleport ann -10 0 -10");
    stage.face(0.0, -5.0);
    stage.command("invulnerable ann");
    for (x, monster) in
        (-15..).step_by(2).zip(["boar", "goblin", "wolf", "archer", "shaman", "brute"])
    {
        stage.command(&format!("spawn {monster} {x} -18"));
    }
    stage.window.screenshot("monsters");
    stage.command("invulnerable ann off");
    stage.until("they kill her", |_, ann| ann.body.dead);
    stage.window.screenshot("death");
}
