//! The editor, as its server runs it.

use super::*;
use ravelin_sim::building::{Cell, Facing, Kind, MaterialId, Spot};
use ravelin_sim::maps::{Brush, MapWrite, MapZone, Sculpting, Selection, Target};
use ravelin_sim::zones::Area;
use ravelin_sim::{Happening, Phase};

const FLAT: &str = "land flat bare";

fn wall(lab: &Lab, cell: [i32; 3]) -> MapEdit {
    let spot = Spot { kind: Kind::Wall, cell: cell.into(), facing: Facing::North };
    MapEdit::Build(spot.slot(), lab.realm().content().shapes.whole(spot).unwrap(), MaterialId(0))
}

fn brush(sculpting: Sculpting, x: f32, z: f32) -> MapEdit {
    MapEdit::Sculpt(Brush { sculpting, centre: ground(x, z), radius_m: 10 })
}

#[test]
fn a_player_without_the_role_can_do_nothing_and_is_told_nothing_of_the_map() {
    let mut lab = editor("land flat bare\npoint treasure 5 5\nplaced chest 2 2 --holds gold 9");
    holds(&mut lab, "join bob \n wait 1");
    let before = text(&lab);
    let chest = Target::Object(ObjectKind::Placed, "chest".into(), ground(2.0, 2.0));
    let selection = Selection { low: Cell::ZERO, high: Cell::ONE };
    for request in [
        stroke(wall(&lab, [0, 0, 0])),
        stroke(MapEdit::Delete(chest.clone())),
        MapRequest::Inspect(chest),
        MapRequest::Copy(selection),
        MapRequest::Keep("loot".into(), true),
        MapRequest::Undo,
        MapRequest::Redo,
        MapRequest::Save,
        MapRequest::Play(true),
    ] {
        assert_eq!(ask(&mut lab, "bob", request).as_deref(), Some("Only an editor can do that"));
    }
    assert_eq!(text(&lab), before);
    assert!(lab.server().take_map_writes().is_empty());
    let bobs = session(&mut lab, "bob").map_editor();
    assert!(bobs.markers.objects.is_empty() && bobs.previews.is_empty());
    assert_eq!(bobs.fliers.len(), 2);
    assert_eq!(session(&mut lab, "ann").map_editor().markers.objects.len(), 1);
}

#[test]
fn an_ordinary_world_has_no_editor_even_for_its_host() {
    let mut lab = lab_of(game_with("", Some(map(FLAT))));
    holds(&mut lab, "join ann \n wait 1");
    hand_over(&mut lab, "ann");
    let request = stroke(wall(&lab, [0, 0, 0]));
    assert_eq!(ask(&mut lab, "ann", request).as_deref(), Some("This world has no editor"));
}

#[test]
fn a_piece_is_built_at_any_distance_and_stays_when_its_support_goes() {
    let mut lab = editor(FLAT);
    for level in 0..3 {
        let build = wall(&lab, [500, level, -500]);
        edit(&mut lab, build);
    }
    let MapEdit::Build(lowest, ..) = wall(&lab, [500, 0, -500]) else { unreachable!() };
    edit(&mut lab, MapEdit::Delete(Target::Piece(lowest)));
    lab.wait(1.0);
    assert_eq!(lab.realm().scene().pieces().count(), 2);
    assert_eq!(session(&mut lab, "ann").map_editor().problems.unsupported, 2);
    assert_eq!(ask(&mut lab, "ann", MapRequest::Undo), None);
    lab.wait(1.0);
    assert_eq!(session(&mut lab, "ann").map_editor().problems.unsupported, 0);
}

#[test]
fn a_hill_across_four_chunks_is_the_same_on_the_client_and_carries_what_stands_on_it() {
    let mut lab = editor("land flat bare\nprop crate 1 1\nscenery oak 4 4\ncharacter wolf -1 -1");
    for _ in 0..10 {
        edit(&mut lab, brush(Sculpting::Raise, 0.0, 0.0));
    }
    assert_in_sync(&mut lab, "ann");
    let ann = session(&mut lab, "ann");
    for (x, z) in [(0.0, 0.0), (-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5)] {
        assert!((2.5..2.7).contains(&ann.scene().world().ground(x, z)));
    }
    assert!(ann.scene().props().all(|placed| placed.pose.position().y > 2.0));
    assert_eq!(Vec::from_iter(ann.others().map(|wolf| wolf.position.y > 2.0)), [true]);
}

