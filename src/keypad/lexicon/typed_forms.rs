//! From a word as it is shown to the ways that it is typed, for the words where those differ.

use foldhash::HashMap;

use super::source::ListedWords;
use crate::text::nfc;

#[derive(Debug, Default)]
pub struct TypedForms {
    by_word: HashMap<String, Vec<String>>,
    /// The bytes of the longest word.
    longest: usize,
}

impl TypedForms {
    pub fn new(lists: &[ListedWords]) -> Self {
        let mut forms = Self::default();
        let spellings = lists.iter().flat_map(ListedWords::spellings);
        for spelling in spellings.filter(|it| it.typed != it.shown) {
            let word = nfc(spelling.shown).into_owned();
            forms.longest = forms.longest.max(word.len());
            let typed = forms.by_word.entry(word).or_default();
            typed.push(spelling.typed.to_owned());
        }
        forms
    }

    pub fn of(&self, word: &str) -> &[String] {
        self.by_word.get(word).map_or(&[], Vec::as_slice)
    }

    /// The end of each of these words that `text` starts with.
    pub fn ends_in(&self, text: &str) -> impl Iterator<Item = usize> {
        let ends = 1..=self.longest.min(text.len());
        ends.filter(|&end| {
            text.get(..end)
                .is_some_and(|word| self.by_word.contains_key(word))
        })
    }
}
