//! Draws keypads, judges them, and improves them.

mod annealing;
mod caps;
mod collisions;
mod first_guesses;
mod optimize;
mod score;
mod text_word;

pub use self::caps::KeyCap;
pub use self::first_guesses::Collision;
pub use self::optimize::{Optimized, Search};
pub use self::score::Score;