#[test]
fn flattening_reaches_its_level_exactly_and_smoothing_takes_a_spike_down() {
    let mut lab = editor("land rolling bare 3\nraise 200 0 900");
    let spike_cm = lab.realm().edited_map().unwrap().height_cm(200, 0);
    edit(&mut lab, brush(Sculpting::Smooth, 200.0, 0.0));
    assert!(lab.realm().edited_map().unwrap().height_cm(200, 0) < spike_cm - 800);
    for _ in 0..40 {
        edit(&mut lab, brush(Sculpting::Flatten(300), 200.0, 0.0));
    }
    let map = lab.realm().edited_map().unwrap();
    assert!((194..=206).all(|x| map.height_cm(x, 0) == 300));
}

#[test]
fn the_seeds_ruin_den_and_trees_can_be_deleted_like_the_rest() {
    let mut lab = editor("land rolling 1");
    assert!(session(&mut lab, "ann").scene().props().count() > 0);
    assert!(!session(&mut lab, "ann").map_editor().markers.objects.is_empty());
    let all = Selection { low: Cell::new(-16, -20, -16), high: Cell::new(15, 20, 15) };
    edit(&mut lab, MapEdit::DeleteAll(all));

    let mut lab = lab_of(game_with("", lab.realm().edited_map().cloned()));
    holds(&mut lab, "join ann \n wait 2");
    let (min, max) = (Vec3::splat(-63.0), Vec3::splat(63.0));
    assert!(lab.realm().monsters().all(|(_, _, at, _)| at.abs().max_element() > 60.0));
    let scene = session(&mut lab, "ann").scene();
    assert_eq!(scene.scenery_near(min, max).count(), 0);
    assert!(scene.props().all(|placed| placed.centre().abs().max_element() > 64.0));
    assert!(scene.scenery_near(min * 2.0, max * 2.0).count() > 0);
}

#[test]
fn a_copy_that_is_pasted_with_a_turn_keeps_its_door_its_chest_and_its_roof() {
    let mut lab = editor(FLAT);
    edit(&mut lab, MapEdit::Paste { prefab: Some("hut".into()), cell: Cell::ZERO, quarters: 0 });
    assert_eq!(
        ask(&mut lab, "ann", MapRequest::Copy(Selection { low: Cell::ZERO, high: Cell::ZERO })),
        None
    );
    edit(&mut lab, MapEdit::Paste { prefab: None, cell: Cell::new(10, 0, 0), quarters: 1 });
    // The door was to the south, and is now to the west.
    for line in [
        "wall 9 0 0 west stone XXX/X.X/X.X",
        "placed chest 39 1 --turn 90 --holds apple 3",
        "prop crate 38 2 --y 3.1 --turn 90",
        "floor 9 1 0 wood",
    ] {
        assert!(text(&lab).lines().any(|known| known == line), "{line} in {}", text(&lab));
    }
}

#[test]
fn each_editor_undoes_only_their_own_and_a_drag_is_one_step() {
    let mut lab = editor(FLAT);
    holds(&mut lab, "join bob \n wait 1");
    for x in 0..3 {
        let request = MapRequest::Edit(u32::MAX, wall(&lab, [x, 0, 0]));
        assert_eq!(ask(&mut lab, "ann", request), None);
    }
    hand_over(&mut lab, "bob");
    let request = stroke(wall(&lab, [9, 0, 0]));
    assert_eq!(ask(&mut lab, "bob", request), None);
    hand_over(&mut lab, "ann");
    assert_eq!(ask(&mut lab, "ann", MapRequest::Undo), None);
    assert_eq!(text(&lab), "ravelin-map 1\nland flat bare\n\nwall 9 0 0 north wood\n");
    assert_eq!(ask(&mut lab, "ann", MapRequest::Undo).as_deref(), Some("You have nothing to undo"));
    assert_eq!(ask(&mut lab, "ann", MapRequest::Redo), None);
    assert_eq!(lab.realm().scene().pieces().count(), 4);
    assert_in_sync(&mut lab, "bob");
}

