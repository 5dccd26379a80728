//! One run of a syntax over a text.

use foldhash::HashMap;

use super::buffer::{Ahead, Buffer};
use super::compiled::Syntax;
use super::explain::FarthestFailure;
use super::graph::{Node, NodeId};
use super::machine::{Expected, Machine, Status, TerminalSource};
use super::rules::{GapTest, StackOp};
use super::table::{Pause, Tables};
use super::terminal::{Terminal, TerminalSet};
use crate::error::{Error, Result};
use crate::lexer::{Backend, Recognizer, Stretch, TokenKind};
use crate::reader::context::ContextLists;
use crate::reader::stream::{Boundary, Tokens};

/// The most calls and alternatives that may be open at once.
const DEPTH_LIMIT: usize = 20_000_000;
/// Steps that any text may take, and then the steps that each of its bytes earns.
const FREE_STEPS: usize = 20_000_000;
const STEPS_PER_BYTE: usize = 100;
/// What a lookahead gave is remembered if it read at least this many tokens.
const WORTH_REMEMBERING: usize = 8;
/// A shorter text is not worth starting a table for.
const SHORTEST_FOR_A_TABLE: usize = 200;

pub struct Parser<'a> {
    syntax: &'a Syntax,
    machine: Machine<'a, Position>,
    state: State<'a>,
    tables: Option<Tables>,
    status: Status,
}

/// All that the machine's steps change, besides the machine.
struct State<'a> {
    buffer: Buffer<'a>,
    /// pest's stack, as a list that shares its tails. `top` counts from 1.
    stack: Vec<StackEntry<'a>>,
    top: u32,
    /// What each long lookahead gave, by its node, its offset and the stack's hash.
    remembered: HashMap<(NodeId, usize, u64), bool>,
    steps: usize,
    /// The farthest offset that has been read.
    reach: usize,
    /// This is kept only while a failure is being explained.
    farthest: Option<FarthestFailure>,
}

#[derive(Clone, Copy)]
struct StackEntry<'a> {
    literal: &'a TerminalSet,
    under: u32,
    /// Of this entry and all under it.
    hash: u64,
}

#[derive(Clone, Copy)]
struct Position {
    index: u32,
    boundaries: u32,
    top: u32,
}

impl<'a> Parser<'a> {
    pub fn new(
        syntax: &'a Syntax,
        recognizer: &'a Recognizer,
        context_lists: &'a ContextLists,
        text: &'a str,
    ) -> Self {
        let is_worth_tables =
            recognizer.backend == Backend::Fast && text.len() >= SHORTEST_FOR_A_TABLE;
        let tables = if is_worth_tables {
            syntax.lend_tables()
        } else {
            None
        };
        let state = State {
            buffer: Buffer::new(recognizer, context_lists, &syntax.terminals, text),
            stack: Vec::new(),
            top: 0,
            remembered: HashMap::default(),
            steps: 0,
            reach: 0,
            farthest: None,
        };
        let machine = Machine::new(&syntax.graph, syntax.graph.start);
        Self {
            syntax,
            machine,
            state,
            tables,
            status: Status::Running,
        }
    }

    /// Fills in the tokens of the next stretch, whose speculations have these `terminals`.
    pub fn read(
        &mut self,
        stretch: &Stretch,
        terminals: &[Terminal],
        tokens: &mut Tokens,
    ) -> Result<()> {
        if self.status == Status::Running {
            self.run(
                Ahead {
                    speculations: &stretch.speculations,
                    terminals,
                },
                stretch.end(),
            )?;
            self.state
                .buffer
                .hand_over(tokens, self.status == Status::Running);
            self.state.remembered.clear();
        }
        match self.status {
            Status::Running | Status::Accepted => Ok(()),
            Status::Failed | Status::Invalid(_) => {
                let error = self.explain(stretch.number);
                // The parse gave these back, but whoever lists tokens wants all that come before the mistake.
                let read = self.state.buffer.read_before(error.offset().unwrap_or(0));
                tokens.lexemes.extend(read);
                Err(error)
            }
        }
    }

