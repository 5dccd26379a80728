//! Letters that have no key, and are typed by their parts.

use std::fmt::Display;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_canonical;

use super::{Layout, Letter, one_character, refuse};
use crate::bundled;
use crate::config::KeypadConfig;
use crate::error::{Result, quote};

/// The most that Unicode takes a syllable apart into.
const MOST_COMPONENTS: usize = 3;

impl Layout {
    /// An entry for a letter that has a key counts for nothing, so that a child config can give it one.
    pub(super) fn add_parts(&mut self, config: &KeypadConfig) -> Result<()> {
        for (letter, parts) in &config.parts {
            let at: &[&dyn Display] = &[&"parts", letter];
            let letter = self.cases.lower(one_character(letter, at)?);
            let parts: String = parts.nfc().collect();
            if parts.is_empty()
                || !parts
                    .chars()
                    .all(|part| self.letters.get(self.cases.lower(part)).is_some())
            {
                return refuse(
                    format!(
                        "the parts of {} must be letters that are on keys",
                        quote(letter)
                    ),
                    at,
                );
            }
            self.parts.insert(letter, parts);
        }
        if self.keys.iter().any(|key| !key.letters.is_ascii()) {
            for &letter in bundled::parts().keys() {
                let mut parts = Vec::new();
                if self.each_part(letter, &mut |part, place| {
                    parts.push((part, place));
                    true
                }) {
                    self.known_parts.insert(letter, parts);
                }
            }
        }
        Ok(())
    }

    /// The parts of each component that Unicode takes a letter apart into, if all are known and it has no entry itself.
    fn known_components(&self, c: char) -> Option<[&[(char, Letter)]; MOST_COMPONENTS]> {
        if self.known_parts.is_empty()
            || self.letters.get(c).is_some()
            || self.parts.contains_key(&c)
        {
            return None;
        }
        let mut components = Some([&[][..]; MOST_COMPONENTS]);
        let mut count = 0;
        decompose_canonical(c, |component| {
            match (
                components
                    .as_mut()
                    .and_then(|components| components.get_mut(count)),
                self.known_parts.get(&component),
            ) {
                (Some(place), Some(parts)) => *place = parts,
                _ => components = None,
            }
            count += 1;
        });
        components
    }

    /// Shows `test` a letter or, if it has no key, each of its parts. Says whether all have keys, and pass.
    pub(crate) fn each_part(&self, c: char, test: &mut dyn FnMut(char, Letter) -> bool) -> bool {
        if let Some(components) = self.known_components(c) {
            return components
                .into_iter()
                .flatten()
                .all(|&(part, letter)| test(part, letter));
        }
        if let Some(letter) = self.letter(c) {
            return test(c, letter);
        }
        let own = self.parts.get(&self.cases.lower(c)).map(String::as_str);
        if let Some(parts) = own.or_else(|| bundled::parts().get(&c).copied()) {
            return parts.chars().all(|part| self.each_part(part, test));
        }
        let mut all_pass = true;
        decompose_canonical(c, |part| {
            all_pass = all_pass && part != c && self.each_part(part, test)
        });
        all_pass
    }

    /// A letter or, if it has no key, the first of its parts.
    pub(crate) fn first_part(&self, c: char) -> Option<Letter> {
        let mut first = None;
        let is_typable = self.each_part(c, &mut |_, letter| {
            first.get_or_insert(letter);
            true
        });
        first.filter(|_| is_typable)
    }

    /// `word`, with its parts for each letter that has no key.
    pub(crate) fn in_parts(&self, word: &str) -> String {
        let mut letters = String::new();
        for c in word.nfc() {
            self.each_part(c, &mut |part, _| {
                letters.push(part);
                true
            });
        }
        letters
    }
}
