//! A config, compiled: text in, text out.

mod minifying;
mod observing;
mod typing;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use regex::Regex;

use self::typing::decode;
pub(crate) use self::typing::type_lines;
use crate::config::{Config, Feed, Kind, Section};
use crate::encoding::{EncodingRules, Input};
use crate::error::Result;
use crate::keypad::{self, Decoder};
use crate::minify::{Compiled, Minifier, Names, Notes, Site};
use crate::reader::{Lexer, Schedule, in_turn};
use crate::sections::{self, Parts};
use crate::source_map::Mapper;
use crate::text::{BYTE_ORDER_MARK, end_line, out_of_memory};

/// A compiled config. It is immutable, so one serves any number of texts and threads, and a clone
/// shares it. It starts no thread itself.
///
/// ```
/// use textmill::{Config, Engine};
///
/// let engine = Engine::new(&Config::load("t9-adaptive")?)?;
/// assert_eq!(engine.run("2\nact 1\ncat 1\n228* 2281")?, "cat cat.\n");
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Clone)]
pub struct Engine {
    transform: Transform,
    mapper: Arc<Mapper>,
    pub(crate) sections: Vec<Section>,
    pub(crate) extensions: Vec<String>,
    encodings: EncodingRules,
    pub(crate) file_hashes: Option<Regex>,
    mangles: bool,
    /// Whether its language can contain observers other than hashes.
    pub(crate) has_analysis: bool,
    mangles_top_level: bool,
    pub(crate) site: Site,
    pub(crate) markup: Option<MarkupKind>,
    /// The files that it was made from, which a batch must not write over.
    pub(crate) files: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
pub(crate) enum MarkupKind {
    Strict,
    Lenient,
}

#[derive(Clone)]
enum Transform {
    Decoder(Arc<dyn Decoder>),
    Minifier(Arc<dyn Minifier>),
}

impl Engine {
    /// Checks and compiles a config. An error gives the place of the mistake in its file.
    pub fn new(config: &Config) -> Result<Self> {
        match &config.kind {
            Kind::Keypad(_) => Self::new_keypad(config),
            Kind::Minifier(_) => Self::new_minifier(config),
        }
    }

    /// The same for a keypad alone. A program that makes no other engine is built without the minifier's code.
    pub fn new_keypad(config: &Config) -> Result<Self> {
        let decoder = keypad::decoder(config.keypad()?).map_err(|error| config.locate(error))?;
        Self::with(config, Transform::Decoder(decoder.into()))
    }

    /// A config's keypad for a password. Each letter is tapped, so nothing is predicted or learned. `shift` is for the
    /// next letter alone.
    ///
    /// ```
    /// use textmill::{Config, Engine};
    ///
    /// let keypad = Engine::new_for_passwords(&Config::load("phone-12")?)?;
    /// assert_eq!(keypad.run("444#33#22")?, "iEB\n");
    /// # Ok::<(), textmill::Error>(())
    /// ```
    pub fn new_for_passwords(config: &Config) -> Result<Self> {
        let decoder = keypad::password_decoder(config.keypad()?);
        let decoder = decoder.map_err(|error| config.locate(error))?;
        Self::with(config, Transform::Decoder(decoder.into()))
    }

    /// The same as [`Engine::new`], for a minifier alone.
    pub fn new_minifier(config: &Config) -> Result<Self> {
        let Compiled { minifier, lexer } = Compiled::new(config)?;
        Self::with(config, Transform::Minifier(minifier))?.for_language(config, lexer)
    }

    /// Runs your own decoder, with a config's `sections` and `extensions`.
    pub fn with_decoder(config: &Config, decoder: impl Decoder + 'static) -> Result<Self> {
        Self::with(config, Transform::Decoder(Arc::new(decoder)))?.for_language(config, None)
    }

    /// Runs your own minifier, with a config's `sections` and `extensions`.
    pub fn with_minifier(config: &Config, minifier: impl Minifier + 'static) -> Result<Self> {
        Self::with(config, Transform::Minifier(Arc::new(minifier)))?.for_language(config, None)
    }

    fn with(config: &Config, transform: Transform) -> Result<Self> {
        let sections = config.common.sections.clone();
        let extra = match transform {
            Transform::Decoder(_) => Feed::Words,
            Transform::Minifier(_) => Feed::Reserved,
        };
        sections::validate(&sections, extra).map_err(|error| config.locate(error))?;
        Ok(Self {
            transform,
            mapper: Arc::default(),
            sections,
            extensions: config.common.extensions.clone(),
            encodings: EncodingRules::default(),
            file_hashes: None,
            mangles: false,
            has_analysis: false,
            mangles_top_level: false,
            site: Site::default(),
            markup: None,
            files: config.files(),
        })
    }

