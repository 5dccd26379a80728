//! Where the machine would go from a node, knowing only the next few terminals.
//!
//! An alternative is decided by running the machine itself on those. It is also safe to enter one that is
//! not, if the other could only fail: when the first fails too, so does the parse, or the lookahead that
//! both are in.
//!
//! The parse goes on after a lookahead fails, so there the other alternative must also do nothing that shows before it
//! fails: ask of a gap, try a guided rule, or match an error. So the table asks just what the machine does.

use super::graph::{Graph, Node, NodeId};
use super::machine::{Machine, Status, TerminalSource};
use super::rules::{GapTest, Rules, StackOp};
use super::terminal::{Terminal, TerminalSet};
use super::terminals::Terminals;
use crate::lexer::TokenKind;

/// The most terminals that a prediction goes by, and the most steps that it takes.
const TERMINAL_LIMIT: usize = 4;
const STEP_LIMIT: usize = 2_000;

/// What is known of the text ahead.
#[derive(Clone, Debug, Default)]
pub struct Known {
    pub terminals: Vec<Terminal>,
    /// Of the gap before the first terminal, by [`GapTest`].
    pub gap: [Option<bool>; GapTest::ALL.len()],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    NextTerminal,
    Gap(GapTest),
}

/// What a branch comes to.
pub enum Branch {
    GoTo(NodeId),
    Ask(Question),
    /// It depends on a guided rule. The tokens after this one may turn out to be its text, so none is asked for.
    Guided,
    /// Only running it will tell.
    Unknown,
}

#[derive(Debug)]
pub struct Predictor {
    /// By node: the terminals at which the parse, or the lookahead that it is in, may go on from there.
    viable: Vec<TerminalSet>,
}

/// Whether a path may still be going when the known terminals end, the least sure first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Survival {
    Fails,
    /// More terminals may yet show that it fails.
    SoFar,
    Unknown,
}

impl Predictor {
    pub fn new(graph: &Graph, rules: &Rules, terminals: &Terminals) -> Self {
        let everything = terminals.set(|_| true);
        let mut viable = vec![terminals.set(|_| false); graph.nodes.len()];
        // By rule: what may follow a call of it.
        let mut follows = vec![terminals.set(|_| false); graph.entries.len()];
        let mut set = everything.clone();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (id, node) in graph.nodes.iter().enumerate() {
                let at = |node: NodeId| &viable[node as usize];
                set.clear();
                match *node {
                    Node::Fail => {}
                    Node::Shift { set: ref own, .. } => set |= own,
                    Node::Guided { kind, .. } => set |= rules.lookalikes(kind),
                    Node::Test {
                        set: ref tested,
                        then,
                        otherwise,
                    } => {
                        set |= at(otherwise);
                        set.difference_with(tested);
                        set.extend(at(then).intersection(tested));
                    }
                    Node::Try {
                        ref guard,
                        first,
                        second,
                    } => {
                        set |= at(first);
                        set &= guard;
                        set |= at(second);
                    }
                    Node::Gap {
                        then, otherwise, ..
                    }
                    | Node::Look {
                        then, otherwise, ..
                    } => {
                        set |= at(then);
                        set |= at(otherwise);
                    }
                    Node::Call { rule, next } => {
                        has_changed |= !at(next).is_subset(&follows[rule]);
                        follows[rule] |= at(next);
                        set |= &rules.all[rule].start.passes;
                        set &= at(next);
                        set |= &rules.all[rule].start.takes;
                    }
                    Node::Return { rule } => set |= &follows[rule],
                    Node::Stack {
                        op: StackOp::Peek(_),
                        ..
                    }
                    | Node::Seen
                    | Node::Invalid { .. }
                    | Node::Accept => set |= &everything,
                    Node::Commit { next }
                    | Node::Boundary { next, .. }
                    | Node::Stack { next, .. } => set |= at(next),
                }
                if set != viable[id] {
                    viable[id].clone_from(&set);
                    has_changed = true;
                }
            }
        }
        Self { viable }
    }

    /// Where the `Try` or `Look` at `node` leads.
    pub fn predict(
        &self,
        graph: &Graph,
        node: NodeId,
        known: &Known,
        is_in_lookahead: bool,
    ) -> Branch {
        let mut survival = Survival::Unknown;
        if let Node::Try {
            ref guard,
            first,
            second,
        } = *graph.node(node)
        {
            if !guard.contains(known.terminals[0].into()) {
                return Branch::GoTo(second);
            }
            survival = Paths {
                graph,
                viable: (!is_in_lookahead).then_some(&self.viable[..]),
                known,
                steps: 0,
                open_looks: 0,
            }
            .survival(second, 0, &[]);
            if survival == Survival::Fails {
                return Branch::GoTo(first);
            }
        }
        match simulate(graph, node, known) {
            Branch::Unknown if survival == Survival::SoFar => more(known),
            prediction => prediction,
        }
    }
}

fn more(known: &Known) -> Branch {
    if known.terminals.len() < TERMINAL_LIMIT {
        Branch::Ask(Question::NextTerminal)
    } else {
        Branch::Unknown
    }
}

