//! Runs a search on all cores.

use std::ops::ControlFlow;

use super::threads::{cores, in_order};
use crate::config::KeypadConfig;
use crate::error::Result;
use crate::keypad::{Optimized, Search};

impl Search {
    /// Runs the search on all cores. `progress` is told the share that is done, from any thread.
    pub fn run(&self, config: &KeypadConfig, progress: impl Fn(f64) + Sync) -> Result<Optimized> {
        self.run_with(config, progress, |count, start| {
            in_order(count, cores(), start, |_, ()| ControlFlow::Continue(()));
        })
    }
}
