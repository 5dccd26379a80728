//! A conservative index of selectors.
//!
//! A selector is reduced to the class names, ids, element name or attribute names of one compound. An element that has
//! any one of those keys counts as a match, so a class that a script toggles hides no rule.

use foldhash::HashSet;

use super::escapes::{parse_selector_escape, unescape};
use crate::config::Analysis;

/// Selector lists that nest deeper than this, as in `:is(:is(...))`, count as the universal selector.
const MAX_DEPTH: usize = 8;

/// A token of a stylesheet, as it is written.
#[derive(Clone, Copy)]
pub struct SelectorToken<'a> {
    pub text: &'a str,
    pub has_leading_whitespace: bool,
}

/// The keys of a set of selectors, in lowercase.
#[derive(Clone, Debug, Default)]
pub struct SelectorIndex {
    /// Whether a selector has no key, and so may match any element.
    pub is_universal: bool,
    pub elements: HashSet<String>,
    classes: HashSet<String>,
    ids: HashSet<String>,
    attributes: HashSet<String>,
}

/// What a selector with no key of its own matches.
#[derive(Clone, Copy, Default)]
pub struct Unkeyed {
    /// The elements of the enclosing rule or their descendants, as for `&:hover` and `> *`.
    pub has_descendant: bool,
    /// Other elements, as for `+ *`.
    pub has_sibling: bool,
}

impl SelectorIndex {
    pub fn merge(&mut self, other: Self) {
        self.is_universal |= other.is_universal;
        self.elements.extend(other.elements);
        self.classes.extend(other.classes);
        self.ids.extend(other.ids);
        self.attributes.extend(other.attributes);
    }

    /// Returns whether some key is an attribute's name or value.
    pub fn has_attribute_keys(&self) -> bool {
        !(self.classes.is_empty() && self.ids.is_empty() && self.attributes.is_empty())
    }

    /// Returns whether an attribute has one of the keys. `name` is in lowercase, and an unknown `value` is `None`.
    pub fn matches_attribute(&self, name: &str, value: Option<&str>) -> bool {
        let keys = match name {
            _ if self.attributes.contains(name) => return true,
            "class" => &self.classes,
            "id" => &self.ids,
            _ => return false,
        };
        let Some(value) = value.filter(|_| !keys.is_empty()) else {
            return !keys.is_empty();
        };
        let value = value.to_lowercase();
        let mut words = value.split_ascii_whitespace();
        keys.contains(&value) || words.any(|word| keys.contains(word))
    }

    /// Adds the keys of a selector list, and reports its selectors that have none.
    pub fn insert_list(&mut self, tokens: &[SelectorToken], config: &Analysis) -> Unkeyed {
        let mut parser = SelectorParser {
            tokens,
            config,
            depth: 0,
        };
        let (keys, unkeyed) = parser.parse_list();
        self.merge(keys);
        unkeyed
    }

    fn is_empty(&self) -> bool {
        self.elements.is_empty() && !self.has_attribute_keys()
    }
}

/// The simple selectors of one compound.
#[derive(Default)]
struct Compound {
    classes_and_ids: SelectorIndex,
    element: SelectorIndex,
    /// The keys of the arguments of a pseudo-class such as `:is()`.
    alternatives: SelectorIndex,
    attributes: SelectorIndex,
    /// Whether it selects a box that has no text node of the document, as `::before` does.
    is_generated: bool,
}

impl Compound {
    /// Returns the most selective keys, if there are any.
    fn into_keys(self) -> Option<SelectorIndex> {
        let by_selectivity = [
            self.classes_and_ids,
            self.element,
            self.alternatives,
            self.attributes,
        ];
        by_selectivity.into_iter().find(|keys| !keys.is_empty())
    }
}

struct SelectorParser<'a> {
    /// The tokens that are not yet consumed.
    tokens: &'a [SelectorToken<'a>],
    config: &'a Analysis,
    depth: usize,
}

