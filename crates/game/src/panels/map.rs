//! The land that the player has seen, from above and north up: shaded terrain, water, woods, ruins
//! and buildings, with their beds and their pins.

mod chart;

use super::Layout;
use crate::base::to_bevy;
use crate::config::SettingsFile;
use crate::render::rgb;
use crate::scene::Palette;
use crate::state::{JoinMethod, Net};
use crate::ui::{ACCENT, Canvas, DIM};
use bevy::color::{ColorToPacked, Mix, Srgba};
use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, Pos2, Rect, Stroke, TextureHandle, TextureOptions, vec2,
};
use chart::{Chart, ChartFile, MOST_PINS};
use ravelin::client::Session;
use ravelin::sim::Scene;
use ravelin::sim::building::CELL_M;
use ravelin::sim::glam::Vec3;
use ravelin::sim::screens::Widget;
use ravelin::sim::world::{ChunkPos, WORLD_HALF_M};

const PIXELS: usize = 256;
const SIDE: f32 = 380.0;
const REDRAW_S: f32 = 2.0;
/// How much it takes in at each zoom.
const SIDES_M: [f32; 5] = [384.0, 1024.0, 2048.0, 4096.0, 8192.0];
const FOLLOW_S: f32 = 1.0;
/// A click this near to a pin, in points, takes that away.
const PIN_REACH: f32 = 9.0;
const UNSEEN: Color32 = Color32::from_rgb(28, 34, 46);

#[derive(Default)]
pub(super) struct MapPanel {
    picture: Option<Picture>,
    zoom: usize,
    file: Option<ChartFile>,
    follows_in_s: f32,
}

/// The land, as it was a moment ago.
struct Picture {
    texture: TextureHandle,
    /// In the north-west.
    corner: Vec3,
    side_m: f32,
    age_s: f32,
}

impl Picture {
    fn take(context: &egui::Context, session: &Session, chart: &Chart, side_m: f32) -> Self {
        // It moves in whole steps, so that its pixels do not shimmer.
        let step_m = side_m / 32.0;
        let corner = (session.body().position / step_m).round() * step_m - side_m / 2.0;
        let corner = corner.clamp(Vec3::splat(-WORLD_HALF_M), Vec3::splat(WORLD_HALF_M - side_m));
        let image = picture(session.scene(), chart, corner, side_m);
        Self {
            texture: context.load_texture("map", image, TextureOptions::NEAREST),
            corner,
            side_m,
            age_s: 0.0,
        }
    }
}

impl MapPanel {
    /// Keeps the chart up to date, whether or not the map is open.
    pub fn follow(&mut self, net: &Net, settings: &SettingsFile, seconds: f32) {
        self.follows_in_s -= seconds;
        if self.follows_in_s > 0.0 || !net.session().is_playing() {
            return;
        }
        self.follows_in_s = FOLLOW_S;
        let world = match (&net.local_server, &net.join_method) {
            (Some(server), _) => server.identity(),
            (None, JoinMethod::Account { server, .. }) => server,
            #[cfg(not(target_family = "wasm"))]
            (None, JoinMethod::Guest { .. }) => "",
        };
        let file = self.file.get_or_insert_with(|| {
            ChartFile::open(net.session(), world, |name| settings.beside(name))
        });
        file.chart.follow(net.session());
        file.save_if_changed();
    }

