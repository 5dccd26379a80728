//! A key that a child config binds loses the binding that it inherited.
//!
//! This happens as configs are merged, so a merged config has no clash between them and can be printed as it is.

use toml::{Table, Value};

use crate::prose::has_case;

/// Removes from `parent` the bindings that would clash with those of `child`.
pub fn remove_inherited_bindings(parent: &mut Table, child: &Table) {
    if let Some(Value::Table(additions)) = child.get("append") {
        remove_inherited_bindings(parent, additions);
    }
    let mut control_keys = string(child, "switch", "key").to_owned();
    control_keys.extend(names(child, "controls").map(|name| string(child, "controls", name)));
    let mut bound_keys = control_keys.clone();
    bound_keys.extend(names(child, "keys").chain(names(child, "punctuation")));

    // Letters that only stand inside words may share a key with marks.
    let optional = child
        .get("optional_letters")
        .or(parent.get("optional_letters"));
    let optional = optional.and_then(Value::as_str).unwrap_or_default();
    let starts_words = |letter| has_case(letter) && !optional.contains(letter);
    let is_no_mark = |letter| !matches!(letter, '\'' | '-') && !optional.contains(letter);
    let mut lose_marks = control_keys.clone();
    lose_marks.extend(names(child, "keys").filter(|name| {
        let letters = string(child, "keys", name);
        // A key that the parent kept for marks alone gives way to letters of any script.
        let had_only_marks = string(parent, "keys", name).is_empty();
        letters.contains(starts_words) || (had_only_marks && letters.contains(is_no_mark))
    }));
    let mut lose_letters = control_keys;
    let has_starting_letters = |name: &&str| string(parent, "keys", name).contains(starts_words);
    lose_letters.extend(names(child, "punctuation").filter(has_starting_letters));

    for (table, lost) in [("punctuation", lose_marks), ("keys", lose_letters)] {
        if let Some(Value::Table(keys)) = parent.get_mut(table) {
            keys.retain(|name, _| !lost.contains(name));
        }
    }
    let switch_key = string(parent, "switch", "key");
    if !child.contains_key("switch") && !switch_key.is_empty() && bound_keys.contains(switch_key) {
        parent.remove("switch");
    }
    if let Some(Value::Table(controls)) = parent.get_mut("controls") {
        for (_, keys) in controls.iter_mut() {
            if let Value::String(keys) = keys {
                keys.retain(|name| !bound_keys.contains(name));
            }
        }
    }
}

/// The names in one of a config's tables.
fn names<'a>(config: &'a Table, table: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let table = config.get(table).and_then(Value::as_table);
    table.into_iter().flat_map(Table::keys).map(String::as_str)
}

/// The string under a name in one of a config's tables. It is empty if there is none.
fn string<'a>(config: &'a Table, table: &str, name: &str) -> &'a str {
    let value = config.get(table).and_then(|table| table.get(name));
    value.and_then(Value::as_str).unwrap_or_default()
}
