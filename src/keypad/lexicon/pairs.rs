//! The words that a user has picked, by the word that stood before each.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A word that was picked after another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pair {
    /// The word before, which is empty at the start of a sentence.
    pub before: String,
    /// The word that was picked.
    pub word: String,
    /// How often.
    pub count: u32,
}

/// The index of the words that were picked after one word.
pub type Followers = u32;

#[derive(Default)]
pub struct Pairs(IndexMap<String, Counts, RandomState>);

#[derive(Default)]
struct Counts {
    by_word: IndexMap<String, u32, RandomState>,
    total: f32,
}

impl Pairs {
    pub fn add(&mut self, pair: Pair) {
        let counts = self.0.entry(pair.before).or_default();
        counts.total += pair.count as f32;
        let count = counts.by_word.entry(pair.word).or_default();
        *count = count.saturating_add(pair.count);
    }

    /// Takes back a pair that was added.
    pub fn subtract(&mut self, pair: &Pair) {
        if let Some(counts) = self.0.get_mut(&pair.before)
            && let Some(count) = counts.by_word.get_mut(&pair.word)
        {
            counts.total -= pair.count as f32;
            *count -= pair.count;
        }
    }

    #[inline]
    pub fn followers(&self, before: &str) -> Option<Followers> {
        Some(self.0.get_index_of(before)? as Followers)
    }

    /// The probability that the picks give a word. One pick's worth is left for all other words.
    pub fn probability(&self, followers: Followers, word: &str) -> Option<f32> {
        let counts = &self.0[followers as usize];
        Some(*counts.by_word.get(word)? as f32 / (counts.total + 1.0))
    }

    pub fn all(&self) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for (before, counts) in &self.0 {
            for (word, &count) in counts.by_word.iter().filter(|&(_, &count)| count > 0) {
                pairs.push(Pair {
                    before: before.clone(),
                    word: word.clone(),
                    count,
                });
            }
        }
        pairs
    }
}
