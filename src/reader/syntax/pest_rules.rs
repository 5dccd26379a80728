//! The rules of a grammar that are its syntax, and the texts that they ask for.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use pest_meta::optimizer::{OptimizedExpr, OptimizedRule};

use crate::config::MinifierConfig;
use crate::error::{Error, Result, quote, suggest};
use crate::lexer::Literal;
use crate::lexer::grammar::leaves;

/// The rules that the start leads to, short of the tokens, with the start first.
pub fn reachable<'a>(
    config: &MinifierConfig,
    grammar: &'a [OptimizedRule],
) -> Result<IndexMap<&'a str, &'a OptimizedRule>> {
    let mut found = IndexMap::new();
    let Some(syntax) = &config.syntax else {
        return Ok(found);
    };
    let lexical = [&config.rules.tokens, &syntax.guided]
        .into_iter()
        .chain(&config.rules.skip)
        .flatten();
    let mut lexical: HashSet<&str> = lexical
        .chain(config.rules.invalid.keys())
        .map(String::as_str)
        .collect();
    lexical.extend(["WHITESPACE", "COMMENT"]);
    let rules = grammar
        .iter()
        .filter(|rule| !lexical.contains(rule.name.as_str()));
    let rules: HashMap<&str, _> = rules.map(|rule| (rule.name.as_str(), rule)).collect();

    let Some(start) = rules.get(syntax.start.as_str()) else {
        let hint = suggest(&syntax.start, rules.keys().copied());
        let message = format!(
            "the grammar has no syntax rule {}{hint}",
            quote(&syntax.start)
        );
        return Err(Error::config(message).at_key(&[&"syntax", &"start"]));
    };
    found.insert(start.name.as_str(), *start);
    let mut next = 0;
    while let Some((_, &rule)) = found.get_index(next) {
        for expr in leaves(&rule.expr) {
            if let OptimizedExpr::Ident(name) = expr {
                found.extend(
                    rules
                        .get_key_value(name.as_str())
                        .map(|(&name, &rule)| (name, rule)),
                );
            }
        }
        next += 1;
    }
    Ok(found)
}

/// The different texts that syntax rules ask for.
pub fn literals(rules: &IndexMap<&str, &OptimizedRule>, ignore_case: bool) -> Vec<Literal> {
    let mut literals = IndexMap::new();
    for rule in rules.values() {
        for expr in leaves(&rule.expr) {
            let literal = match expr {
                OptimizedExpr::Str(text) | OptimizedExpr::PushLiteral(text) => {
                    Literal::new(text, ignore_case)
                }
                OptimizedExpr::Insens(text) => Literal::new(text, true),
                _ => continue,
            };
            if !matches!(literal.text.as_str(), "" | " ") {
                literals.insert(literal.key(), literal);
            }
        }
    }
    literals.into_values().collect()
}
