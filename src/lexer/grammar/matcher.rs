//! The general matcher: it runs any rule just as pest would, and is the reference that the automaton is tested against.

use super::budget::{Budget, Halt};
use super::class::CONTINUATION;
use super::program::{Node, NodeId, Program, StackOp};

/// How deep the matcher may recurse. A nested comment takes about three levels.
const DEPTH_LIMIT: usize = 2_000;

/// Matches rules against one text.
pub struct Matcher<'a> {
    program: &'a Program,
    text: &'a str,
    budget: &'a mut Budget,
    /// One past the last position that was looked at. Looking at the end of the text counts.
    pub reach: usize,
    /// pest's stack, as a list that shares its tails, so that restoring it is setting `top`.
    entries: Vec<StackEntry<'a>>,
    top: Option<usize>,
}

#[derive(Clone, Copy)]
struct StackEntry<'a> {
    text: &'a str,
    under: Option<usize>,
}

type Outcome = Result<Option<usize>, Halt>;

impl<'a> Matcher<'a> {
    pub fn new(program: &'a Program, text: &'a str, budget: &'a mut Budget) -> Self {
        Self {
            program,
            text,
            budget,
            reach: 0,
            entries: Vec::new(),
            top: None,
        }
    }

    /// Where the match of `rule` that starts at `at` ends.
    pub fn matches(&mut self, rule: NodeId, at: usize) -> Outcome {
        self.entries.clear();
        self.top = None;
        self.attempt(rule, at, 0)
    }

    fn look(&mut self, at: usize) -> Option<u8> {
        self.reach = self.reach.max(at + 1);
        self.text.as_bytes().get(at).copied()
    }

    /// Runs a node unless its first byte rules it out. A failure leaves the stack as it was.
    #[inline]
    fn attempt(&mut self, node: NodeId, at: usize, depth: usize) -> Outcome {
        let facts = self.program.facts(node);
        if !facts.nullable && !self.look(at).is_some_and(|byte| facts.first.contains(byte)) {
            return Ok(None);
        }
        let top = self.top;
        let entries = self.entries.len();
        let end = self.run(node, at, depth + 1)?;
        if end.is_none() {
            self.top = top;
            self.entries.truncate(entries);
        }
        Ok(end)
    }

    fn run(&mut self, mut node: NodeId, mut at: usize, mut depth: usize) -> Outcome {
        loop {
            if depth > DEPTH_LIMIT {
                return Err(Halt::TooDeep);
            }
            self.budget.spend(1, self.reach)?;
            match self.program.nodes[node as usize] {
                Node::Seq(head, tail) => match self.attempt(head, at, depth)? {
                    Some(end) => {
                        node = tail;
                        at = end;
                    }
                    None => return Ok(None),
                },
                Node::Choice(first, second) => match self.attempt(first, at, depth)? {
                    None => node = second,
                    end => return Ok(end),
                },
                Node::Call(callee) => {
                    node = callee;
                    depth += 1;
                }
                Node::Empty => return Ok(Some(at)),
                Node::StartOfInput => return Ok((at == 0).then_some(at)),
                Node::Char(class) => {
                    self.look(at);
                    let c = self.text[at..].chars().next();
                    let class = &self.program.classes[class as usize];
                    return Ok(c.filter(|&c| class.contains(c)).map(|c| at + c.len_utf8()));
                }
                Node::Star(body) => return self.repeat(body, at, depth),
                Node::Not(body) => return Ok((!self.look_ahead(body, at, depth)?).then_some(at)),
                Node::And(body) => return Ok(self.look_ahead(body, at, depth)?.then_some(at)),
                Node::Push(body) => {
                    let end = self.attempt(body, at, depth)?;
                    return Ok(end.inspect(|&end| self.push(&self.text[at..end])));
                }
                Node::Stack(op) => return self.use_stack(op, at),
            }
        }
    }

    fn look_ahead(&mut self, body: NodeId, at: usize, depth: usize) -> Result<bool, Halt> {
        let top = self.top;
        let end = self.attempt(body, at, depth)?;
        self.top = top;
        Ok(end.is_some())
    }

    fn repeat(&mut self, body: NodeId, mut at: usize, depth: usize) -> Outcome {
        let single = &self.program.facts(body).single;
        loop {
            let plain = |byte: &&u8| single.contains(**byte) || CONTINUATION.contains(byte);
            let run = self.text.as_bytes()[at..].iter().take_while(plain).count();
            at += run;
            self.look(at);
            self.budget.spend(run, self.reach)?;
            match self.attempt(body, at, depth)? {
                Some(end) => at = end,
                None => return Ok(Some(at)),
            }
        }
    }

    fn push(&mut self, text: &'a str) {
        self.entries.push(StackEntry {
            text,
            under: self.top,
        });
        self.top = Some(self.entries.len() - 1);
    }

    /// The texts on the stack, the top first.
    fn stack(&self) -> Vec<&'a str> {
        let indices = std::iter::successors(self.top, |&index| self.entries[index].under);
        indices.map(|index| self.entries[index].text).collect()
    }

    /// The texts of `PEEK[start..end]`, the bottom first, unless an index is out of range.
    fn stack_slice(&mut self, start: i32, end: Option<i32>) -> Result<Option<Vec<&'a str>>, Halt> {
        let mut all = self.stack();
        all.reverse();
        self.budget.spend(all.len(), self.reach)?;
        let index = |i: i32| {
            let from = if i < 0 { all.len() } else { 0 };
            from.checked_add_signed(i as isize)
                .filter(|&i| i <= all.len())
        };
        let range = index(start).zip(end.map_or(Some(all.len()), index));
        Ok(range.map(|(start, end)| all.get(start..end).unwrap_or_default().to_vec()))
    }

    #[inline(never)]
    fn use_stack(&mut self, op: StackOp, at: usize) -> Outcome {
        let top = self.top.map(|index| self.entries[index]);
        let wanted = match op {
            StackOp::PushText(index) => {
                self.push(&self.program.texts[index as usize]);
                return Ok(Some(at));
            }
            StackOp::Drop => top.map(|_| Vec::new()),
            StackOp::Peek | StackOp::Pop => Some(vec![top.ok_or(Halt::EmptyStack)?.text]),
            StackOp::PeekAll | StackOp::PopAll => Some(self.stack()),
            StackOp::PeekSlice(start, end) => self.stack_slice(start, end)?,
        };
        let Some(wanted) = wanted else {
            return Ok(None);
        };
        match op {
            StackOp::Pop | StackOp::Drop => self.top = top.and_then(|top| top.under),
            StackOp::PopAll => self.top = None,
            _ => {}
        }
        let mut end = at;
        let is_same = wanted.iter().flat_map(|text| text.bytes()).all(|byte| {
            end += 1;
            self.look(end - 1) == Some(byte)
        });
        self.budget.spend(wanted.len() + end - at, self.reach)?;
        Ok(is_same.then_some(end))
    }
}
