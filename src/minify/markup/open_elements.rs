//! The stack of open elements, and whether it is certain to equal a browser's.
//!
//! A browser recovers from invalid nesting by rules that are far longer than a config. This module does not imitate
//! the recovery. It only detects each tag at which recovery may happen, and counts it as a *nesting error*. The parser
//! relies on an element's extent only if no nesting error has occurred inside it.

use super::elements::{ElementId, ElementTable};
use super::preserved::PreservedSet;

/// The most elements that one tag closes implicitly, as `<tbody>` closes `p`, `td`, `tr` and `tbody`.
const MAX_IMPLIED_END_TAGS: usize = 4;

/// An element name of one document, which the config need not list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NameId(pub u32);

#[derive(Clone, Copy)]
pub struct OpenElement {
    pub element: ElementId,
    pub name: NameId,
    /// The index of its start tag in the document's nodes.
    pub start_tag: usize,
    /// What is preserved of its descendants.
    pub preserved: PreservedSet,
    /// The innermost ancestor-or-self that is the root of a foreign language.
    pub foreign_root: Option<ElementId>,
    /// The number of consecutive foreign elements that ends with this one.
    pub foreign_depth: usize,
    pub has_foreign_children: bool,
    /// Whether a browser may have ignored its start tag.
    pub may_be_ignored: bool,
}

pub struct StartTagCheck {
    /// Whether the tag is a nesting error.
    pub is_error: bool,
    pub may_be_ignored: bool,
    /// Whether error recovery may move later text into an earlier text node.
    pub may_move_text: bool,
}

struct Entry {
    open: OpenElement,
    /// The depth of the next open element with the same name, or 0.
    shadowed_depth: usize,
    error_count_at_start: usize,
}

pub struct OpenElements<'a> {
    elements: &'a ElementTable,
    /// The first entry is the document itself.
    stack: Vec<Entry>,
    /// By `NameId`: the depth of the innermost open element, or 0.
    depths: Vec<usize>,
    /// By `ElementId`: an upper bound on the number of elements that a browser has open.
    open_counts: Vec<usize>,
    error_count: usize,
}

impl<'a> OpenElements<'a> {
    pub fn new(elements: &'a ElementTable) -> Self {
        let document = OpenElement {
            element: ElementId::DOCUMENT,
            name: NameId(u32::MAX),
            start_tag: 0,
            preserved: PreservedSet::NONE,
            foreign_root: None,
            foreign_depth: 0,
            has_foreign_children: false,
            may_be_ignored: false,
        };
        Self {
            elements,
            stack: vec![Entry {
                open: document,
                shadowed_depth: 0,
                error_count_at_start: 0,
            }],
            depths: Vec::new(),
            open_counts: vec![0; elements.element_count()],
            error_count: 0,
        }
    }

    pub fn add_name(&mut self) -> NameId {
        self.depths.push(0);
        NameId(self.depths.len() as u32 - 1)
    }

    /// Returns the number of open elements.
    pub fn depth(&self) -> usize {
        self.stack.len() - 1
    }

    pub fn current(&self) -> &OpenElement {
        &self.stack[self.depth()].open
    }

    /// Returns the depth of the innermost open element named `name`.
    pub fn find_depth(&self, name: NameId) -> Option<usize> {
        Some(self.depths[name.0 as usize]).filter(|&depth| depth > 0)
    }

