//! A text's tokens, as pest has them.

use foldhash::{HashMap, HashSet};
use pest_meta::ast::RuleType;
use pest_meta::optimizer::{OptimizedExpr, OptimizedRule};
use pest_vm::Vm;

use crate::bundled;
use crate::config::MinifierConfig;
use crate::error::Result;
use crate::lexer::{Budget, Mode, Recognizer, Role, TokenKind, by_priority, grammar};

/// A config's token rules, for pest to run.
pub struct PestRules {
    vm: Vm,
    derived: Option<bundled::DerivedParser>,
    /// The rules that the derived parser can run on a slice: atomic ones that don't ask for `SOI`.
    sliceable: HashSet<String>,
    ignore_case: bool,
    line_breaks: Vec<char>,
}

impl PestRules {
    pub fn new(config: &MinifierConfig) -> Result<Self> {
        let ident = |name: &str| OptimizedExpr::Ident(name.to_owned());
        let mut sliceable = HashSet::default();
        let mut rules = Vec::new();
        for OptimizedRule { name, ty, expr } in grammar::load(config)? {
            if ty == RuleType::Atomic && !grammar::leaves(&expr).contains(&&ident("SOI")) {
                sliceable.insert(name.clone());
            }
            // `@{ rule }` for the start of a file, and `@{ ANY ~ rule }` for a slice that starts a character early.
            let later = OptimizedExpr::Seq(ident("ANY").into(), ident(&name).into());
            for (lead, expr) in [ident(&name), later].into_iter().enumerate() {
                rules.push(OptimizedRule {
                    name: format!("{lead} {name}"),
                    ty: RuleType::Atomic,
                    expr,
                });
            }
            rules.push(OptimizedRule {
                name,
                ty,
                expr: guard_the_stack(expr),
            });
        }
        let derived = bundled::derived_parser(&config.grammar);
        let mut line_breaks = vec!['\n', '\r'];
        line_breaks.extend(config.other_line_breaks().chars());
        Ok(Self {
            line_breaks,
            vm: Vm::new(rules),
            derived,
            sliceable,
            ignore_case: config.ignore_case,
        })
    }

    /// The length of a rule's match in `window`, after its first `lead` bytes.
    pub fn rule_length(&self, name: &str, window: &str, lead: usize) -> Option<usize> {
        if let Some(parser) = self.derived.filter(|_| self.sliceable.contains(name)) {
            return parser(name, &window[lead..]);
        }
        let wrapper = format!("{} {name}", lead.min(1));
        let pair = self.vm.parse(&wrapper, window).ok()?.next()?;
        Some(pair.as_span().end() - lead)
    }

    /// Whether a skip rule's match counts as white space. Only its text and pest decide, not our lexer.
    fn is_white_space(&self, rule: &str, text: &str) -> bool {
        let is_invisible = !text.contains(|c: char| c.is_ascii_graphic());
        let takes_a_space = || self.rule_length(rule, "  ", 1).is_some();
        is_invisible || (text.contains(char::is_whitespace) && takes_a_space())
    }

    /// The length of a reserved token, if `text` starts with it.
    fn reserved_length(&self, token: &str, text: &str) -> Option<usize> {
        let is_same = |a: char, b: char| {
            a == b || (self.ignore_case && a.to_lowercase().eq(b.to_lowercase()))
        };
        let mut rest = text.chars();
        let is_here = token
            .chars()
            .all(|a| rest.next().is_some_and(|b| is_same(a, b)));
        is_here.then_some(text.len() - rest.as_str().len())
    }
}

/// Makes every branch that fails restore pest's stack, which pest does only for some, and makes `POP` and
/// `PEEK` fail on an empty stack, where pest would panic.
pub fn guard_the_stack(expr: OptimizedExpr) -> OptimizedExpr {
    use OptimizedExpr as Expr;
    let inner = |body: Box<Expr>| Box::new(guard_the_stack(*body));
    let branch = |body: Box<Expr>| Box::new(Expr::RestoreOnErr(inner(body)));
    match expr {
        Expr::Ident(ref name) if matches!(name.as_str(), "POP" | "PEEK") => {
            let is_not_empty = Expr::PosPred(Expr::Ident("DROP".into()).into());
            Expr::Seq(is_not_empty.into(), expr.into())
        }
        Expr::Choice(first, second) => Expr::Choice(branch(first), inner(second)),
        Expr::Opt(body) => Expr::Opt(branch(body)),
        Expr::Rep(body) => Expr::Rep(branch(body)),
        Expr::RepOnce(body) => Expr::RepOnce(branch(body)),
        Expr::Seq(head, tail) => Expr::Seq(inner(head), inner(tail)),
        Expr::PosPred(body) => Expr::PosPred(inner(body)),
        Expr::NegPred(body) => Expr::NegPred(inner(body)),
        Expr::Push(body) => Expr::Push(inner(body)),
        Expr::RestoreOnErr(body) | Expr::NodeTag(body, _) => guard_the_stack(*body),
        other => other,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PestToken<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
}

impl PestToken<'_> {
    const NONE: Self = Self {
        kind: TokenKind::NONE,
        text: "",
    };
}

