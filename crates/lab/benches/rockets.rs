//! The server's ticks after 100 rockets land in one, on a town of pieces, ruins and field works.

mod allocator;

use ravelin_lab::Lab;
use ravelin_sim::glam::Vec3;
use ravelin_sim::props::Placed;
use ravelin_sim::weapons::{Attack, Moment};
use ravelin_sim::{ActionId, InputNumber, Ray, sandbox};

/// 100 plots of 16 m. Every third is a ruin, and the rest are three storeys behind sandbags.
fn town() -> String {
    let plot = |index: i32| {
        let (x, z) = (index % 10 * 4 - 20, index / 10 * 4 - 20);
        match index % 3 {
            0 => format!("ruin keep {} {}\n", x * 4 + 6, z * 4 + 6),
            _ => format!("fill {x} 0 {z} 3 3 3\nprop sandbags {} {}\n", x * 4 + 8, z * 4 + 14),
        }
    };
    (0..100).map(plot).collect()
}

fn main() {
    println!(
        "| Run | Pieces lost | Bodies made | Worst tick, ms | Mean of the first second, ms | Seconds until all rests |"
    );
    println!("|---|---|---|---|---|---|");
    for seed in 1..=5 {
        let mut lab = Lab::flat(sandbox(), seed);
        let viewers: String =
            (0..10).map(|it| format!("join p{it} {} 100\n", it * 10 - 50)).collect();
        let before = lab.run(&format!("{}{viewers}wait 4\nreport", town())).unwrap();
        lab.server().order(|realm| {
            let (by, item) =
                (realm.named("p0").unwrap().0, realm.content().item_id("rocket_launcher").unwrap());
            for index in 0..100 {
                // Just outside each plot's south wall, and low enough to land in this tick.
                let south_m = if index % 3 == 0 { 10.0 } else { 12.6 };
                let x = (index % 10 * 16 - 80) as f32 + realm.rng().between(3.0, 9.0);
                let origin = Vec3::new(x, 0.5, (index / 10 * 16 - 80) as f32 + south_m);
                let shot = Attack::Shot(
                    item,
                    vec![Ray { origin, direction: Vec3::NEG_Y }],
                    Moment::LATEST,
                );
                realm.attack(by, ActionId { input: InputNumber(0), index: 0 }, "fire", &shot);
            }
            Ok(())
        });
        lab.tick();
        assert_eq!(lab.realm().projectiles(), 0, "all landed in one tick");
        let mut seconds = vec![lab.run("wait 1\nreport").unwrap()];
        while seconds[seconds.len() - 1]["moving"] != 0 {
            seconds.push(lab.run("wait 1\nreport").unwrap());
        }
        let after = &seconds[seconds.len() - 1];
        let is_debris = |it: &&Placed| !it.prop.rooted && !it.prop.fragments.is_whole();
        println!(
            "| {seed} | {} | {} | {:.1} | {:.1} | {} |",
            before["pieces"].as_u64().unwrap() - after["pieces"].as_u64().unwrap(),
            lab.realm().scene().props().filter(is_debris).count(),
            seconds.iter().map(|it| it["tick_ms"]["max"].as_f64().unwrap()).fold(0.0, f64::max),
            seconds[0]["tick_ms"]["mean"].as_f64().unwrap(),
            seconds.len(),
        );
    }
}
