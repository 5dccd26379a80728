//! The options of a batch.

use std::path::PathBuf;

use super::interrupt::Interrupt;

/// What to process, and where the results go. With no destination they are reported as [`Outcome::Text`](super::Outcome::Text).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// Files, folders, and `-` for standard input.
    pub inputs: Vec<PathBuf>,
    /// Whether to turn text into presses, instead of running the config.
    pub encode: bool,
    /// Whether `encode` takes each suggestion that saves presses.
    pub shortest: bool,
    /// A file for one input's result, or a folder that mirrors the inputs.
    pub out: Option<PathBuf>,
    /// A new ending for the results' names.
    pub out_ext: Option<String>,
    /// Whether each result replaces its input.
    pub in_place: bool,
    /// Whether to write nothing, and only report the targets that would change.
    pub check: bool,
    /// Whether a folder's other files, its links and its empty folders are copied to `out` as they are.
    pub copy_rest: bool,
    /// Whether a folder's hidden entries are taken too.
    pub hidden: bool,
    /// Globs: of a folder's files, only those that match are transformed. A leading `!` negates one.
    pub include: Vec<String>,
    /// Globs: a folder's files and folders that match are left out altogether.
    pub exclude: Vec<String>,
    /// How many files are worked on at once. By default, one for each core. With 1, no thread is started.
    pub jobs: Option<usize>,
    /// A file for [`Summary::names`](super::Summary::names), as a JSON object.
    pub name_map: Option<PathBuf>,
    /// Whether each target gets a source map beside it, with `.map` added to its name.
    pub source_map: bool,
    /// What lets a signal handler stop the batch cleanly.
    pub interrupt: Interrupt,
}
