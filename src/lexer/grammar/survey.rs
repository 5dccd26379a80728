//! Measures a parsed grammar, and refuses one that pest's checks and optimiser would panic on, or take too long over.

use indexmap::IndexMap;
use pest::iterators::Pair;
use pest_meta::parser::Rule;

use crate::error::{Error, Result, quote};

/// The most terms in one rule, with its counted repetitions written out, as pest's optimiser does.
/// pest recurses as deep as this, and a browser has a small stack.
pub const TERM_LIMIT: usize = if cfg!(target_family = "wasm") {
    500
} else {
    2_000
};
/// The same for a rule, one that it may call first, one that that may call first, and so on.
const CHAIN_LIMIT: usize = 5 * TERM_LIMIT;
/// The same for the whole grammar.
const TOTAL_TERM_LIMIT: usize = 100_000;
/// The most terms in all rules, with those that they may call first written out, as pest's validator does.
const INLINED_LIMIT: usize = 2_000_000;
/// How deep parentheses, or calls from rule to rule, may go.
pub const DEPTH_LIMIT: usize = 64;

/// Each rule's size and the rules that it calls.
pub struct Survey<'a> {
    rules: IndexMap<&'a str, RuleSurvey<'a>>,
}

struct RuleSurvey<'a> {
    offset: usize,
    terms: usize,
    calls: Vec<&'a str>,
    /// Those of them that may come before anything is matched.
    first_calls: Vec<&'a str>,
}

impl<'a> Survey<'a> {
    pub fn new(pairs: impl Iterator<Item = Pair<'a, Rule>>) -> Result<Self> {
        let mut rules = IndexMap::new();
        let mut total = 0;
        for pair in pairs.filter(|pair| pair.as_rule() == Rule::grammar_rule) {
            let mut parts = pair.into_inner();
            let Some(name) = parts
                .next()
                .filter(|name| name.as_rule() == Rule::identifier)
            else {
                continue;
            };
            let offset = name.as_span().start();
            let name = name.as_str();
            let mut calls = Vec::new();
            let mut first_calls = Vec::new();
            let body = parts
                .clone()
                .find(|part| part.as_rule() == Rule::expression);
            let terms = parts
                .map(|part| measure(part, 0, &mut calls))
                .sum::<Result<usize>>()?;
            total += terms;
            if total > TOTAL_TERM_LIMIT {
                let message =
                    format!("the grammar goes past the limit of {TOTAL_TERM_LIMIT} terms");
                return Err(Error::config(message).at(offset));
            }
            if let Some(body) = body {
                find_first_calls(body, &mut first_calls);
            }
            let rule = RuleSurvey {
                offset,
                terms,
                calls,
                first_calls,
            };
            rules.insert(name, rule);
        }
        Ok(Self { rules })
    }

    pub fn calls(&self, name: &str) -> bool {
        self.rules.values().any(|rule| rule.calls.contains(&name))
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.rules.keys().copied()
    }

    /// Where a rule is defined.
    pub fn offset_of(&self, name: &str) -> Option<usize> {
        Some(self.rules.get(name)?.offset)
    }

    /// Refuses calls that go too deep, or come to too much when they are written out.
    pub fn check_calls(&self) -> Result<()> {
        let mut sizes = vec![None; self.rules.len()];
        let mut total = 0;
        for (index, (name, rule)) in self.rules.iter().enumerate() {
            let size = self.size_of(index, 0, &mut sizes)?;
            total += size.terms;
            for (terms, limit) in [(total, INLINED_LIMIT), (size.chain, CHAIN_LIMIT)] {
                if terms > limit {
                    let name = quote(name);
                    let message = format!(
                        "with the rules that it calls, {name} is past the limit of {limit} terms"
                    );
                    return Err(Error::config(message).at(rule.offset));
                }
            }
        }
        Ok(())
    }

    /// The size of a rule with its first calls written out. A recursive call adds nothing.
    fn size_of(&self, index: usize, depth: usize, sizes: &mut [Option<Size>]) -> Result<Size> {
        let rule = &self.rules[index];
        if depth + sizes[index].map_or(0, |size| size.depth) > DEPTH_LIMIT {
            let message = format!("rules call each other past the limit of {DEPTH_LIMIT} deep");
            return Err(Error::config(message).at(rule.offset));
        }
        if let Some(size) = sizes[index] {
            return Ok(size);
        }
        sizes[index] = Some(Size::default());
        let mut size = Size {
            terms: rule.terms,
            chain: rule.terms,
            depth: 0,
        };
        let index_of = |name: &&str| self.rules.get_index_of(*name);
        for callee in rule.calls.iter().filter_map(index_of) {
            let inner = self.size_of(callee, depth + 1, sizes)?;
            size.depth = size.depth.max(inner.depth + 1);
        }
        for callee in rule.first_calls.iter().filter_map(index_of) {
            let inner = sizes[callee].unwrap_or_default();
            size.terms = (size.terms + inner.terms).min(INLINED_LIMIT + 1);
            size.chain = size.chain.max(rule.terms + inner.chain);
        }
        sizes[index] = Some(size);
        Ok(size)
    }
}

