//! Simulated annealing over the assignments of letters to keys, from one random start.

use fastrand::Rng;

use super::collisions::{Evaluator, NumberedWords};

pub const STEPS: usize = 12_000;
const STEPS_PER_REPORT: usize = 100;
/// How many of the most frequent words the annealing weighs.
const SEARCHED_WORDS: usize = 12_000;
/// The share by which a step may typically make things worse, at the first step and at the last.
const FIRST_TEMPERATURE: f64 = 0.08;
const LAST_TEMPERATURE: f64 = 0.002;

/// Each letter's key, by the letter's place in the alphabet.
pub type Assignment = Vec<u8>;

pub struct Annealing<'a> {
    pub words: &'a NumberedWords,
    pub letters: usize,
    pub keys: usize,
    pub is_alphabetical: bool,
}

impl Annealing<'_> {
    /// The best assignment met. `report` is told of the steps done since it was last told.
    pub fn run(&self, mut rng: Rng, report: impl Fn(usize)) -> Assignment {
        const { assert!((STEPS as u64) < Evaluator::ROUND_LIMIT) };
        let mut evaluator = Evaluator::new(self.words, SEARCHED_WORDS);
        let mut current = self.first_assignment(&mut rng);
        let mut cost = evaluator.wrong(&current, f64::MAX);
        let mut best = current.clone();
        let mut best_cost = cost;
        for step in 1..=STEPS {
            let next = if self.is_alphabetical {
                move_a_cut(&current, &mut rng)
            } else {
                move_letters(&current, &mut rng)
            };
            // Drawing the threshold first lets a bad step be given up early.
            let threshold = cost * (1.0 - temperature(step) * (1.0 - rng.f64()).ln());
            let next_cost = if next == current {
                cost
            } else {
                evaluator.wrong(&next, threshold)
            };
            if next_cost <= threshold {
                current = next;
                cost = next_cost;
            }
            if cost < best_cost {
                best.clone_from(&current);
                best_cost = cost;
            }
            if step % STEPS_PER_REPORT == 0 {
                report(STEPS_PER_REPORT);
            }
        }
        best
    }

    /// The letters spread evenly over the keys.
    fn first_assignment(&self, rng: &mut Rng) -> Assignment {
        let key = |letter| (letter * self.keys / self.letters) as u8;
        let mut assignment: Assignment = (0..self.letters).map(key).collect();
        if !self.is_alphabetical {
            rng.shuffle(&mut assignment);
        }
        assignment
    }
}

fn temperature(step: usize) -> f64 {
    let progress = step as f64 / STEPS as f64;
    FIRST_TEMPERATURE * (LAST_TEMPERATURE / FIRST_TEMPERATURE).powf(progress)
}

/// Moves a letter to another's key, or swaps the two. No key is left empty.
fn move_letters(current: &[u8], rng: &mut Rng) -> Assignment {
    let letter = rng.usize(..current.len());
    let other = rng.usize(..current.len());
    let on_its_key = current
        .iter()
        .filter(|&&key| key == current[letter])
        .count();
    let mut next = current.to_vec();
    if on_its_key == 1 || rng.bool() {
        next.swap(letter, other);
    } else {
        next[letter] = next[other];
    }
    next
}

/// Moves one of the places where the alphabet is cut.
fn move_a_cut(current: &[u8], rng: &mut Rng) -> Assignment {
    let mut is_cut: Vec<bool> = current.windows(2).map(|pair| pair[0] != pair[1]).collect();
    let cuts: Vec<usize> = (0..is_cut.len()).filter(|&at| is_cut[at]).collect();
    let to = rng.usize(..is_cut.len());
    let from = cuts[rng.usize(..cuts.len())];
    is_cut.swap(from, to);

    let mut key = 0;
    let mut next = vec![key];
    for is_cut in is_cut {
        key += u8::from(is_cut);
        next.push(key);
    }
    next
}
