//! What makes a night dangerous: monsters hit harder, and now and then they march on a claim.

mod rules;

use super::claims::LandRules;
use crate::console::order;
use crate::content::ContentError;
use crate::glam::{Vec2, Vec3, Vec3Swizzles};
use crate::monsters::Task;
use crate::screens::Widget;
use crate::{
    Angle, CharacterId, Damage, Game, Phase, PlayerId, Realm, Refusal, Sharing, State, TICK_HZ,
    Tick, Ticks,
};
use rules::RaidRules;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MIND: &str = "raid";
/// Raiders gather this far from the marker. They fight whoever is within this of it.
const MUSTER_M: f32 = 50.0;
const SCATTER_M: f32 = 5.0;
/// They go home once the owner is this far away.
const ABANDONED_M: f32 = 120.0;
const MOST_RAIDS: usize = 50;
/// No raid begins in the last hours before dawn, which would end it.
const LAST_HOUR: f32 = 2.0;
const BANNER: Ticks = Ticks(5 * TICK_HZ);
const RED: [u8; 3] = [232, 72, 56];

#[derive(Clone, PartialEq)]
struct Raid {
    owner: PlayerId,
    marker: Vec3,
    /// Where they gather.
    from: Vec3,
    marches_at: Tick,
    /// `None` until they march.
    raiders: Option<Vec<CharacterId>>,
    /// Whether it ends at dawn, as one that a command has begun by day does not.
    is_nightly: bool,
    /// Whoever has been shown it.
    warned: Vec<CharacterId>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Raids {
    /// Their monsters are not saved either.
    #[serde(skip)]
    under_way: Vec<Raid>,
    /// The last night for which each owner's lot has been drawn.
    drawn: BTreeMap<PlayerId, u64>,
}

impl State for Raids {
    const ID: &str = "ravelin.raids";
    const SHARING: Sharing = Sharing::Nobody;
    const SAVED: bool = true;
}

/// Gives a game the sandbox's nights: the table `[raids]`, and the `raid` command.
pub fn add_raids(game: &mut Game) -> Result<(), ContentError> {
    game.add_section::<RaidRules>()?.add_world_state::<Raids>();
    game.add_damage_rule(harder_at_night)
        .add_mind(MIND, raider)
        .add_system(Phase::BeforeInputs, step);
    game.add_command("raid", "NAME", |words| {
        let name: String = words.parse("NAME")?;
        order(move |realm| {
            let owner = realm.find(realm.id_of(&name)?)?;
            let marker = claim_around(realm, owner.player, owner.body.position)
                .ok_or(Refusal::because("They are not in a claim of their own"))?;
            begin(realm, owner.player, marker)
        })
    });
    Ok(())
}

fn harder_at_night(realm: &Realm, damage: &Damage) -> u16 {
    let is_monster = |id| realm.character(id).is_some_and(|character| character.monster.is_some());
    if !damage.by.is_some_and(is_monster) || !realm.time_of_day().is_night() {
        return damage.amount;
    }
    let percent = 100 + u32::from(realm.content().section::<RaidRules>().night_damage_percent);
    (u32::from(damage.amount) * percent / 100).try_into().unwrap_or(u16::MAX)
}

fn step(realm: &mut Realm) {
    if !realm.now().0.is_multiple_of(TICK_HZ.into()) {
        return;
    }
    let time = realm.time_of_day();
    let is_early = time.is_night() && !(LAST_HOUR..12.0).contains(&time.hour());
    // A world with no dens has no monsters to send.
    let has_monsters = realm.world().generator().seed().is_some()
        && realm.content().monster_rules().dens_percent > 0;
    if is_early && has_monsters {
        draw_lots(realm, time.day());
    }
    if realm.state::<Raids>().under_way.is_empty() {
        return;
    }
    let mut raids = std::mem::take(&mut realm.state_mut::<Raids>().under_way);
    raids.retain_mut(|raid| {
        let ending = raid.advance(realm);
        raid.show(realm, ending);
        ending.is_none()
    });
    realm.state_mut::<Raids>().under_way = raids;
}

/// Decides, for each owner who has come home tonight, whether they are attacked.
fn draw_lots(realm: &mut Realm, night: u64) {
    let drawn = &realm.state::<Raids>().drawn;
    let undrawn = realm
        .players()
        .filter(|(_, owner)| owner.body.is_present() && drawn.get(&owner.player) != Some(&night));
    let at_home = Vec::from_iter(undrawn.filter_map(|(_, owner)| {
        Some((owner.player, claim_around(realm, owner.player, owner.body.position)?))
    }));
    for (owner, marker) in at_home {
        let drawn = &mut realm.state_mut::<Raids>().drawn;
        drawn.retain(|_, &mut drawn_for| drawn_for == night);
        drawn.insert(owner, night);
        let percent = realm.content().section::<RaidRules>().nights_percent;
        if realm.rng().below(100) < percent.into() {
            // With too many under way, or nowhere to gather, this owner has a quiet night.
            let _ = begin(realm, owner, marker);
        }
    }
}

fn claim_around(realm: &Realm, owner: PlayerId, point: Vec3) -> Option<Vec3> {
    let markers = realm.world().markers_within(point, LandRules::of(realm.content()).claim_m);
    Some(on_ground(realm, markers.iter().find(|marker| marker.owner == owner)?.at))
}

fn on_ground(realm: &Realm, at: Vec2) -> Vec3 {
    Vec3::new(at.x, realm.world().ground(at.x, at.y), at.y)
}

fn begin(realm: &mut Realm, owner: PlayerId, marker: Vec3) -> Result<(), Refusal> {
    let under_way = &realm.state::<Raids>().under_way;
    if under_way.iter().any(|raid| raid.owner == owner) {
        return Err(Refusal::because("They are being attacked already"));
    } else if under_way.len() >= MOST_RAIDS {
        return Err(Refusal::because(format!("A world has at most {MOST_RAIDS} raids at once")));
    }
    // They come over the ground that is nearest to the claim's own height, and so not up a cliff.
    let first = realm.rng().bits() as u16;
    let sides = (0..8).map(|eighth| Angle(first.wrapping_add(eighth << 13)).direction().xz());
    let from = sides
        .map(|side| on_ground(realm, marker.xz() + side * MUSTER_M))
        .filter(|&point| is_open_country(realm, point))
        .min_by_key(|point| (point.y - marker.y).abs() as u32 / 3)
        .ok_or(Refusal::because("There is nowhere for monsters to gather"))?;
    let marches_at = realm.now() + realm.content().section::<RaidRules>().warning;
    let is_nightly = realm.time_of_day().is_night();
    let raid =
        Raid { owner, marker, from, marches_at, raiders: None, is_nightly, warned: Vec::new() };
    realm.state_mut::<Raids>().under_way.push(raid);
    Ok(())
}

/// Whether monsters can appear around a point without being in anyone's home.
fn is_open_country(realm: &Realm, point: Vec3) -> bool {
    let mut is_built_on = false;
    realm
        .scene()
        .pieces_near(point - 2.0 * SCATTER_M, point + 2.0 * SCATTER_M, |_, _| is_built_on = true);
    let claims =
        realm.world().markers_within(point, LandRules::of(realm.content()).claim_m + SCATTER_M);
    !is_built_on && claims.is_empty() && !realm.zones().allowed(point).is_sheltered
}

impl Raid {
    /// Returns the banner that it ends with, once it has ended.
    fn advance(&mut self, realm: &mut Realm) -> Option<&'static str> {
        let owner = realm.players().find(|(_, player)| player.player == self.owner);
        let level = owner
            // They leave once the owner has fallen, so that whoever comes back with nothing can fetch their things.
            .filter(|(_, owner)| {
                !owner.body.dead && owner.body.position.distance(self.marker) < ABANDONED_M
            })
            .map(|(_, owner)| owner.stats.level);
        let Some(level) = level.filter(|_| !self.is_nightly || realm.time_of_day().is_night())
        else {
            for &id in self.raiders.iter().flatten() {
                // One that has died is gone already.
                let _ = realm.remove_character(id);
            }
            return Some("The monsters have gone");
        };
        let Some(raiders) = &mut self.raiders else {
            self.raiders =
                (realm.now() >= self.marches_at).then(|| muster(realm, self.from, level));
            return None;
        };
        // An id is used again once its monster has gone.
        raiders.retain(|&id| {
            realm.character(id).is_some_and(|raider| raider.monster.is_some() && !raider.body.dead)
        });
        if !raiders.is_empty() {
            return None;
        }
        for id in self.defenders(realm) {
            realm.character_mut(id).expect("it was just listed").count("raids_won", 1);
        }
        Some("The attack is beaten off")
    }

