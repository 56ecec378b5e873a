//! The server's tick with 10,000 bullets in flight over a town, and what a viewer is sent meanwhile.

mod allocator;

use ravelin_lab::Lab;
use ravelin_sim::glam::Vec3;
use ravelin_sim::weapons::{Attack, Moment};
use ravelin_sim::{ActionId, InputNumber, Look, Ray, sandbox};

const BULLETS: usize = 10_000;

/// Tops the bullets up, from random places in the town and at some heights.
fn refill(lab: &mut Lab, heights_m: [f32; 2]) {
    lab.server().order(move |realm| {
        let (by, item) =
            (realm.named("gunner").unwrap().0, realm.content().item_id("sniper_rifle").unwrap());
        for _ in realm.projectiles()..BULLETS {
            let rng = realm.rng();
            let origin = Vec3::new(
                rng.between(-300.0, 300.0),
                rng.between(heights_m[0], heights_m[1]),
                rng.between(-300.0, 300.0),
            );
            let ray =
                Ray::new(origin, Look::from_radians(rng.between(0.0, 6.3), rng.between(0.0, 0.02)));
            realm.attack(
                by,
                ActionId { input: InputNumber(0), index: 0 },
                "fire",
                &Attack::Shot(item, vec![ray], Moment::LATEST),
            );
        }
        Ok(())
    });
}

fn main() {
    println!(
        "| Bullets | Median tick, ms | Impacts a tick | Bytes to a viewer a tick |\n|---|---|---|---|"
    );
    for (name, heights_m) in [
        ("None", None),
        ("Above the roofs", Some([13.0, 30.0])),
        ("At any height up to 30 m", Some([1.0, 30.0])),
        ("Down the streets", Some([1.0, 8.0])),
    ] {
        // 400 blocks of 3 by 3 cells and 2 to 4 storeys, over 640 m.
        let block = |it: i32| {
            format!(
                "fill {} 0 {} 3 {} 3 --material metal\n",
                it % 20 * 8 - 80,
                it / 20 * 8 - 80,
                2 + it % 3
            )
        };
        let mut lab = Lab::flat(sandbox(), 1);
        let people = "join gunner 4000 4000\njoin viewer 18 18\nwait 3\ninvulnerable viewer";
        lab.run(&format!("{}{people}", (0..400).map(block).collect::<String>())).unwrap();
        let (mut ticks_ms, mut ended, mut bytes) = (Vec::new(), 0, 0);
        for _ in 0..9 {
            heights_m.into_iter().for_each(|heights_m| refill(&mut lab, heights_m));
            let before = lab.run("wait 0.1\nreport").unwrap()["projectiles"].as_u64().unwrap();
            heights_m.into_iter().for_each(|heights_m| refill(&mut lab, heights_m));
            lab.run("wait 0\nreport").unwrap();
            let flying = lab.realm().projectiles().max(before as usize);
            let report = lab.run("wait 0.034\nreport").unwrap();
            ticks_ms.push(report["tick_ms"]["mean"].as_f64().unwrap());
            ended += flying - lab.realm().projectiles();
            bytes += report["players"]["viewer"]["bytes_down"].as_u64().unwrap();
        }
        ticks_ms.sort_by(f64::total_cmp);
        println!("| {name} | {:.2} | {} | {} |", ticks_ms[4], ended / 18, bytes / 18);
    }
}
