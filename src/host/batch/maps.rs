//! Source maps on the disk: where the new ones go, and what becomes of the inputs' own.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use foldhash::HashSet;

use super::plan::{MapTask, Plan, Task, Work};
use super::preview::preview;
use super::refusals::refuse;
use super::resolver::PathResolver;
use super::write::{folder_of, is_a_stream};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::host::read::{is_stdin, read_text};
use crate::source_map::url::Link;

/// Gives each result a map, if the batch asks for that.
pub fn plan_maps(plan: &mut Plan, resolver: &mut PathResolver) -> Result<()> {
    if !plan.batch.source_map {
        return Ok(());
    }
    let input_maps = preview(plan, Engine::has_map_comments, linked_map);
    for (task, input_map) in plan.tasks.iter_mut().zip(input_maps) {
        let Some(engine) = task.engine(plan.engines) else {
            continue;
        };
        // Nothing could point to the map of a page or an icon, so a whole site gets none.
        if plan.engines.len() > 1 && engine.markup.is_some() {
            continue;
        }
        let Some(code) = task.target.as_ref().filter(|target| !is_a_stream(target)) else {
            return refuse(
                "`--source-map` writes a map beside each result, so results must go to files: \
                 give `-o`, `--out-ext` or `--in-place`",
            );
        };
        let target = map_beside(code);
        let source = if is_stdin(&task.input) {
            "stdin".into()
        } else {
            let folder = resolver.resolve(folder_of(code));
            relative(&resolver.resolve_link(&task.input), &folder)
        };
        let is_own =
            input_map.as_ref().map(|map| resolver.resolve(map)) == Some(resolver.resolve(&target));
        task.map = Some(MapTask {
            replaces_another_map: *code == task.input && target.exists() && !is_own,
            target,
            source,
            input_map,
        });
    }
    Ok(())
}

/// Cancels the copying of each map that belongs to a minified file. Returns those that no new map replaces.
pub fn drop_stale_maps(plan: &mut Plan, resolver: &mut PathResolver) -> Vec<PathBuf> {
    let is_a_copy = |task: &Task| matches!(task.work, Work::Copy | Work::CopyLink);
    let is_a_map =
        |task: &Task| is_a_copy(task) && task.input.extension() == Some(OsStr::new("map"));
    // Finding where the inputs point takes reading them all.
    if !plan.batch.source_map && !plan.tasks.iter().any(is_a_map) {
        return Vec::new();
    }
    let mut stale = HashSet::default();
    let mut chained = HashSet::default();
    for task in &plan.tasks {
        if task
            .engine(plan.engines)
            .and_then(Engine::minifier)
            .is_some()
        {
            stale.insert(resolver.resolve_link(&map_beside(&task.input)));
        }
        if let Some(map) = task.map.as_ref().and_then(|map| map.input_map.as_ref()) {
            chained.insert(resolver.resolve_link(map));
        }
    }
    if !plan.batch.source_map {
        let input_maps = preview(plan, Engine::has_map_comments, linked_map);
        stale.extend(
            input_maps
                .iter()
                .flatten()
                .map(|map| resolver.resolve_link(map)),
        );
    }
    let mut left_out = Vec::new();
    plan.tasks.retain(|task| {
        if !is_a_copy(task) {
            return true;
        }
        let path = resolver.resolve_link(&task.input);
        if chained.contains(&path) {
            return false;
        }
        if stale.contains(&path) {
            left_out.push(task.input.clone());
            return false;
        }
        true
    });
    left_out
}

/// The maps on the disk that describe what a task's target holds now, and that the task does not replace.
pub fn outdated_maps(task: &Task, engine: &Engine, source: &[u8]) -> Vec<PathBuf> {
    let Some(target) = &task.target else {
        return Vec::new();
    };
    let beside = map_beside(target);
    let mut maps = Vec::new();
    if *target == task.input {
        let linked = engine
            .read(source)
            .ok()
            .and_then(|input| linked_map(task, engine, input.text()));
        let mut resolver = PathResolver::default();
        maps.extend(linked.filter(|map| resolver.resolve(map) != resolver.resolve(&beside)));
    }
    if task.map.is_none() {
        maps.push(beside);
    }
    maps.retain(|map| map.is_file());
    maps
}

/// Reads the map at `path` from the folder of `input`, if there is such a file.
pub fn read_input_map(input: &Path, path: &Path) -> Result<Option<String>> {
    let path = folder_of(input).join(path);
    if !path.exists() {
        return Ok(None);
    }
    if !path.is_file() {
        return Err(Error::input("it is not a regular file"));
    }
    read_text(&path).map(Some)
}

/// The file that a task's input, which has this `text`, points to as its map.
fn linked_map(task: &Task, engine: &Engine, text: &str) -> Option<PathBuf> {
    match Link::new(engine.source_map_url(text)?) {
        Link::File(path) => Some(folder_of(&task.input).join(path)),
        Link::Inline(_) | Link::Remote => None,
    }
}

fn map_beside(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(".map");
    name.into()
}

/// The relative path from `folder` to `file`. Both are resolved.
fn relative(file: &Path, folder: &Path) -> PathBuf {
    let pairs = file.components().zip(folder.components());
    let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    up.chain(file.components().skip(shared)).collect()
}