    /// Every player who is near, whoever's side they are on.
    fn defenders(&self, realm: &Realm) -> Vec<CharacterId> {
        let near = realm
            .players()
            .filter(|(_, player)| player.body.position.distance(self.marker) < ABANDONED_M);
        near.map(|(id, _)| id).collect()
    }

    fn show(&mut self, realm: &mut Realm, ending: Option<&str>) {
        let until = realm.now() + BANNER;
        let banner = |text: &str| Some(Widget::Banner { text: text.to_owned(), until });
        let (status, marker) = match &self.raiders {
            None => (
                Widget::Countdown {
                    label: "Monsters attack in".to_owned(),
                    ends_at: self.marches_at,
                },
                Some(Widget::Marker {
                    label: "Monsters".to_owned(),
                    position: self.from,
                    colour: RED,
                }),
            ),
            Some(raiders) => (Widget::Text(format!("Attackers left: {}", raiders.len())), None),
        };
        let defenders = if ending.is_some() { Vec::new() } else { self.defenders(realm) };
        // A player who has left, or whose HUD is full, just misses it.
        let mut set = |id, name, widget| _ = realm.set_hud_of(id, name, widget);
        for &id in self.warned.iter().filter(|id| !defenders.contains(id)) {
            set(id, "ravelin.raid.banner", ending.and_then(banner));
            set(id, "ravelin.raid.status", None);
            set(id, "ravelin.raid.marker", None);
        }
        for &id in &defenders {
            if !self.warned.contains(&id) {
                set(id, "ravelin.raid.banner", banner("Monsters are marching on this claim"));
            }
            set(id, "ravelin.raid.status", Some(status.clone()));
            set(id, "ravelin.raid.marker", marker.clone());
        }
        self.warned = defenders;
    }
}

