//! The hints, most urgent first. Each `{}` in a text shows the player's own key for a control.

use crate::controls::{Control, Control::*, Panel, Pilot};
use crate::cues::Cue;
use crate::hud::nearest_ruin;
use ravelin::client::Session;
use ravelin::sim::building::Kind;
use ravelin::sim::content::{Content, ItemType};
use ravelin::sim::glam::Vec3;
use ravelin::sim::movement::Hand;
use ravelin::sim::progress::Craft;
use ravelin::sim::scenery::Gathering;

pub(super) struct Now<'a> {
    pub session: &'a Session,
    pub pilot: &'a Pilot,
    pub cues: &'a [(Cue, Vec3)],
    /// How many there are, if this player can add any.
    pub bots: Option<u16>,
}

pub(super) struct Lesson {
    /// As the settings file remembers it.
    pub id: &'static str,
    pub text: &'static str,
    pub keys: &'static [Control],
    pub due: fn(&Now) -> bool,
    pub done: fn(&Now) -> bool,
    pub place: fn(&Now) -> Option<Vec3>,
}

const ANY: Lesson =
    Lesson { id: "", text: "", keys: &[], due: |_| true, done: |_| false, place: |_| None };

pub(super) static LESSONS: [Lesson; 14] = [
    Lesson {
        id: "fight",
        text: "A monster! {} attacks. {} locks on, and then an attack chases it.",
        keys: &[Fire, LockTarget],
        due: |it| it.is_within(14.0, it.monster()),
        done: |it| it.saw(|cue| cue == Cue::Hit),
        ..ANY
    },
    Lesson {
        id: "heal",
        text: "You are hurt. Take food or medicine in hand, and use it with {}",
        keys: &[Fire],
        due: |it| {
            it.session.health() < it.session.stats().health / 2 && it.carries(|it| it.heals > 0)
        },
        done: |it| it.holds(|it| it.heals > 0),
        ..ANY
    },
    Lesson {
        id: "loot",
        text: "Look at the body and press {} to loot it.",
        keys: &[Use],
        due: |it| it.body().is_some(),
        done: |it| it.pilot.tools.chest(it.session).is_some(),
        place: |it| it.body(),
    },
    Lesson {
        id: "move",
        text: "{}{}{}{} move, and the mouse looks. {} jumps and {} sprints.",
        keys: &[Forward, Left, Back, Right, Jump, Sprint],
        done: |it| {
            it.saw(|cue| matches!(cue, Cue::Step(_))) && it.session.controls().heading.is_some()
        },
        ..ANY
    },
    Lesson {
        id: "gather",
        text: "Walk up to a tree, and hold {} to chop wood.",
        keys: &[Fire],
        due: |it| it.tree().is_some() && !it.affords(3),
        done: |it| it.tree().is_some() && it.affords(3) && it.saw(|cue| cue == Cue::Gained),
        place: |it| it.tree(),
    },
    Lesson {
        id: "craft",
        text: "You have enough to make a weapon. {} opens crafting.",
        keys: &[Crafting],
        due: |it| {
            let first = it.content().recipes().next();
            !it.has_a_tool()
                && first
                    .is_some_and(|recipe| it.session.check(&Craft { item: recipe.item }).is_ok())
        },
        done: |it| it.pilot.panel == Some(Panel::Crafting) && it.saw(|cue| cue == Cue::Gained),
        ..ANY
    },
    Lesson {
        id: "hold",
        text: "{} to {} take an item in hand, and {} the pickaxe. {} shows all you carry.",
        keys: &[Slot1, Slot5, Pickaxe, Inventory],
        due: |it| it.has_a_tool(),
        done: |it| it.holds(|_| true),
        ..ANY
    },
    Lesson {
        id: "build",
        text: "{} takes a wall, and {} builds it.",
        keys: &[Wall, Fire],
        due: |it| it.affords(1),
        done: |it| it.built(Kind::Wall),
        ..ANY
    },
    Lesson {
        id: "edit",
        text: "Look at your wall and press {}. Drag over tiles to cut them, then {} again.",
        keys: &[Edit, Edit],
        due: |it| it.is_by_own_piece(),
        done: |it| it.saw(|cue| cue == Cue::Edited) && it.session.has_open_actions(),
        ..ANY
    },
    Lesson {
        id: "ramp",
        text: "{} takes a ramp. Hold {} and run, to climb as you build.",
        keys: &[Ramp, Fire],
        due: |it| it.affords(1),
        done: |it| it.built(Kind::Ramp),
        ..ANY
    },
    Lesson {
        id: "vocation",
        text: "You have grown stronger. {} lets you choose a vocation and its powers.",
        keys: &[Character],
        due: |it| it.content().progress.vocations && it.session.stats().level > 1,
        done: |it| it.session.progress().vocation.is_some(),
        ..ANY
    },
    Lesson {
        id: "ruin",
        text: "Every ruin hides a chest. {} opens it, and {} shows the map.",
        keys: &[Use, Map],
        due: |it| nearest_ruin(it.session).is_some(),
        done: |it| {
            it.is_within(9.0, nearest_ruin(it.session))
                && it.pilot.tools.chest(it.session).is_some()
        },
        place: |it| nearest_ruin(it.session),
    },
    Lesson {
        id: "hunt",
        text: "Hunt monsters to gain levels. They are stronger far from the start.",
        due: |it| it.monster().is_some(),
        done: |it| it.session.stats().level > 1,
        place: |it| it.monster(),
        ..ANY
    },
    Lesson {
        id: "bots",
        text: "For someone to fight, press Escape and add bots.",
        due: |it| it.bots == Some(0),
        done: |it| it.bots > Some(0),
        ..ANY
    },
];

