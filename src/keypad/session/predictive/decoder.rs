//! The predictive method, as a `Decoder`.

use super::editor::Editor;
use super::settings::Settings;
use crate::config::{DictionaryConfig, KeypadConfig, Ranking};
use crate::error::{Error, Result};
use crate::keypad::input::{Control, Layout};
use crate::keypad::lexicon::{CandidateTable, Dictionary, Word};
use crate::keypad::session::traits::{Decoder, InputMethod, MessageEditor, Session};
use crate::model::LanguageModel;

/// The decoder of `method = "predictive"`.
#[derive(Debug)]
pub struct Predictive {
    dictionary: Dictionary,
    config: DictionaryConfig,
}

impl Predictive {
    /// Compiles a config, and loads its dictionary.
    pub fn new(config: &KeypadConfig) -> Result<Self> {
        let dictionary = Dictionary::new(config)?;
        let config = config.dictionary.clone();
        let can_commit = dictionary.layout().control(Control::Commit).is_some();
        if config.ranking == Ranking::Context && config.revise && !can_commit {
            let message =
                "`context` ranking needs a `commit` key in `[controls]`, to keep what is shown";
            return Err(Error::config(message).at_key(&[&"dictionary", &"ranking"]));
        }
        if config.unknown.contains(['\n', '\r']) {
            let message = "`unknown` can't hold a line break";
            return Err(Error::config(message).at_key(&[&"dictionary", &"unknown"]));
        }
        Ok(Self { dictionary, config })
    }

    /// The same, with your own model for the context. The config's `ranking` must be `context`.
    ///
    /// The words still come from the config. One that a word list counts is at least as likely as that count
    /// makes it, and one that neither a list nor `model` has is very unlikely.
    pub fn with_model(config: &KeypadConfig, model: impl LanguageModel + 'static) -> Result<Self> {
        if config.dictionary.ranking != Ranking::Context {
            let message = "only `context` ranking asks a language model";
            return Err(Error::config(message).at_key(&[&"dictionary", &"ranking"]));
        }
        let mut predictive = Self::new(config)?;
        predictive.dictionary.set_model(Box::new(model));
        Ok(predictive)
    }

    /// The words, and through them the layout.
    pub fn dictionary(&self) -> &Dictionary {
        &self.dictionary
    }
}

impl Decoder for Predictive {
    fn start<'a>(&'a self, words: &'a [Word<'a>]) -> Result<Box<dyn Session + 'a>> {
        Ok(self.editor(words))
    }

    fn untypable(&self) -> &[String] {
        self.dictionary.untypable()
    }

    fn dictionary(&self) -> Option<&Dictionary> {
        Some(&self.dictionary)
    }
}

impl InputMethod for Predictive {
    fn layout(&self) -> &Layout {
        self.dictionary.layout()
    }

    fn editor<'a>(&'a self, words: &'a [Word<'a>]) -> Box<dyn MessageEditor + 'a> {
        let settings = Settings {
            layout: self.layout(),
            ranking: self.config.ranking,
            learns: self.config.learn,
            guesses: self.config.guess,
            revises: self.config.revise,
            unknown: &self.config.unknown,
        };
        let table = CandidateTable::new(&self.dictionary, words);
        Box::new(Editor::new(settings, table))
    }
}
