//! How a table learns, unlearns what is deleted, and is saved and restored.
//!
//! A word counts as soon as it is accepted, so that the rest of its message gains from it. Until the message ends,
//! a journal notes which segment taught what, so that deleting the segment takes that back.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::{CandidateId, CandidateTable, GroupId};
use crate::keypad::input::KeyId;
use crate::keypad::lexicon::candidate::{Candidate, Origin};
use crate::keypad::lexicon::learned::{Learned, LearnedWord};
use crate::keypad::lexicon::learned_index::LearnedIndex;
use crate::keypad::lexicon::pairs::{Pair, Pairs};

#[derive(Default)]
pub struct Learning {
    index: LearnedIndex,
    pairs: Pairs,
    hidden: IndexSet<String, RandomState>,
    /// The sum of all words' uses.
    uses: u64,
    /// The `last_use` of the word that was learned last.
    clock: u32,
    journal: Vec<Lesson>,
    /// No lesson of the journal is of this segment or a later one.
    journal_end: usize,
    /// What was restored and is of no use on this layout. It is saved again as it is.
    unused: Learned,
}

struct Lesson {
    segment: usize,
    change: Change,
}

enum Change {
    Use {
        group: GroupId,
        id: CandidateId,
        earlier_use: u32,
    },
    Pair(Box<Pair>),
}

