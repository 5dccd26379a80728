//! The analysis pass of an engine, and minifying with its result.

use std::sync::Arc;

use super::Engine;
use crate::error::Result;
use crate::minify::{Observers, Site};

impl Engine {
    /// Adds the observers in `source`, a text in this engine's language, to `observers`.
    ///
    /// A syntax error in `source` is no error here. See [`Observers`] for an example.
    pub fn collect_observers(&self, source: &str, observers: &mut Observers) -> Result<()> {
        observers.collect_digests(source.as_bytes());
        for found in self.file_hashes.iter().flat_map(|it| it.find_iter(source)) {
            observers.hashed_files.collect(found.as_str());
        }
        match self.minifier() {
            Some(minifier) => minifier.collect_observers(source, observers),
            None => Ok(()),
        }
    }

    /// Returns an engine that preserves whatever `observers` can detect. It shares this engine's compiled config.
    ///
    /// The new engine returns an input unchanged if `observers` have its digest.
    #[must_use]
    pub fn with_observers(&self, observers: impl Into<Arc<Observers>>) -> Self {
        Self {
            site: Site {
                observers: Some(observers.into()),
                ..Site::default()
            },
            ..self.clone()
        }
    }

    pub(crate) fn observers(&self) -> Option<&Observers> {
        self.site.observers.as_deref()
    }

    /// Returns whether its output depends on observers other than hashes.
    pub(crate) fn is_observable(&self) -> bool {
        self.markup.is_some() || self.mangles_top_level
    }

    /// Returns whether an output can replace its input in a site.
    pub(crate) fn minifies_whole_files(&self) -> bool {
        self.minifier().is_some() && self.sections.is_empty()
    }

    pub(super) fn is_hashed(&self, input: &[u8]) -> bool {
        let observers = self.observers().filter(|_| !self.site.includes_source);
        self.minifies_whole_files() && observers.is_some_and(|it| it.has_digest_of(input))
    }
}
