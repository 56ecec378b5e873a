//! The examples, each in its own window and played with real keys.

mod stage;

use ravelin::Settings;
use rounds::{Fighter, Phase, Round, Score};
use stage::{Bot, Stage};
use survival::hunger::Belly;

#[test]
#[ignore = "needs the example built with its `window` feature"]
fn a_player_changes_teams_and_wins_a_round() {
    let mut stage = Stage::new(rounds::game(), Settings::flat(1), [2.0, 2.0], &[]);
    stage.window.xdotool("key p sleep 1.5 mousemove 480 128 sleep 1 click 1");
    stage.window.screenshot("rounds-teams");
    stage.until("she is Blue", |_, ann| ann.state::<Fighter>().team == 1);
    stage.window.xdotool("key p sleep 1.5");
    let _rival = Bot::start(&stage, [0.0, 0.0]);
    stage.until("they build", |realm, _| realm.state::<Round>().phase == Phase::Building);
    stage.face(90.0, 0.0);
    stage.window.screenshot("rounds-building");
    stage.until("they fight", |realm, _| realm.state::<Round>().phase == Phase::Fighting);
    stage.command("teleport ann 70 0 0");
    stage.until("the storm bites", |_, ann| ann.shield < 50);
    stage.command("hurt bot 500");
    stage.until("Blue scores", |realm, _| realm.state::<Score>().0 == [0, 1]);
    stage.window.screenshot("rounds-won");
}

#[test]
#[ignore = "needs the example built with its `window` feature"]
fn a_player_lights_a_fire_at_night_and_eats_what_she_cooks() {
    let mut stage = Stage::new(survival::game(), Settings::rolling(1), [2.0, 2.0], &[]);
    stage.command("hour 22");
    let key = |stage: &Stage, id: &str| {
        let item = survival::game().content().item_id(id);
        stage.ann().inventory.stacks().find(|it| Some(it.1.item) == item).unwrap().0.0 + 1
    };
    stage.face(0.0, -30.0);
    stage.window.xdotool(&format!("key {} sleep 1 click 1", key(&stage, "campfire")));
    stage.until("it burns", |realm, _| {
        realm.scene().items().any(|it| it.1.is_placed() && it.0.level().length() < 8.0)
    });
    stage.face(0.0, -12.0);
    stage.window.xdotool(&format!("key {} sleep 1 click 3", key(&stage, "meat")));
    stage.until("it is cooked", |realm, ann| {
        ann.inventory.count(realm.content().item_id("roast").unwrap()) == 1
    });
    stage.window.screenshot("survival-night");
    stage.window.xdotool(&format!("key {} sleep 1 click 1", key(&stage, "roast")));
    stage.until("she has eaten", |_, ann| ann.state::<Belly>().food > 400);
}

#[test]
fn a_mod_reaches_a_window_that_lacks_it() {
    let mut game = ravelin::sandbox();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/frost");
    ravelin::add_content_dir(&mut game, folder.as_ref()).unwrap();
    let mut stage = Stage::new(game, Settings::flat(1), [42.0, 2.0], &[]);
    for line in [
        "invulnerable ann",
        "give ann icicle_gun 1",
        "place wall 9 0 -1 north",
        "reshape wall 9 0 -1 north X.X/XXX/XXX",
        "spawn frost_golem 46 -4",
    ] {
        stage.command(line);
    }
    stage.until("the golem is near", |realm, ann| {
        realm.monsters().any(|it| it.2.distance(ann.body.position) < 3.0)
    });
    stage.window.xdotool("key 1");
    stage.window.screenshot("frost");
    let golem = stage.host.with(|it| it.realm().monsters().next().unwrap().2).unwrap();
    stage.aim([golem.x, 1.2, golem.z]);
    stage.window.xdotool("click 1");
    stage.until("it is hit", |realm, _| realm.monsters().any(|it| it.3 < 240));
}
