//! The user's say in what is learned.

use super::Editor;
use crate::keypad::lexicon::Learned;
use crate::keypad::session::traits::MessageEditor;

impl Editor<'_> {
    /// Takes back what the last segment has taught, since it is about to change.
    pub(super) fn unlearn_last(&mut self) {
        self.state.preedit.reopen_last();
        if self.checkpoint.is_none() {
            let last = self.state.preedit.len().saturating_sub(1);
            self.table.get_mut().unlearn_from(last);
            self.taught.unlearn_from(last);
        }
    }

    /// Changes what has been learned. The word that is being typed goes on, and the others become finished text.
    pub(super) fn change_learned(&mut self, change: impl FnOnce(&mut Learned)) {
        self.resolve_pending();
        let composition = std::mem::take(&mut self.state.composition);
        let tapped = self.state.tapped.take();
        let is_space_due = self.state.preedit.is_space_due();
        self.flush();

        let table = self.table.get_mut();
        let mut learned = table.learned();
        change(&mut learned);
        table.restore(&learned);

        self.state.composition = composition;
        self.state.tapped = tapped;
        if is_space_due {
            self.state.preedit.request_space();
        }
    }

    /// Forgets a word in any case, and perhaps hides it. If it is the current word, another takes its place.
    pub(super) fn forget_word(&mut self, word: &str, hides: bool) {
        let dictionary = self.table().dictionary();
        let word = dictionary.folded(word);
        let is_the_word = |other: &str| dictionary.folded(other) == word;

        self.resolve_pending();
        let shown = self.state.preedit.last_word().and_then(|last| last.shown);
        if self.is_selecting() && shown.is_some_and(|id| is_the_word(&self.table().get(id).shown)) {
            self.retype_last_word();
        }
        self.change_learned(|learned| {
            learned.words.retain(|other| !is_the_word(&other.word));
            learned
                .pairs
                .retain(|pair| !is_the_word(&pair.before) && !is_the_word(&pair.word));
            learned.hidden.retain(|other| *other != word);
            if hides {
                learned.hidden.push(word.clone());
            }
        });
        self.taught.forget(is_the_word);
    }

    pub(super) fn set_paused(&mut self, is_paused: bool) {
        self.flush();
        self.taught.is_paused = is_paused;
        self.state
            .preedit
            .set_learning(self.may_learn && !is_paused);
    }
}
