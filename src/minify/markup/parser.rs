//! Builds a document from tokens, and marks what is preserved of each node.
//!
//! A browser merges the text on both sides of a tag that it ignores. So the nodes between two tags that are certain to
//! take effect form a *text group*, and whitespace is editable only in a group that has no other content.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use foldhash::{HashMap, HashSet};

use super::document::{Document, Node, Tag, is_blank, strip_tag_opener};
use super::elements::ElementId;
use super::lexer::{Cursor, LexerMode, MarkupKind, MarkupToken};
use super::observers::AttributeObserver;
use super::open_elements::{OpenElement, OpenElements};
use super::preserved::PreservedSet;
use super::rules::MarkupRules;
use super::tags::{ElementName, ParsedTag, TagParser};
use super::well_formed;
use crate::config::WhiteSpace;
use crate::error::{Error, Result, quote};
use crate::minify::observers::{Observers, SelectorIndex, decode_references};

/// A low estimate, which saves most documents from reallocating their nodes.
const BYTES_PER_NODE: usize = 12;
const MAX_CACHED_VALUES: usize = 100;

/// What can depend on the value of an attribute with a certain name.
struct AttributeName<'a> {
    lowercase: String,
    observers: Vec<&'a AttributeObserver>,
    is_selected: bool,
    /// The values that are known to preserve nothing. A document repeats its class lists many times.
    unobserved_values: HashSet<&'a str>,
}

#[derive(Default)]
struct TextGroup {
    first_node: usize,
    has_content: bool,
}

/// `Break` means that the rest of the source can't be parsed with certainty.
type Progress = Result<ControlFlow<()>>;
const CONTINUE: Progress = Ok(ControlFlow::Continue(()));
const STOP: Progress = Ok(ControlFlow::Break(()));

pub struct Parser<'a, 'run> {
    rules: &'a MarkupRules,
    whitespace_selectors: &'run SelectorIndex,
    is_template: bool,
    tags: TagParser<'a, 'run>,
    document: Document<'a>,
    open: OpenElements<'a>,
    /// Both maps have the same values. The keys of the first are as written, and those of the second are case-folded.
    names_by_spelling: HashMap<&'a str, ElementName>,
    names: HashMap<String, ElementName>,
    attribute_names: HashMap<&'a str, AttributeName<'a>>,
    text_group: TextGroup,
    /// Inside an ambiguous element: the offset at which its content ends if that is raw text.
    raw_text_end: Option<usize>,
}

impl<'a, 'run> Parser<'a, 'run> {
    pub fn new(
        rules: &'a MarkupRules,
        observers: &'run Observers,
        cursor: Cursor<'a, 'run>,
        is_template: bool,
    ) -> Self {
        Self {
            rules,
            whitespace_selectors: &observers.whitespace_selectors,
            is_template,
            document: Document {
                source: cursor.source,
                nodes: Vec::with_capacity(cursor.source.len() / BYTES_PER_NODE),
                attributes: Vec::new(),
                preserved: PreservedSet::NONE,
            },
            tags: TagParser::new(cursor, rules.config.strict),
            open: OpenElements::new(&rules.elements),
            names_by_spelling: HashMap::default(),
            names: HashMap::default(),
            attribute_names: HashMap::default(),
            text_group: TextGroup::default(),
            raw_text_end: None,
        }
    }

