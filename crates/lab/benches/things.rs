//! What 100,000 growing crops add to a tick, and what resetting a match of 100 costs.

mod allocator;

use ravelin_lab::Lab;
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::sandbox;

const CROPS: u32 = 100_000;
/// Within the view of one player, so that all of them stay loaded.
const ROW: u32 = 320;

fn main() {
    println!(
        "| 100,000 placed items | Mean tick, ms | p99, ms | Ripe after 20 s |\n|---|---|---|---|"
    );
    for (name, stages) in [
        ("With no stages", ""),
        ("Growing, none due", r#"stages = [{ id = "seed", lasts_s = 3600 }, { id = "ripe" }]"#),
        (
            "Growing, all due within the 20 s",
            r#"stages = [{ id = "seed", lasts_s = 22 }, { id = "ripe" }]"#,
        ),
    ] {
        crops(name, stages);
    }
    println!(
        "\n| A match of 100 | Pieces | The tick of the reset, ms | The next 120 ticks beyond a usual tick, ms |\n|---|---|---|---|"
    );
    reset();
}

fn lab_with(content: &str, is_flat: bool) -> Lab {
    let mut game = sandbox();
    game.add_content([ContentFile::new("bench", content)]).unwrap();
    if is_flat { Lab::flat(game, 1) } else { Lab::rolling(game, 1) }
}

fn crops(name: &str, stages: &str) {
    let mut lab = lab_with(&format!("[item.wheat]\nextends = \"fibre\"\n{stages}"), true);
    lab.run("join ann 0 0\nwait 1").unwrap();
    // Sown over 10 s.
    for batch in 0..600 {
        lab.server().order(move |realm| {
            (batch * CROPS / 600..(batch + 1) * CROPS / 600).try_for_each(|number| {
                let [x, z] = [number % ROW, number / ROW].map(|at| (at as f32 - 160.0) * 0.7);
                realm.place_item("wheat", Vec3::new(x, 0.0, z), 0.0).map(drop)
            })
        });
        lab.tick();
    }
    lab.run("wait 8\nreport").unwrap();
    let report = lab.run("wait 20\nreport").unwrap();
    assert_eq!(report["items"]["wheat"], CROPS);
    let ripe = report["things"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|thing| thing["stage"] == "ripe")
        .count();
    let figure = |name: &str| report["tick_ms"][name].as_f64().unwrap();
    println!("| {name} | {:.3} | {:.3} | {ripe} |", figure("mean"), figure("p99"));
}

fn reset() {
    let mut lab = lab_with("world.disposable = true", false);
    let craters = String::from_iter(
        (0..400).map(|at| format!("crater {} {} 4 1\n", at % 20 * 50 - 500, at / 20 * 50 - 500)),
    );
    lab.run(&format!(
        "link 60 10 1\nbots 100 1000 fight\nscatter apple 50000 1000\n{craters}wait 120"
    ))
    .unwrap();
    let pieces = lab.realm().scene().pieces().count();
    let time_ms = |lab: &mut Lab, ticks: u32| {
        let times = (0..ticks).map(|_| {
            lab.tick();
            lab.last_tick_time().as_secs_f64() * 1000.0
        });
        times.sum::<f64>()
    };
    let usual_ms = time_ms(&mut lab, 120);
    lab.server().order(|realm| realm.reset());
    let (reset_ms, after_ms) = (time_ms(&mut lab, 1), time_ms(&mut lab, 120));
    let report =
        lab.run("wait 3\nreport\nexpect bots.count == 100\nexpect bots.mismatches == 0").unwrap();
    assert!(report["items"]["apple"].is_null());
    println!(
        "| Fighting over 1 km for 2 minutes | {pieces} | {reset_ms:.1} | {:.1} |",
        after_ms - usual_ms
    );
}
