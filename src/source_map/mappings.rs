//! A map's `mappings`: for each place in the output, how its numbers differ from those of the place before.

use super::lines::Position;
use crate::error::{Error, Result, quote};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// A digit has five bits of a number. This bit says that another digit follows.
const CONTINUES: u32 = 32;

/// A place in the output, and where its text came from, if from anywhere.
#[derive(Clone, Copy)]
pub struct Mapping {
    pub generated: Position,
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy)]
pub struct Origin {
    /// An index into the map's `sources`.
    pub source: u32,
    pub position: Position,
    /// An index into the map's `names`.
    pub name: Option<u32>,
}

/// The numbers that the next mapping is counted from.
#[derive(Default)]
struct Previous {
    generated: Position,
    source: u32,
    original: Position,
    name: u32,
}

/// Writes mappings, which come in the order of the output.
#[derive(Default)]
pub struct Encoder {
    text: Vec<u8>,
    previous: Previous,
}

impl Encoder {
    #[inline(always)]
    pub fn add(&mut self, Mapping { generated, origin }: Mapping) {
        let Self { text, previous } = self;
        if generated.line > previous.generated.line {
            let lines = generated.line - previous.generated.line;
            text.resize(text.len() + lines as usize, b';');
            previous.generated.line = generated.line;
            previous.generated.column = 0;
        } else if !text.is_empty() {
            text.push(b',');
        }
        write_step(text, &mut previous.generated.column, generated.column);
        let Some(origin) = origin else {
            return;
        };
        write_step(text, &mut previous.source, origin.source);
        write_step(text, &mut previous.original.line, origin.position.line);
        write_step(text, &mut previous.original.column, origin.position.column);
        if let Some(name) = origin.name {
            write_step(text, &mut previous.name, name);
        }
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.text).expect("the digits are ASCII")
    }
}

/// Writes how far `number` is from the `previous` one, which it then replaces. The lowest bit is the sign.
#[inline(always)]
fn write_step(text: &mut Vec<u8>, previous: &mut u32, number: u32) {
    let mut bits = number.abs_diff(*previous) << 1 | u32::from(number < *previous);
    *previous = number;
    while bits >= CONTINUES {
        text.push(DIGITS[(bits % CONTINUES + CONTINUES) as usize]);
        bits /= CONTINUES;
    }
    text.push(DIGITS[bits as usize]);
}

/// Reads mappings. The caller checks that the indices in them are in range.
pub fn decode(text: &str) -> Result<Vec<Mapping>> {
    let mut mappings = Vec::new();
    let mut previous = Previous::default();
    let mut steps = Vec::new();
    for line in text.split(';') {
        for segment in line.split(',').filter(|segment| !segment.is_empty()) {
            read_steps(segment, &mut steps)?;
            mappings.push(previous.advance(&steps)?);
        }
        previous.generated.line += 1;
        previous.generated.column = 0;
    }
    Ok(mappings)
}

impl Previous {
    fn advance(&mut self, steps: &[i64]) -> Result<Mapping> {
        if !matches!(steps.len(), 1 | 4 | 5) {
            return Err(malformed("a segment that does not have 1, 4 or 5 numbers"));
        }
        let numbers = [
            &mut self.generated.column,
            &mut self.source,
            &mut self.original.line,
            &mut self.original.column,
            &mut self.name,
        ];
        for (number, step) in numbers.into_iter().zip(steps) {
            let sum = i64::from(*number) + step;
            if !(0..=i32::MAX.into()).contains(&sum) {
                return Err(malformed("a number that is negative or too large"));
            }
            *number = sum as u32;
        }
        let origin = Origin {
            source: self.source,
            position: self.original,
            name: (steps.len() == 5).then_some(self.name),
        };
        Ok(Mapping {
            generated: self.generated,
            origin: (steps.len() > 1).then_some(origin),
        })
    }
}

fn read_steps(segment: &str, steps: &mut Vec<i64>) -> Result<()> {
    steps.clear();
    let mut bits = 0;
    let mut shift = 0;
    for character in segment.chars() {
        let digit = digit_value(character).ok_or_else(|| malformed(&quote(character)))?;
        // A number that needs more bits than this is out of range anyway.
        bits |= i64::from(digit % CONTINUES) << shift.min(40);
        shift += 5;
        if digit < CONTINUES {
            let size = bits >> 1;
            steps.push(if bits & 1 == 1 { -size } else { size });
            bits = 0;
            shift = 0;
        }
    }
    if shift > 0 {
        return Err(malformed("a number that is cut short"));
    }
    Ok(())
}

fn digit_value(character: char) -> Option<u32> {
    let code = u32::from(character);
    match character {
        'A'..='Z' => Some(code - u32::from('A')),
        'a'..='z' => Some(code - u32::from('a') + 26),
        '0'..='9' => Some(code - u32::from('0') + 52),
        '+' => Some(62),
        '/' => Some(63),
        _ => None,
    }
}

pub fn malformed(what: &str) -> Error {
    Error::input(format!("its `mappings` hold {what}"))
}
