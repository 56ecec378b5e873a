//! What scripts can do to the world.

use crate::{heard, lab, play};

#[test]
fn a_furnace_catches_up_after_a_crash_and_an_absence() {
    let script = "if not game.state.furnace then
            game.state.furnace = game.place_prop('furnace', vector.create(5, 0, 5))
            game.state.furnace:give('stone', 9)
            game.state.furnace:set_timer('smelt', 10)
        end
        game.on('timer', function(event)
            if event.thing == game.state.furnace and event.thing:take('stone') then
                event.thing:give('metal')
                event.thing:set_timer('smelt', 10, event.due)
            end
        end)";
    play(
        &mut lab("prop.furnace = { extends = \"crate\", storage = 2 }", script),
        "leave ann\nwait 2\ncrash\nwait 40\njoin ann\nwait 2\nreport\nexpect stored.metal == 4\nexpect stored.stone == 5",
    );
}

#[test]
fn a_mind_has_phases_and_its_zone_resets() {
    let content = "monster.boss = { extends = \"brute\", mind = \"boss\", health = 200 }\nzone.lair = { at = [0, -10], radius_m = 5 }\nloot.hoard.items = [{ item = \"gold\", count = [7, 7] }]";
    let script = "game.mind('boss', function(boss)
            if boss.health < 100 and not boss.state.angry then boss.state.angry = true return { say = 'Enough' } end
            return if boss.state.angry then { attack = boss:nearest_player(30) } else 'stand'
        end)
        game.on('reset', function(event)
            game.add_character('boss', game.zone(event.zone))
            local chest = game.place_item('chest', vector.create(2, 0, -10))
            for item, count in game.loot('hoard') do chest:give(item, count) end
        end)
        game.admin_command('again', function() game.reset_zone('lair') end)
        game.admin_command('wound', function(_, words) game.characters_in('lair')[1]:hurt(tonumber(words[1])) end)";
    let mut lab = lab(content, script);
    play(
        &mut lab,
        "again\nwait 3\nreport\nexpect players.ann.health == 100\nwound 150\nwait 6\nreport\nexpect players.ann.health < 100\nagain\nwait 1\nreport\nexpect monsters.0.health == 200\nexpect monsters.1 == null\nexpect stored.gold == 7",
    );
    assert_eq!(heard(&mut lab, "ann"), ["Brute: Enough"]);
}

#[test]
fn rules_change_damage_death_and_spawning() {
    let script = "game.on_damage(function(damage) return damage.amount * 2 end)
        game.on_world_damage(function(damage) return if damage.target == 'piece' then 0 else nil end)
        game.on_death(function(blow) if not blow.victim:has_effect('downed') then blow.victim:effect('downed', 30) return 20 end end)
        game.on_spawn(function() return game.ground(70, 0) end)";
    play(
        &mut lab("", script),
        "place wall 0 0 0 north\nblast 2 1 1 5 5000\nhurt ann 10\nwait 1\nreport\nexpect pieces == 1\nexpect players.ann.health == 80\nexpect players.ann.position.0 == 70\n\
        hurt ann 50\nwait 1\nreport\nexpect players.ann.health == 20\nexpect players.ann.effects.downed > 0\nhurt ann 50\nwait 1\nreport\nexpect players.ann.health == 0",
    );
}

#[test]
fn events_say_who_did_what() {
    let script = "for _, name in { 'built', 'placed', 'used', 'broken', 'entered', 'exited', 'hurt', 'died', 'respawned' } do
            game.on(name, function(event)
                local who = event.player or event.by or event.character or event.victim
                game.announce(`{name} {who} {event.thing and event.thing.kind or event.zone or event.cause or ''}`)
            end)
        end";
    let mut lab = lab(
        "item.bell = { extends = \"chest\", prompt = \"Ring\", storage = 0, toughness = 1 }\nzone.yard = { at = [40, 0], radius_m = 3 }\ncombat.drop_on_death = false",
        script,
    );
    play(
        &mut lab,
        "give ann wood 10\ngive ann bell 1\nwait 1\nas ann build wall 0 0 1 north\nas ann put bell 0 0 -1.5\nwait 1\nas ann look 0 -42\nas ann use\nwait 1\nas ann swing\nwait 1\nteleport ann 40 0 0\nwait 1\nhurt ann 500\nwait 5",
    );
    let wanted = [
        "built ann",
        "placed ann bell",
        "used ann bell",
        "broken ann bell",
        "entered ann yard",
        "hurt ann other",
        "died ann other",
        "exited ann yard",
        "respawned ann",
    ];
    assert_eq!(heard(&mut lab, "ann"), wanted);
}

