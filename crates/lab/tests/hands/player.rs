//! A player who builds as hands do: the button stays down, keys change the piece, and the mouse
//! turns at a finite speed. Nothing here names a slot. Pieces go where the ghost puts them.

use ravelin_client::{Intent, Session, Tools, View};
use ravelin_lab::{Lab, Link};
use ravelin_sim::building::{CELL_M, Cell, Facing, Kind, PieceEvent, Slot, Spot};
use ravelin_sim::glam::{Vec2, Vec3};
use ravelin_sim::movement::{Body, Hand};
use ravelin_sim::{Look, Rng, TICK_SECONDS, Ticks, practice, sandbox};

/// How a try went wrong.
pub type Outcome = Result<(), String>;

/// More than any slope or step raises a body in one tick.
const LIFT_M: f32 = 0.46;

pub struct Hands {
    lab: Lab,
    tools: Tools,
    pub rng: Rng,
    /// The side that the try starts out towards. Its angles and cells are relative to that.
    forwards: Facing,
    /// Yaw and pitch in degrees, and where the mouse is taking them.
    look: Vec2,
    aim: Vec2,
    turn_deg_per_s: f32,
    /// The direction that the movement keys give, in degrees from the view.
    pub keys_deg: Option<f32>,
    pub sprints: bool,
    /// Whether a piece has lifted the player since the try began.
    pub was_lifted: bool,
    /// For how many ticks of the try they have pushed against something.
    pub blocked_ticks: u32,
}

impl Hands {
    pub fn new() -> Self {
        let mut lab = Lab::flat(practice(sandbox()).unwrap(), 1);
        lab.run("join ann 2 2\nwait 2\ninvulnerable ann").unwrap();
        Self {
            lab,
            tools: Tools::default(),
            rng: Rng::new(0),
            forwards: Facing::North,
            look: Vec2::ZERO,
            aim: Vec2::ZERO,
            turn_deg_per_s: 0.0,
            keys_deg: None,
            sprints: false,
            was_lifted: false,
            blocked_ticks: 0,
        }
    }

    /// Clears the ground, and draws a ping, a side to face and a speed for the mouse.
    pub fn begin(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
        self.keys_deg = None;
        self.tools = Tools::default();
        let slots = self.slots();
        self.lab.server().order(move |realm| {
            for slot in slots {
                realm.change_piece(slot, PieceEvent::Destroyed);
            }
            Ok(())
        });
        let round_trip_ms = self.rng.between(0.0, 250.0);
        let link = Link::new(round_trip_ms, round_trip_ms / 20.0, 0.0);
        self.lab.seat_mut("ann").unwrap().set_link(link);
        self.forwards = Facing::ALL[self.rng.below(4)];
        self.turn_deg_per_s = self.rng.between(500.0, 1200.0);
        self.sprints = self.rng.chance(0.5);
    }

    /// Stands the player in the first cell, so far to the right of its middle and so far forwards.
    pub fn stand(&mut self, right_m: f32, forwards_m: f32, height_m: f32, look: Vec2) {
        let offset = self.forwards.turned(1).step().as_vec3() * right_m
            + self.forwards.step().as_vec3() * forwards_m;
        let [x, z] = [2.0 + offset.x, 2.0 + offset.z];
        // The clocks get a second to settle on the new link.
        self.wait(1.0);
        self.command(&format!("teleport ann {x} {height_m} {z}"));
        (self.look, self.aim) = (look, look);
        let teleports = self.body().teleports;
        while self.body().teleports == teleports {
            self.tick();
        }
        if height_m == 0.0 {
            self.wait(0.2);
        }
        (self.was_lifted, self.blocked_ticks) = (false, 0);
    }

    pub fn command(&mut self, line: &str) {
        self.lab.run(line).unwrap();
    }

    pub fn take(&mut self, kind: Kind) {
        self.press(Intent::Hold(Hand::Blueprint(kind)));
    }

    pub fn trigger(&mut self, down: bool) {
        self.press(Intent::Trigger(down));
    }

    /// Starts to turn the view.
    pub fn aim(&mut self, yaw_deg: f32, pitch_deg: f32) {
        self.aim = Vec2::new(yaw_deg, pitch_deg);
    }

    /// Turns the view, and waits until it is there.
    pub fn turn(&mut self, yaw_deg: f32, pitch_deg: f32) {
        self.aim(yaw_deg, pitch_deg);
        while self.look != self.aim {
            self.tick();
        }
    }

    pub fn yaw_deg(&self) -> f32 {
        self.look.x
    }

