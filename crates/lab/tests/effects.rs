//! Effects and pushes are predicted, whoever starts them.

mod fixtures;

use fixtures::flat_with;
use ravelin_lab::Lab;
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::movement::{Body, MovementRule, Stride};
use ravelin_sim::{Ability, Actor, Game, Plan, Refusal, TICK_HZ, Ticks, sandbox};
use serde::{Deserialize, Serialize};

const NO_CORRECTION: &str = "report\nexpect players.ann.corrections == 0";

fn ann(lab: &Lab) -> &Body {
    &lab.realm().named("ann").unwrap().1.body
}

/// Ann stands at the origin on a link, and her report starts now.
fn joined(mut lab: Lab, link: &str) -> Lab {
    lab.run(&format!("link {link}\njoin ann 0 0\nwait 4\nreport")).unwrap();
    lab
}

/// Some labs at 250 ms with jitter, each with its own seed.
fn far_away(game: &Game) -> impl Iterator<Item = Lab> {
    (1..=4).map(|seed| joined(Lab::flat(game.clone(), seed), "250 30 0"))
}

/// The most that a figure of her body comes to within some seconds.
fn most(lab: &mut Lab, seconds: u32, figure: impl Fn(&Body) -> f32) -> f32 {
    let sample = |_| {
        lab.tick();
        figure(ann(lab))
    };
    (0..seconds * TICK_HZ).map(sample).fold(f32::MIN, f32::max)
}

#[derive(Serialize, Deserialize)]
struct Dash;

impl Ability for Dash {
    const ID: &str = "dash";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        plan.push(Vec3::X * 20.0);
        plan.start_effect(actor.scene.content().effect_id("slow").unwrap(), Ticks(60));
        Ok(())
    }
}

#[test]
fn a_dash_shows_at_once_and_is_never_corrected() {
    let mut game = sandbox();
    game.add_ability::<Dash>();
    for mut lab in far_away(&game) {
        lab.session_mut("ann").unwrap().act(&Dash).unwrap();
        lab.wait(0.05);
        assert!(lab.seat("ann").unwrap().session().unwrap().body().position.x > 0.5);
        assert_eq!(ann(&lab).position.x, 0.0);
        lab.run(&format!("wait 3\n{NO_CORRECTION}\nexpect players.ann.position.0 > 4")).unwrap();
    }
}

#[test]
fn a_glide_falls_at_5_mps_ends_on_landing_and_is_never_corrected() {
    for mut lab in far_away(&sandbox()) {
        lab.run("give ann glider 1\nwait 1\nas ann wear glider\nwait 1\nteleport ann 0 60 0\nwait 0.8\nreport").unwrap();
        lab.run("as ann jump\nas ann move 1 0\nwait 3").unwrap();
        assert_eq!(ann(&lab).velocity.y, -5.0);
        let landed = "expect players.ann.effects.glide == 0\nexpect players.ann.health == 100";
        lab.run(&format!("wait 10\n{NO_CORRECTION}\n{landed}\nexpect players.ann.position.0 > 70"))
            .unwrap();
    }
}

#[test]
fn a_pad_throws_12_m_up_the_landing_does_not_hurt_and_nothing_is_corrected() {
    for mut lab in far_away(&sandbox()) {
        lab.run("prop launch_pad 5 0\nwait 2\nas ann move 1 0").unwrap();
        let top_m = most(&mut lab, 6, |body| body.position.y);
        assert!(top_m > 12.0, "{top_m}");
        lab.run(&format!(
            "{NO_CORRECTION}\nexpect players.ann.health == 100\nexpect players.ann.position.1 == 0"
        ))
        .unwrap();
    }
}

#[test]
fn a_slow_from_someone_else_is_never_corrected() {
    for mut lab in far_away(&sandbox()) {
        lab.run("join bob 8 -6\nwait 3\ngive bob frost_flask 1\nwait 1\nas bob hold frost_flask\nwait 1\nas ann move 1 0\nwait 0.8").unwrap();
        let walk_mps = ann(&lab).velocity.x;
        lab.run("as bob look 180 -20\nas bob fire\nwait 2.5\nreport\nexpect players.ann.effects.slow > 1\nexpect players.ann.corrections == 0").unwrap();
        assert_eq!(ann(&lab).velocity.x, walk_mps / 2.0);
        lab.run(&format!("wait 5\n{NO_CORRECTION}")).unwrap();
        assert_eq!(ann(&lab).velocity.x, walk_mps);
    }
}

