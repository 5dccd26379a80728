//! A first reading of the inputs, for what a plan must know of their contents.

use std::ops::ControlFlow;

use super::plan::{Plan, Task};
use crate::engine::Engine;
use crate::host::read::{is_stdin, read_file};
use crate::host::threads::in_order;

/// For each task, what `find` gives for its input's text. Only the inputs of the `wanted` engines are read.
///
/// An input that can't be read has no result. It fails again when it is run, and is reported then.
pub fn preview<T: Send>(
    plan: &Plan,
    wanted: fn(&Engine) -> bool,
    find: fn(&Task, &Engine, &str) -> Option<T>,
) -> Vec<Option<T>> {
    let read = |index: usize| {
        let task = &plan.tasks[index];
        let engine = task.engine(plan.engines)?;
        // A stream can be read only once.
        if !wanted(engine) || is_stdin(&task.input) || !task.input.is_file() {
            return None;
        }
        let bytes = read_file(&task.input).ok()?;
        find(task, engine, engine.read(&bytes).ok()?.text())
    };
    let mut results = Vec::new();
    in_order(plan.tasks.len(), plan.threads(), read, |_, found| {
        results.push(found);
        ControlFlow::Continue(())
    });
    results
}
