//! A content folder's map and prefabs. Each is read again only once one of them has changed.

use crate::Error;
use crate::asset_files::{Stamp, stamp};
use crate::files::{find_files, read_text};
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use ravelin_sim::content::Content;
use ravelin_sim::maps::{self, Id, LineMistake, MAX_MAP_BYTES, Map, Prefab};
use ravelin_sim::saves::SavedRelief;
use ravelin_sim::world::Relief;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) const MAP: &str = "world.map";
/// A map's imported terrain: this heading, and then a save's form of it in postcard and zlib.
pub(crate) const TERRAIN: &str = "world.terrain";
pub(crate) const TERRAIN_HEADING: &[u8] = b"ravelin-terrain 1\n";
pub(crate) const PREFABS: &str = "prefabs";
pub(crate) const MOST_PREFAB_BYTES: usize = 4 << 20;
const MOST_TERRAIN_BYTES: usize = 256 << 20;

/// A file's name in its folder, a line of it, and what is wrong there.
type Mistake = (String, usize, String);

#[derive(Clone)]
struct File<T> {
    name: String,
    text: Arc<str>,
    read: Result<Arc<T>, Vec<LineMistake>>,
}

impl<T> File<T> {
    fn locate(&self, mistakes: Vec<LineMistake>) -> impl Iterator<Item = Mistake> {
        mistakes.into_iter().map(|(line, cause)| (self.name.clone(), line, cause))
    }

    fn unreadable(&self) -> impl Iterator<Item = Mistake> {
        self.locate(self.read.as_ref().err().cloned().unwrap_or_default())
    }
}

#[derive(Clone)]
pub(crate) struct MapFiles {
    map: Option<File<Map>>,
    prefabs: Vec<(Id, File<Prefab>)>,
    /// Every file that went into them, as it was just before it was read.
    sources: Vec<(PathBuf, Stamp)>,
}

impl PartialEq for MapFiles {
    fn eq(&self, other: &Self) -> bool {
        self.sources == other.sources
    }
}

impl MapFiles {
    pub fn read(dir: &Path) -> Result<Self, Error> {
        let sources = sources(dir)?;
        let mut map = None;
        if dir.join(MAP).exists() {
            let text = read_text(&dir.join(MAP), MAX_MAP_BYTES)?;
            let read = Map::read(&text, || read_terrain(&dir.join(TERRAIN))).map(Arc::new);
            map = Some(File { name: MAP.to_owned(), text: text.into(), read });
        }
        let mut prefabs: Vec<(Id, File<Prefab>)> = Vec::new();
        for path in prefab_paths(dir)? {
            let id = Id::from(path.file_stem().unwrap_or_default().to_string_lossy());
            let name = path.strip_prefix(dir).unwrap_or(&path).display().to_string();
            let text = read_text(&path, MOST_PREFAB_BYTES)?;
            let read = match maps::check_name(&id) {
                Err(cause) => Err(vec![(1, cause)]),
                Ok(()) if prefabs.iter().any(|(known, _)| *known == id) => {
                    Err(vec![(1, "another prefab of this folder has its name".to_owned())])
                }
                Ok(()) => Prefab::read(&text).map(Arc::new),
            };
            prefabs.push((id, File { name, text: text.into(), read }));
        }
        Ok(Self { map, prefabs, sources })
    }

    /// Those of a folder that is built in, and has only a map.
    pub fn of_map(text: Option<&str>) -> Self {
        let read = |text: &str| File {
            name: MAP.to_owned(),
            text: text.into(),
            read: Map::read(text, || Err("it has no terrain".to_owned())).map(Arc::new),
        };
        Self { map: text.map(read), prefabs: Vec::new(), sources: Vec::new() }
    }

    pub fn is_current(&self, dir: &Path) -> Result<bool, Error> {
        Ok(self.sources == sources(dir)?)
    }

    pub fn map(&self) -> Option<&Arc<Map>> {
        self.map.as_ref()?.read.as_ref().ok()
    }

    pub fn prefabs(&self) -> impl Iterator<Item = (Id, Arc<Prefab>)> {
        self.prefabs.iter().filter_map(|(id, file)| Some((id.clone(), file.read.clone().ok()?)))
    }

    /// The mistakes that keep a file from being read at all.
    pub fn unreadable(&self) -> impl Iterator<Item = Mistake> {
        let of_prefabs = self.prefabs.iter().flat_map(|(_, file)| file.unreadable());
        self.map.iter().flat_map(File::unreadable).chain(of_prefabs)
    }

    /// The lines that name what the content lacks. A map that another has replaced is not looked at.
    pub fn check(&self, content: &Content, uses_map: bool) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        if let Some(file) = self.map.as_ref().filter(|_| uses_map) {
            mistakes.extend(file.locate(maps::check_map(&file.text, content)));
        }
        for (_, file) in self.prefabs.iter().filter(|(_, file)| file.read.is_ok()) {
            mistakes.extend(file.locate(maps::check_prefab(&file.text, content)));
        }
        mistakes
    }

    pub fn falling_pieces(&self, content: &Arc<Content>) -> Vec<Mistake> {
        let (Some(file), Some(map)) = (&self.map, self.map()) else { return Vec::new() };
        file.locate(maps::falling_pieces(map, &file.text, content)).collect()
    }
}

pub(crate) fn prefab_paths(dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let dir = dir.join(PREFABS);
    if dir.is_dir() { find_files(&dir, "prefab") } else { Ok(Vec::new()) }
}

fn sources(dir: &Path) -> Result<Vec<(PathBuf, Stamp)>, Error> {
    let paths = [dir.join(MAP), dir.join(TERRAIN)].into_iter().chain(prefab_paths(dir)?);
    Ok(paths.map(|path| (path.clone(), stamp(&path))).collect())
}

fn read_terrain(path: &Path) -> Result<Arc<Relief>, String> {
    let bytes = std::fs::read(path).map_err(|cause| format!("cannot read {TERRAIN}: {cause}"))?;
    let unpack = || {
        let packed = bytes.strip_prefix(TERRAIN_HEADING)?;
        let plain = decompress_to_vec_zlib_with_limit(packed, MOST_TERRAIN_BYTES).ok()?;
        Relief::try_from(ravelin_net::decode::<SavedRelief>(&plain).ok()?).ok()
    };
    unpack().map(Arc::new).ok_or(format!("{TERRAIN} is damaged, or of a newer version"))
}
