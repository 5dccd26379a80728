//! What a reader gives: tokens, each with its kind, its place, and the white space that must stay before it.
//!
//! A reader writes each token once. The later stages change it where it is, and leave one out by marking it.

use crate::lexer::Lexeme;

/// The tokens and comments of one stretch. Each part has an array of its own, so that a loop reads only what it uses.
#[derive(Debug, Default)]
pub struct Tokens {
    /// The white space before a lexeme is the text from the end of the last one.
    pub lexemes: Vec<Lexeme>,
    /// For each lexeme.
    pub needs: Vec<Need>,
    /// The indices of the lexemes that are comments, in order.
    pub comments: Vec<usize>,
    /// In the order of the text.
    pub boundaries: Vec<Boundary>,
}

impl Tokens {
    pub fn clear(&mut self) {
        self.lexemes.clear();
        self.needs.clear();
        self.comments.clear();
        self.boundaries.clear();
    }
}

/// What must stay of the gap before a token. The gap reaches back to the last token, past any comments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Only what keeps the two tokens apart.
    #[default]
    Nothing,
    NoSpace,
    Space,
    /// One in a comment that stays will do.
    LineBreak,
    /// Unless a comment holds the line break, that serves as the space too.
    SpaceAndLineBreak,
    /// As many line breaks as the source has.
    AllLineBreaks,
    /// The source's own text, with its comments.
    AsWritten,
    /// The token itself is left out.
    Dropped,
}

impl Need {
    /// The least that meets both needs.
    pub fn and(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::Space, Self::LineBreak) => Self::SpaceAndLineBreak,
            // The line break is in a comment.
            (Self::NoSpace, Self::LineBreak) => Self::AsWritten,
            (_, greater) => greater,
        }
    }
}

/// The start or the end of a match of a syntax rule that is reported. Comments may fall on either side of one.
#[derive(Clone, Copy, Debug)]
pub struct Boundary {
    /// The index of the lexeme after it.
    pub index: u32,
    /// Twice the rule's number among those that are reported, and one more for an end.
    pub code: u16,
}

impl Boundary {
    pub fn code(rule: usize, is_end: bool) -> u16 {
        2 * rule as u16 + u16::from(is_end)
    }

    #[inline]
    pub fn rule(self) -> usize {
        usize::from(self.code / 2)
    }

    #[inline]
    pub fn is_end(self) -> bool {
        self.code % 2 == 1
    }
}
