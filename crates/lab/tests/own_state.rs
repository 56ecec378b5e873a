//! A game's own state: who is sent it, how it is predicted, and how it is saved.

use ravelin_lab::Lab;
use ravelin_sim::content::ContentFile;
use ravelin_sim::{Ability, Actor, Game, Plan, Refusal, Sharing, State, sandbox};
use serde::{Deserialize, Serialize};

macro_rules! state {
    ($name:ident $fields:tt, $id:literal, $sharing:ident, $saved:literal) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        struct $name $fields

        impl State for $name {
            const ID: &str = $id;
            const SHARING: Sharing = Sharing::$sharing;
            const SAVED: bool = $saved;
        }
    };
}

state!(Mana { points: u32 }, "mana", Owner, true);
state!(NewMana { most: u8, points: u64 }, "mana", Owner, true);
state!(WrongMana { points: String }, "mana", Owner, true);
state!(Title { text: String }, "title", Everyone, false);
state!(Suspicion { level: f32 }, "suspicion", Nobody, true);

#[derive(Serialize, Deserialize)]
struct Cast;

impl Ability for Cast {
    const ID: &str = "cast";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        if actor.state::<Suspicion>().level > 0.0 {
            return Err(Refusal::because("The spell fails"));
        }
        let mana = plan.state_mut::<Mana>();
        mana.points = mana.points.checked_sub(10).ok_or(Refusal::NotEnough)?;
        Ok(())
    }
}

fn game() -> Game {
    let mut game = sandbox();
    game.add_character_state::<Mana>()
        .add_character_state::<Title>()
        .add_character_state::<Suspicion>();
    game.add_world_state::<Title>().add_world_state::<Mana>().add_ability::<Cast>();
    game
}

/// The same abilities, and other state.
fn game_with<S: State>() -> Game {
    let mut game = sandbox();
    game.add_ability::<Cast>().add_character_state::<S>();
    game
}

fn set<S: State>(lab: &mut Lab, name: &'static str, value: S) {
    lab.server().order(move |realm| realm.named_mut(name).map(|it| *it.state_mut() = value));
}

fn title(text: &str) -> Title {
    Title { text: text.to_owned() }
}

#[test]
fn each_player_is_sent_only_what_is_shared_with_them() {
    let mut lab = Lab::flat(game(), 1);
    lab.run("link 150 20 5\njoin ann\njoin bob 3000 3000\nwait 4").unwrap();
    set(&mut lab, "ann", Mana { points: 30 });
    set(&mut lab, "ann", title("the Bold"));
    set(&mut lab, "ann", Suspicion { level: 0.5 });
    lab.server().order(|realm| {
        (*realm.state_mut(), realm.state_mut::<Mana>().points) = (title("Avalon"), 7);
        Ok(())
    });
    lab.run("wait 1\njoin late\nwait 4").unwrap();
    let ann = lab.realm().id_of("ann").unwrap();
    for (name, points) in [("ann", 30), ("bob", 0), ("late", 0)] {
        let session = lab.session_mut(name).unwrap();
        assert_eq!(session.state_of::<Mana>(ann).points, points, "{name}");
        assert_eq!(session.state_of::<Title>(ann).text, "the Bold", "{name}");
        assert_eq!(session.state_of::<Suspicion>(ann).level, 0.0, "{name}");
        assert_eq!(session.world_state::<Title>().text, "Avalon", "{name}");
        assert_eq!(session.world_state::<Mana>().points, 0, "the world has no owner");
    }
    lab.run("leave ann\nwait 3").unwrap();
    assert_eq!(lab.session_mut("bob").unwrap().state_of::<Title>(ann).text, "");
}

#[test]
fn state_that_does_not_change_costs_no_bytes() {
    let bytes = |text: &str| {
        let mut lab = Lab::flat(game(), 1);
        lab.run("join ann\nwait 2").unwrap();
        set(&mut lab, "ann", title(text));
        lab.run("wait 2\nreport").unwrap();
        set(&mut lab, "ann", title(text));
        lab.run("wait 2\nreport").unwrap()["players"]["ann"]["bytes_down"].as_u64().unwrap()
    };
    assert!(bytes(&"a".repeat(20_000)) < bytes("") + 1000);
}

