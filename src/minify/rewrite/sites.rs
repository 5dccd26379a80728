//! The places where a rewrite may apply, by the shape of the parse and by the tokens on each side.

use std::ops::Range;

use super::rules::{Action, RewriteRules};
use crate::lexer::{Role, TokenKind};
use crate::minify::draft::Draft;
use crate::reader::{Boundary, Lexer, Need};

/// The most tokens of a match whose text is looked at. This keeps the time linear where matches nest.
pub const TEXT_LIMIT: usize = 256;

/// A token that stays.
#[derive(Clone, Copy)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    pub kind: TokenKind,
    /// Whether a comment that stays comes between it and the token before.
    pub follows_a_comment: bool,
}

/// A match of a rewrite's rule. Its ranges are of tokens.
pub struct Site {
    pub rewrite: u32,
    pub tokens: Range<u32>,
    pub shape: Shape,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Plain,
    /// The last token stands for a separator.
    Unseparated,
    /// It follows another match, which ends this many tokens before it.
    Joinable {
        distance: u8,
    },
}

#[derive(Clone)]
struct OpenMatch {
    start: u32,
    /// The last match of the same rule before it.
    previous: Option<Range<u32>>,
}

pub struct SiteFinder<'a> {
    pub(super) rules: &'a RewriteRules,
    pub(super) lexer: &'a Lexer,
    pub(super) source: &'a str,
    pub(super) tokens: Vec<Token>,
    /// In the order in which they end.
    pub(super) sites: Vec<Site>,
    /// By rewrite.
    pub(super) is_vetoed: Vec<bool>,
    /// By reported rule: its matches that have not ended, and the last that has.
    open: Vec<Vec<OpenMatch>>,
    last_match: Vec<Option<Range<u32>>>,
    follows_a_comment: bool,
    /// The sites that end with the last token. The next one says whether they stay.
    newest_sites: Vec<Site>,
}

impl<'a> SiteFinder<'a> {
    pub fn new(rules: &'a RewriteRules, lexer: &'a Lexer, source: &'a str) -> Self {
        const BYTES_PER_TOKEN: usize = 5;
        Self {
            rules,
            lexer,
            source,
            tokens: Vec::with_capacity(source.len() / BYTES_PER_TOKEN),
            sites: Vec::new(),
            is_vetoed: vec![false; rules.all.len()],
            open: vec![Vec::new(); rules.by_rule.len()],
            last_match: vec![None; rules.by_rule.len()],
            follows_a_comment: false,
            newest_sites: Vec::new(),
        }
    }

    /// Reads a stretch, of which the draft knows which tokens and comments stay.
    #[inline(never)]
    pub fn read(&mut self, draft: &Draft, boundaries: &[Boundary]) {
        let mut next = 0;
        for &boundary in boundaries {
            let rule = boundary.rule();
            if self.rules.is_watched.get(rule) != Some(&true) {
                continue;
            }
            self.add_tokens(next..boundary.index as usize, draft);
            next = boundary.index as usize;
            if boundary.is_end() {
                self.end_match(rule);
            } else {
                self.open[rule].push(OpenMatch {
                    start: self.tokens.len() as u32,
                    previous: self.last_match[rule].clone(),
                });
            }
        }
        self.add_tokens(next..draft.lexemes.len(), draft);
    }

    #[inline]
    fn add_tokens(&mut self, indices: Range<usize>, draft: &Draft) {
        for (lexeme, &need) in draft.lexemes[indices.clone()]
            .iter()
            .zip(&draft.needs[indices])
        {
            if need == Need::Dropped {
                continue;
            }
            if self.lexer.recognizer.role(lexeme.kind) == Role::Comment {
                self.follows_a_comment = true;
                continue;
            }
            if !self.newest_sites.is_empty() {
                self.keep_sites_before(lexeme.kind, &self.source[lexeme.range()]);
            }
            let index = self.tokens.len() as u32;
            self.tokens.push(Token {
                start: lexeme.start,
                end: lexeme.end,
                kind: lexeme.kind,
                follows_a_comment: std::mem::take(&mut self.follows_a_comment),
            });
            let rewrites = &self.rules.by_kind[lexeme.kind.index()];
            if !rewrites.is_empty() {
                self.add_token_sites(rewrites, index);
            }
        }
    }

