//! A save of each released format, which every later version must open whole. Never change one.

mod databases;

use databases::{Any, RUNTIME, sqlite};
use ravelin::lab::Lab;
use ravelin::sim::scenery::Plot;
use ravelin::sim::world::{ChunkPos, Relief};
use ravelin::{Game, Service, Settings, Setup, Sharing, State, sandbox};
use serde_json::{Value, json};

const PASSWORD: &str = "a password from format 1";

#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Tale {
    chapter: u32,
    words: Vec<String>,
}

impl State for Tale {
    const ID: &str = "tale";
    const SHARING: Sharing = Sharing::Nobody;
    const SAVED: bool = true;
}

/// With state of its own.
fn game() -> Game {
    let mut game = databases::game("");
    game.add_world_state::<Tale>().add_character_state::<Tale>();
    game
}

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// All that the world holds near its start, by string ids.
fn describe(lab: &mut Lab) -> Value {
    let report = lab.run("join Ann\nwait 2\nreport").unwrap();
    let (realm, ann) = (lab.realm(), lab.realm().named("Ann").unwrap().1);
    let (content, world, scene) = (realm.content(), realm.world(), realm.scene());
    let sorted = |mut lines: Vec<String>| (lines.sort(), lines).1;
    let pieces = scene.pieces().map(|(slot, it)| {
        let (shape, material) = (&content[it.shape], &content[it.material].id);
        format!(
            "{} {} {} {material} {} {} {}",
            slot.centre(),
            shape.id,
            shape.pattern,
            it.builder.0,
            it.damage,
            it.open
        )
    });
    let items = scene.items().filter(|it| it.0.level().length() < 20.0);
    let items = items.map(|(pos, it)| {
        format!(
            "{} {} {} {:?}",
            it.position(world, pos),
            content[it.stack.item].id,
            it.stack.count,
            it.turn
        )
    });
    let props = scene.props().filter(|it| it.centre().length() < 70.0);
    let props = props.map(|it| {
        format!(
            "{} {:.3} {} {:.2}",
            content[it.prop.kind].id,
            it.centre(),
            it.prop.damage,
            it.hulls().map(|it| it.volume_m3).sum::<f32>()
        )
    });
    let plots = (0..Plot::PER_CHUNK).map(|it| Plot::within(ChunkPos { x: 0, z: 0 }, it));
    let stacks = ann
        .inventory
        .stacks()
        .map(|(slot, it)| format!("{} {} {} {}", slot.0, content[it.item].id, it.count, it.used));
    let description = json!({
        "pieces": sorted(pieces.collect()),
        "items": sorted(items.collect()),
        "props": sorted(props.collect()),
        "felled": plots.filter(|&it| world.sown(it).is_some() && scene.scenery(it).is_none()).count(),
        "ground": (-20..50).step_by(5).map(|at| world.vertex_cm(at, at).0).collect::<Vec<_>>(),
        "state": [report["state"], report["players"]["Ann"]["state"]],
        "earned": [u64::from(ann.progress.experience), ann.statistic("built")],
        "claims": world.markers().map(|it| format!("{} {:.1}", it.owner.0, it.at)).collect::<Vec<_>>(),
        "bread in chests": report["stored"]["bread"],
        "ann": [stacks.collect::<Vec<_>>(), vec![format!("{:.2} {} {}", ann.body.position, ann.health, ann.home.is_some())]],
        "party": lab.seat("Ann").unwrap().session().unwrap().party().iter().map(|it| it.name.to_string()).collect::<Vec<_>>(),
    });
    lab.run("leave Ann\nwait 1").unwrap();
    description
}

fn view() -> Settings {
    let mut settings = Settings::flat(9);
    settings.view_rings = 1;
    settings
}

/// A game that is only a folder: a map, a prefab and a script, each as its first version wrote them.
fn mapped_game() -> Game {
    let mut game = sandbox();
    ravelin::add_content_dir(&mut game, fixture("game-2").as_ref()).unwrap();
    game
}

/// What format 2 added: a game's world on an island, and what a character is in the middle of.
fn describe_mapped(lab: &mut Lab) -> Value {
    let report = lab.run("join Ann\nwait 2\nreport").unwrap();
    let ann = &report["players"]["Ann"];
    let in_the_middle_of = json!([ann["effects"], ann["hud"]["visits"], ann["zones"]]);
    let later = lab.run("wait 20\nreport\nleave Ann\nwait 1").unwrap();
    json!({
        "world": describe(lab),
        "ann": in_the_middle_of,
        "characters": report["monsters"],
        "things": [report["things"], later["things"]],
        "stored": report["stored"],
    })
}

fn describe_all(database: &Any, format: u8) -> Value {
    let of_sandbox = |world| describe(&mut Lab::on(database.world(world), game(), view()));
    let mut found = vec![of_sandbox("main"), of_sandbox("imported")];
    if format >= 2 {
        found.push(describe_mapped(&mut Lab::on(database.world("mapped"), mapped_game(), view())));
    }
    json!(found)
}

