//! The tokens that the parser reads, and the notes that it takes on them.
//!
//! Tokens are read ahead with no context, in bulk from speculations where there are some. When a guided rule
//! matches, all that was read from there on is thrown away.

use std::ops::Range;

use super::rules::GapTest;
use super::terminal::{END, Terminal, UNREAD};
use super::terminals::Terminals;
use crate::error::Result;
use crate::lexer::{Budget, Lexeme, Recognizer, Role, Speculation, TokenKind};
use crate::reader::context::ContextLists;
use crate::reader::stream::{Boundary, Need, Tokens};

/// How many speculations are taken at a time. A guided token wastes about half as many.
const BULK: usize = 256;

/// The speculations for a stretch, each with its terminal.
#[derive(Clone, Copy, Default)]
pub struct Ahead<'a> {
    pub speculations: &'a [Speculation],
    pub terminals: &'a [Terminal],
}

/// The last token before some place, and what the comments since then have had between them.
#[derive(Clone, Copy, Default)]
struct Preceding {
    token: TokenKind,
    /// The end of the last token or comment.
    end: usize,
    has_line_break: bool,
    has_space: bool,
}

/// What the answer to a question needs of the gap before the token at `offset`.
#[derive(Clone, Copy, PartialEq)]
struct Answer {
    offset: u32,
    /// The token's index, unless it has been read anew since.
    index: u32,
    need: Need,
}

pub struct Buffer<'a> {
    pub recognizer: &'a Recognizer,
    pub context_lists: &'a ContextLists,
    classifier: &'a Terminals,
    pub text: &'a str,
    /// The lexemes since the last hand-over. Those before `index` have been taken.
    pub lexemes: Vec<Lexeme>,
    pub index: usize,
    /// Each one's terminal, and then `UNREAD`. Nothing from the first `UNREAD` on counts.
    pub terminals: Vec<Terminal>,
    pub boundaries: Vec<Boundary>,
    answers: Vec<Answer>,
    /// How many comments the last hand-over left at the start.
    held_comments: usize,
    /// The indices of the guided tokens.
    guided: Vec<usize>,
    /// The texts that guided rules have been tried on. Their gaps decided those tries, and so must stay.
    tried_texts: Vec<Range<usize>>,
    /// What precedes the first lexeme, and a later one that was asked about.
    first_preceding: Preceding,
    known_preceding: (usize, Preceding),
    /// Where the search for the next speculation starts.
    hint: usize,
    budget: Budget,
}

impl<'a> Buffer<'a> {
    pub fn new(
        recognizer: &'a Recognizer,
        context_lists: &'a ContextLists,
        classifier: &'a Terminals,
        text: &'a str,
    ) -> Self {
        Self {
            recognizer,
            context_lists,
            classifier,
            text,
            lexemes: Vec::new(),
            index: 0,
            terminals: vec![UNREAD],
            boundaries: Vec::new(),
            answers: Vec::new(),
            held_comments: 0,
            guided: Vec::new(),
            tried_texts: Vec::new(),
            first_preceding: Preceding::default(),
            known_preceding: (0, Preceding::default()),
            hint: 0,
            budget: recognizer.budget(),
        }
    }

    /// The end of the lexeme before the one at `index`.
    #[inline]
    pub fn end_before(&self, index: usize) -> usize {
        index
            .checked_sub(1)
            .map_or(self.first_preceding.end, |last| {
                self.lexemes[last].end as usize
            })
    }

    /// The terminal of the next token. The comments before it are taken.
    #[inline]
    pub fn terminal(&mut self, ahead: Ahead) -> Result<Terminal> {
        loop {
            match self.terminals[self.index] {
                UNREAD => self.read(self.index, ahead)?,
                comment if self.classifier.is_a_comment(comment) => self.index += 1,
                terminal => return Ok(terminal),
            }
        }
    }

    /// The valid lexemes that have been read, up to an offset.
    pub fn read_before(&self, offset: usize) -> impl Iterator<Item = Lexeme> {
        let read = self.lexemes.iter().zip(&self.terminals);
        read.map_while(move |(&lexeme, &terminal)| {
            let is_valid = terminal != UNREAD && self.recognizer.role(lexeme.kind) != Role::Invalid;
            (is_valid && lexeme.start < lexeme.end && lexeme.end as usize <= offset)
                .then_some(lexeme)
        })
    }

    fn truncate(&mut self, index: usize) {
        self.lexemes.truncate(index);
        self.terminals.truncate(index);
        if self.known_preceding.0 > index {
            self.known_preceding = (0, self.first_preceding);
        }
    }

    fn push(&mut self, lexeme: Lexeme, terminal: Terminal) {
        self.lexemes.push(lexeme);
        self.terminals.extend([terminal, UNREAD]);
    }

