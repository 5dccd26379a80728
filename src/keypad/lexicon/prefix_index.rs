//! Finds words by their first keys.
//!
//! The words are sorted by their keys, so a binary search finds those with one prefix. A key that carries an optional
//! letter is left out of the sort, so all the ways of typing a word lead to its one entry. The words are merged and
//! ranked beforehand, so finding the most frequent few compares no texts.

use std::ops::Range;

use super::candidate::{Candidate, Usage};
use super::spelling::{Spelling, Spellings};
use crate::keypad::input::{KeyId, Layout};

#[derive(Debug, Default)]
pub struct PrefixIndex {
    /// The words, by rank.
    spellings: Spellings,
    usages: Vec<Usage>,
    /// The keys of all the words, end to end.
    keys: Vec<KeyId>,
    /// Sorted by their keys.
    entries: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    keys: Range<usize>,
    rank: usize,
}

impl PrefixIndex {
    /// Indexes words that are in the order of their ranks.
    pub fn new(layout: &Layout, ranked: &[Candidate]) -> Self {
        let mut index = Self::default();
        for (rank, word) in ranked.iter().enumerate() {
            let keys = layout.required_keys(word.typed()).unwrap_or_default();
            let start = index.keys.len();
            index.keys.extend(layout.index_keys(&keys));
            index.entries.push(Entry {
                keys: start..index.keys.len(),
                rank,
            });
            index.spellings.push(Spelling {
                typed: word.typed(),
                shown: &word.shown,
            });
            index.usages.push(word.usage);
        }
        index
            .entries
            .sort_unstable_by_key(|entry| &index.keys[entry.keys.clone()]);
        index
    }

    /// The words that `keys` may start, the most frequent first. Since some keys are left out, the caller must check each.
    pub fn starting(
        &self,
        keys: &[KeyId],
        layout: &Layout,
    ) -> impl Iterator<Item = Candidate<'_>> + use<'_> {
        let prefix: Vec<KeyId> = layout.index_keys(keys).collect();
        let keys_of = |entry: &Entry| &self.keys[entry.keys.clone()];
        let start = self
            .entries
            .partition_point(|entry| keys_of(entry) < &prefix[..]);
        let later = &self.entries[start..];
        let count = later.partition_point(|entry| keys_of(entry).starts_with(&prefix));
        let mut ranks: Vec<usize> = later[..count].iter().map(|entry| entry.rank).collect();
        ranks.sort_unstable();
        ranks
            .into_iter()
            .map(|rank| Candidate::new(self.spellings.get(rank), self.usages[rank]))
    }
}
