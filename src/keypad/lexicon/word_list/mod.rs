//! Word lists as people save them: a word a line, perhaps with a count.
//!
//! The top of a list gives its `dialect`, which settles the rows that could be read in two ways. Any other `row`
//! is read as it stands, since lists get joined and added to. Each `count` is read last, when the whole list has
//! shown its decimal mark.

mod columns;
mod count;
mod dialect;
mod fields;
mod foreign;
mod list;
mod row;
mod update;

pub use self::columns::Columns;
pub use self::foreign::ForeignFormat;
pub use self::list::WordList;

/// A dictionary word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// Its spelling.
    pub text: &'a str,
    /// How often it is used. Words with no count are offered last, in the order listed.
    pub count: Option<u64>,
}
