//! The three steps that each stretch of a text goes through, for whoever decides on which thread.

use super::stream::Tokens;
use super::syntax::Terminal;
use crate::error::Result;
use crate::lexer::Stretch;

/// The memory that the steps fill for one stretch. It is used again for later stretches.
#[derive(Debug, Default)]
pub struct Buffers {
    pub(super) stretch: Stretch,
    /// If there is a syntax, the terminal of each speculation.
    pub(super) terminals: Vec<Terminal>,
    pub(super) tokens: Tokens,
}

/// The work on one text. Each step sees the stretches in order, except `speculate`.
pub struct Pipeline<'a> {
    pub stretches: usize,
    /// Takes a stretch's number. Any thread can do this at any time.
    pub speculate: &'a (dyn Fn(usize, &mut Buffers) + Sync),
    pub read: &'a mut (dyn FnMut(&mut Buffers) -> Result<()> + Send),
    pub consume: &'a mut (dyn FnMut(&mut Buffers) -> Result<()> + Send),
}

/// Runs a pipeline to its end, or to its first error.
pub type Schedule = fn(Pipeline) -> Result<()>;

/// The schedule that needs no thread.
pub fn in_turn(pipeline: Pipeline) -> Result<()> {
    let mut buffers = Buffers::default();
    for number in 0..pipeline.stretches {
        (pipeline.speculate)(number, &mut buffers);
        (pipeline.read)(&mut buffers)?;
        (pipeline.consume)(&mut buffers)?;
    }
    Ok(())
}
