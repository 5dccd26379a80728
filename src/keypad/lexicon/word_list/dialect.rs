//! What the top of a list shows about all of it: its header, its separator and the order of its columns.

use super::count::is_numeric;
use super::fields::Separator;
use super::row::{ListRow, RowFormat, RowReader};
use crate::error::offset_of;
use crate::text::lines;

/// The most rows that a title and a header take.
const HEADER_ROWS: usize = 4;
/// How many lines decide the columns.
const SAMPLE_LINES: usize = 1000;

const WORD_NAMES: &[&str] = &[
    "word",
    "words",
    "token",
    "lemma",
    "term",
    "wort",
    "mot",
    "palabra",
    "parola",
    "palavra",
    "слово",
];
const COUNT_NAMES: &[&str] = &[
    "count",
    "freq",
    "frequency",
    "occurrences",
    "weight",
    "anzahl",
    "частота",
];
const RANK_NAMES: &[&str] = &[
    "rank", "ranking", "rang", "position", "index", "id", "no", "no.", "nr", "#",
];
/// What programs write for a number that is missing.
const MISSING: &[&str] = &[
    "none",
    "null",
    "nil",
    "na",
    "n.a.",
    "missing",
    "unknown",
    "undefined",
];

pub struct Dialect<'a> {
    pub columns: RowFormat,
    pub header: Option<Header<'a>>,
}

/// A row that seems to name the columns.
#[derive(Clone, Copy)]
pub struct Header<'a> {
    pub line: &'a str,
    /// Whether its names are usual ones. If not, it may be a word with a mistyped count.
    pub is_certain: bool,
    names_counts: bool,
    names_ranks: bool,
}

impl<'a> Dialect<'a> {
    pub fn of(text: &'a str) -> Self {
        let header = Header::find(text);
        Self {
            columns: usual_columns(text, header),
            header,
        }
    }

