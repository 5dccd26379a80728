//! Reads a whole list, or one line of it.

use std::borrow::Cow;

use super::Word;
use super::count::{DecimalMark, ListedCount, not_a_count};
use super::dialect::{Dialect, NumberKind, is_a_name};
use super::fields;
use super::row::{ListRow, RowReader, plain_row, take_record};
use crate::error::{Error, Result, offset_of, quote};
use crate::text::take_line;

impl<'a> Word<'a> {
    /// Reads a word list, to start a session with. An error has an offset into `text`.
    ///
    /// A `Word` is a slice of `text` with a whole count, so a fraction and a doubled quote are refused here.
    /// The lists of a [`Dictionary`](crate::Dictionary) may have both.
    ///
    /// ```
    /// let words = textmill::Word::parse_list("word,count\n\"good\",12\nhome\n")?;
    /// assert_eq!((words[0].text, words[0].count, words[1].count), ("good", Some(12), None));
    /// # Ok::<(), textmill::Error>(())
    /// ```
    pub fn parse_list(text: &'a str) -> Result<Vec<Self>> {
        WordList::parse(text)?
            .entries
            .iter()
            .map(|entry| entry.to_word(text))
            .collect()
    }

    /// Takes a line off `rest`, the end of a `text` that has no header. An error has an offset into `text`.
    #[inline]
    pub(crate) fn take(rest: &mut &'a str, text: &str) -> Result<Option<Self>> {
        if let Some((word, length)) = plain_row(rest) {
            *rest = &rest[length..];
            return Ok(Some(word));
        }
        let line = take_line(rest).unwrap_or_default();
        Self::from_line(line).map_err(|error| error.within(line, text))
    }

    #[cold]
    fn from_line(line: &'a str) -> Result<Option<Self>> {
        match RowReader::default().read(line)? {
            ListRow::Blank => Ok(None),
            ListRow::Phrase { last, .. } => Err(not_a_count(last).at(offset_of(last, line))),
            ListRow::Word { word, number } => {
                let count = number
                    .map(|field| ListedCount::parse(field, None, line))
                    .transpose()?;
                ListEntry {
                    line,
                    word: fields::unescape(word, line),
                    count,
                }
                .to_word(line)
                .map(Some)
            }
        }
    }
}

/// A whole list.
pub struct WordList<'a> {
    /// In the order of their ranks if they have any, and otherwise as listed.
    pub entries: Vec<ListEntry<'a>>,
    pub(super) dialect: Dialect<'a>,
    pub(super) mark: Option<DecimalMark>,
    pub(super) is_ranked: bool,
    /// Reports numbers that may be ranks or counts.
    pub warning: Option<Error>,
}

/// A word of a list, and the line that gave it.
pub struct ListEntry<'a> {
    pub(super) line: &'a str,
    pub word: Cow<'a, str>,
    pub(super) count: Option<ListedCount>,
}

impl<'a> ListEntry<'a> {
    /// A line that is taken as one word.
    fn whole(line: &'a str) -> Self {
        Self {
            line,
            word: line.trim().into(),
            count: None,
        }
    }

    pub fn count(&self) -> Option<f64> {
        self.count.map(ListedCount::value)
    }

    fn to_word(&self, text: &str) -> Result<Word<'a>> {
        let refuse = |cause: &str| {
            let message = format!(
                "{} has {cause}, which only a list in a file may have",
                quote(self.line)
            );
            Err(Error::input(message).at(offset_of(self.line, text)))
        };
        let Cow::Borrowed(word) = self.word else {
            return refuse("a doubled quote");
        };
        let count = match self.count {
            None => None,
            Some(ListedCount::Whole(count)) => Some(count),
            Some(ListedCount::Fraction(_)) => return refuse("a count that is not whole"),
        };
        Ok(Word { text: word, count })
    }
}

