//! The regions of a document that a template engine reads before any browser does.
//!
//! A static page can contain a delimiter too, so a document is parsed as a browser would parse it, and the result must
//! be valid under both interpretations. No node that overlaps a region is edited. Where a region's boundaries make
//! the two interpretations diverge, the rest of the document is preserved.

use std::ops::Range;

use regex::Regex;

use super::document::{Document, Node};
use super::lexer::MarkupKind;
use super::preserved::PreservedSet;
use crate::config::{Templates, compile_optional, compile_regex};
use crate::error::Result;

#[derive(Debug, Default)]
pub struct TemplateRules {
    delimiter: Option<Regex>,
    regions: Vec<Regex>,
    front_matter: Option<Regex>,
}

impl TemplateRules {
    pub fn new(config: Option<&Templates>) -> Result<Self> {
        let Some(config) = config else {
            return Ok(Self::default());
        };
        let compile = |pattern: Option<&str>, key: &str| {
            compile_optional(pattern, &[&"markup", &"templates", &key])
        };
        let mut regions = Vec::new();
        for (index, pattern) in config.regions.iter().enumerate() {
            let regex = compile_regex(pattern, &[&"markup", &"templates", &"regions", &index])?;
            regions.push(regex);
        }
        let delimiter = Some(&*config.delimiter).filter(|pattern| !pattern.is_empty());
        Ok(Self {
            delimiter: compile(delimiter, "delimiter")?,
            regions,
            front_matter: compile(config.front_matter.as_deref(), "front_matter")?,
        })
    }

    pub fn count_delimiters(&self, text: &str) -> usize {
        let regex = self.delimiter.as_ref();
        regex.map_or(0, |regex| regex.find_iter(text).count())
    }

    /// Returns the sorted, disjoint regions of `source`. Overlapping matches are merged.
    pub fn find_regions(&self, source: &str) -> Vec<Range<usize>> {
        let has_delimiter = self
            .delimiter
            .as_ref()
            .is_some_and(|it| it.is_match(source));
        let regexes = self.regions.iter().filter(|_| has_delimiter);
        let matches = regexes.flat_map(|regex| regex.find_iter(source));
        let front_matter = self.front_matter.as_ref().and_then(|it| it.find(source));
        let mut regions: Vec<_> = matches.chain(front_matter).map(|it| it.range()).collect();
        regions.sort_unstable_by_key(|region| region.start);
        regions.dedup_by(|next, previous| {
            let overlaps = next.start < previous.end;
            if overlaps {
                previous.end = previous.end.max(next.end);
            }
            overlaps
        });
        regions
    }
}

pub fn preserve_regions(document: &mut Document, regions: &[Range<usize>]) {
    if !regions.is_empty() {
        // An expression may insert any element, and a branch may omit any tag.
        document.preserved |= PreservedSet::END_TAGS;
    }
    for region in regions {
        let nodes = &document.nodes[document.find_overlapping_nodes(region.clone())];
        let closes_preformatted_element = nodes.iter().any(|node| {
            let is_in_region = region.contains(&node.span.range().start);
            let is_preformatted = node.preserved.contains(PreservedSet::WHITESPACE);
            node.kind == MarkupKind::EndTag && is_in_region && is_preformatted
        });
        let splits_node = match nodes {
            [first, .., last] => !is_content(first) || !is_content(last),
            _ => false,
        };
        if splits_node || closes_preformatted_element {
            return document.preserve_range(region.start..document.source.len());
        }
        document.preserve_range(region.clone());
    }
}

/// Returns whether the lexer is between tags after `node`, regardless of what a region inside it expands to.
fn is_content(node: &Node) -> bool {
    matches!(node.kind, MarkupKind::Text | MarkupKind::Other)
}
