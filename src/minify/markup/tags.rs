//! Parses tags with their attributes. A document repeats a few tags many times, so short tags are cached by their text.

use foldhash::HashMap;

use super::document::{Attribute, ByteSpan, Tag};
use super::elements::ElementId;
use super::lexer::{Cursor, LexerMode, MarkupKind, MarkupToken};
use super::open_elements::NameId;
use super::preserved::PreservedSet;
use super::well_formed;
use crate::error::Result;

const MAX_CACHED_TAGS: usize = 2_048;
const MAX_CACHED_TAG_LENGTH: usize = 64;

#[derive(Clone, Copy)]
pub struct ElementName {
    pub id: NameId,
    pub element: ElementId,
    /// What the name alone preserves under an element.
    pub preserved: PreservedSet,
}

/// All that a tag's text determines.
#[derive(Clone, Copy)]
pub struct ParsedTag {
    pub kind: MarkupKind,
    pub tag: Tag,
    pub name: ElementName,
    /// What its name and attributes preserve under its element.
    pub preserved: PreservedSet,
}

struct CachedTag {
    parsed: ParsedTag,
    /// The offset at which it was parsed.
    start: usize,
}

pub struct TagParser<'a, 'log> {
    pub cursor: Cursor<'a, 'log>,
    /// The attributes of all tags so far.
    pub attributes: Vec<Attribute>,
    is_strict: bool,
    cache: HashMap<&'a [u8], CachedTag>,
}

impl<'a, 'log> TagParser<'a, 'log> {
    pub fn new(cursor: Cursor<'a, 'log>, is_strict: bool) -> Self {
        Self {
            cursor,
            attributes: Vec::new(),
            is_strict,
            cache: HashMap::default(),
        }
    }

    /// Returns the next token. In a strict document, text that matches no rule is an error.
    #[inline(always)]
    pub fn next_token(&mut self, mode: LexerMode) -> Result<Option<MarkupToken>> {
        let token = self.cursor.next_token(mode)?;
        if token.is_none() && self.is_strict {
            let Cursor { source, offset, .. } = self.cursor;
            return Err(well_formed::make_token_error(source, offset, mode));
        }
        Ok(token)
    }

    /// Parses a tag from the end of its name. Returns `None` if the tag is unterminated.
    pub fn parse_attributes(&mut self, name_end: usize) -> Result<Option<Tag>> {
        let mut tag = Tag {
            name_end: name_end as u32,
            first_attribute: self.attributes.len() as u32,
            ..Tag::default()
        };
        let mut mode = LexerMode::Tag;
        let mut previous = MarkupKind::StartTag;
        let mut accepts_value = false;
        while let Some(MarkupToken { mut kind, range }) = self.next_token(mode)? {
            let attributes = &mut self.attributes;
            let text = &self.cursor.source.as_bytes()[range.clone()];
            if kind == MarkupKind::Equals && !accepts_value {
                // A browser reads this as the start of a name, which no token rule does.
                if !self.is_strict {
                    return Ok(None);
                }
                kind = MarkupKind::Stray;
            }
            tag.has_redundant_whitespace |=
                previous == MarkupKind::Space && kind != MarkupKind::AttributeName;
            match kind {
                MarkupKind::Space => tag.has_redundant_whitespace |= text != b" ",
                MarkupKind::AttributeName => {
                    tag.is_malformed |= previous != MarkupKind::Space;
                    tag.is_malformed |= text.iter().any(|byte| b"<{\"'".contains(byte));
                    attributes.push(Attribute {
                        value: (range.end..range.end).into(),
                        name: range.into(),
                    });
                    accepts_value = true;
                }
                MarkupKind::Equals => mode = LexerMode::Value,
                MarkupKind::Value => {
                    let last = attributes.len() - 1;
                    attributes[last].value = range.into();
                    mode = LexerMode::Tag;
                    accepts_value = false;
                }
                MarkupKind::TagEnd | MarkupKind::SelfClosingTagEnd => {
                    tag.is_malformed |= mode == LexerMode::Value || range.len() > u8::MAX.into();
                    tag.is_self_closing = kind == MarkupKind::SelfClosingTagEnd;
                    tag.terminator_length = range.len() as u8;
                    tag.attributes_end = attributes.len() as u32;
                    return Ok(Some(tag));
                }
                _ => {
                    tag.is_malformed = true;
                    accepts_value = false;
                }
            }
            previous = kind;
        }
        Ok(None)
    }

    /// Caches the tag that has just been parsed from offset `start`.
    pub fn cache(&mut self, parsed: ParsedTag, start: usize) {
        let text = &self.cursor.source.as_bytes()[start..self.cursor.offset];
        let fits = self.cache.len() < MAX_CACHED_TAGS && text.len() <= MAX_CACHED_TAG_LENGTH;
        if fits && !self.cursor.logs_tokens() {
            self.cache.insert(text, CachedTag { parsed, start });
        }
    }

    /// Consumes the next tag, if a tag with the same text is cached.
    #[inline]
    pub fn parse_cached(&mut self) -> Option<ParsedTag> {
        let start = self.cursor.offset;
        let rest = &self.cursor.source.as_bytes()[start..];
        if rest.first() != Some(&b'<') {
            return None;
        }
        let length = memchr::memchr(b'>', &rest[..rest.len().min(MAX_CACHED_TAG_LENGTH)])? + 1;
        let cached = self.cache.get(&rest[..length])?;
        let distance = (start - cached.start) as u32;
        let shift = |span: ByteSpan| ByteSpan {
            start: span.start + distance,
            end: span.end + distance,
        };
        let mut parsed = cached.parsed;
        parsed.tag.name_end += distance;
        parsed.tag.first_attribute = self.attributes.len() as u32;
        for index in cached.parsed.tag.attribute_indices() {
            let Attribute { name, value } = self.attributes[index];
            self.attributes.push(Attribute {
                name: shift(name),
                value: shift(value),
            });
        }
        parsed.tag.attributes_end = self.attributes.len() as u32;
        self.cursor.offset += length;
        Some(parsed)
    }
}
