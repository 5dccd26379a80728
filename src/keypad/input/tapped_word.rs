//! One word being tapped out: a key is pressed until its letter shows.

use super::accents;
use super::case::{Case, Shifts};
use super::event::{Control, KeyId};
use super::layout::Layout;
use super::sentence::last_characters;

#[derive(Clone, Debug, Default)]
pub struct TappedWord {
    letters: String,
    cycling: Option<Cycle>,
    /// Whether `commit` has ended the last letter, so that it can take accents.
    is_committed: bool,
    shifts: Shifts,
}

/// The key whose presses still change the last letter, and the index of the letter that shows.
#[derive(Clone, Copy, Debug)]
struct Cycle {
    key: KeyId,
    index: usize,
}

/// The alternatives for the end of a word that `next` cycles through, and the index of the current one.
#[derive(Default)]
struct Endings {
    /// The byte offset in the word at which each alternative starts.
    start: usize,
    words: Vec<String>,
    shown: usize,
}

impl TappedWord {
    pub fn new(shifts: Shifts) -> Self {
        Self {
            shifts,
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    /// The letters, before any `shift`.
    pub fn letters(&self) -> &str {
        &self.letters
    }

    /// The letter that has a capital only because the word starts a sentence.
    pub fn replaced_letter(&self) -> Option<char> {
        self.shifts.replaced_letter(&self.letters)
    }

    pub fn set_case(&mut self, start: Case) {
        self.shifts.start = start;
    }

    /// Whether a press of `key` would change the last letter, and not add one.
    pub fn is_cycling(&self, key: KeyId) -> bool {
        self.cycling.is_some_and(|cycle| cycle.key == key)
    }

    pub fn tap(&mut self, layout: &Layout, key: KeyId) {
        let letters = &layout.key(key).letters;
        let mut index = 0;
        if let Some(cycle) = self.cycling
            && cycle.key == key
        {
            self.letters.pop();
            index = (cycle.index + 1) % letters.chars().count();
        }
        self.letters.extend(letters.chars().nth(index));
        self.cycling = Some(Cycle { key, index });
    }

    /// Adds a letter of a punctuation key, which was chosen among that key's marks.
    pub fn push(&mut self, key: KeyId, letter: char, layout: &Layout) {
        let mut letters = layout.key(key).letters.chars();
        let index = letters.position(|other| other == letter).unwrap_or(0);
        self.letters.push(letter);
        self.cycling = Some(Cycle { key, index });
    }

    /// What the word's end can be once its last letter is committed: that letter's forms, and then a letter
    /// whose parts end the word.
    fn endings(&self, layout: &Layout) -> Option<Endings> {
        let last = self
            .letters
            .chars()
            .next_back()
            .filter(|_| self.is_committed)?;
        // Only the last letters can change, so the time does not grow with the word.
        let part_lengths = layout.letters_with_parts().map(|(_, parts)| parts.len());
        let suffix = last_characters(&self.letters, part_lengths.max().unwrap_or(0) + 1);
        let stem = &suffix[..suffix.len() - last.len_utf8()];
        let own_parts = layout
            .letters_with_parts()
            .find(|&(letter, _)| letter == last);
        let plain = match own_parts {
            Some((_, parts)) => format!("{stem}{parts}"),
            None => format!("{stem}{}", accents::forms(last).first().unwrap_or(&last)),
        };
        let last_part = plain.chars().next_back()?;
        let stem = &plain[..plain.len() - last_part.len_utf8()];
        let mut words: Vec<String> = accents::forms(last_part)
            .iter()
            .map(|form| format!("{stem}{form}"))
            .collect();
        for (letter, parts) in layout.letters_with_parts() {
            if let Some(stem) = plain.strip_suffix(parts) {
                if words.is_empty() {
                    words.push(plain.clone());
                }
                words.push(format!("{stem}{letter}"));
            }
        }
        let shown = words.iter().position(|word| word == suffix)?;
        let start = self.letters.len() - suffix.len();
        Some(Endings {
            start,
            words,
            shown,
        })
    }

    fn next_ending(&mut self, layout: &Layout) {
        if let Some(Endings {
            start,
            words,
            shown,
        }) = self.endings(layout)
        {
            self.letters
                .replace_range(start.., &words[(shown + 1) % words.len()]);
        }
    }

    /// Ends the letter that is cycling, if one is, so that its key types another.
    pub fn end_letter(&mut self) {
        self.is_committed |= self.cycling.take().is_some();
    }

    /// Applies `next`, `previous`, `commit`, `delete` or `shift`, and says whether the word goes on.
    pub fn control(&mut self, layout: &Layout, control: Control) -> bool {
        match (control, self.cycling) {
            (Control::Next, Some(cycle)) => self.tap(layout, cycle.key),
            (Control::Next, None) => self.next_ending(layout),
            (Control::Previous, _) => {
                for _ in 1..self.candidates(layout).len() {
                    self.control(layout, Control::Next);
                }
            }
            (Control::Shift, _) => self.shifts.press(self.is_empty()),
            (Control::Commit, Some(_)) => self.end_letter(),
            (Control::Delete, _) if !self.is_empty() => {
                self.letters.pop();
                self.cycling = None;
                self.is_committed = false;
            }
            _ => return false,
        }
        true
    }

    pub fn case(&self, layout: &Layout) -> Case {
        layout.cases().case_of(&self.letters, self.shifts)
    }

    pub fn text(&self, layout: &Layout) -> String {
        layout
            .cases()
            .apply(&layout.joined(&self.letters), self.shifts)
            .into_owned()
    }

    /// The text without the capitals that only its place gives it.
    pub fn own_text(mut self, layout: &Layout) -> String {
        if self.shifts.start != Case::AsSpelt {
            self.shifts = Shifts::default();
        }
        self.text(layout)
    }

    pub fn candidates(&self, layout: &Layout) -> Vec<String> {
        if let Some(Cycle { key, index }) = self.cycling {
            let letters = layout.key(key).letters.chars().map(String::from);
            return rotated(letters.collect(), index);
        }
        let Endings { words, shown, .. } = self.endings(layout).unwrap_or_default();
        let last_letters = words.iter().map(|word| last_characters(word, 1).to_owned());
        rotated(last_letters.collect(), shown)
    }
}

/// The items of a cycle, starting at `first`.
pub fn rotated<T>(mut items: Vec<T>, first: usize) -> Vec<T> {
    let first = first.min(items.len());
    items.rotate_left(first);
    items
}
