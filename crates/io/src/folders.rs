//! Content folders: their tables, assets, scripts and maps, and reading them again.

use crate::Error;
use crate::asset_files::AssetFiles;
use crate::files::{find_files, read_tables, read_text};
use crate::map_files::{MAP, MapFiles};
use ravelin_sim::Game;
use ravelin_sim::content::{ContentError, ContentFile};
use ravelin_sim::maps::{Prefab, Prefabs, check_ruins};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MOST_SCRIPT_BYTES: usize = 8 << 20;

#[derive(Clone, PartialEq)]
struct Folder {
    /// `None` for one that is built into the program.
    dir: Option<PathBuf>,
    /// Its own name, which is its mod's.
    name: String,
    /// Its assets, and then its tables.
    files: Vec<ContentFile>,
    assets: AssetFiles,
    scripts: BTreeMap<String, String>,
    maps: MapFiles,
    /// Whether the editor has its map. That is then read only once, and may name what is missing.
    is_edited: bool,
}

/// Those that a game has, in order.
#[derive(Clone, Default)]
struct Folders(Vec<Folder>);

/// Adds a folder to a game: every `.toml` file under it in alphabetical order, the models,
/// pictures and sounds that they name, its `.luau` scripts, its `world.map` and its prefabs. After
/// an error the game is unchanged.
pub fn add_content_dir(game: &mut Game, dir: &Path) -> Result<(), Error> {
    add(game, dir, false)
}

/// As [`add_content_dir`], for the folder whose map is to be edited.
pub fn add_edited_dir(game: &mut Game, dir: &Path) -> Result<(), Error> {
    add(game, dir, true)
}

/// As [`add_content_dir`], for a folder that is built into the program: its name, and the name and
/// the text of each file.
pub fn add_built_in(game: &mut Game, name: &str, files: &[(&str, &str)]) -> Result<(), Error> {
    let ending_in = |ending| files.iter().filter(move |(name, _)| name.ends_with(ending));
    let folder = Folder {
        dir: None,
        name: name.to_owned(),
        files: ending_in(".toml").map(|&(name, text)| ContentFile::new(name, text)).collect(),
        assets: AssetFiles::default(),
        scripts: ending_in(".luau").map(|&(name, text)| (name.into(), text.into())).collect(),
        maps: MapFiles::of_map(ending_in(MAP).next().map(|&(_, text)| text)),
        is_edited: false,
    };
    add_folder(game, folder)
}

/// The name of the built-in folder that a game has, unless another folder has renamed the game.
pub(crate) fn built_in_of(game: &Game) -> Option<String> {
    let folders = game.extension::<Folders>()?;
    let built_in = folders.0.iter().find(|folder| folder.dir.is_none())?;
    (built_in.name == game.content().game_id()).then(|| built_in.name.clone())
}

/// A line for each piece of a game's map that would fall as a world starts.
pub fn falling_pieces(game: &Game) -> Vec<String> {
    let folders = game.extension::<Folders>().unwrap_or_default();
    let last = folders.0.iter().rfind(|folder| folder.maps.map().is_some());
    let mistakes =
        last.map(|folder| folder.maps.falling_pieces(game.content())).unwrap_or_default();
    mistakes.into_iter().map(|(file, line, cause)| format!("{file}:{line}: {cause}")).collect()
}

fn add(game: &mut Game, dir: &Path, is_edited: bool) -> Result<(), Error> {
    let folder = Folder { is_edited, ..Folder::read(dir, game.content().files(), None)? };
    add_folder(game, folder)
}

fn add_folder(game: &mut Game, folder: Folder) -> Result<(), Error> {
    let mut folders = game.extension::<Folders>().map(|known| known.0.clone()).unwrap_or_default();
    if !folder.scripts.is_empty()
        && folders.iter().any(|other| other.name == folder.name && !other.scripts.is_empty())
    {
        return Err(Error::cannot(
            format!("add {}", folder.dir.as_deref().unwrap_or(folder.name.as_ref()).display()),
            format!("another mod is called {:?}", folder.name),
        ));
    }
    let files = [game.content().files(), &folder.files].concat();
    folders.push(folder);
    *game = with_folders(game, files, folders)?;
    #[cfg(feature = "host")]
    if let Some(name) = game.content().game_name().map(ravelin_script::intern) {
        game.set_name(name);
    }
    Ok(())
}

