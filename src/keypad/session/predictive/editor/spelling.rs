//! A word that is tapped out, after `spell`.
//!
//! A punctuation key types a mark, which ends the word. But `next` may turn that mark into one of the key's
//! letters, so the word is only interrupted: it goes on, or is learned, once the mark is certain.

use super::Editor;
use crate::keypad::input::{Control, Event, KeyId, Shifts, TappedWord};
use crate::keypad::session::predictive::segment::{
    SPELLED_LIMIT, Segment, SpelledWord, is_worth_learning,
};

/// A spelled word that is in the preedit already, before a punctuation key that has letters.
#[derive(Clone)]
pub struct Interrupted {
    tapped: TappedWord,
    /// How many segments the preedit had before the word, and with it.
    start: usize,
    end: usize,
    was_space_due: bool,
}

impl Editor<'_> {
    /// The word being typed, if there is one, makes way for its spelling.
    pub(super) fn start_spelling(&mut self) {
        let is_typing_a_word = self.is_typing_a_word();
        if self.has_reopened_a_word() {
            self.unlearn_last();
        }
        self.state
            .composition
            .move_into(&mut self.state.preedit, self.table.get_mut());
        let mut shifts = Shifts::default();
        if is_typing_a_word && let Some(word) = self.state.preedit.last_word() {
            self.state.selection = None;
            self.state.preedit.pop();
            shifts = word.shifts;
        }
        self.end_word();
        self.state.composition.give_shifts(&mut shifts);
        shifts.start = self.state.preedit.next_case();
        self.state.tapped = Some(TappedWord::new(shifts));
    }

    /// Gives an event to the word being spelled, if there is one, and says whether that used it up.
    pub(super) fn handle_while_spelling(&mut self, event: Event) -> bool {
        if !matches!(event, Event::Control(Control::Next | Control::Previous)) {
            self.end_interruption(matches!(event, Event::Letters(_)));
        }
        let layout = self.layout();
        let Some(tapped) = &mut self.state.tapped else {
            return false;
        };
        let word_goes_on = match event {
            Event::Letters(key) => {
                tapped.tap(layout, key);
                true
            }
            Event::Control(control) => tapped.control(layout, control),
            Event::Marks(key) if !layout.key(key).letters.is_empty() => {
                self.interrupt_spelling(key);
                true
            }
            Event::Marks(_) => false,
        };
        if word_goes_on {
            return true;
        }
        self.end_word();
        matches!(event, Event::Control(Control::Spell | Control::Delete))
    }

    /// Moves the word being spelled, if there is one, into the preedit.
    #[inline]
    pub(super) fn end_spelling(&mut self) {
        self.end_interruption(false);
        if let Some(tapped) = self.state.tapped.take() {
            self.push_spelled(&tapped);
            self.learn_spelled(tapped, self.state.preedit.len());
        }
    }

    fn interrupt_spelling(&mut self, key: KeyId) {
        let Some(tapped) = self.state.tapped.take() else {
            return;
        };
        let start = self.state.preedit.len();
        let was_space_due = self.state.preedit.is_space_due();
        self.push_spelled(&tapped);
        self.state.interrupted = Some(Interrupted {
            tapped,
            start,
            end: self.state.preedit.len(),
            was_space_due,
        });
        self.state.composition.push(key);
    }

    /// Goes on with an interrupted word if the mark after it is a letter, and otherwise learns the word.
    #[inline]
    pub(super) fn end_interruption(&mut self, is_before_a_letter: bool) {
        let Some(word) = self.state.interrupted.take() else {
            return;
        };
        let layout = self.layout();
        let preedit = &mut self.state.preedit;
        if self.state.selection.is_some()
            && let Some(&Segment::Mark(mark)) = preedit.last()
            && let Some(letter) = mark.letter(layout)
            && (is_before_a_letter || mark.is_only_a_letter(layout))
        {
            while preedit.len() > word.start {
                preedit.pop();
            }
            if word.was_space_due {
                preedit.request_space();
            }
            let mut tapped = word.tapped;
            tapped.push(mark.key, letter, layout);
            self.state.tapped = Some(tapped);
            self.state.selection = None;
        } else {
            self.learn_spelled(word.tapped, word.end);
        }
    }

    fn push_spelled(&mut self, tapped: &TappedWord) {
        if self.will_learn(tapped) {
            // What is learned must not revise the words before it.
            self.state.preedit.settle(self.table.get_mut());
        }
        // In parts, since each preview of the preedit copies its last segments.
        let letters: Vec<char> = tapped.text(self.layout()).chars().collect();
        let mut replaced = tapped.replaced_letter();
        for part in letters.chunks(SPELLED_LIMIT) {
            self.state.preedit.push_word(Segment::Spelled(SpelledWord {
                text: part.iter().collect::<String>().into(),
                replaced: replaced.take(),
                awaits_learning: false,
            }));
        }
    }

    /// Learns a word that is the last of the preedit's segments before `end`.
    fn learn_spelled(&mut self, tapped: TappedWord, end: usize) {
        if self.will_learn(&tapped) {
            let table = self.table.get_mut();
            table.learn_spelling(&tapped.own_text(table.layout()), end - 1);
            self.state.preedit.learn_pair(end, table);
        }
    }

    fn will_learn(&self, tapped: &TappedWord) -> bool {
        self.settings().learns && is_worth_learning(tapped.letters())
    }
}
