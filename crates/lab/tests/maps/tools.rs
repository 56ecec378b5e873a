//! The editor's tools, used by aiming, at 200 ms.

use super::*;
use ravelin_bots::Link;
use ravelin_client::{Form, Held, Intent, MapKey, Tools, View};
use ravelin_sim::building::Kind;
use ravelin_sim::movement::Hand;
use ravelin_sim::{Look, SlotIndex};

const EYE: Vec3 = Vec3::new(3.0, 9.0, 17.0);

struct Hands {
    lab: Lab,
    tools: Tools,
    view: View,
}

impl Hands {
    fn new(lines: &str) -> Self {
        let mut lab = editor(lines);
        lab.seat_mut("ann").unwrap().set_link(Link::new(200.0, 0.0, 0.0));
        Self { lab, tools: Tools::default(), view: View { origin: EYE, look: Look::default() } }
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds * 60.0) as u32 {
            self.tools.update(session(&mut self.lab, "ann"), self.view);
            self.lab.tick();
        }
    }

    fn aim(&mut self, point: [f32; 3]) -> &mut Self {
        self.view.look = Look::along(Vec3::from(point) - self.view.origin);
        self
    }

    fn press(&mut self, intent: Intent) -> &mut Self {
        self.tools.push(intent, self.view);
        self.wait(0.6);
        for news in self.lab.seat_mut("ann").unwrap().take_news() {
            assert!(!matches!(news, News::Refused(_)), "{intent:?}: {news:?}");
        }
        self
    }

    fn click(&mut self) -> &mut Self {
        self.tools.push(Intent::Trigger(true), self.view);
        self.wait(0.15);
        self.press(Intent::Trigger(false))
    }

    fn tool(&mut self, key: u8) -> &mut Self {
        self.press(Intent::Hold(Hand::Slot(SlotIndex(key - 1))))
    }

    fn piece(&mut self, kind: Kind) -> &mut Self {
        self.press(Intent::Hold(Hand::Blueprint(kind)))
    }

    /// The map's lines, after its land.
    fn lines(&self) -> Vec<String> {
        text(&self.lab).lines().skip(2).filter(|line| !line.is_empty()).map(str::to_owned).collect()
    }
}

#[test]
fn a_click_builds_one_wall_on_the_nearest_line_and_the_next_goes_where_that_is_aimed_at() {
    let mut hands = Hands::new("land flat bare");
    hands.piece(Kind::Wall).aim([2.0, 0.0, 0.6]).click();
    hands.aim([2.0, 2.7, 0.0]).click();
    hands.piece(Kind::Floor).aim([2.0, 5.6, 0.0]).click();
    assert_eq!(
        hands.lines(),
        ["wall 0 0 0 north wood", "wall 0 1 0 north wood", "floor 0 2 0 wood"]
    );
}

#[test]
fn a_drag_lays_floors_out_over_the_air_and_is_undone_at_once() {
    let mut hands = Hands::new("land flat bare\nwall 0 0 0 north wood");
    hands.piece(Kind::Floor).aim([2.0, 2.7, 0.0]).press(Intent::Trigger(true));
    for step in 0..40 {
        hands.aim([2.0 + 0.3 * step as f32, 3.0, 2.0]).wait(0.05);
    }
    hands.press(Intent::Trigger(false));
    assert_eq!(hands.lines()[1..], [0, 1, 2, 3].map(|x| format!("floor {x} 1 0 wood")));
    assert_eq!(hands.press(Intent::Map(MapKey::Undo)).lines().len(), 1);
}

#[test]
fn a_door_goes_into_the_wall_that_is_aimed_at_by_the_palette_or_by_an_edit() {
    let mut hands = Hands::new("land flat bare\nwall 0 0 0 north wood\nwall 1 0 0 north wood");
    hands.tools.map.hold(Some(Held::Piece("centre_door".to_owned())));
    hands.aim([2.0, 1.5, 0.0]).click();
    hands.aim([6.0, 1.5, 0.0]).press(Intent::Edit).click().press(Intent::Edit);
    assert_eq!(
        hands.lines(),
        ["wall 0 0 0 north wood XXX/X.X/X.X", "wall 1 0 0 north wood XXX/X.X/XXX"]
    );
}

