//! Reads source code as a minifier does: a text in, one stream of tokens out.
//!
//! There are two readers. A language with a syntax is read by the parser in `syntax`, and any other by the lists in
//! `context`. The `lexer` picks one, and runs it a stretch at a time in a `pipeline`. Either reader fills the same
//! `stream`, to which `needs` adds what the config lists. The later stages can't tell which reader ran.
//!
//! A reader takes any slice of a larger text, and counts its offsets from the start of that slice.

mod context;
mod lexer;
mod needs;
mod pipeline;
mod stream;
pub(crate) mod syntax;
mod tree;

pub use self::lexer::{Lexer, Token};
pub(crate) use self::pipeline::{Buffers, Pipeline, Schedule, in_turn};
pub(crate) use self::stream::{Boundary, Need, Tokens};
pub use self::tree::{TreeItem, TreeReader};
pub use crate::lexer::Role;
