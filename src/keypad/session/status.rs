//! What a session tells a screen, besides its text.

use serde::Serialize;

use crate::keypad::input::{Case, SymbolKey, Text};

/// What a device needs to draw `Abc` or `123`, to mark a guess, and to show the table of symbols.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// What the letter keys type now.
    pub mode: Mode,
    /// The case of the current word or, between words, of the next one.
    pub case: Case,
    /// Whether the current word is none that the keypad knows.
    pub is_guess: bool,
    /// While the table of symbols is open, what each key leads to.
    pub symbols: Vec<SymbolKey>,
}

/// What the letter keys type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    /// Words, at one press a letter.
    #[default]
    Predicting,
    /// Letters, by pressing a key until its letter shows.
    Spelling,
    /// Their digits.
    Digits,
    /// The entries of the table of symbols.
    Symbols,
}

/// Where the parts of a session's text that may still change start, in bytes. Both run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Composing {
    /// The words that later ones may revise.
    pub revisable: usize,
    /// The current word or mark.
    pub word: usize,
}

impl Composing {
    /// Converts offsets into `text` as it was typed. A capital that may still be taken back is revisable too.
    pub(super) fn in_text(text: &Text, revisable: usize, word: usize) -> Self {
        Self {
            revisable: text
                .normalized_before(revisable.min(text.revisable()))
                .len(),
            word: text.normalized_before(word).len(),
        }
    }
}
