//! The names that words have been given.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashSet;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::word_set::{Strings, WordSet};

/// The names given so far. Sources that share one get the same name for the same word.
#[derive(Clone, Debug, Default)]
pub struct Names {
    words: WordSet,
    /// By the number of a word.
    names: Strings,
    /// The words' numbers, by the name in any case.
    by_name: HashTable<u32>,
    hasher: RandomState,
    /// The words that are kept.
    pub(super) kept: HashSet<String>,
    /// How many spellings have been tried.
    pub(super) tried: u64,
}

fn small_letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

fn hash_in_any_case(state: &RandomState, text: &str) -> u64 {
    let mut hasher = state.build_hasher();
    small_letters(text).for_each(|c| hasher.write_u32(c.into()));
    hasher.finish()
}

impl Names {
    /// Each word with its new name, in the order of first use.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let numbers = 0..self.words.len() as u32;
        numbers.map(|number| (self.words.get(number), self.names.get(number)))
    }

    /// The name that `word` was given.
    pub fn get(&self, word: &str) -> Option<&str> {
        Some(self.names.get(self.words.find(word)?))
    }

    /// Records that `word` is called `name`, unless it has a name already. No other word will be given `name`.
    ///
    /// A source that uses the word is refused if the name is no word of its language, or is another word's too.
    pub fn insert(&mut self, word: &str, name: &str) {
        if self.get(word).is_some() {
            return;
        }
        let number = self.words.add(word);
        self.names.push(name);
        let name_hash = |&number: &u32| hash_in_any_case(&self.hasher, self.names.get(number));
        self.by_name
            .insert_unique(name_hash(&number), number, name_hash);
    }

    /// How many words are called `name`.
    pub(super) fn count_words_named(&self, name: &str, ignore_case: bool) -> usize {
        let is_same = |other: &str| {
            other == name || (ignore_case && small_letters(other).eq(small_letters(name)))
        };
        let numbers = self.by_name.iter_hash(hash_in_any_case(&self.hasher, name));
        numbers
            .filter(|&&number| is_same(self.names.get(number)))
            .count()
    }
}
