//! Collects the observers that a document contributes to a site: those in its embedded code, and its classic scripts.
//!
//! A second full parse would nearly double the time for a directory of pages. So this searches for the tags of the few
//! relevant elements, wherever they occur. That finds a superset, which includes tags in conditional comments.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;

use super::MarkupMinifier;
use super::document::Attribute;
use super::lexer::Cursor;
use super::tags::TagParser;
use crate::error::Result;
use crate::minify::embed::Embedding;
use crate::minify::observers::{Observers, decode_references};

/// Code whose end tag has not been found yet.
#[derive(Clone, Copy)]
struct OpenCode<'a> {
    embedding: &'a Embedding,
    start: usize,
}

pub fn collect_observers(
    minifier: &MarkupMinifier,
    source: &str,
    observers: &mut Observers,
) -> Result<()> {
    let rules = &minifier.rules;
    let mut tags = TagParser::new(Cursor::new(&minifier.lexer, source, None), false);
    // Of several start tags before one end tag, the first may be inside a comment, or the last inside the code.
    let mut open_code: HashMap<Cow<str>, [Option<OpenCode>; 2]> = HashMap::default();
    let regexes = rules.analyzed_tag_name.iter();
    for found in regexes.flat_map(|regex| regex.find_iter(source)) {
        let name_range = found.start() + 1..found.end() - 1;
        let name = rules.fold_name(&source[name_range.clone()]);
        let before_name = strip_namespace_prefix(&source[..name_range.start]);
        if let Some(before_tag) = before_name.strip_suffix("</") {
            for code in open_code.remove(&name).into_iter().flatten().flatten() {
                let range = code.start..before_tag.len().max(code.start);
                collect_in_code(
                    code.embedding,
                    source,
                    range,
                    rules.config.strict,
                    observers,
                )?;
            }
            continue;
        }
        if !before_name.ends_with('<') || name_range.end < tags.cursor.offset {
            continue;
        }
        tags.attributes.clear();
        tags.cursor.offset = name_range.end;
        if !matches!(tags.parse_attributes(name_range.end), Ok(Some(_))) {
            continue;
        }
        collect_classic_script(minifier, &name, &tags.attributes, source, observers);
        let element = rules.find_element(&name);
        let mut embeddings = rules.find_content_embeddings(element, &tags.attributes, source);
        if let Some(embedding) = embeddings.next() {
            let start = tags.cursor.offset;
            let [first, last] = open_code.entry(name).or_default();
            let slot = if first.is_none() { first } else { last };
            *slot = Some(OpenCode { embedding, start });
        }
    }
    Ok(())
}

/// Removes a trailing `prefix:` from the text before an element's local name.
fn strip_namespace_prefix(text: &str) -> &str {
    let is_in_prefix = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let before_colon = text.strip_suffix(':');
    before_colon.map_or(text, |text| text.trim_end_matches(is_in_prefix))
}

fn collect_in_code(
    embedding: &Embedding,
    source: &str,
    range: Range<usize>,
    has_references: bool,
    observers: &mut Observers,
) -> Result<()> {
    let code = &source[range];
    let decoded = decode_references(code).filter(|_| has_references);
    embedding.collect_observers(decoded.as_deref().unwrap_or(code), observers)
}

fn collect_classic_script(
    minifier: &MarkupMinifier,
    element_name: &str,
    attributes: &[Attribute],
    source: &str,
    observers: &mut Observers,
) {
    let rules = &minifier.rules;
    let Some(config) = &rules.config.classic_scripts else {
        return;
    };
    let mut module_tests = rules.module_script_tests.iter();
    if !config.elements.iter().any(|name| name == element_name)
        || module_tests.any(|test| rules.passes_test(test, attributes, source))
    {
        return;
    }
    let is_url = |attribute: &Attribute| {
        let mut names = config.attributes.iter();
        names.any(|name| rules.is_same_name(attribute.name.text(source), name))
    };
    // The quotes of a template expression can split a URL into several attributes, so the rest of the tag counts too.
    let first = attributes.iter().find(|attribute| is_url(attribute));
    if let Some((first, last)) = first.zip(attributes.last()) {
        let text = &source[first.value.range().start..last.value.range().end];
        let decoded = decode_references(text);
        let names = &mut observers.classic_scripts;
        names.collect(decoded.as_deref().unwrap_or(text));
    }
}
