//! Code inside another language, which the minifier of another config shortens.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use regex::Regex;

use super::draft::Draft;
use super::{Chunk, Compiled, Minifier, Names, Observers, Request, Sink, Span};
use crate::config::{Embedded, MinifierConfig, compile_optional, compile_regex};
use crate::error::{Error, Result, count_line_breaks, quote};
use crate::lexer::{Recognizer, TokenKind};
use crate::reader::Need;

/// The most warnings about one source.
const WARNING_LIMIT: usize = 10;

/// What a minifier has to say of a source, besides its output. Offsets are into the source.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub warnings: Vec<Error>,
    /// The code that other configs have minified.
    pub pieces: Vec<Piece>,
}

#[derive(Debug)]
pub(crate) struct Piece {
    /// Its entry in the config's `embedded`.
    pub entry: usize,
    pub code: Range<usize>,
}

impl Notes {
    pub fn warn(&mut self, message: String, offset: usize) {
        if self.warnings.len() < WARNING_LIMIT {
            self.warnings.push(Error::input(message).at(offset));
        }
    }
}

/// One entry of a config's `embedded`, compiled.
pub struct Embedding {
    entry: usize,
    pub keys: Embedded,
    pub when: Vec<AttributeTest>,
    matches: Option<Regex>,
    minifier: Arc<dyn Minifier>,
    keeps_lines: bool,
}

#[derive(Debug)]
pub struct AttributeTest {
    pub attribute: String,
    pub regex: Regex,
}

impl AttributeTest {
    /// Compiles the table of attributes and regexes at a config's `key`.
    pub fn all(table: &IndexMap<String, String>, key: &[&dyn Display]) -> Result<Vec<Self>> {
        let mut tests = Vec::new();
        for (attribute, pattern) in table {
            tests.push(Self {
                attribute: attribute.clone(),
                regex: compile_regex(pattern, &[key, &[attribute]].concat())?,
            });
        }
        Ok(tests)
    }
}

/// Minified code. Its spans lead to the outer source.
#[derive(Default)]
pub struct Shortened {
    pub text: String,
    pub spans: Vec<Span>,
    /// Where the code starts in the outer source.
    start: usize,
}

impl Sink for Shortened {
    fn write(&mut self, chunk: Chunk) {
        let spans = chunk.spans();
        self.spans
            .extend(spans.map(|span| span.moved(self.text.len(), self.start)));
        self.text.push_str(chunk.text());
    }
}

impl std::fmt::Debug for Embedding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.keys.fmt(f)
    }
}

impl Embedding {
    /// Those of a config's entries that apply.
    pub fn all(config: &MinifierConfig) -> Result<Vec<Self>> {
        let mut minifiers: HashMap<&str, Arc<dyn Minifier>> = HashMap::default();
        let mut all = Vec::new();
        for (entry, keys) in config.embedded.iter().enumerate() {
            check_place(keys, config).map_err(|error| error.at_key(&[&"embedded", &entry]))?;
            if keys.only_with_compress && !config.compress {
                continue;
            }
            if !minifiers.contains_key(&*keys.config) {
                let inner = config.embedded_config(entry)?;
                minifiers.insert(&keys.config, Compiled::new(&inner)?.minifier);
            }
            let when = AttributeTest::all(&keys.when, &[&"embedded", &entry, &"when"])?;
            all.push(Self {
                entry,
                keys: keys.clone(),
                when,
                matches: compile_optional(
                    keys.matches.as_deref(),
                    &[&"embedded", &entry, &"matches"],
                )?,
                minifier: minifiers[&*keys.config].clone(),
                keeps_lines: config.keep_lines,
            });
        }
        Ok(all)
    }

    pub fn collect_observers(&self, code: &str, observers: &mut Observers) -> Result<()> {
        self.minifier.collect_observers(code, observers)
    }

    pub fn takes(&self, code: &str) -> bool {
        self.matches.as_ref().is_none_or(|it| it.is_match(code))
    }

