//! Sentence capitals, for every way of typing: where a word gets one, and where it loses it again.
//!
//! Only later presses show that a word starts an address such as `www.example.com`. So a [`Text`] notes each
//! capital that the user did not ask for, and shows the small letter if the word turns out to be in an address.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use super::layout::Layout;
use crate::prose::may_open_sentence;
use crate::text::nfc;

/// How many characters before a word decide its case.
pub const LOOKBACK: usize = 64;
/// How many characters from a word's start decide whether it is in an address.
pub const LOOKAHEAD: usize = 256;
/// The labels that mark a host name. Any other word after a full stop may be a sentence that lacks its space.
const DOMAINS: [&str; 8] = ["com", "org", "net", "edu", "gov", "info", "io", "co"];

/// Whether a word that comes after the text `before` is the first of a sentence.
pub fn starts_sentence(before: &str, layout: &Layout) -> bool {
    let recent = last_characters(before, LOOKBACK);
    let up_to_word = recent.trim_end_matches(|c: char| !c.is_alphanumeric());
    let marks = &recent[up_to_word.len()..];

    let spaced = marks.trim_end_matches(may_open_sentence);
    if !spaced.is_empty() && !spaced.ends_with(char::is_whitespace) {
        return false;
    }
    let is_first_word = marks.len() == before.len() && marks.chars().count() < LOOKBACK;
    is_first_word
        || spaced.contains('\n')
        || spaced
            .split_whitespace()
            .any(|marks| closes_sentence(marks, layout))
}

/// Whether some marks with no space among them end a sentence: `."` and `!🙂` do, and `.,` does not.
fn closes_sentence(marks: &str, layout: &Layout) -> bool {
    let last_stop = marks
        .chars()
        .rfind(|&c| layout.ends_sentence(c) || c == ',');
    last_stop.is_some_and(|c| c != ',')
}

/// Whether `text` starts with a web or e-mail address.
pub fn starts_address(text: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-' | '_' | '+');
    let characters = text.chars().take(LOOKAHEAD);
    let length = characters
        .take_while(|&c| is_in_name(c))
        .map(char::len_utf8);
    let (name, rest) = text.split_at(length.sum());

    let has_scheme = rest.starts_with("://");
    let is_mailbox = rest.starts_with('@');
    let name = name.to_ascii_lowercase();
    let has_domain = name.split('.').skip(1).any(|it| DOMAINS.contains(&it));
    has_scheme || is_mailbox || has_domain || name.starts_with("www.")
}

pub fn last_characters(text: &str, count: usize) -> &str {
    let first = text.char_indices().rev().take(count).last();
    &text[first.map_or(0, |(at, _)| at)..]
}

/// Typed text, which knows the capitals that are there only because a sentence starts.
#[derive(Clone, Default)]
pub struct Text {
    typed: String,
    capitals: Vec<SentenceCapital>,
    /// The length of the start that is shown just as it is, since it ends in text that the host gave.
    verbatim: usize,
}

#[derive(Clone, Copy)]
struct SentenceCapital {
    at: usize,
    /// The letter that it stands in place of.
    replaced: char,
}

impl Text {
    /// The text with all its capitals. Offsets are into this.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// As much of its end as decides the next word's case.
    pub fn tail(&self) -> Self {
        Self {
            typed: last_characters(&self.typed, LOOKBACK).to_owned(),
            ..Self::default()
        }
    }

    #[inline]
    pub fn push(&mut self, character: char) {
        self.typed.push(character);
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        self.typed.push_str(text);
    }

    /// Adds a word, in which a sentence's capital may have `replaced` the first letter.
    #[inline]
    pub fn push_word(&mut self, word: &str, replaced: Option<char>) {
        if let Some(replaced) = replaced
            && let Some(first) = word.find(char::is_alphanumeric)
        {
            let at = self.typed.len() + first;
            self.capitals.push(SentenceCapital { at, replaced });
        }
        self.typed.push_str(word);
    }

    /// Adds text that must stay just as it is.
    pub fn insert(&mut self, text: &str) {
        let end = self.typed.len();
        // It may make an address of the last word.
        self.typed.push_str(text);
        self.typed = self.normalized_before(end).into_owned() + text;
        self.capitals.clear();
        self.verbatim = self.typed.len();
    }

    /// Takes back a letter or an accent, or the whole of an emoji or a line break.
    pub fn pop(&mut self) {
        let recent = last_characters(&self.typed, LOOKBACK);
        let mut last = recent.graphemes(true).next_back().unwrap_or_default();
        if last.starts_with(char::is_alphabetic) {
            last = last_characters(last, 1);
        }
        self.truncate(self.typed.len() - last.len());
    }

    pub fn truncate(&mut self, end: usize) {
        self.typed.truncate(end);
        let kept = self.capitals.partition_point(|capital| capital.at < end);
        self.capitals.truncate(kept);
        self.verbatim = self.verbatim.min(end);
    }

    /// The offset of a capital that later presses may still take back, or else the end.
    pub fn revisable(&self) -> usize {
        match self.capitals.last() {
            Some(last) if !self.typed[last.at..].contains(' ') => last.at,
            _ => self.typed.len(),
        }
    }

    /// The text as the user sees it: in NFC, and with no sentence's capital in an address.
    #[inline]
    pub fn normalized(&self) -> Cow<'_, str> {
        self.normalized_before(self.typed.len())
    }

    /// The same, up to an offset into the typed text.
    pub fn normalized_before(&self, end: usize) -> Cow<'_, str> {
        let shown = self.shown_before(end);
        let (verbatim, rest) = shown.split_at(self.verbatim.min(end));
        match nfc(rest) {
            Cow::Borrowed(_) => shown,
            Cow::Owned(rest) => [verbatim, &rest].concat().into(),
        }
    }

    fn shown_before(&self, end: usize) -> Cow<'_, str> {
        if self.capitals.is_empty() {
            return self.typed[..end].into();
        }
        let mut shown = String::with_capacity(end);
        let mut copied = 0;
        for capital in self.capitals.iter().take_while(|capital| capital.at < end) {
            let rest = &self.typed[capital.at..];
            if starts_address(rest) {
                shown.push_str(&self.typed[copied..capital.at]);
                shown.push(capital.replaced);
                copied = capital.at + rest.chars().next().map_or(0, char::len_utf8);
            }
        }
        shown.push_str(&self.typed[copied..end]);
        shown.into()
    }
}
