//! A whole model in memory, before it is pruned and written.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::model::language_model::WordId;
use crate::word_set::WordSet;

/// Word 0 is the sentence boundary.
#[derive(Debug, Default)]
pub struct Grams {
    pub words: WordSet,
    pub unigrams: Vec<Weights>,
    pub bigrams: IndexMap<[WordId; 2], Weights, RandomState>,
    pub trigrams: Vec<Trigram>,
}

/// An n-gram's probability, and the weight of the shorter history's probabilities after it.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub probability: f64,
    pub backoff: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Trigram {
    pub words: [WordId; 3],
    pub probability: f64,
}

impl Weights {
    /// The weights of an n-gram that no longer one continues.
    pub fn new(probability: f64) -> Self {
        Self {
            probability,
            backoff: 1.0,
        }
    }
}

impl Grams {
    pub fn word(&self, id: WordId) -> &str {
        self.words.get(id)
    }

    pub fn unigram(&self, id: WordId) -> Weights {
        self.unigrams[id as usize]
    }

    /// The probability that backing off gives a bigram.
    pub fn backed_off(&self, [first, second]: [WordId; 2]) -> f64 {
        self.unigram(first).backoff * self.unigram(second).probability
    }
}
