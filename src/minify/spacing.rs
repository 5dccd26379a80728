//! The stage that adds the fewest spaces that keep every token what it is.
//!
//! A token can be swallowed by a match that spans several later ones: with `>`, `:` and `>>:` reserved,
//! `> > :` needs a space though no pair does. So a token stays *open* for as long as a match from its start
//! still looks at the end of the output, and a space goes before the first token that would change an open
//! one. That is greedy interval stabbing, so it is optimal. Nearly always only the last token is open, and
//! one look-up in [`Joins`] settles it.

use super::draft::{Draft, DraftToken};
use super::gap::{Gap, Gaps};
use super::joins::{Joins, Last};
use super::tail::{Tail, Verdict};
use crate::config::MinifierConfig;
use crate::encoding::Declaration;
use crate::error::{Error, Result, count_line_breaks, quote};
use crate::lexer::{DEAD, Lexeme, Recognizer, Role, State, TokenKind};
use crate::reader::Need;

/// With this many tokens open a space is written anyway, so that the time stays linear.
const OPEN_LIMIT: usize = 1_024;

/// A config's rules for spaces.
#[derive(Debug)]
pub struct SpacingRules {
    joins: Joins,
    keep_apart: Vec<[String; 2]>,
    declaration: Option<Declaration>,
}

impl SpacingRules {
    pub fn new(config: &MinifierConfig, recognizer: &Recognizer) -> Result<Self> {
        let mut undecided = Vec::new();
        for (index, [ending, beginning]) in config.keep_apart.iter().enumerate() {
            if ending.is_empty() || beginning.is_empty() {
                return Err(
                    Error::config("neither text may be empty").at_key(&[&"keep_apart", &index])
                );
            }
            let first = beginning.as_bytes()[0];
            undecided.extend([first.to_ascii_lowercase(), first.to_ascii_uppercase()]);
        }
        Ok(Self {
            joins: Joins::new(recognizer, &undecided),
            keep_apart: config.keep_apart.clone(),
            declaration: Declaration::new(config)?,
        })
    }

    /// Whether an output that starts with `first` could declare an encoding that its source does not.
    fn may_gain_a_declaration(&self, source: &str, first: &str) -> bool {
        self.declaration.as_ref().is_some_and(|declaration| {
            declaration.may_start_with(first) && declaration.find_name(source.as_bytes()).is_none()
        })
    }

    fn keeps_apart(&self, before: &str, after: &str) -> bool {
        let is = |part: Option<&str>, text: &str| {
            part.is_some_and(|part| part.eq_ignore_ascii_case(text))
        };
        self.keep_apart.iter().any(|[ending, beginning]| {
            let end = before.get(before.len().saturating_sub(ending.len())..);
            is(end, ending) && is(after.get(..beginning.len()), beginning)
        })
    }
}

pub struct Spacer<'a> {
    rules: &'a SpacingRules,
    recognizer: &'a Recognizer,
    /// The automaton's state after the last token, or `DEAD` if the next join needs a search.
    state: State,
    /// Whether the last token stands at the very start of the output.
    starts_output: bool,
    tail: Tail<'a>,
    /// The last join at which only one token was open. The gaps from there on may still change.
    checkpoint: Checkpoint,
    /// The tokens from the checkpoint on, if they were still open at the end of the last draft.
    waiting: Vec<DraftToken>,
    /// Those of the latest draft.
    pub gaps: Gaps,
}

#[derive(Clone, Copy, Default)]
struct Checkpoint {
    index: usize,
    last: DraftToken,
    starts_output: bool,
    other_gaps: usize,
}

impl<'a> Spacer<'a> {
    pub fn new(rules: &'a SpacingRules, recognizer: &'a Recognizer) -> Self {
        Self {
            rules,
            recognizer,
            state: DEAD,
            starts_output: true,
            tail: Tail::new(recognizer),
            checkpoint: Checkpoint::default(),
            waiting: Vec::new(),
            gaps: Gaps::default(),
        }
    }

