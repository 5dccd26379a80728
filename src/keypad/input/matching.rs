//! Whether some keys type a word, given that its optional letters may be left out.

use super::event::KeyId;
use super::layout::Layout;

/// How much of a word the keys must type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Its start, or all of it.
    Prefix,
}

impl Layout {
    /// Whether `keys` type that much of `word`.
    #[inline]
    pub(crate) fn types(&self, word: &str, keys: &[KeyId], extent: Extent) -> bool {
        self.types_byte_by_byte(word, keys) || self.types_in_any_way(word, keys, extent)
    }

    /// The usual case: a key for each letter of a word in ASCII.
    #[inline]
    fn types_byte_by_byte(&self, word: &str, keys: &[KeyId]) -> bool {
        let is_on = |(byte, &key)| self.ascii_key(byte) == Some(key);
        word.len() == keys.len() && word.bytes().zip(keys).all(is_on)
    }

    fn types_in_any_way(&self, word: &str, keys: &[KeyId], extent: Extent) -> bool {
        // How many keys the letters so far can have taken. Optional letters make that a set, whose first
        // member is kept apart so that most words allocate nothing.
        let mut taken = Some(0);
        let mut others = Vec::new();
        let fits = self.all_letters(word, |letter| {
            let take = |count: usize| match keys.get(count) {
                None if extent == Extent::Prefix => Some(count),
                Some(&key) if letter.key == Some(key) => Some(count + 1),
                _ => None,
            };
            if letter.is_optional {
                let counts = taken.iter().chain(&others).copied();
                let more: Vec<usize> = counts.filter_map(take).collect();
                others.extend(more);
                others.sort_unstable();
                others.dedup();
            } else {
                taken = taken.and_then(take);
                if !others.is_empty() {
                    others = others.iter().copied().filter_map(take).collect();
                }
            }
            taken.is_some() || !others.is_empty()
        });
        fits && (taken == Some(keys.len()) || others.contains(&keys.len()))
    }
}
