//! The hints, most urgent first. Each `{}` in a text shows the player's own key for a control.

use crate::config::Control::{self, *};
use crate::cues::{Cue, PlacedCue};
use crate::state::{LocalPlayer, Panel};
use crate::ui::nearest_ruin;
use ravelin::client::Session;
use ravelin::sim::building::Kind;
use ravelin::sim::content::{Content, ItemType};
use ravelin::sim::glam::Vec3;
use ravelin::sim::movement::Hand;
use ravelin::sim::progress::Craft;
use ravelin::sim::props::Work;
use ravelin::sim::scenery::Gathering;

/// What a lesson can see in one frame.
pub(super) struct Situation<'a> {
    pub session: &'a Session,
    pub player: &'a LocalPlayer,
    pub cues: &'a [PlacedCue],
    /// How many there are, if this player can add any.
    pub bots: Option<u16>,
}

pub(super) struct Lesson {
    /// As the settings file remembers it.
    pub id: &'static str,
    pub text: &'static str,
    pub keys: &'static [Control],
    /// Whether it says what to do in the sandbox, as opposed to how to do something.
    pub is_of_sandbox: bool,
    /// Whether the player needs it now.
    pub due: fn(&Situation) -> bool,
    /// Whether the player has just shown that they know it.
    pub done: fn(&Situation) -> bool,
    /// The point in the world to mark while it shows.
    pub place: fn(&Situation) -> Option<Vec3>,
}

const ANY: Lesson = Lesson {
    id: "",
    text: "",
    keys: &[],
    is_of_sandbox: false,
    due: |_| true,
    done: |_| false,
    place: |_| None,
};

pub(super) static LESSONS: [Lesson; 18] = [
    Lesson {
        id: "fight",
        text: "A monster! {} attacks. {} locks on, and then an attack chases it.",
        keys: &[Fire, LockTarget],
        due: |now| now.is_within(14.0, now.monster()),
        done: |now| now.saw(|cue| cue == Cue::Hit),
        ..ANY
    },
    Lesson {
        id: "heal",
        text: "You are hurt. Take food or medicine in hand, and use it with {}",
        keys: &[Fire],
        due: |now| {
            now.session.health() < now.session.stats().health / 2
                && now.carries(|item| item.heals > 0)
        },
        done: |now| now.holds(|item| item.heals > 0),
        ..ANY
    },
    Lesson {
        id: "loot",
        text: "Look at the body and press {} to loot it.",
        keys: &[Use],
        due: |now| now.corpse().is_some(),
        done: |now| now.player.tools.chest(now.session).is_some(),
        place: |now| now.corpse(),
        ..ANY
    },
    Lesson {
        id: "move",
        text: "{}{}{}{} move, and the mouse looks. {} jumps and {} sprints.",
        keys: &[Forward, Left, Back, Right, Jump, Sprint],
        done: |now| {
            now.saw(|cue| matches!(cue, Cue::Step(_))) && now.session.controls().heading.is_some()
        },
        ..ANY
    },
    Lesson {
        id: "gather",
        is_of_sandbox: true,
        text: "Walk up to a tree, and hold {} to chop wood.",
        keys: &[Fire],
        due: |now| now.tree().is_some() && !now.affords(3),
        done: |now| now.tree().is_some() && now.affords(3) && now.saw(|cue| cue == Cue::Gained),
        place: |now| now.tree(),
    },
    Lesson {
        id: "craft",
        is_of_sandbox: true,
        text: "You have enough to make a weapon. {} opens crafting.",
        keys: &[Crafting],
        due: |now| !now.has_a_tool() && now.session.check(&Craft { recipe: 0 }).is_ok(),
        done: |now| now.player.panel == Some(Panel::Crafting) && now.saw(|cue| cue == Cue::Gained),
        ..ANY
    },
    Lesson {
        id: "hold",
        text: "{} to {} take an item in hand, and {} the pickaxe. {} shows all you carry.",
        keys: &[Slot1, Slot5, Pickaxe, Inventory],
        due: |now| now.has_a_tool(),
        done: |now| now.holds(|_| true),
        ..ANY
    },
    Lesson {
        id: "build",
        text: "{} takes a wall, and {} builds it.",
        keys: &[Wall, Fire],
        due: |now| now.affords(1),
        done: |now| now.built(Kind::Wall),
        ..ANY
    },
    Lesson {
        id: "edit",
        text: "Look at your wall and press {}. Drag over tiles to cut them, then {} again.",
        keys: &[Edit, Edit],
        due: |now| now.is_by_own_piece(),
        done: |now| now.saw(|cue| cue == Cue::Edited) && now.session.has_open_actions(),
        ..ANY
    },
    Lesson {
        id: "ramp",
        text: "{} takes a ramp. Hold {} and run, to climb as you build.",
        keys: &[Ramp, Fire],
        due: |now| now.affords(1),
        done: |now| now.built(Kind::Ramp),
        ..ANY
    },
    Lesson {
        id: "night",
        is_of_sandbox: true,
        text: "Night is near, and monsters are bolder then. {} crafts a torch.",
        keys: &[Crafting],
        due: |now| {
            now.session.time_of_day().hour() > 18.5 && now.content().recipes().next().is_some()
        },
        done: |now| now.carries(|item| item.light_m > 0.0),
        ..ANY
    },
    Lesson {
        id: "bed",
        is_of_sandbox: true,
        text: "{} lists field works. Lay a bed, and {} on it has you wake there.",
        keys: &[NextWork, Use],
        due: |now| now.affords_work(|work| work.home),
        done: |now| now.is_by_own_work(|work| work.home),
        ..ANY
    },
    Lesson {
        id: "claim",
        is_of_sandbox: true,
        text: "A claim marker keeps strangers from your things. {} finds it among the works.",
        keys: &[NextWork],
        due: |now| now.affords_work(|work| work.claims),
        done: |now| now.is_by_own_work(|work| work.claims),
        ..ANY
    },
    Lesson {
        id: "vocation",
        text: "You have grown stronger. {} lets you choose a vocation and its powers.",
        keys: &[Character],
        due: |now| now.content().progress_rules().vocations && now.session.stats().level > 1,
        done: |now| now.session.progress().vocation.is_some(),
        ..ANY
    },
    Lesson {
        id: "ruin",
        is_of_sandbox: true,
        text: "Every ruin hides a chest. {} opens it, and {} shows the map.",
        keys: &[Use, Map],
        due: |now| nearest_ruin(now.session).is_some(),
        done: |now| {
            now.is_within(9.0, nearest_ruin(now.session))
                && now.player.tools.chest(now.session).is_some()
        },
        place: |now| nearest_ruin(now.session),
    },
    Lesson {
        id: "hunt",
        is_of_sandbox: true,
        text: "Hunt monsters to gain levels. They are stronger far from the start.",
        due: |now| now.monster().is_some(),
        done: |now| now.session.stats().level > 1,
        place: |now| now.monster(),
        ..ANY
    },
    Lesson {
        id: "camera",
        is_of_sandbox: true,
        text: "{} changes to first person, and {} to the other shoulder.",
        keys: &[FirstPerson, SwapShoulder],
        due: |now| now.has_a_tool(),
        ..ANY
    },
    Lesson {
        id: "bots",
        is_of_sandbox: true,
        text: "For someone to fight, press Escape and add bots.",
        due: |now| now.bots == Some(0),
        done: |now| now.bots > Some(0),
        ..ANY
    },
];

