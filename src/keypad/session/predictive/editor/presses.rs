//! From presses to events.

use super::Editor;
use crate::error::Result;
use crate::keypad::input::{Event, PendingPresses, Press};
use crate::keypad::session::message::Action;
use crate::keypad::session::predictive::segment::Segment;

impl Editor<'_> {
    pub fn handle_presses(&mut self, presses: &str) -> Result<()> {
        let layout = self.layout();
        if !layout.sequences().is_empty() {
            return self.handle_sequences(presses);
        }
        for press in layout
            .checked(presses)?
            .chars()
            .filter_map(|name| layout.press(name))
        {
            let is_plain = self.state.tapped.is_none()
                && self.state.interrupted.is_none()
                && self.state.selection.is_none()
                && self.state.preedit.message.types_letters();
            match press.event {
                // Most presses only add a letter, and this spares them a call.
                Event::Letters(key) if is_plain => self.add_letter(key),
                _ => self.handle_press(press),
            }
        }
        Ok(())
    }

    /// Presses that may yet become a sequence show at once, and are taken back if they do.
    fn handle_sequences(&mut self, presses: &str) -> Result<()> {
        let layout = self.layout();
        self.pending.extend(presses, layout)?;
        self.restore_checkpoint();
        let mut pending = std::mem::take(&mut self.pending);
        while let Some(press) = pending.pop_decided(layout, self.is_typing_a_word()) {
            self.handle_press(press);
        }
        self.pending = pending;
        if !self.pending.is_empty() {
            self.checkpoint = Some(self.state.clone());
            self.state.preedit.set_learning(false);
            self.handle_all(self.pending.remainder());
        }
        Ok(())
    }

    fn handle_all(&mut self, mut presses: PendingPresses) {
        while let Some(press) = presses.pop(self.layout(), self.is_typing_a_word()) {
            self.handle_press(press);
        }
    }

    fn restore_checkpoint(&mut self) {
        if let Some(checkpoint) = self.checkpoint.take() {
            self.state = checkpoint;
        }
    }

    /// Applies the pending presses as they stand, so that no later press joins them.
    pub(super) fn resolve_pending(&mut self) {
        self.restore_checkpoint();
        let pending = std::mem::take(&mut self.pending);
        self.handle_all(pending);
    }

    pub(super) fn handle_long_press(&mut self, key: &str) -> Result<()> {
        let layout = self.layout();
        let Some(long_press) = layout.long_press(key) else {
            return self.handle_presses(key);
        };
        self.resolve_pending();
        let action = self
            .state
            .preedit
            .message
            .interpret_long(long_press, layout);
        self.act(action);
        Ok(())
    }

    fn handle_press(&mut self, press: Press) {
        let layout = self.layout();
        let action = self.state.preedit.message.interpret(press, layout);
        self.act(action);
    }

    #[inline]
    fn act(&mut self, action: Action) {
        match action {
            Action::Event(event) => self.handle(event),
            Action::Digit(digit) => {
                self.end_word();
                self.state.preedit.push_word(Segment::Digit(digit));
            }
            Action::Symbol(text) => {
                self.end_word();
                self.state.preedit.push(Segment::Symbol(text.into()));
            }
            Action::Nothing => {}
        }
    }
}
