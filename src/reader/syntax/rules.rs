//! Reads pest's rules as rules over terminals, and works out what each can start with.

use foldhash::HashMap;
use indexmap::IndexMap;
use pest_meta::ast::RuleType;
use pest_meta::optimizer::{OptimizedExpr, OptimizedRule};

use super::terminal::{END, TerminalSet};
use super::terminals::Terminals;
use crate::error::{Error, Result, quote};
use crate::lexer::{Recognizer, Role, TokenKind};

/// A question about the gap before the next token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GapTest {
    LineBreak,
    Space,
    /// Whether no token comes before it.
    StartOfInput,
}

impl GapTest {
    pub const ALL: [Self; 3] = [Self::LineBreak, Self::Space, Self::StartOfInput];
}

/// An operation on pest's stack, whose entries here are the texts of tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StackOp {
    /// Pushes the literal that these terminals are.
    Push(TerminalSet),
    /// Matches a token with the text that is so many entries under the top.
    Peek(usize),
    Drop,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Empty,
    Fail,
    /// One token of these.
    Token(TerminalSet),
    /// One token of a guided rule.
    Guided(TokenKind),
    Gap(GapTest),
    Stack(StackOp),
    /// The rule with this index.
    Rule(usize),
    Seq(Box<Expr>, Box<Expr>),
    Choice(Box<Expr>, Box<Expr>),
    Star(Box<Expr>),
    /// The second if the first matches here, and otherwise the third. The first takes no token.
    If(Box<[Expr; 3]>),
}

/// How a rule's matches are reported.
#[derive(Clone, Copy, Debug)]
pub struct Report {
    pub number: usize,
    pub is_invalid: bool,
    /// Whether the start of a match is reported, as well as its end.
    pub has_start: bool,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub is_silent: bool,
    pub report: Option<Report>,
    pub body: Expr,
    pub start: Start,
}

/// How an expression can start, by the next terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// Those at which it may take a token.
    pub takes: TerminalSet,
    /// Those at which it may match nothing.
    pub passes: TerminalSet,
}

/// The syntax rules. The first is the start.
#[derive(Clone, Debug)]
pub struct Rules {
    pub all: Vec<Rule>,
    /// For each guided rule, the terminals that its tokens may be taken for at first.
    lookalikes: HashMap<TokenKind, TerminalSet>,
    nothing: TerminalSet,
    everything: TerminalSet,
}

impl Rules {
    /// `reports` is by rule.
    pub fn new(
        pest_rules: &IndexMap<&str, &OptimizedRule>,
        recognizer: &Recognizer,
        terminals: &Terminals,
        reports: &[Option<Report>],
    ) -> Result<Self> {
        let mut translator = Translator {
            pest_rules,
            recognizer,
            terminals,
            reports,
            bodies: vec![None; pest_rules.len()],
            lookalikes: HashMap::default(),
        };
        let nothing = terminals.set(|_| false);
        let mut all = Vec::new();
        for (index, rule) in pest_rules.values().enumerate() {
            all.push(Rule {
                name: rule.name.clone(),
                is_silent: rule.ty == RuleType::Silent,
                report: reports[index],
                body: translator.body(index)?.clone(),
                start: Start {
                    takes: nothing.clone(),
                    passes: nothing.clone(),
                },
            });
        }
        let mut rules = Self {
            all,
            lookalikes: translator.lookalikes,
            nothing,
            everything: terminals.set(|_| true),
        };
        rules.settle_starts();
        rules.check_progress()?;
        Ok(rules)
    }

    pub fn lookalikes(&self, kind: TokenKind) -> &TerminalSet {
        &self.lookalikes[&kind]
    }

    /// The same rules as a message tells of them: errors match nothing, and a guided token is itself.
    pub fn without_errors(&self) -> Self {
        let mut rules = self.clone();
        for (kind, lookalikes) in &mut rules.lookalikes {
            lookalikes.clear();
            lookalikes.insert(kind.index());
        }
        for rule in &mut rules.all {
            rule.start = self.start(&Expr::Fail);
            if rule.report.is_some_and(|report| report.is_invalid) {
                rule.body = Expr::Fail;
            }
        }
        rules.settle_starts();
        rules
    }

