//! Each choice has one result, which is checked when it arrives.

use crate::{heard, lab, play};
use ravelin_lab::Lab;
use ravelin_sim::screens::Answer;

const SMITH: &str = r#"
game.command("smith", function(player, words)
    local choice = player:choose("Smith", { "Buy", "Leave" })
    if choice == "Buy" and player:take("gold", 5) then
        player:give("sword", 1)
        game.state.sold = (game.state.sold or 0) + 1
    elseif choice == nil then
        game.state.closed = (game.state.closed or 0) + 1
    end
end)"#;

fn at_the_smiths() -> (Lab, Answer) {
    let mut lab = lab("combat.drop_on_death = false", SMITH);
    play(
        &mut lab,
        "as ann link 200 0 0\ngive ann gold 20\nas ann say /smith\nwait 1\nreport\nexpect players.ann.screen.title == Smith\nexpect players.ann.screen.choices.1 == Leave",
    );
    let (id, _) = lab.session_mut("ann").unwrap().screen().unwrap();
    (lab, Answer { id, revision: 0, choice: Some("Buy".into()), fields: Vec::new() })
}

#[test]
fn choosing_twice_buys_once() {
    let (mut lab, answer) = at_the_smiths();
    for _ in 0..2 {
        lab.session_mut("ann").unwrap().send(&answer).unwrap();
    }
    play(
        &mut lab,
        "as ann pick Buy\nwait 2\nreport\nexpect players.ann.screen == null\ncrash\njoin ann\nwait 1\nreport\nexpect players.ann.inventory.gold == 15\nexpect players.ann.inventory.sword == 1\nexpect state.scripts.m.sold == 1",
    );
}

#[test]
fn a_choice_that_arrives_after_walking_away_dying_closing_or_leaving_is_nil() {
    for deed in [
        "teleport ann 30 0 0",
        "hurt ann 500",
        "as ann close\nwait 0.05",
        "leave ann\nwait 2\njoin ann\nwait 1",
    ] {
        let (mut lab, answer) = at_the_smiths();
        play(&mut lab, deed);
        lab.session_mut("ann").unwrap().send(&answer).unwrap();
        play(
            &mut lab,
            "wait 1\nreport\nexpect players.ann.inventory.gold == 20\nexpect state.scripts.m.closed == 1\nexpect players.ann.screen == null",
        );
    }
}

#[test]
fn a_choice_that_was_not_offered_is_refused_and_a_restart_forgets_the_question() {
    let (mut lab, answer) = at_the_smiths();
    lab.session_mut("ann")
        .unwrap()
        .send(&Answer { choice: Some("Rob".into()), ..answer.clone() })
        .unwrap();
    play(
        &mut lab,
        "wait 2\nreport\nexpect players.ann.screen.title == Smith\ncrash\njoin ann\nwait 1",
    );
    lab.session_mut("ann").unwrap().send(&answer).unwrap();
    play(
        &mut lab,
        "wait 1\nreport\nexpect players.ann.screen == null\nexpect players.ann.inventory.gold == 20",
    );
}

#[test]
fn a_shop_sells_all_or_nothing() {
    let script = "game.command('shop', function(player) player:shop('Baker', { { item = 'bread', count = 2, price = 3 } }) player:tell('Bye') end)
        game.on('bought', function(event) event.player:tell(`{event.count} {event.item}`) end)";
    let mut lab = lab("", script);
    let buy = "as ann pick 2 Bread for 3 Gold\n".repeat(3);
    play(
        &mut lab,
        &format!(
            "give ann gold 7\nas ann say /shop\nwait 1\n{buy}wait 1\nas ann close\nwait 1\nreport\nexpect players.ann.inventory.bread == 4\nexpect players.ann.inventory.gold == 1"
        ),
    );
    assert_eq!(heard(&mut lab, "ann"), ["2 bread", "2 bread", "Bye"]);
}

