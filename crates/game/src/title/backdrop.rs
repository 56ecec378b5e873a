//! Hills, a fort and the game's name, behind the title screen.

use crate::hud::Canvas;
use bevy_egui::egui::{Align2, Color32, Context, Mesh, Rect, pos2};

const STEPS: u16 = 24;

pub(super) fn paint(context: &Context) {
    let (canvas, screen) = (Canvas::new(context), context.content_rect());
    band(
        &canvas,
        screen,
        |_| 0.0,
        [Color32::from_rgb(86, 150, 232), Color32::from_rgb(255, 244, 222)],
    );
    let ridge = |level: f32, phase: f32| {
        move |x: f32| level + 0.05 * (x * 7.0 + phase).sin() + 0.02 * (x * 19.0 + phase * 3.0).sin()
    };
    band(&canvas, screen, ridge(0.58, 1.0), [Color32::from_rgb(138, 178, 190); 2]);
    let walls = [
        [0.1, 0.46, 0.14, 0.8],
        [0.14, 0.53, 0.22, 0.8],
        [0.22, 0.49, 0.25, 0.8],
        [0.1, 0.44, 0.11, 0.5],
        [0.13, 0.44, 0.14, 0.5],
    ];
    for [left, top, right, bottom] in walls {
        canvas.polygon(
            screen,
            &[[left, top], [right, top], [right, bottom], [left, bottom]],
            Color32::from_rgb(104, 122, 134),
        );
    }
    band(
        &canvas,
        screen,
        ridge(0.7, 3.2),
        [Color32::from_rgb(104, 164, 96), Color32::from_rgb(70, 130, 74)],
    );
    for (x, y) in [(0.74, 0.74), (0.8, 0.78), (0.86, 0.73), (0.93, 0.79), (0.05, 0.82)] {
        canvas.polygon(
            screen,
            &[[x, y - 0.17], [x + 0.028, y], [x - 0.028, y]],
            Color32::from_rgb(40, 104, 70),
        );
    }
    band(
        &canvas,
        screen,
        ridge(0.85, 5.0),
        [Color32::from_rgb(84, 148, 66), Color32::from_rgb(52, 108, 52)],
    );
    canvas.text(
        screen.lerp_inside([0.5, 0.16]),
        Align2::CENTER_CENTER,
        "R A V E L I N",
        58.0,
        Color32::WHITE,
    );
}

/// Everything below a line, shaded from one colour there to another at the bottom.
fn band(canvas: &Canvas, screen: Rect, line: impl Fn(f32) -> f32, [top, bottom]: [Color32; 2]) {
    let mut mesh = Mesh::default();
    for step in 0..=STEPS {
        let (x, at) = (f32::from(step) / f32::from(STEPS), 2 * u32::from(step));
        let above = screen.lerp_inside([x, line(x)]);
        mesh.colored_vertex(above, top);
        mesh.colored_vertex(pos2(above.x, screen.bottom()), bottom);
        if step > 0 {
            mesh.indices.extend([at - 2, at - 1, at, at, at - 1, at + 1]);
        }
    }
    canvas.painter.add(mesh);
}
