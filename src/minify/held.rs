//! A whole text's tokens, held in about six bytes each until its variables have their names.

use std::hint::select_unpredictable;

use super::draft::Draft;
use crate::error::Result;
use crate::lexer::{Lexeme, State, TokenKind};
use crate::reader::Need;

/// Few enough that putting a token between two others takes no time.
const GROUP_SIZE: usize = 512;

pub struct HeldTokens {
    packed: Vec<Packed>,
    /// The tokens that can't be packed. Each has a place in `packed` too, which counts for nothing.
    whole: Vec<Whole>,
    /// The end of the last token.
    end: u32,
}

/// A short token, soon after the last, with no need and no mode.
#[derive(Clone, Copy, Default)]
struct Packed {
    skipped: u8,
    length: u8,
    kind: TokenKind,
    state: State,
}

struct Whole {
    /// Its place in `packed`.
    index: u32,
    lexeme: Lexeme,
    need: Need,
}

impl HeldTokens {
    pub fn new(source: &str) -> Self {
        // Code that is not yet minified has more than this, so its tokens are not copied to grow.
        const BYTES_PER_TOKEN: usize = 5;
        Self {
            packed: Vec::with_capacity(source.len() / BYTES_PER_TOKEN),
            whole: Vec::new(),
            end: 0,
        }
    }

    /// Holds the tokens that stay. Each must still have its own text.
    #[inline(never)]
    pub fn add(&mut self, draft: &Draft) {
        let mut end = self.end;
        let mut count = self.packed.len();
        self.packed
            .resize(count + draft.lexemes.len(), Packed::default());
        let packed = &mut self.packed[..];
        for (&lexeme, &need) in draft.lexemes.iter().zip(&draft.needs) {
            let skipped = lexeme.start - end;
            let length = lexeme.end - lexeme.start;
            // A token that is dropped is written too, and the next one writes over it.
            packed[count] = Packed {
                skipped: skipped as u8,
                length: length as u8,
                kind: lexeme.kind,
                state: lexeme.state,
            };
            let stays = need != Need::Dropped;
            let unpacked_bits = (skipped | length) >> u8::BITS | lexeme.mode | need as u32;
            if select_unpredictable(stays, unpacked_bits, 0) != 0 {
                self.whole.push(Whole {
                    index: count as u32,
                    lexeme,
                    need,
                });
            }
            count += usize::from(stays);
            end = select_unpredictable(stays, lexeme.end, end);
        }
        self.packed.truncate(count);
        self.end = end;
    }

    /// Puts each group of tokens in `draft` in turn, for `take`.
    pub fn release<'a>(
        self,
        draft: &mut Draft<'a>,
        mut take: impl FnMut(&mut Draft<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut wholes = self.whole.iter().peekable();
        let mut end = 0;
        for (number, group) in self.packed.chunks(GROUP_SIZE).enumerate() {
            let first = number * GROUP_SIZE;
            draft.clear();
            draft.needs.resize(group.len(), Need::Nothing);
            let lexemes = &mut draft.lexemes;
            while let Some(whole) = wholes.next_if(|it| (it.index as usize) < first + group.len()) {
                let index = whole.index as usize - first;
                unpack(&group[lexemes.len()..index], end, lexemes);
                lexemes.push(whole.lexeme);
                draft.needs[index] = whole.need;
                end = whole.lexeme.end;
            }
            unpack(&group[lexemes.len()..], end, lexemes);
            end = lexemes[group.len() - 1].end;
            take(draft)?;
        }
        Ok(())
    }
}

/// Appends the lexemes of tokens that follow one which ends at `end`.
#[inline(never)]
fn unpack(run: &[Packed], mut end: u32, lexemes: &mut Vec<Lexeme>) {
    lexemes.extend(run.iter().map(move |token| {
        let start = end + u32::from(token.skipped);
        end = start + u32::from(token.length);
        Lexeme {
            start,
            end,
            kind: token.kind,
            state: token.state,
            mode: 0,
        }
    }));
}
