//! What the real server and clients hold, as JSON.

use crate::{Lab, Seat};
use ravelin_client::{Counts, Session};
use ravelin_server::Server;
use ravelin_sim::content::{Content, EffectId, ItemId};
use ravelin_sim::glam::Vec3;
use ravelin_sim::monsters::MonsterKind;
use ravelin_sim::movement::{Body, Watch};
use ravelin_sim::props::Placed;
use ravelin_sim::screens::Widget;
use ravelin_sim::things::{Thing, ThingId};
use ravelin_sim::{OwnStates, Scene, Stack, TICK_HZ, Ticks};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

/// A seat's running totals at the last report.
#[derive(Clone, Copy, Default)]
pub(crate) struct Baseline {
    counts: Counts,
    world_bytes: u64,
}

impl Lab {
    /// Takes a report. Counts and timings cover the time since the previous one.
    pub fn report(&mut self) -> Value {
        let is_of_script = |line: &String| line.split(' ').any(|word| word.contains(".luau:"));
        let (script_errors, faults): (Vec<_>, Vec<_>) =
            self.quic.server.take_faults().into_iter().partition(is_of_script);
        let server = &self.quic.server;
        let refused_so_far = server.totals().refused + self.refused_by_earlier_boots;
        let refused = refused_so_far - self.refused_reported;
        self.refused_reported = refused_so_far;
        let timings = std::mem::take(&mut self.timings);
        let stacks = self.store.stacks(server.realm());
        let content = server.realm().content();
        let mut players = Map::new();
        let mut bots = Vec::new();
        for seat in self.seats.values_mut() {
            let entry = describe(seat, server);
            if seat.is_bot() {
                bots.push(entry);
            } else {
                players.insert(seat.name().to_string(), entry);
            }
        }
        let total = |field: &str| bots.iter().filter_map(|bot| bot[field].as_u64()).sum::<u64>();
        let mean = |field| rounded(total(field) as f64 / bots.len().max(1) as f64);

        json!({
            "time": rounded(self.ticks as f64 / f64::from(TICK_HZ)),
            "pieces": count_pieces(server.realm().scene()),
            "items": tally(content, stacks.lying),
            "stored": tally(content, stacks.stored),
            "props": list_props(server.realm().scene()),
            "moving": server.realm().scene().props().filter(|placed| placed.prop.moving).count(),
            "monsters": list_monsters(server.realm()),
            "projectiles": server.realm().projectiles(),
            "state": describe_state(server.realm().states()),
            "things": list_things(server.realm().scene()),
            "faults": faults,
            "script_errors": script_errors,
            "refused": refused,
            "answers": Vec::from_iter(self.answers.try_iter()),
            "tick_ms": timings.spread(|tick| tick.whole),
            "replicate_ms": timings.spread(|tick| tick.replicating),
            "save_ms": timings.spread(|tick| tick.saving),
            "bots": {
                "count": bots.iter().filter(|bot| !bot["position"].is_null()).count(),
                "in_sync": bots.iter().filter(|bot| bot["in_sync"] == true).count(),
                "bytes_down": mean("bytes_down"),
                "corrections": mean("corrections"),
                "mismatches": total("mismatches"),
                "shots": total("shots"),
                "built": total("built"),
                "near_hz": rounded(self.rates.near.take_hz()),
                "far_hz": rounded(self.rates.far.take_hz()),
            },
            "players": players,
        })
    }
}

/// What the server holds is null while the player is not in the world.
fn describe(seat: &mut Seat, server: &Server) -> Value {
    let refusals = std::mem::take(&mut seat.refusals);
    let realm = server.realm();
    let session = seat.session();
    let character = session.and_then(|session| realm.character(session.character()));
    let stats = session.and_then(|session| server.session_stats(session.character()));
    let before = seat.reported;
    let counts = seat.client().session().map_or(before.counts, |session| session.counts());
    let world_bytes = stats.map_or(before.world_bytes, |stats| stats.world_bytes);
    let entry = json!({
        "position": character.map(|character| rounded_point(character.body.position)),
        "health": character.map(|character| character.health),
        "level": character.map(|character| character.stats.level),
        "experience": character.map(|character| character.progress.experience),
        "max_health": character.map(|character| character.stats.health),
        "shield": character.map(|character| character.shield),
        "team": character.and_then(|character| character.team).map(|team| team.0),
        "state": character.map(|character| describe_state(&character.state)),
        "shots": counts.shots - before.counts.shots,
        "hits": counts.hits - before.counts.hits,
        "built": counts.built - before.counts.built,
        "zones": character.map(|character| Vec::from_iter(realm.zones().at(character.body.position))),
        "watching": character.and_then(|character| match character.body.watching()? {
            Watch::Free => Some("free"),
            Watch::Character(id) => Some(realm.character(id)?.name.as_str()),
        }),
        "stamina": character.map(|character| rounded(character.body.stamina(realm.content()).into())),
        "inventory": character.map(|character| {
            tally(realm.content(), character.inventory.stacks().map(|(_, stack)| stack))
        }),
        "pieces": session.map_or(0, |session| count_pieces(session.scene())),
        "items": session.filter(|_| !seat.is_bot()).map(|session| tally_items(session.scene())),
        "props": session.filter(|_| !seat.is_bot()).map(|session| list_props(session.scene())),
        "stored": session.map(|session| tally(session.game().content(), known_stored(session))),
        "refusals": refusals,
        "screen": session.and_then(Session::screen).map(|(_, screen)| json!({
            "title": screen.title,
            "text": screen.text,
            "rows": screen.rows,
            "choices": Vec::from_iter(screen.choices.iter().map(|choice| &choice.label)),
        })),
        "hud": session.map(list_widgets),
        "effects": character.map(|character| list_effects(realm.content(), &character.body)),
        "vehicle": character.and_then(|character| character.body.vehicle()).map(|kind| &realm.content()[kind].id),
        "in_sync": seat.is_in_sync(realm),
        "corrections": counts.corrections - before.counts.corrections,
        "mismatches": counts.mismatches - before.counts.mismatches,
        "bytes_down": seat.bytes_down,
        "largest_packet": seat.largest_packet,
        "world_bytes": world_bytes - before.world_bytes,
        "ended": seat.client().ended(),
    });
    seat.bytes_down = 0;
    seat.largest_packet = 0;
    seat.reported = Baseline { counts, world_bytes };
    entry
}

