//! Finds the code in elements and attributes, and has other configs minify it.

use std::ops::Range;

use super::MarkupMinifier;
use super::document::{Attribute, Document, Node, is_blank};
use super::lexer::{LexerMode, MarkupKind};
use super::preserved::PreservedSet;
use crate::encoding::may_split_a_character;
use crate::minify::embed::{Embedding, Shortened};
use crate::minify::observers::decode_references;
use crate::minify::{Notes, Observers};

/// The number of characters after a token that suffices to determine where the token ends.
const LOOKAHEAD: usize = 64;

pub struct CodeMinifier<'a> {
    minifier: &'a MarkupMinifier,
    document: &'a Document<'a>,
    observers: &'a Observers,
    /// The attribute selectors in the document's own attribute values, such as its event handlers.
    handler_observers: Observers,
    /// Whether the source may have been decoded one byte to a character. It is computed on first use.
    may_be_bytes: Option<bool>,
    notes: &'a mut Notes,
}

/// Minified code, and the range of the source that it replaces.
pub struct CodeEdit {
    pub range: Range<usize>,
    pub code: Shortened,
}

impl<'a> CodeMinifier<'a> {
    pub fn new(
        minifier: &'a MarkupMinifier,
        document: &'a Document<'a>,
        observers: &'a Observers,
        notes: &'a mut Notes,
    ) -> Self {
        let mut handler_observers = Observers::default();
        if minifier.rules.rewrites_attributes {
            let attributes = document.attributes.iter();
            let values = attributes.map(|attribute| document.text(attribute.value));
            for value in values.filter(|value| value.contains('[')) {
                let decoded = decode_references(value);
                handler_observers.collect_attribute_selectors(decoded.as_deref().unwrap_or(value));
            }
        }
        Self {
            minifier,
            document,
            observers,
            handler_observers,
            may_be_bytes: None,
            notes,
        }
    }

    /// Minifies the node at `index`, if it is the only content of an element that contains code.
    pub fn minify_content(&mut self, index: usize) -> Option<CodeEdit> {
        let rules = &self.minifier.rules;
        let document = self.document;
        let node = &document.nodes[index];
        if node.is_blank || document.preserves(node, PreservedSet::CODE) {
            return None;
        }
        let text = document.text(node.span);
        let is_significant =
            |it: &&Node| it.kind != MarkupKind::Text || !is_blank(document.text(it.span));
        if !is_significant(&node) {
            return None;
        }
        let start_tag = document.nodes[..index].iter().rfind(is_significant)?;
        let end_tag = document.nodes[index + 1..].iter().find(is_significant)?;
        let is_only_content = start_tag.kind == MarkupKind::StartTag
            && (node.kind == MarkupKind::RawText || !start_tag.tag.is_self_closing)
            && end_tag.kind == MarkupKind::EndTag;
        if !is_only_content || start_tag.preserved == PreservedSet::SOURCE {
            return None;
        }
        let token = node.span.range();
        let code = match node.kind {
            MarkupKind::Text if text.contains('&') => return None,
            MarkupKind::Cdata => {
                let (opening, _) = text.match_indices('[').nth(1)?;
                token.start + opening + 1..token.start + text.rfind("]]")?
            }
            _ => token.clone(),
        };
        let source = document.source;
        let leading_whitespace = &source[start_tag.span.range().end..token.start];
        let trailing_whitespace = &source[token.end..end_tag.span.range().start];
        if self.is_hashed(&[
            leading_whitespace,
            &source[code.clone()],
            trailing_whitespace,
        ]) {
            return None;
        }
        let attributes = document.attributes(&start_tag.tag);
        let embeddings = rules.find_content_embeddings(node.element, attributes, source);
        let edit = self.minify(embeddings, code)?;
        let is_one_token = match rules.elements[node.element].raw_index {
            Some(raw_index) if node.kind == MarkupKind::RawText => {
                let with_end_tag = token.start..end_tag.tag.name_end as usize;
                self.is_one_token(
                    &edit,
                    with_end_tag,
                    LexerMode::RawText(raw_index),
                    node.kind,
                )
            }
            _ => self.is_one_token(&edit, token, LexerMode::ContentWithCdata, node.kind),
        };
        is_one_token.then_some(edit)
    }

