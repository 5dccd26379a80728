//! What a press means.

use crate::config::Controls;

/// The index of a key that carries letters or marks.
pub type KeyId = u8;

/// A press, or a sequence of them, with its meaning.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    /// The key, unless it was a sequence.
    pub name: Option<char>,
    pub event: Event,
}

/// What a press asks a session to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Letters(KeyId),
    Marks(KeyId),
    Control(Control),
}

impl Event {
    /// What messages call the job of its key.
    pub fn name(self) -> &'static str {
        match self {
            Self::Letters(_) => "letters",
            Self::Marks(_) => "punctuation",
            Self::Control(control) => control.name(),
        }
    }
}

/// What a long press of a key does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongPress {
    Control(Control),
    Digit(char),
}

impl LongPress {
    pub fn label(self) -> String {
        match self {
            Self::Control(control) => control.name().into(),
            Self::Digit(digit) => digit.into(),
        }
    }
}

/// The job of a key that types no letter or mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// Types a space.
    Space,
    /// Offers the next word or mark.
    Next,
    /// Keeps what is shown.
    Commit,
    /// Takes back a letter, a mark or a space.
    Delete,
    /// Cycles a word's case.
    Shift,
    /// Multi-taps a word.
    Spell,
    /// Offers the word or mark before.
    Previous,
    /// Takes the suggestion with this index.
    Complete(u8),
    /// Starts or stops typing digits.
    Digits,
    /// Starts or stops typing capitals.
    CapsLock,
    /// Opens or closes the table of symbols.
    Symbols,
    /// Types a line break.
    LineBreak,
}

impl Control {
    /// Its key in a config's `[controls]`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Space => "space",
            Self::Next => "next",
            Self::Commit => "commit",
            Self::Delete => "delete",
            Self::Shift => "shift",
            Self::Spell => "spell",
            Self::Previous => "previous",
            Self::Complete(_) => "complete",
            Self::Digits => "digits",
            Self::CapsLock => "caps_lock",
            Self::Symbols => "symbols",
            Self::LineBreak => "line_break",
        }
    }

    /// Each control, with the keys that a config gives it.
    pub(super) fn with_keys(controls: &Controls) -> [(Self, &str); 12] {
        [
            (Self::Space, &controls.space),
            (Self::Next, &controls.next),
            (Self::Commit, &controls.commit),
            (Self::Delete, &controls.delete),
            (Self::Shift, &controls.shift),
            (Self::Spell, &controls.spell),
            (Self::Previous, &controls.previous),
            (Self::Complete(0), &controls.complete),
            (Self::Digits, &controls.digits),
            (Self::CapsLock, &controls.caps_lock),
            (Self::Symbols, &controls.symbols),
            (Self::LineBreak, &controls.line_break),
        ]
    }
}
