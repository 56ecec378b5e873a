//! Tells each client of the shots, hits and deaths that it should see. Each is encoded once.

use crate::session::Session;
use ravelin_net::{Notice, encode};
use ravelin_sim::Realm;
use ravelin_sim::weapons::{Audience, Effect, Projectile};
use ravelin_sim::world::ChunkPos;

/// A frame takes no more of other people's gunfire than this, nor any while its link is behind.
const MAX_BYSTANDER_BYTES: usize = 2048;

/// Each notice with its audience, and whether it is too important to leave out.
pub(crate) struct Effects(Vec<(Audience, bool, Vec<u8>)>);

impl Effects {
    pub fn take(realm: &mut Realm) -> Self {
        let bursts = |realm: &Realm, effect: &Effect| match *effect {
            Effect::Launched(_, _, Projectile { kind, .. }, _) | Effect::Impact(_, _, kind, _) => {
                realm.content().projectile(kind).is_some_and(|it| it.blast_m > 0.0)
            }
            _ => false,
        };
        let effects = realm.take_effects().into_iter();
        Self(
            effects
                .map(|(audience, it)| (audience, bursts(realm, &it), encode(&Notice::Effect(it))))
                .collect(),
        )
    }

    pub fn write(&self, frame: &mut Vec<u8>, session: &Session, realm: &Realm) {
        let Some(viewer) = realm.character(session.character).filter(|_| !self.0.is_empty()) else {
            return;
        };
        let own = ChunkPos::of_point(viewer.body.position);
        let full =
            frame.len() + if session.link.event_backlog == 0 { MAX_BYSTANDER_BYTES } else { 0 };
        for (audience, vital, notice) in &self.0 {
            let in_view =
                |&point: &_| ChunkPos::of_point(point).rings_to(own) <= session.stream.rings();
            let has_room = *vital || frame.len() < full;
            let told = match *audience {
                Audience::Everyone => true,
                Audience::Only(who) => who == session.character,
                Audience::Others(who, points) => {
                    who != session.character && has_room && points.iter().any(in_view)
                }
                Audience::Near(point) => has_room && in_view(&point),
            };
            if told {
                frame.extend_from_slice(notice);
            }
        }
    }
}
