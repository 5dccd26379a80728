//! Pest rules and reserved tokens in, lexemes out.
//!
//! pest is the language here, not the inner loop. Each layer is a faster way to the same answer, and
//! falls back on the one before it:
//!
//! 1. `grammar` reads the rules, and has a matcher that runs any of them as pest would;
//! 2. `dfa` is one table for all rules, made from their derivatives;
//! 3. `speculate` runs that table on several parts of a text at once.
//!
//! `rules` and `modes` hold what a config says of the rules, and the `recognizer` puts all that together to find
//! the token at one place. Which mode applies there is for a reader to say.

mod dfa;
pub mod grammar;
mod kind;
mod lexeme;
mod modes;
mod recognizer;
mod rules;
mod speculate;
mod stretch;

pub use self::dfa::{DEAD, Dfa, State, Transition};
pub use self::grammar::{Budget, Halt};
pub use self::kind::{Role, TokenKind};
pub use self::lexeme::Lexeme;
pub use self::modes::{Mode, ModeTable};
pub use self::recognizer::{Backend, Literal, Recognizer, by_priority};
pub use self::rules::RuleSet;
pub use self::speculate::Speculation;
pub use self::stretch::Stretch;
