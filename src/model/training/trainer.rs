//! Makes a model's bytes from plain text or an ARPA file.

use super::arpa;
use super::corpus::Corpus;
use super::grams::Grams;
use super::prune::prune;
use super::quantise::quantise;
use crate::error::{Error, Result};
use crate::model::contents::Contents;
use crate::model::ngram::NgramModel;
use crate::model::packed::pack;

/// Gathers text, or one ARPA file, and makes a context model of it.
///
/// ```
/// let mut trainer = textmill::Trainer::default();
/// trainer.add("Good morning. I am going home.")?;
/// let (bytes, summary) = trainer.build(1 << 20)?;
/// assert_eq!((summary.words, summary.bytes), (6, bytes.len()));
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Trainer {
    corpus: Corpus,
    imported: Option<Grams>,
}

/// What a model holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelSummary {
    /// How many words.
    pub words: usize,
    /// How many pairs of words.
    pub bigrams: usize,
    /// How many triples of words.
    pub trigrams: usize,
    /// Its size.
    pub bytes: usize,
}

impl Trainer {
    /// Adds a text in any language that separates its words, or an ARPA file, which is known by its `\data\`.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let is_arpa = arpa::is_one(text);
        if self.imported.is_some() || (is_arpa && !self.corpus.is_empty()) {
            return Err(Error::input(
                "an ARPA file is a whole model, and can't be mixed with other inputs",
            ));
        }
        if is_arpa {
            self.imported = Some(arpa::parse(text).map_err(|error| error.in_text(text))?);
        } else if crate::prose::lacks_spaces(text) {
            return Err(Error::input(
                "this text has no spaces between its words; add them with a word segmenter first",
            ));
        } else {
            self.corpus.add(text);
        }
        Ok(())
    }

    /// Whether a file's bytes start as a model's do.
    pub fn is_a_model(bytes: &[u8]) -> bool {
        NgramModel::is_one(bytes)
    }

    /// The model, pruned to at most `size` bytes.
    pub fn build(self, size: usize) -> Result<(Vec<u8>, ModelSummary)> {
        self.build_as(size, Contents::to_bytes)
    }

    /// The same model in about a third of the bytes, with coarser probabilities. Loading it takes some milliseconds.
    pub fn build_packed(self, size: usize) -> Result<(Vec<u8>, ModelSummary)> {
        self.build_as(size, pack)
    }

    fn build_as(
        self,
        size: usize,
        write: fn(&Contents) -> Vec<u8>,
    ) -> Result<(Vec<u8>, ModelSummary)> {
        let mut grams = self.imported.unwrap_or_else(|| self.corpus.estimate());
        if grams.words.len() <= 1 {
            return Err(Error::input("there are no words to train on"));
        }
        let words = prune(&mut grams, size);
        if words.len() <= 1 {
            return Err(Error::config(format!(
                "{size} bytes are too few for a model"
            )));
        }
        let word_count = words.len() - 1;
        let bytes = write(&quantise(&grams, words));
        let summary = ModelSummary {
            words: word_count,
            bigrams: grams.bigrams.len(),
            trigrams: grams.trigrams.len(),
            bytes: bytes.len(),
        };
        Ok((bytes, summary))
    }
}
