//! The assets that a folder's tables name. Each is read again only once its files have changed.

use crate::assets;
use crate::files::read_asset_bytes;
use ravelin_sim::content::{AssetKind, ContentFile, beside};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's length and its time of change, or `None` if it is not there.
pub(crate) type Stamp = Option<(u64, SystemTime)>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

#[derive(Clone, PartialEq)]
struct Read {
    kind: AssetKind,
    file: ContentFile,
    /// Every file that went into it, as it was just before it was read.
    sources: Vec<(PathBuf, Stamp)>,
}

/// By their paths from the folder.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct AssetFiles(BTreeMap<String, Read>);

impl AssetFiles {
    /// `others` are the files that the game has already, and `earlier` is the last reading of these.
    pub fn read(
        dir: &Path,
        tables: &[ContentFile],
        others: &[ContentFile],
        earlier: &Self,
    ) -> Self {
        let mut all = BTreeMap::new();
        for (name, kind) in tables.iter().flat_map(ContentFile::asset_names) {
            let is_built_in =
                others.iter().any(|file| file.name == name) && !dir.join(&name).exists();
            if is_built_in || all.contains_key(&name) {
                continue;
            }
            let is_current = |read: &&Read| {
                read.kind == kind && read.sources.iter().all(|(path, then)| stamp(path) == *then)
            };
            let known = earlier.0.get(&name).filter(is_current).cloned();
            let read = known.unwrap_or_else(|| read_one(dir, &name, kind));
            all.insert(name, read);
        }
        Self(all)
    }

    pub fn files(&self) -> impl Iterator<Item = ContentFile> {
        self.0.values().map(|read| read.file.clone())
    }
}

fn read_one(dir: &Path, name: &str, kind: AssetKind) -> Read {
    let sources = RefCell::new(Vec::new());
    let read = |name: &str| {
        // Its bytes go to every player, so no path or link may lead to the rest of the host's disk.
        let outside = || "it must be within the content's folder".to_owned();
        if name.split('/').next() == Some("..") {
            return Err(outside());
        }
        let path = dir.join(name);
        sources.borrow_mut().push((path.clone(), stamp(&path)));
        let whole = |path: &Path| path.canonicalize().map_err(|cause| cause.to_string());
        let path = whole(&path)?;
        if path.starts_with(whole(dir)?) { read_asset_bytes(&path) } else { Err(outside()) }
    };
    let asset =
        read(name).and_then(|bytes| assets::pack(kind, bytes, &|other| read(&beside(name, other))));
    Read { kind, file: ContentFile::of_asset(name, asset), sources: sources.into_inner() }
}
