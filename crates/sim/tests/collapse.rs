//! The collapse search agrees with a plain flood fill from the ground.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ravelin_sim::building::{
    Cell, Footing, MaterialId, Part, Piece, PieceEvent, ShapeId, Slot, check_support, footing,
};
use ravelin_sim::world::Generator;
use ravelin_sim::{World, sandbox};
use std::collections::HashMap;

/// Keeps the pieces that a flood from the anchors reaches, comparing every pair.
fn flood(world: &World, pieces: &mut HashMap<Slot, ShapeId>) {
    let content = world.content();
    let anchored = |&slot: &Slot, shape: &mut ShapeId| {
        footing(world, slot, &content[*shape]) != Footing::Above
    };
    let mut grounded: Vec<(Slot, ShapeId)> = pieces.extract_if(anchored).collect();
    let mut head = 0;
    while let Some(&from) = grounded.get(head) {
        head += 1;
        let near = |slot: Slot| (slot.cell - from.0.cell).abs().max_element() <= 1;
        grounded.extend(
            pieces.extract_if(|&slot, shape| {
                near(slot) && content.shapes.connect(from, (slot, *shape))
            }),
        );
    }
    *pieces = grounded.into_iter().collect();
}

/// A slot around the corner of four chunks, what to do there, and which shape to use.
fn change() -> impl Strategy<Value = (Slot, u8, usize)> {
    let slot = (-2..2, 0..5, -2..2, 0..4_usize)
        .prop_map(|(x, y, z, part)| Slot { cell: Cell::new(x, y, z), part: Part::ALL[part] });
    (slot, 0..10_u8, any::<usize>())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_changes_leave_what_a_flood_fill_leaves(
        changes in prop::collection::vec(change(), 1500),
        removing in 2..7_u8,
    ) {
        let content = sandbox().content().clone();
        let mut world = World::new(content.clone(), Generator::Flat);
        let mut replica = world.clone();
        let mut plain = HashMap::new();
        let mut fell = 0;
        for (slot, choice, pick) in changes {
            let fitting: Vec<_> = content.shapes.iter().filter(|(_, it)| it.part == slot.part).collect();
            let shape = fitting[pick % fitting.len()].0;
            // Few anchors, so that much hangs on each.
            let rare = slot.cell.y == 0 && choice > 0;
            let event = match plain.contains_key(&slot) {
                false if rare || check_support(world.scene(), slot, shape).is_err() => continue,
                false => PieceEvent::Built(Piece::new(shape, MaterialId(0))),
                true if choice < removing => PieceEvent::Destroyed,
                true => PieceEvent::Reshaped(shape),
            };
            fell += world.change_piece(slot, event).len();
            if event == PieceEvent::Destroyed { plain.remove(&slot) } else { plain.insert(slot, shape) };
            flood(&world, &mut plain);
            let standing: HashMap<_, _> = world.scene().pieces().map(|(at, it)| (at, it.shape)).collect();
            prop_assert_eq!(&standing, &plain);

            // A client that holds only the eastern chunks follows from their events alone.
            for (pos, event) in world.take_events().into_iter().filter(|(pos, _)| pos.x == 0) {
                replica.open(pos);
                replica.apply(pos, &event, &mut Vec::new()).unwrap();
            }
            for chunk in replica.chunks() {
                prop_assert_eq!(chunk.checksum(), world.chunk(chunk.pos()).unwrap().checksum());
            }
        }
        prop_assume!(fell > 0);
    }
}
