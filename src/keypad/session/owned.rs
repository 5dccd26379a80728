//! A session that keeps its decoder alive.

use std::sync::Arc;

use super::traits::{Decoder, Session};
use crate::error::Result;
use crate::keypad::lexicon::Word;

type Borrowing<'a> = Box<dyn Session + 'a>;

type Words<'a> = Vec<Word<'a>>;

self_cell::self_cell!(
    /// A text, and the words that were read from it.
    struct OwnedWords {
        owner: String,
        #[covariant]
        dependent: Words,
    }
);

/// What a session borrows.
struct Owner {
    decoder: Arc<dyn Decoder>,
    words: OwnedWords,
}

self_cell::self_cell!(
    struct Cell {
        owner: Owner,
        #[covariant]
        dependent: Borrowing,
    }
);

/// A [`Session`] that borrows nothing, so it can be stored anywhere or sent to another thread.
///
/// ```
/// use std::sync::Arc;
/// use textmill::{Config, OwnedSession, Predictive, Session};
///
/// let phone = Predictive::new(Config::load("phone")?.keypad()?)?;
/// let mut session = OwnedSession::new(Arc::new(phone))?;
/// session.press("43556")?;
/// let text = std::thread::spawn(move || session.text()).join().unwrap();
/// assert_eq!(text, "hello");
/// # Ok::<(), textmill::Error>(())
/// ```
pub struct OwnedSession(Cell);

impl OwnedSession {
    /// Starts a session of `decoder`, with no words of its own.
    pub fn new(decoder: Arc<dyn Decoder>) -> Result<Self> {
        Self::with_words(decoder, String::new(), |_| Ok(Vec::new()))
    }

    /// Starts a session with the words that `read` finds in `text`.
    pub(crate) fn with_words(
        decoder: Arc<dyn Decoder>,
        text: String,
        read: impl for<'a> FnOnce(&'a str) -> Result<Words<'a>>,
    ) -> Result<Self> {
        let words = OwnedWords::try_new(text, |text| read(text))?;
        let owner = Owner { decoder, words };
        Cell::try_new(owner, |owner| {
            owner.decoder.start(owner.words.borrow_dependent())
        })
        .map(Self)
    }
}

impl Session for OwnedSession {
    fn press(&mut self, keys: &str) -> Result<()> {
        self.0.with_dependent_mut(|_, session| session.press(keys))
    }

    fn finish(&mut self, out: &mut String) {
        self.0.with_dependent_mut(|_, session| session.finish(out));
    }

    fn inner(&self) -> Option<&dyn Session> {
        Some(&**self.0.borrow_dependent())
    }

    fn inner_mut(&mut self) -> Option<&mut dyn Session> {
        self.0
            .with_dependent_mut(|_, session| Some(&mut **session as &mut dyn Session))
    }
}
