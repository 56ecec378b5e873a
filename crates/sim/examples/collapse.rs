//! Building and collapse alone: a bridge on two piers loses one, and then the other.
//!
//! `cargo run -p ravelin-sim --example collapse`

use ravelin_sim::building::{Cell, Facing, Kind, Piece, PieceEvent, Spot};
use ravelin_sim::world::Generator;
use ravelin_sim::{Happening, Realm, Refusal};

const SPAN: i32 = 6;

fn spot(kind: Kind, x: i32, level: i32) -> Spot {
    Spot { kind, cell: Cell::new(x, level, 0), facing: Facing::West }
}

fn build(realm: &mut Realm, spot: Spot) -> Result<(), Refusal> {
    let piece = Piece::whole(realm.content(), spot, "stone")?;
    realm.place(spot.slot(), piece)
}

/// How many pieces stand after each step.
fn bridge() -> Result<[usize; 3], Refusal> {
    let mut game = ravelin_sim::sandbox();
    game.add_listener(|_, happening| {
        if let Happening::Collapsed(pieces) = happening {
            println!("{} pieces fall, starting at {}", pieces.len(), pieces[0].0.centre());
        }
    });
    let mut realm = Realm::new(game, Generator::Flat, 1);
    assert_eq!(build(&mut realm, spot(Kind::Floor, 2, 2)), Err(Refusal::Unsupported));

    for (x, level) in [(0, 0), (0, 1), (SPAN, 0), (SPAN, 1)] {
        build(&mut realm, spot(Kind::Wall, x, level))?;
    }
    for x in 0..SPAN {
        build(&mut realm, spot(Kind::Floor, x, 2))?;
    }
    let built = realm.scene().pieces().count();
    let [one_pier, no_pier] = [0, SPAN].map(|x| {
        realm.change_piece(spot(Kind::Wall, x, 0).slot(), PieceEvent::Destroyed);
        realm.tick();
        realm.scene().pieces().count()
    });
    Ok([built, one_pier, no_pier])
}

fn main() -> Result<(), Refusal> {
    let [built, one_pier, no_pier] = bridge()?;
    println!("The bridge has {built} pieces. On one pier {one_pier} stand, and on none {no_pier}.");
    Ok(())
}

#[test]
fn the_bridge_stands_until_its_last_pier_goes() {
    assert_eq!(bridge(), Ok([10, 9, 0]));
}
