//! Prefabs that a game or the generator puts down.

use super::*;
use ravelin_sim::building::{Kind, PieceEvent, Slot};
use ravelin_sim::maps::check_ruins;
use ravelin_sim::zones::{Area, Zone};
use ravelin_sim::{Realm, Refusal};

/// Every ruin is the hut.
const HUTS: &str = "ruin.hut.prefab = \"hut\"
ruin.keep.weight = 0
ruin.shrine.weight = 0
ruin.homestead.weight = 0
monsters.dens_percent = 0";

/// The pieces of the ruin that is in sight of the start.
fn ruin_pieces(realm: &Realm) -> Vec<(Slot, Kind)> {
    let near = realm
        .scene()
        .pieces()
        .filter(|(slot, _)| slot.centre().distance(ground(12.0, -44.0)) < 30.0);
    near.map(|(slot, piece)| (slot, realm.content()[piece.shape].kind)).collect()
}

fn destroy(lab: &mut Lab, slot: Slot) {
    lab.server().order(move |realm| {
        realm.change_piece(slot, PieceEvent::Destroyed);
        Ok(())
    });
    lab.wait(2.0);
}

#[test]
fn a_game_puts_one_down_turned_and_what_nothing_holds_up_falls() {
    let mut realm = Realm::new(
        game_with("", Some(map("land flat bare"))),
        ravelin_sim::world::Generator::Flat,
        1,
    );
    realm.place_prefab("hut", ground(41.0, -1.0), 2).unwrap();
    assert!(
        realm
            .scene()
            .pieces()
            .all(|(slot, _)| slot.centre().distance(Vec3::new(38.0, 1.5, -2.0)) < 2.1)
    );
    assert_eq!(
        (realm.scene().pieces().count(), realm.things_near(ground(38.0, -2.0), 5.0).unwrap().len()),
        (5, 2)
    );
    realm.place_prefab("hut", Vec3::new(80.0, 30.0, 0.0), 0).unwrap();
    assert_eq!(realm.scene().pieces().count(), 5);
    assert!(
        realm.things_near(Vec3::new(80.0, 30.0, 0.0), 20.0).unwrap().is_empty(),
        "nothing floats"
    );
    assert_eq!(realm.place_prefab("hut", Vec3::NAN, 0), Err(Refusal::OutsideWorld));
    assert_eq!(
        realm.place_prefab("hall", Vec3::ZERO, 0).unwrap_err().to_string(),
        "There is no prefab \"hall\""
    );
}

#[test]
fn a_ruin_that_is_a_prefab_stands_on_a_level_yard_and_keeps_its_damage() {
    let mut lab = lab_of(game_with(HUTS, None));
    holds(&mut lab, "join ann \n wait 2 \n report \n expect stored.apple >= 3");
    let pieces = ruin_pieces(lab.realm());
    assert_eq!(pieces.len(), 5);
    let walls = Vec::from_iter(
        pieces.into_iter().filter(|&(_, kind)| kind == Kind::Wall).map(|(slot, _)| slot),
    );
    let is_level = |realm: &Realm| {
        walls
            .iter()
            .all(|slot| realm.world().ground(slot.centre().x, slot.centre().z) == slot.origin().y)
    };
    assert!(is_level(lab.realm()));

    destroy(&mut lab, walls[0]);
    assert_in_sync(&mut lab, "ann");
    holds(&mut lab, "crash \n join ann \n wait 2");
    assert_eq!(ruin_pieces(lab.realm()).len(), 4);
    assert!(is_level(lab.realm()));

    walls[1..].iter().for_each(|&slot| destroy(&mut lab, slot));
    holds(&mut lab, "crash \n join ann \n wait 2");
    assert_eq!(ruin_pieces(lab.realm()), [], "the roof fell, and nothing comes back");

    lab.server().order(|realm| {
        realm.set_zone("yard", Zone::new(Area::circle(12.0, -44.0, 18.0)))?;
        realm.reset_zone("yard")
    });
    lab.wait(1.0);
    assert_eq!(ruin_pieces(lab.realm()).len(), 5);
    assert!(is_level(lab.realm()));
    assert_in_sync(&mut lab, "ann");
}

#[test]
fn a_ruin_that_has_been_touched_does_not_turn_into_a_prefab() {
    let mut lab = lab_of(game_with("", None));
    holds(&mut lab, "join ann \n wait 1 \n crater 50 -10 3 1 \n wait 2");
    lab.crash_into(game_with(HUTS, None));
    holds(&mut lab, "join ann \n wait 2");
    assert_eq!(ruin_pieces(lab.realm()), []);
}

#[test]
fn a_prefab_that_no_ruin_could_be_is_refused() {
    let game = game_with(HUTS, None);
    for (more, cause) in [
        ("", None),
        ("floor 6 0 0 wood", Some("is over 5 cells wide")),
        ("floor 3 2 0 wood", Some("has pieces that level ground would not hold up")),
        ("character wolf 0 0", Some("has a character, which no ruin can")),
    ] {
        let prefabs =
            Prefabs::from([("hut".into(), Prefab::read(&format!("{HUT}{more}")).unwrap().into())]);
        let expected =
            Vec::from_iter(cause.map(|cause| ("hut".to_owned(), format!("\"hut\" {cause}"))));
        assert_eq!(check_ruins(game.content(), &prefabs), expected);
    }
    assert_eq!(check_ruins(game.content(), &Prefabs::new())[0].1, "there is no prefab \"hut\"");
}

#[test]
fn a_prefab_that_is_wider_than_a_box_can_be_is_refused() {
    let text = "ravelin-prefab 1\nfloor -1000 0 0 wood\nfloor 1000 0 0 wood";
    assert_eq!(Prefab::read(text), Err(vec![(1, "a prefab can be 128 cells wide".to_owned())]));
}

#[test]
fn a_prefab_at_the_edge_puts_nothing_outside_the_world() {
    let mut game = game_with("", Some(map("land flat bare")));
    let far = Prefab::read("ravelin-prefab 1\nitem apple 1 1\nplaced chest 9 1").unwrap();
    game.set_maps(game.map().cloned(), Prefabs::from([("far".into(), far.into())]).into());
    let mut lab = lab_of(game);
    lab.server().order(|realm| realm.place_prefab("far", ground(4092.0, 0.0), 0));
    lab.wait(0.5);
    let items = lab.realm().scene().items().filter(|(pos, _)| pos.level().x > 4000.0);
    assert_eq!(Vec::from_iter(items.map(|(pos, _)| pos.chunk.is_in_world())), [true]);
}