    /// Reads the lexeme at `index`, and perhaps more.
    pub fn read(&mut self, index: usize, ahead: Ahead) -> Result<()> {
        self.truncate(index);
        let at = self.end_before(index);
        if let Some(first) = self.seek_speculation(at, ahead) {
            let bulk = first..ahead.speculations.len().min(first + BULK);
            self.hint = bulk.end;
            self.lexemes
                .extend_from_slice(&ahead.speculations[bulk.clone()]);
            self.terminals.extend_from_slice(&ahead.terminals[bulk]);
            self.terminals.push(UNREAD);
            return Ok(());
        }
        let lexeme = self.lex(index, at)?;
        self.push(lexeme, self.classifier.of(&lexeme, self.text));
        Ok(())
    }

    /// The index of the speculation that follows on from `at`, if there is one and it holds.
    fn seek_speculation(&mut self, at: usize, ahead: Ahead) -> Option<usize> {
        let is_behind = |speculation: &Speculation| speculation.end as usize <= at;
        let (passed, coming) = ahead.speculations.split_at(self.hint);
        self.hint = match passed.last() {
            Some(last) if !is_behind(last) => passed.partition_point(is_behind),
            _ => passed.len() + coming.iter().take_while(|it| is_behind(it)).count(),
        };
        let is_in_step = ahead.speculations[self.hint.checked_sub(1)?].end as usize == at;
        (is_in_step && *ahead.terminals.get(self.hint)? != UNREAD).then_some(self.hint)
    }

    /// Lexes the lexeme at `index`, from `at` on.
    fn lex(&mut self, index: usize, mut at: usize) -> Result<Lexeme> {
        let recognizer = self.recognizer;
        while let Some(&byte) = self.text.as_bytes().get(at) {
            let mut mode = recognizer.narrow(recognizer.modes.unguided, byte);
            if mode != 0 {
                let preceding = self.preceding(index).up_to(at, self);
                let effect = self.context_lists.effect(preceding.token);
                mode &= if preceding.has_line_break {
                    effect.maybe_past_break
                } else {
                    effect.maybe
                };
            }
            let found = recognizer.next_token(self.text, at, mode, &mut self.budget)?;
            if recognizer.role(found.kind) != Role::Blank {
                return Ok(Lexeme::new(at, found, mode));
            }
            at = found.end;
        }
        Ok(Lexeme::end_of(self.text))
    }

    /// Takes a token of a guided rule in place of the next one, if the rule matches there.
    pub fn take_guided(&mut self, kind: TokenKind) -> Result<bool> {
        let start = self.lexemes[self.index].start as usize;
        if start == self.text.len() {
            return Ok(false);
        }
        let found = self
            .recognizer
            .only(kind, self.text, start, &mut self.budget)
            .map_err(|halt| halt.at(start))?;
        if found.kind != kind {
            self.tried_texts.push(start..found.reach);
            return Ok(false);
        }
        self.tried_texts.push(start..found.end);
        self.truncate(self.index);
        self.push(
            Lexeme::new(start, found, self.recognizer.modes.bit(kind)),
            kind.0,
        );
        self.guided.push(self.index);
        self.index += 1;
        Ok(true)
    }

    /// Gives back the lexemes from `index` on, and the boundaries from the `boundaries`th on.
    pub fn rewind(&mut self, index: usize, boundaries: usize) {
        self.index = index;
        self.boundaries.truncate(boundaries);
        while let Some(guided) = self.guided.pop_if(|guided| *guided >= index) {
            self.truncate(guided);
            self.terminals.push(UNREAD);
        }
    }

    /// Answers a question about the gap before the token at `index`, and notes that the output must as well.
    #[inline(never)]
    pub fn ask(&mut self, index: usize, test: GapTest) -> bool {
        let need = match test {
            GapTest::StartOfInput => return self.preceding(index).token == TokenKind::NONE,
            // The output ends in a line break, whether or not the source does.
            _ if self.terminals[index] == END => return true,
            GapTest::LineBreak if self.has_line_break(index) => Need::LineBreak,
            // The output has a line break only where the source does.
            GapTest::LineBreak => return false,
            GapTest::Space if self.has_space(index) => Need::Space,
            GapTest::Space => Need::NoSpace,
        };
        let answer = Answer {
            offset: self.lexemes[index].start,
            index: index as u32,
            need,
        };
        if self.answers.last() != Some(&answer) {
            self.answers.push(answer);
        }
        need != Need::NoSpace
    }

    /// Whether the gap before the token at `index` has a line break.
    #[inline]
    fn has_line_break(&mut self, index: usize) -> bool {
        let blank = &self.text[self.end_before(index)..self.lexemes[index].start as usize];
        self.recognizer.has_line_break(blank)
            || (self.may_follow_a_comment(index) && self.preceding(index).has_line_break)
    }

