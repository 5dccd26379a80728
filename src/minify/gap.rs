//! What is written before each token.

/// A gap of one byte has that byte for its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Gap {
    /// Nothing is written, and the token isn't either.
    Dropped,
    Empty,
    LineBreak = b'\n',
    Space = b' ',
    /// The next of [`Gaps::others`].
    Other,
}

/// The gaps before the first tokens of a draft.
#[derive(Debug, Default)]
pub struct Gaps {
    pub each: Vec<Gap>,
    /// The text of each [`Gap::Other`], in order.
    pub others: Vec<String>,
}

impl Gaps {
    /// The gap for a text. It must come after all that were made before.
    pub fn with_text(&mut self, text: &str) -> Gap {
        match text {
            "" => Gap::Empty,
            " " => Gap::Space,
            "\n" => Gap::LineBreak,
            _ => {
                self.others.push(text.to_owned());
                Gap::Other
            }
        }
    }

    /// The index of each token that is written, with the length of its gap.
    pub fn lengths(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut others = self.others.iter();
        self.each
            .iter()
            .enumerate()
            .filter_map(move |(index, gap)| match gap {
                Gap::Empty => Some((index, 0)),
                Gap::Space | Gap::LineBreak => Some((index, 1)),
                Gap::Other => Some((index, others.next()?.len())),
                Gap::Dropped => None,
            })
    }
}
