//! What a save or a backup holds. It names content by id, so it needs no mod to be present.

mod text;

use crate::service::{open_to_read, runtime};
use crate::{Error, Setup};
use ravelin_server::console::Role;
use ravelin_server::saves::{
    format_of, unpack, unpack_character, unpack_layer, unpack_place, unpack_world,
};
use ravelin_sim::content::Content;
use ravelin_sim::saves::{
    Legend, SaveContext, SavedCharacter, SavedLayer, SavedPlace, SavedStack, SavedWorld,
};
use ravelin_sim::world::{ChunkPos, Generator};
use ravelin_sim::{Name, TICK_HZ};
use ravelin_store::{AccountId, Database, Record, Standing};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// How many there are of each id.
type Totals = BTreeMap<String, u64>;

/// Where a save is.
#[derive(Clone, Copy)]
pub enum SaveSource<'a> {
    /// In a backup or a SQLite file.
    File(&'a Path),
    /// Wherever a server with this setup keeps it.
    Server(&'a Setup),
}

/// What a save holds.
#[derive(Serialize)]
pub struct Summary {
    /// How many SQL migrations it has had.
    schema: usize,
    /// The newest save format that its rows may have.
    format: u8,
    worlds: BTreeMap<String, WorldSummary>,
    accounts: Vec<AccountSummary>,
    /// What all the characters have with them.
    carried: Totals,
    #[serde(skip_serializing_if = "Option::is_none")]
    character: Option<CharacterSummary>,
}

#[derive(Default, Serialize)]
struct WorldSummary {
    /// That of its own row.
    format: u8,
    generator_version: u32,
    terrain: &'static str,
    seed: Option<u64>,
    /// Its clock, which runs only while it is served.
    age_s: u64,
    /// By material.
    pieces: Totals,
    items: Totals,
    in_chests: Totals,
    /// With debris and field works.
    props: Totals,
    /// By type of scenery, whether damaged or felled.
    damaged_scenery: Totals,
    dug_chunks: u64,
    claims: u64,
    state: BTreeMap<String, Value>,
}

#[derive(Serialize)]
struct AccountSummary {
    name: String,
    role: &'static str,
    banned: bool,
}

#[derive(Serialize)]
struct CharacterSummary {
    name: String,
    health: u16,
    shield: u16,
    stacks: Vec<SavedStack>,
    counters: BTreeMap<String, u64>,
    state: BTreeMap<String, Value>,
    /// In each world that it has been in.
    positions: BTreeMap<String, [f32; 3]>,
}

/// Reads a whole save, and one character in full if `wanted` names one. It changes nothing, so the
/// server may be running. `content` is used only for what save format 1 does not name.
pub fn inspect(
    source: SaveSource,
    content: &Arc<Content>,
    wanted: Option<&Name>,
) -> Result<Summary, Error> {
    runtime()?.block_on(async {
        let database = match source {
            SaveSource::File(file) => Database::sqlite_read_only(file)
                .await
                .map_err(|cause| Error::cannot(format!("open {}", file.display()), cause))?,
            SaveSource::Server(setup) => open_to_read(setup).await?,
        };
        let summary = summarise(&database, content, wanted).await;
        database.close().await;
        summary
    })
}

async fn summarise(
    database: &Database,
    content: &Arc<Content>,
    wanted: Option<&Name>,
) -> Result<Summary, Error> {
    let version = database.version().await?;
    if version.schema == 0 {
        return Err(Error::cannot("inspect it", "there is no save in it"));
    } else if version.format > ravelin_sim::saves::FORMAT_VERSION {
        return Err(ravelin_store::Error::Newer.into());
    }
    let (worlds, accounts, carried, character) = Default::default();
    let summary = Summary {
        schema: version.schema,
        format: version.format,
        worlds,
        accounts,
        carried,
        character,
    };
    let mut reader =
        Reader { summary, content, wanted, wanted_id: None, contexts: BTreeMap::new() };
    database.survey(|record| reader.read(record)).await?;
    match wanted {
        Some(name) if reader.summary.character.is_none() => {
            Err(Error::cannot(format!("show {name}"), "no character of that name has been saved"))
        }
        _ => Ok(reader.summary),
    }
}

struct Reader<'a> {
    summary: Summary,
    content: &'a Arc<Content>,
    wanted: Option<&'a Name>,
    wanted_id: Option<AccountId>,
    contexts: BTreeMap<String, SaveContext>,
}

