//! Which keys a press may have been meant for.

use super::event::{Event, KeyId};
use super::layout::Layout;
use crate::config::KeypadConfig;
use crate::error::{Error, Result};

/// A model is surer of itself than it should be, so a slip must be this many times likelier than it says.
const SLIP_PENALTY: f64 = 10.0;

#[derive(Debug, Default)]
pub struct Slips {
    /// By the key that was pressed. It is empty if no slips are expected.
    meant: Vec<Vec<Slip>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Slip {
    pub meant: KeyId,
    /// The logarithm of how likely it is, beside hitting that key.
    pub score: f32,
}

impl Slips {
    pub fn new(config: &KeypadConfig, layout: &Layout) -> Result<Self> {
        let refuse = |message: &str| Err(Error::config(message).at_key(&[&"dictionary", &"slips"]));
        let share = config.dictionary.slips;
        if !(0.0..=0.5).contains(&share) {
            return refuse("`slips` is a share of the presses, from 0 to 0.5");
        }
        if share == 0.0 {
            return Ok(Self::default());
        }
        let letter_key = |name: char| match layout.press(name)?.event {
            Event::Letters(key) => Some(key),
            _ => None,
        };
        let mut meant = vec![Vec::new(); layout.keys().len()];
        for (name, neighbours) in &config.neighbours {
            let Some(key) = name.parse().ok().and_then(letter_key) else {
                continue;
            };
            let odds = share / (1.0 - share) / neighbours.chars().count() as f64;
            for neighbour in neighbours.chars().filter_map(letter_key) {
                let score = (odds / SLIP_PENALTY).log10() as f32;
                meant[usize::from(neighbour)].push(Slip { meant: key, score });
            }
        }
        if meant.iter().all(Vec::is_empty) {
            return refuse(
                "`slips` needs `[neighbours]` among the letter keys, such as `2 = \"35\"`",
            );
        }
        Ok(Self { meant })
    }

    pub fn are_expected(&self) -> bool {
        !self.meant.is_empty()
    }

    /// The slips that end on this key.
    pub fn causing(&self, pressed: KeyId) -> &[Slip] {
        &self.meant[usize::from(pressed)]
    }
}
