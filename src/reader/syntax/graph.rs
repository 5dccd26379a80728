//! Syntax rules as a graph of simple steps, each of which names the next.

use super::inlining;
use super::rules::{Expr, GapTest, Report, Rules, StackOp, end_of_input};
use super::terminal::TerminalSet;
use super::terminals::Terminals;
use crate::lexer::TokenKind;
use crate::reader::stream::Boundary;

pub type NodeId = u32;

#[derive(Debug)]
pub enum Node {
    /// Takes a token of the set. `is_expected` is false in a rule that is an error.
    Shift {
        set: TerminalSet,
        is_expected: bool,
        next: NodeId,
    },
    /// Takes a token of a guided rule, if one starts here.
    Guided {
        kind: TokenKind,
        next: NodeId,
    },
    /// Looks at the next token.
    Test {
        set: TerminalSet,
        then: NodeId,
        otherwise: NodeId,
    },
    Gap {
        test: GapTest,
        then: NodeId,
        otherwise: NodeId,
    },
    /// Goes to `first`, and comes back for `second` if that fails before its `Commit`. `first` can only
    /// match at the terminals of `guard`.
    Try {
        guard: TerminalSet,
        first: NodeId,
        second: NodeId,
    },
    Commit {
        next: NodeId,
    },
    /// Runs `body` up to its `Seen`, and then comes back.
    Look {
        body: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    Seen,
    Call {
        rule: usize,
        next: NodeId,
    },
    Return {
        rule: usize,
    },
    Boundary {
        code: u16,
        next: NodeId,
    },
    Stack {
        op: StackOp,
        next: NodeId,
    },
    /// The end of the reported rule with this number, which is an error.
    Invalid {
        rule: usize,
    },
    Fail,
    Accept,
}

pub const FAIL: NodeId = 0;
const ACCEPT: NodeId = 1;
const SEEN: NodeId = 2;

#[derive(Debug)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub start: NodeId,
    /// By rule: its first node, if it is ever called.
    pub entries: Vec<NodeId>,
}

impl Graph {
    pub fn new(rules: &Rules, terminals: &Terminals) -> Self {
        let mut builder = Builder {
            rules,
            graph: Self {
                nodes: vec![Node::Fail, Node::Accept, Node::Seen],
                start: FAIL,
                entries: vec![FAIL; rules.all.len()],
            },
            is_inlined: inlining::decide(rules),
            is_expected: true,
        };
        for rule in 0..rules.all.len() {
            if !builder.is_inlined[rule] {
                let end = builder.add(Node::Return { rule });
                builder.graph.entries[rule] = builder.rule(rule, end);
            }
        }
        let end = builder.link(&end_of_input(terminals), ACCEPT);
        builder.graph.start = builder.link(&Expr::Rule(0), end);
        builder.graph
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

struct Builder<'a> {
    rules: &'a Rules,
    graph: Graph,
    is_inlined: Vec<bool>,
    is_expected: bool,
}

impl Builder<'_> {
    fn add(&mut self, node: Node) -> NodeId {
        self.graph.nodes.push(node);
        self.graph.nodes.len() as NodeId - 1
    }

    /// Adds a rule's body, with its boundaries, and then `next`.
    fn rule(&mut self, rule: usize, next: NodeId) -> NodeId {
        let body = &self.rules.all[rule].body;
        let Some(Report {
            number,
            is_invalid,
            has_start,
        }) = self.rules.all[rule].report
        else {
            return self.link(body, next);
        };
        let end = if is_invalid {
            Node::Invalid { rule: number }
        } else {
            Node::Boundary {
                code: Boundary::code(number, true),
                next,
            }
        };
        let end = self.add(end);
        let was_expected = self.is_expected;
        self.is_expected &= !is_invalid;
        let next = self.link(body, end);
        self.is_expected = was_expected;
        if !has_start {
            return next;
        }
        self.add(Node::Boundary {
            code: Boundary::code(number, false),
            next,
        })
    }

    /// Adds the nodes for `expr` and then `next`, and gives the first.
    fn link(&mut self, expr: &Expr, next: NodeId) -> NodeId {
        let node = match expr {
            Expr::Empty => return next,
            Expr::Fail => return FAIL,
            Expr::Token(set) => Node::Shift {
                set: set.clone(),
                is_expected: self.is_expected,
                next,
            },
            &Expr::Guided(kind) => Node::Guided { kind, next },
            &Expr::Gap(test) => Node::Gap {
                test,
                then: next,
                otherwise: FAIL,
            },
            Expr::Stack(op) => Node::Stack {
                op: op.clone(),
                next,
            },
            &Expr::Rule(rule) if !self.is_inlined[rule] => Node::Call { rule, next },
            &Expr::Rule(rule) => return self.rule(rule, next),
            Expr::Seq(head, tail) => {
                let tail = self.link(tail, next);
                return self.link(head, tail);
            }
            Expr::Choice(first, second) => {
                let second = self.link(second, next);
                self.attempt(first, next, second)
            }
            Expr::Star(body) => {
                let again = self.add(Node::Fail);
                self.graph.nodes[again as usize] = self.attempt(body, again, next);
                return again;
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let then = self.link(then, next);
                let otherwise = self.link(otherwise, next);
                match condition {
                    Expr::Token(set) => Node::Test {
                        set: set.clone(),
                        then,
                        otherwise,
                    },
                    &Expr::Gap(test) => Node::Gap {
                        test,
                        then,
                        otherwise,
                    },
                    _ => Node::Look {
                        body: self.link(condition, SEEN),
                        then,
                        otherwise,
                    },
                }
            }
        };
        self.add(node)
    }

    /// The node that tries `expr` and then goes to `next`, or else goes to `second`.
    fn attempt(&mut self, expr: &Expr, next: NodeId, second: NodeId) -> Node {
        let commit = self.add(Node::Commit { next });
        Node::Try {
            guard: self.rules.start(expr).terminals(),
            first: self.link(expr, commit),
            second,
        }
    }
}
