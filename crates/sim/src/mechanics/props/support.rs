//! Which fragments of a prop still hold together, and to the ground.

use crate::base::{SupportGraph, SupportSearch};
use crate::content::props::Fracture;
use crate::world::World;
use crate::world::props::Pose;

/// A fragment is an anchor if a corner of it is no further above the terrain than this.
const TOUCH_M: f32 = 0.05;

struct Standing<'a> {
    world: &'a World,
    fracture: &'a Fracture,
    pose: Pose,
    left: &'a [bool],
    marks: Vec<u64>,
}

impl SupportGraph for Standing<'_> {
    type Node = u16;

    fn is_anchor(&self, fragment: u16) -> bool {
        let (origin, rotation) = (self.pose.position(), self.pose.rotation());
        let corners = &self.fracture.fragments()[usize::from(fragment)].corners;
        let mut corners = corners.iter().map(|&corner| origin + rotation * corner);
        corners.any(|corner| corner.y - self.world.ground(corner.x, corner.z) <= TOUCH_M)
    }

    fn mark(&mut self, fragment: u16) -> &mut u64 {
        &mut self.marks[usize::from(fragment)]
    }

    fn neighbours(&mut self, fragment: u16, mut visit: impl FnMut(u16, &mut u64, bool)) {
        for &next in &self.fracture.links()[usize::from(fragment)] {
            if self.left[usize::from(next)] {
                // The search asks only of a fragment that it has not met.
                let anchor = self.marks[usize::from(next)] == 0 && self.is_anchor(next);
                visit(next, self.mark(next), anchor);
            }
        }
    }
}

/// The fragments among those `left` that no longer lead to the ground, found from `sides`.
pub(crate) fn cut_off(
    world: &World,
    (fracture, pose): (&Fracture, Pose),
    left: &[bool],
    sides: &[u16],
) -> Vec<u16> {
    let mut graph = Standing { world, fracture, pose, left, marks: vec![0; left.len()] };
    SupportSearch::default().cut(&mut graph, sides, false, usize::MAX).loose
}

/// Sorts fragments into the groups that hold together, largest first.
pub(crate) fn groups(fracture: &Fracture, fragments: &[u16]) -> Vec<Vec<u16>> {
    let mut unsorted = vec![false; fracture.fragments().len()];
    for &fragment in fragments {
        unsorted[usize::from(fragment)] = true;
    }
    let mut take = |fragment: &u16| std::mem::take(&mut unsorted[usize::from(*fragment)]);
    let mut groups: Vec<Vec<u16>> = Vec::new();
    for first in fragments {
        let (mut group, mut head) = (Vec::from_iter(take(first).then_some(*first)), 0);
        while let Some(&fragment) = group.get(head) {
            group.extend(fracture.links()[usize::from(fragment)].iter().copied().filter(&mut take));
            head += 1;
        }
        groups.extend((head > 0).then_some(group));
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
