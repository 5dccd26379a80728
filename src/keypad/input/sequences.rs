//! Controls that take several presses. Of two sequences that fit, the longer counts.

use super::event::{Control, Event, Press};
use super::layout::Layout;
use crate::error::Result;

/// The presses whose meaning is not yet decided, since later presses may extend them to a sequence.
#[derive(Clone, Default)]
pub struct PendingPresses {
    presses: String,
    /// The length of the prefix of `presses` that has been consumed.
    consumed: usize,
}

impl PendingPresses {
    /// Appends `presses`. If one is not a key, none is appended.
    pub fn extend(&mut self, presses: &str, layout: &Layout) -> Result<()> {
        let presses = layout.checked(presses)?;
        self.presses.drain(..std::mem::take(&mut self.consumed));
        self.presses.push_str(presses);
        Ok(())
    }

    /// Returns a copy without the consumed presses.
    pub fn remainder(&self) -> Self {
        Self {
            presses: self.presses[self.consumed..].to_owned(),
            consumed: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.consumed == self.presses.len()
    }

    /// Consumes the next press or sequence, unless later presses could extend it.
    #[inline]
    pub fn pop_decided(&mut self, layout: &Layout, is_in_word: bool) -> Option<Press> {
        let sequences = layout.active_sequences(is_in_word);
        while !self.is_empty() && !is_proper_prefix(&self.presses[self.consumed..], sequences) {
            if let Some(press) = self.consume(sequences, layout) {
                return Some(press);
            }
        }
        None
    }

    /// Consumes the next press or sequence, as if no more presses will come.
    pub fn pop(&mut self, layout: &Layout, is_in_word: bool) -> Option<Press> {
        while !self.is_empty() {
            if let Some(press) = self.consume(layout.active_sequences(is_in_word), layout) {
                return Some(press);
            }
        }
        None
    }

    /// Returns `None` for a key that has no binding outside sequences.
    #[inline]
    fn consume(&mut self, sequences: &[(String, Control)], layout: &Layout) -> Option<Press> {
        let rest = &self.presses[self.consumed..];
        let matching = sequences.iter().filter(|(it, _)| rest.starts_with(it));
        if let Some((sequence, control)) = matching.max_by_key(|(it, _)| it.len()) {
            self.consumed += sequence.len();
            return Some(Press {
                name: None,
                event: Event::Control(*control),
            });
        }
        let name = rest.chars().next()?;
        self.consumed += name.len_utf8();
        layout.press(name)
    }
}

fn is_proper_prefix(presses: &str, sequences: &[(String, Control)]) -> bool {
    let mut sequences = sequences.iter();
    sequences.any(|(sequence, _)| sequence.len() > presses.len() && sequence.starts_with(presses))
}