#[test]
fn a_knock_back_is_never_corrected() {
    for mut lab in far_away(&sandbox()) {
        // In the air, so that it digs no crater under her.
        lab.run("as ann move 0 1\nwait 1").unwrap();
        let z = ann(&lab).position.z;
        lab.run(&format!("blast -2 2.5 {z} 4 120")).unwrap();
        assert!(most(&mut lab, 3, |body| body.velocity.x) > 2.0);
        lab.run(NO_CORRECTION).unwrap();
    }
}

#[test]
fn a_blast_that_nobody_set_off_moves_nobody_where_nothing_can_be_damaged() {
    let mut lab = flat_with("zone.town = { at = [0, 0], radius_m = 20, damage = false }");
    lab.run("join ann 0 0\nwait 2").unwrap();
    let before = ann(&lab).position;
    lab.run("blast -2 1 0 4 120\nwait 1").unwrap();
    assert_eq!(ann(&lab).position, before);
}

#[test]
fn what_the_console_starts_is_never_corrected_at_any_round_trip_to_300_ms() {
    for link in ["0 0 0", "1 0 0", "50 20 0", "150 30 2", "300 0 0"] {
        let mut lab = joined(flat_with(""), link);
        lab.run("as ann move 1 0").unwrap();
        for turn in 0..12 {
            let seconds = 0.5 + 0.017 * turn as f32;
            lab.run(&format!(
                "effect ann slow 0.3\nwait {seconds}\npush ann 0 4 6\nwait {seconds}"
            ))
            .unwrap();
        }
        assert!(ann(&lab).position.z > 10.0);
        lab.run(NO_CORRECTION).unwrap_or_else(|failure| panic!("{link}: {failure}"));
    }
}

#[test]
fn a_slower_link_gets_one_correction() {
    let mut lab = joined(flat_with(""), "700 0 0");
    lab.run("wait 3\nreport\npush ann 0 0 6\nwait 4\nreport\nexpect players.ann.corrections == 1")
        .unwrap();
}

/// How far she gets in 4 s from the start of a slow, with a fault at that moment.
fn slowed_run_m(fault: &str) -> f32 {
    let mut lab = joined(flat_with(""), "100 0 0");
    lab.run("as ann move 1 0\nwait 2").unwrap();
    let start_m = ann(&lab).position.x;
    lab.run(&format!("effect ann slow 30\n{fault}\nwait 4")).unwrap();
    ann(&lab).position.x - start_m
}

#[test]
fn a_client_that_withholds_inputs_gets_no_further() {
    let honest_m = slowed_run_m("");
    for fault in
        ["cut 0.1", "cut 0.4", "cut 2", "stall 0.3", "stall 2", "clock 0.5", "link 900 0 0"]
    {
        let run_m = slowed_run_m(&format!("as ann {fault}"));
        // One tick of walking.
        assert!(run_m <= honest_m + 0.1, "{fault}: {run_m} m, and honestly {honest_m}");
    }
}

#[test]
fn a_client_that_sends_nothing_is_pushed_all_the_same() {
    let mut lab = joined(flat_with(""), "250 0 0");
    lab.run("as ann cut 5\npush ann 10 5 0\nwait 1.5\nreport\nexpect players.ann.position.0 > 3")
        .unwrap();
}

#[test]
fn percentages_add_up_and_a_second_dose_keeps_the_longer_time() {
    let mut lab = joined(flat_with("[effect.quick]\nname = 'Quick'\nspeed_percent = 80"), "0 0 0");
    lab.run("effect ann slow 20\neffect ann quick 20\neffect ann slow 1\nwait 3\nreport\nexpect players.ann.effects.slow > 16").unwrap();
    assert_eq!(ann(&lab).pace(lab.realm().content()), 1.3);
    lab.run("effect ann slow 0\nwait 1\nreport\nexpect players.ann.effects.slow == 0").unwrap();
}

