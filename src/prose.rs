//! Ordinary writing as sentences of words, for training a model and scoring a layout.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

/// The zero-width non-joiner and joiner, which stand inside words.
pub const JOINERS: [char; 2] = ['\u{200C}', '\u{200D}'];

/// Whether a mark ends a sentence, in the scripts that have such marks.
pub fn ends_sentence(mark: char) -> bool {
    matches!(
        mark,
        '.' | '!' | '?' | '…' | '。' | '！' | '？' | '؟' | '۔' | '।' | '։' | '።'
    )
}

/// Whether a mark ends a sentence or a part of one, so that a space follows it.
pub fn ends_clause(mark: char) -> bool {
    ends_sentence(mark) || matches!(mark, ',' | ';' | ':' | ')' | '،' | '؛')
}

/// Whether a mark may touch the start of a sentence's first word: a quote, an opening bracket, a dash or an emoji.
///
/// Any quote may, since one language opens with what another closes with. `@`, `#`, `.` and their like start names.
pub fn may_open_sentence(mark: char) -> bool {
    if mark.is_ascii() {
        matches!(mark, '"' | '\'' | '(' | '[' | '{' | '*')
    } else {
        !(mark.is_alphanumeric() || mark.is_whitespace() || ends_clause(mark))
    }
}

/// Whether a character is a small letter or a capital.
pub fn has_case(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase()
}

/// `text` in NFC, with one kind of apostrophe.
pub fn normalize(text: &str) -> String {
    if text.is_ascii() {
        text.to_owned()
    } else {
        text.nfc()
            .map(|c| if c == '’' { '\'' } else { c })
            .collect()
    }
}

/// Each letter of `word`, with the small letter that it has in that place: a final Σ has ς.
pub fn small_letters(word: &str) -> impl Iterator<Item = (char, char)> {
    let lowered = word.to_lowercase();
    let mut at = 0;
    word.chars().map(move |letter| {
        let small = lowered[at..].chars().next().unwrap_or(letter);
        // Some capitals become a letter and a combining mark, which is left out.
        let its_lowering = lowered[at..].chars().take(letter.to_lowercase().len());
        at += its_lowering.map(char::len_utf8).sum::<usize>();
        (letter, small)
    })
}

/// The words of each sentence. A line's end ends one too.
pub fn sentences(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let sentences = text.split(|c| ends_sentence(c) || matches!(c, '\n' | '\r'));
    sentences.map(words).filter(|words| !words.is_empty())
}

/// Whether the start of a text is mostly in wide characters, in runs that are far too long to be words.
pub fn lacks_spaces(text: &str) -> bool {
    const SAMPLE: usize = 1_000;
    const LONG_RUN: usize = 8;
    let is_a_run = |word: &str| word.chars().filter(|c| c.width() == Some(2)).count() >= LONG_RUN;
    let sample: Vec<&str> = sentences(text).flatten().take(SAMPLE).collect();
    let in_runs: usize = sample
        .iter()
        .filter(|word| is_a_run(word))
        .map(|word| word.len())
        .sum();
    2 * in_runs > sample.iter().map(|word| word.len()).sum()
}

/// A word has a letter, and may have apostrophes, hyphens and joiners inside it.
pub fn words(sentence: &str) -> Vec<&str> {
    let is_inner = |c| matches!(c, '\'' | '-') || JOINERS.contains(&c);
    let is_outside = |c: char| !(c.is_alphanumeric() || is_inner(c) || is_combining_mark(c));
    sentence
        .split(is_outside)
        .flat_map(|run| run.split("--"))
        .map(|run| run.trim_matches(is_inner))
        .filter(|word| word.contains(char::is_alphabetic))
        .collect()
}
