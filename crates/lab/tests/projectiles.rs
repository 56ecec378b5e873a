//! Each way in which a stand-in and the server's projectile can disagree, forced at several pings.

use ravelin_client::{Client, News};
use ravelin_lab::Lab;
use ravelin_net::{Arrival, Channel, Notice, Outgoing, Peer, encode, take};
use ravelin_server::{Server, Settings};
use ravelin_sim::building::{Cell, Facing, Kind, MaterialId, Pattern, Piece, Spot};
use ravelin_sim::movement::{Controls, Hand};
use ravelin_sim::weapons::Effect;
use ravelin_sim::{Look, SlotIndex, TICK, sandbox};
use std::time::Instant;

const PINGS_MS: [u32; 6] = [0, 20, 60, 140, 200, 300];

/// What one screen showed of one rocket.
#[derive(Debug, Default)]
struct Shown {
    /// How far north each burst was.
    bursts: Vec<i32>,
    frames_flying: u32,
}

/// Ann fires north at Bob. `meanwhile` happens on the server just before her shot gets there.
fn fire(
    ping_ms: u32,
    bob_z: f32,
    before: &str,
    meanwhile: impl FnOnce(&mut Server),
) -> (Lab, [Shown; 2]) {
    let mut lab = Lab::flat(sandbox(), 1);
    let setup = format!(
        "link {ping_ms} 0 0\njoin ann 2 2\njoin bob 2 {bob_z}\n{before}\nwait 4\ninvulnerable bob\ninvulnerable ann\n\
                         give ann rocket_launcher 1\nwait 1\nas ann hold rocket_launcher\nwait 1\nreport\nas ann fire"
    );
    lab.run(&setup).unwrap();
    while lab.seat("ann").unwrap().session().unwrap().counts().shots == 0 {
        lab.tick();
    }
    meanwhile(lab.server());
    let mut shown = [Shown::default(), Shown::default()];
    for _ in 0..240 {
        lab.tick();
        for (name, shown) in ["ann", "bob"].into_iter().zip(&mut shown) {
            let seat = lab.seat_mut(name).unwrap();
            let flying = seat.session().unwrap().projectiles().count();
            assert!(flying <= 1, "{name} sees {flying} rockets at {ping_ms} ms");
            shown.frames_flying += flying as u32;
            let burst = |news| {
                if let News::Impact(_, it) = news { Some(-it.point.z.round() as i32) } else { None }
            };
            shown.bursts.extend(seat.take_news().into_iter().filter_map(burst));
        }
    }
    assert_eq!(
        lab.realm().projectiles()
            + lab.seat("ann").unwrap().session().unwrap().projectiles().count(),
        0
    );
    (lab, shown)
}

fn hits(lab: &mut Lab) -> u64 {
    lab.report()["players"]["ann"]["hits"].as_u64().unwrap()
}

/// Changes the server's walls without telling the clients, as if the news were late.
fn unseen(server: &mut Server, commands: &[&str]) {
    commands.iter().for_each(|line| server.command(line).unwrap());
    server.order(|realm| {
        realm.world_mut().take_events();
        Ok(())
    });
}

#[test]
fn an_ordinary_or_point_blank_rocket_is_one_projectile_and_one_hit() {
    for (ping_ms, bob_z) in PINGS_MS.into_iter().flat_map(|ping| [(ping, -30.0), (ping, 1.0)]) {
        let (mut lab, [ann, bob]) = fire(ping_ms, bob_z, "", |_| {});
        assert_eq!(
            (ann.bursts.len(), bob.bursts.len(), hits(&mut lab)),
            (1, 1, 1),
            "{ping_ms} ms, {bob_z}"
        );
        assert!(bob.frames_flying >= 5, "others see it leave the muzzle: {bob:?}");
    }
}

#[test]
fn a_refused_shot_loses_its_stand_in_and_gets_its_round_back() {
    for ping_ms in PINGS_MS {
        // On the server she has only just taken it out.
        let fumble = |server: &mut Server| {
            server.order(|realm| realm.named_mut("ann").map(|ann| ann.body.hand = Hand::Pickaxe));
        };
        let (mut lab, [ann, bob]) = fire(ping_ms, -60.0, "", fumble);
        assert_eq!(
            (ann.bursts.len(), bob.frames_flying, hits(&mut lab)),
            (0, 0, 0),
            "{ping_ms} ms"
        );
        assert_eq!(
            lab.seat("ann").unwrap().session().unwrap().inventory().get(SlotIndex(0)).unwrap().used,
            0
        );
    }
}

