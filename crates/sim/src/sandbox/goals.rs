//! `[goals]`: a chain that leads a new player of an island from a first club to a far enemy.
//!
//! A goal only guides, and gives nothing. The statistic `island_goals` counts those that are done.

use crate::content::{Content, ContentError, Fields, Section};
use crate::glam::Vec3;
use crate::screens::Widget;
use crate::{
    Angle, Character, CharacterId, Game, Happening, Phase, Realm, Sharing, State, TICK_HZ, Tick,
    Ticks,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const STATISTIC: &str = "island_goals";
const MOST_GOALS: usize = 32;
/// A work counts this near to its owner.
const WORK_M: f32 = 12.0;
/// An enemy appears once a player who seeks it is this near to its lair.
const STIRS_M: f32 = 110.0;
/// Whoever is this near to an enemy as it dies has beaten it. That takes in all who could rouse it.
const WITNESS_M: f32 = 250.0;
const RETURNS_AFTER: Ticks = Ticks(20 * 60 * TICK_HZ);
const BANNER: Ticks = Ticks(3 * TICK_HZ);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Goal {
    text: String,
    /// It is done by carrying any of these.
    #[serde(default)]
    items: Vec<String>,
    /// By having `count` of this statistic.
    statistic: Option<String>,
    #[serde(default)]
    count: u64,
    /// By standing beside a field work of this type that is one's own.
    work: Option<String>,
    /// By being this far from the start, or with `monster` by beating that at its lair there.
    far_m: Option<f32>,
    monster: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Lair {
    position: Vec3,
    /// Its enemy, while that lives.
    holder: Option<CharacterId>,
    empty_until: Tick,
}

/// Each lair that someone has sought, by its enemy's id.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Lairs(BTreeMap<String, Lair>);

impl State for Lairs {
    const ID: &str = "ravelin.lairs";
    const SHARING: Sharing = Sharing::Nobody;
    const SAVED: bool = false;
}

struct Goals(Vec<Goal>);

impl Section for Goals {
    const NAME: &str = "goals";

    fn read(fields: &mut Fields, content: &Content) -> Self {
        let check = |goal: &Goal| {
            let ways = [
                !goal.items.is_empty(),
                goal.statistic.is_some(),
                goal.work.is_some(),
                goal.far_m.is_some(),
            ];
            if ways.into_iter().filter(|&is_given| is_given).count() != 1 {
                Some("a goal has one of `items`, `statistic`, `work` and `far_m`")
            } else if goal
                .far_m
                .map_or(goal.monster.is_some(), |far_m| !(0.0..=3000.0).contains(&far_m))
            {
                Some("a `monster` needs `far_m`, which is from 0 to 3000")
            } else {
                (goal.text.chars().count() > 80).then_some("a `text` is at most 80 characters")
            }
        };
        let mut goals = fields.list_or("chain", 0..=MOST_GOALS, check, Vec::new());
        // One that needs what a mod has removed just goes.
        goals.retain(|goal| {
            (goal.items.is_empty() || goal.items.iter().any(|id| content.item_id(id).is_some()))
                && goal.work.iter().all(|id| content.prop_kind(id).is_some())
                && goal.monster.iter().all(|id| content.monster_kind(id).is_some())
        });
        Self(goals)
    }
}

/// Gives a game the sandbox's chain of goals, which `[goals]` lists.
pub fn add_goals(game: &mut Game) -> Result<(), ContentError> {
    game.add_section::<Goals>()?.add_world_state::<Lairs>();
    game.add_system(Phase::BeforeInputs, review).add_listener(note_death);
    Ok(())
}

fn goal_of<'a>(content: &'a Content, player: &Character) -> Option<&'a Goal> {
    content.section::<Goals>().0.get(usize::try_from(player.statistic(STATISTIC)).ok()?)
}

/// Looks at each player once a second, and at different players in each tick.
fn review(realm: &mut Realm) {
    if !realm.world().generator().is_island() || realm.world().map().is_some() {
        return;
    }
    let content = realm.content().clone();
    let has_turn =
        |id: &CharacterId| (realm.now().0 + u64::from(id.0)).is_multiple_of(TICK_HZ.into());
    for id in Vec::from_iter(realm.players().map(|(id, _)| id).filter(has_turn)) {
        let player = realm.character(id).expect("it was just listed");
        let (goal, feet) = (goal_of(&content, player), player.body.position);
        if goal.is_some_and(|goal| goal.is_done(realm, player)) {
            complete(realm, id);
            continue;
        }
        let sought = goal.and_then(|goal| goal.monster.as_deref().zip(goal.far_m));
        let lair = sought.map(|(monster, far_m)| (monster, lair_of(realm, monster, far_m)));
        let marker = lair.map(|(_, position)| Widget::Marker {
            label: "Lair".to_owned(),
            position,
            colour: [190, 130, 255],
        });
        // A game's own widgets may have filled the HUD.
        let _ =
            realm.set_hud_of(id, "ravelin.goal", goal.map(|goal| Widget::Text(goal.text.clone())));
        let _ = realm.set_hud_of(id, "ravelin.goal.lair", marker);
        if let Some((monster, _)) = lair.filter(|(_, lair)| lair.distance(feet) < STIRS_M) {
            rouse(realm, monster);
        }
    }
}

