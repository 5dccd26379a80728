//! What `context` ranking asks of a model.

use std::fmt;

/// A model's own number for a word.
pub type WordId = u32;

/// Tells how likely a word is after the words before it. Scores are logarithms of probabilities, to base 10.
///
/// Give your own to [`Predictive::with_model`](crate::Predictive::with_model).
pub trait LanguageModel: Send + Sync {
    /// The id of a word as it is shown, in NFC, if the model knows it.
    fn word_id(&self, word: &str) -> Option<WordId>;

    /// The score of `word` after `history`, and the history after it.
    fn advance(&self, history: History, word: WordId) -> Prediction;

    /// The history at the start of a sentence.
    fn start(&self) -> History {
        History::NONE
    }

    /// The score of the sentence ending after `history`.
    fn end(&self, _history: History) -> f32 {
        0.0
    }
}

impl fmt::Debug for dyn LanguageModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("LanguageModel")
    }
}

/// What a model says of one word.
#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    /// The logarithm of its probability.
    pub score: f32,
    /// The history after it.
    pub history: History,
}

/// As much of the words so far as a model can use.
///
/// Of two sentences that reach the same state, the search keeps only the likelier.
#[derive(Clone, Copy, Debug)]
pub struct History {
    state: u64,
    /// The n-gram model's back-offs, of the last word and of the last two. They save it two look-ups a word.
    pub(super) backoffs: [f32; 2],
}

impl History {
    /// No context, as after a word that the model doesn't know. Its state is `u64::MAX`.
    pub const NONE: Self = Self::new(u64::MAX);

    /// A history with a state of the model's choosing, such as the last word's id.
    pub const fn new(state: u64) -> Self {
        Self {
            state,
            backoffs: [0.0; 2],
        }
    }

    /// The state that it was made with.
    pub fn state(&self) -> u64 {
        self.state
    }

    /// What a word's score loses if no n-gram has it after this history.
    pub(crate) fn backoff(&self) -> f32 {
        self.backoffs[0] + self.backoffs[1]
    }
}