impl CandidateTable<'_> {
    pub fn pairs(&self) -> &Pairs {
        &self.learning.pairs
    }

    /// How many uses of words it has learned.
    pub fn uses(&self) -> u64 {
        self.learning.uses
    }

    pub fn is_hidden(&self, word: &Candidate) -> bool {
        let hidden = &self.learning.hidden;
        !hidden.is_empty() && hidden.contains(&self.dictionary.folded(&word.shown))
    }

    /// Removes the hidden words among the candidates from `first` on.
    #[inline]
    pub(super) fn drop_hidden(&mut self, first: usize) {
        if !self.learning.hidden.is_empty() {
            let mut words = self.candidates.split_off(first);
            words.retain(|word| !self.is_hidden(word));
            self.candidates.append(&mut words);
        }
    }

    /// The `most` most frequent words that have been learned, and that `keys` start but don't finish.
    pub fn learned_completions(&mut self, keys: &[KeyId], most: usize) -> Vec<CandidateId> {
        self.learning
            .index
            .index(&mut self.candidates, self.dictionary);
        let is_longer = |id| keys.is_empty() || self.dictionary.is_longer(self.get(id), keys);
        self.learning
            .index
            .starting(keys, self.layout(), most, is_longer)
    }

    /// Adds 1 to a word's count, and makes it the first of those with its new count.
    #[inline]
    pub fn learn(&mut self, group: GroupId, id: CandidateId, segment: usize) {
        let earlier_use = self.get(id).usage.last_use;
        self.add_uses(group, id, 1);
        self.note(
            segment,
            Change::Use {
                group,
                id,
                earlier_use,
            },
        );
    }

    /// Makes a word a candidate of its keys, even if it was hidden, and learns it.
    pub fn learn_spelling(&mut self, text: &str, segment: usize) {
        let groups = self.groups_of(text);
        let folded = self.dictionary.folded(text);
        let was_hidden = self.learning.hidden.shift_remove(&folded);
        for group in groups {
            if was_hidden {
                self.bring_back(group, &folded);
            }
            let id = self.find_or_add(group, text);
            self.learn(group, id, segment);
        }
    }

    /// Gives a group the dictionary's candidates of a word that was hidden.
    fn bring_back(&mut self, group: GroupId, folded: &str) {
        let mut words = Vec::new();
        self.dictionary
            .look_up(self.keys(group), Some(&self.session_words), &mut words);
        words.retain(|word| self.dictionary.folded(&word.shown) == folded);
        for word in words {
            self.add_to(group, word);
        }
    }

    pub fn learn_pair(&mut self, pair: Pair, segment: usize) {
        self.add_pair(pair.clone());
        self.note(segment, Change::Pair(Box::new(pair)));
    }

    /// Adds a pair that no segment taught.
    pub fn add_pair(&mut self, pair: Pair) {
        self.learning.pairs.add(pair);
    }

    /// Takes back what the segments from `first` on have taught.
    pub fn unlearn_from(&mut self, first: usize) {
        if first >= self.learning.journal_end {
            return;
        }
        self.learning.journal_end = first;
        let journal = &mut self.learning.journal;
        let lessons: Vec<Lesson> = journal
            .extract_if(.., |lesson| lesson.segment >= first)
            .collect();
        for lesson in lessons.into_iter().rev() {
            match lesson.change {
                Change::Use {
                    group,
                    id,
                    earlier_use,
                } => self.remove_use(group, id, earlier_use),
                Change::Pair(pair) => self.learning.pairs.subtract(&pair),
            }
        }
    }

    /// Keeps for good what the segments have taught.
    pub fn close_journal(&mut self) {
        self.learning.journal.clear();
        self.learning.journal_end = 0;
    }

    /// All that it has learned or been given.
    pub fn learned(&self) -> Learned {
        let mut used: Vec<&Candidate> = self
            .candidates
            .iter()
            .filter(|word| word.usage.uses > 0)
            .collect();
        used.sort_by_key(|word| std::cmp::Reverse(word.usage.last_use));
        // A word has a candidate for each way of typing it.
        let mut counts: IndexMap<[&str; 2], u32, RandomState> = IndexMap::default();
        for word in used {
            let count = counts.entry([&word.shown, word.typed()]).or_default();
            *count = word.usage.uses.max(*count);
        }
        let mut learned = self.learning.unused.clone();
        for ([word, typed], count) in counts.into_iter().rev() {
            learned.words.push(LearnedWord {
                word: word.into(),
                typed: (typed != word).then(|| typed.into()),
                count,
            });
        }
        learned.pairs = self.learning.pairs.all();
        learned.hidden = self.learning.hidden.iter().cloned().collect();
        learned
    }

    /// Replaces all that it has learned. No group or candidate from before is valid afterwards.
    pub fn restore(&mut self, learned: &Learned) {
        self.groups.clear();
        self.by_keys.clear();
        self.keys.clear();
        self.order.clear();
        self.candidates.clear();
        self.extras.clear();
        self.phrases = Default::default();
        self.learning = Learning::default();

        let hidden = learned.hidden.iter();
        self.learning.hidden = hidden.map(|word| self.dictionary.folded(word)).collect();
        self.learning.unused.layouts = learned.layouts.clone();
        for pair in &learned.pairs {
            self.add_pair(pair.clone());
        }
        for word in learned.words.iter().filter(|word| word.count > 0) {
            if !self.restore_word(word) {
                self.learning.unused.words.push(word.clone());
            }
        }
    }

    /// Says whether this layout can offer the word.
    fn restore_word(&mut self, word: &LearnedWord) -> bool {
        if self
            .learning
            .hidden
            .contains(&self.dictionary.folded(&word.word))
        {
            return false;
        }
        let mut is_offered = false;
        for group in self.groups_of(word.typed.as_ref().unwrap_or(&word.word)) {
            let id = match word.typed {
                Some(_) => self.find_in(group, &word.word),
                None => Some(self.find_or_add(group, &word.word)),
            };
            if let Some(id) = id {
                self.add_uses(group, id, word.count);
                is_offered = true;
            }
        }
        is_offered
    }

    /// The groups of a word's keys, with and without its optional letters.
    fn groups_of(&mut self, typed: &str) -> Vec<GroupId> {
        let mut ways = Vec::from_iter(self.layout().required_keys(typed));
        ways.extend(self.layout().all_keys(typed));
        ways.retain(|keys| !keys.is_empty());
        ways.dedup();
        ways.iter().map(|keys| self.group(keys)).collect()
    }

    fn find_or_add(&mut self, group: GroupId, text: &str) -> CandidateId {
        let word = Candidate::unlisted(text, Origin::Spelled);
        self.find_in(group, &word.shown).unwrap_or_else(|| {
            self.forget_extras();
            self.add_to(group, word)
        })
    }

    /// A spelled word may lend its start to any shorter keys.
    fn forget_extras(&mut self) {
        if !self.extras.is_empty() {
            self.extras = Default::default();
        }
    }

    #[inline]
    fn note(&mut self, segment: usize, change: Change) {
        self.learning.journal.push(Lesson { segment, change });
        self.learning.journal_end = self.learning.journal_end.max(segment + 1);
    }

    /// The word passes only those that stood before it, so this costs no more than the presses that picked it.
    #[inline]
    fn add_uses(&mut self, group: GroupId, id: CandidateId, uses: u32) {
        self.learning.uses += u64::from(uses);
        self.learning.clock = self.learning.clock.saturating_add(1);
        let word = &mut self.candidates[id as usize];
        word.usage.listed += f64::from(uses);
        word.usage.uses = word.usage.uses.saturating_add(uses);
        word.usage.last_use = self.learning.clock;
        self.learning.index.note(id, word);

        let weight = self.get(id).weight();
        let ranked = self.ranked(group);
        let from = ranked.iter().position(|&other| other == id).unwrap_or(0);
        let to = ranked[..from].partition_point(|&other| self.get(other).weight() > weight);
        let range = self.groups[group as usize].order.clone();
        self.order[range][to..=from].rotate_right(1);
    }

    fn remove_use(&mut self, group: GroupId, id: CandidateId, earlier_use: u32) {
        self.learning.uses -= 1;
        let word = &mut self.candidates[id as usize];
        word.usage.listed -= 1.0;
        word.usage.uses -= 1;
        word.usage.last_use = earlier_use;
        self.learning.index.note(id, word);
        if word.usage.origin == Origin::Spelled && word.usage.uses == 0 {
            self.forget_extras();
            return self.remove_from(group, id);
        }

        // The ids of a group are in the dictionary's order.
        let range = self.groups[group as usize].order.clone();
        self.order[range].sort_by(|&a, &b| {
            let [first, second] = [a, b].map(|id| &self.candidates[id as usize]);
            let by_weight = second.weight().total_cmp(&first.weight());
            let by_recency = second.usage.last_use.cmp(&first.usage.last_use);
            by_weight.then(by_recency).then(a.cmp(&b))
        });
    }
}
