//! `[shape.ID]`: reads each table, and derives its mirror images, rotations and connections.

use super::polygon::{Polygon, UNITS};
use super::{Pattern, Shape, ShapeId};
use crate::base::{Kind, Neighbours, Part, Refusal, Slot, Spot};
use crate::content::Fields;
use glam::I64Vec3;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

const MAX_FACES: usize = 32;
const MAX_CORNERS: usize = 12;

/// Every shape that the content defines, in every orientation.
#[derive(Debug, Default)]
pub struct Shapes {
    shapes: Vec<Shape>,
    by_pattern: FxHashMap<(Kind, Part, Pattern), ShapeId>,
    /// For each pair of shapes, the neighbour bits at which they connect; a row is made on first
    /// use.
    links: Vec<OnceLock<Box<[u64]>>>,
}

impl Shapes {
    /// The shape that a pattern makes in a slot, if the content lists it.
    #[doc(hidden)]
    pub fn find(&self, kind: Kind, part: Part, pattern: Pattern) -> Option<ShapeId> {
        self.by_pattern.get(&(kind, part, pattern)).copied()
    }

    /// The shape that a builder facing `spot` means by a pattern.
    pub fn at(&self, spot: Spot, pattern: Pattern) -> Option<ShapeId> {
        self.find(spot.kind, spot.slot().part, pattern.onto(spot))
    }

    /// The unedited shape for a spot.
    #[doc(hidden)]
    pub fn whole(&self, spot: Spot) -> Result<ShapeId, Refusal> {
        self.at(spot, Pattern::whole(spot.kind)).ok_or(Refusal::UnknownShape)
    }

    /// The shape that a command means by a pattern: a wall is seen from inside the cell that names
    /// it, and anything else from above with north first.
    pub fn pictured(&self, spot: Spot, pattern: Pattern) -> Option<ShapeId> {
        let pattern = if spot.kind == Kind::Wall { pattern.onto(spot) } else { pattern };
        self.find(spot.kind, spot.slot().part, pattern)
    }

    /// The shape under a number that has not been checked yet.
    #[doc(hidden)]
    pub fn get(&self, id: ShapeId) -> Option<&Shape> {
        self.shapes.get(usize::from(id.0))
    }

    /// All of them, in the order of the files.
    #[doc(hidden)]
    pub fn iter(&self) -> impl Iterator<Item = (ShapeId, &Shape)> {
        (0..=u16::MAX).map(ShapeId).zip(&self.shapes)
    }

    /// Whether two pieces share a line.
    #[doc(hidden)]
    pub fn connect(&self, (a, first): (Slot, ShapeId), (b, second): (Slot, ShapeId)) -> bool {
        let bit = Neighbours::of(a.part).list.iter().position(|neighbour| neighbour.of(a) == b);
        bit.is_some_and(|bit| self.linked(first, second, bit))
    }

    /// Whether `shape` connects to `other` when that is its neighbour number `bit`.
    pub(crate) fn linked(&self, shape: ShapeId, other: ShapeId, bit: usize) -> bool {
        self.connections(shape)[usize::from(other.0)] >> bit & 1 == 1
    }

    /// Indexed by another shape: the bits of the neighbours as which that connects to `shape`.
    pub(crate) fn connections(&self, shape: ShapeId) -> &[u64] {
        self.links[usize::from(shape.0)].get_or_init(|| {
            let shape = &self[shape];
            let mask = |other: &Shape| {
                let list = Neighbours::of(shape.part).list.iter().enumerate();
                list.filter(|(_, neighbour)| {
                    neighbour.part == other.part && shape.meets(other, neighbour.step)
                })
                .fold(0, |mask, (bit, _)| mask | 1 << bit)
            };
            self.shapes.iter().map(mask).collect()
        })
    }

    pub(crate) fn read(&mut self, id: &str, fields: &mut Fields) {
        let kind: Option<Kind> = fields.required("kind");
        let pattern: Option<String> = fields.required("pattern");
        let listed = ["faces", "extra_faces"].map(|key| (key, fields.optional(key)));
        let door: Option<[f32; 4]> = fields.optional("door");
        let (Some(kind), Some(pattern)) = (kind, pattern) else { return };
        let pattern = match pattern.parse::<Pattern>() {
            Ok(pattern) if pattern.suits(kind) => pattern,
            Ok(_) => {
                let (word, example) = (kind.word(), Pattern::whole(kind));
                return fields.fail("pattern", format!("a {word}'s pattern looks like {example}"));
            }
            Err(cause) => return fields.fail("pattern", cause),
        };

        let mut faces = if listed[0].1.is_none() { implied_faces(kind, pattern) } else { vec![] };
        let door = door.map(|[left, low, right, high]| {
            vec![vec![vec![left, low], vec![right, low], vec![right, high], vec![left, high]]]
        });
        let has_door = door.is_some();
        if has_door && kind != Kind::Wall {
            return fields.fail("door", "only a wall can have a door");
        }
        for (key, polygons) in listed.into_iter().chain([("door", door)]) {
            for points in polygons.unwrap_or_default() {
                match read_face(kind, &points) {
                    Ok(face) => faces.push(face),
                    Err(cause) => return fields.fail(key, cause),
                }
            }
        }
        if !(1..=MAX_FACES).contains(&faces.len()) {
            return fields.fail("faces", format!("a shape needs 1 to {MAX_FACES} faces"));
        }
        for (part, pattern, faces) in orientations(kind, pattern, faces) {
            let key = (kind, part, pattern);
            match self.by_pattern.get(&key).map(|&found| &self[found].id) {
                Some(owner) if owner == id => {}
                Some(owner) => {
                    return fields.fail("pattern", format!("{pattern} is already shape.{owner}"));
                }
                None => {
                    self.by_pattern.insert(key, ShapeId(self.shapes.len() as u16));
                    self.shapes.push(Shape::new(id, key, faces, has_door));
                    self.links.push(OnceLock::new());
                }
            }
        }
    }
}