    /// Rules call each other, so their starts are worked out again until they stop changing.
    fn settle_starts(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for index in (0..self.all.len()).rev() {
                let start = self.start(&self.all[index].body);
                has_changed |= start != self.all[index].start;
                self.all[index].start = start;
            }
        }
    }

    pub fn start(&self, expr: &Expr) -> Start {
        let start = |takes: &TerminalSet, passes: &TerminalSet| Start {
            takes: takes.clone(),
            passes: passes.clone(),
        };
        match expr {
            Expr::Fail => start(&self.nothing, &self.nothing),
            Expr::Token(set) => start(set, &self.nothing),
            Expr::Guided(kind) => start(self.lookalikes(*kind), &self.nothing),
            Expr::Stack(StackOp::Peek(_)) => start(&self.everything, &self.nothing),
            Expr::Empty | Expr::Gap(_) | Expr::Stack(_) => start(&self.nothing, &self.everything),
            Expr::Rule(index) => self.all[*index].start.clone(),
            Expr::Star(body) => Start {
                passes: self.everything.clone(),
                ..self.start(body)
            },
            Expr::Choice(first, second) => self.start(first).or(&self.start(second)),
            Expr::Seq(head, tail) => {
                let mut start = self.start(head);
                if !start.passes.is_clear() {
                    let later = self.start(tail).only_at(&start.passes);
                    start.takes |= later.takes;
                    start.passes = later.passes;
                }
                start
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let mut may_fail = self.everything.clone();
                if let Expr::Token(set) = condition {
                    may_fail.difference_with(set);
                }
                let then = self.start(then).only_at(&self.start(condition).terminals());
                then.or(&self.start(otherwise).only_at(&may_fail))
            }
        }
    }

    /// Refuses a rule that could go round for ever without taking a token. pest can't see that `NEWLINE` is none.
    fn check_progress(&self) -> Result<()> {
        for (index, rule) in self.all.iter().enumerate() {
            let mut is_seen = vec![false; self.all.len()];
            if self.may_call_first(&rule.body, index, &mut is_seen) {
                return Err(fault(
                    &rule.name,
                    "can call itself before it takes a token, which is left recursion",
                ));
            }
            if self.repeats_nothing(&rule.body) {
                return Err(fault(
                    &rule.name,
                    "repeats something that may take no token, so it would never end",
                ));
            }
        }
        Ok(())
    }

    fn may_call_first(&self, expr: &Expr, wanted: usize, is_seen: &mut [bool]) -> bool {
        let mut may_call = |expr| self.may_call_first(expr, wanted, is_seen);
        match expr {
            Expr::Seq(head, tail) => may_call(head) || (self.may_pass(head) && may_call(tail)),
            Expr::Choice(first, second) => may_call(first) || may_call(second),
            Expr::Star(body) => may_call(body),
            Expr::If(parts) => parts.iter().any(may_call),
            &Expr::Rule(index) => {
                let is_new = !std::mem::replace(&mut is_seen[index], true);
                index == wanted
                    || (is_new && self.may_call_first(&self.all[index].body, wanted, is_seen))
            }
            _ => false,
        }
    }

    fn repeats_nothing(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Seq(first, second) | Expr::Choice(first, second) => {
                self.repeats_nothing(first) || self.repeats_nothing(second)
            }
            Expr::Star(body) => self.may_pass(body) || self.repeats_nothing(body),
            Expr::If(parts) => parts.iter().any(|part| self.repeats_nothing(part)),
            _ => false,
        }
    }

    fn may_pass(&self, expr: &Expr) -> bool {
        !matches!(expr, Expr::Token(_)) && !self.start(expr).passes.is_clear()
    }
}

impl Start {
    /// The terminals at which it may match.
    pub fn terminals(mut self) -> TerminalSet {
        self.takes |= self.passes;
        self.takes
    }

    fn or(mut self, other: &Self) -> Self {
        self.takes |= &other.takes;
        self.passes |= &other.passes;
        self
    }

    fn only_at(mut self, terminals: &TerminalSet) -> Self {
        self.takes &= terminals;
        self.passes &= terminals;
        self
    }
}

fn fault(rule: &str, message: &str) -> Error {
    Error::config(format!("syntax rule {} {message}", quote(rule))).in_rule(rule)
}