    pub fn parse(mut self) -> Result<Document<'a>> {
        if self.whitespace_selectors.is_universal || self.selects_implied(ElementId::DOCUMENT) {
            self.document.preserved |= PreservedSet::WHITESPACE;
        }
        while self.tags.cursor.offset < self.document.source.len() {
            if self.parse_node()?.is_break() || self.check_raw_text_end().is_break() {
                // The rest may contain any observer.
                self.document.preserved = PreservedSet::SOURCE;
                break;
            }
        }
        self.end_text_group();
        self.document.attributes = std::mem::take(&mut self.tags.attributes);
        if self.rules.config.strict {
            self.check_well_formed()?;
        }
        if self.rules.config.white_space == WhiteSpace::Data {
            preserve_mixed_content(&mut self.document.nodes);
        }
        preserve_leading_nodes(&mut self.document.nodes);
        Ok(self.document)
    }

    fn check_well_formed(&self) -> Result<()> {
        if self.open.depth() > 0 {
            let tag = &self.document.nodes[self.open.current().start_tag];
            let message = format!("{} is never closed", quote(self.document.tag_name(tag)));
            return Err(Error::input(message).at(tag.span.start as usize));
        }
        well_formed::check_document(&self.document, &self.rules.config)
    }

    /// Both interpretations of an ambiguous element must reach its end tag in the same lexer mode.
    #[inline]
    fn check_raw_text_end(&mut self) -> ControlFlow<()> {
        let offset = self.tags.cursor.offset;
        match self.raw_text_end.take_if(|end| *end <= offset) {
            Some(end) if end < offset || self.open.current().foreign_root.is_some() => {
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(()),
        }
    }

    #[inline]
    fn parse_node(&mut self) -> Progress {
        let start = self.tags.cursor.offset;
        if let Some(cached) = self.tags.parse_cached() {
            return self.add_tag(cached, start);
        }
        let mode = if self.rules.config.strict || self.open.current().foreign_depth > 0 {
            LexerMode::ContentWithCdata
        } else {
            LexerMode::Content
        };
        let Some(token) = self.tags.next_token(mode)? else {
            return STOP;
        };
        if !matches!(token.kind, MarkupKind::StartTag | MarkupKind::EndTag) {
            self.add_content(token);
            return CONTINUE;
        }
        let Some(tag) = self.tags.parse_attributes(token.range.end)? else {
            return STOP;
        };
        let name = self.resolve_name(strip_tag_opener(&self.document.source[token.range]));
        let parsed = ParsedTag {
            kind: token.kind,
            tag,
            name,
            preserved: name.preserved | self.inspect_attributes(&tag),
        };
        self.tags.cache(parsed, start);
        self.add_tag(parsed, start)
    }

    fn resolve_name(&mut self, spelling: &'a str) -> ElementName {
        if let Some(&name) = self.names_by_spelling.get(spelling) {
            return name;
        }
        let folded = self.rules.fold_name(spelling).into_owned();
        let element = self.rules.find_element(&folded);
        let mut preserved = self.rules.elements[element].preserved_in_subtree;
        let local_name = folded.rsplit(':').next().unwrap_or_default().to_lowercase();
        let selected = &self.whitespace_selectors.elements;
        if selected.contains(&local_name)
            || selected.contains(&folded)
            || self.selects_implied(element)
        {
            preserved |= PreservedSet::WHITESPACE;
        }
        self.document.preserved |= self.rules.elements[element].preserved_in_document;
        let name = *self.names.entry(folded).or_insert_with(|| ElementName {
            id: self.open.add_name(),
            element,
            preserved,
        });
        self.names_by_spelling.insert(spelling, name);
        name
    }

    /// Returns whether a whitespace rule selects an element that a browser may insert under `ancestor`.
    fn selects_implied(&self, ancestor: ElementId) -> bool {
        let elements = &self.rules.elements;
        let selected = &self.whitespace_selectors.elements;
        let mut implied = elements[ancestor].implied_descendants.iter();
        implied.any(|&id| selected.contains(&elements[id].name))
    }

    /// Returns what the attributes of `tag` preserve under its element, and applies their document-wide observers.
    fn inspect_attributes(&mut self, tag: &Tag) -> PreservedSet {
        let source = self.document.source;
        let selectors = self.whitespace_selectors;
        let mut preserved = PreservedSet::NONE;
        if tag.is_malformed && self.is_template {
            // A template expression among the attributes may add a class.
            preserved |= PreservedSet::WHITESPACE;
        }
        for attribute in &self.tags.attributes[tag.attribute_indices()] {
            let spelling = attribute.name.text(source);
            let name = self.attribute_names.entry(spelling).or_insert_with(|| {
                let folded = self.rules.fold_name(spelling);
                let lowercase = spelling.to_lowercase();
                AttributeName {
                    observers: self.rules.observers.find_attribute_observers(&folded),
                    is_selected: selectors.matches_attribute(&lowercase, None),
                    lowercase,
                    unobserved_values: HashSet::default(),
                }
            });
            let raw_value = attribute.unquoted_value(source);
            if (name.observers.is_empty() && !name.is_selected)
                || name.unobserved_values.contains(raw_value)
            {
                continue;
            }
            let value: Option<Cow<str>> = decode_references(raw_value);
            let value = value.as_deref();
            let mut preserved_by_value = PreservedSet::NONE;
            if name.is_selected && selectors.matches_attribute(&name.lowercase, value) {
                preserved_by_value |= PreservedSet::WHITESPACE;
            }
            for observer in name.observers.iter().filter(|it| it.matches_value(value)) {
                if observer.is_limited_to_subtree {
                    preserved_by_value |= observer.preserved;
                } else {
                    self.document.preserved |= observer.preserved;
                }
            }
            if preserved_by_value == PreservedSet::NONE
                && name.unobserved_values.len() < MAX_CACHED_VALUES
            {
                name.unobserved_values.insert(raw_value);
            }
            preserved |= preserved_by_value;
        }
        preserved
    }

    /// Makes a child of the current element.
    #[inline]
    fn make_node(&self, kind: MarkupKind, range: Range<usize>) -> Node {
        let parent = self.open.current();
        Node {
            kind,
            span: range.into(),
            element: parent.element,
            preserved: match self.raw_text_end {
                Some(_) => PreservedSet::SOURCE,
                None => parent.preserved,
            },
            is_blank: false,
            is_foreign: parent.has_foreign_children,
            is_well_nested: false,
            is_optional: false,
            tag: Tag::default(),
        }
    }

    #[inline]
    fn add_content(&mut self, token: MarkupToken) {
        let text = &self.document.source[token.range.clone()];
        let mut node = self.make_node(token.kind, token.range);
        match token.kind {
            MarkupKind::Text if is_blank(text) => node.is_blank = true,
            MarkupKind::Text | MarkupKind::Cdata => self.record_content(),
            kind => {
                self.document.preserved |= self.rules.observers.inspect_node(kind, text);
                if self.is_template && kind == MarkupKind::Other {
                    self.record_content();
                }
            }
        }
        let continues_text =
            |last: &mut Node| last.kind == MarkupKind::Text && node.kind == MarkupKind::Text;
        if let Some(earlier) = self.document.nodes.pop_if(continues_text) {
            node.span.start = earlier.span.start;
            node.is_blank &= earlier.is_blank;
        }
        self.document.nodes.push(node);
    }

    #[inline]
    fn record_content(&mut self) {
        let parent = &self.rules.elements[self.open.current().element];
        if parent.permitted_children.is_some() {
            self.open.record_error();
            if parent.foster_parents() {
                self.preserve_text_nodes();
            }
        }
        self.text_group.has_content = true;
    }

    fn preserve_text_nodes(&mut self) {
        self.document.preserved |= PreservedSet::WHITESPACE | PreservedSet::COMMENTS;
    }

    /// Ends the text group before the next node.
    #[inline]
    fn end_text_group(&mut self) {
        let group = std::mem::take(&mut self.text_group);
        let nodes = &mut self.document.nodes[group.first_node..];
        if group.has_content {
            for node in nodes.iter_mut().filter(|node| !is_tag(node)) {
                node.is_blank = false;
                // A template trims the whitespace beside a delimiter, up to the next comment.
                if self.is_template {
                    node.preserved |= PreservedSet::COMMENTS;
                }
            }
        }
        self.text_group.first_node = self.document.nodes.len();
    }

    #[inline(always)]
    fn add_tag(&mut self, parsed: ParsedTag, start: usize) -> Progress {
        match parsed.kind {
            MarkupKind::StartTag => self.add_start_tag(parsed, start),
            _ => self.add_end_tag(parsed.tag, parsed.name, start),
        }
    }

    #[inline]
    fn add_start_tag(&mut self, parsed: ParsedTag, start: usize) -> Progress {
        let id = parsed.name.element;
        let element = &self.rules.elements[id];
        let is_in_foreign_content = self.open.current().has_foreign_children;
        let starts_foreign_content = !is_in_foreign_content && element.integration_points.is_some();
        let changes_lexer_mode = starts_foreign_content || element.raw_index.is_some();
        if element.stops_parsing
            || (is_in_foreign_content && element.stops_parsing_in_foreign_content)
            || (changes_lexer_mode && self.open.is_restricted(id))
        {
            return STOP;
        }
        let mut may_be_ignored = false;
        if !is_in_foreign_content {
            let check = self.open.check_start_tag(id);
            may_be_ignored = check.may_be_ignored;
            if check.may_move_text {
                self.preserve_text_nodes();
            }
            if check.is_error && self.record_nesting_error().is_break() {
                return STOP;
            }
        }
        if !may_be_ignored {
            self.end_text_group();
        }
        if element.is_singleton {
            self.document.preserved |= parsed.preserved;
        }

        let parent = *self.open.current();
        let is_foreign = starts_foreign_content || is_in_foreign_content;
        let mut node = self.make_node(MarkupKind::StartTag, start..self.tags.cursor.offset);
        node.element = id;
        node.tag = parsed.tag;
        node.preserved |= parsed.preserved;
        node.is_foreign = is_foreign;
        node.is_well_nested = !self.open.has_errors();
        self.document.nodes.push(node);
        let has_no_content = if is_foreign || self.rules.config.strict {
            parsed.tag.is_self_closing
        } else {
            element.is_void
        };
        if has_no_content {
            return CONTINUE;
        }

        let foreign_root = if starts_foreign_content {
            Some(id)
        } else {
            parent.foreign_root
        };
        let is_integration_point = |root: ElementId| {
            let integration_points = self.rules.elements[root].integration_points.as_ref();
            integration_points.is_some_and(|ids| ids.contains(&id))
        };
        self.open.push(OpenElement {
            element: id,
            name: parsed.name.id,
            start_tag: self.document.nodes.len() - 1,
            preserved: parent.preserved | parsed.preserved,
            foreign_root,
            foreign_depth: if is_foreign {
                parent.foreign_depth + 1
            } else {
                0
            },
            has_foreign_children: is_foreign && !foreign_root.is_some_and(is_integration_point),
            may_be_ignored,
        });
        match element.raw_index {
            Some(raw_index) if !is_foreign => self.parse_raw_text(raw_index, parsed.name),
            _ => CONTINUE,
        }
    }

    /// Inside foreign content, error recovery can change the lexer mode.
    fn record_nesting_error(&mut self) -> ControlFlow<()> {
        self.open.record_error();
        match self.open.current().foreign_root {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        }
    }

    /// Parses an element's content and its end tag. The rule's match ends with the name in that tag.
    fn parse_raw_text(&mut self, raw_index: usize, name: ElementName) -> Progress {
        let is_ambiguous = self.rules.elements[name.element].is_ambiguous;
        if is_ambiguous && self.raw_text_end.is_some() {
            return STOP;
        }
        let mode = LexerMode::RawText(raw_index);
        let token = if is_ambiguous {
            self.tags.cursor.peek_token(mode)?
        } else {
            self.tags.next_token(mode)?
        };
        let Some(MarkupToken { range, .. }) = token else {
            return STOP;
        };
        let text_end = range.start + self.document.source[range.clone()].rfind('<').unwrap_or(0);
        if is_ambiguous {
            self.raw_text_end = Some(text_end);
            return CONTINUE;
        }
        let text = self.make_node(MarkupKind::RawText, range.start..text_end);
        self.document.nodes.push(text);
        match self.tags.parse_attributes(range.end)? {
            Some(tag) => self.add_end_tag(tag, name, text_end),
            None => STOP,
        }
    }

    #[inline]
    fn add_end_tag(&mut self, tag: Tag, name: ElementName, start: usize) -> Progress {
        let current = *self.open.current();
        let mut node = self.make_node(MarkupKind::EndTag, start..self.tags.cursor.offset);
        node.element = name.element;
        node.tag = tag;
        let depth = self.open.find_depth(name.id);
        let closes_current = depth == Some(self.open.depth());
        if !closes_current && self.rules.config.strict {
            let start_tag =
                (self.open.depth() > 0).then(|| &self.document.nodes[current.start_tag]);
            let error = well_formed::make_mismatch_error(&self.document, start_tag, &node);
            return Err(error);
        }
        let nested_depth =
            depth.filter(|&depth| closes_current || self.open.can_close_descendants(depth));
        let is_certain = nested_depth.is_some_and(|depth| self.open.is_certain(depth));
        let element = &self.rules.elements[name.element];
        if nested_depth.is_none() {
            if element.is_structural() || self.rules.elements[current.element].foster_parents() {
                self.preserve_text_nodes();
            }
            if self.record_nesting_error().is_break() {
                return STOP;
            }
        }
        if is_certain && !element.is_ambiguous {
            self.end_text_group();
        }
        if !is_certain && current.preserved.contains(PreservedSet::WHITESPACE) {
            // A browser may keep the element open, or reopen it.
            self.document.preserved |= PreservedSet::WHITESPACE;
        }
        node.is_well_nested = !self.open.has_errors();
        node.is_optional = closes_current && self.open.has_optional_end_tag(self.open.depth());
        self.document.nodes.push(node);
        match depth {
            Some(depth) if is_certain => self.open.close(depth),
            Some(depth) => self.open.truncate(depth),
            None => {}
        }
        CONTINUE
    }
}

