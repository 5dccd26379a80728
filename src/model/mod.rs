//! How likely a word is after the words before it: the trait, the n-gram model, and its training.

mod contents;
mod format;
mod language_model;
mod ngram;
mod packed;
mod table;
mod training;

pub use self::language_model::{History, LanguageModel, Prediction, WordId};
pub(crate) use self::ngram::NgramModel;
pub use self::training::{ModelSummary, Trainer};
