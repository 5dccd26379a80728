//! Finds the tokens of markup, by the grammar's rules of fixed names.

use std::ops::Range;

use crate::config::{Markup, MinifierConfig};
use crate::error::{Error, Result, quote};
use crate::lexer::grammar::{self, Matcher, NodeId, Program};
use crate::lexer::{Budget, Dfa, Role, TokenKind};
use crate::reader::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkupKind {
    Text,
    Comment,
    /// A declaration or a processing instruction, which is always preserved.
    Other,
    Doctype,
    Cdata,
    /// The opening delimiter and the element's name.
    StartTag,
    EndTag,
    Space,
    AttributeName,
    Equals,
    Value,
    TagEnd,
    SelfClosingTagEnd,
    /// A character in a tag that a parser ignores.
    Stray,
    RawText,
    Invalid,
}

/// Selects the token rules that apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexerMode {
    Content,
    ContentWithCdata,
    Tag,
    Value,
    /// The content of the element with this index in the config's `raw`.
    RawText(usize),
}

impl LexerMode {
    fn index(self) -> usize {
        match self {
            Self::Content => 0,
            Self::ContentWithCdata => 1,
            Self::Tag => 2,
            Self::Value => 3,
            Self::RawText(index) => 4 + index,
        }
    }
}

const CONTENT_RULES: &[(&str, MarkupKind)] = &[
    ("text", MarkupKind::Text),
    ("comment", MarkupKind::Comment),
    ("doctype", MarkupKind::Doctype),
    ("other", MarkupKind::Other),
    ("start_tag", MarkupKind::StartTag),
    ("end_tag", MarkupKind::EndTag),
];
const CDATA_RULES: &[(&str, MarkupKind)] = &[("cdata", MarkupKind::Cdata)];
const TAG_RULES: &[(&str, MarkupKind)] = &[
    ("space", MarkupKind::Space),
    ("tag_end", MarkupKind::TagEnd),
    ("empty_tag_end", MarkupKind::SelfClosingTagEnd),
    ("equals", MarkupKind::Equals),
    ("attribute", MarkupKind::AttributeName),
    ("stray", MarkupKind::Stray),
];
const VALUE_RULES: &[(&str, MarkupKind)] = &[
    ("space", MarkupKind::Space),
    ("tag_end", MarkupKind::TagEnd),
    ("value", MarkupKind::Value),
];

#[derive(Debug)]
struct TokenRule {
    name: String,
    kind: MarkupKind,
    /// The error message of an invalid rule.
    message: String,
}

#[derive(Debug)]
pub struct MarkupLexer {
    program: Program,
    /// Indexed by `TokenKind`, from `TokenKind::FIRST_RULE` on.
    rules: Vec<TokenRule>,
    /// The rules of each `LexerMode`, in order of priority.
    modes: Vec<Vec<(TokenKind, NodeId)>>,
    dfa: Dfa,
}

#[derive(Clone, Debug)]
pub struct MarkupToken {
    pub kind: MarkupKind,
    pub range: Range<usize>,
}

impl MarkupLexer {
    pub fn new(config: &MinifierConfig, markup: &Markup) -> Result<Self> {
        let invalid = config.rules.invalid.keys();
        let invalid: Vec<_> = invalid.map(|name| (&**name, MarkupKind::Invalid)).collect();
        let mut rule_lists = vec![
            [&invalid, CONTENT_RULES].concat(),
            [&invalid, CDATA_RULES, CONTENT_RULES].concat(),
            TAG_RULES.to_vec(),
            VALUE_RULES.to_vec(),
        ];
        let raw_rules = markup.raw.values();
        rule_lists.extend(raw_rules.map(|name| vec![(&**name, MarkupKind::RawText)]));

        let grammar = grammar::load(config)?;
        let mut rules = Vec::new();
        for &(name, kind) in rule_lists.iter().flatten() {
            if !grammar.iter().any(|rule| rule.name == name) {
                let message = format!("the grammar needs a rule {}", quote(name));
                return Err(Error::config(message).at_key(&[&"markup"]));
            }
            rules.push(TokenRule {
                name: name.to_owned(),
                kind,
                message: config.rules.invalid.get(name).cloned().unwrap_or_default(),
            });
        }
        let names: Vec<&str> = rules.iter().map(|rule| &*rule.name).collect();
        let (program, nodes) = grammar::lower(&grammar, &names);
        let mut kinds = (TokenKind::FIRST_RULE.0..).map(TokenKind).zip(nodes);
        let modes: Vec<Vec<_>> = rule_lists
            .iter()
            .map(|list| kinds.by_ref().take(list.len()).collect())
            .collect();
        Ok(Self {
            dfa: Dfa::new(&program, &modes),
            program,
            rules,
            modes,
        })
    }

