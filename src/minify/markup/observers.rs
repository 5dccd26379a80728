//! The observers inside a document, such as a hydration marker or an event handler, and what each preserves.

use std::fmt::Display;

use regex::Regex;

use super::document::Document;
use super::elements::ElementTable;
use super::lexer::MarkupKind;
use super::preserved::PreservedSet;
use crate::config::{Markup, MarkupObserver, compile_optional, compile_regex};
use crate::error::Result;

/// A browser prescans this many bytes of a document for an encoding declaration.
const PRESCAN_LENGTH: usize = 1_024;
/// An upper bound on the length of an encoding's name, with the rest of its tag.
const MAX_ENCODING_NAME_LENGTH: usize = 128;

#[derive(Debug)]
pub struct AttributeObserver {
    name: String,
    is_prefix: bool,
    /// `None` matches any value.
    value: Option<Regex>,
    pub preserved: PreservedSet,
    pub is_limited_to_subtree: bool,
}

impl AttributeObserver {
    /// A `value` that can't be decoded is `None`, and counts as a match.
    pub fn matches_value(&self, value: Option<&str>) -> bool {
        let test = self.value.as_ref().zip(value);
        test.is_none_or(|(regex, value)| regex.is_match(value))
    }
}

#[derive(Debug)]
struct TextObserver {
    regex: Regex,
    preserved: PreservedSet,
}

/// The config's `[[markup.observers]]` and the keys that abbreviate one, grouped by condition.
#[derive(Debug, Default)]
pub struct ObserverRules {
    attributes: Vec<AttributeObserver>,
    comments: Vec<TextObserver>,
    declarations: Vec<TextObserver>,
    sources: Vec<TextObserver>,
    /// What a structural selector preserves.
    pub structural_selector: PreservedSet,
    prescanned_declaration: Option<Regex>,
}

impl ObserverRules {
    /// Also records in `elements` what each element preserves.
    pub fn new(markup: &Markup, elements: &mut ElementTable) -> Result<Self> {
        let compile = |pattern: &Option<String>, key: &str| {
            compile_optional(pattern.as_deref(), &[&"markup", &key])
        };
        let mut rules = Self {
            prescanned_declaration: compile(
                &markup.prescanned_declaration,
                "prescanned_declaration",
            )?,
            ..Self::default()
        };
        let whitespace = PreservedSet::WHITESPACE;
        elements.update_all(&markup.keep_space_in, |it| {
            it.preserved_in_subtree |= whitespace;
        });
        for (name, pattern) in &markup.keep_space_with {
            let key: [&dyn Display; 3] = [&"markup", &"keep_space_with", name];
            rules.add_attribute(name, pattern, whitespace, true, &key)?;
        }
        let source_conditions = [
            (&markup.keep_code_if, "keep_code_if", PreservedSet::CODE),
            (
                &markup.keep_private_if,
                "keep_private_if",
                PreservedSet::PRIVATE_DATA,
            ),
        ];
        for (pattern, key, preserved) in source_conditions {
            let observer = compile(pattern, key)?.map(|regex| TextObserver { regex, preserved });
            rules.sources.extend(observer);
        }
        for (index, observer) in markup.observers.iter().enumerate() {
            rules.add_observer(observer, index, elements)?;
        }
        Ok(rules)
    }

    fn add_observer(
        &mut self,
        observer: &MarkupObserver,
        index: usize,
        elements: &mut ElementTable,
    ) -> Result<()> {
        let preserved = PreservedSet::from(&observer.preserves[..]);
        elements.update_all(&observer.elements, |element| {
            if observer.subtree {
                element.preserved_in_subtree |= preserved;
            } else {
                element.preserved_in_document |= preserved;
            }
        });
        for (name, pattern) in &observer.attributes {
            let key: [&dyn Display; 5] = [&"markup", &"observers", &index, &"attributes", name];
            self.add_attribute(name, pattern, preserved, observer.subtree, &key)?;
        }
        let text_conditions = [
            (&observer.comment, "comment", &mut self.comments),
            (&observer.declaration, "declaration", &mut self.declarations),
            (&observer.source, "source", &mut self.sources),
        ];
        for (pattern, key, observers) in text_conditions {
            let key: [&dyn Display; 4] = [&"markup", &"observers", &index, &key];
            let regex = compile_optional(pattern.as_deref(), &key)?;
            observers.extend(regex.map(|regex| TextObserver { regex, preserved }));
        }
        if observer.structural_selector {
            self.structural_selector |= preserved;
        }
        Ok(())
    }

    fn add_attribute(
        &mut self,
        name: &str,
        pattern: &str,
        preserved: PreservedSet,
        is_limited_to_subtree: bool,
        key: &[&dyn Display],
    ) -> Result<()> {
        let value = match pattern {
            "" => None,
            _ => Some(compile_regex(pattern, key)?),
        };
        self.attributes.push(AttributeObserver {
            name: name.trim_end_matches('*').to_owned(),
            is_prefix: name.ends_with('*'),
            value,
            preserved,
            is_limited_to_subtree,
        });
        Ok(())
    }

    /// Returns the observers of the attribute `name`, which is in lowercase if the language ignores case.
    pub fn find_attribute_observers(&self, name: &str) -> Vec<&AttributeObserver> {
        let has_name = |observer: &&AttributeObserver| {
            observer.name == name || (observer.is_prefix && name.starts_with(&observer.name))
        };
        self.attributes.iter().filter(has_name).collect()
    }

    /// Returns what a comment, a doctype or a processing instruction preserves in its document.
    pub fn inspect_node(&self, kind: MarkupKind, text: &str) -> PreservedSet {
        match kind {
            MarkupKind::Comment => find_preserved(&self.comments, text),
            _ => find_preserved(&self.declarations, text),
        }
    }

    /// Applies the conditions on the whole source.
    pub fn mark_document(&self, document: &mut Document) {
        document.preserved |= find_preserved(&self.sources, document.source);
        let regexes = self.prescanned_declaration.iter();
        let mut declarations = regexes.flat_map(|regex| regex.find_iter(document.source));
        if declarations.any(|found| found.end() + MAX_ENCODING_NAME_LENGTH > PRESCAN_LENGTH) {
            // A byte of a legacy encoding becomes up to two bytes of the source text.
            document.preserve_range(0..2 * PRESCAN_LENGTH);
        }
    }
}

fn find_preserved(observers: &[TextObserver], text: &str) -> PreservedSet {
    let matching = observers.iter().filter(|it| it.regex.is_match(text));
    matching.fold(PreservedSet::NONE, |set, it| set | it.preserved)
}