    pub fn record_error(&mut self) {
        self.error_count += 1;
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    /// Returns whether a browser is certain to have the element at `depth` open, with the same open descendants.
    pub fn is_certain(&self, depth: usize) -> bool {
        let entry = &self.stack[depth];
        !entry.open.may_be_ignored && entry.error_count_at_start == self.error_count
    }

    fn may_be_open(&self, id: ElementId) -> bool {
        self.open_counts[id.index()] > 0
    }

    /// Returns whether an element such as `select` may be open, in which a browser ignores the start tag of `id`.
    pub fn is_restricted(&self, id: ElementId) -> bool {
        let mut restrictions = self.elements.restrictions.iter();
        restrictions.any(|(open, permitted)| self.may_be_open(*open) && !permitted.contains(&id))
    }

    /// Closes the elements whose end tags the start tag of `id` implies, and checks its nesting.
    #[inline]
    pub fn check_start_tag(&mut self, id: ElementId) -> StartTagCheck {
        let element = &self.elements[id];
        self.close_implied_elements(id);
        let parent_id = self.current().element;
        let permitted_children = self.elements[parent_id].permitted_children.as_ref();
        let is_unexpected_child = permitted_children.is_some_and(|ids| !ids.contains(&id));
        let needs_parent = !element.permitted_parents.is_empty();
        let is_misplaced = needs_parent && !element.permitted_parents.contains(&parent_id);
        let mut closable = self.elements.closed_by_blocks.iter();
        let may_close_ancestor = element.is_block && closable.any(|&it| self.may_be_open(it));
        let has_conflict =
            element.conflicts.iter().any(|&it| self.may_be_open(it)) || self.is_restricted(id);

        StartTagCheck {
            is_error: is_unexpected_child || is_misplaced || may_close_ancestor || has_conflict,
            may_be_ignored: element.is_singleton || has_conflict,
            may_move_text: (is_unexpected_child && self.elements[parent_id].foster_parents())
                || (is_misplaced && element.is_structural()),
        }
    }

    #[inline]
    fn close_implied_elements(&mut self, id: ElementId) {
        let is_block = self.elements[id].is_block;
        let mut outermost_closed = None;
        for depth in (1..self.stack.len()).rev().take(MAX_IMPLIED_END_TAGS) {
            let element = &self.elements[self.stack[depth].open.element];
            if element.closing_end_tags.is_empty() || !self.is_certain(depth) {
                break;
            }
            if element.closing_start_tags.contains(&id) || (is_block && element.is_closed_by_blocks)
            {
                outermost_closed = Some(depth);
            }
            if !self.has_optional_end_tag(depth) {
                break;
            }
        }
        if let Some(depth) = outermost_closed {
            self.close(depth);
        }
    }

    /// Returns whether the end tag of its parent also closes the element at `depth`.
    pub fn has_optional_end_tag(&self, depth: usize) -> bool {
        let open = &self.stack[depth].open;
        let parent = self.stack[depth - 1].open.element;
        let closing_end_tags = &self.elements[open.element].closing_end_tags;
        open.foreign_root.is_none() && closing_end_tags.contains(&parent)
    }

    /// Returns whether an end tag for the element at `depth` closes its open descendants without error recovery.
    pub fn can_close_descendants(&self, depth: usize) -> bool {
        let descendant_count = self.depth() - depth;
        let mut descendants = depth + 1..self.stack.len();
        descendant_count < self.current().foreign_depth
            || (descendant_count <= MAX_IMPLIED_END_TAGS
                && descendants.all(|depth| self.has_optional_end_tag(depth)))
    }

    #[inline]
    pub fn push(&mut self, open: OpenElement) {
        let depth = self.stack.len();
        self.open_counts[open.element.index()] += 1;
        self.stack.push(Entry {
            open,
            shadowed_depth: std::mem::replace(&mut self.depths[open.name.0 as usize], depth),
            error_count_at_start: self.error_count,
        });
    }

    /// Pops the element at `depth` and its descendants, which a browser closes too.
    #[inline]
    pub fn close(&mut self, depth: usize) {
        for entry in &self.stack[depth..] {
            self.open_counts[entry.open.element.index()] -= 1;
        }
        self.truncate(depth);
    }

    /// Pops the element at `depth` and its descendants, which a browser may keep open.
    #[inline]
    pub fn truncate(&mut self, depth: usize) {
        while self.stack.len() > depth
            && let Some(entry) = self.stack.pop()
        {
            self.depths[entry.open.name.0 as usize] = entry.shadowed_depth;
        }
    }
}
