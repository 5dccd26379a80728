//! Lexes ahead, on several parts of the text at once.
//!
//! An automaton run a token at a time waits on each table look-up, and mispredicts each token's end. Here
//! one token runs straight into the next, with no branch, and several lanes hide each other's waits. Vector
//! instructions then find the tokens' ends among the states that the lanes went through.
//!
//! A lane starts at an arbitrary byte, perhaps inside a string, so its tokens may not be the text's. But
//! each is true of its own start: "from here, with no context, this is the longest match". So a reader
//! takes speculations for as long as they start where it stands, and lanes fall into step within a line or
//! so. For the same reason any thread can speculate on any part of the text.

use std::hint::select_unpredictable;
use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u16x32};
use foldhash::HashSet;

use super::dfa::{DEAD, Dfa, State, Transition};
use super::kind::{Role, TokenKind};
use super::lexeme::Lexeme;
use super::modes::{Mode, ModeTable};
use super::recognizer::{Backend, Recognizer};

const LANES: usize = 8;
/// The bytes in a lane: a multiple of 64, but not of the cache's stride. Short lanes take what is left over.
const LANE: usize = 63 * 64;
const SHORT_LANE: usize = 7 * 64;
/// The bytes that all the lanes take together.
pub const BLOCK: usize = LANES * LANE;
const SMALL_BLOCK: usize = LANES * SHORT_LANE;
/// A shorter text is not worth padding to a block.
const SHORTEST_TEXT: usize = 200;

/// An entry's low bits: a token ended before this byte, and that token was not a blank.
const BOUNDARY: u16 = 1;
const REPORTED: u16 = 2;
const FLAGS: u16 = BOUNDARY | REPORTED;
/// Any `u16` plus any column is an index, so that none needs checking.
const ENTRIES: usize = (1 << u16::BITS) + 256;

/// The longest match at a place, with no context. It follows the one before it with only blanks between.
///
/// One of kind `UNKNOWN` says nothing, except where the next one follows from.
pub type Speculation = Lexeme;

/// By the state that a speculation ended in: the rules with a context that might have won, if they applied.
#[derive(Clone, Copy)]
pub struct CompetingRules<'a>(&'a [Mode]);

impl CompetingRules<'_> {
    /// Whether a speculation is also the longest match in `mode`.
    #[inline(always)]
    pub fn allow(self, speculation: &Speculation, mode: Mode) -> bool {
        let has_no_competitor = mode == 0 || self.0[usize::from(speculation.state)] & mode == 0;
        (speculation.kind != TokenKind::UNKNOWN) & has_no_competitor
    }
}

/// A speculation, less its place.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
struct Ending {
    kind: TokenKind,
    state: State,
}

impl Ending {
    const UNKNOWN: Self = Self {
        kind: TokenKind::UNKNOWN,
        state: DEAD,
    };

    #[inline(always)]
    fn at(self, start: u32, end: u32) -> Speculation {
        Speculation {
            start,
            end,
            kind: self.kind,
            state: self.state,
            mode: 0,
        }
    }
}

/// Speculates for one recognizer. Its tables are made when a text is first long enough to need them.
#[derive(Debug, Default)]
pub struct Speculator(OnceLock<LaneTables>);

impl Speculator {
    /// There are none until there have been speculations.
    pub fn competing_rules(&self) -> CompetingRules<'_> {
        CompetingRules(self.0.get().map_or(&[], |lanes| &lanes.competing_rules))
    }

    /// Appends the speculations for `text`, which starts at offset `base`.
    pub(super) fn speculate(
        &self,
        recognizer: &Recognizer,
        text: &[u8],
        base: usize,
        out: &mut Vec<Speculation>,
    ) {
        if recognizer.backend == Backend::Plain || text.len() < SHORTEST_TEXT {
            return;
        }
        let lanes = self.0.get_or_init(|| LaneTables::new(recognizer));
        let mut done = lanes.run::<LANE, BLOCK>(text, base, out);
        done += lanes.run::<SHORT_LANE, SMALL_BLOCK>(&text[done..], base + done, out);
        let rest = &text[done..];
        if rest.len() >= SHORTEST_TEXT {
            let mut padded = [b' '; SMALL_BLOCK];
            padded[..rest.len()].copy_from_slice(rest);
            lanes.run::<SHORT_LANE, SMALL_BLOCK>(&padded, base + done, out);
            // The end of a token is known only from the byte after it.
            out.truncate(out.partition_point(|it| (it.end as usize) < base + text.len()));
        }
    }
}

