//! Says why a parse failed: the farthest token that it reached, and what could have stood there.

use super::inlining::use_counts;
use super::machine::Expected;
use super::rules::{GapTest, Rule, Rules};
use super::terminal::{END, TerminalSet};
use super::terminals::Terminals;
use crate::error::{Error, quote};
use crate::lexer::{Lexeme, Recognizer, Role};

/// A rule's name stands for the tokens that it can start with, if they are at least this many.
const NAMED_FROM: usize = 4;
/// Those that only a lookahead wanted are not noted, so one in this many may be missing.
const UNWANTED_ONE_IN: usize = 10;
/// The most things that a message lists.
const LISTED: usize = 8;

/// A syntax without its error rules, whose FIRST sets give a message its names. It is computed once per syntax.
#[derive(Debug)]
pub struct NameableRules {
    rules: Rules,
    /// By rule: the number of its call sites.
    uses: Vec<usize>,
}

impl NameableRules {
    pub fn new(rules: &Rules) -> Self {
        let rules = rules.without_errors();
        let uses = use_counts(&rules);
        Self { rules, uses }
    }
}

/// What the parse has wanted at the farthest token.
#[derive(Debug, Default)]
pub struct FarthestFailure {
    token: Lexeme,
    terminals: TerminalSet,
    gap: Option<GapTest>,
}

impl FarthestFailure {
    pub fn note(&mut self, token: Lexeme, wanted: Expected) {
        if token.start < self.token.start {
            return;
        }
        if token.start > self.token.start {
            *self = Self::default();
        }
        self.token = token;
        match wanted {
            Expected::OneOf(set) => self.terminals.union_with(set),
            Expected::Guided(kind) => self.terminals.grow_and_insert(kind.index()),
            Expected::Gap(test) => self.gap = Some(test),
            Expected::Other => {}
        }
    }

    pub fn error(
        &self,
        text: &str,
        recognizer: &Recognizer,
        rules: &NameableRules,
        terminals: &Terminals,
    ) -> Error {
        let start = self.token.start as usize;
        if start < text.len() && recognizer.role(self.token.kind) == Role::Invalid {
            return recognizer.error(self.token.kind, text, start);
        }
        let found = match &text[self.token.range()] {
            "" => "the end of the file".to_owned(),
            token => quote(token),
        };
        let mut names = self.names(recognizer, rules, terminals);
        if names.len() > LISTED {
            names.truncate(LISTED - 1);
            names.push("more".into());
        }
        let message = match &names[..] {
            [] => format!("{found} can't stand here"),
            [only] => format!("expected {only}, found {found}"),
            [some @ .., last] => format!("expected {} or {last}, found {found}", some.join(", ")),
        };
        // At the end of the file, the last line that has anything on it shows more.
        Error::input(message).at(start.min(text.trim_end().len()))
    }

    fn names(
        &self,
        recognizer: &Recognizer,
        nameable: &NameableRules,
        terminals: &Terminals,
    ) -> Vec<String> {
        let NameableRules { rules, uses } = nameable;
        let mut left = self.terminals.clone();
        left.grow(terminals.len());

        // The rules that account for the most come first. Of two that start alike, the more used is the more general.
        let mut rule_names = Vec::new();
        loop {
            let fits = |&index: &usize| {
                let Rule {
                    is_silent, start, ..
                } = &rules.all[index];
                let is_named = !is_silent && start.passes.is_clear();
                let starts = start.takes.count_ones(..);
                let unwanted = start.takes.difference_count(&left);
                is_named && starts >= NAMED_FROM && unwanted * UNWANTED_ONE_IN <= starts
            };
            let merit = |&index: &usize| (rules.all[index].start.takes.count_ones(..), uses[index]);
            let Some(best) = (0..uses.len()).rev().filter(fits).max_by_key(merit) else {
                break;
            };
            left.difference_with(&rules.all[best].start.takes);
            rule_names.push(rules.all[best].name.replace('_', " "));
        }

        let mut names = Vec::new();
        for terminal in left.ones().filter(|&terminal| terminal != usize::from(END)) {
            let kind = terminals.kind(terminal);
            let name = recognizer.rules.name(kind);
            match terminals.literal(terminal) {
                Some(_) if self.terminals.contains(kind.index()) => {}
                Some(literal) => names.push(quote(&literal.text)),
                None if recognizer.role(kind) == Role::Reserved => names.push(quote(name)),
                None => names.push(name.replace('_', " ")),
            }
        }
        rule_names.append(&mut names);
        rule_names.extend(self.gap.map(|test| match test {
            GapTest::LineBreak => "a line break".to_owned(),
            GapTest::Space => "a space".to_owned(),
            GapTest::StartOfInput => "the start of the file".to_owned(),
        }));
        if left.contains(END.into()) {
            rule_names.push("the end of the file".into());
        }
        rule_names
    }
}