    /// Whether the gap before the token at `index` has white space.
    #[inline]
    fn has_space(&mut self, index: usize) -> bool {
        let has_blank = self.lexemes[index].start as usize > self.end_before(index);
        has_blank || (self.may_follow_a_comment(index) && self.preceding(index).has_space)
    }

    #[inline]
    fn may_follow_a_comment(&self, index: usize) -> bool {
        index == 0 || self.classifier.is_a_comment(self.terminals[index - 1])
    }

    /// What precedes the lexeme at `index`.
    fn preceding(&mut self, index: usize) -> Preceding {
        let (known, known_preceding) = self.known_preceding;
        let mut first = index;
        while first > 0 && first != known && self.classifier.is_a_comment(self.terminals[first - 1])
        {
            first -= 1;
        }
        let mut preceding = match first {
            0 => self.first_preceding,
            _ if first == known => known_preceding,
            _ => Preceding {
                token: self.lexemes[first - 1].kind,
                end: self.end_before(first),
                ..Preceding::default()
            },
        };
        for comment in &self.lexemes[first..index] {
            preceding = preceding.up_to(comment.start as usize, self);
            let text = &self.text[comment.range()];
            preceding.has_line_break |= self.recognizer.has_line_break(text);
            preceding.has_space |= self.recognizer.is_white_space(comment.kind, text);
            preceding.end = comment.end as usize;
        }
        self.known_preceding = (index, preceding);
        preceding
    }

    /// Hands over the lexemes that have been taken. Comments wait for the token after them, unless none `may_follow`.
    pub fn hand_over(&mut self, tokens: &mut Tokens, may_follow: bool) {
        self.hint = 0;
        let mut count = self.index;
        if may_follow {
            let is_a_token = |&terminal: &Terminal| !self.classifier.is_a_comment(terminal);
            let last_token = self.terminals[self.held_comments..count]
                .iter()
                .rposition(is_a_token);
            count = last_token.map_or(0, |last| self.held_comments + last + 1);
            self.held_comments = self.index - count;
        }
        std::mem::swap(&mut tokens.boundaries, &mut self.boundaries);
        for boundary in tokens
            .boundaries
            .iter_mut()
            .rev()
            .take_while(|it| it.index as usize > count)
        {
            boundary.index = count as u32;
        }
        if count == 0 {
            return;
        }
        self.keep_tried_gaps();
        self.first_preceding = self.preceding(count);
        self.known_preceding = (0, self.first_preceding);

        tokens.lexemes.extend(self.lexemes.drain(count..));
        std::mem::swap(&mut tokens.lexemes, &mut self.lexemes);
        self.classifier
            .find_comments(&self.terminals[..count], &mut tokens.comments);
        self.terminals.drain(..count);
        self.guided.clear();
        self.index -= count;
        self.hand_over_needs(tokens);
    }

    fn hand_over_needs(&mut self, tokens: &mut Tokens) {
        let Tokens { lexemes, needs, .. } = tokens;
        needs.resize(lexemes.len(), Need::Nothing);
        let end = self.first_preceding.end as u32;
        for answer in self.answers.extract_if(.., |answer| answer.offset < end) {
            let index = match lexemes.get(answer.index as usize) {
                Some(token) if token.start == answer.offset => Ok(answer.index as usize),
                _ => lexemes.binary_search_by_key(&answer.offset, |token| token.start),
            };
            if let Ok(index) = index {
                needs[index] = needs[index].and(answer.need);
            }
        }
    }

    /// Keeps the spaces and line breaks in the texts that guided rules have been tried on, as far as they are taken.
    fn keep_tried_gaps(&mut self) {
        let mut tried_texts = std::mem::take(&mut self.tried_texts);
        tried_texts.sort_unstable_by_key(|text| text.start);
        let mut index = 0;
        for text in &tried_texts {
            index += self.lexemes[index..self.index]
                .partition_point(|it| it.start as usize <= text.start);
            while index < self.index && self.end_before(index) < text.end {
                self.ask(index, GapTest::LineBreak);
                self.ask(index, GapTest::Space);
                index += 1;
            }
        }
        let end = self.end_before(self.index);
        tried_texts.retain(|text| text.end > end);
        self.tried_texts = tried_texts;
    }
}

impl Preceding {
    /// The same, with the white space up to `at` added.
    #[inline]
    fn up_to(self, at: usize, buffer: &Buffer) -> Self {
        let blank = &buffer.text[self.end..at];
        Self {
            has_line_break: self.has_line_break || buffer.recognizer.has_line_break(blank),
            has_space: self.has_space || !blank.is_empty(),
            end: at,
            ..self
        }
    }
}
