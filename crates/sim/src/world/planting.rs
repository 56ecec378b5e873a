//! Scenery that a map has chosen, in place of what the seed would grow.

use super::Generator;
use super::map::{Map, Object, Omission};
use super::scenery::{PLOT_M, Plot};
use crate::base::Angle;
use crate::content::Content;
use crate::content::terrain::PLOT_MARGIN_M;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What a map has on one plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Planting {
    /// Nothing grows there.
    Bare,
    /// This grows there.
    Planted {
        /// Its type's place among the content's.
        kind: u8,
        /// East and south across the part of the plot in which it can stand, in 256ths.
        shares: [u8; 2],
        /// Which way it faces.
        facing: Angle,
    },
}

impl Planting {
    /// What a map has on a plot. `None` where it leaves that to the seed.
    pub(crate) fn of(map: &Map, plot: Plot, content: &Content) -> Option<Self> {
        let Some(Object { id, stance, .. }) = map.planted(plot) else {
            return map.omits(Omission::Scenery(plot)).then_some(Self::Bare);
        };
        let Some(kind) = content.scenery().position(|kind| kind.id == **id) else {
            return Some(Self::Bare);
        };
        let shares = plot.shares_of(stance.level());
        Some(Self::Planted { kind: kind as u8, shares, facing: stance.yaw() })
    }
}

const ROOM_M: f32 = PLOT_M as f32 - 2.0 * PLOT_MARGIN_M;

impl Plot {
    /// The point at some shares of the room inside its margin, at height 0.
    pub(crate) fn point_at(self, shares: [u8; 2]) -> Vec3 {
        let along = |plot: i32, share: u8| {
            (plot * PLOT_M) as f32 + PLOT_MARGIN_M + f32::from(share) / 256.0 * ROOM_M
        };
        Vec3::new(along(self.x, shares[0]), 0.0, along(self.z, shares[1]))
    }

    /// The nearest point of it at which scenery can stand, at height 0.
    #[doc(hidden)]
    pub fn nearest_foot(self, point: Vec3) -> Vec3 {
        self.point_at(self.shares_of(point))
    }

    fn shares_of(self, point: Vec3) -> [u8; 2] {
        let offset = point - self.point_at([0, 0]);
        [offset.x, offset.z].map(|metres| (metres / ROOM_M * 256.0).round() as u8)
    }
}

/// The id of the scenery that grows on a plot of a world with this generator and this map.
pub(crate) fn scenery_id<'a>(
    generator: Generator,
    map: Option<&Map>,
    plot: Plot,
    content: &'a Content,
) -> Option<&'a str> {
    match map.and_then(|map| Planting::of(map, plot, content)) {
        Some(Planting::Bare) => None,
        Some(Planting::Planted { kind, .. }) => Some(&content.scenery().nth(kind.into())?.id),
        None => generator.scenery_id(plot, content),
    }
}
