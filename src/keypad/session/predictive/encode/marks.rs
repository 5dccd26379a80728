//! The presses of a mark, a symbol or an emoji.

use std::cmp::Reverse;

use super::{Encoder, Keystrokes};
use crate::keypad::input::{Control, KeyId, Punctuation, Repeat};

impl Encoder<'_, '_> {
    /// Types the mark or symbol that `text` starts with, by its key or by the table, whichever is shorter.
    pub(super) fn mark(&mut self, text: &str) -> Option<usize> {
        let on_a_key = self.writer.find_mark(text).and_then(|mark| {
            let marks = self.layout.key(mark.key).marks.len();
            Some((mark, self.writer.steps_to(mark.index, marks)?))
        });
        let mark_text = on_a_key.map_or("", |(mark, _)| mark.text(self.layout));
        let presses = on_a_key.map_or(0, |(_, steps)| 1 + self.writer.count(steps));
        let Some(symbol) = self.writer.better_symbol(text, mark_text, presses) else {
            let (mark, steps) = on_a_key?;
            return self.mark_on_a_key(mark, steps);
        };
        self.keep_shown_in(|editor| editor.preview_of_symbol(symbol.text))?;
        self.end_word_before(Control::Symbols)?;
        self.writer.presses.push_str(&symbol.presses);
        Some(symbol.text.len())
    }

    fn mark_on_a_key(&mut self, mark: Punctuation, steps: Repeat) -> Option<usize> {
        if self.editor.settings().uses_context() {
            self.keep_shown(&[mark.key])?;
        } else if self.would_end_a_word(mark.key) {
            self.end_word()?;
        }
        self.writer.key(mark.key, 1);
        self.writer.control(steps.control, steps.times)?;
        Some(mark.text(self.layout).len())
    }

    /// Whether a punctuation key, pressed now, would be a word's last letter.
    fn would_end_a_word(&self, key: KeyId) -> bool {
        self.editor.is_after_a_letter() && self.editor.preview(&[key]).last_word().is_some()
    }

    /// Types the longest emoji that `text` starts with, by whichever of its names is shortest.
    pub(super) fn emoji(&mut self, text: &str) -> Option<usize> {
        let named = self.editor.table().dictionary().emoji().starting(text);
        let [_, emoji] = *named.iter().min_by_key(|[_, emoji]| Reverse(emoji.len()))?;
        let names = named.iter().filter(|[_, other]| *other == emoji);
        let ways: Vec<_> = names
            .flat_map(|[name, _]| self.editor.table().dictionary().ways_to_type(name))
            .collect();
        if self.editor.is_space_due() {
            self.end_word()?;
            self.send()?;
        }
        for keys in &ways {
            self.keep_shown(keys)?;
        }
        let options = ways.iter().filter_map(|keys| {
            let offered = self.editor.offered(&self.editor.preview(keys));
            self.cheapest_among(&offered, keys, emoji)
        });
        let cheapest = options.min_by_key(Keystrokes::count)?;
        self.press_word(&cheapest)?;
        self.send()?;
        // As a symbol, it no longer stands between a sentence's end and the next capital.
        self.editor.end_selection();
        Some(emoji.len())
    }
}
