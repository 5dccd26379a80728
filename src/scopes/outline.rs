//! What a parse says of names: the scopes, the declarations, and each mention.
//!
//! A place in the text is the number of the mention that comes next.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;
use regex::Regex;

use super::NONE;
use super::rules::{Declares, ScopeRules};
use crate::config::Seen;
use crate::lexer::{Lexeme, Role};
use crate::reader::{Lexer, Tokens};

/// The scope of what is outside all others.
const FILE: u32 = 0;
/// Code that is not yet minified has more than this, so its mentions are not copied to grow.
const BYTES_PER_MENTION: usize = 12;

#[derive(Default)]
pub struct Outline<'a> {
    pub words: Vec<Word<'a>>,
    /// In the order of their starts.
    pub scopes: Vec<Scope>,
    pub mentions: Vec<Mention>,
    /// In the order of their mentions.
    pub declarations: Vec<Declaration>,
}

pub struct Word<'a> {
    pub text: &'a str,
    /// Whether no variable that is called so is renamed.
    pub is_kept: bool,
    /// Whether the output has it as a name.
    pub stays: bool,
}

pub struct Scope {
    pub parent: u32,
    pub mentions: Range<u32>,
    /// Whether its variables keep their names.
    pub is_frozen: bool,
    pub is_unshadowed: bool,
}

/// A name, where it is declared or used.
pub struct Mention {
    /// The offset of its token.
    pub start: u32,
    /// The number of the rule that matched it.
    pub rule: u16,
    /// The number of its word, until it is resolved. Then that of its variable, or `NONE` if it keeps its name.
    pub(super) refers_to: u32,
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub mention: u32,
    pub word: u32,
    pub scope: u32,
    pub seen_from: u32,
    pub is_public: bool,
    /// Whether the scope may not have the variable after all.
    pub is_doubtful: bool,
}

/// What holds at some place of the parse.
#[derive(Clone, Copy, Default)]
struct Surroundings<'a> {
    scope: u32,
    declares: Option<&'a Declares>,
    is_public: bool,
    /// Whether an annotation is about the next scope of parameters.
    is_annotated: bool,
    /// The length of [`OutlineReader::unseen`] at the start of the declaration.
    first_unseen: usize,
}

/// Makes the outline of a text, a stretch at a time.
pub struct OutlineReader<'a> {
    rules: &'a ScopeRules,
    lexer: &'a Lexer,
    source: &'a str,
    outline: Outline<'a>,
    words_by_text: HashMap<&'a str, u32>,
    /// This is used only by languages that ignore case.
    words_in_any_case: HashMap<String, u32>,
    surroundings: Surroundings<'a>,
    /// What held outside each open match that has changed the surroundings.
    outer_surroundings: Vec<Surroundings<'a>>,
    /// By rule: its open scopes.
    open_scopes: Vec<Vec<u32>>,
    /// The declarations that are seen only once a match that is still open has ended.
    unseen: Vec<usize>,
    /// The last token of the stretches so far.
    last_token: Lexeme,
    /// The last name, with the number of its word.
    last_name: Option<(Lexeme, u32)>,
    /// Whether the next name is a function's, and is to be kept.
    keeps_next_name: bool,
    /// The offsets of the annotations that no match has taken yet.
    annotations: VecDeque<u32>,
    is_a_module: bool,
    keeps_all_names: bool,
}

impl<'a> OutlineReader<'a> {
    pub fn new(rules: &'a ScopeRules, lexer: &'a Lexer, source: &'a str, is_module: bool) -> Self {
        let file = Scope {
            parent: NONE,
            mentions: 0..0,
            is_frozen: false,
            is_unshadowed: false,
        };
        Self {
            rules,
            lexer,
            source,
            outline: Outline {
                scopes: vec![file],
                mentions: Vec::with_capacity(source.len() / BYTES_PER_MENTION),
                ..Outline::default()
            },
            words_by_text: HashMap::default(),
            words_in_any_case: HashMap::default(),
            surroundings: Surroundings {
                scope: FILE,
                ..Surroundings::default()
            },
            outer_surroundings: Vec::new(),
            open_scopes: vec![Vec::new(); rules.effects_by_rule.len()],
            unseen: Vec::new(),
            last_token: Lexeme::default(),
            last_name: None,
            keeps_next_name: false,
            annotations: VecDeque::new(),
            is_a_module: is_module,
            keeps_all_names: false,
        }
    }

