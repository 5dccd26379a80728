//! Walks the graph a step at a time, with backtracking, just as pest would run the rules.

use super::graph::{Graph, Node, NodeId};
use super::rules::{GapTest, StackOp};
use super::terminal::{Terminal, TerminalSet};
use crate::lexer::TokenKind;

/// What the machine reads: a real text, or the few tokens that a prediction is for.
pub trait TerminalSource<'a> {
    type Position: Copy;
    /// Why there is no answer.
    type Stop;

    fn terminal(&mut self) -> Result<Terminal, Self::Stop>;
    /// Takes the token that `terminal` has just told of.
    fn shift(&mut self);
    /// Takes a token of a guided rule, if one starts here.
    fn take_guided(&mut self, kind: TokenKind) -> Result<bool, Self::Stop>;
    fn gap(&mut self, test: GapTest) -> Result<bool, Self::Stop>;
    fn use_stack(&mut self, op: &'a StackOp) -> Result<bool, Self::Stop>;
    fn position(&self) -> Self::Position;
    fn rewind(&mut self, position: Self::Position);

    fn boundary(&mut self, _code: u16) {}

    /// What a lookahead gave when it ran here before.
    fn recall(&self, _look: NodeId) -> Option<bool> {
        None
    }

    /// Notes what a lookahead that began at `start` has given. It has not been rewound yet.
    fn remember(&mut self, _look: NodeId, _start: Self::Position, _is_seen: bool) {}

    /// Whether every alternative is tried, so that `missed` hears of all that could stand here.
    fn is_explaining(&self) -> bool {
        false
    }

    /// The next token is not one of these.
    fn missed(&mut self, _wanted: Expected) {}
}

pub enum Expected<'a> {
    OneOf(&'a TerminalSet),
    Guided(TokenKind),
    Gap(GapTest),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    Accepted,
    Failed,
    /// The reported rule with this number, which is an error, has matched.
    Invalid(usize),
}

/// A `Try` or a `Look` that is under way, and all that it takes to go back to it.
struct Checkpoint<P> {
    node: NodeId,
    calls: u32,
    position: P,
}

/// Where each rule that has been called returns to. The table writes to the slot after the last without asking first.
#[derive(Default)]
pub struct CallStack {
    pub slots: Vec<NodeId>,
    pub depth: usize,
}

impl CallStack {
    pub fn grow(&mut self) {
        self.slots.resize(2 * self.depth + 8, 0);
    }

    fn push(&mut self, node: NodeId) {
        if self.depth == self.slots.len() {
            self.grow();
        }
        self.slots[self.depth] = node;
        self.depth += 1;
    }

    fn pop(&mut self) -> NodeId {
        self.depth -= 1;
        self.slots[self.depth]
    }
}

pub struct Machine<'a, P> {
    graph: &'a Graph,
    pub node: NodeId,
    pub calls: CallStack,
    checkpoints: Vec<Checkpoint<P>>,
    /// How many of the checkpoints are lookaheads.
    looks: usize,
}

impl<'a, P: Copy> Machine<'a, P> {
    pub fn new(graph: &'a Graph, node: NodeId) -> Self {
        Self {
            graph,
            node,
            calls: CallStack::default(),
            checkpoints: Vec::new(),
            looks: 0,
        }
    }

    pub fn depth(&self) -> usize {
        self.calls.depth + self.checkpoints.len()
    }

    /// Whether nothing that has been taken can be given back.
    pub fn is_committed(&self) -> bool {
        self.checkpoints.is_empty()
    }

    pub fn is_looking(&self) -> bool {
        self.looks > 0
    }

    /// Whether a failure would go back to another alternative, rather than end a lookahead or the parse.
    pub fn is_trying(&self) -> bool {
        let is_a_try =
            |last: &Checkpoint<P>| matches!(self.graph.node(last.node), Node::Try { .. });
        self.checkpoints.last().is_some_and(is_a_try)
    }

