//! Configs: their merged keys, and the [`Files`] that their paths are read from.
//!
//! [`Engine::new`](crate::Engine::new) is the one step that checks a config, reads the files that it names, and
//! compiles it.

mod bindings;
mod common;
mod files;
mod keypad;
mod layers;
mod line_breaks;
mod markup;
mod minifier;
mod observers;
mod rewrites;
mod scopes;
mod values;
mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::Table;

pub use self::common::{Common, Count, Example, Feed, Section};
pub(crate) use self::files::SharedFiles;
pub use self::files::{Files, MemoryFiles, NewFile};
pub use self::keypad::{Controls, DictionaryConfig, KeypadConfig, Method, Ranking, Switch};
use self::layers::Layers;
pub use self::markup::{Embedded, Markup, WhiteSpace};
pub use self::minifier::{
    Context, LineBreaks, MinifierConfig, Rename, Rules, SyntaxConfig, ToolComment,
};
pub(crate) use self::minifier::{REGEX_DEPTH_LIMIT, bad_regex, compile_optional, compile_regex};
pub use self::observers::{Analysis, ClassicScripts, MarkupObserver, Preserved, Templates};
pub use self::rewrites::{Rewrite, Veto};
pub use self::scopes::{Annotation, Declaration, Functions, Namespace, Scopes, Seen};
use self::values::COMMON_KEYS;
pub use self::words::WordSource;
use crate::bundled;

use crate::error::{Error, Result, quote, suggest};

/// A config, with everything that it extends and every override merged in.
///
/// ```
/// use textmill::{Config, Engine};
///
/// let config = Config::load_with("jedi-script", &["sections=[]", "reserved=['+', '++']"])?;
/// assert_eq!(Engine::new(&config)?.run("total + + count")?, "a+ +b\n");
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Config {
    /// The keys of its kind.
    #[serde(flatten)]
    pub kind: Kind,
    /// The keys that any config may have.
    #[serde(flatten)]
    pub common: Common,
    #[serde(skip)]
    layers: Layers,
}

/// What a config makes.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(clippy::large_enum_variant, reason = "a program has few configs")]
pub enum Kind {
    /// Decodes key presses into text.
    Keypad(KeypadConfig),
    /// Shrinks source code without changing its meaning.
    Minifier(MinifierConfig),
}

/// What a config makes.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum KindName {
    Keypad,
    Minifier,
}

fn missing_kind(keys: &Table) -> Error {
    for key in keys.keys() {
        let hint = suggest(key, ["kind", "extends"]);
        if !hint.is_empty() {
            return Error::config(format!("unknown key {}{hint}", quote(key))).at_key(&[key]);
        }
    }
    let message = "a config needs `kind = \"keypad\"`, `kind = \"minifier\"` or `extends`";
    Error::config(message).at_key(&[&"kind"])
}

impl Config {
    /// Loads a bundled config by its name, or a file by a path that ends in `.toml`.
    pub fn load(name: &str) -> Result<Self> {
        Self::load_with(name, &[] as &[&str])
    }

    /// Loads a config, then applies overrides of the form `KEY=VALUE`. A value is TOML or else a string.
    pub fn load_with(name: &str, overrides: &[impl AsRef<str>]) -> Result<Self> {
        Self::from_layers(Layers::load(SharedFiles::default(), name)?, overrides)
    }

    /// The same as [`Config::load_with`], but the config, and every file that it names, comes from `files`.
    pub fn load_from(files: impl Files + 'static, name: &str, overrides: &[&str]) -> Result<Self> {
        Self::from_layers(Layers::load(SharedFiles(Arc::new(files)), name)?, overrides)
    }

    /// Reads a config from TOML text. Its paths are relative to the working folder.
    pub fn parse(toml: &str) -> Result<Self> {
        Self::from_layers(Layers::parse(SharedFiles::default(), toml)?, &[] as &[&str])
    }

    fn from_layers(mut layers: Layers, overrides: &[impl AsRef<str>]) -> Result<Self> {
        let mut config = None;
        for assignment in overrides {
            config = layers.set(assignment.as_ref(), Self::read)?;
        }
        match config {
            Some(config) => Ok(config),
            None => Self::read(&layers).map_err(|error| layers.locate(error)),
        }
    }

    fn read(layers: &Layers) -> Result<Self> {
        let is_common = |(key, _): &(String, _)| COMMON_KEYS.contains(&key.as_str());
        let (common, mut own): (Table, Table) =
            layers.merged().clone().into_iter().partition(is_common);
        let kind = own.remove("kind").ok_or_else(|| missing_kind(&own))?;
        let files = layers.files.clone();
        let mut kind = match values::read(kind).map_err(|error| error.at_key(&[&"kind"]))? {
            KindName::Keypad => Kind::Keypad(KeypadConfig {
                files,
                ..values::read(own.into())?
            }),
            KindName::Minifier => Kind::Minifier(MinifierConfig {
                files,
                ..values::read(own.into())?
            }),
        };
        let common: Common = values::read(common.into())?;
        if let Kind::Keypad(keypad) = &mut kind {
            keypad.has_input_words = common.sections.iter().any(|it| it.feeds == Feed::Words);
        }
        Ok(Self {
            kind,
            common,
            layers: layers.without_values(),
        })
    }

