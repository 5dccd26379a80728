//! What the stages work on: the tokens of one stretch, and the texts that replace some of them.

use crate::lexer::{DEAD, Lexeme, Mode, Recognizer, State, TokenKind};
use crate::reader::{Need, Tokens};

/// So many bytes of a text are copied at a time, whatever its length, since that takes no branch or call.
pub const SHORT: usize = 32;

#[derive(Debug)]
pub struct Draft<'a> {
    pub source: &'a str,
    /// What each token was in the source. Its `kind` and `state` are those of its text in the output.
    pub lexemes: Vec<Lexeme>,
    pub needs: Vec<Need>,
    /// The text of each, or nothing if they all keep their own.
    spellings: Vec<Spelling>,
    /// The texts that stand in for tokens, end to end, and then `SHORT` bytes of padding.
    new_texts: String,
    /// The last token or comment that stays, before these. At the start of the output, it is an empty one.
    earlier: DraftToken,
}

/// One token or comment of a draft.
#[derive(Clone, Copy, Debug, Default)]
pub struct DraftToken {
    pub lexeme: Lexeme,
    pub need: Need,
    spelling: Spelling,
}

/// Where a token's text is: in the source, or among the new texts.
#[derive(Clone, Copy, Debug, Default)]
struct Spelling {
    start: u32,
    length: u32,
    is_new: bool,
    /// Whether it is a rewrite's, and so no new name for what stood there.
    is_rewritten: bool,
}

impl Spelling {
    #[inline(always)]
    fn own(lexeme: &Lexeme) -> Self {
        Self {
            start: lexeme.start,
            length: lexeme.end - lexeme.start,
            is_new: false,
            is_rewritten: false,
        }
    }
}

/// A token that is not the source's.
#[derive(Clone, Copy, Debug)]
pub struct NewToken {
    spelling: Spelling,
    kind: TokenKind,
    /// The automaton's state after it.
    state: State,
    /// The rules with a context that can start as it does.
    competing_rules: Mode,
}

impl NewToken {
    pub fn rewritten(mut self) -> Self {
        self.spelling.is_rewritten = true;
        self
    }
}

impl DraftToken {
    /// The length of its text in the output.
    pub fn length(&self) -> usize {
        self.spelling.length as usize
    }

    pub fn has_new_text(&self) -> bool {
        self.spelling.is_new
    }

    pub fn is_rewritten(&self) -> bool {
        self.spelling.is_rewritten
    }
}

/// The texts of a draft's tokens, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    /// The source and the new texts.
    stores: [&'a [u8]; 2],
    spellings: &'a [Spelling],
}

impl<'a> Texts<'a> {
    /// The bytes from the start of a token's text on, and how many of them are its own.
    #[inline(always)]
    pub fn from(&self, index: usize, lexeme: &Lexeme) -> (&'a [u8], usize) {
        match self.spellings.get(index) {
            None => own_text(self.stores[0], lexeme),
            Some(text) => (
                &self.stores[usize::from(text.is_new)][text.start as usize..],
                text.length as usize,
            ),
        }
    }
}

