//! A trigram model with back-off, in a form that is used in place.
//!
//! The words are stored in order, and know nothing of any layout. Bigrams and trigrams are stored as 16-bit
//! fingerprints in hash buckets: a look-up is one cache miss, an n-gram takes about four bytes, and about
//! one look-up in 8,000 finds an n-gram that is not there, which only nudges a ranking.

use std::borrow::Cow;
use std::ops::Range;

use super::format::{
    self, BOUNDARY, CHECKED_FROM, HEADER, MAGIC, PACKED_VERSION, VERSION, WORD_RECORD, u32_at,
};
use super::language_model::{History, LanguageModel, Prediction, WordId};
use super::packed::unpack;
use super::table::{BigramTable, TrigramTable};
use crate::error::{Error, Result};

/// Both halves of the state of `History::NONE`.
const NO_WORD: WordId = WordId::MAX;

#[derive(Debug)]
pub struct NgramModel {
    bytes: Cow<'static, [u8]>,
    word_count: usize,
    /// Where the words' text starts in `bytes`.
    text_start: usize,
    bigrams: BigramTable,
    trigrams: TrigramTable,
}

/// The history of a word and the one before it, which is `NO_WORD` unless they are a known bigram.
fn history_after(older: WordId, last: WordId, backoffs: [f32; 2]) -> History {
    let mut history = History::new(u64::from(older) << 32 | u64::from(last));
    history.backoffs = backoffs;
    history
}

impl NgramModel {
    /// Whether a file is a model, or what is left of one.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Opens a model. The checksum of a file is verified; that of an embedded model is left to the tests.
    pub fn new(bytes: Cow<'static, [u8]>) -> Result<Self> {
        if !Self::is_one(&bytes) {
            return Err(Error::config(
                "this is not a model that `textmill train` made",
            ));
        }
        let damaged =
            || Error::config("this model is cut short or damaged: its size or checksum is wrong");
        if u32_at(&bytes, MAGIC.len()) == PACKED_VERSION as usize {
            let contents = unpack(&bytes).ok_or_else(damaged)?;
            return Self::new(contents.to_bytes().into());
        }
        let field = |number: usize| u32_at(&bytes, MAGIC.len() + 4 * number);
        let [version, checksum, word_count, text_bytes, bigrams, trigrams] =
            std::array::from_fn(field);
        if version != VERSION as usize && bytes.len() >= HEADER {
            let message = format!(
                "this model is of version {version}, and this textmill reads versions {VERSION} and {PACKED_VERSION}"
            );
            return Err(Error::config(message));
        }
        let text_start = HEADER + word_count * WORD_RECORD;
        let bigrams = BigramTable::at(text_start + text_bytes, bigrams);
        let trigrams = TrigramTable::at(bigrams.end(), trigrams);
        let is_whole = word_count > 0 && trigrams.end() == bytes.len();
        let is_embedded = matches!(bytes, Cow::Borrowed(_));
        let has_its_checksum = || crc32fast::hash(&bytes[CHECKED_FROM..]) as usize == checksum;
        if !(is_whole && (is_embedded || has_its_checksum())) {
            return Err(damaged());
        }
        Ok(Self {
            bytes,
            word_count,
            text_start,
            bigrams,
            trigrams,
        })
    }

    /// All words but the sentence boundary.
    pub fn ids(&self) -> Range<WordId> {
        BOUNDARY + 1..self.word_count as WordId
    }

    fn record(&self, id: WordId) -> usize {
        HEADER + id as usize * WORD_RECORD
    }

    /// The text of one of [`NgramModel::ids`].
    pub fn word(&self, id: WordId) -> &str {
        let start = self.text_start + u32_at(&self.bytes, self.record(id - 1));
        let end = self.text_start + u32_at(&self.bytes, self.record(id));
        let bytes = self.bytes.get(start..end).unwrap_or_default();
        str::from_utf8(bytes).unwrap_or_default()
    }

    /// The runs of words that start with the same character.
    pub fn initials(&self) -> impl Iterator<Item = (char, Range<WordId>)> {
        let mut rest = self.ids();
        std::iter::from_fn(move || {
            let start = rest.next()?;
            let initial = self.word(start).chars().next().unwrap_or_default();
            rest.start = self.partition_point(rest.clone(), |word| word.starts_with(initial));
            Some((initial, start..rest.start))
        })
    }

    /// The first of `ids` whose word is not `is_before`, by binary search.
    fn partition_point(&self, mut ids: Range<WordId>, is_before: impl Fn(&str) -> bool) -> WordId {
        while !ids.is_empty() {
            let middle = ids.start.midpoint(ids.end);
            if is_before(self.word(middle)) {
                ids.start = middle + 1;
            } else {
                ids.end = middle;
            }
        }
        ids.start
    }

    /// The logarithm of a word's probability, with no history.
    pub fn unigram(&self, id: WordId) -> f32 {
        format::probability(self.bytes[self.record(id) + 4])
    }

    fn backoff(&self, id: WordId) -> f32 {
        format::backoff(self.bytes[self.record(id) + 5])
    }
}

impl LanguageModel for NgramModel {
    fn word_id(&self, word: &str) -> Option<WordId> {
        let id = self.partition_point(self.ids(), |other| other < word);
        (self.ids().contains(&id) && self.word(id) == word).then_some(id)
    }

    fn advance(&self, history: History, word: WordId) -> Prediction {
        let older = (history.state() >> 32) as WordId;
        let last = history.state() as WordId;
        let bigram = match last {
            NO_WORD => None,
            _ => self.bigrams.get(&self.bytes, &[last, word]),
        };
        let Some(&[_, _, bigram_probability, bigram_backoff]) = bigram else {
            return Prediction {
                score: history.backoff() + self.unigram(word),
                history: history_after(NO_WORD, word, [self.backoff(word), 0.0]),
            };
        };
        // Training keeps a trigram only with both of its bigrams.
        let trigram = match older {
            NO_WORD => None,
            _ => self.trigrams.get(&self.bytes, &[older, last, word]),
        };
        let score = match trigram {
            Some(&[_, _, probability]) => format::probability(probability),
            None => history.backoffs[1] + format::probability(bigram_probability),
        };
        let backoffs = [self.backoff(word), format::backoff(bigram_backoff)];
        Prediction {
            score,
            history: history_after(last, word, backoffs),
        }
    }

    fn start(&self) -> History {
        self.advance(History::NONE, BOUNDARY).history
    }

    fn end(&self, history: History) -> f32 {
        self.advance(history, BOUNDARY).score
    }
}
