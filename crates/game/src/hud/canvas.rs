//! Drawing in units of a 540th of the window's height, from its corners, edges or middle.

use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};

pub(super) const PLATE: Color32 = Color32::from_rgba_premultiplied(10, 16, 28, 170);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(255, 214, 80);

pub(crate) struct Canvas {
    pub painter: Painter,
    pub unit: f32,
    screen: Rect,
}

impl Canvas {
    pub fn new(context: &egui::Context) -> Self {
        let screen = context.content_rect();
        let unit = (screen.height() / 540.0).min(screen.width() / 900.0);
        Self { painter: context.layer_painter(egui::LayerId::background()), unit, screen }
    }

    pub fn at(&self, anchor: Align2, x: f32, y: f32) -> Pos2 {
        anchor.pos_in_rect(&self.screen) + vec2(x, y) * self.unit
    }

    /// A rectangle whose top left corner is at `x`, `y` from an anchor.
    pub fn rect(&self, anchor: Align2, [x, y]: [f32; 2], size: [f32; 2]) -> Rect {
        Rect::from_min_size(self.at(anchor, x, y), Vec2::from(size) * self.unit)
    }

    /// With a shadow, so that it reads on sky and on ground.
    pub fn text(&self, at: Pos2, align: Align2, text: &str, size: f32, colour: Color32) {
        let font = FontId::proportional(size * self.unit);
        let shadow = Color32::from_black_alpha(colour.a() / 4 * 3);
        self.painter.text(at + Vec2::splat(self.unit), align, text, font.clone(), shadow);
        self.painter.text(at, align, text, font, colour);
    }

    pub fn plate(&self, rect: Rect, selected: bool) {
        let stroke = if selected { Stroke::new(2.0 * self.unit, ACCENT) } else { Stroke::NONE };
        self.painter.rect(rect, 4.0 * self.unit, PLATE, stroke, egui::StrokeKind::Inside);
    }

    /// A ground for slots or text, which hides most of what is behind it.
    pub fn panel(&self, rect: Rect) {
        self.painter.rect_filled(
            rect,
            6.0 * self.unit,
            Color32::from_rgba_unmultiplied(34, 46, 68, 240),
        );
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
        self.painter.rect_filled(rect.expand(1.5 * self.unit), 3.0 * self.unit, PLATE);
        let filled = rect.with_max_x(rect.min.x + rect.width() * share.clamp(0.0, 1.0));
        self.painter.rect_filled(filled, 2.0 * self.unit, colour);
    }

    /// A convex polygon whose points run from 0 to 1 across a rectangle.
    pub fn polygon(&self, rect: Rect, points: &[[f32; 2]], fill: Color32) {
        let points = points.iter().map(|&point| rect.lerp_inside(Vec2::from(point))).collect();
        self.painter.add(egui::Shape::convex_polygon(points, fill, Stroke::NONE));
    }
}
