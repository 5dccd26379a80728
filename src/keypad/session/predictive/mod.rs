//! Typing with one press a letter.
//!
//! The `preedit` is the recent part of the message, kept as segments so that its words can still change. The presses
//! of the current word stay a `composition` until something ends it, since a punctuation key in it may yet turn out
//! to be an apostrophe. The `editor` applies each event to those two. It answers a query from a copy of them.

mod composition;
mod decoder;
mod editor;
mod encode;
mod preedit;
mod ranking;
mod segment;
mod selection;
mod settings;
mod suggestion;
mod taught;

pub use self::decoder::Predictive;