fn trading() -> Lab {
    let mut lab = lab(
        "",
        "game.command('trade', function(player) game.state.made = player:trade(game.player('bob')) end)",
    );
    play(
        &mut lab,
        "link 200 0 0\njoin bob 2 0\nwait 2\ngive ann gold 9\ngive bob sword 1\nas ann say /trade\nwait 1\n\
        as ann type 1 5\nas ann pick Offer Gold\nas bob pick Offer Sword\nwait 1\nreport\nexpect players.bob.screen.rows.0.0 == Sword",
    );
    lab
}

#[test]
fn a_trade_is_made_when_both_accept_what_they_saw() {
    play(
        &mut trading(),
        "as ann pick Accept\nas bob pick Accept\nwait 2\nreport\nexpect players.bob.screen == null\ncrash\njoin ann\njoin bob\nwait 2\nreport\n\
        expect state.scripts.m.made == true\nexpect players.ann.inventory.sword == 1\nexpect players.ann.inventory.gold == 4\nexpect players.bob.inventory.gold == 5",
    );
}

#[test]
fn no_trade_is_made_on_an_offer_that_has_changed_or_gone() {
    for trick in [
        // Bob's acceptance is on its way as she changes her offer and accepts that.
        "as bob pick Accept\nas ann pick Take back Gold\nwait 0.07\nas ann pick Accept",
        "as bob pick Accept\nwait 1\nas ann pick Take back Gold\nwait 1\nas ann pick Accept",
        "as bob pick Accept\nas ann drop gold 9\nwait 1\nas ann pick Accept",
        "as bob pick Accept\nwait 1\nleave bob\nwait 1\nas ann pick Accept\njoin bob",
    ] {
        play(
            &mut trading(),
            &format!(
                "{trick}\nwait 2\nreport\nexpect players.bob.inventory.sword == 1\nexpect players.bob.inventory.gold == 0"
            ),
        );
    }
}

#[test]
fn a_form_gives_what_was_typed_as_text_and_a_key_opens_a_list() {
    let script = "game.command('name', function(player) player.state.title = player:form('Who?', { 'Title' }).Title end)
        game.key('scores', 'Scores', 'KeyP', function(player) player:show({ title = 'Scores', columns = { 'Name', 'Kills' }, rows = { { player.state.title, 3 } } }) end)";
    let mut lab = lab("", script);
    play(
        &mut lab,
        "as ann say /name\nwait 1\nas ann type 1 \"]]%s<b>\nas ann pick OK\nwait 1\nas ann press scores\nwait 1\nteleport ann 50 0 0\nwait 1",
    );
    assert_eq!(
        lab.report()["players"]["ann"]["screen"]["rows"][0].to_string(),
        r#"["\"]]%s<b>","3"]"#
    );
}

#[test]
fn only_changes_to_the_hud_travel_and_a_newcomer_gets_it_all() {
    let script = |period: f32| {
        format!("local function show() for i = 1, 50 do game.hud(`line{{i}}`, string.rep('x', 90)) end end show() game.every({period}, show)
        game.on('joined', function(event) event.player:hud('own', event.player.name) end)")
    };
    let bytes = |period| {
        lab("", &script(period)).run("wait 1\nreport\nwait 5\nreport").unwrap()["players"]["ann"]["bytes_down"].clone()
    };
    assert_eq!(bytes(0.1), bytes(1000.0));
    play(
        &mut lab("", &script(1.0)),
        "join bob\nwait 1\nreport\nexpect players.bob.hud.line50 != null\nexpect players.bob.hud.own == bob\nexpect players.ann.hud.own == ann",
    );
}

#[test]
fn a_key_that_is_pressed_just_before_leaving_is_heard_while_its_player_is_there() {
    let script =
        "game.key('wave', 'Wave', 'KeyP', function(player) game.state.by = player.level end)";
    let mut lab = lab("", script);
    let id = lab.realm().id_of("ann").unwrap();
    lab.server().order(move |realm| {
        let press = ravelin_sim::screens::KeyPress("wave".to_owned());
        realm.deliver(id, &ravelin_sim::Parcel::for_server(&press).unwrap())
    });
    lab.server().stop("closing");
    play(&mut lab, "wait 1\nreport\nexpect state.scripts.m.by == 1");
}