#[derive(Debug)]
struct LaneTables {
    columns: [u8; 256],
    /// At a row's offset plus a column: the next row's offset, and flags.
    table: Box<[u16; ENTRIES]>,
    /// At the same index: the token that ended.
    endings: Box<[Ending; ENTRIES]>,
    competing_rules: Vec<Mode>,
    start: u16,
    level: Level,
}

fn filled_with<T: Clone + std::fmt::Debug>(value: T) -> Box<[T; ENTRIES]> {
    vec![value; ENTRIES]
        .try_into()
        .expect("the length is right")
}

impl LaneTables {
    fn new(recognizer: &Recognizer) -> Self {
        let dfa = &recognizer.dfa;
        let stride = dfa.width.next_multiple_of(usize::from(FLAGS) + 1);
        let states = dfa.states().min(usize::from(u16::MAX) / stride);
        let fits = |state: State| state != DEAD && usize::from(state) < states;
        let offset = |state: State| {
            if fits(state) {
                state * stride as u16
            } else {
                0
            }
        };
        let start = dfa.starts[0];
        let line_end = usize::from(dfa.columns[usize::from(b'\n')]);

        let mut table = filled_with(0);
        let mut endings = filled_with(Ending::UNKNOWN);
        for state in 0..states as State {
            // With no brackets to go by, a lane takes the end of a template for the start of one.
            // Giving up on such a token at the end of its line puts the lane back in step.
            let may_open = dfa
                .alive(state)
                .any(|kind| recognizer.modes.openers.contains(&kind));
            for (column, &Transition { next, ended }) in dfa.row(state).iter().enumerate() {
                let index = usize::from(state) * stride + column;
                let gives_up = may_open && state != start && column == line_end;
                let restart = offset(dfa.row(start)[column].next) | BOUNDARY;
                table[index] = match recognizer.role(ended) {
                    _ if fits(next) && !gives_up => offset(next),
                    role if next != DEAD || role == Role::Invalid => restart | REPORTED,
                    Role::Blank => restart,
                    _ => {
                        endings[index] = Ending { kind: ended, state };
                        restart | REPORTED
                    }
                };
            }
        }
        Self {
            columns: dfa.columns,
            table,
            endings,
            competing_rules: competing_rules(dfa, &recognizer.modes),
            start: offset(start),
            level: Level::new(),
        }
    }

    /// Speculates on blocks of `B` bytes, in lanes of `L`, and says how many bytes those were.
    fn run<const L: usize, const B: usize>(
        &self,
        text: &[u8],
        base: usize,
        out: &mut Vec<Speculation>,
    ) -> usize {
        let (blocks, _) = text.as_chunks::<B>();
        if blocks.is_empty() {
            return 0;
        }
        let mut entries = [[0; L]; LANES];
        let mut lane_start = base;
        for block in blocks {
            self.step_through(block, &mut entries);
            for (entries, bytes) in entries.iter().zip(block.as_chunks().0) {
                let base = lane_start as u32;
                dispatch!(self.level, simd => self.collect(simd, entries, bytes, base, out));
                lane_start += L;
            }
        }
        blocks.len() * B
    }

    #[inline(never)]
    fn step_through<const L: usize, const B: usize>(
        &self,
        block: &[u8; B],
        entries: &mut [[u16; L]; LANES],
    ) {
        let mut lanes = Lanes {
            columns: &self.columns,
            table: &self.table,
            block,
            entries,
            rows: [usize::from(self.start); LANES],
        };
        // The lanes are written out, since a build for size, such as WebAssembly's, would not unroll a loop over them.
        for turn in 0..L / 2 {
            lanes.take_turn(0, turn);
            lanes.take_turn(1, turn);
            lanes.take_turn(2, turn);
            lanes.take_turn(3, turn);
            lanes.take_turn(4, turn);
            lanes.take_turn(5, turn);
            lanes.take_turn(6, turn);
            lanes.take_turn(7, turn);
        }
    }

    #[inline(always)]
    fn index(&self, row: u16, byte: u8) -> usize {
        usize::from(row) + usize::from(self.columns[usize::from(byte)])
    }

