//! Crowds of fighters. Name rows to run only those: `crowd`, `sparse`, `thousand` and `crush`.

use ravelin_lab::Lab;
use ravelin_sim::sandbox;

/// As `ravelin` has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SECONDS: f64 = 20.0;

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    println!(
        "| Fighters | Mean tick | p99 tick | Worst | Replication | Down to each | Near, far updates |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (name, label, setup) in [
        (
            "crowd",
            "100 in 128 m, among 50,000 items",
            "scatter apple 50000 256\nbots 100 128 fight",
        ),
        ("sparse", "100 in 1,265 m", "bots 100 1265 fight"),
        ("thousand", "1,000 in 4,000 m", "bots 1000 4000 fight"),
        ("crush", "500 in 128 m", "bots 500 128 fight"),
    ] {
        if !wanted.is_empty() && !wanted.iter().any(|it| it == name) {
            continue;
        }
        let mut lab = Lab::flat(sandbox(), 1);
        let report = lab
            .run(&format!("link 60 10 1\n{setup}\nwait 10\nreport\nwait {SECONDS}\nreport"))
            .unwrap();
        let figure = |part: &str, key: &str| report[part][key].as_f64().unwrap();
        assert!(
            figure("bots", "mismatches") == 0.0
                && figure("bots", "shots") > 35.0 * figure("bots", "count")
        );
        let [mean, p99, max] = ["mean", "p99", "max"].map(|key| figure("tick_ms", key));
        let [bytes, near, far] = ["bytes_down", "near_hz", "far_hz"].map(|key| figure("bots", key));
        println!(
            "| {label} | {mean:.2} ms | {p99:.2} ms | {max:.1} ms | {:.2} ms | {:.1} KB/s | {near:.1}, {far:.1} Hz |",
            figure("replicate_ms", "mean"),
            bytes / SECONDS / 1000.0,
        );
    }
}
