//! A punctuation mark, by its place on the keypad.

use super::event::KeyId;
use super::layout::Layout;
use super::tapped_word::rotated;

/// One of the marks of a punctuation key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Punctuation {
    pub key: KeyId,
    pub index: usize,
    /// Whether the key's other letters follow its marks, as they do when a word is tapped out.
    pub offers_letters: bool,
}

impl Punctuation {
    /// The mark that one press of `key` gives.
    pub fn first(key: KeyId) -> Self {
        Self {
            key,
            index: 0,
            offers_letters: false,
        }
    }

    fn cycle(self, layout: &Layout) -> &[String] {
        let key = layout.key(self.key);
        if self.offers_letters {
            &key.marks_and_letters
        } else {
            &key.marks
        }
    }

    /// Goes so many marks on, or back, and wraps around.
    pub fn step(&mut self, steps: isize, layout: &Layout) {
        let length = self.cycle(layout).len() as isize;
        self.index = (self.index as isize + steps).rem_euclid(length) as usize;
    }

    pub fn text(self, layout: &Layout) -> &str {
        &self.cycle(layout)[self.index]
    }

    /// The letter of its key that it is, if it is one.
    pub fn letter(self, layout: &Layout) -> Option<char> {
        let letter = self.text(layout).parse().ok()?;
        layout
            .key(self.key)
            .letters
            .contains(letter)
            .then_some(letter)
    }

    /// Whether it is one of the letters that follow the marks.
    pub fn is_only_a_letter(self, layout: &Layout) -> bool {
        self.index >= layout.key(self.key).marks.len()
    }

    /// All that its key offers, from this one on.
    pub fn candidates(self, layout: &Layout) -> Vec<String> {
        rotated(self.cycle(layout).to_vec(), self.index)
    }
}
