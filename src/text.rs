//! Bytes as text, and text as lines.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::{Error, Result};

/// The most bytes that an input, a word list or a model may have.
pub(crate) const INPUT_LIMIT: usize = 512 << 20;
/// The most bytes that a config, a grammar or a list of reserved tokens may have.
pub(crate) const CONFIG_LIMIT: usize = 1 << 20;

/// The byte-order mark.
pub(crate) const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const GZIP_MARK: &[u8] = &[0x1F, 0x8B];

pub(crate) fn too_large(limit: usize) -> Error {
    Error::input(format!("larger than the limit of {} MiB", limit >> 20))
}

pub(crate) fn out_of_memory() -> Error {
    Error::input("there is not enough memory for this")
}

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<String> {
    if bytes.starts_with(GZIP_MARK) {
        return Err(refuse_after(
            "",
            "this is compressed with gzip: unpack it first",
        ));
    }
    if let Some(order) = utf16_order(&bytes) {
        return decode_utf16(&bytes[2..], order);
    }
    if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    String::from_utf8(bytes).map_err(|error| {
        let (good, bad) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let cause = format!("byte 0x{:02X} is not UTF-8; save the file as UTF-8", bad[0]);
        refuse_after(&String::from_utf8_lossy(good), &cause)
    })
}

/// Makes a UTF-16 unit of its two bytes.
type ByteOrder = fn([u8; 2]) -> u16;

pub(crate) fn utf16_order(bytes: &[u8]) -> Option<ByteOrder> {
    match bytes {
        [0xFF, 0xFE, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

fn decode_utf16(bytes: &[u8], order: ByteOrder) -> Result<String> {
    const CAUSE: &str = "this is not valid UTF-16; save the file as UTF-8";
    let (units, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(units.len());
    for decoded in char::decode_utf16(units.iter().copied().map(order)) {
        let c = decoded.map_err(|_| refuse_after(&text, CAUSE))?;
        text.push(c);
    }
    if !odd_byte.is_empty() {
        return Err(refuse_after(&text, CAUSE));
    }
    Ok(text)
}

/// An error at the end of the text that could be read.
fn refuse_after(good: &str, cause: &str) -> Error {
    Error::input(cause).at(good.len()).in_text(good)
}

/// `text` in NFC, which it nearly always is already.
#[inline]
pub(crate) fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect()
    }
}

/// Takes the first line off `rest`, without its LF, CRLF or CR.
pub(crate) fn take_line<'a>(rest: &mut &'a str) -> Option<&'a str> {
    if rest.is_empty() {
        return None;
    }
    let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
    let (line, tail) = rest.split_at(end);
    let is_crlf = tail.starts_with("\r\n");
    let break_length = if is_crlf { 2 } else { tail.len().min(1) };
    *rest = &tail[break_length..];
    Some(line)
}

/// The lines of `text`, whether LF, CRLF or CR ends them.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || take_line(&mut text))
}

/// Adds a newline, unless the text ends in one.
pub(crate) fn end_line(text: &mut String) {
    if !text.ends_with('\n') {
        text.push('\n');
    }
}
