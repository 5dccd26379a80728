//! Several layouts in one message, with a key that goes from each to the next.
//!
//! Each layout has an editor of its own, and a switch hands the message to the next. A message starts on the first.

use super::encoding::Target;
use super::traits::{Decoder, InputMethod, MessageEditor, Session};
use crate::config::Switch;
use crate::error::{Error, Result, quote};
use crate::keypad::lexicon::{Dictionary, Learned, Word};

pub struct Switching {
    key: char,
    /// The name of each method but the first.
    names: Vec<String>,
    methods: Vec<Box<dyn InputMethod>>,
}

impl Switching {
    pub fn new(switch: &Switch, methods: Vec<Box<dyn InputMethod>>) -> Result<Self> {
        let key = switch.key;
        if matches!(key, '\n' | '\r') || methods.iter().any(|method| method.layout().is_a_key(key))
        {
            let message = format!("key {} has another job on one of the layouts", quote(key));
            return Err(Error::config(message).at_key(&[&"switch", &"key"]));
        }
        let names = switch.layouts.clone();
        Ok(Self {
            key,
            names,
            methods,
        })
    }

    /// The method that so many switches lead to from the first.
    fn method(&self, switches: usize) -> &dyn InputMethod {
        &*self.methods[switches % self.methods.len()]
    }
}

/// The length of the letter, mark or specially typed word that `text` starts with, if `method` has it.
fn typable_length(method: &dyn InputMethod, text: &str) -> Option<usize> {
    let layout = method.layout();
    let first = text.chars().next()?;
    let forms = method.dictionary().map(Dictionary::typed_forms);
    let words = forms.into_iter().flat_map(|forms| forms.ends_in(text));
    let marks = layout.keys().iter().flat_map(|key| &key.marks);
    let marks = marks
        .chain(layout.symbols_after("").map(|symbol| &symbol.text))
        .filter(|&mark| text.starts_with(mark))
        .map(String::len);
    let is_a_letter =
        first == ' ' || layout.first_part(first).is_some() || layout.key_of_digit(first).is_some();
    let letter = is_a_letter.then_some(first.len_utf8());
    words.chain(marks).chain(letter).max()
}

/// The first layout gets the words of an input.
impl Decoder for Switching {
    fn start<'a>(&'a self, mut words: &'a [Word<'a>]) -> Result<Box<dyn Session + 'a>> {
        let methods = self.methods.iter();
        let editors = methods.map(|method| method.editor(std::mem::take(&mut words)));
        Ok(Box::new(SwitchingSession {
            decoder: self,
            editors: editors.collect(),
            current: 0,
        }))
    }

    fn untypable(&self) -> &[String] {
        self.methods[0].untypable()
    }

    fn dictionary(&self) -> Option<&Dictionary> {
        self.methods[0].dictionary()
    }
}

struct SwitchingSession<'a> {
    decoder: &'a Switching,
    editors: Vec<Box<dyn MessageEditor + 'a>>,
    /// The index of the editor that holds the message.
    current: usize,
}

impl SwitchingSession<'_> {
    fn switch(&mut self) {
        let mut message = std::mem::take(self.editors[self.current].flush());
        // The switch key asks for the next layout's letters.
        message.return_to_letters();
        self.current = (self.current + 1) % self.editors.len();
        *self.editors[self.current].flush() = message;
    }

    /// Encodes as much as it can on each layout before it switches.
    fn encode_parts(&mut self, message: &str, presses: &mut String, suggests: bool) -> Result<()> {
        let count = self.editors.len();
        let mut current = 0;
        let mut start = 0;
        while start < message.len() {
            let length_at = |at, index| typable_length(self.decoder.method(index), &message[at..]);
            // If no layout can go on, the current one says why.
            let switches =
                (0..count).find(|switches| length_at(start, current + switches).is_some());
            let switches = switches.unwrap_or(0);
            presses.extend(std::iter::repeat_n(self.decoder.key, switches));
            current = (current + switches) % count;
            let mut end = start;
            while let Some(length) = length_at(end, current) {
                end += length;
            }
            if end == start {
                end = message.len();
            }
            let target = Target::part(message, start..end);
            self.editors[current]
                .encode_target(target, presses, suggests)
                .map_err(|error| error.within(target.text, message))?;
            start = end;
        }
        Ok(())
    }
}

impl Session for SwitchingSession<'_> {
    fn press(&mut self, keys: &str) -> Result<()> {
        let runs = keys.split(self.decoder.key).enumerate();
        for (switches, run) in runs.clone() {
            let layout = self.decoder.method(self.current + switches).layout();
            layout
                .checked(run)
                .map_err(|error| error.within(run, keys))?;
        }
        for (switches, run) in runs {
            if switches > 0 {
                self.switch();
            }
            self.editors[self.current].press(run)?;
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut String) {
        self.editors[self.current].finish(out);
        self.current = 0;
    }

    fn inner(&self) -> Option<&dyn Session> {
        Some(&*self.editors[self.current])
    }

    fn inner_mut(&mut self) -> Option<&mut dyn Session> {
        Some(&mut *self.editors[self.current])
    }

    fn layout_index(&self) -> usize {
        self.current
    }

    fn long_press(&mut self, key: &str) -> Result<()> {
        if key.contains(self.decoder.key) {
            return self.press(key);
        }
        self.editors[self.current].long_press(key)
    }

    fn learned(&self) -> Learned {
        let mut learned = self.editors[0].learned();
        for (name, editor) in self.decoder.names.iter().zip(&self.editors[1..]) {
            learned.layouts.insert(name.clone(), editor.learned());
        }
        learned
    }

    fn restore(&mut self, learned: &Learned) {
        self.editors[0].restore(learned);
        for (name, editor) in self.decoder.names.iter().zip(&mut self.editors[1..]) {
            editor.restore(learned.layouts.get(name).unwrap_or(&Learned::default()));
        }
    }

    fn forget(&mut self, word: &str) {
        for editor in &mut self.editors {
            editor.forget(word);
        }
    }

    fn hide(&mut self, word: &str) {
        for editor in &mut self.editors {
            editor.hide(word);
        }
    }

    fn pause_learning(&mut self, is_paused: bool) {
        for editor in &mut self.editors {
            editor.pause_learning(is_paused);
        }
    }

    fn taught(&self) -> Vec<Word<'_>> {
        self.editors[0].taught()
    }

    fn encode(&mut self, message: &str, presses: &mut String) -> Result<()> {
        self.encode_parts(message, presses, false)
    }

    fn encode_shortest(&mut self, message: &str, presses: &mut String) -> Result<()> {
        self.encode_parts(message, presses, true)
    }
}
