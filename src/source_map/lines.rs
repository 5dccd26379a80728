//! Byte offsets as lines and columns, both from 0. A column counts UTF-16 units.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// So many bytes are searched at once.
const BLOCK: usize = 64;
/// In UTF-8, each byte from this one up starts a character beyond ASCII.
const FIRST_LEADING_BYTE: u8 = 0xC0;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Finds positions in a text. Each search starts where the last one ended, so offsets in order take linear time.
pub struct Lines {
    /// The last one starts past every offset.
    runs: Vec<Run>,
    current: usize,
}

/// A part of a line in which each byte is one column. It ends after a line break, or after a character beyond ASCII.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    position: Position,
}

impl Lines {
    /// The text starts at the position `first`. LF, CRLF, CR and each of `other_breaks` end a line.
    pub fn new(text: &str, first: Position, other_breaks: &str) -> Self {
        let mut run = Run {
            start: 0,
            position: first,
        };
        let mut runs = vec![run];
        let mut breaks = b"\n\r".to_vec();
        breaks.extend(other_breaks.bytes().filter(u8::is_ascii));
        for at in dispatch!(Level::new(), simd => run_ends(simd, text.as_bytes(), &breaks)) {
            let rest = &text[at..];
            if matches!(rest.as_bytes(), [b'\r', b'\n', ..]) {
                continue;
            }
            let last = rest.chars().next().expect("a character starts here");
            if last.is_ascii() || other_breaks.contains(last) {
                run.position.line += 1;
                run.position.column = 0;
            } else {
                run.position.column += at as u32 - run.start + last.len_utf16() as u32;
            }
            run.start = (at + last.len_utf8()) as u32;
            runs.push(run);
        }
        run.start = u32::MAX;
        runs.push(run);
        Self { runs, current: 0 }
    }

    #[inline(always)]
    pub fn position(&mut self, offset: usize) -> Position {
        let offset = offset as u32;
        while offset >= self.runs[self.current + 1].start {
            self.current += 1;
        }
        while offset < self.runs[self.current].start {
            self.current -= 1;
        }
        let run = self.runs[self.current];
        Position {
            line: run.position.line,
            column: run.position.column + (offset - run.start),
        }
    }

    /// Where the line after the last position starts, if that is before `end`.
    #[inline(always)]
    pub fn next_line_before(&self, end: usize) -> Option<usize> {
        let mut next = self.current + 1;
        while (self.runs[next].start as usize) < end {
            if self.runs[next].position.column == 0 {
                return Some(self.runs[next].start as usize);
            }
            next += 1;
        }
        None
    }
}

/// The offset of each of the ASCII `breaks` and of each character beyond ASCII, in order.
#[inline(always)]
fn run_ends<S: Simd>(simd: S, text: &[u8], breaks: &[u8]) -> Vec<usize> {
    let (blocks, rest) = text.as_chunks::<BLOCK>();
    // The padding is neither of the two.
    let mut padded = [FIRST_LEADING_BYTE - 1; BLOCK];
    padded[..rest.len()].copy_from_slice(rest);

    let mut ends = Vec::new();
    for (number, block) in blocks.iter().chain([&padded]).enumerate() {
        let bytes = u8x64::from_slice(simd, block);
        let mut is_an_end = bytes.simd_ge(u8x64::splat(simd, FIRST_LEADING_BYTE));
        for &byte in breaks {
            is_an_end |= bytes.simd_eq(u8x64::splat(simd, byte));
        }
        let mut bits = is_an_end.to_bitmask();
        while bits != 0 {
            ends.push(number * BLOCK + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    ends
}
