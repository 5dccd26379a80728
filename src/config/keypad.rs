//! The keys of a keypad config.

use std::ops::Not;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Config;
use super::layers::Layers;
use super::words::{WordSource, one_or_many};
use crate::error::Result;

/// A keypad: which key does what, and where its words come from.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct KeypadConfig {
    /// How presses become letters.
    pub method: Method,
    /// Letters that may be left out when a word is typed, such as the apostrophe.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub optional_letters: String,
    /// The suffixes of elided words, such as `'`. No space is inserted after a suggestion that has one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elisions: Vec<String>,
    /// Whether a sentence's first word gets a capital.
    #[serde(skip_serializing_if = "Not::not")]
    pub sentence_capitals: bool,
    /// Whether words follow each other with no space, so that `space` after a word only ends it.
    #[serde(skip_serializing_if = "Not::not")]
    pub join_words: bool,
    /// Marks that end a sentence, besides the usual ones of all scripts.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sentence_ends: String,
    /// For how many milliseconds a key is held to make a long press. The host measures that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub long_press_ms: Option<u32>,
    /// After how many milliseconds with no press a tapped letter ends. The host measures that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u32>,
    /// Each key, which is any one character, with the letters on it.
    pub keys: IndexMap<String, String>,
    /// Each punctuation key, with the marks that it cycles through.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub punctuation: IndexMap<String, Vec<String>>,
    /// The table that the `symbols` control opens: some presses, and the text that they type.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub symbols: IndexMap<String, String>,
    /// Small letters with their capitals, where the language differs from Unicode's default.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub capitals: IndexMap<String, String>,
    /// Small letters with what they become in a word that is all in capitals, where that is not their capital.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub all_capitals: IndexMap<String, String>,
    /// Letters with no key, each with the letters that it is typed by.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub parts: IndexMap<String, String>,
    /// Other keypads that one key switches to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub switch: Option<Switch>,
    /// The keys that type no letter.
    pub controls: Controls,
    /// Sequences of several keys, each with the name of the control that it stands for.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub sequences: IndexMap<String, String>,
    /// The `sequences` that don't apply inside a predicted word, where their keys have their own bindings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sequences_between_words: Vec<String>,
    /// Keys with what a long press of each does: `digit`, or the name of a control.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub long_presses: IndexMap<String, String>,
    /// A device's names for its keys, such as `ArrowUp`, each with the key that it presses.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub names: IndexMap<String, String>,
    /// Each key, with those that a finger may hit instead.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub neighbours: IndexMap<String, String>,
    /// The words, and the order in which they are offered.
    pub dictionary: DictionaryConfig,
    /// Whether a section of each input adds words to the dictionary.
    #[serde(skip)]
    pub(crate) has_input_words: bool,
    #[serde(skip)]
    pub(crate) files: super::files::SharedFiles,
    /// The configs that `other_layouts` has loaded, by name. Clones share them.
    #[serde(skip)]
    pub(crate) loaded_layouts: Arc<Mutex<IndexMap<String, Config>>>,
}

/// How presses become letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// One press a letter; the dictionary picks the word.
    #[default]
    Predictive,
    /// A key is pressed until its letter shows.
    Multitap,
}

/// The keys that type no letter. Each character of a string is a key for that job.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Controls {
    /// Types a space.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub space: String,
    /// Offers the next word or mark, and wraps around.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub next: String,
    /// Keeps what is shown, and adds nothing.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub commit: String,
    /// Takes back the last letter, mark or space.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub delete: String,
    /// Cycles the case of the current word, or of the next one if none is being typed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub shift: String,
    /// Multi-taps a word that the dictionary lacks.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub spell: String,
    /// Offers the word or mark before, and wraps around.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub previous: String,
    /// Takes a suggestion: the first key the likeliest, the second the next, and so on.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub complete: String,
    /// Starts or stops typing the digits of the keys.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub digits: String,
    /// Starts or stops typing capitals.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub caps_lock: String,
    /// Opens or closes the table of `[symbols]`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub symbols: String,
    /// Types a line break.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub line_break: String,
}

impl Controls {
    /// Frees a key for `switch`, if it has one of the jobs that a keypad can do without.
    pub(crate) fn unbind(&mut self, key: char) {
        for keys in [&mut self.symbols, &mut self.line_break] {
            keys.retain(|name| name != key);
        }
    }
}

/// A keypad's words, and the order in which they are offered.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DictionaryConfig {
    /// Bundled models, model files and word lists, merged. One may stand without brackets.
    #[serde(deserialize_with = "one_or_many")]
    #[cfg_attr(feature = "schema", schemars(extend("type" = ["array", "object", "string"])))]
    pub words: Vec<WordSource>,
    /// Which word is offered first.
    pub ranking: Ranking,
    /// Whether accepted words, spelled words and picked pairs count, until the input ends.
    pub learn: bool,
    /// Whether a word that has no match keeps the letters that were guessed for it.
    pub guess: bool,
    /// Whether later words may change earlier ones, under `context` ranking.
    pub revise: bool,
    /// Without `guess`, what a word that has no match gives for each of its presses.
    pub unknown: String,
    /// Beside a model, each count of a listed word weighs as this many uses in a million words.
    pub list_weight: f64,
    /// The share of presses that are expected to hit one of the `neighbours`.
    pub slips: f64,
    /// Words that are never suggested, nor guessed from a slip, besides the bundled list of slurs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub never_suggest: Vec<String>,
}

impl Default for DictionaryConfig {
    fn default() -> Self {
        Self {
            words: Vec::new(),
            ranking: Ranking::default(),
            learn: false,
            guess: false,
            revise: true,
            unknown: "*".into(),
            list_weight: 50.0,
            slips: 0.0,
            never_suggest: Vec::new(),
        }
    }
}

/// Which word is offered first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    /// The most frequent.
    #[default]
    Frequency,
    /// The one that makes the likeliest sentence.
    Context,
}

/// Other keypads, and the key that goes from one to the next.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Switch {
    /// The key, which has no other job on any of them.
    pub key: char,
    /// Their configs: bundled names, or paths. Their own `switch` counts for nothing.
    pub layouts: Vec<String>,
}

impl KeypadConfig {
    /// The configs of `switch.layouts`. Each is loaded once, when it is first asked for.
    pub fn other_layouts(&self) -> Result<Vec<Config>> {
        let names = self.switch.iter().flat_map(|switch| &switch.layouts);
        let load = |(number, name): (usize, &String)| {
            self.other_layout(name)
                .map_err(|error| error.flatten().at_key(&[&"switch", &"layouts", &number]))
        };
        names.enumerate().map(load).collect()
    }

    fn other_layout(&self, name: &str) -> Result<Config> {
        let mut loaded = self.loaded_layouts.lock().expect("loading does not panic");
        if !loaded.contains_key(name) {
            let layers = Layers::load(self.files.clone(), name)?;
            loaded.insert(name.into(), Config::from_layers(layers, &[] as &[&str])?);
        }
        Ok(loaded[name].clone())
    }
}
