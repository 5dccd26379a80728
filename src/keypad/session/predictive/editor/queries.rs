//! What can be asked of an editor. None of it changes what later presses do.

use super::Editor;
use crate::keypad::decode::{Observation, first_word};
use crate::keypad::input::{KeyId, Layout};
use crate::keypad::lexicon::{Candidate, CandidateId, CandidateTable, GroupId};
use crate::keypad::session::predictive::preedit::Preedit;
use crate::keypad::session::predictive::segment::Segment;
use crate::keypad::session::predictive::selection::Selection;
use crate::keypad::session::predictive::settings::Settings;
use crate::keypad::session::predictive::suggestion::{Stem, Suggestions};
use std::cell::Ref;

impl<'a> Editor<'a> {
    pub fn settings(&self) -> &Settings<'a> {
        self.state.preedit.settings()
    }

    pub fn layout(&self) -> &'a Layout {
        self.settings().layout
    }

    /// This must be dropped before a query that may meet new keys.
    pub fn table(&self) -> Ref<'_, CandidateTable<'a>> {
        self.table.borrow()
    }

    pub fn group(&self, keys: &[KeyId]) -> GroupId {
        self.table.borrow_mut().group(keys)
    }

    /// Whether `keys` alone would make one word, with no punctuation key among them taken for a mark.
    pub fn is_one_word(&self, keys: &[KeyId]) -> bool {
        if !keys.iter().any(|&key| self.layout().is_mark(key)) {
            return true;
        }
        let mut table = self.table.borrow_mut();
        let group = first_word(keys, &mut table, self.settings().ranking, &|_| None);
        group.is_some_and(|group| table.keys(group) == keys)
    }

    /// Whether some keys are not yet a word or a mark.
    pub fn is_composing(&self) -> bool {
        !self.state.composition.is_empty()
    }

    pub fn is_after_a_letter(&self) -> bool {
        let last_key = self.state.composition.keys().last();
        last_key.is_some_and(|&key| !self.layout().is_mark(key))
    }

    /// Whether the preedit's last segment is the current word or mark. A suggestion that was taken is not.
    pub(super) fn is_selecting(&self) -> bool {
        self.state.selection.is_some() && !self.is_space_due()
    }

    pub fn is_typing_a_word(&self) -> bool {
        let is_selecting_a_word = self.is_selecting() && self.state.preedit.last_word().is_some();
        is_selecting_a_word || self.is_after_a_letter()
    }

    /// Whether a suggestion was the last thing typed.
    pub fn is_space_due(&self) -> bool {
        self.state.preedit.is_space_due() && !self.is_composing()
    }

    /// The `most` likeliest suggestions after more `keys`.
    ///
    /// If some words are `wanted` and none would be among them, the answer may be empty. That is far quicker to find.
    pub fn suggest(&self, wanted: &[CandidateId], keys: &[KeyId], most: usize) -> Suggestions<'a> {
        let table = &mut *self.table.borrow_mut();
        let mut preedit = self.state.preedit.tail();
        let mut composition = self.state.composition.clone();
        keys.iter().for_each(|&key| composition.push(key));
        let stem = Stem::detach(
            &mut preedit,
            &mut composition,
            self.state.selection.is_some(),
            table,
        );
        let words = match self.state.tapped {
            Some(_) => Vec::new(),
            None => stem.suggestions(&mut preedit, table, most, wanted),
        };
        Suggestions {
            preedit,
            stem,
            words,
        }
    }

    /// A copy of the preedit's end, as it would show with one of these suggestions.
    pub fn preview_of(&self, suggestions: &Suggestions<'a>, word: &Candidate) -> Preedit<'a> {
        let mut preedit = suggestions.preedit.clone();
        let table = &mut *self.table.borrow_mut();
        if let Some(word) = suggestions.stem.completed(word, table) {
            preedit.take_suggestion(word, table);
        }
        preedit
    }

    /// A copy of the whole preedit, with the composition added.
    pub fn shown(&self) -> Preedit<'a> {
        let mut shown = self.completed(self.state.preedit.clone(), &[], None);
        if self.is_typing_a_word() {
            shown.show_start(&mut self.table.borrow_mut());
        }
        shown
    }

    /// A copy of the preedit's end, as it would show after more `keys`.
    pub fn preview(&self, keys: &[KeyId]) -> Preedit<'a> {
        self.completed(self.state.preedit.tail(), keys, None)
    }

    /// A copy of the preedit's end, as it would show after a symbol.
    pub fn preview_of_symbol(&self, text: &str) -> Preedit<'a> {
        let mut preview = self.preview(&[]);
        preview.push(Segment::Symbol(text.into()));
        preview.choose_words(None, &self.table());
        preview
    }

    /// A copy of the preedit's end, as it would show if its sentence ended here.
    pub fn preview_of_end(&self) -> Preedit<'a> {
        self.completed(
            self.state.preedit.tail(),
            &[],
            Some(Observation::SentenceEnd),
        )
    }

    /// The candidates of a preview's last word, in the order that `next` offers them.
    pub fn offered(&self, preview: &Preedit) -> Vec<CandidateId> {
        let fresh = Selection::default();
        let selection = self.state.selection.as_ref().unwrap_or(&fresh);
        selection.offered(preview, &mut self.table.borrow_mut())
    }

    fn completed(
        &self,
        mut copy: Preedit<'a>,
        keys: &[KeyId],
        ending: Option<Observation>,
    ) -> Preedit<'a> {
        let mut table = self.table.borrow_mut();
        let mut composition = self.state.composition.clone();
        for &key in keys {
            composition.push(key);
        }
        composition.move_into(&mut copy, &mut table);
        copy.choose_words(ending, &table);
        copy
    }
}
