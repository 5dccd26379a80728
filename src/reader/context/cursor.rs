//! A place in a text, with all that decides how the rest is read: the last token and the open brackets.

use std::hint::select_unpredictable;

use super::lists::{ContextLists, Effect};
use crate::error::{Error, Place, Result, quote};
use crate::lexer::{Budget, Lexeme, Mode, Recognizer, Role, Speculation, TokenKind};

/// The most brackets that may be open at once.
const DEPTH_LIMIT: usize = 1_000_000;

#[derive(Debug)]
pub struct Cursor<'a> {
    recognizer: &'a Recognizer,
    lists: &'a ContextLists,
    text: &'a str,
    position: Position,
    /// A place up to which no line break is known to follow the last token, if it is past that token.
    unbroken: usize,
    /// The file itself, then the open brackets, then at least one spare slot.
    brackets: Vec<Bracket>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Position {
    at: u32,
    /// The last token. Comments don't count.
    last_kind: TokenKind,
    last_end: u32,
    /// How many brackets are open.
    depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bracket {
    opens: u32,
    inside: Mode,
    start: u32,
}

/// The rules with a context that may apply at a place, and those that surely do.
#[derive(Clone, Copy)]
pub struct ModeRange {
    pub possible: Mode,
    pub sure: Mode,
}

/// What a cursor finds next.
pub enum Found {
    /// A token or comment, or at the end of the text an empty lexeme of kind `NONE`.
    Lexeme(Lexeme),
    /// A rule that may or may not apply has matched.
    Ambiguity(ModeRange),
    /// A mistake in the text. Other errors are limits, which say nothing of the text.
    Mistake(Mistake),
}

pub enum Mistake {
    /// No rule matches, or an invalid one does.
    Invalid(Lexeme),
    /// A closing bracket, and the start of the innermost open one.
    Unmatched(Lexeme, Option<u32>),
    Unclosed(u32),
}

impl Bracket {
    fn new(effect: &Effect, start: u32) -> Self {
        Self {
            opens: effect.opens,
            inside: effect.inside,
            start,
        }
    }
}

impl Position {
    /// Moves past a lexeme, unless it closes the wrong bracket. No other branch depends on the token.
    #[inline(always)]
    fn pass(&mut self, lexeme: &Lexeme, effect: &Effect, brackets: &mut [Bracket]) -> bool {
        let opens = effect.opens != 0;
        let mut closes = effect.closes != 0;
        if closes & (brackets[self.depth].opens & effect.closes == 0) {
            // A token that can both open and close, such as a bar, opens here.
            if !opens {
                return false;
            }
            closes = false;
        }
        self.depth -= usize::from(closes);
        brackets[self.depth + 1] = Bracket::new(effect, lexeme.start);
        self.depth += usize::from(opens);
        self.last_kind = select_unpredictable(effect.is_transparent, self.last_kind, lexeme.kind);
        self.last_end = select_unpredictable(effect.is_transparent, self.last_end, lexeme.end);
        self.at = lexeme.end;
        true
    }
}

impl<'a> Cursor<'a> {
    pub fn new(recognizer: &'a Recognizer, lists: &'a ContextLists, text: &'a str) -> Self {
        let file = Bracket::new(lists.effect(TokenKind::NONE), 0);
        Self {
            recognizer,
            lists,
            text,
            position: Position::default(),
            unbroken: 0,
            brackets: vec![file; 2],
        }
    }

    /// A copy, whose cost goes by the brackets that are open now.
    pub fn fork(&self) -> Self {
        Self {
            brackets: self.brackets[..self.position.depth + 2].to_vec(),
            ..*self
        }
    }

    pub fn at(&self) -> usize {
        self.position.at as usize
    }

    pub fn open(&self) -> &[Bracket] {
        &self.brackets[1..=self.position.depth]
    }

    /// Reads on past blanks. `choice` settles an ambiguity that the last call found.
    pub fn next(&mut self, mut choice: Option<Mode>, budget: &mut Budget) -> Result<Found> {
        let Self {
            recognizer, text, ..
        } = *self;
        let innermost = self.open().last().map(|bracket| bracket.start);
        if self.position.depth > DEPTH_LIMIT {
            return Err(
                Error::input(format!("brackets nest past the limit of {DEPTH_LIMIT}"))
                    .at(self.at()),
            );
        }
        while let Some(&byte) = text.as_bytes().get(self.at()) {
            let at = self.at();
            let modes = match choice.take() {
                Some(mode) => ModeRange {
                    possible: mode,
                    sure: mode,
                },
                None => self.modes(byte),
            };
            let found = recognizer.next_token(text, at, modes.possible, budget)?;
            if recognizer.modes.bit(found.kind) & !modes.sure != 0 {
                return Ok(Found::Ambiguity(modes));
            }
            let lexeme = Lexeme::new(at, found, modes.possible);
            match recognizer.role(found.kind) {
                Role::Blank => self.position.at = lexeme.end,
                Role::Invalid => return Ok(Found::Mistake(Mistake::Invalid(lexeme))),
                _ if self.pass(&lexeme) => return Ok(Found::Lexeme(lexeme)),
                _ => return Ok(Found::Mistake(Mistake::Unmatched(lexeme, innermost))),
            }
        }
        Ok(match innermost {
            Some(start) => Found::Mistake(Mistake::Unclosed(start)),
            None => Found::Lexeme(Lexeme::end_of(text)),
        })
    }

    /// The modes here, where the next byte is `byte`.
    fn modes(&mut self, byte: u8) -> ModeRange {
        let Self {
            recognizer, text, ..
        } = *self;
        let after = self.lists.effect(self.position.last_kind);
        let mut possible = after.maybe;
        if recognizer.narrow(after.maybe_past_break & !after.maybe, byte) != 0 {
            let gap = self.unbroken.max(self.position.last_end as usize)..self.at();
            if recognizer.has_line_break(&text[gap]) {
                possible = after.maybe_past_break;
            } else {
                self.unbroken = self.at();
            }
        }
        let inside = self.brackets[self.position.depth].inside;
        ModeRange {
            possible: possible & inside,
            sure: after.sure & inside,
        }
    }

    fn pass(&mut self, lexeme: &Lexeme) -> bool {
        let is_passed =
            self.position
                .pass(lexeme, self.lists.effect(lexeme.kind), &mut self.brackets);
        if self.brackets.len() < self.position.depth + 2 {
            self.brackets.push(self.brackets[0]);
        }
        is_passed
    }

    /// Takes speculations, which follow on from here, for as long as they hold. Says how many did.
    pub fn confirm(&mut self, speculations: &[Speculation], lexemes: &mut Vec<Lexeme>) -> usize {
        let Self {
            recognizer,
            lists,
            text,
            ..
        } = *self;
        let competing_rules = recognizer.speculator.competing_rules();
        let before = lexemes.len();
        if lists.is_empty {
            let known = speculations
                .iter()
                .take_while(|it| it.kind != TokenKind::UNKNOWN)
                .count();
            lexemes.extend_from_slice(&speculations[..known]);
            self.position.at = lexemes[before..]
                .last()
                .map_or(self.position.at, |last| last.end);
            return known;
        }
        let brackets = &mut self.brackets[..];
        let mut position = self.position;
        for speculation in speculations {
            let after = lists.effect(position.last_kind);
            let first_byte = text.as_bytes()[speculation.start as usize];
            let may_depend_on_a_break =
                recognizer.narrow(after.maybe_past_break & !after.maybe, first_byte) != 0;
            if may_depend_on_a_break {
                break;
            }
            let mode = after.maybe & brackets[position.depth].inside;
            let lexeme = Lexeme {
                mode,
                ..*speculation
            };
            let has_room = position.depth + 2 < brackets.len();
            if !(competing_rules.allow(speculation, mode) & has_room
                && position.pass(&lexeme, lists.effect(lexeme.kind), brackets))
            {
                break;
            }
            lexemes.push(lexeme);
        }
        self.position = position;
        lexemes.len() - before
    }

    /// The error for a mistake in this text.
    pub fn error(&self, mistake: &Mistake) -> Error {
        let Self {
            recognizer, text, ..
        } = *self;
        let fault = |at: u32, message: String| Error::input(message).at(at as usize);
        match *mistake {
            Mistake::Invalid(lexeme) => recognizer.error(lexeme.kind, text, lexeme.start as usize),
            Mistake::Unmatched(close, None) => fault(
                close.start,
                format!("{} closes nothing", quote(&text[close.range()])),
            ),
            Mistake::Unmatched(close, Some(open)) => {
                let Place { line, column, .. } = Place::new(text, open as usize);
                let name = quote(&text[close.range()]);
                fault(
                    close.start,
                    format!("{name} does not close the bracket at {line}:{column}"),
                )
            }
            Mistake::Unclosed(open) => fault(open, "this bracket is never closed".into()),
        }
    }
}
