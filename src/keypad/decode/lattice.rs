//! The likeliest sentence: a Viterbi search over the words' candidates, under a language model.

use std::ops::Range;

use super::scorer::{Scorer, Step, WordContext};
use crate::keypad::lexicon::{CandidateId, CandidateTable, Followers, GroupId};
use crate::model::{History, WordId};

/// Only this many of a word's most frequent candidates are ranked by context.
pub const CANDIDATE_LIMIT: usize = 24;
/// A path that is less likely than the best by this many powers of ten is dropped.
const BEAM: f32 = 4.0;
/// Few columns have more hypotheses than this.
const USUAL_COLUMN: usize = 8;

/// What stands at one place of a sentence.
#[derive(Clone, Copy)]
pub enum Observation {
    /// A word that has candidates.
    Word(GroupId),
    /// A word that the user has chosen.
    Chosen(CandidateId),
    /// A word that the dictionary lacks, with those that have been picked after it.
    Unknown(Option<Followers>),
    SentenceEnd,
    /// A mark that the model has as a word, with a word right after it: the dot of `.com`.
    MarkBeforeWord {
        mark: WordId,
        ends_sentence: bool,
    },
}

impl Observation {
    /// What it does to a path, if no candidate is chosen for it.
    pub fn step(self, context: WordContext, table: &CandidateTable, scorer: &Scorer) -> Step {
        let unknown = |followers| Step {
            score: 0.0,
            context: WordContext {
                history: History::NONE,
                followers,
            },
        };
        match self {
            Self::Word(_) => unknown(None),
            Self::Unknown(followers) => unknown(followers),
            Self::Chosen(id) => scorer.advance(context, table.get(id)),
            Self::SentenceEnd => Step {
                score: scorer.sentence_end(context),
                context: scorer.sentence_start(),
            },
            Self::MarkBeforeWord {
                mark,
                ends_sentence,
            } => Step {
                score: if ends_sentence {
                    scorer.sentence_end(context)
                } else {
                    0.0
                },
                context: scorer.context_of(mark),
            },
        }
    }
}

/// The end of a path.
#[derive(Clone, Copy)]
struct Hypothesis {
    score: f32,
    context: WordContext,
    word: Option<CandidateId>,
    previous: usize,
}

/// The paths through one message, in a column for each observation.
pub struct Lattice {
    hypotheses: Vec<Hypothesis>,
    last_column: Range<usize>,
}

impl Lattice {
    /// Starts in `context`, with room for some `observations`.
    pub fn new(context: WordContext, observations: usize) -> Self {
        let mut hypotheses = Vec::with_capacity(USUAL_COLUMN * (1 + observations));
        hypotheses.push(Hypothesis {
            score: 0.0,
            context,
            word: None,
            previous: 0,
        });
        Self {
            hypotheses,
            last_column: 0..1,
        }
    }

    /// Adds a column.
    pub fn observe(&mut self, observation: Observation, table: &CandidateTable, scorer: &Scorer) {
        // Scores are kept relative to the best, so that a long message loses no precision.
        let best = self.hypotheses[self.best()].score;
        for previous in self.last_column.clone() {
            let Hypothesis { score, context, .. } = self.hypotheses[previous];
            if score < best - BEAM {
                continue;
            }
            let extended = |word, step: Step| Hypothesis {
                score: score - best + step.score,
                context: step.context,
                word,
                previous,
            };
            if let Observation::Word(group) = observation {
                for &id in table.ranked(group).iter().take(CANDIDATE_LIMIT) {
                    self.add(extended(Some(id), scorer.advance(context, table.get(id))));
                }
            } else {
                self.add(extended(None, observation.step(context, table, scorer)));
            }
        }
        self.last_column = self.last_column.end..self.hypotheses.len();
    }

    /// The candidate of each `Observation::Word` on the likeliest path, the last one first.
    pub fn best_path(&self) -> impl Iterator<Item = CandidateId> {
        let before = |&at: &usize| match at {
            0 => None,
            _ => Some(self.hypotheses[at].previous),
        };
        let path = std::iter::successors(Some(self.best()), before);
        path.filter_map(|at| self.hypotheses[at].word)
    }

    /// The first of the last column's best, so that a tie goes to the more frequent word.
    fn best(&self) -> usize {
        let mut best = self.last_column.start;
        for at in self.last_column.clone() {
            if self.hypotheses[at].score > self.hypotheses[best].score {
                best = at;
            }
        }
        best
    }

    /// Adds a hypothesis to the new column, unless a better one has the same future.
    #[inline]
    fn add(&mut self, new: Hypothesis) {
        let column = &mut self.hypotheses[self.last_column.end..];
        let state = new.context.history.state();
        match column
            .iter_mut()
            .find(|old| old.context.history.state() == state)
        {
            Some(old) if new.score > old.score => *old = new,
            Some(_) => {}
            None => self.hypotheses.push(new),
        }
    }
}
