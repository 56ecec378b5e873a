//! Meshes made in code, from flat-shaded polygons with colours.

use super::paint::Paint;
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use ravelin::sim::content::{Colour, ModelId};

/// A mesh that is being made. The optional lists are either empty or as long as `positions`.
#[derive(Clone, Default)]
pub(crate) struct MeshBuilder {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
    /// For pieces: the place on the piece; and its finish, and 1 if that has no frame.
    pub uvs: Vec<[f32; 2]>,
    pub finishes: Vec<[f32; 2]>,
    /// For rubble: the piece's centre, and when it lets go.
    pub falls: Vec<[f32; 4]>,
    /// A glTF model has materials of its own, so it goes beside the triangles.
    pub copies: Vec<ModelCopy>,
}

#[derive(Clone, Copy)]
pub(crate) struct ModelCopy {
    pub model: ModelId,
    /// For its surfaces that have no material.
    pub colour: Colour,
    pub transform: Transform,
}

/// The copies that have yet to be spawned as an entity's children.
#[derive(Component)]
pub(super) struct Copies(pub Vec<ModelCopy>);

/// How far a mesh had come at some point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    pub vertices: usize,
    pub copies: usize,
}

impl MeshBuilder {
    /// Adds a vertex, and returns its index.
    pub fn vertex(&mut self, position: Vec3, normal: Vec3, colour: LinearRgba) -> u32 {
        self.positions.push(position.into());
        self.normals.push(normal.into());
        self.colours.push(colour.to_f32_array());
        self.positions.len() as u32 - 1
    }

