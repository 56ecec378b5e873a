//! Roles, the audit log, the admin listener and scheduled backups.

mod databases;
mod hosted;
mod served;

use databases::Engine;
use hosted::*;
use ravelin::client::News;

use ravelin::{Connection, Service};
use ravelin_server::console::{Caller, Role};
use served::{Served, ravelin};
use std::sync::mpsc;

on_each_database!(
    every_command_but_the_players_is_refused_below_its_role_and_that_is_audited,
    a_role_reaches_chat_and_nobody_acts_against_their_equal,
    the_allow_list_keeps_others_from_seats,
    who_names_those_who_are_gone_and_settings_reach_the_rules,
    bans_lists_who_is_banned,
);

const FOR_MODERATORS: [&str; 10] =
    ["allow-list", "ban", "bans", "invite", "kick", "link", "say", "status", "unban", "who"];

fn as_role(service: &Service, role: Role, line: &str) -> Result<String, String> {
    let (line, (reply, outcome)) = (line.to_owned(), mpsc::channel());
    // Only so many of one caller's refusals are audited in an hour.
    let caller = Caller { name: format!("eve-{}", role.word()), role };
    service.host().with(move |it| it.submit(caller, &line, move |it| _ = reply.send(it))).unwrap();
    outcome.recv().unwrap()
}

fn chat(connection: &mut Connection, line: &str) -> String {
    connection.client_mut().session_mut().unwrap().say(line);
    let mut answer = None;
    eventually("chat is answered", || {
        connection.update(|_| Default::default());
        let mut news = connection.client_mut().session_mut().unwrap().take_news().into_iter();
        answer =
            news.find_map(|it| if let News::Chat(None, text) = it { Some(text) } else { None });
        answer.is_some()
    });
    answer.unwrap()
}

fn every_command_but_the_players_is_refused_below_its_role_and_that_is_audited(engine: Engine) {
    with_service(engine, "", |service| {
        let help = service.command("help").unwrap().unwrap();
        let names = Vec::from_iter(
            help.lines()
                .filter_map(|it| it.split(' ').next())
                .filter(|it| !["players", "stuck", "watch", "next", "unwatch"].contains(it)),
        );
        assert!(names.len() > 30 && FOR_MODERATORS.iter().all(|it| names.contains(it)));
        for name in &names {
            let needed = if FOR_MODERATORS.contains(name) { Role::Moderator } else { Role::Admin };
            for role in Role::OF_ACCOUNTS.into_iter().filter(|&it| it < needed) {
                assert_eq!(
                    as_role(service, role, name),
                    Err(format!("{name} needs the role {}", needed.word()))
                );
            }
            let with_role = as_role(service, needed, &format!("{name} 1 2 3 4 5 6 7 8"));
            assert!(!format!("{with_role:?}").contains("needs the role"), "{name}");
        }
        let audit = service.command("audit 400").unwrap().unwrap();
        assert!(
            names.iter().all(|it| audit.contains(&format!("in main, eve-player refused: {it}\n"))),
            "{audit}"
        );
    });
}

fn a_role_reaches_chat_and_nobody_acts_against_their_equal(engine: Engine) {
    with_service(engine, "", |service| {
        let [mut ann, mut bob, _] = ["ann", "bob", "cyd"].map(|it| signed_up(service, it));
        let (mut hers, mut his) = (play(service, &mut ann), play(service, &mut bob));
        assert_eq!(chat(&mut hers, "/kick bob"), "kick needs the role moderator");
        for line in ["role ann moderator", "role bob moderator", "role cyd admin", "save"] {
            service.command(line).unwrap().unwrap();
        }
        assert_eq!(chat(&mut hers, "/kick bob"), "You cannot do that to the role moderator");
        assert_eq!(chat(&mut hers, "/ban cyd"), "You cannot do that to the role admin");
        for line in ["reset-password cyd", "role cyd player", "role bob admin"] {
            assert!(as_role(service, Role::Admin, line).is_err(), "{line}");
        }
        as_role(service, Role::Admin, "role bob player")
            .and_then(|_| service.command("save").unwrap())
            .unwrap();
        assert_eq!(chat(&mut hers, "/kick BOB"), "ok");
        assert!(sent_away(&mut his).ends_with("the host has sent you away"));

        let password = service.command("reset-password bob").unwrap().unwrap();
        let audit = service.command("audit").unwrap().unwrap();
        assert!(
            audit.contains("ann done: kick BOB") && audit.contains("ann failed: ban cyd"),
            "{audit}"
        );
        assert!(!audit.contains(password.rsplit(' ').next().unwrap()));
    });
}

