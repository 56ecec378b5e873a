//! The colour of the ground, from its country, its height and its slope.

use crate::render::rgb;
use bevy::prelude::*;
use ravelin::sim::scenery::Habitat;
use ravelin::sim::world::Generator;

/// Near the player, the country is looked up this often, and blended in between.
const STEP_M: i32 = 8;

/// The colours of one kind of country.
#[derive(Clone, Copy)]
struct Country {
    /// The two that its patches are in.
    patches: [LinearRgba; 2],
    rock: LinearRgba,
    /// How much of it is green, and so changes with height.
    greenness: f32,
    /// How much darker it looks from afar, where its trees are not drawn.
    shade: f32,
}

impl Country {
    fn of(habitat: Habitat) -> Self {
        let (patches, rock, greenness, shade) = match habitat {
            Habitat::Forest => ([0x3c7a43, 0x5a8340], 0x8f8a7c, 1.0, 0.3),
            Habitat::Rocky => ([0x8f9184, 0xa8a48a], 0x85827c, 0.5, 0.0),
            Habitat::Shore => ([0xdcc994, 0xeadcae], 0xb9a984, 0.0, 0.0),
            Habitat::Marsh => ([0x4d5f38, 0x6e7440], 0x5f5c48, 0.0, 0.15),
            Habitat::Desert => ([0xd9a966, 0xe6c07e], 0xb8683f, 0.0, 0.0),
            Habitat::Snow => ([0xe4edf6, 0xfafcff], 0x8b909b, 0.0, 0.0),
            _ => ([0x6aa847, 0x93bf52], 0x8f8a7c, 1.0, 0.0),
        };
        Self { patches: patches.map(rgb), rock: rgb(rock), greenness, shade }
    }

    fn mix(self, other: Self, share: f32) -> Self {
        Self {
            patches: [0, 1].map(|index| self.patches[index].mix(&other.patches[index], share)),
            rock: self.rock.mix(&other.rock, share),
            greenness: self.greenness.lerp(other.greenness, share),
            shade: self.shade.lerp(other.shade, share),
        }
    }
}

/// The colours of one square of the world.
pub(crate) struct Palette {
    first: IVec2,
    across: i32,
    step_m: i32,
    /// For each point of the lattice.
    country: Vec<Country>,
    rest: [LinearRgba; 4],
    /// The heights between which grass dries, and the normals between which rock shows.
    dry_m: [f32; 2],
    steep: [f32; 2],
}

fn share(value: f32, [from, to]: [f32; 2]) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

impl Palette {
    pub fn over(generator: Generator, corner: IVec2, side_m: i32) -> Self {
        Self::with_step(generator, corner, side_m, STEP_M)
    }

    pub fn with_step(generator: Generator, corner: IVec2, side_m: i32, step_m: i32) -> Self {
        let (first, across) = (corner.div_euclid(IVec2::splat(step_m)), side_m / step_m + 3);
        let mut known: Vec<(Habitat, Country)> = Vec::new();
        let mut of = |at: IVec2| {
            let habitat = generator.habitat(at.x, at.y);
            // Converting its colours costs more than finding it does.
            let index =
                known.iter().position(|&(other, _)| other == habitat).unwrap_or_else(|| {
                    known.push((habitat, Country::of(habitat)));
                    known.len() - 1
                });
            known[index].1
        };
        let lattice = (0..across * across)
            .map(|index| (first + ivec2(index % across, index / across)) * step_m);
        let (dry_m, steep) = if generator.is_island() {
            ([30.0, 110.0], [0.86, 0.7])
        } else {
            ([8.0, 28.0], [0.94, 0.86])
        };
        let rest = [0x3f8a55, 0xbdb66a, 0x96704a, 0x5e4632].map(rgb);
        Self { first, across, step_m, country: lattice.map(&mut of).collect(), rest, dry_m, steep }
    }

    fn country_at(&self, point: Vec3) -> Country {
        let at = (point.xz() / self.step_m as f32 - self.first.as_vec2())
            .clamp(Vec2::ZERO, Vec2::splat(self.across as f32 - 1.001));
        let corner = |dx: i32, dz: i32| {
            self.country[((at.y as i32 + dz) * self.across + at.x as i32 + dx) as usize]
        };
        let [north, south] = [0, 1].map(|dz| corner(0, dz).mix(corner(1, dz), at.x.fract()));
        north.mix(south, at.y.fract())
    }

    /// Lush in the hollows, dry on the tops, bare where it is steep, and earth where it has been moved.
    pub fn colour(&self, point: Vec3, normal: Vec3, moved_m: f32) -> LinearRgba {
        let [hollow, dry, earth, subsoil] = &self.rest;
        let Country { patches: [dark, light], rock, greenness, .. } = self.country_at(point);
        let patches =
            (point.x * 0.09 + (point.z * 0.06).sin() * 2.0).sin() * (point.z * 0.08 + 1.0).sin();
        dark.mix(&light, share(patches, [-0.5, 0.7]))
            .mix(hollow, 0.5 * greenness * share(point.y, [-3.0, -20.0]))
            .mix(dry, 0.7 * greenness * share(point.y, self.dry_m))
            .mix(&rock, share(normal.y, self.steep))
            .mix(earth, share(moved_m.abs(), [0.01, 0.14]))
            .mix(subsoil, share(moved_m, [-0.3, -2.0]))
    }

    /// The same for untouched ground whose trees are not drawn.
    pub fn far_colour(&self, point: Vec3, normal: Vec3) -> LinearRgba {
        (self.colour(point, normal, 0.0) * (1.0 - self.country_at(point).shade)).with_alpha(1.0)
    }
}
