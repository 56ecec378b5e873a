//! The map editor, as the server runs it.
//!
//! The map is the truth, and the world only mirrors it: nothing in that falls, grows, thinks or
//! expires, and none of the game's hooks run. An edit changes a copy of the map, which is kept only
//! if all of it is valid. The difference goes into its editor's history, and into the world.
//!
//! ```text
//! layer: mirror edits informing
//! layer: trial
//! ```

mod edits;
mod informing;
mod mirror;
mod trial;

use super::{Game, Realm};
use crate::base::{CharacterId, PlayerId, Refusal, Tick};
use crate::mechanics::editor::{
    History, MapChange, MapEdit, MapNews, MapRequest, NotTakenBack, Problems,
};
use crate::world::map::{Id, Map, ObjectKind, Prefab, Prefabs, check_name};
use edits::Draft;
use glam::Vec3;
use informing::Told;
use mirror::Mirror;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Something that the editor wants its host to write.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum MapWrite {
    /// The map as it is now, in case of a crash. `None` if it is as its file has it.
    Draft(Option<Arc<Map>>),
    /// The map, to its own file.
    Save(Arc<Map>),
    /// A prefab, to its file.
    Prefab(Id, Arc<Prefab>),
}

/// What the server keeps for one editor, even while they are away.
#[derive(Default)]
struct Editor {
    history: History,
    copy: Option<Arc<Prefab>>,
    /// Where they flew when a trial began.
    position: Option<Vec3>,
}

pub(super) struct Studio {
    map: Arc<Map>,
    /// As its file has it.
    saved: Arc<Map>,
    is_saved: bool,
    prefabs: Arc<Prefabs>,
    /// Whether the map is being played.
    is_playing: bool,
    mirror: Mirror,
    problems: Problems,
    /// When the map last changed, until it has been looked at for problems.
    changed_at: Option<Tick>,
    editors: BTreeMap<PlayerId, Editor>,
    told: BTreeMap<CharacterId, Told>,
    requests: Vec<(CharacterId, MapRequest)>,
    writes: Vec<MapWrite>,
}

impl Studio {
    /// For a game that is [to be edited](Game::edit_map).
    pub fn of(game: &Game) -> Option<Self> {
        let saved = game.saved_map.clone()?;
        let map = game.map().expect("it was set with that").clone();
        Some(Self {
            is_saved: saved == map,
            map,
            saved,
            prefabs: game.prefabs().clone(),
            is_playing: false,
            mirror: Mirror::default(),
            problems: Problems::default(),
            changed_at: None,
            editors: BTreeMap::new(),
            told: BTreeMap::new(),
            requests: Vec::new(),
            writes: Vec::new(),
        })
    }

    fn step(&mut self, realm: &mut Realm) {
        for (id, request) in std::mem::take(&mut self.requests) {
            if let Err(refusal) = self.answer(realm, id, request) {
                realm.send(id, &MapNews::Refused(refusal));
            }
        }
        self.inform(realm);
    }

    fn answer(
        &mut self,
        realm: &mut Realm,
        id: CharacterId,
        request: MapRequest,
    ) -> Result<(), Refusal> {
        let character = realm.find(id)?;
        if !character.may_edit {
            return Err(Refusal::because("Only an editor can do that"));
        }
        let player = character.player;
        let editor = self.editors.entry(player).or_default();
        let mut draft = Draft::new(&self.map, &realm.world);
        match request {
            MapRequest::Save => self.writes.push(MapWrite::Save(self.map.clone())),
            MapRequest::Play(plays) if plays == self.is_playing => {}
            MapRequest::Play(plays) => self.switch(realm, id, plays),
            _ if self.is_playing => return Err(Refusal::because("The map is being played")),
            MapRequest::Edit(stroke, edit) => {
                match edit {
                    MapEdit::Revert => draft.replace(&self.saved),
                    MapEdit::Paste { prefab, cell, quarters } => {
                        let prefab = match &prefab {
                            Some(id) => self.prefabs.get(id).ok_or(Refusal::unknown("prefab", id)),
                            None => editor.copy.as_ref().ok_or(Refusal::because(NO_COPY)),
                        };
                        draft.paste(prefab?, cell, quarters)?
                    }
                    edit => draft.edit(edit)?,
                }
                let [adopted, map] = draft.finish()?;
                let (adoption, diff) = (self.map.diff(&adopted), adopted.diff(&map));
                if diff.len() > 0 {
                    editor.history.record(stroke, MapChange { diff: adoption, is_adoption: true });
                    editor.history.record(stroke, MapChange { diff, is_adoption: false });
                    self.change_map(realm, map);
                }
            }
            MapRequest::Undo | MapRequest::Redo => {
                let (changed, deed) = match request {
                    MapRequest::Undo => (editor.history.undo(&self.map), "undo"),
                    _ => (editor.history.redo(&self.map), "redo"),
                };
                let (map, conflicts) = changed.map_err(|cause| match cause {
                    NotTakenBack::NoStep => Refusal::because(format!("You have nothing to {deed}")),
                    NotTakenBack::OverLimit(cause) => edits::refusal(cause),
                })?;
                self.change_map(realm, map);
                if conflicts > 0 {
                    return Err(Refusal::because("Another editor has changed some of that since"));
                }
            }
            MapRequest::Inspect(target) => {
                let inspected = draft.inspect(&target)?;
                realm.send(id, &MapNews::Inspected(inspected));
            }
            MapRequest::Copy(selection) => {
                editor.copy = Some(draft.copy(selection, &self.mirror)?.into());
            }
            MapRequest::Keep(name, replaces) => {
                let copy = editor.copy.clone().ok_or(Refusal::because(NO_COPY))?;
                self.keep(name.clone(), &copy, replaces)?;
                if realm.content().ruins().any(|ruin| ruin.prefab.as_deref() == Some(&name)) {
                    self.restart_in_place(realm);
                }
            }
        }
        Ok(())
    }

