//! Copies a source to a sink, with edits that come in the source's order.

use std::ops::Range;

use crate::minify::embed::Shortened;
use crate::minify::{Chunk, Sink, Span};

const CHUNK_SIZE: usize = 32 << 10;

pub struct Output<'a> {
    source: &'a str,
    /// The source before this offset has been dealt with.
    passed: usize,
    text: String,
    spans: Vec<Span>,
    sink: &'a mut dyn Sink,
}

impl<'a> Output<'a> {
    pub fn new(source: &'a str, sink: &'a mut dyn Sink) -> Self {
        Self {
            source,
            passed: 0,
            text: String::new(),
            spans: Vec::new(),
            sink,
        }
    }

    #[inline]
    pub fn replace(&mut self, old: Range<usize>, new: &str) {
        // These are a byte or none, for which a call of `memcmp` would take far longer.
        if !self.source.as_bytes()[old.clone()]
            .iter()
            .copied()
            .eq(new.bytes())
        {
            self.copy_up_to(old.start);
            self.text.push_str(new);
            self.passed = old.end;
        }
    }

    pub fn replace_code(&mut self, old: Range<usize>, new: Shortened) {
        self.copy_up_to(old.start);
        let spans = new.spans.into_iter();
        self.spans
            .extend(spans.map(|span| span.moved(self.text.len(), 0)));
        self.text.push_str(&new.text);
        self.passed = old.end;
    }

    pub fn finish(mut self) {
        self.copy_up_to(self.source.len());
        self.flush();
    }

    fn copy_up_to(&mut self, end: usize) {
        if self.text.len() > CHUNK_SIZE {
            self.flush();
        }
        let start = self.text.len();
        self.text.push_str(&self.source[self.passed..end]);
        self.spans.push(Span {
            output: start..self.text.len(),
            source: self.passed..end,
            is_rewritten: false,
            is_copied: true,
        });
    }

    fn flush(&mut self) {
        self.sink.write(Chunk::with_spans(&self.text, &self.spans));
        self.text.clear();
        self.spans.clear();
    }
}
