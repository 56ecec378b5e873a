//! One second of replication for 100 players who walk in a 128 m square: ours among 50,000 items,
//! and bevy_replicon's with none, and with as many if `--items` is given.

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::ServerTestAppExt;
use ravelin_lab::Lab;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

const PLAYERS: u32 = 100;
const PEER_HZ: u32 = 30;

/// In 128ths of a metre, as ours is.
#[derive(Component, Serialize, Deserialize)]
struct Position([i32; 3]);

#[derive(Component, Serialize, Deserialize)]
struct Yaw(u16);

#[derive(Component, Serialize, Deserialize)]
struct Item(u16);

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        StatesPlugin,
        RepliconPlugins.set(ServerPlugin::new(PostUpdate)),
    ))
    .replicate::<Position>()
    .replicate::<Yaw>()
    .replicate::<Item>()
    .finish();
    app
}

/// The mean time of the server's update alone, with clients that acknowledge everything.
fn peer(items: i32, updates: u32) -> Duration {
    let (mut server, mut clients) = (app(), Vec::from_iter((0..PLAYERS).map(|_| app())));
    clients.iter_mut().for_each(|it| server.connect_client(it));
    let world = server.world_mut();
    let walkers = Vec::from_iter(
        (0..PLAYERS).map(|_| world.spawn((Replicated, Position([0; 3]), Yaw(0))).id()),
    );
    (0..items).for_each(|it| {
        _ = world.spawn((Replicated, Position([it % 256 * 128, 0, it / 256 * 128]), Item(1)))
    });
    let (warm_up, mut total) = (3, Duration::ZERO);
    for update in 0..warm_up + updates {
        for (number, &walker) in (0..).zip(&walkers) {
            let (angle, radius) =
                (number as f32 + update as f32 / 300.0, (10 + number / 2) as f32 * 128.0);
            let position =
                Position([(angle.cos() * radius) as i32, 0, (angle.sin() * radius) as i32]);
            server
                .world_mut()
                .entity_mut(walker)
                .insert((position, Yaw((angle * 10_430.0) as u32 as u16)));
        }
        let began = Instant::now();
        server.update();
        total += if update < warm_up { Duration::ZERO } else { began.elapsed() };
        for client in &mut clients {
            server.exchange_with_client(client);
            client.update();
            server.exchange_with_client(client);
        }
    }
    let [sent, seen] = [server.world_mut(), clients[0].world_mut()].map(|world| {
        world.query::<&Position>().iter(world).map(|it| i64::from(it.0[0]).abs()).sum::<i64>()
    });
    assert_eq!(sent, seen, "its clients are up to date");
    total / updates
}

/// Milliseconds of replication, and of whole ticks, in a second.
fn ours() -> [f64; 2] {
    let mut lab = Lab::flat(ravelin_sim::sandbox(), 1);
    let script = "link 60 10 1\nscatter apple 50000 256\nbots 100 128 walk\nwait 10\nreport\nwait 20\nreport";
    let report =
        lab.run(&format!("{script}\nexpect bots.near_hz >= 28\nexpect bots.far_hz >= 9")).unwrap();
    ["replicate_ms", "tick_ms"].map(|it| report[it]["mean"].as_f64().unwrap() * 60.0)
}

fn main() {
    let second_ms = |update: Duration| (update * PEER_HZ).as_secs_f64() * 1000.0;
    println!(
        "| Round | Our replication | Our whole ticks | The peer, no items | Ratio |\n|---|---|---|---|---|"
    );
    for round in 1..=3 {
        let ([ours, whole], theirs) = (ours(), second_ms(peer(0, 10 * PEER_HZ)));
        println!(
            "| {round} | {ours:.1} ms | {whole:.1} ms | {theirs:.1} ms | {:.3} |",
            ours / theirs
        );
    }
    if std::env::args().any(|it| it == "--items") {
        println!("The peer among 50,000 items: {:.0} ms", second_ms(peer(50_000, 5)));
    }
}
