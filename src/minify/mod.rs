//! Shrinks source code without changing its meaning.
//!
//! The `stages` work in turn on a `draft`, which holds a reader's tokens for one stretch. `comments` picks the
//! comments that stay, and `lines` the line breaks around them. `rename` and `mangle` give words new names, and
//! `rewrite` finds shorter `edits`. `spacing` adds the fewest spaces, and a `sink` takes the text.
//!
//! A language of tags has a minifier of its own, in `markup`. Both hand the code inside them to `embed`.

mod alphabet;
mod comments;
mod draft;
mod edits;
mod embed;
mod gap;
mod held;
mod joins;
mod lines;
mod mangle;
mod markup;
mod names;
mod namespaces;
mod observers;
mod rename;
mod rewrite;
mod sink;
mod spacing;
mod stages;
mod tail;

use std::sync::Arc;

pub(crate) use self::embed::Notes;
pub use self::markup::MarkupMinifier;
pub use self::names::Names;
pub use self::observers::Observers;
pub use self::sink::{Chunk, Sink, Span};
pub use self::stages::TokenMinifier;
use crate::config::Config;
use crate::error::Result;
use crate::reader::{Lexer, Schedule, in_turn};

/// Turns source code into shorter source code.
///
/// A config describes a [`TokenMinifier`] or a [`MarkupMinifier`]. Run your own with
/// [`Engine::with_minifier`](crate::Engine::with_minifier).
pub trait Minifier: Send + Sync {
    /// Appends the minified `source` to `out`. An error's offset is into `source`.
    ///
    /// `reserved` adds to the config's reserved tokens for this source alone. `names` is shared by
    /// sources that refer to each other.
    fn minify(
        &self,
        source: &str,
        reserved: &[&str],
        names: &mut Names,
        out: &mut String,
    ) -> Result<()>;

    /// The same, for a sink that may ask where each token came from. By default, it is told of none.
    fn minify_into(&self, request: Request, sink: &mut dyn Sink) -> Result<()> {
        let mut out = String::new();
        self.minify(request.source, request.reserved, request.names, &mut out)?;
        sink.write(Chunk::new(&out));
        Ok(())
    }

    /// Whether it may use `names`. If it says that it doesn't, a batch's files run in parallel.
    fn shares_names(&self) -> bool {
        true
    }

    /// Notes the words of `source` that keep their names. A batch shows it every source before minifying any.
    fn survey(&self, _source: &str, _names: &mut Names) -> Result<()> {
        Ok(())
    }

    /// Adds the selectors and classic scripts in `source` to `observers`. `source` may have syntax errors.
    fn collect_observers(&self, _source: &str, _observers: &mut Observers) -> Result<()> {
        Ok(())
    }
}

/// The minifier that a config describes, with its lexer if it is one of tokens.
pub(crate) struct Compiled {
    pub minifier: Arc<dyn Minifier>,
    pub lexer: Option<Arc<Lexer>>,
}

impl Compiled {
    pub fn new(config: &Config) -> Result<Self> {
        let language = config.minifier()?;
        let locate = |error| config.locate(error);
        if language.markup.is_some() {
            return Ok(Self {
                minifier: Arc::new(MarkupMinifier::new(language).map_err(locate)?),
                lexer: None,
            });
        }
        let minifier = TokenMinifier::new(language).map_err(locate)?;
        Ok(Self {
            lexer: Some(minifier.lexer.clone()),
            minifier: Arc::new(minifier),
        })
    }
}

/// A source to minify. See [`Minifier::minify`] for its parts.
#[derive(Debug)]
pub struct Request<'a> {
    /// The source code.
    pub source: &'a str,
    /// More reserved tokens.
    pub reserved: &'a [&'a str],
    /// The names given so far.
    pub names: &'a mut Names,
    pub(crate) schedule: Schedule,
    pub(crate) notes: Option<&'a mut Notes>,
    pub(crate) site: Site,
}

/// What is known about the other files that are served with a source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Site {
    pub observers: Option<Arc<Observers>>,
    /// Whether `observers` already include those of the source itself, and its digest has been checked.
    pub includes_source: bool,
    /// Whether a page loads the source as a classic script, which overrides `standalone` for its top-level names.
    pub is_classic_script: bool,
}

impl<'a> Request<'a> {
    /// A request with no more reserved tokens.
    pub fn new(source: &'a str, names: &'a mut Names) -> Self {
        Self {
            source,
            reserved: &[],
            names,
            schedule: in_turn,
            notes: None,
            site: Site::default(),
        }
    }
}
