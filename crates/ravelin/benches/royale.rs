//! A whole match of the built-in battle royale, with 99 bots and one person who stands still.

use ravelin::lab::Lab;
use ravelin::{games, sandbox};

/// As `ravelin` has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const STRETCH_S: u32 = 30;

fn main() {
    let mut lab = Lab::rolling(games::find("royale").unwrap().add_to(sandbox()).unwrap(), 1);
    let choices = ["Players: 24", "Players: 50", "Bots: easy", "Ready"];
    let picks = String::from_iter(choices.map(|label| format!("as ann pick {label}\nwait 1\n")));
    lab.run(&format!(
        "link 60 10 1\njoin ann\nwait 3\n{picks}wait 3\nreport\nexpect bots.count == 99"
    ))
    .unwrap();
    println!(
        "| Until | Left | Mean tick | p99 | Worst | Down to each |\n|---|---|---|---|---|---|"
    );
    let mut players = 100;
    for stretch in 1.. {
        let report = lab.run(&format!("wait {STRETCH_S}\nreport\nexpect script_errors.0 == null"));
        let report = report.unwrap();
        let left = report["players"]["ann"]["hud"]["a_left"].as_str().unwrap();
        let [mean, p99, max] =
            ["mean", "p99", "max"].map(|key| report["tick_ms"][key].as_f64().unwrap());
        let kb_per_s =
            report["bots"]["bytes_down"].as_f64().unwrap() / f64::from(STRETCH_S) / 1000.0;
        println!(
            "| {} s | {left} | {mean:.2} ms | {p99:.2} ms | {max:.1} ms | {kb_per_s:.1} KB/s |",
            stretch * STRETCH_S
        );
        // Once it is over, the line is no longer a count.
        let Some(Ok(count)) = left.split(' ').next().map(str::parse::<u32>) else { break };
        assert!(count <= std::mem::replace(&mut players, count));
    }
}
