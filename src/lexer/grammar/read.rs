//! Reads a pest grammar with pest's own front end, once it is known to be of a size that is safe to read.

use pest::error::InputLocation;
use pest::iterators::Pairs;
use pest_meta::ast::Expr;
use pest_meta::optimizer::{self, OptimizedRule};
use pest_meta::parser::{self, Rule};
use pest_meta::{ast, validator};

use super::nesting;
use super::survey::Survey;
use crate::bundled;
use crate::config::MinifierConfig;
use crate::error::{Error, Result, quote, suggest};

/// The rules of a config's grammar.
pub fn load(config: &MinifierConfig) -> Result<Vec<OptimizedRule>> {
    if let Some(grammar) = bundled::grammar(&config.grammar) {
        return Ok((grammar.rules)());
    }
    let text = config.grammar_text()?;
    parse(&text).map_err(|error| error.in_text(&text).in_file(&config.grammar))
}

/// Gives an error about a rule of a config's grammar the place where that is defined.
pub fn locate(error: Error, config: &MinifierConfig) -> Error {
    let place = |name: &str| {
        let text = config.grammar_text().ok()?;
        let offset = Survey::new(pairs_of(&text).ok()?).ok()?.offset_of(name)?;
        Some(error.clone().at(offset).in_text(&text))
    };
    match error.rule().and_then(place) {
        Some(placed) => placed.in_file(&config.grammar),
        None => error,
    }
}

/// Parses, validates and optimises a grammar. An error has an offset into `text`.
fn parse(text: &str) -> Result<Vec<OptimizedRule>> {
    nesting::check(text)?;
    let pairs = pairs_of(text)?;
    let survey = Survey::new(pairs.clone())?;
    validator::validate_pairs(pairs).map_err(|errors| explain(&survey, errors, text))?;
    survey.check_calls()?;
    let rules = checked_rules(text, &survey)?
        .into_iter()
        .map(|rule| ast::Rule {
            expr: rule.expr.map_top_down(group_alternatives),
            ..rule
        });
    Ok(optimizer::optimize(rules.collect()))
}

/// Makes a long choice a choice of groups, since pest's optimiser takes time in the cube of a choice's length.
///
/// Each group has a tag, which means nothing here, but keeps the optimiser from joining the groups again.
fn group_alternatives(expr: Expr) -> Expr {
    const GROUP: usize = 48;
    let choice = |parts: Vec<Expr>| {
        let joined = parts
            .into_iter()
            .reduce(|first, second| Expr::Choice(first.into(), second.into()));
        joined.expect("there is an alternative")
    };
    // pest's parser nests a choice to the left.
    let mut alternatives = Vec::new();
    let mut rest = expr;
    while let Expr::Choice(first, last) = rest {
        alternatives.push(*last);
        rest = *first;
    }
    alternatives.push(rest);
    alternatives.reverse();
    if alternatives.len() <= GROUP {
        return choice(alternatives);
    }
    let group = |parts: &[Expr]| Expr::NodeTag(choice(parts.to_vec()).into(), String::new());
    choice(alternatives.chunks(GROUP).map(group).collect())
}

fn pairs_of(text: &str) -> Result<Pairs<'_, Rule>> {
    parser::parse(Rule::grammar_rules, text).map_err(|error| convert(vec![error]))
}

/// The rules, once they pass all of pest's checks but its search for loops that only its stack makes endless.
///
/// That search recurses through every call of a grammar at once, which overflows a browser's stack, and the
/// matcher ends such loops anyway. pest skips it if white space uses the stack, so a last rule says that it
/// does. No other check sees that rule, since nothing calls it.
fn checked_rules(text: &str, survey: &Survey) -> Result<Vec<ast::Rule>> {
    let consume = |text: &str| parser::consume_rules(pairs_of(text)?).map_err(convert);
    let mut names = ["WHITESPACE", "COMMENT"].into_iter();
    let Some(name) = names.find(|name| !survey.calls(name)) else {
        return consume(text);
    };
    let mut rules = consume(&format!("{text}\n{name} = {{ PUSH(ANY) }}"))?;
    rules.pop();
    Ok(rules)
}

fn convert(mut errors: Vec<pest::error::Error<Rule>>) -> Error {
    let error = errors
        .swap_remove(0)
        .renamed_rules(parser::rename_meta_rule);
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    Error::config(error.variant.message()).at(offset)
}

/// pest's first complaint, with a hint if it is about an undefined rule.
fn explain(survey: &Survey, errors: Vec<pest::error::Error<Rule>>, text: &str) -> Error {
    match errors[0].location {
        InputLocation::Span((start, end))
            if errors[0].variant.message().ends_with("is undefined") =>
        {
            let hint = suggest(&text[start..end], survey.names());
            Error::config(format!(
                "rule {} is undefined{hint}",
                quote(&text[start..end])
            ))
            .at(start)
        }
        _ => convert(errors),
    }
}
