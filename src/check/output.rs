//! Reads a minifier's output with pest, a token at a time, knowing what the source had.

use super::pest_lexer::{GapFacts, PestLexer, PestToken};
use crate::config::Scopes;
use crate::error::Result;
use crate::lexer::{Lexeme, TokenKind};
use crate::reader::Lexer;

pub struct OutputCursor<'a> {
    pub pest: PestLexer<'a>,
    pub lexer: &'a Lexer,
    pub output: &'a str,
    pub at: usize,
}

/// A token and the gap before it, unless the output has something else there.
type Taken<'a> = Result<Option<(GapFacts, PestToken<'a>)>>;

impl<'a> OutputCursor<'a> {
    /// Takes the next token, in the mode of the source's `token`. If a `text` is given, it must be that token, so spelled.
    pub fn take(&mut self, token: &Lexeme, text: Option<&'a str>) -> Taken<'a> {
        let Lexeme { kind, mode, .. } = *token;
        let output = self.output;
        let is_at = |at: usize| text.is_some_and(|text| output[at..].starts_with(text));
        let is_verbatim = |at: usize| kind == TokenKind::VERBATIM && is_at(at);
        // A comment that needs a context is passed, unless the token could be taken for one.
        let next = output.len() - output[self.at..].trim_start().len();
        let unguided = self.lexer.recognizer.modes.unguided;
        let gap_mode = if is_at(next) { mode } else { mode | unguided };
        let (start, gap) = self.pest.skip(self.at, gap_mode, is_verbatim)?;
        let found = match text {
            Some(text) if is_verbatim(start) => PestToken { kind, text },
            _ => self.pest.token(start, mode)?,
        };
        self.at = start + found.text.len();
        let is_right = text.is_none_or(|text| found == PestToken { kind, text });
        Ok(is_right.then_some((gap, found)))
    }

    /// Takes the name of a variable that was called `old` in a match of `rule`. A shorthand may stand around it.
    pub fn take_name(
        &mut self,
        token: &Lexeme,
        old: &str,
        rule: &str,
        scopes: &Scopes,
    ) -> Taken<'a> {
        let start = self.at;
        let Some(shorthand) = scopes.shorthands.get(rule) else {
            return self.take(token, None);
        };
        let mut gaps = Vec::new();
        let mut name = None;
        for wanted in shorthand.split_whitespace() {
            let Some((gap, found)) = self.take(token, None)? else {
                break;
            };
            match wanted {
                "{new}" => name = Some(found),
                "{old}" if found.text == old => {}
                _ if found.text == wanted => {}
                _ => break,
            }
            gaps.push(gap);
        }
        if gaps.len() == shorthand.split_whitespace().count() {
            return Ok(name.map(|name| (gaps[0], name)));
        }
        // Without its other tokens, a shorthand must keep its name.
        self.at = start;
        Ok(self
            .take(token, None)?
            .filter(|(_, found)| found.text == old))
    }

    /// What is left, once all that is skipped has been passed.
    pub fn rest(mut self) -> Result<&'a str> {
        let output = self.output;
        let unguided = self.lexer.recognizer.modes.unguided;
        let (end, _) = self
            .pest
            .skip(self.at, unguided, |at| &output[at..] == "\n")?;
        Ok(&output[end..])
    }
}