fn the_allow_list_keeps_others_from_seats(engine: Engine) {
    with_service(engine, "", |service| {
        let mut hubs = ["ann", "bob", "cyd"].map(|it| signed_up(service, it));
        let mut codes = |lines: &[&str]| {
            lines.iter().for_each(|it| _ = service.command(it).unwrap().unwrap());
            hubs.each_mut().map(|it| code(it.reserve("main")))
        };
        assert_eq!(
            codes(&["allow-list on", "allow-list add ann", "role bob moderator"]),
            ["ok", "ok", "not_allowed"]
        );
        assert_eq!(service.command("allow-list").unwrap().unwrap(), "It is on, and has: ann, bob");
        assert_eq!(codes(&["allow-list remove ann"]), ["not_allowed", "ok", "not_allowed"]);
        assert_eq!(codes(&["allow-list off"]), ["ok"; 3]);
    });
}

fn who_names_those_who_are_gone_and_settings_reach_the_rules(engine: Engine) {
    with_service(engine, "placed_each = 1", |service| {
        let mut hers = play(service, &mut signed_up(service, "ann"));
        service.command("give ann chair 2").unwrap().unwrap();
        let mut refusal = None;
        eventually("the quota is reached", || {
            hers.update(|session| {
                let chair = session.game().content().item_id("chair").unwrap();
                let held = session.inventory().stacks().find(|it| it.1.item == chair);
                let place = |(from, _)| ravelin::sim::items::Place {
                    from,
                    item: chair,
                    point: session.body().position,
                    facing: Default::default(),
                };
                let _ = held.map(place).map(|it| session.act(&it));
                Default::default()
            });
            let mut news = hers.client_mut().session_mut().unwrap().take_news().into_iter();
            refusal = news.find_map(|it| {
                if let News::Refused(ravelin::Refusal::Other(it)) = it { Some(it) } else { None }
            });
            refusal.is_some()
        });
        assert_eq!(refusal.unwrap(), "A player may have 1 placed items in this world");
        drop(hers);
        assert_eq!(service.command("who 0 0 30").unwrap().unwrap(), "ann built 1 chair");
    });
}

fn bans_lists_who_is_banned(engine: Engine) {
    with_service(engine, "", |service| {
        let command = |line| service.command(line).unwrap().unwrap();
        let _ = ["bob", "Ann", "cyd"].map(|name| signed_up(service, name));
        assert_eq!(command("bans"), "Nobody is banned");
        let _ = ["ban bob", "ban ann", "ban cyd", "unban cyd"].map(command);
        assert_eq!(command("bans"), "Ann\nbob");
    });
}

#[test]
fn the_admin_command_reaches_a_server_and_can_shut_it_down() {
    let folder = tempfile::tempdir().unwrap();
    let admin = |words: &[&str]| {
        let output = ravelin("admin", folder.path(), words).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    assert!(admin(&["status"]).1.starts_with("cannot reach a server"));
    let mut served = Served::start(folder.path(), &[]);
    assert_eq!(admin(&["crater", "-90", "90", "4", "1"]), (0, "ok\n".into()));
    assert_eq!(admin(&["kick", "ann"]), (1, "They are not playing\n".into()));
    assert_eq!(admin(&["shutdown", "1"]).0, 0);
    assert!(served.process.wait().unwrap().success());
}

#[test]
fn scheduled_backups_are_thinned_and_others_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let service = start(folder.path(), None, "backup_every_h = 0.0001\nbackups_kept = 2");
    signed_up(&service, "ann");
    service.command("backup").unwrap().unwrap();
    let files = || {
        let all =
            std::fs::read_dir(folder.path().join("backups")).unwrap().map(|it| it.unwrap().path());
        std::collections::BTreeSet::from_iter(all.filter(|it| it.extension().unwrap() == "backup"))
    };
    let mut seen = files();
    eventually("four are made", || {
        seen.extend(files());
        seen.len() > 4
    });
    drop(service);
    let (kept, elsewhere) = (Vec::from_iter(files()), tempfile::tempdir().unwrap());
    assert!(kept.len() == 3 && kept[0].to_string_lossy().contains("manual-"), "{kept:?}");
    ravelin::restore(&ravelin::Setup::new(elsewhere.path()), &kept[2]).unwrap();
    assert_eq!(start(elsewhere.path(), None, "").command("role ann").unwrap().unwrap(), "player");
}
