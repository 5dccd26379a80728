//! Turns pest's rules into the nodes of a [`Program`].

use foldhash::HashMap;
use pest_meta::ast::RuleType;
use pest_meta::optimizer::{OptimizedExpr, OptimizedRule};

use super::class::Class;
use super::program::{Facts, Node, NodeId, Program, StackOp, exact_case};

/// Compiles the rules that `names` lists, which must exist, and gives their nodes.
pub fn lower(rules: &[OptimizedRule], names: &[&str]) -> (Program, Vec<NodeId>) {
    let rules = rules
        .iter()
        .map(|rule| (rule.name.as_str(), rule))
        .collect();
    let mut lowering = Lowering {
        program: Program::default(),
        rules,
        calls: HashMap::default(),
    };
    let roots = names.iter().map(|name| lowering.call(name, true)).collect();
    lowering.program.settle_recursion();
    (lowering.program, roots)
}

/// In its methods, `atomic` is false only inside a `!{ }` rule.
struct Lowering<'a> {
    program: Program,
    rules: HashMap<&'a str, &'a OptimizedRule>,
    calls: HashMap<(&'a str, bool), Callee>,
}

enum Callee {
    /// Being lowered, with the recursive calls that wait for its node.
    Open(Vec<NodeId>),
    Done(NodeId),
}

impl<'a> Lowering<'a> {
    fn call(&mut self, name: &'a str, atomic: bool) -> NodeId {
        match self.calls.get_mut(&(name, atomic)) {
            Some(Callee::Done(node)) => return *node,
            Some(Callee::Open(waiting)) => {
                // It starts with no facts; `settle_recursion` grows them.
                waiting.push(self.program.nodes.len() as NodeId);
                self.program.nodes.push(Node::Empty);
                self.program.facts.push(Facts::default());
                return self.program.nodes.len() as NodeId - 1;
            }
            None => self.calls.insert((name, atomic), Callee::Open(Vec::new())),
        };
        let node = match self.rules.get(name) {
            None => self.built_in(name),
            Some(&rule) => {
                let atomic = match rule.ty {
                    _ if matches!(name, "WHITESPACE" | "COMMENT") => true,
                    RuleType::Atomic | RuleType::CompoundAtomic => true,
                    RuleType::NonAtomic => false,
                    RuleType::Normal | RuleType::Silent => atomic,
                };
                self.lower(&rule.expr, atomic)
            }
        };
        if let Some(Callee::Open(waiting)) = self.calls.insert((name, atomic), Callee::Done(node)) {
            waiting
                .into_iter()
                .for_each(|call| self.program.nodes[call as usize] = Node::Call(node));
        }
        node
    }

    fn built_in(&mut self, name: &str) -> NodeId {
        let ranges: &[_] = match name {
            "ANY" => &['\0'..=char::MAX],
            "ASCII" => &['\0'..='\x7F'],
            "ASCII_DIGIT" => &['0'..='9'],
            "ASCII_NONZERO_DIGIT" => &['1'..='9'],
            "ASCII_BIN_DIGIT" => &['0'..='1'],
            "ASCII_OCT_DIGIT" => &['0'..='7'],
            "ASCII_HEX_DIGIT" => &['0'..='9', 'a'..='f', 'A'..='F'],
            "ASCII_ALPHA_LOWER" => &['a'..='z'],
            "ASCII_ALPHA_UPPER" => &['A'..='Z'],
            "ASCII_ALPHA" => &['a'..='z', 'A'..='Z'],
            "ASCII_ALPHANUMERIC" => &['a'..='z', 'A'..='Z', '0'..='9'],
            _ => &[],
        };
        let node = match name {
            "SOI" => Node::StartOfInput,
            "EOI" => Node::Not(self.call("ANY", true)),
            "PEEK" => Node::Stack(StackOp::Peek),
            "POP" => Node::Stack(StackOp::Pop),
            "DROP" => Node::Stack(StackOp::Drop),
            "PEEK_ALL" => Node::Stack(StackOp::PeekAll),
            "POP_ALL" => Node::Stack(StackOp::PopAll),
            "NEWLINE" => {
                let breaks =
                    ["\n", "\r\n", "\r"].map(|text| self.program.literal(text, exact_case));
                return self.program.choice(&breaks);
            }
            _ if ranges.is_empty() => {
                return self
                    .program
                    .class(Class::property(name).unwrap_or_default());
            }
            _ => {
                let union = |class: Class, range| class.union(&Class::range(range));
                return self
                    .program
                    .class(ranges.iter().cloned().fold(Class::default(), union));
            }
        };
        self.program.add(node)
    }