    /// Returns whether `text` starts with one token of `kind` and of `length` bytes.
    pub fn starts_with_token(
        &self,
        text: &str,
        mode: LexerMode,
        kind: MarkupKind,
        length: usize,
    ) -> bool {
        let token = Cursor::new(self, text, None).next_token(mode);
        matches!(token, Ok(Some(token)) if token.kind == kind && token.range.end == length)
    }
}

pub struct Cursor<'a, 'log> {
    lexer: &'a MarkupLexer,
    pub source: &'a str,
    pub offset: usize,
    budget: Budget,
    /// Receives each token that is consumed.
    log: Option<&'log mut Vec<Token<'a>>>,
}

impl<'a, 'log> Cursor<'a, 'log> {
    pub fn new(
        lexer: &'a MarkupLexer,
        source: &'a str,
        log: Option<&'log mut Vec<Token<'a>>>,
    ) -> Self {
        Self {
            lexer,
            source,
            offset: 0,
            budget: Budget::new(&lexer.program),
            log,
        }
    }

    pub fn logs_tokens(&self) -> bool {
        self.log.is_some()
    }

    /// Returns the longest match without consuming it.
    pub fn peek_token(&mut self, mode: LexerMode) -> Result<Option<MarkupToken>> {
        let offset = self.offset;
        let log = self.log.take();
        let token = self.next_token(mode);
        self.offset = offset;
        self.log = log;
        token
    }

    /// Consumes the longest match, if there is one.
    #[inline(always)]
    pub fn next_token(&mut self, mode: LexerMode) -> Result<Option<MarkupToken>> {
        let start = self.offset;
        let dfa = &self.lexer.dfa;
        let found = dfa.run(dfa.starts[mode.index()], self.source.as_bytes(), start);
        let spent = self.budget.spend(found.reach - start, found.reach);
        spent.map_err(|halt| halt.at(start))?;
        // The DFA treats `SOI` as false.
        let kind = if found.kind == TokenKind::UNKNOWN || start == 0 {
            self.run_matcher(mode)?
        } else {
            self.offset = found.end;
            found.kind
        };
        if self.offset == start {
            return Ok(None);
        }
        let rule = &self.lexer.rules[kind.index() - TokenKind::FIRST_RULE.index()];
        if rule.kind == MarkupKind::Invalid {
            return Err(Error::input(&rule.message).at(start));
        }
        if let Some(log) = &mut self.log {
            log.push(Token {
                name: &rule.name,
                role: if rule.kind == MarkupKind::Comment {
                    Role::Comment
                } else {
                    Role::Token
                },
                text: &self.source[start..self.offset],
                start,
                skipped: "",
            });
        }
        Ok(Some(MarkupToken {
            kind: rule.kind,
            range: start..self.offset,
        }))
    }

    #[cold]
    fn run_matcher(&mut self, mode: LexerMode) -> Result<TokenKind> {
        let start = self.offset;
        let mut matcher = Matcher::new(&self.lexer.program, self.source, &mut self.budget);
        let mut best = TokenKind::NONE;
        for &(kind, node) in &self.lexer.modes[mode.index()] {
            let end = matcher
                .matches(node, start)
                .map_err(|halt| halt.at(start))?;
            if let Some(end) = end.filter(|&end| end > self.offset) {
                self.offset = end;
                best = kind;
            }
        }
        Ok(best)
    }
}