/// A value that JSON cannot hold, such as a map whose keys are lists, is null.
fn describe_state(state: &OwnStates) -> Value {
    state
        .describe()
        .filter(|(id, _)| !id.starts_with("ravelin."))
        .map(|(id, value)| (id, serde_json::to_value(value).unwrap_or_default()))
        .collect()
}

/// Ids to the seconds that are left, with those that the server has only just started or ended.
fn list_effects(content: &Content, body: &Body) -> Value {
    let seconds = |(effect, left): (EffectId, Ticks)| {
        // The engine's own haste has a dot in its id, which no path could name.
        let id = content[effect].id.replace('.', "_");
        (id, rounded(f64::from(left.0) / f64::from(TICK_HZ)))
    };
    body.with_pending().effects().map(seconds).collect()
}

/// The words of each widget that has any, by its name.
fn list_widgets(session: &Session) -> Value {
    let words = |widget: &Widget| match widget {
        Widget::Text(label)
        | Widget::Banner { text: label, .. }
        | Widget::Bar { label, .. }
        | Widget::Countdown { label, .. }
        | Widget::Marker { label, .. }
        | Widget::Key { label, .. }
        | Widget::Wall { zone: label, .. } => Some(label.clone()),
        _ => None,
    };
    let is_over = |widget: &Widget| matches!(widget, Widget::Banner { until, .. } if *until <= session.tick());
    let shown = session.widgets().filter(|(_, widget)| !is_over(widget));
    shown.map(|(name, widget)| (name, words(widget))).collect()
}

fn count_pieces(scene: Scene) -> usize {
    scene.pieces().count()
}

fn list_monsters(realm: &ravelin_sim::Realm) -> Value {
    let describe = |(kind, level, position, health): (MonsterKind, u8, Vec3, u16)| {
        json!({
            "kind": realm.content()[kind].id,
            "level": level,
            "position": rounded_point(position),
            "health": health,
        })
    };
    realm.monsters().map(describe).collect()
}

/// The loaded items and props that have a prompt or a stage.
fn list_things(scene: Scene) -> Value {
    let items = scene
        .items()
        .filter(|(_, item)| item.is_placed() && scene.content()[item.stack.item].has_a_use());
    let mut ids = Vec::from_iter(
        items.map(|(pos, _)| ThingId::from(pos)).chain(scene.props().map(ThingId::from)),
    );
    ids.sort();
    let has_a_use = |thing: &Thing| !thing.stage.is_empty() || scene.prompt(thing.id).is_some();
    let describe = |thing: Thing| json!({ "kind": thing.kind, "position": rounded_point(thing.position), "stage": thing.stage });
    ids.into_iter().filter_map(|id| scene.thing(id)).filter(has_a_use).map(describe).collect()
}

/// In order of id, which is the order in which they were made.
fn list_props(scene: Scene) -> Value {
    let mut props: Vec<_> = scene.props().collect();
    props.sort_by_key(|placed| placed.id);
    let describe = |placed: &Placed| {
        let kind = &scene.content()[placed.prop.kind];
        json!({
            "kind": kind.id,
            "position": rounded_point(placed.centre()),
            "mass_kg": placed.mass_kg(scene.content()).round(),
            "rooted": placed.prop.rooted,
            "health": kind.work.as_ref().map(|work| work.health.saturating_sub(placed.prop.damage)),
            "stage": kind.stage(placed.prop.damage),
        })
    };
    props.into_iter().map(describe).collect()
}

/// What a client knows to be in any container, wherever it keeps that.
fn known_stored(session: &Session) -> impl Iterator<Item = Stack> {
    let in_chunks = session.scene().world().chunks().flat_map(|chunk| chunk.stored());
    in_chunks.chain(session.overlay().stored())
}

fn tally_items(scene: Scene) -> Value {
    tally(scene.content(), scene.items().map(|(_, item)| item.stack))
}

/// Item ids to quantities.
fn tally(content: &Content, stacks: impl IntoIterator<Item = Stack>) -> Value {
    let mut totals: BTreeMap<ItemId, u64> = BTreeMap::new();
    for stack in stacks {
        *totals.entry(stack.item).or_default() += u64::from(stack.count);
    }
    totals.into_iter().map(|(item, count)| (content[item].id.clone(), count)).collect()
}

fn rounded_point(point: Vec3) -> [f64; 3] {
    point.to_array().map(|coordinate| rounded(coordinate.into()))
}

/// To four decimal places.
pub(crate) fn rounded(value: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (value * 1e4).round() / 1e4 + 0.0
}
