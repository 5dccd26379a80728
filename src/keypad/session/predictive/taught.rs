//! The words that the user picked or spelled, with the counts that would offer them sooner.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::segment::Segment;
use crate::keypad::lexicon::{Candidate, Word};

#[derive(Default)]
pub struct Taught {
    counts: IndexMap<String, u64, RandomState>,
    /// The picks that can still be deleted, in the order of their segments.
    picks: Vec<Pick>,
    pub is_paused: bool,
}

struct Pick {
    segment: usize,
    word: String,
    count: u64,
}

impl Taught {
    /// Notes a word that was picked, though it was `counts_behind` the one offered first.
    pub fn note_pick(&mut self, segment: usize, word: &Candidate, counts_behind: f64) {
        self.picks.push(Pick {
            segment,
            word: word.shown.to_string(),
            count: (counts_behind as u64).saturating_add(1),
        });
    }

    /// Takes back the picks of the segments from `first` on.
    pub fn unlearn_from(&mut self, first: usize) {
        while self.picks.pop_if(|pick| pick.segment >= first).is_some() {}
    }

    /// Keeps the picks, and the spelled words among segments that can no longer be deleted.
    pub fn keep(&mut self, segments: &[Segment]) {
        if self.is_paused {
            return self.picks.clear();
        }
        for pick in self.picks.drain(..) {
            let count = self.counts.entry(pick.word).or_default();
            *count = pick.count.max(*count);
        }
        for segment in segments {
            if let Segment::Spelled(word) = segment {
                *self.counts.entry(word.own_text()).or_default() += 1;
            }
        }
    }

    pub fn forget(&mut self, is_forgotten: impl Fn(&str) -> bool) {
        self.counts.retain(|word, _| !is_forgotten(word));
    }

    pub fn words(&self) -> Vec<Word<'_>> {
        let counts = self.counts.iter();
        counts
            .map(|(text, &count)| Word {
                text,
                count: Some(count),
            })
            .collect()
    }
}