    /// The names of the bundled configs.
    pub fn bundled() -> impl Iterator<Item = &'static str> {
        bundled::config_names()
    }

    /// The config as one TOML document that extends nothing, with absolute paths.
    pub fn to_toml(&self) -> Result<String> {
        let mut table =
            toml::Table::try_from(self).map_err(|cause| Error::config(cause.to_string()))?;
        layers::rebase(&mut table, &self.layers.files.0.identity(Path::new(".")));
        Ok(table.to_string())
    }

    /// The text of the config's own file, if it extends no other.
    pub fn source(&self) -> Option<&str> {
        self.layers.only_text()
    }

    /// The bundled models that it needs. A build that leaves one out reads a file of that name instead.
    pub fn models(&self) -> Vec<&'static str> {
        let names = self.gather(Self::word_sources);
        let is_named = |model: &&str| names.iter().any(|name| name == model);
        bundled::model_names().filter(is_named).collect()
    }

    /// The files that the config was read from, and those that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        self.gather(Self::own_files)
    }

    /// The items of this config, and then of each layout that it switches to.
    fn gather<T>(&self, items: fn(&Self) -> Vec<T>) -> Vec<T> {
        let mut all = items(self);
        if let Kind::Keypad(keypad) = &self.kind {
            all.extend(keypad.other_layouts().iter().flatten().flat_map(items));
        }
        all
    }

    fn word_sources(&self) -> Vec<String> {
        let Kind::Keypad(keypad) = &self.kind else {
            return Vec::new();
        };
        let sources = keypad.dictionary.words.iter();
        sources.map(|source| source.file.clone()).collect()
    }

    fn own_files(&self) -> Vec<PathBuf> {
        let mut names: Vec<String> = self.layers.file_names().map(String::from).collect();
        let sources = self.word_sources().into_iter();
        names.extend(sources.filter(|name| bundled::model(name).is_none()));
        if let Kind::Minifier(language) = &self.kind {
            if bundled::grammar(&language.grammar).is_none() {
                names.push(language.grammar.clone());
            }
            names.extend(language.reserved_file.clone());
            for (entry, embedded) in language.embedded.iter().enumerate() {
                if layers::is_a_path(&embedded.config) {
                    let files = language.embedded_config(entry).map(|it| it.files());
                    names.extend(files.iter().flatten().map(|it| it.display().to_string()));
                }
            }
        }
        names.into_iter().map(PathBuf::from).collect()
    }

    /// The keypad's keys, or an error if this is a minifier.
    pub fn keypad(&self) -> Result<&KeypadConfig> {
        match &self.kind {
            Kind::Keypad(keypad) => Ok(keypad),
            Kind::Minifier(_) => Err(self.wrong_kind("this needs a keypad, not a minifier")),
        }
    }

    /// The minifier's keys, or an error if this is a keypad.
    pub fn minifier(&self) -> Result<&MinifierConfig> {
        match &self.kind {
            Kind::Minifier(minifier) => Ok(minifier),
            Kind::Keypad(_) => Err(self.wrong_kind("this needs a minifier, not a keypad")),
        }
    }

    fn wrong_kind(&self, message: &str) -> Error {
        self.locate(Error::config(message).at_key(&[&"kind"]))
    }

    /// Gives an error about a config key the file and the place that set the key.
    pub fn locate(&self, error: Error) -> Error {
        self.layers.locate(error)
    }

    /// The JSON Schema of a config file, for editors.
    #[cfg(feature = "schema")]
    pub fn schema() -> schemars::Schema {
        /// A textmill config: a keypad or a minifier.
        #[derive(schemars::JsonSchema)]
        #[schemars(deny_unknown_fields, title = "textmill config")]
        #[expect(dead_code, reason = "only its shape is used")]
        struct File {
            /// What the config makes. A config that extends another inherits it.
            kind: Option<KindName>,
            /// A bundled config's name, or a path that ends in `.toml`, whose keys this one starts from.
            extends: Option<String>,
            /// Lists, under their usual keys, whose items are added to the inherited ones.
            append: Option<serde_json::Map<String, serde_json::Value>>,
            #[schemars(flatten)]
            common: Common,
            #[schemars(flatten)]
            keypad: KeypadConfig,
            #[schemars(flatten)]
            minifier: MinifierConfig,
        }
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<File>()
    }
}