#[test]
fn timers_repeat_and_are_cancelled_and_a_failed_handler_leaves_none() {
    let script = "local stop = game.every(1, function() game.state.n = (game.state.n or 0) + 1 end)
        game.after(3.5, stop)
        game.after(1, function() game.after(1, function() game.state.n = 100 end) error('no') end)";
    assert_eq!(
        crate::errors_of(&mut lab("", script), "wait 6\nreport\nexpect state.scripts.m.n == 3")
            .len(),
        1
    );
}

#[test]
fn a_gift_that_does_not_fit_falls_at_their_feet() {
    let mut lab = lab(
        "",
        "game.command('go', function(player) player:give('sword', 40) player:statistic('gifts', 2) return tostring(player:statistic('gifts')) end)",
    );
    let report = lab.run("as ann say /go\nwait 1\nreport\nexpect items.sword > 0").unwrap();
    assert_eq!(
        report["items"]["sword"].as_u64().unwrap()
            + report["players"]["ann"]["inventory"]["sword"].as_u64().unwrap(),
        40
    );
    assert_eq!(heard(&mut lab, "ann"), ["2"]);
}

#[test]
fn the_manuals_reference_is_made_from_the_bindings() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scripts/reference.md");
    if std::env::var_os("RAVELIN_WRITE_REFERENCE").is_some() {
        std::fs::write(path, ravelin_script::reference()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == ravelin_script::reference(),
        "run this test with RAVELIN_WRITE_REFERENCE=1"
    );
}

#[test]
fn bots_come_while_a_person_plays_and_keep_to_their_goal() {
    let script = "game.set_bots(2, 'hard')
        game.on('joined', function(event)
            event.player.team = 1
            if event.player.is_bot then event.player:set_goal({ at = game.ground(40, 0), radius = 5 }) end
        end)";
    let mut lab = lab("", script);
    play(&mut lab, "wait 12\nreport\nexpect bots.count == 2");
    for (_, bot) in lab.realm().players().filter(|(_, character)| character.player.is_bot()) {
        assert!(
            (bot.body.position.x - 40.0).hypot(bot.body.position.z) < 5.5,
            "{}",
            bot.body.position
        );
    }
    play(&mut lab, "leave ann\nwait 2\nreport\nexpect bots.count == 0");
}

#[test]
fn a_gift_that_needs_room_is_whole_or_is_refused() {
    let script = "game.on('joined', function(event)
            local player = event.player
            game.state.gave = { player:give_if_room('apple', 60000) or false, (player:give_if_room('apple', 2)) }
            game.state.account = player.account
        end)";
    let mut lab = lab("", script);
    let report = lab.run("wait 1\nreport\nexpect players.ann.inventory.apple == 2").unwrap();
    let account = lab.realm().named("ann").unwrap().1.player.0;
    let state = &report["state"]["scripts"]["m"];
    assert_eq!(
        (state["gave"].to_string(), &state["account"]),
        ("[false,true]".to_owned(), &account.into())
    );
    assert_eq!(report["items"].to_string(), "{}");
}

#[test]
fn those_whom_a_stop_sends_away_are_told_from_those_who_leave() {
    let script =
        "game.on('leaving', function(event) game.state[event.player.name] = game.stopping end)";
    let mut lab = lab("", script);
    play(&mut lab, "join bob\nwait 1\nleave bob\nwait 1");
    lab.server().stop("closing");
    play(
        &mut lab,
        "wait 1\nreport\nexpect state.scripts.m.ann == true\nexpect state.scripts.m.bob == false",
    );
}
