//! The URLs in maps and their comments. Most are relative and have no base, so they are joined as text.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::error::{Error, Result};

/// All that could end a comment, or mean something in a URL.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-');

/// Where a comment says that a map is.
pub enum Link<'a> {
    /// What follows `data:`.
    Inline(&'a str),
    /// A path from the input's folder.
    File(PathBuf),
    /// On a server, or from a server's root.
    Remote,
}

impl<'a> Link<'a> {
    pub fn new(url: &'a str) -> Self {
        if let Some(data) = url.strip_prefix("data:") {
            return Self::Inline(data);
        }
        let path = percent_decode_str(without_query(url)).decode_utf8_lossy();
        if is_relative(url) && !path.starts_with(['/', '\\']) {
            Self::File(path.into_owned().into())
        } else {
            Self::Remote
        }
    }
}

fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

/// Whether a URL has no scheme, and does not start at a root.
fn is_relative(url: &str) -> bool {
    let first_part = url.split(['/', '?', '#']).next().unwrap_or(url);
    !url.starts_with('/') && !first_part.contains(':')
}

/// The text in a `data:` URL, given what follows its colon.
pub fn decode_data(data: &str) -> Result<String> {
    let Some((media_type, body)) = data.split_once(',') else {
        return Err(Error::input("its URL has no comma"));
    };
    let mut bytes: Vec<u8> = percent_decode_str(body).collect();
    if media_type.ends_with(";base64") {
        let decoded = base64_simd::forgiving_decode_to_vec(&bytes);
        bytes = decoded.map_err(|_| Error::input("it is not base64"))?;
    }
    String::from_utf8(bytes).map_err(|_| Error::input("it is not UTF-8"))
}

/// The URL of the map beside the file with this name.
pub fn of_map(name: &OsStr) -> String {
    format!("{}.map", percent_encode(name.as_encoded_bytes(), ESCAPED))
}

/// A path as a URL. Many tools read `sources` as paths, so only what a URL would misread is escaped.
pub fn of_source(path: &Path) -> String {
    let mut url = String::new();
    for c in path.to_string_lossy().chars() {
        if std::path::is_separator(c) {
            url.push('/');
        } else if c.is_ascii_control() || matches!(c, '%' | '#' | '?' | ':' | '\\') {
            url += percent_encoding::percent_encode_byte(c as u8);
        } else {
            url.push(c);
        }
    }
    url
}

/// Where `url` leads from the file at `base`.
pub fn join(base: &str, url: &str) -> String {
    if !is_relative(url) {
        return url.to_owned();
    }
    let mut parts: Vec<&str> = without_query(base).split('/').collect();
    parts.pop();
    for part in url.split('/') {
        match (part, parts.last().copied()) {
            (".", _) => {}
            ("..", Some(last)) if !matches!(last, ".." | "." | "") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
