//! The rules that apply only in some places: those that have a context, close a bracket or are guided.
//!
//! Each such rule is one bit of a [`Mode`], so the rules that apply at a place are a few table look-ups.

use std::collections::BTreeSet;

use super::kind::{Role, TokenKind};
use super::rules::RuleSet;
use crate::error::{Error, Result};

/// A set of the rules that apply only in some places.
pub type Mode = u32;

/// Modes beyond this many get no start state, and go to the general matcher.
const MODE_LIMIT: usize = 64;

#[derive(Clone, Debug)]
pub struct ModeTable {
    /// By kind: its bit, or 0 if it applies everywhere.
    bits: Vec<Mode>,
    /// For each byte, the rules that can start with it.
    starting: [Mode; 256],
    /// The modes that get a start state. The first is the empty one.
    pub listed: Vec<Mode>,
    /// Under a syntax, the rules that apply only where it asks for them.
    pub guided: Mode,
    /// Under a syntax, the skip rules that have a context.
    pub unguided: Mode,
    /// The kinds that open a bracket.
    pub openers: Vec<TokenKind>,
}

impl ModeTable {
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            bits: vec![0; rules.kinds().len()],
            starting: [0; 256],
            listed: vec![0],
            guided: 0,
            unguided: 0,
            openers: Vec::new(),
        }
    }

    /// Makes a rule apply only in the modes that have its bit, and gives that bit.
    pub fn restrict(&mut self, kind: TokenKind, rules: &RuleSet) -> Result<Mode> {
        if self.bit(kind) == 0 {
            let taken = self.bits.iter().filter(|&&bit| bit != 0).count() as u32;
            let too_many =
                || Error::config(format!("more than {} rules have a context", Mode::BITS));
            let bit = 1u32.checked_shl(taken).ok_or_else(too_many)?;
            self.bits[kind.index()] = bit;
            let first = rules.first_bytes(kind);
            for byte in (0..=255).filter(|&byte| first.contains(byte)) {
                self.starting[usize::from(byte)] |= bit;
            }
        }
        Ok(self.bit(kind))
    }

    /// Makes the `named` rules guided, and all that are restricted already. A syntax never sees a skip rule.
    pub fn guide(&mut self, named: &[String], rules: &RuleSet) -> Result<()> {
        for kind in rules.select(named, &[&"syntax", &"guided"])? {
            self.restrict(kind, rules)
                .map_err(|error| error.at_key(&[&"syntax", &"guided"]))?;
        }
        for kind in rules.kinds() {
            match rules.role(kind) {
                Role::Comment => self.unguided |= self.bit(kind),
                _ => self.guided |= self.bit(kind),
            }
        }
        Ok(())
    }

    /// Lists the modes that can arise, each narrowed to the rules that can start at one byte.
    pub fn list(&mut self, possible: &BTreeSet<Mode>) {
        let starting = BTreeSet::from(self.starting);
        let mut narrowed = BTreeSet::new();
        for mode in possible {
            narrowed.extend(starting.iter().map(|rules| mode & rules & !self.guided));
        }
        narrowed.remove(&0);
        self.listed.extend(narrowed.into_iter().take(MODE_LIMIT));
    }

    pub fn lists_every_mode(&self) -> bool {
        self.listed.len() <= MODE_LIMIT
    }

    /// A reserved token that was added later has no bit.
    pub fn bit(&self, kind: TokenKind) -> Mode {
        self.bits.get(kind.index()).copied().unwrap_or(0)
    }

    pub fn is_guided(&self, kind: TokenKind) -> bool {
        self.bit(kind) & self.guided != 0
    }

    #[inline]
    pub fn starting_with(&self, byte: u8) -> Mode {
        self.starting[usize::from(byte)]
    }
}
