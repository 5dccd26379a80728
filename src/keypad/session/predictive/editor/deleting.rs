//! What `delete` takes back.

use super::Editor;
use crate::keypad::session::predictive::composition::Composition;
use crate::keypad::session::predictive::segment::{Segment, SpelledWord, TypedWord};
use crate::keypad::session::predictive::selection::Selection;

impl Editor<'_> {
    pub(super) fn delete(&mut self) {
        self.end_lone_mark();
        if self.state.composition.is_empty() {
            self.delete_from_message();
        } else {
            self.state.composition.pop();
        }
        if self.state.composition.is_empty() || self.is_lone_mark() {
            self.state.composition.clear_shifts();
            self.end_lone_mark();
        }
    }

    fn delete_from_message(&mut self) {
        let selection = self.state.selection.take();
        // Where words join, a committed word is text: its presses could be segmented differently.
        let deletes_character = selection.is_none() && self.layout().joins_words;
        if let Some(stem) = selection.and_then(|selection| selection.stem) {
            self.state.preedit.pop();
            self.state.composition = Composition::of(&stem.keys, stem.shifts);
            return;
        }
        self.unlearn_last();
        match self.state.preedit.pop() {
            Some(Segment::Digit(_)) => {}
            Some(Segment::Word(TypedWord {
                shown: Some(id),
                shifts,
                ..
            })) if deletes_character => {
                let cases = self.layout().cases();
                let text = cases
                    .apply(&self.table.get_mut().get(id).shown, shifts)
                    .into();
                self.shorten(SpelledWord {
                    text,
                    replaced: None,
                    awaits_learning: false,
                });
            }
            Some(Segment::Word(word)) => {
                self.state.composition = Composition::of_word(word, self.table.get_mut());
                self.state.composition.pop();
            }
            Some(Segment::Spelled(word)) => self.shorten(word),
            Some(_) if self.layout().joins_words => {}
            Some(Segment::Mark(_) | Segment::Symbol(_) | Segment::Space) => {
                self.return_to_last_word()
            }
            None => self.state.preedit.message.text_mut().pop(),
        }
    }

    fn shorten(&mut self, word: SpelledWord) {
        let mut text = String::from(word.text);
        text.pop();
        if !text.is_empty() {
            self.state.preedit.push(Segment::Spelled(SpelledWord {
                text: text.into(),
                replaced: word.replaced,
                awaits_learning: !self.layout().joins_words,
            }));
        }
    }

    /// With the space or mark gone, the word before it can be typed on. It shows what it showed.
    fn return_to_last_word(&mut self) {
        match self.state.preedit.last_word() {
            Some(word) if self.would_show_again(word) => self.retype_last_word(),
            Some(_) => self.state.selection = Some(Selection::default()),
            None => {}
        }
    }

    /// Whether the last word is sure to show the same if it is typed again.
    fn would_show_again(&self, word: TypedWord) -> bool {
        let settings = self.settings();
        if word.shown.is_none() {
            true
        } else if settings.uses_context() {
            !self.state.preedit.unsettled().is_empty()
        } else {
            !settings.learns && self.table().most_frequent(word.group) == word.shown
        }
    }
}
