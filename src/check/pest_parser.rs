//! A parse of some tokens, as pest has it.
//!
//! pest reads characters, so each token is written out as a record: a character for its kind, its text, an
//! end, and a digit that tells of the gap before it. Each syntax rule is rewritten to match those. The kind comes first
//! since pest tries most alternatives in vain, and it can then drop one after a single comparison.

use std::ops::RangeInclusive;

use pest::Token as Event;
use pest::error::{ErrorVariant, InputLocation};
use pest_meta::ast::RuleType;
use pest_meta::optimizer::{OptimizedExpr as Expr, OptimizedRule};
use pest_vm::Vm;

use super::pest_lexer::{GapFacts, guard_the_stack};
use crate::config::{MinifierConfig, SyntaxConfig};
use crate::error::Result;
use crate::lexer::{Recognizer, Role, TokenKind};
use crate::reader::syntax;

const END: &str = "\0";
/// The kinds' characters start here, in a plane for private use.
const FIRST_KIND: u32 = 0xF_0000;
/// The digits of the gaps that have a space, and of those that have a line break.
const SPACES: RangeInclusive<char> = '1'..='2';
const LINE_BREAKS: RangeInclusive<char> = '2'..='3';
/// No name in a grammar has a space.
const WHOLE: &str = "the whole";

/// Tokens, as records.
#[derive(Default)]
pub struct Records {
    text: String,
    /// The offset of each record.
    starts: Vec<usize>,
}

impl Records {
    pub fn push(&mut self, gap: GapFacts, kind: TokenKind, text: &str) {
        self.starts.push(self.text.len());
        self.text.push(kind_character(kind));
        self.text.extend([&*text.replace(END, "?"), END]);
        self.text.push(match (gap.has_space, gap.has_line_break) {
            (false, false) => '0',
            (true, false) => '1',
            (true, true) => '2',
            (false, true) => '3',
        });
    }

    /// The number of the record that starts at an offset.
    fn number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start < offset)
    }
}

fn kind_character(kind: TokenKind) -> char {
    char::from_u32(FIRST_KIND + u32::from(kind.0)).expect("the plane holds every kind")
}

/// The start or the end of a rule's match, before the token with this number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PestBoundary<'a> {
    pub rule: &'a str,
    pub is_end: bool,
    pub token: usize,
}

/// The number of the token at which pest has failed and, if that is for a limit of its own, its words.
pub struct Failure {
    pub token: usize,
    pub cause: String,
}

pub struct PestParser {
    vm: Vm,
}

impl PestParser {
    pub fn new(
        config: &MinifierConfig,
        syntax: &SyntaxConfig,
        recognizer: &Recognizer,
    ) -> Result<Self> {
        let grammar = crate::lexer::grammar::load(config)?;
        let rewriter = Rewriter {
            recognizer,
            ignore_case: config.ignore_case,
        };
        let whole = sequence([Expr::Ident(syntax.start.clone()), ident("EOI")]);
        let mut rules = vec![OptimizedRule {
            name: WHOLE.into(),
            ty: RuleType::Silent,
            expr: whole,
        }];
        let reported = config.reported_rules();
        for (name, rule) in syntax::reachable(config, &grammar)? {
            let is_silent = rule.ty == RuleType::Silent && !reported.contains(name);
            rules.push(OptimizedRule {
                name: name.to_owned(),
                ty: if is_silent {
                    RuleType::Silent
                } else {
                    RuleType::Normal
                },
                expr: guard_the_stack(rewriter.rewrite(&rule.expr)),
            });
        }
        Ok(Self { vm: Vm::new(rules) })
    }

