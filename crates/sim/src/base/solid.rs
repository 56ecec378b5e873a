//! Convex solids, and the one query that rays, cameras and characters all make: sweep a box.

use glam::Vec3;

/// A box that starts less deep than this is still held back, so rounding cannot let it through.
pub(crate) const SHALLOW_M: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
struct Plane {
    normal: Vec3,
    offset: f32,
}

impl Plane {
    /// How far a box is in front of the plane.
    fn clearance(self, centre: Vec3, half: Vec3) -> f32 {
        self.normal.dot(centre) - self.offset - self.normal.abs().dot(half)
    }
}

/// Where a sweep first touches a solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// The share of the sweep that is free.
    pub fraction: f32,
    pub normal: Vec3,
}

/// A convex solid, as every plane that can separate it from an upright box.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub min: Vec3,
    pub max: Vec3,
    pub corners: Box<[Vec3]>,
    planes: Box<[Plane]>,
}

impl Solid {
    /// A convex polygon, thickened by `half_depth` to each side.
    pub fn prism(polygon: &[Vec3], half_depth: Vec3) -> Self {
        let corners: Vec<Vec3> =
            polygon.iter().flat_map(|&point| [point + half_depth, point - half_depth]).collect();
        let next = polygon.iter().cycle().skip(1);
        let mut edges: Vec<Vec3> = polygon.iter().zip(next).map(|(&a, &b)| b - a).collect();
        let normal = edges[0].cross(edges[1]);
        edges.push(half_depth);
        Self::convex(corners, vec![normal], &edges)
    }

    /// From its corners, the normals of its faces, and its edges.
    pub fn convex(corners: Vec<Vec3>, mut axes: Vec<Vec3>, edges: &[Vec3]) -> Self {
        axes.extend([Vec3::Y, Vec3::X, Vec3::Z]);
        axes.extend(edges.iter().flat_map(|edge| Vec3::AXES.map(|axis| edge.cross(axis))));
        let mut planes: Vec<Plane> = Vec::with_capacity(2 * axes.len());
        for axis in axes.into_iter().filter_map(Vec3::try_normalize) {
            // Planes come in opposite pairs, so one of each pair tells whether an axis is new.
            if planes.iter().step_by(2).all(|plane| plane.normal.dot(axis).abs() < 0.9999) {
                let (mut low, mut high) = (f32::MAX, f32::MIN);
                for reach in corners.iter().map(|&corner| axis.dot(corner)) {
                    (low, high) = (low.min(reach), high.max(reach));
                }
                planes.push(Plane { normal: axis, offset: high });
                planes.push(Plane { normal: -axis, offset: -low });
            }
        }
        Self {
            min: corners.iter().copied().fold(Vec3::MAX, Vec3::min),
            max: corners.iter().copied().fold(Vec3::MIN, Vec3::max),
            corners: corners.into(),
            planes: planes.into(),
        }
    }

    /// Moves a box by `delta`. A box that starts deep inside passes freely, so that it can leave.
    pub fn sweep(&self, centre: Vec3, half: Vec3, delta: Vec3) -> Option<Contact> {
        let (end, reach) = (centre + delta, half + SHALLOW_M);
        if !boxes_touch([self.min, self.max], [centre.min(end) - reach, centre.max(end) + reach]) {
            return None;
        }
        let mut entry: Option<Contact> = None;
        let mut exit = 1.0_f32;
        for plane in &self.planes {
            let start = plane.clearance(centre, half);
            let end = start + plane.normal.dot(delta);
            if start > 0.0 && end > 0.0 {
                return None;
            } else if start > 0.0 {
                let fraction = start / (start - end);
                if entry.is_none_or(|entry| fraction > entry.fraction) {
                    entry = Some(Contact { fraction, normal: plane.normal });
                }
            } else if end > 0.0 {
                exit = exit.min(start / (start - end));
            }
        }
        match entry {
            Some(entry) => (entry.fraction <= exit).then_some(entry),
            None => self
                .overlap(centre, half)
                .filter(|&(depth, normal)| depth < SHALLOW_M && normal.dot(delta) < -1e-6)
                .map(|(_, normal)| Contact { fraction: 0.0, normal }),
        }
    }

    /// The depth and direction of the shortest way out, if the box is inside.
    pub fn overlap(&self, centre: Vec3, half: Vec3) -> Option<(f32, Vec3)> {
        let reach = half + SHALLOW_M;
        if !boxes_touch([self.min, self.max], [centre - reach, centre + reach]) {
            return None;
        }
        let mut shortest = (f32::MAX, Vec3::Y);
        for plane in &self.planes {
            let depth = -plane.clearance(centre, half);
            if depth < 0.0 {
                return None;
            } else if depth < shortest.0 {
                shortest = (depth, plane.normal);
            }
        }
        Some(shortest)
    }

    /// How far a box that is inside must go along a unit vector to be `gap` clear.
    pub fn exit_distance(&self, centre: Vec3, half: Vec3, direction: Vec3, gap: f32) -> f32 {
        let leaving = self.planes.iter().filter(|plane| plane.normal.dot(direction) > 1e-3);
        leaving
            .map(|plane| (gap - plane.clearance(centre, half)) / plane.normal.dot(direction))
            .fold(f32::MAX, f32::min)
    }
}

/// Whether two upright boxes share a point.
pub(crate) fn boxes_touch([low, high]: [Vec3; 2], [min, max]: [Vec3; 2]) -> bool {
    low.cmple(max).all() && high.cmpge(min).all()
}

/// The corners of the upright box around some points.
pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

/// Half the size of the upright box with which a character collides.
pub(crate) fn character_half_size(crouched: bool) -> Vec3 {
    Vec3::new(0.35, if crouched { 0.6 } else { 0.9 }, 0.35)
}