    pub fn read(&mut self, tokens: &Tokens) {
        let lexemes = &tokens.lexemes;
        self.read_comments(tokens);
        for boundary in &tokens.boundaries {
            let (before, after) = lexemes.split_at(boundary.index as usize);
            let rule = boundary.rule();
            let Some(effects) = self.rules.effects_by_rule.get(rule) else {
                // It is the start of a rule that is an error.
                continue;
            };
            if effects.is_an_anonymous_function && !boundary.is_end() {
                self.keep_assigned_name(self.last_token_of(before));
            }
            self.keeps_next_name |= effects.is_a_named_function && !boundary.is_end();
            let is_a_name = effects.is_a_binding || effects.is_a_use;
            if is_a_name && boundary.is_end() {
                let token = self.last_token_of(before);
                self.mention(token, rule);
            }
            let changes_surroundings = effects.opens
                || effects.is_public
                || effects.can_be_annotated
                || effects.declares.is_some();
            match boundary.is_end() {
                false if changes_surroundings => self.enter(rule, after),
                true if changes_surroundings => self.leave(rule),
                _ => {}
            }
            if effects.freezes {
                self.freeze();
            }
            self.is_a_module |= effects.makes_a_module;
        }
        self.last_token = self.last_token_of(lexemes);
    }

    fn read_comments(&mut self, tokens: &Tokens) {
        for &index in &tokens.comments {
            let comment = tokens.lexemes[index];
            let text = &self.source[comment.range()];
            self.keeps_all_names |= matches(&self.rules.unsure, text);
            if matches(&self.rules.annotation, text) {
                self.annotations.push_back(comment.start);
            }
        }
    }

    /// Takes the annotations that come before the first token of `lexemes`, and says whether there are any.
    fn take_annotations(&mut self, lexemes: &[Lexeme]) -> bool {
        if self.annotations.is_empty() {
            return false;
        }
        let first = lexemes.iter().find(|lexeme| !self.is_a_comment(lexeme));
        let start = first.map_or(u32::MAX, |token| token.start);
        let count = self.annotations.partition_point(|&offset| offset < start);
        self.annotations.drain(..count);
        count > 0
    }

    /// Keeps the last name, if the function that follows the token `last` is assigned to it.
    fn keep_assigned_name(&mut self, last: Lexeme) {
        // Only the first function after a name can be assigned to it, so the text between is scanned once.
        if let Some((name, word)) = self.last_name.take() {
            let between = &self.source[name.end as usize..last.end as usize];
            self.outline.words[word as usize].is_kept |= matches(&self.rules.assignment, between);
        }
    }

    fn is_a_comment(&self, lexeme: &Lexeme) -> bool {
        self.lexer.recognizer.role(lexeme.kind) == Role::Comment
    }

    fn last_token_of(&self, lexemes: &[Lexeme]) -> Lexeme {
        let last = lexemes.iter().rfind(|lexeme| !self.is_a_comment(lexeme));
        last.copied().unwrap_or(self.last_token)
    }

    fn place(&self) -> u32 {
        self.outline.mentions.len() as u32
    }

    /// Starts a match of a rule, whose lexemes are the first of `lexemes`.
    fn enter(&mut self, rule: usize, lexemes: &[Lexeme]) {
        let effects = &self.rules.effects_by_rule[rule];
        self.outer_surroundings.push(self.surroundings);
        if effects.can_be_annotated && self.take_annotations(lexemes) {
            self.surroundings.is_annotated = true;
        }
        if effects.opens {
            let scope = self.outline.scopes.len() as u32;
            self.outline.scopes.push(Scope {
                parent: self.surroundings.scope,
                mentions: self.place()..self.place(),
                is_frozen: false,
                is_unshadowed: effects.is_unshadowed,
            });
            self.open_scopes[rule].push(scope);
            self.surroundings.scope = scope;
            self.surroundings.declares = None;
            self.surroundings.is_public = false;
            if effects.is_unshadowed {
                self.surroundings.is_public = std::mem::take(&mut self.surroundings.is_annotated);
            }
        }
        self.surroundings.declares = effects.declares.as_ref().or(self.surroundings.declares);
        self.surroundings.is_public |= effects.is_public;
        self.surroundings.first_unseen = self.unseen.len();
    }