/// The source from the start of a lexeme on, and how much of that is the lexeme's.
#[inline(always)]
pub fn own_text<'a>(source: &'a [u8], lexeme: &Lexeme) -> (&'a [u8], usize) {
    let length = lexeme.end - lexeme.start;
    (&source[lexeme.start as usize..], length as usize)
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            lexemes: Vec::new(),
            needs: Vec::new(),
            spellings: Vec::new(),
            new_texts: " ".repeat(SHORT),
            earlier: DraftToken::default(),
        }
    }

    /// Makes way for the next tokens.
    pub fn clear(&mut self) {
        self.earlier = self.before(self.lexemes.len());
        self.lexemes.clear();
        self.needs.clear();
        self.spellings.clear();
    }

    /// Goes on to the next tokens, which it takes without copying them.
    pub fn take(&mut self, tokens: &mut Tokens) {
        self.clear();
        std::mem::swap(&mut self.lexemes, &mut tokens.lexemes);
        std::mem::swap(&mut self.needs, &mut tokens.needs);
    }

    /// Puts back in front some tokens that came after `earlier`.
    pub fn prepend(&mut self, earlier: DraftToken, tokens: &[DraftToken]) {
        self.allow_new_texts();
        self.earlier = earlier;
        self.lexemes.splice(..0, tokens.iter().map(|it| it.lexeme));
        self.needs.splice(..0, tokens.iter().map(|it| it.need));
        self.spellings
            .splice(..0, tokens.iter().map(|it| it.spelling));
    }

    /// Stores a token that will stand in for others.
    pub fn add_token(&mut self, text: &str, kind: TokenKind, recognizer: &Recognizer) -> NewToken {
        let start = self.new_texts.len() - SHORT;
        self.new_texts.insert_str(start, text);
        NewToken {
            spelling: Spelling {
                start: start as u32,
                length: text.len() as u32,
                is_new: true,
                is_rewritten: false,
            },
            kind,
            state: recognizer.state_after(text, kind),
            competing_rules: recognizer.narrow(Mode::MAX, text.as_bytes()[0]),
        }
    }

    /// This comes before any of these tokens is replaced.
    pub fn allow_new_texts(&mut self) {
        if !self.has_new_texts() {
            self.spellings
                .extend(self.lexemes.iter().map(Spelling::own));
        }
    }

    pub fn has_new_texts(&self) -> bool {
        !self.spellings.is_empty()
    }

    #[inline]
    pub fn replace(&mut self, index: usize, token: NewToken) {
        let lexeme = &mut self.lexemes[index];
        lexeme.kind = token.kind;
        lexeme.state = if lexeme.mode & token.competing_rules == 0 {
            token.state
        } else {
            DEAD
        };
        self.spellings[index] = token.spelling;
    }

    /// Puts a token between the one at `index` and its gap.
    pub fn insert_before(&mut self, index: usize, token: NewToken) {
        self.insert(index, self.lexemes[index].start, token);
        self.needs.swap(index, index + 1);
    }

    /// Puts a token straight after the one at `index`.
    pub fn insert_after(&mut self, index: usize, token: NewToken) {
        self.insert(index + 1, self.lexemes[index].end, token);
    }

    fn insert(&mut self, index: usize, offset: u32, token: NewToken) {
        let lexeme = Lexeme {
            start: offset,
            end: offset,
            ..Lexeme::default()
        };
        self.lexemes.insert(index, lexeme);
        self.needs.insert(index, Need::Nothing);
        self.spellings.insert(index, token.spelling);
        self.replace(index, token);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> DraftToken {
        let lexeme = self.lexemes[index];
        let spelling = self.spellings.get(index).copied();
        DraftToken {
            lexeme,
            need: self.needs[index],
            spelling: spelling.unwrap_or(Spelling::own(&lexeme)),
        }
    }

    /// The last token or comment that stays, before the one at `index`.
    #[inline]
    pub fn before(&self, index: usize) -> DraftToken {
        let last = self.needs[..index]
            .iter()
            .rposition(|&need| need != Need::Dropped);
        last.map_or(self.earlier, |index| self.get(index))
    }

    pub fn text(&self, token: &DraftToken) -> &str {
        let Spelling {
            start,
            length,
            is_new,
            ..
        } = token.spelling;
        let store = if is_new { &self.new_texts } else { self.source };
        &store[start as usize..][..length as usize]
    }

    pub fn texts(&self) -> Texts<'_> {
        Texts {
            stores: [self.source.as_bytes(), self.new_texts.as_bytes()],
            spellings: &self.spellings,
        }
    }

    /// What stood between two tokens in the source.
    #[inline]
    pub fn between(&self, before: &DraftToken, after: &DraftToken) -> &'a str {
        &self.source[before.lexeme.end as usize..after.lexeme.start as usize]
    }
}
