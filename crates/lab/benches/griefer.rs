//! The costliest things that one player can do within the rules, with another player watching.
//! Name rows to run only those.
//!
//! The console sets each scene, at the size that the quotas and the items' lifetime allow one player.
//! Each row is played several times over. The lab plays it the same way each time, so a tick's cost
//! is its least over the runs, which leaves out whatever else the machine was doing.

mod allocator;

use ravelin_lab::Lab;
use ravelin_sim::building::{Cell, Edit, Facing, Kind, Spot};
use ravelin_sim::glam::Vec3;
use ravelin_sim::items::{Address, Drop};
use ravelin_sim::props::Lay;
use ravelin_sim::{Action, Angle, Input, InputNumber, SlotIndex, sandbox};

const RUNS: usize = 5;
const TICKS: u32 = 300;

struct Mischief {
    name: &'static str,
    label: &'static str,
    setup: fn() -> String,
    /// Called before each tick, with its number.
    act: fn(&mut Lab, u32),
    /// What must hold afterwards, which shows that the row did what it says.
    proof: &'static str,
}

const MISCHIEFS: [Mischief; 13] = [
    Mischief {
        name: "none",
        label: "Edits a wall in every input, with nothing near",
        setup: a_wall,
        act: edit_wall,
        proof: "refused == 0",
    },
    Mischief {
        name: "beside",
        label: "The same, beside 12,000 items",
        setup: a_wall_and_a_heap,
        act: edit_wall,
        proof: "items.wood == 12000",
    },
    Mischief {
        name: "sandbags",
        label: "The same, beside 11,500 items on a pile of 48 sandbags",
        setup: a_heap_on_sandbags,
        act: edit_wall,
        proof: "items.wood == 11500",
    },
    Mischief {
        name: "floor",
        label: "Edits the floor under a heap in every input",
        setup: a_heap_on_a_floor,
        act: edit_floor,
        proof: "pieces == 4",
    },
    Mischief {
        name: "heap",
        label: "Drops items onto one point of a heap, and breaks a full chest there",
        setup: a_chest_on_a_heap,
        act: add_to_heap,
        proof: "items.apple == 400",
    },
    Mischief {
        name: "chairs",
        label: "Stands in a box with 2,000 chairs",
        setup: a_box_of_chairs,
        act: |_, _| {},
        proof: "items.chair > 1900",
    },
    Mischief {
        name: "pile",
        label: "Brings down a tower that holds 320 sandbags",
        setup: a_tower_of_sandbags,
        act: fell_tower,
        proof: "moving > 100",
    },
    Mischief {
        name: "bridge",
        label: "Cuts and mends one of the two feet of 20,000 pieces in every input",
        setup: a_block_on_two_feet,
        act: cut_a_foot,
        proof: "pieces > 19000",
    },
    Mischief {
        name: "collapse",
        label: "Brings down 20,000 pieces",
        setup: a_block_on_one_foot,
        act: fell_tower,
        proof: "pieces == 1",
    },
    Mischief {
        name: "rockets",
        label: "Fires rockets into the underside of 20,000 pieces",
        setup: a_block_and_a_launcher,
        act: fire_rockets,
        proof: "players.ann.shots >= 2",
    },
    Mischief {
        name: "refused",
        label: "Asks four times an input for a claim that is refused, among 20,000 pieces and 12,000 items",
        setup: a_block_a_heap_and_a_stranger,
        act: ask_for_claims,
        proof: "refused == 1200",
    },
    Mischief {
        name: "logins",
        label: "Changes that chunk and logs in again, twice a second",
        setup: a_block_and_a_heap,
        act: log_in_again,
        proof: "pieces > 19000",
    },
    Mischief {
        name: "stuck",
        label: "Says `/stuck` inside a wall that is 120 m square",
        setup: a_great_wall,
        act: |_, _| {},
        proof: "players.ann.position.0 != 2",
    },
];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("| One player | Mean tick | Worst tick |\n|---|---|---|");
    for mischief in MISCHIEFS {
        if !wanted.is_empty() && !wanted.iter().any(|name| name == mischief.name) {
            continue;
        }
        let mut least_ms = vec![f64::MAX; TICKS as usize];
        for _ in 0..RUNS {
            for (least, tick_ms) in least_ms.iter_mut().zip(play(&mischief)) {
                *least = least.min(tick_ms);
            }
        }
        let mean_ms = least_ms.iter().sum::<f64>() / f64::from(TICKS);
        let worst_ms = least_ms.into_iter().fold(0.0, f64::max);
        println!("| {} | {mean_ms:.2} ms | {worst_ms:.2} ms |", mischief.label);
    }
}

