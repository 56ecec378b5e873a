use super::*;
use crate::fixtures::{GAME, HOME, WALL, replica, welcome};
use ravelin_net::decode_inputs;
use ravelin_sim::Angle;
use ravelin_sim::building::Build;

const WOOD: u16 = 100;

/// A prediction, and the state of a server that runs the same inputs later.
struct Rig {
    prediction: Prediction,
    replica: Replica,
    server: OwnState,
}

fn east() -> Controls {
    Controls { heading: Some(Angle(1 << 14)), ..Controls::default() }
}

impl Rig {
    fn new() -> Self {
        let (server, mut replica) = (welcome().own, replica());
        replica.world.open(HOME);
        let prediction = Prediction::new(&GAME, PlayerId(1), server.clone());
        let mut rig = Self { prediction, replica, server };
        let wood = Stack::new(GAME.content().item_id("wood").unwrap(), WOOD);
        rig.prediction.confirm_slots(&GAME, vec![(SlotIndex(0), Some(wood))]).unwrap();
        rig.settle();
        rig
    }

    fn predict(&mut self, inputs: usize, controls: Controls) {
        for _ in 0..inputs {
            self.prediction.step(&self.replica.world, controls);
        }
    }

    /// The server runs some inputs, and its state arrives.
    fn confirm(&mut self, inputs: usize, controls: Controls) {
        for _ in 0..inputs {
            movement::step(self.replica.world.scene(), &mut self.server.body, controls);
            self.server.tick.0 += 1;
            self.server.next_input.0 += 1;
        }
        self.prediction.rebase(self.server.clone());
        self.settle();
    }

    fn settle(&mut self) {
        self.prediction.invalidate();
        self.prediction.settle(&GAME, &self.replica, Duration::ZERO);
    }

    fn build_wall(&mut self) -> ActionId {
        let content = GAME.content();
        let shape = content.shapes.whole(WALL).unwrap();
        let material = content.material_id("wood").unwrap();
        let action = GAME.action(&Build { slot: WALL.slot(), shape, material }).unwrap();
        let (id, _) = self.prediction.act(&GAME, &self.replica.world, action).unwrap();
        self.predict(1, Controls::default());
        id
    }

    fn shows_wall(&self) -> bool {
        self.prediction.scene(&self.replica.world).piece(WALL.slot()).is_some()
    }

    fn wood(&self) -> u32 {
        self.prediction.inventory.count(GAME.content().item_id("wood").unwrap())
    }

    fn datagram(&self) -> (u16, Vec<Input>) {
        decode_inputs(&self.prediction.unacknowledged()).unwrap()
    }
}

#[test]
fn a_server_that_agrees_changes_nothing() {
    let mut rig = Rig::new();
    rig.predict(30, east());
    let predicted = rig.prediction.body.clone();
    assert!(predicted.position.x > rig.server.body.position.x + 1.0);
    rig.confirm(20, east());
    assert_eq!((&rig.prediction.body, rig.prediction.corrections), (&predicted, 0));
}

#[test]
fn later_inputs_are_replayed_from_where_the_server_put_the_body() {
    let mut rig = Rig::new();
    rig.predict(30, east());
    let predicted = rig.prediction.body.position;
    rig.server.body.position.z += 1.0;
    rig.confirm(20, east());
    assert!(rig.prediction.body.position.abs_diff_eq(predicted + Vec3::Z, 0.001));
    assert_eq!(rig.prediction.corrections, 1);
}

#[test]
fn a_correction_fades_from_the_screen() {
    let mut rig = Rig::new();
    let before = rig.prediction.drawn_position(1.0);
    rig.server.body.position.z += 1.0;
    rig.confirm(1, Controls::default());
    assert!(rig.prediction.drawn_position(1.0).abs_diff_eq(before, 0.001));
    rig.prediction.settle(&GAME, &rig.replica, Duration::from_secs_f32(SMOOTHING_S));
    assert!(rig.prediction.drawn_position(1.0).abs_diff_eq(before + Vec3::Z / 2.0, 0.02));
}

#[test]
fn a_teleport_is_not_smoothed() {
    let mut rig = Rig::new();
    rig.server.body.position.z += 1.0;
    rig.server.body.teleports += 1;
    rig.confirm(1, Controls::default());
    assert_eq!(rig.prediction.drawn_position(1.0), rig.server.body.position);
}

#[test]
fn a_state_that_was_overtaken_is_ignored() {
    let mut rig = Rig::new();
    rig.predict(10, east());
    rig.confirm(5, east());
    rig.prediction.rebase(welcome().own);
    assert_eq!(rig.prediction.base_tick(), rig.server.tick);
}

#[test]
fn inputs_that_the_server_ran_before_they_were_made_are_skipped() {
    let mut rig = Rig::new();
    rig.predict(2, Controls::default());
    rig.confirm(10, Controls::default());
    assert_eq!((rig.prediction.next_input(), rig.prediction.overtaken), (rig.server.next_input, 8));
}

#[test]
fn inputs_are_sent_again_until_they_are_acknowledged() {
    let mut rig = Rig::new();
    rig.predict(10, east());
    rig.prediction.acknowledge(InputNumber(105));
    let (first, inputs) = rig.datagram();
    assert_eq!((first, inputs.len()), (105, 6));
}

#[test]
fn the_newest_input_is_sent_even_if_it_is_acknowledged() {
    let mut rig = Rig::new();
    rig.predict(10, east());
    rig.prediction.acknowledge(InputNumber(200));
    let (first, inputs) = rig.datagram();
    assert_eq!((first, inputs.len()), (110, 1));
}

#[test]
fn an_action_travels_in_the_next_input_alone() {
    let mut rig = Rig::new();
    rig.predict(1, Controls::default());
    rig.build_wall();
    rig.predict(1, Controls::default());
    let (_, inputs) = rig.datagram();
    assert_eq!(Vec::from_iter(inputs.iter().map(|input| input.actions.len())), [0, 1, 0]);
}

#[test]
fn an_open_action_outlasts_a_replay() {
    let mut rig = Rig::new();
    rig.build_wall();
    rig.settle();
    assert_eq!((rig.shows_wall(), rig.wood()), (true, 90));
}

#[test]
fn a_refused_action_is_undone() {
    let mut rig = Rig::new();
    let id = rig.build_wall();
    rig.prediction.judge(id, &Verdict::Refused(Refusal::TooFar));
    rig.settle();
    assert_eq!((rig.shows_wall(), rig.wood()), (false, WOOD.into()));
}

#[test]
fn a_granted_action_stays_open_until_its_chunk_has_caught_up() {
    let mut rig = Rig::new();
    let id = rig.build_wall();
    rig.prediction.judge(id, &Verdict::Granted);
    rig.replica.make_stale(HOME);
    rig.settle();
    assert!(rig.shows_wall());
    rig.replica.restart(&GAME, ravelin_sim::world::Generator::Flat);
    rig.settle();
    assert_eq!(rig.prediction.open_actions(), 0);
}

#[test]
fn an_action_that_the_server_passed_without_a_verdict_is_lost() {
    let mut rig = Rig::new();
    let id = rig.build_wall();
    assert_eq!(rig.prediction.drop_unanswered(id.input), []);
    assert_eq!(rig.prediction.drop_unanswered(id.input.next()), [id]);
}

#[test]
fn a_deferred_action_is_not_lost() {
    let mut rig = Rig::new();
    let id = rig.build_wall();
    rig.prediction.judge(id, &Verdict::Deferred);
    assert_eq!(rig.prediction.drop_unanswered(id.input.next()), []);
}