impl Now<'_> {
    fn content(&self) -> &Content {
        self.session.game().content()
    }

    fn feet(&self) -> Vec3 {
        self.session.body().position
    }

    fn is_within(&self, distance_m: f32, place: Option<Vec3>) -> bool {
        place.is_some_and(|it| it.distance(self.feet()) < distance_m)
    }

    fn nearest(&self, places: impl Iterator<Item = Vec3>) -> Option<Vec3> {
        places.min_by_key(|it| (it.distance(self.feet()) * 10.0) as u32)
    }

    fn saw(&self, is_it: impl Fn(Cue) -> bool) -> bool {
        self.cues.iter().any(|&(cue, at)| is_it(cue) && self.is_within(9.0, Some(at)))
    }

    fn built(&self, kind: Kind) -> bool {
        self.pilot.tools.hand() == Hand::Blueprint(kind)
            && self.saw(|cue| matches!(cue, Cue::Built(_)))
    }

    fn affords(&self, pieces: u32) -> bool {
        self.content()
            .materials()
            .any(|(_, it)| self.session.inventory().count(it.item) >= it.cost * pieces)
    }

    fn carries(&self, is_it: impl Fn(&ItemType) -> bool) -> bool {
        self.session.inventory().stacks().any(|it| is_it(&self.content()[it.1.item]))
    }

    fn has_a_tool(&self) -> bool {
        self.carries(|it| !it.abilities.is_empty() && it.heals == 0)
    }

    fn holds(&self, is_it: impl Fn(&ItemType) -> bool) -> bool {
        self.pilot
            .tools
            .hand()
            .stack(self.session.inventory())
            .is_some_and(|it| is_it(&self.content()[it.1.item]))
    }

    fn is_by_own_piece(&self) -> bool {
        let mut found = false;
        self.session.scene().pieces_near(self.feet() - 5.0, self.feet() + 5.0, |_, it| {
            found |= it.builder == self.session.player()
        });
        found
    }

    fn monster(&self) -> Option<Vec3> {
        self.nearest(
            self.session
                .others()
                .filter(|it| it.monster.is_some() && !it.dead)
                .map(|it| it.position),
        )
    }

    fn tree(&self) -> Option<Vec3> {
        let (scene, feet) = (self.session.scene(), self.feet());
        let trees = scene
            .scenery_near(feet - 64.0, feet + 64.0)
            .filter(|it| it.kind.gathering == Gathering::Chop);
        self.nearest(trees.map(|it| it.position(scene.world())))
    }

    fn body(&self) -> Option<Vec3> {
        let (scene, mut found) = (self.session.scene(), None);
        scene.items_near(self.feet() - 6.0, self.feet() + 6.0, |pos, item| {
            if item.storage(scene.content()) > 0 && !scene.content()[item.stack.item].portable {
                found = Some(item.position(scene.world(), pos) - Vec3::Y);
            }
        });
        found
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_hint_has_a_key_for_each_gap() {
        for lesson in &super::LESSONS {
            assert_eq!(lesson.text.matches("{}").count(), lesson.keys.len(), "{}", lesson.id);
        }
    }
}