impl Reader<'_> {
    /// An error says what is damaged.
    fn read(&mut self, record: Record) -> Result<(), String> {
        match record {
            Record::World { name, data, legend } => self
                .read_world(&name, &data, &legend)
                .map_err(|cause| format!("the world {name} {cause}")),
            Record::Layer { world, x, z, data } => {
                let fault =
                    |cause: &dyn std::fmt::Display| format!("chunk {x}, {z} of {world} {cause}");
                let found = self.contexts.get(&world).zip(self.summary.worlds.get_mut(&world));
                let (context, summary) = found.ok_or_else(|| fault(&"has no world"))?;
                let chunk = ChunkPos { x: x as i32, z: z as i32 };
                summary.count(unpack_layer(&data, chunk, context).map_err(|cause| fault(&cause))?);
                Ok(())
            }
            Record::Account { id, name, standing, role, character } => {
                let character = unpack_character(&character)
                    .map_err(|cause| format!("{name}'s character {cause}"))?;
                if let Some(character) = character {
                    self.read_character(id, &name, character);
                }
                let role = Role::of_number(role).word();
                let banned = standing == Standing::Banned;
                self.summary.accounts.push(AccountSummary { name, role, banned });
                Ok(())
            }
            Record::RestingCharacter { account, data } => {
                let character = unpack_character(&data)
                    .map_err(|cause| format!("a character of account {} {cause}", account.0))?;
                for stack in character.iter().flat_map(|character| &character.stacks) {
                    add(&mut self.summary.carried, &stack.item, stack.count.into());
                }
                Ok(())
            }
            Record::Place { account, world, data } => {
                let place: Option<SavedPlace> = unpack_place(&data)
                    .map_err(|cause| format!("a character's place in {world} {cause}"))?;
                if let (Some(place), Some(character)) = (place, &mut self.summary.character)
                    && self.wanted_id == Some(account)
                {
                    character.positions.insert(world, place.position);
                }
                Ok(())
            }
        }
    }

    fn read_world(&mut self, name: &str, data: &[u8], legend: &[u8]) -> Result<(), String> {
        let Some(saved) = unpack_world(data).map_err(|cause| cause.to_string())? else {
            // It was opened, and stopped before its first save.
            return Ok(());
        };
        let generator = saved.generator().ok_or("was made by a newer version's generator")?;
        let legend = unpack(legend).map_err(|cause| format!("has a legend that {cause}"))?;
        let legend = Arc::new(legend.unwrap_or_else(|| Legend::of(self.content)));
        let context = SaveContext { content: self.content.clone(), generator, map: None, legend };
        self.contexts.insert(name.to_owned(), context);
        let format = format_of(data).map_err(|cause| cause.to_string())?;
        self.summary.worlds.insert(name.to_owned(), WorldSummary::new(format, generator, saved));
        Ok(())
    }

    fn read_character(&mut self, id: AccountId, name: &str, saved: SavedCharacter) {
        for stack in &saved.stacks {
            add(&mut self.summary.carried, &stack.item, stack.count.into());
        }
        let key = name.parse::<Name>().map(|name| name.key()).ok();
        if self.wanted.is_some_and(|wanted| Some(wanted.key()) == key) {
            let SavedCharacter { health, shield, stacks, counters, state, .. } = saved;
            self.wanted_id = Some(id);
            self.summary.character = Some(CharacterSummary {
                name: name.to_owned(),
                health,
                shield,
                stacks,
                counters,
                state: describe(&state),
                positions: BTreeMap::new(),
            });
        }
    }
}

impl WorldSummary {
    fn new(format: u8, generator: Generator, saved: SavedWorld) -> Self {
        let terrain = match generator {
            _ if generator.is_flat() => "flat",
            _ if generator.is_imported() => "imported",
            _ if generator.is_island() => "island",
            _ => "rolling",
        };
        Self {
            format,
            generator_version: saved.generator_version,
            terrain,
            seed: generator.seed(),
            age_s: saved.tick / u64::from(TICK_HZ),
            state: describe(&saved.state),
            ..Self::default()
        }
    }

    fn count(&mut self, layer: SavedLayer) {
        match layer {
            SavedLayer::Ground(_) => self.dug_chunks += 1,
            SavedLayer::Pieces(groups) => {
                for group in groups {
                    add(&mut self.pieces, &group.material, group.pieces.len() as u64);
                }
            }
            SavedLayer::Items { groups, .. } => {
                for group in groups {
                    let lying = group.items.iter().map(|item| u64::from(item.count));
                    add(&mut self.items, &group.id, lying.sum());
                    let stored = group.in_chests.iter().map(|slot| u64::from(slot.count));
                    add(&mut self.in_chests, &group.id, stored.sum());
                }
            }
            SavedLayer::Scenery(plots) => {
                for plot in plots {
                    add(&mut self.damaged_scenery, &plot.kind, 1);
                }
            }
            SavedLayer::Characters(_) => {}
            SavedLayer::Props { props, things, .. } => {
                for stack in things.iter().flat_map(|thing| &thing.stored) {
                    add(&mut self.in_chests, &stack.item, stack.count.into());
                }
                for saved in props {
                    add(&mut self.props, &saved.prop.kind, 1);
                }
            }
            SavedLayer::Land(land) => self.claims += land.markers.len() as u64,
        }
    }
}

fn add(totals: &mut Totals, id: &str, count: u64) {
    if count > 0 {
        *totals.entry(id.to_owned()).or_default() += count;
    }
}

/// A game's own values as JSON. One that JSON cannot hold, such as a map with lists for keys, is
/// given by its size.
fn describe(states: &BTreeMap<String, Vec<u8>>) -> BTreeMap<String, Value> {
    let describe = |cbor: &[u8]| {
        let value = ciborium::from_reader::<ciborium::Value, _>(cbor).ok();
        let json = value.and_then(|value| serde_json::to_value(value).ok());
        json.unwrap_or_else(|| format!("{} bytes", cbor.len()).into())
    };
    states.iter().map(|(id, cbor)| (id.clone(), describe(cbor))).collect()
}