    /// Each rewrite works on the result of the last, so none is needed before the first that fits the token's own text.
    fn add_token_sites(&mut self, rewrites: &[usize], index: u32) {
        let text = self.text(index);
        let fits = |&rewrite: &usize| {
            self.rules.all[rewrite]
                .matches
                .as_ref()
                .is_none_or(|it| it.is_match(text))
        };
        for &rewrite in &rewrites[rewrites.iter().position(fits).unwrap_or(rewrites.len())..] {
            self.add_site(rewrite, index..index + 1, Shape::Plain);
        }
    }

    /// Keeps those of the newest sites that may stand before this token.
    pub(super) fn keep_sites_before(&mut self, kind: TokenKind, text: &str) {
        for site in self.newest_sites.drain(..) {
            if self.rules.all[site.rewrite as usize]
                .before
                .allow(kind, text)
            {
                self.sites.push(site);
            }
        }
    }

    fn end_match(&mut self, rule: usize) {
        let open = self.open[rule].pop().expect("each match starts first");
        let tokens = open.start..self.tokens.len() as u32;
        for &rewrite in &self.rules.by_rule[rule] {
            if let Some(shape) = self.shape(rewrite, &tokens, &open) {
                self.add_site(rewrite, tokens.clone(), shape);
            }
        }
        for veto in &self.rules.vetoes[rule] {
            let first = if tokens.is_empty() {
                ""
            } else {
                self.text(tokens.start)
            };
            self.is_vetoed[veto.rewrite] |=
                veto.matches.as_ref().is_none_or(|it| it.is_match(first));
        }
        self.last_match[rule] = Some(tokens);
    }

    /// The shape of a match that has just ended, if it is one that the rewrite is for.
    fn shape(&self, rewrite: usize, tokens: &Range<u32>, open: &OpenMatch) -> Option<Shape> {
        match &self.rules.all[rewrite].action {
            Action::ReplaceWhole(_) if tokens.is_empty() => Some(Shape::Plain),
            _ if tokens.is_empty() => None,
            Action::Replace(..) | Action::ReplaceWhole(_) => {
                (tokens.len() <= TEXT_LIMIT).then_some(Shape::Plain)
            }
            Action::Unwrap { inner, unseparated } => {
                let between = tokens.start + 1..tokens.end - 1;
                let is_all_between =
                    |&rule: &usize| self.last_match[rule].as_ref() == Some(&between);
                if between.is_empty() || !inner.iter().any(is_all_between) {
                    return None;
                }
                let last_end =
                    unseparated.and_then(|rule| Some(self.last_match[rule].as_ref()?.end));
                Some(if last_end == Some(between.end) {
                    Shape::Unseparated
                } else {
                    Shape::Plain
                })
            }
            Action::Join(_) => {
                let previous = open.previous.as_ref().filter(|it| !it.is_empty())?;
                let distance = tokens.start - previous.end;
                let starts_alike =
                    distance <= 1 && self.text(previous.start) == self.text(tokens.start);
                starts_alike.then_some(Shape::Joinable {
                    distance: distance as u8,
                })
            }
        }
    }

    #[inline]
    fn add_site(&mut self, rewrite: usize, tokens: Range<u32>, shape: Shape) {
        let rules = &self.rules.all[rewrite];
        let is_open = |&rule: &usize| !self.open[rule].is_empty();
        let is_inside = rules.inside.is_empty() || rules.inside.iter().any(is_open);
        let follows_a_fit_token = || match tokens.start.checked_sub(1) {
            Some(index) => rules
                .after
                .allow(self.tokens[index as usize].kind, self.text(index)),
            None => rules.after.allow(TokenKind::NONE, ""),
        };
        if is_inside && !rules.outside.iter().any(is_open) && follows_a_fit_token() {
            let rewrite = rewrite as u32;
            self.newest_sites.push(Site {
                rewrite,
                tokens,
                shape,
            });
        }
    }

    #[inline]
    pub(super) fn text(&self, index: u32) -> &'a str {
        let token = self.tokens[index as usize];
        &self.source[token.start as usize..token.end as usize]
    }
}
