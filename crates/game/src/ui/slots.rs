//! One slot: its rarity, a picture of its item's model, its count and its wear.

use super::canvas::Canvas;
use crate::render::{MeshBuilder, ModelMeshes, icon_light};
use bevy::math::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use bevy_egui::egui::{self, Align2, Color32, Rect, Rgba, vec2};
use ravelin::sim::Stack;
use ravelin::sim::content::{Content, ItemType, Rarity};

pub(crate) fn rarity_name(rarity: Rarity) -> &'static str {
    match rarity {
        Rarity::Common => "Common",
        Rarity::Uncommon => "Uncommon",
        Rarity::Rare => "Rare",
        Rarity::Epic => "Epic",
        Rarity::Legendary => "Legendary",
    }
}

pub(crate) fn rarity_colour(rarity: Rarity) -> Color32 {
    match rarity {
        Rarity::Common => Color32::from_rgb(170, 176, 184),
        Rarity::Uncommon => Color32::from_rgb(98, 200, 70),
        Rarity::Rare => Color32::from_rgb(64, 160, 255),
        Rarity::Epic => Color32::from_rgb(190, 100, 255),
        Rarity::Legendary => Color32::from_rgb(255, 160, 50),
    }
}

impl Canvas {
    pub fn stack(&self, rect: Rect, content: &Content, models: &mut ModelMeshes, stack: Stack) {
        let kind = &content[stack.item];
        let colour = rarity_colour(kind.rarity);
        let inner = rect.shrink(2.0);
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

    /// Draws an item's picture, or its model from three quarters.
    pub fn icon(&self, rect: Rect, content: &Content, models: &mut ModelMeshes, kind: &ItemType) {
        // Something long lies on the diagonal, where it is drawn largest.
        let half = content[kind.icon].half_size;
        let tilt = if half.y > 1.6 * half.x && !kind.grants::<ravelin::sim::items::Place>() {
            -0.9
        } else {
            0.0
        };
        let turn = Quat::from_rotation_z(tilt) * Quat::from_euler(EulerRot::XYZ, 0.38, -0.5, 0.0);
        // A gun from a file is seen from its side.
        let size = content[kind.icon].gltf.as_ref().map(|gltf| gltf.bounds[1] - gltf.bounds[0]);
        let is_long = size.is_some_and(|size| size.z > 1.6 * size.x && size.z > size.y);
        let turn = if is_long { Quat::from_euler(EulerRot::ZXY, 0.5, 0.2, -1.4) } else { turn };
        if let Some(picture) = models.icon(self.painter.ctx(), kind, turn) {
            let size = picture.size_vec2() * rect.width() / picture.size_vec2().max_elem();
            let whole = Rect::from_min_size(egui::Pos2::ZERO, vec2(1.0, 1.0));
            self.painter.image(
                picture.id(),
                Rect::from_center_size(rect.center(), size),
                whole,
                Color32::WHITE,
            );
        } else {
            self.triangles(rect, models.triangles(content, kind.icon, kind.colour), turn);
        }
    }

    /// egui has no depth buffer, so this draws far triangles first.
    pub fn triangles(&self, rect: Rect, builder: &MeshBuilder, turn: Quat) {
        let points: Vec<Vec3> =
            builder.positions.iter().map(|&position| turn * Vec3::from(position)).collect();
        let (min, max) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), point| {
            (min.min(point.xy()), max.max(point.xy()))
        });
        let scale = rect.width() / (max - min).max_element();

        let mut mesh = egui::Mesh::default();
        for ((point, &normal), colour) in points.iter().zip(&builder.normals).zip(&builder.colours)
        {
            let light = icon_light(turn * Vec3::from(normal));
            let at = (point.xy() - min.midpoint(max)) * scale;
            let [red, green, blue, _] = colour.map(|channel| (channel * light).min(1.0));
            mesh.colored_vertex(
                rect.center() + vec2(at.x, -at.y),
                Rgba::from_rgb(red, green, blue).into(),
            );
        }
        let facing = |triangle: &&[u32; 3]| {
            (turn * Vec3::from(builder.normals[triangle[0] as usize])).z > 0.0
        };
        let mut triangles: Vec<&[u32; 3]> =
            builder.indices.as_chunks().0.iter().filter(facing).collect();
        let depth = |triangle: &[u32; 3]| {
            triangle.iter().map(|&index| points[index as usize].z).sum::<f32>()
        };
        triangles.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        mesh.indices.extend(triangles.into_iter().flatten());
        self.painter.add(mesh);
    }
}
