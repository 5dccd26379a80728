//! The needs that a config lists, on top of a parse's own: dropped rules, verbatim rules and line breaks.

use std::ops::Range;

use super::stream::{Need, Tokens};
use crate::config::MinifierConfig;
use crate::error::Result;
use crate::lexer::{Recognizer, Role, TokenKind};

#[derive(Debug)]
pub struct NeedRules {
    /// By the number of a reported rule: what the tokens of its matches need. It ends with the last that has a need.
    by_rule: Vec<Need>,
    /// By kind of token, if any line break is listed or any text can be ambiguous.
    line_breaks: Option<Vec<Sides>>,
}

/// On which sides of a token a line break may matter. It does if the tokens on both its sides say so.
#[derive(Clone, Copy, Debug, Default)]
struct Sides {
    after: bool,
    before: bool,
}

impl NeedRules {
    pub fn new(config: &MinifierConfig, recognizer: &Recognizer) -> Result<Self> {
        let mut by_rule = Vec::new();
        if let Some(syntax) = &config.syntax {
            by_rule.extend(config.reported_rules().into_iter().map_while(|rule| {
                let is_in = |list: &[String]| list.iter().any(|name| name == rule);
                let dropped = is_in(&syntax.drop).then_some(Need::Dropped);
                dropped.or(is_in(&syntax.verbatim).then_some(Need::AsWritten))
            }));
        }

        let rules = &recognizer.rules;
        let mut sides = vec![Sides::default(); rules.kinds().len()];
        let listed = config.listed_line_breaks();
        if let Some(breaks) = listed {
            let all = ["ANY".to_owned()];
            let select = |names: &Option<Vec<String>>, key: &str| {
                rules.select(names.as_deref().unwrap_or(&all), &[&"line_breaks", &key])
            };
            for kind in select(&breaks.after, "after")? {
                sides[kind.index()].after = true;
            }
            for kind in select(&breaks.before, "before")? {
                sides[kind.index()].before = true;
            }
        }
        let can_be_ambiguous = config.syntax.is_none() && !config.contexts.is_empty();
        Ok(Self {
            by_rule,
            line_breaks: (listed.is_some() || can_be_ambiguous).then_some(sides),
        })
    }
}

/// Adds the listed needs to the tokens of one text.
pub struct NeedAdder<'a> {
    rules: &'a NeedRules,
    recognizer: &'a Recognizer,
    text: &'a str,
    /// How many matches of each sort of rule have started and not ended.
    open_dropped: usize,
    open_verbatim: usize,
    /// The end of the last token, if that stays and is in the open verbatim match.
    verbatim_end: Option<usize>,
    /// The whitespace that the syntax tested before the dropped tokens since the last retained token.
    carried: Need,
    /// The kind and the end of the last token that stays.
    last_kind: TokenKind,
    last_end: usize,
}

impl<'a> NeedAdder<'a> {
    pub fn new(rules: &'a NeedRules, recognizer: &'a Recognizer, text: &'a str) -> Self {
        Self {
            rules,
            recognizer,
            text,
            open_dropped: 0,
            open_verbatim: 0,
            verbatim_end: None,
            carried: Need::Nothing,
            last_kind: TokenKind::NONE,
            last_end: 0,
        }
    }

    #[inline(never)]
    pub fn add(&mut self, tokens: &mut Tokens) {
        let mut start = 0;
        for number in 0..tokens.boundaries.len() {
            let boundary = tokens.boundaries[number];
            let Some(&need) = self.rules.by_rule.get(boundary.rule()) else {
                continue;
            };
            self.add_for_open_matches(start..boundary.index as usize, tokens);
            start = boundary.index as usize;
            let open = match need {
                Need::Dropped => &mut self.open_dropped,
                _ => &mut self.open_verbatim,
            };
            *open = if boundary.is_end() {
                *open - 1
            } else {
                *open + 1
            };
            if self.open_verbatim == 0 {
                self.verbatim_end = None;
            }
        }
        self.add_for_open_matches(start..tokens.lexemes.len(), tokens);
        if let Some(sides) = &self.rules.line_breaks {
            self.add_line_breaks(sides, tokens);
        }
    }

    fn add_for_open_matches(&mut self, indices: Range<usize>, tokens: &mut Tokens) {
        if self.open_dropped == 0 && self.carried != Need::Nothing {
            self.apply_carried_need(indices.clone(), tokens);
        }
        if self.open_dropped + self.open_verbatim == 0 {
            return;
        }
        for index in indices {
            let token = tokens.lexemes[index];
            if self.recognizer.role(token.kind) == Role::Comment {
                continue;
            }
            if self.open_dropped > 0 {
                let need = std::mem::replace(&mut tokens.needs[index], Need::Dropped);
                if need != Need::NoSpace {
                    self.carried = self.carried.and(need);
                }
                self.verbatim_end = None;
            } else if let Some(end) = self.verbatim_end.replace(token.end as usize) {
                // Spacing is far quicker with the first two.
                tokens.needs[index] = match &self.text[end..token.start as usize] {
                    "" => Need::NoSpace,
                    " " => Need::Space,
                    _ => Need::AsWritten,
                };
            }
        }
    }

    /// Adds the carried need to the first token at `indices`, if there is one.
    fn apply_carried_need(&mut self, mut indices: Range<usize>, tokens: &mut Tokens) {
        let is_token =
            |&index: &usize| self.recognizer.role(tokens.lexemes[index].kind) != Role::Comment;
        if let Some(index) = indices.find(is_token) {
            let carried = std::mem::take(&mut self.carried);
            tokens.needs[index] = match tokens.needs[index] {
                Need::NoSpace => carried,
                need => need.and(carried),
            };
        }
    }

    fn add_line_breaks(&mut self, sides: &[Sides], tokens: &mut Tokens) {
        for (token, need) in tokens.lexemes.iter().zip(&mut tokens.needs) {
            if *need == Need::Dropped || self.recognizer.role(token.kind) == Role::Comment {
                continue;
            }
            let last = self.last_kind;
            let is_listed = sides[last.index()].after & sides[token.kind.index()].before;
            let is_beside_ambiguity = (last == TokenKind::VERBATIM)
                | (token.kind == TokenKind::VERBATIM) & (last != TokenKind::NONE);
            let gap = self.last_end..token.start as usize;
            if (is_listed | is_beside_ambiguity) && self.recognizer.has_line_break(&self.text[gap])
            {
                *need = need.and(Need::LineBreak);
            }
            self.last_kind = token.kind;
            self.last_end = token.end as usize;
        }
    }
}
