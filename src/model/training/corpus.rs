//! Counts the n-grams of plain text, and estimates a model by interpolated absolute discounting.
//!
//! Kneser-Ney would do a little better unpruned, but its unigrams are not frequencies, which `frequency`
//! ranking and the layout search need, and it prunes badly.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::grams::{Grams, Trigram, Weights};
use super::vocabulary::Vocabulary;
use crate::model::format::BOUNDARY;
use crate::model::language_model::WordId;
use crate::prose;

const DISCOUNT: f64 = 0.75;

#[derive(Debug, Default)]
pub struct Corpus {
    vocabulary: Vocabulary,
    /// The words' ids, with a boundary on each side of every sentence.
    text: Vec<WordId>,
}

/// An n-gram, with its discounted share of all that follow its history.
struct Follower<const N: usize> {
    words: [WordId; N],
    share: f64,
}

impl Corpus {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn add(&mut self, text: &str) {
        if self.is_empty() {
            self.text.push(BOUNDARY);
        }
        let text = prose::normalize(text);
        let shared = shared_capitals(&text);
        for sentence in prose::sentences(&text) {
            for (position, word) in sentence.into_iter().enumerate() {
                let small = in_small_letters(word, &shared);
                // A capital at the start of a sentence says nothing, so it only proposes small letters.
                let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
                self.text.push(if position == 0 && !has_inner_capital {
                    self.vocabulary.count(&small, &small, 0)
                } else {
                    self.vocabulary.count(&small, word, 1)
                });
            }
            self.text.push(BOUNDARY);
        }
    }

    pub fn estimate(self) -> Grams {
        let mut grams = Grams {
            words: self.vocabulary.commonest_spellings(),
            ..Grams::default()
        };
        grams.unigrams = vec![Weights::new(0.0); grams.words.len()];
        for &id in self.text.iter().skip(1) {
            grams.unigrams[id as usize].probability += 1.0 / (self.text.len() - 1) as f64;
        }
        for_each_history(&self.text, |followers: &[Follower<2>], backoff| {
            let [first, _] = followers[0].words;
            grams.unigrams[first as usize].backoff = backoff;
            for &Follower { words, share } in followers {
                let probability = share + grams.backed_off(words);
                grams.bigrams.insert(words, Weights::new(probability));
            }
        });
        for_each_history(&self.text, |followers: &[Follower<3>], backoff| {
            let [first, second, _] = followers[0].words;
            grams.bigrams[&[first, second]].backoff = backoff;
            for &Follower { words, share } in followers {
                let tail = grams.bigrams[&[second, words[2]]];
                let probability = share + backoff * tail.probability;
                grams.trigrams.push(Trigram { words, probability });
            }
        });
        grams
    }
}

fn in_small_letters(word: &str, kept_capitals: &[char]) -> String {
    if word.is_ascii() && kept_capitals.is_empty() {
        return word.to_ascii_lowercase();
    }
    let choose = |(letter, small)| {
        if kept_capitals.contains(&letter) {
            letter
        } else {
            small
        }
    };
    prose::small_letters(word).map(choose).collect()
}

/// The capitals that stand for two small letters which are both common in `text`, as I does for i and ı.
/// There is no telling which is meant, so they stay capitals.
fn shared_capitals(text: &str) -> Vec<char> {
    if text.is_ascii() {
        return Vec::new();
    }
    let mut counts: IndexMap<char, usize, RandomState> = IndexMap::default();
    for small in text.chars().filter(|c| c.is_lowercase()) {
        *counts.entry(small).or_default() += 1;
    }
    let mut shared = Vec::new();
    for (&small, &count) in &counts {
        let capitals: Vec<char> = small.to_uppercase().collect();
        let [capital] = capitals[..] else {
            continue;
        };
        let usual = capital.to_lowercase().next().unwrap_or(small);
        // A final form is no rival: its place in the word tells which is meant.
        let is_final_form = format!("{usual}{capital}").to_lowercase().ends_with(small);
        let is_common = count * 10 >= counts.get(&usual).copied().unwrap_or(0);
        if usual != small && is_common && !is_final_form {
            shared.push(capital);
        }
    }
    shared
}

/// Gives `visit` the n-grams of each history, and the share that their discounts leave over.
fn for_each_history<const N: usize>(text: &[WordId], mut visit: impl FnMut(&[Follower<N>], f64)) {
    let in_one_sentence = text
        .windows(N)
        .filter(|ids| !ids[1..N - 1].contains(&BOUNDARY));
    let mut all: Vec<[WordId; N]> = in_one_sentence
        .filter_map(|ids| ids.try_into().ok())
        .collect();
    all.sort_unstable();
    let mut followers = Vec::new();
    for history in all.chunk_by(|a, b| a[..N - 1] == b[..N - 1]) {
        let total = history.len() as f64;
        followers.clear();
        for same in history.chunk_by(|a, b| a == b) {
            let share = (same.len() as f64 - DISCOUNT) / total;
            followers.push(Follower {
                words: same[0],
                share,
            });
        }
        visit(&followers, DISCOUNT * followers.len() as f64 / total);
    }
}