    pub fn show(&mut self, canvas: &Canvas, session: &Session, is_open: bool, seconds: f32) {
        let wanted_m = SIDES_M[self.zoom];
        // From further out nothing that changes can be seen, and a picture takes long to make.
        let is_stale = |picture: &Picture| {
            picture.side_m != wanted_m || self.zoom == 0 && picture.age_s > REDRAW_S
        };
        self.picture.take_if(|picture| !is_open || is_stale(picture));
        let Some(ChartFile { chart, .. }) = self.file.as_mut().filter(|_| is_open) else { return };
        let feet = session.body().position;
        let Picture { texture, corner, side_m, age_s } = self
            .picture
            .get_or_insert_with(|| Picture::take(canvas.painter.ctx(), session, chart, wanted_m));
        *age_s += seconds;
        let layout = Layout::open(canvas, "Map", [SIDE + 32.0, SIDE + 84.0]);
        layout.text([16.0, SIDE + 56.0], "Click to set a pin, or to take one away", 11.0, DIM);
        let [nearer, further] = [("+", 54.0), ("-", 22.0)].map(|(sign, from_right)| {
            let rect = layout.rect([SIDE + 10.0 - from_right, SIDE + 50.0], [28.0, 24.0]);
            let is_clicked = layout.button(rect, false);
            canvas.text(rect.center(), Align2::CENTER_CENTER, sign, 16.0, Color32::WHITE);
            is_clicked
        });
        let wheel = canvas.painter.ctx().input(|input| {
            let turn = |event: &egui::Event| {
                if let egui::Event::MouseWheel { delta, .. } = event { delta.y } else { 0.0 }
            };
            input.events.iter().map(turn).sum::<f32>() * f32::from(*age_s > 0.15)
        });
        let steps = isize::from(further || wheel < 0.0) - isize::from(nearer || wheel > 0.0);
        self.zoom = self.zoom.saturating_add_signed(steps).min(SIDES_M.len() - 1);
        layout.text(
            [90.0, 17.0],
            &format!(
                "{:.0} {}, {:.0} {} · {side_m:.0} m across · north is up",
                feet.x.abs(),
                if feet.x < 0.0 { "west" } else { "east" },
                feet.z.abs(),
                if feet.z < 0.0 { "north" } else { "south" }
            ),
            12.0,
            DIM,
        );
        let rect = layout.rect([16.0, 42.0], [SIDE; 2]);
        canvas.painter.image(
            texture.id(),
            rect,
            Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
            Color32::WHITE,
        );
        // What is off the map is shown at its edge.
        let place = |point: Vec3| {
            rect.shrink(5.0)
                .clamp(rect.lerp_inside(vec2(point.x - corner.x, point.z - corner.z) / *side_m))
        };
        let label = |point, text: &str, colour| {
            canvas.painter.circle_filled(place(point), 3.0, colour);
            canvas.text(place(point) + vec2(0.0, 4.0), Align2::CENTER_TOP, text, 10.0, colour);
        };
        label(Vec3::ZERO, "Start", Color32::WHITE);
        if layout.clicked && rect.contains(layout.pointer) {
            let is_clicked =
                |&pin: &[i32; 2]| place(chart::point(pin)).distance(layout.pointer) < PIN_REACH;
            let inside_m = (layout.pointer - rect.min) / SIDE * *side_m;
            match chart.pins.iter().position(is_clicked) {
                Some(index) => _ = chart.pins.remove(index),
                None => chart
                    .pins
                    .push([(corner.x + inside_m.x) as i32, (corner.z + inside_m.y) as i32]),
            }
            chart.pins.drain(..chart.pins.len().saturating_sub(MOST_PINS));
        }
        for (number, &pin) in (1..).zip(&chart.pins) {
            label(chart::point(pin), &format!("Pin {number}"), ACCENT);
        }
        for &bed in &chart.beds {
            label(chart::point(bed), "Bed", Color32::from_rgb(255, 170, 190));
        }
        for (_, widget) in session.widgets() {
            if let &Widget::Marker { label: ref text, position, colour: [red, green, blue] } =
                widget
            {
                label(position, text, Color32::from_rgb(red, green, blue));
            }
        }
        let to_map =
            |point: Vec3| rect.lerp_inside(vec2(point.x - corner.x, point.z - corner.z) / *side_m);
        draw_walls(&canvas.painter.with_clip_rect(rect), session, to_map);
        for monster in session.others().filter(|other| other.monster.is_some() && !other.dead) {
            canvas.painter.circle(
                place(monster.position),
                2.0,
                Color32::from_rgb(232, 72, 56),
                Stroke::new(1.0, Color32::BLACK),
            );
        }
        for ally in session.party() {
            if let Some(at) = ally.position {
                label(at.as_vec3(), ally.name.as_str(), Color32::from_rgb(130, 235, 200));
            }
        }
        let yaw = session.controls().look.yaw.radians();
        let point = |(turn, length): (f32, f32)| {
            place(feet) + vec2((yaw + turn).sin(), -(yaw + turn).cos()) * length
        };
        let arrow = [(0.0, 9.0), (2.5, 6.0), (-2.5, 6.0)].map(point).into();
        canvas.painter.add(egui::Shape::convex_polygon(
            arrow,
            ACCENT,
            Stroke::new(1.0, Color32::BLACK),
        ));
    }
}