impl Goal {
    fn is_done(&self, realm: &Realm, player: &Character) -> bool {
        let (content, feet) = (realm.content(), player.body.position);
        let carries =
            |id: &String| content.item_id(id).is_some_and(|item| player.inventory.count(item) > 0);
        let mut has_work = false;
        if let Some(kind) = self.work.as_ref().and_then(|id| content.prop_kind(id)) {
            realm.scene().props_near(feet - WORK_M, feet + WORK_M, |placed| {
                has_work |= placed.prop.kind == kind && placed.prop.builder == player.player;
            });
        }
        has_work
            || self.items.iter().any(carries)
            || self
                .statistic
                .as_ref()
                .is_some_and(|name| player.statistic(name) >= self.count.max(1))
            || self.monster.is_none()
                && self.far_m.is_some_and(|far_m| feet.with_y(0.0).length() >= far_m)
    }
}

fn complete(realm: &mut Realm, id: CharacterId) {
    let content = realm.content().clone();
    let until = realm.now() + BANNER;
    let player = realm.character_mut(id).expect("it was just found");
    player.count(STATISTIC, 1);
    let text =
        if goal_of(&content, player).is_some() { "Goal reached" } else { "The island is yours" };
    let _ = realm.set_hud_of(
        id,
        "ravelin.goal.banner",
        Some(Widget::Banner { text: text.to_owned(), until }),
    );
}

fn lair_of(realm: &mut Realm, monster: &str, far_m: f32) -> Vec3 {
    if let Some(lair) = realm.state::<Lairs>().0.get(monster) {
        return lair.position;
    }
    let position = high_ground(realm, far_m);
    let lair = Lair { position, holder: None, empty_until: Tick(0) };
    realm.state_mut::<Lairs>().0.insert(monster.to_owned(), lair);
    position
}

/// High and level ground at some distance from the start. It goes by the land as it began, so no
/// digging moves it.
fn high_ground(realm: &Realm, far_m: f32) -> Vec3 {
    let height_m = |point: Vec3| {
        f32::from(realm.world().generator().height_cm(point.x as i32, point.z as i32)) / 100.0
    };
    let worth = |&point: &Vec3| {
        let around = [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z].map(|way| height_m(point + way * 8.0));
        let roughness_m: f32 = around.iter().map(|around_m| (around_m - point.y).abs()).sum();
        (point.y - 15.0 * roughness_m) as i32
    };
    let ring = (0..64).map(|step| (Angle(step << 10).direction() * far_m).round());
    ring.map(|point| point.with_y(height_m(point))).max_by_key(worth).expect("the ring has points")
}

/// Puts an enemy in its lair, unless it is about already or has only lately been beaten.
fn rouse(realm: &mut Realm, monster: &str) {
    let lair = realm.state::<Lairs>().0[monster].clone();
    let is_about = lair.holder.is_some_and(|id| realm.find(id).err() != Some(crate::Refusal::Gone));
    if is_about || realm.now() < lair.empty_until {
        return;
    }
    let kind = realm.content().monster_kind(monster).expect("it was checked as it was read");
    // A world that is full of characters is tried again in a second.
    let holder = realm.spawn(kind, lair.position, realm.content()[kind].level).ok();
    realm.state_mut::<Lairs>().0.insert(monster.to_owned(), Lair { holder, ..lair });
}

fn note_death(realm: &mut Realm, happening: &Happening) {
    let &Happening::Died { victim, .. } = happening else { return };
    let Some((kind, at)) =
        realm.character(victim).and_then(|victim| Some((victim.monster?, victim.body.position)))
    else {
        return;
    };
    let (content, empty_until) = (&realm.content().clone(), realm.now() + RETURNS_AFTER);
    if realm
        .state::<Lairs>()
        .0
        .get(&content[kind].id)
        .is_none_or(|lair| lair.holder != Some(victim))
    {
        return;
    }
    let lair = realm.state_mut::<Lairs>().0.get_mut(&content[kind].id).expect("it was just found");
    (lair.holder, lair.empty_until) = (None, empty_until);
    let has_won = |player: &Character| {
        player.body.position.distance(at) < WITNESS_M
            && goal_of(content, player)
                .is_some_and(|goal| goal.monster.as_ref() == Some(&content[kind].id))
    };
    for id in
        Vec::from_iter(realm.players().filter(|(_, player)| has_won(player)).map(|(id, _)| id))
    {
        complete(realm, id);
    }
}
