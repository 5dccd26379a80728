//! A config's `[scopes]`, checked, as what a match of each reported rule does.

use std::fmt::Display;

use regex::Regex;

use crate::config::{Scopes, Seen, compile_optional};
use crate::error::{Error, Result, quote};
use crate::lexer::TokenKind;
use crate::reader::Lexer;

#[derive(Debug)]
pub struct ScopeRules {
    /// By the number of a reported rule.
    pub(super) effects_by_rule: Vec<RuleEffects>,
    /// The kind of token that is renamed.
    pub(super) kind: TokenKind,
    keep: Vec<String>,
    keep_names: Option<Regex>,
    pub unsure: Option<Regex>,
    pub(super) annotation: Option<Regex>,
    pub(super) assignment: Option<Regex>,
}

/// What a match of a rule does. See [`Scopes`].
#[derive(Debug, Default)]
pub struct RuleEffects {
    pub is_a_binding: bool,
    pub is_a_use: bool,
    pub opens: bool,
    pub is_unshadowed: bool,
    pub is_public: bool,
    pub makes_a_module: bool,
    pub freezes: bool,
    pub can_be_annotated: bool,
    /// These two are false unless the names of functions are to be kept.
    pub is_a_named_function: bool,
    pub is_an_anonymous_function: bool,
    pub declares: Option<Declares>,
}

/// A config's declaration, with rules by their numbers.
#[derive(Debug)]
pub struct Declares {
    pub scopes: Option<Vec<usize>>,
    pub maybe_in: Option<Vec<usize>>,
    pub seen: Seen,
}

impl ScopeRules {
    pub fn new(scopes: &Scopes, kind: TokenKind, lexer: &Lexer) -> Result<Self> {
        check(scopes, lexer)?;
        let config = &lexer.config;
        let names = config.reported_rules();
        let number = |rule: &String| names.get_index_of(rule.as_str());
        let numbers = |rules: &Vec<String>| rules.iter().filter_map(number).collect();
        let annotation = scopes.annotation.as_ref();
        let functions = scopes
            .functions
            .as_ref()
            .filter(|_| config.keep_function_names);
        let effects = |name: &String| RuleEffects {
            can_be_annotated: annotation.is_some_and(|it| it.targets.contains(name)),
            is_a_named_function: functions.is_some_and(|it| it.named.contains(name)),
            is_an_anonymous_function: functions.is_some_and(|it| it.anonymous.contains(name)),
            is_a_binding: scopes.bindings.contains(name),
            is_a_use: scopes.uses.contains(name),
            opens: scopes.opens.contains(name),
            is_unshadowed: scopes.unshadowed.contains(name),
            is_public: scopes.public.contains(name),
            makes_a_module: scopes.modules.contains(name),
            freezes: scopes.freeze.contains(name),
            declares: scopes.declarations.get(name).map(|declaration| Declares {
                scopes: declaration.scopes.as_ref().map(numbers),
                maybe_in: declaration.maybe_in.as_ref().map(numbers),
                seen: declaration.seen,
            }),
        };
        let regex = |pattern: Option<&String>, key: &[&dyn Display]| {
            compile_optional(pattern.map(String::as_str), key)
        };
        let keep_names = config.keep_names.as_ref().filter(|it| !it.is_empty());
        let annotation = annotation.map(|it| &it.matches);
        let assignment = functions.and_then(|it| it.assignment.as_ref());
        Ok(Self {
            effects_by_rule: names.iter().map(|&name| effects(&name.into())).collect(),
            keep: scopes
                .keep
                .iter()
                .map(|word| lexer.fold(word).into_owned())
                .collect(),
            keep_names: regex(keep_names, &[&"keep_names"])?,
            unsure: regex(scopes.unsure.as_ref(), &[&"scopes", &"unsure"])?,
            annotation: regex(annotation, &[&"scopes", &"annotation", &"matches"])?,
            assignment: regex(assignment, &[&"scopes", &"functions", &"assignment"])?,
            kind,
        })
    }

    /// Whether the config says that a word is neither renamed nor given as a name.
    pub fn keeps(&self, word: &str, lexer: &Lexer) -> bool {
        let folded = lexer.fold(word);
        self.keep.iter().any(|kept| *kept == folded)
    }

    /// Whether the user says that a word is not renamed.
    pub fn matches_keep_names(&self, word: &str) -> bool {
        self.keep_names
            .as_ref()
            .is_some_and(|pattern| pattern.is_match(word))
    }
}

fn check(scopes: &Scopes, lexer: &Lexer) -> Result<()> {
    let syntax = lexer.syntax.as_ref().expect("scopes go with a syntax");
    let must_open = |name: &String| {
        if scopes.opens.contains(name) {
            Ok(())
        } else {
            Err(Error::config(format!(
                "{} is not in `scopes.opens`",
                quote(name)
            )))
        }
    };
    for (key, list) in scopes.lists() {
        let is_of_names = matches!(key, "bindings" | "uses");
        if is_of_names && list.is_empty() {
            return Err(Error::config(format!("scopes need `{key}`")).at_key(&[&"scopes", &key]));
        }
        for (index, name) in list.iter().enumerate() {
            let here = |error: Error| match key.split_once('.') {
                Some((table, key)) => error.at_key(&[&"scopes", &table, &key, &index]),
                None => error.at_key(&[&"scopes", &key, &index]),
            };
            let can_be_empty = syntax.can_be_empty(name).map_err(here)?;
            if is_of_names && can_be_empty {
                let message = format!("{} must match a name, but can match nothing", quote(name));
                return Err(here(Error::config(message)));
            }
            if key == "unshadowed" {
                must_open(name).map_err(here)?;
            }
        }
    }
    for (name, declaration) in &scopes.declarations {
        let here = |error: Error| error.at_key(&[&"scopes", &"declarations", name]);
        syntax.can_be_empty(name).map_err(here)?;
        for scope in declaration
            .scopes
            .iter()
            .chain(&declaration.maybe_in)
            .flatten()
        {
            must_open(scope).map_err(here)?;
        }
    }
    Ok(())
}
