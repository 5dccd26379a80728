//! The keys of a minifier config.
//!
//! Where a key lists tokens, each is a reserved token's text or a rule's name. `ANY` stands for every
//! token, and `SOI` for the start of the file.

use std::fmt::Display;
use std::ops::Not;

use indexmap::{IndexMap, IndexSet};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::files::SharedFiles;
use super::layers::Layers;
use super::markup::{Embedded, Markup};
use super::observers::Analysis;
use super::rewrites::Rewrite;
use super::scopes::Scopes;
use super::{Config, Kind};
use crate::bundled;
use crate::error::{Error, Result};

/// How deep configs may embed each other.
const NESTING_LIMIT: usize = 8;

/// A language: its tokens, and what may be dropped between them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MinifierConfig {
    /// The path of a pest grammar, or a bundled grammar's name.
    pub grammar: String,
    /// Tokens with a fixed text: operators, punctuation and keywords.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reserved: Vec<String>,
    /// A file of more reserved tokens, separated by white space.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reserved_file: Option<String>,
    /// Whether reserved tokens, and words that are renamed, are the same in any case.
    #[serde(skip_serializing_if = "Not::not")]
    pub ignore_case: bool,
    /// A regex: comments that it matches stay. By default, licence comments. An empty one keeps none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_comments: Option<String>,
    /// Comments that a tool reads. They stay, whatever `keep_comments` is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tool_comments: Vec<ToolComment>,
    /// The comment that points to a source map, with `{url}` for the map's place. With none, no comment is written.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source_map_comment: String,
    /// More forms of `source_map_comment`, which are read but never written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_source_map_comments: Vec<String>,
    /// The comment that holds a file's debug id, with `{id}` for the id. It is kept when a source map is made.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub debug_id_comment: String,
    /// Pairs of an ending and a beginning, in any case. A gap between them is never closed. Markup applies them to its embedded code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep_apart: Vec<[String; 2]>,
    /// Whether source is bytes: a file that is not UTF-8 is read a byte to a character, and keeps its bytes.
    #[serde(skip_serializing_if = "Not::not")]
    pub bytes: bool,
    /// The text at the very start of a file that names its encoding, with `{name}` for the name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub encoding_declaration: String,
    /// A regex for a declaration that `encoding_declaration` can't express. Its first group is the encoding's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding_pattern: Option<String>,
    /// Whether a result that is markup, or is not ASCII, keeps its input's byte-order mark.
    #[serde(skip_serializing_if = "Not::not")]
    pub keep_byte_order_mark: bool,
    /// A regex for text that names another file beside a hash in a notation of its own. A batch preserves that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_files_named_in: Option<String>,
    /// Whether some words are known outside the source, as globals and fields are. `rename` then needs `only`.
    #[serde(skip_serializing_if = "Not::not")]
    pub public_names: bool,
    /// Whether every token stays on its line.
    #[serde(skip_serializing_if = "Not::not")]
    pub keep_lines: bool,
    /// Whether local variables get short names. That takes `scopes` and a `syntax`.
    #[serde(skip_serializing_if = "Not::not")]
    pub mangle: bool,
    /// Whether the `rewrites` are applied.
    #[serde(skip_serializing_if = "Not::not")]
    pub compress: bool,
    /// Whether a file is a module or a whole bundle. Its outermost names are then local, and bundlers' comments go.
    #[serde(skip_serializing_if = "Not::not")]
    pub standalone: bool,
    /// A regex: variables whose names it matches are not mangled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_names: Option<String>,
    /// Whether functions and classes are not mangled, for code that reads their names.
    #[serde(skip_serializing_if = "Not::not")]
    pub keep_function_names: bool,
    /// Pairs of an opening and a closing token, which must nest. A rule that closes applies only there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub brackets: Vec<[String; 2]>,
    /// The part that each of the grammar's rules plays.
    pub rules: Rules,
    /// The rules that say what a program is. `false` turns an inherited syntax off.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrFalse<SyntaxConfig>>"))]
    pub syntax: Option<SyntaxConfig>,
    /// Where names are declared and used, for `mangle`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scopes: Option<Scopes>,
    /// Where a line break of the source is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_breaks: Option<LineBreaks>,
    /// Rules that apply only after certain tokens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub contexts: Vec<Context>,
    /// Shorter ways to write things, for `compress`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rewrites: Vec<Rewrite>,
    /// Which words get short names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rename: Option<Rename>,
    /// The elements of a language of tags. Its grammar then has rules of fixed names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub markup: Option<Markup>,
    /// Code inside this language, which other configs minify.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub embedded: Vec<Embedded>,
    /// How the analysis pass finds observers in this language.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis: Option<Analysis>,
    /// How many configs there are around this one.
    #[serde(skip)]
    pub(crate) nesting: usize,
    #[serde(skip)]
    pub(crate) files: SharedFiles,
}

