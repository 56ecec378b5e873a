//! The build and edit tools, driven by the same intents as the window sends.

use ravelin_client::{Intent, Session, Tools, View};
use ravelin_lab::Lab;
use ravelin_sim::building::{Kind, Part};
use ravelin_sim::glam::Vec3;
use ravelin_sim::movement::Hand;
use ravelin_sim::{Look, Refusal, practice, sandbox};

struct Player {
    lab: Lab,
    tools: Tools,
    view: View,
}

impl Player {
    /// In the middle of cell (0, 0, 0), looking north.
    fn new(setup: &str) -> Self {
        let mut lab = Lab::flat(practice(sandbox()).unwrap(), 1);
        lab.run(&format!("link 200 0 0\njoin ann 2 2\n{setup}\nwait 3")).unwrap();
        let view = View { origin: Vec3::new(2.0, 1.6, 2.0), look: Look::default() };
        Self { lab, tools: Tools::default(), view }
    }

    fn session(&self) -> &Session {
        self.lab.seat("ann").unwrap().session().unwrap()
    }

    fn press(&mut self, intents: &[Intent]) {
        intents.iter().for_each(|&intent| self.tools.push(intent, self.view));
        let session = self.lab.session_mut("ann").unwrap();
        self.tools.update(session, self.view);
    }

    fn aim(&mut self, point: [f32; 3]) {
        self.view.look = Look::along(Vec3::from(point) - self.view.origin);
    }

    fn drag(&mut self, points: &[[f32; 3]]) {
        self.aim(points[0]);
        self.press(&[Intent::Trigger(true)]);
        for &point in points {
            self.aim(point);
            self.press(&[Intent::Turned]);
        }
        self.press(&[Intent::Trigger(false)]);
    }

    fn selection(&self) -> String {
        self.tools.editing().unwrap().pattern.to_string()
    }

    /// The server's pieces, once it has heard everything.
    fn built(&mut self) -> Vec<(Part, String)> {
        for _ in 0..60 {
            self.lab.tick();
            self.press(&[]);
        }
        let content = self.lab.realm().content();
        let pieces = self.lab.realm().scene().pieces();
        let mut all: Vec<_> =
            pieces.map(|(at, it)| (at.part, content[it.shape].pattern.to_string())).collect();
        all.sort();
        all
    }
}

const CLICK: [Intent; 2] = [Intent::Trigger(true), Intent::Trigger(false)];

fn hold(kind: Kind) -> Intent {
    Intent::Hold(Hand::Blueprint(kind))
}

#[test]
fn a_piece_shows_before_any_tick_and_presses_in_one_frame_keep_their_order() {
    let mut ann = Player::new("");
    ann.press(&[
        hold(Kind::Wall),
        CLICK[0],
        CLICK[1],
        hold(Kind::Ramp),
        Intent::Rotate,
        CLICK[0],
        CLICK[1],
    ]);
    assert_eq!(ann.session().scene().pieces().count(), 1);
    assert_eq!(
        ann.built(),
        [(Part::NorthWall, "XXX/XXX/XXX".into()), (Part::Inside, "12/12".into())]
    );
}

#[test]
fn a_held_button_builds_every_third_input_and_the_ghost_turns_red() {
    let mut ann = Player::new("");
    ann.press(&[hold(Kind::Wall), Intent::Trigger(true)]);
    let counts = (0..10).map(|_| {
        let count = ann.session().scene().pieces().count();
        ann.view.look = Look::from_radians(count as f32 * std::f32::consts::FRAC_PI_2, 0.0);
        ann.lab.tick();
        ann.press(&[]);
        count
    });
    assert_eq!(counts.collect::<Vec<_>>(), [1, 1, 1, 2, 2, 2, 3, 3, 3, 4]);
    assert_eq!(ann.tools.ghost(ann.session(), ann.view).unwrap().refusal, Some(Refusal::SlotTaken));
    ann.press(&[Intent::Trigger(false), Intent::Clear]);
    assert_eq!(ann.built(), []);
}

#[test]
fn a_drag_flips_only_tiles_like_its_first_and_an_invalid_selection_stays_open() {
    let mut ann = Player::new("place wall 0 0 0 north");
    ann.press(&[Intent::Edit]);
    ann.drag(&[[2.0, 2.5, 0.0]]);
    ann.drag(&[[2.0, 0.5, 0.0], [2.0, 2.5, 0.0]]);
    assert_eq!(ann.selection(), "X.X/X.X/X.X");
    ann.press(&[Intent::Edit]);
    ann.drag(&[[2.0, 2.5, 0.0], [0.5, 2.5, 0.0]]);
    assert_eq!(ann.selection(), "XXX/X.X/X.X");
    ann.press(&[Intent::Edit]);
    assert_eq!(ann.built(), [(Part::NorthWall, "XXX/X.X/X.X".into())]);

    ann.aim([2.0, 1.0, 0.0]);
    ann.press(&[Intent::Edit, Intent::ResetEdit, Intent::CancelEdit]);
    assert_eq!(ann.built(), [(Part::NorthWall, "XXX/X.X/X.X".into())]);
    ann.press(&[Intent::ResetPiece]);
    assert_eq!(ann.built(), [(Part::NorthWall, "XXX/XXX/XXX".into())]);
}

#[test]
fn a_ramp_is_edited_by_the_order_of_a_drag() {
    let [nw, n, ne] = [0.6, 2.0, 3.4].map(|x| [x, 0.15, -3.4]);
    let [sw, s, se] = [0.6, 2.0, 3.4].map(|x| [x, 0.15, -0.6]);
    for (path, pattern) in [
        (vec![n, s], "11/22"),
        (vec![sw, nw], "2./1."),
        (vec![sw, nw, ne], "23/1."),
        (vec![nw, ne, se, sw], "12/43"),
        (vec![sw, ne, se], "../12"),
    ] {
        let mut ann = Player::new("place ramp 0 0 -1 north");
        ann.tools.preferences.confirm_edit_on_release = true;
        ann.aim([2.0, 1.0, -2.0]);
        ann.press(&[Intent::Edit]);
        ann.drag(&path);
        assert_eq!(ann.built(), [(Part::Inside, pattern.into())]);
    }
}

#[test]
fn an_edited_ghost_keeps_its_shape_whichever_way_the_player_turns() {
    let mut ann = Player::new("");
    ann.press(&[hold(Kind::Wall), Intent::Edit]);
    ann.drag(&[[0.5, 2.5, 0.0], [3.5, 2.5, 0.0]]);
    ann.drag(&[[3.5, 1.5, 0.0], [3.5, 0.5, 0.0]]);
    ann.drag(&[[2.0, 1.5, 0.0], [2.0, 0.5, 0.0]]);
    ann.press(&[Intent::Edit, CLICK[0], CLICK[1]]);
    ann.aim([2.0, 1.6, 4.0]);
    ann.press(&CLICK);
    // The south wall is stored as seen from the cell beyond it.
    let posts = [".../..X/..X", ".../X../X.."].map(|it| (Part::NorthWall, it.to_owned()));
    assert_eq!(ann.built(), posts);

    // A post has no top edge, so nothing can stand on it.
    ann.aim([2.0, 9.0, 0.0]);
    assert_eq!(
        ann.tools.ghost(ann.session(), ann.view).unwrap().refusal,
        Some(Refusal::Unsupported)
    );
}
