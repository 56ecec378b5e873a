//! Saves name fragments by number, so each prop's split is pinned.

use ravelin_sim::sandbox;

#[test]
fn fragments_fill_their_prop_and_never_change() {
    let (game, mut found) = (sandbox(), Vec::new());
    for (_, kind) in game.content().props() {
        let Some(fracture) = kind.fracture() else { continue };
        let whole_m3: f32 = kind.stages[0].hulls.iter().map(|it| it.volume_m3).sum();
        let split_m3: f32 = fracture.fragments().iter().map(|it| it.volume_m3).sum();
        assert!((split_m3 / whole_m3 - 1.0).abs() < 0.002, "{}: {split_m3} of {whole_m3}", kind.id);
        let bits =
            fracture.fragments().iter().flat_map(|it| it.centre.to_array()).map(f32::to_bits);
        let hash = bits.fold(0_u32, |hash, it| hash.wrapping_mul(31).wrapping_add(it));
        found.push((kind.id.as_str(), fracture.fragments().len(), hash));
    }
    assert_eq!(
        found,
        [
            ("stone_wall", 76, 3396653925),
            ("archway", 56, 2084262256),
            ("pillar", 24, 2044017484),
            ("tower", 356, 1284168341),
            ("crate", 32, 2711248229),
            ("wreck", 12, 1867677563),
            ("broken_cart", 4, 1603465696),
            ("ruined_cottage", 160, 1151232125),
            ("stone_well", 20, 3606542010),
            ("hide_tent", 32, 4046330570),
            ("log_palisade", 40, 1372722397),
            ("iron_brazier", 8, 3549832202)
        ]
    );
}
