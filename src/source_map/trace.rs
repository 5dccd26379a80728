//! From each token of the output to its place in the input.

use indexmap::IndexSet;

use super::lines::{Lines, Position};
use super::mappings::{Encoder, Mapping, Origin};
use crate::error::offset_of;
use crate::lexer::Lexeme;
use crate::minify::{Chunk, Sink, Span};

/// The names that mappings refer to by their indices.
pub type NameList<'a> = IndexSet<&'a str, foldhash::fast::RandomState>;

/// A sink that keeps the output, and writes the mappings as it comes.
pub struct Trace<'a> {
    pub code: String,
    pub(super) mappings: Encoder,
    pub(super) names: NameList<'a>,
    /// The comments after the source's last token, if the minifier has told of them.
    pub(super) last_comments: Option<Vec<Lexeme>>,
    source: &'a str,
    /// Where the source starts in the input.
    source_start: usize,
    input_lines: Lines,
    line_breaks: &'a str,
    /// The position after `code`.
    end: Position,
    /// Where the last token that got a new name is in the source.
    last_renamed: std::ops::Range<usize>,
}

impl<'a> Trace<'a> {
    /// `source` is the part of `input` that is minified.
    pub(super) fn new(input: &str, source: &'a str, line_breaks: &'a str) -> Self {
        Self {
            code: String::new(),
            mappings: Encoder::default(),
            names: NameList::default(),
            last_comments: None,
            source,
            source_start: offset_of(source, input),
            input_lines: Lines::new(input, Position::default(), line_breaks),
            line_breaks,
            end: Position::default(),
            last_renamed: 0..0,
        }
    }

    /// Maps a token of a chunk that has this `text`.
    #[inline(always)]
    fn add(&mut self, mut span: Span, text: &str, lines: &mut Lines) {
        if span.output.is_empty() {
            return;
        }
        let mut is_unchanged = span.is_copied;
        let mut name = None;
        if !span.is_copied {
            // What a shorthand adds after a new name stands for the old one too.
            let is_added = !span.is_rewritten && span.source.is_empty();
            if is_added && span.source.start == self.last_renamed.end {
                span.source = self.last_renamed.clone();
            }
            let original = &self.source[span.source.clone()];
            is_unchanged = original == &text[span.output.clone()];
            if !(is_unchanged || span.is_rewritten || original.is_empty()) {
                self.last_renamed = span.source.clone();
                name = Some(self.names.insert_full(original).0 as u32);
            }
        }
        // A mapping reaches only to the end of its line, so each line of a token needs one.
        let mut within = 0;
        loop {
            let in_input = self.source_start + span.source.start + within;
            self.mappings.add(Mapping {
                generated: lines.position(span.output.start + within),
                origin: Some(Origin {
                    source: 0,
                    position: self.input_lines.position(in_input),
                    name,
                }),
            });
            match lines.next_line_before(span.output.end) {
                Some(next) if is_unchanged => within = next - span.output.start,
                _ => break,
            }
        }
    }
}

impl Sink for Trace<'_> {
    fn write(&mut self, chunk: Chunk) {
        let text = chunk.text();
        // Two chunks may share one CRLF.
        if self.code.ends_with('\r') && text.starts_with('\n') {
            self.end.line -= 1;
        }
        let mut lines = Lines::new(text, self.end, self.line_breaks);
        chunk.spans().for_each(
            #[inline(always)]
            |span| self.add(span, text, &mut lines),
        );
        self.end = lines.position(text.len());
        self.code.push_str(text);
        self.last_comments = chunk.last_comments.map(Vec::from);
    }
}
