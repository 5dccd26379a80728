//! A source as a flat list of tags, text and comments.

use std::ops::Range;

use super::elements::ElementId;
use super::lexer::MarkupKind;
use super::preserved::PreservedSet;

/// A byte range of the source, in half the memory of a `Range<usize>`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByteSpan {
    pub start: u32,
    pub end: u32,
}

impl ByteSpan {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(self, source: &str) -> &str {
        &source[self.range()]
    }
}

impl From<Range<usize>> for ByteSpan {
    fn from(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: ByteSpan,
    /// Includes the quotes. For an attribute with no value, it is the empty span at the end of `name`.
    pub value: ByteSpan,
}

impl Attribute {
    pub fn unquoted_span(&self, source: &str) -> ByteSpan {
        let value = self.value.range();
        match source.as_bytes()[value.clone()] {
            [first @ (b'"' | b'\''), .., last] if first == last => {
                (value.start + 1..value.end - 1).into()
            }
            _ => self.value,
        }
    }

    pub fn unquoted_value<'a>(&self, source: &'a str) -> &'a str {
        self.unquoted_span(source).text(source)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The kind of its first token.
    pub kind: MarkupKind,
    pub span: ByteSpan,
    /// A tag's own element, or the parent of any other node.
    pub element: ElementId,
    /// What is preserved of this node, in addition to [`Document::preserved`].
    pub preserved: PreservedSet,
    /// Whether it is text that consists of whitespace.
    pub is_blank: bool,
    /// Whether it is a tag in a foreign language, or a child of an element that contains one.
    pub is_foreign: bool,
    /// For a tag: whether its nesting and that of all earlier tags is exactly what a browser builds.
    pub is_well_nested: bool,
    /// For an end tag: whether its element's parent permits omitting it.
    pub is_optional: bool,
    pub tag: Tag,
}

/// What the text of a tag alone determines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tag {
    pub name_end: u32,
    /// The range of its indices in [`Document::attributes`].
    pub first_attribute: u32,
    pub attributes_end: u32,
    /// The length of the token that ends it.
    pub terminator_length: u8,
    pub is_self_closing: bool,
    /// Whether it contains anything but well-formed attributes. It is then preserved.
    pub is_malformed: bool,
    /// Whether it has more whitespace than one space before each attribute.
    pub has_redundant_whitespace: bool,
}

impl Tag {
    pub fn attribute_indices(&self) -> Range<usize> {
        self.first_attribute as usize..self.attributes_end as usize
    }
}

pub struct Document<'a> {
    pub source: &'a str,
    pub nodes: Vec<Node>,
    pub attributes: Vec<Attribute>,
    /// What is preserved of every node.
    pub preserved: PreservedSet,
}

impl<'a> Document<'a> {
    pub fn text(&self, span: ByteSpan) -> &'a str {
        span.text(self.source)
    }

    /// Returns a tag's name as it is written.
    pub fn tag_name(&self, node: &Node) -> &'a str {
        strip_tag_opener(&self.source[node.span.start as usize..node.tag.name_end as usize])
    }

    pub fn attributes(&self, tag: &Tag) -> &[Attribute] {
        &self.attributes[tag.attribute_indices()]
    }

    #[inline]
    pub fn preserves(&self, node: &Node, part: PreservedSet) -> bool {
        (self.preserved | node.preserved).contains(part)
    }

    /// Returns the indices of the nodes that overlap the byte range `range`.
    pub fn find_overlapping_nodes(&self, range: Range<usize>) -> Range<usize> {
        let nodes = &self.nodes;
        let first = nodes.partition_point(|node| node.span.range().end <= range.start);
        let end = nodes.partition_point(|node| node.span.range().start < range.end);
        first..end.max(first)
    }

    /// Preserves every node that overlaps the byte range `range`.
    pub fn preserve_range(&mut self, range: Range<usize>) {
        let indices = self.find_overlapping_nodes(range);
        for node in &mut self.nodes[indices] {
            node.preserved = PreservedSet::SOURCE;
        }
    }
}

/// Returns the element name in the token that opens a tag.
pub fn strip_tag_opener(token: &str) -> &str {
    token.trim_start_matches(|c: char| c.is_ascii_punctuation() && c != '_' && c != ':')
}

pub fn is_blank(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_whitespace())
}
