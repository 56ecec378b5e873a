//! Tells each client of the shots, hits and deaths that it should see. Each is encoded once.

use crate::session::Session;
use ravelin_net::{Notice, encode};
use ravelin_sim::Realm;
use ravelin_sim::weapons::Audience;
use ravelin_sim::world::ChunkPos;

/// A frame takes no more of other people's fights than this, nor any while its link is behind.
const MAX_BYSTANDER_BYTES: usize = 2048;

pub(crate) struct Effects(Vec<(Audience, Vec<u8>)>);

impl Effects {
    pub fn take(realm: &mut Realm) -> Self {
        let encoded = realm
            .take_effects()
            .into_iter()
            .map(|(audience, it)| (audience, encode(&Notice::Effect(it))));
        Self(encoded.collect())
    }

    pub fn write(&self, frame: &mut Vec<u8>, session: &Session, realm: &Realm) {
        let Some(viewer) = realm.character(session.character).filter(|_| !self.0.is_empty()) else {
            return;
        };
        let own = ChunkPos::of_point(viewer.body.position);
        let full =
            frame.len() + if session.link.event_backlog == 0 { MAX_BYSTANDER_BYTES } else { 0 };
        for (audience, notice) in &self.0 {
            let told = match *audience {
                Audience::Everyone => true,
                Audience::Only(who) => who == session.character,
                Audience::Others(who, points) => {
                    let in_view = |&point: &_| {
                        ChunkPos::of_point(point).rings_to(own) <= session.stream.rings()
                    };
                    who != session.character && frame.len() < full && points.iter().any(in_view)
                }
            };
            if told {
                frame.extend_from_slice(notice);
            }
        }
    }
}
