//! Seeded runs of every kind of edit, by two editors.

use super::*;
use ravelin_sim::building::{Cell, MaterialId, Slot};
use ravelin_sim::maps::{Brush, Details, MapZone, Properties, Sculpting, Selection, Target};
use ravelin_sim::world::ChunkPos;
use ravelin_sim::zones::Area;
use ravelin_sim::{Realm, Rng};

/// So that the ruin by the start is often a prefab.
const HUTS: &str = "ruin.hut = { prefab = \"hut\", weight = 4 }";
const START: &str =
    "zone old circle 0 -30 9\nprop crate 3 -20\nwall 0 0 -5 north wood\nraise -2 -20 5 9 5";

/// Where the seed's first ruin and first den are, across the borders of four chunks.
fn somewhere(rng: &mut Rng) -> Vec3 {
    ground(rng.between(-34.0, 24.0), rng.between(-56.0, 8.0))
}

fn one_of<T: Clone>(rng: &mut Rng, all: &[T]) -> Option<T> {
    all.get(rng.below(all.len())).cloned()
}

/// Something that the world shows, whether it is the map's or the seed's.
fn some_target(rng: &mut Rng, realm: &Realm) -> Option<Target> {
    let (scene, content, map) = (realm.scene(), realm.content(), realm.edited_map()?);
    let of = |kind, id: &str, foot| Target::Object(kind, id.into(), foot);
    let all: Vec<Target> = match rng.below(5) {
        0 => scene.pieces().map(|(slot, _)| Target::Piece(slot)).collect(),
        1 => scene
            .props()
            .map(|placed| {
                of(ObjectKind::Prop, &content[placed.prop.kind].id, placed.pose.position())
            })
            .collect(),
        2 => scene
            .scenery_near(Vec3::splat(-56.0), Vec3::splat(24.0))
            .map(|tree| of(ObjectKind::Scenery, &tree.kind.id, tree.level))
            .collect(),
        3 => map.zones().map(|(name, _)| Target::Zone(name.clone())).collect(),
        _ => map
            .objects()
            .map(|object| of(object.kind, &object.id, object.stance.foot(realm.world())))
            .collect(),
    };
    one_of(rng, &all)
}

fn some_request(rng: &mut Rng, realm: &Realm) -> Option<MapRequest> {
    let point = somewhere(rng);
    let point = point.with_y(realm.world().ground(point.x, point.z));
    let (cell, content) = (Slot::cell_at(point), realm.content());
    let stance = Stance::new(point + Vec3::Y * 3.2, rng.chance(0.3), rng.between(0.0, 360.0));
    let selection = Selection { low: cell - 3, high: cell + Cell::new(3, 2, 3) };
    let radius_m = 2 + rng.below(14) as u8;
    Some(stroke(match rng.below(13) {
        0 | 1 => {
            let (shape, form) = one_of(rng, &Vec::from_iter(content.shapes.iter()))?;
            MapEdit::Build(Slot { cell, part: form.part }, shape, MaterialId(rng.below(3) as u8))
        }
        2 | 3 => {
            use ObjectKind::*;
            let kinds = [
                (Prop, "crate"),
                (Prop, "buggy"),
                (Placed, "chest"),
                (Item, "apple"),
                (Scenery, "oak"),
                (Character, "wolf"),
                (Den, "wolf"),
                (Point, "spawn"),
            ];
            let (kind, id) = one_of(rng, &kinds)?;
            MapEdit::Place(Object::new(kind, id, stance))
        }
        4 => MapEdit::PlaceRuin("shrine".into(), stance),
        5 => MapEdit::Move(some_target(rng, realm)?, stance),
        6 => {
            let holding = Details { holds: vec![("gold".into(), 4)], ..Details::default() };
            let named = Details {
                properties: Properties::new([("team", "red"), ("rank", "1.50")]).unwrap(),
                ..Details::default()
            };
            MapEdit::Describe(
                some_target(rng, realm)?,
                "flag".into(),
                one_of(rng, &[holding, named])?,
            )
        }
        7 => MapEdit::Delete(some_target(rng, realm)?),
        8 => {
            let sculpting = one_of(
                rng,
                &[Sculpting::Raise, Sculpting::Lower, Sculpting::Flatten(300), Sculpting::Smooth],
            )?;
            MapEdit::Sculpt(Brush { sculpting, centre: point, radius_m })
        }
        9 => MapEdit::Scatter {
            scenery: rng.chance(0.5).then(|| "pine".into()),
            centre: point,
            radius_m,
        },
        10 => {
            let (was, name) =
                (rng.chance(0.3).then(|| "old".into()), format!("zone_{}", rng.below(4)).into());
            MapEdit::SetZone {
                was,
                name,
                zone: MapZone::new(Area::rectangle(point.x, point.z, 3.3, 7.0)),
            }
        }
        11 if rng.chance(0.5) => return Some(MapRequest::Copy(selection)),
        11 => MapEdit::DeleteAll(selection),
        _ => MapEdit::Paste {
            prefab: rng.chance(0.5).then(|| "hut".into()),
            cell,
            quarters: rng.below(4) as u8,
        },
    }))
}

