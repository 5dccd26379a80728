//! The words that some keys type or start.
//!
//! A `source` holds words, and the `dictionary` merges its sources. Whole words are found through a hash,
//! which is quick to build, and longer ones through a `prefix_index`, which is built when it is first asked.
//! A session keeps what it has found, and what it has learned, in a `table`.

mod candidate;
mod dictionary;
mod emoji;
mod key_index;
mod learned;
mod learned_index;
mod letter_model;
mod load;
mod pairs;
mod prefix_index;
mod respelling;
mod source;
mod spelling;
mod splitter;
mod table;
mod typed_forms;
mod word_list;

pub use self::candidate::{Candidate, Origin};
pub use self::dictionary::Dictionary;
pub use self::learned::{Learned, LearnedWord};
pub use self::pairs::{Followers, Pair, Pairs};
pub use self::splitter::Split;
pub use self::table::{CandidateId, CandidateTable, GroupId, PhraseWord};
pub use self::word_list::Word;
