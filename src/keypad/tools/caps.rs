//! What is written on a keypad's keys, for whatever draws it.

use indexmap::IndexSet;

use crate::config::{KeypadConfig, Switch};
use crate::error::Result;
use crate::keypad::input::{Layout, LongPress};

/// The keys that go where a telephone has them, when they are drawn three to a row.
const TELEPHONE: &str = "123456789*0#";

/// A key, or a sequence of keys, as it is drawn.
///
/// ```
/// use textmill::{Config, KeyCap};
///
/// let layouts = KeyCap::of_layouts(Config::load("phone")?.keypad()?)?;
/// assert_eq!(layouts[0][1].presses, "2");
/// assert_eq!(layouts[0][1].label, "abc2");
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyCap {
    /// What a session is given for it.
    pub presses: String,
    /// Its marks, or else its letters, or else its job.
    pub label: String,
    /// `letters`, `punctuation`, `switch`, a control's name, or `sequence` for a key that only sequences use.
    pub job: &'static str,
    /// What devices call it, such as `ArrowUp`.
    pub names: Vec<String>,
    /// What a long press of it does, if that is anything else: a digit, or a control's name.
    pub long_press: Option<String>,
}

impl KeyCap {
    /// The caps of a config's own layout, and then of each that it switches to.
    ///
    /// A telephone's keys come first, in its order, and then the others in the config's.
    pub fn of_layouts(config: &KeypadConfig) -> Result<Vec<Vec<Self>>> {
        let switch = config.switch.as_ref();
        let mut layouts = vec![Self::of_layout(config, switch)?];
        for other in config.other_layouts()? {
            layouts.push(Self::of_layout(other.keypad()?, switch)?);
        }
        Ok(layouts)
    }

    fn of_layout(config: &KeypadConfig, switch: Option<&Switch>) -> Result<Vec<Self>> {
        let layout = Layout::new(config)?;
        let mut caps = Vec::new();
        let mut add = |presses: String, label: &str, job| {
            let is_its_name = |name: &&String| layout.key_named(name) == Some(&presses);
            caps.push(Self {
                names: config.names.keys().filter(is_its_name).cloned().collect(),
                label: label.into(),
                long_press: layout.long_press(&presses).map(LongPress::label),
                presses,
                job,
            });
        };
        for key in layout.keys() {
            if key.marks.is_empty() {
                add(key.name.into(), &key.letters, "letters");
            } else {
                add(key.name.into(), &key.marks.concat(), "punctuation");
            }
        }
        for &(key, control) in layout.controls() {
            add(key.into(), control.name(), control.name());
        }
        for key in keys_of_sequences_alone(&layout) {
            add(key.into(), "sequence", "sequence");
        }
        for (presses, control) in layout.sequences() {
            add(presses.clone(), control.name(), control.name());
        }
        if let Some(switch) = switch {
            add(switch.key.into(), "switch", "switch");
        }
        caps.sort_by_key(|cap| cap.place_on_a_telephone().unwrap_or(usize::MAX));
        Ok(caps)
    }

    fn place_on_a_telephone(&self) -> Option<usize> {
        TELEPHONE.find(self.presses.parse::<char>().ok()?)
    }
}

/// The keys that have no job by themselves.
fn keys_of_sequences_alone(layout: &Layout) -> IndexSet<char> {
    let sequences = layout.sequences().iter();
    let keys = sequences.flat_map(|(presses, _)| presses.chars());
    keys.filter(|&key| layout.press(key).is_none()).collect()
}
