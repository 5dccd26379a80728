//! A finished word becomes the current one again. It shows what it showed, until a press changes it.

use super::Editor;
use crate::keypad::input::{Case, KeyId, LOOKBACK, Shifts, last_characters};
use crate::keypad::lexicon::{CandidateId, GroupId};
use crate::keypad::session::predictive::composition::Composition;
use crate::keypad::session::predictive::segment::TypedWord;
use crate::keypad::session::predictive::selection::Selection;
use crate::keypad::session::traits::MessageEditor;

impl Editor<'_> {
    /// Whether the last word was reopened, and not picked since. A letter then goes on with it.
    pub(super) fn has_reopened_a_word(&self) -> bool {
        let selection = self.state.selection.as_ref();
        selection.is_some_and(|it| !it.is_picked()) && self.state.preedit.last_word().is_some()
    }

    /// Turns the last word back into its presses.
    pub(super) fn retype_last_word(&mut self) {
        if let Some(word) = self.state.preedit.last_word() {
            self.unlearn_last();
            self.state.preedit.pop();
            self.state.selection = None;
            self.state.composition = Composition::of_word(word, self.table.get_mut());
        }
    }

    /// Reopens the word at the end of the text, and says whether there is one.
    pub(super) fn reopen_last_word(&mut self) -> bool {
        self.resolve_pending();
        if self.is_typing_a_word() {
            return true;
        }
        let recent = last_characters(self.flush().text().typed(), LOOKBACK).to_owned();
        let text = self.word_at_end(&recent);
        // Its presses of `shift` must count from the case that it would start in if it were typed again.
        let mut before = self.state.preedit.message.tail();
        before.set_text(&recent[..recent.len() - text.len()]);
        let start = before.next_case(self.layout(), String::new);
        let listed = self.listed_word(text, start);
        let Some(word) = listed.or_else(|| self.unlisted_word(text, start)) else {
            return false;
        };
        let finished = self.state.preedit.message.text_mut();
        finished.truncate(finished.typed().len() - text.len());
        self.state.preedit.push_settled(word);
        self.state.selection = Some(Selection::default());
        true
    }

    /// The longest end of `text` that a list has a typed form for, or else its last run of the layout's letters.
    fn word_at_end<'t>(&self, text: &'t str) -> &'t str {
        let typed_forms = self.table().dictionary().typed_forms();
        let mut ends = text.char_indices().map(|(at, _)| &text[at..]);
        let specially_typed = ends.find(|end| !typed_forms.of(end).is_empty());
        let before_letters = text.trim_end_matches(|c| self.layout().first_part(c).is_some());
        let letters = text[before_letters.len()..].trim_start_matches(|c: char| !c.is_alphabetic());
        specially_typed
            .filter(|word| word.len() >= letters.len())
            .unwrap_or(letters)
    }

    fn listed_word(&mut self, text: &str, start: Case) -> Option<TypedWord> {
        let ways = self.table().dictionary().ways_to_type(text);
        ways.iter().find_map(|keys| {
            let group = self.group(keys);
            self.showing(text, start, group, self.table().ranked(group))
        })
    }

    fn unlisted_word(&mut self, text: &str, start: Case) -> Option<TypedWord> {
        let layout = self.layout();
        let keys = layout.all_keys(text)?;
        let is_a_mark = |&key: &KeyId| layout.is_mark(key);
        if keys.last().is_none_or(is_a_mark) {
            return None;
        }
        let group = self.group(&keys);
        // In small letters if it can be, so that its case goes on to the other candidates.
        let spellings = [&layout.cases().lower_all(text), text];
        let ids = spellings.map(|spelling| self.table.get_mut().add_guess(spelling));
        self.showing(text, start, group, &ids)
    }

    /// The first of the candidates that shows `text` in some case.
    fn showing(
        &self,
        text: &str,
        start: Case,
        group: GroupId,
        ids: &[CandidateId],
    ) -> Option<TypedWord> {
        let table = self.table();
        let cases = self.layout().cases();
        ids.iter().find_map(|&id| {
            let shifts = Shifts::all(start)
                .find(|&shifts| cases.apply(&table.get(id).shown, shifts) == text)?;
            Some(TypedWord {
                group,
                shown: Some(id),
                shifts,
                excess: 0,
            })
        })
    }
}