#[test]
fn a_chest_is_moved_turned_copied_and_deleted_with_what_it_holds() {
    let mut hands = Hands::new(
        "land flat bare\nplaced chest 0 0 --holds gold 9\nwall 2 0 0 north wood\nfloor 2 1 0 wood",
    );
    hands
        .aim([0.0, 0.3, 0.0])
        .press(Intent::Use)
        .press(Intent::Rotate)
        .aim([10.1, 3.1, 1.9])
        .click();
    assert_eq!(hands.lines()[0], "placed chest 10 2 --y 3.1 --turn 90 --holds gold 9");
    hands.aim([10.0, 3.4, 2.0]).press(Intent::Lock).aim([-4.0, 0.0, 0.0]).click();
    hands.aim([10.0, 3.4, 2.0]).press(Intent::Map(MapKey::Delete));
    assert_eq!(
        hands.lines()[..2],
        ["placed chest -4 0 --turn 90 --holds gold 9", "wall 2 0 0 north wood"]
    );
}

#[test]
fn a_box_takes_in_all_that_is_built_over_it_and_is_cut_and_pasted() {
    let mut hands =
        Hands::new("land flat bare\nwall 0 0 0 north wood\nwall 0 1 0 north stone\nprop crate 5 1");
    hands.tool(4).aim([1.0, 0.0, 1.0]).click().aim([7.0, 0.0, 3.0]).click();
    hands.piece(Kind::Floor).aim([-12.0, 0.0, 0.0]).click();
    assert_eq!(
        hands.lines(),
        ["prop crate -11 1", "wall -4 0 0 north wood", "wall -4 1 0 north stone"]
    );
}

#[test]
fn a_zone_is_drawn_by_two_corners_and_a_point_asks_for_its_name() {
    let mut hands = Hands::new("land flat bare");
    hands.tool(5).aim([-3.1, 0.0, 0.2]).click().aim([4.9, 0.0, 6.0]).click();
    let Some(Form::Zone(None, zone)) = hands.tools.map.take_form() else { panic!() };
    assert_eq!(zone.area, ravelin_sim::zones::Area::rectangle(1.0, 3.0, 4.0, 3.0));
    hands.tools.map.hold(Some(Held::Object(object(ObjectKind::Point, "spawn", 0.0, 0.0))));
    assert!(matches!(hands.click().tools.map.take_form(), Some(Form::Object(None, _))));
    assert_eq!(hands.lines(), [""; 0]);
}

#[test]
fn a_brush_that_is_held_for_a_minute_stays_within_the_limit_on_messages() {
    let mut hands = Hands::new("land flat bare");
    hands
        .tool(2)
        .aim([0.0, 0.0, -40.0])
        .press(Intent::NextMaterial)
        .press(Intent::Trigger(true))
        .wait(60.0);
    hands.press(Intent::Trigger(false));
    assert!(hands.lines().len() > 10);
    assert_in_sync(&mut hands.lab, "ann");
    assert_eq!(hands.press(Intent::Map(MapKey::Undo)).lines(), [""; 0]);
}

#[test]
fn trees_are_scattered_clear_of_buildings_and_cleared_again() {
    let mut hands = Hands::new(
        "land flat bare\nfloor 0 0 0 wood\nfloor 1 0 0 wood\nfloor 0 0 1 wood\nfloor 1 0 1 wood",
    );
    hands.tool(3).aim([0.0, 0.0, 0.0]).click();
    assert_eq!(hands.lines().iter().filter(|line| line.starts_with("scenery")).count(), 3);
    hands.tools.map.scenery = None;
    assert_eq!(hands.click().lines().len(), 4);
}
