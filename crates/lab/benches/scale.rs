//! Crowds of fighters, beside bare QUIC. Name rows to run only those: `crowd`, `sparse`, `thousand`,
//! `crush` and `battle`. With `--threads=N` the server has that many threads.

mod allocator;
mod yardstick;

use ravelin_lab::Lab;
use ravelin_server::Settings;
use ravelin_sim::sandbox;

const SECONDS: f64 = 20.0;

const ROWS: [(&str, &str, &str); 5] = [
    ("crowd", "100 in 128 m, among 50,000 items", "scatter apple 50000 256\nbots 100 128 fight"),
    ("sparse", "100 in 1,265 m", "bots 100 1265 fight"),
    ("thousand", "1,000 in 4,000 m", "bots 1000 4000 fight"),
    ("crush", "500 in 128 m", "bots 500 128 fight"),
    ("battle", "1,200 in 256 m", "bots 1200 256 fight"),
];

fn main() {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let threads = std::env::args().find_map(|word| word.strip_prefix("--threads=")?.parse().ok());
    println!(
        "| Fighters | Mean tick | p99 tick | Yardstick | p99 over it | Replication | Serial | Down to each | Near, far updates |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for (name, label, setup) in ROWS {
        if !wanted.is_empty() && !wanted.iter().any(|word| word == name) {
            continue;
        }
        let mut settings = Settings::flat(1);
        settings.threads = threads.unwrap_or(0);
        let mut lab = Lab::flat_with(sandbox(), settings);
        lab.run(&format!("link 60 10 1\n{setup}\nwait 10\nreport")).unwrap();
        let before = yardstick::measure();
        lab.wait(SECONDS as f32);
        let (serial_share, report) = (lab.serial_share(), lab.run("report").unwrap());
        let yardstick_ms = (before + yardstick::measure()).as_secs_f64() * 1000.0 / 2.0;

        let figure = |part: &str, key: &str| report[part][key].as_f64().unwrap();
        assert_eq!(figure("bots", "mismatches"), 0.0);
        assert!(figure("bots", "shots") > 35.0 * figure("bots", "count"));
        let [mean, p99] = ["mean", "p99"].map(|key| figure("tick_ms", key));
        let [bytes, near, far] = ["bytes_down", "near_hz", "far_hz"].map(|key| figure("bots", key));
        println!(
            "| {label} | {mean:.2} ms | {p99:.2} ms | {yardstick_ms:.1} ms | {:.2} | {:.2} ms | {:.0}% | {:.1} KB/s | {near:.1}, {far:.1} Hz |",
            p99 / yardstick_ms,
            figure("replicate_ms", "mean"),
            serial_share * 100.0,
            bytes / SECONDS / 1000.0,
        );
    }
}
