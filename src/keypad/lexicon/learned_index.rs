//! The words that a session has learned, by their first keys, the most frequent first.
//!
//! Learning only notes a word. It is indexed when suggestions are next asked for, so typing without them pays nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::candidate::Candidate;
use super::dictionary::Dictionary;
use super::table::CandidateId;
use crate::keypad::input::{KeyId, Layout};

/// A word is indexed under each of its prefixes up to this length.
const LONGEST_PREFIX: usize = 16;

#[derive(Default)]
pub struct LearnedIndex {
    /// The words whose counts have changed since they were last indexed.
    unindexed: Vec<CandidateId>,
    ranks: HashMap<CandidateId, Rank>,
    by_prefix: HashMap<Vec<KeyId>, BTreeMap<Rank, CandidateId>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The bits of a float that is not negative are in the order of its value.
    weight: Reverse<u64>,
    /// How many words were learned before this one first was.
    place: usize,
}

impl LearnedIndex {
    /// Notes that a word's count has changed.
    #[inline]
    pub fn note(&mut self, id: CandidateId, word: &mut Candidate) {
        if !word.usage.is_unindexed {
            word.usage.is_unindexed = true;
            self.unindexed.push(id);
        }
    }

    /// Indexes the noted words that may be suggested.
    pub fn index(&mut self, candidates: &mut [Candidate], dictionary: &Dictionary) {
        let layout = dictionary.layout();
        for id in self.unindexed.drain(..) {
            let word = &mut candidates[id as usize];
            word.usage.is_unindexed = false;
            if word.usage.slip != 0.0 || !dictionary.may_suggest(word) {
                continue;
            }
            let old_rank = self.ranks.get(&id).copied();
            let rank = Rank {
                weight: Reverse(word.weight().to_bits()),
                place: old_rank.map_or(self.ranks.len(), |old| old.place),
            };
            self.ranks.insert(id, rank);
            let keys = layout.required_keys(word.typed()).unwrap_or_default();
            let keys = prefix_keys(&keys, layout);
            for length in 0..=keys.len() {
                let words = self.by_prefix.entry(keys[..length].to_vec()).or_default();
                if let Some(old_rank) = old_rank {
                    words.remove(&old_rank);
                }
                if word.usage.uses > 0 {
                    words.insert(rank, id);
                }
            }
        }
    }

    /// The `most` most frequent of the indexed words that `keys` may start and that `fit`, in the order of learning.
    pub fn starting(
        &self,
        keys: &[KeyId],
        layout: &Layout,
        most: usize,
        fit: impl Fn(CandidateId) -> bool,
    ) -> Vec<CandidateId> {
        let indexed = self.by_prefix.get(&prefix_keys(keys, layout));
        let fitting = indexed.into_iter().flatten().filter(|&(_, &id)| fit(id));
        let mut words: Vec<_> = fitting.take(most).collect();
        words.sort_unstable_by_key(|(rank, _)| rank.place);
        words.into_iter().map(|(_, &id)| id).collect()
    }
}

fn prefix_keys(keys: &[KeyId], layout: &Layout) -> Vec<KeyId> {
    layout.index_keys(keys).take(LONGEST_PREFIX).collect()
}
