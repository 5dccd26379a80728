//! The analysis pass of a language of tokens, as its config's `[analysis]` describes it.

use std::sync::{Arc, OnceLock};

use super::Observers;
use super::escapes::{parse_string_escape, unescape};
use super::stylesheet::StylesheetRules;
use crate::config::Config;
use crate::error::{Error, Result, quote};
use crate::lexer::TokenKind;
use crate::minify::{Compiled, Minifier};
use crate::reader::Lexer;

pub struct Analyzer {
    stylesheet: Option<StylesheetRules>,
    string_kinds: Vec<TokenKind>,
    /// The minifier of `analysis.string_config`. Most runs never need it, so it is compiled on first use.
    string_minifier: OnceLock<Result<Option<Arc<dyn Minifier>>>>,
}

impl Analyzer {
    /// Returns `None` if the lexer's config has no `[analysis]`.
    pub fn new(lexer: &Lexer) -> Result<Option<Self>> {
        let Some(config) = &lexer.config.analysis else {
            return Ok(None);
        };
        let mut string_kinds = Vec::new();
        for (index, rule) in config.strings.iter().enumerate() {
            let Some(kind) = lexer.recognizer.rules.token_rule(rule) else {
                let message = format!("{} is not listed in `rules.tokens`", quote(rule));
                return Err(Error::config(message).at_key(&[&"analysis", &"strings", &index]));
            };
            string_kinds.push(kind);
        }
        Ok(Some(Self {
            stylesheet: StylesheetRules::new(config)?,
            string_kinds,
            string_minifier: OnceLock::new(),
        }))
    }

    pub fn collect(&self, lexer: &Lexer, source: &str, observers: &mut Observers) -> Result<()> {
        if let Some(stylesheet) = &self.stylesheet {
            stylesheet.collect(&lexer.recognizer, source, observers);
        }
        if self.string_kinds.is_empty() {
            return Ok(());
        }
        let mut parsed_length = 0;
        for lexeme in lexer.lexemes(source) {
            let Ok(lexeme) = lexeme else {
                // After a syntax error, any part of the source may be a string.
                return self.collect_in_string(lexer, &source[parsed_length..], observers);
            };
            parsed_length = lexeme.range().end;
            if self.string_kinds.contains(&lexeme.kind) {
                let mut literal = source[lexeme.range()].chars();
                literal.next();
                literal.next_back();
                self.collect_in_string(lexer, literal.as_str(), observers)?;
            }
        }
        Ok(())
    }

    /// `contents` is a string literal without its delimiters.
    fn collect_in_string(
        &self,
        lexer: &Lexer,
        contents: &str,
        observers: &mut Observers,
    ) -> Result<()> {
        let contents = unescape(contents, parse_string_escape);
        observers.collect_attribute_selectors(&contents);
        let may_hold_rule = contents.contains('{') && contents.contains(':');
        if !may_hold_rule {
            return Ok(());
        }
        let compile = |config: Config| Ok(Compiled::new(&config)?.minifier);
        let load = || lexer.config.load_string_config()?.map(compile).transpose();
        match self.string_minifier.get_or_init(load) {
            Ok(Some(minifier)) => minifier.collect_observers(&contents, observers),
            Ok(None) => Ok(()),
            Err(error) => Err(error.clone()),
        }
    }
}

impl std::fmt::Debug for Analyzer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Analyzer").finish_non_exhaustive()
    }
}
