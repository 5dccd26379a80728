//! The presses that are not yet words and marks.

use super::preedit::Preedit;
use super::segment::{Segment, TypedWord};
use crate::keypad::decode::first_word;
use crate::keypad::input::{KeyId, Punctuation, Shifts};
use crate::keypad::lexicon::CandidateTable;

#[derive(Clone, Default)]
pub struct Composition {
    keys: Vec<KeyId>,
    /// The presses after `keys`, once those end in more letters than any word has. Only their number matters.
    excess: usize,
    /// For each number of keys, how often `shift` was pressed after that many, less its whole cycles.
    shifts: Vec<u8>,
}

impl Composition {
    /// The presses of a word, to be typed on.
    pub fn of(keys: &[KeyId], shifts: Shifts) -> Self {
        let mut composition = Self {
            keys: keys.to_vec(),
            ..Self::default()
        };
        for is_early in shifts.presses() {
            composition.add_shifts(if is_early { 0 } else { 1 }, 1);
        }
        composition
    }

    /// The same for a word of the preedit.
    pub fn of_word(word: TypedWord, table: &CandidateTable) -> Self {
        Self {
            excess: word.excess,
            ..Self::of(table.keys(word.group), word.shifts)
        }
    }

    pub fn keys(&self) -> &[KeyId] {
        &self.keys
    }

    /// Whether it has no keys. A `shift` may still be waiting for the next word.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    #[inline]
    pub fn push(&mut self, key: KeyId) {
        self.keys.push(key);
    }

    /// Counts a press of a letter key, after keys that are too many for a word.
    pub fn push_excess(&mut self) {
        self.excess += 1;
    }

    /// Takes back the last key. A `shift` after it stays with the word.
    pub fn pop(&mut self) {
        if self.excess > 0 {
            self.excess -= 1;
            return;
        }
        self.keys.pop();
        if self.shifts.len() > self.keys.len() + 1
            && let Some(count) = self.shifts.pop()
        {
            self.add_shifts(self.keys.len(), count);
        }
    }

    pub fn shift(&mut self) {
        self.add_shifts(self.keys.len(), 1);
    }

    fn add_shifts(&mut self, keys_before: usize, count: u8) {
        if self.shifts.len() <= keys_before {
            self.shifts.resize(keys_before + 1, 0);
        }
        self.shifts[keys_before] = (self.shifts[keys_before] + count) % Shifts::PERIOD;
    }

    /// Hands the presses of `shift` that wait for a word to one that is not typed here.
    pub fn give_shifts(&mut self, shifts: &mut Shifts) {
        for count in self.shifts.drain(..) {
            (0..count).for_each(|_| shifts.press(true));
        }
    }

    pub fn clear_shifts(&mut self) {
        self.shifts.clear();
    }

    /// Moves the keys into `preedit`: at each point the longest word that the dictionary has, or else a mark.
    #[inline]
    pub fn move_into(&mut self, preedit: &mut Preedit, table: &mut CandidateTable) {
        let ranking = preedit.settings().ranking;
        let mut shift_counts = self.shifts.iter().enumerate().peekable();
        let mut start = 0;
        while start < self.keys.len() {
            let context = |table: &CandidateTable| Some(preedit.context_of_next(table));
            let Some(group) = first_word(&self.keys[start..], table, ranking, &context) else {
                preedit.push(Segment::Mark(Punctuation::first(self.keys[start])));
                start += 1;
                continue;
            };
            let end = start + table.keys(group).len();
            let mut shifts = Shifts::starting(preedit.next_case());
            while let Some((at, &count)) = shift_counts.next_if(|&(at, _)| at <= end) {
                (0..count).for_each(|_| shifts.press(at <= start));
            }
            let excess = if end == self.keys.len() {
                self.excess
            } else {
                0
            };
            let shown = preedit.first_offer(group, table);
            preedit.push_word(Segment::Word(TypedWord {
                group,
                shown,
                shifts,
                excess,
            }));
            if !preedit.settings().revises {
                preedit.settle(table);
            }
            start = end;
        }
        // A `shift` that no word took waits for the next.
        let waiting = shift_counts.fold(0, |sum, (_, count)| (sum + count) % Shifts::PERIOD);
        self.shifts.clear();
        if waiting > 0 {
            self.shifts.push(waiting);
        }
        self.excess = 0;
        self.keys.clear();
    }
}
