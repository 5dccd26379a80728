//! What each event does to the message.

mod deleting;
mod learning;
mod presses;
mod queries;
mod reopening;
mod session;
mod spelling;

use std::cell::RefCell;

use self::spelling::Interrupted;
use super::composition::Composition;
use super::preedit::Preedit;
use super::segment::{SPELLED_LIMIT, Segment, SpelledWord, TypedWord};
use super::selection::Selection;
use super::settings::Settings;
use super::suggestion::{SUGGESTION_LIMIT, Stem, Suggestions};
use super::taught::Taught;
use crate::keypad::input::{Control, Event, KeyId, PendingPresses, TappedWord, rotated};
use crate::keypad::lexicon::{CandidateTable, Origin};

/// After this many presses with no space, a punctuation key ends the word, so that memory stays small.
const COMPOSITION_LIMIT: usize = 1_024;

pub struct Editor<'a> {
    state: State<'a>,
    pending: PendingPresses,
    /// While `state` shows what the pending presses would do, the state without them.
    checkpoint: Option<State<'a>>,
    taught: Taught,
    /// Whether it learns when it is not paused.
    may_learn: bool,
    /// In a cell because a query may meet new keys. The table keeps their candidates, which alters no answer.
    table: RefCell<CandidateTable<'a>>,
}

/// All that a press changes, apart from what is learned.
#[derive(Clone)]
struct State<'a> {
    preedit: Preedit<'a>,
    composition: Composition,
    selection: Option<Selection>,
    /// The word being tapped out, after `spell`.
    tapped: Option<TappedWord>,
    interrupted: Option<Interrupted>,
}

impl<'a> Editor<'a> {
    pub fn new(settings: Settings<'a>, table: CandidateTable<'a>) -> Self {
        Self {
            state: State {
                preedit: Preedit::new(settings),
                composition: Composition::default(),
                selection: None,
                tapped: None,
                interrupted: None,
            },
            pending: PendingPresses::default(),
            checkpoint: None,
            taught: Taught::default(),
            may_learn: settings.learns,
            table: RefCell::new(table),
        }
    }

    /// Ends a word or mark that `next` could still change.
    pub fn end_selection(&mut self) {
        if self.state.selection.is_some() {
            self.end_word();
        }
    }

    fn handle(&mut self, event: Event) {
        if self.handle_while_spelling(event) {
            return;
        }
        match event {
            Event::Letters(key) => {
                if self.has_reopened_a_word() {
                    self.retype_last_word();
                }
                self.end_selection();
                self.add_letter(key);
            }
            Event::Marks(key) => self.punctuate(key),
            Event::Control(Control::Space)
                if self.layout().joins_words && self.is_typing_a_word() =>
            {
                self.end_word()
            }
            Event::Control(Control::Space) => {
                self.end_word();
                self.state.preedit.push(Segment::Space);
            }
            Event::Control(Control::Commit) => {
                self.end_word();
                self.state.preedit.accept(self.table.get_mut());
                self.state.preedit.cancel_space();
            }
            Event::Control(Control::Next) => self.step(1),
            Event::Control(Control::Previous) => self.step(-1),
            Event::Control(Control::Complete(index)) => {
                self.complete(index.into());
            }
            Event::Control(control @ (Control::Digits | Control::CapsLock)) => {
                self.end_word();
                self.state.preedit.message.toggle(control);
            }
            Event::Control(Control::Delete) => self.delete(),
            Event::Control(Control::Shift) => self.shift(),
            Event::Control(Control::Spell) => self.start_spelling(),
            // The message makes other actions of these.
            Event::Control(Control::Symbols | Control::LineBreak) => {}
        }
    }

    #[inline]
    fn add_letter(&mut self, key: KeyId) {
        // No punctuation key stands past the limit, so these are all letters of the last word.
        let keys = self.state.composition.keys();
        let letters = keys.len().saturating_sub(COMPOSITION_LIMIT);
        if letters <= SPELLED_LIMIT || letters <= self.table.get_mut().longest_word() {
            self.state.composition.push(key);
        } else if self.settings().guesses {
            // Each press must give a letter of its key, so such a run is cut into several guesses.
            self.end_word();
            self.state.composition.push(key);
        } else {
            self.state.composition.push_excess();
        }
    }

