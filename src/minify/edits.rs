//! Changes to runs of tokens. They are found while a text is read, and made while it is written.

use std::ops::Range;

use foldhash::HashMap;

use super::draft::{Draft, NewToken};
use crate::error::{Error, Result, quote};
use crate::lexer::{Mode, Recognizer, Role, TokenKind};
use crate::reader::Need;

/// The tokens in a range of the source make way for others. If the range is empty, the gap before it does.
#[derive(Clone, Debug)]
pub struct Edit {
    pub source: Range<u32>,
    /// Its tokens among those of the [`EditTexts`].
    pub tokens: Range<u32>,
    /// Whether the gap before it keeps what it needed.
    pub keeps_need: bool,
}

/// The tokens of all the new texts, each text lexed once.
#[derive(Default)]
pub struct EditTexts {
    tokens: Vec<NewToken>,
    by_text: HashMap<String, Range<u32>>,
}

impl EditTexts {
    /// The tokens of a rewrite's text, which stands where the rules of `mode` apply.
    pub fn rewritten(
        &mut self,
        text: &str,
        mode: Mode,
        recognizer: &Recognizer,
        draft: &mut Draft,
    ) -> Result<Range<u32>> {
        if let Some(tokens) = self.by_text.get(text).filter(|_| mode == 0) {
            return Ok(tokens.clone());
        }
        let first = self.tokens.len() as u32;
        for (token, kind) in lex(text, mode, recognizer)? {
            self.tokens
                .push(draft.add_token(token, kind, recognizer).rewritten());
        }
        let tokens = first..self.tokens.len() as u32;
        if mode == 0 {
            self.by_text.insert(text.to_owned(), tokens.clone());
        }
        Ok(tokens)
    }

    pub fn name(&mut self, name: NewToken) -> Range<u32> {
        self.tokens.push(name);
        self.tokens.len() as u32 - 1..self.tokens.len() as u32
    }
}

/// Splits a new text into tokens.
pub fn lex<'t>(
    text: &'t str,
    mode: Mode,
    recognizer: &Recognizer,
) -> Result<Vec<(&'t str, TokenKind)>> {
    // It does not stand at the start of a file.
    let spaced = format!(" {text}");
    let mut budget = recognizer.budget();
    let mut tokens = Vec::new();
    let mut at = 1;
    while at < spaced.len() {
        let found = recognizer.longest(&spaced, at, mode, &mut budget).ok();
        let found = found.filter(|found| found.kind != TokenKind::NONE);
        match found.map(|found| (recognizer.role(found.kind), found)) {
            Some((Role::Token | Role::Reserved, found)) => {
                tokens.push((&text[at - 1..found.end - 1], found.kind));
                at = found.end;
            }
            Some((_, found)) if spaced[at..found.end].trim().is_empty() => at = found.end,
            _ => {
                return Err(Error::config(format!(
                    "its new text {} is not made of tokens of this language",
                    quote(text)
                )));
            }
        }
    }
    Ok(tokens)
}

/// Makes a text's edits, a draft at a time.
pub struct EditMaker {
    /// In the order of the text.
    edits: Vec<Edit>,
    texts: EditTexts,
    /// The first edit that is not wholly made.
    next: usize,
    /// What the gap before a removed token needed, which the next token's gap then needs.
    carried: Need,
    keeps_lines: bool,
}

impl EditMaker {
    /// No two `edits` overlap.
    pub fn new(mut edits: Vec<Edit>, texts: EditTexts, keeps_lines: bool) -> Self {
        edits.sort_by_key(|edit| [edit.source.start, edit.source.end]);
        Self {
            edits,
            texts,
            next: 0,
            carried: Need::Nothing,
            keeps_lines,
        }
    }

    #[inline(never)]
    pub fn apply(&mut self, draft: &mut Draft) {
        let mut index = 0;
        self.hand_on_need(index, draft);
        while let Some(edit) = self.edits.get(self.next).cloned() {
            // A token that another stage has put in has no length.
            let later = &draft.lexemes[index..];
            let Some(skipped) = later.iter().position(|it| it.end > edit.source.start) else {
                return;
            };
            index += skipped;
            draft.allow_new_texts();
            if edit.source.is_empty() {
                index = self.fill_gap(&edit, index, draft);
                self.next += 1;
                continue;
            }
            let lexeme = draft.lexemes[index];
            self.next += usize::from(lexeme.end >= edit.source.end);
            if lexeme.start == edit.source.start {
                index = self.begin(&edit, index, draft);
            } else {
                draft.needs[index] = Need::Dropped;
            }
            index += 1;
            if lexeme.end >= edit.source.end {
                self.hand_on_need(index, draft);
            }
        }
    }

    fn tokens_of(&self, edit: &Edit) -> &[NewToken] {
        &self.texts.tokens[edit.tokens.start as usize..edit.tokens.end as usize]
    }

    /// Puts an edit's tokens in place of the gap before `index`, and gives the index after them.
    fn fill_gap(&self, edit: &Edit, mut index: usize, draft: &mut Draft) -> usize {
        draft.needs[index] = Need::Nothing;
        for &token in self.tokens_of(edit) {
            draft.insert_before(index, token);
            index += 1;
        }
        index
    }

    /// Puts an edit's tokens in place of the one at `index`, and gives the index of the last.
    fn begin(&mut self, edit: &Edit, mut index: usize, draft: &mut Draft) -> usize {
        if !edit.keeps_need {
            draft.needs[index] = Need::Nothing;
        }
        let Some((&first, others)) = self.tokens_of(edit).split_first() else {
            self.carried = std::mem::replace(&mut draft.needs[index], Need::Dropped);
            return index;
        };
        draft.replace(index, first);
        for &token in others {
            draft.insert_after(index, token);
            index += 1;
        }
        index
    }

    /// Gives the need that is carried to the token at `index`, if the draft has one there.
    fn hand_on_need(&mut self, index: usize, draft: &mut Draft) {
        let (Some(need), Some(token)) = (draft.needs.get_mut(index), draft.lexemes.get(index))
        else {
            return;
        };
        let edit = self.edits.get(self.next);
        if edit.is_some_and(|edit| edit.source.start < token.start) {
            // It is being removed too.
            return;
        }
        *need = match std::mem::take(&mut self.carried) {
            Need::Nothing | Need::NoSpace => *need,
            Need::LineBreak | Need::AllLineBreaks if self.keeps_lines => Need::AllLineBreaks,
            carried => need.and(carried),
        };
    }
}
