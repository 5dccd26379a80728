//! A config's `[[rewrites]]`, checked, with their rules by number.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use regex::Regex;

use super::template::Template;
use crate::config::{self, compile_optional};
use crate::error::{Error, Result};
use crate::lexer::TokenKind;
use crate::minify::edits::lex;
use crate::reader::Lexer;

#[derive(Debug)]
pub struct RewriteRules {
    pub(super) all: Vec<Rewrite>,
    /// The numbers of the rewrites of each kind of token, and of each reported rule.
    pub(super) by_kind: Vec<Vec<usize>>,
    pub(super) by_rule: Vec<Vec<usize>>,
    /// By the number of a reported rule.
    pub(super) vetoes: Vec<Vec<Veto>>,
    /// By the same: whether any rewrite must know of its matches.
    pub(super) is_watched: Vec<bool>,
}

#[derive(Debug)]
pub struct Rewrite {
    pub action: Action,
    pub matches: Option<Regex>,
    pub separator: Option<String>,
    pub after: Neighbours,
    pub before: Neighbours,
    pub inside: Vec<usize>,
    /// With the verbatim rules.
    pub outside: Vec<usize>,
}

#[derive(Debug)]
pub enum Action {
    /// Replaces what the regex finds.
    Replace(Regex, Template),
    ReplaceWhole(String),
    Unwrap {
        inner: Vec<usize>,
        unseparated: Option<usize>,
    },
    Join(String),
}

#[derive(Debug)]
pub struct Veto {
    pub rewrite: usize,
    pub matches: Option<Regex>,
}

/// The tokens that may stand on one side of a match.
#[derive(Debug)]
pub struct Neighbours {
    only: TokenSet,
    never: TokenSet,
}

#[derive(Debug, Default)]
struct TokenSet {
    kinds: Vec<TokenKind>,
    texts: Vec<String>,
    /// The first byte of each text, as a small letter. Most tokens need no closer look.
    first_bytes: FixedBitSet,
}

impl TokenSet {
    fn new(names: &[String], lexer: &Lexer) -> Self {
        let mut set = Self::default();
        set.first_bytes.grow(256);
        for name in names {
            match lexer.recognizer.rules.token_rule(name) {
                Some(kind) => set.kinds.push(kind),
                None => {
                    set.texts.push(name.clone());
                    let first = name.bytes().next().unwrap_or_default();
                    set.first_bytes.insert(first.to_ascii_lowercase().into());
                }
            }
        }
        set
    }

    fn has(&self, kind: TokenKind, text: &str) -> bool {
        let first = text.bytes().next().unwrap_or_default();
        let may_be_listed = self.first_bytes.contains(first.to_ascii_lowercase().into());
        self.kinds.contains(&kind)
            || (may_be_listed && self.texts.iter().any(|it| it.eq_ignore_ascii_case(text)))
    }
}

impl Neighbours {
    #[inline]
    pub fn allow(&self, kind: TokenKind, text: &str) -> bool {
        let takes_any = self.only.kinds.is_empty() && self.only.texts.is_empty();
        (takes_any || self.only.has(kind, text)) && !self.never.has(kind, text)
    }
}

/// Compiles one rewrite.
struct Compiler<'a> {
    lexer: &'a Lexer,
    reported: &'a IndexSet<&'a str>,
    config: &'a config::Rewrite,
    number: usize,
}

impl RewriteRules {
    /// There are none unless the config compresses.
    pub fn new(lexer: &Lexer) -> Result<Option<Self>> {
        let config = &lexer.config;
        if config.applied_rewrites().is_empty() {
            return Ok(None);
        }
        if config.rename.is_some() {
            let message = "a config can't both `rename` words and `compress`";
            return Err(Error::config(message).at_key(&[&"rename"]));
        }
        let reported = config.reported_rules();
        let mut rules = Self {
            all: Vec::new(),
            by_kind: vec![Vec::new(); lexer.recognizer.rules.kinds().len()],
            by_rule: vec![Vec::new(); reported.len()],
            vetoes: reported.iter().map(|_| Vec::new()).collect(),
            is_watched: vec![false; reported.len()],
        };
        for (number, config) in config.rewrites.iter().enumerate() {
            rules.add(&Compiler {
                lexer,
                reported: &reported,
                config,
                number,
            })?;
        }
        Ok(Some(rules))
    }

