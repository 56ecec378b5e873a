//! Levels, vocations, skills, powers and crafting. Only the server changes a character's progress.

mod abilities;
mod curve;
mod powers;
mod recipes;
mod rules;

pub use abilities::{Attune, Choose};
pub use powers::{Invoke, Power, PowerId};
pub use recipes::{Craft, Recipe};
pub use rules::{ProgressRules, Vocation, VocationId};

use crate::console::order;
use crate::content::{Content, Modifiers};
use crate::{Game, Refusal};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// No content can have a higher level.
#[doc(hidden)]
pub const MAX_LEVEL: u8 = 100;

/// Something that gets better with use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[doc(hidden)]
pub enum Skill {
    Melee,
    Ranged,
    Gathering,
    Building,
}

impl Skill {
    /// In the order of [`Progress::uses`].
    pub const ALL: [Self; 4] = [Self::Melee, Self::Ranged, Self::Gathering, Self::Building];

    /// Its stable id.
    pub fn word(self) -> &'static str {
        ["melee", "ranged", "gathering", "building"][self as usize]
    }
}

/// What a character has earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// From kills.
    pub experience: u32,
    /// Chosen once.
    #[doc(hidden)]
    pub vocation: Option<VocationId>,
    /// How often each skill has been used.
    #[doc(hidden)]
    pub uses: [u32; 4],
}

/// What follows from a character's progress and equipment. All but the first two are in per cent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// From 1.
    pub level: u8,
    /// Full health.
    pub health: u16,
    /// Added to the damage of blows.
    #[doc(hidden)]
    pub melee: i16,
    /// Added to the damage of shots.
    #[doc(hidden)]
    pub ranged: i16,
    /// Added to speed by the level alone.
    #[doc(hidden)]
    pub speed: i16,
    /// Added to swings at trees and rocks.
    #[doc(hidden)]
    pub gathering: i16,
    /// Added to how fast pieces grow.
    #[doc(hidden)]
    pub building: i16,
}

#[doc(hidden)]
impl Progress {
    /// What it makes of a character who wears `worn`.
    pub fn stats(&self, content: &Content, worn: Modifiers) -> Stats {
        let (rules, level) = (&content.progress, content.progress.level(self.experience));
        let [health, attack, speed] = self.bonuses(content, level);
        let [melee, ranged, gathering, building] =
            self.uses.map(|it| i16::from(rules.skill(it).0) * rules.skill_percent);
        let health =
            i32::from(content.character.health) * (100 + i32::from(health + worn.health)) / 100;
        let (melee, ranged) = (attack + worn.attack + melee, attack + worn.attack + ranged);
        Stats {
            level,
            health: health.clamp(1, 60_000) as u16,
            melee,
            ranged,
            speed,
            gathering,
            building,
        }
    }

    /// What a level adds to health, attack power and speed, in per cent.
    pub(crate) fn bonuses(&self, content: &Content, level: u8) -> [i16; 3] {
        let own = self.vocation.and_then(|it| content.vocation(it));
        std::array::from_fn(|index| {
            let curve = own
                .and_then(|it| it.curves[index].as_ref())
                .unwrap_or(&content.progress.curves[index]);
            curve.at(level.into()).round() as i16
        })
    }

    /// Its vocation's powers, each with whether its level has been reached.
    pub fn powers<'a>(
        &self,
        content: &'a Content,
    ) -> impl Iterator<Item = (PowerId, u8, bool)> + 'a {
        let level = content.progress.level(self.experience);
        let granted =
            self.vocation.and_then(|it| content.vocation(it)).into_iter().flat_map(|it| &it.powers);
        granted.map(move |&(from, power)| (power, from, level >= from))
    }

    /// Takes what it knows out of a save's counters.
    pub(crate) fn take_from(counters: &mut BTreeMap<String, u64>, content: &Content) -> Self {
        let mut take =
            |key: String| counters.remove(&key).map(|it| it.try_into().unwrap_or(u32::MAX));
        Self {
            experience: take("experience".to_owned()).unwrap_or(0),
            vocation: content
                .vocations()
                .find(|it| take(format!("vocation.{}", it.1.id)).is_some())
                .map(|it| it.0),
            uses: Skill::ALL.map(|it| take(format!("skill.{}", it.word())).unwrap_or(0)),
        }
    }

    pub(crate) fn put_into(&self, counters: &mut BTreeMap<String, u64>, content: &Content) {
        let skills = Skill::ALL.map(|it| (format!("skill.{}", it.word()), self.uses[it as usize]));
        let vocation = self.vocation.map(|it| (format!("vocation.{}", content[it].id), 1));
        let all =
            skills.into_iter().chain(vocation).chain([("experience".to_owned(), self.experience)]);
        counters.extend(all.filter(|it| it.1 > 0).map(|(key, count)| (key, count.into())));
    }
}

/// An amount with some per cent added.
pub(crate) fn boosted(amount: u16, percent: i16) -> u16 {
    (i32::from(amount) * (100 + i32::from(percent)) / 100).clamp(0, u16::MAX.into()) as u16
}

pub(crate) fn register_commands(game: &mut Game) {
    game.add_command("award", "NAME EXPERIENCE", |words| {
        let (name, experience): (String, u32) =
            (words.parse("NAME")?, words.within("EXPERIENCE", 1..=100_000_000)?);
        order(move |realm| {
            let (id, _) = realm.named(&name).ok_or_else(|| Refusal::unknown("player", &name))?;
            realm.award(id, experience);
            Ok(())
        })
    });
}