#[derive(Clone, Copy, Default)]
pub struct GapFacts {
    pub has_line_break: bool,
    pub has_space: bool,
}

pub struct PestLexer<'a> {
    rules: &'a PestRules,
    recognizer: &'a Recognizer,
    text: &'a str,
    budget: Budget,
    /// pest is slow and tokens repeat, so its answers are kept by all that they depend on.
    known: HashMap<(&'a str, Mode), PestToken<'a>>,
}

impl<'a> PestLexer<'a> {
    pub fn new(rules: &'a PestRules, recognizer: &'a Recognizer, text: &'a str) -> Self {
        Self {
            rules,
            recognizer,
            text,
            budget: recognizer.budget(),
            known: HashMap::default(),
        }
    }

    /// Passes what pest takes to be skipped, unless `stops` there. Gives where that ends, and what it held.
    pub fn skip(
        &mut self,
        mut at: usize,
        mode: Mode,
        stops: impl Fn(usize) -> bool,
    ) -> Result<(usize, GapFacts)> {
        let mut gap = GapFacts::default();
        while !stops(at) {
            let token = self.token(at, mode)?;
            if !self.recognizer.role(token.kind).is_skipped() {
                break;
            }
            let rule = self.recognizer.rules.name(token.kind);
            gap.has_space = gap.has_space || self.rules.is_white_space(rule, token.text);
            gap.has_line_break |= token.text.contains(&self.rules.line_breaks[..]);
            at += token.text.len();
        }
        Ok((at, gap))
    }

    /// The longest match at `at`.
    pub fn token(&mut self, at: usize, mode: Mode) -> Result<PestToken<'a>> {
        if at == self.text.len() {
            return Ok(PestToken::NONE);
        }
        if at == 0 {
            return self.longest(at, mode);
        }
        let ours = self
            .recognizer
            .longest(self.text, at, mode, &mut self.budget);
        let seen = self.slice(at, ours.map_err(|halt| halt.at(at))?.reach + 1);
        if let Some(&token) = self.known.get(&(seen, mode)) {
            return Ok(token);
        }
        let token = self.longest(at, mode)?;
        self.known.insert((seen, mode), token);
        Ok(token)
    }

    fn longest(&mut self, at: usize, mode: Mode) -> Result<PestToken<'a>> {
        let lead = self.text[..at]
            .chars()
            .next_back()
            .map_or(0, char::len_utf8);
        let mut best = PestToken::NONE;
        let mut guided = None;
        let recognizer = self.recognizer;
        for kind in by_priority(&recognizer.rules, &recognizer.modes, mode) {
            let ours = recognizer.only(kind, self.text, at, &mut self.budget);
            let reach = ours.map_err(|halt| halt.at(at))?.reach;
            // pest's errors cost time in the length of the line, so it sees just past where our lexer looked.
            let window = self.slice(at - lead, reach.max(at) + 16);
            let name = recognizer.rules.name(kind);
            let length = match recognizer.role(kind) {
                Role::Reserved => self.rules.reserved_length(name, &window[lead..]),
                _ => self.rules.rule_length(name, window, lead),
            };
            let token = PestToken {
                kind,
                text: &self.text[at..at + length.unwrap_or(0)],
            };
            if recognizer.modes.is_guided(kind) {
                guided = length.map(|_| token);
            } else if token.text.len() > best.text.len() {
                best = token;
            }
        }
        Ok(guided
            .filter(|_| !recognizer.role(best.kind).is_skipped())
            .unwrap_or(best))
    }

    /// The text from `start` to the first character boundary from `end` on.
    fn slice(&self, start: usize, end: usize) -> &'a str {
        let end = (end..self.text.len()).find(|&end| self.text.is_char_boundary(end));
        &self.text[start..end.unwrap_or(self.text.len())]
    }
}
