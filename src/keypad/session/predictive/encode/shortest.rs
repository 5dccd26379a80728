//! The fewest presses for each word, suggestions included.

use super::{Encoder, Keystrokes, ListedWord, Strategy, encode, encode_with};
use crate::error::Result;
use crate::keypad::input::{Control, KeyId, Repeat};
use crate::keypad::lexicon::CandidateId;
use crate::keypad::session::encoding::Target;
use crate::keypad::session::predictive::editor::Editor;
use crate::keypad::session::predictive::suggestion::SUGGESTION_LIMIT;

/// Takes each suggestion that saves presses, unless typing the message without any is shorter still.
pub fn encode_shortest(editor: &mut Editor, target: Target, presses: &mut String) -> Result<()> {
    if editor.layout().suggestion_keys() == 0 {
        return encode(editor, target, presses);
    }
    // A session that learns must type the message only once.
    if editor.settings().learns {
        return encode_with(Strategy::Suggestions, editor, target, presses);
    }
    let mut plain = String::new();
    let mut helped = String::new();
    let plain_outcome = encode(editor, target, &mut plain);
    let is_helped = encode_with(Strategy::Suggestions, editor, target, &mut helped).is_ok();
    if is_helped && (plain_outcome.is_err() || helped.chars().count() < plain.chars().count()) {
        presses.push_str(&helped);
        return Ok(());
    }
    presses.push_str(&plain);
    plain_outcome
}

impl Encoder<'_, '_> {
    /// Types the dictionary word that `text` starts with by a suggestion, if that takes no more presses.
    pub(super) fn suggested(&mut self, text: &str) -> Option<usize> {
        if self.strategy != Strategy::Suggestions {
            return None;
        }
        let ListedWord { word, ways } = self.first_word(text)?;
        let rest = &text[word.len()..];
        let starts_a_word = |c| self.layout.first_part(c).is_some() && !self.is_inner(c);
        let is_spaced = !self.layout.joins_words;
        let saves_a_space = is_spaced
            && rest
                .strip_prefix(' ')
                .is_some_and(|rest| rest.starts_with(starts_a_word));
        // These would get a space before them.
        let has_own_form = self
            .editor
            .table()
            .dictionary()
            .typed_forms()
            .ends_in(rest)
            .next()
            .is_some();
        if is_spaced
            && (has_own_form || rest.starts_with(|c: char| starts_a_word(c) || c.is_numeric()))
        {
            return None;
        }
        let offer = self.cheapest_offer(&ways[0], word, usize::from(saves_a_space))?;
        self.press_word(&offer)?;
        Some(word.len() + usize::from(saves_a_space))
    }

    /// The offer that takes the fewest presses, if typing in full and the `spaces` after that take no fewer.
    fn cheapest_offer<'k>(
        &mut self,
        keys: &'k [KeyId],
        word: &str,
        spaces: usize,
    ) -> Option<Keystrokes<'k>> {
        let wanted = self.candidates_for(keys, word);
        // No offer after a key can beat these.
        let most = (keys.len() + spaces).min(2);
        if let Some(offer) = self.offer(&[], word, &wanted, most) {
            return Some(offer);
        }
        // A key would end it first, and what that teaches may change the suggestions.
        self.editor.end_selection();
        let in_full = self.keystrokes(keys, word);
        let mut fewest = in_full.map_or(usize::MAX, |way| way.count() + spaces + 1);
        let mut best = None;
        for length in 1..keys.len() {
            if length + 1 < fewest
                && let Some(offer) = self.offer(&keys[..length], word, &wanted, fewest - 1)
            {
                fewest = offer.count();
                best = Some(offer);
            }
        }
        best
    }

    /// The suggestion after `keys` that would add `word` to what is shown in at `most` so many presses, and
    /// change nothing else. It is one of the `wanted`.
    fn offer<'k>(
        &self,
        keys: &'k [KeyId],
        word: &str,
        wanted: &[CandidateId],
        most: usize,
    ) -> Option<Keystrokes<'k>> {
        let own_keys = self.layout.suggestion_keys();
        let mut within_reach = own_keys;
        if self.layout.control(Control::Next).is_some() {
            let nexts = most.saturating_sub(keys.len() + 1);
            within_reach = own_keys
                .saturating_add(nexts)
                .min(own_keys.max(SUGGESTION_LIMIT));
        }
        let suggestions = self.editor.suggest(wanted, keys, within_reach);
        let cases = self.layout.cases();
        let offer = suggestions
            .words
            .iter()
            .enumerate()
            .find_map(|(rank, suggestion)| {
                let shifts = cases.shifts_to(&suggestion.shown, self.writer.case, word)?;
                let index = u8::try_from(rank.min(own_keys - 1)).ok()?;
                Some(Keystrokes {
                    keys,
                    suggestion: Some(index),
                    steps: Repeat {
                        control: Control::Next,
                        times: rank - usize::from(index),
                    },
                    shifts,
                })
            })?;
        if offer.count() > most {
            return None;
        }
        let now = self.editor.preview(&[]);
        let then = self.editor.preview_of(
            &suggestions,
            &suggestions.words[usize::from(offer.suggestion?)],
        );
        let table = self.editor.table();
        let before =
            now.recent_text_before(now.len(), &table) + if now.needs_space() { " " } else { "" };
        (then.recent_text_before(then.len() - 1, &table) == before).then_some(offer)
    }
}
