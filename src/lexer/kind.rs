//! What a token is, and the part that it plays.

/// A rule or a reserved token, by its index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TokenKind(pub u16);

impl TokenKind {
    /// No token: nothing matches, or this is the start or the end of the text.
    pub const NONE: Self = Self(0);
    /// The automaton can't tell.
    pub const UNKNOWN: Self = Self(1);
    /// Text that can be read in two ways.
    pub const VERBATIM: Self = Self(2);
    /// The first of a config's own kinds.
    pub const FIRST_RULE: Self = Self(3);

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The part that a token plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A reserved token.
    Reserved,
    /// A match of one of `rules.tokens`.
    Token,
    /// A match of a rule of `rules.skip` that can hold more than white space.
    Comment,
    /// A match of any other rule of `rules.skip`. The lexer does not report these.
    Blank,
    /// A match of one of `rules.invalid`. The lexer reports an error instead.
    Invalid,
    /// Text that can be read in two ways, and so stays as it is.
    Verbatim,
}

impl Role {
    pub(crate) fn is_skipped(self) -> bool {
        matches!(self, Self::Blank | Self::Comment)
    }
}
