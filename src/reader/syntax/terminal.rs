//! A terminal is what the syntax sees of a token.

use fixedbitset::FixedBitSet;

use crate::lexer::TokenKind;

/// A kind's index or, past those, a literal's.
pub type Terminal = u16;
pub type TerminalSet = FixedBitSet;

pub const END: Terminal = TokenKind::NONE.0;
/// Stands where no token has been read yet.
pub const UNREAD: Terminal = TokenKind::UNKNOWN.0;
/// Text that no rule matches.
pub const UNMATCHED: Terminal = TokenKind::VERBATIM.0;
