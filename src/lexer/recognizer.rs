//! Finds the token at one place: by the automaton where that knows, and otherwise by the matcher.

use super::dfa::{DEAD, Dfa, Match, State};
use super::grammar::{Budget, Halt, Matcher};
use super::kind::{Role, TokenKind};
use super::modes::{Mode, ModeTable};
use super::rules::RuleSet;
use super::speculate::Speculator;
use crate::config::MinifierConfig;
use crate::error::{Error, Result, quote};

/// Whether the fast paths are taken. Without them every result is the same, as the tests check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Fast,
    Plain,
}

/// A language's token rules, compiled.
#[derive(Debug)]
pub struct Recognizer {
    pub rules: RuleSet,
    pub modes: ModeTable,
    pub dfa: Dfa,
    pub speculator: Speculator,
    pub backend: Backend,
    /// The skip rule that matches one space.
    space: TokenKind,
    /// The characters, besides LF and CR, that break a line.
    line_breaks: Vec<char>,
}

/// A text that a syntax asks for.
#[derive(Clone, Debug)]
pub struct Literal {
    pub text: String,
    pub ignores_case: bool,
}

impl Literal {
    pub fn new(text: &str, ignores_case: bool) -> Self {
        let text = if ignores_case {
            text.to_lowercase()
        } else {
            text.to_owned()
        };
        Self { text, ignores_case }
    }

    /// What tells it from every other literal.
    pub fn key(&self) -> String {
        if self.ignores_case {
            format!("\0{}", self.text)
        } else {
            self.text.clone()
        }
    }
}

impl Recognizer {
    /// Those of the `literals` that are no token yet become reserved ones.
    pub fn new(
        config: &MinifierConfig,
        mut rules: RuleSet,
        modes: ModeTable,
        literals: &[Literal],
        backend: Backend,
    ) -> Result<Self> {
        // A guided rule is tried only where nothing is left to skip.
        rules.find_blanks(|byte| modes.starting_with(byte) & !modes.guided != 0);
        for Literal { text, .. } in literals {
            if !is_a_token(text, &rules, &modes) {
                rules
                    .reserve(text)
                    .map_err(|error| error.at_key(&[&"syntax"]))?;
            }
        }
        let line_breaks = config.other_line_breaks().chars();
        let recognizer = Self::compile(rules, modes, line_breaks.collect(), backend);
        if !recognizer.role(recognizer.space).is_skipped() {
            let message = "a space must be skipped, since the output separates tokens with one";
            return Err(Error::config(message).at_key(&[&"rules", &"skip"]));
        }
        Ok(recognizer)
    }

    /// The same with more reserved tokens.
    pub fn with_reserved(&self, reserved: &[&str]) -> Result<Self> {
        let mut rules = self.rules.clone();
        for token in reserved {
            rules.reserve(token)?;
        }
        let line_breaks = self.line_breaks.clone();
        Ok(Self::compile(
            rules,
            self.modes.clone(),
            line_breaks,
            self.backend,
        ))
    }

    fn compile(rules: RuleSet, modes: ModeTable, line_breaks: Vec<char>, backend: Backend) -> Self {
        let in_mode = |&mode: &Mode| {
            by_priority(&rules, &modes, mode)
                .map(|kind| (kind, rules.node(kind)))
                .collect()
        };
        let rule_sets: Vec<_> = modes.listed.iter().map(in_mode).collect();
        let dfa = Dfa::new(&rules.program, &rule_sets);
        let mut recognizer = Self {
            rules,
            modes,
            dfa,
            speculator: Speculator::default(),
            backend,
            space: TokenKind::NONE,
            line_breaks,
        };
        recognizer.space = recognizer.kind_alone(" ", 0);
        recognizer
    }

    /// Whether a match of a skip rule that can hold more than white space counts as white space all the same.
    pub fn is_white_space(&self, kind: TokenKind, text: &str) -> bool {
        if kind == self.space {
            text.contains(char::is_whitespace)
        } else {
            text.chars().all(char::is_whitespace)
        }
    }

    /// The next token of a source: [`Recognizer::longest`], by the backend's means.
    ///
    /// The two agree on the match, but not on its `reach`, so spacing always asks the automaton first.
    #[inline]
    pub fn next_token(
        &self,
        text: &str,
        at: usize,
        mode: Mode,
        budget: &mut Budget,
    ) -> Result<Match> {
        let found = match self.backend {
            Backend::Fast => self.longest(text, at, mode, budget),
            Backend::Plain => self.longest_by_matcher(text, at, mode, budget),
        };
        found.map_err(|halt| halt.at(at))
    }

    /// The longest match at `at`, which must not be the end. Its kind is `NONE` if there is none.
    #[inline]
    pub fn longest(
        &self,
        text: &str,
        at: usize,
        mode: Mode,
        budget: &mut Budget,
    ) -> Result<Match, Halt> {
        let mode = self.narrow(mode, text.as_bytes()[at]);
        // The automaton takes `SOI` to be false.
        if at > 0
            && let Some(index) = self.modes.listed.iter().position(|&known| known == mode)
        {
            let found = self.dfa.run(self.dfa.starts[index], text.as_bytes(), at);
            budget.spend(found.reach - at, found.reach)?;
            if found.kind != TokenKind::UNKNOWN && (found.end > at || found.kind == TokenKind::NONE)
            {
                return Ok(found);
            }
        }
        self.longest_by_matcher(text, at, mode, budget)
    }

