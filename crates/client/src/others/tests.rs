use super::*;
use ravelin_sim::TICK;

const BOB: CharacterId = CharacterId(2);
const DETAILS: Details = Details {
    held: Held::Pickaxe,
    monster: None,
    level: 1,
    health_percent: 100,
    vehicle: None,
    seat: None,
    effect: None,
};

/// A viewer at whom each update arrives in its own tick.
struct Rig {
    others: Others,
    start: Instant,
}

/// Bob, whose x is a number of metres.
fn bob_at(x: u32) -> Sighting {
    Sighting {
        id: BOB,
        position: Vec3::X * x as f32,
        look: Look::default(),
        crouched: false,
        grounded: true,
        dead: false,
        aiming: false,
        teleports: 0,
        gestures: 0,
    }
}

impl Rig {
    fn new() -> Self {
        let start = Instant::now();
        let mut others = Others::new(start, Tick(0));
        others.join(BOB, "bob".parse().unwrap());
        Self { others, start }
    }

    fn receive(&mut self, tick: u32, near: usize, sighting: Sighting, details: Option<Details>) {
        let now = self.start + TICK * tick;
        self.others.observe(now, Tick(tick.into()), near, [(sighting, details)].into_iter());
    }

    fn see(&mut self, tick: u32, sighting: Sighting) {
        self.receive(tick, 1, sighting, Some(DETAILS));
    }

    fn drawn(&self, tick: u32) -> Option<Other<'_>> {
        self.others.at(self.start + TICK * tick).next()
    }

    #[track_caller]
    fn assert_drawn_at(&self, tick: u32, x: f32) {
        let position = self.drawn(tick).unwrap().position;
        assert!(position.abs_diff_eq(Vec3::X * x, 0.01), "{position} is not at {x}");
    }
}

#[test]
fn someone_near_is_drawn_five_ticks_in_the_past() {
    let mut rig = Rig::new();
    for tick in (0..=20).step_by(2) {
        rig.see(tick, bob_at(tick));
    }
    rig.assert_drawn_at(20, 15.0);
}

#[test]
fn one_lost_update_does_not_show() {
    let mut rig = Rig::new();
    for tick in [10, 12, 16] {
        rig.see(tick, bob_at(tick));
    }
    rig.assert_drawn_at(19, 14.0);
}

#[test]
fn updates_may_arrive_in_any_order() {
    let mut rig = Rig::new();
    for (tick, x) in [(10, 0), (14, 0), (12, 8)] {
        rig.see(tick, bob_at(x));
    }
    rig.assert_drawn_at(16, 4.0);
}

#[test]
fn a_repeated_update_counts_once() {
    let mut rig = Rig::new();
    rig.see(10, bob_at(0));
    rig.see(10, bob_at(0));
    assert_eq!(rig.drawn(20).unwrap().sightings, 1);
}

#[test]
fn nobody_is_drawn_beyond_their_newest_sighting() {
    let mut rig = Rig::new();
    rig.see(10, bob_at(10));
    rig.see(12, bob_at(12));
    rig.assert_drawn_at(60, 12.0);
}

#[test]
fn a_teleport_is_not_drawn_as_movement() {
    let mut rig = Rig::new();
    rig.see(10, bob_at(0));
    rig.see(12, Sighting { teleports: 1, ..bob_at(100) });
    rig.assert_drawn_at(16, 0.0);
    rig.assert_drawn_at(18, 100.0);
}

#[test]
fn a_turn_takes_the_short_way_round() {
    let mut rig = Rig::new();
    rig.see(10, Sighting { look: Look::from_radians(-0.2, 0.0), ..bob_at(0) });
    rig.see(12, Sighting { look: Look::from_radians(0.2, 0.0), ..bob_at(0) });
    assert!(rig.drawn(16).unwrap().look.direction().abs_diff_eq(Vec3::NEG_Z, 0.01));
}

#[test]
fn someone_who_is_sent_less_often_is_drawn_later() {
    for (gap_ticks, delay_ticks) in [(6, 12.0), (24, 28.0)] {
        let mut rig = Rig::new();
        for tick in (0..=240).step_by(gap_ticks as usize) {
            rig.receive(tick, 0, bob_at(tick), Some(DETAILS));
            rig.others.ease(TICK * gap_ticks);
        }
        rig.assert_drawn_at(240, 240.0 - delay_ticks);
    }
}

#[test]
fn someone_who_is_no_longer_sighted_disappears() {
    let mut rig = Rig::new();
    rig.see(10, bob_at(0));
    assert!(rig.drawn(100).is_some());
    assert!(rig.drawn(110).is_none());
}

#[test]
fn nobody_is_drawn_before_their_details_have_come() {
    let mut rig = Rig::new();
    rig.receive(10, 1, bob_at(0), None);
    assert!(rig.drawn(20).is_none());
}

#[test]
fn motion_alone_goes_on_from_the_sighting_before_it() {
    let mut rig = Rig::new();
    rig.see(10, bob_at(1000));
    rig.see(14, Sighting { teleports: 1, ..bob_at(0) });
    rig.receive(12, 1, bob_at(1002 % 32), None);
    rig.assert_drawn_at(16, 1001.0);
}

#[test]
fn motion_alone_is_dropped_after_a_long_silence() {
    let mut rig = Rig::new();
    rig.see(10, bob_at(1000));
    rig.receive(108, 1, bob_at(0), None);
    assert_eq!(rig.drawn(100).unwrap().sightings, 1);
}

#[test]
fn older_details_do_not_replace_newer_ones() {
    let mut rig = Rig::new();
    rig.receive(12, 1, bob_at(0), Some(Details { level: 2, ..DETAILS }));
    rig.see(10, bob_at(0));
    assert_eq!(rig.drawn(20).unwrap().level, 2);
}

#[test]
fn a_sighting_that_comes_after_its_player_left_is_not_drawn() {
    let mut rig = Rig::new();
    rig.others.leave(BOB);
    rig.see(10, bob_at(0));
    assert!(rig.drawn(20).is_none());
}

#[test]
fn a_monster_is_drawn_with_no_name() {
    let mut rig = Rig::new();
    let wolf = Sighting { id: CharacterId(9), ..bob_at(0) };
    rig.receive(10, 1, wolf, Some(Details { monster: Some(MonsterKind(0)), ..DETAILS }));
    assert_eq!(rig.drawn(20).unwrap().name, None);
}