impl<'a> WordList<'a> {
    /// An error has an offset into `text`.
    pub fn parse(text: &'a str) -> Result<Self> {
        let dialect = Dialect::of(text);
        let (mut entries, mark) = read_rows(text, &dialect)?;
        let number_kind = dialect.classify_numbers(entries.iter().filter_map(ListEntry::count));
        let first_numbered = entries.iter().find(|entry| entry.count.is_some());
        let ambiguous_row = first_numbered.filter(|_| number_kind == NumberKind::Ambiguous);
        let warning = ambiguous_row.map(|row| {
            let message = "these numbers are read as ranks, but may be counts, which give the opposite order; \
                           add the header `rank word` or `count word`, with the rows' separator";
            Error::input(message).at(offset_of(row.line, text)).in_text(text)
        });
        let is_ranked = number_kind != NumberKind::Counts;
        if is_ranked {
            // A rank gives an order, and says nothing of how often a word is used.
            let rank = |entry: &ListEntry| entry.count().unwrap_or(f64::INFINITY);
            entries.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
            for entry in &mut entries {
                entry.count = None;
            }
        }
        Ok(Self {
            entries,
            dialect,
            mark,
            is_ranked,
            warning,
        })
    }
}

/// A count that is still to be read, and the index of its entry.
struct Unread<'a> {
    entry: usize,
    field: &'a str,
}

/// The entries in the order listed, and the decimal mark that their counts show.
fn read_rows<'a>(
    text: &'a str,
    dialect: &Dialect<'a>,
) -> Result<(Vec<ListEntry<'a>>, Option<DecimalMark>)> {
    let mut reader = RowReader::default();
    reader.columns = dialect.columns;
    let mut entries: Vec<ListEntry> = Vec::new();
    let mut unread = Vec::new();
    // The first field that is a mistyped count, if the list turns out to be one of counts.
    let mut stray = None;
    let mut expects_counts = false;
    let mut first_row_error = None;
    let mut malformed_count = 0;
    let mut rest = text;
    while !rest.is_empty() {
        if let Some((word, length)) = plain_row(rest) {
            let line = rest[..length].trim_end_matches(['\r', '\n']);
            rest = &rest[length..];
            expects_counts |= word.count.is_some();
            entries.push(ListEntry {
                line,
                word: word.text.into(),
                count: word.count.map(ListedCount::Whole),
            });
            continue;
        }
        let line = take_record(&mut rest, dialect.columns.separator);
        let header = dialect
            .header
            .filter(|header| std::ptr::eq(header.line, line));
        let row = match reader.read(line) {
            Ok(row) => row,
            Err(error) => {
                // Among plain words, it is a word with digits and punctuation.
                first_row_error.get_or_insert(error.within(line, text));
                malformed_count += 1;
                entries.push(ListEntry::whole(line));
                continue;
            }
        };
        match (row, header) {
            (ListRow::Blank, _) => {}
            (_, Some(header)) if header.is_certain => {
                // Rows of several words above it were a title.
                entries.retain(|entry| !entry.word.contains(char::is_whitespace));
                stray = None;
                expects_counts = true;
            }
            (_, Some(_)) => {
                // It may be a word with a mistyped count. Kept whole, it is reported as one that no keys type.
                entries.push(ListEntry::whole(line));
                stray = None;
                expects_counts = true;
            }
            (ListRow::Word { word, number }, None) => {
                unread.extend(number.map(|field| Unread {
                    entry: entries.len(),
                    field,
                }));
                expects_counts |= number.is_some();
                entries.push(ListEntry {
                    line,
                    word: fields::unescape(word, line),
                    count: None,
                });
            }
            (ListRow::Phrase { last, .. }, None) => {
                if expects_counts || !is_a_name(last) {
                    stray.get_or_insert(last);
                }
                entries.push(ListEntry::whole(line));
            }
        }
    }

    let counted = unread.len() + entries.iter().filter(|entry| entry.count.is_some()).count();
    if let Some(error) = first_row_error
        && (counted + malformed_count) * 2 > entries.len()
    {
        return Err(error);
    }
    if let Some(field) = stray
        && counted * 2 >= entries.len()
    {
        return Err(not_a_count(field).at(offset_of(field, text)));
    }
    let mark = DecimalMark::shown_by(unread.iter().map(|count| count.field));
    for Unread { entry, field } in unread {
        entries[entry].count = Some(ListedCount::parse(field, mark, text)?);
    }
    Ok((entries, mark))
}