struct Translator<'a> {
    pest_rules: &'a IndexMap<&'a str, &'a OptimizedRule>,
    recognizer: &'a Recognizer,
    terminals: &'a Terminals,
    reports: &'a [Option<Report>],
    bodies: Vec<Option<Expr>>,
    lookalikes: HashMap<TokenKind, TerminalSet>,
}

impl Translator<'_> {
    fn body(&mut self, index: usize) -> Result<&Expr> {
        if self.bodies[index].is_none() {
            let rule = self.pest_rules[index];
            if matches!(rule.ty, RuleType::Atomic | RuleType::CompoundAtomic) {
                return Err(fault(
                    &rule.name,
                    "is atomic; if it is a token rule, list it in `rules.tokens`",
                ));
            }
            // A call from inside sees this.
            self.bodies[index] = Some(Expr::Rule(index));
            self.bodies[index] = Some(self.read(&rule.expr, &rule.name)?);
        }
        Ok(self.bodies[index].as_ref().expect("it was just read"))
    }

    /// Reads a part of the rule called `rule`.
    fn read(&mut self, expr: &OptimizedExpr, rule: &str) -> Result<Expr> {
        use OptimizedExpr as Pest;
        Ok(match expr {
            Pest::Str(text) if text.is_empty() => Expr::Empty,
            Pest::Str(text) if text == " " => Expr::Gap(GapTest::Space),
            Pest::Str(text) => Expr::Token(self.literal(text, false, rule)?),
            Pest::Insens(text) => Expr::Token(self.literal(text, true, rule)?),
            Pest::Ident(name) => self.name(name, rule)?,
            Pest::Seq(head, tail) => sequence(self.read(head, rule)?, self.read(tail, rule)?),
            Pest::Choice(first, second) => {
                choice(self.read(first, rule)?, self.read(second, rule)?)
            }
            Pest::Opt(body) => choice(self.read(body, rule)?, Expr::Empty),
            Pest::Rep(body) => Expr::Star(self.read(body, rule)?.into()),
            Pest::RepOnce(body) => {
                let body = self.read(body, rule)?;
                sequence(body.clone(), Expr::Star(body.into()))
            }
            Pest::PosPred(body) => {
                Expr::If([self.read(body, rule)?, Expr::Empty, Expr::Fail].into())
            }
            Pest::NegPred(body) => {
                Expr::If([self.read(body, rule)?, Expr::Fail, Expr::Empty].into())
            }
            Pest::NodeTag(body, _) | Pest::RestoreOnErr(body) => self.read(body, rule)?,
            Pest::PushLiteral(text) if text.is_empty() => {
                Expr::Stack(StackOp::Push(self.terminals.set(|_| false)))
            }
            Pest::PushLiteral(text) => Expr::Stack(StackOp::Push(self.literal(text, false, rule)?)),
            &Pest::PeekSlice(start @ ..-1, Some(end)) if end == start + 1 => {
                Expr::Stack(StackOp::Peek(-end as usize))
            }
            Pest::Push(_) | Pest::PeekSlice(..) => return Err(fault(rule, STACK_ADVICE)),
            Pest::Range(..) | Pest::Skip(_) => return Err(fault(rule, CHARACTER_ADVICE)),
        })
    }

    fn literal(&self, text: &str, ignores_case: bool, rule: &str) -> Result<TerminalSet> {
        let kind = self.recognizer.kind_alone(text, 0);
        if !matches!(self.recognizer.role(kind), Role::Reserved | Role::Token) {
            return Err(fault(
                rule,
                &format!("asks for {}, which is never a token", quote(text)),
            ));
        }
        let mut set = TerminalSet::with_capacity(self.terminals.len());
        set.insert(self.terminals.of_word(text, kind).into());
        if ignores_case {
            let is_same = |other: &str| other.eq_ignore_ascii_case(text);
            set |= self
                .terminals
                .set(|terminal| match self.terminals.literal(terminal) {
                    Some(literal) => is_same(&literal.text),
                    None => {
                        let kind = self.terminals.kind(terminal);
                        self.recognizer.role(kind) == Role::Reserved
                            && is_same(self.recognizer.rules.name(kind))
                    }
                });
        }
        Ok(set)
    }

    fn name(&mut self, name: &str, rule: &str) -> Result<Expr> {
        if let Some(index) = self.pest_rules.get_index_of(name) {
            let is_reported = self.reports[index].is_some();
            return Ok(match self.body(index)? {
                token @ Expr::Token(_) if !is_reported => token.clone(),
                _ => Expr::Rule(index),
            });
        }
        let Self {
            recognizer,
            terminals,
            ..
        } = *self;
        let role = |terminal| recognizer.role(terminals.kind(terminal));
        Ok(match recognizer.rules.token_rule(name) {
            Some(kind) if recognizer.modes.bit(kind) != 0 => {
                self.lookalikes
                    .insert(kind, lookalikes(kind, recognizer, terminals));
                Expr::Guided(kind)
            }
            Some(kind) => Expr::Token(terminals.set(|terminal| terminals.kind(terminal) == kind)),
            None => match name {
                "ANY" => Expr::Token(
                    terminals.set(|it| matches!(role(it), Role::Token | Role::Reserved)),
                ),
                "SOI" => Expr::Gap(GapTest::StartOfInput),
                "EOI" => end_of_input(terminals),
                "NEWLINE" => Expr::Gap(GapTest::LineBreak),
                "WHITESPACE" => Expr::Gap(GapTest::Space),
                "PEEK" => Expr::Stack(StackOp::Peek(0)),
                "DROP" => Expr::Stack(StackOp::Drop),
                "POP" => sequence(Expr::Stack(StackOp::Peek(0)), Expr::Stack(StackOp::Drop)),
                "PEEK_ALL" | "POP_ALL" => return Err(fault(rule, STACK_ADVICE)),
                _ if recognizer.rules.find(name).is_ok() => {
                    return Err(fault(
                        rule,
                        &format!("asks for {}, which is skipped or invalid", quote(name)),
                    ));
                }
                _ => return Err(fault(rule, CHARACTER_ADVICE)),
            },
        })
    }
}