    /// Parses until it is done, or has read up to `end` and can't go back.
    fn run(&mut self, ahead: Ahead, end: usize) -> Result<()> {
        loop {
            let buffer = &mut self.state.buffer;
            // The table would only hand such a step back.
            let uses_stack = matches!(
                self.syntax.graph.node(self.machine.node),
                Node::Stack { .. }
            );
            let pause = match &mut self.tables {
                Some(tables) if !uses_stack && !self.machine.is_trying() => {
                    tables.get(self.machine.is_looking()).run(
                        self.syntax.tabulated(),
                        &mut self.machine.node,
                        &mut self.machine.calls,
                        buffer,
                    )
                }
                _ => Pause::Step,
            };
            let index = if let Pause::Read(index) = pause {
                index
            } else {
                buffer.index
            };
            let at = buffer.end_before(index);
            if at >= end && self.machine.is_committed() {
                return Ok(());
            }
            self.spend(at)?;
            match pause {
                Pause::Read(index) => self.state.buffer.read(index, ahead)?,
                Pause::Step => {
                    if let (Some(tables), &Node::Call { next, .. }) =
                        (&mut self.tables, self.syntax.graph.node(self.machine.node))
                    {
                        tables.get(self.machine.is_looking()).expect_return_to(next);
                    }
                    if self.machine.is_committed() {
                        self.state.stack.truncate(self.state.top as usize);
                    }
                    self.status = self.machine.step(&mut Text {
                        state: &mut self.state,
                        ahead,
                    })?;
                    if self.status != Status::Running {
                        return Ok(());
                    }
                }
            }
        }
    }

    /// Counts a step at the offset `at`, and keeps time and memory within their limits.
    #[inline]
    fn spend(&mut self, at: usize) -> Result<()> {
        let state = &mut self.state;
        state.steps += 1;
        state.reach = state.reach.max(at);
        let message = if state.steps > FREE_STEPS + STEPS_PER_BYTE.saturating_mul(state.reach)
            && state.farthest.is_none()
        {
            "parsing goes past its limit on steps here: the syntax backtracks too much"
        } else if self.machine.depth() > DEPTH_LIMIT {
            "this nests past the limit, which is over a million levels"
        } else {
            return Ok(());
        };
        Err(Error::input(message).at(at))
    }

    /// Parses again. From a little before the stretch that failed, the machine alone tries every alternative.
    #[cold]
    fn explain(&self, failed: usize) -> Error {
        let syntax = self.syntax;
        let Buffer {
            recognizer,
            context_lists,
            text,
            ..
        } = self.state.buffer;
        let mut parser = Parser::new(syntax, recognizer, context_lists, text);
        let mut stretch = Stretch::default();
        let mut terminals = Vec::new();
        let mut rerun = || {
            for number in 0..failed.saturating_sub(1) {
                stretch.begin(number, text, recognizer);
                syntax
                    .terminals
                    .classify(recognizer, &stretch, text, &mut terminals);
                parser.read(&stretch, &terminals, &mut Tokens::default())?;
            }
            parser.tables = None;
            parser.state.farthest = Some(FarthestFailure::default());
            parser.run(Ahead::default(), usize::MAX)
        };
        if let Err(limit) = rerun() {
            return limit;
        }
        match parser.status {
            Status::Invalid(rule) => Error::input(syntax.message(rule)).at(parser.start_of(rule)),
            _ => parser.state.farthest.take().unwrap_or_default().error(
                text,
                recognizer,
                syntax.nameable_rules(),
                &syntax.terminals,
            ),
        }
    }

    /// The offset of the first token of the reported rule that was entered last.
    fn start_of(&self, rule: usize) -> usize {
        let buffer = &self.state.buffer;
        let start = buffer
            .boundaries
            .iter()
            .rfind(|boundary| boundary.rule() == rule)
            .map_or(0, |boundary| boundary.index as usize);
        let is_a_token =
            |&index: &usize| !self.syntax.terminals.is_a_comment(buffer.terminals[index]);
        let first = (start..buffer.lexemes.len()).find(is_a_token);
        first.map_or(buffer.end_before(start), |index| {
            buffer.lexemes[index].start as usize
        })
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        if let Some(tables) = self.tables.take() {
            self.syntax.take_back(tables);
        }
    }
}

