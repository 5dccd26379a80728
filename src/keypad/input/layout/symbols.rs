//! The table of symbols. After the `symbols` control, a few presses type a text.

use std::fmt::Display;

use indexmap::IndexMap;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::{Layout, refuse};
use crate::config::KeypadConfig;
use crate::error::{Result, quote};
use crate::keypad::input::event::{Control, LongPress};

/// The most symbols in a table.
const SYMBOL_LIMIT: usize = 2_000;

#[derive(Clone, Debug)]
pub struct Symbol {
    /// Those of no other symbol start with these.
    pub presses: String,
    pub text: String,
}

/// A key of the open table of symbols.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SymbolKey {
    /// The character that presses it.
    pub key: char,
    /// The symbols that it leads to.
    pub symbols: Vec<String>,
}

impl Layout {
    pub(super) fn add_symbols(&mut self, config: &KeypadConfig) -> Result<()> {
        if config.symbols.len() > SYMBOL_LIMIT {
            let message = format!("there are more symbols than the limit of {SYMBOL_LIMIT}");
            return refuse(message, &[&"symbols"]);
        }
        for (presses, text) in &config.symbols {
            let at: &[&dyn Display] = &[&"symbols", presses];
            let symbol = Symbol {
                presses: presses.nfc().collect(),
                text: text.nfc().collect(),
            };
            if let Some(message) = self.fault_of(&symbol) {
                return refuse(message, at);
            }
            // A config that drops some keys of its parent loses their symbols too.
            if symbol
                .presses
                .chars()
                .all(|name| self.press(name).is_some())
            {
                self.symbols.push(symbol);
            }
        }
        let opens = |&(_, job): &(char, LongPress)| job == LongPress::Control(Control::Symbols);
        let can_open =
            self.control(Control::Symbols).is_some() || self.long_presses.iter().any(opens);
        if can_open && config.symbols.is_empty() {
            let message = "the `symbols` control needs a table of `[symbols]`, such as `1 = \"@\"`";
            return refuse(message.into(), &[&"controls", &"symbols"]);
        }
        Ok(())
    }

    fn fault_of(&self, symbol: &Symbol) -> Option<String> {
        let presses = &symbol.presses;
        if presses.is_empty() || symbol.text.is_empty() || symbol.text.contains('\r') {
            return Some("a symbol needs presses, and a text with no carriage return".into());
        }
        let mut others = self.symbols.iter().map(|other| &other.presses);
        let other =
            others.find(|other| other.starts_with(presses) || presses.starts_with(*other))?;
        let both = format!("{} and {}", quote(other), quote(presses));
        Some(format!(
            "the presses of one symbol are the start of another symbol's presses: {both}"
        ))
    }

    /// The symbols whose presses start with these.
    pub(crate) fn symbols_after<'a>(&'a self, presses: &str) -> impl Iterator<Item = &'a Symbol> {
        let symbols = self.symbols.iter();
        symbols.filter(move |symbol| symbol.presses.starts_with(presses))
    }

    /// What each key leads to after some presses in the table.
    pub(crate) fn symbol_keys(&self, presses: &str) -> Vec<SymbolKey> {
        let mut by_key: IndexMap<char, Vec<String>> = IndexMap::new();
        for symbol in self.symbols_after(presses) {
            if let Some(key) = symbol.presses[presses.len()..].chars().next() {
                by_key.entry(key).or_default().push(symbol.text.clone());
            }
        }
        let keys = by_key.into_iter();
        keys.map(|(key, symbols)| SymbolKey { key, symbols })
            .collect()
    }
}
