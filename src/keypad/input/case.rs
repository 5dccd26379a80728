//! Small letters and capitals, one to one, and what `shift` does to a word.

use std::borrow::Cow;

use serde::Serialize;
use unicode_titlecase::TitleCase;

use super::accents::only;
use crate::prose::small_letters;

/// A layout's own pairs of a small letter and its capital. All other letters follow Unicode.
#[derive(Clone, Debug, Default)]
pub struct Cases {
    pairs: Vec<CasePair>,
    /// The pairs that hold only in a word that is all in capitals.
    in_all_capitals: Vec<CasePair>,
}

#[derive(Clone, Copy, Debug)]
struct CasePair {
    small: char,
    capital: char,
}

/// The case that a word is typed in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Case {
    /// As the dictionary or the keys have it: `abc`.
    #[default]
    AsSpelt,
    /// With a capital first: `Abc`.
    Capitalised,
    /// All in capitals: `ABC`.
    Upper,
}

/// The presses of `shift` before a word's first letter, and since.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shifts {
    /// The case that the word has with no `shift`.
    pub start: Case,
    early: u8,
    late: u8,
}

impl Shifts {
    /// A multiple of every cycle's length.
    pub const PERIOD: u8 = 12;

    pub fn starting(start: Case) -> Self {
        Self {
            start,
            ..Self::default()
        }
    }

    /// Every way of pressing `shift` that may give another case, those with only early presses first.
    pub fn all(start: Case) -> impl Iterator<Item = Self> {
        let early = (0..3).map(move |early| Self {
            early,
            ..Self::starting(start)
        });
        let late = (1..4).map(move |late| Self {
            late,
            ..Self::starting(start)
        });
        early.chain(late)
    }

    /// The case after the early presses. The first of them undoes one that was not asked for.
    #[inline]
    fn early_case(self) -> Case {
        use Case::{AsSpelt, Capitalised, Upper};
        let cycle = match self.start {
            AsSpelt => [AsSpelt, Capitalised, Upper],
            Capitalised => [Capitalised, AsSpelt, Upper],
            Upper => [Upper, AsSpelt, Capitalised],
        };
        cycle[usize::from(self.early) % cycle.len()]
    }

    pub fn press(&mut self, is_early: bool) {
        let count = if is_early {
            &mut self.early
        } else {
            &mut self.late
        };
        *count = (*count + 1) % Self::PERIOD;
    }

    /// The letter of `word` that gets a capital only because a sentence starts with it, if one does.
    #[inline]
    pub fn replaced_letter(self, word: &str) -> Option<char> {
        if self != Self::starting(Case::Capitalised) {
            return None;
        }
        word.chars().find(|c| c.is_alphanumeric())
    }

    /// For each press, whether it was early.
    pub fn presses(self) -> impl Iterator<Item = bool> {
        (0..self.early + self.late).map(move |press| press < self.early)
    }
}

impl Cases {
    pub fn add(&mut self, small: char, capital: char) {
        self.pairs.push(CasePair { small, capital });
    }

    pub fn add_for_all_capitals(&mut self, small: char, capital: char) {
        self.in_all_capitals.push(CasePair { small, capital });
    }

    #[inline]
    pub fn lower(&self, c: char) -> char {
        match self.own_lower(c) {
            Some(small) => small,
            None if c.is_ascii() => c.to_ascii_lowercase(),
            None => c.to_lowercase().next().unwrap_or(c),
        }
    }

    fn own_lower(&self, capital: char) -> Option<char> {
        let pair = self.pairs.iter().find(|pair| pair.capital == capital)?;
        Some(pair.small)
    }

    fn own_upper(&self, small: char) -> Option<char> {
        let pair = self.pairs.iter().find(|pair| pair.small == small)?;
        Some(pair.capital)
    }

    /// A letter as it is in a word that is all in capitals. One whose capital is several letters stays as it is.
    pub fn upper(&self, c: char) -> char {
        let mut special = self.in_all_capitals.iter();
        if let Some(pair) = special.find(|pair| pair.small == c || self.title(pair.small) == c) {
            return pair.capital;
        }
        self.own_upper(c)
            .or_else(|| only(c.to_uppercase()))
            .unwrap_or(c)
    }

    /// The capital that starts a word, which is not always the one of a word in capitals: ǆ has ǅ, and დ has none.
    pub fn title(&self, c: char) -> char {
        self.own_upper(c)
            .or_else(|| only(TitleCase::to_titlecase(c)))
            .unwrap_or(c)
    }

    pub fn lower_all(&self, word: &str) -> String {
        if word.is_ascii() {
            return word.chars().map(|c| self.lower(c)).collect();
        }
        small_letters(word)
            .map(|(letter, small)| self.own_lower(letter).unwrap_or(small))
            .collect()
    }

    /// The different forms that `shift` cycles a word through: as it is, Capitalised, UPPER and lower.
    pub fn forms(&self, word: &str) -> Vec<String> {
        let mut forms = vec![word.to_owned()];
        for form in [
            self.capitalise(&self.lower_all(word)),
            self.upper_all(word),
            self.lower_all(word),
        ] {
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
        forms
    }

    /// How many presses of `shift` turn `word`, in the case that it `start`s in, into `wanted`.
    pub fn shifts_to(&self, word: &str, start: Case, wanted: &str) -> Option<usize> {
        let word = &*self.apply(word, Shifts::starting(start));
        if word == wanted {
            return Some(0);
        }
        let is_same_word = word
            .chars()
            .map(|c| self.upper(c))
            .eq(wanted.chars().map(|c| self.upper(c)));
        if !is_same_word {
            return None;
        }
        self.forms(word).iter().position(|form| form == wanted)
    }

    /// Before a word, `shift` asks for a capital, then for all capitals, whatever the word turns out to be.
    #[inline]
    pub fn apply<'a>(&self, word: &'a str, shifts: Shifts) -> Cow<'a, str> {
        let word: Cow<str> = match shifts.early_case() {
            Case::AsSpelt => word.into(),
            Case::Capitalised => self.capitalise(word).into(),
            Case::Upper => self.upper_all(word).into(),
        };
        if shifts.late == 0 {
            return word;
        }
        let mut forms = self.forms(&word);
        let shown = usize::from(shifts.late) % forms.len();
        forms.swap_remove(shown).into()
    }

    /// The case that `shifts` put a word in.
    pub fn case_of(&self, word: &str, shifts: Shifts) -> Case {
        if shifts.late == 0 {
            return shifts.early_case();
        }
        let shown = self.apply(word, shifts);
        if shown == self.lower_all(word) {
            Case::AsSpelt
        } else if shown == self.capitalise(&self.lower_all(word)) {
            Case::Capitalised
        } else if shown == self.upper_all(word) {
            Case::Upper
        } else {
            Case::AsSpelt
        }
    }

    pub fn upper_all(&self, word: &str) -> String {
        word.chars().map(|c| self.upper(c)).collect()
    }

    /// The capital comes after a leading apostrophe or hyphen.
    fn capitalise(&self, word: &str) -> String {
        let (before, rest) = word.split_at(word.find(char::is_alphanumeric).unwrap_or(0));
        let mut letters = rest.chars();
        let first = letters.next().map(|first| self.title(first));
        before.chars().chain(first).chain(letters).collect()
    }
}
