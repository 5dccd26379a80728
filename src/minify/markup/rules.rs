//! A config's `[markup]`, compiled.

use std::borrow::Cow;
use std::collections::BTreeSet;

use regex::Regex;

use super::document::Attribute;
use super::elements::{ElementId, ElementTable};
use super::observers::ObserverRules;
use super::templates::TemplateRules;
use crate::config::{Markup, MinifierConfig, compile_optional, compile_regex};
use crate::error::{Error, Result};
use crate::minify::comments::CommentRules;
use crate::minify::embed::{AttributeTest, Embedding};

#[derive(Debug)]
pub struct MarkupRules {
    pub config: Markup,
    ignores_case: bool,
    pub compresses: bool,
    /// Whether a tag without redundant whitespace can get shorter.
    pub rewrites_attributes: bool,
    pub keeps_lines: bool,
    pub accepts_bytes: bool,
    pub elements: ElementTable,
    pub observers: ObserverRules,
    pub templates: TemplateRules,
    /// Matches the name of an element that can contain or load code, with one character of its tag on each side.
    pub analyzed_tag_name: Option<Regex>,
    /// The tests of `classic_scripts.unless`.
    pub module_script_tests: Vec<AttributeTest>,
    pub comments: CommentRules,
    pub embeddings: Vec<Embedding>,
    pub keep_comments_after: Option<Regex>,
    /// `None` without `compress`.
    pub unquoted: Option<Regex>,
}

impl MarkupRules {
    pub fn new(config: &MinifierConfig, markup: &Markup) -> Result<Self> {
        reject_token_language_keys(config)?;
        let compile = |pattern: &Option<String>, key: &str| {
            compile_optional(pattern.as_deref(), &[&"markup", &key])
        };
        let compresses = config.compress;
        let embeddings = Embedding::all(config)?;
        let mut elements = ElementTable::new(config, markup);
        let classic_scripts = markup.classic_scripts.clone().unwrap_or_default();
        Ok(Self {
            config: markup.clone(),
            ignores_case: config.ignore_case,
            compresses,
            rewrites_attributes: compresses
                || embeddings.iter().any(|it| !it.keys.attributes.is_empty()),
            keeps_lines: config.keep_lines,
            accepts_bytes: config.bytes,
            observers: ObserverRules::new(markup, &mut elements)?,
            elements,
            templates: TemplateRules::new(markup.templates.as_ref())?,
            analyzed_tag_name: compile_analyzed_tag_name(config, &classic_scripts.elements)?,
            module_script_tests: AttributeTest::all(
                &classic_scripts.unless,
                &[&"markup", &"classic_scripts", &"unless"],
            )?,
            comments: CommentRules::new(config)?,
            embeddings,
            keep_comments_after: compile(&markup.keep_comments_after, "keep_comments_after")?,
            unquoted: compile(&markup.unquoted, "unquoted")?.filter(|_| compresses),
        })
    }

    /// `name` is case-folded. In a strict document, a namespace prefix is ignored.
    pub fn find_element(&self, name: &str) -> ElementId {
        match name.split_once(':') {
            Some((_, local_name)) if self.config.strict => self.elements.find(local_name),
            _ => self.elements.find(name),
        }
    }

    pub fn fold_name<'a>(&self, name: &'a str) -> Cow<'a, str> {
        if self.ignores_case {
            name.to_ascii_lowercase().into()
        } else {
            name.into()
        }
    }

    pub fn is_same_name(&self, spelling: &str, name: &str) -> bool {
        spelling == name || (self.ignores_case && spelling.eq_ignore_ascii_case(name))
    }

    /// Returns whether `attributes` pass `test`. A missing attribute counts as empty.
    pub fn passes_test(
        &self,
        test: &AttributeTest,
        attributes: &[Attribute],
        source: &str,
    ) -> bool {
        let is_tested = |it: &&Attribute| self.is_same_name(it.name.text(source), &test.attribute);
        let attribute = attributes.iter().find(is_tested);
        let value = attribute.map_or("", |it| it.unquoted_value(source));
        test.regex.is_match(value)
    }

    /// Returns the embeddings for the content of an element with these `attributes`.
    pub fn find_content_embeddings<'a>(
        &'a self,
        element: ElementId,
        attributes: &[Attribute],
        source: &str,
    ) -> impl Iterator<Item = &'a Embedding> {
        let name = &self.elements[element].name;
        self.embeddings.iter().filter(move |embedding| {
            let mut tests = embedding.when.iter();
            embedding.keys.attributes.is_empty()
                && embedding.keys.elements.contains(name)
                && tests.all(|test| self.passes_test(test, attributes, source))
        })
    }
}

fn compile_analyzed_tag_name(
    config: &MinifierConfig,
    script_names: &[String],
) -> Result<Option<Regex>> {
    let content_entries = config.embedded.iter().filter(|it| it.attributes.is_empty());
    let names = content_entries
        .flat_map(|entry| &entry.elements)
        .chain(script_names);
    let names: BTreeSet<String> = names.map(|name| regex::escape(name)).collect();
    if names.is_empty() {
        return Ok(None);
    }
    let alternatives = Vec::from_iter(names).join("|");
    let pattern = format!(r"[</:](?i:{alternatives})[ \t\r\n\f/>]");
    compile_regex(&pattern, &[&"embedded"]).map(Some)
}

fn reject_token_language_keys(config: &MinifierConfig) -> Result<()> {
    let keys = [
        ("reserved", !config.reserved.is_empty()),
        ("contexts", !config.contexts.is_empty()),
        ("rewrites", !config.rewrites.is_empty()),
        ("source_map_comment", !config.source_map_comment.is_empty()),
        ("syntax", config.syntax.is_some()),
        ("scopes", config.scopes.is_some()),
        ("rename", config.rename.is_some()),
        ("analysis", config.analysis.is_some()),
    ];
    match keys.into_iter().find(|&(_, is_set)| is_set) {
        Some((key, _)) => {
            Err(Error::config(format!("`{key}` conflicts with `[markup]`")).at_key(&[&key]))
        }
        None => Ok(()),
    }
}
