//! Checks the character and entity references of a strict document against its prolog.

use foldhash::HashSet;

use super::document::{ByteSpan, Document};
use crate::config::Markup;
use crate::error::{Error, Result, quote};

pub struct ReferenceRules<'a> {
    declared_entities: HashSet<&'a str>,
    /// Whether the DTD has a part that is not read, which may declare any entity.
    has_external_declarations: bool,
    is_standalone: bool,
    /// Version 1.1 permits references to control characters.
    permits_controls: bool,
}

impl<'a> ReferenceRules<'a> {
    pub fn new(config: &'a Markup) -> Self {
        Self {
            declared_entities: config.entities.iter().map(String::as_str).collect(),
            has_external_declarations: false,
            is_standalone: false,
            permits_controls: false,
        }
    }

    pub fn read_declaration(&mut self, declaration: &str) {
        let parts: Vec<&str> = declaration.split(['"', '\'']).collect();
        for [before, value] in parts.as_chunks().0 {
            self.permits_controls |= before.contains("version") && *value == "1.1";
            self.is_standalone |= before.contains("standalone") && *value == "yes";
        }
    }

    pub fn read_doctype(&mut self, doctype: &'a str) {
        let (external_id, _) = doctype.split_once('[').unwrap_or((doctype, ""));
        self.has_external_declarations = external_id.contains(['"', '\'']);
        for declaration in doctype.split("<!ENTITY").skip(1) {
            match declaration.split_ascii_whitespace().next() {
                Some("%") => self.has_external_declarations = true,
                name => self.declared_entities.extend(name),
            }
        }
    }

    pub fn check_references(&self, document: &Document, span: ByteSpan) -> Result<()> {
        let text = document.text(span);
        let permits_any_entity = self.has_external_declarations && !self.is_standalone;
        for offset in memchr::memchr_iter(b'&', text.as_bytes()) {
            let name = text[offset + 1..].split(';').next().unwrap_or_default();
            let message = match name.strip_prefix('#') {
                Some(number) if self.is_valid_character(number) => continue,
                Some(_) => format!(
                    "{} refers to a forbidden character",
                    quote(format!("&{name};"))
                ),
                None if permits_any_entity || self.declared_entities.contains(name) => continue,
                None => format!("the entity {} is not declared", quote(name)),
            };
            return Err(Error::input(message).at(span.start as usize + offset));
        }
        Ok(())
    }

    /// `number` is decimal, or hexadecimal after an `x`.
    fn is_valid_character(&self, number: &str) -> bool {
        let code_point = match number.strip_prefix('x') {
            Some(digits) => u32::from_str_radix(digits, 16),
            None => number.parse(),
        };
        match code_point.ok().and_then(char::from_u32) {
            None | Some('\0' | '\u{FFFE}' | '\u{FFFF}') => false,
            Some('\t' | '\n' | '\r' | ' '..) => true,
            Some(_) => self.permits_controls,
        }
    }
}
