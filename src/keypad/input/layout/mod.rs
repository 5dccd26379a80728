//! Which key does what, and which key each letter is on.

mod controls;
mod joining;
mod parts;
mod symbols;

use std::collections::BTreeMap;
use std::fmt::Display;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use self::symbols::Symbol;
pub use self::symbols::SymbolKey;
use super::accents::{base_letter, letters_of_keys};
use super::case::Cases;
use super::char_map::CharMap;
use super::event::{Control, Event, KeyId, LongPress, Press};
use crate::config::KeypadConfig;
use crate::error::{Error, Result, quote};
use crate::prose::{JOINERS, ends_sentence, has_case};

/// The most keys that carry letters or marks.
const KEY_LIMIT: usize = 250;

/// A keypad's keys, checked and indexed.
///
/// ```
/// use textmill::{Config, Layout};
///
/// let layout = Layout::new(Config::load("phone")?.keypad()?)?;
/// assert_eq!(layout.presses("Café").as_deref(), Some("2233"));
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Layout {
    keys: Vec<Key>,
    controls: Vec<(char, Control)>,
    sequences: Vec<(String, Control)>,
    /// The subset of `sequences` that applies inside a predicted word.
    in_word_sequences: Vec<(String, Control)>,
    /// The presses of each control's keys, and then of its sequences.
    control_presses: Vec<(String, Control)>,
    long_presses: Vec<(char, LongPress)>,
    symbols: Vec<Symbol>,
    /// A device's names, each with its key.
    names: Vec<(String, String)>,
    events: CharMap<Event>,
    letters: CharMap<Letter>,
    cases: Cases,
    /// The config's letters that are typed by others, in small letters.
    parts: BTreeMap<char, String>,
    /// The letters with bundled parts that this layout can type, with those parts. This only saves time.
    known_parts: HashMap<char, Vec<(char, Letter)>>,
    sentence_ends: String,
    pub(crate) sentence_capitals: bool,
    pub(crate) elisions: Vec<String>,
    pub(crate) joins_words: bool,
}

/// A key that carries letters, punctuation marks, or marks and the letters that stand inside words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Key {
    /// The character that presses it.
    pub name: char,
    /// Its letters.
    pub letters: String,
    /// Its marks.
    pub marks: Vec<String>,
    /// What a punctuation key offers when a word is tapped out: its marks, and then its other letters.
    pub(crate) marks_and_letters: Vec<String>,
    pub(crate) has_optional_letter: bool,
}

/// Where a letter is. An optional one may have no key.
#[derive(Clone, Copy, Debug)]
pub struct Letter {
    pub key: Option<KeyId>,
    pub is_optional: bool,
}

fn refuse<T>(message: String, key: &[&dyn Display]) -> Result<T> {
    Err(Error::config(message).at_key(key))
}

fn one_character(text: &str, key: &[&dyn Display]) -> Result<char> {
    let composed: String = text.nfc().collect();
    match composed.parse() {
        Ok(c) => Ok(c),
        Err(_) => refuse(format!("{} is not one character", quote(text)), key),
    }
}

impl Key {
    /// Whether it is a punctuation key with a letter that is none of its marks.
    pub(crate) fn has_letters_after_marks(&self) -> bool {
        self.marks_and_letters.len() > self.marks.len()
    }
}

impl Layout {
    /// Checks and indexes a config's keys.
    pub fn new(config: &KeypadConfig) -> Result<Self> {
        let mut layout = Self {
            keys: Vec::new(),
            controls: Vec::new(),
            sequences: Vec::new(),
            in_word_sequences: Vec::new(),
            elisions: config.elisions.clone(),
            control_presses: Vec::new(),
            long_presses: Vec::new(),
            symbols: Vec::new(),
            names: Vec::new(),
            events: CharMap::new(),
            letters: CharMap::new(),
            cases: Cases::default(),
            parts: BTreeMap::new(),
            known_parts: HashMap::default(),
            sentence_ends: config.sentence_ends.nfc().collect(),
            sentence_capitals: config.sentence_capitals,
            joins_words: config.join_words,
        };
        layout.add_capitals(config)?;
        layout.add_letters(config)?;
        layout.add_optional_letters(config);
        layout.add_parts(config)?;
        layout.add_marks(config)?;
        layout.add_controls(config)?;
        layout.add_sequences(config)?;
        layout.add_long_presses(config)?;
        layout.add_symbols(config)?;
        layout.add_names(config)?;
        // With both cases in the array, a word in ASCII needs no lowering.
        for byte in (b'A'..=b'Z').chain(b'a'..=b'z') {
            let small = layout.cases.lower(char::from(byte));
            layout.letters.set_ascii(byte, layout.letters.get(small));
        }
        for id in 0..layout.keys.len() {
            let letters = &layout.keys[id].letters;
            layout.keys[id].has_optional_letter = letters.contains(|c| layout.is_optional(c));
        }
        Ok(layout)
    }

