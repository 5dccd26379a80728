//! Rules and reserved tokens as one graph of simple nodes, which the matcher runs and the automaton compiles.

use foldhash::HashMap;

use super::class::{ByteSet, CONTINUATION, Class};

pub type NodeId = u32;

#[derive(Clone, Copy, Debug)]
pub enum Node {
    Empty,
    /// One character of the class with this index.
    Char(u32),
    Seq(NodeId, NodeId),
    Choice(NodeId, NodeId),
    Star(NodeId),
    Not(NodeId),
    And(NodeId),
    /// A recursive call. Every other call is the callee's own node.
    Call(NodeId),
    StartOfInput,
    Push(NodeId),
    Stack(StackOp),
}

#[derive(Clone, Copy, Debug)]
pub enum StackOp {
    Peek,
    Pop,
    Drop,
    PeekAll,
    PopAll,
    PeekSlice(i32, Option<i32>),
    /// Pushes the text with this index.
    PushText(u32),
}

/// What is known of a node without running it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Facts {
    /// The bytes that a match of some length can start with.
    pub first: ByteSet,
    /// The bytes that any part of a match can be.
    pub bytes: ByteSet,
    /// The bytes at which it surely matches exactly one character.
    pub single: ByteSet,
    /// Whether it may succeed without a byte of `first`.
    pub nullable: bool,
    pub infallible: bool,
}

