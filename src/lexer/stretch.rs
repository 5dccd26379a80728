//! A text is read a stretch at a time, so that what is known of it stays in the cache.

use super::recognizer::Recognizer;
use super::speculate::{BLOCK, Speculation};

/// The bytes in a stretch.
const LENGTH: usize = 2 * BLOCK;

/// About 64 KB of a text, with the speculations for it.
#[derive(Debug, Default)]
pub struct Stretch {
    /// Which part, from 0.
    pub number: usize,
    pub speculations: Vec<Speculation>,
}

impl Stretch {
    /// How many stretches a text has. The last one ends past the end of the text.
    pub fn count(text: &str) -> usize {
        text.len() / LENGTH + 1
    }

    pub fn end(&self) -> usize {
        (self.number + 1) * LENGTH
    }

    /// Starts on the part with this number. That needs nothing of the parts before it.
    pub fn begin(&mut self, number: usize, text: &str, recognizer: &Recognizer) {
        self.number = number;
        self.speculations.clear();
        // The automaton takes `SOI` to be false, so the first byte is never speculated on.
        let start = 1 + number * LENGTH;
        if let Some(bytes) = text.as_bytes().get(start..text.len().min(start + LENGTH)) {
            let speculator = &recognizer.speculator;
            speculator.speculate(recognizer, bytes, start, &mut self.speculations);
        }
    }
}