#[test]
fn an_undo_leaves_alone_what_another_editor_has_changed_since() {
    let mut lab = editor(FLAT);
    holds(&mut lab, "join bob \n wait 1");
    let MapEdit::Build(slot, shape, _) = wall(&lab, [0, 0, 0]) else { unreachable!() };
    edit(&mut lab, MapEdit::Build(slot, shape, MaterialId(0)));
    hand_over(&mut lab, "bob");
    assert_eq!(ask(&mut lab, "bob", stroke(MapEdit::Build(slot, shape, MaterialId(1)))), None);
    hand_over(&mut lab, "ann");
    assert!(ask(&mut lab, "ann", MapRequest::Undo).unwrap().starts_with("Another editor"));
    assert!(text(&lab).ends_with("wall 0 0 0 north stone\n"));
}

/// Has a player become the editor, and ask for something.
fn ask_as(lab: &mut Lab, name: &str, request: MapRequest) -> Option<String> {
    hand_over(lab, name);
    ask(lab, name, request)
}

fn moving(kind: ObjectKind, id: &str, from: Vec3, to: Vec3) -> MapRequest {
    stroke(MapEdit::Move(Target::Object(kind, id.into(), from), Stance::new(to, false, 0.0)))
}

#[test]
fn undoing_a_move_does_not_double_what_another_editor_has_moved_on() {
    let mut lab = editor("land flat bare\nplaced chest 0 0 --holds gold 9");
    holds(&mut lab, "join bob \n wait 1");
    for (name, from_x, to_x) in [("ann", 0.0, 3.0), ("bob", 3.0, 6.0)] {
        let request = moving(ObjectKind::Placed, "chest", ground(from_x, 0.0), ground(to_x, 0.0));
        assert_eq!(ask_as(&mut lab, name, request), None);
    }
    let moved_on = text(&lab);
    assert!(ask_as(&mut lab, "ann", MapRequest::Undo).unwrap().starts_with("Another editor"));
    assert_eq!(text(&lab), moved_on);
}

#[test]
fn undoing_the_first_edit_of_a_ruin_keeps_what_another_editor_did_to_it() {
    let mut lab = editor("land rolling 1");
    holds(&mut lab, "join bob \n wait 1");
    let props = |lab: &Lab| {
        let of_ruin = lab.realm().scene().props().filter(|placed| placed.centre().length() < 64.0);
        Vec::from_iter(of_ruin.map(|placed| (placed.prop.kind, placed.pose.position())))
    };
    let at_first = props(&lab);
    let (kind, foot) = at_first[0];
    let beside = wall(&lab, ravelin_sim::building::Slot::cell_at(foot).into());
    edit(&mut lab, beside);
    let target = Target::Object(ObjectKind::Prop, lab.realm().content()[kind].id[..].into(), foot);
    assert_eq!(ask_as(&mut lab, "bob", stroke(MapEdit::Delete(target))), None);

    assert_eq!(ask_as(&mut lab, "ann", MapRequest::Undo), None);
    assert_eq!((props(&lab).len(), lab.realm().scene().pieces().count()), (at_first.len() - 1, 0));
    assert_eq!(ask_as(&mut lab, "bob", MapRequest::Undo), None);
    assert_eq!(props(&lab).len(), at_first.len());
}

