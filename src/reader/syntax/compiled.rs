//! A config's syntax, compiled once for all texts.

use std::fmt::Display;
use std::sync::{Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use pest_meta::optimizer::OptimizedRule;

use super::explain::NameableRules;
use super::graph::Graph;
use super::predict::Predictor;
use super::rules::{Report, Rules};
use super::table::Tables;
use super::terminal::Terminal;
use super::terminals::Terminals;
use super::walk::Tabulated;
use crate::config::SyntaxConfig;
use crate::error::{Error, Result, quote, suggest};
use crate::lexer::{Literal, Recognizer, TokenKind};
use crate::reader::stream::Boundary;

#[derive(Debug)]
pub struct Syntax {
    pub terminals: Terminals,
    pub(super) rules: Rules,
    pub(super) graph: Graph,
    /// The rules whose matches are named: those that were asked for, and then those that are errors.
    reported: Vec<String>,
    /// The message of each rule that is an error.
    messages: IndexMap<String, String>,
    predictor: OnceLock<Predictor>,
    nameable_rules: OnceLock<NameableRules>,
    /// The tables that no parser is using. Each parser fills its own, so none needs a lock to read.
    spare_tables: Mutex<Vec<Tables>>,
}

impl Syntax {
    /// The boundaries of the rules in `named` have their numbers there. Those that are no syntax rules never match.
    /// The rules in `only_ends` have no boundary at their starts.
    pub fn new(
        config: &SyntaxConfig,
        pest_rules: &IndexMap<&str, &OptimizedRule>,
        literals: &[Literal],
        recognizer: &Recognizer,
        named: &[&str],
        only_ends: &[&str],
    ) -> Result<Self> {
        let check = |name: &str, list: &str, item: &dyn Display| {
            check_name(name, pest_rules.keys().copied())
                .map_err(|error| error.at_key(&[&"syntax", &list, item]))
        };
        for (list, names) in [("drop", &config.drop), ("verbatim", &config.verbatim)] {
            for (index, name) in names.iter().enumerate() {
                check(name, list, &index)?;
            }
        }
        for name in config.invalid.keys() {
            check(name, "invalid", name)?;
        }
        let mut reported: Vec<String> = named.iter().map(|&name| name.into()).collect();
        reported.extend(config.invalid.keys().cloned());

        let mut reports = vec![None; pest_rules.len()];
        for (number, rule) in reported.iter().enumerate() {
            if let Some(index) = pest_rules.get_index_of(rule.as_str()) {
                reports[index] = Some(Report {
                    number,
                    is_invalid: number >= named.len(),
                    has_start: number >= named.len() || !only_ends.contains(&rule.as_str()),
                });
            }
        }
        if recognizer.rules.kinds().len() + literals.len() > Terminal::MAX.into()
            || reported.len() > i16::MAX as usize
        {
            return Err(
                Error::config("the syntax is past the limit on its size").at_key(&[&"syntax"])
            );
        }
        let terminals = Terminals::new(recognizer, literals);
        let rules = Rules::new(pest_rules, recognizer, &terminals, &reports)?;
        let graph = Graph::new(&rules, &terminals);
        Ok(Self {
            terminals,
            rules,
            graph,
            reported,
            messages: config.invalid.clone(),
            predictor: OnceLock::new(),
            nameable_rules: OnceLock::new(),
            spare_tables: Mutex::default(),
        })
    }

    /// The name of the rule that a boundary is for.
    pub fn rule_name(&self, boundary: Boundary) -> &str {
        &self.reported[boundary.rule()]
    }

    /// Whether a rule can match with no token. A name that is no rule of the syntax is refused.
    pub fn can_be_empty(&self, name: &str) -> Result<bool> {
        let rules = &self.rules.all;
        let index = check_name(name, rules.iter().map(|rule| rule.name.as_str()))?;
        Ok(!rules[index].start.passes.is_clear())
    }

    /// Whether the syntax asks for a token of this kind by this very text.
    pub fn has_literal(&self, word: &str, kind: TokenKind) -> bool {
        self.terminals.of_word(word, kind) != kind.0
    }

    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        let terminals = 0..self.terminals.len();
        terminals.filter_map(|terminal| Some(&*self.terminals.literal(terminal)?.text))
    }

    /// The error that the reported rule with this number stands for.
    pub(super) fn message(&self, rule: usize) -> &str {
        &self.messages[&self.reported[rule]]
    }

    /// Lends tables to a parser, if the syntax is small enough to have them.
    pub(super) fn lend_tables(&self) -> Option<Tables> {
        if !Tables::suit(&self.graph, &self.terminals) {
            return None;
        }
        let spare = self
            .spare_tables
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        Some(spare.unwrap_or_else(|| Tables::new(&self.graph, &self.terminals)))
    }

    pub(super) fn take_back(&self, tables: Tables) {
        self.spare_tables
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(tables);
    }

    pub(super) fn nameable_rules(&self) -> &NameableRules {
        self.nameable_rules
            .get_or_init(|| NameableRules::new(&self.rules))
    }

    pub(super) fn tabulated(&self) -> Tabulated<'_> {
        let new_predictor = || Predictor::new(&self.graph, &self.rules, &self.terminals);
        Tabulated {
            graph: &self.graph,
            predictor: self.predictor.get_or_init(new_predictor),
            terminals: &self.terminals,
        }
    }
}

/// The index of a name among the syntax's rules. Any other is refused.
fn check_name<'a>(name: &str, rules: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    if let Some(index) = rules.clone().position(|rule| rule == name) {
        return Ok(index);
    }
    let hint = suggest(name, rules);
    Err(Error::config(format!(
        "the syntax uses no rule {}{hint}",
        quote(name)
    )))
}
