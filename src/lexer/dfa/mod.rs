//! All rules and reserved tokens as one table of transitions.
//!
//! A state is the term that is left of each rule that can still match. The table is built breadth first
//! up to a limit; a transition beyond it says [`TokenKind::UNKNOWN`], so a grammar that explodes is only slower.

mod terms;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use self::terms::{TermId, Terms};
use super::grammar::{ByteSet, NodeId, Program};
use super::kind::TokenKind;

/// The most states that are worked out.
const STATE_LIMIT: usize = 20_000;

pub type State = u16;
type States = IndexSet<Vec<(TokenKind, TermId)>, RandomState>;

/// No rule can go on. As a token's state it means that the automaton knows nothing of the token.
pub const DEAD: State = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Transition {
    pub next: State,
    /// The best rule whose match ends just before this character, or [`TokenKind::NONE`].
    pub ended: TokenKind,
}

impl Transition {
    const UNKNOWN: Self = Self {
        next: DEAD,
        ended: TokenKind::UNKNOWN,
    };

    /// The transition that ends a token of this kind for good.
    pub fn stop(kind: TokenKind) -> Self {
        Self {
            next: DEAD,
            ended: kind,
        }
    }
}

#[derive(Debug)]
pub struct Dfa {
    /// Each byte's column. Column 0 is continuation bytes, and the last is the end of the text.
    pub columns: [u8; 256],
    pub width: usize,
    table: Vec<Transition>,
    /// The start state for each set of rules that it was built with.
    pub starts: Vec<State>,
    states: States,
}

/// The longest match from one position.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub kind: TokenKind,
    pub end: usize,
    /// The state after the match's last byte.
    pub state: State,
    /// One past the last position that was looked at. Looking at the end of the text counts.
    pub reach: usize,
}

impl Match {
    pub fn none(at: usize) -> Self {
        Self {
            kind: TokenKind::NONE,
            end: at,
            state: DEAD,
            reach: 0,
        }
    }
}

impl Dfa {
    /// Builds a start state for each list of rules. The earlier rule of a list wins a tie.
    pub fn new(program: &Program, rule_sets: &[Vec<(TokenKind, NodeId)>]) -> Self {
        let columns = program.byte_groups();
        let width = usize::from(columns.into_iter().max().unwrap_or(0)) + 2;
        let mut samples = vec![0; width - 1];
        (0..=255).for_each(|byte| samples[usize::from(columns[usize::from(byte)])] = byte);

        let mut builder = Builder {
            terms: Terms::new(program),
            states: IndexSet::default(),
            next: Vec::new(),
        };
        builder.states.insert(Vec::new());
        let mut starts = Vec::new();
        for rules in rule_sets {
            let state = rules
                .iter()
                .map(|&(kind, node)| (kind, builder.terms.rule(node)))
                .collect();
            starts.push(builder.states.insert_full(state).0 as State);
        }

        let mut table = vec![Transition::UNKNOWN; width];
        while let Some(state) = builder.states.get_index(table.len() / width).cloned() {
            let reads = state.iter().fold(ByteSet::NONE, |set, &(_, term)| {
                set | builder.terms.reads(term)
            });
            let otherwise = builder.step(&state, None);
            table.push(Transition {
                next: (table.len() / width) as State,
                ended: TokenKind::NONE,
            });
            for &byte in &samples[1..] {
                table.push(if reads.contains(byte) {
                    builder.step(&state, Some(byte))
                } else {
                    otherwise
                });
            }
            table.push(otherwise);
        }
        Self {
            columns,
            width,
            table,
            starts,
            states: builder.states,
        }
    }

    pub fn states(&self) -> usize {
        self.states.len()
    }

    pub fn row(&self, state: State) -> &[Transition] {
        &self.table[usize::from(state) * self.width..][..self.width]
    }

    #[inline]
    pub fn step(&self, state: State, byte: u8) -> Transition {
        self.table[usize::from(state) * self.width + usize::from(self.columns[usize::from(byte)])]
    }

    /// The rules that can still match in a state.
    pub fn alive(&self, state: State) -> impl Iterator<Item = TokenKind> {
        self.states[usize::from(state)]
            .iter()
            .map(|&(kind, _)| kind)
    }

    /// Runs from `state` at `at` until no rule can go on.
    #[inline]
    pub fn run(&self, mut state: State, text: &[u8], mut at: usize) -> Match {
        let mut best = Match::none(at);
        loop {
            let transition @ Transition { next, ended } = match text.get(at) {
                Some(&byte) => self.step(state, byte),
                None => self.row(state)[self.width - 1],
            };
            if next == state && at < text.len() {
                // While a state loops, no look-up waits on the one before it.
                let row = self.row(state);
                let loops =
                    |byte: &&u8| row[usize::from(self.columns[usize::from(**byte)])] == transition;
                at += text[at + 1..].iter().take_while(loops).count();
            }
            if ended != TokenKind::NONE {
                best = Match {
                    kind: ended,
                    end: at,
                    state,
                    reach: 0,
                };
            }
            state = next;
            at += 1;
            if state == DEAD {
                return Match { reach: at, ..best };
            }
        }
    }
}

struct Builder<'a> {
    terms: Terms<'a>,
    states: States,
    next: Vec<(TokenKind, TermId)>,
}

impl Builder<'_> {
    fn step(&mut self, state: &[(TokenKind, TermId)], byte: Option<u8>) -> Transition {
        if self.terms.is_full() {
            return Transition::UNKNOWN;
        }
        self.next.clear();
        let mut ended = TokenKind::NONE;
        for &(kind, term) in state {
            match self.terms.derive(term, byte) {
                terms::UNKNOWN => return Transition::UNKNOWN,
                terms::JUST_ENDED if matches!(ended, TokenKind::NONE | TokenKind::UNKNOWN) => {
                    ended = kind
                }
                terms::ENDED_EARLIER if ended == TokenKind::NONE => ended = TokenKind::UNKNOWN,
                terms::FAIL | terms::JUST_ENDED | terms::ENDED_EARLIER => {}
                term => self.next.push((kind, term)),
            }
        }
        let next = match self.states.get_index_of(&self.next) {
            Some(known) => known,
            None if self.states.len() < STATE_LIMIT => self.states.insert_full(self.next.clone()).0,
            None => return Transition::UNKNOWN,
        };
        Transition {
            next: next as State,
            ended,
        }
    }
}
