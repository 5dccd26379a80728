//! Splits a line into fields, which are slices of it so that an error can point at one.

use std::borrow::Cow;
use std::io::{Cursor, SeekFrom};

use foldhash::HashMap;

use super::count::is_a_count;
use crate::error::offset_of;

/// No list has more columns than this, and it bounds the work on one line.
const MOST_FIELDS: usize = 64;

/// What stands between fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Separator {
    Tab = b'\t',
    Semicolon = b';',
    Comma = b',',
    Spaces = b' ',
}

impl Separator {
    pub const ALL: [Self; 4] = [Self::Tab, Self::Semicolon, Self::Comma, Self::Spaces];

    /// The separator that a line seems to have, seen alone.
    pub fn of(line: &str) -> Self {
        let step = if has_paired_quotes(line) { 2 } else { 1 };
        let has = |separator: Self| {
            line.split('"')
                .step_by(step)
                .any(|part| part.contains(separator.char()))
        };
        let is_in_the_count = || {
            line.split_once(' ')
                .is_some_and(|(word, count)| !word.contains(',') && is_a_count(count.trim()))
        };
        match [Self::Tab, Self::Semicolon, Self::Comma]
            .into_iter()
            .find(|&separator| has(separator))
        {
            Some(Self::Comma) if is_in_the_count() => Self::Spaces,
            Some(separator) => separator,
            None => Self::Spaces,
        }
    }

    pub fn char(self) -> char {
        char::from(self as u8)
    }
}

/// Keeps a CSV reader between lines, since making one costs far more than reading a line.
#[derive(Default)]
pub struct FieldSplitter {
    readers: HashMap<Separator, csv::Reader<Cursor<Vec<u8>>>>,
    record: csv::StringRecord,
}

impl FieldSplitter {
    /// The fields that are not empty, without the quotes around them. Quotes that RFC 4180 can't read are letters.
    pub fn split<'a>(&mut self, line: &'a str, separator: Separator) -> Vec<&'a str> {
        let mut fields: Vec<&str> = match separator {
            Separator::Spaces => line.split_whitespace().collect(),
            _ => line.split(separator.char()).map(str::trim).collect(),
        };
        if has_paired_quotes(line) {
            // Most quotes only wrap a field, and then the CSV reader would double the time.
            if !fields
                .iter()
                .any(|field| without_quotes(field).contains('"'))
            {
                fields
                    .iter_mut()
                    .for_each(|field| *field = without_quotes(field));
            } else if let Some(quoted) = self.split_quoted(line, separator) {
                return quoted;
            }
        }
        fields.retain(|field| !field.is_empty());
        fields
    }

    fn split_quoted<'a>(&mut self, line: &'a str, separator: Separator) -> Option<Vec<&'a str>> {
        let reader = self.readers.entry(separator).or_insert_with(|| {
            csv::ReaderBuilder::new()
                .delimiter(separator as u8)
                .has_headers(false)
                .flexible(true)
                .from_reader(Cursor::default())
        });
        copy_without_padding(line, separator, reader.get_mut().get_mut());
        reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .ok()?;
        reader.read_record(&mut self.record).ok()?;

        let mut fields = Vec::new();
        let mut rest = line;
        for field in self
            .record
            .iter()
            .map(str::trim)
            .filter(|field| !field.is_empty())
            .take(MOST_FIELDS)
        {
            let written: Cow<str> = if rest.contains(field) {
                field.into()
            } else {
                field.replace('"', "\"\"").into()
            };
            let start = rest.find(&*written)?;
            let (found, after) = rest[start..].split_at(written.len());
            fields.push(found);
            rest = after;
        }
        Some(fields)
    }
}

fn without_quotes(field: &str) -> &str {
    field
        .strip_prefix('"')
        .and_then(|inside| inside.strip_suffix('"'))
        .map_or(field, str::trim)
}

/// People write `good, "1,200"`, but CSV sees a quote only straight after the separator.
fn copy_without_padding(line: &str, separator: Separator, out: &mut Vec<u8>) {
    out.clear();
    let mut is_quoted = false;
    for part in line.split_inclusive(separator.char()) {
        let kept = if is_quoted {
            part
        } else {
            part.trim_start_matches(' ')
        };
        out.extend_from_slice(kept.as_bytes());
        is_quoted ^= has_unpaired_quote(part);
    }
}

pub fn has_unpaired_quote(text: &str) -> bool {
    text.bytes().filter(|&byte| byte == b'"').count() % 2 == 1
}

fn has_paired_quotes(line: &str) -> bool {
    line.contains('"') && !has_unpaired_quote(line)
}

/// The text of a field of `line`. Inside quotes, a doubled quote is one.
pub fn unescape<'a>(field: &'a str, line: &str) -> Cow<'a, str> {
    let is_quoted = line[..offset_of(field, line)].trim_end().ends_with('"');
    if is_quoted && field.contains("\"\"") {
        field.replace("\"\"", "\"").into()
    } else {
        field.into()
    }
}

/// A field that [`FieldSplitter::split`] and [`unescape`] read as `text`.
pub fn escape(text: &str, separator: Separator) -> Cow<'_, str> {
    if text.contains(['"', separator.char()]) || text == "#" {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text.into()
    }
}
