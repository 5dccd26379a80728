//! What the syntax tells apart: each kind of token, and each text that a literal picks out of a kind.

use std::hint::select_unpredictable;
use std::ops::Range;

use foldhash::HashMap;

use super::literal_index::{Key, LiteralIndex};
use super::terminal::{Terminal, TerminalSet, UNMATCHED, UNREAD};
use crate::lexer::{Lexeme, Literal, Recognizer, Role, Stretch, TokenKind};

#[derive(Debug)]
pub struct Terminals {
    /// Each terminal's kind.
    kinds: Vec<TokenKind>,
    is_a_comment: Vec<bool>,
    /// The range that the terminals of all comments are in.
    comments: Range<Terminal>,
    first_literal: usize,
    /// In the order of their terminals. One that ignores case is in small letters.
    literals: Vec<Literal>,
    by_text: HashMap<String, Terminal>,
    /// By kind: whether one of its literals ignores case.
    ignores_case: Vec<bool>,
    /// By kind: what a token is unless `index` says otherwise. That is `UNREAD` if `index` can't tell.
    usual: Vec<Terminal>,
    index: LiteralIndex,
}

impl Terminals {
    pub fn new(recognizer: &Recognizer, literals: &[Literal]) -> Self {
        let kinds: Vec<TokenKind> = recognizer.rules.kinds().collect();
        let mut terminals = Self {
            first_literal: kinds.len(),
            usual: kinds.iter().map(|kind| kind.0).collect(),
            is_a_comment: Vec::new(),
            comments: 0..0,
            ignores_case: vec![false; kinds.len()],
            kinds,
            literals: Vec::new(),
            by_text: HashMap::default(),
            index: LiteralIndex::new(),
        };
        for literal in literals {
            let kind = recognizer.kind_alone(&literal.text, 0);
            if recognizer.role(kind) == Role::Token {
                terminals.add(literal, kind);
            }
        }
        let is_a_comment = |&kind| recognizer.role(kind) == Role::Comment;
        terminals.is_a_comment = terminals.kinds.iter().map(is_a_comment).collect();
        let first = terminals.kinds.iter().position(is_a_comment).unwrap_or(0);
        let last = terminals.kinds.iter().rposition(is_a_comment).unwrap_or(0);
        terminals.comments = first as Terminal..last as Terminal + 1;
        terminals
    }

    fn add(&mut self, literal: &Literal, kind: TokenKind) {
        let terminal = self.kinds.len() as Terminal;
        self.kinds.push(kind);
        self.ignores_case[kind.index()] |= literal.ignores_case;
        self.literals.push(literal.clone());
        self.by_text.insert(literal.key(), terminal);
        if literal.ignores_case && !literal.text.is_ascii() {
            self.usual[kind.index()] = UNREAD;
            self.index.expect_any_text();
        } else {
            self.index.add(literal, kind, terminal);
        }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn kind(&self, terminal: usize) -> TokenKind {
        self.kinds[terminal]
    }

    #[inline]
    pub fn is_a_comment(&self, terminal: Terminal) -> bool {
        self.is_a_comment[usize::from(terminal)]
    }

    /// Appends the indices of the comments among `terminals`. Most blocks have none, which vector instructions show.
    pub fn find_comments(&self, terminals: &[Terminal], indices: &mut Vec<usize>) {
        const BLOCK: usize = 32;
        for (number, block) in terminals.chunks(BLOCK).enumerate() {
            let may_have_one = block
                .iter()
                .fold(false, |any, it| any | self.comments.contains(it));
            if may_have_one {
                let found = (0..block.len()).filter(|&at| self.is_a_comment(block[at]));
                indices.extend(found.map(|at| number * BLOCK + at));
            }
        }
    }

    /// The literal that a terminal stands for, unless it stands for a kind.
    pub fn literal(&self, terminal: usize) -> Option<&Literal> {
        self.literals.get(terminal.checked_sub(self.first_literal)?)
    }

    pub fn set(&self, test: impl Fn(usize) -> bool) -> TerminalSet {
        let mut set = TerminalSet::with_capacity(self.len());
        set.extend((0..self.len()).filter(|&terminal| test(terminal)));
        set
    }

    /// The terminal of a token that was just read.
    pub fn of(&self, lexeme: &Lexeme, text: &str) -> Terminal {
        match lexeme.kind {
            TokenKind::NONE if (lexeme.start as usize) < text.len() => UNMATCHED,
            kind => self.of_token(text, lexeme.range(), kind),
        }
    }

    pub fn of_word(&self, word: &str, kind: TokenKind) -> Terminal {
        let find = |key: &str| {
            self.by_text
                .get(key)
                .filter(|&&found| self.kinds[usize::from(found)] == kind)
        };
        // The Kelvin sign is no capital of `k`.
        let in_any_case = || {
            if self.ignores_case[kind.index()] && !word.contains('\u{212A}') {
                find(&Literal::new(word, true).key())
            } else {
                None
            }
        };
        find(word).or_else(in_any_case).copied().unwrap_or(kind.0)
    }

    /// Replaces `out` with the terminals of a stretch's speculations. That of one which may not hold is `UNREAD`.
    pub fn classify(
        &self,
        recognizer: &Recognizer,
        stretch: &Stretch,
        text: &str,
        out: &mut Vec<Terminal>,
    ) {
        let speculations = &stretch.speculations;
        let competing_rules = recognizer.speculator.competing_rules();
        // The rules with a context that may apply without being asked for.
        let mode = recognizer.modes.unguided;
        let usual = |speculation: &Lexeme| {
            let holds = competing_rules.allow(speculation, mode);
            select_unpredictable(holds, speculation.kind.0, UNREAD)
        };
        out.clear();
        out.extend(speculations.iter().map(usual));
        if self.literals.is_empty() {
            return;
        }
        // Few tokens are like a literal, but which are is hard to predict. So those are listed first, with no branch.
        const BLOCK: usize = 256;
        let mut listed = [0; BLOCK];
        for (speculations, out) in speculations.chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
            let mut count = 0;
            for (index, speculation) in speculations.iter().enumerate() {
                let first = text.as_bytes()[speculation.start as usize];
                let length = speculation.end - speculation.start;
                listed[count % BLOCK] = index;
                count += usize::from(self.index.may_have(first, length));
            }
            for &index in &listed[..count] {
                let speculation = &speculations[index];
                if out[index] != UNREAD {
                    out[index] = self.of_token(text, speculation.range(), speculation.kind);
                }
            }
        }
    }

    #[inline(always)]
    fn of_token(&self, text: &str, range: Range<usize>, kind: TokenKind) -> Terminal {
        let mut terminal = UNREAD;
        if let Some(&start) = text.as_bytes()[range.start..].first_chunk() {
            let key = Key::new(start, range.len(), kind);
            terminal = self.index.find(key, self.usual[kind.index()]);
        }
        match terminal {
            UNREAD => self.by_whole_text(text, range, kind),
            known => known,
        }
    }

    /// A lane may start inside a character, so a speculation need not be text.
    #[cold]
    fn by_whole_text(&self, text: &str, range: Range<usize>, kind: TokenKind) -> Terminal {
        text.get(range)
            .map_or(UNREAD, |word| self.of_word(word, kind))
    }
}