    fn lower(&mut self, expr: &'a OptimizedExpr, atomic: bool) -> NodeId {
        use OptimizedExpr as Expr;
        let node = match expr {
            Expr::Str(text) => return self.program.literal(text, exact_case),
            Expr::Insens(text) => {
                return self
                    .program
                    .literal(text, |c| [c.to_ascii_lowercase(), c.to_ascii_uppercase()]);
            }
            Expr::Range(low, high) => {
                let [low, high] = [low, high].map(|end| end.chars().next().unwrap_or_default());
                return self.program.class(Class::range(low..=high));
            }
            Expr::Ident(name) => return self.call(name, atomic),
            Expr::RestoreOnErr(body) => return self.lower(body, atomic),
            Expr::Seq(..) => {
                let mut nodes = Vec::new();
                let mut rest = expr;
                while let Expr::Seq(head, tail) = rest {
                    nodes.push(self.lower(head, atomic));
                    nodes.extend(self.implicit_skip(atomic));
                    rest = tail;
                }
                nodes.push(self.lower(rest, atomic));
                return self.program.sequence(nodes);
            }
            Expr::Choice(..) => {
                let mut nodes = Vec::new();
                let mut rest = expr;
                while let Expr::Choice(head, tail) = rest {
                    nodes.push(self.lower(head, atomic));
                    rest = tail;
                }
                nodes.push(self.lower(rest, atomic));
                return self.program.choice(&nodes);
            }
            Expr::Opt(body) => {
                Node::Choice(self.lower(body, atomic), self.program.add(Node::Empty))
            }
            Expr::Rep(body) if atomic => Node::Star(self.lower(body, atomic)),
            Expr::Rep(body) => Node::Choice(
                self.once_or_more(body, atomic),
                self.program.add(Node::Empty),
            ),
            Expr::RepOnce(body) => return self.once_or_more(body, atomic),
            Expr::Skip(ends) => {
                let ends: Vec<_> = ends
                    .iter()
                    .map(|end| self.program.literal(end, exact_case))
                    .collect();
                let end = self.program.choice(&ends);
                let step = Node::Seq(self.program.add(Node::Not(end)), self.call("ANY", true));
                Node::Star(self.program.add(step))
            }
            Expr::PosPred(body) => Node::And(self.lower(body, atomic)),
            Expr::NegPred(body) => Node::Not(self.lower(body, atomic)),
            Expr::Push(body) => Node::Push(self.lower(body, atomic)),
            Expr::PeekSlice(start, end) => Node::Stack(StackOp::PeekSlice(*start, *end)),
            Expr::NodeTag(body, _) => return self.lower(body, atomic),
            Expr::PushLiteral(text) => {
                self.program.texts.push(text.clone());
                Node::Stack(StackOp::PushText(self.program.texts.len() as u32 - 1))
            }
        };
        self.program.add(node)
    }

    fn once_or_more(&mut self, body: &'a OptimizedExpr, atomic: bool) -> NodeId {
        let body = self.lower(body, atomic);
        let again = self
            .implicit_skip(atomic)
            .map_or(body, |skip| self.program.add(Node::Seq(skip, body)));
        let more = self.program.add(Node::Star(again));
        self.program.add(Node::Seq(body, more))
    }

    /// What pest skips between the terms of a rule that is not atomic.
    fn implicit_skip(&mut self, atomic: bool) -> Option<NodeId> {
        let mut skipped = Vec::new();
        for name in ["WHITESPACE", "COMMENT"] {
            if !atomic && self.rules.contains_key(name) {
                skipped.push(self.call(name, true));
            }
        }
        if skipped.is_empty() {
            return None;
        }
        let one = self.program.choice(&skipped);
        Some(self.program.add(Node::Star(one)))
    }
}
