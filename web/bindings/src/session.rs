//! Typing on a keypad, a press at a time.

use serde::Serialize;
use textmill::keypad::Learned;
use textmill::{OwnedSession, Session as _};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::values::{plain, text, units};

/// One run of typing: a message at a time, a press at a time.
#[wasm_bindgen]
pub struct Session(OwnedSession);

/// A key, or a sequence of keys, as it is drawn.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct KeyCap {
    /// What `press` is given for it.
    presses: String,
    /// Its marks, or else its letters, or else its job.
    label: String,
    /// `letters`, `punctuation`, `switch`, a control's name, or `sequence` for a key that only sequences use.
    job: &'static str,
    /// What devices call it, as in a `KeyboardEvent`'s `key`.
    names: Vec<String>,
    /// What a long press of it does, if that is anything else: a digit, or a control's name.
    long_press: Option<String>,
}

impl From<textmill::KeyCap> for KeyCap {
    fn from(cap: textmill::KeyCap) -> Self {
        Self {
            presses: cap.presses,
            label: cap.label,
            job: cap.job,
            names: cap.names,
            long_press: cap.long_press,
        }
    }
}

/// Where the parts of a message that may still change start. Both run to its end.
#[derive(Serialize, Tsify)]
pub struct Composing {
    /// The words that later ones may revise.
    revisable: u32,
    /// The current word or mark.
    word: u32,
}

/// What a page needs to draw `Abc` or `123`, to mark a guess, and to show the table of symbols.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    #[tsify(type = "\"predicting\" | \"spelling\" | \"digits\" | \"symbols\"")]
    mode: textmill::keypad::Mode,
    /// The case of the current word or, between words, of the next one.
    #[tsify(type = "\"as_spelt\" | \"capitalised\" | \"upper\"")]
    case: textmill::keypad::Case,
    /// Whether the current word is none that the keypad knows.
    is_guess: bool,
    /// While the table of symbols is open, what each key leads to.
    #[tsify(type = "{ key: string; symbols: string[] }[]")]
    symbols: Vec<textmill::keypad::SymbolKey>,
}

#[wasm_bindgen(typescript_custom_section)]
const PAIR: &str = "
/** A word that was picked after another. `before` is empty at the start of a sentence. */
export interface Pair { before: string; word: string; count: number; }
";

/// A word that was picked or spelled, with a count that a word list can add to offer it sooner.
#[derive(Serialize, Tsify)]
pub struct Taught<'a> {
    word: &'a str,
    count: Option<f64>,
}

impl Session {
    pub fn new(session: OwnedSession) -> Self {
        Self(session)
    }
}

