//! What a folder holds, and which engine takes a file.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::globs::{Globs, Selection};
use super::options::Batch;
use super::write::TEMPORARY_PREFIX;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::host::read::is_stdin;

/// Something in a folder.
pub struct Entry {
    /// Its path from that folder.
    pub path: PathBuf,
    pub kind: EntryKind,
}

pub enum EntryKind {
    File,
    Link,
    /// A folder of which nothing is taken.
    EmptyFolder,
    Hidden,
    /// A pipe, a socket or a device.
    Special,
    Unreadable(Error),
}

/// Which of a folder's entries are looked at.
#[derive(Default)]
pub struct Walk<'a> {
    pub exclude: Globs<'a>,
    pub takes_hidden: bool,
}

impl Walk<'_> {
    /// The entries under `folder`, sorted, less what is excluded and the folder `skipped`.
    pub fn entries(&self, folder: &Path, skipped: Option<&Path>) -> Vec<Entry> {
        let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
        let mut entries = Vec::new();
        let mut walk = WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        while let Some(found) = walk.next() {
            let found = match found {
                Ok(found) => found,
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    let cause = error
                        .io_error()
                        .map_or_else(|| error.to_string(), ToString::to_string);
                    let kind = EntryKind::Unreadable(Error::io(&path, cause));
                    entries.push(Entry {
                        path: relative(&path),
                        kind,
                    });
                    continue;
                }
            };
            let path = relative(found.path());
            let name = found.file_name().as_encoded_bytes();
            let is_skipped = Some(&*path) == skipped
                || name.starts_with(TEMPORARY_PREFIX.as_bytes())
                || matches!(self.exclude.of_entry(&path), Selection::Matched(_));
            let is_hidden = name.starts_with(b".") && !self.takes_hidden;
            if found.file_type().is_dir() && (is_skipped || is_hidden) {
                walk.skip_current_dir();
            }
            let kind = match found.file_type() {
                _ if is_skipped => continue,
                _ if is_hidden => EntryKind::Hidden,
                kind if kind.is_file() => EntryKind::File,
                kind if kind.is_symlink() => EntryKind::Link,
                kind if kind.is_dir() => EntryKind::EmptyFolder,
                _ => EntryKind::Special,
            };
            // A folder is taken to be empty until something that is taken turns up in it.
            let is_taken = !matches!(kind, EntryKind::Hidden | EntryKind::Special);
            if is_taken && let Some(index) = empty_parent(&entries, &path) {
                entries.remove(index);
            }
            entries.push(Entry { path, kind });
        }
        entries
    }
}

/// The index of the entry that says that the folder of `path` is empty.
fn empty_parent(entries: &[Entry], path: &Path) -> Option<usize> {
    let index = entries
        .iter()
        .rposition(|entry| !matches!(entry.kind, EntryKind::Hidden | EntryKind::Special))?;
    let is_the_parent = Some(&*entries[index].path) == path.parent();
    (is_the_parent && matches!(entries[index].kind, EntryKind::EmptyFolder)).then_some(index)
}

/// Whether a file's name has this ending, in any case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let stem = name.strip_suffix(&ending.trim_start_matches('.').to_lowercase());
    stem.is_some_and(|stem| stem.ends_with('.'))
}

/// The first engine that lists the file's ending, or else the first that lists none.
pub fn engine_for(engines: &[Engine], path: &Path) -> Option<usize> {
    let lists_it = |engine: &Engine| {
        engine
            .extensions
            .iter()
            .any(|ending| has_ending(path, ending))
    };
    let listed = engines.iter().position(lists_it);
    listed.or_else(|| {
        engines
            .iter()
            .position(|engine| engine.extensions.is_empty())
    })
}

pub fn listed_endings(engines: &[Engine]) -> impl Iterator<Item = &str> {
    let endings = engines.iter().flat_map(|engine| &engine.extensions);
    endings.map(String::as_str)
}

/// The endings that the engines list, for a message.
pub fn endings(engines: &[Engine]) -> String {
    listed_endings(engines).collect::<Vec<_>>().join(", ")
}

/// Says how to make a config take a file.
pub fn how_to_list(path: &Path, engines: &[Engine]) -> String {
    let Some(ending) = path.extension() else {
        return "to process it, run one config on it alone, with `--set 'extensions=[]'`".into();
    };
    let ending = ending.to_string_lossy().into_owned();
    match engines {
        [engine] => {
            let mut endings = engine.extensions.clone();
            endings.push(ending);
            let option = set_extensions(endings);
            format!("to process it, list its ending in the config, or give `{option}`")
        }
        // `--set` would give all the configs the same list, and the first would then take every file.
        _ => {
            let option = set_extensions(vec![ending]);
            format!(
                "to process it, list its ending in one of the configs, or run one config on it alone, with `{option}`"
            )
        }
    }
}

/// The option that sets `extensions`, quoted for a shell.
fn set_extensions(endings: Vec<String>) -> String {
    let list = toml::Value::from(endings).to_string();
    format!("--set 'extensions={}'", list.replace('\'', r"'\''"))
}

pub fn nothing_in(folder: &Path, engines: &[Engine]) -> Error {
    let hint = match endings(engines) {
        none if none.is_empty() => none,
        endings => format!(" (extensions: {endings})"),
    };
    Error::io(folder, format!("no file to process in this folder{hint}"))
}

impl Batch {
    /// The files that `paths` stand for: each file itself, and those of each folder that `engine` takes.
    /// With no engine, a folder's files are all taken.
    pub fn find(paths: &[PathBuf], engine: Option<&Engine>) -> Vec<Result<PathBuf>> {
        let engines = engine.map_or(&[][..], std::slice::from_ref);
        let is_taken = |file: &Path| engine.is_none() || engine_for(engines, file).is_some();
        let mut files = Vec::new();
        for path in paths {
            if is_stdin(path) || !path.is_dir() {
                files.push(Ok(path.clone()));
                continue;
            }
            let before = files.len();
            for entry in Walk::default().entries(path, None) {
                match entry.kind {
                    EntryKind::File if is_taken(&entry.path) => {
                        files.push(Ok(path.join(entry.path)))
                    }
                    EntryKind::Unreadable(error) => files.push(Err(error)),
                    _ => {}
                }
            }
            if files.len() == before {
                files.push(Err(nothing_in(path, engines)));
            }
        }
        files
    }
}
