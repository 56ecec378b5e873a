//! What 100 driven vehicles cost the server, beside 100 walkers.

mod allocator;

use ravelin_lab::Lab;
use ravelin_sim::content::ContentFile;
use ravelin_sim::sandbox;

const COUNT: usize = 100;
const APART_M: usize = 30;
const ROUNDS: usize = 3;

/// The mean tick in milliseconds, and the mean speed, of players who go round in circles.
fn measure(vehicle: Option<&str>) -> (f64, f32) {
    let mut game = sandbox();
    // So that all are still going at the end.
    let sturdy = "monsters.dens_percent = 0\nvehicle.buggy.health = 60000\ncombat.pvp = false";
    game.add_content([ContentFile::new("bench", sturdy)]).unwrap();
    let mut lab = Lab::rolling(game, 1);
    let for_each = |line: &dyn Fn(usize, usize, usize) -> String| -> String {
        (0..COUNT)
            .map(|index| line(index, index % 10 * APART_M, index / 10 * APART_M) + "\n")
            .collect()
    };
    lab.run(&format!(
        "link 60 10 1\n{}wait 6",
        for_each(&|index, x, z| format!("join p{index} {x} {z}"))
    ))
    .unwrap();
    if let Some(vehicle) = vehicle {
        lab.run(&(for_each(&|_, x, z| format!("vehicle {vehicle} {} {z}", x + 3)) + "wait 4"))
            .unwrap();
        lab.run(
            &(for_each(&|index, _, _| format!("as p{index} look 0 80\nas p{index} use"))
                + "wait 1"),
        )
        .unwrap();
    }
    let drivers =
        lab.realm().characters().filter(|(_, character)| character.body.drive().is_some());
    assert_eq!(drivers.count(), vehicle.map_or(0, |_| COUNT));

    lab.run("report").unwrap();
    let mut speeds = Vec::new();
    for second in 0..20 {
        let (x, z) = (second as f32).sin_cos();
        // Backing off now and then frees those that have met a tree.
        let throttle = if second % 5 == 4 { -1 } else { 1 };
        let go =
            |index, _, _| format!("as p{index} move {x} {z}\nas p{index} drive {throttle} 0.6");
        lab.run(&(for_each(&go) + "wait 1")).unwrap();
        speeds.extend(
            lab.realm().characters().map(|(_, character)| character.body.velocity.length()),
        );
    }
    let report = lab.run("report").unwrap();
    (report["tick_ms"]["mean"].as_f64().unwrap(), speeds.iter().sum::<f32>() / speeds.len() as f32)
}

fn main() {
    println!("| 100 players | Mean speed | Mean tick | Over walkers |\n|---|---|---|---|");
    let rows = [
        ("Walking", None),
        ("In carts", Some("cart")),
        ("In buggies", Some("buggy")),
        ("In tanks", Some("tank")),
    ];
    // In turn, so that the machine's drift touches each row alike.
    let mut least = [(f64::MAX, 0.0); 4];
    for _ in 0..ROUNDS {
        for (least, (_, vehicle)) in least.iter_mut().zip(rows) {
            let (tick_ms, speed_mps) = measure(vehicle);
            *least = (tick_ms.min(least.0), speed_mps);
        }
    }
    for ((label, _), (tick_ms, speed_mps)) in rows.into_iter().zip(least) {
        println!(
            "| {label} | {speed_mps:.1} m/s | {tick_ms:.2} ms | {:.2} |",
            tick_ms / least[0].0
        );
    }
}
