//! Updates, and the sightings in them.

use crate::{junk, look, point, seeded};
use proptest::prelude::*;
use ravelin_net::{Details, EncodedCharacter, Sighting, UpdateHeader, decode_update, encode};
use ravelin_sim::content::ItemId;
use ravelin_sim::glam::{Quat, Vec3};
use ravelin_sim::monsters::MonsterKind;
use ravelin_sim::movement::{Body, Hand, Held, Ride};
use ravelin_sim::props::{Pose, PropId, PropKind};
use ravelin_sim::world::Generator;
use ravelin_sim::{Character, CharacterId, Game, Look, PlayerId, Realm, SlotIndex, Stack, sandbox};
use std::sync::LazyLock;

/// The limits of content.
const MOST_ITEM_TYPES: u16 = 4096;
const MOST_MONSTER_TYPES: u16 = 256;

static GAME: LazyLock<Game> = LazyLock::new(sandbox);

/// A new player's character, at 100 of 100 health.
fn newcomer() -> Character {
    static NEWCOMER: LazyLock<Character> = LazyLock::new(|| {
        let mut realm = Realm::new(sandbox(), Generator::Flat, 1);
        let id = realm.join(PlayerId(1), "ann".parse().unwrap(), None, None, None).unwrap();
        let mut character = realm.character(id).unwrap().clone();
        (character.health, character.stats.health, character.stats.level) = (100, 100, 1);
        character
    });
    NEWCOMER.clone()
}

fn character() -> impl Strategy<Value = Character> {
    (point(), look(), any::<[bool; 4]>(), any::<[u8; 2]>()).prop_map(
        |(position, look, [crouched, grounded, dead, aiming], [teleports, gestures])| {
            let mut character = newcomer();
            character.controls.look = look;
            character.gestures = gestures;
            let body = &mut character.body;
            (body.position, body.teleports) = (position, teleports);
            (body.crouched, body.grounded, body.dead, body.aiming) =
                (crouched, grounded, dead, aiming);
            character
        },
    )
}

fn header(viewer: Vec3, near: u8) -> UpdateHeader {
    UpdateHeader {
        tick: 0,
        next_input: 0,
        queued: 0,
        newest_input: 0,
        slack: 0,
        rtt_ms: 0,
        body: Body::at(viewer),
        motions: Vec::new(),
        pairs_inputs: false,
        near,
    }
}

fn sightings_in(update: &[u8]) -> Vec<(Sighting, Option<Details>)> {
    decode_update(update).unwrap().1.collect()
}

/// A character as a viewer at an offset from it decodes it.
fn seen(character: &Character, offset: Vec3, is_far: bool) -> (Sighting, Details) {
    let mut bytes = encode(&header(character.body.position + offset, (!is_far).into()));
    EncodedCharacter::new(CharacterId(9), character, GAME.content()).write(
        &mut bytes,
        CharacterId(0),
        is_far,
        true,
    );
    let [(sighting, Some(details))] = sightings_in(&bytes)[..] else { panic!("not one sighting") };
    (sighting, details)
}

/// From anywhere that is nearer than half of the 2048 m at which positions wrap.
fn offset() -> impl Strategy<Value = Vec3> {
    (-1000.0..1000.0_f32, -1000.0..1000.0_f32).prop_map(|(x, z)| Vec3::new(x, 0.0, z))
}

