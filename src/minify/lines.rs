//! The stage that settles where line breaks go: around the comments that stay and, with `keep_lines`, everywhere.

use super::draft::{Draft, DraftToken};
use crate::error::count_line_breaks;
use crate::lexer::{Recognizer, Role, TokenKind};
use crate::reader::Need;

pub struct LineKeeper<'a> {
    recognizer: &'a Recognizer,
    keeps_lines: bool,
    /// Whether the source and the output have had a line break since the last token, among comments that stay.
    source_has_break: bool,
    output_has_break: bool,
}

impl<'a> LineKeeper<'a> {
    pub fn new(recognizer: &'a Recognizer, keeps_lines: bool) -> Self {
        Self {
            recognizer,
            keeps_lines,
            source_has_break: false,
            output_has_break: false,
        }
    }

    /// Takes the indices of the `comments` that stay.
    #[inline(never)]
    pub fn run(&mut self, draft: &mut Draft, comments: &[usize]) {
        if self.keeps_lines {
            return self.settle_all(draft);
        }
        let mut next = 0;
        if self.is_a_comment(&draft.before(0)) {
            next = self.settle_up_to_a_token(0, draft);
        }
        for &comment in comments {
            if comment >= next {
                next = self.settle_up_to_a_token(comment, draft);
            }
        }
    }

    fn settle_all(&mut self, draft: &mut Draft) {
        let source = draft.source.as_bytes();
        let mut last = draft.before(0).lexeme;
        for index in 0..draft.lexemes.len() {
            if draft.needs[index] == Need::Dropped {
                continue;
            }
            let token = draft.lexemes[index];
            // Most gaps are nothing or one space, and which is hard to predict.
            let spaces = u32::from(source[last.end as usize] == b' ');
            let may_have_a_break = token.start - last.end > spaces;
            let is_a_comment = |kind| self.recognizer.role(kind) == Role::Comment;
            if may_have_a_break | is_a_comment(last.kind) | is_a_comment(token.kind) {
                self.settle(index, draft);
            }
            last = token;
        }
    }

    /// Settles the gaps from `start` on, through that of the first token. Gives the index after that.
    fn settle_up_to_a_token(&mut self, start: usize, draft: &mut Draft) -> usize {
        for index in start..draft.lexemes.len() {
            if draft.needs[index] != Need::Dropped {
                self.settle(index, draft);
                if !self.is_a_comment(&draft.get(index)) {
                    return index + 1;
                }
            }
        }
        draft.lexemes.len()
    }

    /// Makes the need at `index` one for just the gap after the last token or comment that stays.
    #[inline]
    fn settle(&mut self, index: usize, draft: &mut Draft) {
        let last = &draft.before(index);
        let token = &draft.get(index);
        let gap = draft.between(last, token);
        let has_break = self.recognizer.has_line_break(gap);
        let mut lines = if self.keeps_lines {
            count_line_breaks(gap)
        } else {
            0
        };
        if !self.is_a_comment(last) {
            self.source_has_break = false;
            self.output_has_break = false;
        } else if has_break && self.runs_to_the_line_end(last, draft) {
            lines = lines.max(1);
        }

        self.source_has_break |= has_break;
        let mut lacks_a_break = self.source_has_break && !self.output_has_break;
        if self.is_a_comment(token) {
            lacks_a_break = (lacks_a_break || has_break) && last.lexeme.kind != TokenKind::NONE;
        }
        if lacks_a_break && matches!(token.need, Need::LineBreak | Need::SpaceAndLineBreak) {
            lines = lines.max(1);
        }
        if self.is_a_comment(token) {
            self.output_has_break |= lines > 0 || self.recognizer.has_line_break(draft.text(token));
        }
        draft.needs[index] = match (token.need, lines) {
            (need @ (Need::NoSpace | Need::AsWritten), _) => need,
            (Need::Space | Need::SpaceAndLineBreak, 0) => Need::Space,
            (_, 0) => Need::Nothing,
            (_, 1) => Need::LineBreak,
            _ => Need::AllLineBreaks,
        };
    }

    fn is_a_comment(&self, token: &DraftToken) -> bool {
        self.recognizer.role(token.lexeme.kind) == Role::Comment
    }

    fn runs_to_the_line_end(&self, comment: &DraftToken, draft: &Draft) -> bool {
        let with_spaces = [draft.text(comment), "  "].concat();
        self.recognizer
            .kind_alone(&with_spaces, comment.lexeme.mode)
            == comment.lexeme.kind
    }
}
