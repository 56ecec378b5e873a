//! Drawing over the world, from the window's corners, edges or middle.

use super::theme::{ACCENT, INK, PANEL, PLATE, RAISED};
use bevy::prelude::{Camera, GlobalTransform, Vec3};
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2,
};

/// The camera, for placing marks over things in the world.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint<'a> {
    pub camera: &'a Camera,
    pub transform: &'a GlobalTransform,
}

impl<'a> From<(&'a Camera, &'a GlobalTransform)> for Viewpoint<'a> {
    fn from((camera, transform): (&'a Camera, &'a GlobalTransform)) -> Self {
        Self { camera, transform }
    }
}

/// Paints behind all of egui's widgets, in points.
pub(crate) struct Canvas {
    pub painter: Painter,
    pub screen: Rect,
}

impl Canvas {
    pub fn new(context: &egui::Context) -> Self {
        Self {
            painter: context.layer_painter(egui::LayerId::background()),
            screen: context.content_rect(),
        }
    }

    /// Paints inside one of egui's panels.
    pub fn within(ui: &egui::Ui) -> Self {
        Self { painter: ui.painter().clone(), screen: ui.max_rect() }
    }

    /// Where a point of the world is, unless it is behind the camera.
    pub fn project(&self, viewpoint: Viewpoint, point: Vec3) -> Option<Pos2> {
        let at = viewpoint.camera.world_to_viewport(viewpoint.transform, point).ok()?
            / self.painter.ctx().zoom_factor();
        Some(Pos2::new(at.x, at.y))
    }

    pub fn at(&self, anchor: Align2, x: f32, y: f32) -> Pos2 {
        anchor.pos_in_rect(&self.screen) + vec2(x, y)
    }

    /// A rectangle whose top left corner is at `x`, `y` from an anchor.
    pub fn rect(&self, anchor: Align2, [x, y]: [f32; 2], size: [f32; 2]) -> Rect {
        Rect::from_min_size(self.at(anchor, x, y), Vec2::from(size))
    }

    /// Draws text with an outline, so that it reads on sky and on ground.
    pub fn text(&self, at: Pos2, align: Align2, text: &str, size: f32, colour: Color32) {
        let galley = self.painter.layout_no_wrap(
            text.to_owned(),
            FontId::proportional(size),
            Color32::PLACEHOLDER,
        );
        let corner = align.anchor_size(at, galley.size()).min;
        let outline = INK.gamma_multiply_u8(colour.a() / 5 * 3);
        let around = [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [1.0, 1.0]]
            .map(|shift| (shift, outline));
        // The font is thin, and a second coat gives it body.
        for (shift, colour) in around.into_iter().chain([([0.0; 2], colour); 2]) {
            self.painter.galley(corner + Vec2::from(shift), galley.clone(), colour);
        }
    }

    pub fn width(&self, text: &str, size: f32) -> f32 {
        self.painter
            .layout_no_wrap(text.to_owned(), FontId::proportional(size), Color32::PLACEHOLDER)
            .size()
            .x
    }

    /// One line on a plate, with the cap of a key in place of each `{}`.
    pub fn sentence(&self, middle: Pos2, text: &str, keys: impl Iterator<Item = String>) {
        const SIZE: f32 = 14.0;
        let parts: Vec<_> = text.split("{}").zip(keys.map(Some).chain([None])).collect();
        let cap = |key: &String| self.width(key, SIZE) + 14.0;
        let width: f32 = parts
            .iter()
            .map(|(words, key)| self.width(words, SIZE) + key.as_ref().map_or(0.0, cap))
            .sum();
        self.panel(Rect::from_center_size(middle, vec2(width + 24.0, 30.0)));
        let mut at = middle - vec2(width / 2.0, 0.0);
        for (words, key) in &parts {
            self.text(at, Align2::LEFT_CENTER, words, SIZE, Color32::WHITE);
            at.x += self.width(words, SIZE);
            if let Some(key) = key {
                let rect = Align2::LEFT_CENTER
                    .anchor_size(at, vec2(cap(key), 19.0))
                    .shrink2(vec2(2.0, 0.0));
                self.painter.rect_filled(rect, 4.0, ACCENT);
                for _ in 0..2 {
                    self.painter.text(
                        rect.center(),
                        Align2::CENTER_CENTER,
                        key,
                        FontId::proportional(SIZE),
                        INK,
                    );
                }
                at.x += cap(key);
            }
        }
    }

    pub fn plate(&self, rect: Rect, selected: bool) {
        let stroke = if selected { Stroke::new(2.0, ACCENT) } else { Stroke::NONE };
        self.painter.rect(rect, 4.0, PLATE, stroke, StrokeKind::Inside);
    }

    /// A ground for slots or text, which hides most of what is behind it.
    pub fn panel(&self, rect: Rect) {
        self.painter.rect(rect, 8.0, PANEL, Stroke::new(1.0, RAISED), StrokeKind::Inside);
    }

    pub fn under_crosshair(&self, y: f32, text: &str, colour: Color32) {
        self.text(self.at(Align2::CENTER_CENTER, 0.0, y), Align2::CENTER_TOP, text, 12.0, colour);
    }

    /// The health of what is under the crosshair.
    pub fn health(&self, name: &str, health: u16, full: u16) {
        let bar = self.rect(Align2::CENTER_CENTER, [-36.0, 26.0], [72.0, 4.0]);
        self.bar(bar, f32::from(health) / f32::from(full), Color32::from_rgb(120, 214, 110));
        self.under_crosshair(33.0, &format!("{name} {health} / {full}"), Color32::WHITE);
    }

    pub fn bar(&self, rect: Rect, share: f32, colour: Color32) {
        self.painter.rect_filled(rect.expand(1.5), 3.0, PLATE);
        let filled = rect.with_max_x(rect.min.x + rect.width() * share.clamp(0.0, 1.0));
        self.painter.rect_filled(filled, 2.0, colour);
    }

    /// A convex polygon whose points run from 0 to 1 across a rectangle.
    pub fn polygon(&self, rect: Rect, points: &[[f32; 2]], fill: Color32) {
        let points = points.iter().map(|&point| rect.lerp_inside(Vec2::from(point))).collect();
        self.painter.add(egui::Shape::convex_polygon(points, fill, Stroke::NONE));
    }
}