const CHARACTER_ADVICE: &str =
    "matches characters; if it is a token rule, list it in `rules.tokens`";
const STACK_ADVICE: &str = "may use the stack only by `PUSH_LITERAL`, `PEEK`, a slice such as `PEEK[-2..-1]`, `POP` and `DROP`";

pub fn end_of_input(terminals: &Terminals) -> Expr {
    let end = terminals.set(|terminal| terminal == usize::from(END));
    Expr::If([Expr::Token(end), Expr::Empty, Expr::Fail].into())
}

/// The terminals that the lexer, unguided, may find where a guided rule would match.
fn lookalikes(guided: TokenKind, recognizer: &Recognizer, terminals: &Terminals) -> TerminalSet {
    let first = recognizer.rules.first_bytes(guided);
    terminals.set(|terminal| match terminals.kind(terminal) {
        TokenKind::VERBATIM => true,
        TokenKind::NONE | TokenKind::UNKNOWN => false,
        kind => recognizer.rules.first_bytes(kind).meets(first),
    })
}

fn sequence(head: Expr, tail: Expr) -> Expr {
    let Expr::If(mut parts) = head else {
        return Expr::Seq(head.into(), tail.into());
    };
    match (&mut *parts, tail) {
        ([Expr::Token(forbidden), Expr::Fail, Expr::Empty], Expr::Token(mut set)) => {
            set.difference_with(forbidden);
            return Expr::Token(set);
        }
        ([_, rest @ Expr::Empty, Expr::Fail] | [_, Expr::Fail, rest @ Expr::Empty], tail) => {
            *rest = tail
        }
        (_, tail) => return Expr::Seq(Expr::If(parts).into(), tail.into()),
    }
    Expr::If(parts)
}

fn choice(first: Expr, second: Expr) -> Expr {
    match (first, second) {
        (Expr::Token(first), Expr::Token(second)) => Expr::Token(&first | &second),
        // `&test ~ a | !test ~ b` never needs to go back from `a` to `b`.
        (Expr::If(mut first), Expr::If(mut second))
            if first[0] == second[0] && first[2] == Expr::Fail && second[1] == Expr::Fail =>
        {
            std::mem::swap(&mut first[2], &mut second[2]);
            Expr::If(first)
        }
        (first, second) => Expr::Choice(first.into(), second.into()),
    }
}