#[test]
fn a_change_by_an_ability_shows_at_once_and_never_flickers() {
    for seed in 1..=5 {
        let mut lab = Lab::flat(game(), seed);
        lab.run("link 200 30 5\njoin ann\nwait 4").unwrap();
        set(&mut lab, "ann", Mana { points: 35 });
        lab.wait(2.0);
        for left in [25, 15, 5] {
            lab.session_mut("ann").unwrap().act(&Cast).unwrap();
            for _ in 0..if left == 5 { 120 } else { 5 } {
                assert_eq!(lab.session_mut("ann").unwrap().state::<Mana>().points, left);
                lab.tick();
            }
        }
        assert_eq!(lab.session_mut("ann").unwrap().act(&Cast), Err(Refusal::NotEnough));
        lab.run("report\nexpect players.ann.state.mana.points == 5").unwrap();
    }
}

#[test]
fn a_change_that_the_server_refuses_is_taken_back() {
    let mut lab = Lab::flat(game(), 1);
    lab.run("link 200 0 0\njoin ann\nwait 3").unwrap();
    set(&mut lab, "ann", Mana { points: 10 });
    set(&mut lab, "ann", Suspicion { level: 1.0 });
    lab.wait(1.0);
    let session = lab.session_mut("ann").unwrap();
    assert_eq!((session.act(&Cast), session.state::<Mana>().points), (Ok(()), 0));
    lab.wait(1.0);
    assert_eq!(lab.session_mut("ann").unwrap().state::<Mana>().points, 10);
}

#[test]
fn state_outlasts_new_content_and_a_value_that_is_too_large_harms_nobody() {
    let mut lab = Lab::flat(game(), 1);
    lab.run("join ann\nwait 1").unwrap();
    set(&mut lab, "ann", Mana { points: 30 });
    set(&mut lab, "ann", title(&"a".repeat(70_000)));
    lab.wait(1.0);
    let mut changed = lab.realm().game().clone();
    changed.add_content([ContentFile::new("new", "character.walk_mps = 6")]).unwrap();
    assert!(lab.server().reload(game_with::<Mana>()).is_err());
    lab.server().reload(changed).unwrap();
    lab.run("wait 2\nreport\nexpect players.ann.in_sync == true").unwrap();
    let session = lab.session_mut("ann").unwrap();
    assert_eq!((session.state::<Mana>().points, session.state::<Title>().text.len()), (30, 0));
}

#[test]
fn a_save_keeps_state_through_games_that_lack_it_change_it_or_cannot_read_it() {
    let mut lab = Lab::flat(game(), 1);
    lab.run("join ann\nwait 1").unwrap();
    set(&mut lab, "ann", Mana { points: 30 });
    set(&mut lab, "ann", title("the Bold"));
    set(&mut lab, "ann", Suspicion { level: f32::NAN });
    lab.server().order(|realm| {
        realm.state_mut::<Mana>().points = 7;
        Ok(())
    });
    lab.wait(3.0);
    let mut restart = |game| {
        lab.crash_into(game);
        lab.run("join ann\nwait 2\nas ann move 1 0\nwait 3\nreport").unwrap()
    };

    restart(game_with::<Title>());
    let ended = restart(game_with::<WrongMana>())["players"]["ann"]["ended"].to_string();
    assert!(ended.contains("mana") && ended.contains("cannot read"), "{ended}");
    assert_eq!(restart(game_with::<NewMana>())["players"]["ann"]["state"]["mana"]["points"], 30);
    assert_eq!(restart(game())["state"]["mana"]["points"], 7);
    let ann = lab.realm().named("ann").unwrap().1;
    assert_eq!((ann.state::<Mana>().points, ann.state::<Title>()), (30, &title("")));
    assert!(ann.state::<Suspicion>().level.is_nan());
}

#[test]
fn a_world_whose_state_cannot_be_read_is_not_opened() {
    use ravelin_server::saves::MemoryDatabase;
    use ravelin_server::{Server, Settings};
    let database = MemoryDatabase::default();
    Lab::on(Box::new(database.store("main")), game(), Settings::flat(1)).wait(2.0);
    let (mut wrong, key) = (sandbox(), ravelin_net::TicketKey::generate());
    wrong.add_world_state::<WrongMana>();
    let error = Server::open(wrong, Settings::flat(1), &mut database.store("main"), key).err();
    assert!(error.unwrap().to_string().contains("the save has a state \"mana\""));
}
