//! Numbers as spreadsheets write them: in groups of three digits, with a fraction, or with an exponent.

use crate::error::{Error, Result, offset_of, quote};

/// How often a word is used. Whole counts stay exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListedCount {
    Whole(u64),
    Fraction(f64),
}

/// What starts a fraction. The other of the two may group digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl ListedCount {
    /// Reads a field of `text`. Where it matters, `mark` says which way.
    pub fn parse(field: &str, mark: Option<DecimalMark>, text: &str) -> Result<Self> {
        let refuse = |error: Error| Err(error.at(offset_of(field, text)));
        if let Some(count) = mark.and_then(|mark| mark.read(field)) {
            return Ok(count);
        }
        match (
            DecimalMark::Point.read(field),
            DecimalMark::Comma.read(field),
        ) {
            (Some(fraction), Some(thousands)) if fraction != thousands && field.contains('.') => {
                let thousands = thousands.value();
                refuse(Error::input(format!(
                    "{} may be thousands or a fraction, and no other count shows which: write `{thousands}` or `{field}0`",
                    quote(field)
                )))
            }
            (Some(count), _) | (_, Some(count)) => Ok(count),
            (None, None) => refuse(not_a_count(field)),
        }
    }

    pub fn value(self) -> f64 {
        match self {
            Self::Whole(count) => count as f64,
            Self::Fraction(count) => count,
        }
    }

    fn from_value(value: f64) -> Option<Self> {
        if !(0.0..u64::MAX as f64).contains(&value) {
            return None;
        }
        Some(if value.fract() == 0.0 {
            Self::Whole(value as u64)
        } else {
            Self::Fraction(value)
        })
    }
}

impl DecimalMark {
    /// The mark that a list's counts use, if some can be read only with it and none only with the other.
    pub fn shown_by<'a>(fields: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut shown = None;
        for field in fields.filter(|field| field.contains(['.', ','])) {
            let mark = match (Self::Point.read(field), Self::Comma.read(field)) {
                (Some(_), None) => Self::Point,
                (None, Some(ListedCount::Fraction(_))) => Self::Comma,
                // `3,0` is too little to make a fraction of `1,200`, but `1.200.000` is enough.
                (None, Some(_)) if field.contains('.') => Self::Comma,
                _ => continue,
            };
            if *shown.get_or_insert(mark) != mark {
                return None;
            }
        }
        shown
    }

    fn read(self, field: &str) -> Option<ListedCount> {
        if let Ok(count) = field.parse() {
            return Some(ListedCount::Whole(count));
        }
        if !is_numeric(field) {
            return None;
        }
        let decimal = if self == Self::Point { '.' } else { ',' };
        let grouping = if self == Self::Point { ',' } else { '.' };
        let is_grouping =
            |c: char| c == grouping || matches!(c, ' ' | '\'' | '\u{A0}' | '\u{202F}');
        if !field.contains(is_grouping) {
            return match self {
                Self::Point => ListedCount::from_value(field.parse().ok()?),
                Self::Comma => ListedCount::from_value(field.replace(',', ".").parse().ok()?),
            };
        }
        let whole = field.split(decimal).next()?;
        let mut groups = whole.split(is_grouping);
        let first = groups.next()?;
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups
                .all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()));
        if !is_grouped || field[whole.len()..].contains(is_grouping) {
            return None;
        }
        self.read(&field.replace(is_grouping, ""))
    }
}

/// Whether a field is a count, with either decimal mark.
pub fn is_a_count(field: &str) -> bool {
    DecimalMark::Point.read(field).is_some() || DecimalMark::Comma.read(field).is_some()
}

/// Whether a field starts as a number does.
pub fn is_numeric(field: &str) -> bool {
    field
        .trim_start_matches(['-', '+', '.'])
        .starts_with(|c: char| c.is_ascii_digit())
}

pub fn not_a_count(field: &str) -> Error {
    Error::input(format!(
        "{} is not a count: a line holds a word and, optionally, a number that is not negative",
        quote(field)
    ))
}
