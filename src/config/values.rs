//! TOML values as a config's structs, with serde's errors in a config's terms.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::Value;

use crate::error::{Error, Result, suggest};

/// The keys of [`Common`](super::common::Common).
pub const COMMON_KEYS: [&str; 4] = ["description", "extensions", "sections", "examples"];

pub fn read<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let segment = |segment: &Segment| match segment {
            Segment::Seq { index } => index.to_string(),
            other => other.to_string(),
        };
        let path: Vec<String> = error.path().iter().map(segment).collect();
        let message = error
            .inner()
            .message()
            .replace("unknown field", "unknown key")
            .replace("unknown variant", "unknown value");
        let message = with_a_hint(&message, path.len() == 1).unwrap_or(message);
        let path: Vec<&dyn Display> = path.iter().map(|segment| segment as _).collect();
        Error::config(message).at_key(&path)
    })
}

/// An error about an unknown name, with the nearest known one in place of the list of them all.
fn with_a_hint(message: &str, is_at_the_top: bool) -> Option<String> {
    let (complaint, _) = message
        .split_once(", expected")
        .filter(|_| message.starts_with("unknown "))?;
    let mut quoted = message.split('`').skip(1).step_by(2);
    let name = quoted.next()?;
    let mut known: Vec<&str> = quoted.collect();
    if is_at_the_top && message.starts_with("unknown key") {
        known.extend(COMMON_KEYS);
        known.extend(["extends", "append"]);
    }
    let hint = suggest(name, known);
    (!hint.is_empty()).then(|| format!("{complaint}{hint}"))
}