    /// Minifies a quoted attribute value, if it is code.
    pub fn minify_attribute(&mut self, tag: &Node, attribute: &Attribute) -> Option<CodeEdit> {
        let rules = &self.minifier.rules;
        let document = self.document;
        let source = document.source;
        let name = document.text(attribute.name);
        let attributes = document.attributes(&tag.tag);
        let mut embeddings = rules
            .embeddings
            .iter()
            .filter(|embedding| {
                let Embedding { keys, when, .. } = embedding;
                let element_name = &rules.elements[tag.element].name;
                keys.attributes
                    .iter()
                    .any(|it| rules.is_same_name(name, it))
                    && (keys.elements.is_empty() || keys.elements.contains(element_name))
                    && when
                        .iter()
                        .all(|it| rules.passes_test(it, attributes, source))
            })
            .peekable();
        embeddings.peek()?;
        let token = attribute.value.range();
        let code = attribute.unquoted_span(source).range();
        let value = &source[code.clone()];
        let is_observed = document.preserves(tag, PreservedSet::CODE)
            || self.observers.compares_attribute(name)
            || self.handler_observers.compares_attribute(name);
        if is_observed || code == token || value.contains('&') || self.is_hashed(&[value]) {
            return None;
        }
        let edit = self.minify(embeddings, code)?;
        self.is_one_token(&edit, token, LexerMode::Value, MarkupKind::Value)
            .then_some(edit)
    }

    /// Returns whether a digest may cover the concatenation of `parts`. A browser hashes the parsed text, as UTF-8.
    fn is_hashed(&mut self, parts: &[&str]) -> bool {
        if !self.observers.has_digests() {
            return false;
        }
        let text = parts.concat();
        let normalized = text.replace("\r\n", "\n").replace('\r', "\n");
        self.observers.has_digest_of(normalized.as_bytes())
            || (!text.is_ascii() && self.may_be_bytes())
    }

    fn may_be_bytes(&mut self) -> bool {
        // The UTF-8 of a character up to U+00FF has no byte above this.
        const MAX_LATIN1_BYTE: u8 = 0xC3;
        let source = self.document.source;
        let has_only_latin1 = || source.bytes().max().unwrap_or(0) <= MAX_LATIN1_BYTE;
        self.minifier.rules.accepts_bytes && *self.may_be_bytes.get_or_insert_with(has_only_latin1)
    }

    /// Minifies the `range` of the source with the first of `embeddings` that accepts it.
    fn minify<'e>(
        &mut self,
        mut embeddings: impl Iterator<Item = &'e Embedding>,
        range: Range<usize>,
    ) -> Option<CodeEdit> {
        let source = self.document.source;
        let text = &source[range.clone()];
        if is_blank(text) || (may_split_a_character(text) && self.may_be_bytes()) {
            return None;
        }
        let embedding = embeddings.find(|it| it.takes(text))?;
        let code = embedding.minify(source, range.clone(), self.notes)?;
        let templates = &self.minifier.rules.templates;
        let new_count = templates.count_delimiters(&code.text);
        let gains_delimiter = new_count > 0 && new_count > templates.count_delimiters(text);
        (!gains_delimiter).then_some(CodeEdit { range, code })
    }

    /// Returns whether `token` is still one token after `edit`, which then has not introduced a terminator.
    fn is_one_token(
        &self,
        edit: &CodeEdit,
        token: Range<usize>,
        mode: LexerMode,
        kind: MarkupKind,
    ) -> bool {
        let source = self.document.source;
        let before = &source[token.start..edit.range.start];
        let after = &source[edit.range.end..token.end];
        let mut text = [before, &edit.code.text, after].concat();
        let length = text.len();
        text.extend(source[token.end..].chars().take(LOOKAHEAD));
        let lexer = &self.minifier.lexer;
        length == 0 || lexer.starts_with_token(&text, mode, kind, length)
    }
}
