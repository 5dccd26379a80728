//! The places where a syntax takes a name that its scopes know nothing of.

use pest_meta::optimizer::OptimizedExpr;

use crate::config::MinifierConfig;
use crate::error::Result;
use crate::lexer::grammar;
use crate::lexer::grammar::leaves;
use crate::reader::syntax;

/// The rules that take a name outside `scopes.bindings` and `scopes.uses`, as one for a property does.
///
/// Mangling leaves such a name as it is, which breaks the program if it is a variable's.
pub fn rules_with_bare_names(config: &MinifierConfig) -> Result<Vec<String>> {
    let (Some(_), Some(scopes)) = (&config.syntax, &config.scopes) else {
        return Ok(Vec::new());
    };
    let mut grammar = grammar::load(config)?;
    for rule in &mut grammar {
        // What these rules lead to is a variable, so the search stops at them.
        if scopes.bindings.contains(&rule.name) || scopes.uses.contains(&rule.name) {
            rule.expr = OptimizedExpr::Str(String::new());
        }
    }
    let name = OptimizedExpr::Ident(scopes.rule.clone());
    let mut rules = syntax::reachable(config, &grammar)?;
    rules.retain(|_, rule| leaves(&rule.expr).contains(&&name));
    Ok(rules.into_keys().map(String::from).collect())
}