    fn punctuate(&mut self, key: KeyId) {
        self.end_selection();
        self.end_lone_mark();
        if self.state.composition.keys().len() >= COMPOSITION_LIMIT {
            self.end_word();
        }
        self.state.composition.push(key);
        let may_be_a_letter = !self.layout().key(key).letters.is_empty();
        if !may_be_a_letter {
            self.end_word();
            self.state.selection = Some(Selection::default());
        }
    }

    fn complete(&mut self, index: usize) -> bool {
        let Suggestions { stem, words, .. } =
            self.suggest(&[], &[], index.saturating_add(1).max(SUGGESTION_LIMIT));
        let table = self.table.get_mut();
        let words: Vec<TypedWord> = words
            .iter()
            .filter_map(|word| stem.completed(word, table))
            .collect();
        let Some(&word) = words.get(index) else {
            return false;
        };
        if self.is_space_due() || self.state.preedit.last_word().is_none() {
            self.end_selection();
        }
        if self.is_selecting() {
            self.unlearn_last();
        }
        let table = self.table.get_mut();
        let is_selecting = self.state.selection.is_some();
        let stem = Stem::detach(
            &mut self.state.preedit,
            &mut self.state.composition,
            is_selecting,
            table,
        );
        self.state.preedit.take_suggestion(word, table);
        self.state.selection = Some(Selection::of_suggestions(stem, rotated(words, index)));
        true
    }

    fn step(&mut self, by: isize) {
        if self.has_reopened_a_word() {
            self.unlearn_last();
        }
        let table = self.table.get_mut();
        if !self.state.composition.is_empty() {
            self.state
                .composition
                .move_into(&mut self.state.preedit, table);
            self.state.selection = Some(Selection::default());
        }
        if self.state.interrupted.is_some()
            && let Some(Segment::Mark(mark)) = self.state.preedit.last_mut()
        {
            mark.offers_letters = true;
        }
        self.state.preedit.settle(table);
        if let Some(selection) = &mut self.state.selection {
            selection.step(by, &mut self.state.preedit, table);
        }
    }

    fn shift(&mut self) {
        if let Some(selection) = &mut self.state.selection
            && let Some(Segment::Word(word)) = self.state.preedit.last_mut()
        {
            word.shifts.press(false);
            selection.remove_duplicates(&self.state.preedit, self.table.get_mut());
        } else {
            self.state.composition.shift();
        }
    }

    /// Whether the composition is one punctuation key, which only a letter after it could make a word's start.
    fn is_lone_mark(&self) -> bool {
        matches!(self.state.composition.keys(), &[key] if self.layout().is_mark(key))
    }

    fn end_lone_mark(&mut self) {
        if self.is_lone_mark() {
            self.end_word();
        }
    }

    fn end_word(&mut self) {
        self.end_spelling();
        let pick = self.state.selection.take().filter(Selection::is_picked);
        if let Some(pick) = &pick {
            self.keep_pick(pick);
        }
        let table = self.table.get_mut();
        let preedit = &mut self.state.preedit;
        self.state.composition.move_into(preedit, table);
        let settings = preedit.settings();
        if pick.is_some() || !settings.uses_context() || !settings.revises {
            preedit.accept(table);
        }
        // Provisional presses must leave no trace outside the state.
        if self.checkpoint.is_none() {
            preedit.limit_length(table, &mut self.taught);
        }
    }

    /// A guess that was picked becomes a spelled word, and an emoji a symbol.
    fn keep_pick(&mut self, pick: &Selection) {
        let layout = self.layout();
        let table = self.table.get_mut();
        let preedit = &mut self.state.preedit;
        if let Some(last) = preedit.last_mut()
            && let Segment::Word(TypedWord {
                shown: Some(id),
                shifts,
                ..
            }) = *last
        {
            let word = table.get(id);
            match word.usage.origin {
                Origin::Emoji => *last = Segment::Symbol(word.shown.as_ref().into()),
                Origin::Guess => {
                    *last = Segment::Spelled(SpelledWord {
                        text: layout.cases().apply(&word.shown, shifts).into(),
                        replaced: shifts.replaced_letter(&word.shown),
                        awaits_learning: true,
                    });
                }
                Origin::Listed | Origin::Spelled | Origin::Phrase => {}
            }
        }
        if self.checkpoint.is_none() {
            pick.teach(preedit, table, &mut self.taught);
            preedit.learn_pair(preedit.len(), table);
        }
    }
}
