//! Decodes key presses into text, and back.
//!
//! Each stage imports only those above it here.
//!
//! | Stage | Turns |
//! | --- | --- |
//! | `input` | A press into an event, and a letter into its key |
//! | `lexicon` | Keys into the words that they type or start |
//! | `decode` | Those words into the likeliest sentence |
//! | `session` | Events into a message, and a message into presses |
//! | `tools` | A keypad into its drawing, its score, or a better one |

mod decode;
mod input;
mod lexicon;
mod session;
mod tools;

pub use self::input::{Case, Control, Key, Layout, SymbolKey};
pub use self::lexicon::{Dictionary, Learned, LearnedWord, Pair, Word};
pub use self::session::{
    Composing, Decoder, Mode, Multitap, OwnedSession, Predictive, Session, Status,
};
pub(crate) use self::session::{decoder, password_decoder};
pub use self::tools::{Collision, KeyCap, Optimized, Score, Search};
