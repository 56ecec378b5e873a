//! The world is drawn as patches: one mesh for each square of terrain, scenery or items. This keeps
//! them up to date, nearest first, within one budget of time for the frame.

use crate::Frame;
use crate::model::Model;
use crate::net::Tidings;
use crate::paint::Paint;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::glam::Vec3 as Point;
use std::hash::Hash;
use std::time::{Duration, Instant};

/// No mesh is begun once the game's own work in a frame has taken this long.
const BUDGET: Duration = Duration::from_micros(700);
/// Or, if that is more, this share of the last frame, so that a slow machine keeps up too.
const SHARE: f32 = 0.015;
/// Just after joining there is a whole view to make, and nothing is moving yet.
const FIRST_BUDGET: Duration = Duration::from_millis(12);
const LINGER_FRAMES: u32 = 20;
const FIRST_FRAMES: u32 = 40;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Budget { began: Instant::now(), frames: 0, allowed: FIRST_BUDGET })
        .add_systems(Update, begin.before(Frame::Read).run_if(resource_exists::<crate::net::Net>));
}

#[derive(Resource)]
pub(crate) struct Budget {
    began: Instant,
    frames: u32,
    allowed: Duration,
}

impl Budget {
    /// The game's own time in this frame so far.
    pub fn spent(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn has_time(&self) -> bool {
        self.spent() < self.allowed
    }
}

fn begin(mut budget: ResMut<Budget>, tidings: Res<Tidings>) {
    let frames = if tidings.restarted() { 0 } else { budget.frames.saturating_add(1) };
    let allowed = if frames < FIRST_FRAMES {
        FIRST_BUDGET
    } else {
        budget.spent().mul_f32(SHARE).max(BUDGET)
    };
    *budget = Budget { began: Instant::now(), frames, allowed };
}

/// What making meshes takes.
#[derive(SystemParam)]
pub(crate) struct Workshop<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub meshes: ResMut<'w, Assets<Mesh>>,
    pub budget: Res<'w, Budget>,
}

/// The level distance from a point to a square.
pub(crate) fn distance_to_square(from: Point, corner: Point, side_m: f32) -> f32 {
    let outside = (from - corner - side_m / 2.0).abs() - side_m / 2.0;
    outside.x.max(0.0).hypot(outside.z.max(0.0))
}

/// One patch that should be on screen.
pub(crate) struct Wanted<K> {
    pub key: K,
    pub origin: Point,
    pub distance_m: f32,
    /// A patch is made again when this changes.
    pub detail: usize,
}

struct Patch {
    /// Nothing if it is out of date.
    detail: Option<usize>,
    entity: Option<Entity>,
    seen: u32,
    made: bool,
}

pub(crate) struct Patches<K> {
    drawn: HashMap<K, Patch>,
    frame: u32,
    /// Frames since one was last made, while some were waiting.
    starved: u32,
}

impl<K> Default for Patches<K> {
    fn default() -> Self {
        Self { drawn: HashMap::default(), frame: 0, starved: 0 }
    }
}

impl<K: Copy + Eq + Hash> Patches<K> {
    pub fn outdate(&mut self, key: K) {
        self.drawn.entry(key).and_modify(|patch| patch.detail = None);
    }

    pub fn outdate_all(&mut self, which: impl Fn(K) -> bool) {
        self.drawn
            .iter_mut()
            .filter(|(key, _)| which(**key))
            .for_each(|(_, patch)| patch.detail = None);
    }

    /// Removes the patches that are not wanted, and makes as many of the rest as there is time for.
    pub fn update(
        &mut self,
        shop: &mut Workshop,
        paint: &MeshMaterial3d<Paint>,
        wanted: impl Iterator<Item = Wanted<K>>,
        mut make: impl FnMut(&Wanted<K>) -> Model,
    ) {
        self.frame = self.frame.wrapping_add(1);
        let mut due: Vec<Wanted<K>> = Vec::new();
        for wanted in wanted {
            let patch = self.drawn.entry(wanted.key).or_insert(Patch {
                detail: None,
                entity: None,
                seen: 0,
                made: false,
            });
            patch.seen = self.frame;
            due.extend((patch.detail != Some(wanted.detail)).then_some(wanted));
        }
        // One that is no longer wanted stays until those that replace it are there.
        let replaced = due.iter().all(|it| self.drawn[&it.key].made);
        let gone = self.drawn.extract_if(|_, it| {
            self.frame.wrapping_sub(it.seen) > if replaced { 0 } else { LINGER_FRAMES }
        });
        gone.filter_map(|(_, patch)| patch.entity)
            .for_each(|it| shop.commands.entity(it).despawn());

        due.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        self.starved = if due.is_empty() { 0 } else { self.starved + 1 };
        // Even a machine that is always over budget gets there in the end.
        for wanted in &due {
            let Some(patch) = self
                .drawn
                .get_mut(&wanted.key)
                .filter(|_| shop.budget.has_time() || self.starved > 3)
            else {
                break;
            };
            self.starved = 0;
            let (model, at) =
                (make(wanted), Transform::from_translation(crate::to_bevy(wanted.origin)));
            let entity = (!model.is_empty()).then(|| {
                shop.commands.spawn((model.upload(&mut shop.meshes), paint.clone(), at)).id()
            });
            patch.entity.into_iter().for_each(|old| shop.commands.entity(old).despawn());
            (patch.detail, patch.entity, patch.made) = (Some(wanted.detail), entity, true);
        }
    }
}
