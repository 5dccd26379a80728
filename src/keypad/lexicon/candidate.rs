//! A word that some keys type, and the order of `frequency` ranking.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::spelling::Spelling;
use crate::keypad::input::accents::base_letter;
use crate::keypad::input::{Extent, Layout};
use crate::model::WordId;
use crate::text::nfc;

#[derive(Clone, Debug)]
pub struct Candidate<'a> {
    /// A word that a session has learned has none: it is typed as it is shown.
    typed: Option<&'a str>,
    /// In NFC.
    pub shown: Cow<'a, str>,
    pub usage: Usage,
}

/// Why a candidate is offered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The dictionary has it.
    #[default]
    Listed,
    /// The user spelled it.
    Spelled,
    /// It is the start of a longer word, or only likely letters.
    Guess,
    /// A word of the same keys names it.
    Emoji,
    /// It is several words, on a keypad that joins them.
    Phrase,
}

/// How much a word is used, in counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Its id in the model that gives the context.
    pub id: Option<WordId>,
    /// Its weight in the dictionary's first model.
    pub modelled: f32,
    /// Its weight from everywhere else.
    pub listed: f64,
    /// If no source gives it a count, its place among all the words as they were listed.
    pub uncounted_place: Option<u32>,
    /// If it takes a slip for the keys to type it, the logarithm of how likely that is.
    pub slip: f32,
    /// How much of `listed` a session has learned.
    pub uses: u32,
    /// How many words the session had learned when it last learned this one.
    pub last_use: u32,
    pub origin: Origin,
    /// Whether a session has changed its count since it last indexed its learned words.
    pub is_unindexed: bool,
}

impl Usage {
    /// Adds what a later source says of the same word.
    fn merge(&mut self, later: Self) {
        self.id = self.id.or(later.id);
        self.modelled += later.modelled;
        self.listed += later.listed;
        if later.uncounted_place.is_none() {
            self.uncounted_place = None;
        }
    }
}

impl<'a> Candidate<'a> {
    #[inline]
    pub(super) fn new(spelling: Spelling<'a>, usage: Usage) -> Self {
        Self {
            typed: Some(spelling.typed),
            shown: nfc(spelling.shown),
            usage,
        }
    }

    /// A text that is in no source of words.
    pub(super) fn unlisted(text: &str, origin: Origin) -> Self {
        Self {
            typed: None,
            shown: nfc(text).into_owned().into(),
            usage: Usage {
                origin,
                ..Usage::default()
            },
        }
    }

    /// Whether it is a word that is known, and so takes part in ranking a sentence.
    #[inline]
    pub fn is_known(&self) -> bool {
        matches!(self.usage.origin, Origin::Listed | Origin::Spelled)
    }

    /// The letters whose keys are pressed.
    pub fn typed(&self) -> &str {
        self.typed.unwrap_or(&self.shown)
    }

    #[inline]
    pub fn weight(&self) -> f64 {
        let counts = self.usage.listed + f64::from(self.usage.modelled);
        if self.usage.slip == 0.0 {
            counts
        } else {
            counts * f64::from(10f32.powf(self.usage.slip))
        }
    }
}

/// Merges the candidates from `first` on that show the same word, and sorts them, the most frequent first.
///
/// A word that is typed in two ways stays two, unless the keys are the whole of both.
pub fn merge_and_rank(
    candidates: &mut Vec<Candidate>,
    first: usize,
    extent: Extent,
    layout: &Layout,
) {
    let group = &mut candidates[first..];
    if group.len() < 2 {
        return;
    }
    // The sort is stable, so a word's sources stay in their order.
    let by_word = |a: &Candidate, b: &Candidate| match a.shown.cmp(&b.shown) {
        Ordering::Equal if extent == Extent::Prefix => a.typed().cmp(b.typed()),
        order => order,
    };
    group.sort_by(by_word);
    let mut last_kept = 0;
    for later in 1..group.len() {
        if by_word(&group[later], &group[last_kept]).is_eq() {
            let usage = group[later].usage;
            group[last_kept].usage.merge(usage);
        } else {
            last_kept += 1;
            group.swap(last_kept, later);
        }
    }
    candidates.truncate(first + last_kept + 1);
    candidates[first..].sort_unstable_by(|a, b| by_frequency(a, b, layout));
}

/// Of equal weights, counted words come first, by the alphabet, and then the others as they were listed.
fn by_frequency(a: &Candidate, b: &Candidate, layout: &Layout) -> Ordering {
    b.weight()
        .total_cmp(&a.weight())
        .then(a.usage.uncounted_place.cmp(&b.usage.uncounted_place))
        .then_with(|| alphabetically(&a.shown, &b.shown, layout))
}

fn alphabetically(a: &str, b: &str, layout: &Layout) -> Ordering {
    let fold = |c| base_letter(layout.cases().lower(c));
    let by_letters = a.chars().map(fold).cmp(b.chars().map(fold));
    by_letters.then_with(|| a.cmp(b))
}
