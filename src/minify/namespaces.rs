//! Short names for what is no variable, such as labels. Each name gets one new name for the whole text.

use std::cmp::Reverse;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::draft::Draft;
use super::edits::{Edit, EditTexts};
use super::mangle::MangleRules;
use crate::config::Namespace;
use crate::error::Result;
use crate::lexer::{Lexeme, Role};
use crate::reader::{Boundary, Lexer, Tokens};

/// Finds the names of one namespace in one text.
pub struct NamespaceReader<'a> {
    config: &'a Namespace,
    lexer: &'a Lexer,
    /// The numbers of its reported rules.
    rule: usize,
    /// By number: whether a rule is that one, or freezes the names.
    is_watched: Vec<bool>,
    names: Vec<Lexeme>,
    /// The last token of the stretches so far.
    last_token: Lexeme,
    is_frozen: bool,
}

impl<'a> NamespaceReader<'a> {
    /// One for each namespace that is mangled.
    pub fn all(lexer: &'a Lexer) -> Vec<Self> {
        let config = &lexer.config;
        let Some(scopes) = config
            .mangled_scopes()
            .filter(|it| !it.namespaces.is_empty())
        else {
            return Vec::new();
        };
        let rules = config.reported_rules();
        let number = |rule: &String| rules.get_index_of(rule.as_str()).expect("it is reported");
        let reader = |namespace: &'a Namespace| Self {
            config: namespace,
            lexer,
            rule: number(&namespace.rule),
            is_watched: rules
                .iter()
                .map(|&rule| {
                    namespace.rule == rule || namespace.frozen_by.iter().any(|it| it == rule)
                })
                .collect(),
            names: Vec::new(),
            last_token: Lexeme::default(),
            is_frozen: namespace.names_functions && config.keep_function_names,
        };
        scopes.namespaces.iter().map(reader).collect()
    }

    pub fn read(&mut self, tokens: &Tokens) {
        let is_watched = |it: &&Boundary| self.is_watched.get(it.rule()) == Some(&true);
        for boundary in tokens.boundaries.iter().filter(is_watched) {
            if boundary.rule() != self.rule {
                self.is_frozen = true;
            } else if boundary.is_end() {
                let name = self.last_token_of(&tokens.lexemes[..boundary.index as usize]);
                self.names.push(name);
            }
        }
        self.last_token = self.last_token_of(&tokens.lexemes);
    }

    fn last_token_of(&self, lexemes: &[Lexeme]) -> Lexeme {
        let is_a_token = |it: &&Lexeme| self.lexer.recognizer.role(it.kind) != Role::Comment;
        *lexemes.iter().rfind(is_a_token).unwrap_or(&self.last_token)
    }

    /// The edits that give the shortest names to the most used.
    pub fn edits(
        self,
        rules: &MangleRules,
        texts: &mut EditTexts,
        draft: &mut Draft,
    ) -> Result<Vec<Edit>> {
        let mut places: IndexMap<&str, Vec<Lexeme>> = IndexMap::new();
        for name in self.names {
            places
                .entry(&draft.source[name.range()])
                .or_default()
                .push(name);
        }
        let is_unsure = |name: &&str| {
            rules
                .scopes
                .unsure
                .as_ref()
                .is_some_and(|it| it.is_match(name))
        };
        if self.is_frozen || places.keys().any(is_unsure) {
            return Ok(Vec::new());
        }
        let prefix = &self.config.prefix;
        let kept: HashSet<&str> = places
            .keys()
            .copied()
            .filter(|name| rules.scopes.matches_keep_names(name))
            .collect();
        places.retain(|name, _| !kept.contains(name));
        places.sort_by_key(|_, places| Reverse(places.len()));

        let recognizer = &self.lexer.recognizer;
        let mut edits = Vec::new();
        let mut tried = 0;
        for places in places.into_values() {
            let is_free = |name: &str| !kept.contains(&*format!("{prefix}{name}"));
            let name =
                prefix.clone() + &rules.alphabet.next_name(&mut tried, self.lexer, is_free)?;
            let kind = recognizer.kind_alone(&name, 0);
            let tokens = texts.name(draft.add_token(&name, kind, recognizer));
            edits.extend(places.iter().map(|place| Edit {
                source: place.start..place.end,
                tokens: tokens.clone(),
                keeps_need: true,
            }));
        }
        Ok(edits)
    }
}
