//! The reader for a language with no syntax: a config's context lists and brackets say which rules apply where.
//!
//! The `cursor` reads one token after another by those `lists`. It is the reference implementation, and only
//! confirms the speculations that speed it up. Where the lists can't tell, `ambiguity` reads the text both ways.

mod ambiguity;
mod cursor;
mod lists;

use self::ambiguity::Resolution;
use self::cursor::{Cursor, Found};
pub use self::lists::ContextLists;
use crate::error::Result;
use crate::lexer::{Budget, DEAD, Lexeme, Recognizer, Stretch, TokenKind};

pub struct ContextReader<'a> {
    recognizer: &'a Recognizer,
    cursor: Cursor<'a>,
    budget: Budget,
}

impl<'a> ContextReader<'a> {
    pub fn new(recognizer: &'a Recognizer, lists: &'a ContextLists, text: &'a str) -> Self {
        Self {
            recognizer,
            cursor: Cursor::new(recognizer, lists, text),
            budget: recognizer.budget(),
        }
    }

    /// Appends the lexemes of the next stretch.
    pub fn read(&mut self, stretch: &Stretch, lexemes: &mut Vec<Lexeme>) -> Result<()> {
        let mut ahead = &stretch.speculations[..];
        while self.cursor.at() < stretch.end() {
            // Those after a speculation that ends just here follow on from here.
            while let [first, rest @ ..] = ahead
                && first.end as usize <= self.cursor.at()
            {
                ahead = rest;
                if first.end as usize == self.cursor.at() {
                    let confirmed = self.cursor.confirm(ahead, lexemes);
                    ahead = &ahead[confirmed..];
                }
            }
            let lexeme = self.read_one(lexemes)?;
            if lexeme.kind == TokenKind::NONE {
                break;
            }
            lexemes.push(lexeme);
        }
        Ok(())
    }

    /// Reads one lexeme. If ambiguous text comes before it, that is added to `lexemes`.
    fn read_one(&mut self, lexemes: &mut Vec<Lexeme>) -> Result<Lexeme> {
        let mut choice = None;
        loop {
            let modes = match self.cursor.next(choice, &mut self.budget)? {
                Found::Lexeme(lexeme) => return Ok(lexeme),
                Found::Mistake(mistake) => return Err(self.cursor.error(&mistake)),
                Found::Ambiguity(modes) => modes,
            };
            let start = self.cursor.at() as u32;
            match ambiguity::resolve(self.recognizer, &mut self.cursor, modes, &mut self.budget)? {
                Resolution::WithoutRule => choice = Some(modes.sure),
                Resolution::Verbatim { end, next } => {
                    lexemes.push(Lexeme {
                        start,
                        end,
                        kind: TokenKind::VERBATIM,
                        state: DEAD,
                        mode: modes.possible,
                    });
                    return Ok(next);
                }
            }
        }
    }
}
