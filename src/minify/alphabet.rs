//! The new names that a language can have, the shortest first.

use foldhash::HashSet;

use crate::error::{Error, Result, quote};
use crate::lexer::TokenKind;
use crate::reader::Lexer;

/// How many bytes of unusable names are tried in a row before the alphabet is given up on.
const SEARCH_LIMIT: usize = 4_000_000;

#[derive(Debug)]
pub struct Alphabet {
    /// The kind of token that a name is.
    pub kind: TokenKind,
    letters: Vec<char>,
}

impl Alphabet {
    /// Takes the values of `rule` and `alphabet` in a config's `table`.
    pub fn new(table: &str, rule: &str, letters: &str, lexer: &Lexer) -> Result<Self> {
        let refuse = |key: &str, message: &str| Err(Error::config(message).at_key(&[&table, &key]));
        let Some(kind) = lexer.recognizer.rules.token_rule(rule) else {
            let rule = quote(rule);
            return refuse(
                "rule",
                &format!("`{table}.rule` must be one of `rules.tokens`, not {rule}"),
            );
        };
        let letters: Vec<char> = letters.chars().collect();
        if letters.is_empty() || HashSet::from_iter(&letters).len() < letters.len() {
            return refuse(
                "alphabet",
                "the alphabet must not be empty, and must not repeat a character",
            );
        }
        let alphabet = Self { kind, letters };
        match alphabet.next_name(&mut 0, lexer, |_| true) {
            Ok(_) => Ok(alphabet),
            Err(error) => refuse("alphabet", error.message()),
        }
    }

    /// Whether `name` lexes, whole, as a name, and is no keyword.
    pub fn is_a_name(&self, name: &str, lexer: &Lexer) -> bool {
        let recognizer = &lexer.recognizer;
        !name.is_empty()
            && recognizer.kind_alone(name, recognizer.modes.bit(self.kind)) == self.kind
            && !lexer.is_a_literal(name, self.kind)
    }

    /// The first name that `is_free`, past the spellings that have been `tried`.
    pub fn next_name(
        &self,
        tried: &mut u64,
        lexer: &Lexer,
        is_free: impl Fn(&str) -> bool,
    ) -> Result<String> {
        let mut effort = 0;
        while effort < SEARCH_LIMIT {
            *tried += 1;
            let name = self.spell(*tried);
            effort += name.len();
            if self.is_a_name(&name, lexer) && is_free(&name) {
                return Ok(name);
            }
        }
        let rule = quote(lexer.recognizer.rules.name(self.kind));
        Err(Error::input(format!(
            "the alphabet makes too few names that lex as {rule}"
        )))
    }

    /// The `number`th spelling, from 1, by length and then in the alphabet's order.
    fn spell(&self, mut number: u64) -> String {
        let base = self.letters.len() as u64;
        let mut letters = Vec::new();
        while number > 0 {
            letters.push(self.letters[((number - 1) % base) as usize]);
            number = (number - 1) / base;
        }
        letters.into_iter().rev().collect()
    }
}
