//! What saving costs a tick, how soon a restart takes players, and what a burst of logins does.

#[path = "../tests/databases/mod.rs"]
mod databases;

use ravelin::hub::HubClient;
use ravelin::lab::Lab;
use ravelin::{Connection, Service, Settings, Setup, sandbox};
use std::time::{Duration, Instant};

const PASSWORD: &str = "a benchmark's password";

fn join(hub: &mut HubClient) -> Connection {
    let mut connection =
        Connection::reserve(sandbox(), hub, "main", Default::default(), |it| it).unwrap();
    connection.wait_until(|it| it.session().is_some_and(|it| it.is_playing())).unwrap();
    connection
}

/// The longest time between two ticks while something goes on, and how long that takes. This
/// thread may wait for a core and miss a tick that the world made, so those are allowed for.
fn watch(service: &Service, work: impl FnOnce() + Send) -> (Duration, Duration) {
    std::thread::scope(|scope| {
        let (began, worker, mut ticks) = (Instant::now(), scope.spawn(work), Vec::new());
        while !worker.is_finished() {
            ticks.push(service.host().with(|it| (Instant::now(), it.realm().now().0)).unwrap());
            // Asking again at once would keep the server from its tick.
            std::thread::sleep(Duration::from_millis(2));
        }
        ticks.dedup_by_key(|it| it.1);
        let unseen = |ticks: u64| ravelin::sim::TICK * ticks.saturating_sub(1) as u32;
        let gaps = ticks
            .windows(2)
            .map(|it| (it[1].0 - it[0].0).saturating_sub(unseen(it[1].1 - it[0].1)));
        let made = ticks[ticks.len() - 1].1 - ticks[0].1;
        let due = (ticks[ticks.len() - 1].0 - ticks[0].0).div_duration_f32(ravelin::sim::TICK);
        println!("{made} ticks made of {due:.0} due, and {} of them watched", ticks.len() - 1);
        (gaps.max().unwrap(), began.elapsed())
    })
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let database = databases::sqlite(&folder.path().join("ravelin.db"));
    let mut lab = Lab::on(database.world("main"), databases::game(""), Settings::flat(1));
    let report = lab.run("scatter apple 1000000 1000\nlink 60 10 1\nbots 100 128 fight\nwait 60\nreport\nexpect bots.count == 100").unwrap();
    println!("saving's part of a tick, over 60 s from the first save: {} ms", report["save_ms"]);
    println!("{} pieces, {} bytes in all", report["pieces"], {
        let sizes = std::fs::read_dir(folder.path())
            .unwrap()
            .map(|it| it.unwrap().metadata().unwrap().len());
        sizes.sum::<u64>()
    });
    drop(lab);

    std::fs::write(folder.path().join("keeper"), "test").unwrap();
    let began = Instant::now();
    let service = Service::start(sandbox(), &Setup::new(folder.path())).unwrap();
    let (opened, mut hub) = (began.elapsed(), HubClient::new(service.invite()));
    hub.sign_up("first", PASSWORD).unwrap();
    drop(join(&mut hub));
    println!(
        "restart: open after {opened:.0?}, and a new player plays after {:.0?}",
        began.elapsed()
    );

    (0..100).for_each(|it| hub.sign_up(&format!("player{it}"), PASSWORD).unwrap());
    let (gap, _) = watch(&service, || std::thread::sleep(Duration::from_secs(3)));
    println!("idle: at most {gap:.1?} between ticks");
    let (gap, took) = watch(&service, || {
        let log_in = |number| {
            let mut hub = hub.clone();
            std::thread::spawn(move || {
                hub.log_in(&format!("player{number}"), PASSWORD)
                    .and_then(|()| hub.reserve("main"))
                    .unwrap()
            })
        };
        (0..100).map(log_in).collect::<Vec<_>>().into_iter().for_each(|it| _ = it.join().unwrap());
    });
    println!("100 logins and seats at once take {took:.1?}: at most {gap:.1?} between ticks");
}
