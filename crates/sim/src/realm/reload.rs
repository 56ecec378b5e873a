//! Swaps a running game's content. Numbers change with the files, so everything is found again by
//! its string id.

use super::{Game, Realm};
use crate::abilities::Verdict;
use crate::base::Refusal;
use crate::content::props::{Fracture, PropType};
use crate::content::{Content, ItemId};
use crate::inventory::{Inventory, Stack};
use crate::mechanics::monsters::Monsters;
use crate::movement::{Drive, Ride};
use crate::navigation::Map;
use crate::state::OwnStates;
use crate::world::pieces::Piece;
use crate::world::planting::scenery_id;
use crate::world::props::Props;
use crate::world::scenery::Plot;
use crate::world::things::{Record, ThingKey};
use crate::world::{Chunk, Misfit, Origin, World};
use std::sync::Arc;

impl From<Misfit> for Refusal {
    fn from(_: Misfit) -> Self {
        Self::because("A chest holds more than the new content has slots for")
    }
}

impl Realm {
    /// Takes on another game's content. If that lacks something which is in use, nothing changes.
    #[doc(hidden)]
    pub fn reload(&mut self, game: Game) -> Result<(), Refusal> {
        let game = self.for_studio(game);
        if self.is_editing() {
            self.reload_studio(game);
            return Ok(());
        }
        let (old, new) = (self.content().clone(), game.content().clone());
        if new.is_disposable() != old.is_disposable() {
            return Err(Refusal::because("A reload cannot change `world.disposable`"));
        } else if new.game_id() != old.game_id() {
            return Err(Refusal::because(
                "A reload cannot change `game.name`, because a world belongs to its game",
            ));
        }
        self.update_resident_rows();
        let world = convert_world(&self.world, &game)?;
        let mut players = Vec::new();
        for (id, player) in self.players() {
            let progress =
                player.progress.renumbered(&old, &new).map_err(|id| in_use("vocation", id))?;
            let inventory = convert_inventory(&player.inventory, &old, &new)?;
            let ride = player.body.ride.map(|ride| convert_ride(ride, &old, &new)).transpose()?;
            players.push((
                id,
                ride,
                progress,
                inventory,
                convert_state(&player.state, &old, &new)?,
            ));
        }
        let state = convert_state(&self.state, &old, &new)?;

        // Nothing can fail from here on.
        self.game = Arc::new(game);
        (self.given_game, self.has_started) = (self.game.clone(), false);
        self.world = world;
        self.state = state;
        for (id, ride, progress, inventory, state) in players {
            let player = self.characters.get_mut(id).expect("nobody has left meanwhile");
            player.body.ride = ride;
            player.body.effects.renumber(|effect| new.effect_id(&old[effect].id));
            player.body.wear(inventory.modifiers(&new));
            player.progress = progress;
            player.inventory = inventory;
            player.state = state;
            player.refresh_stats(&new);
        }
        // Monsters start afresh from their spawn areas.
        self.characters.remove_monsters();
        self.monsters = Monsters::default();
        if let Err(cause) = self.restore_residents() {
            crate::base::faults::add(format!("a character is set aside, because its save {cause}"));
        }
        self.navigation = Map::default();
        // What is in the store has not been looked at.
        self.save.checked_with = None;
        self.flights.clear();
        for (who, id) in self.contests.abandon() {
            self.verdicts.push((who, id, Verdict::Refused(Refusal::Lost)));
        }
        // A shape may have lost an edge that something rested on.
        let fallen = self.world.review_structures();
        self.after_collapse(None, fallen);
        self.follow_games_map();
        self.start();
        Ok(())
    }
}

fn in_use(what: &str, id: &str) -> Refusal {
    Refusal::because(format!("The new content lacks the {what} {id:?}, which is in use"))
}

