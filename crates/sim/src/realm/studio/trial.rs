//! A *trial* plays the map that is being edited. Each way, the game starts from nothing but the map,
//! so nothing that happens in a trial can last.

use super::Studio;
use super::mirror::Mirror;
use crate::base::CharacterId;
use crate::characters::Character;
use crate::movement::Watch;
use crate::realm::{Game, Realm};
use glam::Vec3;
use std::sync::Arc;

/// An editor starts this far above and behind the ground at the map's start.
const OVERLOOK_M: Vec3 = Vec3::new(0.0, 6.0, 14.0);

impl Studio {
    pub(super) fn switch(&mut self, realm: &mut Realm, by: CharacterId, plays: bool) {
        if plays {
            self.remember_positions(realm);
        }
        self.is_playing = plays;
        self.restart(realm);
        let deed = if plays { "has begun" } else { "has ended" };
        let name = &realm.character(by).expect("they have just asked").name;
        realm.announce(format!("{name} {deed} a trial of the map"));
    }

    /// Makes the world again while it is being edited, and leaves everyone where they are.
    pub(super) fn restart_in_place(&mut self, realm: &mut Realm) {
        self.remember_positions(realm);
        self.restart(realm);
    }

    fn remember_positions(&mut self, realm: &Realm) {
        for (_, player) in realm.players() {
            self.editors.entry(player.player).or_default().position = Some(player.body.position);
        }
    }

    fn restart(&mut self, realm: &mut Realm) {
        let game = self.with_own_map(Game::clone(&realm.given_game));
        realm.game = Arc::new(if self.is_playing { game } else { game.without_rules() });
        realm.state = realm.game.world_state().clone();
        realm.extensions = Default::default();
        realm.rebuild_world();
        realm.happenings.clear();
        let players = Vec::from_iter(realm.players().map(|(id, _)| id));
        for &id in &players {
            realm.renew(id);
        }
        realm.has_started = false;
        if self.is_playing {
            realm.stamp_map();
            realm.start();
            players.into_iter().for_each(|id| realm.enter(id, true));
        } else {
            self.mirror = Mirror::of(&self.map, realm);
            self.changed_at = Some(realm.now);
            players.into_iter().for_each(|id| self.fly(realm, id));
        }
    }

    fn with_own_map(&self, mut game: Game) -> Game {
        game.set_maps(Some(self.map.clone()), self.prefabs.clone());
        game
    }

    pub(super) fn fly(&self, realm: &mut Realm, id: CharacterId) {
        let Some(character) = realm.character(id).filter(|character| character.watching.is_none())
        else {
            return;
        };
        let remembered = self.editors.get(&character.player).and_then(|editor| editor.position);
        let position = remembered.unwrap_or_else(|| {
            let start =
                realm.points(Realm::SPAWN).first().map_or(Vec3::ZERO, |point| point.position);
            let ground_m = |point: Vec3| realm.world.ground(point.x, point.z);
            start.with_y(start.y.max(ground_m(start)).max(ground_m(start + OVERLOOK_M)))
                + OVERLOOK_M
        });
        realm.watch(id, Watch::Free).expect("any player can be made to");
        realm.characters.get_mut(id).expect("it was just found").body.position = position;
    }
}

impl Realm {
    /// Makes the world of a realm that has just got its studio.
    pub(in crate::realm) fn open_studio(&mut self) {
        self.with_studio(Studio::restart);
    }

    /// Takes on another game while its map is being edited. Nothing is in use that it could lack.
    pub(in crate::realm) fn reload_studio(&mut self, game: Game) {
        self.given_game = Arc::new(game);
        self.with_studio(Studio::restart_in_place);
    }

    /// A game that is about to be reloaded, with the editor's map in place of its file's. Clients are
    /// told everything again, since they have it by the old content's numbers.
    pub(in crate::realm) fn for_studio(&mut self, game: Game) -> Game {
        let Some(studio) = &mut self.studio else { return game };
        studio.told.clear();
        studio.with_own_map(game)
    }

    /// Replaces a player's character with a new one, under the same connection.
    fn renew(&mut self, id: CharacterId) {
        let start = self.spawn_point(None);
        let old = self.character(id).expect("it was just listed");
        let mut new = self.new_player(old.player, old.name.clone(), start);
        new.equip_afresh(self.content());
        new.body.teleports = old.body.teleports.wrapping_add(1);
        let new = Character {
            controls: old.controls,
            rtt: old.rtt,
            draw_delay: old.draw_delay,
            lead: old.lead,
            is_moderator: old.is_moderator,
            may_edit: old.may_edit,
            deaths: old.deaths,
            gestures: old.gestures,
            ..new
        };
        *self.characters.get_mut(id).expect("it was just found") = new;
    }
}
