//! Converts texts, bytes and plain objects between JavaScript and Rust.

use js_sys::{JsString, Uint8Array};
use serde::Serialize;
use textmill::Error;
use wasm_bindgen::prelude::*;

use crate::error::{Exception, Result};

/// A module has 4 GiB of memory at most, and to run out of it is a trap. The densest text of this size fits.
const LIMIT: usize = 32 << 20;

/// The bytes of a `Uint8Array`, or a string's UTF-8.
pub fn bytes(value: &JsValue) -> Result<Vec<u8>> {
    if value.is_string() {
        return text(value).map(String::into_bytes);
    }
    let Some(array) = value.dyn_ref::<Uint8Array>() else {
        return Err(Exception::type_error("expected a string or a Uint8Array"));
    };
    check_size(array.length() as usize)?;
    Ok(array.to_vec())
}

pub fn text(value: &JsValue) -> Result<String> {
    let Some(string) = value.dyn_ref::<JsString>() else {
        return Err(Exception::type_error("expected a string"));
    };
    check_size(string.length() as usize)?;
    let text = String::from(string);
    check_size(text.len())?;
    // Half of a surrogate pair has no UTF-8, and arrives as this character.
    if memchr::memmem::find(text.as_bytes(), "\u{FFFD}".as_bytes()).is_some()
        && let Some(offset) = lone_surrogate(string)
    {
        let error = Error::input("half of a surrogate pair is not a character");
        return Err(error.at(offset).in_text(&text).into());
    }
    Ok(text)
}

fn check_size(size: usize) -> Result<()> {
    if size > LIMIT {
        let message = format!("larger than the limit of {} MiB", LIMIT >> 20);
        return Err(Error::input(message).into());
    }
    Ok(())
}

/// Where the first lone surrogate is, in the string's UTF-8.
fn lone_surrogate(string: &JsString) -> Option<usize> {
    let mut offset = 0;
    for decoded in char::decode_utf16(string.iter()) {
        match decoded {
            Ok(c) => offset += c.len_utf8(),
            Err(_) => return Some(offset),
        }
    }
    None
}

/// A text as a JavaScript string. Node decodes slowly from the first character beyond ASCII on, so it gets pieces.
pub fn string(mut text: &str) -> JsString {
    const PIECE: usize = 16 << 10;
    let mut whole = JsString::from("");
    while !text.is_empty() {
        let mut end = PIECE.min(text.len());
        while !text.is_char_boundary(end) {
            end += 1;
        }
        whole = whole.concat(&JsString::from(&text[..end]));
        text = &text[end..];
    }
    whole
}

/// A value as a plain object or an array.
pub fn plain(value: &impl Serialize) -> Result<JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

/// A text's length in UTF-16 units, as JavaScript counts it.
pub fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}