    /// Decides what a list's `numbers` are, from its header and from whether they number the rows.
    pub fn classify_numbers(&self, numbers: impl Iterator<Item = f64> + Clone) -> NumberKind {
        // A few counts may happen to run 1, 2, 3.
        let min_ranked_rows = match self.header {
            Some(header) if header.names_counts => return NumberKind::Counts,
            Some(header) if header.names_ranks => return NumberKind::Ranks,
            Some(_) => 3,
            None => 10,
        };
        let runs_from = |start: u32| {
            let mut rows = numbers.clone().zip(start..);
            rows.all(|(number, row)| number == f64::from(row))
        };
        if !self.columns.is_number_first || !(runs_from(0) || runs_from(1)) {
            return NumberKind::Counts;
        }
        match numbers.count() {
            0 | 1 => NumberKind::Counts,
            row_count if row_count < min_ranked_rows => NumberKind::Ambiguous,
            _ => NumberKind::Ranks,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberKind {
    Counts,
    Ranks,
    Ambiguous,
}

/// A header that names the word column among columns of other data.
pub struct WideHeader<'a> {
    pub separator: Separator,
    pub column_count: usize,
    pub word_column: usize,
    pub count_column: Option<usize>,
    pub rank_column: Option<usize>,
    /// The text after the header's line.
    pub rows: &'a str,
}

impl<'a> WideHeader<'a> {
    pub fn find(text: &'a str) -> Option<Self> {
        let is_row = |line: &&str| !line.trim().is_empty() && !line.starts_with("# ");
        let mut candidates = lines(text).filter(is_row).take(HEADER_ROWS);
        candidates.find_map(|line| Self::parse(line, &text[offset_of(line, text) + line.len()..]))
    }

    fn parse(line: &str, rows: &'a str) -> Option<Self> {
        let separator = Separator::of(line);
        let names: Vec<&str> = line
            .split(separator.char())
            .map(|it| it.trim().trim_matches('"'))
            .collect();
        let find_column = |known_names: &[&str]| {
            let find_name = |known: &&str| names.iter().position(|name| is_among(name, &[known]));
            known_names.iter().find_map(find_name)
        };
        let header = Self {
            separator,
            column_count: names.len(),
            word_column: find_column(WORD_NAMES)?,
            count_column: find_column(COUNT_NAMES),
            rank_column: find_column(RANK_NAMES),
            rows,
        };
        let names_numbers = header.count_column.or(header.rank_column).is_some();
        let is_wide = match names.iter().filter(|name| !name.is_empty()).count() {
            _ if names.iter().any(|name| is_numeric(name)) => false,
            0 | 1 => false,
            // The second column is that of the counts, under any name, unless it has no number.
            2 => {
                separator != Separator::Spaces && !names_numbers && !rows.contains(char::is_numeric)
            }
            _ => separator != Separator::Spaces || names_numbers,
        };
        is_wide.then_some(header)
    }
}

impl<'a> Header<'a> {
    /// The first certain header above the counted rows, or else the first likely one.
    fn find(text: &'a str) -> Option<Self> {
        let mut reader = RowReader::default();
        let rows = lines(text).map(|line| (line, reader.read(line)));
        let mut likely = None;
        for (line, row) in rows
            .filter(|(_, row)| !matches!(row, Ok(ListRow::Blank)))
            .take(HEADER_ROWS)
        {
            match row {
                Err(_)
                | Ok(ListRow::Word {
                    number: Some(_), ..
                }) => break,
                Ok(ListRow::Phrase { first, last }) => match Self::new(line, first, last) {
                    Some(header) if header.is_certain => return Some(header),
                    header => likely = likely.or(header),
                },
                Ok(_) => {}
            }
        }
        likely
    }

    fn new(line: &'a str, first: &str, last: &str) -> Option<Self> {
        let either_is_among = |names| is_among(first, names) || is_among(last, names);
        let names_words = either_is_among(WORD_NAMES);
        let names_counts = either_is_among(COUNT_NAMES);
        let names_ranks = either_is_among(RANK_NAMES);
        let ends_in_counts = is_among(last, COUNT_NAMES);

        // With only spaces between them, two words are more often a phrase.
        let is_likely;
        let is_certain;
        if line.trim().contains(['\t', ',', ';']) {
            is_likely = is_a_name(last);
            is_certain = is_likely && (names_words || ends_in_counts || is_among(last, RANK_NAMES));
        } else {
            is_likely = ends_in_counts;
            is_certain = names_words && (names_counts || names_ranks);
        }
        if !is_likely && !is_certain {
            return None;
        }
        Some(Self {
            line,
            is_certain,
            names_counts,
            names_ranks,
        })
    }
}

/// The separator and the order that most counted rows have, each seen alone. A header settles the separator.
fn usual_columns(text: &str, header: Option<Header>) -> RowFormat {
    let mut reader = RowReader::default();
    let mut separators = Vec::new();
    let mut numbers_first = 0;
    for line in lines(text).take(SAMPLE_LINES) {
        if let Ok(ListRow::Word {
            word,
            number: Some(number),
        }) = reader.read(line)
            && !is_numeric(word)
        {
            separators.push(Separator::of(line.trim()));
            numbers_first += usize::from(number.as_ptr() < word.as_ptr());
        }
    }
    let rows_with = |separator: &Separator| {
        separators
            .iter()
            .filter(|&other| other == separator)
            .count()
    };
    let separator = match header.map(|header| Separator::of(header.line.trim())) {
        Some(named) if separators.is_empty() || rows_with(&named) > 0 => Some(named),
        // Of equals this takes the last, which is spaces.
        _ => Separator::ALL.into_iter().max_by_key(rows_with),
    };
    RowFormat {
        separator,
        is_number_first: numbers_first * 2 > separators.len(),
    }
}

fn is_among(field: &str, names: &[&str]) -> bool {
    names.contains(&field.to_lowercase().as_str())
}

/// Whether a field could name something, rather than be a number gone wrong, such as `l2`, `n/a` or `NaN`.
pub fn is_a_name(field: &str) -> bool {
    field.contains(char::is_alphabetic)
        && field
            .chars()
            .all(|c| c.is_alphabetic() || " _-.()".contains(c))
        && field.parse::<f64>().is_err()
        && !is_among(field, MISSING)
}
