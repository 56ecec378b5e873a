//! Writes a map, its draft and prefabs. Each file is replaced in one step, so a crash leaves all of
//! the old one or all of the new.

use crate::Error;
use crate::files::read_text;
use crate::map_files::{MAP, MOST_PREFAB_BYTES, PREFABS, TERRAIN, TERRAIN_HEADING, prefab_paths};
use ravelin_disk::{read_if_there, remove_if_there, rename_durably, write_shared_durably};
use ravelin_sim::content::BlobHash;
use ravelin_sim::maps::{MAX_MAP_BYTES, Map, Prefab};
use ravelin_sim::saves::SavedRelief;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A line with the hash of the file that it began from, and then a map. Content skips hidden files.
const DRAFT: &str = ".world.map.draft";

/// Whether a folder has a map.
pub fn has_map(dir: &Path) -> bool {
    dir.join(MAP).exists()
}

/// Whether the editor has left changes to a folder's map that are not saved.
pub fn has_draft(dir: &Path) -> bool {
    dir.join(DRAFT).exists()
}

/// Writes a map into a folder that has none, which is made if it is not there.
pub fn create_map(dir: &Path, map: &Map) -> Result<(), Error> {
    if has_map(dir) {
        return Err(Error::cannot(format!("write {}", dir.display()), "it has a map already"));
    }
    fs::create_dir_all(dir).map_err(Error::doing(format!("make {}", dir.display())))?;
    // First, because the map is what makes the folder have one.
    if let Some(relief) = map.relief() {
        let plain = ravelin_net::encode(&SavedRelief::from(&**relief));
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(&plain, 6);
        write(&dir.join(TERRAIN), &[TERRAIN_HEADING, &packed].concat())?;
    }
    write(&dir.join(MAP), map.to_string().as_bytes())
}

/// The files of a map that is being edited.
pub struct EditedMap {
    dir: PathBuf,
    /// Of the map's file, as it was last read or written.
    hash: BlobHash,
}

impl EditedMap {
    /// For a folder whose map has been read as `saved`. It also returns the map to go on with, which
    /// is the draft if there is one, and what to tell the editors of that.
    pub fn open(dir: &Path, saved: &Arc<Map>) -> Result<(Self, Arc<Map>, Option<String>), Error> {
        let hash = BlobHash::of(read_text(&dir.join(MAP), MAX_MAP_BYTES)?.as_bytes());
        let files = Self { dir: dir.to_owned(), hash };
        if !has_draft(dir) {
            return Ok((files, saved.clone(), None));
        }
        let draft = read_text(&dir.join(DRAFT), MAX_MAP_BYTES)?;
        let text = draft.strip_prefix(&files.draft_heading());
        let relief = || saved.relief().cloned().ok_or_else(String::new);
        let map = text.and_then(|text| Map::read(text, relief).ok());
        let (map, note) = match map.filter(|map| map.generator() == saved.generator()) {
            Some(map) => {
                (map.into(), "Changes that were not saved have been brought back".to_owned())
            }
            None => {
                let kept = files.set_aside(DRAFT, "unsaved")?;
                (
                    saved.clone(),
                    format!("{MAP} has changed since its unsaved changes. Those are in {kept}"),
                )
            }
        };
        Ok((files, map, Some(note)))
    }

    /// Keeps the map as it is now, in case of a crash. `None` if it is as its file has it.
    pub fn write_draft(&self, map: Option<&Map>) -> Result<(), Error> {
        let path = self.dir.join(DRAFT);
        match map {
            Some(map) => write(&path, format!("{}{map}", self.draft_heading()).as_bytes()),
            None => {
                remove_if_there(&path).map_err(Error::doing(format!("remove {}", path.display())))
            }
        }
    }

    /// Writes the map, and returns what to tell the editors.
    pub fn save(&mut self, map: &Map) -> Result<String, Error> {
        let (path, text) = (self.dir.join(MAP), map.to_string());
        let old = read_if_there(&path).map_err(Error::doing(format!("read {}", path.display())))?;
        let mut note = "The map is saved".to_owned();
        if let Some(old) = old.filter(|old| BlobHash::of(old) != self.hash) {
            let kept = self.free_name("replaced");
            write(&self.dir.join(&kept), &old)?;
            note += &format!(". Something else had changed {MAP}, and that version is in {kept}");
        }
        write(&path, text.as_bytes())?;
        self.hash = BlobHash::of(text.as_bytes());
        self.write_draft(None)?;
        Ok(note)
    }

    /// Writes a prefab, over the file that has its id if there is one.
    pub fn write_prefab(&self, id: &str, prefab: &Prefab) -> Result<String, Error> {
        let text = prefab.to_string();
        // A prefab that cannot be read would keep its whole folder from opening.
        let cause = match Prefab::read(&text) {
            Err(mistakes) => mistakes.into_iter().next().map(|(_, cause)| cause),
            Ok(_) => (text.len() > MOST_PREFAB_BYTES).then(|| "its file would be too large".into()),
        };
        if let Some(cause) = cause {
            return Err(Error::cannot(format!("keep the prefab {id}"), cause));
        }
        let dir = self.dir.join(PREFABS);
        fs::create_dir_all(&dir).map_err(Error::doing(format!("make {}", dir.display())))?;
        let known =
            prefab_paths(&self.dir)?.into_iter().find(|path| path.file_stem() == Some(id.as_ref()));
        write(&known.unwrap_or(dir.join(format!("{id}.prefab"))), text.as_bytes())?;
        Ok(format!("The prefab {id} is saved"))
    }

    fn draft_heading(&self) -> String {
        format!("# The editor's changes to the map whose hash is {}\n", self.hash)
    }

    fn set_aside(&self, name: &str, reason: &str) -> Result<String, Error> {
        let kept = self.free_name(reason);
        let doing = Error::doing(format!("rename {name} in {}", self.dir.display()));
        rename_durably(&self.dir.join(name), &self.dir.join(&kept)).map_err(doing)?;
        Ok(kept)
    }

    fn free_name(&self, reason: &str) -> String {
        let mut names = (1..).map(|number: u64| format!("{MAP}.{reason}-{number}"));
        names.find(|name| !self.dir.join(name).exists()).expect("the numbers do not end")
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_shared_durably(path, bytes).map_err(Error::doing(format!("write {}", path.display())))
}
