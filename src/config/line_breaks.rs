//! Whether the lists that a document gives under `[line_breaks]` apply beside a syntax.

use toml::{Table, Value};

use crate::bundled;

const TABLE: &str = "line_breaks";
const LISTS: [&str; 2] = ["after", "before"];
const FALLBACK: &str = "only_without_syntax";

/// Makes a document's own lists apply, whatever it inherits, unless it says otherwise.
///
/// A copy that 0.2.0 made of a bundled language has that language's lists, which were never for its syntax.
pub fn apply_own_lists(document: &mut Table) {
    let appended = document.get("append").and_then(|append| append.get(TABLE));
    let own = document.get(TABLE);
    let has_lists = |breaks: &Value| LISTS.iter().any(|list| breaks.get(list).is_some());
    let says_itself = own.is_some_and(|breaks| breaks.get(FALLBACK).is_some());
    if says_itself || !own.into_iter().chain(appended).any(has_lists) {
        return;
    }
    let is_a_copy = document.contains_key("syntax") && own.is_some_and(has_bundled_lists);
    if let Value::Table(breaks) = document.entry(TABLE).or_insert(Table::new().into()) {
        breaks.insert(FALLBACK.to_owned(), is_a_copy.into());
    }
}

fn has_bundled_lists(breaks: &Value) -> bool {
    let texts = bundled::config_names().filter_map(bundled::config);
    let mut tables = texts
        .filter(|text| text.contains(FALLBACK))
        .filter_map(|text| text.parse::<Table>().ok()?.remove(TABLE));
    tables.any(|theirs| {
        LISTS
            .iter()
            .all(|list| theirs.get(list) == breaks.get(list))
    })
}
