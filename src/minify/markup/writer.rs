//! Removes comments and whitespace from a document and, with `compress`, the optional parts of its tags.

use std::ops::Range;

use super::MarkupMinifier;
use super::code::CodeMinifier;
use super::document::{Attribute, Document, Node};
use super::lexer::MarkupKind;
use super::output::Output;
use super::preserved::PreservedSet;
use super::private::PrivatePrefixes;
use super::rules::MarkupRules;
use crate::config::WhiteSpace;
use crate::error::count_line_breaks;
use crate::minify::{Notes, Observers, Sink};

pub struct Writer<'a> {
    rules: &'a MarkupRules,
    document: &'a Document<'a>,
    code: CodeMinifier<'a>,
    private: PrivatePrefixes<'a>,
    output: Output<'a>,
}

impl<'a> Writer<'a> {
    pub fn new(
        minifier: &'a MarkupMinifier,
        document: &'a Document<'a>,
        observers: &'a Observers,
        sink: &'a mut dyn Sink,
        notes: &'a mut Notes,
    ) -> Self {
        Self {
            rules: &minifier.rules,
            document,
            code: CodeMinifier::new(minifier, document, observers, notes),
            private: PrivatePrefixes::new(&minifier.rules, document),
            output: Output::new(document.source, sink),
        }
    }

    pub fn write(mut self) {
        let document = self.document;
        let mut index = 0;
        while let Some(node) = document.nodes.get(index) {
            index = match node.kind {
                _ if document.preserves(node, PreservedSet::SOURCE) => index + 1,
                MarkupKind::StartTag | MarkupKind::EndTag => self.write_tag(index),
                MarkupKind::Comment => self.write_trivia(index),
                MarkupKind::Text if node.is_blank => self.write_trivia(index),
                MarkupKind::Text | MarkupKind::Cdata | MarkupKind::RawText => {
                    self.write_content(index);
                    index + 1
                }
                _ => index + 1,
            };
        }
        self.output.finish();
    }

    /// Replaces insignificant whitespace. With `keep_lines`, its newlines are preserved.
    #[inline]
    fn replace_whitespace(&mut self, range: Range<usize>, replacement: &str) {
        if self.rules.keeps_lines {
            let newline_count = count_line_breaks(&self.document.source[range.clone()]);
            if newline_count > 0 {
                return self.output.replace(range, &"\n".repeat(newline_count));
            }
        }
        self.output.replace(range, replacement);
    }

    #[inline]
    fn write_content(&mut self, index: usize) {
        let parent = &self.rules.elements[self.document.nodes[index].element];
        if parent.may_contain_code
            && let Some(edit) = self.code.minify_content(index)
        {
            self.output.replace_code(edit.range, edit.code);
        }
    }

    /// Writes the run of whitespace and removable comments at `first`. Returns the index of the next node.
    fn write_trivia(&mut self, first: usize) -> usize {
        let document = self.document;
        let nodes = &document.nodes;
        let is_trivia = |&index: &usize| nodes[index].is_blank || self.can_remove_comment(index);
        let end = first + (first..nodes.len()).take_while(is_trivia).count();
        if end == first {
            return first + 1;
        }
        let run = &nodes[first..end];
        if let Some(replacement) = self.find_replacement(first..end) {
            let range = run[0].span.range().start..run[run.len() - 1].span.range().end;
            self.replace_whitespace(range, replacement);
        } else {
            for comment in run.iter().filter(|node| !node.is_blank) {
                self.output.replace(comment.span.range(), "");
            }
        }
        end
    }

