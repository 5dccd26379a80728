//! Finds the observers in a stylesheet.
//!
//! This reads the language's tokens without its syntax. A browser applies the valid rules of a stylesheet that has
//! errors, and a string in a script may hold only a fragment of one.

use std::ops::Range;

use regex::Regex;

use super::Observers;
use super::selectors::{SelectorToken, normalize_name};
use crate::config::{Analysis, compile_optional};
use crate::error::Result;
use crate::lexer::{Recognizer, Role};

#[derive(Debug)]
pub struct StylesheetRules {
    config: Analysis,
    whitespace_declaration: Option<Regex>,
    structural_selector: Option<Regex>,
}

impl StylesheetRules {
    /// Returns `None` if `config` does not describe a stylesheet language.
    pub fn new(config: &Analysis) -> Result<Option<Self>> {
        if config.whitespace_declaration.is_none() && config.structural_selector.is_none() {
            return Ok(None);
        }
        let compile = |pattern: &Option<String>, key: &str| {
            compile_optional(pattern.as_deref(), &[&"analysis", &key])
        };
        Ok(Some(Self {
            config: config.clone(),
            whitespace_declaration: compile(
                &config.whitespace_declaration,
                "whitespace_declaration",
            )?,
            structural_selector: compile(&config.structural_selector, "structural_selector")?,
        }))
    }

    pub fn collect(&self, recognizer: &Recognizer, source: &str, observers: &mut Observers) {
        let mut scanner = RuleScanner {
            rules: self,
            observers,
            tokens: Vec::new(),
            blocks: Vec::new(),
            statement_text: String::new(),
        };
        if scanner.scan(recognizer, source).is_err() {
            // The lexer's step limit was reached, so any rule may follow.
            observers.whitespace_selectors.is_universal = true;
            observers.has_structural_selector = true;
            observers.collect_attribute_selectors(source);
        }
    }
}

struct Block {
    /// The indices of the tokens before its `{`.
    prelude: Range<usize>,
    /// The index in `blocks` of the innermost style rule, which may be this block.
    style_rule: Option<usize>,
    /// Whether its selectors are already in the index.
    is_indexed: bool,
}

struct RuleScanner<'a> {
    rules: &'a StylesheetRules,
    observers: &'a mut Observers,
    /// The preludes of the open blocks, followed by the current statement.
    tokens: Vec<SelectorToken<'a>>,
    blocks: Vec<Block>,
    /// The current statement, decoded and in lowercase, with no whitespace and no comments.
    statement_text: String,
}

impl<'a> RuleScanner<'a> {
    fn scan(&mut self, recognizer: &Recognizer, source: &'a str) -> Result<()> {
        let mut budget = recognizer.budget();
        let mut offset = 0;
        let mut has_leading_whitespace = false;
        while let Some(first) = source[offset..].chars().next() {
            let token = recognizer.next_token(source, offset, 0, &mut budget)?;
            let end = token.end.max(offset + first.len_utf8());
            let text = &source[offset..end];
            let role = recognizer.role(token.kind);
            if role.is_skipped() || role == Role::Comment {
                has_leading_whitespace |= first.is_whitespace();
            } else {
                self.push_token(SelectorToken {
                    text,
                    has_leading_whitespace,
                });
                has_leading_whitespace = false;
            }
            offset = end;
        }
        self.end_statement();
        Ok(())
    }

    fn push_token(&mut self, token: SelectorToken<'a>) {
        match token.text {
            "{" => self.open_block(),
            ";" => self.end_statement(),
            "}" => {
                self.end_statement();
                let block = self.blocks.pop();
                self.tokens
                    .truncate(block.map_or(0, |block| block.prelude.start));
            }
            text => {
                let previous = self.tokens.last().map_or("", |previous| previous.text);
                let mut functions = self.rules.config.attribute_functions.iter();
                if functions.any(|name| name.eq_ignore_ascii_case(previous)) {
                    let name = normalize_name(text);
                    self.observers.compared_attributes.insert(name);
                }
                self.statement_text.push_str(&normalize_name(text));
                self.tokens.push(token);
            }
        }
    }

    fn statement_start(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.prelude.end)
    }

    fn statement_matches(&self, regex: &Option<Regex>) -> bool {
        let regex = regex.as_ref();
        regex.is_some_and(|regex| regex.is_match(&self.statement_text))
    }

    fn is_at_rule(&self) -> bool {
        self.statement_text.starts_with('@')
    }

    /// Inspects the current statement as a selector list or an at-rule.
    fn inspect_prelude(&mut self) {
        if self.statement_matches(&self.rules.structural_selector) {
            self.observers.has_structural_selector = true;
        }
        self.observers
            .collect_attribute_selectors(&self.statement_text);
    }

    fn open_block(&mut self) {
        self.inspect_prelude();
        let prelude = self.statement_start()..self.tokens.len();
        // In a template, `white-space: {{ mode }}` looks like the start of a nested rule.
        self.statement_text.push('{');
        self.inspect_declaration();
        let style_rule = if self.is_at_rule() || prelude.is_empty() {
            self.blocks.last().and_then(|parent| parent.style_rule)
        } else {
            Some(self.blocks.len())
        };
        self.blocks.push(Block {
            prelude,
            style_rule,
            is_indexed: false,
        });
        self.statement_text.clear();
    }

    fn end_statement(&mut self) {
        if self.is_at_rule() {
            self.inspect_prelude();
        }
        self.inspect_declaration();
        self.tokens.truncate(self.statement_start());
        self.statement_text.clear();
    }

    /// If the current statement renders whitespace, indexes the selectors that it applies to.
    fn inspect_declaration(&mut self) {
        if !self.statement_matches(&self.rules.whitespace_declaration) {
            return;
        }
        let index = &mut self.observers.whitespace_selectors;
        let mut style_rule = self.blocks.last().and_then(|block| block.style_rule);
        while let Some(depth) = style_rule.filter(|&depth| !self.blocks[depth].is_indexed) {
            self.blocks[depth].is_indexed = true;
            let prelude = &self.tokens[self.blocks[depth].prelude.clone()];
            let unkeyed = index.insert_list(prelude, &self.rules.config);
            let parent = self.blocks[..depth].last();
            let parent_rule = parent.and_then(|parent| parent.style_rule);
            index.is_universal |=
                unkeyed.has_sibling || (unkeyed.has_descendant && parent_rule.is_none());
            style_rule = parent_rule.filter(|_| unkeyed.has_descendant);
        }
    }
}
