//! How long a map of 100,000 pieces takes to open, and to change.

use ravelin::lab::Lab;
use ravelin::sim::building::{Facing, Kind, MaterialId, Spot};
use ravelin::sim::maps::{MapEdit, MapRequest};
use ravelin::{Game, Service, Settings, Setup, add_content_dir, sandbox};
use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

const RUNS: usize = 5;
/// Along each side of the town. Each has 250 pieces.
const TOWERS: i32 = 20;

/// 400 towers, each with a chest and a crate, on ground of which 25 chunks are sculpted.
fn town() -> String {
    let mut text = "ravelin-map 1\nland flat bare\n".to_owned();
    for tower in 0..TOWERS * TOWERS {
        let (west, north) = ((tower % TOWERS - 10) * 4, (tower / TOWERS - 10) * 4);
        for (x, level) in (0..2).flat_map(|x| (0..25).map(move |level| (west + x, level))) {
            let cell = format!("{x} {level} {north}");
            let end = if x == west { "west" } else { "east" };
            for piece in [
                format!("wall {cell} north"),
                format!("wall {cell} south"),
                format!("wall {cell} {end}"),
                format!("floor {cell}"),
                format!("ramp {cell} north"),
            ] {
                writeln!(text, "{piece} stone").unwrap();
            }
        }
        let (x, z) = (west * 4 + 10, north * 4 + 10);
        writeln!(text, "placed chest {x} {z} --loot keep\nprop crate {} {z}", x + 2).unwrap();
    }
    for z in 192..512 {
        writeln!(
            text,
            "raise 0 {z}{}",
            String::from_iter((0..320).map(|x| format!(" {}", 1 + (x * z) % 300)))
        )
        .unwrap();
    }
    text
}

fn median_ms(mut run: impl FnMut() -> Duration) -> f64 {
    let mut times = Vec::from_iter((0..RUNS).map(|_| run()));
    times.sort();
    times[RUNS / 2].as_secs_f64() * 1000.0
}

fn game_of(dir: &Path) -> Game {
    let mut game = sandbox();
    add_content_dir(&mut game, dir).unwrap();
    game
}

/// From nothing until its server has answered, in a data folder that may have the world already.
fn start(data: &Path, map: &Path, edits: bool) -> Duration {
    let mut setup = Setup::new(data);
    setup.edit = edits.then(|| map.to_owned());
    let began = Instant::now();
    let service = Service::start(if edits { sandbox() } else { game_of(map) }, &setup).unwrap();
    service.host().with(|_| ()).unwrap();
    let time = began.elapsed();
    let pieces = service.host().with(|server| server.realm().scene().pieces().count()).unwrap();
    assert_eq!(pieces, if map.join("world.map").exists() { 100_000 } else { 0 });
    time
}

/// The longest tick in the second after a request.
fn longest_tick(lab: &mut Lab, request: &MapRequest) -> Duration {
    lab.session_mut("ann").unwrap().ask_editor(request).unwrap();
    let tick = |_| {
        lab.tick();
        lab.last_tick_time()
    };
    (0..60).map(tick).max().unwrap()
}

fn main() {
    let root = tempfile::tempdir().unwrap();
    let [map, empty] = ["town", "empty"].map(|name| root.path().join(name));
    for dir in [&map, &empty] {
        std::fs::create_dir(dir).unwrap();
    }
    let text = town();
    std::fs::write(map.join("world.map"), &text).unwrap();
    println!(
        "A map of {:.1} MB. Medians of {RUNS}.\n\n| Work | ms |\n|---|---|",
        text.len() as f64 / 1e6
    );
    let fresh = |dir: &Path, edits| start(tempfile::tempdir().unwrap().path(), dir, edits);
    println!(
        "| A server starts with no map, as the baseline | {:.0} |",
        median_ms(|| fresh(&empty, false))
    );
    println!("| The editor opens it | {:.0} |", median_ms(|| fresh(&map, true)));
    println!("| A server makes a world from it | {:.0} |", median_ms(|| fresh(&map, false)));
    let data = root.path().join("data");
    start(&data, &map, false);
    println!("| That server starts again | {:.0} |", median_ms(|| start(&data, &map, false)));

    let mut game = game_of(&map);
    let town = game.map().unwrap().clone();
    game.edit_map(town.clone(), town);
    let spot = Spot { kind: Kind::Wall, cell: [0, 25, 0].into(), facing: Facing::North };
    let shape = game.content().shapes.whole(spot).unwrap();
    let mut lab = Lab::new(game, Settings::flat(1));
    lab.run("join ann \n wait 1").unwrap();
    let ann = lab.session_mut("ann").unwrap().player();
    lab.server().set_host(ann);
    lab.wait(10.0);
    let build = |number: u32| {
        MapRequest::Edit(number, MapEdit::Build(spot.slot(), shape, MaterialId(number as u8 % 2)))
    };
    let mut builds = (0..).map(build);
    let time_ms = median_ms(|| longest_tick(&mut lab, &builds.next().unwrap()));
    println!("| The longest tick after an edit, which looks for what would fall | {time_ms:.0} |");
    let time_ms = median_ms(|| {
        let time = longest_tick(&mut lab, &MapRequest::Play(true));
        longest_tick(&mut lab, &MapRequest::Play(false));
        time
    });
    println!("| The tick in which a trial begins, as a reset does | {time_ms:.0} |");
}
