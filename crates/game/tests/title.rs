//! The title screen, with real keys, against a real hub.
#![cfg(target_os = "linux")]

mod stage;

use ravelin::hub::HubClient;
use ravelin::hub::api::InviteToParty;
use ravelin::sim::Character;
use ravelin::{Realm, Service, Setup, sandbox};
use stage::{Window, scratch};

const PASSWORD: &str = "twelve-or-more";

fn holds(service: &Service, test: fn(&Realm, &Character) -> bool) -> bool {
    service
        .host()
        .with(move |it| it.realm().named("ann").is_some_and(|(_, ann)| test(it.realm(), ann)))
        .unwrap()
}

fn has_built(realm: &Realm, ann: &Character) -> bool {
    realm.scene().pieces().count() == 1
        && ann.inventory.count(realm.content().item_id("wood").unwrap()) == 490
}

impl Window {
    fn click(&self, x: u32, y: u32) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.5 click 1 sleep 0.8"));
    }

    fn enter(&self, text: &str) {
        self.xdotool(&format!("type --delay 25 {text}"));
        self.xdotool("sleep 0.3");
    }
}

#[test]
fn sign_up_join_build_log_out_restart_the_server_log_in_and_find_it_all() {
    let _ = std::fs::remove_dir_all(scratch("server"));
    let mut setup = Setup::new(scratch("server"));
    let mut service = Service::start(sandbox(), &setup).unwrap();
    let mut window = Window::open("960x540", &[]);
    window.xdotool("sleep 3");
    window.screenshot("title");
    window.click(JOIN.0, JOIN.1);
    window.enter(&service.invite().to_string());
    window.xdotool("key Return sleep 1.5");
    window.enter("ann");
    window.xdotool("key Tab sleep 0.3");
    window.enter(PASSWORD);
    window.screenshot("sign-up");
    // At a server that is new to her, Enter signs up.
    window.xdotool("key Return");
    window.xdotool("sleep 1");
    window.screenshot("servers");
    window.xdotool("key Return");
    window.until("she is in", |_| holds(&service, |_, _| true));
    (0..3).for_each(|_| drop(window.next_stats()));
    service.command("give ann wood 500").unwrap().unwrap();
    window.xdotool("sleep 0.5 key z sleep 0.5 click 1");
    window.until("she has built", |_| holds(&service, has_built));

    let mut bob = HubClient::new(service.invite());
    bob.sign_up("bob", PASSWORD).unwrap();
    bob.call(&InviteToParty { name: "ann".into() }).unwrap();
    window.xdotool("key Escape sleep 1");
    window.screenshot("member-menu");
    window.click(FRIENDS.0, FRIENDS.1);
    window.screenshot("friends");
    window.click(ACCEPT.0, ACCEPT.1);
    window.until("she is in bob's party", |_| holds(&service, |_, ann| ann.allies.len() == 1));
    window.screenshot("party");
    window.click(LOG_OUT.0, LOG_OUT.1);
    window.await_line("Saved, and logged out");

    setup.listen = service.host().address();
    service.stop().unwrap();
    drop(service);
    window.click(JOIN.0, JOIN.1);
    window.xdotool("key Return sleep 1");
    window.screenshot("no-server");
    let service = Service::start(sandbox(), &setup).unwrap();
    window.xdotool("key Return sleep 1.5");
    window.enter(PASSWORD);
    window.xdotool("key Return sleep 2 key Return");
    window.until("it is all there", |_| holds(&service, has_built));
    window.skip_stats();
    (0..2).for_each(|_| drop(window.next_stats()));
    window.screenshot("back-again");

    service.command("kick ann").unwrap().unwrap();
    assert!(window.await_line("Disconnected").ends_with("the host has sent you away"));
    window.screenshot("kicked");
}

const JOIN: (u32, u32) = (228, 301);
const FRIENDS: (u32, u32) = (150, 188);
const ACCEPT: (u32, u32) = (300, 112);
const LOG_OUT: (u32, u32) = (150, 275);

#[test]
fn a_bare_address_is_asked_about_once_and_play_needs_no_password() {
    let _ = std::fs::remove_dir_all(scratch("bare"));
    let service = Service::start(sandbox(), &Setup::new(scratch("bare"))).unwrap();
    let mut window = Window::open("960x540", &["--connect", &service.invite().address()]);
    window.xdotool("sleep 3");
    window.screenshot("trust");
    window.click(250, 286);
    let mut remembered = service.invite();
    remembered.secret.clear();
    window.until("it is remembered", |_| {
        std::fs::read_to_string(scratch("servers.toml"))
            .is_ok_and(|it| it.contains(&remembered.to_string()))
    });
    window.xdotool("sleep 1 key Escape sleep 1 key Return");
    window.await_line("listening on 127.0.0.1");
    window.next_stats();
    assert!(scratch("own-world/ravelin.db").exists() && !window.has_ended());
}
