//! How likely a candidate is in its context: the language model, the word lists and the user's picks together.

use crate::keypad::lexicon::{Candidate, CandidateTable, Followers, Pairs};
use crate::model::{History, LanguageModel, Prediction, WordId};

/// The probability of a word that nothing counts.
const LEAST_PROBABILITY: f32 = 1e-12;

/// What the words so far say of the next.
#[derive(Clone, Copy)]
pub struct WordContext {
    pub history: History,
    /// The words that the user has picked after the last.
    pub followers: Option<Followers>,
}

/// What one more word does to a sentence.
#[derive(Clone, Copy)]
pub struct Step {
    /// The logarithm of its probability.
    pub score: f32,
    pub context: WordContext,
}

#[derive(Clone, Copy)]
pub struct Scorer<'a> {
    model: Option<&'a dyn LanguageModel>,
    /// The probability that one count stands for.
    unit: f64,
    pairs: &'a Pairs,
}

impl<'a> Scorer<'a> {
    pub fn new(table: &'a CandidateTable) -> Self {
        let unit = table.dictionary().unit();
        Self {
            model: table.dictionary().model(),
            // However much has been typed, the learned words together weigh no more than the model.
            unit: unit / (table.uses() as f64 * unit).max(1.0),
            pairs: table.pairs(),
        }
    }

    pub fn sentence_start(&self) -> WordContext {
        WordContext {
            history: self.model.map_or(History::NONE, |model| model.start()),
            followers: self.pairs.followers(""),
        }
    }

    /// The logarithm of the probability that the sentence ends here.
    pub fn sentence_end(&self, context: WordContext) -> f32 {
        self.model.map_or(0.0, |model| model.end(context.history))
    }

    pub fn word_id(&self, text: &str) -> Option<WordId> {
        self.model?.word_id(text)
    }

    /// The context that is one word alone.
    pub fn context_of(&self, word: WordId) -> WordContext {
        let history = match self.model {
            Some(model) => model.advance(History::NONE, word).history,
            None => History::NONE,
        };
        WordContext {
            history,
            followers: None,
        }
    }

    /// The context after a word that is only known as text.
    pub fn after_text(&self, context: WordContext, word: &str) -> WordContext {
        let history = match self.model.zip(self.word_id(word)) {
            Some((model, id)) => model.advance(context.history, id).history,
            None => History::NONE,
        };
        WordContext {
            history,
            followers: self.pairs.followers(word),
        }
    }

    #[inline]
    pub fn advance(&self, context: WordContext, word: &Candidate) -> Step {
        let Prediction { score, history } = self.predict(context, word);
        Step {
            score,
            context: WordContext {
                history,
                followers: self.pairs.followers(&word.shown),
            },
        }
    }

    /// A word is as likely as the model or its count says, whichever is more, and then as its picks add.
    #[inline]
    pub fn predict(&self, context: WordContext, word: &Candidate) -> Prediction {
        let mut prediction = match self.model.zip(word.usage.id) {
            Some((model, id)) => model.advance(context.history, id),
            None => Prediction {
                score: f32::NEG_INFINITY,
                history: History::NONE,
            },
        };
        if word.usage.listed > 0.0 || prediction.score == f32::NEG_INFINITY {
            prediction.score = prediction
                .score
                .max(self.score_by_count(context.history, word));
        }
        if let Some(followers) = context.followers
            && let Some(picked) = self.pairs.probability(followers, &word.shown)
        {
            prediction.score = (10f32.powf(prediction.score) + picked).log10();
        }
        prediction.score += word.usage.slip;
        prediction
    }

    fn score_by_count(&self, history: History, word: &Candidate) -> f32 {
        let probability = (word.usage.listed * self.unit) as f32;
        history.backoff() + probability.max(LEAST_PROBABILITY).log10()
    }

    /// How many more counts `word` needs to draw level with `rival` here.
    pub fn counts_behind(&self, context: WordContext, word: &Candidate, rival: &Candidate) -> f64 {
        let context = WordContext {
            followers: None,
            ..context
        };
        let ours = self.advance(context, word);
        let theirs = self.advance(context, rival);
        // It must lead whether or not the sentence ends there.
        let gap_at_end = self.sentence_end(theirs.context) - self.sentence_end(ours.context);
        let needed = theirs.score + gap_at_end.max(0.0) - context.history.backoff();
        10f64.powf(needed.into()) / self.unit - word.usage.listed
    }
}
