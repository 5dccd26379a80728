//! What a batch tells its caller.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::minify::Names;

/// What became of one input.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report<'a> {
    /// The input.
    pub input: &'a Path,
    /// Its target, if it has one.
    pub target: Option<&'a Path>,
    /// The result. After an error the target is as it was.
    pub outcome: Result<Outcome>,
    /// The URL of a map that the input points to, but that is missing or not local, and so was not chained.
    pub unread_map: Option<String>,
    /// The source maps of what the target held before. They stay on the disk, but may not fit it now.
    pub outdated_maps: Vec<PathBuf>,
    /// What its minifier warns of.
    pub warnings: Vec<Error>,
}

/// What became of an input that did not fail.
#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It has no target, and this is its result.
    Text(String),
    /// The same, for a result that is not UTF-8.
    Bytes(Vec<u8>),
    /// Its target holds its result.
    Current,
    /// Under `check`: its target does not.
    WouldChange,
}

/// The totals of a batch.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The inputs that were processed.
    pub files: usize,
    /// Those of them that failed.
    pub failed: usize,
    /// Those whose target would change.
    pub would_change: usize,
    /// The size of the inputs that were transformed, in bytes.
    pub bytes_in: usize,
    /// The size of their results.
    pub bytes_out: usize,
    /// The part of each engine in those, in the order of the engines.
    pub by_engine: Vec<EngineTotals>,
    /// The copied links that resolve among the inputs, but not in the output directory.
    pub dangling_links: Vec<PathBuf>,
    /// The names that words were given.
    pub names: Names,
}

/// The inputs that one engine has transformed.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct EngineTotals {
    /// Their number.
    pub files: usize,
    /// Their size in bytes.
    pub bytes_in: usize,
    /// The size of their results.
    pub bytes_out: usize,
}
