//! Source maps, version 3: where each token of a minifier's output came from.
//!
//! A sink (`trace`) finds each token's `lines` and columns, and writes them as `mappings`. If the input's last
//! `comment` points to a map of its own, each place is then followed through that one (`chain`).

mod chain;
mod comment;
mod json;
mod lines;
mod mappings;
mod template;
mod trace;
pub(crate) mod url;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use self::chain::InputMap;
use self::comment::{Annotations, Comment};
use self::json::{Contents, NewMap};
use self::trace::Trace;
use self::url::Link;
use crate::config::MinifierConfig;
use crate::error::{Error, Result, quote};
use crate::lexer::Lexeme;
use crate::reader::Lexer;
use crate::sections::Parts;

/// Gives the text of the map at a path from the input's folder, or `None` if there is no such file.
pub type MapReader<'a> = &'a dyn Fn(&Path) -> Result<Option<String>>;

/// What [`Engine::run_mapped`](crate::Engine::run_mapped) must know of the files.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct MapRequest<'a> {
    /// The input's path, from the output's folder.
    pub source: &'a Path,
    /// The output's path. The map goes beside it, with `.map` added to its name.
    pub output: &'a Path,
    /// Reads the map that the input points to. By default there is no such file. An inline map needs no reader.
    pub read_map: MapReader<'a>,
    /// Whether the map holds the text of its sources. By default it does.
    pub includes_sources: bool,
    /// Whether the input's comment about a map is followed, and the output gets one. By default they are. A bundler
    /// does both itself.
    pub uses_comments: bool,
}

impl<'a> MapRequest<'a> {
    /// A request that reads no file.
    pub fn new(source: &'a Path, output: &'a Path) -> Self {
        Self {
            source,
            output,
            read_map: &|_| Ok(None),
            includes_sources: true,
            uses_comments: true,
        }
    }
}

impl fmt::Debug for MapRequest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("MapRequest")
            .field("source", &self.source)
            .field("output", &self.output)
            .finish_non_exhaustive()
    }
}

/// Minified code, with its source map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mapped {
    /// The code, and then the comment that points to the map, if the config gives one.
    pub code: String,
    /// The map, as JSON.
    pub map: String,
    /// The URL of a map that the input points to, but that is missing or not local. `map` then ends at the input.
    pub unread_map: Option<String>,
}

/// What a language's config says about its maps.
#[derive(Default)]
pub(crate) struct Mapper {
    comment: Option<Comment>,
    /// The characters, besides LF and CR, that break a line.
    line_breaks: String,
}

impl Mapper {
    /// Takes the minifier's `lexer`, if it has one.
    pub fn new(config: &MinifierConfig, lexer: Option<Arc<Lexer>>) -> Result<Self> {
        let mut comment = None;
        if !config.source_map_comment.is_empty() {
            let lexer = match lexer {
                Some(lexer) => lexer,
                None => Arc::new(Lexer::new(config)?),
            };
            comment = Some(Comment::new(lexer)?);
        }
        let line_breaks = config.other_line_breaks().to_owned();
        Ok(Self {
            comment,
            line_breaks,
        })
    }

    /// Refuses a `source_map_comment` that the language would not take for a comment.
    pub fn check(&self) -> Result<()> {
        match &self.comment {
            Some(comment) => comment.last_lines("a.map", None).map(drop),
            None => Ok(()),
        }
    }

    pub fn has_comments(&self) -> bool {
        self.comment.is_some()
    }

    /// The URL of the source's own map, as a slice of the source.
    pub fn url_in<'a>(&self, parts: &Parts<'a>) -> Result<Option<&'a str>> {
        Ok(self.annotations(parts, None)?.url)
    }

    fn annotations<'a>(
        &self,
        parts: &Parts<'a>,
        last_comments: Option<&[Lexeme]>,
    ) -> Result<Annotations<'a>> {
        let Some(comment) = &self.comment else {
            return Ok(Annotations::default());
        };
        let last_comments = match last_comments {
            Some(comments) => comments,
            None => &comment.find_last_comments(parts)?,
        };
        Ok(comment.annotations(parts.text, last_comments))
    }

    /// The sink for the output of `parts` of an input.
    pub fn trace<'a>(&'a self, parts: &Parts<'a>) -> Trace<'a> {
        Trace::new(parts.input, parts.text, &self.line_breaks)
    }

    /// Makes the map of `trace`, which is the output for `parts` of an input.
    pub fn map(&self, parts: &Parts, trace: Trace, request: &MapRequest) -> Result<Mapped> {
        let input = parts.input;
        let source = url::of_source(request.source);
        let name = request.output.file_name().unwrap_or_default();
        let mut annotations = Annotations::default();
        if request.uses_comments {
            annotations = self.annotations(parts, trace.last_comments.as_deref())?;
        }
        let Annotations { url, debug_id } = annotations;
        let mut code = trace.code;
        let mut unread_map = None;
        let mut input_map = None;
        if let Some(url) = url {
            let read = read_input_map(url, &source, request);
            input_map = read.map_err(|error| unusable(&error, url).within(url, input))?;
            if input_map.is_none() {
                unread_map = Some(url.to_owned());
            }
        }

        let to_input = NewMap {
            version: 3,
            file: &name.to_string_lossy(),
            names: trace.names.into_iter().collect(),
            sources: &[Some(source)],
            ignore_list: &[],
            debug_id,
            contents: if request.includes_sources {
                Contents::Input(input)
            } else {
                Contents::None
            },
            mappings: &trace.mappings.finish(),
        };
        let map = match &input_map {
            Some(input_map) => input_map.chain(&to_input),
            None => to_input.to_json(),
        };

        if let Some(comment) = &self.comment
            && request.uses_comments
        {
            code += &comment.last_lines(&url::of_map(name), debug_id)?;
        }
        Ok(Mapped {
            code,
            map,
            unread_map,
        })
    }
}

/// Reads the map at `url`, to which the input at the URL `source` points.
fn read_input_map(url: &str, source: &str, request: &MapRequest) -> Result<Option<InputMap>> {
    match Link::new(url) {
        Link::Inline(data) => InputMap::parse(&url::decode_data(data)?, source).map(Some),
        Link::File(path) => match (request.read_map)(&path)? {
            Some(json) => InputMap::parse(&json, &url::join(source, url)).map(Some),
            None => Ok(None),
        },
        Link::Remote => Ok(None),
    }
}

fn unusable(cause: &Error, url: &str) -> Error {
    let name = match Link::new(url) {
        Link::Inline(_) => "in this comment".to_owned(),
        _ => quote(url),
    };
    Error::input(format!(
        "the source map {name} can't be used: {}; mend it, or remove the comment",
        cause.message()
    ))
    .at(0)
}