    fn leave(&mut self, rule: usize) {
        let effects = &self.rules.effects_by_rule[rule];
        let place = self.place();
        if effects.declares.is_some() {
            for declaration in self.unseen.drain(self.surroundings.first_unseen..) {
                self.outline.declarations[declaration].seen_from = place;
            }
        }
        if effects.opens {
            self.outline.scopes[self.surroundings.scope as usize]
                .mentions
                .end = place;
            self.open_scopes[rule].pop();
        }
        self.surroundings = self
            .outer_surroundings
            .pop()
            .expect("a match starts before it ends");
    }

    fn freeze(&mut self) {
        let mut number = self.surroundings.scope;
        while let Some(scope) = self.outline.scopes.get_mut(number as usize)
            && !scope.is_frozen
        {
            scope.is_frozen = true;
            number = scope.parent;
        }
    }

    fn mention(&mut self, token: Lexeme, rule: usize) {
        // Where one rule for names is inside another, the inner one counts.
        if self
            .outline
            .mentions
            .last()
            .is_some_and(|last| last.start == token.start)
        {
            return;
        }
        let word = match self.words_by_text.get(&self.source[token.range()]) {
            Some(&word) => word,
            None => self.add_word(token),
        };
        if self.rules.effects_by_rule[rule].is_a_binding {
            self.declare(word);
        }
        let is_a_function = std::mem::take(&mut self.keeps_next_name);
        self.outline.words[word as usize].is_kept |= is_a_function || token.kind != self.rules.kind;
        self.last_name = Some((token, word));
        self.outline.mentions.push(Mention {
            start: token.start,
            rule: rule as u16,
            refers_to: word,
        });
    }

    fn add_word(&mut self, token: Lexeme) -> u32 {
        let rules = self.rules;
        let text = &self.source[token.range()];
        let words = &mut self.outline.words;
        let mut number = words.len() as u32;
        if self.lexer.config.ignore_case {
            number = *self
                .words_in_any_case
                .entry(text.to_lowercase())
                .or_insert(number);
        }
        if number as usize == words.len() {
            words.push(Word {
                text,
                is_kept: false,
                stays: false,
            });
        }
        words[number as usize].is_kept |=
            rules.keeps(text, self.lexer) || rules.matches_keep_names(text);
        self.keeps_all_names |= matches(&rules.unsure, text);
        self.words_by_text.insert(text, number);
        number
    }

    /// Declares the mention that comes next.
    fn declare(&mut self, word: u32) {
        let mut declaration = Declaration {
            mention: self.place(),
            word,
            scope: self.surroundings.scope,
            seen_from: 0,
            is_public: self.surroundings.is_public,
            is_doubtful: false,
        };
        let Some(declares) = self.surroundings.declares else {
            return self.outline.declarations.push(declaration);
        };
        if let Some(rules) = &declares.scopes {
            declaration.scope = self.nearest_scope(rules);
        }
        let wider_scope = declares
            .maybe_in
            .as_ref()
            .map(|rules| self.nearest_scope(rules));
        self.add_declaration(declaration, declares.seen);
        if let Some(scope) = wider_scope.filter(|&scope| scope != declaration.scope) {
            self.add_declaration(
                Declaration {
                    scope,
                    is_doubtful: true,
                    ..declaration
                },
                declares.seen,
            );
        }
    }

    fn add_declaration(&mut self, mut declaration: Declaration, seen: Seen) {
        match seen {
            Seen::Everywhere => {}
            Seen::AtOnce => declaration.seen_from = declaration.mention,
            Seen::After => self.unseen.push(self.outline.declarations.len()),
        }
        self.outline.declarations.push(declaration);
    }

    fn nearest_scope(&self, rules: &[usize]) -> u32 {
        let innermost = rules
            .iter()
            .filter_map(|&rule| self.open_scopes[rule].last());
        innermost.copied().max().unwrap_or(FILE)
    }

    pub(super) fn finish(mut self) -> Outline<'a> {
        let end = self.place();
        let file = &mut self.outline.scopes[FILE as usize];
        file.mentions.end = end;
        file.is_frozen |= !self.is_a_module;
        for word in &mut self.outline.words {
            word.is_kept |= self.keeps_all_names;
        }
        self.outline
    }
}

fn matches(regex: &Option<Regex>, text: &str) -> bool {
    regex.as_ref().is_some_and(|regex| regex.is_match(text))
}
