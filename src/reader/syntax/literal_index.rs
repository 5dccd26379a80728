//! The fast path that tells which literal a token is, if any, with no branch that is hard to predict.
//!
//! A token's first bytes pick a slot, which has the one literal that it could be. Literals that would share a
//! slot, or are too long for one, are left to the plain look-up.

use std::hint::{black_box, select_unpredictable};

use super::terminal::{Terminal, UNREAD};
use crate::lexer::{Literal, TokenKind};

const HASH_BITS: u32 = 12;
/// A text's length and kind, and this many of its bytes, are its key.
const KEY_BYTES: usize = 8;
const CASE_BIT: u8 = b'a' - b'A';

/// The slots that every index starts with: one that no token fits, and one that any does.
const VACANT: u16 = 0;
const SHARED: u16 = 1;

#[derive(Debug)]
pub struct LiteralIndex {
    /// By hash: a slot's number.
    numbers: Box<[u16; 1 << HASH_BITS]>,
    slots: Vec<Slot>,
    /// By first byte: a bit for each length, modulo 32, that a literal has.
    lengths: [u32; 256],
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    key: Key,
    /// The bits of a key that count: all but those that tell a letter's case, if the literal ignores that.
    mask: Key,
    terminal: Terminal,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Key {
    start: u64,
    kind_and_length: u32,
}

impl Key {
    #[inline(always)]
    pub fn new(start: [u8; KEY_BYTES], length: usize, kind: TokenKind) -> Self {
        let unused_bits = 8 * KEY_BYTES.saturating_sub(length) as u32;
        Self {
            start: u64::from_le_bytes(start).wrapping_shl(unused_bits),
            kind_and_length: u32::from(kind.0) | (length.min(u16::MAX.into()) as u32) << 16,
        }
    }

    /// It is the same in any case.
    #[inline(always)]
    fn hash(self) -> usize {
        let folded = self.start | u64::from_le_bytes([CASE_BIT; KEY_BYTES]);
        (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - HASH_BITS)) as usize
    }
}

impl LiteralIndex {
    pub fn new() -> Self {
        // A mask of 0 leaves 0 of any key, so that 1 never fits and 0 always does.
        let mut vacant = Slot::default();
        vacant.key.start = 1;
        let shared = Slot {
            terminal: UNREAD,
            ..Slot::default()
        };
        Self {
            numbers: Box::new([VACANT; _]),
            slots: vec![vacant, shared],
            lengths: [0; 256],
        }
    }

    /// A quick test, which is false only if no literal starts with this byte and has this length.
    #[inline(always)]
    pub fn may_have(&self, first: u8, length: u32) -> bool {
        self.lengths[usize::from(first)].wrapping_shr(length) & 1 != 0
    }

    /// Makes [`LiteralIndex::may_have`] always true, for a literal that is not in the index.
    pub fn expect_any_text(&mut self) {
        self.lengths.fill(u32::MAX);
    }

    /// Adds a literal. If it ignores case, it is in ASCII.
    pub fn add(&mut self, literal: &Literal, kind: TokenKind, terminal: Terminal) {
        let length = literal.text.len();
        let first = literal.text.as_bytes()[0];
        for case in [first.to_ascii_lowercase(), first.to_ascii_uppercase()] {
            if case == first || literal.ignores_case {
                self.lengths[usize::from(case)] |= 1_u32.wrapping_shl(length as u32);
            }
        }
        let mut start = [0; KEY_BYTES];
        let mut mask = [u8::MAX; KEY_BYTES];
        for (at, byte) in literal.text.bytes().take(KEY_BYTES).enumerate() {
            if literal.ignores_case && byte.is_ascii_alphabetic() {
                mask[at] = !CASE_BIT;
            }
            start[at] = byte & mask[at];
        }
        let slot = Slot {
            key: Key::new(start, length, kind),
            mask: Key {
                kind_and_length: u32::MAX,
                ..Key::new(mask, length, kind)
            },
            terminal: if length <= KEY_BYTES {
                terminal
            } else {
                UNREAD
            },
        };
        let number = &mut self.numbers[slot.key.hash()];
        if *number == VACANT {
            *number = self.slots.len() as u16;
            self.slots.push(slot);
        } else {
            *number = SHARED;
        }
    }

    /// The terminal of the literal that a token is, or else `otherwise`. `UNREAD` says that only its whole text tells.
    #[inline(always)]
    pub fn find(&self, key: Key, otherwise: Terminal) -> Terminal {
        let slot = &self.slots[usize::from(self.numbers[key.hash()])];
        let start = key.start & slot.mask.start ^ slot.key.start;
        let rest = key.kind_and_length & slot.mask.kind_and_length ^ slot.key.kind_and_length;
        // Without `black_box`, the compiler makes two branches of this test.
        let difference = black_box(start | u64::from(rest));
        select_unpredictable(difference == 0, slot.terminal, otherwise)
    }
}