    fn add(&mut self, compiler: &Compiler) -> Result<()> {
        let Compiler { config, number, .. } = *compiler;
        let rewrite = compiler.rewrite()?;
        let is_replaced = matches!(
            rewrite.action,
            Action::Replace(..) | Action::ReplaceWhole(_)
        );
        match compiler.lexer.recognizer.rules.find(&config.rule) {
            Ok(kind) if is_replaced => self.by_kind[kind.index()].push(number),
            Err(error) if compiler.lexer.syntax.is_none() => {
                return Err(compiler.blame(error, "rule"));
            }
            _ => self.by_rule[compiler.rule(&config.rule, "rule")?].push(number),
        }
        for veto in &config.unless {
            for rule in compiler.rules(&veto.rules, "unless")? {
                let matches = compiler.regex(veto.matches.as_ref(), "unless")?;
                self.vetoes[rule].push(Veto {
                    rewrite: number,
                    matches,
                });
            }
        }
        let named = config
            .rules()
            .filter_map(|rule| compiler.reported.get_index_of(rule.as_str()));
        for rule in named.chain(rewrite.outside.iter().copied()) {
            self.is_watched[rule] = true;
        }
        self.all.push(rewrite);
        Ok(())
    }
}

impl Compiler<'_> {
    fn rewrite(&self) -> Result<Rewrite> {
        let config = self.config;
        let neighbours = |only, never| Neighbours {
            only: TokenSet::new(only, self.lexer),
            never: TokenSet::new(never, self.lexer),
        };
        let mut outside = self.rules(&config.outside, "outside")?;
        if let Some(syntax) = &self.lexer.config.syntax {
            outside.extend(self.rules(&syntax.verbatim, "outside")?);
        }
        Ok(Rewrite {
            action: self.action()?,
            matches: self.regex(config.matches.as_ref(), "matches")?,
            separator: config
                .separator
                .as_ref()
                .map(|it| self.tokens(it, "separator"))
                .transpose()?,
            after: neighbours(&config.after, &config.not_after),
            before: neighbours(&config.before, &config.not_before),
            inside: self.rules(&config.inside, "inside")?,
            outside,
        })
    }

    fn action(&self) -> Result<Action> {
        let config = self.config;
        let refuse = |message| Err(self.blame(Error::config(message), "rule"));
        if config.unseparated.is_some() && config.separator.is_none() {
            return refuse("`unseparated` needs a `separator`");
        }
        let find = match &config.find {
            Some(find) => self.regex(Some(find), "find")?,
            None => self.regex(config.matches.as_ref(), "matches")?,
        };
        Ok(match (&config.to, &config.unwrap[..], &config.join, find) {
            (Some(to), [], None, Some(find)) => Action::Replace(find, Template::new(to)),
            (Some(to), [], None, None) => Action::ReplaceWhole(self.tokens(to, "to")?),
            (None, [_, ..], None, None) => Action::Unwrap {
                inner: self.rules(&config.unwrap, "unwrap")?,
                unseparated: self
                    .rules(config.unseparated.as_slice(), "unseparated")?
                    .pop(),
            },
            (None, [], Some(join), None) => Action::Join(self.tokens(join, "join")?),
            _ => {
                return refuse(
                    "a rewrite needs exactly one of `to`, `unwrap` and `join`, and may have a regex only with `to`",
                );
            }
        })
    }

    /// The text, if it is made of tokens.
    fn tokens(&self, text: &str, key: &str) -> Result<String> {
        let recognizer = &self.lexer.recognizer;
        let own_kind = recognizer.rules.token_rule(&self.config.rule);
        let mode = own_kind.map_or(0, |kind| recognizer.modes.bit(kind));
        lex(text, mode, recognizer).map_err(|error| self.blame(error, key))?;
        Ok(text.to_owned())
    }

    fn rule(&self, name: &str, key: &str) -> Result<usize> {
        let Some(syntax) = &self.lexer.syntax else {
            return Err(self.blame(Error::config("this needs a config with a `[syntax]`"), key));
        };
        syntax
            .can_be_empty(name)
            .map_err(|error| self.blame(error, key))?;
        Ok(self.reported.get_index_of(name).expect("it is reported"))
    }

    fn rules(&self, names: &[String], key: &str) -> Result<Vec<usize>> {
        names.iter().map(|name| self.rule(name, key)).collect()
    }

    fn regex(&self, pattern: Option<&String>, key: &str) -> Result<Option<Regex>> {
        compile_optional(
            pattern.map(String::as_str),
            &[&"rewrites", &self.number, &key],
        )
    }

    fn blame(&self, error: Error, key: &str) -> Error {
        error.at_key(&[&"rewrites", &self.number, &key])
    }
}