fn assert_opens_whole(format: u8) {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("ravelin.db");
    std::fs::copy(fixture(&format!("format-{format}.db")), &copy).unwrap();
    // Whatever the clock says, its worlds are this server's to take over.
    std::fs::write(folder.path().join("keeper"), "test").unwrap();
    let mut service = Service::start(sandbox(), &Setup::new(folder.path())).unwrap();
    ravelin::hub::HubClient::new(service.invite()).log_in("ann", PASSWORD).unwrap();
    service.stop().unwrap();

    let expected = std::fs::read_to_string(fixture(&format!("format-{format}.json"))).unwrap();
    assert_eq!(describe_all(&sqlite(&copy), format), expected.parse::<Value>().unwrap());
}

#[test]
fn format_1_opens_whole() {
    assert_opens_whole(1);
}

#[test]
fn format_2_opens_whole() {
    assert_opens_whole(2);
}

/// Run it by name, once, when a format is about to be released.
#[test]
#[ignore = "makes the fixture of the current format"]
fn make_fixture() {
    let format = ravelin::sim::saves::FORMAT_VERSION;
    let name = format!("format-{format}");
    let [save, description] = ["db", "json"].map(|it| fixture(&format!("{name}.{it}")));
    let folder = tempfile::tempdir().unwrap();
    let mut service = Service::start(sandbox(), &Setup::new(folder.path())).unwrap();
    ravelin::hub::HubClient::new(service.invite()).sign_up("Ann", PASSWORD).unwrap();
    service.stop().unwrap();
    drop(service);
    // Only a real server says which game a world is of, and gives it a salt.
    let mut setup = Setup::new(folder.path());
    setup.world = Some("mapped".parse().unwrap());
    Service::start(mapped_game(), &setup).unwrap().stop().unwrap();
    let database = sqlite(&folder.path().join("ravelin.db"));

    let mut lab = Lab::on(database.world("main"), game(), view());
    let script = "join Ann 2 4\njoin bob 5 5\nwait 1\nparty Ann bob\ngive Ann wood 300\ngive Ann stone 50\ngive Ann fibre 9
        give Ann chest 1\ngive Ann bread 4\ngive Ann apple 9\ngive Ann iron_helmet 1\ngive Ann hammer 1\ngive Ann marksman_rifle 1
        place wall 2 0 0 east --material metal\nreshape wall 2 0 0 east XXX/X.X/X.X\nplace ramp 2 1 0 west --material stone
        crater -10 -10 7 2\ncrater 40 40 14 2\nprop archway -12 8\nblast -14 1.2 8.6 2.5 9000\nblast -10 1.2 8.6 2.5 9000\nwait 1
        as Ann build wall 0 0 0 north\nas Ann build floor 0 0 0\nas Ann wear iron_helmet\nas Ann drop apple 2
        as Ann hold marksman_rifle\nas Ann fire\nas Ann lay sandbags -6 2 -3 2\nas Ann lay bed 2 7\nas Ann hold hammer\nas Ann look 180 -24\nwait 2
        as Ann fire\nas Ann fire\nas Ann fire\nwait 2\nas Ann use\nas Ann put chest 4 0 4.5\nas Ann look 104 -35\nas Ann use\nas Ann stow bread
        wait 1\naward Ann 150\ngive bob wood 50\ngive bob stone 50\nteleport bob 60 0 -20\nwait 2\nas bob lay claim_marker 62 -22\nhurt Ann 30\nwait 6";
    lab.run(script).unwrap();
    lab.server().order(|realm| {
        realm.state_mut::<Tale>().chapter = 3;
        realm.named_mut("Ann").map(|it| it.state_mut::<Tale>().words.push("Once".to_owned()))
    });
    lab.run("wait 1\nleave Ann\nleave bob\nwait 1").unwrap();
    let mut settings = view();
    settings.relief = Some(Relief::new(2, 5000, vec![0, 300, 100, 900]).unwrap().into());
    Lab::on(database.world("imported"), game(), settings)
        .run("join Ann 3 3\ncrater 5 5 6 1\nwait 2\nleave Ann\nwait 1")
        .unwrap();
    let script = "join Ann 0 2\nwait 3\nas Ann put seed 0 0 0\nvehicle buggy 2 4\nwait 3
        effect Ann slow 600\nwait 1\nleave Ann\nwait 1";
    Lab::on(database.world("mapped"), mapped_game(), view()).run(script).unwrap();
    let Any::Sql(sql) = &database else { unreachable!() };
    // This fails if the file is there, so a released one cannot be replaced by mistake.
    RUNTIME.block_on(sql.back_up(save.as_ref(), &Vec::new(), |_| Ok(()))).unwrap();

    std::fs::write(description, format!("{:#}\n", describe_all(&database, format))).unwrap();
}
