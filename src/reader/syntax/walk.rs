//! What the machine would do from a node on, as far as a few known terminals tell: one entry of the table.

use super::graph::{Graph, Node, NodeId};
use super::predict::{Branch, Known, Predictor, Question};
use super::terminal::Terminal;
use super::terminals::Terminals;

/// The parts of a syntax that a table is worked out from.
#[derive(Clone, Copy)]
pub struct Tabulated<'a> {
    pub graph: &'a Graph,
    pub predictor: &'a Predictor,
    pub terminals: &'a Terminals,
}

/// Where a walk has come to.
#[derive(Clone, Copy)]
pub struct Walk {
    pub node: NodeId,
    /// The node to return to, if a rule has been entered on the way. An entry has room for one.
    pub call: Option<NodeId>,
    pub is_in_lookahead: bool,
}

/// Why a walk has ended.
pub enum End {
    /// It has taken the first known terminal.
    Shifted,
    /// It has passed the boundary with this code.
    AtBoundary(u16),
    /// It leaves a rule that it did not enter.
    Return,
    Ask(Question),
    /// It can't take the next step.
    Stuck,
}

impl Walk {
    /// Goes on to the first thing that must be done.
    pub fn advance(&mut self, syntax: Tabulated, known: &Known) -> End {
        let graph = syntax.graph;
        let terminal = usize::from(known.terminals[0]);
        loop {
            self.node = match *graph.node(self.node) {
                Node::Shift { ref set, next, .. } if set.contains(terminal) => {
                    self.node = next;
                    self.leave_finished_rule(graph);
                    return End::Shifted;
                }
                Node::Boundary { code, next } if self.call.is_none() => {
                    self.node = next;
                    return End::AtBoundary(code);
                }
                Node::Commit { next } => next,
                Node::Test { ref set, then, .. } if set.contains(terminal) => then,
                Node::Test { otherwise, .. } => otherwise,
                Node::Gap {
                    test,
                    then,
                    otherwise,
                } => match known.gap[test as usize] {
                    Some(true) => then,
                    Some(false) => otherwise,
                    None => return End::Ask(Question::Gap(test)),
                },
                Node::Try { .. } | Node::Look { .. } => {
                    match syntax
                        .predictor
                        .predict(graph, self.node, known, self.is_in_lookahead)
                    {
                        Branch::GoTo(next) => next,
                        Branch::Ask(question) => return End::Ask(question),
                        Branch::Guided | Branch::Unknown => return End::Stuck,
                    }
                }
                // A rule that ends its caller can return in the caller's place.
                Node::Call { rule, next } if only_returns(graph, next) => graph.entries[rule],
                Node::Call { rule, next } if self.call.is_none() => {
                    self.call = Some(next);
                    graph.entries[rule]
                }
                Node::Return { .. } => match self.call.take() {
                    Some(back) => back,
                    None => return End::Return,
                },
                _ => return End::Stuck,
            };
        }
    }

    /// A rule that was entered for one token needs neither its call nor its return.
    fn leave_finished_rule(&mut self, graph: &Graph) {
        if let Some(back) = self.call.take_if(|_| only_returns(graph, self.node)) {
            self.node = back;
        }
    }

    /// The walk after these terminals, if they take nothing but shifts.
    pub fn after_shifting(mut self, syntax: Tabulated, terminals: &[Terminal]) -> Option<Self> {
        for first in 0..terminals.len() {
            let known = Known {
                terminals: terminals[first..].to_vec(),
                ..Known::default()
            };
            if !matches!(self.advance(syntax, &known), End::Shifted) {
                return None;
            }
        }
        Some(self)
    }
}

fn only_returns(graph: &Graph, mut node: NodeId) -> bool {
    while let Node::Commit { next } = *graph.node(node) {
        node = next;
    }
    matches!(graph.node(node), Node::Return { .. })
}
