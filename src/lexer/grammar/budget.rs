//! The limit on the work done on one text.

use super::program::Program;
use crate::error::Error;

/// Steps that any text may take, and then the steps that each of its bytes earns, besides one for each node.
const FREE_STEPS: u64 = 50_000_000;
const STEPS_PER_BYTE: u64 = 64;
const MOST_STEPS_PER_BYTE: u64 = 1_000;

/// Why the matcher can't say whether a rule matches.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    TooDeep,
    TooSlow,
    EmptyStack,
}

impl Halt {
    pub fn at(self, offset: usize) -> Error {
        let message = match self {
            Self::TooDeep => "this token nests past the limit, which is some hundreds of levels",
            Self::TooSlow => {
                "lexing goes past its limit on steps here: either a token is opened many times and never closes, or a rule backtracks too much"
            }
            Self::EmptyStack => "a rule uses `POP` or `PEEK` while the stack is empty",
        };
        Error::input(message).at(offset)
    }
}

/// Counts the work done on one text, so that it stays linear in the text's length.
#[derive(Clone, Debug)]
pub struct Budget {
    spent: u64,
    allowed: u64,
    per_byte: u64,
}

impl Budget {
    pub fn new(program: &Program) -> Self {
        let per_byte = (STEPS_PER_BYTE + program.nodes.len() as u64).min(MOST_STEPS_PER_BYTE);
        Self {
            spent: 0,
            allowed: FREE_STEPS,
            per_byte,
        }
    }

    /// Spends `steps`, having read the text up to `reach`.
    #[inline]
    pub fn spend(&mut self, steps: usize, reach: usize) -> Result<(), Halt> {
        self.spent += steps as u64;
        if self.spent > self.allowed {
            self.allowed = self.allowed.max(FREE_STEPS + self.per_byte * reach as u64);
        }
        if self.spent > self.allowed {
            Err(Halt::TooSlow)
        } else {
            Ok(())
        }
    }
}
