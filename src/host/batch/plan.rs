//! A batch as a list of tasks, one for each input.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::Batch;
use super::precompressed::Sibling;
use super::write::{PermissionSource, Target};
use crate::engine::Engine;
use crate::error::Error;
use crate::host::threads::cores;
use crate::minify::Observers;

/// A batch whose files are known, and which is safe to run.
#[derive(Debug)]
pub struct Plan<'a> {
    pub(super) batch: &'a Batch,
    pub(super) engines: &'a [Engine],
    pub(super) tasks: Vec<Task>,
    /// The result of the analysis pass, if the batch needs one.
    pub(super) observers: Option<Arc<Observers>>,
    pub(super) hidden: Vec<PathBuf>,
    pub(super) hashed: Vec<PathBuf>,
    pub(super) stale_maps: Vec<PathBuf>,
}

#[derive(Debug)]
pub(super) struct Task {
    pub input: PathBuf,
    pub target: Option<PathBuf>,
    pub work: Work,
    /// How many of the last parts of the target's path mirror those of the input's.
    pub depth: usize,
    pub map: Option<MapTask>,
    pub siblings: Vec<Sibling>,
}

#[derive(Debug)]
pub(super) enum Work {
    /// Runs the engine with this index.
    Transform(usize),
    Copy,
    CopyLink,
    MakeFolder,
    Fail(Error),
}

/// The map that a task is to write.
#[derive(Debug)]
pub(super) struct MapTask {
    pub target: PathBuf,
    /// The path to the input from the map's folder.
    pub source: PathBuf,
    /// The file that the input points to as its own map.
    pub input_map: Option<PathBuf>,
    /// Whether `target` is beside the input, and is some map other than `input_map`.
    pub replaces_another_map: bool,
}

impl Task {
    pub fn new(input: &Path, target: Option<PathBuf>, work: Work) -> Self {
        Self {
            input: input.to_owned(),
            target,
            work,
            depth: 0,
            map: None,
            siblings: Vec::new(),
        }
    }

    /// Which of the plan's `engines` transforms the input, if one does.
    pub fn engine<'a>(&self, engines: &'a [Engine]) -> Option<&'a Engine> {
        match self.work {
            Work::Transform(index) => Some(&engines[index]),
            _ => None,
        }
    }
}

impl Plan<'_> {
    /// How many inputs there are.
    pub fn files(&self) -> usize {
        self.tasks.len()
    }

    /// The hidden entries that [`Batch::copy_rest`] leaves out, since they may hold secrets.
    pub fn hidden(&self) -> &[PathBuf] {
        &self.hidden
    }

    /// The inputs that are preserved, since another file contains their hashes.
    pub fn hashed(&self) -> &[PathBuf] {
        &self.hashed
    }

    /// The source maps that [`Batch::copy_rest`] leaves out, since they don't fit their files once those are minified.
    pub fn stale_maps(&self) -> &[PathBuf] {
        &self.stale_maps
    }

    /// The most threads that may share the tasks.
    pub(super) fn threads(&self) -> usize {
        // Counting the cores reads several files, which a run on one small input would notice.
        match self.tasks.len() {
            1 => 1,
            _ => self.batch.jobs.unwrap_or_else(cores),
        }
    }

    pub(super) fn target<'a>(&'a self, task: &'a Task) -> Option<Target<'a>> {
        Some(Target {
            path: task.target.as_ref()?,
            permissions: Some(PermissionSource {
                input: &task.input,
                depth: task.depth,
            }),
            is_only_copy: self.batch.in_place,
            interrupt: &self.batch.interrupt,
        })
    }
}