impl<'a> SelectorParser<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.tokens.first().map(|token| token.text)
    }

    fn advance(&mut self) -> &'a str {
        self.tokens.split_off_first().map_or("", |token| token.text)
    }

    /// Consumes selectors up to the end, or up to and including an unmatched `)`.
    fn parse_list(&mut self) -> (SelectorIndex, Unkeyed) {
        let mut list = SelectorIndex::default();
        let mut unkeyed = Unkeyed::default();
        loop {
            list.merge(self.parse_selector(&mut unkeyed).unwrap_or_default());
            if self.advance() != "," {
                return (list, unkeyed);
            }
        }
    }

    /// Returns the keys of the last compound that has any. Whitespace handling is inherited, so the keys of an
    /// ancestor also cover the subject.
    fn parse_selector(&mut self, unkeyed: &mut Unkeyed) -> Option<SelectorIndex> {
        let mut keys = None;
        let mut is_sibling = false;
        let mut is_generated = false;
        while let Some(text) = self.peek().filter(|text| !matches!(*text, "," | ")")) {
            if matches!(text, "+" | "~") {
                keys = None;
                is_sibling = true;
            }
            if is_combinator(text) {
                self.advance();
                continue;
            }
            let compound = self.parse_compound();
            is_generated = compound.is_generated;
            keys = compound.into_keys().or(keys);
        }
        if is_generated {
            return None;
        }
        unkeyed.has_sibling |= keys.is_none() && is_sibling;
        unkeyed.has_descendant |= keys.is_none() && !is_sibling;
        keys
    }

    fn parse_compound(&mut self) -> Compound {
        let mut compound = Compound::default();
        loop {
            self.parse_simple_selector(&mut compound);
            let continues = self.tokens.first().is_some_and(|next| {
                let is_separator = matches!(next.text, "," | ")") || is_combinator(next.text);
                !next.has_leading_whitespace && !is_separator
            });
            if !continues {
                return compound;
            }
        }
    }

    fn parse_simple_selector(&mut self, compound: &mut Compound) {
        match self.advance() {
            "." => {
                let class = normalize_name(self.advance());
                compound.classes_and_ids.classes.insert(class);
            }
            "[" => {
                let arguments = self.skip_arguments();
                let name = arguments.iter().find(|token| is_name(token.text));
                let has_namespace = arguments.iter().any(|token| token.text == "|");
                let name = name.filter(|_| !has_namespace);
                let name = name.map(|token| normalize_name(token.text));
                compound.attributes.attributes.extend(name);
            }
            ":" if self.peek() == Some(":") => {}
            ":" => self.parse_pseudo_selector(compound),
            // The name before it was a namespace prefix.
            "|" => compound.element.elements.clear(),
            text if is_opening_bracket(text) => drop(self.skip_arguments()),
            text if text.len() > 1 && text.starts_with('#') => {
                let id = normalize_name(&text[1..]);
                compound.classes_and_ids.ids.insert(id);
            }
            text if is_name(text) => drop(compound.element.elements.insert(normalize_name(text))),
            _ => {}
        }
    }

    fn parse_pseudo_selector(&mut self, compound: &mut Compound) {
        let text = self.advance();
        let name = normalize_name(text);
        compound.is_generated |= self.config.generated_pseudo_elements.contains(&name);
        if self.config.selector_functions.contains(&name) && self.depth < MAX_DEPTH {
            self.depth += 1;
            let (keys, unkeyed) = self.parse_list();
            self.depth -= 1;
            if !unkeyed.has_descendant && !unkeyed.has_sibling {
                compound.alternatives = keys;
            }
        } else if is_opening_bracket(text) {
            self.skip_arguments();
        }
    }

    /// Consumes and returns the tokens up to the bracket that closes the one just consumed.
    fn skip_arguments(&mut self) -> &'a [SelectorToken<'a>] {
        let arguments = self.tokens;
        let mut depth = 1;
        while depth > 0 && !self.tokens.is_empty() {
            match self.advance() {
                ")" | "]" => depth -= 1,
                text if is_opening_bracket(text) => depth += 1,
                _ => {}
            }
        }
        &arguments[..arguments.len() - self.tokens.len()]
    }
}

fn is_combinator(text: &str) -> bool {
    matches!(text, ">" | "+" | "~")
}

fn is_opening_bracket(text: &str) -> bool {
    text == "[" || (text.ends_with('(') && !text.ends_with("\\("))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first| is_name_character(first) && !first.is_ascii_digit())
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | '\\') || !character.is_ascii()
}

/// Decodes the escapes of a name, and converts it to lowercase.
pub fn normalize_name(text: &str) -> String {
    unescape(text, parse_selector_escape).to_lowercase()
}

/// Returns the name in each `[name=`, `[name~=` or similar in `text`, which need not be a whole selector.
pub fn find_compared_attributes(text: &str) -> impl Iterator<Item = String> {
    text.split('[').skip(1).filter_map(|after_bracket| {
        let (head, _) = after_bracket.split_once('=')?;
        let head = head.strip_suffix(['~', '|', '^', '$', '*']).unwrap_or(head);
        let name = normalize_name(head.rsplit('|').next()?.trim());
        let is_valid = |character| is_name_character(character) || character == ':';
        (!name.is_empty() && name.chars().all(is_valid)).then_some(name)
    })
}
