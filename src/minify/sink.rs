//! The last stage: tokens become text, for a sink that can also ask where each came from.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::draft::{Draft, SHORT, own_text};
use super::gap::{Gap, Gaps};
use crate::lexer::Lexeme;

/// Takes a minifier's output, a chunk at a time.
///
/// ```
/// use textmill::{Chunk, Config, Minifier, Names, Request, Sink, TokenMinifier};
///
/// struct Starts(Vec<usize>);
///
/// impl Sink for Starts {
///     fn write(&mut self, chunk: Chunk) {
///         self.0.extend(chunk.spans().map(|span| span.source.start));
///     }
/// }
///
/// let json = TokenMinifier::new(Config::load("json")?.minifier()?)?;
/// let mut starts = Starts(Vec::new());
/// json.minify_into(Request::new("[ 1 ]", &mut Names::default()), &mut starts)?;
/// assert_eq!(starts.0, [0, 2, 4]);
/// # Ok::<(), textmill::Error>(())
/// ```
pub trait Sink: Send {
    /// Takes the next part of the output.
    fn write(&mut self, chunk: Chunk);
}

impl Sink for String {
    fn write(&mut self, chunk: Chunk) {
        self.push_str(chunk.text());
    }
}

/// A part of the output.
#[derive(Clone, Copy, Debug)]
pub struct Chunk<'a> {
    text: &'a str,
    origin: Option<Origin<'a>>,
    /// The spans of a chunk that no draft was printed for.
    spans: &'a [Span],
    /// Only in the last chunk: the comments after the source's last token.
    pub(crate) last_comments: Option<&'a [Lexeme]>,
}

/// What a chunk was made of.
#[derive(Clone, Copy, Debug)]
struct Origin<'a> {
    draft: &'a Draft<'a>,
    gaps: &'a Gaps,
}

/// A token or comment of the output, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// Its bytes in the chunk's text.
    pub output: Range<usize>,
    /// Its bytes in the source.
    pub source: Range<usize>,
    /// Whether a rewrite made it. Any other token that differs from its source is a new name.
    pub is_rewritten: bool,
    /// Whether it is sure to have the source's own text.
    pub(crate) is_copied: bool,
}

impl Span {
    /// The same span, with so many more bytes before it in the output and in the source.
    pub(super) fn moved(self, in_output: usize, in_source: usize) -> Self {
        Self {
            output: self.output.start + in_output..self.output.end + in_output,
            source: self.source.start + in_source..self.source.end + in_source,
            ..self
        }
    }
}

impl<'a> Chunk<'a> {
    /// Text that has no place in the source.
    pub fn new(text: &'a str) -> Self {
        Self::with_spans(text, &[])
    }

    pub(super) fn with_spans(text: &'a str, spans: &'a [Span]) -> Self {
        Self {
            text,
            origin: None,
            spans,
            last_comments: None,
        }
    }

    /// Its text.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Its tokens and comments, in order.
    pub fn spans(&self) -> impl Iterator<Item = Span> + 'a {
        let printed = self.origin.into_iter().flat_map(|Origin { draft, gaps }| {
            let mut end = 0;
            gaps.lengths().map(
                #[inline(always)]
                move |(index, gap_length)| {
                    let token = draft.get(index);
                    let start = end + gap_length;
                    end = start + token.length();
                    Span {
                        output: start..end,
                        source: token.lexeme.range(),
                        is_rewritten: token.is_rewritten(),
                        is_copied: !token.has_new_text(),
                    }
                },
            )
        });
        printed.chain(self.spans.iter().cloned())
    }
}

/// Makes chunks of drafts. It is kept only to reuse its memory.
#[derive(Default)]
pub struct Printer {
    buffer: Vec<u8>,
}

impl Printer {
    /// Writes the tokens that have a gap.
    pub fn print<'a>(&'a mut self, draft: &'a Draft, gaps: &'a Gaps) -> Chunk<'a> {
        let texts = draft.texts();
        let source = draft.source.as_bytes();
        // The loop is compiled twice, since it is a third shorter where it need not ask whose a text is.
        let filled = if draft.has_new_texts() {
            self.fill(draft, gaps, |index, lexeme| texts.from(index, lexeme))
        } else {
            self.fill(draft, gaps, |_, lexeme| own_text(source, lexeme))
        };
        let text = simdutf8::basic::from_utf8(&self.buffer[..filled]);
        Chunk {
            text: text.expect("tokens are whole characters"),
            origin: Some(Origin { draft, gaps }),
            spans: &[],
            last_comments: None,
        }
    }

    /// Writes to the buffer, and says how many bytes that took.
    #[inline(never)]
    fn fill<'a>(
        &mut self,
        draft: &Draft,
        gaps: &Gaps,
        text_of: impl Fn(usize, &Lexeme) -> (&'a [u8], usize),
    ) -> usize {
        let mut buffer = &mut self.buffer[..];
        let mut others = gaps.others.iter();
        let mut filled = 0;
        for (index, (lexeme, &gap)) in draft.lexemes.iter().zip(&gaps.each).enumerate() {
            let (rest, length) = text_of(index, lexeme);
            // Which tokens are dropped is hard to predict.
            let length = select_unpredictable(gap == Gap::Dropped, 0, length);
            let is_usual = length <= SHORT && gap != Gap::Other;
            let gap_length = usize::from(gap > Gap::Empty);
            if is_usual
                && let Some(short) = rest.first_chunk::<SHORT>()
                && let Some(room) = buffer[filled..].first_chunk_mut::<{ 1 + SHORT }>()
            {
                // This writes too much, and the next token writes over it.
                room[0] = gap as u8;
                room[gap_length..][..SHORT].copy_from_slice(short);
                filled += gap_length + length;
                continue;
            }
            let gap = match gap {
                Gap::Dropped | Gap::Empty => "",
                Gap::Space => " ",
                Gap::LineBreak => "\n",
                Gap::Other => others.next().expect("each has a text"),
            };
            filled = write_exactly(&mut self.buffer, filled, gap, &rest[..length]);
            buffer = &mut self.buffer[..];
        }
        filled
    }
}

/// Writes a gap and a text at an offset, and gives the offset after them.
#[inline(never)]
fn write_exactly(buffer: &mut Vec<u8>, at: usize, gap: &str, text: &[u8]) -> usize {
    const SPARE: usize = 4_096;
    let start = at + gap.len();
    let end = start + text.len();
    if buffer.len() < end + SHORT {
        buffer.resize(end + SPARE, 0);
    }
    buffer[at..start].copy_from_slice(gap.as_bytes());
    buffer[start..end].copy_from_slice(text);
    end
}