    /// Adds what a minifier's config says of files and maps. Takes the transform's `lexer`, if it has one.
    fn for_language(mut self, config: &Config, lexer: Option<Arc<Lexer>>) -> Result<Self> {
        let locate = |error| config.locate(error);
        if let Kind::Minifier(language) = &config.kind {
            self.mapper = Arc::new(Mapper::new(language, lexer).map_err(locate)?);
            self.encodings = EncodingRules::new(language).map_err(locate)?;
            self.file_hashes = language.file_hashes().map_err(locate)?;
            self.mangles = language.mangled_scopes().is_some()
                || (language.mangle && !language.embedded.is_empty());
            self.has_analysis = language.analysis.is_some() || language.markup.is_some();
            self.mangles_top_level = language.standalone && language.mangled_scopes().is_some();
            self.markup = language.markup.as_ref().map(|markup| {
                if markup.strict {
                    MarkupKind::Strict
                } else {
                    MarkupKind::Lenient
                }
            });
        }
        Ok(self)
    }

    /// The decoder, if this is a keypad.
    pub fn decoder(&self) -> Option<&dyn Decoder> {
        match &self.transform {
            Transform::Decoder(decoder) => Some(&**decoder),
            Transform::Minifier(_) => None,
        }
    }

    /// The minifier, if this is one.
    pub fn minifier(&self) -> Option<&dyn Minifier> {
        match &self.transform {
            Transform::Minifier(minifier) => Some(&**minifier),
            Transform::Decoder(_) => None,
        }
    }

    /// The text of a file's bytes: UTF-8, UTF-16 with a byte-order mark, or another encoding that the config allows.
    ///
    /// ```
    /// use textmill::{Config, Engine};
    ///
    /// let lua = Engine::new(&Config::load("lua")?)?;
    /// let input = lua.read(b"s = 'caf\xE9'")?;
    /// assert_eq!(input.bytes_of(lua.run(input.text())?)?, b"s='caf\xE9'\n");
    /// # Ok::<(), textmill::Error>(())
    /// ```
    pub fn read<'a>(&self, bytes: &'a [u8]) -> Result<Input<'a>> {
        self.encodings.read(bytes)
    }

    /// Transforms one input. The output ends in a newline, but markup gains none.
    pub fn run(&self, input: &str) -> Result<String> {
        self.run_with(input, &mut Names::default())
    }

    /// Transforms a file's bytes into the bytes to save, in the same encoding.
    pub fn run_bytes(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        if self.is_hashed(bytes) {
            return Ok(bytes.to_owned());
        }
        let input = self.read(bytes)?;
        input.bytes_of(self.run(input.text())?)
    }

    /// Transforms one of several inputs that refer to each other, and so share their new `names`.
    pub fn run_with(&self, input: &str, names: &mut Names) -> Result<String> {
        self.run_on(input, names, in_turn, &mut Notes::default())
    }

    pub(crate) fn run_on(
        &self,
        input: &str,
        names: &mut Names,
        schedule: Schedule,
        notes: &mut Notes,
    ) -> Result<String> {
        if self.is_hashed(input.as_bytes()) {
            return Ok(input.to_owned());
        }
        let mut out = String::new();
        if let Some(decoder) = self.decoder() {
            let parts = self.parts(input)?;
            decode(decoder, &parts, &mut out).map_err(|error| parts.place(error))?;
        } else {
            out.try_reserve(input.len() + 1)
                .map_err(|_| out_of_memory())?;
            self.minify_into(input, names, schedule, notes, &mut out)?;
            self.encodings.restore_bom(input, &mut out);
        }
        if self.adds_final_newline(input) {
            end_line(&mut out);
        }
        Ok(out)
    }

    /// Whether the result for `input` must end in a newline. That would grow an icon, and could be a page's content.
    pub(crate) fn adds_final_newline(&self, input: &str) -> bool {
        match self.markup {
            None => true,
            Some(MarkupKind::Strict) => input.ends_with('\n'),
            Some(MarkupKind::Lenient) => false,
        }
    }

    fn parts<'a>(&self, input: &'a str) -> Result<Parts<'a>> {
        let input = without_mark(input);
        sections::split(&self.sections, input).map_err(|error| error.in_text(input))
    }

    /// The source code or the presses in an input, and the reserved tokens that its sections add.
    pub fn unframe<'a>(&self, input: &'a str) -> Result<(&'a str, Vec<&'a str>)> {
        let parts = self.parts(input)?;
        Ok((parts.text, parts.reserved))
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Engine")
            .field("sections", &self.sections)
            .finish_non_exhaustive()
    }
}

fn without_mark(input: &str) -> &str {
    input.strip_prefix(BYTE_ORDER_MARK).unwrap_or(input)
}
