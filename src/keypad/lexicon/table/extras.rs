//! The candidates that are no words of their keys: guesses, emoji by name, and phrases of several words.
//!
//! They are found only when they are asked for, and take no part in ranking a sentence.

use std::ops::Range;

use foldhash::HashMap;

use super::{CandidateId, CandidateTable, GroupId};
use crate::keypad::input::{Extent, KeyId};
use crate::keypad::lexicon::candidate::{Candidate, Origin};

/// How many of the most frequent longer words lend their starts.
const LONGER_WORDS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extra {
    Starts,
    Spellings,
    Emoji,
}

/// One of the words of a phrase.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PhraseWord {
    pub group: GroupId,
    pub id: CandidateId,
}

#[derive(Default)]
pub struct Phrases {
    ids: HashMap<Vec<PhraseWord>, CandidateId>,
    words: HashMap<CandidateId, Vec<PhraseWord>>,
}

impl<'a> CandidateTable<'a> {
    /// The candidate that shows these words with no space between them.
    pub fn phrase_of(&mut self, words: Vec<PhraseWord>) -> CandidateId {
        if let Some(&id) = self.phrases.ids.get(&words) {
            return id;
        }
        let text: String = words.iter().map(|word| &*self.get(word.id).shown).collect();
        let id = self.candidates.len() as CandidateId;
        self.candidates
            .push(Candidate::unlisted(&text, Origin::Phrase));
        self.phrases.words.insert(id, words.clone());
        self.phrases.ids.insert(words, id);
        id
    }

    /// The words of a candidate, if it is a phrase.
    pub fn words_of(&self, id: CandidateId) -> &[PhraseWord] {
        self.phrases.words.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The starts of the longer words that a group's keys begin. Each has the usage of its word.
    pub fn starts(&mut self, group: GroupId) -> Range<CandidateId> {
        self.extras(group, Extra::Starts, |table| {
            let keys = table.keys(group).to_vec();
            let learned = table.learned_completions(&keys, usize::MAX);
            let listed = table.completions(&keys, LONGER_WORDS);
            let learned = learned.iter().map(|&id| table.get(id));
            let spelled = learned.filter(|word| word.usage.origin == Origin::Spelled);
            let words = spelled.chain(listed.iter().filter(|word| !table.is_hidden(word)));
            words.map(|word| table.start_of(word, &keys)).collect()
        })
    }

    /// The likeliest letters for a group's keys.
    pub fn spellings(&mut self, group: GroupId) -> Range<CandidateId> {
        self.extras(group, Extra::Spellings, |table| {
            let spellings = table.dictionary.letter_model().spellings(table.keys(group));
            let guesses = spellings
                .iter()
                .map(|text| Candidate::unlisted(&table.layout().joined(text), Origin::Guess));
            let is_fit =
                |word: &Candidate| table.dictionary.may_suggest(word) && !table.is_hidden(word);
            guesses.filter(is_fit).collect()
        })
    }

    /// The emoji that a group's words name, the likeliest first.
    pub fn emoji(&mut self, group: GroupId) -> Range<CandidateId> {
        if self.dictionary.emoji().is_empty() {
            return 0..0;
        }
        self.extras(group, Extra::Emoji, |table| {
            // In the dictionary's order, which learning does not change.
            let mut ids = table.ranked(group).to_vec();
            ids.sort_unstable();
            let words = ids.iter().map(|&id| table.get(id));
            let names = words.filter(|word| word.usage.slip == 0.0);
            let emoji =
                names.flat_map(|name| table.dictionary.emoji().named(&name.shown, table.layout()));
            emoji
                .map(|text| Candidate::unlisted(text, Origin::Emoji))
                .collect()
        })
    }

    /// Makes a candidate of a text that no group offers.
    pub fn add_guess(&mut self, text: &str) -> CandidateId {
        self.candidates
            .push(Candidate::unlisted(text, Origin::Guess));
        self.candidates.len() as CandidateId - 1
    }

    fn extras(
        &mut self,
        group: GroupId,
        extra: Extra,
        find: impl FnOnce(&mut Self) -> Vec<Candidate<'a>>,
    ) -> Range<CandidateId> {
        if let Some(ids) = self.extras.get(&(group, extra)) {
            return ids.clone();
        }
        let found = find(self);
        let first = self.candidates.len() as CandidateId;
        self.candidates.extend(found);
        let ids = first..self.candidates.len() as CandidateId;
        self.extras.insert((group, extra), ids.clone());
        ids
    }

    /// The shortest start of a word that takes all of `keys`.
    fn start_of(&self, word: &Candidate, keys: &[KeyId]) -> Candidate<'a> {
        let typed = &*self.layout().in_parts(word.typed());
        let mut starts = typed.char_indices().map(|(end, _)| &typed[..end]);
        let start = starts.find(|start| self.layout().types(start, keys, Extent::Prefix));
        let mut guess =
            Candidate::unlisted(&self.layout().joined(start.unwrap_or(typed)), Origin::Guess);
        guess.usage.id = word.usage.id;
        // Only the one count of a spelled word, so that the guesses stay the same as it is used.
        guess.usage.listed = if word.usage.origin == Origin::Spelled {
            1.0
        } else {
            word.usage.listed
        };
        guess
    }
}
