//! What a keypad shows to someone who makes no corrections, and perhaps some slips.

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Serialize;

use super::text_word::{TextWord, folded};
use crate::error::{Error, Result};
use crate::keypad::input::{Control, Layout};
use crate::keypad::session::{Decoder, Session};

/// A word that came out as another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Collision {
    /// The word in the text.
    pub meant: String,
    /// The first guess.
    pub shown: String,
    /// The presses that type both.
    pub presses: String,
    /// How often that happened.
    pub count: usize,
}

/// Moves a share of the presses to a neighbour of their key. The same text always gets the same slips.
pub struct Slipper {
    share: f64,
    neighbours: IndexMap<String, String>,
    random: fastrand::Rng,
}

impl Slipper {
    pub fn new(share: f64, neighbours: IndexMap<String, String>) -> Self {
        let random = fastrand::Rng::with_seed(1);
        Self {
            share,
            neighbours,
            random,
        }
    }

    /// A slip that hits no letter key would end the word, so it is not made.
    fn press(&mut self, key: char, layout: &Layout) -> char {
        if self.random.f64() >= self.share {
            return key;
        }
        let neighbours = self
            .neighbours
            .get(&key.to_string())
            .map_or("", String::as_str);
        let has_letters = |&name: &char| {
            layout
                .keys()
                .iter()
                .any(|it| it.name == name && it.marks.is_empty())
        };
        let letter_keys: Vec<char> = neighbours.chars().filter(has_letters).collect();
        self.random.choice(letter_keys).unwrap_or(key)
    }
}

/// The words that come out wrong with no corrections, counted in one session.
pub struct FirstGuesses<'a> {
    session: Box<dyn Session + 'a>,
    layout: &'a Layout,
    /// The presses that end a word and type a space.
    space: String,
    slipper: Slipper,
    /// The characters of the words, and a space for each.
    pub characters: usize,
    /// The fewest changes of a character that would mend the words.
    pub wrong_characters: usize,
    /// By the word meant, the word shown and the presses.
    collisions: HashMap<[String; 3], usize>,
}

impl<'a> FirstGuesses<'a> {
    pub fn new(decoder: &'a dyn Decoder, layout: &'a Layout, slipper: Slipper) -> Result<Self> {
        let Some(space) = layout.control(Control::Space) else {
            return Err(Error::config("scoring needs a `space` key").at_key(&[&"controls"]));
        };
        Ok(Self {
            session: decoder.start(&[])?,
            layout,
            space: space.repeat(if layout.joins_words { 2 } else { 1 }),
            slipper,
            characters: 0,
            wrong_characters: 0,
            collisions: HashMap::default(),
        })
    }

    pub fn add(&mut self, sentence: &[&TextWord]) -> Result<()> {
        for word in sentence {
            let length = word.spelling.chars().count();
            self.characters += length + usize::from(!self.layout.joins_words);
            if word.presses.is_empty() && !word.is_known {
                self.wrong_characters += length;
            }
        }
        let guessed = sentence.iter().filter(|word| !word.presses.is_empty());
        for word in guessed.clone() {
            let keys = word.presses.chars();
            let keys: String = keys
                .map(|key| self.slipper.press(key, self.layout))
                .collect();
            self.session.press(&(keys + &self.space))?;
        }
        let mut message = String::new();
        self.session.end_sentence();
        self.session.finish(&mut message);
        for (word, shown) in guessed.zip(message.split(' ')) {
            if word.spelling == shown {
                continue;
            }
            let [meant, got] = [&word.spelling, shown].map(|text| folded(text, self.layout));
            self.wrong_characters += strsim::levenshtein(&meant, &got);
            if word.is_known && meant != got {
                let collision = [
                    word.spelling.clone(),
                    shown.to_owned(),
                    word.presses.clone(),
                ];
                *self.collisions.entry(collision).or_default() += 1;
            }
        }
        Ok(())
    }

    /// The costliest first.
    pub fn into_collisions(self) -> Vec<Collision> {
        let mut collisions = Vec::new();
        for ([meant, shown, presses], count) in self.collisions {
            collisions.push(Collision {
                meant,
                shown,
                presses,
                count,
            });
        }
        collisions.sort_by(|a, b| {
            let by_count = b.count.cmp(&a.count);
            by_count
                .then(a.meant.cmp(&b.meant))
                .then(a.shown.cmp(&b.shown))
        });
        collisions
    }
}