/// The edges of the zones that the game shows as walls, such as a storm's.
fn draw_walls(painter: &egui::Painter, session: &Session, to_map: impl Fn(Vec3) -> Pos2) {
    for (_, widget) in session.widgets() {
        let &Widget::Wall { ref zone, colour: [red, green, blue] } = widget else { continue };
        let Some(area) = session.zones().area(zone) else { continue };
        let (half_m, is_round) = area.outline();
        let half = Vec3::new(half_m.x, 0.0, half_m.y);
        let bounds = Rect::from_min_max(to_map(area.centre() - half), to_map(area.centre() + half));
        let stroke = Stroke::new(2.0, Color32::from_rgb(red, green, blue));
        if is_round {
            painter.circle_stroke(bounds.center(), bounds.width() / 2.0, stroke);
        } else {
            painter.rect_stroke(bounds, 0.0, stroke, egui::StrokeKind::Middle);
        }
    }
}

fn picture(scene: Scene, chart: &Chart, corner: Vec3, side_m: f32) -> ColorImage {
    let (world, seen, step_m) = (scene.world(), chart.seen(), side_m / PIXELS as f32);
    let first = bevy::math::ivec2(corner.x as i32, corner.z as i32);
    let palette =
        Palette::with_step(world.generator(), first, side_m as i32, (side_m as i32 / 96).max(8));
    let is_seen = |point: Vec3| seen.contains(&ChunkPos::of_point(point));
    let point = |index: usize| {
        corner + Vec3::new((index % PIXELS) as f32, 0.0, (index / PIXELS) as f32) * step_m
    };
    // A pixel's slope needs its neighbours to the west and the north.
    let is_needed =
        |at: Vec3| is_seen(at) || is_seen(at + Vec3::X * step_m) || is_seen(at + Vec3::Z * step_m);
    let height_m = |at: Vec3| if is_needed(at) { world.ground(at.x, at.z) } else { 0.0 };
    let heights = Vec::from_iter((0..PIXELS * PIXELS).map(point).map(height_m));
    let pixel = |index: usize| {
        if !is_seen(point(index)) {
            return UNSEEN;
        }
        let rise = |back: usize| (heights[index] - heights[index.saturating_sub(back)]) / step_m;
        let slope = if index < PIXELS || index.is_multiple_of(PIXELS) {
            [0.0; 2]
        } else {
            [rise(1), rise(PIXELS)]
        };
        let at = point(index).with_y(heights[index]);
        let normal = bevy::math::vec3(-slope[0], 1.0, -slope[1]).normalize();
        let moved_m =
            f32::from(world.vertex_cm(at.x.round() as i32, at.z.round() as i32).1) / 100.0;
        let lit = palette.colour(to_bevy(at), normal, moved_m)
            * (0.9 + 1.1 * (slope[0] + slope[1])).clamp(0.35, 1.6);
        let lit = match world.water_m().map(|water_m| water_m - at.y) {
            Some(depth_m @ 0.0..) => rgb(0x4fa8b8).mix(&rgb(0x1f4f86), (depth_m / 8.0).min(1.0)),
            _ => lit,
        };
        let [red, green, blue] = Srgba::from(lit).to_u8_array_no_alpha();
        Color32::from_rgb(red, green, blue)
    };
    let mut image = ColorImage::new([PIXELS; 2], (0..PIXELS * PIXELS).map(pixel).collect());
    if side_m > SIDES_M[0] {
        return image;
    }
    let mut fill = |min: Vec3, max: Vec3, [red, green, blue]: [u8; 3]| {
        if !is_seen(min) {
            return;
        }
        let [low, high] = [min, max].map(|point| ((point - corner) / step_m).round().as_ivec3());
        let inside = |from: i32, to: i32| {
            from.max(0) as usize..to.max(from + 1).clamp(0, PIXELS as i32) as usize
        };
        for z in inside(low.z, high.z) {
            for x in inside(low.x, high.x) {
                image[(x, z)] = Color32::from_rgb(red, green, blue);
            }
        }
    };
    for scenery in
        scene.scenery_near(corner, corner + side_m).filter(|scenery| scenery.kind.is_solid())
    {
        fill(
            scenery.level - 1.5,
            scenery.level + 1.5,
            scenery.kind.colour.0.map(|channel| channel / 4 * 3),
        );
    }
    for placed in scene.props() {
        fill(placed.bounds[0], placed.bounds[1], [235, 230, 220]);
    }
    let mut pieces: Vec<_> = scene.pieces().collect();
    pieces.sort_by_key(|(slot, _)| slot.cell.y);
    for (slot, piece) in pieces {
        // A wall's centre is on its cell's side, so this makes it a line.
        let half = (slot.centre() - slot.origin()).min(CELL_M / 2.0);
        fill(slot.centre() - half, slot.centre() + half, scene.content()[piece.material].colour.0);
    }
    image
}
