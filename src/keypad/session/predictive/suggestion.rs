//! The words that `complete` offers: longer ones for the presses so far or, with none, the next word.

use foldhash::HashSet;

use super::composition::Composition;
use super::preedit::Preedit;
use super::segment::TypedWord;
use crate::keypad::decode::Scorer;
use crate::keypad::input::{KeyId, Shifts};
use crate::keypad::lexicon::{Candidate, CandidateId, CandidateTable};

/// How many of the most frequent words that fit are ranked by context.
const RANKED_BY_CONTEXT: usize = 3_000;

/// How many suggestions `next` goes through, once one is taken.
pub const SUGGESTION_LIMIT: usize = 12;

pub struct Suggestions<'a> {
    /// The end of the preedit, less the stem.
    pub preedit: Preedit<'a>,
    pub stem: Stem,
    /// The likeliest first.
    pub words: Vec<Candidate<'a>>,
}

/// The presses of the word that a suggestion would replace.
#[derive(Clone, Default)]
pub struct Stem {
    pub keys: Vec<KeyId>,
    pub shifts: Shifts,
}

impl Stem {
    /// Ends the composition, and takes the word that is being typed off the preedit, if one is.
    pub fn detach(
        preedit: &mut Preedit,
        composition: &mut Composition,
        is_selecting: bool,
        table: &mut CandidateTable,
    ) -> Self {
        let is_typing = !composition.is_empty() || (is_selecting && !preedit.is_space_due());
        composition.move_into(preedit, table);
        if is_typing && let Some(word) = preedit.last_word() {
            preedit.pop();
            return Self {
                keys: table.keys(word.group).to_vec(),
                shifts: word.shifts,
            };
        }
        preedit.request_space();
        preedit.detect_elision(table);
        let mut shifts = Shifts::starting(preedit.next_case());
        composition.give_shifts(&mut shifts);
        Self {
            keys: Vec::new(),
            shifts,
        }
    }

    /// The `most` likeliest words for it, after `preedit`.
    ///
    /// If only some candidates are `wanted`, the search ends, with no words, once they all rank too low.
    pub fn suggestions<'a>(
        &self,
        preedit: &mut Preedit,
        table: &mut CandidateTable<'a>,
        most: usize,
        wanted: &[CandidateId],
    ) -> Vec<Candidate<'a>> {
        let uses_context = preedit.settings().uses_context();
        let common = table.completions(&self.keys, most.max(RANKED_BY_CONTEXT));
        let learned = table.learned_completions(&self.keys, most.max(RANKED_BY_CONTEXT));
        if common.is_empty() && learned.is_empty() {
            return Vec::new();
        }
        preedit.choose_words(None, table);
        let context = preedit.context_of_next(table);
        let scorer = Scorer::new(table);
        let score = |word: &Candidate| {
            if uses_context {
                scorer.predict(context, word).score.into()
            } else {
                word.weight()
            }
        };

        let wanted_score = wanted
            .iter()
            .map(|&id| score(table.get(id)))
            .reduce(f64::max);

        // Of equals the earlier wins. A word that was learned is at least as likely as the dictionary's copy of it.
        let words = learned.iter().map(|&id| table.get(id)).chain(common.iter());
        let mut best: Vec<(f64, &Candidate)> = Vec::new();
        let cases = table.layout().cases();
        let mut seen = HashSet::default();
        for word in words {
            let score = score(word);
            let ranks_too_low =
                best.len() == most && best.last().is_none_or(|&(last, _)| last >= score);
            if !ranks_too_low
                && !table.is_hidden(word)
                && seen.insert(cases.apply(&word.shown, self.shifts))
            {
                let place = best.partition_point(|&(rival, _)| rival >= score);
                best.insert(place, (score, word));
                best.truncate(most);
                if best.len() == most
                    && wanted_score.is_some_and(|wanted| best[most - 1].0 > wanted)
                {
                    return Vec::new();
                }
            }
        }
        best.into_iter().map(|(_, word)| word.clone()).collect()
    }

    /// A suggestion, as if it had been typed in full.
    pub fn completed(
        &self,
        suggestion: &Candidate,
        table: &mut CandidateTable,
    ) -> Option<TypedWord> {
        let (group, id) = table.find(suggestion)?;
        Some(TypedWord {
            group,
            shown: Some(id),
            shifts: self.shifts,
            excess: 0,
        })
    }
}
