//! `--include` and `--exclude`, which read as ripgrep's globs do.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use crate::error::{Error, Result, quote};

/// A list of globs. One with no slash matches a name at any depth, and one with a slash a path from the
/// folder. A leading `!` negates one, and the last that matches a path decides.
#[derive(Default)]
pub struct Globs<'a> {
    patterns: &'a [String],
    set: GlobSet,
}

/// Whether a list of globs selects a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Selection {
    /// The glob with this index takes it.
    Matched(usize),
    Negated,
    Unmatched,
}

impl<'a> Globs<'a> {
    pub fn new(patterns: &'a [String]) -> Result<Self> {
        let refuse = |error: globset::Error| {
            Error::config(format!(
                "bad glob {}: {}",
                quote(error.glob().unwrap_or_default()),
                error.kind()
            ))
        };
        let mut set = GlobSet::builder();
        for pattern in patterns {
            let pattern = pattern
                .strip_prefix('!')
                .unwrap_or(pattern)
                .trim_end_matches('/');
            let anchored = pattern.trim_start_matches("./").trim_start_matches('/');
            let pattern = if pattern.contains('/') {
                anchored.to_owned()
            } else {
                format!("**/{pattern}")
            };
            set.add(
                GlobBuilder::new(&pattern)
                    .literal_separator(true)
                    .build()
                    .map_err(refuse)?,
            );
        }
        Ok(Self {
            patterns,
            set: set.build().map_err(refuse)?,
        })
    }

    /// Whether there is a glob that is not negated.
    pub fn has_positive(&self) -> bool {
        self.patterns
            .iter()
            .any(|pattern| !pattern.starts_with('!'))
    }

    /// Matches the path itself, and not the folders above it.
    pub fn of_entry(&self, path: &Path) -> Selection {
        match self.set.matches(path).into_iter().max() {
            Some(last) if self.patterns[last].starts_with('!') => Selection::Negated,
            Some(last) => Selection::Matched(last),
            None => Selection::Unmatched,
        }
    }

    /// Matches a file and the folders above it, since a glob for a folder covers its files.
    pub fn of_file(&self, file: &Path) -> Selection {
        let mut selection = Selection::Unmatched;
        for path in file
            .ancestors()
            .filter(|path| !self.set.is_empty() && !path.as_os_str().is_empty())
        {
            match self.of_entry(path) {
                Selection::Negated => return Selection::Negated,
                nearest if selection == Selection::Unmatched => selection = nearest,
                _ => {}
            }
        }
        selection
    }
}
