//! The editor as a `Session`: what it shows, and what a program may pick.

use super::Editor;
use crate::error::Result;
use crate::keypad::input::{Control, Event, Shifts, Text, rotated};
use crate::keypad::lexicon::{Candidate, Learned, Origin, Word};
use crate::keypad::session::encoding::Target;
use crate::keypad::session::message::Message;
use crate::keypad::session::predictive::encode::{encode, encode_shortest};
use crate::keypad::session::predictive::preedit::Preedit;
use crate::keypad::session::predictive::segment::Segment;
use crate::keypad::session::predictive::selection::assign_shifts;
use crate::keypad::session::status::{Composing, Mode, Status};
use crate::keypad::session::traits::{MessageEditor, Session};

impl MessageEditor for Editor<'_> {
    fn flush(&mut self) -> &mut Message {
        self.resolve_pending();
        self.end_word();
        self.state.composition.clear_shifts();
        let preedit = &mut self.state.preedit;
        preedit.flush(self.table.get_mut(), &mut self.taught);
        &mut preedit.message
    }

    fn encode_target(
        &mut self,
        target: Target,
        presses: &mut String,
        suggests: bool,
    ) -> Result<()> {
        if suggests {
            encode_shortest(self, target, presses)
        } else {
            encode(self, target, presses)
        }
    }
}

