//! The server's whole tick with 1,000 monsters chasing 100 walking players.

mod allocator;

use ravelin_lab::Lab;
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::sandbox;

fn main() {
    println!(
        "| World | Monsters | Near a player | Mean tick, ms | p99, ms | Of the mean, replication |\n|---|---|---|---|---|---|"
    );
    let town: String = (0..144)
        .map(|it| {
            format!("fill {} 0 {} 1 1 2 --material metal\n", it % 12 * 5 - 30, it / 12 * 5 - 30)
        })
        .collect();
    for (name, pieces, count) in [
        ("Flat", "", 0),
        ("Flat", "", 1000),
        ("Flat, with 144 huts", &town, 1000),
        ("Default", "", 1000),
    ] {
        // So that all of them chase all the time.
        let mut game = sandbox();
        let keen = "monsters.leash_m = 200\nmonsters.dens_percent = 0\ncombat.safe_half_m = 0\n\
                    monster.wolf.senses_m = 60\nmonster.archer.senses_m = 60\nmonster.archer.smells = true";
        game.add_content([ContentFile::new("bench", keen)]).unwrap();
        let mut lab = if name == "Default" { Lab::rolling(game, 1) } else { Lab::flat(game, 1) };
        lab.run(&format!("{pieces}link 60 10 1\nbots 100 256 walk\nwait 3")).unwrap();
        lab.server().order(move |realm| {
            let players: Vec<_> = realm.players().map(|it| it.0).collect();
            players.into_iter().for_each(|id| realm.character_mut(id).unwrap().invulnerable = true);
            (0..count).try_for_each(|number| {
                let kind = realm
                    .content()
                    .monster_kind(if number % 10 == 0 { "archer" } else { "wolf" })
                    .unwrap();
                let point = Vec3::new(
                    realm.rng().between(-128.0, 128.0),
                    0.0,
                    realm.rng().between(-128.0, 128.0),
                );
                realm.spawn(kind, point, 2).map(drop)
            })
        });
        let report = lab.run("wait 1\nreport\nwait 20\nreport").unwrap();
        let is_near =
            |at: Vec3| lab.realm().players().any(|it| it.1.body.position.distance(at) < 20.0);
        let near = lab.realm().monsters().filter(|it| is_near(it.2)).count();
        let figure = |path: &str| report.pointer(path).unwrap().as_f64().unwrap();
        println!(
            "| {name} | {count} | {near} | {:.1} | {:.1} | {:.1} |",
            figure("/tick_ms/mean"),
            figure("/tick_ms/p99"),
            figure("/replicate_ms/mean")
        );
    }
}
