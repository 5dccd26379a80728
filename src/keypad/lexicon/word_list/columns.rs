//! A list whose config or header names its columns.

use csv::{ReaderBuilder, StringRecord};

use super::count::ListedCount;
use super::dialect::WideHeader;
use super::fields::Separator;
use crate::error::{Error, Result, offset_of, quote, suggest};
use crate::keypad::lexicon::source::Entries;
use crate::keypad::lexicon::spelling::Spelling;

const NAMES: [&str; 3] = ["word", "typed", "count"];

/// The index of each column that is read.
pub struct Columns {
    word: usize,
    typed: Option<usize>,
    count: Option<usize>,
    /// Orders the rows of a list that has no counts.
    rank: Option<usize>,
    /// How many the config or the header names.
    width: usize,
}

impl Columns {
    pub fn new(names: &[String]) -> Result<Self> {
        for (index, name) in names.iter().enumerate() {
            let hint = suggest(name, NAMES);
            if !NAMES.contains(&name.as_str()) && !hint.is_empty() {
                return Err(Error::config(format!(
                    "no column is called {}{hint}",
                    quote(name)
                )));
            }
            if NAMES.contains(&name.as_str()) && names[..index].contains(name) {
                return Err(Error::config(format!(
                    "only one column can be {}",
                    quote(name)
                )));
            }
        }
        let [word, typed, count] = NAMES.map(|wanted| names.iter().position(|name| name == wanted));
        let word = word.ok_or_else(|| Error::config("one of the `columns` must be `word`"))?;
        Ok(Self {
            word,
            typed,
            count,
            rank: None,
            width: names.len(),
        })
    }

    /// Reads `text` if its header names the word column among other columns. An error has an offset into `text`.
    pub fn read_by_header(text: &str) -> Option<Result<Entries>> {
        let header = WideHeader::find(text)?;
        let columns = Self {
            word: header.word_column,
            typed: None,
            count: header.count_column,
            rank: header.rank_column.filter(|_| header.count_column.is_none()),
            width: header.column_count,
        };
        let entries = columns.read_rows(header.rows, header.separator, false);
        Some(entries.map_err(|error| error.within(header.rows, text)))
    }

    /// An error has an offset into `text`.
    pub fn read(&self, text: &str) -> Result<Entries> {
        let rows = without_preamble(text);
        let separator = Separator::of(rows.lines().next().unwrap_or_default());
        let entries = self.read_rows(rows, separator, true);
        entries.map_err(|error| error.within(rows, text))
    }

    fn read_rows(
        &self,
        rows: &str,
        separator: Separator,
        may_have_header: bool,
    ) -> Result<Entries> {
        let mut entries = Entries::default();
        let mut ranked_words = Vec::new();
        let mut reader = ReaderBuilder::new()
            .delimiter(separator as u8)
            .quoting(matches!(separator, Separator::Comma | Separator::Semicolon))
            .has_headers(false)
            .flexible(true)
            .from_reader(rows.as_bytes());
        let mut record = StringRecord::new();
        let mut typed = String::new();
        let mut is_first = may_have_header;
        while reader
            .read_record(&mut record)
            .map_err(|cause| Error::input(cause.to_string()))?
        {
            let start = record
                .position()
                .map_or(0, |position| position.byte() as usize);
            let line = rows[start..].trim_start_matches(['\r', '\n']);
            if separator == Separator::Spaces {
                record = record.iter().filter(|field| !field.is_empty()).collect();
            }
            if line.starts_with("# ") || record.iter().all(|field| field.trim().is_empty()) {
                continue;
            }
            let may_be_a_header = std::mem::take(&mut is_first);
            match self.row(&record, &mut typed) {
                _ if may_be_a_header && self.is_a_header(&record) => {}
                // It is a header in other words, or a mistyped row. Kept whole, it is reported as untypable.
                Err(_) if may_be_a_header => {
                    let whole = line.lines().next().unwrap_or_default();
                    entries.push(Spelling::plain(whole), None);
                }
                Ok((spelling, count)) => match self.rank {
                    Some(column) => {
                        let rank = record.get(column).and_then(|it| it.trim().parse().ok());
                        ranked_words.push((rank.unwrap_or(u64::MAX), spelling.shown.to_owned()));
                    }
                    None => entries.push(spelling, count),
                },
                Err(error) => return Err(Error::input(error.message()).at(offset_of(line, rows))),
            }
        }
        ranked_words.sort_by_key(|&(rank, _)| rank);
        for (_, word) in &ranked_words {
            entries.push(Spelling::plain(word), None);
        }
        Ok(entries)
    }

    fn is_a_header(&self, record: &StringRecord) -> bool {
        let is_named = |column: usize, name| {
            record
                .get(column)
                .is_some_and(|field| field.trim().eq_ignore_ascii_case(name))
        };
        match self.count {
            Some(column) => is_named(column, "count") || is_named(column, "frequency"),
            None => is_named(self.word, "word"),
        }
    }

    /// A row's word and count. The typed form has no spaces, and is the word itself where the list doesn't say.
    fn row<'a>(
        &self,
        record: &'a StringRecord,
        typed: &'a mut String,
    ) -> Result<(Spelling<'a>, Option<f64>)> {
        let field = |column: Option<usize>| {
            Some(record.get(column?)?.trim()).filter(|field| !field.is_empty())
        };
        if record
            .iter()
            .skip(self.width)
            .any(|field| !field.trim().is_empty())
        {
            return Err(Error::input(format!(
                "this row has more than the {} `columns`",
                self.width
            )));
        }
        let word = field(Some(self.word)).filter(|word| !word.contains(['\r', '\n']));
        let word =
            word.ok_or_else(|| Error::input("this row has no word, or one with a line break"))?;
        let count = field(self.count)
            .map(|count| ListedCount::parse(count, None, count))
            .transpose()?;
        let typed = match field(self.typed) {
            Some(letters) => {
                typed.clear();
                typed.extend(letters.split_whitespace());
                typed
            }
            None => word,
        };
        let spelling = Spelling { typed, shown: word };
        Ok((spelling, count.map(ListedCount::value)))
    }
}

/// The text after its first comments and blank lines, and after any YAML between `---` and `...`.
fn without_preamble(text: &str) -> &str {
    let mut is_in_yaml = false;
    for line in text.lines() {
        match line.trim() {
            "---" => is_in_yaml = true,
            "..." if is_in_yaml => is_in_yaml = false,
            "" | "#" => {}
            _ if is_in_yaml || line.starts_with("# ") => {}
            _ => return &text[offset_of(line, text)..],
        }
    }
    if is_in_yaml { text } else { "" }
}
