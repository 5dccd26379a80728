//! The state of a message that every input method and every switched layout shares.

use std::sync::Arc;

use super::status::{Mode, Status};
use crate::keypad::input::{Case, Control, Event, Layout, LongPress, Press, Text, starts_sentence};

/// A message's finished text, its case and its mode.
///
/// An editor holds the message while its layout is in use, and keeps what it is still composing beside it.
#[derive(Clone, Default)]
pub struct Message {
    /// Copies share the text, since it may be long.
    text: Arc<Text>,
    is_caps_locked: bool,
    types_digits: bool,
    /// While the table of symbols is open, the presses that were made in it.
    symbol_presses: Option<String>,
}

/// What a press asks of an editor, once the mode is taken into account.
#[derive(Clone, Copy)]
pub enum Action<'a> {
    Event(Event),
    Digit(char),
    Symbol(&'a str),
    /// It only moved in the table of symbols.
    Nothing,
}

impl Message {
    pub fn text(&self) -> &Text {
        &self.text
    }

    #[inline]
    pub fn text_mut(&mut self) -> &mut Text {
        Arc::make_mut(&mut self.text)
    }

    pub fn set_text(&mut self, text: &str) {
        self.text = Arc::default();
        self.text_mut().insert(text);
    }

    /// A copy with only as much text as decides the next word's case.
    pub fn tail(&self) -> Self {
        Self {
            text: Arc::new(self.text.tail()),
            ..self.clone()
        }
    }

    /// The case that the next word starts in. `composed` gives what the editor has added after the text.
    #[inline]
    pub fn next_case(&self, layout: &Layout, composed: impl FnOnce() -> String) -> Case {
        if self.is_caps_locked {
            Case::Upper
        } else if layout.sentence_capitals
            && starts_sentence(&[self.text.tail().typed(), &composed()].concat(), layout)
        {
            Case::Capitalised
        } else {
            Case::AsSpelt
        }
    }

    /// Whether the letter keys type letters.
    #[inline]
    pub fn types_letters(&self) -> bool {
        !self.types_digits && self.symbol_presses.is_none()
    }

    pub fn return_to_letters(&mut self) {
        self.types_digits = false;
        self.symbol_presses = None;
    }

    /// The status, given the mode that the editor types `letters` in.
    pub fn status(&self, letters: Mode, case: Case, layout: &Layout) -> Status {
        let mut status = Status {
            mode: if self.types_digits {
                Mode::Digits
            } else {
                letters
            },
            case,
            ..Status::default()
        };
        if let Some(presses) = &self.symbol_presses {
            status.mode = Mode::Symbols;
            status.symbols = layout.symbol_keys(presses);
        }
        status
    }

    /// What a press does in this mode. A letter key that has no digit ends the digits.
    #[inline]
    pub fn interpret<'a>(&mut self, press: Press, layout: &'a Layout) -> Action<'a> {
        if let Some(action) = self.interpret_in_table(press, layout) {
            return action;
        }
        if self.types_digits {
            if let Some(digit) = layout.digit(press) {
                return Action::Digit(digit);
            }
            self.types_digits = !matches!(press.event, Event::Letters(_));
        }
        match press.event {
            Event::Control(Control::Symbols) => {
                self.symbol_presses = Some(String::new());
                Action::Nothing
            }
            Event::Control(Control::LineBreak) => Action::Symbol("\n"),
            event => Action::Event(event),
        }
    }

    pub fn interpret_long<'a>(&mut self, long_press: LongPress, layout: &'a Layout) -> Action<'a> {
        match long_press {
            LongPress::Control(control) => {
                let event = Event::Control(control);
                self.interpret(Press { name: None, event }, layout)
            }
            LongPress::Digit(digit) => {
                self.symbol_presses = None;
                Action::Digit(digit)
            }
        }
    }

    /// What a press does in the table of symbols, if that is open. A key that has no job there closes it.
    #[inline]
    fn interpret_in_table<'a>(&mut self, press: Press, layout: &'a Layout) -> Option<Action<'a>> {
        let mut presses = self.symbol_presses.take()?;
        if let Some(name) = press.name {
            let longer = format!("{presses}{name}");
            let first_symbol = layout.symbols_after(&longer).next();
            if let Some(symbol) = first_symbol {
                if symbol.presses == longer {
                    return Some(Action::Symbol(&symbol.text));
                }
                self.symbol_presses = Some(longer);
                return Some(Action::Nothing);
            }
        }
        match press.event {
            Event::Control(Control::Delete) if presses.pop().is_some() => {
                self.symbol_presses = Some(presses);
                Some(Action::Nothing)
            }
            Event::Control(Control::Delete | Control::Symbols) => Some(Action::Nothing),
            _ => None,
        }
    }

    /// Applies `caps_lock` or `digits`. Any other control changes nothing.
    pub fn toggle(&mut self, control: Control) {
        match control {
            Control::CapsLock => self.is_caps_locked ^= true,
            Control::Digits => self.types_digits ^= true,
            _ => {}
        }
    }

    /// Appends the text to `out`, and starts a new message.
    pub fn finish(&mut self, out: &mut String) {
        out.push_str(&self.text.normalized());
        self.text_mut().truncate(0);
        self.is_caps_locked = false;
        self.return_to_letters();
    }
}
