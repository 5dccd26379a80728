//! The end of the output, from its first open token on, and what the lexer would make of it with more.

use crate::lexer::{Budget, Halt, Lexeme, Mode, Recognizer, TokenKind};

/// How the output, as it stands, treats a token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It lexes as it should, whatever follows.
    Settled,
    /// It does if a space follows.
    Open,
    /// It does not if a space follows, or a match from it could take that space in.
    Risky,
    /// It does not, whatever follows.
    Changed,
}

/// A token that the text must lex to or, with kind `NONE`, white space that must be skipped.
#[derive(Clone, Copy, Default)]
struct Wanted {
    start: usize,
    end: usize,
    kind: TokenKind,
    mode: Mode,
    /// Whether it has stayed open past white space.
    is_spaced: bool,
}

/// What lexing at a wanted token's place gave.
struct Relexed {
    is_same: bool,
    /// How far the lexer looked.
    reach: usize,
}

pub struct Tail<'a> {
    recognizer: &'a Recognizer,
    text: String,
    open: Vec<Wanted>,
    budget: Budget,
}

impl<'a> Tail<'a> {
    pub fn new(recognizer: &'a Recognizer) -> Self {
        Self {
            recognizer,
            text: String::new(),
            open: Vec::new(),
            budget: recognizer.budget(),
        }
    }

    /// How many tokens before the last one are open.
    pub fn open(&self) -> usize {
        self.open.len()
    }

    pub fn clear(&mut self) {
        self.open.clear();
    }

    /// Takes the last token of the output, whose text is `text`, to be open.
    ///
    /// While others are open, every token comes through [`Tail::extend`], so its text is here already.
    pub fn end_with(&mut self, text: &str, last: &Lexeme, starts_output: bool) {
        if self.open.is_empty() {
            self.text.clear();
            self.text.push_str(if starts_output { "" } else { " " });
            self.text.push_str(text);
        }
        if !matches!(last.kind, TokenKind::NONE | TokenKind::VERBATIM) {
            let end = self.text.len();
            self.open.push(Wanted {
                start: end - text.len(),
                end,
                kind: last.kind,
                mode: last.mode,
                is_spaced: false,
            });
        }
    }

    /// Appends a gap and a token's text, unless that leaves an open token worse off than `tolerated`.
    pub fn extend(
        &mut self,
        gap: &str,
        text: &str,
        mode: Mode,
        tolerated: Verdict,
    ) -> Result<bool, Halt> {
        let start = self.text.len();
        let mut wanted = self.open.clone();
        if !gap.is_empty() {
            wanted.push(Wanted {
                start,
                end: start + gap.len(),
                mode,
                ..Wanted::default()
            });
            wanted.iter_mut().for_each(|token| token.is_spaced = true);
        }
        self.text.extend([gap, text]);

        let mut open = Vec::new();
        for token in wanted {
            match self.judge(&token)? {
                Verdict::Settled => {}
                verdict if verdict <= tolerated => open.push(token),
                _ => {
                    self.text.truncate(start);
                    return Ok(false);
                }
            }
        }
        self.open = open;
        Ok(true)
    }

    /// Whether the open tokens stay as they are if the output ends in `ending`.
    pub fn can_end_with(&mut self, ending: &str, must_be_skipped: bool) -> Result<bool, Halt> {
        let start = self.text.len();
        let mut wanted = self.open.clone();
        if must_be_skipped && !ending.is_empty() {
            wanted.push(Wanted {
                start,
                end: start + ending.len(),
                ..Wanted::default()
            });
        }
        self.text.push_str(ending);
        let mut is_same = true;
        for token in &wanted {
            is_same &= self.relex(token)?.is_same;
        }
        self.text.truncate(start);
        Ok(is_same)
    }

    fn judge(&mut self, token: &Wanted) -> Result<Verdict, Halt> {
        let length = self.text.len();
        self.text.push(' ');
        let Relexed { is_same, reach } = self.relex(token)?;
        self.text.pop();
        Ok(match is_same {
            true if reach <= length => Verdict::Settled,
            false if reach <= length => Verdict::Changed,
            true if reach == length + 1 || token.is_spaced => Verdict::Open,
            _ => Verdict::Risky,
        })
    }

    fn relex(&mut self, token: &Wanted) -> Result<Relexed, Halt> {
        let mut at = token.start;
        let mut reach = 0;
        loop {
            let found = self
                .recognizer
                .longest(&self.text, at, token.mode, &mut self.budget)?;
            at = found.end;
            reach = reach.max(found.reach);
            if token.kind != TokenKind::NONE {
                return Ok(Relexed {
                    is_same: found.kind == token.kind && at == token.end,
                    reach,
                });
            }
            // White space may be several matches.
            let is_skipped = self.recognizer.role(found.kind).is_skipped();
            if !is_skipped || at >= token.end {
                return Ok(Relexed {
                    is_same: is_skipped && at == token.end,
                    reach,
                });
            }
        }
    }
}