#[test]
fn an_undo_that_is_refused_for_a_limit_can_be_made_later() {
    let zones = String::from_iter((0..128).map(|number| format!("\nzone z{number} circle 0 0 5")));
    let mut lab = editor(&format!("{FLAT}{zones}"));
    holds(&mut lab, "join bob \n wait 1");
    let at_first = text(&lab);
    let zone = lab.realm().edited_map().unwrap().zone("z0").unwrap().clone();
    edit(&mut lab, MapEdit::Delete(Target::Zone("z0".into())));
    let another = MapEdit::SetZone { was: None, name: "new".into(), zone };
    assert_eq!(ask_as(&mut lab, "bob", stroke(another)), None);
    assert_eq!(ask_as(&mut lab, "ann", MapRequest::Undo).unwrap(), "A map can have 128 zones");
    assert_eq!(ask_as(&mut lab, "bob", MapRequest::Undo), None);
    assert_eq!(ask_as(&mut lab, "ann", MapRequest::Undo), None);
    assert_eq!(text(&lab), at_first);
}

#[test]
fn a_prefab_is_readable_though_two_of_its_objects_have_lost_their_floors() {
    let mut lab = editor("land flat bare\nitem apple 1 1\nitem apple 1 1 --y 3.1");
    let selection = Selection { low: Cell::ZERO, high: Cell::ONE };
    assert_eq!(ask(&mut lab, "ann", MapRequest::Copy(selection)), None);
    assert_eq!(ask(&mut lab, "ann", MapRequest::Keep("apples".into(), false)), None);
    let [MapWrite::Prefab(_, prefab)] = &lab.server().take_map_writes()[..] else { panic!() };
    assert_eq!(Prefab::read(&prefab.to_string()).as_ref(), Ok(&**prefab));
}

#[test]
fn a_copy_that_is_taller_than_a_prefab_can_be_is_refused() {
    let mut lab = editor("land flat bare\nfloor 0 150 0 wood");
    let selection = Selection { low: Cell::new(0, -60, 0), high: Cell::new(0, 160, 0) };
    let refusal = ask(&mut lab, "ann", MapRequest::Copy(selection));
    assert_eq!(refusal.unwrap(), "That box is too tall to copy");
}

#[test]
fn the_rest_of_a_trials_fill_is_not_built_in_the_editor() {
    let mut lab = editor(FLAT);
    assert_eq!(ask(&mut lab, "ann", MapRequest::Play(true)), None);
    lab.server().command("fill -100 0 -100 200 2 200").unwrap();
    assert_eq!(ask(&mut lab, "ann", MapRequest::Play(false)), None);
    lab.wait(2.0);
    assert_eq!(lab.realm().scene().pieces().count(), 0);
}

#[test]
fn a_trial_runs_the_game_and_nothing_of_it_lasts() {
    let lines = "land flat bare\npoint spawn 30 30\nplaced chest 2 2 --holds gold 9\nwall 0 0 0 north wood\nzone pit circle 30 30 5";
    let mut game = game_with("", Some(map(lines)));
    game.add_listener(|realm, happening| {
        if let Happening::Entered { character, .. } = happening {
            realm.give(*character, "amethyst", 7).unwrap();
        }
    })
    .add_system(Phase::AfterInputs, |realm| _ = realm.command("remove wall 0 0 0 north"));
    let mut lab = editor_of(game);
    let (before, flew_at) = (text(&lab), session(&mut lab, "ann").body().position);
    assert_eq!(lab.realm().scene().pieces().count(), 1);

    for _ in 0..2 {
        assert_eq!(ask(&mut lab, "ann", MapRequest::Play(true)), None);
        holds(
            &mut lab,
            "wait 1 \n crater 10 10 4 2 \n wait 1 \n report \n expect pieces == 0 \n expect players.ann.position.0 == 30",
        );
        assert_eq!(session(&mut lab, "ann").body().watching(), None);
        let ann = lab.realm().named("ann").unwrap().1;
        assert_eq!(ann.inventory.count(lab.realm().content().item_id("amethyst").unwrap()), 7);
        let request = stroke(wall(&lab, [1, 0, 0]));
        assert_eq!(ask(&mut lab, "ann", request).as_deref(), Some("The map is being played"));

        assert_eq!(ask(&mut lab, "ann", MapRequest::Play(false)), None);
        assert_in_sync(&mut lab, "ann");
        let ann = session(&mut lab, "ann");
        assert_eq!((ann.body().position, ann.scene().pieces().count()), (flew_at, 1));
        assert_eq!(ann.scene().world().ground(10.0, 10.0), 0.0);
        assert_eq!(text(&lab), before);
    }
    assert!(lab.server().take_map_writes().is_empty());
}

