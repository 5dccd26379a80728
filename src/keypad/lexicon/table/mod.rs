//! The candidates of each key sequence that a session has met, in the order that it has learned.

mod extras;
mod learning;

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

pub use self::extras::PhraseWord;
use self::extras::{Extra, Phrases};
use self::learning::Learning;
use super::candidate::Candidate;
use super::dictionary::Dictionary;
use super::source::SessionWords;
use super::word_list::Word;
use crate::keypad::input::{KeyId, Layout};

/// The index of a key sequence, and so of the candidates that share it.
pub type GroupId = u32;
pub type CandidateId = u32;

/// The completions of up to this many keys are cached.
const CACHED_KEY_LIMIT: usize = 2;

pub struct CandidateTable<'a> {
    dictionary: &'a Dictionary,
    session_words: SessionWords<'a>,
    groups: Vec<Group>,
    /// The groups, by the hash of their keys.
    by_keys: HashTable<GroupId>,
    hasher: RandomState,
    /// The groups' keys, end to end, which saves an allocation for each.
    keys: Vec<KeyId>,
    /// The groups' candidates, end to end, each group's most frequent first.
    order: Vec<CandidateId>,
    candidates: Vec<Candidate<'a>>,
    /// The candidates that are no words of their group, from when they are first asked for.
    extras: HashMap<(GroupId, Extra), Range<CandidateId>>,
    phrases: Phrases,
    learning: Learning,
    /// The most presses that a word of the dictionary or the session takes.
    longest_word: OnceCell<usize>,
    /// The completions of short key sequences, which are many and often asked for.
    completions: HashMap<(Vec<KeyId>, usize), Arc<[Candidate<'a>]>>,
}

/// A group's ranges of `keys` and of `order`.
struct Group {
    hash: u64,
    keys: Range<usize>,
    order: Range<usize>,
    /// How many unused places of `order` follow its own.
    room: u32,
}

impl<'a> CandidateTable<'a> {
    pub fn new(dictionary: &'a Dictionary, words: &'a [Word<'a>]) -> Self {
        Self {
            dictionary,
            session_words: SessionWords::new(words, dictionary.layout()),
            groups: Vec::new(),
            by_keys: HashTable::new(),
            hasher: RandomState::default(),
            keys: Vec::new(),
            order: Vec::new(),
            candidates: Vec::new(),
            extras: HashMap::default(),
            phrases: Phrases::default(),
            learning: Learning::default(),
            longest_word: OnceCell::new(),
            completions: HashMap::default(),
        }
    }

    pub fn dictionary(&self) -> &'a Dictionary {
        self.dictionary
    }

    pub fn layout(&self) -> &'a Layout {
        self.dictionary.layout()
    }

    /// The most presses that a word takes, spelled ones aside.
    pub fn longest_word(&self) -> usize {
        *self.longest_word.get_or_init(|| {
            let words = self
                .dictionary
                .typed_words()
                .chain(self.session_words.texts());
            let presses = words.filter_map(|word| self.layout().all_keys(word));
            presses.map(|keys| keys.len()).max().unwrap_or(0)
        })
    }

    /// The group of `keys`, which is looked up in the dictionary the first time.
    #[inline]
    pub fn group(&mut self, keys: &[KeyId]) -> GroupId {
        let hash = self.hasher.hash_one(keys);
        match self.by_keys.find(hash, |&group| self.keys(group) == keys) {
            Some(&group) => group,
            None => self.add_group(keys, hash),
        }
    }

    fn add_group(&mut self, keys: &[KeyId], hash: u64) -> GroupId {
        let first_key = self.keys.len();
        self.keys.extend_from_slice(keys);

        let first = self.candidates.len();
        let session_words = Some(&self.session_words);
        self.dictionary
            .look_up(keys, session_words, &mut self.candidates);
        self.drop_hidden(first);
        let end = self.candidates.len();
        let first_place = self.order.len();
        self.order.extend(first as CandidateId..end as CandidateId);

        let id = self.groups.len() as GroupId;
        self.groups.push(Group {
            hash,
            keys: first_key..self.keys.len(),
            order: first_place..self.order.len(),
            room: 0,
        });
        self.by_keys
            .insert_unique(hash, id, |&group| self.groups[group as usize].hash);
        id
    }

    pub fn keys(&self, group: GroupId) -> &[KeyId] {
        &self.keys[self.groups[group as usize].keys.clone()]
    }

    /// A group's candidates, the most frequent first.
    pub fn ranked(&self, group: GroupId) -> &[CandidateId] {
        &self.order[self.groups[group as usize].order.clone()]
    }

    pub fn most_frequent(&self, group: GroupId) -> Option<CandidateId> {
        self.ranked(group).first().copied()
    }

    pub fn get(&self, id: CandidateId) -> &Candidate<'a> {
        &self.candidates[id as usize]
    }

    /// The dictionary's `most` most frequent words that `keys` start but don't finish.
    pub fn completions(&mut self, keys: &[KeyId], most: usize) -> Arc<[Candidate<'a>]> {
        let find = || {
            self.dictionary
                .completions(keys, &self.session_words, most)
                .into()
        };
        if keys.len() > CACHED_KEY_LIMIT {
            return find();
        }
        self.completions
            .entry((keys.to_vec(), most))
            .or_insert_with(find)
            .clone()
    }

    /// The group of a word's own keys, and its candidate there.
    pub fn find(&mut self, word: &Candidate) -> Option<(GroupId, CandidateId)> {
        let group = self.group(&self.layout().required_keys(word.typed())?);
        Some((group, self.find_in(group, &word.shown)?))
    }

    fn find_in(&self, group: GroupId, shown: &str) -> Option<CandidateId> {
        self.ranked(group)
            .iter()
            .copied()
            .find(|&id| self.get(id).shown == shown)
    }

    /// Adds a last candidate. A full group moves to the end of `order`, with room to double.
    fn add_to(&mut self, group: GroupId, word: Candidate<'a>) -> CandidateId {
        let id = self.candidates.len() as CandidateId;
        self.candidates.push(word);
        let group = &mut self.groups[group as usize];
        if group.room == 0 {
            let first_place = self.order.len();
            self.order.extend_from_within(group.order.clone());
            group.order = first_place..self.order.len();
            group.room = group.order.len() as u32 + 1;
            self.order.resize(group.order.end + group.room as usize, 0);
        }
        self.order[group.order.end] = id;
        group.order.end += 1;
        group.room -= 1;
        id
    }

    /// Takes a candidate out of its group. Its id stays valid.
    fn remove_from(&mut self, group: GroupId, id: CandidateId) {
        let group = &mut self.groups[group as usize];
        let ranked = &mut self.order[group.order.clone()];
        if let Some(place) = ranked.iter().position(|&other| other == id) {
            ranked[place..].rotate_left(1);
            group.order.end -= 1;
            group.room += 1;
        }
    }
}
