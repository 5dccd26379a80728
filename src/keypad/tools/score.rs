//! How well a keypad types a text, counted by running its real encoder and decoder.

use foldhash::HashMap;
use serde::Serialize;

use super::first_guesses::{Collision, FirstGuesses, Slipper};
use super::text_word::{SwitchedDictionary, TextWord, typed_words};
use crate::config::{Config, Feed, KeypadConfig};
use crate::error::{Error, Result};
use crate::keypad::input::Layout;
use crate::keypad::session::{self, Decoder, Session};
use crate::prose;

/// Looking at suggestions is slow, so it is done for only this many words.
const SHORTEST_WORD_LIMIT: usize = 5_000;
const EXAMPLE_LIMIT: usize = 5;

/// How well a keypad types a text.
///
/// As in the text-entry literature, only words and the spaces between them count: not capitals or marks. On a keypad
/// that joins its words, each character counts as a word.
///
/// ```
/// use textmill::{Config, Score};
///
/// let score = Score::measure(Config::load("phone")?.keypad()?, "Good morning!")?;
/// assert_eq!((score.words, score.wrong, score.kspc), (2, 0, Some(1.0)));
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The words in the text.
    pub words: usize,
    /// Those that come out wrong when each sentence is typed with no corrections. Unknown words are too.
    pub wrong: usize,
    /// Those that the dictionary lacks or, with no dictionary, that have a letter on no key.
    pub unknown: usize,
    /// Those that no presses type.
    pub untypable: usize,
    /// The first few different words of those.
    pub untypable_examples: Vec<String>,
    /// The characters of the words, and a space for each word.
    pub characters: usize,
    /// The fewest insertions, deletions and changes of a character that would mend the words as they came out.
    pub wrong_characters: usize,
    /// Keystrokes per character, corrections and spelling included.
    ///
    /// There is none if a word is untypable, since leaving out the hard words would flatter the keypad.
    pub kspc: Option<f64>,
    /// The same without the unknown words.
    pub kspc_known: Option<f64>,
    /// The same as `kspc`, taking each suggestion that saves presses. It is of the first 5,000 words or so.
    pub kspc_shortest: Option<f64>,
    /// The known words that came out wrong, the costliest first.
    pub collisions: Vec<Collision>,
}

impl Score {
    /// Scores a whole config on ordinary prose. A fault in the config is given its place.
    pub fn of(config: &Config, text: &str) -> Result<Self> {
        Self::with_slips(config, text, 0.0)
    }

    /// The same, if a `share` of the presses hit one of their key's `neighbours`. Keystrokes are counted with no slips.
    pub fn with_slips(config: &Config, text: &str, share: f64) -> Result<Self> {
        let sections = &config.common.sections;
        let score = if sections.iter().any(|section| section.feeds == Feed::Words) {
            let message = "this keypad reads its words from each input; set `sections = []` and give it a word list";
            Err(Error::config(message).at_key(&[&"sections"]))
        } else {
            Self::measure_with_slips(config.keypad()?, text, share)
        };
        score.map_err(|error| config.locate(error))
    }

    /// Scores a config's keypad on ordinary prose.
    pub fn measure(config: &KeypadConfig, text: &str) -> Result<Self> {
        Self::measure_with_slips(config, text, 0.0)
    }

