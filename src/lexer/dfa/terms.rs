//! Derivatives of rules: what is left of a rule to match after each character.
//!
//! Ordered choice, greedy repetition and lookahead all become one construct, "if this matches from here,
//! then that, else the other", whose three parts read the text in step. So a term keeps a rule's exact
//! meaning without backtracking. Where it can't (recursion, the stack, a character that its first byte
//! doesn't decide) it becomes [`UNKNOWN`], and only that token goes to the general matcher.

use foldhash::HashMap;

use crate::lexer::grammar::{ByteSet, Node, NodeId, Program};

pub type TermId = u32;

pub const FAIL: TermId = 0;
/// The end of a condition that has matched.
const PASS: TermId = 1;
pub const UNKNOWN: TermId = 2;
/// The end of a rule that has matched: up to here, up to the last character, or up to some earlier one.
const ENDS_HERE: TermId = 3;
pub const JUST_ENDED: TermId = 4;
pub const ENDED_EARLIER: TermId = 5;

/// Deeper terms are [`UNKNOWN`], which bounds recursion here.
const DEPTH_LIMIT: u32 = 200;
/// The most terms and derivatives that are worked out.
const WORK_LIMIT: usize = 400_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Constant(TermId),
    /// A character of a class, and then a continuation.
    Step(u32, TermId),
    /// A node that only the matcher can run.
    Opaque(NodeId),
    If(TermId, TermId, TermId),
    /// A continuation that is not yet expanded: a node, and then another continuation.
    Then(NodeId, TermId),
}

struct Entry {
    term: Term,
    /// The bytes on which its derivative may differ from that at the end of the text.
    reads: ByteSet,
    depth: u32,
}

pub struct Terms<'a> {
    program: &'a Program,
    entries: Vec<Entry>,
    ids: HashMap<Term, TermId>,
    expansions: HashMap<(NodeId, TermId), TermId>,
    derivatives: HashMap<(TermId, Option<u8>), TermId>,
    nesting: u32,
}

impl<'a> Terms<'a> {
    pub fn new(program: &'a Program) -> Self {
        let constant = |id| Entry {
            term: Term::Constant(id),
            reads: ByteSet::NONE,
            depth: 0,
        };
        let entries = (FAIL..=ENDED_EARLIER).map(constant).collect();
        Self {
            program,
            entries,
            ids: HashMap::default(),
            expansions: HashMap::default(),
            derivatives: HashMap::default(),
            nesting: 0,
        }
    }

    /// Whether as much has been worked out as time and memory allow.
    pub fn is_full(&self) -> bool {
        self.entries.len() + self.derivatives.len() > WORK_LIMIT
    }

    /// A whole rule, before its first character.
    pub fn rule(&mut self, node: NodeId) -> TermId {
        self.expand(node, ENDS_HERE)
    }

    pub fn reads(&self, term: TermId) -> ByteSet {
        self.entries[term as usize].reads
    }

    /// What is left of `term` after a character that starts with `byte`, or after the end of the text.
    pub fn derive(&mut self, id: TermId, byte: Option<u8>) -> TermId {
        let Entry { term, reads, .. } = &self.entries[id as usize];
        let byte = byte.filter(|&byte| reads.contains(byte));
        match (*term, byte) {
            (Term::Constant(ENDS_HERE), _) => JUST_ENDED,
            (Term::Constant(JUST_ENDED), _) => ENDED_EARLIER,
            (Term::Constant(same), _) => same,
            (Term::Step(class, next), Some(byte)) => {
                if self.program.classes[class as usize].surely.contains(byte) {
                    self.force(next)
                } else {
                    UNKNOWN
                }
            }
            (Term::Opaque(node), _) if byte.is_some() || self.program.facts(node).nullable => {
                UNKNOWN
            }
            (Term::Step(..) | Term::Opaque(_) | Term::Then(..), _) => FAIL,
            (Term::If(condition, then, otherwise), _) => {
                if let Some(&known) = self.derivatives.get(&(id, byte)) {
                    return known;
                }
                let condition = self.derive(condition, byte);
                let derivative = self.branch(
                    condition,
                    |terms| terms.derive(then, byte),
                    |terms| terms.derive(otherwise, byte),
                );
                self.derivatives.insert((id, byte), derivative);
                derivative
            }
        }
    }