/// The time of each tick.
fn play(mischief: &Mischief) -> Vec<f64> {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run("join ann 2 2\njoin bob 30 30\nwait 2\ninvulnerable ann").unwrap();
    lab.run(&(mischief.setup)()).unwrap();
    lab.run("wait 4\nreport").unwrap();
    let mut times = Vec::new();
    for tick in 0..TICKS {
        (mischief.act)(&mut lab, tick);
        lab.tick();
        times.push(lab.last_tick_time().as_secs_f64() * 1000.0);
    }
    let nobody_dropped = "expect players.ann.ended == null\nexpect players.bob.ended == null";
    lab.run(&format!("report\n{nobody_dropped}\nexpect {}", mischief.proof)).unwrap();
    times
}

fn a_wall() -> String {
    "place wall 0 0 0 north".to_owned()
}

fn a_wall_and_a_heap() -> String {
    a_wall() + "\nscatter wood 12000 4"
}

/// Four rows of sandbags on each of some floors of a tower that stands on one wall.
fn sandbag_tower(levels: u32) -> String {
    let mut lines = format!("place wall 0 0 0 west\nfill 0 1 0 1 {levels} 1\nwait 1\n");
    for level in 1..=levels {
        lines += &format!(
            "teleport ann 2 {} 3.5\ngive ann stone 40\nwait 0.4\n",
            level as f32 * 3.0 + 0.2
        );
        for z in [0.6, 1.4, 2.2, 2.95] {
            lines += &format!("as ann lay sandbags 0.4 {z} 3.6 {z}\n");
        }
        lines += "wait 1.2\n";
    }
    lines + "teleport ann -3 0 2\nwait 1\n"
}

fn a_tower_of_sandbags() -> String {
    sandbag_tower(40)
}

fn a_heap_on_sandbags() -> String {
    let drops = "give ann wood 500\nwait 0.1\n".to_owned()
        + &"as ann drop wood 1\n".repeat(500)
        + "wait 25\n";
    sandbag_tower(6)
        + "remove wall 0 0 0 west\nwait 20\n"
        + &a_wall()
        + "\nteleport ann 2 4 3\nwait 2\n"
        + &drops.repeat(23)
}

fn a_heap_on_a_floor() -> String {
    "scatter wood 12000 4\nplace floor 0 0 0\nplace floor -1 0 0\nplace floor 0 0 -1\nplace floor -1 0 -1".to_owned()
}

fn a_chest_on_a_heap() -> String {
    let stows = "give ann apple 20\nwait 0.1\nas ann stow apple\nwait 0.1\n".repeat(20);
    format!(
        "give ann chest 1\nwait 1\nas ann put chest 0 0 0\nas ann look 315 -27\nas ann use\nwait 1\n{stows}give ann wood 900\nteleport ann 22 0 22\nscatter wood 12000 0\nwait 1\nteleport ann 2 0 2"
    )
}

fn a_box_of_chairs() -> String {
    let mut lines = "fill 0 0 0 1 1 1\nplace floor 0 1 0\nplace pyramid 0 0 0\nwait 1\n".to_owned();
    for index in 0..2000 {
        let [x, z] = [index % 45, index / 45].map(|step| 0.3 + step as f32 * 0.075);
        lines += &format!("give ann chair 1\nwait 0.05\nas ann put chair {x} 1.6 {z}\n");
    }
    lines
}

fn a_block_on_one_foot() -> String {
    "place wall 0 0 0 west\nfill 0 1 0 10 62 10\nteleport ann -3 0 2".to_owned()
}

fn a_block_on_two_feet() -> String {
    // The way from one foot to the other is over the top.
    "place wall 0 0 0 west\nfill 0 1 0 10 60 10\nfill 10 60 9 3 1 1\nfill 12 0 9 1 60 1\nteleport ann -3 0 2".to_owned()
}

