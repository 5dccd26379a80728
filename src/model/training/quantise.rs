//! Turns a model's probabilities into the bytes that are stored.

use super::grams::{Grams, Weights};
use crate::model::contents::Contents;
use crate::model::format::{BOUNDARY, backoff_byte, probability_byte};
use crate::model::language_model::WordId;

/// The model with only `words`, which are all that its n-grams use.
pub fn quantise(grams: &Grams, mut words: Vec<WordId>) -> Contents {
    words.sort_by_key(|&id| grams.word(id));
    let mut contents = Contents::default();
    let mut new_ids = vec![BOUNDARY; grams.words.len()];
    for old in words {
        new_ids[old as usize] = contents.words.push(grams.word(old));
        contents.unigrams.push(bytes_of(grams.unigram(old)));
    }
    let renumber = |id: WordId| new_ids[id as usize];
    for (ids, &weights) in &grams.bigrams {
        contents
            .bigrams
            .push((ids.map(renumber), bytes_of(weights)));
    }
    for trigram in &grams.trigrams {
        let probability = probability_byte(trigram.probability);
        contents
            .trigrams
            .push((trigram.words.map(renumber), [probability]));
    }
    contents
}

fn bytes_of(weights: Weights) -> [u8; 2] {
    [
        probability_byte(weights.probability),
        backoff_byte(weights.backoff),
    ]
}