/// Runs the machine from a `Try` or a `Look` until that is over.
fn simulate(graph: &Graph, node: NodeId, known: &Known) -> Branch {
    let mut machine = Machine::new(graph, node);
    let mut input = Preview { known, at: 0 };
    for _ in 0..STEP_LIMIT {
        let last = graph.node(machine.node);
        match machine.step(&mut input) {
            Ok(Status::Running) if machine.is_committed() => {
                return Branch::GoTo(match (graph.node(node), last) {
                    (&Node::Try { first, .. }, Node::Commit { .. }) => first,
                    _ => machine.node,
                });
            }
            Ok(Status::Running) => {}
            Ok(_) => break,
            Err(prediction) => return prediction,
        }
    }
    Branch::Unknown
}

/// The known terminals, as the machine's input.
struct Preview<'a> {
    known: &'a Known,
    at: usize,
}

impl TerminalSource<'_> for Preview<'_> {
    type Position = usize;
    type Stop = Branch;

    fn terminal(&mut self) -> Result<Terminal, Branch> {
        self.known
            .terminals
            .get(self.at)
            .copied()
            .ok_or_else(|| more(self.known))
    }

    fn shift(&mut self) {
        self.at += 1;
    }

    fn take_guided(&mut self, _: TokenKind) -> Result<bool, Branch> {
        Err(Branch::Guided)
    }

    fn gap(&mut self, test: GapTest) -> Result<bool, Branch> {
        if self.at > 0 {
            return Err(Branch::Unknown);
        }
        self.known.gap[test as usize].ok_or(Branch::Ask(Question::Gap(test)))
    }

    fn use_stack(&mut self, _: &StackOp) -> Result<bool, Branch> {
        Err(Branch::Unknown)
    }

    fn position(&self) -> usize {
        self.at
    }

    fn rewind(&mut self, position: usize) {
        self.at = position;
    }
}

/// Follows every path from a node, as if no choice were ordered. That finds all that the machine might take.
struct Paths<'a> {
    graph: &'a Graph,
    /// This cuts paths short. In a lookahead there is none, since it overlooks what a path does before it fails.
    viable: Option<&'a [TerminalSet]>,
    known: &'a Known,
    steps: usize,
    /// How many lookaheads the path has entered. It ends where one of those does.
    open_looks: usize,
}

impl Paths<'_> {
    /// `at` is how many of the known terminals have been taken, and `calls` the returns since the first node.
    fn survival(&mut self, node: NodeId, at: usize, calls: &[NodeId]) -> Survival {
        let Some(&terminal) = self.known.terminals.get(at) else {
            return Survival::SoFar;
        };
        if self
            .viable
            .is_some_and(|viable| !viable[node as usize].contains(terminal.into()))
        {
            return Survival::Fails;
        }
        self.steps += 1;
        if self.steps > STEP_LIMIT / 4 {
            return Survival::Unknown;
        }
        let is_in_lookahead = self.viable.is_none();
        let branches = match *self.graph.node(node) {
            Node::Fail => return Survival::Fails,
            Node::Shift { ref set, .. } if !set.contains(terminal.into()) => {
                return Survival::Fails;
            }
            Node::Shift { next, .. } => return self.survival(next, at + 1, calls),
            Node::Call { rule, next } => {
                return self.survival(self.graph.entries[rule], at, &[calls, &[next]].concat());
            }
            Node::Return { .. } => match calls {
                [outer @ .., next] => return self.survival(*next, at, outer),
                [] => return Survival::Unknown,
            },
            Node::Test {
                ref set,
                then,
                otherwise,
            } => &[if set.contains(terminal.into()) {
                then
            } else {
                otherwise
            }][..],
            Node::Gap {
                test,
                then,
                otherwise,
            } => match self.known.gap[test as usize].filter(|_| at == 0) {
                Some(answer) => &[if answer { then } else { otherwise }][..],
                None if is_in_lookahead => return Survival::Unknown,
                None => &[then, otherwise],
            },
            Node::Try {
                ref guard, second, ..
            } if !guard.contains(terminal.into()) => &[second],
            Node::Look {
                body,
                then,
                otherwise,
            } if is_in_lookahead => {
                self.open_looks += 1;
                let in_body = self.survival(body, at, calls);
                self.open_looks -= 1;
                let after = [then, otherwise].map(|branch| self.survival(branch, at, calls));
                return after.into_iter().fold(in_body, Survival::max);
            }
            Node::Seen if self.open_looks > 0 => return Survival::Fails,
            Node::Try {
                first: then,
                second: otherwise,
                ..
            }
            | Node::Look {
                then, otherwise, ..
            } => &[then, otherwise],
            Node::Stack {
                op: StackOp::Peek(_),
                ..
            } => return Survival::Unknown,
            Node::Commit { next } | Node::Boundary { next, .. } | Node::Stack { next, .. } => {
                &[next]
            }
            _ => return Survival::Unknown,
        };
        let survivals = branches
            .iter()
            .map(|&branch| self.survival(branch, at, calls));
        survivals.max().unwrap_or(Survival::Fails)
    }
}