    fn force(&mut self, continuation: TermId) -> TermId {
        match self.entries[continuation as usize].term {
            Term::Then(node, next) => self.expand(node, next),
            _ => continuation,
        }
    }

    /// The term for `node` followed by the continuation `next`.
    fn expand(&mut self, node: NodeId, next: TermId) -> TermId {
        if let Some(&known) = self.expansions.get(&(node, next)) {
            return known;
        }
        if next == PASS && self.program.facts(node).infallible {
            return PASS;
        }
        if self.nesting > DEPTH_LIMIT || self.is_full() {
            return UNKNOWN;
        }
        self.nesting += 1;
        let term = match self.program.nodes[node as usize] {
            Node::Empty => self.force(next),
            // The lexer gives the first token of a text to the matcher.
            Node::StartOfInput => FAIL,
            Node::Char(class) => self.intern(Term::Step(class, next)),
            Node::Call(_) | Node::Stack(_) => self.intern(Term::Opaque(node)),
            Node::Push(body) => self.expand(body, next),
            Node::Seq(head, tail) => {
                let rest = self.intern(Term::Then(tail, next));
                self.expand(head, rest)
            }
            Node::Choice(first, second) => self.test(
                first,
                |terms| terms.expand(first, next),
                |terms| terms.expand(second, next),
            ),
            Node::Star(body) => {
                let again = self.intern(Term::Then(node, next));
                self.test(
                    body,
                    |terms| terms.expand(body, again),
                    |terms| terms.force(next),
                )
            }
            Node::Not(body) => self.test(body, |_| FAIL, |terms| terms.force(next)),
            Node::And(body) => self.test(body, |terms| terms.force(next), |_| FAIL),
        };
        self.nesting -= 1;
        self.expansions.insert((node, next), term);
        term
    }

    fn test(
        &mut self,
        node: NodeId,
        then: impl FnOnce(&mut Self) -> TermId,
        otherwise: impl FnOnce(&mut Self) -> TermId,
    ) -> TermId {
        let condition = self.expand(node, PASS);
        self.branch(condition, then, otherwise)
    }

    fn branch(
        &mut self,
        condition: TermId,
        then: impl FnOnce(&mut Self) -> TermId,
        otherwise: impl FnOnce(&mut Self) -> TermId,
    ) -> TermId {
        match condition {
            PASS => then(self),
            FAIL => otherwise(self),
            UNKNOWN => UNKNOWN,
            _ => match (then(self), otherwise(self)) {
                (PASS, FAIL) => condition,
                (then, otherwise) if then == otherwise => then,
                (then, otherwise) => self.intern(Term::If(condition, then, otherwise)),
            },
        }
    }

    fn intern(&mut self, term: Term) -> TermId {
        if let Some(&id) = self.ids.get(&term) {
            return id;
        }
        let reads = match term {
            Term::Step(class, _) => self.program.classes[class as usize].possibly,
            Term::Opaque(node) => self.program.facts(node).first,
            Term::Constant(_) | Term::Then(..) => ByteSet::NONE,
            Term::If(a, b, c) => self.reads(a) | self.reads(b) | self.reads(c),
        };
        let depth_of = |part: TermId| self.entries[part as usize].depth;
        let depth = match term {
            Term::If(a, b, c) => 1 + depth_of(a).max(depth_of(b)).max(depth_of(c)),
            _ => 0,
        };
        if depth > DEPTH_LIMIT {
            return UNKNOWN;
        }
        let id = self.entries.len() as TermId;
        self.entries.push(Entry { term, reads, depth });
        self.ids.insert(term, id);
        id
    }
}
