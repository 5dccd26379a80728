//! A word as it is typed, and as it is shown.
//!
//! Indexes and key checks read only the typed form, and a message only the shown one.

use crate::word_set::Strings;

#[derive(Clone, Copy, Debug)]
pub struct Spelling<'a> {
    /// The letters whose keys are pressed.
    pub typed: &'a str,
    pub shown: &'a str,
}

impl<'a> Spelling<'a> {
    /// A word that is typed as it is shown.
    pub fn plain(text: &'a str) -> Self {
        Self {
            typed: text,
            shown: text,
        }
    }
}

/// Many spellings in one allocation, numbered from 0.
///
/// Each takes two strings: the typed form, and then the shown one, which is left empty if it is the same.
#[derive(Debug, Default)]
pub struct Spellings(Strings);

impl Spellings {
    pub fn push(&mut self, Spelling { typed, shown }: Spelling) {
        self.0.push(typed);
        self.0.push(if shown == typed { "" } else { shown });
    }

    pub fn get(&self, number: usize) -> Spelling<'_> {
        let typed = self.0.get(2 * number as u32);
        match self.0.get(2 * number as u32 + 1) {
            "" => Spelling::plain(typed),
            shown => Spelling { typed, shown },
        }
    }
}
