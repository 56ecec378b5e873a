//! Kills the real server at random moments, while bots loot, drop and build.

mod served;

use ravelin::client::Session;
use ravelin::hub::HubClient;
use ravelin::sim::building::{Build, Cell, Facing, Kind, MaterialId, Pattern, Slot, Spot};
use ravelin::sim::glam::Vec3Swizzles;
use ravelin::sim::items::{Address, Take};
use ravelin::sim::movement::Controls;
use ravelin::sim::{Angle, Look, Rng, TICK};
use ravelin::{Connection, sandbox};
use served::Served;
use std::time::{Duration, Instant};

const KILLS: u32 = 50;
const BOTS: u32 = 3;
const CONTENT: &str = "character.starting_items = { apple = 20, wood = 900 }\nbuilding.reach_m = 50\nmaterial.wood.cost = 1";

fn session(bot: &Connection) -> &Session {
    bot.client().session().unwrap()
}

/// Walks to the origin, where the bots take each other's apples, and builds beside that.
fn steer(session: &mut Session, rng: &mut Rng) -> Controls {
    let (feet, content) = (session.body().position, session.game().content().clone());
    let apple = content.item_id("apple").unwrap();
    // Whatever is refused, such as an apple that another took first, changes nothing.
    let _ = match rng.below(24) {
        0..3 => {
            let slot = session.inventory().stacks().find(|it| it.1.item == apple);
            let look = Look::from_radians(rng.between(0.0, 6.3), 0.0);
            slot.map(|it| session.drop_from(Address::Own(it.0), 1, look))
        }
        3..6 => {
            let near = session
                .scene()
                .items()
                .find(|it| it.1.stack.item == apple && it.0.level().distance(feet) < 4.0);
            near.map(|it| session.act(&Take { pos: it.0, item: apple }))
        }
        6 => {
            let cell = |it: i32| Cell::new(it % 10 - 5, it / 30, 4 + it / 10 % 3);
            let spots =
                (0..450).map(|it| Spot { kind: Kind::Wall, cell: cell(it), facing: Facing::North });
            let shape = |spot| content.shapes.at(spot, Pattern::whole(Kind::Wall)).unwrap();
            let mut builds = spots.map(|it| Build {
                slot: it.slot(),
                shape: shape(it),
                material: MaterialId(0),
            });
            builds.find(|it| session.check(it).is_ok()).map(|it| session.act(&it))
        }
        _ => None,
    };
    Controls {
        heading: (feet.length() > 1.0).then(|| Angle::towards(-feet.xz())),
        ..Controls::default()
    }
}

/// Apples and wood, wherever they are.
fn totals(bots: &[Connection]) -> [u32; 2] {
    let scene = session(&bots[0]).scene();
    let count = |id| {
        let item = scene.content().item_id(id).unwrap();
        let lying = scene
            .items()
            .filter(|it| it.1.stack.item == item)
            .map(|it| u32::from(it.1.stack.count));
        lying.chain(bots.iter().map(|it| session(it).inventory().count(item))).sum::<u32>()
    };
    [count("apple"), count("wood") + scene.pieces().count() as u32]
}

#[test]
fn every_restart_opens_no_total_changes_and_at_most_two_seconds_are_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (data, content) =
        (folder.path().join("data"), folder.path().to_str().unwrap().to_owned() + "/content");
    std::fs::create_dir(&content).unwrap();
    std::fs::write(format!("{content}/test.toml"), CONTENT).unwrap();
    let (mut rng, mut logins) = (Rng::new(1), Vec::<HubClient>::new());
    // The pieces that the server confirmed, and whether that was two seconds before it died.
    let (mut confirmed, mut lost, mut kept) = (Vec::<(Slot, bool)>::new(), 0, 0);

    for kill in 0..=KILLS {
        let server = Served::start(&data, &["--content", &content]);
        for number in logins.len() as u32..BOTS {
            logins.push(HubClient::new(server.invite.clone()));
            logins[number as usize]
                .sign_up(&format!("bot{number}"), "a bot's long password")
                .unwrap();
        }
        let join = |hub: &mut HubClient| {
            hub.invite.port = server.invite.port;
            let mut bot =
                Connection::reserve(sandbox(), hub, "main", Default::default(), |it| it).unwrap();
            let has_all = |it: &Session| {
                it.is_playing() && it.health() > 0 && it.scene().world().chunks().count() >= 9
            };
            bot.wait_until(|it| it.session().is_some_and(has_all)).map(|()| bot).unwrap()
        };
        let mut bots: Vec<Connection> = logins.iter_mut().map(join).collect();
        assert_eq!(totals(&bots), [20 * BOTS, 900 * BOTS], "after kill {kill}");
        for (slot, is_old) in confirmed {
            let stands = session(&bots[0]).scene().piece(slot).is_some();
            assert!(stands || !is_old, "kill {kill} lost {slot:?}");
            (lost, kept) = (lost + u32::from(!stands), kept + u32::from(is_old));
        }

        let before: Vec<Slot> = session(&bots[0]).scene().pieces().map(|it| it.0).collect();
        let mut seen: Vec<(Slot, Instant)> = Vec::new();
        let dies_at = Instant::now() + Duration::from_secs_f32(rng.between(0.05, 3.0));
        while Instant::now() < dies_at && kill < KILLS {
            bots.iter_mut().for_each(|bot| bot.update(|session| steer(session, &mut rng)));
            for (slot, _) in session(&bots[0]).scene().world().scene().pieces() {
                if !before.contains(&slot) && seen.iter().all(|it| it.0 != slot) {
                    seen.push((slot, Instant::now()));
                }
            }
            std::thread::sleep(TICK / 2);
        }
        confirmed = seen
            .into_iter()
            .map(|(slot, at)| (slot, at.elapsed() >= Duration::from_secs(2)))
            .collect();
        // Dropping it sends SIGKILL, before the bots can say goodbye.
        drop(server);
    }
    println!("{lost} young pieces were lost, and all {kept} older ones kept");
    assert!(lost > 0 && kept > 0, "the kills came at moments that matter");
}