impl Session for Editor<'_> {
    fn press(&mut self, keys: &str) -> Result<()> {
        self.handle_presses(keys)
    }

    fn finish(&mut self, out: &mut String) {
        self.flush().finish(out);
    }

    fn long_press(&mut self, key: &str) -> Result<()> {
        self.handle_long_press(key)
    }

    fn time_out(&mut self) {
        self.resolve_pending();
        if let Some(tapped) = &mut self.state.tapped {
            tapped.end_letter();
        }
    }

    fn end_sentence(&mut self) {
        self.resolve_pending();
        self.end_word();
        self.state.preedit.end_sentence(self.table.get_mut());
    }

    fn set_text(&mut self, before_cursor: &str) {
        self.flush().set_text(before_cursor);
    }

    fn insert(&mut self, text: &str) {
        self.flush().text_mut().insert(text);
    }

    fn reopen(&mut self) -> bool {
        self.reopen_last_word()
    }

    fn status(&self) -> Status {
        let layout = self.layout();
        let message = &self.state.preedit.message;
        if let Some(tapped) = &self.state.tapped {
            return message.status(Mode::Spelling, tapped.case(layout), layout);
        }
        let mut preview = self.state.preedit.tail();
        let mut composition = self.state.composition.clone();
        composition.move_into(&mut preview, &mut self.table.borrow_mut());
        let Some(word) = preview.last_word().filter(|_| self.is_typing_a_word()) else {
            let mut shifts = Shifts::starting(preview.next_case());
            composition.give_shifts(&mut shifts);
            return message.status(Mode::Predicting, layout.cases().case_of("", shifts), layout);
        };
        let table = self.table();
        let shown = word.shown.map(|id| table.get(id));
        let case = layout
            .cases()
            .case_of(shown.map_or("", |shown| &shown.shown), word.shifts);
        Status {
            is_guess: shown.is_none_or(|shown| shown.usage.origin == Origin::Guess),
            ..message.status(Mode::Predicting, case, layout)
        }
    }

    fn text(&self) -> String {
        self.whole_text(&self.shown()).normalized().into_owned()
    }

    fn candidates(&self) -> Vec<String> {
        if let Some(tapped) = &self.state.tapped {
            return tapped.candidates(self.layout());
        }
        if !self.is_composing() && self.state.selection.is_none() {
            return Vec::new();
        }
        let preview = self.preview(&[]);
        match preview.last() {
            Some(&Segment::Mark(mut mark)) => {
                mark.offers_letters = self.state.interrupted.is_some();
                mark.candidates(self.layout())
            }
            Some(Segment::Word(word)) => {
                let offered = self.offered(&preview);
                let shown = offered.iter().position(|&id| word.shown == Some(id));
                let table = self.table();
                let selection = self.state.selection.as_ref();
                let shifts = selection.map_or(word.shifts, |it| it.get_list_shifts(*word));
                let all_shifts = assign_shifts(&offered, shifts, &table);
                let cases = self.layout().cases();
                let texts = offered
                    .iter()
                    .zip(all_shifts)
                    .map(|(&id, shifts)| cases.apply(&table.get(id).shown, shifts).into_owned());
                rotated(texts.collect(), shown.unwrap_or(0))
            }
            _ => Vec::new(),
        }
    }

    fn completions(&self, most: usize) -> Vec<String> {
        if self.is_typing_a_word() {
            self.suggestions(most)
        } else {
            Vec::new()
        }
    }

    fn suggestions(&self, most: usize) -> Vec<String> {
        let suggestions = self.suggest(&[], &[], most);
        self.in_case(suggestions.words.iter(), suggestions.stem.shifts)
    }

    fn select_candidate(&mut self, index: usize) -> bool {
        if index >= self.candidates().len() {
            return false;
        }
        self.resolve_pending();
        if self.state.tapped.is_none() {
            self.step(index as isize);
            return true;
        }
        // A letter that is picked ends, so that its key types another.
        for _ in 0..index {
            self.handle(Event::Control(Control::Next));
        }
        self.handle(Event::Control(Control::Commit));
        true
    }

    fn select_suggestion(&mut self, index: usize) -> bool {
        self.resolve_pending();
        self.end_interruption(false);
        self.complete(index)
    }

    fn composing(&self) -> Composing {
        let preedit = self.shown();
        let text = self.whole_text(&preedit);
        let offset = |segment| preedit.text_before(segment, &self.table()).typed().len();
        let finished = self.state.preedit.len();
        let finished = finished.saturating_sub(self.is_selecting().into());
        let is_spaced =
            self.is_composing() && preedit.segments().get(finished) == Some(&Segment::Space);
        let mut word = offset(finished + usize::from(is_spaced));
        let is_spelling = self.state.tapped.as_ref().is_some_and(|it| !it.is_empty());
        word += usize::from(is_spelling && preedit.needs_space());
        let mut revisable = word;
        if self.settings().uses_context() {
            revisable = word.min(offset(preedit.len() - preedit.unsettled().len()));
        }
        Composing::in_text(&text, revisable, word)
    }

    fn learned(&self) -> Learned {
        self.table().learned()
    }

    fn restore(&mut self, learned: &Learned) {
        self.change_learned(|own| own.clone_from(learned));
    }

    fn forget(&mut self, word: &str) {
        self.forget_word(word, false);
    }

    fn hide(&mut self, word: &str) {
        self.forget_word(word, true);
    }

    fn pause_learning(&mut self, is_paused: bool) {
        self.set_paused(is_paused);
    }

    fn taught(&self) -> Vec<Word<'_>> {
        self.taught.words()
    }

    fn encode(&mut self, message: &str, presses: &mut String) -> Result<()> {
        encode(self, Target::whole(message), presses)
    }

    fn encode_shortest(&mut self, message: &str, presses: &mut String) -> Result<()> {
        encode_shortest(self, Target::whole(message), presses)
    }
}

impl Editor<'_> {
    /// The text up to the end of `preedit`, and then the word that is being spelled.
    fn whole_text(&self, preedit: &Preedit) -> Text {
        let mut text = preedit.text_before(preedit.len(), &self.table());
        if let Some(tapped) = self.state.tapped.as_ref().filter(|it| !it.is_empty()) {
            if preedit.needs_space() {
                text.push(' ');
            }
            text.push_word(&tapped.text(self.layout()), tapped.replaced_letter());
        }
        text
    }

    fn in_case<'a>(
        &self,
        words: impl Iterator<Item = &'a Candidate<'a>>,
        shifts: Shifts,
    ) -> Vec<String> {
        let cases = self.layout().cases();
        words
            .map(|word| cases.apply(&word.shown, shifts).into_owned())
            .collect()
    }
}