    fn assign(&mut self, name: char, event: Event, at: &[&dyn Display]) -> Result<()> {
        if matches!(name, '\n' | '\r') {
            let message = "a line break ends a message, so it can't be a key";
            return refuse(message.into(), at);
        }
        if let Some(other) = self.events.insert(name, event)
            && other != event
        {
            let jobs = format!("{} and {}", other.name(), event.name());
            return refuse(format!("key {} has two jobs: {jobs}", quote(name)), at);
        }
        Ok(())
    }

    fn add_key(
        &mut self,
        name: char,
        event: fn(KeyId) -> Event,
        at: &[&dyn Display],
    ) -> Result<KeyId> {
        if self.keys.len() == KEY_LIMIT {
            let message = format!("there are more keys than the limit of {KEY_LIMIT}");
            return refuse(message, at);
        }
        let id = self.keys.len() as KeyId;
        self.keys.push(Key {
            name,
            letters: String::new(),
            marks: Vec::new(),
            marks_and_letters: Vec::new(),
            has_optional_letter: false,
        });
        self.assign(name, event(id), at)?;
        Ok(id)
    }

    fn add_capitals(&mut self, config: &KeypadConfig) -> Result<()> {
        for (small, capital) in &config.capitals {
            let at: &[&dyn Display] = &[&"capitals", small];
            self.cases
                .add(one_character(small, at)?, one_character(capital, at)?);
        }
        for (small, capital) in &config.all_capitals {
            let at: &[&dyn Display] = &[&"all_capitals", small];
            self.cases
                .add_for_all_capitals(one_character(small, at)?, one_character(capital, at)?);
        }
        Ok(())
    }

    fn add_letters(&mut self, config: &KeypadConfig) -> Result<()> {
        if config.keys.is_empty() {
            let message = "a keypad needs `[keys]`, such as `2 = \"abc\"`";
            return refuse(message.into(), &[&"keys"]);
        }
        let written: Vec<&str> = config.keys.values().map(String::as_str).collect();
        for (name, letters) in config.keys.keys().zip(letters_of_keys(&written)) {
            let at: &[&dyn Display] = &[&"keys", name];
            let id = self.add_key(one_character(name, at)?, Event::Letters, at)?;
            let is_blank = |c: char| c.is_whitespace() || c.is_control();
            if letters.is_empty() || letters.contains(is_blank) {
                let name = quote(name);
                return refuse(
                    format!("key {name} needs letters, with no spaces among them"),
                    at,
                );
            }
            for c in letters.chars() {
                let letter = Letter {
                    key: Some(id),
                    is_optional: false,
                };
                let earlier = self.letters.insert(self.cases.lower(c), letter);
                if let Some(other) = earlier.and_then(|letter| letter.key)
                    && other != id
                {
                    let keys = format!("{} and {}", quote(self.key(other).name), quote(name));
                    return refuse(format!("letter {} is on two keys: {keys}", quote(c)), at);
                }
            }
            self.keys[usize::from(id)].letters = letters;
        }
        Ok(())
    }

    fn add_optional_letters(&mut self, config: &KeypadConfig) {
        let optional = |key| Letter {
            key,
            is_optional: true,
        };
        for c in config.optional_letters.nfc() {
            let small = self.cases.lower(c);
            let key = self.letters.get(small).and_then(|letter| letter.key);
            self.letters.insert(small, optional(key));
        }
        // A joiner only shapes its neighbours, so a word is typed without one that has no key.
        for joiner in JOINERS {
            if self.letters.get(joiner).is_none() {
                self.letters.insert(joiner, optional(None));
            }
        }
    }

    fn add_marks(&mut self, config: &KeypadConfig) -> Result<()> {
        for (name, marks) in &config.punctuation {
            let at: &[&dyn Display] = &[&"punctuation", name];
            let name = one_character(name, at)?;
            let is_unfit = |mark: &String| mark.is_empty() || mark.contains(['\n', '\r']);
            if marks.is_empty() || marks.iter().any(is_unfit) {
                let name = quote(name);
                let message = format!(
                    "key {name} needs at least one mark, and a mark can't be empty or hold a line break"
                );
                return refuse(message, at);
            }
            // A letter with a case starts words, unless it is optional; an apostrophe stands inside them.
            let stands_inside = |c: char| !has_case(c) || self.is_optional(c);
            let id = match self.events.get(name) {
                Some(Event::Letters(id)) if self.key(id).letters.chars().all(stands_inside) => {
                    self.events.insert(name, Event::Marks(id));
                    id
                }
                _ => self.add_key(name, Event::Marks, at)?,
            };
            let key = &mut self.keys[usize::from(id)];
            key.marks = marks.iter().map(|mark| mark.nfc().collect()).collect();
            let letters = key.letters.chars().map(String::from);
            let other_letters = letters.filter(|letter| !key.marks.contains(letter));
            key.marks_and_letters = key.marks.iter().cloned().chain(other_letters).collect();
        }
        Ok(())
    }