#[test]
fn an_effect_outlasts_a_logout_and_a_crash() {
    let mut lab = joined(flat_with(""), "100 0 0");
    let holds = "join ann\nwait 2\nreport\nexpect players.ann.effects.slow > 50";
    lab.run(&format!("effect ann slow 60\nleave ann\nwait 1\n{holds}\ncrash\n{holds}")).unwrap();
}

#[test]
fn an_effect_hurts_heals_and_protects_over_time() {
    let mut lab = joined(
        flat_with(
            "effect.burn = { name = 'Burn', hurts_per_s = 10 }
            effect.mend = { name = 'Mend', heals_per_s = 5 }
            effect.ward = { name = 'Ward', protection_percent = 50 }",
        ),
        "0 0 0",
    );
    let health = |lab: &Lab| lab.realm().named("ann").unwrap().1.health;
    lab.run("effect ann burn 4\nwait 5").unwrap();
    assert_eq!(health(&lab), 60);
    lab.run("effect ann mend 2\nwait 3").unwrap();
    assert_eq!(health(&lab), 70);
    lab.run("effect ann ward 9\nwait 1\nblast 0 1 0 4 40\nwait 0.1").unwrap();
    assert!((50..=55).contains(&health(&lab)), "{}", health(&lab));
}

#[test]
fn damage_ends_an_effect_that_says_so() {
    let mut lab =
        joined(flat_with("effect.calm = { name = 'Calm', ends_on_damage = true }"), "0 0 0");
    lab.run("effect ann calm 60\neffect ann slow 60\nwait 1\nhurt ann 5\nwait 1").unwrap();
    lab.run("report\nexpect players.ann.effects.calm == 0\nexpect players.ann.effects.slow > 0")
        .unwrap();
}

#[test]
fn an_effect_blocks_the_abilities_that_it_names() {
    let mut lab =
        joined(flat_with("effect.cuffed = { name = 'Cuffed', blocks = ['build'] }"), "0 0 0");
    let build = "as ann build wall 0 0 0 north\nwait 1\nreport";
    lab.run(&format!("give ann wood 50\neffect ann cuffed 2\nwait 0.5\n{build}\nexpect pieces == 0\nwait 1\n{build}\nexpect pieces == 1")).unwrap();
}

#[test]
fn a_flier_rises_and_stays_up() {
    let mut lab = joined(flat_with("effect.wings = { name = 'Wings', flies = true }"), "250 30 0");
    lab.run("effect ann wings 30\nwait 1\npush ann 0 16 0\nwait 3").unwrap();
    let height_m = ann(&lab).position.y;
    lab.run(&format!("wait 2\n{NO_CORRECTION}")).unwrap();
    assert!(height_m > 2.0 && ann(&lab).position.y == height_m, "{height_m}");
}

#[test]
fn a_crawl_that_ends_under_a_floor_lifts_nobody_through_it() {
    let mut lab = flat_with("effect.prone = { name = 'Prone', crawls = true }");
    lab.run("place floor 10 0 0\nplace floor 10 0 1\nplace floor 10 0 2\ncrater 42 2 4 1.5\njoin ann 42 -6\nwait 2").unwrap();
    lab.run("effect ann prone 2\nwait 0.5\nteleport ann 42 -1.5 2\nwait 4\nreport\nexpect players.ann.effects.prone == 0").unwrap();
    assert!(ann(&lab).crouched && ann(&lab).position.y < -1.4);
}

#[test]
fn a_monster_is_slowed_too() {
    let chase_m = |seconds: u32| {
        let mut lab = joined(flat_with(""), "0 0 0");
        lab.run("invulnerable ann\nspawn wolf 14 0\nwait 0.1").unwrap();
        lab.server().order(move |realm| {
            let (wolf, _) =
                realm.characters().find(|(_, character)| character.monster.is_some()).unwrap();
            realm.start_effect(wolf, "slow", Ticks(seconds * TICK_HZ))
        });
        lab.wait(1.5);
        14.0 - lab.realm().monsters().next().unwrap().2.x
    };
    let [free_m, slowed_m] = [0, 9].map(chase_m);
    assert!(slowed_m > 0.5 && slowed_m < 0.6 * free_m, "{slowed_m} m, and free {free_m}");
}