/// The part that each of the grammar's rules plays. On a tie, the earlier rule wins.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The rules that match tokens.
    pub tokens: Vec<String>,
    /// The rules that match what is dropped. By default `WHITESPACE` and `COMMENT`, where they exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<Vec<String>>,
    /// Rules that match mistakes, each with the message to give when it wins.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub invalid: IndexMap<String, String>,
}

/// A language's syntax: rules of its grammar, run over tokens.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SyntaxConfig {
    /// The rule that matches a whole file.
    pub start: String,
    /// Token rules that are tried only where the syntax asks for them, and there win whenever they match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guided: Vec<String>,
    /// Rules whose tokens are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drop: Vec<String>,
    /// Rules inside which white space and comments stay exactly as they are written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub verbatim: Vec<String>,
    /// Rules that match mistakes, each with the message to give as soon as it matches.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub invalid: IndexMap<String, String>,
}

/// A table, or `false` to take an inherited one away.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its shape is used")]
enum OrFalse<T> {
    Table(T),
    Off(#[schemars(extend("const" = false))] bool),
}

/// A kind of comment that a tool reads.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ToolComment {
    /// A regex that matches somewhere in the comment.
    pub matches: String,
    /// The comments after it stay too, up to the one that holds this text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// Whether the line break before it stays.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub own_line: bool,
    /// Whether only a bundler reads it, so that a `standalone` file loses it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub for_bundlers: bool,
    /// Whether it is one more form of licence comment, which stays only if the config has no `keep_comments`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub licence: bool,
}

/// A line break is kept when it comes after one of these tokens and before one of those.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LineBreaks {
    /// The tokens after which a line break may matter. By default, all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Vec<String>>,
    /// The tokens before which a line break may matter. By default, all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Vec<String>>,
    /// The characters, besides LF and CR, that break a line.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub characters: String,
    /// Whether `after` and `before` apply only if the syntax is turned off.
    #[serde(skip_serializing_if = "Not::not")]
    pub only_without_syntax: bool,
}

/// Limits rules to the places after certain tokens. There they win ties against all other rules.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Context {
    /// The rules that are limited.
    pub rules: Vec<String>,
    /// They apply after these tokens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    /// They apply after all tokens but these, and at the start of the file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_after: Vec<String>,
    /// After these tokens there is no telling, so the text is read both ways.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub maybe_after: Vec<String>,
    /// The same, but only where a line break follows the token.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub maybe_after_break: Vec<String>,
}

/// Gives words the shortest names, in the order of their first use.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rename {
    /// The rule whose tokens are renamed.
    pub rule: String,
    /// A regex: only the words that it matches are renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
    /// The characters that new names are made of, in order.
    pub alphabet: String,
}

impl Default for Rename {
    fn default() -> Self {
        Self {
            rule: String::new(),
            only: None,
            alphabet: ('a'..='z').collect(),
        }
    }
}

impl MinifierConfig {
    pub(crate) fn file_hashes(&self) -> Result<Option<Regex>> {
        compile_optional(
            self.keep_files_named_in.as_deref(),
            &[&"keep_files_named_in"],
        )
    }

    /// The scopes, if variables are to be renamed by them.
    pub(crate) fn mangled_scopes(&self) -> Option<&Scopes> {
        self.scopes
            .as_ref()
            .filter(|_| self.mangle && self.syntax.is_some())
    }

    /// The config of an entry of `embedded`, with this one's options.
    pub(crate) fn embedded_config(&self, entry: usize) -> Result<Config> {
        self.load_inner_config(
            &self.embedded[entry].config,
            &[&"embedded", &entry, &"config"],
        )
    }

    /// Loads the config that `analysis.string_config` names, if there is one.
    pub(crate) fn load_string_config(&self) -> Result<Option<Config>> {
        let name = self
            .analysis
            .as_ref()
            .and_then(|it| it.string_config.as_ref());
        name.map(|name| self.load_inner_config(name, &[&"analysis", &"string_config"]))
            .transpose()
    }

    /// Loads the config `name`, which the value at `key` refers to, with this config's options.
    fn load_inner_config(&self, name: &str, key: &[&dyn Display]) -> Result<Config> {
        let blame = |error: Error| error.flatten().at_key(key);
        if self.nesting == NESTING_LIMIT {
            let message =
                format!("configs embed each other past the limit of {NESTING_LIMIT} levels");
            return Err(blame(Error::config(message)));
        }
        let layers = Layers::load(self.files.clone(), name);
        let mut config = Config::from_layers(layers.map_err(blame)?, &[] as &[&str])?;
        let inner = match &mut config.kind {
            Kind::Minifier(inner)
                if inner.rename.is_none() && config.common.sections.is_empty() =>
            {
                inner
            }
            _ => {
                let message = "this must be a minifier with no `sections` and no `[rename]`";
                return Err(blame(Error::config(message)));
            }
        };
        inner.nesting = self.nesting + 1;
        if self.markup.is_some() {
            inner.keep_apart.extend(self.keep_apart.iter().cloned());
        }
        inner.keep_lines |= self.keep_lines;
        inner.mangle |= self.mangle;
        inner.compress |= self.compress;
        inner.keep_function_names |= self.keep_function_names;
        inner.keep_names = self.keep_names.clone().or(inner.keep_names.take());
        inner.keep_comments = inner.keep_comments.take().or(self.keep_comments.clone());
        Ok(config)
    }

