//! The properties of each element that a config names.

use std::ops::Index;

use foldhash::HashMap;

use super::preserved::PreservedSet;
use crate::config::{Markup, MinifierConfig};

/// The name that stands for the document itself in a config.
const DOCUMENT_NAME: &str = "SOI";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ElementId(u32);

impl ElementId {
    /// Stands for every element that the config does not name.
    pub const UNLISTED: Self = Self(0);
    pub const DOCUMENT: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    pub is_void: bool,
    pub is_block: bool,
    pub may_contain_code: bool,
    pub stops_parsing: bool,
    pub stops_parsing_in_foreign_content: bool,
    pub is_closed_by_blocks: bool,
    /// Whether a parser inserts it once per document, so that its tags may be merged or ignored.
    pub is_singleton: bool,
    /// Whether some element lists it in `permitted_children`.
    pub is_listed_child: bool,
    /// What is preserved under it, and what is preserved in a document that contains it.
    pub preserved_in_subtree: PreservedSet,
    pub preserved_in_document: PreservedSet,
    /// `Some` for an element that permits no text.
    pub permitted_children: Option<Vec<ElementId>>,
    /// Empty if it permits any parent.
    pub permitted_parents: Vec<ElementId>,
    /// The open elements in which its start tag closes an element or is ignored.
    pub conflicts: Vec<ElementId>,
    /// The elements that a parser inserts under it without a start tag.
    pub implied_descendants: Vec<ElementId>,
    /// Its index in the config's `raw`.
    pub raw_index: Option<usize>,
    /// Whether some parsers read its raw text as markup.
    pub is_ambiguous: bool,
    /// `Some` for the root of a foreign language: the elements that contain the document's own language again.
    pub integration_points: Option<Vec<ElementId>>,
    /// The start tags before which its end tag is optional.
    pub closing_start_tags: Vec<ElementId>,
    /// The parents before whose end tags its end tag is optional.
    pub closing_end_tags: Vec<ElementId>,
}

impl Element {
    /// Returns whether it permits no text, and a browser moves misplaced content to before it or an ancestor.
    pub fn foster_parents(&self) -> bool {
        self.permitted_children.is_some() && !self.is_singleton
    }

    /// Returns whether it belongs to a structure that foster-parents, as a table and its cells do.
    pub fn is_structural(&self) -> bool {
        self.foster_parents()
            || (self.is_listed_child && !self.is_singleton && !self.permitted_parents.is_empty())
    }
}

#[derive(Debug)]
pub struct ElementTable {
    elements: Vec<Element>,
    ids: HashMap<String, ElementId>,
    pub closed_by_blocks: Vec<ElementId>,
    /// Each element inside which start tags are ignored, with the exceptions.
    pub restrictions: Vec<(ElementId, Vec<ElementId>)>,
}

impl ElementTable {
    pub fn new(config: &MinifierConfig, markup: &Markup) -> Self {
        let mut table = Self {
            elements: vec![Element::default()],
            ids: HashMap::default(),
            closed_by_blocks: Vec::new(),
            restrictions: Vec::new(),
        };
        table.intern(DOCUMENT_NAME);
        table.add_flags(markup);
        table.add_nesting_rules(markup);
        table.add_content_models(markup);
        for embedded in &config.embedded {
            table.update_all(&embedded.elements, |it| it.may_contain_code = true);
        }
        table
    }

    fn add_flags(&mut self, markup: &Markup) {
        self.update_all(&markup.void, |it| it.is_void = true);
        self.update_all(&markup.blocks, |it| it.is_block = true);
        self.update_all(&markup.stops, |it| it.stops_parsing = true);
        self.update_all(&markup.foreign_stops, |it| {
            it.stops_parsing_in_foreign_content = true;
        });
        self.update_all(&markup.ended_by_blocks, |it| it.is_closed_by_blocks = true);
        self.closed_by_blocks = self.intern_all(&markup.ended_by_blocks);
    }

    fn add_nesting_rules(&mut self, markup: &Markup) {
        for (name, children) in &markup.holds {
            self.entry(name).permitted_children = Some(self.intern_all(children));
            self.update_all(children, |it| it.is_listed_child = true);
        }
        for (name, parents) in &markup.parents {
            self.entry(name).permitted_parents = self.intern_all(parents);
        }
        for (name, conflicts) in &markup.conflicts {
            self.entry(name).conflicts = self.intern_all(conflicts);
        }
        for (name, exceptions) in &markup.restricted {
            let restriction = (self.intern(name), self.intern_all(exceptions));
            self.restrictions.push(restriction);
        }
        for (name, ancestor) in &markup.implied {
            let id = self.intern(name);
            self.entry(name).is_singleton = ancestor == DOCUMENT_NAME;
            self.entry(ancestor).implied_descendants.push(id);
        }
        for (name, tags) in &markup.optional_ends {
            for tag in tags {
                let other = self.intern(tag.trim_start_matches('/'));
                if tag.starts_with('/') {
                    self.entry(name).closing_end_tags.push(other);
                } else {
                    self.entry(name).closing_start_tags.push(other);
                }
            }
        }
    }

    fn add_content_models(&mut self, markup: &Markup) {
        for (index, name) in markup.raw.keys().enumerate() {
            self.entry(name).raw_index = Some(index);
        }
        self.update_all(&markup.ambiguous, |it| it.is_ambiguous = true);
        for (name, integration_points) in &markup.foreign {
            self.entry(name).integration_points = Some(self.intern_all(integration_points));
        }
    }

    fn intern(&mut self, name: &str) -> ElementId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = ElementId(self.elements.len() as u32);
        self.ids.insert(name.to_owned(), id);
        self.elements.push(Element {
            name: name.to_owned(),
            ..Element::default()
        });
        id
    }

    fn intern_all(&mut self, names: &[String]) -> Vec<ElementId> {
        names.iter().map(|name| self.intern(name)).collect()
    }

    fn entry(&mut self, name: &str) -> &mut Element {
        let id = self.intern(name);
        &mut self.elements[id.index()]
    }

    pub fn update_all(&mut self, names: &[String], update: impl Fn(&mut Element)) {
        for name in names {
            update(self.entry(name));
        }
    }

    pub fn find(&self, name: &str) -> ElementId {
        self.ids.get(name).copied().unwrap_or(ElementId::UNLISTED)
    }

    pub fn element_count(&self) -> usize {
        self.elements.len()
    }
}

impl Index<ElementId> for ElementTable {
    type Output = Element;

    fn index(&self, id: ElementId) -> &Element {
        &self.elements[id.index()]
    }
}