    fn change_map(&mut self, realm: &mut Realm, map: Map) {
        let before = std::mem::replace(&mut self.map, map.into());
        self.mirror.follow(realm, &before, &self.map);
        self.changed_at = Some(realm.now);
        self.note_whether_saved();
    }

    fn note_whether_saved(&mut self) {
        self.is_saved = self.saved == self.map;
        self.writes.retain(|write| !matches!(write, MapWrite::Draft(_)));
        self.writes.push(MapWrite::Draft((!self.is_saved).then(|| self.map.clone())));
    }

    fn keep(&mut self, id: Id, copy: &Prefab, replaces: bool) -> Result<(), Refusal> {
        check_name(&id).map_err(edits::refusal)?;
        let is_known = self.prefabs.contains_key(&id);
        if is_known && !replaces {
            return Err(Refusal::because(format!("There is a prefab {id:?} already")));
        } else if !is_known && self.prefabs.len() >= Prefab::LIMIT {
            return Err(Refusal::because(format!("A game can have {} prefabs", Prefab::LIMIT)));
        }
        let mut prefab = copy.clone();
        prefab.objects.retain(|object| object.kind.suits_a_prefab());
        if prefab.len() == 0 {
            return Err(Refusal::because("A prefab cannot have points, dens or scenery"));
        }
        let prefab = Arc::new(prefab);
        Arc::make_mut(&mut self.prefabs).insert(id.clone(), prefab.clone());
        self.writes.push(MapWrite::Prefab(id, prefab));
        Ok(())
    }
}

const NO_COPY: &str = "Select a box, and copy it first";

impl ObjectKind {
    /// The others are read from a world's own map, so nothing can add them while it runs.
    pub(crate) fn suits_a_prefab(self) -> bool {
        !matches!(self, Self::Point | Self::Den | Self::Scenery)
    }
}

#[doc(hidden)]
impl Realm {
    /// Whether it is an editor's world, which is never saved, whether or not that is being played.
    pub fn has_editor(&self) -> bool {
        self.studio.is_some()
    }

    /// Whether its world only mirrors a map.
    pub fn is_editing(&self) -> bool {
        self.studio.as_ref().is_some_and(|studio| !studio.is_playing)
    }

    /// The map that is being edited.
    pub fn edited_map(&self) -> Option<&Arc<Map>> {
        Some(&self.studio.as_ref()?.map)
    }

    /// Takes what the editor wants written, in order.
    pub fn take_map_writes(&mut self) -> Vec<MapWrite> {
        self.studio.as_mut().map(|studio| std::mem::take(&mut studio.writes)).unwrap_or_default()
    }

    /// Notes that the map's file now has this.
    pub fn note_map_saved(&mut self, map: Arc<Map>) {
        if let Some(studio) = &mut self.studio {
            studio.saved = map;
            studio.note_whether_saved();
        }
    }
}

impl Realm {
    /// A request waits for the end of the tick, when no hook is under way.
    pub(super) fn receive_map_request(
        &mut self,
        id: CharacterId,
        request: MapRequest,
    ) -> Result<(), Refusal> {
        let studio = self.studio.as_mut().ok_or(Refusal::because("This world has no editor"))?;
        studio.requests.push((id, request));
        Ok(())
    }

    pub(super) fn run_studio(&mut self) {
        self.with_studio(Studio::step);
    }

    /// For a player who has a new connection, whose client knows nothing and counts strokes afresh.
    pub(super) fn greet_editor(&mut self, id: CharacterId) {
        self.with_studio(|studio, realm| {
            studio.told.remove(&id);
            let player = realm.character(id).expect("they have just come").player;
            if let Some(editor) = studio.editors.get_mut(&player) {
                editor.history.end_stroke();
            }
            if !studio.is_playing {
                studio.fly(realm, id);
            }
        });
    }

    /// Lends the studio out, if there is one. Meanwhile the realm acts as if it had none.
    fn with_studio(&mut self, work: impl FnOnce(&mut Studio, &mut Self)) {
        if let Some(mut studio) = self.studio.take() {
            work(&mut studio, self);
            self.studio = Some(studio);
        }
    }
}