fn convert_world(old: &World, game: &Game) -> Result<World, Refusal> {
    let (relief, map, prefabs) =
        (old.relief().cloned(), old.map().cloned(), game.prefabs().clone());
    let content = game.content();
    let origin = Origin { relief, map, prefabs, loot_salt: old.loot_salt() };
    let mut world = World::whole(content.clone(), old.generator(), origin);
    for chunk in old.chunks() {
        let mut converted = convert_chunk(chunk, old, content)?;
        converted.plantings = world.plantings_of_map(chunk.pos());
        world.insert(converted);
    }
    world.shelved = old.shelved.clone();
    world.unsaved = old.unsaved.clone();
    world.ownership = old.ownership.clone();
    Ok(world)
}

fn convert_ride(mut ride: Ride, old: &Content, new: &Content) -> Result<Ride, Refusal> {
    let (Ride::Driving(Drive { kind, .. }) | Ride::Seated { kind, .. }) = &mut ride;
    let id = &old[*kind].id;
    *kind = new
        .prop_kind(id)
        .filter(|&kind| new.vehicle(kind).is_some())
        .ok_or_else(|| in_use("vehicle", id))?;
    Ok(ride)
}

fn convert_state(
    state: &OwnStates,
    old: &Arc<Content>,
    new: &Arc<Content>,
) -> Result<OwnStates, Refusal> {
    state.renumbered(old, new).map_err(|cause| Refusal::because(format!("The game {cause}")))
}

fn convert_item(item: ItemId, old: &Content, new: &Content) -> Result<ItemId, Refusal> {
    new.item_id(&old[item].id).ok_or_else(|| in_use("item", &old[item].id))
}

fn convert_inventory(
    inventory: &Inventory,
    old: &Content,
    new: &Content,
) -> Result<Inventory, Refusal> {
    let mut converted = Inventory::default();
    for (index, stack) in inventory.stacks() {
        converted.set(index, Some(Stack { item: convert_item(stack.item, old, new)?, ..stack }));
    }
    Ok(converted)
}

fn convert_chunk(chunk: &Chunk, world: &World, new: &Content) -> Result<Chunk, Refusal> {
    let (old, mut converted) = (&**world.content(), chunk.clone());
    // What grows on a plot in place of something else has not been touched.
    converted.scenery.retain(|&index, _| {
        let plot = Plot::within(chunk.pos(), index);
        let id =
            |content| scenery_id(world.generator(), world.map().map(Arc::as_ref), plot, content);
        id(old) == id(new)
    });
    converted.items = chunk.items.converted(new, |item| convert_item(item, old, new))?;
    let mut props = chunk.props.snapshot();
    for (_, prop) in &mut props {
        let (was, id) = (&old[prop.kind], &old[prop.kind].id);
        prop.kind = new.prop_kind(id).ok_or_else(|| in_use("prop", id))?;
        let signature = |kind: &PropType| kind.fracture().map(Fracture::signature);
        if !prop.fragments.is_whole() && signature(was) != signature(&new[prop.kind]) {
            return Err(Refusal::because(format!(
                "The new content changes the shape of the prop {id:?}, and one of those is broken"
            )));
        }
    }
    converted.props = Props::from_snapshot(&props, new)?;
    for (key, record) in chunk.things.iter().filter(|(_, record)| !record.stored.is_empty()) {
        let ThingKey::Prop(id) = key else { continue };
        let mut record = Record::clone(record);
        for (&slot, stack) in &mut record.stored {
            if slot >= new[converted.props.all[&id].prop.kind].storage {
                return Err(Misfit.into());
            }
            stack.item = convert_item(stack.item, old, new)?;
        }
        converted.things.insert(key, record.into());
    }
    for (slot, piece) in chunk.pieces.iter() {
        let (shape, material) = (&old[piece.shape], &old[piece.material].id);
        let piece = Piece {
            shape: new
                .shapes
                .find(shape.kind, shape.part, shape.pattern)
                .ok_or_else(|| in_use("shape", &shape.id))?,
            material: new.material_id(material).ok_or_else(|| in_use("material", material))?,
            ..piece
        };
        converted.pieces.set(slot, Some(piece));
    }
    Ok(converted)
}
