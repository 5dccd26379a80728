//! Puts each variable in a slot, whose variables will all have one name.
//!
//! From the outside in, a scope's variables take the lowest slots whose holders are not mentioned in it. So scopes
//! that don't overlap use the same names in the same order, which compresses well.

use super::outline::Outline;
use super::resolve::Local;
use super::{NONE, StepBudget};
use crate::error::Result;

pub struct Slots {
    pub of_variable: Vec<u32>,
    /// By slot: how many mentions it has.
    pub counts: Vec<u32>,
}

impl Slots {
    pub fn assign(outline: &Outline, locals: &[Local], budget: &mut StepBudget) -> Result<Self> {
        let mut holders = Holders::new(outline, locals.len());
        let mut of_variable: Vec<u32> = Vec::with_capacity(locals.len());
        // By scope: the slot after the highest that its variables have.
        let mut slot_ends = vec![0; outline.scopes.len()];
        for neighbours in locals.chunk_by(|one, other| one.scope == other.scope) {
            let number = neighbours[0].scope as usize;
            let scope = &outline.scopes[number];
            let mut slot = match outline.scopes.get(scope.parent as usize) {
                Some(parent) if parent.is_unshadowed => slot_ends[scope.parent as usize],
                _ => 0,
            };
            for local in neighbours {
                if let Some(&tied_slot) = of_variable.get(local.counts_as as usize) {
                    of_variable.push(tied_slot);
                    slot_ends[number] = slot_ends[number].max(tied_slot as usize + 1);
                    continue;
                }
                while holders.next_mention(slot, scope.mentions.start) < scope.mentions.end {
                    budget.spend(&outline.mentions[scope.mentions.start as usize])?;
                    slot += 1;
                }
                holders.give(slot, of_variable.len());
                of_variable.push(slot as u32);
                slot += 1;
            }
            slot_ends[number] = slot_ends[number].max(slot);
        }

        let mut counts = vec![0; holders.of_slot.len()];
        for mention in &outline.mentions {
            if let Some(&slot) = of_variable.get(mention.refers_to as usize) {
                counts[slot as usize] += 1;
            }
        }
        Ok(Self {
            of_variable,
            counts,
        })
    }
}

/// The variable that holds each slot, as a walk through the text goes on.
struct Holders {
    of_slot: Vec<u32>,
    /// By variable: the one that held its slot before.
    displaced: Vec<u32>,
    /// By variable: its first mention that the walk has not passed.
    upcoming: Vec<u32>,
    /// By mention: the next one of the same variable.
    following: Vec<u32>,
}

impl Holders {
    fn new(outline: &Outline, variables: usize) -> Self {
        let mut upcoming = vec![NONE; variables];
        let mut following = vec![NONE; outline.mentions.len()];
        for (place, mention) in outline.mentions.iter().enumerate().rev() {
            if let Some(first) = upcoming.get_mut(mention.refers_to as usize) {
                following[place] = std::mem::replace(first, place as u32);
            }
        }
        Self {
            of_slot: Vec::new(),
            displaced: vec![NONE; variables],
            upcoming,
            following,
        }
    }

    /// The first mention of a slot from `place` on, or `NONE`. The places that are asked for never go back.
    fn next_mention(&mut self, slot: usize, place: u32) -> u32 {
        let Some(holder) = self.of_slot.get_mut(slot) else {
            return NONE;
        };
        while let Some(upcoming) = self.upcoming.get_mut(*holder as usize) {
            while *upcoming < place {
                *upcoming = self.following[*upcoming as usize];
            }
            if *upcoming != NONE {
                return *upcoming;
            }
            // The one that it displaced is not mentioned before its scope has ended.
            *holder = self.displaced[*holder as usize];
        }
        NONE
    }

    fn give(&mut self, slot: usize, variable: usize) {
        if slot == self.of_slot.len() {
            self.of_slot.push(NONE);
        }
        self.displaced[variable] = std::mem::replace(&mut self.of_slot[slot], variable as u32);
    }
}