impl State<'_> {
    fn entry(&self, number: u32) -> Option<StackEntry<'_>> {
        Some(self.stack[number.checked_sub(1)? as usize])
    }

    fn key(&self, look: NodeId, position: Position) -> (NodeId, usize, u64) {
        let hash = self.entry(position.top).map_or(0, |top| top.hash);
        (look, self.buffer.end_before(position.index as usize), hash)
    }
}

/// A real text, as the machine's input.
struct Text<'s, 'a> {
    state: &'s mut State<'a>,
    ahead: Ahead<'s>,
}

impl<'a> TerminalSource<'a> for Text<'_, 'a> {
    type Position = Position;
    type Stop = Error;

    #[inline]
    fn terminal(&mut self) -> Result<Terminal> {
        self.state.buffer.terminal(self.ahead)
    }

    fn shift(&mut self) {
        self.state.buffer.index += 1;
    }

    fn take_guided(&mut self, kind: TokenKind) -> Result<bool> {
        self.terminal()?;
        self.state.buffer.take_guided(kind)
    }

    fn gap(&mut self, test: GapTest) -> Result<bool> {
        self.terminal()?;
        Ok(self.state.buffer.ask(self.state.buffer.index, test))
    }

    fn use_stack(&mut self, op: &'a StackOp) -> Result<bool> {
        let top = self.state.entry(self.state.top);
        match *op {
            StackOp::Push(ref literal) => {
                let own = literal.minimum().unwrap_or(0) as u64 + 1;
                let hash = (top.map_or(0, |top| top.hash).rotate_left(17) ^ own)
                    .wrapping_mul(0x9E37_79B9_7F4A_7C15);
                self.state.stack.push(StackEntry {
                    literal,
                    under: self.state.top,
                    hash,
                });
                self.state.top = self.state.stack.len() as u32;
                Ok(true)
            }
            StackOp::Drop => {
                let under = top.map(|top| top.under);
                self.state.top = under.unwrap_or(0);
                Ok(under.is_some())
            }
            StackOp::Peek(depth) => {
                let terminal = self.terminal()?;
                let state = &*self.state;
                let mut entries =
                    std::iter::successors(state.entry(state.top), |entry| state.entry(entry.under));
                let is_same = entries
                    .nth(depth)
                    .is_some_and(|entry| entry.literal.contains(terminal.into()));
                self.state.buffer.index += usize::from(is_same);
                Ok(is_same)
            }
        }
    }

    fn position(&self) -> Position {
        let buffer = &self.state.buffer;
        Position {
            index: buffer.index as u32,
            boundaries: buffer.boundaries.len() as u32,
            top: self.state.top,
        }
    }

    fn rewind(&mut self, position: Position) {
        // The table may have read these, at no cost so far.
        self.state.steps += self.state.buffer.index - position.index as usize;
        self.state
            .buffer
            .rewind(position.index as usize, position.boundaries as usize);
        self.state.top = position.top;
    }

    fn boundary(&mut self, code: u16) {
        let buffer = &mut self.state.buffer;
        buffer.boundaries.push(Boundary {
            index: buffer.index as u32,
            code,
        });
    }

    fn recall(&self, look: NodeId) -> Option<bool> {
        self.state
            .remembered
            .get(&self.state.key(look, self.position()))
            .copied()
    }

    fn remember(&mut self, look: NodeId, start: Position, is_seen: bool) {
        if self.state.buffer.index >= start.index as usize + WORTH_REMEMBERING {
            self.state
                .remembered
                .insert(self.state.key(look, start), is_seen);
        }
    }

    fn is_explaining(&self) -> bool {
        self.state.farthest.is_some()
    }

    fn missed(&mut self, wanted: Expected) {
        if self.is_explaining() && self.terminal().is_ok() {
            let token = self.state.buffer.lexemes[self.state.buffer.index];
            self.state
                .farthest
                .get_or_insert_default()
                .note(token, wanted);
        }
    }
}