#[test]
fn when_the_stand_in_bursts_and_the_real_one_flies_on_it_is_shown() {
    for ping_ms in PINGS_MS {
        let setup = "place wall 0 0 0 north\nwait 2\nteleport ann 2 0 0.5";
        let (mut lab, [ann, _]) =
            fire(ping_ms, -60.0, setup, |server| unseen(server, &["remove wall 0 0 0 north"]));
        assert_eq!((&ann.bursts[..], hits(&mut lab)), (&[0, 60][..], 1), "{ping_ms} ms");
        assert!(ann.frames_flying > 30, "{ping_ms} ms: {ann:?}");
    }
}

#[test]
fn when_the_real_one_bursts_and_the_stand_in_flies_on_the_real_burst_plays() {
    for ping_ms in PINGS_MS {
        let wall =
            |server: &mut Server| unseen(server, &["place wall 0 0 -2 north --material metal"]);
        let (mut lab, [ann, _]) = fire(ping_ms, -6.0, "wait 2\nteleport bob 4 0 -6", wall);
        assert_eq!((&ann.bursts[..], hits(&mut lab)), (&[8][..], 1), "{ping_ms} ms");
    }
}

#[test]
fn when_both_burst_apart_the_real_burst_plays_where_it_happened() {
    for ping_ms in PINGS_MS {
        let setup = "place wall 0 0 0 north\nplace wall 0 0 -1 north\nwait 2\nteleport ann 2 0 0.5\nteleport bob 3.5 0 -2";
        let (mut lab, [ann, _]) =
            fire(ping_ms, -2.0, setup, |server| unseen(server, &["remove wall 0 0 0 north"]));
        assert_eq!((&ann.bursts[..], hits(&mut lab)), (&[0, 4][..], 1), "{ping_ms} ms");
    }
}

#[test]
fn an_outcome_that_comes_before_its_link_is_held_until_then() {
    for delay_ticks in [0, 1, 4, 9] {
        let mut server = Server::new(sandbox(), Settings::flat(1));
        let mut client = Client::new(sandbox(), "ann".parse().unwrap()).with_news();
        let spot = Spot { kind: Kind::Wall, cell: Cell::ZERO, facing: Facing::North };
        let wall = Piece::new(
            sandbox().content().shapes.at(spot, Pattern::whole(Kind::Wall)).unwrap(),
            MaterialId(2),
        );
        server.order(move |realm| realm.place(spot.slot(), wall));
        server.reserve("ann".parse().unwrap(), [2.0, 0.6].into());
        let (peer, mut now, mut travelling, mut bursts) = (Peer(1), Instant::now(), Vec::new(), 0);
        server.handle(Arrival::Connected(peer));
        client.handle(now, Arrival::Connected(peer));
        for tick in 0..200 {
            now += TICK;
            if tick == 30 {
                server.command("give ann rocket_launcher 1").unwrap();
            }
            server.tick();
            for outgoing in server.drain() {
                let Outgoing::Message(_, channel, bytes) = outgoing else { panic!("{outgoing:?}") };
                let mut rest = &bytes[..];
                while channel == Channel::Events && !rest.is_empty() {
                    let notice: Notice = take(&mut rest).unwrap();
                    let held_back =
                        if matches!(notice, Notice::Effect(Effect::Launched(..))) { 5 } else { 0 };
                    travelling.push((tick + 2 * delay_ticks + held_back, channel, encode(&notice)));
                }
                travelling.extend(
                    (!rest.is_empty()).then(|| (tick + 2 * delay_ticks, channel, rest.to_vec())),
                );
            }
            for (_, channel, bytes) in travelling.extract_if(.., |it| it.0 == tick) {
                client.handle(now, Arrival::Message(peer, channel, bytes.into()));
            }
            client.advance(now, |session| {
                let launcher = |it: &(_, ravelin_sim::Stack)| {
                    session.game().content()[it.1.item].id == "rocket_launcher"
                };
                let Some((from, stack)) = session.inventory().stacks().find(launcher) else {
                    return Controls::default();
                };
                if from != SlotIndex(0) {
                    let [from, to] = [from, SlotIndex(0)].map(ravelin_sim::items::Address::Own);
                    session
                        .act(&ravelin_sim::items::Move { from, to, item: stack.item, count: 1 })
                        .unwrap();
                }
                session.raise("fire", Some(SlotIndex(0)), Look::default());
                Controls { hand: Hand::Slot(SlotIndex(0)), ..Controls::default() }
            });
            for outgoing in client.drain() {
                let Outgoing::Message(_, channel, bytes) = outgoing else { panic!("{outgoing:?}") };
                server.handle(Arrival::Message(peer, channel, bytes));
            }
            let Some(session) = client.session_mut() else { continue };
            assert!(session.projectiles().count() <= 1);
            bursts +=
                session.take_news().iter().filter(|news| matches!(news, News::Impact(..))).count();
        }
        let session = client.session().unwrap();
        assert_eq!(
            (session.counts().shots, bursts, session.projectiles().count()),
            (1, 1, 0),
            "{delay_ticks} ticks each way"
        );
    }
}
