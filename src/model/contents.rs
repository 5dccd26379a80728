//! A model's words and n-grams with their stored values, on their way into a file or out of a packed one.

use super::format::{CHECKED_FROM, MAGIC, VERSION};
use super::language_model::WordId;
use super::table::{BigramTable, TrigramTable};
use crate::word_set::Strings;

#[derive(Default)]
pub struct Contents {
    /// Sorted. A word's id is its place here.
    pub words: Strings,
    /// Each word's probability and back-off.
    pub unigrams: Vec<[u8; 2]>,
    pub bigrams: Vec<([WordId; 2], [u8; 2])>,
    pub trigrams: Vec<([WordId; 3], [u8; 1])>,
}

impl Contents {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        (0..self.words.len() as WordId).map(|id| self.words.get(id))
    }

    /// The file that is used in place.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        out.extend(VERSION.to_le_bytes());
        // The checksum is filled in last.
        out.extend([0; 4]);
        let text_bytes = self.words().map(str::len).sum();
        for count in [
            self.words.len(),
            text_bytes,
            self.bigrams.len(),
            self.trigrams.len(),
        ] {
            out.extend((count as u32).to_le_bytes());
        }

        let mut text_end = 0;
        for (word, values) in self.words().zip(&self.unigrams) {
            text_end += word.len() as u32;
            out.extend(text_end.to_le_bytes());
            out.extend(values);
        }
        for word in self.words() {
            out.extend_from_slice(word.as_bytes());
        }
        BigramTable::write(&self.bigrams, &mut out);
        TrigramTable::write(&self.trigrams, &mut out);

        let checksum = crc32fast::hash(&out[CHECKED_FROM..]);
        out[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        out
    }
}
