//! The JSON of an input's map and of a new one, by ECMA-426.

use std::fmt;
use std::sync::LazyLock;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// A map as it is saved. An index map has `sections`, and any other has `mappings`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a source map")]
pub struct Saved {
    pub version: u32,
    pub sections: Option<Vec<Section>>,
    pub mappings: Option<String>,
    pub source_root: Option<Text>,
    #[serde(default)]
    pub sources: Vec<Option<Text>>,
    pub sources_content: Option<Vec<Option<Content>>>,
    pub names: Option<Vec<Text>>,
    pub ignore_list: Option<Vec<u32>>,
    #[serde(rename = "x_google_ignoreList")]
    pub older_ignore_list: Option<Vec<u32>>,
    pub debug_id: Option<String>,
    #[serde(rename = "debug_id")]
    pub older_debug_id: Option<String>,
}

#[derive(Deserialize)]
pub struct Section {
    pub offset: Offset,
    pub map: Saved,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Offset {
    pub line: u32,
    pub column: u32,
}

/// A new map.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NewMap<'a> {
    pub version: u32,
    pub file: &'a str,
    pub names: Vec<&'a str>,
    pub sources: &'a [Option<String>],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub ignore_list: &'a [u32],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debug_id: Option<&'a str>,
    /// The two long texts come last. They are written apart from the rest, since serde takes far longer over them.
    #[serde(skip)]
    pub contents: Contents<'a>,
    #[serde(skip)]
    pub mappings: &'a str,
}

/// The texts of a new map's sources.
pub enum Contents<'a> {
    None,
    Input(&'a str),
    /// Those of the input's map.
    Saved(&'a [Option<Content>]),
}

impl NewMap<'_> {
    pub fn to_json(&self) -> String {
        const NEVER_FAILS: &str = "strings and numbers are always JSON";
        let mut json = serde_json::to_vec(self).expect(NEVER_FAILS);
        let closing_brace = json.pop();
        match self.contents {
            Contents::Input(text) => {
                json.extend(br#","sourcesContent":[""#);
                write_escaped(text, &mut json);
                json.extend(br#""]"#);
            }
            Contents::Saved(contents) if contents.iter().any(Option::is_some) => {
                json.extend(br#","sourcesContent":"#);
                serde_json::to_writer(&mut json, contents).expect(NEVER_FAILS);
            }
            _ => {}
        }
        json.extend(br#","mappings":""#);
        json.extend(self.mappings.as_bytes());
        json.push(b'"');
        json.extend(closing_brace);
        json.push(b'\n');
        String::from_utf8(json).expect("no character is split")
    }
}

/// What JSON writes for one byte of a string.
#[derive(Clone, Copy)]
struct Escape {
    bytes: [u8; 8],
    length: usize,
}

static ESCAPES: LazyLock<[Escape; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let mut text = vec![byte as u8];
        if text.is_ascii() {
            let quoted = serde_json::Value::from(char::from(byte as u8).to_string()).to_string();
            text = quoted[1..quoted.len() - 1].into();
        }
        let length = text.len();
        text.resize(8, 0);
        let bytes = text.try_into().expect("no escape is longer");
        Escape { bytes, length }
    })
});

/// Source code has a tab, a quote or a line break every few bytes, so this has no branch for them.
fn write_escaped(text: &str, json: &mut Vec<u8>) {
    const BLOCK: usize = 1024;
    let escapes = &*ESCAPES;
    let mut buffer = [0; 8 * BLOCK];
    json.reserve(text.len() * 2);
    for block in text.as_bytes().chunks(BLOCK) {
        let mut filled = 0;
        for &byte in block {
            let escape = &escapes[usize::from(byte)];
            buffer[filled..filled + 8].copy_from_slice(&escape.bytes);
            filled += escape.length;
        }
        json.extend(&buffer[..filled]);
    }
}

/// A source's text. It stays a JSON string as it was written, so a lone surrogate in it is kept.
#[derive(Clone, Serialize)]
pub struct Content(Box<RawValue>);

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        if !json.get().starts_with('"') {
            return Err(de::Error::custom("expected a string or null"));
        }
        Ok(Self(json))
    }
}

/// A name or a URL, with U+FFFD for each lone surrogate.
#[derive(Default)]
pub struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // `serde_json` takes a lone surrogate only when it is asked for bytes.
        deserializer.deserialize_bytes(TextVisitor)
    }
}

struct TextVisitor;

impl Visitor<'_> for TextVisitor {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
        /// Each of a surrogate's three bytes is invalid, and this is the first.
        const SURROGATE_START: u8 = 0xED;
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            if chunk.invalid() == [SURROGATE_START] {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        Ok(Text(text))
    }
}
