//! The keys of a rewrite, which `compress` applies.
//!
//! Where a key lists tokens, each is a token rule's name, or else a token's text in any case.

use serde::{Deserialize, Serialize};

/// A shorter way to write what a rule matches. It has one of `to`, `unwrap` and `join`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rewrite {
    /// A token rule, a reserved token or a rule of the syntax.
    pub rule: String,
    /// A regex that the match's text must hold. That text has one space between each two tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<String>,
    /// A regex for the parts of that text that `to` replaces. By default, it is `matches`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub find: Option<String>,
    /// The new text, in which `$1` or `${1}` stands for a group of the regex, and `${#1}` for its length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Removes the match's first and last token, if what lies between is one match of one of these rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unwrap: Vec<String>,
    /// Joins two matches in a row that start with the same token. This takes the place of that token in the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join: Option<String>,
    /// The token that `join` removes between two matches, or that `unwrap` adds after an `unseparated` one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<String>,
    /// A rule that matches where only the last token of an unwrapped match stood for a separator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unseparated: Option<String>,
    /// It applies only after one of these tokens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    /// It does not apply after these tokens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_after: Vec<String>,
    /// It applies only before one of these tokens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<String>,
    /// It does not apply before these tokens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_before: Vec<String>,
    /// It applies only inside a match of one of these rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inside: Vec<String>,
    /// It does not apply inside a match of these rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outside: Vec<String>,
    /// It does not apply anywhere in a text that has one of these matches.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unless: Vec<Veto>,
}

/// Matches that rule out a rewrite in the whole of their text.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Veto {
    /// Rules of the syntax.
    pub rules: Vec<String>,
    /// A regex that the match's first token must hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matches: Option<String>,
}

impl Rewrite {
    /// The rules whose matches it must know of.
    pub(crate) fn rules(&self) -> impl Iterator<Item = &String> {
        let lists = [&self.unwrap, &self.inside, &self.outside].into_iter();
        let vetoes = self.unless.iter().map(|veto| &veto.rules);
        let listed = lists.chain(vetoes).flatten();
        std::iter::once(&self.rule)
            .chain(&self.unseparated)
            .chain(listed)
    }
}
