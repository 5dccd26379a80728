//! The well-formedness constraints of a strict document.

use foldhash::HashSet;

use super::document::{ByteSpan, Document, Node, is_blank};
use super::lexer::{LexerMode, MarkupKind};
use super::references::ReferenceRules;
use crate::config::Markup;
use crate::error::{Error, Result, quote};

/// Makes the error for text at `offset` that no token rule matches.
pub fn make_token_error(source: &str, offset: usize, mode: LexerMode) -> Error {
    let next = source[offset..].chars().next();
    let message = match (next, mode) {
        (None, _) => "the file ends inside a tag".to_owned(),
        (_, LexerMode::Value) => {
            "an attribute value needs its quotes, and must escape `<` as `&lt;` and `&` as `&amp;`".to_owned()
        }
        (Some(next), LexerMode::Tag) => format!("unexpected {} in a tag", quote(next)),
        (Some('<'), _) => {
            "this `<` does not start a complete tag, comment or declaration; to use it as text, write `&lt;`".to_owned()
        }
        (Some('&'), _) => "this `&` does not start an entity; to use it as text, write `&amp;`".to_owned(),
        (Some(next), _) => format!("unexpected {} in text", quote(next)),
    };
    Error::input(message).at(offset)
}

/// Makes the error for an `end_tag` that does not match the innermost open `start_tag`.
pub fn make_mismatch_error(document: &Document, start_tag: Option<&Node>, end_tag: &Node) -> Error {
    let name = quote(document.tag_name(end_tag));
    let message = match start_tag {
        Some(open) => format!(
            "this closes {name}, but {} is still open",
            quote(document.tag_name(open))
        ),
        None => format!("this closes {name}, which is not open"),
    };
    make_error(end_tag.span, message)
}

fn make_error(span: ByteSpan, message: impl Into<String>) -> Error {
    Error::input(message).at(span.start as usize)
}

/// Checks a document whose tags are balanced.
pub fn check_document(document: &Document, config: &Markup) -> Result<()> {
    let mut depth = 0;
    let mut has_root = false;
    let mut has_doctype = false;
    let mut references = ReferenceRules::new(config);
    let mut attribute_names = HashSet::default();
    for node in &document.nodes {
        let is_text = node.kind == MarkupKind::Text && !is_blank(document.text(node.span));
        match node.kind {
            MarkupKind::StartTag if depth == 0 && has_root => {
                return Err(make_error(
                    node.span,
                    "a document has only one root element",
                ));
            }
            MarkupKind::StartTag => {
                has_root = true;
                depth += usize::from(!node.tag.is_self_closing);
            }
            MarkupKind::EndTag => depth -= 1,
            MarkupKind::Doctype if has_root || has_doctype => {
                let message = "a document has at most one doctype, before its root element";
                return Err(make_error(node.span, message));
            }
            MarkupKind::Doctype => {
                has_doctype = true;
                references.read_doctype(document.text(node.span));
            }
            MarkupKind::Other if node.span.start == 0 => {
                references.read_declaration(document.text(node.span));
            }
            _ if depth == 0 && (is_text || node.kind == MarkupKind::Cdata) => {
                let message = "text is not allowed outside the root element";
                return Err(make_error(node.span, message));
            }
            _ => {}
        }
        check_tag(document, node, &mut attribute_names)?;
        if is_text || node.kind == MarkupKind::StartTag {
            references.check_references(document, node.span)?;
        }
    }
    if !has_root {
        return Err(Error::input("the document has no element").at(document.source.len()));
    }
    Ok(())
}

/// `names` is an empty set, which is passed to reuse its memory.
fn check_tag<'a>(document: &Document<'a>, node: &Node, names: &mut HashSet<&'a str>) -> Result<()> {
    let attributes = document.attributes(&node.tag);
    let is_malformed_end_tag =
        node.kind == MarkupKind::EndTag && (node.tag.is_self_closing || !attributes.is_empty());
    if node.tag.is_malformed || is_malformed_end_tag {
        let message =
            "this tag is malformed: only a start tag has attributes, each as ` name=\"value\"`";
        return Err(make_error(node.span, message));
    }
    for attribute in attributes {
        let name = document.text(attribute.name);
        if attribute.value.range().is_empty() {
            let message = format!("the attribute {} needs a value", quote(name));
            return Err(make_error(attribute.name, message));
        }
        if !names.insert(name) {
            let message = format!("duplicate attribute {}", quote(name));
            return Err(make_error(attribute.name, message));
        }
    }
    // `clear` would take time in the size of the largest tag so far.
    for attribute in attributes {
        names.remove(document.text(attribute.name));
    }
    Ok(())
}
