//! The fast path: for each node and terminal, all that the machine would do up to its next token.
//!
//! Entries are worked out when a text first needs them. Where one terminal doesn't decide, an entry asks for
//! more, and leads to a row of its own for the answer.

use std::hint::select_unpredictable;

use super::buffer::Buffer;
use super::graph::{Graph, NodeId};
use super::machine::CallStack;
use super::predict::{Known, Question};
use super::rules::GapTest;
use super::terminal::{Terminal, UNREAD};
use super::terminals::Terminals;
use super::walk::{End, Tabulated, Walk};
use crate::reader::stream::Boundary;

/// Past this many entries, nothing more is asked.
const ENTRY_LIMIT: usize = 4 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Action {
    #[default]
    Unfilled,
    /// The flags say it all. Unless they say to advance or to return, the same token is looked at again.
    ByFlags,
    /// Shifts only the first of the tokens that have been looked at.
    ShiftFirst,
    /// Reports the boundary with the code `argument`.
    Boundary,
    /// Asks the question of the gap that has the number `argument`.
    AskGap,
    /// The token has not been read yet.
    Read,
    /// The machine must take the step at the node `argument`.
    Step,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
struct Entry {
    /// The offset of the row to go on with.
    next: u32,
    argument: u16,
    action: Action,
    flags: u8,
}

// The commonest steps are flags. Which one comes is hard to predict, and flags take fewer branches than actions do.
/// Calls, with `argument` as the node to return to.
const CALLS: u8 = 1;
/// Looks at the next token.
const ADVANCES: u8 = 2;
/// With `ADVANCES`: shifts every token that has been looked at.
const SHIFTS: u8 = 4;
const RETURNS: u8 = 8;

/// What a row is for: its entries are by the answer to `question`, at `node`, given what is `known`.
#[derive(Clone, Debug)]
struct TableRow {
    node: NodeId,
    known: Known,
    question: Question,
}

/// Why the table has stopped.
pub enum Pause {
    /// It needs the token at this index.
    Read(usize),
    /// The machine must take the next step.
    Step,
}

/// One table serves inside lookaheads, where fewer alternatives may be passed over, and one outside them.
#[derive(Debug)]
pub struct Tables([Table; 2]);

impl Tables {
    /// Whether a graph is small enough to have them.
    pub fn suit(graph: &Graph, terminals: &Terminals) -> bool {
        graph.nodes.len() <= u16::MAX.into() && graph.nodes.len() * terminals.len() <= ENTRY_LIMIT
    }

    pub fn new(graph: &Graph, terminals: &Terminals) -> Self {
        Self([false, true].map(|is_in_lookahead| Table {
            is_in_lookahead,
            width: terminals.len(),
            entries: Vec::new(),
            rows: Vec::new(),
            offsets: vec![NO_ROW; graph.nodes.len()],
        }))
    }

    #[inline]
    pub fn get(&mut self, is_in_lookahead: bool) -> &mut Table {
        &mut self.0[usize::from(is_in_lookahead)]
    }
}

#[derive(Debug)]
pub struct Table {
    is_in_lookahead: bool,
    width: usize,
    entries: Vec<Entry>,
    rows: Vec<TableRow>,
    /// By node: the offset of its own row, once it has one.
    offsets: Vec<u32>,
}

const NO_ROW: u32 = u32::MAX;

impl Table {
    /// Does what the machine would from `node` on, for as long as it can.
    pub fn run(
        &mut self,
        syntax: Tabulated,
        node: &mut NodeId,
        calls: &mut CallStack,
        buffer: &mut Buffer,
    ) -> Pause {
        loop {
            let row = self.row_of(*node) as usize;
            let stop = self.follow(row, calls, buffer);
            let entry = self.entries[stop.entry];
            *node = self.rows[stop.entry / self.width].node;
            match entry.action {
                Action::Unfilled => self.entries[stop.entry] = self.work_out(syntax, stop.entry),
                Action::Step => {
                    *node = entry.argument.into();
                    return Pause::Step;
                }
                Action::Read => return Pause::Read(stop.ahead),
                _ => calls.grow(),
            }
        }
    }

    /// Follows entries from the row of a node up to one that is unfilled, needs the lexer or the machine, or finds no
    /// room for a call.
    #[inline(never)]
    fn follow(&self, row: usize, calls: &mut CallStack, buffer: &mut Buffer) -> Stop {
        let entries = &self.entries[..];
        let slots = &mut calls.slots[..];
        let mut depth = calls.depth;
        let mut terminals = &buffer.terminals[..];
        // The first token that has not been shifted, and the one that is looked at.
        let mut index = buffer.index;
        let mut ahead = index;
        let mut at = row + usize::from(terminals[ahead]);
        while let Some(slot) = slots.get_mut(depth) {
            let entry = entries[at];
            let mut next = entry.next;
            *slot = entry.argument.into();
            depth += usize::from(entry.flags & CALLS);
            if entry.flags & ADVANCES != 0 {
                ahead += 1;
                index = select_unpredictable(entry.flags & SHIFTS != 0, ahead, index);
            } else if entry.flags & RETURNS != 0 {
                depth -= 1;
                next = self.offsets[slots[depth] as usize];
                ahead = index;
            } else {
                match entry.action {
                    Action::ShiftFirst => index += 1,
                    Action::ByFlags => {}
                    Action::Boundary => buffer.boundaries.push(Boundary {
                        index: index as u32,
                        code: entry.argument,
                    }),
                    Action::AskGap => {
                        let answer = buffer.ask(index, GapTest::ALL[usize::from(entry.argument)]);
                        terminals = &buffer.terminals[..];
                        at = next as usize + usize::from(answer);
                        continue;
                    }
                    _ => break,
                }
                ahead = index;
            }
            at = next as usize + usize::from(terminals[ahead]);
        }
        calls.depth = depth;
        buffer.index = index;
        Stop { entry: at, ahead }
    }

    /// Gives every node that the machine has called from a row to return to.
    pub fn expect_return_to(&mut self, node: NodeId) {
        self.row_of(node);
    }

    fn row_of(&mut self, node: NodeId) -> u32 {
        if self.offsets[node as usize] == NO_ROW {
            self.offsets[node as usize] = self.add_row(TableRow {
                node,
                known: Known::default(),
                question: Question::NextTerminal,
            });
        }
        self.offsets[node as usize]
    }

    fn add_row(&mut self, row: TableRow) -> u32 {
        let offset = self.entries.len();
        self.rows.push(row);
        self.entries.resize(offset + self.width, Entry::default());
        offset as u32
    }

    #[cold]
    fn work_out(&mut self, syntax: Tabulated, index: usize) -> Entry {
        let TableRow {
            node,
            mut known,
            question,
        } = self.rows[index / self.width].clone();
        let answer = index % self.width;
        let same_row = (index - answer) as u32;
        match question {
            Question::Gap(test) => known.gap[test as usize] = Some(answer == 1),
            Question::NextTerminal => match answer as Terminal {
                UNREAD => return Entry::new(Action::Read, 0, 0),
                comment if syntax.terminals.is_a_comment(comment) => {
                    let entry = Entry::new(Action::ByFlags, 0, same_row).with(ADVANCES);
                    return if known.terminals.is_empty() {
                        entry.with(SHIFTS)
                    } else {
                        entry
                    };
                }
                terminal => known.terminals.push(terminal),
            },
        }
        self.entry_for(syntax, node, known)
    }

    fn entry_for(&mut self, syntax: Tabulated, node: NodeId, known: Known) -> Entry {
        let mut walk = Walk {
            node,
            call: None,
            is_in_lookahead: self.is_in_lookahead,
        };
        match walk.advance(syntax, &known) {
            End::Shifted => self.shift(syntax, walk, &known),
            End::Return => Entry::new(Action::ByFlags, 0, 0).with(RETURNS),
            End::AtBoundary(code) => Entry::new(Action::Boundary, code, self.row_of(walk.node)),
            End::Ask(question) if self.entries.len() < ENTRY_LIMIT => {
                let next = self.add_row(TableRow {
                    node,
                    known,
                    question,
                });
                match question {
                    Question::NextTerminal => Entry::new(Action::ByFlags, 0, next).with(ADVANCES),
                    Question::Gap(test) => Entry::new(Action::AskGap, test as u16, next),
                }
            }
            End::Ask(_) | End::Stuck => match walk.call {
                Some(_) => self.going_on(Action::ByFlags, walk),
                None => Entry::new(Action::Step, walk.node as u16, 0),
            },
        }
    }

    /// The entry for a walk that has shifted. It shifts the other known terminals too, if that is all they take.
    fn shift(&mut self, syntax: Tabulated, walk: Walk, known: &Known) -> Entry {
        match walk.after_shifting(syntax, &known.terminals[1..]) {
            Some(longer) => self
                .going_on(Action::ByFlags, longer)
                .with(ADVANCES | SHIFTS),
            None => self.going_on(Action::ShiftFirst, walk),
        }
    }

    /// An entry that makes a walk's call, if it has one, and goes on from where the walk has come to.
    fn going_on(&mut self, action: Action, walk: Walk) -> Entry {
        let next = self.row_of(walk.node);
        let Some(back) = walk.call else {
            return Entry::new(action, 0, next);
        };
        self.expect_return_to(back);
        Entry::new(action, back as u16, next).with(CALLS)
    }
}

impl Entry {
    fn new(action: Action, argument: u16, next: u32) -> Self {
        Self {
            next,
            argument,
            action,
            flags: 0,
        }
    }

    fn with(mut self, flags: u8) -> Self {
        self.flags |= flags;
        self
    }
}

/// The entry that the table stopped at, and the index of the last token that it looked at.
struct Stop {
    entry: usize,
    ahead: usize,
}