    /// The boundaries of every rule that is not silent, or that the config names.
    pub fn parse<'a>(&'a self, records: &'a Records) -> Result<Vec<PestBoundary<'a>>, Failure> {
        let pairs = self.vm.parse(WHOLE, &records.text).map_err(|error| {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            let cause = match error.variant {
                ErrorVariant::CustomError { message } => format!(" ({message})"),
                _ => String::new(),
            };
            Failure {
                token: records.number(at),
                cause,
            }
        })?;
        let boundary = |event: Event<&'a str>| {
            let is_end = matches!(event, Event::End { .. });
            let (Event::Start { rule, pos } | Event::End { rule, pos }) = event;
            let token = records.number(pos.pos());
            PestBoundary {
                rule,
                is_end,
                token,
            }
        };
        Ok(pairs
            .tokens()
            .map(boundary)
            .filter(|boundary| boundary.rule != "EOI")
            .collect())
    }
}

struct Rewriter<'a> {
    recognizer: &'a Recognizer,
    ignore_case: bool,
}

impl Rewriter<'_> {
    fn rewrite(&self, expr: &Expr) -> Expr {
        let inner = |body: &Expr| Box::new(self.rewrite(body));
        match expr {
            Expr::Str(text) if text.is_empty() => expr.clone(),
            Expr::Str(text) if text == " " => gap(SPACES),
            Expr::Str(text) if self.ignore_case => self.literal(text, Expr::Insens(text.clone())),
            Expr::Str(text) | Expr::Insens(text) => self.literal(text, expr.clone()),
            Expr::PeekSlice(..) => record(any(), expr.clone()),
            Expr::Ident(name) => self.name(name),
            Expr::Seq(head, tail) => Expr::Seq(inner(head), inner(tail)),
            Expr::Choice(first, second) => Expr::Choice(inner(first), inner(second)),
            Expr::Opt(body) => Expr::Opt(inner(body)),
            Expr::Rep(body) => Expr::Rep(inner(body)),
            Expr::RepOnce(body) => Expr::RepOnce(inner(body)),
            Expr::PosPred(body) => Expr::PosPred(inner(body)),
            Expr::NegPred(body) => Expr::NegPred(inner(body)),
            Expr::RestoreOnErr(body) | Expr::NodeTag(body, _) => self.rewrite(body),
            other => other.clone(),
        }
    }

    fn literal(&self, text: &str, pattern: Expr) -> Expr {
        let kind = self.recognizer.kind_alone(text, 0);
        if let Expr::Str(_) = pattern {
            let start = format!("{}{text}{END}", kind_character(kind));
            return sequence([Expr::Str(start), any()]);
        }
        let is_reserved = self.recognizer.role(kind) == Role::Reserved;
        let kind = if is_reserved {
            any()
        } else {
            Expr::Str(kind_character(kind).into())
        };
        record(kind, pattern)
    }

    fn name(&self, name: &str) -> Expr {
        match self.recognizer.rules.token_rule(name) {
            Some(kind) => record(Expr::Str(kind_character(kind).into()), any_text()),
            None => match name {
                "ANY" => record(any(), any_text()),
                "NEWLINE" => gap(LINE_BREAKS),
                "WHITESPACE" => gap(SPACES),
                "PEEK" | "POP" => record(any(), ident(name)),
                _ => ident(name),
            },
        }
    }
}

fn ident(name: &str) -> Expr {
    Expr::Ident(name.into())
}

fn sequence<const N: usize>(parts: [Expr; N]) -> Expr {
    let folded = parts
        .into_iter()
        .rev()
        .reduce(|tail, head| Expr::Seq(head.into(), tail.into()));
    folded.expect("there are parts")
}

/// Any character. pest finds `ANY` by its name, which takes longer.
fn any() -> Expr {
    range(char::MIN..=char::MAX)
}

fn range(characters: RangeInclusive<char>) -> Expr {
    Expr::Range(characters.start().to_string(), characters.end().to_string())
}

fn any_text() -> Expr {
    Expr::Skip(vec![END.into()])
}

fn record(kind: Expr, text: Expr) -> Expr {
    sequence([kind, text, Expr::Str(END.into()), any()])
}

/// A test of the next record's gap. The end of the text passes every one.
fn gap(digits: RangeInclusive<char>) -> Expr {
    let test = sequence([any_text(), any(), range(digits)]);
    Expr::PosPred(Expr::Choice(test.into(), Expr::NegPred(any().into()).into()).into())
}
