//! Refuses a grammar that pest's own parser would recurse too deep on, before that sees it.

use super::survey::{DEPTH_LIMIT, TERM_LIMIT};
use crate::error::{Error, Result};

/// The parts of pest's syntax in which a parenthesis means nothing.
#[derive(Clone, Copy)]
enum Inside {
    Rules,
    LineComment,
    BlockComment { depth: usize },
    Literal { quote: u8, escapes: usize },
}

/// pest takes a `/*` that is never closed for plain text, but twice as long for each one.
const UNCLOSED_LIMIT: usize = 12;

pub fn check(text: &str) -> Result<()> {
    match scan(text, true)? {
        Inside::BlockComment { depth } if depth > UNCLOSED_LIMIT => {
            let message =
                "a `/*` inside a comment opens another, and too many of those are never closed";
            Err(Error::config(message).at(text.rfind("/*").unwrap_or(0)))
        }
        Inside::BlockComment { .. } => scan(text, false).map(drop),
        _ => Ok(()),
    }
}

/// Checks the limits, and says what the text ends inside.
fn scan(text: &str, comments_nest: bool) -> Result<Inside> {
    let mut inside = Inside::Rules;
    let mut parentheses: usize = 0;
    let mut at = 0;
    while at < text.len() {
        let rest = &text.as_bytes()[at..];
        match (inside, rest[0]) {
            (Inside::Rules, b'(') => parentheses += 1,
            (Inside::Rules, b')') => parentheses = parentheses.saturating_sub(1),
            _ => {}
        }
        let (next, length) = step(inside, rest, comments_nest);
        let excess = match next {
            _ if parentheses > DEPTH_LIMIT => Some(("parentheses nest", DEPTH_LIMIT)),
            Inside::BlockComment { depth } if depth > DEPTH_LIMIT => {
                Some(("comments nest", DEPTH_LIMIT))
            }
            Inside::Literal { escapes, .. } if escapes > TERM_LIMIT => {
                Some(("a string's escapes go", TERM_LIMIT))
            }
            _ => None,
        };
        if let Some((what, limit)) = excess {
            return Err(Error::config(format!("{what} past the limit of {limit}")).at(at));
        }
        inside = next;
        at += length;
    }
    Ok(inside)
}

/// What the start of `rest` leads into, and its length.
fn step(inside: Inside, rest: &[u8], comments_nest: bool) -> (Inside, usize) {
    use Inside::*;
    match (inside, rest) {
        (Rules, [b'/', b'/', ..]) => (LineComment, 2),
        (Rules, [b'/', b'*', ..]) => (BlockComment { depth: 1 }, 2),
        (Rules, [b'\'', b'\'', b'\'', ..]) => (Rules, 3),
        (Rules, &[quote @ (b'"' | b'\''), ..]) => (Literal { quote, escapes: 0 }, 1),
        (LineComment, [b'\n', ..]) => (Rules, 1),
        (BlockComment { depth }, [b'/', b'*', ..]) if comments_nest => {
            (BlockComment { depth: depth + 1 }, 2)
        }
        (BlockComment { depth: 1 }, [b'*', b'/', ..]) => (Rules, 2),
        (BlockComment { depth }, [b'*', b'/', ..]) => (BlockComment { depth: depth - 1 }, 2),
        (Literal { quote, escapes }, [b'\\', ..]) => (
            Literal {
                quote,
                escapes: escapes + 1,
            },
            2,
        ),
        (Literal { quote, .. }, &[byte, ..]) if byte == quote => (Rules, 1),
        _ => (inside, 1),
    }
}