impl Facts {
    /// The bytes at which it surely fails.
    fn fails(&self) -> ByteSet {
        if self.nullable {
            ByteSet::NONE
        } else {
            !self.first
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub nodes: Vec<Node>,
    pub facts: Vec<Facts>,
    pub classes: Vec<Class>,
    pub texts: Vec<String>,
    /// Literal characters' nodes, by the character and its other case.
    letters: HashMap<[char; 3], NodeId>,
}

impl Program {
    pub fn facts(&self, node: NodeId) -> &Facts {
        &self.facts[node as usize]
    }

    /// Adds a fixed text. `cases` gives the other characters that may stand for one of its own.
    pub fn literal(&mut self, text: &str, cases: fn(char) -> [char; 2]) -> NodeId {
        let letter = |c: char| {
            let [lower, upper] = cases(c);
            let known = self.letters.get(&[c, lower, upper]).copied();
            let node = known.unwrap_or_else(|| self.class(Class::of([c, lower, upper])));
            self.letters.insert([c, lower, upper], node);
            node
        };
        let letters = text.chars().map(letter).collect();
        self.sequence(letters)
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        self.facts.push(self.deduce(node));
        self.nodes.push(node);
        self.nodes.len() as NodeId - 1
    }

    pub fn class(&mut self, class: Class) -> NodeId {
        self.classes.push(class);
        self.add(Node::Char(self.classes.len() as u32 - 1))
    }

    pub fn sequence(&mut self, nodes: Vec<NodeId>) -> NodeId {
        let folded = nodes
            .into_iter()
            .rev()
            .reduce(|rest, node| self.add(Node::Seq(node, rest)));
        folded.unwrap_or_else(|| self.add(Node::Empty))
    }

    /// An ordered choice, as a balanced tree so that first bytes search it quickly.
    pub fn choice(&mut self, nodes: &[NodeId]) -> NodeId {
        const LARGEST_MERGED_CLASS: usize = 64;
        if let [only] = *nodes {
            return only;
        }
        let class = |node: &NodeId| match self.nodes[*node as usize] {
            Node::Char(class) => Some(&self.classes[class as usize]),
            _ => None,
        };
        if let Some(classes) = nodes.iter().map(class).collect::<Option<Vec<_>>>()
            && classes.iter().map(|class| class.size()).sum::<usize>() <= LARGEST_MERGED_CLASS
        {
            return self.class(classes.into_iter().fold(Class::default(), Class::union));
        }
        let (first, second) = nodes.split_at(nodes.len() / 2);
        let node = Node::Choice(self.choice(first), self.choice(second));
        self.add(node)
    }

    fn deduce(&self, node: Node) -> Facts {
        let nothing = Facts {
            nullable: true,
            ..Facts::default()
        };
        match node {
            Node::Empty => Facts {
                infallible: true,
                ..nothing
            },
            Node::Not(_) | Node::And(_) | Node::StartOfInput => nothing,
            Node::Stack(_) => Facts {
                first: ByteSet::ALL,
                bytes: ByteSet::ALL,
                ..nothing
            },
            Node::Char(class) => {
                let Class {
                    surely, possibly, ..
                } = self.classes[class as usize];
                Facts {
                    first: possibly,
                    bytes: possibly,
                    single: surely,
                    ..Facts::default()
                }
            }
            Node::Star(body) => Facts {
                single: ByteSet::NONE,
                nullable: true,
                infallible: true,
                ..*self.facts(body)
            },
            Node::Push(body) | Node::Call(body) => Facts {
                single: ByteSet::NONE,
                ..*self.facts(body)
            },
            Node::Seq(head, tail) => {
                let [a, b] = [head, tail].map(|node| self.facts(node));
                let passes = match self.nodes[head as usize] {
                    Node::Not(forbidden) => self.facts(forbidden).fails(),
                    _ => ByteSet::NONE,
                };
                Facts {
                    first: if a.nullable {
                        a.first | b.first
                    } else {
                        a.first
                    },
                    bytes: a.bytes | b.bytes,
                    single: passes & b.single,
                    nullable: a.nullable && b.nullable,
                    infallible: a.infallible && b.infallible,
                }
            }
            Node::Choice(a, b) => {
                let [a, b] = [a, b].map(|node| self.facts(node));
                Facts {
                    first: a.first | b.first,
                    bytes: a.bytes | b.bytes,
                    single: a.single | (a.fails() & b.single),
                    nullable: a.nullable || b.nullable,
                    infallible: a.infallible || b.infallible,
                }
            }
        }
    }

    /// A recursive call was added before its callee, so facts are deduced again until they stop changing.
    pub fn settle_recursion(&mut self) {
        let mut changed = self.nodes.iter().any(|node| matches!(node, Node::Call(_)));
        while std::mem::take(&mut changed) {
            for index in 0..self.nodes.len() {
                let facts = self.deduce(self.nodes[index]);
                changed |= std::mem::replace(&mut self.facts[index], facts) != facts;
            }
        }
    }

    /// Whether every match of a node starts with `SOI` and ends with `EOI`.
    pub fn spans_the_input(&self, node: NodeId) -> bool {
        self.starts_the_input(node) && self.ends_the_input(node)
    }

    fn starts_the_input(&self, node: NodeId) -> bool {
        match self.nodes[node as usize] {
            Node::StartOfInput => true,
            Node::Seq(head, _) | Node::Push(head) => self.starts_the_input(head),
            Node::Choice(first, second) => {
                self.starts_the_input(first) && self.starts_the_input(second)
            }
            _ => false,
        }
    }

    fn ends_the_input(&self, mut node: NodeId) -> bool {
        while let Node::Seq(_, tail) | Node::Push(tail) = self.nodes[node as usize] {
            node = tail;
        }
        match self.nodes[node as usize] {
            Node::Not(next) => {
                let any = Class::range('\0'..=char::MAX);
                self.facts(next).single == any.surely
            }
            Node::Choice(first, second) => {
                self.ends_the_input(first) && self.ends_the_input(second)
            }
            _ => false,
        }
    }

    /// Groups the bytes that no node tells apart, and gives each byte's group. Group 0 is continuation bytes.
    pub fn byte_groups(&self) -> [u8; 256] {
        let continuation: ByteSet = CONTINUATION.collect();
        let mut groups = vec![continuation, !continuation];
        let sets = self
            .classes
            .iter()
            .flat_map(|class| [class.surely, class.possibly]);
        for set in sets.collect::<indexmap::IndexSet<_, foldhash::fast::FixedState>>() {
            for index in 1..groups.len() {
                let inside = groups[index] & set;
                let outside = groups[index] & !set;
                if inside != ByteSet::NONE && outside != ByteSet::NONE {
                    groups[index] = outside;
                    groups.push(inside);
                }
            }
        }
        std::array::from_fn(|byte| {
            groups
                .iter()
                .position(|group| group.contains(byte as u8))
                .unwrap_or(0) as u8
        })
    }
}

pub fn exact_case(c: char) -> [char; 2] {
    [c, c]
}
