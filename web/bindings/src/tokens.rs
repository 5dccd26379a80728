//! A text's tokens, in arrays of numbers: an object for each would be slow to make and to send to a page.

use std::collections::{HashMap, HashSet};

use js_sys::Uint32Array;
use serde::Serialize;
use textmill::minify::MarkupMinifier;
use textmill::reader::Token;
use textmill::{Lexer, Role};
use tsify::Tsify;
use wasm_bindgen::JsValue;

use crate::error::Result;
use crate::values::{plain, units};

/// The tokens and comments of a text. The three arrays have an item for each.
#[derive(Serialize, Tsify)]
pub struct Tokens<'a> {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    starts: Uint32Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    ends: Uint32Array,
    /// Indexes into `kinds`.
    #[serde(with = "serde_wasm_bindgen::preserve", rename = "kindIndexes")]
    kind_indexes: Uint32Array,
    #[tsify(type = "TokenKind[]")]
    kinds: Vec<TokenKind<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Tsify)]
pub struct TokenKind<'a> {
    /// The rule that matched, or the reserved token.
    name: &'a str,
    /// A `keyword` is a token that the syntax may ask for by its text.
    #[tsify(type = "\"reserved\" | \"keyword\" | \"token\" | \"comment\"")]
    role: &'static str,
}

impl<'a> TokenKind<'a> {
    fn of(token: &Token<'a>, keywords: &HashSet<&str>) -> Self {
        let role = match token.role {
            Role::Reserved => "reserved",
            Role::Comment => "comment",
            _ if keywords.contains(token.text) => "keyword",
            _ => "token",
        };
        Self {
            name: token.name,
            role,
        }
    }
}

pub fn list(lexer: &Lexer, source: &str) -> Result<JsValue> {
    let tokens = lexer.tokens(source).map_while(|token| token.ok());
    to_arrays(tokens, &lexer.keywords().collect())
}

pub fn list_markup(minifier: &MarkupMinifier, source: &str) -> Result<JsValue> {
    let tokens = minifier.tokens(source).unwrap_or_default();
    to_arrays(tokens.into_iter(), &HashSet::new())
}

fn to_arrays<'a>(
    tokens: impl Iterator<Item = Token<'a>>,
    keywords: &HashSet<&str>,
) -> Result<JsValue> {
    let mut starts = Vec::new();
    let mut ends = Vec::new();
    let mut kind_indexes = Vec::new();
    let mut kinds = Vec::new();
    let mut index_by_kind = HashMap::new();
    let mut end = 0;
    for token in tokens {
        let start = end + units(token.skipped);
        end = start + units(token.text);
        let kind = TokenKind::of(&token, keywords);
        let index = index_by_kind.entry(kind).or_insert_with(|| {
            kinds.push(kind);
            kinds.len() as u32 - 1
        });
        starts.push(start);
        ends.push(end);
        kind_indexes.push(*index);
    }
    plain(&Tokens {
        starts: starts[..].into(),
        ends: ends[..].into(),
        kind_indexes: kind_indexes[..].into(),
        kinds,
    })
}
