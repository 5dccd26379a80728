//! What stays the same throughout a session.

use crate::config::Ranking;
use crate::keypad::input::Layout;

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub layout: &'a Layout,
    pub ranking: Ranking,
    pub learns: bool,
    pub guesses: bool,
    /// Whether later words may change earlier ones.
    pub revises: bool,
    /// Without `guesses`, what shows for each press of a word that has no candidate.
    pub unknown: &'a str,
}

impl Settings<'_> {
    pub fn uses_context(&self) -> bool {
        self.ranking == Ranking::Context
    }
}