fn degrees_between(a: Look, b: Look) -> f32 {
    a.direction().angle_between(b.direction()).to_degrees()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_near_sighting_is_within_half_a_step(character in character(), offset in offset()) {
        let (sighting, _) = seen(&character, offset, false);
        prop_assert!(sighting.position.abs_diff_eq(character.body.position, 0.0042));
        prop_assert!(degrees_between(sighting.look, character.controls.look) < 0.9);
    }

    #[test]
    fn a_far_sighting_is_within_a_coarse_step(character in character(), offset in offset()) {
        let (sighting, _) = seen(&character, offset, true);
        prop_assert!(sighting.position.abs_diff_eq(character.body.position, 0.0625));
        prop_assert!(degrees_between(sighting.look, character.controls.look) < 12.5);
    }

    #[test]
    fn flags_and_the_low_bits_of_counters_come_back(character in character(), is_far: bool) {
        let (sighting, _) = seen(&character, Vec3::ZERO, is_far);
        let body = &character.body;
        prop_assert_eq!(
            [sighting.crouched, sighting.grounded, sighting.dead, sighting.aiming],
            [body.crouched, body.grounded, body.dead, body.aiming && !is_far]
        );
        prop_assert_eq!(sighting.teleports, body.teleports % 8);
        prop_assert_eq!(sighting.gestures, character.gestures % 4);
    }

    #[test]
    fn motion_alone_says_as_much_after_any_sighting_within_its_reach(
        earlier in character(),
        shares in prop::array::uniform3(-1.0..=1.0_f32),
        look in look(),
        [was_far, is_far] in any::<[bool; 2]>(),
    ) {
        let mut later = earlier.clone();
        later.body.position += Vec3::from(shares) * Sighting::FOLLOWS_WITHIN_M;
        later.controls.look = look;
        let mut bytes = encode(&header(Vec3::ZERO, (!is_far).into()));
        EncodedCharacter::new(CharacterId(9), &later, GAME.content()).write(&mut bytes, CharacterId(0), is_far, false);
        let [(motion, None)] = sightings_in(&bytes)[..] else { panic!("not one sighting") };
        let completed = motion.following(&seen(&earlier, Vec3::ZERO, was_far).0);
        prop_assert_eq!(completed, seen(&later, Vec3::ZERO, is_far).0);
    }

    #[test]
    fn a_players_details_come_back(item in 0..MOST_ITEM_TYPES, level in 0..128_u8, health in 0..=100_u8, is_far: bool) {
        let mut character = newcomer();
        let slot = SlotIndex(SlotIndex::HOTBAR.start);
        character.inventory.set(slot, Some(Stack::new(ItemId(item), 1)));
        character.controls.hand = Hand::Slot(slot);
        (character.stats.level, character.health) = (level, health.into());
        let held = Held::Item(ItemId(item));
        let (monster, vehicle, seat, effect) = (None, None, None, None);
        let expected = Details { held, monster, level, health_percent: health, vehicle, seat, effect };
        prop_assert_eq!(seen(&character, Vec3::ZERO, is_far).1, expected);
    }

    #[test]
    fn a_passengers_seat_comes_back(driver: u16, seat in 1..8_u8, is_far: bool) {
        let mut character = newcomer();
        let driver = CharacterId(driver);
        character.body.ride = Some(Ride::Seated { kind: PropKind(0), driver, seat });
        prop_assert_eq!(seen(&character, Vec3::ZERO, is_far).1.seat, Some((driver, seat)));
    }

    #[test]
    fn a_monsters_kind_comes_back(kind in 0..MOST_MONSTER_TYPES, is_far: bool) {
        let mut character = newcomer();
        character.monster = Some(MonsterKind(kind));
        prop_assert_eq!(seen(&character, Vec3::ZERO, is_far).1.monster, Some(MonsterKind(kind)));
    }

    #[test]
    fn a_header_comes_back(
        viewer in point(),
        [tick, next_input, newest_input, rtt_ms] in any::<[u16; 4]>(),
        (queued, slack, pairs_inputs, near) in any::<(u8, i16, bool, u8)>(),
        props in prop::collection::vec((any::<u64>(), point()), 0..16),
    ) {
        let pose = |(id, at)| (PropId(id), Pose::new(at, Quat::IDENTITY));
        let motions = props.into_iter().map(pose).collect();
        let body = Body::at(viewer);
        let sent = UpdateHeader {
            tick, next_input, queued, newest_input, slack, rtt_ms, body, motions, pairs_inputs, near,
        };
        let bytes = encode(&sent);
        // The server fills this in afterwards, by its position.
        prop_assert_eq!(bytes.last(), Some(&near));
        prop_assert_eq!(decode_update(&bytes).unwrap().0, sent);
    }

    #[test]
    fn a_run_of_sightings_keeps_its_order(
        sent in prop::collection::vec(any::<(u16, bool)>(), 0..60),
        near in 0..60_u8,
    ) {
        let mut bytes = encode(&header(Vec3::ZERO, near));
        let mut previous = CharacterId(0);
        for (index, &(id, with_details)) in (0..).zip(&sent) {
            if index == near {
                previous = CharacterId(0);
            }
            let encoded = EncodedCharacter::new(CharacterId(id), &newcomer(), GAME.content());
            encoded.write(&mut bytes, previous, index >= near, with_details);
            previous = CharacterId(id);
        }
        let sightings = sightings_in(&bytes);
        let received = sightings.iter().map(|(sighting, details)| (sighting.id.0, details.is_some()));
        prop_assert_eq!(Vec::from_iter(received), sent);
    }

    #[test]
    fn a_sighting_that_is_cut_short_is_left_out(missing in 1..15_usize) {
        let mut bytes = encode(&header(Vec3::ZERO, 2));
        for id in [1, 2] {
            EncodedCharacter::new(CharacterId(id), &newcomer(), GAME.content()).write(&mut bytes, CharacterId(id - 1), false, true);
        }
        prop_assert_eq!(sightings_in(&bytes[..bytes.len() - missing]).len(), 1);
    }

    #[test]
    fn any_bytes_are_sightings_around_the_viewer(
        viewer in point(),
        near: u8,
        bytes in prop::collection::vec(any::<u8>(), EncodedCharacter::MOST_BYTES..400),
    ) {
        let sightings = sightings_in(&[encode(&header(viewer, near)), bytes].concat());
        for (sighting, details) in sightings.into_iter().filter(|(_, details)| details.is_some()) {
            prop_assert!((sighting.position - viewer).abs().max_element() < 1025.0);
            prop_assert!(details.is_none_or(|details| details.health_percent <= 100));
        }
    }

    #[test]
    fn any_bytes_are_refused_or_have_a_plausible_body(bytes in junk(200)) {
        if let Ok((header, _)) = decode_update(&bytes) {
            prop_assert!(header.body.is_plausible());
        }
    }
}

#[test]
fn a_body_that_is_nowhere_is_refused() {
    assert!(decode_update(&encode(&header(Vec3::NAN, 0))).is_err());
}

/// Round trips would still pass if both sides changed, and then old clients would not.
#[test]
fn a_sighting_keeps_its_bytes() {
    let mut character = newcomer();
    character.body.position = Vec3::new(-12.5, 3.25, 700.125);
    (character.body.crouched, character.body.grounded) = (true, false);
    (character.body.aiming, character.body.teleports) = (true, 5);
    character.controls.look = Look::from_radians(2.0, -0.5);
    character.controls.hand = Hand::Blueprint(ravelin_sim::building::Kind::Wall);
    (character.gestures, character.health) = (3, 42);
    let hex = |is_far| {
        let mut bytes = Vec::new();
        EncodedCharacter::new(CharacterId(0x1234), &character, GAME.content()).write(
            &mut bytes,
            CharacterId(0x1230),
            is_far,
            true,
        );
        bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    assert_eq!(
        [hex(false), hex(true)],
        ["09c00952081fb5ea7f55690000022a", "0938498553d57f55690000022a"]
    );
}
