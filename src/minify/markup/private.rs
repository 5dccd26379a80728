//! The namespaces in which editors store their own data.

use foldhash::HashSet;

use super::document::Document;
use super::lexer::MarkupKind;
use super::preserved::PreservedSet;
use super::rules::MarkupRules;

const NAMESPACE_DECLARATION: &str = "xmlns:";

/// The prefixes whose elements and attributes are removed.
#[derive(Default)]
pub struct PrivatePrefixes<'a>(HashSet<&'a str>);

impl<'a> PrivatePrefixes<'a> {
    pub fn new(rules: &MarkupRules, document: &Document<'a>) -> Self {
        let namespaces = &rules.config.private_namespaces;
        if !rules.compresses || !rules.config.strict || rules.keeps_lines || namespaces.is_empty() {
            return Self::default();
        }
        let mut private = HashSet::default();
        let mut required = HashSet::default();
        let nodes = document.nodes.iter();
        let start_tags = nodes.filter(|node| node.kind == MarkupKind::StartTag);
        for (index, tag) in start_tags.enumerate() {
            let is_preserved = document.preserves(tag, PreservedSet::PRIVATE_DATA);
            if index == 0 || is_preserved {
                required.extend(get_prefix(document.tag_name(tag)));
            }
            for attribute in document.attributes(&tag.tag) {
                let name = document.text(attribute.name);
                let value = attribute.unquoted_value(document.source);
                match name.strip_prefix(NAMESPACE_DECLARATION) {
                    Some(prefix) if namespaces.iter().any(|it| it == value) => {
                        private.insert(prefix);
                    }
                    Some(prefix) => required.extend([prefix]),
                    None if is_preserved => required.extend(get_prefix(name)),
                    None => {}
                }
            }
        }
        private.retain(|prefix| !required.contains(prefix));
        Self(private)
    }

    /// Returns whether `name` has one of the prefixes, or declares one.
    #[inline]
    pub fn covers(&self, name: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let declared = name.strip_prefix(NAMESPACE_DECLARATION);
        let prefix = declared.or(get_prefix(name));
        prefix.is_some_and(|prefix| self.0.contains(prefix))
    }
}

fn get_prefix(name: &str) -> Option<&str> {
    name.split_once(':').map(|(prefix, _)| prefix)
}