    /// The rewrites that are applied.
    pub(crate) fn applied_rewrites(&self) -> &[Rewrite] {
        if self.compress { &self.rewrites } else { &[] }
    }

    /// The characters, besides LF and CR, that break a line.
    pub(crate) fn other_line_breaks(&self) -> &str {
        self.line_breaks.as_ref().map_or("", |it| &it.characters)
    }

    /// The lists of tokens between which a line break stays, if they apply.
    pub(crate) fn listed_line_breaks(&self) -> Option<&LineBreaks> {
        let breaks = self.line_breaks.as_ref()?;
        let has_lists = breaks.after.is_some() || breaks.before.is_some();
        let applies = self.syntax.is_none() || (has_lists && !breaks.only_without_syntax);
        applies.then_some(breaks)
    }

    /// The dropped and the verbatim rules, and then those that mangling and rewriting look for. A parse reports the boundaries
    /// of their matches by their numbers here.
    pub(crate) fn reported_rules(&self) -> IndexSet<&str> {
        self.rule_mentions().into_iter().collect()
    }

    /// The rules whose only job is to match the names of variables. Nothing asks where those matches start.
    pub(crate) fn rules_of_names_alone(&self) -> Vec<&str> {
        let Some(scopes) = self.mangled_scopes() else {
            return Vec::new();
        };
        let mentions = self.rule_mentions();
        let has_no_other_job = |rule: &&str| mentions.iter().filter(|it| *it == rule).count() == 1;
        let rules = scopes.bindings.iter().chain(&scopes.uses);
        rules.map(String::as_str).filter(has_no_other_job).collect()
    }

    /// The reported rules, once for each of their jobs.
    fn rule_mentions(&self) -> Vec<&str> {
        let mut names = Vec::new();
        if let Some(syntax) = &self.syntax {
            names.extend(
                syntax
                    .drop
                    .iter()
                    .chain(&syntax.verbatim)
                    .map(String::as_str),
            );
        }
        if let Some(scopes) = self.mangled_scopes() {
            for (key, list) in scopes.lists() {
                if self.keep_function_names || !key.starts_with("functions.") {
                    names.extend(list.iter().map(String::as_str));
                }
            }
            names.extend(scopes.declarations.keys().map(String::as_str));
            for namespace in &scopes.namespaces {
                names.push(&namespace.rule);
                names.extend(namespace.frozen_by.iter().map(String::as_str));
            }
        }
        names.extend(
            self.applied_rewrites()
                .iter()
                .flat_map(Rewrite::rules)
                .map(String::as_str),
        );
        names
    }

    /// The text of the grammar, whether it is bundled or a file.
    pub fn grammar_text(&self) -> Result<String> {
        let text = match bundled::grammar(&self.grammar) {
            Some(grammar) => Ok(grammar.text.to_owned()),
            None if self.grammar.is_empty() => Err(Error::config("a minifier needs a `grammar`")),
            None => self.files.text(self.grammar.as_ref()),
        };
        text.map_err(|error| error.flatten().at_key(&[&"grammar"]))
    }

    /// The text of `reserved_file`, which is empty if there is none.
    pub(crate) fn reserved_file_text(&self) -> Result<String> {
        let Some(name) = &self.reserved_file else {
            return Ok(String::new());
        };
        let text = self.files.text(name.as_ref());
        text.map_err(|error| error.flatten().at_key(&[&"reserved_file"]))
    }
}

/// Compiling a regex recurses as deep as this, and a browser has a small stack.
pub(crate) const REGEX_DEPTH_LIMIT: u32 = if cfg!(target_family = "wasm") {
    50
} else {
    250
};

/// Compiles the regex at a config's `key`.
pub(crate) fn compile_regex(pattern: &str, key: &[&dyn Display]) -> Result<Regex> {
    RegexBuilder::new(pattern)
        .nest_limit(REGEX_DEPTH_LIMIT)
        .build()
        .map_err(|error| bad_regex(&error).at_key(key))
}

pub(crate) fn bad_regex(error: &regex::Error) -> Error {
    let error = error.to_string();
    let cause = error
        .lines()
        .last()
        .unwrap_or_default()
        .trim_start_matches("error: ");
    Error::config(format!("bad regex: {cause}"))
}

/// Compiles the regex at a config's `key`, if there is one.
pub(crate) fn compile_optional(
    pattern: Option<&str>,
    key: &[&dyn Display],
) -> Result<Option<Regex>> {
    let compile = |pattern| compile_regex(pattern, key);
    pattern.map(compile).transpose()
}
