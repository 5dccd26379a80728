//! Many short texts in one allocation, since a source or a corpus can have millions of different words.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Texts, numbered from 0.
#[derive(Clone, Debug, Default)]
pub struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &str {
        let number = number as usize;
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[number]]
    }

    pub fn push(&mut self, text: &str) -> u32 {
        self.text.push_str(text);
        self.ends.push(self.text.len());
        self.ends.len() as u32 - 1
    }
}

/// Different words, numbered from 0 in the order that they came.
#[derive(Clone, Debug, Default)]
pub struct WordSet {
    words: Strings,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl WordSet {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &str {
        self.words.get(number)
    }

    #[inline]
    pub fn find(&self, word: &str) -> Option<u32> {
        let is_the_word = |&number: &u32| self.words.get(number) == word;
        self.numbers
            .find(self.hasher.hash_one(word), is_the_word)
            .copied()
    }

    /// A word's number. One that is new gets the next.
    pub fn add(&mut self, word: &str) -> u32 {
        if let Some(number) = self.find(word) {
            return number;
        }
        let number = self.words.push(word);
        let hash = |&number: &u32| self.hasher.hash_one(self.words.get(number));
        self.numbers.insert_unique(hash(&number), number, hash);
        number
    }
}
