//! The keys, sequences and long presses that type no letter, and a device's names for keys.

use super::{Layout, one_character, refuse};
use crate::config::KeypadConfig;
use crate::error::{Result, quote, suggest};
use crate::keypad::input::event::{Control, Event, LongPress, Press};
use std::fmt::Display;
use unicode_normalization::UnicodeNormalization;

/// The most sequences, and the most presses in one.
const SEQUENCE_LIMIT: usize = 64;

fn control_named(name: &str, config: &KeypadConfig, at: &[&dyn Display]) -> Result<Control> {
    let controls = Control::with_keys(&config.controls).map(|(control, _)| control);
    if let Some(control) = controls.into_iter().find(|control| control.name() == name) {
        return Ok(control);
    }
    let hint = suggest(name, controls.iter().map(|control| control.name()));
    refuse(format!("no control is called {}{hint}", quote(name)), at)
}

impl Layout {
    pub(super) fn add_controls(&mut self, config: &KeypadConfig) -> Result<()> {
        for (control, names) in Control::with_keys(&config.controls) {
            let at: &[&dyn Display] = &[&"controls", &control.name()];
            for name in names.nfc() {
                let control = self.numbered(control);
                self.assign(name, Event::Control(control), at)?;
                self.controls.push((name, control));
                self.control_presses.push((name.into(), control));
            }
        }
        Ok(())
    }

    /// Each further key for `complete` takes the next suggestion.
    fn numbered(&self, control: Control) -> Control {
        match control {
            Control::Complete(_) => {
                Control::Complete(self.suggestion_keys().min(u8::MAX.into()) as u8)
            }
            other => other,
        }
    }

    pub(super) fn add_sequences(&mut self, config: &KeypadConfig) -> Result<()> {
        for (presses, job) in &config.sequences {
            let at: &[&dyn Display] = &[&"sequences", presses];
            let control = control_named(job, config, at)?;
            let presses: String = presses.nfc().collect();
            if !(2..=SEQUENCE_LIMIT).contains(&presses.chars().count())
                || presses.contains(['\n', '\r'])
            {
                return refuse(
                    format!("a sequence has from 2 to {SEQUENCE_LIMIT} keys, and no line break"),
                    at,
                );
            }
            if self.sequences.len() == SEQUENCE_LIMIT {
                return refuse(
                    format!("there are more sequences than the limit of {SEQUENCE_LIMIT}"),
                    at,
                );
            }
            let control = self.numbered(control);
            self.control_presses.push((presses.clone(), control));
            let mut between_words = config.sequences_between_words.iter();
            if !between_words.any(|it| it.nfc().eq(presses.chars())) {
                self.in_word_sequences.push((presses.clone(), control));
            }
            self.sequences.push((presses, control));
        }
        Ok(())
    }

    pub(super) fn add_long_presses(&mut self, config: &KeypadConfig) -> Result<()> {
        for (name, job) in &config.long_presses {
            let at: &[&dyn Display] = &[&"long_presses", name];
            let name = one_character(name, at)?;
            if !self.is_a_key(name) {
                return refuse(format!("{} is not a key", quote(name)), at);
            }
            if config.long_press_ms.is_none() {
                let message = "long presses need a `long_press_ms`, such as 500";
                return refuse(message.into(), at);
            }
            let long_press = if job != "digit" {
                LongPress::Control(control_named(job, config, at)?)
            } else if let Some(digit) = self.press(name).and_then(|press| self.digit(press)) {
                LongPress::Digit(digit)
            } else {
                return refuse(format!("key {} has no digit", quote(name)), at);
            };
            self.long_presses.push((name, long_press));
        }
        Ok(())
    }

    /// What a long press does, if that is not what a short one does. `key` may be a device's name.
    pub(crate) fn long_press(&self, key: &str) -> Option<LongPress> {
        let key: char = self.key_named(key).unwrap_or(key).parse().ok()?;
        let (_, long_press) = self.long_presses.iter().find(|(name, _)| *name == key)?;
        Some(*long_press)
    }

    pub(super) fn add_names(&mut self, config: &KeypadConfig) -> Result<()> {
        for (name, key) in &config.names {
            let at: &[&dyn Display] = &[&"names", name];
            let key = one_character(key, at)?;
            if !self.is_a_key(key) {
                return refuse(format!("{} is not a key", quote(key)), at);
            }
            if name.chars().all(|c| self.is_a_key(c)) {
                return refuse(
                    format!(
                        "{} can't be a key's name, since it could be read as presses of the layout's keys",
                        quote(name)
                    ),
                    at,
                );
            }
            self.names.push((name.clone(), key.into()));
        }
        Ok(())
    }

    /// The other keys, each with its job.
    pub fn controls(&self) -> &[(char, Control)] {
        &self.controls
    }

    /// Returns the sequences that apply inside a predicted word, or else between words.
    pub(crate) fn active_sequences(&self, is_in_word: bool) -> &[(String, Control)] {
        if is_in_word {
            &self.in_word_sequences
        } else {
            &self.sequences
        }
    }

    /// Returns whether the presses of `control` apply only between words.
    pub(crate) fn needs_word_boundary(&self, control: Control) -> bool {
        let is_in = |sequences: &[(String, Control)]| {
            let mut presses = sequences.iter().map(|(presses, _)| presses.as_str());
            presses.any(|it| Some(it) == self.control(control))
        };
        is_in(&self.sequences) && !is_in(&self.in_word_sequences)
    }

    /// The sequences of keys that have a job.
    pub fn sequences(&self) -> &[(String, Control)] {
        &self.sequences
    }

    /// The presses for a job: its first key, or else its first sequence.
    pub fn control(&self, control: Control) -> Option<&str> {
        let (presses, _) = self
            .control_presses
            .iter()
            .find(|(_, job)| *job == control)?;
        Some(presses)
    }

    /// How many suggestions have a key or a sequence that takes them.
    pub fn suggestion_keys(&self) -> usize {
        let controls = self.control_presses.iter();
        controls
            .filter(|(_, job)| matches!(job, Control::Complete(_)))
            .count()
    }

    /// The key that a device's name stands for, such as `ArrowUp`.
    pub fn key_named(&self, name: &str) -> Option<&str> {
        let (_, key) = self.names.iter().find(|(own, _)| own == name)?;
        Some(key)
    }

    /// The digit that a press types after `digits`: the key's name if that is one, or else one of its letters.
    pub(crate) fn digit(&self, press: Press) -> Option<char> {
        let letters = match press.event {
            Event::Control(Control::Digits) => return None,
            Event::Control(_) => "",
            Event::Letters(key) | Event::Marks(key) => &self.key(key).letters,
        };
        press
            .name
            .into_iter()
            .chain(letters.chars())
            .find(|c| c.is_numeric())
    }

    pub(crate) fn key_of_digit(&self, digit: char) -> Option<char> {
        if !digit.is_numeric() {
            return None;
        }
        let mut names = std::iter::once(digit).chain(self.keys.iter().map(|key| key.name));
        names.find(|&name| self.press(name).and_then(|press| self.digit(press)) == Some(digit))
    }

    /// A key that still types a space after `digits`.
    pub(crate) fn space_among_digits(&self) -> Option<char> {
        let is_fit = |&&(name, job): &&(char, Control)| job == Control::Space && !name.is_numeric();
        self.controls.iter().find(is_fit).map(|&(name, _)| name)
    }
}
