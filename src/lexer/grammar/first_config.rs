//! A first config for a pest grammar that was written for something else.

use indexmap::{IndexMap, IndexSet};
use pest_meta::ast::RuleType;
use pest_meta::optimizer::{OptimizedExpr as Expr, OptimizedRule};

use super::leaves::leaves;

const SKIPPED: [&str; 2] = ["WHITESPACE", "COMMENT"];
/// The built-in rules that a syntax may use.
const OF_A_SYNTAX: [&str; 3] = ["SOI", "EOI", "NEWLINE"];

/// The text of a config. Its `grammar` is left to fill in.
pub fn config_for(rules: &[OptimizedRule]) -> String {
    let grammar = Grammar(rules.iter().map(|rule| (&*rule.name, rule)).collect());
    let start = grammar.start();
    let tokens = match start {
        Some(start) => grammar.tokens_under(start),
        None => grammar.uncalled().collect(),
    };
    let mut text = String::from("kind = \"minifier\"\n");
    text += "extensions = [] # the endings of its files, such as [\"calc\"]\n\n";
    text += "grammar = \"\"\n\n";
    text += "# These rules seem to match single tokens. On a tie, the earlier one wins.\n";
    text += &format!("rules.tokens = {}\n", toml::Value::from(tokens));
    if let Some(start) = start {
        text += &format!("syntax.start = {}\n", toml::Value::from(start));
    }
    text
}

struct Grammar<'a>(IndexMap<&'a str, &'a OptimizedRule>);

fn calls(rule: &OptimizedRule) -> impl Iterator<Item = String> {
    leaves(&rule.expr)
        .into_iter()
        .filter_map(|expr| match expr {
            Expr::Ident(name) => Some(name.clone()),
            _ => None,
        })
}

impl<'a> Grammar<'a> {
    fn uncalled(&self) -> impl Iterator<Item = &'a str> {
        let called: IndexSet<String> = self.0.values().flat_map(|rule| calls(rule)).collect();
        let names = self.0.keys().copied();
        names.filter(move |name| !called.contains(*name) && !SKIPPED.contains(name))
    }

    /// The rule that reads to the end of the file, or else one that nothing calls and that is no token.
    fn start(&self) -> Option<&'a str> {
        let reads_to_the_end = |name: &&str| calls(self.0[*name]).any(|call| call == "EOI");
        let is_no_token = |name: &&str| !self.is_a_token(self.0[*name]);
        let candidates: Vec<&str> = self.uncalled().filter(is_no_token).collect();
        candidates
            .iter()
            .copied()
            .find(reads_to_the_end)
            .or(candidates.first().copied())
    }

    /// Whether a rule is atomic, or reads characters itself.
    fn is_a_token(&self, rule: &OptimizedRule) -> bool {
        let reads_characters = |expr: &Expr| match expr {
            Expr::Range(..) | Expr::Skip(_) => true,
            Expr::Ident(name) => {
                !self.0.contains_key(name.as_str()) && !OF_A_SYNTAX.contains(&name.as_str())
            }
            _ => false,
        };
        matches!(rule.ty, RuleType::Atomic | RuleType::CompoundAtomic)
            || leaves(&rule.expr).into_iter().any(reads_characters)
    }

    fn tokens_under(&self, start: &'a str) -> Vec<&'a str> {
        let mut reached = IndexSet::from([start]);
        let mut tokens = Vec::new();
        let mut next = 0;
        while let Some(&name) = reached.get_index(next) {
            next += 1;
            let rule = self.0[name];
            if self.is_a_token(rule) {
                tokens.push(name);
                continue;
            }
            let defined = calls(rule).filter_map(|call| self.0.get_key_value(&*call));
            reached.extend(
                defined
                    .map(|(&name, _)| name)
                    .filter(|name| !SKIPPED.contains(name)),
            );
        }
        tokens
    }
}
