//! Splits text that has no spaces into a dictionary's words.
//!
//! Taking the longest word each time can leave letters that are no word. So the split is found from the end of the
//! text: it leaves the fewest characters outside words and, of those that do, has the fewest words.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::candidate::Candidate;
use crate::keypad::input::Layout;

/// The most characters of a word that is looked for.
const LONGEST_WORD: usize = 256;

/// The words as they are shown, in capitals so that case does not matter.
#[derive(Debug)]
pub struct Splitter(BTreeSet<String>);

/// The best split of a text from each of its offsets on.
pub struct Split(Vec<Step>);

#[derive(Clone, Copy, Default)]
struct Step {
    /// The bytes of the word that starts here, or 0 if this character is left outside words.
    word_length: usize,
    cost: Cost,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    unlisted_characters: u32,
    words: u32,
}

impl Splitter {
    pub fn new(words: &[Candidate], layout: &Layout) -> Self {
        let in_capitals = |word: &Candidate| layout.cases().upper_all(&word.shown);
        Self(words.iter().map(in_capitals).collect())
    }

    pub fn split(&self, text: &str, layout: &Layout) -> Split {
        let mut steps = vec![Step::default(); text.len() + 1];
        for (at, first) in text.char_indices().rev() {
            let mut best = Step {
                word_length: 0,
                cost: steps[at + first.len_utf8()].cost,
            };
            best.cost.unlisted_characters += 1;
            for word_length in self.word_lengths(&text[at..], layout) {
                let mut cost = steps[at + word_length].cost;
                cost.words += 1;
                if cost <= best.cost {
                    best = Step { word_length, cost };
                }
            }
            steps[at] = best;
        }
        Split(steps)
    }

    /// The bytes of each word that `text` starts with, the shortest first.
    fn word_lengths(&self, text: &str, layout: &Layout) -> Vec<usize> {
        let mut lengths = Vec::new();
        let mut prefix = String::new();
        for (at, c) in text.char_indices().take(LONGEST_WORD) {
            prefix.push(layout.cases().upper(c));
            let from_prefix = (Bound::Included(prefix.as_str()), Bound::Unbounded);
            match self.0.range::<str, _>(from_prefix).next() {
                Some(word) if *word == prefix => lengths.push(at + c.len_utf8()),
                Some(word) if word.starts_with(&prefix) => {}
                _ => break,
            }
        }
        lengths
    }
}

impl Split {
    /// The word that the split takes first from `rest`, which is an end of the text.
    pub fn first_word<'t>(&self, rest: &'t str) -> Option<&'t str> {
        let length = self.0[self.0.len() - 1 - rest.len()].word_length;
        (length > 0).then(|| &rest[..length])
    }
}
