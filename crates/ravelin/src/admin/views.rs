//! What the dashboard draws.

use ravelin_server::{Second, Server};
use ravelin_sim::world::{CHUNK_M, WORLD_HALF_M};
use ravelin_sim::{Character, World};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

/// A tile has one more sample than this on a side, so that it meets the next.
const STEPS: i32 = 64;
const HALF_M: i32 = WORLD_HALF_M as i32;
/// From further off than this, one piece stands for its whole chunk.
const FINE_M: i32 = 8;
const MOST_MONSTERS: usize = 2000;

pub(super) fn state(name: &str, server: &Server) -> Value {
    let (realm, ms) = (server.realm(), |it: std::time::Duration| it.as_micros() as f64 / 1000.0);
    let second = |it: Second| json!({ "tick_ms": ms(it.mean_tick), "worst_ms": ms(it.worst_tick), "bytes_out": it.bytes_out, "bytes_in": it.bytes_in });
    let player = |it: &Character| {
        json!({
            "name": it.name, "x": it.body.position.x, "z": it.body.position.z,
            "yaw_deg": it.controls.look.yaw.radians().to_degrees(),
            "health": it.health, "level": it.stats.level, "rtt_ms": ms(it.rtt).round(),
        })
    };
    let monster = |it: &Character| {
        let kind = &realm.content()[it.monster.filter(|_| !it.body.dead)?].id;
        Some(json!({ "kind": kind, "x": it.body.position.x, "z": it.body.position.z }))
    };
    let claims = realm
        .world()
        .markers()
        .map(|it| json!({ "x": it.at.x, "z": it.at.y, "half_m": realm.content().land.claim_m }));
    json!({
        "world": name,
        "capacity": server.settings().max_players,
        "overloaded": server.is_overloaded(),
        "trouble": server.trouble(),
        "save_age_s": server.save_age().as_secs_f32(),
        "counts": Map::from_iter(server.things().map(|it| (it.0.to_owned(), it.1.into()))),
        "history": Value::from_iter(server.seconds().map(second)),
        "players": Value::from_iter(realm.players().map(|it| player(it.1))),
        "monsters": Value::from_iter(realm.characters().filter_map(|it| monster(it.1)).take(MOST_MONSTERS)),
        "claims": Value::from_iter(claims),
        "chat": Value::from_iter(server.said().map(|it| json!({ "number": it.0, "from": it.1, "text": it.2 }))),
    })
}

/// A square of the map.
#[derive(Clone, Copy)]
pub(super) struct Place {
    corner: [i32; 2],
    step_m: i32,
}

#[derive(serde::Serialize)]
pub(super) struct Tile {
    heights_cm: Vec<i16>,
    dug_cm: Vec<i16>,
    built: Vec<(i32, i32, String)>,
}

impl Place {
    pub fn new(x: i16, z: i16, step_m: i16) -> Option<Self> {
        let step_m =
            [1, 2, 4, 8, 16, 32, 64, 128].into_iter().find(|&it| it == i32::from(step_m))?;
        let (side_m, corner) = (step_m * STEPS, [x, z].map(|it| i32::from(it) * step_m * STEPS));
        corner
            .iter()
            .all(|&it| it < HALF_M && it + side_m > -HALF_M)
            .then_some(Self { corner, step_m })
    }

    pub fn tile(self, world: &World) -> Tile {
        let along = |axis: usize| {
            (0..=STEPS).map(move |it| (self.corner[axis] + it * self.step_m).clamp(-HALF_M, HALF_M))
        };
        let (heights_cm, dug_cm) =
            along(1).flat_map(|z| along(0).map(move |x| world.vertex_cm(x, z))).unzip();
        let is_inside = |x: f32, z: f32| {
            (0..2)
                .all(|it| (0..self.step_m * STEPS).contains(&([x, z][it] as i32 - self.corner[it])))
        };
        let (square_m, mut tops) = (self.step_m.max(4), BTreeMap::new());
        for chunk in world.chunks().filter(|it| {
            is_inside(it.pos().origin().x + CHUNK_M / 2.0, it.pos().origin().z + CHUNK_M / 2.0)
        }) {
            for (slot, piece) in
                chunk.pieces().iter().take(if self.step_m > FINE_M { 1 } else { usize::MAX })
            {
                let origin = slot.within(chunk.pos()).origin().as_ivec3();
                let top = tops
                    .entry([origin.x, origin.z].map(|it| it - it.rem_euclid(square_m)))
                    .or_insert((i32::MIN, [0; 3]));
                *top = (*top).max((origin.y, world.content()[piece.material].colour.0));
            }
        }
        let built = tops
            .into_iter()
            .map(|([x, z], (_, [r, g, b]))| (x, z, format!("#{r:02x}{g:02x}{b:02x}")));
        Tile { heights_cm, dug_cm, built: built.collect() }
    }
}
