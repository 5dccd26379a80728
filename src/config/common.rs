//! The keys of any config.

use serde::{Deserialize, Serialize};

/// The keys that any config may have.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Common {
    /// One line that says what the config is for.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The endings of the files that it takes from a folder. With none, it takes all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub extensions: Vec<String>,
    /// The parts of an input, in order. With none, an input is all text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Section>,
    /// Inputs with their outputs, which `textmill check` runs. They are not inherited.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<Example>,
}

/// One part of an input.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// What the part holds.
    pub feeds: Feed,
    /// What the number in front of it counts. With no count, the part is the rest of the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Count>,
}

/// What a section holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Feed {
    /// More words for a keypad's dictionary.
    Words,
    /// More reserved tokens for a minifier.
    Reserved,
    /// The key presses or the source code.
    Text,
}

/// What the number in front of a section counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Count {
    /// Lines.
    Lines,
    /// Items, which white space only separates.
    Items,
}

/// An input and the output that it must give.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// The input.
    pub input: String,
    /// The output. Its final newline may be left out.
    pub output: String,
}
