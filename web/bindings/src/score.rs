//! A keypad's score, as a plain object.

use serde::Serialize;
use tsify::Tsify;

/// How well a keypad types a text. Only words and the spaces between them count.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    words: usize,
    /// The words that come out wrong with no corrections. Unknown words are too.
    wrong: usize,
    /// The words that the dictionary lacks.
    unknown: usize,
    /// The words that no presses type.
    untypable: usize,
    /// The characters of the words, and a space for each word.
    characters: usize,
    /// The fewest changes of a character that would mend the words as they came out.
    wrong_characters: usize,
    /// Keystrokes per character, corrections included. There is none if a word is untypable.
    kspc: Option<f64>,
    /// The same without the unknown words.
    kspc_known: Option<f64>,
    /// The same as `kspc`, taking each suggestion that saves presses.
    kspc_shortest: Option<f64>,
    /// The known words that came out wrong, the costliest first.
    #[tsify(type = "{ meant: string; shown: string; presses: string; count: number }[]")]
    collisions: Vec<textmill::keypad::Collision>,
}

impl From<textmill::Score> for Score {
    fn from(score: textmill::Score) -> Self {
        Self {
            words: score.words,
            wrong: score.wrong,
            unknown: score.unknown,
            untypable: score.untypable,
            characters: score.characters,
            wrong_characters: score.wrong_characters,
            kspc: score.kspc,
            kspc_known: score.kspc_known,
            kspc_shortest: score.kspc_shortest,
            collisions: score.collisions,
        }
    }
}
