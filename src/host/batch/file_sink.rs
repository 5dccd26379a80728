//! A large result goes to its temporary file as it is made, so that it is never all in memory.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use crate::minify::{Chunk, Sink};

const BUFFER: usize = 128 << 10;

pub struct FileSink<'a> {
    file: BufWriter<&'a mut File>,
    length: usize,
    ends_a_line: bool,
    /// Nothing more is written after a failure.
    outcome: io::Result<()>,
}

impl<'a> FileSink<'a> {
    pub fn new(file: &'a mut File) -> Self {
        Self {
            file: BufWriter::with_capacity(BUFFER, file),
            length: 0,
            ends_a_line: false,
            outcome: Ok(()),
        }
    }

    /// Ends the file, and returns its length.
    pub fn finish(mut self, adds_final_newline: bool) -> io::Result<usize> {
        if adds_final_newline && !self.ends_a_line {
            self.write(Chunk::new("\n"));
        }
        self.outcome?;
        self.file.flush()?;
        Ok(self.length)
    }
}

impl Sink for FileSink<'_> {
    fn write(&mut self, chunk: Chunk) {
        let text = chunk.text();
        if self.outcome.is_ok() && !text.is_empty() {
            self.outcome = self.file.write_all(text.as_bytes());
            self.length += text.len();
            self.ends_a_line = text.ends_with('\n');
        }
    }
}