#[test]
fn the_host_is_given_the_newest_draft_and_none_once_the_map_is_as_its_file() {
    let mut lab = editor(FLAT);
    for x in [1.0, 2.0] {
        edit(&mut lab, MapEdit::Place(object(ObjectKind::Prop, "crate", x, 0.0)));
    }
    let writes = lab.server().take_map_writes();
    assert!(matches!(&writes[..], [MapWrite::Draft(Some(map))] if map.objects().count() == 2));
    assert!(!session(&mut lab, "ann").map_editor().status.unwrap().is_saved);
    edit(&mut lab, MapEdit::Revert);
    assert!(matches!(&lab.server().take_map_writes()[..], [MapWrite::Draft(None)]));
    assert_eq!(ask(&mut lab, "ann", MapRequest::Undo), None);
    assert_eq!(lab.realm().scene().props().count(), 2);
}

#[test]
fn what_the_content_lacks_stays_in_the_map_and_is_named() {
    let mut lab = editor("land flat bare\nprop sofa 0 0\nfloor 0 0 0 glass");
    edit(&mut lab, MapEdit::Place(object(ObjectKind::Prop, "crate", 1.0, 1.0)));
    lab.wait(1.0);
    assert!(text(&lab).contains("prop sofa 0 0\n") && text(&lab).contains("floor 0 0 0 glass\n"));
    assert_eq!(session(&mut lab, "ann").map_editor().problems.unknown_ids.join(" "), "glass sofa");
}

#[test]
fn a_request_that_makes_no_sense_is_refused_and_changes_nothing() {
    let mut lab = editor("land flat bare\nzone a circle 0 0 5");
    let (before, far) = (text(&lab), Cell::splat(i32::MAX));
    let zone = |name: &str, area| MapEdit::SetZone {
        was: None,
        name: name.into(),
        zone: MapZone::new(area),
    };
    let mut stack = object(ObjectKind::Item, "apple", 0.0, 0.0);
    stack.details.count = u16::MAX;
    for edit in [
        wall(&lab, [i32::MAX, 0, 0]),
        brush(Sculpting::Raise, f32::NAN, 0.0),
        MapEdit::Sculpt(Brush { sculpting: Sculpting::Raise, centre: Vec3::ZERO, radius_m: 255 }),
        MapEdit::Scatter { scenery: Some("sofa".into()), centre: Vec3::ZERO, radius_m: 8 },
        MapEdit::Place(object(ObjectKind::Prop, "sofa", 0.0, 0.0)),
        MapEdit::Place(object(ObjectKind::Point, "two\nlines", 0.0, 0.0)),
        MapEdit::Place(object(ObjectKind::Point, "far", 1e9, 0.0)),
        MapEdit::Place(stack),
        MapEdit::Delete(Target::Object(ObjectKind::Prop, "crate".into(), Vec3::INFINITY)),
        MapEdit::Move(Target::Zone("a".into()), Stance::new(Vec3::ZERO, false, 0.0)),
        MapEdit::DeleteAll(Selection { low: -far, high: far }),
        MapEdit::DeleteAll(Selection { low: Cell::ONE, high: Cell::ZERO }),
        MapEdit::Paste { prefab: Some("hut".into()), cell: far, quarters: 255 },
        MapEdit::Paste { prefab: Some("hut".into()), cell: Cell::new(1023, 0, 0), quarters: 0 },
        MapEdit::Paste { prefab: None, cell: Cell::ZERO, quarters: 0 },
        zone("a", Area::circle(0.0, 0.0, 1.0)),
        zone("b", Area::circle(0.0, 0.0, f32::NAN)),
    ] {
        let shown = format!("{edit:?}");
        assert!(ask(&mut lab, "ann", stroke(edit)).is_some(), "{shown}");
    }
    assert!(ask(&mut lab, "ann", MapRequest::Keep("../../x".into(), true)).is_some());
    assert_eq!(text(&lab), before);
}
