//! The minifier of a markup language, whose text is content and so can't be skipped between tokens.
//!
//! The invariant is that a parser builds the same elements and text nodes from the output. Only a text node that
//! consists of whitespace may change, and text nodes merge only where a comment is removed.
//!
//! The `lexer` finds tokens by the config's grammar, and `tags` groups those of a tag. The `parser` builds a flat
//! `document`, in which each node records what its `observers` preserve. The `writer` then copies the source to the
//! `output` with edits, so whatever has no edit is preserved. `analysis` collects the observers that a document
//! contributes to a whole site.

mod analysis;
mod code;
mod document;
mod elements;
mod lexer;
mod observers;
mod open_elements;
mod output;
mod parser;
mod preserved;
mod private;
mod references;
mod rules;
mod tags;
mod templates;
mod well_formed;
mod writer;

use std::borrow::Cow;

use self::document::Document;
use self::lexer::{Cursor, MarkupLexer};
use self::parser::Parser;
use self::preserved::PreservedSet;
use self::rules::MarkupRules;
use self::writer::Writer;
use super::{Minifier, Names, Notes, Observers, Request, Sink};
use crate::config::MinifierConfig;
use crate::error::{Error, Result};
use crate::reader::Token;
use crate::text::{INPUT_LIMIT, too_large};

/// The minifier that a config with `[markup]` describes.
///
/// ```
/// use textmill::Config;
/// use textmill::minify::MarkupMinifier;
///
/// let xml = MarkupMinifier::new(Config::load("xml")?.minifier()?)?;
/// let names: Vec<_> = xml.tokens("<a>b</a>")?.iter().map(|token| token.name).collect();
/// assert_eq!(names, ["start_tag", "tag_end", "text", "end_tag", "tag_end"]);
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Debug)]
pub struct MarkupMinifier {
    lexer: MarkupLexer,
    rules: MarkupRules,
}

impl MarkupMinifier {
    /// Compiles a config.
    pub fn new(config: &MinifierConfig) -> Result<Self> {
        let Some(markup) = &config.markup else {
            return Err(Error::config("expected a config with `[markup]`"));
        };
        Ok(Self {
            rules: MarkupRules::new(config, markup)?,
            lexer: MarkupLexer::new(config, markup)?,
        })
    }

    /// Returns the tokens of `source`, up to the first markup that can't be parsed.
    pub fn tokens<'a>(&'a self, source: &'a str) -> Result<Vec<Token<'a>>> {
        let mut tokens = Vec::new();
        let cursor = Cursor::new(&self.lexer, source, Some(&mut tokens));
        Parser::new(&self.rules, &Observers::default(), cursor, false).parse()?;
        Ok(tokens)
    }

    /// Parses `source`, and marks all that `observers` and the document itself preserve.
    fn parse<'a>(&'a self, source: &'a str, observers: &Observers) -> Result<Document<'a>> {
        let rules = &self.rules;
        let template_regions = rules.templates.find_regions(source);
        let cursor = Cursor::new(&self.lexer, source, None);
        let is_template = !template_regions.is_empty();
        let mut document = Parser::new(rules, observers, cursor, is_template).parse()?;
        templates::preserve_regions(&mut document, &template_regions);
        rules.observers.mark_document(&mut document);
        if rules.observers.structural_selector != PreservedSet::NONE {
            let mut own_observers = Observers::default();
            analysis::collect_observers(self, source, &mut own_observers)?;
            if own_observers.has_structural_selector {
                document.preserved |= rules.observers.structural_selector;
            }
        }
        Ok(document)
    }
}

impl Minifier for MarkupMinifier {
    fn minify(&self, source: &str, _: &[&str], names: &mut Names, out: &mut String) -> Result<()> {
        self.minify_into(Request::new(source, names), out)
    }

    fn minify_into(&self, request: Request, sink: &mut dyn Sink) -> Result<()> {
        let source = request.source;
        if source.len() > INPUT_LIMIT {
            return Err(too_large(INPUT_LIMIT));
        }
        let mut observers = request
            .site
            .observers
            .as_deref()
            .map_or_else(Cow::default, Cow::Borrowed);
        if !request.site.includes_source {
            observers.to_mut().collect_digests(source.as_bytes());
            self.collect_observers(source, observers.to_mut())?;
        }
        let document = self.parse(source, &observers)?;
        let mut discarded_notes = Notes::default();
        let notes = request.notes.unwrap_or(&mut discarded_notes);
        Writer::new(self, &document, &observers, sink, notes).write();
        Ok(())
    }

    fn shares_names(&self) -> bool {
        false
    }

    fn collect_observers(&self, source: &str, observers: &mut Observers) -> Result<()> {
        analysis::collect_observers(self, source, observers)
    }
}
