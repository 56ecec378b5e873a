//! A game with no content, no abilities and no hooks.

use ravelin_sim::content::ContentFile;
use ravelin_sim::craters::Crater;
use ravelin_sim::glam::{Vec2, Vec3};
use ravelin_sim::movement::Controls;
use ravelin_sim::saves::{SavedLayer, read_layer, read_world};
use ravelin_sim::world::Generator;
use ravelin_sim::{
    Angle, CharacterId, Game, Input, InputNumber, PlayerId, Realm, Restoring, TICK_HZ, add_claims,
    add_levels, sandbox, saves,
};

const ANN: PlayerId = PlayerId(1);

fn empty_game() -> Game {
    Game::new([]).unwrap()
}

fn realm_with_ann(game: Game) -> (Realm, CharacterId) {
    let mut realm = Realm::new(game, Generator::Rolling { seed: 7 }, 1);
    let ann = realm.join(ANN, "ann".parse().unwrap(), None, None, Some(Vec2::ZERO)).unwrap();
    (realm, ann)
}

fn walk_north(realm: &mut Realm, who: CharacterId, seconds: u32) {
    let controls = Controls { heading: Some(Angle(0)), ..Controls::default() };
    for number in 0..seconds * TICK_HZ {
        realm.begin_tick();
        realm.run_input(who, InputNumber(number.into()), &Input { controls, actions: Vec::new() });
        realm.end_tick();
    }
}

/// Saves a realm's world as bytes, and starts another from those.
fn restarted(realm: &mut Realm) -> Realm {
    let context = realm.save_context();
    let row = realm.saved().with_state(realm.states(), &context).unwrap();
    let row = read_world(saves::FORMAT_VERSION, &postcard::to_stdvec(&row).unwrap()).unwrap();
    let mut restoring =
        Restoring::new(empty_game(), row, None, None, context.legend.clone()).unwrap();
    for capture in realm.take_unsaved().0 {
        let (pos, layer) = (capture.pos, capture.layer);
        let Some(saved): Option<SavedLayer> = capture.saved(&context) else { continue };
        let bytes = postcard::to_stdvec(&saved).unwrap();
        let read = read_layer(saves::FORMAT_VERSION, &bytes, pos, &context).unwrap();
        restoring.add(pos, layer, restoring.needs(layer).then_some(read));
    }
    restoring.finish(1).unwrap().0
}

#[test]
fn a_player_walks_at_the_default_speed() {
    let (mut realm, ann) = realm_with_ann(empty_game());
    walk_north(&mut realm, ann, 20);
    let body = &realm.character(ann).unwrap().body;
    assert!(body.grounded && (body.position.z + 100.0).abs() < 0.5, "{}", body.position);
}

#[test]
fn a_player_dies_and_comes_back() {
    let (mut realm, ann) = realm_with_ann(empty_game());
    realm.hurt(ann, 1000);
    assert!(realm.character(ann).unwrap().body.dead);
    walk_north(&mut realm, ann, 5);
    assert_eq!(realm.character(ann).unwrap().health, 100);
}

#[test]
fn the_ground_is_saved() {
    let (mut realm, _) = realm_with_ann(empty_game());
    realm.deform(Crater::new(Vec3::new(10.0, 0.0, 10.0), 4.0, 1.0));
    realm.tick();
    assert_eq!(restarted(&mut realm).world().ground(10.0, 10.0), -1.0);
}

#[test]
fn a_player_is_saved() {
    let (mut realm, ann) = realm_with_ann(empty_game());
    walk_north(&mut realm, ann, 2);
    realm.hurt(ann, 30);
    let before = realm.leave(ann).unwrap();
    let (character, place) = realm.save_of(&before).saved().unwrap();

    let mut realm = restarted(&mut realm);
    let ann = realm.join(ANN, before.name, Some(character), Some(place), None).unwrap();
    let after = realm.character(ann).unwrap();
    assert_eq!((after.body.position, after.health), (before.body.position, 70));
}

#[test]
fn content_can_be_reloaded_into_it() {
    let (mut realm, ann) = realm_with_ann(empty_game());
    let mut game = empty_game();
    game.add_content([ContentFile::new("slow.toml", "character.walk_mps = 1")]).unwrap();
    realm.reload(game).unwrap();
    walk_north(&mut realm, ann, 2);
    let position = realm.character(ann).unwrap().body.position;
    assert!((position.z + 2.0).abs() < 0.1, "{position}");
}

#[test]
fn it_has_no_levels() {
    let (mut realm, ann) = realm_with_ann(empty_game());
    realm.award(ann, 100_000);
    assert_eq!(realm.character(ann).unwrap().stats.level, 1);
}

#[test]
fn it_can_take_on_the_sandboxs_levels_with_its_own_curve() {
    let mut game = empty_game();
    add_levels(&mut game).unwrap();
    let curve = ContentFile::new("levels.toml", "progress.experience = [[1, 0], [5, 40]]");
    game.add_content([curve]).unwrap();
    let (mut realm, ann) = realm_with_ann(game);
    realm.award(ann, 20);
    assert_eq!(realm.character(ann).unwrap().stats.level, 3);
}

#[test]
fn the_defaults_are_the_sandboxs_own_values() {
    let describe = |game: &Game| {
        let content = game.content();
        let mut combat = content.combat_rules().clone();
        // It names an item, which an empty game cannot have.
        combat.remains = None;
        let world = (&content.character, &content.terrain, content.land_rules());
        let tools = (content.building_rules(), content.pickaxe_rules(), content.item_rules());
        format!(
            "{world:#?} {tools:#?} {combat:#?} {:#?} {:#?}",
            content.debris_rules(),
            content.monster_rules()
        )
    };
    let mut game = empty_game();
    add_claims(&mut game).unwrap();
    assert_eq!(describe(&game), describe(&sandbox()));
}
