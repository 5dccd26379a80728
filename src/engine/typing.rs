//! What only a keypad's engine does: sessions, decoding and encoding.

use std::sync::Arc;

use super::{Engine, Transform, without_mark};
use crate::error::{Error, Result};
use crate::keypad::{Decoder, OwnedSession, Session};
use crate::sections::{self, Parts};
use crate::text::{end_line, lines, nfc};

impl Engine {
    /// Starts a session that needs the engine no more, and can be sent to another thread.
    pub fn session(&self) -> Result<OwnedSession> {
        OwnedSession::new(self.shared_decoder()?)
    }

    /// The same, knowing the words that an input's sections add. The input's own presses are not taken.
    ///
    /// ```
    /// use textmill::{Config, Engine, Session};
    ///
    /// let engine = Engine::new(&Config::load("t9-adaptive")?)?;
    /// let mut session = engine.session_with("1\nhome 1\n")?;
    /// session.press("4663")?;
    /// assert_eq!(session.text(), "home");
    /// # Ok::<(), textmill::Error>(())
    /// ```
    pub fn session_with(&self, input: &str) -> Result<OwnedSession> {
        let input = without_mark(input);
        OwnedSession::with_words(self.shared_decoder()?, input.to_owned(), |input| {
            Ok(sections::split(&self.sections, input)?.words)
        })
        .map_err(|error| error.in_text(input))
    }

    fn shared_decoder(&self) -> Result<Arc<dyn Decoder>> {
        match &self.transform {
            Transform::Decoder(decoder) => Ok(decoder.clone()),
            Transform::Minifier(_) => Err(Error::config("only a keypad has sessions")),
        }
    }

    /// The presses that type `text`, a line for each of its lines. [`Engine::run`] gives it back, in NFC.
    pub fn encode(&self, text: &str) -> Result<String> {
        self.encode_lines(text, |session, line, presses| session.encode(line, presses))
    }

    /// The same, taking each suggestion that saves presses.
    pub fn encode_shortest(&self, text: &str) -> Result<String> {
        self.encode_lines(text, |session, line, presses| {
            session.encode_shortest(line, presses)
        })
    }

    fn encode_lines(
        &self,
        text: &str,
        encode: fn(&mut dyn Session, &str, &mut String) -> Result<()>,
    ) -> Result<String> {
        let mut session = self.encoder()?.start(&[])?;
        let text = nfc(without_mark(text));
        let mut presses = String::new();
        for line in lines(&text) {
            encode(&mut *session, line, &mut presses)
                .map_err(|error| error.within(line, &text).in_text(&text))?;
            presses.push('\n');
        }
        end_line(&mut presses);
        Ok(presses)
    }

    /// The decoder, if text can be encoded for it.
    pub(crate) fn encoder(&self) -> Result<&dyn Decoder> {
        let decoder = self
            .decoder()
            .ok_or_else(|| Error::config("only a keypad can encode text"))?;
        if self.sections.is_empty() {
            return Ok(decoder);
        }
        Err(Error::config(
            "a config with `sections` can't encode; set `sections = []` and give it a word list",
        ))
    }
}

pub(super) fn decode(decoder: &dyn Decoder, parts: &Parts, out: &mut String) -> Result<()> {
    let mut session = decoder.start(&parts.words)?;
    if !parts.is_items {
        return type_lines(&mut *session, parts.text, out);
    }
    for keys in parts.text.split_ascii_whitespace() {
        session
            .press(keys)
            .map_err(|error| error.within(keys, parts.text))?;
    }
    end_message(&mut *session, out);
    Ok(())
}

/// Types each line as a message. An error's offset is into `text`.
pub(crate) fn type_lines(session: &mut dyn Session, text: &str, out: &mut String) -> Result<()> {
    for line in lines(text) {
        session
            .press(line)
            .map_err(|error| error.within(line, text))?;
        end_message(session, out);
    }
    Ok(())
}

/// Nobody watches these presses, so the end may still revise them.
fn end_message(session: &mut dyn Session, out: &mut String) {
    session.end_sentence();
    session.finish(out);
    out.push('\n');
}
