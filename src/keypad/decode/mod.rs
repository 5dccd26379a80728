//! Where words start and end, and which of their candidates make the likeliest sentence.

mod lattice;
mod readings;
mod scorer;
mod segmenter;

pub use self::lattice::{CANDIDATE_LIMIT, Lattice, Observation};
pub use self::readings::readings;
pub use self::scorer::{Scorer, WordContext};
pub use self::segmenter::{PART_LIMIT, first_word};