fn a_block_and_a_heap() -> String {
    a_block_on_one_foot() + "\nscatter wood 12000 4"
}

fn a_block_and_a_launcher() -> String {
    a_block_on_one_foot()
        + "\nwait 1\nteleport ann 20 0 20\ngive ann rocket_launcher 1\ngive ann rocket 20\nwait 1
        as ann hold rocket_launcher\nas ann look 0 80"
}

fn a_block_a_heap_and_a_stranger() -> String {
    a_block_and_a_heap()
        + "\nwait 1\nteleport bob -10 0 10\ngive bob wood 10\nwait 1\nas bob build wall -3 0 2 north"
}

fn a_great_wall() -> String {
    let mut lines = String::new();
    for at in -15..15 {
        lines += &format!("place wall {at} 0 -15 north\nplace wall {at} 0 15 north\n");
        lines += &format!("place wall -15 0 {at} west\nplace wall 15 0 {at} west\n");
    }
    lines + "as ann say /stuck\nwait 14"
}

fn edit(lab: &mut Lab, kind: Kind, facing: Facing, pattern: &str) {
    let session = lab.session_mut("ann").unwrap();
    let spot = Spot { kind, cell: Cell::ZERO, facing };
    let shape = session.game().content().shapes.pictured(spot, pattern.parse().unwrap()).unwrap();
    // Now and then two ticks pass with one input between them.
    let outcome = session.act(&Edit { slot: spot.slot(), shape });
    assert!(matches!(outcome, Ok(()) | Err(ravelin_sim::Refusal::TooSoon)), "{outcome:?}");
}

fn edit_wall(lab: &mut Lab, tick: u32) {
    edit(lab, Kind::Wall, Facing::North, ["XXX/X.X/XXX", "XXX/XXX/XXX"][tick as usize % 2]);
}

fn edit_floor(lab: &mut Lab, tick: u32) {
    edit(lab, Kind::Floor, Facing::North, ["X./XX", ".X/XX"][tick as usize / 2 % 2]);
}

fn cut_a_foot(lab: &mut Lab, tick: u32) {
    edit(lab, Kind::Wall, Facing::West, [".../.../XXX", "XXX/XXX/XXX"][tick as usize % 2]);
}

fn fell_tower(lab: &mut Lab, tick: u32) {
    if tick == 0 {
        edit(lab, Kind::Wall, Facing::West, ".../.../XXX");
    }
}

fn fire_rockets(lab: &mut Lab, tick: u32) {
    if tick.is_multiple_of(30) {
        lab.run("as ann fire").unwrap();
    }
}

fn log_in_again(lab: &mut Lab, tick: u32) {
    match tick % 30 {
        0 => _ = lab.run("give ann wood 1\nas ann drop wood 1").unwrap(),
        5 => _ = lab.run("join ann").unwrap(),
        _ => {}
    }
}

fn add_to_heap(lab: &mut Lab, tick: u32) {
    if tick == 0 {
        lab.run("as ann swing\nas ann swing\nas ann swing\nas ann swing").unwrap();
    }
    let session = lab.session_mut("ann").unwrap();
    let item = session.game().content().item_id("wood").unwrap();
    let slot = session
        .inventory()
        .stacks()
        .find(|(_, stack)| stack.item == item)
        .map_or(SlotIndex(0), |(slot, _)| slot);
    let _ = session.act(&Drop { from: Address::Own(slot), item, count: 1, point: Vec3::Y });
}

/// As a changed client could: the stock one does not send what it knows will be refused.
fn ask_for_claims(lab: &mut Lab, _: u32) {
    lab.server().order(|realm| {
        let id = realm.id_of("ann")?;
        realm.give(id, "wood", 50).ok();
        realm.give(id, "stone", 50).ok();
        let kind = realm.content().prop_kind("claim_marker").unwrap();
        let point = Vec3::new(-6.0, 0.0, 2.0);
        let action: Action =
            realm.game().action(&Lay { kind, from: point, to: point, facing: Angle(0) })?;
        let input =
            Input { controls: Default::default(), actions: vec![action; Input::MAX_ACTIONS] };
        realm.run_input(id, InputNumber(0), &input);
        Ok(())
    });
}