    /// Returns the shortest equivalent of the text node that the nodes at `indices` form without their comments.
    fn find_replacement(&self, indices: Range<usize>) -> Option<&'static str> {
        let document = self.document;
        let run = &document.nodes[indices.clone()];
        let mut texts = run.iter().filter(|node| node.is_blank);
        let is_preserved = |node: &Node| document.preserves(node, PreservedSet::WHITESPACE);
        if texts.clone().any(is_preserved) {
            return None;
        }
        let previous = document.nodes[..indices.start].last();
        let next = document.nodes.get(indices.end);
        let is_block_tag = |node: &Node| {
            matches!(node.kind, MarkupKind::StartTag | MarkupKind::EndTag)
                && self.rules.elements[node.element].is_block
        };
        let is_indentation = match self.rules.config.white_space {
            WhiteSpace::Unseen => return Some(""),
            WhiteSpace::Data => self.rules.compresses,
            WhiteSpace::Flows if self.rules.compresses => true,
            WhiteSpace::Flows => {
                let parent = &self.rules.elements[run[0].element];
                let permits_text = parent.permitted_children.is_none() && !run[0].is_foreign;
                !permits_text || previous.into_iter().chain(next).any(is_block_tag)
            }
        };
        // A template engine may remove one final newline from a fragment that it includes.
        let ends_fragment =
            next.is_none() && !self.rules.config.strict && !previous.is_some_and(is_block_tag);
        let has_newline = texts.any(|node| contains_newline(document.text(node.span)));
        (is_indentation && has_newline && !ends_fragment).then_some("\n")
    }

    fn can_remove_comment(&self, index: usize) -> bool {
        let document = self.document;
        let comment = &document.nodes[index];
        if comment.kind != MarkupKind::Comment
            || document.preserves(comment, PreservedSet::COMMENTS)
        {
            return false;
        }
        let text = document.text(comment.span);
        if self.rules.comments.stays(text) || (self.rules.keeps_lines && contains_newline(text)) {
            return false;
        }
        match document.nodes[..index].last() {
            // A parser drops a newline that directly follows the start tag of a preformatted element.
            Some(previous) if matches!(previous.kind, MarkupKind::StartTag | MarkupKind::Other) => {
                self.rules.config.strict || !comment.preserved.contains(PreservedSet::WHITESPACE)
            }
            Some(previous) if previous.kind == MarkupKind::Text => {
                let could_join = self.rules.keep_comments_after.as_ref();
                !could_join.is_some_and(|regex| regex.is_match(document.text(previous.span)))
            }
            _ => true,
        }
    }

    /// Writes the tag at `index`. Returns the index of the next node.
    #[inline]
    fn write_tag(&mut self, index: usize) -> usize {
        let nodes = &self.document.nodes;
        let node = &nodes[index];
        if self.rules.compresses {
            if node.kind == MarkupKind::StartTag
                && self.is_private(node, self.document.tag_name(node))
            {
                let end = index + count_element_nodes(&nodes[index..]);
                let range = node.span.range().start..nodes[end - 1].span.range().end;
                self.output.replace(range, "");
                return end;
            }
            if self.can_omit_end_tag(index) {
                self.output.replace(node.span.range(), "");
                return index + 1;
            }
        }
        let tag = &node.tag;
        if !tag.is_malformed && (tag.has_redundant_whitespace || self.rules.rewrites_attributes) {
            self.write_attributes(node);
        }
        index + 1
    }

    fn is_private(&self, tag: &Node, name: &str) -> bool {
        self.private.covers(name) && !self.document.preserves(tag, PreservedSet::PRIVATE_DATA)
    }

    fn can_omit_end_tag(&self, index: usize) -> bool {
        let document = self.document;
        let node = &document.nodes[index];
        if !node.is_optional
            || document.preserves(node, PreservedSet::END_TAGS)
            || contains_newline(document.text(node.span))
        {
            return false;
        }
        // Any other node between the two tags would move into the element.
        let Some(next) = document.nodes.get(index + 1) else {
            return false;
        };
        let closing_start_tags = &self.rules.elements[node.element].closing_start_tags;
        next.is_well_nested
            && (next.kind == MarkupKind::EndTag || closing_start_tags.contains(&next.element))
    }

    fn write_attributes(&mut self, node: &Node) {
        let tag = &node.tag;
        let terminator_start = node.span.range().end - usize::from(tag.terminator_length);
        let omits_slash = tag.is_self_closing
            && self.rules.unquoted.is_some()
            && self.rules.elements[node.element].is_void
            && !node.is_foreign;
        let ends_in_slash = tag.is_self_closing && !omits_slash;
        let attributes = self.document.attributes(tag);
        let mut separator_start = tag.name_end as usize;
        let mut ends_unquoted = false;
        for (index, attribute) in attributes.iter().enumerate() {
            if self.is_private(node, self.document.text(attribute.name)) {
                self.output
                    .replace(separator_start..attribute.value.range().end, "");
            } else {
                self.replace_whitespace(separator_start..attribute.name.range().start, " ");
                let needs_quotes = ends_in_slash && index + 1 == attributes.len();
                ends_unquoted = self.write_value(node, attribute, needs_quotes);
            }
            separator_start = attribute.value.range().end;
        }
        // Without a space, the slash would be parsed as a part of the value.
        let last_separator = if ends_unquoted && ends_in_slash {
            " "
        } else {
            ""
        };
        self.replace_whitespace(separator_start..terminator_start, last_separator);
        if omits_slash {
            self.output
                .replace(terminator_start..node.span.range().end - 1, "");
        }
    }

    /// Returns whether the value was written without quotes.
    fn write_value(&mut self, tag: &Node, attribute: &Attribute, needs_quotes: bool) -> bool {
        let source = self.document.source;
        let value = attribute.value.range();
        if value.is_empty() {
            return false;
        }
        let equals = attribute.name.range().end..value.start;
        let contents = attribute.unquoted_span(source).range();
        let mut edit = None;
        let mut unquoted = None;
        if !self.document.preserves(tag, PreservedSet::ATTRIBUTES) {
            edit = self.code.minify_attribute(tag, attribute);
            unquoted = self.rules.unquoted.as_ref();
        }
        let text = match &edit {
            Some(edit) => &edit.code.text,
            None => &source[contents.clone()],
        };
        let omits_quotes = !needs_quotes && unquoted.is_some_and(|regex| regex.is_match(text));
        if !(self.rules.keeps_lines && contains_newline(&source[equals.clone()])) {
            if unquoted.is_some() && text.is_empty() {
                self.output.replace(equals.start..value.end, "");
                return false;
            }
            self.output.replace(equals, "=");
        }
        if omits_quotes {
            self.output.replace(value.start..contents.start, "");
        }
        if let Some(edit) = edit {
            self.output.replace_code(edit.range, edit.code);
        }
        if omits_quotes {
            self.output.replace(contents.end..value.end, "");
        }
        omits_quotes || contents == value
    }
}

fn contains_newline(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'\n' | b'\r'))
}

/// Counts the nodes from the start tag `nodes[0]` to its end tag, in a well-formed document.
fn count_element_nodes(nodes: &[Node]) -> usize {
    let mut depth = 0;
    let is_last = |node: &Node| {
        match node.kind {
            MarkupKind::StartTag if !node.tag.is_self_closing => depth += 1,
            MarkupKind::EndTag => depth -= 1,
            _ => {}
        }
        depth == 0
    };
    let last = nodes.iter().position(is_last);
    last.map_or(nodes.len(), |last| last + 1)
}
