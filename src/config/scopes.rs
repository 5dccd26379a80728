//! The keys that say which names of a language are local. Each list is of syntax rules, unless it says otherwise.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// Where names are declared and used, and how far each is seen.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scopes {
    /// The token rule that matches names.
    pub rule: String,
    /// The characters that new names are made of, in order.
    pub alphabet: String,
    /// Rules that match a name where it is declared.
    pub bindings: Vec<String>,
    /// Rules that match a name where it is used.
    pub uses: Vec<String>,
    /// Rules that open a scope.
    pub opens: Vec<String>,
    /// Those of `opens` whose names may not be declared again by the scopes just inside them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unshadowed: Vec<String>,
    /// Rules that declare their bindings otherwise than in the innermost scope, from its start.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub declarations: IndexMap<String, Declaration>,
    /// Rules whose bindings are known outside the file. Those in scopes inside them are not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub public: Vec<String>,
    /// Rules that make the names outside all scopes local to the file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modules: Vec<String>,
    /// Rules that can reach a variable by its name, so that the scopes around them keep their names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub freeze: Vec<String>,
    /// For rules of `bindings` and `uses`, the tokens that a renamed one becomes, such as `{old} : {new}`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub shorthands: IndexMap<String, String>,
    /// Words that are never renamed, and never given as names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<String>,
    /// A regex: if a name or a comment matches it, the whole file keeps its names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsure: Option<String>,
    /// A comment after which parameters keep their names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotation: Option<Annotation>,
    /// Which variables name a function or a class, for `keep_function_names`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub functions: Option<Functions>,
    /// Other kinds of names than variables, such as labels.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<Namespace>,
}

/// Names that mean nothing outside their file. Each gets one new name for the whole file.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Namespace {
    /// The rule whose last token is such a name, wherever one stands.
    pub rule: String,
    /// What each name starts with.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub prefix: String,
    /// Rules that can reach such a name by its spelling. A file that has one keeps these names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frozen_by: Vec<String>,
    /// Whether they can name functions, so that `keep_function_names` keeps them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub names_functions: bool,
}

/// A comment that tells a tool to find parameters by their spelling.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Annotation {
    /// A regex that matches somewhere in the comment.
    pub matches: String,
    /// The comment is about the next match of one of these. Its outermost `unshadowed` scopes keep their names.
    pub targets: Vec<String>,
}

/// The rules that match functions and classes.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Functions {
    /// Rules whose first name is that of a function.
    pub named: Vec<String>,
    /// Rules for a function that takes the name of the variable that it is assigned to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub anonymous: Vec<String>,
    /// A regex that matches the text between such a variable and its function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignment: Option<String>,
}

impl Default for Scopes {
    fn default() -> Self {
        Self {
            rule: String::new(),
            alphabet: ('a'..='z').chain('A'..='Z').collect(),
            bindings: Vec::new(),
            uses: Vec::new(),
            opens: Vec::new(),
            unshadowed: Vec::new(),
            declarations: IndexMap::new(),
            public: Vec::new(),
            modules: Vec::new(),
            freeze: Vec::new(),
            shorthands: IndexMap::new(),
            keep: Vec::new(),
            unsure: None,
            annotation: None,
            functions: None,
            namespaces: Vec::new(),
        }
    }
}

/// How a rule declares the bindings in it, short of those in scopes inside it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Declaration {
    /// The nearest of these scopes takes the names, or else the file. By default, the innermost scope does.
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    pub scopes: Option<Vec<String>>,
    /// The nearest of these scopes, or else the file, may or may not take the names as well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maybe_in: Option<Vec<String>>,
    /// From where in its scope a name is seen.
    pub seen: Seen,
}

/// From where in its scope a name is seen.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Seen {
    /// From the scope's start.
    #[default]
    Everywhere,
    /// From the binding on.
    AtOnce,
    /// From the end of the declaration on.
    After,
}

impl Scopes {
    /// Each list of rules, with the path of its key.
    pub(crate) fn lists(&self) -> Vec<(&'static str, &Vec<String>)> {
        let mut lists = vec![
            ("bindings", &self.bindings),
            ("uses", &self.uses),
            ("opens", &self.opens),
            ("unshadowed", &self.unshadowed),
            ("public", &self.public),
            ("modules", &self.modules),
            ("freeze", &self.freeze),
        ];
        if let Some(annotation) = &self.annotation {
            lists.push(("annotation.targets", &annotation.targets));
        }
        if let Some(functions) = &self.functions {
            lists.push(("functions.named", &functions.named));
            lists.push(("functions.anonymous", &functions.anonymous));
        }
        lists
    }
}
