//! Runs a keypad on lines as they arrive.

use std::io::{self, BufRead};
use std::ops::ControlFlow;

use crate::engine::{Engine, type_lines};
use crate::error::{Error, Result};
use crate::text::{INPUT_LIMIT, decode, lines, too_large, utf16_order};

impl Engine {
    /// Whether each line of an input can be answered alone: this is a keypad, and it has no sections.
    pub fn answers_lines(&self) -> bool {
        self.decoder().is_some() && self.sections.is_empty()
    }

    /// Does what [`Engine::run`] does, and gives `answer` the messages of the lines so far before it waits for more.
    ///
    /// The lines before a faulty one are answered too. It refuses an engine that can't [answer lines](Engine::answers_lines).
    pub fn run_lines(
        &self,
        mut input: impl BufRead,
        mut answer: impl FnMut(&str) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Some(decoder) = self.decoder().filter(|_| self.answers_lines()) else {
            return Err(Error::config(
                "only a keypad with no sections answers a line at a time",
            ));
        };
        let mut session = decoder.start(&[])?;
        let mut lines_before = 0;
        loop {
            let locate = |error: Error| error.after_lines(lines_before).in_file("-");
            let bytes =
                read_whole_lines(&mut input).map_err(|cause| Error::io("-".as_ref(), cause))?;
            if bytes.len() > INPUT_LIMIT {
                return Err(locate(too_large(INPUT_LIMIT)));
            }
            let text = decode(bytes).map_err(locate)?;
            if text.is_empty() {
                // Even an empty input's result ends in a line break.
                return answer(if lines_before == 0 { "\n" } else { "" }).map(drop);
            }
            let mut messages = String::new();
            let outcome = type_lines(&mut *session, &text, &mut messages);
            if answer(&messages)?.is_break() {
                return Ok(());
            }
            outcome.map_err(|error| locate(error.in_text(&text)))?;
            lines_before += lines(&text).count();
        }
    }
}

/// Waits for a line, and takes all the whole lines that have come with it. UTF-16 is read to its end.
fn read_whole_lines(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() <= INPUT_LIMIT {
        let arrived = input.fill_buf()?;
        let start = if bytes.len() < 2 { arrived } else { &bytes };
        let last_break = memchr::memrchr(b'\n', arrived).filter(|_| utf16_order(start).is_none());
        let length = last_break.map_or(arrived.len(), |at| at + 1);
        bytes.extend_from_slice(&arrived[..length]);
        input.consume(length);
        if length == 0 || last_break.is_some() {
            break;
        }
    }
    Ok(bytes)
}
