//! The keys: what a press means, and which presses give a letter.

pub mod accents;
mod case;
mod char_map;
mod event;
mod layout;
mod mark;
mod matching;
mod press_writer;
mod sentence;
mod sequences;
mod slips;
mod tapped_word;

pub use self::case::{Case, Shifts};
pub use self::event::{Control, Event, KeyId, LongPress, Press};
pub use self::layout::{Key, Layout, SymbolKey};
pub use self::mark::Punctuation;
pub use self::matching::Extent;
pub use self::press_writer::{PressWriter, Repeat, cannot_type};
pub use self::sentence::{LOOKAHEAD, LOOKBACK, Text, last_characters, starts_sentence};
pub use self::sequences::PendingPresses;
pub use self::slips::Slips;
pub use self::tapped_word::{TappedWord, rotated};
