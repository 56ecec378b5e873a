//! Lines and labels in the world, drawn over it at one width however far away they are.

use crate::base::to_bevy;
use crate::ui::{Canvas, INK, Viewpoint};
use bevy_egui::egui::{Align2, Color32, Stroke};
use ravelin::sim::World;
use ravelin::sim::glam::Vec3;
use ravelin::sim::zones::Area;

/// A line is cut off this far in front of the camera.
const NEAR_M: f32 = 0.3;
const MOST_SEGMENTS: f32 = 96.0;

pub(super) struct Lines<'a> {
    pub canvas: &'a Canvas,
    pub viewpoint: Viewpoint<'a>,
    pub world: &'a World,
}

impl Lines<'_> {
    pub fn line(&self, from: Vec3, to: Vec3, colour: Color32) {
        let (from, to, camera) = (to_bevy(from), to_bevy(to), self.viewpoint.transform);
        let [a, b] =
            [from, to].map(|end| (end - camera.translation()).dot(*camera.forward()) - NEAR_M);
        let cut = from.lerp(to, a / (a - b));
        let ends = match (a > 0.0, b > 0.0) {
            (true, true) => [from, to],
            (true, false) => [from, cut],
            (false, true) => [cut, to],
            (false, false) => return,
        };
        if let [Some(from), Some(to)] = ends.map(|end| self.canvas.project(self.viewpoint, end)) {
            // With a dark edge, so that it shows against the sky too.
            self.canvas
                .painter
                .line_segment([from, to], Stroke::new(3.0, INK.gamma_multiply(0.35)));
            self.canvas.painter.line_segment([from, to], Stroke::new(1.5, colour));
        }
    }

    /// The twelve edges of a box.
    pub fn edges(&self, [min, max]: [Vec3; 2], colour: Color32) {
        let corner = |bits: usize| {
            Vec3::from_array(
                [0, 1, 2].map(|axis| if bits >> axis & 1 == 1 { max[axis] } else { min[axis] }),
            )
        };
        for (bits, axis) in (0..8).flat_map(|bits| (0..3).map(move |axis| (bits, axis))) {
            if bits >> axis & 1 == 0 {
                self.line(corner(bits), corner(bits | 1 << axis), colour);
            }
        }
    }

    /// The edge of an area, along the ground.
    pub fn border(&self, area: Area, colour: Color32) {
        let (half_m, is_round) = area.outline();
        // A multiple of four, so that a rectangle's corners are among the points.
        let segments = 4.0 * (area.radius_m().clamp(8.0, MOST_SEGMENTS / 4.0)).ceil();
        let point = |step: f32| {
            let turn = (step / segments + 0.125) * std::f32::consts::TAU;
            let way = Vec3::new(turn.cos(), 0.0, turn.sin());
            let way = if is_round { way } else { way / way.abs().max_element() };
            self.on_ground(area.centre() + way * Vec3::new(half_m.x, 0.0, half_m.y))
        };
        for step in (0..segments as u32).map(|step| step as f32) {
            self.line(point(step), point(step + 1.0), colour);
        }
    }

    pub fn on_ground(&self, point: Vec3) -> Vec3 {
        point.with_y(self.world.ground(point.x, point.z))
    }

    pub fn label(&self, point: Vec3, text: &str, colour: Color32) {
        if let Some(at) = self.canvas.project(self.viewpoint, to_bevy(point)) {
            self.canvas.text(at, Align2::CENTER_BOTTOM, text, 12.0, colour);
        }
    }
}