impl Situation<'_> {
    fn content(&self) -> &Content {
        self.session.game().content()
    }

    fn feet(&self) -> Vec3 {
        self.session.body().position
    }

    fn is_within(&self, distance_m: f32, place: Option<Vec3>) -> bool {
        place.is_some_and(|place| place.distance(self.feet()) < distance_m)
    }

    fn nearest(&self, places: impl Iterator<Item = Vec3>) -> Option<Vec3> {
        places.min_by_key(|place| (place.distance(self.feet()) * 10.0) as u32)
    }

    fn saw(&self, matches: impl Fn(Cue) -> bool) -> bool {
        self.cues.iter().any(|&PlacedCue { cue, at }| matches(cue) && self.is_within(9.0, Some(at)))
    }

    fn built(&self, kind: Kind) -> bool {
        self.player.tools.hand() == Hand::Blueprint(kind)
            && self.saw(|cue| matches!(cue, Cue::Built(_)))
    }

    fn affords(&self, pieces: u32) -> bool {
        self.content().materials().any(|(_, material)| {
            self.session.inventory().count(material.item) >= material.cost * pieces
        })
    }

    fn affords_work(&self, matches: fn(&Work) -> bool) -> bool {
        let mut works = self.content().props().filter_map(|(_, prop)| prop.work.as_ref());
        let has = |&(item, count): &(_, u16)| self.session.inventory().count(item) >= count.into();
        works.any(|work| matches(work) && !work.cost.is_empty() && work.cost.iter().all(has))
    }

    fn is_by_own_work(&self, matches: fn(&Work) -> bool) -> bool {
        let mut found = false;
        self.session.scene().props_near(self.feet() - 15.0, self.feet() + 15.0, |placed| {
            let work = self.content()[placed.prop.kind].work.as_ref();
            found |= placed.prop.builder == self.session.player() && work.is_some_and(matches);
        });
        found
    }

    fn carries(&self, matches: impl Fn(&ItemType) -> bool) -> bool {
        self.session.inventory().stacks().any(|(_, stack)| matches(&self.content()[stack.item]))
    }

    fn has_a_tool(&self) -> bool {
        self.carries(|item| !item.abilities.is_empty() && item.heals == 0)
    }

    fn holds(&self, matches: impl Fn(&ItemType) -> bool) -> bool {
        self.player
            .tools
            .hand()
            .stack(self.session.inventory())
            .is_some_and(|(_, stack)| matches(&self.content()[stack.item]))
    }

    fn is_by_own_piece(&self) -> bool {
        let mut found = false;
        self.session.scene().pieces_near(self.feet() - 5.0, self.feet() + 5.0, |_, piece| {
            found |= piece.builder == self.session.player()
        });
        found
    }

    fn monster(&self) -> Option<Vec3> {
        let content = self.session.game().content();
        let is_hostile = |kind| content.monster(kind).is_some_and(|kind| !kind.is_peaceful);
        self.nearest(
            self.session
                .others()
                .filter(|other| other.monster.is_some_and(is_hostile) && !other.dead)
                .map(|other| other.position),
        )
    }

    fn tree(&self) -> Option<Vec3> {
        let scene = self.session.scene();
        let feet = self.feet();
        let trees = scene
            .scenery_near(feet - 64.0, feet + 64.0)
            .filter(|scenery| scenery.kind.gathering == Gathering::Chop);
        self.nearest(trees.map(|tree| tree.position(scene.world())))
    }

    fn corpse(&self) -> Option<Vec3> {
        let scene = self.session.scene();
        let mut found = None;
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