impl Folder {
    /// `others` are the files of the game that are not its own.
    fn read(dir: &Path, others: &[ContentFile], earlier: Option<&Self>) -> Result<Self, Error> {
        let failed = || Error::doing(format!("read {}", dir.display()));
        let whole_path = dir.canonicalize().map_err(failed())?;
        let mut scripts = BTreeMap::new();
        let mut bytes_left = MOST_SCRIPT_BYTES;
        for path in find_files(dir, "luau")? {
            let parts = path.strip_prefix(dir).unwrap_or(&path).with_extension("luau");
            let name = Vec::from_iter(parts.iter().map(|part| part.to_string_lossy())).join("/");
            // Those are for the editor.
            if !name.ends_with(".d.luau") {
                if !path.canonicalize().map_err(failed())?.starts_with(&whole_path) {
                    let doing = format!("read {}", path.display());
                    return Err(Error::cannot(doing, "it is a link that leads out of its folder"));
                }
                let text = read_text(&path, bytes_left)?;
                bytes_left -= text.len();
                scripts.insert(name, text.trim_start_matches('\u{feff}').to_owned());
            }
        }
        let name = whole_path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let tables = read_tables(others, dir)?;
        let no_assets = AssetFiles::default();
        let assets =
            AssetFiles::read(dir, &tables, others, earlier.map_or(&no_assets, |old| &old.assets));
        let maps = match earlier {
            Some(old) if old.is_edited || old.maps.is_current(dir)? => old.maps.clone(),
            _ => MapFiles::read(dir)?,
        };
        let is_edited = earlier.is_some_and(|old| old.is_edited);
        let files = assets.files().chain(tables).collect();
        Ok(Self { dir: Some(dir.to_owned()), name, files, assets, scripts, maps, is_edited })
    }
}

/// A game with other files and scripts. An error has the mistakes of both.
fn with_folders(game: &Game, files: Vec<ContentFile>, folders: Vec<Folder>) -> Result<Game, Error> {
    let mut game = game.clone();
    let content = game.set_content(files).map(drop);
    // A client that can only join runs no scripts.
    #[cfg(feature = "host")]
    let content = {
        let mods = folders.iter().map(|folder| ravelin_script::Mod {
            name: folder.name.clone(),
            files: folder.scripts.clone(),
        });
        match (content, ravelin_script::set_mods(&mut game, mods.collect())) {
            (Err(mut mistakes), Err(more)) => {
                mistakes.0.extend(more.0);
                Err(mistakes)
            }
            (content, scripts) => content.and(scripts),
        }
    };
    content?;
    set_maps(&mut game, &folders)?;
    game.set_extension(Folders(folders));
    game.set_reloader(|game| reload(game).map_err(|error| error.to_string()));
    Ok(game)
}

/// Gives a game the last folder's map, and the prefabs of all. A later prefab replaces an earlier.
fn set_maps(game: &mut Game, folders: &[Folder]) -> Result<(), ContentError> {
    let content = game.content().clone();
    let prefabs = Prefabs::from_iter(folders.iter().flat_map(|folder| folder.maps.prefabs()));
    let with_map = folders.iter().rfind(|folder| folder.maps.map().is_some());
    let mut mistakes = Vec::new();
    for folder in folders {
        mistakes.extend(folder.maps.unreadable());
        if !folder.is_edited {
            let is_used = with_map.is_some_and(|used| std::ptr::eq(used, folder));
            mistakes.extend(folder.maps.check(&content, is_used));
        }
    }
    // A maker may write a ruin's table first, and then make its prefab.
    if mistakes.is_empty() && folders.iter().all(|folder| !folder.is_edited) {
        for (ruin, cause) in check_ruins(&content, &prefabs) {
            let (file, line) = place_of_ruin(content.files(), &ruin);
            mistakes.push((file, line, format!("ruin.{ruin}.prefab: {cause}")));
        }
    }
    if prefabs.len() > Prefab::LIMIT {
        mistakes.push(("prefabs".to_owned(), 1, format!("a game can have {}", Prefab::LIMIT)));
    }
    if !mistakes.is_empty() {
        return Err(ContentError::of(mistakes));
    }
    game.set_maps(with_map.and_then(|folder| folder.maps.map()).cloned(), prefabs.into());
    Ok(())
}

/// The file and the line that last name a ruin's table.
fn place_of_ruin(files: &[ContentFile], id: &str) -> (String, usize) {
    let title = format!("ruin.{id}");
    let find = |file: &ContentFile| {
        Some((file.name.clone(), file.text.lines().position(|line| line.contains(&title))? + 1))
    };
    files.iter().rev().find_map(find).unwrap_or(("content".to_owned(), 1))
}

/// Each folder's files are replaced where they stand, so whatever was added over them still is.
fn reload(game: &Game) -> Result<Option<Game>, Error> {
    let old = game.extension::<Folders>().expect("they were set with the reloader");
    let (mut files, mut folders) = (game.content().files().to_vec(), Vec::new());
    for folder in &old.0 {
        let count = folder.files.len();
        let start = (0..=files.len().saturating_sub(count))
            .rfind(|&start| files[start..].starts_with(&folder.files));
        let start = start.map_or(files.len(), |start| {
            files.drain(start..start + count);
            start
        });
        let fresh = match &folder.dir {
            Some(dir) => Folder::read(dir, &files, Some(folder))?,
            None => folder.clone(),
        };
        files.splice(start..start, fresh.files.clone());
        folders.push(fresh);
    }
    (folders != old.0).then(|| with_folders(game, files, folders)).transpose()
}
