//! The built-in games: their own scenarios, chaos, the commands that name them, and real sockets.

mod databases;
mod hosted;
mod served;

use hosted::{PASSWORD, eventually};
use ravelin::games::{self, BuiltIn};
use ravelin::hub::HubClient;
use ravelin::lab::Lab;
use ravelin::{Connection, Game, Service, Setup, sandbox};
use ravelin_lab::chaos;
use served::Served;
use std::path::Path;
use std::process::{Command, Output};

fn game(id: &str) -> Game {
    games::find(id).unwrap().add_to(sandbox()).unwrap()
}

fn ravelin(folder: &Path, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravelin"));
    command.current_dir(folder).args(line.split(' ')).output().unwrap()
}

/// As a newcomer would: it is copied under another name, checked, and its scenario is played.
fn copy_and_test(id: &str) {
    let folder = tempfile::tempdir().unwrap();
    for line in [&format!("new mine --from {id}"), "check mine", "test mine"] {
        let Output { status, stdout, stderr } = ravelin(folder.path(), line);
        let said = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(status.success(), "{line}: {said}");
    }
    let mut copy = sandbox();
    ravelin::add_content_dir(&mut copy, &folder.path().join("mine")).unwrap();
    assert_eq!(copy.name(), "mine");
}

fn survive_chaos(id: &str) {
    if let Err(finding) = chaos(&game(id), 1) {
        panic!("{}\n{}", finding.fault, finding.scenario);
    }
}

macro_rules! for_each_game {
    ($($id:ident)*) => {$(
        mod $id {
            #[test]
            fn a_copy_passes_its_scenario() {
                super::copy_and_test(stringify!($id));
            }

            #[test]
            fn survives_chaos() {
                super::survive_chaos(stringify!($id));
            }
        }
    )*};
}

for_each_game!(duel royale frontline village quest);

#[test]
fn each_has_all_of_its_folder() {
    for BuiltIn { id, name, files, .. } in &games::ALL {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("games").join(id);
        let on_disk = folder.read_dir().unwrap().count();
        assert_eq!(files.len() + 1, on_disk, "{id}, with its picture");
        assert_eq!((game(id).name(), game(id).content().game_id()), (*name, (*id).to_owned()));
    }
}

#[test]
fn a_world_of_one_game_is_refused_to_another() {
    let folder = tempfile::tempdir().unwrap();
    let setup = Setup::new(folder.path());
    Service::start(game("village"), &setup).unwrap().stop().unwrap();
    for other in [game("quest"), sandbox()] {
        let refusal = Service::start(other, &setup).err().unwrap().to_string();
        assert!(refusal.contains("it belongs to the game \"village\""), "{refusal}");
    }
    Service::start(game("village"), &setup).unwrap();
}

#[test]
fn a_games_bots_come_with_the_first_person_take_no_account_and_go_with_the_last() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.toml"), "max_players = 1").unwrap();
    let mut served = Served::start(folder.path(), &["--game", "frontline"]);
    let mut hub = HubClient::new(served.invite.clone());
    hub.sign_up("ann", PASSWORD).unwrap();
    let ann = Connection::reserve(sandbox(), &mut hub, "main", Default::default(), |it| it);
    let mut ann = ann.unwrap();
    eventually("the teams are full", || {
        ann.update(|_| Default::default());
        ann.client().session().is_some_and(|session| session.players().count() == 16)
    });
    let carried = ravelin(folder.path(), "inspect --data . --json").stdout;
    let summary: serde_json::Value = serde_json::from_slice(&carried).unwrap();
    assert_eq!(summary["accounts"].as_array().unwrap().len(), 1);
    drop(ann);
    eventually("the bots have left", || served.command("status").starts_with("0 of"));
}

#[test]
fn a_made_up_key_does_not_pass_for_a_bots() {
    let folder = tempfile::tempdir().unwrap();
    let service = Service::start(game("duel"), &Setup::new(folder.path())).unwrap();
    let key = service.host().with(|server| server.bot_key(1)).unwrap();
    let join = |key| {
        let client = ravelin::client::Client::new(sandbox(), "bot_1".parse().unwrap());
        let address = service.host().address();
        let mut bot = Connection::open(client.with_guest_key(key), address, Default::default());
        bot.as_mut().unwrap().wait_until(|client| client.session().is_some())
    };
    assert!(join([7; 16]).unwrap_err().contains("needs an account"));
    assert_eq!(join(key), Ok(()));
}

/// Nobody is hurt by a command here, so the bots have had to find guns and use them.
#[test]
fn bots_loot_and_fight_a_royale_to_its_end() {
    let mut lab = Lab::rolling(game("royale"), 1);
    let choices = "Players: 24;Players: 50;Players: 100;Bots: easy;Ready".split(';');
    let picks = String::from_iter(choices.map(|label| format!("as ann pick {label}\nwait 1\n")));
    lab.run(&format!("link 150 10 2\njoin ann\nwait 3\n{picks}wait 2")).unwrap();
    let is_won = |lab: &mut Lab| {
        let report = lab.run("wait 2\nreport\nexpect script_errors.0 == null").unwrap();
        report["players"]["ann"]["hud"]["a_left"].as_str().unwrap().starts_with("Won by")
    };
    assert!((0..150).any(|_| is_won(&mut lab)), "nobody won in five minutes");
    let kills = lab.realm().players().map(|(_, character)| character.statistic("bots"));
    assert!(kills.sum::<u64>() >= 5);
}
