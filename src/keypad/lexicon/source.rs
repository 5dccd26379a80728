//! The places that words come from. Each answers a `Query` with candidates, in no order.

use std::f32::consts::LOG2_10;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::candidate::{Candidate, Usage};
use super::key_index::KeyIndex;
use super::spelling::{Spelling, Spellings};
use super::word_list::{Word, WordList};
use crate::error::Error;
use crate::keypad::input::{Extent, KeyId, Layout};
use crate::model::{NgramModel, WordId};

/// Which words are wanted.
pub struct Query<'a> {
    pub layout: &'a Layout,
    pub keys: &'a [KeyId],
    pub extent: Extent,
}

impl Query<'_> {
    #[inline]
    fn accepts(&self, spelling: Spelling) -> bool {
        self.layout.types(spelling.typed, self.keys, self.extent)
    }

    /// Visits the numbers of the words that may fit, of the `count` that `index` has.
    #[inline]
    fn search(&self, index: &KeyIndex, count: usize, visit: impl FnMut(usize)) {
        match self.extent {
            Extent::Whole => index.find(self.keys, visit),
            Extent::Prefix => (0..count).for_each(visit),
        }
    }
}

/// How the counts of one list become weights.
#[derive(Clone, Copy)]
pub struct Weighting {
    /// What the counts are multiplied by.
    pub scale: f64,
    /// The count of a word that has none.
    pub default_count: f64,
    /// How many words the earlier lists have.
    pub first_place: usize,
}

impl Weighting {
    #[inline]
    fn usage(self, number: usize, count: Option<f64>) -> Usage {
        let place = (self.first_place + number) as u32;
        Usage {
            listed: count.unwrap_or(self.default_count) * self.scale,
            uncounted_place: if count.is_none() { Some(place) } else { None },
            ..Usage::default()
        }
    }
}

/// The words of a list that a config names.
#[derive(Debug)]
pub struct ListedWords {
    entries: Entries,
    index: KeyIndex,
    pub warning: Option<Error>,
}

/// The words of a list, before they are indexed.
#[derive(Debug, Default)]
pub struct Entries {
    spellings: Spellings,
    counts: Vec<Option<f64>>,
}

impl Entries {
    #[inline]
    pub fn push(&mut self, spelling: Spelling, count: Option<f64>) {
        self.spellings.push(spelling);
        self.counts.push(count);
    }

    pub fn indexed(self, layout: &Layout) -> ListedWords {
        let typed = |number| self.spellings.get(number).typed;
        ListedWords {
            index: KeyIndex::new(layout, self.counts.len(), typed),
            entries: self,
            warning: None,
        }
    }
}

impl ListedWords {
    pub fn new(list: &WordList, layout: &Layout) -> Self {
        let mut entries = Entries::default();
        for entry in &list.entries {
            entries.push(Spelling::plain(&entry.word), entry.count());
        }
        Self {
            warning: list.warning.clone(),
            ..entries.indexed(layout)
        }
    }

    pub fn spellings(&self) -> impl Iterator<Item = Spelling<'_>> {
        (0..self.counts().len()).map(|number| self.spelling(number))
    }

    /// Each word's count.
    pub fn counts(&self) -> &[Option<f64>] {
        &self.entries.counts
    }

    /// The numbers of the words that the layout can't type, in order.
    pub fn untypable(&self) -> &[usize] {
        self.index.untypable()
    }

    pub fn spelling(&self, number: usize) -> Spelling<'_> {
        self.entries.spellings.get(number)
    }

    pub fn find<'a>(&'a self, query: &Query, weighting: Weighting, found: &mut Vec<Candidate<'a>>) {
        query.search(&self.index, self.counts().len(), |number| {
            let spelling = self.spelling(number);
            if query.accepts(spelling) {
                let usage = weighting.usage(number, self.counts()[number]);
                found.push(Candidate::new(spelling, usage));
            }
        });
    }
}

/// The words that an input adds for one session. They are not copied.
pub struct SessionWords<'a> {
    words: &'a [Word<'a>],
    index: KeyIndex,
}

impl<'a> SessionWords<'a> {
    pub fn new(words: &'a [Word<'a>], layout: &Layout) -> Self {
        let index = KeyIndex::new(layout, words.len(), |number| words[number].text);
        Self { words, index }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| word.text)
    }

    #[inline]
    pub fn find(&self, query: &Query, weighting: Weighting, found: &mut Vec<Candidate<'a>>) {
        query.search(&self.index, self.words.len(), |number| {
            let word = self.words[number];
            let spelling = Spelling::plain(word.text);
            if query.accepts(spelling) {
                let count = word.count.map(|count| count as f64);
                found.push(Candidate::new(spelling, weighting.usage(number, count)));
            }
        });
    }
}

/// A model's words. Those that start on one key are indexed when that key first starts a word.
#[derive(Debug)]
pub struct Vocabulary {
    model: NgramModel,
    /// Whether its ids are those of the context. If not, its words weigh as a list's do.
    gives_context: bool,
    by_first_key: Vec<OnceLock<Shard>>,
    /// The words whose case a `spellings_only` list corrects.
    pub respellings: HashMap<WordId, String>,
}

/// The words of a model that may start on one key.
#[derive(Debug)]
struct Shard {
    ids: Vec<WordId>,
    index: KeyIndex,
}

impl Vocabulary {
    pub fn new(model: NgramModel, gives_context: bool, layout: &Layout) -> Self {
        let by_first_key = layout.keys().iter().map(|_| OnceLock::new()).collect();
        Self {
            model,
            gives_context,
            by_first_key,
            respellings: HashMap::default(),
        }
    }

    pub fn model(&self) -> &NgramModel {
        &self.model
    }

    /// `unit` is the probability that one count stands for.
    pub fn find<'a>(&'a self, query: &Query, unit: f64, found: &mut Vec<Candidate<'a>>) {
        let mut offer = |id| {
            let spelling = Spelling::plain(
                self.respellings
                    .get(&id)
                    .map_or(self.model.word(id), String::as_str),
            );
            if query.accepts(spelling) {
                found.push(Candidate::new(spelling, self.usage(id, unit)));
            }
        };
        let Some(&first_key) = query.keys.first() else {
            return self.model.ids().for_each(offer);
        };
        let slot = &self.by_first_key[usize::from(first_key)];
        let shard = slot.get_or_init(|| self.shard(first_key, query.layout));
        query.search(&shard.index, shard.ids.len(), |number| {
            offer(shard.ids[number])
        });
    }

    fn usage(&self, id: WordId, unit: f64) -> Usage {
        let probability = f64::from(self.model.unigram(id) * LOG2_10).exp2();
        let weight = probability / unit;
        let mut usage = Usage::default();
        if self.gives_context {
            usage.id = Some(id);
            usage.modelled = weight as f32;
        } else {
            usage.listed = weight;
        }
        usage
    }

    fn shard(&self, key: KeyId, layout: &Layout) -> Shard {
        let mut ids = Vec::new();
        for (initial, run) in self.model.initials() {
            let letter = layout.first_part(initial);
            if letter.is_some_and(|letter| letter.is_optional || letter.key == Some(key)) {
                ids.extend(run);
            }
        }
        let index = KeyIndex::new(layout, ids.len(), |number| self.model.word(ids[number]));
        Shard { ids, index }
    }
}