    /// Finds the least gaps that keep the draft's tokens as they are.
    ///
    /// Tokens that are still open at its end get no gap yet. They join the next draft.
    pub fn space(&mut self, draft: &mut Draft) -> Result<()> {
        self.space_all(draft)?;
        if self.tail.open() > 0 {
            let first = self.go_back();
            self.waiting
                .extend((first..draft.lexemes.len()).map(|index| draft.get(index)));
            self.gaps.each.truncate(first);
        }
        Ok(())
    }

    /// Finds the gaps of the last draft, and gives what ends the output.
    pub fn finish(&mut self, draft: &mut Draft) -> Result<&'static str> {
        self.space_all(draft)?;
        let has_open_tokens = self.tail.open() > 0;
        let ending = self.ending(draft);
        if ending.is_ok() || !has_open_tokens {
            return ending;
        }
        let mut gaps = std::mem::take(&mut self.gaps.each);
        self.keep_as_written(draft, &mut gaps)?;
        self.gaps.each = gaps;
        self.ending(draft)
    }

    #[inline(never)]
    fn space_all(&mut self, draft: &mut Draft) -> Result<()> {
        if !self.waiting.is_empty() {
            draft.prepend(self.checkpoint.last, &std::mem::take(&mut self.waiting));
        }
        self.gaps.others.clear();
        let mut gaps = std::mem::take(&mut self.gaps.each);
        gaps.resize(draft.lexemes.len(), Gap::Empty);

        let joins = &self.rules.joins;
        let mut last = Last {
            kind: draft.before(0).lexeme.kind,
            state: self.state,
        };
        let mut index = joins.fill(draft, 0, &mut last, &mut gaps);
        while let Some(lexeme) = draft.lexemes.get(index) {
            last.state = self.search_or_go_back(draft, index, &mut gaps)?;
            last.kind = lexeme.kind;
            index = joins.fill(draft, index + 1, &mut last, &mut gaps);
        }
        self.state = last.state;
        self.gaps.each = gaps;
        Ok(())
    }

    /// Finds the gap at `index`, and gives the state for the next join.
    ///
    /// Where no gap will do, an earlier one was closed too soon. The open tokens then keep the source's gaps.
    #[cold]
    fn search_or_go_back(
        &mut self,
        draft: &Draft,
        index: usize,
        gaps: &mut [Gap],
    ) -> Result<State> {
        if self.tail.open() == 0 {
            self.checkpoint = Checkpoint {
                index,
                last: draft.before(index),
                starts_output: self.starts_output,
                other_gaps: self.gaps.others.len(),
            };
        }
        let token = draft.get(index);
        if let Some(gap) = self.search(draft, index, token.need)? {
            gaps[index] = gap;
            let is_usual = self.tail.open() == 0 && !self.starts_output && gap != Gap::Other;
            return Ok(if is_usual { token.lexeme.state } else { DEAD });
        }
        self.keep_as_written(draft, &mut gaps[..=index])?;
        Ok(DEAD)
    }

    /// Replaces the gaps from the checkpoint on with the source's.
    fn keep_as_written(&mut self, draft: &Draft, gaps: &mut [Gap]) -> Result<()> {
        for index in (self.go_back()..gaps.len()).filter(|&it| draft.needs[it] != Need::Dropped) {
            let Some(gap) = self.search(draft, index, Need::AsWritten)? else {
                let token = draft.get(index);
                let place = format!("before {}", quote(draft.text(&token)));
                return Err(impossible(&place).at(token.lexeme.start as usize));
            };
            gaps[index] = gap;
        }
        Ok(())
    }

    /// Forgets the gaps since the checkpoint, and gives the index of the first.
    fn go_back(&mut self) -> usize {
        self.tail.clear();
        self.state = DEAD;
        self.starts_output = self.checkpoint.starts_output;
        self.gaps.others.truncate(self.checkpoint.other_gaps);
        self.checkpoint.index
    }

    /// Tries each gap that meets a need, the shortest first, by lexing the output.
    fn search(&mut self, draft: &Draft, index: usize, need: Need) -> Result<Option<Gap>> {
        let last = &draft.before(index);
        let token = &draft.get(index);
        let text = draft.text(token);
        self.tail
            .end_with(draft.text(last), &last.lexeme, self.starts_output);
        let candidates = self.gaps_to_try(last, token, need, draft);
        // With lookahead, only a `Risky` gap may be left. Later tokens then show whether it was safe.
        for tolerated in [Verdict::Open, Verdict::Risky] {
            for gap in &candidates {
                let is_safe = self.tail.extend(gap, text, token.lexeme.mode, tolerated);
                if is_safe.map_err(|halt| halt.at(token.lexeme.start as usize))? {
                    // The automaton takes `SOI` to be false.
                    self.starts_output = last.lexeme.kind == TokenKind::NONE && gap.is_empty();
                    return Ok(Some(self.gaps.with_text(gap)));
                }
            }
        }
        Ok(None)
    }

    fn gaps_to_try(
        &self,
        last: &DraftToken,
        token: &DraftToken,
        need: Need,
        draft: &Draft,
    ) -> Vec<String> {
        let as_written = draft.between(last, token);
        let line_breaks = match need {
            Need::LineBreak | Need::SpaceAndLineBreak => "\n".to_owned(),
            Need::AllLineBreaks => "\n".repeat(count_line_breaks(as_written)),
            _ => String::new(),
        };
        let mut gaps = Vec::new();
        if need == Need::NoSpace {
            gaps.push(String::new());
        } else if need != Need::AsWritten {
            if !line_breaks.is_empty()
                || (need == Need::Nothing && self.may_touch(last, token, draft))
            {
                gaps.push(line_breaks.clone());
            }
            gaps.push(format!(" {line_breaks}"));
            if line_breaks.is_empty() && self.recognizer.has_line_break(as_written) {
                gaps.push("\n".to_owned());
            }
            gaps.push(format!("  {line_breaks}"));
        }
        // A comment may part two tokens where white space can't.
        if need == Need::AsWritten || !as_written.trim().is_empty() {
            gaps.push(as_written.to_owned());
        }
        gaps
    }

    fn may_touch(&self, last: &DraftToken, token: &DraftToken, draft: &Draft) -> bool {
        let text = draft.text(token);
        let was_apart = !draft.between(last, token).is_empty();
        match last.lexeme.kind {
            TokenKind::VERBATIM => false,
            TokenKind::NONE if self.rules.may_gain_a_declaration(draft.source, text) => false,
            TokenKind::NONE => {
                !(was_apart && self.recognizer.differs_at_start(text, token.lexeme.mode))
            }
            _ if self.tail.open() >= OPEN_LIMIT => false,
            _ => !(was_apart && self.rules.keeps_apart(draft.text(last), text)),
        }
    }

    /// What ends the output: a line break, which must not change its last tokens either.
    fn ending(&mut self, draft: &Draft) -> Result<&'static str> {
        let token = draft.before(draft.lexemes.len());
        let last = token.lexeme;
        let text = draft.text(&token);
        let offset = last.end as usize;
        // A last comment may take the line break in.
        let is_a_comment = self.recognizer.role(last.kind) == Role::Comment;
        let kind = if is_a_comment {
            TokenKind::NONE
        } else {
            last.kind
        };
        self.tail
            .end_with(text, &Lexeme { kind, ..last }, self.starts_output);

        let endings = if text.ends_with('\n') {
            &["", "\n", " \n"][..]
        } else {
            &["\n", " \n"]
        };
        // Where a line break is a token, and the source ends in none, the output has that one more.
        for must_be_skipped in [true, draft.source.ends_with('\n')] {
            for ending in endings {
                if self
                    .tail
                    .can_end_with(ending, must_be_skipped)
                    .map_err(|halt| halt.at(offset))?
                {
                    return Ok(ending);
                }
            }
        }
        Err(impossible("before the final line break").at(offset))
    }
}

fn impossible(place: &str) -> Error {
    Error::input(format!(
        "no spacing {place} keeps the tokens as they are: the output would be read as other tokens"
    ))
}
