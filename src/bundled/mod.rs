//! The embedded files: the only code that names a layout, a problem or a language.

mod rules;

use std::sync::LazyLock;

use foldhash::HashMap;
use pest::Parser;
use pest_meta::optimizer::OptimizedRule;

/// A bundled grammar.
pub struct Grammar {
    name: &'static str,
    pub text: &'static str,
    /// What pest makes of the text.
    pub rules: fn() -> Vec<OptimizedRule>,
}

/// The length of a rule's match at the start of a text, by the parser that pest_derive makes of a grammar.
pub type DerivedParser = fn(rule: &str, text: &str) -> Option<usize>;

macro_rules! configs {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../configs/", $name, ".toml")))),*]
    };
}

/// The parsers are large, so they have a table of their own, which a program that checks nothing leaves out.
macro_rules! grammars {
    ($($name:literal = $path:literal),*) => {
        static GRAMMARS: &[Grammar] = &[$(Grammar {
            name: $name,
            text: include_str!(concat!("../../", $path)),
            rules: || {
                use self::rules::*;
                include!(concat!(env!("OUT_DIR"), "/", $name, ".pest"))
            },
        }),*];
        static DERIVED_PARSERS: &[DerivedParser] = &[$(derived_parser!($path)),*];
    };
}

macro_rules! derived_parser {
    ($path:literal) => {{
        mod derived {
            #[derive(pest_derive::Parser)]
            #[grammar = $path]
            pub struct Derived;
        }
        use derived::{Derived, Rule};

        static RULES: LazyLock<HashMap<String, Rule>> = LazyLock::new(|| {
            let rules = Rule::all_rules().iter();
            rules.map(|&rule| (format!("{rule:?}"), rule)).collect()
        });

        |rule, text| {
            let mut pairs = Derived::parse(*RULES.get(rule)?, text).ok()?;
            Some(pairs.next()?.as_span().end())
        }
    }};
}

static CONFIGS: &[(&str, &str)] = &configs![
    "t9-static",
    "t9-adaptive",
    "jedi-script",
    "phone",
    "phone-12",
    "multitap",
    "spanish",
    "french",
    "german",
    "italian",
    "portuguese",
    "russian",
    "turkish",
    "greek",
    "arabic",
    "hindi",
    "korean",
    "pinyin",
    "json",
    "graphql",
    "lua",
    "wgsl",
    "javascript",
    "css",
    "html",
    "svg",
    "svg-path",
    "xml"
];

grammars! {
    "jedi-script" = "grammars/jedi-script.pest",
    "json" = "grammars/json.pest",
    "graphql" = "grammars/graphql.pest",
    "lua" = "grammars/lua.pest",
    "wgsl" = "grammars/wgsl.pest",
    "javascript" = "grammars/javascript.pest",
    "css" = "grammars/css.pest",
    "html" = "grammars/html.pest",
    "svg-path" = "grammars/svg-path.pest",
    "xml" = "grammars/xml.pest"
}

/// A bundled model or list of words. It has no bytes in a build without its feature.
pub struct Model {
    name: &'static str,
    pub feature: &'static str,
    pub bytes: Option<&'static [u8]>,
}

/// Takes each feature with its models, and each model with the endings of the lists that go with it.
macro_rules! models {
    ($($feature:literal: $($name:literal [$($ending:literal),*]),*;)*) => {
        [$($(
            model!($feature, $name, concat!($name, ".model")),
            $(model!($feature, concat!($name, "-", $ending), concat!($name, ".", $ending)),)*
        )*)*]
    };
}

macro_rules! model {
    ($feature:literal, $name:expr, $file:expr) => {
        Model {
            name: $name,
            feature: $feature,
            #[cfg(feature = $feature)]
            bytes: Some(include_bytes!(concat!("../../configs/models/", $file))),
            #[cfg(not(feature = $feature))]
            bytes: None,
        }
    };
}

static MODELS: &[Model] = &models! {
    "english": "english" ["emoji"];
    "languages":
        "spanish" ["emoji", "offensive"],
        "french" ["emoji", "offensive"],
        "german" ["emoji", "offensive", "spellings"],
        "italian" ["emoji", "offensive"],
        "portuguese" ["emoji", "offensive"],
        "russian" ["emoji", "offensive"],
        "turkish" ["emoji", "offensive"],
        "greek" ["emoji", "offensive"],
        "arabic" ["emoji", "offensive"],
        "hindi" ["emoji", "offensive"],
        "korean" ["emoji", "offensive"],
        "pinyin" ["emoji", "offensive", "readings"];
};

/// The words that are never suggested, in small letters.
pub fn slurs() -> impl Iterator<Item = String> {
    let lines = include_str!("../../configs/models/slurs.txt").lines();
    let words = lines
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace);
    words.flat_map(|word| ["", "s", "'s"].map(|ending| format!("{word}{ending}")))
}

/// The parts that each letter is typed by, on a keypad that says nothing of it.
pub fn parts() -> &'static HashMap<char, &'static str> {
    static PARTS: LazyLock<HashMap<char, &str>> = LazyLock::new(|| {
        let lines = include_str!("../../configs/parts.txt").lines();
        let rows = lines
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.split_once(' '));
        rows.filter_map(|(letter, parts)| Some((letter.parse().ok()?, parts)))
            .collect()
    });
    &PARTS
}

pub fn config_names() -> impl Iterator<Item = &'static str> {
    CONFIGS.iter().map(|&(name, _)| name)
}

pub fn config(name: &str) -> Option<&'static str> {
    CONFIGS
        .iter()
        .find(|entry| entry.0 == name)
        .map(|entry| entry.1)
}

/// Returns the `extensions` of a bundled config. Parsing only that line is far faster than loading the config.
pub fn read_extensions(name: &str) -> Vec<String> {
    let mut lines = config(name).unwrap_or_default().lines();
    let line = lines.find(|line| line.starts_with("extensions = "));
    let table: Option<HashMap<String, Vec<String>>> = line.and_then(|it| toml::from_str(it).ok());
    table
        .into_iter()
        .flatten()
        .flat_map(|entry| entry.1)
        .collect()
}

pub fn grammar(name: &str) -> Option<&'static Grammar> {
    GRAMMARS.iter().find(|grammar| grammar.name == name)
}

pub fn derived_parser(name: &str) -> Option<DerivedParser> {
    let index = GRAMMARS.iter().position(|grammar| grammar.name == name)?;
    Some(DERIVED_PARSERS[index])
}

pub fn model(name: &str) -> Option<&'static Model> {
    MODELS.iter().find(|model| model.name == name)
}

pub fn model_names() -> impl Iterator<Item = &'static str> {
    MODELS.iter().map(|model| model.name)
}
