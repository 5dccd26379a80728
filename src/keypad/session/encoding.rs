//! What the encoders share: the text to type, and the check that their presses give it.

use std::ops::Range;

use super::traits::MessageEditor;
use crate::error::{Error, Result};
use crate::keypad::input::{LOOKAHEAD, LOOKBACK, last_characters};

/// The text that one layout must type: a whole message, or a part between two switches of layout.
#[derive(Clone, Copy)]
pub struct Target<'t> {
    pub text: &'t str,
    /// The end of the earlier parts, which decides whether `text` starts a sentence.
    before: &'t str,
    /// `text` and then the start of the later parts, which may make an address of its last word.
    extended: &'t str,
}

impl<'t> Target<'t> {
    pub fn whole(message: &'t str) -> Self {
        Self::part(message, 0..message.len())
    }

    pub fn part(message: &'t str, range: Range<usize>) -> Self {
        let after = message[range.end..].chars().take(LOOKAHEAD);
        let end = range.end + after.map(char::len_utf8).sum::<usize>();
        Self {
            before: last_characters(&message[..range.start], LOOKBACK),
            extended: &message[range.start..end],
            text: &message[range],
        }
    }

    /// `rest`, which is an end of the text, with the start of the later parts.
    pub fn extend(self, rest: &str) -> &'t str {
        &self.extended[self.text.len() - rest.len()..]
    }

    /// Runs an encoder on `editor`, and refuses its result at the first difference from the text.
    pub fn check<E: MessageEditor>(
        self,
        editor: &mut E,
        encoder: impl FnOnce(&mut E) -> Result<()>,
    ) -> Result<()> {
        editor.flush().text_mut().push_str(self.before);
        let outcome = encoder(editor);
        // A refused message is finished too, or it would spoil the next.
        let message = editor.flush();
        message.text_mut().push_str(self.extend(""));
        let mut typed = String::new();
        message.finish(&mut typed);
        outcome?;

        let typed = typed.strip_prefix(self.before).unwrap_or_default();
        if typed == self.extended {
            return Ok(());
        }
        let mut pairs = self.text.char_indices().zip(typed.chars());
        let difference = pairs.find(|((_, meant), shown)| meant != shown);
        let at = difference.map_or(0, |((at, _), _)| at);
        Err(Error::input("this keypad can't type this: its presses would give other text").at(at))
    }
}
