//! Joining, crossing the edge of the view, falling behind, and messages that overtake each other.

use ravelin_client::{Client, News};
use ravelin_lab::Lab;
use ravelin_net::{Arrival, Channel, Outgoing, Peer};
use ravelin_server::{Server, Settings};
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::items::{Item, ItemEvent, ItemPos, Take};
use ravelin_sim::movement::Controls;
use ravelin_sim::{Stack, TICK, sandbox};
use std::collections::VecDeque;
use std::time::Instant;

const IN_SYNC: &str =
    "report\nexpect players.ann.in_sync == true\nexpect players.ann.mismatches == 0";

/// In the next tick, moves the items near some random points of a square, or adds one there.
fn churn(server: &mut Server, centre_x: f32, half_m: f32, points: usize) {
    server.order(move |realm| {
        let apple = Item::loose(Stack::new(realm.content().item_id("apple").unwrap(), 1));
        for _ in 0..points {
            let mut coordinate = || realm.rng().between(-half_m, half_m);
            let (point, mut near) =
                (Vec3::new(centre_x + coordinate(), 0.0, coordinate()), Vec::new());
            realm.scene().items_near(point, point, |pos, _| near.push(pos));
            near.into_iter().take(2).for_each(|pos| realm.change_item(pos, ItemEvent::Removed));
            realm.change_item(ItemPos::under(point), ItemEvent::Added(apple));
        }
        Ok(())
    });
}

#[test]
fn items_that_change_on_every_tick_of_a_join_end_up_equal() {
    for seed in 0..4 {
        let mut lab = Lab::flat(sandbox(), seed);
        lab.run("scatter apple 100000 400\nlink 150 30 5\njoin ann 0 0").unwrap();
        let mut progress = vec![0.0];
        for _ in 0..420 {
            churn(lab.server(), 0.0, 200.0, 6);
            lab.tick();
            progress.extend(lab.seat("ann").unwrap().session().map(|it| it.loaded()));
        }
        lab.run(&format!("wait 3\n{IN_SYNC}")).unwrap();
        progress.dedup();
        assert!(
            progress.len() > 2 && progress.is_sorted() && progress.last() == Some(&1.0),
            "{progress:?}"
        );
    }
}

#[test]
fn moving_and_acting_during_a_large_join_meets_no_gap_in_snapshots() {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run(
        "scatter apple 300000 500\nlink 100 10 0 2000\njoin ann 30 30\nas ann move 1 0\nwait 1",
    )
    .unwrap();
    for tick in 0..600 {
        lab.run(if tick % 30 == 0 { "as ann loot\nas ann swing\nwait 0" } else { "wait 0" })
            .unwrap();
        let heard = lab.seat("ann").unwrap().session().unwrap().confirmed_tick();
        assert!(lab.realm().now().0 - heard.0 <= 15, "tick {tick}");
    }
    let check = "expect players.ann.world_bytes > 500000\nexpect players.ann.inventory.apple > 10\n\
                 expect players.ann.corrections == 0";
    lab.run(&format!("as ann move 0 0\nwait 3\n{IN_SYNC}\n{check}")).unwrap();
}

#[test]
fn crossing_the_edge_of_the_view_1000_times_leaves_no_ghost_gap_or_growth() {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run("link 100 30 8\njoin ann 30 30\nwait 2").unwrap();
    for crossing in 0..1000 {
        lab.server().command(&format!("teleport ann {} 0 30", [80, 30][crossing % 2])).unwrap();
        for _ in 0..1 + crossing % 13 {
            churn(lab.server(), 350.0, 12.0, 2);
            lab.tick();
        }
        let held = lab.seat("ann").unwrap().session().unwrap().scene().world().chunks().count();
        assert!(held <= 90 && lab.realm().world().chunks().count() <= 92, "crossing {crossing}");
    }
    lab.run(&format!(
        "wait 3\n{IN_SYNC}\nexpect players.ann.items.apple == 0\nteleport ann 80 0 30\nwait 3"
    ))
    .unwrap();
    let report = lab.run(&format!("{IN_SYNC}\nexpect items.apple > 300")).unwrap();
    assert_eq!(report["items"], report["players"]["ann"]["items"]);
}

#[test]
fn a_slow_client_gets_fresh_snapshots_and_not_an_endless_queue() {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run("link 100 0 0 300\njoin ann 0 0\nwait 2\nreport").unwrap();
    // About 100 KB of events a second, for a link that carries 37.
    for _ in 0..1800 {
        churn(lab.server(), 0.0, 8.0, 90);
        lab.tick();
    }
    lab.run(&format!("wait 12\n{IN_SYNC}\nexpect players.ann.world_bytes < 1500000")).unwrap();
}

