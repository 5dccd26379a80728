//! What every way of typing offers.

use super::encoding::Target;
use super::message::Message;
use super::status::{Composing, Status};
use crate::error::{Error, Result};
use crate::keypad::input::Layout;
use crate::keypad::lexicon::{Dictionary, Learned, Pair, Word};

/// A way of turning key presses into text.
///
/// [`Predictive`](crate::Predictive) and [`Multitap`](crate::keypad::Multitap) are the ones that a config describes.
/// Run your own with [`Engine::with_decoder`](crate::Engine::with_decoder).
pub trait Decoder: Send + Sync {
    /// Starts on one input. `words` add to the dictionary for this session alone.
    fn start<'a>(&'a self, words: &'a [Word<'a>]) -> Result<Box<dyn Session + 'a>>;

    /// The words of the user's lists that the layout can't type.
    fn untypable(&self) -> &[String] {
        &[]
    }

    /// The dictionary that it guesses words from, at one press a letter, if it has one.
    ///
    /// [`Score`](crate::Score) counts wrong first guesses only for a decoder that has.
    fn dictionary(&self) -> Option<&Dictionary> {
        None
    }
}

/// One run of typing: a message at a time, a press at a time.
///
/// A session of your own needs only [`press`](Session::press) and [`finish`](Session::finish). A session that wraps
/// another also gives [`inner`](Session::inner) and [`inner_mut`](Session::inner_mut). Every method that it leaves
/// out then goes to the wrapped session.
///
/// ```
/// use textmill::{Config, Decoder, Predictive};
///
/// let phone = Predictive::new(Config::load("phone")?.keypad()?)?;
/// let mut session = phone.start(&[])?;
/// session.press("46464 4663")?;
/// assert_eq!(session.text(), "going home");
/// assert!(session.candidates().contains(&"good".to_owned()));
/// # Ok::<(), textmill::Error>(())
/// ```
pub trait Session: Send {
    /// Takes one press, or several, or one key by its device's name. An error's offset is into `keys`, and none of them is taken.
    fn press(&mut self, keys: &str) -> Result<()>;

    /// Ends the message and appends it to `out`, just as [`Session::text`] showed it. What was learned stays.
    ///
    /// Only in a config without `dictionary.guess` does a last word that has no match turn into stars here.
    fn finish(&mut self, out: &mut String);

    /// The session that this one wraps. With none, the methods below show nothing and change nothing.
    fn inner(&self) -> Option<&dyn Session> {
        None
    }

    /// The same session as [`Session::inner`], for the methods that change it.
    fn inner_mut(&mut self) -> Option<&mut dyn Session> {
        None
    }

    /// Takes a key that was held for the config's `long_press_ms`, in place of its press. A key with no job in
    /// `[long_presses]` is simply pressed.
    fn long_press(&mut self, key: &str) -> Result<()> {
        match self.inner_mut() {
            Some(inner) => inner.long_press(key),
            None => self.press(key),
        }
    }

    /// Tells the session that no key was pressed for the config's `timeout_ms`. That ends a tapped letter, and a
    /// sequence that was begun.
    fn time_out(&mut self) {
        if let Some(inner) = self.inner_mut() {
            inner.time_out();
        }
    }

    /// Takes the sentence to end here, which may revise its words. It is for presses that nobody watches.
    fn end_sentence(&mut self) {
        if let Some(inner) = self.inner_mut() {
            inner.end_sentence();
        }
    }

    /// Replaces the message by the text before a field's cursor. That text gives the context and the capitals, and
    /// is the start of [`Session::text`] from then on.
    ///
    /// ```
    /// use textmill::{Config, Engine, Session};
    ///
    /// let mut session = Engine::new(&Config::load("phone")?)?.session()?;
    /// session.set_text("Привет! I am going ");
    /// session.press("4663")?;
    /// assert_eq!(session.text(), "Привет! I am going home");
    /// # Ok::<(), textmill::Error>(())
    /// ```
    fn set_text(&mut self, before_cursor: &str) {
        if let Some(inner) = self.inner_mut() {
            inner.set_text(before_cursor);
        }
    }

    /// Ends the current word, and adds `text` just as it is. Nothing is learned from it.
    fn insert(&mut self, text: &str) {
        if let Some(inner) = self.inner_mut() {
            inner.insert(text);
        }
    }

    /// Makes the word at the end of the text the current one, with its candidates. Says whether there is one.
    fn reopen(&mut self) -> bool {
        self.inner_mut().is_some_and(Session::reopen)
    }

    /// The mode and the case, and whether the current word is a guess.
    fn status(&self) -> Status {
        self.inner().map(Session::status).unwrap_or_default()
    }

