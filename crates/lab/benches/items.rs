//! What idle items cost: the server's tick and memory, a join's bytes, and finding one.

mod allocator;

use ravelin_lab::Lab;
use ravelin_sim::glam::Vec3;
use ravelin_sim::{Look, Ray, Rng, sandbox};
use std::hint::black_box;
use std::time::Instant;

/// Twenty players walk among the items.
fn world(scatter: &str) -> Lab {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run(&format!("{scatter}\nwait 0\nlink 60 0 0\nbots 20 128 walk\nwait 30\nreport\nexpect bots.in_sync == 20")).unwrap();
    lab
}

fn pick_ns(lab: &Lab) -> f64 {
    let mut rng = Rng::new(1);
    let mut ray = || {
        let eye = Vec3::new(rng.between(-100.0, 100.0), 1.6, rng.between(-100.0, 100.0));
        Ray::new(eye, Look::from_radians(rng.between(0.0, 6.3), rng.between(-1.0, -0.2)))
    };
    let rays: Vec<Ray> = (0..100_000).map(|_| ray()).collect();
    let started = Instant::now();
    rays.iter().for_each(|&ray| _ = black_box(lab.realm().scene().pick_item(ray, 4.0)));
    started.elapsed().as_secs_f64() * 1e9 / rays.len() as f64
}

fn main() {
    let mut worlds = [
        ("Empty", ""),
        ("50,000 in a 256 m square", "scatter apple 50000 256"),
        ("1,000,000 at that density", "scatter apple 1000000 1145"),
        ("1,000,000 over the whole world", "scatter apple 1000000 8192"),
    ]
    .map(|(name, scatter)| (name, world(scatter), Vec::new()));
    // In turns, so that the machine's moods fall on all alike.
    for _ in 0..9 {
        for (.., lab, ticks_ms) in &mut worlds {
            ticks_ms.push(lab.run("wait 5\nreport").unwrap()["tick_ms"]["mean"].as_f64().unwrap());
        }
    }
    println!(
        "| Items | Mean tick, µs | Server bytes an item | Finding one, ns |\n|---|---|---|---|"
    );
    for (name, lab, ticks_ms) in &mut worlds {
        ticks_ms.sort_by(f64::total_cmp);
        // Those that nobody is near have been unloaded, and take no memory.
        let loaded = lab.realm().scene().items().count();
        let chunks = lab.realm().world().chunks().filter(|it| !it.items().is_empty());
        let bytes: usize = chunks.map(|it| it.items().memory_bytes() + size_of_val(it)).sum();
        let each = bytes as f64 / loaded.max(1) as f64;
        println!("| {name} | {:.0} | {each:.1} | {:.0} |", ticks_ms[4] * 1e3, pick_ns(lab));
    }

    let kinds: Vec<String> =
        sandbox().content().item_types().map(|(_, it)| it.id.clone()).take(25).collect();
    for kinds in [&kinds[..1], &kinds] {
        let scatter: String =
            kinds.iter().map(|id| format!("scatter {id} {} 256\n", 50_000 / kinds.len())).collect();
        let join = "link 60 0 0\njoin ann 0 0\nwait 8\nreport\nexpect players.ann.in_sync == true";
        let report = Lab::flat(sandbox(), 1).run(&format!("{scatter}wait 2\n{join}")).unwrap();
        let bytes = report["players"]["ann"]["world_bytes"].as_f64().unwrap();
        println!(
            "Joining among 50,000 items of {} types: {:.2} bytes an item",
            kinds.len(),
            bytes / 5e4
        );
    }
}