#[derive(Clone, Copy, Default)]
struct Size {
    terms: usize,
    /// The terms in its longest chain of first calls.
    chain: usize,
    /// How deep its calls go.
    depth: usize,
}

/// Counts the terms under `pair`, notes the rules that it calls, and refuses what pest would panic on, or take too long over.
fn measure<'a>(pair: Pair<'a, Rule>, depth: usize, calls: &mut Vec<&'a str>) -> Result<usize> {
    let rule = pair.as_rule();
    let offset = pair.as_span().start();
    let refuse = |message: String| Err(Error::config(message).at(offset));
    if rule == Rule::identifier {
        calls.push(pair.as_str());
    }
    if let Some(flaw) = flaw(&pair, depth) {
        return refuse(flaw.into());
    }
    if !matches!(rule, Rule::expression | Rule::term | Rule::_push) {
        return Ok(0);
    }
    let mut terms = usize::from(rule == Rule::term);
    for part in pair.into_inner() {
        terms = match part.as_rule() {
            Rule::repeat_once_operator => terms * 2,
            Rule::repeat_exact | Rule::repeat_min | Rule::repeat_max | Rule::repeat_min_max => {
                let counts = part
                    .into_inner()
                    .filter(|part| part.as_rule() == Rule::number);
                let most = counts
                    .map(|count| count.as_str().parse().unwrap_or(usize::MAX))
                    .max();
                terms.saturating_mul(most.unwrap_or(1).max(1))
            }
            Rule::optional_operator
            | Rule::repeat_operator
            | Rule::positive_predicate_operator
            | Rule::negative_predicate_operator => terms + 1,
            _ => terms + measure(part, depth + usize::from(rule == Rule::expression), calls)?,
        };
        if terms > TERM_LIMIT {
            return refuse(format!(
                "with its repetitions expanded, this rule is past the limit of {TERM_LIMIT} terms"
            ));
        }
    }
    Ok(terms)
}

/// Notes the rules that an expression may call before it has matched a literal. Says whether it surely matches one.
fn find_first_calls<'a>(expression: Pair<'a, Rule>, calls: &mut Vec<&'a str>) -> bool {
    let mut all_have_matched = true;
    let mut has_matched = false;
    for (index, part) in expression.into_inner().enumerate() {
        match part.as_rule() {
            Rule::choice_operator if index > 0 => {
                all_have_matched &= std::mem::take(&mut has_matched)
            }
            Rule::term if !has_matched => has_matched = term_first_calls(part, calls),
            _ => {}
        }
    }
    all_have_matched && has_matched
}

fn term_first_calls<'a>(term: Pair<'a, Rule>, calls: &mut Vec<&'a str>) -> bool {
    let mut has_matched = false;
    let mut is_required = true;
    for part in term.into_inner() {
        match part.as_rule() {
            Rule::identifier => calls.push(part.as_str()),
            Rule::expression => has_matched = find_first_calls(part, calls),
            Rule::_push => has_matched = term_first_calls(part, calls),
            Rule::string | Rule::insensitive_string | Rule::range => {
                has_matched = !matches!(part.as_str(), "\"\"" | "^\"\"")
            }
            Rule::opening_paren | Rule::closing_paren | Rule::repeat_once_operator => {}
            _ => is_required = false,
        }
    }
    has_matched && is_required
}

/// What is wrong with a part of a rule that pest's parser accepts, but its next step would panic on.
fn flaw(pair: &Pair<Rule>, depth: usize) -> Option<&'static str> {
    let text = pair.as_str();
    let is_a_character = |escape: &str| {
        let digits = escape.split('}').next().unwrap_or_default();
        u32::from_str_radix(digits, 16)
            .ok()
            .and_then(char::from_u32)
            .is_some()
    };
    let is_too_large =
        |part: Pair<Rule>| part.as_rule() == Rule::integer && part.as_str().parse::<i32>().is_err();
    match pair.as_rule() {
        Rule::expression if depth > 0 && text.starts_with('|') => {
            Some("only a whole rule may start with `|`")
        }
        Rule::peek_slice if pair.clone().into_inner().any(is_too_large) => {
            Some("this index is too large")
        }
        Rule::insensitive_string if !text.starts_with("^\"") => {
            Some("nothing may stand between `^` and its string")
        }
        Rule::string | Rule::insensitive_string | Rule::range | Rule::_push_literal
            if !text
                .replace(r"\\", "  ")
                .split(r"\u{")
                .skip(1)
                .all(is_a_character) =>
        {
            Some("this has an escape that is not a Unicode character")
        }
        _ => None,
    }
}
