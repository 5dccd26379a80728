//! The likeliest letters for some keys, by how often each letter follows two others in the dictionary's words.

use foldhash::HashMap;

use crate::keypad::input::{KeyId, Layout};

/// Stands before a word's first letter, and after its last.
const EDGE: char = '\0';
/// Stands for any letter.
const ANY: char = '\u{1}';
/// A shorter context weighs as much as this many sightings of a longer one.
const SMOOTHING: f32 = 4.0;
/// How many spellings are kept, unless the keys are too many for a word.
const SPELLINGS: usize = 12;
const LONGEST_WORD: usize = 40;

#[derive(Debug)]
pub struct LetterModel {
    /// How often three letters stand in a row. The first, the first two, or the last may be `ANY`.
    counts: HashMap<[char; 3], f32>,
    /// For each key, the letters that it may stand for.
    letters: Vec<Vec<char>>,
}

#[derive(Clone)]
struct Spelling {
    text: String,
    last_letters: [char; 2],
    /// The logarithm of its probability.
    score: f32,
}

impl LetterModel {
    pub fn new<'w>(words: impl Iterator<Item = &'w str>, layout: &Layout) -> Self {
        let mut trigrams: HashMap<[char; 3], f32> = HashMap::default();
        for word in words {
            let mut trigram = [EDGE; 3];
            for letter in layout.in_parts(word).chars().chain([EDGE]) {
                trigram = [trigram[1], trigram[2], layout.cases().lower(letter)];
                *trigrams.entry(trigram).or_default() += 1.0;
            }
        }
        let mut counts = HashMap::default();
        let mut letters = vec![Vec::new(); layout.keys().len()];
        for ([first, second, third], count) in trigrams {
            for [first, second] in [[first, second], [ANY, second], [ANY, ANY]] {
                *counts.entry([first, second, third]).or_default() += count;
                *counts.entry([first, second, ANY]).or_default() += count;
            }
            if let Some(key) = layout.letter(third).and_then(|letter| letter.key) {
                letters[usize::from(key)].push(third);
            }
        }
        for (letters, key) in letters.iter_mut().zip(layout.keys()) {
            // A digit is spelled, not guessed, unless its key has nothing else.
            letters.extend(key.letters.chars());
            if letters.iter().any(|letter| !letter.is_numeric()) {
                letters.retain(|letter| !letter.is_numeric());
            }
            letters.sort_unstable();
            letters.dedup();
        }
        Self { counts, letters }
    }

    /// The likeliest spellings of a whole word, the likeliest first.
    pub fn spellings(&self, keys: &[KeyId]) -> Vec<String> {
        let width = if keys.len() > LONGEST_WORD {
            1
        } else {
            SPELLINGS
        };
        let mut beam = vec![Spelling {
            text: String::new(),
            last_letters: [EDGE; 2],
            score: 0.0,
        }];
        for &key in keys {
            beam = self.extended(&beam, key, width);
        }
        for spelling in &mut beam {
            spelling.score += self.score(spelling.last_letters, EDGE);
        }
        beam.sort_by(|a, b| b.score.total_cmp(&a.score));
        beam.into_iter().map(|spelling| spelling.text).collect()
    }

    /// The `width` likeliest spellings that add a letter of `key` to one of `beam`.
    fn extended(&self, beam: &[Spelling], key: KeyId, width: usize) -> Vec<Spelling> {
        let mut ways = Vec::new();
        for before in beam {
            for &letter in &self.letters[usize::from(key)] {
                let score = before.score + self.score(before.last_letters, letter);
                ways.push((score, before, letter));
            }
        }
        ways.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
        let best = ways.into_iter().take(width);
        best.map(|(score, before, letter)| Spelling {
            text: format!("{}{letter}", before.text),
            last_letters: [before.last_letters[1], letter],
            score,
        })
        .collect()
    }

    fn score(&self, [first, second]: [char; 2], letter: char) -> f32 {
        let count = |letters| self.counts.get(&letters).copied().unwrap_or(0.0);
        let mut probability = 0.01;
        for [first, second] in [[ANY, ANY], [ANY, second], [first, second]] {
            let seen = count([first, second, letter]);
            let total = count([first, second, ANY]);
            probability = (seen + SMOOTHING * probability) / (total + SMOOTHING);
        }
        probability.ln()
    }
}
