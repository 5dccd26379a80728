//! Reads one row of a list.

use super::Word;
use super::count::{is_a_count, is_numeric, not_a_count};
use super::fields::{FieldSplitter, Separator, has_unpaired_quote};
use crate::error::{Error, Result, offset_of};
use crate::text::take_line;

/// One row. Its fields are as they were written.
pub enum ListRow<'a> {
    Blank,
    Word {
        word: &'a str,
        number: Option<&'a str>,
    },
    /// Several words, which may be a phrase, a header, or a word and a mistyped count.
    Phrase {
        first: &'a str,
        last: &'a str,
    },
}

/// How most rows of a list are laid out, as far as that is known.
#[derive(Clone, Copy, Default)]
pub struct RowFormat {
    pub separator: Option<Separator>,
    pub is_number_first: bool,
}

#[derive(Default)]
pub struct RowReader {
    pub columns: RowFormat,
    splitter: FieldSplitter,
}

impl RowReader {
    /// An error has an offset into `line`.
    pub fn read<'a>(&mut self, line: &'a str) -> Result<ListRow<'a>> {
        let trimmed = line.trim();
        if trimmed.starts_with("# ") || (trimmed.starts_with("sep=") && trimmed.len() <= 5) {
            return Ok(ListRow::Blank);
        }
        match self.read_as_columns(trimmed) {
            Some(row) => Ok(row),
            None => self
                .read_alone(trimmed)
                .map_err(|error| error.within(trimmed, line)),
        }
    }

    /// A word and a number where the other rows have them. Then the word may hold anything, as `1,80m` does.
    fn read_as_columns<'a>(&mut self, line: &'a str) -> Option<ListRow<'a>> {
        let separator = self.columns.separator?;
        // No word holds a tab.
        let separator = if line.contains('\t') {
            Separator::Tab
        } else {
            separator
        };
        let [first, last] = self.splitter.split(line, separator)[..] else {
            return None;
        };
        // The comma of `good, 3` separates.
        if separator == Separator::Spaces && first.len() > 1 && first.ends_with([',', ';']) {
            return None;
        }
        let (word, number) = if self.columns.is_number_first {
            (last, first)
        } else {
            (first, last)
        };
        is_a_count(number).then_some(ListRow::Word {
            word,
            number: Some(number),
        })
    }

    fn read_alone<'a>(&mut self, line: &'a str) -> Result<ListRow<'a>> {
        let separator = Separator::of(line);
        let counted = |word, number| {
            if !is_a_count(number) {
                return Err(not_a_count(number).at(offset_of(number, line)));
            }
            Ok(ListRow::Word {
                word,
                number: Some(number),
            })
        };
        let fields = self.splitter.split(line, separator);
        let numbers = fields.iter().filter(|field| is_numeric(field)).count();
        match fields[..] {
            [] => Ok(ListRow::Blank),
            [word] => Ok(ListRow::Word { word, number: None }),
            [word, number] if is_numeric(number) => counted(word, number),
            [number, word] if is_a_count(number) => counted(word, number),
            [first, .., last] if numbers == 0 => Ok(ListRow::Phrase { first, last }),
            [.., number]
                if numbers == 1 && is_numeric(number) && !line.contains(['\t', ',', ';']) =>
            {
                counted(line[..offset_of(number, line)].trim(), number)
            }
            [.., last] => {
                let message =
                    "there are too many columns: a line holds a word and, optionally, a count";
                Err(Error::input(message).at(offset_of(last, line)))
            }
        }
    }
}

/// Takes a line off `rest`, or several if they are one CSV record that starts with a quoted line break.
pub fn take_record<'a>(rest: &mut &'a str, separator: Option<Separator>) -> &'a str {
    let start = *rest;
    let line = take_line(rest).unwrap_or_default();
    if let Some(separator @ (Separator::Comma | Separator::Semicolon)) = separator
        && line.starts_with('"')
        && has_unpaired_quote(line)
        && let Some((_, after_quote)) = rest.split_once('"')
        && after_quote.starts_with(separator.char())
    {
        *rest = after_quote;
        let end = take_line(rest).unwrap_or_default();
        return &start[..offset_of(end, start) + end.len()];
    }
    line
}

/// Nearly every line is a word of letters, or that and a number. Reads one such, and gives its length.
#[inline]
pub fn plain_row(rest: &str) -> Option<(Word<'_>, usize)> {
    const LONGEST_COUNT: usize = 18;
    let bytes = rest.as_bytes();
    let letters = bytes.iter().position(|&byte| byte < b'A')?;
    let mut end = letters;
    let mut count = None;
    if matches!(bytes[end], b' ' | b'\t' | b',' | b';') {
        end += 1;
        let first_digit = end;
        let mut value = 0;
        while end - first_digit < LONGEST_COUNT && bytes.get(end)?.is_ascii_digit() {
            value = value * 10 + u64::from(bytes[end] - b'0');
            end += 1;
        }
        if end > first_digit {
            count = Some(value);
        }
    }
    if bytes.get(end) == Some(&b'\r') {
        end += 1;
    }
    let text = &rest[..letters];
    let is_a_word = letters > 0
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with(char::is_whitespace);
    if !is_a_word || bytes.get(end) != Some(&b'\n') {
        return None;
    }
    Some((Word { text, count }, end + 1))
}
