//! A keypad as rows of key caps, for `show` and `type`.

use textmill::config::KeypadConfig;
use textmill::error::printable;
use textmill::{KeyCap, Result};
use unicode_width::UnicodeWidthStr;

/// The columns that a key's text may take.
pub const CAP_WIDTH: usize = 10;

pub struct Cap {
    /// The key, or the sequence of keys.
    pub presses: String,
    pub name: String,
    pub label: String,
    pub long_press: Option<String>,
}

impl Cap {
    fn new(cap: KeyCap) -> Self {
        let key = match cap.presses.as_str() {
            " " => "Space".to_owned(),
            presses => printable(presses).replace(' ', "␣"),
        };
        let name = match cap.names.first() {
            Some(on_device) => fit(&format!(
                "{key} {}",
                printable(on_device).replace("Arrow", "")
            )),
            None => fit(&key),
        };
        Self {
            name,
            label: fit(&printable(&cap.label)),
            presses: cap.presses,
            long_press: cap.long_press,
        }
    }
}

/// The caps of each of a keypad's layouts.
pub fn caps(config: &KeypadConfig) -> Result<Vec<Vec<Cap>>> {
    let draw = |caps: Vec<KeyCap>| caps.into_iter().map(Cap::new).collect();
    Ok(KeyCap::of_layouts(config)?.into_iter().map(draw).collect())
}

/// `label`, cut short if it is wider than a key.
fn fit(label: &str) -> String {
    if label.width() <= CAP_WIDTH {
        return label.to_owned();
    }
    let starts = label.char_indices().map(|(at, _)| &label[..at]);
    let longest = starts.take_while(|start| start.width() < CAP_WIDTH).last();
    format!("{}…", longest.unwrap_or_default())
}

/// `text` in the middle of a key's width.
pub fn centre(text: &str) -> String {
    let room = CAP_WIDTH.saturating_sub(text.width());
    let left = " ".repeat(room / 2);
    let right = " ".repeat(room - room / 2);
    format!("{left}{text}{right}")
}