    pub fn wait(&mut self, seconds: f32) {
        for _ in 0..Ticks::from_seconds(seconds).0 {
            self.tick();
        }
    }

    /// Waits for about a beat. No hand keeps exact time.
    pub fn beat(&mut self, seconds: f32) {
        let seconds = seconds * self.rng.between(0.8, 1.2);
        self.wait(seconds);
    }

    pub fn tick(&mut self) {
        self.look = self.look.move_towards(self.aim, self.turn_deg_per_s * TICK_SECONDS);
        let yaw_deg = self.world_yaw_deg();
        let way = self.keys_deg.map_or(Vec2::ZERO, |keys_deg| {
            let (sin, cos) = (yaw_deg + keys_deg).to_radians().sin_cos();
            Vec2::new(sin, -cos)
        });
        let sprint = if self.sprints { "sprint" } else { "" };
        let pitch_deg = self.look.y;
        self.command(&format!(
            "as ann look {yaw_deg} {pitch_deg}\nas ann move {} {} {sprint}",
            way.x, way.y
        ));
        let before = self.body().clone();
        let inputs = self.session().counts().inputs;
        self.lab.tick();
        let inputs = (self.session().counts().inputs - inputs) as f32;
        let moved = self.body().position - before.position;
        self.was_lifted |= moved.y > LIFT_M * inputs.max(1.0);
        let pushed_m = moved.dot(Vec3::new(way.x, 0.0, way.y));
        let is_blocked = self.keys_deg.is_some() && pushed_m < inputs * TICK_SECONDS;
        self.blocked_ticks += u32::from(is_blocked);
        let view = self.view();
        self.tools.update(self.lab.session_mut("ann").unwrap(), view);
    }

    /// Lets go of everything, and waits until the server has heard it all.
    pub fn finish(&mut self) -> Outcome {
        self.trigger(false);
        self.keys_deg = None;
        self.wait(0.5);
        let seat = self.lab.seat("ann").unwrap();
        require(seat.is_in_sync(self.lab.realm()), "the client and the server differ")
    }

    pub fn body(&self) -> &Body {
        self.session().body()
    }

    /// From the middle of the first cell's floor: to the right, up and forwards.
    pub fn place(&self) -> Vec3 {
        let offset = self.body().position - CELL_M.with_y(0.0) / 2.0;
        let along = |side: Facing| offset.dot(side.step().as_vec3());
        Vec3::new(along(self.forwards.turned(1)), offset.y, along(self.forwards))
    }

    /// A slot by its lane to the right, level and row ahead, and by quarter turns from forwards.
    pub fn spot(&self, kind: Kind, [lane, level, row]: [i32; 3], turns: u8) -> Spot {
        let cell =
            self.forwards.turned(1).step() * lane + Cell::Y * level + self.forwards.step() * row;
        Spot { kind, cell, facing: self.forwards.turned(turns) }
    }

    /// Whether the server has that very piece.
    pub fn has(&self, kind: Kind, cell: [i32; 3], turns: u8) -> bool {
        let spot = self.spot(kind, cell, turns);
        let scene = self.lab.realm().scene();
        scene
            .piece(spot.slot())
            .is_some_and(|piece| Ok(piece.shape) == scene.content().shapes.whole(spot))
    }

    /// Places a piece from the console.
    pub fn prepare(&mut self, kind: Kind, cell: [i32; 3], turns: u8) {
        let Spot { cell, facing, .. } = self.spot(kind, cell, turns);
        let (kind, facing) = (kind.word(), facing.word());
        let facing = if kind == "floor" { "" } else { facing };
        self.command(&format!("place {kind} {} {} {} {facing}", cell.x, cell.y, cell.z));
    }

    pub fn slots(&self) -> Vec<Slot> {
        self.lab.realm().scene().pieces().map(|(slot, _)| slot).collect()
    }

    fn session(&self) -> &Session {
        self.lab.seat("ann").unwrap().session().unwrap()
    }

    fn world_yaw_deg(&self) -> f32 {
        self.forwards as u8 as f32 * 90.0 + self.look.x
    }

    fn view(&self) -> View {
        let look = Look::from_radians(self.world_yaw_deg().to_radians(), self.look.y.to_radians());
        let eye_m = self.body().eye().y - self.body().position.y;
        View::over_shoulder(self.session(), [eye_m, View::SHOULDER_M], look)
    }

    fn press(&mut self, intent: Intent) {
        let view = self.view();
        self.tools.push(intent, view);
        self.tools.update(self.lab.session_mut("ann").unwrap(), view);
    }
}

pub fn require(holds: bool, otherwise: &str) -> Outcome {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}
