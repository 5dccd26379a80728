//! The keys that describe observers: whatever can detect a change to a file.

use std::ops::Not;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// How the analysis pass finds observers in a stylesheet or a script.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Analysis {
    /// A regex for a declaration that renders whitespace. It sees the tokens in lowercase, with nothing between them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whitespace_declaration: Option<String>,
    /// A regex for a selector or an at-rule, in the same form, that can depend on which nodes exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structural_selector: Option<String>,
    /// The pseudo-classes that match what one of their arguments matches, each with its `(`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub selector_functions: Vec<String>,
    /// The pseudo-elements that contain no text node of the document.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub generated_pseudo_elements: Vec<String>,
    /// The functions that read the attribute which their first argument names, each with its `(`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attribute_functions: Vec<String>,
    /// The token rules of string literals, which may hold attribute selectors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strings: Vec<String>,
    /// The config that analyses the style rules inside those string literals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub string_config: Option<String>,
}

/// An observer inside a markup document. It applies if any one of its conditions holds.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MarkupObserver {
    /// The parts of the document that it can observe, which are then preserved.
    pub preserves: Vec<Preserved>,
    /// Whether it observes only the element that `elements` or `attributes` matched, and that element's descendants.
    #[serde(skip_serializing_if = "Not::not")]
    pub subtree: bool,
    /// Element names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<String>,
    /// Attribute names, each with a regex for the decoded value. A name that ends in `*` is a prefix.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub attributes: IndexMap<String, String>,
    /// A regex for a comment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// A regex for a document type declaration or a processing instruction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<String>,
    /// A regex for the whole source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Whether a structural selector in the document's own stylesheets is a condition.
    #[serde(skip_serializing_if = "Not::not")]
    pub structural_selector: bool,
}

/// A part of a markup document that an observer preserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Preserved {
    /// Text nodes that consist of whitespace.
    Whitespace,
    /// Comments.
    Comments,
    /// The content of elements that hold embedded code.
    Code,
    /// Attribute values, and their quotes.
    Attributes,
    /// The elements and attributes of `private_namespaces`.
    PrivateData,
    /// Optional end tags.
    EndTags,
    /// Every byte.
    Source,
}

/// The syntax of the template engines that may process a markup document after it is minified.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Templates {
    /// A regex for an opening delimiter. Embedded code is preserved if it has one, or would gain one.
    pub delimiter: String,
    /// Regexes for the regions that an engine reads. They apply to a document that has a `delimiter`.
    pub regions: Vec<String>,
    /// A regex for a region that needs no `delimiter`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub front_matter: Option<String>,
}

/// The tags that load a classic script, whose top-level names are global.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ClassicScripts {
    /// Element names.
    pub elements: Vec<String>,
    /// The attributes that hold the script's URL.
    pub attributes: Vec<String>,
    /// Attribute names, each with a regex. A tag with a matching value loads no classic script.
    pub unless: IndexMap<String, String>,
}
