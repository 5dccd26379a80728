//! The words, digits, marks and spaces of a preedit, and their text.

use super::settings::Settings;
use crate::keypad::input::{Layout, Punctuation, Shifts, Text};
use crate::keypad::lexicon::{CandidateId, CandidateTable, GroupId, PhraseWord};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Word(TypedWord),
    Spelled(SpelledWord),
    Digit(char),
    Mark(Punctuation),
    /// An entry of the table of symbols, a line break or an emoji.
    Symbol(Box<str>),
    Space,
}

impl Segment {
    /// Its text, if it is a mark or a symbol.
    pub fn mark<'a>(&'a self, layout: &'a Layout) -> Option<&'a str> {
        match self {
            Self::Mark(mark) => Some(mark.text(layout)),
            Self::Symbol(text) => Some(text),
            _ => None,
        }
    }
}

/// A word that was typed with one press a letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypedWord {
    pub group: GroupId,
    /// `None` if its keys type no word, and none is guessed.
    pub shown: Option<CandidateId>,
    pub shifts: Shifts,
    /// The presses after the keys of its group, which are too many for any word already.
    pub excess: usize,
}

impl TypedWord {
    /// The candidate that shows, unless it is a guess, an emoji or a phrase.
    #[inline]
    pub fn known(&self, table: &CandidateTable) -> Option<CandidateId> {
        self.shown.filter(|&id| table.get(id).is_known())
    }

    /// Its words, if it shows a phrase.
    pub fn phrase<'t>(&self, table: &'t CandidateTable) -> &'t [PhraseWord] {
        self.shown.map_or(&[], |id| table.words_of(id))
    }
}

/// A word that was tapped out, or a guess that was picked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpelledWord {
    pub text: Box<str>,
    /// The letter that has a capital only because the word starts a sentence.
    pub replaced: Option<char>,
    /// Whether it is learned only when it is accepted. A word that is tapped out is learned as soon as it ends.
    pub awaits_learning: bool,
}

impl SpelledWord {
    /// The text without a capital that only its place gives it.
    pub fn own_text(&self) -> String {
        match (
            self.replaced,
            self.text.chars().find(|c| c.is_alphanumeric()),
        ) {
            (Some(replaced), Some(capital)) => {
                self.text.replacen(capital, &replaced.to_string(), 1)
            }
            _ => self.text.to_string(),
        }
    }
}

const NO_BREAK_SPACES: [char; 2] = ['\u{A0}', '\u{202F}'];

/// The most letters of a spelled word that is learned.
pub const SPELLED_LIMIT: usize = 256;

/// A lone letter is an initial or a label, and would displace a word such as "a".
pub fn is_worth_learning(spelled: &str) -> bool {
    let has_a_words_length = (2..=SPELLED_LIMIT).contains(&spelled.chars().count());
    has_a_words_length && spelled.contains(char::is_alphabetic)
}

/// Returns whether `mark` starts with a space of its own, as a French question mark does.
fn has_leading_space(mark: &str) -> bool {
    mark.starts_with(NO_BREAK_SPACES) && !mark.trim().is_empty()
}

/// Appends the first `count` of `segments` to `out`. A mark's own space replaces a typed space before it.
pub fn render(
    segments: &[Segment],
    count: usize,
    table: &CandidateTable,
    settings: &Settings,
    out: &mut Text,
) {
    let layout = settings.layout;
    for (index, segment) in segments.iter().enumerate().take(count + 1) {
        if segment.mark(layout).is_some_and(has_leading_space) && out.typed().ends_with(' ') {
            out.truncate(out.typed().len() - 1);
        }
        if index == count {
            break;
        }
        match segment {
            Segment::Word(word) => match word.shown {
                Some(id) => {
                    let own = &table.get(id).shown;
                    let cased = layout.cases().apply(own, word.shifts);
                    out.push_word(&cased, word.shifts.replaced_letter(own));
                }
                None => {
                    for _ in 0..table.keys(word.group).len() + word.excess {
                        out.push_str(settings.unknown);
                    }
                }
            },
            Segment::Spelled(word) => out.push_word(&word.text, word.replaced),
            &Segment::Digit(digit) => out.push(digit),
            Segment::Mark(mark) => out.push_str(mark.text(layout)),
            Segment::Symbol(text) => out.push_str(text),
            Segment::Space => out.push(' '),
        }
    }
}