    /// Which layout takes the next press: 0 for the config's own, and then those of `switch.layouts`.
    fn layout_index(&self) -> usize {
        self.inner().map_or(0, Session::layout_index)
    }

    /// The message so far.
    fn text(&self) -> String {
        self.inner().map(Session::text).unwrap_or_default()
    }

    /// What the current word, letter or mark can be: first the one shown, then as `next` offers them.
    fn candidates(&self) -> Vec<String> {
        self.inner().map(Session::candidates).unwrap_or_default()
    }

    /// The likeliest longer words that start with the presses of the current one, at most `most` of them.
    fn completions(&self, most: usize) -> Vec<String> {
        self.inner()
            .map_or_else(Vec::new, |inner| inner.completions(most))
    }

    /// What `complete` would take, the likeliest first: the completions or, between words, the next word.
    fn suggestions(&self, most: usize) -> Vec<String> {
        self.inner()
            .map_or_else(|| self.completions(most), |inner| inner.suggestions(most))
    }

    /// Picks one of [`Session::candidates`], as `next` would, so another can still be picked. Says whether there is one at that index.
    fn select_candidate(&mut self, index: usize) -> bool {
        self.inner_mut()
            .is_some_and(|inner| inner.select_candidate(index))
    }

    /// Takes one of [`Session::suggestions`], as `complete` would. Says whether there is one at that index.
    fn select_suggestion(&mut self, index: usize) -> bool {
        self.inner_mut()
            .is_some_and(|inner| inner.select_suggestion(index))
    }

    /// The part of [`Session::text`] that may still change.
    fn composing(&self) -> Composing {
        if let Some(inner) = self.inner() {
            return inner.composing();
        }
        let end = self.text().len();
        Composing {
            revisable: end,
            word: end,
        }
    }

    /// All that it has learned or been given, on every layout.
    fn learned(&self) -> Learned {
        self.inner().map(Session::learned).unwrap_or_default()
    }

    /// Replaces all that it has learned by what [`Session::learned`] gave earlier.
    fn restore(&mut self, learned: &Learned) {
        if let Some(inner) = self.inner_mut() {
            inner.restore(learned);
        }
    }

    /// Forgets all that it has learned of a word, in any case and on every layout, and no longer hides it.
    fn forget(&mut self, word: &str) {
        if let Some(inner) = self.inner_mut() {
            inner.forget(word);
        }
    }

    /// Forgets a word, and stops offering it even if the dictionary has it. Spelling the word brings it back.
    fn hide(&mut self, word: &str) {
        if let Some(inner) = self.inner_mut() {
            inner.hide(word);
        }
    }

    /// Ends the current word, and pauses or resumes learning. Nothing typed during a pause leaves a trace.
    fn pause_learning(&mut self, is_paused: bool) {
        if let Some(inner) = self.inner_mut() {
            inner.pause_learning(is_paused);
        }
    }

    /// The first layout's pairs of words among [`Session::learned`].
    fn pairs(&self) -> Vec<Pair> {
        self.learned().pairs
    }

    /// Adds the [`Session::pairs`] of an earlier session.
    fn add_pairs(&mut self, pairs: &[Pair]) {
        let mut learned = self.learned();
        learned.pairs.extend_from_slice(pairs);
        self.restore(&learned);
    }

    /// The words of finished messages that were picked with `next` or spelled, each with a count that a word
    /// list can add to offer it sooner.
    fn taught(&self) -> Vec<Word<'_>> {
        self.inner().map(Session::taught).unwrap_or_default()
    }

    /// Types a whole message, and appends the presses that it took. An error's offset is into `message`.
    fn encode(&mut self, message: &str, presses: &mut String) -> Result<()> {
        match self.inner_mut() {
            Some(inner) => inner.encode(message, presses),
            None => Err(Error::config("this decoder can't encode")),
        }
    }

    /// The same, taking each suggestion that saves presses.
    fn encode_shortest(&mut self, message: &str, presses: &mut String) -> Result<()> {
        match self.inner_mut() {
            Some(inner) => inner.encode_shortest(message, presses),
            None => self.encode(message, presses),
        }
    }
}

/// A decoder that a config can name, and so one that a message can switch to.
pub trait InputMethod: Decoder {
    fn layout(&self) -> &Layout;

    fn editor<'a>(&'a self, words: &'a [Word<'a>]) -> Box<dyn MessageEditor + 'a>;
}

/// The session of an [`InputMethod`]. It can take over a message that another one began.
pub trait MessageEditor: Session {
    /// Adds all that is being composed to the message's text, and gives the message.
    fn flush(&mut self) -> &mut Message;

    /// Appends the presses that type `target`. If it `suggests`, it takes each suggestion that saves presses.
    fn encode_target(&mut self, target: Target, presses: &mut String, suggests: bool)
    -> Result<()>;
}