    fn longest_by_matcher(
        &self,
        text: &str,
        at: usize,
        mode: Mode,
        budget: &mut Budget,
    ) -> Result<Match, Halt> {
        let mut matcher = Matcher::new(&self.rules.program, text, budget);
        let mut best = Match::none(at);
        let mut guided = None;
        for kind in by_priority(&self.rules, &self.modes, mode) {
            let Some(end) = matcher.matches(self.rules.node(kind), at)? else {
                continue;
            };
            if self.modes.is_guided(kind) {
                guided = Some(Match { kind, end, ..best });
            } else if end > best.end {
                best = Match { kind, end, ..best };
            }
        }
        // What is skipped is gone before the syntax asks for anything.
        let winner = guided
            .filter(|_| !self.role(best.kind).is_skipped())
            .unwrap_or(best);
        Ok(Match {
            reach: matcher.reach,
            ..winner
        })
    }

    /// The match of one rule at `at`. Its kind is `NONE` if there is none.
    pub fn only(
        &self,
        kind: TokenKind,
        text: &str,
        at: usize,
        budget: &mut Budget,
    ) -> Result<Match, Halt> {
        let mut matcher = Matcher::new(&self.rules.program, text, budget);
        let end = matcher.matches(self.rules.node(kind), at)?;
        let nothing = Match {
            reach: matcher.reach,
            ..Match::none(at)
        };
        Ok(end.filter(|&end| end > at).map_or(nothing, |end| Match {
            kind,
            end,
            ..nothing
        }))
    }

    /// The error for text that no rule matches, or that an invalid one does.
    pub fn error(&self, kind: TokenKind, text: &str, at: usize) -> Error {
        if kind != TokenKind::NONE {
            return Error::input(self.rules.message(kind)).at(at);
        }
        let c = text[at..].chars().next().unwrap_or_default();
        let code = if c.is_ascii_graphic() {
            String::new()
        } else {
            format!(" (U+{:04X})", u32::from(c))
        };
        Error::input(format!(
            "no rule or reserved token matches {}{code}",
            quote(c)
        ))
        .at(at)
    }

    /// The match that is the whole of `text`, away from the start of the file.
    fn alone(&self, text: &str, mode: Mode) -> Option<Match> {
        let found = self
            .longest(&[" ", text].concat(), 1, mode, &mut self.budget())
            .ok()?;
        Some(found).filter(|found| found.end > text.len())
    }

    /// What `text` is, if it is one whole token.
    pub fn kind_alone(&self, text: &str, mode: Mode) -> TokenKind {
        self.alone(text, mode)
            .map_or(TokenKind::NONE, |found| found.kind)
    }

    /// The automaton's state after `text`, if with no context it is one whole token of this kind.
    pub fn state_after(&self, text: &str, kind: TokenKind) -> State {
        let found = self.alone(text, 0).filter(|found| found.kind == kind);
        found.map_or(DEAD, |found| found.state)
    }

    /// Whether `text` is read otherwise at the start of a file, where `SOI` holds.
    pub fn differs_at_start(&self, text: &str, mode: Mode) -> bool {
        let read = |text: &str, at| {
            let found = self.longest(text, at, mode, &mut self.budget()).ok()?;
            Some((found.kind, found.end - at))
        };
        read(&format!("{text} "), 0) != read(&format!(" {text} "), 1)
    }

    pub fn budget(&self) -> Budget {
        Budget::new(&self.rules.program)
    }

    #[inline]
    pub fn role(&self, kind: TokenKind) -> Role {
        self.rules.role(kind)
    }

    /// The rules of `mode` that could start at this byte.
    #[inline]
    pub fn narrow(&self, mode: Mode, byte: u8) -> Mode {
        mode & self.modes.starting_with(byte)
    }

    #[inline]
    pub fn has_line_break(&self, text: &str) -> bool {
        // Most gaps are one space, or start with the break.
        text.chars()
            .any(|c| c != ' ' && (matches!(c, '\n' | '\r') || self.line_breaks.contains(&c)))
    }
}

/// The rules and reserved tokens that apply in `mode`, the winner of a tie first.
pub fn by_priority(
    rules: &RuleSet,
    modes: &ModeTable,
    mode: Mode,
) -> impl Iterator<Item = TokenKind> {
    let is_reserved = |&kind: &TokenKind| rules.role(kind) == Role::Reserved;
    let listed = rules.own_kinds().take_while(move |kind| !is_reserved(kind));
    let enabled = listed
        .clone()
        .filter(move |&kind| modes.bit(kind) & mode != 0);
    let free = listed.filter(|&kind| modes.bit(kind) == 0);
    enabled
        .chain(rules.own_kinds().filter(is_reserved))
        .chain(free)
}

/// Whether `text` is reserved, or all matched by a token rule that needs no context.
fn is_a_token(text: &str, rules: &RuleSet, modes: &ModeTable) -> bool {
    let text_after_start = [" ", text].concat();
    let mut budget = Budget::new(&rules.program);
    let mut matcher = Matcher::new(&rules.program, &text_after_start, &mut budget);
    let mut listed = rules
        .own_kinds()
        .take_while(|&kind| rules.role(kind) == Role::Token);
    rules.is_reserved(text)
        || listed.any(|kind| {
            modes.bit(kind) == 0
                && matcher
                    .matches(rules.node(kind), 1)
                    .is_ok_and(|end| end == Some(text_after_start.len()))
        })
}