    pub fn step<I: TerminalSource<'a, Position = P>>(
        &mut self,
        input: &mut I,
    ) -> Result<Status, I::Stop> {
        let pick = |answer, then, otherwise| if answer { then } else { otherwise };
        self.node = match *self.graph.node(self.node) {
            Node::Shift {
                ref set,
                is_expected,
                next,
            } => {
                if !set.contains(input.terminal()?.into()) {
                    return Ok(self.fail(input, is_expected.then_some(Expected::OneOf(set))));
                }
                input.shift();
                next
            }
            Node::Guided { kind, next } if input.take_guided(kind)? => next,
            Node::Guided { kind, .. } => return Ok(self.fail(input, Some(Expected::Guided(kind)))),
            Node::Stack { ref op, next } if input.use_stack(op)? => next,
            Node::Test {
                ref set,
                then,
                otherwise,
            } => {
                let is_in = set.contains(input.terminal()?.into());
                if !is_in && matches!(self.graph.node(otherwise), Node::Fail) {
                    return Ok(self.fail(input, Some(Expected::OneOf(set))));
                }
                pick(is_in, then, otherwise)
            }
            Node::Gap {
                test,
                then,
                otherwise,
            } => {
                let answer = input.gap(test)?;
                if !answer && matches!(self.graph.node(otherwise), Node::Fail) {
                    return Ok(self.fail(input, Some(Expected::Gap(test))));
                }
                pick(answer, then, otherwise)
            }
            Node::Try {
                ref guard,
                first,
                second,
            } => {
                let is_worth_trying =
                    guard.contains(input.terminal()?.into()) || input.is_explaining();
                if is_worth_trying {
                    self.save(input);
                }
                pick(is_worth_trying, first, second)
            }
            Node::Commit { next } => {
                // The table enters an alternative with no checkpoint, where the other could only fail.
                if self.is_trying() {
                    self.checkpoints.pop();
                }
                next
            }
            Node::Look {
                body,
                then,
                otherwise,
            } => match input.recall(self.node) {
                Some(is_seen) => pick(is_seen, then, otherwise),
                None => {
                    self.save(input);
                    self.looks += 1;
                    body
                }
            },
            Node::Seen => return Ok(self.go_back(input, true)),
            Node::Call { rule, next } => {
                self.calls.push(next);
                self.graph.entries[rule]
            }
            Node::Return { .. } => self.calls.pop(),
            Node::Boundary { code, next } => {
                input.boundary(code);
                next
            }
            Node::Invalid { rule } => return Ok(Status::Invalid(rule)),
            Node::Stack { .. } | Node::Fail => return Ok(self.fail(input, Some(Expected::Other))),
            Node::Accept => return Ok(Status::Accepted),
        };
        Ok(Status::Running)
    }

    fn save<I: TerminalSource<'a, Position = P>>(&mut self, input: &I) {
        self.checkpoints.push(Checkpoint {
            node: self.node,
            calls: self.calls.depth as u32,
            position: input.position(),
        });
    }

    fn fail<I: TerminalSource<'a, Position = P>>(
        &mut self,
        input: &mut I,
        wanted: Option<Expected>,
    ) -> Status {
        if let Some(wanted) = wanted.filter(|_| self.looks == 0) {
            input.missed(wanted);
        }
        self.go_back(input, false)
    }

    /// Goes back to the last checkpoint, and on from there as its first part `has_matched` or not.
    fn go_back<I: TerminalSource<'a, Position = P>>(
        &mut self,
        input: &mut I,
        has_matched: bool,
    ) -> Status {
        let Some(checkpoint) = self.checkpoints.pop() else {
            return Status::Failed;
        };
        self.node = match *self.graph.node(checkpoint.node) {
            Node::Try { second, .. } => second,
            Node::Look {
                then, otherwise, ..
            } => {
                self.looks -= 1;
                input.remember(checkpoint.node, checkpoint.position, has_matched);
                if has_matched { then } else { otherwise }
            }
            _ => unreachable!("no other node saves a checkpoint"),
        };
        self.calls.depth = checkpoint.calls as usize;
        input.rewind(checkpoint.position);
        Status::Running
    }
}
