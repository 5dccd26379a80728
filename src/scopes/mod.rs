//! Which variable each name of a text stands for, and which variables can share a name.
//!
//! The config's `rules` say what to look for in a parse, and that gives the text's `outline`: its scopes, its
//! declarations, and each mention of a name. Then `resolve` finds each mention's variable, and `slots` puts
//! together the variables that are never needed in the same place.

mod outline;
mod resolve;
mod rules;
mod slots;

pub use self::outline::{Mention, OutlineReader};
pub use self::rules::ScopeRules;
use self::slots::Slots;
use crate::error::{Error, Result};

/// Stands for no variable, scope, mention or slot.
const NONE: u32 = u32::MAX;

/// All that renaming needs to know of a text.
pub struct Locals<'a> {
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    /// The words that stay in the output as names.
    pub kept_words: Vec<&'a str>,
    slots: Slots,
}

impl<'a> Locals<'a> {
    /// `reader` has read the whole text.
    pub fn find(reader: OutlineReader<'a>) -> Result<Self> {
        let mut outline = reader.finish();
        let mut budget = StepBudget::new(outline.mentions.len());
        let variables = resolve::resolve(&mut outline, &mut budget)?;
        let slots = Slots::assign(&outline, &variables, &mut budget)?;
        let kept_words = outline.words.iter().filter(|word| word.stays);
        Ok(Self {
            kept_words: kept_words.map(|word| word.text).collect(),
            mentions: outline.mentions,
            slots,
        })
    }

    /// The slot of a mention's variable, unless that keeps its name. Each slot needs a name of its own.
    #[inline]
    pub fn slot(&self, mention: &Mention) -> Option<usize> {
        let slot = *self.slots.of_variable.get(mention.refers_to as usize)?;
        Some(slot as usize)
    }

    /// By slot: how many mentions it has.
    pub fn slot_counts(&self) -> &[u32] {
        &self.slots.counts
    }
}

/// Keeps the time linear, where thousands of scopes nest and each has thousands of names in use.
struct StepBudget(usize);

impl StepBudget {
    const FREE_STEPS: usize = 20_000_000;
    const STEPS_PER_MENTION: usize = 100;

    fn new(mentions: usize) -> Self {
        Self(Self::FREE_STEPS + Self::STEPS_PER_MENTION.saturating_mul(mentions))
    }

    #[inline]
    fn spend(&mut self, mention: &Mention) -> Result<()> {
        if self.0 == 0 {
            let message = "renaming goes past its limit on steps here: too many scopes nest";
            return Err(Error::input(message).at(mention.start as usize));
        }
        self.0 -= 1;
        Ok(())
    }
}
