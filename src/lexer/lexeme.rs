//! A token or a comment, in the compact form that the later stages read.

use std::ops::Range;

use super::dfa::{DEAD, Match, State};
use super::kind::TokenKind;
use super::modes::Mode;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(16))]
pub struct Lexeme {
    pub start: u32,
    pub end: u32,
    pub kind: TokenKind,
    /// The automaton's state after its last byte, or `DEAD` unless the very next byte ended it.
    pub state: State,
    /// The rules with a context that applied at its start.
    pub mode: Mode,
}

impl Lexeme {
    pub fn new(start: usize, found: Match, mode: Mode) -> Self {
        let state = if found.reach == found.end + 1 {
            found.state
        } else {
            DEAD
        };
        Self {
            start: start as u32,
            end: found.end as u32,
            kind: found.kind,
            state,
            mode,
        }
    }

    /// What stands for the end of the text.
    pub fn end_of(text: &str) -> Self {
        let end = text.len() as u32;
        Self {
            start: end,
            end,
            ..Self::default()
        }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