#[test]
fn others_see_an_effect_that_has_a_model() {
    let mut lab = joined(flat_with(""), "50 0 0");
    lab.run("join bob 5 0\nwait 2\neffect ann slow 9\nwait 1").unwrap();
    let seen = lab.seat("bob").unwrap().session().unwrap().others().next().unwrap().effect;
    assert_eq!(seen, lab.realm().content().effect_id("slow"));
}

/// Whether she gets onto a block of some height by running at it and jumping.
fn gets_onto(height_m: f32) -> bool {
    let block = format!(
        "prop.block = {{ name = 'Block', model = 'block', toughness = 99, block_m = 4 }}
        model.block.parts = [{{ form = 'box', size = [8, {height_m}, 4] }}]"
    );
    let mut lab = joined(flat_with(&block), "250 30 0");
    lab.run("prop block 7 0\nwait 2\nas ann move 1 0\nwait 1.5\nas ann jump").unwrap();
    let stood_m = most(&mut lab, 2, |body| if body.grounded { body.position.y } else { 0.0 });
    lab.run(NO_CORRECTION).unwrap();
    stood_m > height_m - 0.1
}

#[test]
fn a_jump_that_brings_a_ledge_to_the_chest_ends_on_it() {
    assert_eq!([1.4, 2.2, 3.0].map(gets_onto), [true, true, false]);
}

#[test]
fn a_ladder_climbs_a_wall() {
    let mut lab = joined(flat_with(""), "250 30 0");
    lab.run("place wall -1 0 -1 north\nplace floor -1 1 -2\nprop ladder -2 -3.75\nteleport ann -2 0 0\nwait 2\nreport\nas ann move 0 -1").unwrap();
    let stood_m = most(&mut lab, 4, |body| {
        if body.grounded && body.position.z < -4.5 { body.position.y } else { 0.0 }
    });
    assert!(stood_m > 2.9, "{stood_m}");
    lab.run(NO_CORRECTION).unwrap();
}

/// Hops by itself, every so many steps on the ground.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Hiccups(u8);

impl MovementRule for Hiccups {
    const ID: &str = "hiccups";

    fn step(&mut self, stride: &mut Stride) {
        if stride.body().grounded && stride.controls.heading.is_some() {
            self.0 = (self.0 + 1) % 37;
            if self.0 == 0 {
                stride.set_velocity(stride.body().velocity.with_y(9.0));
            }
        }
    }
}

#[test]
fn a_games_own_rule_of_movement_is_replayed_with_its_state_and_saved() {
    let mut game = sandbox();
    game.add_movement_rule::<Hiccups>();
    let mut lab = joined(Lab::flat(game, 1), "250 30 2");
    lab.run("as ann move 1 0").unwrap();
    assert!(most(&mut lab, 6, |body| body.position.y) > 1.5);
    lab.run(&format!("as ann move 0 0\nwait 3\n{NO_CORRECTION}")).unwrap();
    let count = |lab: &Lab| ann(lab).rule_state::<Hiccups>(lab.realm().content()).0;
    lab.run("as ann move 1 0\nwait 0.1\nas ann move 0 0\nwait 3").unwrap();
    let before = count(&lab);
    lab.run("crash\njoin ann\nwait 3").unwrap();
    assert!(before > 0 && count(&lab) == before);
}

#[test]
fn a_mistake_in_an_effect_names_its_cause() {
    for (text, cause) in [
        ("effect.x = { name = 'X', speed_percent = 401 }", "speed_percent"),
        ("effect.x = { name = 'X', blocks = ['biuld'] }", "biuld"),
        ("item.apple.effect = 'sloe'", "sloe"),
        ("item.apple.effect_s = 3", "no `effect`"),
    ] {
        let mistake =
            sandbox().add_content([ContentFile::new("test", text)]).err().unwrap().to_string();
        assert!(mistake.contains(cause), "{mistake}");
    }
}
