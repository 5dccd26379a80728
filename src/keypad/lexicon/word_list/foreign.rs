//! Files that people take for word lists.

use crate::error::{Error, offset_of};
use crate::text::lines;

/// How many lines show a file's format.
const SAMPLE_LINES: usize = 1000;

const AOSP: &str = "this is an AOSP `.combined` dictionary, not a word list: keep only the value of each `word=`, \
                    and of its `f=` as the count";
const ARPA: &str =
    "this is an ARPA file, not a word list: make a model of it with `textmill train`";
const HUNSPELL: &str = "this is a Hunspell dictionary of stems and affix flags, not a word list: expand it with its \
                        `.aff` file, as Hunspell's `unmunch` does";

/// A file of another format.
pub struct ForeignFormat {
    /// The refusal, with the offset of the line that shows the format.
    pub error: Error,
    /// Whether some rows may be plain words, as Hunspell's stems without flags are.
    pub may_have_words: bool,
}

impl ForeignFormat {
    pub fn of(text: &str) -> Option<Self> {
        let found = |message: &str, line: &str| Self {
            error: Error::input(message).at(offset_of(line, text)),
            // A colon belongs to a Hunspell data field, such as `po:adj`.
            may_have_words: message == HUNSPELL && !line.contains(':'),
        };
        let sample = || lines(text).take(SAMPLE_LINES).map(str::trim);
        let is_of_aosp = |line: &&str| line.starts_with("word=") && line.contains(",f=");
        if let Some(line) = sample().find(is_of_aosp) {
            return Some(found(AOSP, line));
        }
        if let Some(line) = sample().find(|&line| line == r"\data\") {
            return Some(found(ARPA, line));
        }
        // Hunspell's first line is the number of stems, and a slash starts a stem's affix flags.
        sample()
            .next()?
            .split_whitespace()
            .next()?
            .parse::<u32>()
            .ok()?;
        let has_flags = |line: &&str| {
            line.split_whitespace()
                .next()
                .is_some_and(|stem| stem.contains('/'))
        };
        let line = lines(text).find(has_flags)?;
        let is_usual = lines(text).filter(has_flags).count() * 4 >= lines(text).count();
        is_usual.then(|| found(HUNSPELL, line))
    }
}
