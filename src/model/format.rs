//! The layout of a model's file.
//!
//! | Part | Holds, in little-endian order |
//! | --- | --- |
//! | Header | `textmill ngrams\0`; as `u32`s the version, the CRC-32 of all that follows it, and the counts of words, text bytes, bigrams and trigrams |
//! | Words | For each, the end of its text (`u32`), its probability and its back-off (`u8`s) |
//! | Text | The words in UTF-8, sorted. The first is empty, and stands for a sentence's start and end |
//! | Bigrams, trigrams | A `table` each |

use super::language_model::WordId;

pub const MAGIC: &[u8; 16] = b"textmill ngrams\0";
pub const VERSION: u32 = 1;
/// The version of a `packed` model, which has only the name and the version of this header.
pub const PACKED_VERSION: u32 = 2;
/// Where the bytes that the checksum covers start.
pub const CHECKED_FROM: usize = MAGIC.len() + 8;
pub const HEADER: usize = CHECKED_FROM + 16;
pub const WORD_RECORD: usize = 6;

/// The word that stands for a sentence's start and end.
pub const BOUNDARY: WordId = 0;

/// Logarithms to base 10 are stored in steps of this size.
const STEP: f32 = 1.0 / 24.0;
/// A back-off may be up to this many steps above 0.
const BACKOFF_TOP: f32 = 63.0;

/// The `u32` at an offset, or 0 beyond the end.
pub fn u32_at(bytes: &[u8], at: usize) -> usize {
    let field = bytes.get(at..).and_then(<[u8]>::first_chunk);
    field.map_or(0, |&field| u32::from_le_bytes(field) as usize)
}

/// The logarithm of a stored probability.
pub fn probability(byte: u8) -> f32 {
    f32::from(byte) * -STEP
}

/// The logarithm of a stored back-off.
pub fn backoff(byte: u8) -> f32 {
    (BACKOFF_TOP - f32::from(byte)) * STEP
}

pub fn probability_byte(probability: f64) -> u8 {
    (-steps(probability)).round() as u8
}

pub fn backoff_byte(backoff: f64) -> u8 {
    (BACKOFF_TOP - steps(backoff)).round() as u8
}

fn steps(value: f64) -> f32 {
    value.log10() as f32 / STEP
}
