//! Weighs the wrong first guesses of an assignment of letters to keys.
//!
//! A word is guessed wrong when a more frequent one has the same keys.

use std::ops::Range;

use indexmap::IndexMap;

use crate::keypad::input::accents::plain_letter;
use crate::keypad::lexicon::Dictionary;

/// Words as letter numbers, the most frequent first.
pub struct NumberedWords {
    /// The letters of all the words, end to end.
    letters: Vec<u16>,
    words: Vec<NumberedWord>,
}

struct NumberedWord {
    letters: Range<usize>,
    /// Its share of all uses.
    share: f64,
}

impl NumberedWords {
    /// A letter's number is its place in `alphabet`. All letters that can't move share the number after those.
    pub fn new(dictionary: &Dictionary, alphabet: &[char]) -> Self {
        let layout = dictionary.layout();
        let place = |c| alphabet.iter().position(|&letter| letter == c);
        let number = |c: char| {
            let small = layout.cases().lower(c);
            let found = place(small).or_else(|| place(plain_letter(small)));
            found.unwrap_or(alphabet.len()) as u16
        };
        let is_typed = |&c: &char| layout.letter(c).is_some_and(|letter| letter.key.is_some());

        let weights = weights_in_small_letters(dictionary);
        let total: f64 = weights.values().sum();
        let mut letters = Vec::new();
        let mut words = Vec::new();
        for (text, weight) in weights {
            let start = letters.len();
            letters.extend(text.chars().filter(is_typed).map(number));
            words.push(NumberedWord {
                letters: start..letters.len(),
                share: weight / total,
            });
        }
        Self { letters, words }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

/// The dictionary's typed forms with their weights, the heaviest first.
fn weights_in_small_letters(dictionary: &Dictionary) -> IndexMap<String, f64> {
    let all = dictionary.all();
    let has_counts = all.iter().any(|word| word.weight() > 0.0);
    let mut weights: IndexMap<String, f64> = IndexMap::new();
    for (word, rank) in all.iter().zip(1..) {
        // A list with no counts is taken to be in order of use, as Zipf's law has it.
        let weight = if has_counts {
            word.weight()
        } else {
            1.0 / f64::from(rank)
        };
        let text = dictionary
            .layout()
            .cases()
            .lower_all(&dictionary.layout().in_parts(word.typed()));
        *weights.entry(text).or_default() += weight;
    }
    weights.sort_by(|_, a, _, b| b.total_cmp(a));
    weights
}

/// Weighs one assignment after another, on the most frequent words.
pub struct Evaluator<'a> {
    letters: &'a [u16],
    words: &'a [NumberedWord],
    /// The key sequences met so far, as hashes in an open table. An entry's low bits are its round, and it
    /// counts only in that round, so the table is never cleared.
    seen: Vec<u64>,
    round: u64,
}

impl<'a> Evaluator<'a> {
    /// The most assignments that one evaluator can weigh. It is also the mask of an entry's round.
    pub const ROUND_LIMIT: u64 = 0xFFFF;

    pub fn new(all: &'a NumberedWords, most: usize) -> Self {
        let words = &all.words[..most.min(all.words.len())];
        let seen = vec![0; (words.len() * 4).next_power_of_two()];
        Self {
            letters: &all.letters,
            words,
            seen,
            round: 0,
        }
    }

    /// The share of uses that are guessed wrong, or something above `threshold` as soon as that is certain.
    pub fn wrong(&mut self, assignment: &[u8], threshold: f64) -> f64 {
        self.round += 1;
        let mut wrong = 0.0;
        for word in self.words {
            let hash = hash_of_keys(&self.letters[word.letters.clone()], assignment);
            let is_taken = self.mark_seen(hash);
            wrong += if is_taken { word.share } else { 0.0 };
            if wrong > threshold {
                break;
            }
        }
        wrong
    }

    /// Notes a key sequence, and says whether this round had met it already.
    #[inline]
    fn mark_seen(&mut self, hash: u64) -> bool {
        let entry = (hash & !Self::ROUND_LIMIT) | self.round;
        let mask = self.seen.len() - 1;
        let mut slot = (hash >> 40) as usize & mask;
        while self.seen[slot] != entry && self.seen[slot] & Self::ROUND_LIMIT == self.round {
            slot = (slot + 1) & mask;
        }
        let was_seen = self.seen[slot] == entry;
        self.seen[slot] = entry;
        was_seen
    }
}

#[inline]
fn hash_of_keys(letters: &[u16], assignment: &[u8]) -> u64 {
    /// Whatever can't move is on a key of its own.
    const FIXED_KEY: u64 = 256;
    let mut hash = 0u64;
    for &letter in letters {
        let key = assignment.get(usize::from(letter));
        let digit = key.map_or(FIXED_KEY, |&key| u64::from(key) + 1);
        hash = hash.wrapping_mul(FIXED_KEY + 1).wrapping_add(digit);
    }
    (hash ^ hash >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