/// What stands around the start, as a client has it, in words that do not depend on its history.
fn picture(lab: &mut Lab) -> Vec<String> {
    assert_in_sync(lab, "ann");
    let (scene, mut lines) = (session(lab, "ann").scene(), Vec::new());
    let rounded = |point: Vec3| (point * 4.0).round().as_ivec3();
    lines.extend(scene.pieces().map(|(slot, piece)| format!("{slot:?} {piece:?}")));
    lines.extend(
        scene.props().map(|placed| format!("{:?} {}", placed.prop.kind, rounded(placed.centre()))),
    );
    lines.extend(scene.items().map(|(pos, item)| {
        format!("{:?} {}", item.stack, rounded(item.position(scene.world(), pos)).y)
    }));
    let trees = scene.scenery_near(Vec3::splat(-64.0), Vec3::splat(63.0));
    lines.extend(trees.map(|tree| format!("{} {}", tree.kind.id, tree.level)));
    for pos in [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|(x, z)| ChunkPos { x, z }) {
        let heights = scene.world().chunk(pos).unwrap().heights();
        lines.extend((0..65).map(|z| {
            format!("{pos:?} {z} {:?}", Vec::from_iter((0..65).map(|x| heights.cm(x, z))))
        }));
    }
    lines.sort();
    lines
}

#[track_caller]
fn assert_alike(edited: &[String], fresh: &[String], seed: u64) {
    let only = |all: &[String], other: &[String]| {
        Vec::from_iter(all.iter().filter(|line| !other.contains(line)).take(3).cloned())
    };
    assert!(
        edited == fresh,
        "seed {seed}: {:?} against {:?}",
        only(edited, fresh),
        only(fresh, edited)
    );
}

#[test]
fn any_run_of_edits_undone_leaves_the_file_and_the_world_as_they_were() {
    let mut steps_in_all = 0;
    for seed in 0..8 {
        let mut rng = Rng::new(seed);
        let mut lab =
            editor_of(game_with(HUTS, Some(map(&format!("land rolling {seed}\n{START}")))));
        holds(&mut lab, "join bob \n wait 1");
        let (first_text, first_picture) = (text(&lab), picture(&mut lab));

        let mut steps = Vec::new();
        for _ in 0..80 {
            let (name, before) = (["ann", "bob"][rng.below(2)], text(&lab));
            let Some(request) = some_request(&mut rng, lab.realm()) else { continue };
            hand_over(&mut lab, name);
            let refusal = ask(&mut lab, name, request);
            if text(&lab) != before {
                assert_eq!(refusal, None, "a refused edit changes nothing");
                steps.push((name, before));
            }
        }
        steps_in_all += steps.len();

        // Its file is the whole of it: a new editor of that shows the same world.
        let last_text = text(&lab);
        let reread = Map::read(&last_text, || unreachable!()).unwrap();
        assert_eq!(&reread, &**lab.realm().edited_map().unwrap());
        let mut fresh = editor_of(game_with(HUTS, Some(reread.into())));
        fresh.server().order(|realm| {
            realm.named_mut("ann")?.body.position = Vec3::new(0.0, 6.0, 14.0);
            Ok(())
        });
        assert_alike(&picture(&mut lab), &picture(&mut fresh), seed);

        for (name, before) in steps.iter().rev() {
            hand_over(&mut lab, name);
            assert_eq!(ask(&mut lab, name, MapRequest::Undo), None);
            assert!(text(&lab) == *before, "seed {seed}");
        }
        assert_eq!(text(&lab), first_text);
        assert!(session(&mut lab, "ann").map_editor().status.unwrap().is_saved);
        assert_alike(&picture(&mut lab), &first_picture, seed);

        for (name, _) in &steps {
            hand_over(&mut lab, name);
            assert_eq!(ask(&mut lab, name, MapRequest::Redo), None);
        }
        assert!(text(&lab) == last_text, "seed {seed}");
    }
    assert!(steps_in_all > 350, "{steps_in_all}");
}