    /// Minifies the `code` in `source`. Code that doesn't parse gives nothing, and a warning unless it is an attribute's.
    pub fn minify(&self, source: &str, code: Range<usize>, notes: &mut Notes) -> Option<Shortened> {
        let [before, after] = &self.keys.wrap;
        let old_text = &source[code.clone()];
        let file = [before, old_text, after].concat();
        let mut result = Shortened {
            start: code.start,
            ..Shortened::default()
        };
        let mut inner_notes = Notes::default();
        let mut names = Names::default();
        let mut request = Request::new(&file, &mut names);
        request.notes = Some(&mut inner_notes);
        let outcome = self.minifier.minify_into(request, &mut result);

        let place = |error: &Error| {
            let offset = error.offset().unwrap_or(0).saturating_sub(before.len());
            code.start + offset.min(code.len())
        };
        if let Err(error) = outcome {
            if self.keys.attributes.is_empty() {
                let config = quote(&self.keys.config);
                let message = format!(
                    "this stays as it is, since {config} refuses it: {}",
                    error.message()
                );
                notes.warn(message, place(&error));
            }
            return None;
        }
        for warning in &inner_notes.warnings {
            notes.warn(warning.message().to_owned(), place(warning));
        }
        let tokens_end = result.spans.last().map_or(0, |span| span.output.end);
        if result.text.len() > tokens_end && result.text.ends_with('\n') {
            result.text.pop();
        }
        if file.len() > old_text.len() {
            result.text = result
                .text
                .strip_prefix(before)?
                .strip_suffix(after)?
                .into();
            result.spans.clear();
        }
        if self.keeps_lines {
            let lost = count_line_breaks(old_text).checked_sub(count_line_breaks(&result.text))?;
            result.text += &"\n".repeat(lost);
        }
        let entry = self.entry;
        notes.pieces.push(Piece { entry, code });
        Some(result)
    }
}

fn check_place(keys: &Embedded, config: &MinifierConfig) -> Result<()> {
    let names_markup = !keys.elements.is_empty() || !keys.attributes.is_empty();
    match (&config.markup, &keys.rule) {
        (Some(_), None) if names_markup => Ok(()),
        (None, Some(_)) if !names_markup => Ok(()),
        (Some(_), _) => Err(Error::config(
            "in markup, this takes `elements` or `attributes`, and no `rule`",
        )),
        (None, _) => Err(Error::config(
            "with no `[markup]`, this takes a `rule`, and no `elements` or `attributes`",
        )),
    }
}

/// The stage that minifies the code in the tokens of one rule.
#[derive(Debug)]
pub struct TokenEmbedding {
    kind: TokenKind,
    embedding: Embedding,
}

impl TokenEmbedding {
    pub fn all(config: &MinifierConfig, recognizer: &Recognizer) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for embedding in Embedding::all(config)? {
            let rule = embedding.keys.rule.as_deref().unwrap_or_default();
            let Some(kind) = recognizer.rules.token_rule(rule) else {
                let message = format!("{} is not listed in `rules.tokens`", quote(rule));
                return Err(Error::config(message).at_key(&[
                    &"embedded",
                    &embedding.entry,
                    &"rule",
                ]));
            };
            all.push(Self { kind, embedding });
        }
        Ok(all)
    }

    pub fn run(&self, draft: &mut Draft, recognizer: &Recognizer, notes: &mut Notes) {
        draft.allow_new_texts();
        for index in 0..draft.lexemes.len() {
            let token = draft.get(index);
            let lexeme = token.lexeme;
            if lexeme.kind != self.kind || token.need == Need::Dropped || token.is_rewritten() {
                continue;
            }
            let Some(text) = self.shorten(draft.source, lexeme.range(), notes) else {
                continue;
            };
            // Otherwise it has gained what ends such a token.
            if recognizer.kind_alone(&text, lexeme.mode) == self.kind {
                let new = draft.add_token(&text, self.kind, recognizer);
                draft.replace(index, new.rewritten());
            }
        }
    }

    fn shorten(&self, source: &str, token: Range<usize>, notes: &mut Notes) -> Option<String> {
        let [open, close] = &self.embedding.keys.between;
        let code = source[token.clone()]
            .strip_prefix(open)?
            .strip_suffix(close)?;
        if !self.embedding.takes(code) {
            return None;
        }
        let code = token.start + open.len()..token.end - close.len();
        let shortened = self.embedding.minify(source, code, notes)?;
        Some(format!("{open}{}{close}", shortened.text)).filter(|text| !text.is_empty())
    }
}
