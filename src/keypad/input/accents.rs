//! Letters and their accents.

use std::sync::LazyLock;

use foldhash::HashMap;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A letter without its accents. A curly apostrophe's is the straight one.
pub fn base_letter(c: char) -> char {
    if c.is_ascii() {
        return c;
    }
    let mut parts = std::iter::once(if c == '’' { '\'' } else { c }).nfd();
    parts
        .next()
        .filter(|_| parts.all(is_combining_mark))
        .unwrap_or(c)
}

/// The letter that `c` is a form of: e for é, and σ for ς, which has the same capital.
pub fn plain_letter(c: char) -> char {
    let base = base_letter(c);
    if !base.is_lowercase() {
        return base;
    }
    only(base.to_uppercase().flat_map(char::to_lowercase)).unwrap_or(base)
}

/// All the forms of a letter: the plain one, and then the others in Unicode's order. Empty if it has one form.
pub fn forms(letter: char) -> &'static [char] {
    static FORMS: LazyLock<HashMap<char, Vec<char>>> = LazyLock::new(|| {
        let mut forms: HashMap<char, Vec<char>> = HashMap::default();
        // Only ideographs decompose beyond this range.
        for c in '\u{C0}'..'\u{20000}' {
            let plain = plain_letter(c);
            if plain != c && c.is_alphabetic() && is_nfc(c.encode_utf8(&mut [0; 4])) {
                forms.entry(plain).or_insert_with(|| vec![plain]).push(c);
            }
        }
        forms
    });
    FORMS.get(&plain_letter(letter)).map_or(&[], Vec::as_slice)
}

/// Each way of writing `c` as another letter and one combining mark.
pub fn splits(c: char) -> Vec<(char, char)> {
    let parts: Vec<char> = std::iter::once(c).nfd().collect();
    let split = |at: usize| {
        let others = parts[..at].iter().chain(&parts[at + 1..]);
        Some((only(others.copied().nfc())?, parts[at]))
    };
    (1..parts.len())
        .filter(|&at| is_combining_mark(parts[at]))
        .filter_map(split)
        .collect()
}

/// The letters of each key, in NFC.
///
/// A combining mark is a letter of its own, unless the letter before it is also on the keypad without it. So
/// `abc` and an acute are four letters, while `abcä` is the same four in any normal form.
pub fn letters_of_keys(keys: &[&str]) -> Vec<String> {
    let keys: Vec<Vec<char>> = keys.iter().map(|key| key.chars().collect()).collect();
    let stays_joined = |_: &char, next: &char| is_combining_mark(*next);
    let whole_letters: Vec<char> = keys
        .iter()
        .flat_map(|key| key.chunk_by(stays_joined))
        .filter_map(|cluster| only(cluster.iter().copied().nfc()))
        .collect();
    let is_one_letter = |cluster: &[char]| {
        let composed = only(cluster.iter().copied().nfc());
        composed.is_some_and(|c| {
            splits(c)
                .iter()
                .any(|(letter, _)| whole_letters.contains(letter))
        })
    };
    let letters_of_key = |key: &Vec<char>| {
        let mut letters = String::new();
        for cluster in key.chunk_by(stays_joined) {
            let longest = cluster.len().min(LONGEST_DECOMPOSITION);
            let length = (2..=longest)
                .rfind(|&length| is_one_letter(&cluster[..length]))
                .unwrap_or(1);
            letters.extend(cluster[..length].iter().copied().nfc());
            letters.extend(&cluster[length..]);
        }
        letters
    };
    keys.iter().map(letters_of_key).collect()
}

/// The most characters that one letter decomposes to.
const LONGEST_DECOMPOSITION: usize = 4;

/// The one character, if there is exactly one.
pub fn only(mut characters: impl Iterator<Item = char>) -> Option<char> {
    let first = characters.next()?;
    characters.next().is_none().then_some(first)
}
