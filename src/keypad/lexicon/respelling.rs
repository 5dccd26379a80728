//! Gives the words of other lists and of models the capitals that they have in a `spellings_only` list.

use foldhash::HashMap;

use super::source::{Entries, ListedWords};
use super::spelling::Spelling;
use crate::keypad::input::{Case, Layout, Shifts};
use crate::model::{LanguageModel, NgramModel, WordId};
use crate::text::nfc;

/// A word's further spellings get this share of its count.
const OTHER_SHARE: f64 = 0.5;

/// Each word in small letters, with the ways that it is spelt.
pub struct Respellings<'a> {
    layout: &'a Layout,
    by_word: HashMap<String, Vec<&'a str>>,
}

impl<'a> Respellings<'a> {
    pub fn new(spelling_lists: &'a [ListedWords], layout: &'a Layout) -> Self {
        let mut by_word: HashMap<String, Vec<&str>> = HashMap::default();
        for Spelling { shown, .. } in spelling_lists.iter().flat_map(ListedWords::spellings) {
            let word = layout.cases().lower_all(&nfc(shown));
            let spellings = by_word.entry(word).or_default();
            if !spellings.contains(&shown) {
                spellings.push(shown);
            }
        }
        Self { layout, by_word }
    }

    /// Returns the listed spelling of each word that `model` has only in another case.
    pub fn find_in_model(&self, model: &NgramModel) -> HashMap<WordId, String> {
        let mut respellings = HashMap::default();
        for (lowercase, spellings) in &self.by_word {
            if spellings
                .iter()
                .any(|spelling| model.word_id(spelling).is_some())
            {
                continue;
            }
            let capitalized = self
                .layout
                .cases()
                .apply(lowercase, Shifts::starting(Case::Capitalised));
            if let Some(id) = model
                .word_id(lowercase)
                .or_else(|| model.word_id(&capitalized))
                && !spellings.contains(&lowercase.as_str())
            {
                respellings.insert(id, spellings[0].to_owned());
            }
        }
        respellings
    }

    /// The list, with the known spellings for its words in small letters. A word's own comes first, if it is one.
    pub fn apply(&self, list: &ListedWords) -> ListedWords {
        let mut entries = Entries::default();
        for (own, &count) in list.spellings().zip(list.counts()) {
            let known = self.by_word.get(&*nfc(own.shown));
            let Some(known) = known.filter(|_| own.typed == own.shown) else {
                entries.push(own, count);
                continue;
            };
            let own_spelling = known.iter().find(|&&spelling| spelling == own.shown);
            let first = own_spelling.unwrap_or(&known[0]);
            entries.push(Spelling::plain(first), count);
            let share = count.map(|count| count * OTHER_SHARE);
            for other in known.iter().filter(|&other| other != first) {
                entries.push(Spelling::plain(other), share);
            }
        }
        entries.indexed(self.layout)
    }
}
