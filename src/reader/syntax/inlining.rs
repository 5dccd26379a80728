//! Which rules are written out where they are used, and which are called.
//!
//! A call and its return each cost as much as a token does. But a rule that leads to itself must be called
//! somewhere on the way, and writing out a large one many times would crowd the cache.

use super::rules::{Expr, Rules};

/// The most terms that writing out one rule may add.
const GROWTH_LIMIT: usize = 600;
/// A rule that is not silent is written out only up to this many terms, so that the rules around it can be.
const NAMED_LIMIT: usize = 24;
/// Each decision looks at all rules, so only this many are tried.
const RULE_LIMIT: usize = 1_000;

/// A rule's own terms, and the rules that it uses, once for each use.
#[derive(Clone, Default)]
struct RuleSize {
    terms: usize,
    uses: Vec<usize>,
}

/// For each rule, whether it is written out. The rules farthest from the start are tried first.
pub fn decide(rules: &Rules) -> Vec<bool> {
    let count = rules.all.len();
    let mut sizes = Sizes {
        rule_sizes: &rule_sizes(rules),
        is_inlined: vec![false; count],
        known: Vec::new(),
    };
    let mut total = sizes.total();
    for rule in (0..count.min(RULE_LIMIT)).rev() {
        sizes.is_inlined[rule] = true;
        let grown = sizes.total();
        let own = sizes.of(rule);
        if own < ENDLESS
            && grown <= total + GROWTH_LIMIT
            && (rules.all[rule].is_silent || own <= NAMED_LIMIT)
        {
            total = grown;
        } else {
            sizes.is_inlined[rule] = false;
        }
    }
    sizes.is_inlined
}

/// How often each rule is used by the others.
pub fn use_counts(rules: &Rules) -> Vec<usize> {
    let mut counts = vec![0; rules.all.len()];
    for used in rule_sizes(rules).into_iter().flat_map(|size| size.uses) {
        counts[used] += 1;
    }
    counts
}

fn rule_sizes(rules: &Rules) -> Vec<RuleSize> {
    let mut sizes = vec![RuleSize::default(); rules.all.len()];
    for (size, rule) in sizes.iter_mut().zip(&rules.all) {
        size.add(&rule.body);
    }
    sizes
}

impl RuleSize {
    fn add(&mut self, expr: &Expr) {
        match expr {
            Expr::Seq(first, second) | Expr::Choice(first, second) => {
                self.add(first);
                self.add(second);
            }
            Expr::Star(body) => self.add(body),
            Expr::If(parts) => parts.iter().for_each(|part| self.add(part)),
            &Expr::Rule(rule) => self.uses.push(rule),
            Expr::Empty | Expr::Fail => {}
            _ => self.terms += 1,
        }
    }
}

/// The size of a rule that would be written out inside itself.
const ENDLESS: usize = 1 << 20;

struct Sizes<'a> {
    rule_sizes: &'a [RuleSize],
    is_inlined: Vec<bool>,
    known: Vec<Option<usize>>,
}

impl Sizes<'_> {
    /// The terms of the start, and of all the rules that are called.
    fn total(&mut self) -> usize {
        self.known.clear();
        self.known.resize(self.rule_sizes.len(), None);
        let mut total = 0;
        for rule in 0..self.rule_sizes.len() {
            if rule == 0 || !self.is_inlined[rule] {
                total += self.of(rule);
            }
        }
        total
    }

    fn of(&mut self, rule: usize) -> usize {
        if let Some(terms) = self.known[rule] {
            return terms;
        }
        self.known[rule] = Some(ENDLESS);
        let rule_size = &self.rule_sizes[rule];
        let mut terms = rule_size.terms;
        for &used in &rule_size.uses {
            let is_inlined = self.is_inlined[used];
            terms += if is_inlined { self.of(used) } else { 1 };
            terms = terms.min(ENDLESS);
        }
        self.known[rule] = Some(terms);
        terms
    }
}
