//! What a session has learned, in a form that can be stored.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::pairs::Pair;
use crate::error::{Error, Result};
use crate::text::BYTE_ORDER_MARK;

const VERSION: u32 = 1;

/// All that a session has learned. [`Session::learned`](crate::Session::learned) gives it, and
/// [`Session::restore`](crate::Session::restore) takes it.
///
/// ```
/// use textmill::keypad::Learned;
/// use textmill::{Config, Engine, Session};
///
/// let phone = Engine::new(&Config::load_with("phone", &["dictionary.learn=true"])?)?;
/// let mut today = phone.session()?;
/// today.press("#~999922999 ")?;
/// let stored = today.learned().to_json();
///
/// let mut tomorrow = phone.session()?;
/// tomorrow.restore(&Learned::from_json(&stored)?);
/// tomorrow.press("929")?;
/// assert_eq!(tomorrow.text(), "Zby");
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Learned {
    /// The words that were typed, the most recent last.
    pub words: Vec<LearnedWord>,
    /// The words that were picked after others.
    pub pairs: Vec<Pair>,
    /// The words that are never offered, in small letters.
    pub hidden: Vec<String>,
    /// The same for each of `switch.layouts`, by its name.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub layouts: IndexMap<String, Learned>,
}

/// A word that was typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LearnedWord {
    /// The word as it is shown.
    pub word: String,
    /// The letters whose keys type it, if those are not its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed: Option<String>,
    /// How often it was typed.
    pub count: u32,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    learned: T,
}

impl Learned {
    /// The text to store. Every later release reads it.
    pub fn to_json(&self) -> String {
        let stored = Stored {
            version: VERSION,
            learned: self,
        };
        serde_json::to_string_pretty(&stored).expect("its keys are strings") + "\n"
    }

    /// Reads what [`Learned::to_json`] gave.
    pub fn from_json(text: &str) -> Result<Self> {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let refuse = |cause| {
            Error::input(format!(
                "this is not a valid file of learned words: {cause}"
            ))
        };
        let stored: Stored<serde::de::IgnoredAny> = serde_json::from_str(text).map_err(refuse)?;
        if stored.version != VERSION {
            let version = stored.version;
            return Err(Error::input(format!(
                "these learned words are of version {version}, and this textmill reads version {VERSION}"
            )));
        }
        let stored: Stored<Self> = serde_json::from_str(text).map_err(refuse)?;
        Ok(stored.learned)
    }
}
