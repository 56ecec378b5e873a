//! How long a server takes to open a very large world from SQLite.

#[path = "../tests/databases/mod.rs"]
mod databases;
mod usage;

use ravelin::lab::Lab;
use ravelin::{Service, Settings, Setup, sandbox};
use std::time::Instant;

/// As `ravelin` has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let cpu_time = || usage::cpu_time(std::process::id());
    let folder = tempfile::tempdir().unwrap();
    let database = databases::sqlite(&folder.path().join("ravelin.db"));
    let mut lab = Lab::on(database.world("main"), sandbox(), Settings::flat(1));
    let mut script = "scatter apple 10000000 8000\n".to_owned();
    for tower in 0..1600 {
        let [x, z] = [tower % 40, tower / 40].map(|index| index * 45 - 900);
        script += &format!("fill {x} 0 {z} 8 16 8\n");
    }
    lab.run(&script).unwrap();
    while lab.server().waiting_commands() > 0 {
        lab.tick();
    }
    let report = lab.run("wait 3\nreport\nexpect pieces >= 5000000").unwrap();
    let pieces = report["pieces"].as_u64().unwrap() as usize;
    drop(lab);
    std::fs::write(folder.path().join("keeper"), "test").unwrap();

    println!("| Pieces | Items | Until it listens | CPU |\n|---|---|---|---|");
    for _ in 0..3 {
        let (began, cpu_before) = (Instant::now(), cpu_time());
        let service = Service::start(sandbox(), &Setup::new(folder.path())).unwrap();
        let (took, cpu) = (began.elapsed(), cpu_time() - cpu_before);
        let opened = service.host().with(|server| server.realm().scene().pieces().count());
        assert_eq!(opened.unwrap(), pieces);
        println!("| {pieces} | {} | {took:.2?} | {cpu:.2?} |", report["items"]["apple"]);
    }
}
