//! The fast path of spacing: the usual join, where only the last token is open, as one look-up.

use std::hint::select_unpredictable;

use super::draft::Draft;
use super::gap::Gap;
use crate::lexer::{Backend, DEAD, Lexeme, Recognizer, Role, State, TokenKind, Transition};
use crate::reader::Need;

/// For each state and next byte, which gaps are known to keep the two tokens apart.
#[derive(Debug)]
pub struct Joins {
    columns: [u8; 256],
    width: usize,
    table: Vec<Join>,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(8))]
struct Join {
    /// The kind of token that the state must have ended, since lookahead may make it another.
    kind: TokenKind,
    /// By need: the gap, if it is known. The last stands for all the other needs, and is never known.
    gaps: [Option<Gap>; USUAL_NEEDS + 1],
}

/// The last token that stays.
#[derive(Clone, Copy)]
pub struct Last {
    pub kind: TokenKind,
    /// The automaton's state after it, or `DEAD` if the next join needs a search.
    pub state: State,
}

const USUAL_NEEDS: usize = Need::SpaceAndLineBreak as usize + 1;

impl Joins {
    /// A join before one of the bytes `undecided` depends on more than the table knows.
    pub fn new(recognizer: &Recognizer, undecided: &[u8]) -> Self {
        let dfa = &recognizer.dfa;
        if recognizer.backend == Backend::Plain {
            return Self {
                columns: [0; 256],
                width: 0,
                table: vec![Join {
                    kind: TokenKind::NONE,
                    gaps: [None; USUAL_NEEDS + 1],
                }],
            };
        }
        let in_columns = |bytes: &[u8]| {
            let mut has_one = vec![false; dfa.width];
            bytes
                .iter()
                .for_each(|&byte| has_one[usize::from(dfa.columns[usize::from(byte)])] = true);
            has_one
        };
        let is_undecided = in_columns(undecided);
        // Beyond ASCII one transition is only part of a character.
        let is_beyond_ascii = in_columns(&Vec::from_iter(0x80..=0xFF));
        let ends_a_space = columns_that_end(" ", recognizer);
        let ends_a_line_break = columns_that_end("\n", recognizer);

        let is_a_token = |kind| !matches!(kind, TokenKind::NONE | TokenKind::UNKNOWN);
        // By state: whether it has a whole token, which no lookahead at the next character takes back.
        let is_a_sure_token: Vec<bool> = (0..dfa.states() as State)
            .map(|state| {
                let mut steps = dfa.row(state).iter().zip(&is_beyond_ascii);
                is_a_token(dfa.step(state, b' ').ended)
                    && steps.all(|(step, &is_beyond)| {
                        is_beyond || step.next != DEAD || is_a_token(step.ended)
                    })
            })
            .collect();
        let mut table = Vec::with_capacity(dfa.states() * dfa.width);
        for state in 0..dfa.states() as State {
            let kind = dfa.step(state, b' ').ended;
            let ends = |step: Transition| is_a_token(kind) && step == Transition::stop(kind);
            let ends_at_space = ends(dfa.step(state, b' '));
            let ends_at_line_break = ends(dfa.step(state, b'\n'));
            table.extend(dfa.row(state).iter().enumerate().map(|(column, &step)| {
                let needs_space = !ends(step);
                let is_fewest = if needs_space {
                    let would_merge =
                        !is_beyond_ascii[column] && is_a_sure_token[usize::from(step.next)];
                    ends_at_space && ends_a_space[column] && would_merge
                } else {
                    !is_undecided[column]
                };
                let takes_a_space = ends_at_space && ends_a_space[column];
                let takes_a_line_break = ends_at_line_break && ends_a_line_break[column];

                let shortest = if needs_space { Gap::Space } else { Gap::Empty };
                let line_break = takes_a_line_break.then_some(Gap::LineBreak);
                let mut gaps = [None; USUAL_NEEDS + 1];
                gaps[Need::Nothing as usize] = is_fewest.then_some(shortest);
                gaps[Need::NoSpace as usize] = (is_fewest && !needs_space).then_some(Gap::Empty);
                gaps[Need::Space as usize] = takes_a_space.then_some(Gap::Space);
                gaps[Need::LineBreak as usize] = line_break;
                gaps[Need::SpaceAndLineBreak as usize] = line_break;
                Join { kind, gaps }
            }));
        }
        Self {
            columns: dfa.columns,
            width: dfa.width,
            table,
        }
    }

    /// Fills in the `gaps` of a draft's tokens from `start` on, for as long as no search is needed. Returns the index of
    /// the token that needs one, or else the number of tokens.
    pub fn fill(&self, draft: &Draft, start: usize, last: &mut Last, gaps: &mut [Gap]) -> usize {
        let texts = draft.texts();
        let source = draft.source.as_bytes();
        // The loop is compiled twice, since it is shorter where it need not ask whose a text is.
        if draft.has_new_texts() {
            self.fill_by(draft, start, last, gaps, |index, lexeme| {
                texts.from(index, lexeme).0[0]
            })
        } else {
            self.fill_by(draft, start, last, gaps, |_, lexeme| {
                source[lexeme.start as usize]
            })
        }
    }

    #[inline(never)]
    fn fill_by(
        &self,
        draft: &Draft,
        start: usize,
        last: &mut Last,
        gaps: &mut [Gap],
        first_byte: impl Fn(usize, &Lexeme) -> u8,
    ) -> usize {
        let lexemes = &draft.lexemes[..];
        let needs = &draft.needs[..lexemes.len()];
        let gaps = &mut gaps[..lexemes.len()];
        let mut before = *last;
        let mut index = start;
        while index < lexemes.len() {
            let lexeme = &lexemes[index];
            let need = needs[index];
            let column = usize::from(self.columns[usize::from(first_byte(index, lexeme))]);
            let join = &self.table[usize::from(before.state) * self.width + column];
            let known = join.gaps[USUAL_NEEDS.min(need as usize)];
            let known = select_unpredictable(join.kind == before.kind, known, None);
            // Which tokens are dropped is hard to predict.
            let is_dropped = need == Need::Dropped;
            let Some(gap) = select_unpredictable(is_dropped, Some(Gap::Dropped), known) else {
                break;
            };
            gaps[index] = gap;
            before.kind = select_unpredictable(is_dropped, before.kind, lexeme.kind);
            before.state = select_unpredictable(is_dropped, before.state, lexeme.state);
            index += 1;
        }
        *last = before;
        index
    }
}

/// For each column, whether `blank` is skipped as a whole before it.
fn columns_that_end(blank: &str, recognizer: &Recognizer) -> Vec<bool> {
    let kind = recognizer.kind_alone(blank, 0);
    let ends =
        |step: &Transition| recognizer.role(kind) == Role::Blank && *step == Transition::stop(kind);
    recognizer
        .dfa
        .row(recognizer.state_after(blank, kind))
        .iter()
        .map(ends)
        .collect()
}