impl std::ops::Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.shapes[usize::from(id.0)]
    }
}

fn read_face(kind: Kind, points: &[Vec<f32>]) -> Result<Polygon, String> {
    let mut face = Polygon(Vec::new());
    for point in points {
        if !point.iter().all(|sixths| (0.0..=6.0).contains(sixths)) {
            return Err(format!("the point {point:?} is outside the cell, which runs from 0 to 6"));
        }
        let units: Vec<i64> =
            point.iter().map(|sixths| (sixths * UNITS as f32 / 6.0).round() as i64).collect();
        face.0.push(match (kind, units.as_slice()) {
            (Kind::Wall, &[x, y]) => I64Vec3::new(x, y, 0),
            (Kind::Floor, &[x, z]) => I64Vec3::new(x, 0, z),
            (Kind::Ramp | Kind::Pyramid, &[x, y, z]) => I64Vec3::new(x, y, z),
            _ => return Err("a point has 2 numbers on a wall or floor, and 3 otherwise".into()),
        });
    }
    if !(3..=MAX_CORNERS).contains(&points.len()) || !face.is_sound() {
        Err(format!("{points:?} is not a flat convex polygon of 3 to {MAX_CORNERS} corners"))
    } else if kind != Kind::Wall && face.normal().y == 0 {
        Err(format!("{points:?} is upright, which only a wall's face can be"))
    } else {
        Ok(face)
    }
}

/// The faces that a pattern means by itself. A ramp's means none.
fn implied_faces(kind: Kind, pattern: Pattern) -> Vec<Polygon> {
    let size = UNITS / pattern.side() as i64;
    match kind {
        Kind::Ramp => Vec::new(),
        Kind::Wall => rectangles(pattern, |x, row| I64Vec3::new(x * size, UNITS - row * size, 0)),
        Kind::Floor => rectangles(pattern, |x, row| I64Vec3::new(x, 0, row) * size),
        Kind::Pyramid => {
            let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(row, column)| {
                let raised = pattern.tile(row, column) == 0;
                I64Vec3::new(column as i64, raised.into(), row as i64) * UNITS
            });
            let apex = I64Vec3::splat(UNITS / 2);
            (0..4).map(|side| Polygon(vec![corners[side], corners[(side + 1) % 4], apex])).collect()
        }
    }
}

/// Covers the tiles that stay with few rectangles. `point` takes a column and a row boundary.
fn rectangles(mut left: Pattern, point: impl Fn(i64, i64) -> I64Vec3) -> Vec<Polygon> {
    let side = left.side();
    let mut faces = Vec::new();
    for (top, first) in (0..side * side).map(|index| (index / side, index % side)) {
        let end = (first..side).find(|&column| left.tile(top, column) == 0).unwrap_or(side);
        if end > first {
            let broken = |&row: &usize| (first..end).any(|column| left.tile(row, column) == 0);
            let bottom = (top..side).find(broken).unwrap_or(side);
            for row in top..bottom {
                for column in first..end {
                    left.set(row, column, 0);
                }
            }
            let corners = [(first, top), (end, top), (end, bottom), (first, bottom)];
            faces.push(Polygon(
                corners.map(|(column, row)| point(column as i64, row as i64)).into(),
            ));
        }
    }
    faces
}

/// Walls mirror, and fit two parts. Everything else mirrors and turns.
fn orientations(
    kind: Kind,
    pattern: Pattern,
    faces: Vec<Polygon>,
) -> Vec<(Part, Pattern, Vec<Polygon>)> {
    let moved = |faces: &[Polygon], to: fn(I64Vec3) -> I64Vec3| -> Vec<Polygon> {
        faces.iter().map(|face| face.map(to)).collect()
    };
    let mirror = (pattern.mirrored(), moved(&faces, |p| p.with_x(UNITS - p.x)));
    let mut all = Vec::new();
    for (pattern, mut faces) in [(pattern, faces), mirror] {
        if kind == Kind::Wall {
            let west = moved(&faces, |p| I64Vec3::new(0, p.y, UNITS - p.x));
            all.extend([(Part::NorthWall, pattern, faces), (Part::WestWall, pattern, west)]);
        } else {
            let part = if kind == Kind::Floor { Part::Floor } else { Part::Inside };
            for turns in 0..4 {
                all.push((part, pattern.turned(turns), faces.clone()));
                faces = moved(&faces, |p| I64Vec3::new(UNITS - p.z, p.y, p.x));
            }
        }
    }
    all
}