    /// Adds a convex polygon that faces away from `inside`.
    pub fn polygon(&mut self, corners: &[Vec3], inside: Vec3, colour: impl Into<LinearRgba>) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[1]).normalize_or(Vec3::Y);
        self.facet(corners, normal * normal.dot(corners[0] - inside).signum(), colour);
    }

    /// Adds a convex polygon that faces a given way.
    pub fn facet(&mut self, corners: &[Vec3], normal: Vec3, colour: impl Into<LinearRgba>) {
        let fan = corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
        let flipped = fan.sum::<Vec3>().dot(normal) < 0.0;
        let first = self.positions.len() as u32;
        let colour = colour.into();
        for &corner in corners {
            self.vertex(corner, normal, colour);
        }
        for next in first + 2..first + corners.len() as u32 {
            self.indices.extend(if flipped {
                [first, next, next - 1]
            } else {
                [first, next - 1, next]
            });
        }
    }

    /// Adds the solid between two convex polygons with as many corners. The caps come first.
    pub fn loft(&mut self, from: &[Vec3], to: &[Vec3], colour: impl Into<LinearRgba>) {
        let inside = from.iter().chain(to).sum::<Vec3>() / (2 * from.len()) as f32;
        let colour = colour.into();
        self.polygon(from, inside, colour);
        self.polygon(to, inside, colour);
        for (a, b) in (0..from.len()).map(|index| (index, (index + 1) % from.len())) {
            self.polygon(&[to[a], from[a], from[b], to[b]], inside, colour);
        }
    }

    /// Adds an upright prism of some sides, whose top is `taper` times as wide as its base.
    pub fn column(
        &mut self,
        sides: u32,
        base: Vec3,
        size: Vec3,
        taper: f32,
        colour: impl Into<LinearRgba>,
    ) {
        let step = std::f32::consts::TAU / sides as f32;
        // The flats, not the corners, lie on the size's box.
        let radius = size.with_y(0.0) / 2.0 / (step / 2.0).cos();
        let ring = |centre: Vec3, scale: f32| -> Vec<Vec3> {
            let corner = |side| Vec2::from_angle((side as f32 + 0.5) * step);
            (0..sides)
                .map(|side| centre + corner(side).extend(0.0).xzy() * radius * scale)
                .collect()
        };
        self.loft(&ring(base, 1.0), &ring(base + Vec3::Y * size.y, taper), colour);
    }

    /// Adds a box that stands on `base`.
    pub fn block(&mut self, base: [f32; 3], size: [f32; 3], colour: impl Into<LinearRgba>) {
        self.column(4, base.into(), size.into(), 1.0, colour);
    }

    /// Adds a square rod between two points.
    pub fn rod(&mut self, from: Vec3, to: Vec3, widths: [f32; 2], colour: impl Into<LinearRgba>) {
        let (u, v) = (to - from).normalize().any_orthonormal_pair();
        let end = |at: Vec3, width: f32| {
            [u + v, u - v, -u - v, v - u].map(|offset| at + offset * width / 2.0)
        };
        self.loft(&end(from, widths[0]), &end(to, widths[1]), colour);
    }

    /// Adds a disc that faces some way, and fades to nothing at its rim. It needs a soft paint.
    pub fn puff(&mut self, centre: Vec3, facing: Vec3, radius_m: f32, colour: LinearRgba) {
        const SIDES: u32 = 10;
        let (across, up) = facing.any_orthonormal_pair();
        let middle = self.vertex(centre, facing, colour);
        for side in 0..SIDES {
            let out =
                Vec2::from_angle(side as f32 / SIDES as f32 * std::f32::consts::TAU) * radius_m;
            self.vertex(centre + across * out.x + up * out.y, facing, colour.with_alpha(0.0));
            self.indices.extend([middle, middle + 1 + side, middle + 1 + (side + 1) % SIDES]);
        }
    }

    /// Adds a moved copy of another mesh's positions, normals and triangles.
    pub fn append_geometry(&mut self, other: &Self, offset: Vec3) {
        let first = self.positions.len() as u32;
        self.positions.extend(
            other.positions.iter().map(|&position| (Vec3::from(position) + offset).to_array()),
        );
        self.normals.extend_from_slice(&other.normals);
        self.indices.extend(other.indices.iter().map(|index| first + index));
    }

    /// Adds a copy of another mesh, turned clockwise, stretched upwards, and moved.
    pub fn stamp(&mut self, other: &Self, offset: Vec3, turn: f32, stretch: f32) {
        let first = self.positions.len() as u32;
        let (sin, cos) = turn.sin_cos();
        let turned = |&[x, y, z]: &[f32; 3]| [x * cos - z * sin, y, x * sin + z * cos];
        let moved = |[x, y, z]: [f32; 3]| [x + offset.x, y * stretch + offset.y, z + offset.z];
        self.positions.extend(other.positions.iter().map(turned).map(moved));
        self.normals.extend(other.normals.iter().map(turned));
        self.colours.extend_from_slice(&other.colours);
        self.indices.extend(other.indices.iter().map(|index| first + index));
        for &copy in &other.copies {
            let placed = Transform {
                translation: offset,
                rotation: Quat::from_rotation_y(-turn),
                scale: vec3(1.0, stretch, 1.0),
            };
            self.copies.push(ModelCopy { transform: placed * copy.transform, ..copy });
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { vertices: self.positions.len(), copies: self.copies.len() }
    }

    /// Turns and then moves all of it.
    pub fn turn_all(&mut self, rotation: Quat, offset: Vec3) {
        self.turn(Mark::default(), rotation, offset);
    }

    /// Turns and then moves what has been added since `first`.
    pub fn turn(&mut self, first: Mark, rotation: Quat, offset: Vec3) {
        for copy in &mut self.copies[first.copies..] {
            copy.transform =
                Transform::from_translation(offset).with_rotation(rotation) * copy.transform;
        }
        let turned = |vector: &[f32; 3]| rotation * Vec3::from(*vector);
        for position in &mut self.positions[first.vertices..] {
            *position = (turned(position) + offset).into();
        }
        for normal in &mut self.normals[first.vertices..] {
            *normal = turned(normal).into();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty() && self.copies.is_empty()
    }

    /// Spawns an entity that shows its triangles and its copies.
    pub fn spawn(
        self,
        commands: &mut Commands,
        meshes: &mut Assets<Mesh>,
        paint: &MeshMaterial3d<Paint>,
        with: impl Bundle,
    ) -> Entity {
        self.share(meshes).spawn(commands, paint, with)
    }

    /// Uploads its triangles, for any number of entities to show.
    pub fn share(mut self, meshes: &mut Assets<Mesh>) -> SharedMesh {
        let copies = std::mem::take(&mut self.copies);
        let triangles = if self.is_empty() { None } else { Some(self.upload(meshes)) };
        SharedMesh { triangles, copies }
    }

    pub fn upload(self, meshes: &mut Assets<Mesh>) -> Mesh3d {
        debug_assert!(self.copies.is_empty(), "only `spawn` shows copies");
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
            .with_inserted_indices(Indices::U32(self.indices));
        if !self.uvs.is_empty() {
            mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs);
            mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, self.finishes);
        }
        if !self.falls.is_empty() {
            mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, self.falls);
        }
        Mesh3d(meshes.add(mesh))
    }
}

/// A finished mesh. Bevy draws all the entities of its clones in one batch.
#[derive(Clone)]
pub(crate) struct SharedMesh {
    triangles: Option<Mesh3d>,
    copies: Vec<ModelCopy>,
}

impl SharedMesh {
    /// Spawns an entity that shows its triangles and its copies.
    pub fn spawn(
        self,
        commands: &mut Commands,
        paint: &MeshMaterial3d<Paint>,
        with: impl Bundle,
    ) -> Entity {
        let mut entity = match self.triangles {
            Some(triangles) => commands.spawn((triangles, paint.clone())),
            None => commands.spawn((Transform::IDENTITY, Visibility::Inherited)),
        };
        if !self.copies.is_empty() {
            entity.insert(Copies(self.copies));
        }
        entity.insert(with).id()
    }
}

/// Converts a colour of the content to Bevy's.
pub(crate) fn linear(colour: Colour) -> LinearRgba {
    Srgba::from_u8_array_no_alpha(colour.0).into()
}

/// A colour from `0xrrggbb`, in sRGB.
pub(crate) fn rgb(hex: u32) -> LinearRgba {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color::srgb_u8(red, green, blue).into()
}