fn is_tag(node: &Node) -> bool {
    matches!(node.kind, MarkupKind::StartTag | MarkupKind::EndTag)
}

/// Preserves what precedes the first text or processing instruction, if no tag does. At offset 0, that could be read
/// as a byte-order mark, an XML declaration or front matter.
fn preserve_leading_nodes(nodes: &mut [Node]) {
    let is_removable = |node: &Node| node.is_blank || node.kind == MarkupKind::Comment;
    let removable_count = nodes.iter().take_while(|node| is_removable(node)).count();
    let next_kind = nodes.get(removable_count).map(|node| node.kind);
    if matches!(next_kind, Some(MarkupKind::Text | MarkupKind::Other)) && removable_count > 0 {
        nodes[0].preserved = PreservedSet::SOURCE;
    }
}

/// Where whitespace is data, it is indentation only between child elements, with no text in any ancestor.
fn preserve_mixed_content(nodes: &mut [Node]) {
    #[derive(Clone, Copy, Default)]
    struct Content {
        has_text: bool,
        has_elements: bool,
    }
    // The first pass runs backwards, so that the second finds each element's content at its start tag.
    let mut contents = Vec::new();
    let mut ancestors = Vec::new();
    let mut current = Content::default();
    for node in nodes.iter().rev() {
        match node.kind {
            MarkupKind::EndTag => ancestors.push(std::mem::take(&mut current)),
            MarkupKind::StartTag => {
                if !node.tag.is_self_closing {
                    contents.push(current);
                    current = ancestors.pop().unwrap_or_default();
                }
                current.has_elements = true;
            }
            MarkupKind::Text | MarkupKind::Cdata => current.has_text |= !node.is_blank,
            _ => {}
        }
    }
    for node in nodes {
        match node.kind {
            MarkupKind::StartTag if !node.tag.is_self_closing => {
                let parent = current;
                ancestors.push(parent);
                current = contents.pop().unwrap_or_default();
                current.has_text |= parent.has_text;
            }
            MarkupKind::EndTag => current = ancestors.pop().unwrap_or_default(),
            _ if current.has_text || !current.has_elements => {
                node.preserved |= PreservedSet::WHITESPACE;
            }
            _ => {}
        }
    }
}
