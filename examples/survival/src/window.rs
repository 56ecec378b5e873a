//! The window, with the light of the day, flames, and a gauge for hunger.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use ravelin_game::{Daylight, Frame, Play};
use survival::campfire::{fires, is_cold};
use survival::day::Clock;
use survival::hunger::{Belly, FULL};

const NIGHT: Color = Color::srgb(0.24, 0.3, 0.5);
const MOST_FLAMES: usize = 16;
const SEEN_M: f32 = 48.0;

fn main() -> std::process::ExitCode {
    ravelin_game::run_with(survival::game(), |app: &mut App| {
        app.add_systems(Startup, kindle)
            .add_systems(Update, (light, flicker).in_set(Frame::Draw))
            .add_systems(EguiPrimaryContextPass, gauge.in_set(Frame::Draw));
    })
}

fn light(play: Play, daylight: ResMut<Daylight>) {
    let light = play.session().world_state::<Clock>().light(play.session().tick());
    daylight.map_unchanged(|it| &mut it.tint).set_if_neq(NIGHT.mix(&Color::WHITE, light));
}

#[derive(Component)]
struct Flame;

fn kindle(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mesh = Mesh3d(meshes.add(Cone::new(0.24, 0.8).mesh().resolution(6)));
    let fire = StandardMaterial { unlit: true, ..Color::srgb(1.0, 0.62, 0.15).into() };
    let material = MeshMaterial3d(materials.add(fire));
    for _ in 0..MOST_FLAMES {
        commands.spawn((
            Flame,
            mesh.clone(),
            material.clone(),
            Visibility::Hidden,
            NotShadowCaster,
        ));
    }
}

fn flicker(
    play: Play,
    time: Res<Time>,
    flames: Query<(&mut Transform, &mut Visibility), With<Flame>>,
) {
    let mut fires =
        fires(play.session().scene(), play.session().body().position, SEEN_M).into_iter();
    for (mut transform, mut visibility) in flames {
        *visibility = Visibility::Hidden;
        if let Some(fire) = fires.next() {
            let height = 1.0 + 0.15 * (time.elapsed_secs() * 11.0 + fire.x).sin();
            transform.translation = Vec3::from(fire.to_array()) + Vec3::Y * (0.15 + 0.4 * height);
            (transform.scale.y, *visibility) = (height, Visibility::Visible);
        }
    }
}

fn gauge(mut contexts: EguiContexts, play: Play) -> Result {
    let (session, now) = (play.session(), play.session().tick());
    let (clock, food) = (*session.world_state::<Clock>(), session.state::<Belly>().food);
    let feeling = match food {
        0 => "Starving",
        _ if is_cold(session.scene(), clock.light(now), session.body().position) => "Cold",
        food if food < FULL / 4 => "Hungry",
        _ => "Fed",
    };
    let bar = egui::ProgressBar::new(f32::from(food) / f32::from(FULL))
        .desired_width(130.0)
        .fill(egui::Color32::from_rgb(176, 104, 36))
        .text(feeling);
    let panel = egui::Window::new("belly").title_bar(false).auto_sized().interactable(false);
    panel.anchor(egui::Align2::RIGHT_CENTER, [-12.0, -90.0]).show(contexts.ctx_mut()?, |ui| {
        let minutes = (clock.hour(now) * 60.0) as u32;
        ui.label(format!("Day {}, {:02}:{:02}", clock.day(now), minutes / 60, minutes % 60));
        ui.add(bar);
    });
    Ok(())
}
