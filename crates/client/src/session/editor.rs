//! What a client knows of a map's editor, and how it asks for a change.

use super::Session;
use crate::News;
use ravelin_net::Malformed;
use ravelin_sim::Refusal;
use ravelin_sim::maps::{
    Flier, Id, Inspected, MapNews, MapRequest, Markers, Prefab, Preview, Problems, Status,
};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What the server has said of the map that is being edited.
#[derive(Default)]
#[doc(hidden)]
#[allow(missing_docs)]
pub struct MapEditor {
    /// `None` in any world but an editor's.
    pub status: Option<Status>,
    pub problems: Problems,
    pub markers: Markers,
    /// Of each prefab, and under `None` of this editor's copy. The content has all their numbers.
    pub previews: BTreeMap<Option<Id>, Arc<Preview>>,
    pub fliers: Vec<Flier>,
    inspected: Option<Inspected>,
}

impl MapEditor {
    pub(super) fn forget_content(&mut self) {
        // The server starts again too, as if this client knew nothing.
        *self = Self { status: self.status, ..Self::default() };
    }
}

#[doc(hidden)]
impl Session {
    /// What the server has said of the map that is being edited.
    pub fn map_editor(&self) -> &MapEditor {
        &self.editor
    }

    /// Whether this is an editor's world, and its map is not being played.
    pub fn is_editing_map(&self) -> bool {
        self.editor.status.is_some_and(|status| !status.is_playing)
    }

    /// Asks the editor for something. The server checks the player's role too.
    pub fn ask_editor(&mut self, request: &MapRequest) -> Result<(), Refusal> {
        if !self.editor.status.is_some_and(|status| status.may_edit) {
            return Err(Refusal::because("You can only look, until the host lets you edit"));
        }
        self.send(request)
    }

    /// Takes the answer to a request to inspect something.
    pub fn take_inspected(&mut self) -> Option<Inspected> {
        self.editor.inspected.take()
    }
}

impl Session {
    pub(super) fn receive_map_news(&mut self, news: MapNews) -> Result<(), Malformed> {
        let editor = &mut self.editor;
        match news {
            MapNews::Status(status) => editor.status = Some(status),
            MapNews::Problems(problems) => editor.problems = problems,
            MapNews::Markers(markers) => editor.markers = markers,
            MapNews::Preview(id, preview) => {
                let content = self.game.content();
                let fits = preview.pieces.iter().all(|&(slot, shape, material)| {
                    slot.is_in_world()
                        && content.shapes.get(shape).is_some()
                        && content.material(material).is_some()
                });
                if !fits || editor.previews.len() > Prefab::LIMIT + 1 {
                    return Err(Malformed);
                }
                editor.previews.insert(id, preview.into());
            }
            MapNews::Fliers(fliers) => editor.fliers = fliers,
            MapNews::Inspected(inspected) => editor.inspected = Some(inspected),
            MapNews::Refused(refusal) => self.tell(News::Refused(refusal)),
        }
        Ok(())
    }
}
