//! Tells each client of the shots, hits and deaths that it should see. Each is encoded once.

use crate::session::Session;
use ravelin_net::{Notice, Tracer, append};
use ravelin_sim::glam::Vec3;
use ravelin_sim::weapons::{Audience, Effect, Projectile};
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{CharacterId, Realm};
use std::ops::Range;

/// Gunfire this close comes first, and where someone else's bullet lands is told only this close.
const NEAR_M: f32 = 40.0;

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    /// Never left out.
    Vital,
    Gunfire,
    /// Too small to see from afar.
    Chip,
}

/// An effect for whoever has one of two points in view.
struct Public {
    except: Option<CharacterId>,
    points: [Vec3; 2],
    chunks: [ChunkPos; 2],
    weight: Weight,
    notice: Range<usize>,
}

/// One tick's. The ranges are of `bytes`.
#[derive(Default)]
pub(crate) struct Effects {
    bytes: Vec<u8>,
    /// In order of character. Those for everyone have none.
    private: Vec<(Option<CharacterId>, Range<usize>)>,
    public: Vec<Public>,
}

impl Effects {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.private.clear();
        self.public.clear();
    }

    pub fn take(&mut self, realm: &mut Realm) {
        self.clear();
        for (audience, effect) in realm.take_effects() {
            let kind = match effect {
                Effect::Launched(_, _, Projectile { kind, .. }, _)
                | Effect::Impact(_, _, kind, _) => realm.content().projectile(kind),
                _ => None,
            };
            let weight = match (&effect, kind) {
                (_, Some(kind)) if kind.blast_m > 0.0 => Weight::Vital,
                (Effect::Impact(..), Some(kind)) if kind.round.is_some() => Weight::Chip,
                _ => Weight::Gunfire,
            };
            let notice = match effect {
                Effect::Launched(id, by, projectile, None)
                    if weight == Weight::Gunfire && kind.is_some_and(|it| it.round.is_some()) =>
                {
                    Notice::Tracer(Tracer::new(id, by, projectile))
                }
                effect => Notice::Effect(effect),
            };
            let start = self.bytes.len();
            append(&mut self.bytes, &notice);
            let notice = start..self.bytes.len();
            let (except, points) = match audience {
                Audience::Others(who, [_, end]) if weight == Weight::Chip => (Some(who), [end; 2]),
                Audience::Others(who, points) => (Some(who), points),
                Audience::Near(point) => (None, [point; 2]),
                Audience::Everyone | Audience::Only(_) => {
                    self.private.push((
                        if let Audience::Only(who) = audience { Some(who) } else { None },
                        notice,
                    ));
                    continue;
                }
            };
            self.public.push(Public {
                except,
                points,
                chunks: points.map(ChunkPos::of_point),
                weight,
                notice,
            });
        }
        self.private.sort_by_key(|it| it.0);
    }

    /// Writes what is for this player alone, and for everyone.
    pub fn write_own(&self, frame: &mut Vec<u8>, character: CharacterId) {
        for who in [Some(character), None] {
            let rest = &self.private[self.private.partition_point(|it| it.0 < who)..];
            rest.iter()
                .take_while(|it| it.0 == who)
                .for_each(|it| frame.extend_from_slice(&self.bytes[it.1.clone()]));
        }
    }

    /// Writes what others have done in view, as far as the budget goes.
    pub fn write_others(&self, frame: &mut Vec<u8>, session: &mut Session, feet: Vec3) {
        let (own, rings, start) = (ChunkPos::of_point(feet), session.stream.rings(), frame.len());
        let [near_bytes, any_bytes] = if session.link.event_backlog == 0 {
            session.budget.room_for_gunfire()
        } else {
            [0; 2]
        };
        for effect in
            self.public.iter().filter(|it| it.chunks.iter().any(|it| it.rings_to(own) <= rings))
        {
            let is_near =
                effect.points.iter().any(|it| it.distance_squared(feet) < NEAR_M * NEAR_M);
            let room = match effect.weight {
                Weight::Vital => usize::MAX,
                _ if is_near => near_bytes,
                Weight::Gunfire => any_bytes,
                Weight::Chip => 0,
            };
            if frame.len() - start < room && effect.except != Some(session.character) {
                frame.extend_from_slice(&self.bytes[effect.notice.clone()]);
            }
        }
        session.budget.spend(frame.len() - start);
    }
}
