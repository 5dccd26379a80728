//! The keys of a language of tags, and of code inside another language.

use std::ops::Not;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::observers::{ClassicScripts, MarkupObserver, Templates};

/// A language of elements, attributes and text. With `ignore_case`, element and attribute names are in lowercase.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Markup {
    /// Whether a document that is not well-formed is rejected. Otherwise, unparsable markup is preserved.
    pub strict: bool,
    /// How text nodes that consist of whitespace are treated.
    pub white_space: WhiteSpace,
    /// The entities that a strict document may use without a declaration.
    pub entities: Vec<String>,
    /// Elements that have no end tag.
    pub void: Vec<String>,
    /// Block-level elements.
    pub blocks: Vec<String>,
    /// Elements under which all whitespace is preserved.
    pub keep_space_in: Vec<String>,
    /// Attribute names, each with a regex. All whitespace is preserved under an element with a matching value.
    pub keep_space_with: IndexMap<String, String>,
    /// Elements that permit no text, each with its permitted children. `SOI` stands for the document.
    pub holds: IndexMap<String, Vec<String>>,
    /// Elements that are valid only as children of certain elements, each with those parents.
    pub parents: IndexMap<String, Vec<String>>,
    /// Elements that a parser inserts without a start tag, each with the ancestor in which it does so, or `SOI`.
    pub implied: IndexMap<String, String>,
    /// Elements, each with the open elements in which its start tag closes an element or is ignored.
    pub conflicts: IndexMap<String, Vec<String>>,
    /// Elements inside which a parser ignores start tags, each with the elements that it does not ignore.
    pub restricted: IndexMap<String, Vec<String>>,
    /// Elements that contain no tags, each with the rule that matches its content and the name in its end tag.
    pub raw: IndexMap<String, String>,
    /// The elements of `raw` whose content some parsers read as markup.
    pub ambiguous: Vec<String>,
    /// Elements that contain a foreign language, each with the descendants that contain the document's own again.
    pub foreign: IndexMap<String, Vec<String>>,
    /// Elements from whose start tag on the rest of the document is preserved.
    pub stops: Vec<String>,
    /// Elements that act like `stops` inside a foreign language.
    pub foreign_stops: Vec<String>,
    /// A regex: a comment is preserved after matching text, which could join the text that follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_comments_after: Option<String>,
    /// A regex: embedded code is preserved in a matching document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_code_if: Option<String>,
    /// A regex: `compress` removes the quotes of a matching value, and all of an empty value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unquoted: Option<String>,
    /// Elements, each with the tags before which `compress` omits its end tag. These include its parent's end tag, as `/name`.
    pub optional_ends: IndexMap<String, Vec<String>>,
    /// Elements that the start tag of a block closes.
    pub ended_by_blocks: Vec<String>,
    /// Namespaces whose elements and attributes `compress` removes from a strict document.
    pub private_namespaces: Vec<String>,
    /// A regex: the elements and attributes of `private_namespaces` are preserved in a matching document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_private_if: Option<String>,
    /// A regex for an encoding declaration that applies only within the first 1,024 bytes. None is moved into them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prescanned_declaration: Option<String>,
    /// The tags that load a classic script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classic_scripts: Option<ClassicScripts>,
    /// The syntax of template engines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub templates: Option<Templates>,
    /// The observers that a document can contain.
    pub observers: Vec<MarkupObserver>,
}

/// How text nodes that consist of whitespace are treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum WhiteSpace {
    /// They are data. With `compress`, indentation in element-only content becomes one newline.
    #[default]
    Data,
    /// They collapse when rendered. One with a newline becomes one newline beside a block, or with `compress`.
    Flows,
    /// They are never rendered, and are removed.
    Unseen,
}

/// Code that another config minifies. It is a token of a `rule`, or the content of `elements` or `attributes`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Embedded {
    /// A bundled minifier's name, or a path that ends in `.toml`.
    pub config: String,
    /// The token rule whose tokens hold the code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The texts before and after the code in such a token.
    pub between: [String; 2],
    /// In markup: the elements whose content is the code or, with `attributes`, the elements that have it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<String>,
    /// In markup: the attributes whose values are the code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<String>,
    /// In markup: attributes, each with a regex that it must match. One that is missing counts as empty.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub when: IndexMap<String, String>,
    /// A regex that the code must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<String>,
    /// The texts before and after the code that make a whole file of it. The result loses them again.
    pub wrap: [String; 2],
    /// Whether it applies only with `compress`.
    #[serde(skip_serializing_if = "Not::not")]
    pub only_with_compress: bool,
}