    /// The keys that carry letters or marks, in the config's order.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// One press for each letter of `word`, or `None` if a letter is on no key and may not be left out.
    pub fn presses(&self, word: &str) -> Option<String> {
        let keys = self.all_keys(word)?;
        Some(keys.into_iter().map(|id| self.key(id).name).collect())
    }

    /// Whether a mark or a line break ends a sentence.
    pub(crate) fn ends_sentence(&self, mark: char) -> bool {
        ends_sentence(mark) || mark == '\n' || self.sentence_ends.contains(mark)
    }

    pub(crate) fn cases(&self) -> &Cases {
        &self.cases
    }

    pub(crate) fn key(&self, id: KeyId) -> &Key {
        &self.keys[usize::from(id)]
    }

    pub(crate) fn is_mark(&self, id: KeyId) -> bool {
        !self.key(id).marks.is_empty()
    }

    #[inline]
    pub(crate) fn is_a_key(&self, name: char) -> bool {
        self.events.get(name).is_some()
            || self
                .sequences
                .iter()
                .any(|(presses, _)| presses.contains(name))
    }

    /// What a key means by itself.
    #[inline]
    pub(crate) fn press(&self, name: char) -> Option<Press> {
        Some(Press {
            name: Some(name),
            event: self.events.get(name)?,
        })
    }

    /// The presses, if each is a key, or else the key that they are a device's name for.
    #[inline]
    pub(crate) fn checked<'a>(&'a self, presses: &'a str) -> Result<&'a str> {
        let Some((at, name)) = presses
            .char_indices()
            .find(|&(_, name)| !self.is_a_key(name))
        else {
            return Ok(presses);
        };
        self.key_named(presses)
            .ok_or_else(|| Error::input(format!("{} is not a key", quote(name))).at(at))
    }

    /// Where a letter is, in any case. One with no key of its own is where its base letter is, unless it has parts.
    #[inline]
    pub(crate) fn letter(&self, c: char) -> Option<Letter> {
        if c.is_ascii() && !c.is_ascii_uppercase() {
            return self.letters.get(c);
        }
        let lower = self.cases.lower(c);
        let with_same_capital = || self.letters.get(self.cases.lower(self.cases.upper(c)));
        self.letters
            .get(lower)
            .or_else(with_same_capital)
            .or_else(|| {
                self.letters
                    .get(base_letter(lower))
                    .filter(|_| !self.parts.contains_key(&lower))
            })
    }

    /// The key of a byte that is a whole letter.
    #[inline]
    pub(crate) fn ascii_key(&self, byte: u8) -> Option<KeyId> {
        self.letters.get_ascii(byte)?.key
    }

    fn is_optional(&self, c: char) -> bool {
        self.letter(c).is_some_and(|letter| letter.is_optional)
    }

    /// The keys that carry no optional letter. They are the same for all the ways of typing a word.
    pub(crate) fn index_keys(&self, keys: &[KeyId]) -> impl Iterator<Item = KeyId> {
        keys.iter()
            .copied()
            .filter(|&key| !self.key(key).has_optional_letter)
    }

    /// Whether the layout has every letter of `word`, whatever its normal form, and each passes `test`.
    #[inline]
    pub(crate) fn all_letters(&self, word: &str, mut test: impl FnMut(Letter) -> bool) -> bool {
        if word.is_ascii() && self.parts.is_empty() {
            word.bytes()
                .all(|byte| self.letters.get_ascii(byte).is_some_and(&mut test))
        } else {
            word.nfc()
                .all(|c| self.each_part(c, &mut |_, letter| test(letter)))
        }
    }

    /// The keys of `word`, with those of its optional letters.
    pub(crate) fn all_keys(&self, word: &str) -> Option<Vec<KeyId>> {
        self.keys_of(word, |_| true)
    }

    /// The keys of `word`, without its optional letters.
    pub(crate) fn required_keys(&self, word: &str) -> Option<Vec<KeyId>> {
        self.keys_of(word, |letter| !letter.is_optional)
    }

    fn keys_of(&self, word: &str, is_pressed: impl Fn(Letter) -> bool) -> Option<Vec<KeyId>> {
        let mut keys = Vec::with_capacity(word.len());
        let is_typable = self.all_letters(word, |letter| {
            if is_pressed(letter) {
                keys.extend(letter.key);
            }
            true
        });
        is_typable.then_some(keys)
    }
}