/// Adds the monsters that come for an owner of some level.
fn muster(realm: &mut Realm, from: Vec3, level: u8) -> Vec<CharacterId> {
    let content = realm.content().clone();
    let mut raiders = Vec::new();
    for band in content.section::<RaidRules>().bands.iter().filter(|band| band.level <= level) {
        let kind = content.monster_kind(&band.monster).expect("it was checked as it was read");
        for _ in 0..band.count {
            let offset =
                Angle(realm.rng().bits() as u16).direction() * realm.rng().between(0.0, SCATTER_M);
            // A world that is full of characters has a smaller raid.
            let added = realm.spawn(kind, from + offset, content[kind].level.max(level));
            raiders.extend(added.ok().filter(|&id| realm.set_mind(id, MIND).is_ok()));
        }
    }
    raiders
}

/// Attacks the nearest player at the claim, through whatever is in the way, or else marches on.
fn raider(realm: &mut Realm, id: CharacterId) -> Task {
    let is_its_own = |raid: &&Raid| raid.raiders.iter().flatten().any(|&raider| raider == id);
    let (Some(raid), Some(own)) =
        (realm.state::<Raids>().under_way.iter().find(is_its_own), realm.character(id))
    else {
        return Task::Hunt;
    };
    let prey = realm.players().filter(|(_, player)| {
        let feet = player.body.position;
        player.body.is_present()
            && feet.distance(raid.marker) < MUSTER_M + 10.0
            && !realm.zones().allowed(feet).is_sheltered
    });
    let nearest =
        prey.min_by_key(|(_, player)| player.body.position.distance(own.body.position) as u32);
    nearest.map_or(Task::GoTo(raid.marker), |(prey, _)| Task::Attack(prey))
}
