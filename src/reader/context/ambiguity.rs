//! Where tokens can't tell whether a rule applies, the text is read both ways.
//!
//! A reading that meets a mistake was not the one meant. If only readings without the rule are left, lexing
//! goes on with those. Otherwise the text stays as it is, up to a token that all readings agree on.

use super::cursor::{Cursor, Found, ModeRange};
use crate::error::{Error, Result};
use crate::lexer::{Budget, Lexeme, Mode, Recognizer, Role, TokenKind};

/// The most readings at once, and the most bytes over which they may differ.
const READING_LIMIT: usize = 32;
const DISTANCE_LIMIT: usize = 1 << 20;

/// How an ambiguity came out.
pub enum Resolution {
    /// The rules that might have applied don't.
    WithoutRule,
    /// The text up to `end` must stay. White space follows, and then `next`, which the cursor has passed.
    Verbatim { end: u32, next: Lexeme },
}

struct Reading<'a> {
    cursor: Cursor<'a>,
    choice: Option<Mode>,
    /// Whether it took the first ambiguous rule not to apply, and has merged with none that took it to.
    is_without_rule: bool,
    /// The token that it has just read, and the end of the token or comment before that.
    token: Option<Lexeme>,
    gap_start: u32,
}

impl<'a> Reading<'a> {
    fn new(cursor: &Cursor<'a>, choice: Mode, is_without_rule: bool) -> Self {
        Self {
            cursor: cursor.fork(),
            choice: Some(choice),
            is_without_rule,
            token: None,
            gap_start: 0,
        }
    }

    fn is_at_the_end(&self) -> bool {
        self.token
            .is_some_and(|token| token.kind == TokenKind::NONE)
    }

    /// Whether two readings have just read the same token, inside the same brackets.
    fn agrees_with(&self, other: &Self) -> bool {
        let identity = |token: Lexeme| (token.range(), token.kind);
        self.token.map(identity) == other.token.map(identity)
            && self.cursor.open() == other.cursor.open()
    }
}

/// Settles the ambiguity at `cursor`.
pub fn resolve(
    recognizer: &Recognizer,
    cursor: &mut Cursor,
    modes: ModeRange,
    budget: &mut Budget,
) -> Result<Resolution> {
    let start = cursor.at();
    let mut readings = vec![
        Reading::new(cursor, modes.possible, false),
        Reading::new(cursor, modes.sure, true),
    ];
    while readings.iter().any(|reading| !reading.is_without_rule) {
        if let [only] = &mut readings[..]
            && let Some(next) = only.token
            && (only.gap_start < next.start || only.is_at_the_end())
        {
            std::mem::swap(cursor, &mut only.cursor);
            return Ok(Resolution::Verbatim {
                end: only.gap_start,
                next,
            });
        }
        readings.sort_by_key(|reading| (reading.is_at_the_end(), reading.cursor.at()));
        let is_too_far = readings.len() > 1 && readings[0].cursor.at() > start + DISTANCE_LIMIT;
        if is_too_far || readings.len() > READING_LIMIT {
            return Err(undecided(start));
        }

        // The reading that is farthest behind takes a step.
        let mut reading = readings.remove(0);
        budget
            .spend(reading.cursor.open().len(), reading.cursor.at())
            .map_err(|_| undecided(start))?;
        reading.gap_start = reading.cursor.at() as u32;
        reading.token = None;
        match reading.cursor.next(reading.choice.take(), budget)? {
            Found::Mistake(mistake) if readings.is_empty() => {
                return Err(cursor.error(&mistake));
            }
            Found::Mistake(_) => {}
            Found::Ambiguity(modes) => {
                let fork = |mode| Reading::new(&reading.cursor, mode, reading.is_without_rule);
                readings.extend([modes.possible, modes.sure].map(fork));
            }
            Found::Lexeme(comment) if recognizer.role(comment.kind) == Role::Comment => {
                readings.push(reading)
            }
            Found::Lexeme(token) => {
                reading.token = Some(token);
                merge(&mut readings, reading);
            }
        }
    }
    Ok(Resolution::WithoutRule)
}

fn merge<'a>(readings: &mut Vec<Reading<'a>>, reading: Reading<'a>) {
    match readings
        .iter_mut()
        .find(|other| other.agrees_with(&reading))
    {
        Some(other) => {
            other.is_without_rule &= reading.is_without_rule;
            other.gap_start = other.gap_start.max(reading.gap_start);
        }
        None => readings.push(reading),
    }
}

fn undecided(at: usize) -> Error {
    let message = "this can be read in two ways, and the rest of the file does not show which is meant; \
                   put a separator before it, or parentheses around the expression";
    Error::input(message).at(at)
}