    fn measure_with_slips(config: &KeypadConfig, text: &str, share: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&share) {
            return Err(Error::config(
                "the share of presses that slip is from 0 to 1",
            ));
        }
        if share > 0.0 && config.neighbours.is_empty() {
            return Err(Error::config("slips need a config with `[neighbours]`"));
        }
        let layout = Layout::new(config)?;
        let slipper = Slipper::new(share, config.neighbours.clone());
        let others = SwitchedDictionary::all(config)?;
        Self::count(&*session::decoder(config)?, &layout, &others, text, slipper)
    }

    /// Scores any decoder that takes the keys of `layout`.
    ///
    /// Keystrokes are counted with [`Session::encode`], and first guesses with [`Decoder::dictionary`]. For a
    /// decoder that can't encode, every word is untypable.
    pub fn measure_decoder(decoder: &dyn Decoder, layout: &Layout, text: &str) -> Result<Self> {
        Self::count(
            decoder,
            layout,
            &[],
            text,
            Slipper::new(0.0, Default::default()),
        )
    }

    fn count(
        decoder: &dyn Decoder,
        layout: &Layout,
        others: &[SwitchedDictionary],
        text: &str,
        slipper: Slipper,
    ) -> Result<Self> {
        let mut guesses = FirstGuesses::new(decoder, layout, slipper)?;
        let mut prober = Tally::new(decoder, layout)?;
        let mut all = Tally::new(decoder, layout)?;
        let mut known = Tally::new(decoder, layout)?;
        let mut shortest = Tally::new(decoder, layout)?;
        shortest.takes_suggestions = true;
        let dictionary = decoder.dictionary();

        let text = prose::normalize(text);
        let mut score = Self::default();
        let mut targets = HashMap::default();
        for sentence in prose::sentences(&text) {
            let sentence = match dictionary {
                Some(dictionary) => typed_words(&sentence, &text, dictionary),
                None => sentence,
            };
            for &word in &sentence {
                let read =
                    || TextWord::new(word, layout, dictionary, others, |it| prober.try_add(it));
                targets.entry(word).or_insert_with(read);
            }
            let words: Vec<&TextWord> = sentence.iter().map(|word| &targets[word]).collect();
            if score.words < SHORTEST_WORD_LIMIT && layout.suggestion_keys() > 0 {
                shortest.add(words.iter().copied());
            }
            for word in &words {
                let count = if layout.joins_words {
                    word.spelling.chars().count()
                } else {
                    1
                };
                score.words += count;
                score.unknown += if word.is_known { 0 } else { count };
                score.untypable += if word.is_typable { 0 } else { count };
                let examples = &mut score.untypable_examples;
                let spelling = || word.spelling.to_string();
                if !word.is_typable
                    && examples.len() < EXAMPLE_LIMIT
                    && !examples.contains(&spelling())
                {
                    examples.push(spelling());
                }
            }
            all.add(words.iter().copied());
            known.add(words.iter().copied().filter(|word| word.is_known));
            guesses.add(&words)?;
        }
        if score.words == 0 {
            return Err(Error::input("the text has no words to score"));
        }
        score.characters = guesses.characters;
        score.wrong_characters = guesses.wrong_characters;
        score.collisions = guesses.into_collisions();
        let collided: usize = score
            .collisions
            .iter()
            .map(|collision| collision.count)
            .sum();
        score.wrong = if layout.joins_words {
            score.wrong_characters
        } else {
            score.unknown + collided
        };
        score.kspc = all.kspc();
        score.kspc_shortest = score.kspc.map(|plain| shortest.kspc().unwrap_or(plain));
        score.kspc_known = known.kspc();
        Ok(score)
    }
}

/// Keystrokes and characters, counted in one session.
struct Tally<'a> {
    session: Box<dyn Session + 'a>,
    /// What stands between two words.
    space: &'static str,
    keystrokes: usize,
    characters: usize,
    has_gaps: bool,
    takes_suggestions: bool,
}

impl<'a> Tally<'a> {
    fn new(decoder: &'a dyn Decoder, layout: &Layout) -> Result<Self> {
        Ok(Self {
            session: decoder.start(&[])?,
            space: if layout.joins_words { "" } else { " " },
            keystrokes: 0,
            characters: 0,
            has_gaps: false,
            takes_suggestions: false,
        })
    }

    /// Types the words as one message or, if one can't be picked in its place, one by one.
    fn add<'w>(&mut self, words: impl Iterator<Item = &'w TextWord>) {
        let words: Vec<&str> = words.map(|word| word.spelling.as_str()).collect();
        if !self.try_add(&words.join(self.space)) {
            for word in words {
                self.has_gaps |= !self.try_add(word);
            }
        }
    }

    fn try_add(&mut self, message: &str) -> bool {
        let mut presses = String::new();
        let outcome = if self.takes_suggestions {
            self.session.encode_shortest(message, &mut presses)
        } else {
            self.session.encode(message, &mut presses)
        };
        let is_typed = !message.is_empty() && outcome.is_ok();
        if is_typed {
            // One more of each for the space after the last word.
            self.keystrokes += presses.chars().count() + 1;
            self.characters += message.chars().count() + self.space.len();
        }
        is_typed
    }

    fn kspc(&self) -> Option<f64> {
        if self.characters == 0 || self.has_gaps {
            return None;
        }
        Some(self.keystrokes as f64 / self.characters as f64)
    }
}