#[test]
fn whichever_channel_is_late_every_effect_happens_once() {
    let peer = Peer(1);
    for late in [Channel::Datagram, Channel::Events, Channel::Chunks] {
        let mut server = Server::new(sandbox(), Settings::flat(1));
        let mut client = Client::new(sandbox(), "ann".parse().unwrap()).with_news();
        server.reserve("ann".parse().unwrap(), [0.0, 0.0].into());
        server.command("scatter bread 20000 200").unwrap();
        let (mut now, mut travelling, mut taken, mut falls) =
            (Instant::now(), VecDeque::new(), 0, 0);
        server.handle(Arrival::Connected(peer));
        client.handle(now, Arrival::Connected(peer));
        for tick in 0..600 {
            now += TICK;
            match tick {
                200 => ["place wall 5 0 5 east", "place floor 5 1 5"]
                    .iter()
                    .for_each(|it| server.command(it).unwrap()),
                201 => server.command("remove wall 5 0 5 east").unwrap(),
                ..400 => churn(&mut server, 40.0, 30.0, 3),
                _ => {}
            }
            server.tick();
            for outgoing in server.drain() {
                let Outgoing::Message(_, channel, bytes) = outgoing else { panic!("{outgoing:?}") };
                travelling.push_back((tick + if channel == late { 40 } else { 1 }, channel, bytes));
            }
            for (_, channel, bytes) in travelling.iter().filter(|it| it.0 == tick) {
                client.handle(now, Arrival::Message(peer, *channel, bytes.clone()));
            }
            client.advance(now, |session| {
                let mut near = Vec::new();
                session.scene().items_near(Vec3::splat(-2.0), Vec3::splat(2.0), |pos, it| {
                    near.push(Take { pos, item: it.stack.item })
                });
                taken += u32::from(near.iter().any(|take| session.act(take).is_ok()));
                Controls::default()
            });
            for outgoing in client.drain() {
                let Outgoing::Message(_, channel, bytes) = outgoing else { panic!("{outgoing:?}") };
                server.handle(Arrival::Message(peer, channel, bytes));
            }
            let Some(session) = client.session_mut() else { continue };
            falls +=
                session.take_news().iter().filter(|news| matches!(news, News::Fell(_))).count();
            assert_eq!(
                session.inventory().count(session.game().content().item_id("bread").unwrap()),
                taken,
                "{late:?}"
            );
        }
        let session = client.session().unwrap();
        assert!(
            taken > 5
                && falls == 1
                && session.counts().mismatches == 0
                && !session.has_open_actions(),
            "{late:?}"
        );
        for chunk in server.realm().world().chunks() {
            assert_eq!(
                session.scene().world().chunk(chunk.pos()).unwrap().snapshot(),
                chunk.snapshot()
            );
        }
    }
}

#[test]
fn reloaded_content_reaches_a_player_and_keeps_what_they_have() {
    let with = |text: &str| {
        let mut game = sandbox();
        game.add_content([ContentFile::new("mod.toml", text)]).unwrap();
        game
    };
    let gem = "[item.gem]\nname = \"Gem\"\nstack_limit = 9\n";
    let mut lab = Lab::flat(with(gem), 1);
    let setup = "link 100 0 0\njoin ann 2 2\nscatter gem 3000 100\nplace wall 0 0 0 east\nplace floor 0 1 0\nwait 2\ngive ann gem 4\nwait 1";
    lab.run(setup).unwrap();

    // A new table comes first, so the gem's number changes, and walls lose their top edge.
    let short = "[shape.wall]\nfaces = [[[0, 0], [6, 0], [6, 5], [0, 5]]]\n";
    lab.server().reload(with(&format!("[item.ruby]\nname = \"Ruby\"\n{gem}{short}"))).unwrap();
    let check = "expect players.ann.inventory.gem == 4\nexpect players.ann.items.gem == 3000\nexpect players.ann.pieces == 1";
    lab.run(&format!("wait 2\n{IN_SYNC}\n{check}")).unwrap();
    assert!(lab.seat("ann").unwrap().session().unwrap().game().content().item_id("ruby").is_some());

    let refusal = lab.server().reload(sandbox()).unwrap_err();
    assert_eq!(refusal.to_string(), "The new content lacks the item \"gem\", which is in use");
    lab.run(&format!("wait 1\n{IN_SYNC}\n{check}")).unwrap();
}