#[wasm_bindgen]
impl Session {
    /// Takes one press, or several, or one key by its device's name. If it throws, none of them is taken.
    pub fn press(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] keys: &JsValue,
    ) -> Result<()> {
        let keys = text(keys)?;
        Ok(self.0.press(&keys).map_err(|error| error.in_text(&keys))?)
    }

    /// Takes a key that was held for the engine's `longPressMs`, in place of its press.
    #[wasm_bindgen(js_name = longPress)]
    pub fn long_press(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] key: &JsValue,
    ) -> Result<()> {
        Ok(self.0.long_press(&text(key)?)?)
    }

    /// Says that no key was pressed for the engine's `timeoutMs`. That ends a tapped letter.
    #[wasm_bindgen(js_name = timeOut)]
    pub fn time_out(&mut self) {
        self.0.time_out();
    }

    /// Takes the sentence to end here, which may revise its words. It is for presses that nobody watches.
    #[wasm_bindgen(js_name = endSentence)]
    pub fn end_sentence(&mut self) {
        self.0.end_sentence();
    }

    /// Replaces the message by the text before a field's cursor, which gives the context and the capitals.
    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] before: &JsValue,
    ) -> Result<()> {
        self.0.set_text(&text(before)?);
        Ok(())
    }

    /// Ends the current word, and adds a text just as it is.
    pub fn insert(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] addition: &JsValue,
    ) -> Result<()> {
        self.0.insert(&text(addition)?);
        Ok(())
    }

    /// Makes the word at the end of the text the current one. Says whether there is one.
    pub fn reopen(&mut self) -> bool {
        self.0.reopen()
    }

    #[wasm_bindgen(getter, unchecked_return_type = "Status")]
    pub fn status(&self) -> Result<JsValue> {
        let status = self.0.status();
        plain(&Status {
            mode: status.mode,
            case: status.case,
            is_guess: status.is_guess,
            symbols: status.symbols,
        })
    }

    /// The message so far.
    #[wasm_bindgen(getter)]
    pub fn text(&self) -> String {
        self.0.text()
    }

    #[wasm_bindgen(getter, unchecked_return_type = "Composing")]
    pub fn composing(&self) -> Result<JsValue> {
        let text = self.0.text();
        let composing = self.0.composing();
        plain(&Composing {
            revisable: units(&text[..composing.revisable]),
            word: units(&text[..composing.word]),
        })
    }

    /// Which of the engine's `layouts` takes the next press.
    #[wasm_bindgen(getter, js_name = layoutIndex)]
    pub fn layout_index(&self) -> usize {
        self.0.layout_index()
    }

    /// What the current word, letter or mark can be: first the one shown, then as `next` offers them.
    pub fn candidates(&self) -> Vec<String> {
        self.0.candidates()
    }

    /// What `complete` would take, the likeliest first: longer words or, between words, the next word.
    /// There are at `most` so many, or three.
    pub fn suggestions(&self, most: Option<f64>) -> Vec<String> {
        self.0.suggestions(usize::from(most.unwrap_or(3.0) as u16))
    }

    /// Picks one of the `candidates`, as `next` would. Says whether there is one at that index.
    #[wasm_bindgen(js_name = selectCandidate)]
    pub fn select_candidate(&mut self, index: usize) -> bool {
        self.0.select_candidate(index)
    }

    /// Takes one of the `suggestions`. Says whether there is one at that index.
    #[wasm_bindgen(js_name = selectSuggestion)]
    pub fn select_suggestion(&mut self, index: usize) -> bool {
        self.0.select_suggestion(index)
    }

    /// Ends the message, and gives it as it was shown. What was learned stays.
    pub fn finish(&mut self) -> String {
        let mut message = String::new();
        self.0.finish(&mut message);
        message
    }

    /// All that it has learned, on every layout, as a text to store.
    pub fn learned(&self) -> String {
        self.0.learned().to_json()
    }

    /// Replaces all that it has learned by what `learned` gave earlier.
    pub fn restore(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] learned: &JsValue,
    ) -> Result<()> {
        self.0.restore(&Learned::from_json(&text(learned)?)?);
        Ok(())
    }

    /// Forgets all that it has learned of a word, and no longer hides it.
    pub fn forget(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] word: &JsValue,
    ) -> Result<()> {
        self.0.forget(&text(word)?);
        Ok(())
    }

    /// Forgets a word, and stops offering it. Spelling the word brings it back.
    pub fn hide(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] word: &JsValue,
    ) -> Result<()> {
        self.0.hide(&text(word)?);
        Ok(())
    }

    /// Ends the current word, and pauses or resumes learning.
    #[wasm_bindgen(js_name = pauseLearning)]
    pub fn pause_learning(&mut self, paused: bool) {
        self.0.pause_learning(paused);
    }

    /// The words of finished messages that were picked or spelled.
    #[wasm_bindgen(unchecked_return_type = "Taught[]")]
    pub fn taught(&self) -> Result<JsValue> {
        let mut words = Vec::new();
        for word in self.0.taught() {
            words.push(Taught {
                word: word.text,
                count: word.count.map(|count| count as f64),
            });
        }
        plain(&words)
    }

    /// The pairs of words that it has learned from picks, or been given.
    #[wasm_bindgen(unchecked_return_type = "Pair[]")]
    pub fn pairs(&self) -> Result<JsValue> {
        plain(&self.0.pairs())
    }

    /// Adds the `pairs` of an earlier session.
    #[wasm_bindgen(js_name = addPairs)]
    pub fn add_pairs(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Pair[]")] pairs: JsValue,
    ) -> Result<()> {
        let pairs: Vec<textmill::keypad::Pair> = serde_wasm_bindgen::from_value(pairs)?;
        self.0.add_pairs(&pairs);
        Ok(())
    }
}