    /// Appends the tokens between a lane's boundaries.
    #[inline(always)]
    fn collect<S: Simd, const L: usize>(
        &self,
        simd: S,
        entries: &[u16; L],
        bytes: &[u8; L],
        base: u32,
        out: &mut Vec<Speculation>,
    ) {
        out.push(Ending::UNKNOWN.at(base, base));
        let endings = &*self.endings;
        let mut last_boundary = 0;
        for (number, chunk) in entries.as_chunks::<64>().0.iter().enumerate() {
            let first = number as u32 * 64;
            let [boundaries, reported] = flags_of(simd, chunk);
            // The last boundary among some of the chunk's, or else the one before the chunk.
            let last_of = move |some: u64| {
                let in_chunk = (first + 63).wrapping_sub(some.leading_zeros());
                select_unpredictable(some == 0, last_boundary, in_chunk)
            };
            // Nothing ends before the lane's first byte.
            let mut ends = reported & !u64::from(number == 0);
            out.extend((0..ends.count_ones()).map(move |_| {
                let end = first + ends.trailing_zeros();
                let start = last_of(boundaries & (ends - 1) & !ends);
                ends &= ends - 1;
                let at = end as usize;
                let ending = endings[self.index(entries[at - 1] & !FLAGS, bytes[at])];
                ending.at(base + start, base + end)
            }));
            last_boundary = last_of(boundaries);
        }
    }
}

/// The lanes, on their way through a block.
struct Lanes<'a, const L: usize, const B: usize> {
    columns: &'a [u8; 256],
    table: &'a [u16; ENTRIES],
    block: &'a [u8; B],
    /// By lane: the entry that each of its bytes leads to.
    entries: &'a mut [[u16; L]; LANES],
    /// By lane: the row that it has come to.
    rows: [usize; LANES],
}

impl<const L: usize, const B: usize> Lanes<'_, L, B> {
    /// A turn is two bytes, since two writes in a row to one cache line cost as one.
    #[inline(always)]
    fn take_turn(&mut self, lane: usize, turn: usize) {
        self.step(lane, 2 * turn);
        self.step(lane, 2 * turn + 1);
    }

    #[inline(always)]
    fn step(&mut self, lane: usize, at: usize) {
        // A lane waits only for its row, so all else is worked out first.
        let column = self.columns[usize::from(self.block[lane * L + at])];
        let entry = self.table[usize::from(column)..][self.rows[lane]];
        self.entries[lane][at] = entry;
        self.rows[lane] = usize::from(entry & !FLAGS);
    }
}

/// A bit for each entry that has `BOUNDARY`, and one for each that has `REPORTED`.
#[inline(always)]
fn flags_of<S: Simd>(simd: S, entries: &[u16; 64]) -> [u64; 2] {
    let low = u16x32::from_slice(simd, &entries[..32]) & FLAGS;
    let high = u16x32::from_slice(simd, &entries[32..]) & FLAGS;
    let flags = simd.relaxed_narrow_u16x32(low, high);
    let boundaries = !flags.simd_eq(u8x64::splat(simd, 0)).to_bitmask();
    let reported = flags.simd_eq(u8x64::splat(simd, FLAGS as u8)).to_bitmask();
    [boundaries, reported]
}

/// For each state, the rules with a context that may still be in the running when it is reached.
///
/// It walks the automaton from each mode's start and from the plain one, side by side, until they meet.
fn competing_rules(dfa: &Dfa, modes: &ModeTable) -> Vec<Mode> {
    let unlisted = if modes.lists_every_mode() {
        0
    } else {
        Mode::MAX
    };
    let mut competing_rules = vec![unlisted; dfa.states()];
    for (&mode, &start) in modes.listed.iter().zip(&dfa.starts) {
        let mut seen = HashSet::default();
        let mut pairs = vec![[dfa.starts[0], start]];
        while let Some([plain, other]) = pairs.pop() {
            competing_rules[usize::from(plain)] |= mode;
            for (plain, other) in dfa.row(plain).iter().zip(dfa.row(other)) {
                let pair = [plain.next, other.next];
                if plain.next != DEAD && plain.next != other.next && seen.insert(pair) {
                    pairs.push(pair);
                }
            }
        }
    }
    competing_rules
}
