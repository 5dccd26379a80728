//! Several words that are typed at one go.

use super::{Encoder, Strategy, UNSETTLED_LIMIT, characters_and_end};
use crate::keypad::input::Text;
use crate::keypad::session::predictive::segment::render;

/// The most words that are tried as one run.
const RUN_LIMIT: usize = 8;

impl Encoder<'_, '_> {
    /// Types the letters that `text` starts with at one go, if they are several words that then show: `c'est`.
    pub(super) fn joined_words(&mut self, text: &str) -> Option<usize> {
        if self.strategy == Strategy::NoCorrections {
            return None;
        }
        let mut characters = characters_and_end(text).take(UNSETTLED_LIMIT);
        let (end, _) = characters.find(|&(_, c)| self.layout.first_part(c).is_none())?;
        let words = text[..end].trim_end_matches(|c| self.is_inner(c));
        if !words.contains(|c| self.is_inner(c)) || !self.ways(words).is_empty() {
            return None;
        }
        let keys = self.layout.all_keys(words)?;
        self.editor.end_selection();
        let now = self.editor.preview(&[]);
        let then = self.editor.preview(&keys);
        let added = then.segments().strip_prefix(now.segments())?;
        let mut shown = Text::default();
        render(
            added,
            added.len(),
            &self.editor.table(),
            self.editor.settings(),
            &mut shown,
        );
        if added.len() < 2 || then.unsettled().len() > UNSETTLED_LIMIT || shown.typed() != words {
            return None;
        }
        self.press_each(&keys);
        Some(words.len())
    }

    /// On a keypad that joins its words, types the longest run of them that shows at once.
    ///
    /// With no model to say where its words end, a run may be read otherwise after any change to the list.
    pub(super) fn run_of_words(&mut self, text: &str) -> Option<usize> {
        if !self.editor.settings().uses_context() {
            return None;
        }
        let dictionary = self.editor.table().dictionary();
        let mut keys = Vec::new();
        let mut end = 0;
        // For each run, its keys and its length in the text.
        let mut runs = Vec::new();
        while let Some(word) = self
            .split_word(&text[end..])
            .filter(|_| runs.len() < RUN_LIMIT)
        {
            keys.extend(dictionary.ways_to_type(word).first()?);
            end += word.len();
            runs.push((keys.clone(), end));
        }
        self.keep_shown(&runs.get(1)?.0)?;
        let (keys, end) = runs[1..].iter().rev().find(|(keys, end)| {
            let shown = self
                .editor
                .preview(keys)
                .last_word()
                .and_then(|word| word.shown);
            shown.is_some_and(|id| self.editor.table().get(id).shown == text[..*end])
        })?;
        self.keep_shown(keys)?;
        self.press_each(keys);
        Some(*end)
    }
}
