//! The real server, clients and command, on loopback UDP.

use ravelin::client::Client;
use ravelin::lab::Link;
use ravelin::sim::building::{Build, Facing, Kind, MaterialId, Pattern, Slot, Spot};
use ravelin::sim::content::ContentFile;
use ravelin::sim::movement::Controls;
use ravelin::{Connection, Host, Settings, sandbox};
use std::io::{BufRead, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

fn until(clients: &mut [Connection], what: &str, done: impl Fn(&[Connection]) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !done(clients) {
        assert!(Instant::now() < deadline, "never happened: {what}");
        clients.iter_mut().for_each(|client| client.update(|_| Controls::default()));
        std::thread::sleep(Duration::from_millis(4));
    }
}

fn ravelin(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravelin"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[test]
fn one_client_sees_what_another_builds_with_the_servers_content() {
    let mut game = sandbox();
    game.add_content([ContentFile::new(
        "mod.toml",
        "material.wood.cost = 7\ncharacter.starting_items = { wood = 500 }",
    )])
    .unwrap();
    let host = Host::start(game, Settings::rolling(1), "127.0.0.1:0".parse().unwrap()).unwrap();
    let mut clients = ["ann", "bob"].map(|name| {
        let client = Client::new(sandbox(), name.parse().unwrap());
        Connection::open(client, host.address(), Link::default()).unwrap()
    });
    let playing = |it: &Connection| it.client().session().is_some_and(|it| it.is_playing());
    until(&mut clients, "both join", |clients| clients.iter().all(playing));

    let ann = clients[0].client_mut().session_mut().unwrap();
    let spot =
        Spot { kind: Kind::Wall, cell: Slot::cell_at(ann.body().eye()), facing: Facing::East };
    let shape = ann.game().content().shapes.at(spot, Pattern::whole(Kind::Wall)).unwrap();
    ann.act(&Build { slot: spot.slot(), shape, material: MaterialId(0) }).unwrap();
    assert_eq!(ann.inventory().count(ann.game().content().item_id("wood").unwrap()), 493);
    until(&mut clients, "bob sees ann and her wall", |clients| {
        let bob = clients[1].client().session().unwrap();
        bob.scene().piece(spot.slot()).is_some()
            && bob.others().any(|it| bob.name_of(it.id) == Some("ann"))
    });

    drop(host);
    until(&mut clients, "both are told", |clients| clients.iter().all(|it| it.failure().is_some()));
    assert!(clients[0].failure().unwrap().ends_with("the server has shut down"));
}

#[test]
fn the_lab_exits_with_0_1_or_2_and_prints_only_reports() {
    for (ending, code, reports) in
        [("expect pieces == 0", 0, 1), ("expect pieces == 1", 1, 1), ("oops", 2, 0)]
    {
        let mut lab = ravelin(&["lab", "-"]).spawn().unwrap();
        write!(lab.stdin.take().unwrap(), "world flat\nreport\n{ending}").unwrap();
        let output = lab.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.lines().count()), (Some(code), reports));
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("line 3"), code != 0);
    }
}

#[test]
fn check_names_every_mistake_in_a_folder() {
    let dir = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("mod");
    std::fs::create_dir_all(&dir).unwrap();
    let check = |text: &str| {
        std::fs::write(dir.join("gems.toml"), text).unwrap();
        let output = ravelin(&["check", dir.to_str().unwrap()]).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(
        check("\u{feff}[item.ruby]\r\nname = \"Ruby\"\r\nmodel = \"crystal\"\r\n"),
        (Some(0), String::new())
    );

    let wrong = "[item.ruby]\nname = \"Ruby\"\nmodel = \"cristal\"\nabilities = [\"fly\"]\n[model.cube]\nparts = [\n\
                 { form = \"box\", size = [1, 1, 1] },\n{ form = \"box\", size = [1, -1, 1] },\n]\n";
    let wanted = "gems.toml:3: item.ruby.model: there is no model \"cristal\"\n\
                  gems.toml:4: item.ruby.abilities: there is no ability \"fly\"\n\
                  gems.toml:8: model.cube.parts: each number of a size is from 0.001 to 30\n";
    assert_eq!(check(wrong), (Some(1), wanted.to_owned()));
}

#[test]
fn range_prints_a_row_of_json_for_each_100_m() {
    let rows = |arguments: &[&str]| -> Vec<serde_json::Value> {
        let output =
            ravelin(&[&["range", "--wind", "5", "--json"], arguments].concat()).output().unwrap();
        output.stdout.lines().map(|line| line.unwrap().parse().unwrap()).collect()
    };
    let (given, named) =
        (rows(&["--drag", "g7", "--bc", "0.243", "--speed", "790"]), rows(&["sniper_round"]));
    assert_eq!((given.len(), &given[7]["range_m"]), (8, &800.0.into()));
    assert!((given[7]["drift_m"].as_f64().unwrap() - 2.295).abs() < 0.005);
    assert!(
        named[7]["drop_m"] == given[7]["drop_m"]
            && named[7]["penetration_mm"]["wood"].as_f64() > Some(200.0)
    );
}
