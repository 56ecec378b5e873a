//! One slot: its rarity, a picture of its item's model, its count and its wear.

use super::canvas::Canvas;
use crate::models::{Detail, Models};
use bevy::math::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use bevy_egui::egui::{self, Align2, Color32, Rect, Rgba, vec2};
use ravelin::sim::Stack;
use ravelin::sim::content::{Content, ItemType, Rarity};

pub(crate) fn rarity(rarity: Rarity) -> (&'static str, Color32) {
    match rarity {
        Rarity::Common => ("Common", Color32::from_rgb(170, 176, 184)),
        Rarity::Uncommon => ("Uncommon", Color32::from_rgb(98, 200, 70)),
        Rarity::Rare => ("Rare", Color32::from_rgb(64, 160, 255)),
        Rarity::Epic => ("Epic", Color32::from_rgb(190, 100, 255)),
        Rarity::Legendary => ("Legendary", Color32::from_rgb(255, 160, 50)),
    }
}

impl Canvas {
    pub fn stack(&self, rect: Rect, content: &Content, models: &mut Models, stack: Stack) {
        let kind = &content[stack.item];
        let (colour, inner) = (rarity(kind.rarity).1, rect.shrink(2.0));
        self.painter.rect_filled(inner, 3.0, colour.gamma_multiply(0.35));
        self.painter.rect_filled(inner.with_min_y(inner.max.y - 2.0), 1.0, colour);
        // Most weapons are dark, and need some light behind them.
        for share in [0.4, 0.3] {
            self.painter.circle_filled(
                rect.center(),
                rect.width() * share,
                Color32::from_white_alpha(22),
            );
        }
        self.icon(rect.shrink(7.0), content, models, kind);
        if stack.count > 1 {
            let corner = rect.right_bottom() - vec2(4.0, 4.0);
            self.text(corner, Align2::RIGHT_BOTTOM, &stack.count.to_string(), 11.0, Color32::WHITE);
        }
        if stack.used > 0 {
            let whole = content.weapon(stack.item).map_or(kind.uses, |weapon| weapon.magazine);
            let bar = Rect::from_min_size(
                inner.left_bottom() + vec2(4.0, -8.0),
                vec2(inner.width() - 8.0, 2.0),
            );
            self.bar(bar, 1.0 - f32::from(stack.used) / f32::from(whole.max(1)), Color32::WHITE);
        }
    }

    /// The model from three quarters, far triangles first.
    pub fn icon(&self, rect: Rect, content: &Content, models: &mut Models, kind: &ItemType) {
        let model = models.get(content, kind.icon, kind.colour, Detail::Full);
        // Something long lies on the diagonal, where it is drawn largest.
        let half = content[kind.icon].half_size;
        let tilt = if half.y > 1.6 * half.x && !kind.grants::<ravelin::sim::items::Place>() {
            -0.9
        } else {
            0.0
        };
        let turn = Quat::from_rotation_z(tilt) * Quat::from_euler(EulerRot::XYZ, 0.38, -0.5, 0.0);
        let points: Vec<Vec3> = model.positions.iter().map(|&it| turn * Vec3::from(it)).collect();
        let (min, max) = points
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(min, max), it| (min.min(it.xy()), max.max(it.xy())));
        let scale = rect.width() / (max - min).max_element();

        let mut mesh = egui::Mesh::default();
        for ((point, &normal), colour) in points.iter().zip(&model.normals).zip(&model.colours) {
            let light = 0.75 + 0.5 * (turn * Vec3::from(normal)).dot(Vec3::new(-0.4, 0.75, 0.5));
            let at = (point.xy() - min.midpoint(max)) * scale;
            let [red, green, blue, _] = colour.map(|it| (it * light).min(1.0));
            mesh.colored_vertex(
                rect.center() + vec2(at.x, -at.y),
                Rgba::from_rgb(red, green, blue).into(),
            );
        }
        let facing =
            |triangle: &&[u32; 3]| (turn * Vec3::from(model.normals[triangle[0] as usize])).z > 0.0;
        let mut triangles: Vec<&[u32; 3]> =
            model.indices.as_chunks().0.iter().filter(facing).collect();
        let depth =
            |triangle: &[u32; 3]| triangle.iter().map(|&it| points[it as usize].z).sum::<f32>();
        triangles.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        mesh.indices.extend(triangles.into_iter().flatten());
        self.painter.add(mesh);
    }
}
