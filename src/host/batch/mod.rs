//! Files and folders, in parallel, with nothing lost.
//!
//! [`Batch::plan`] finds the files and refuses anything unsafe before any work. [`Plan::run`] then goes on
//! past a file that fails, and reports each file in order.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//! use textmill::{Config, Engine, batch::Batch};
//!
//! let engines = [Engine::new(&Config::load("lua")?)?];
//! let mut batch = Batch::default();
//! batch.inputs = vec!["assets".into()];
//! batch.out = Some("dist".into());
//! let summary = batch.plan(&engines)?.run(|report| {
//!     report.outcome.inspect_err(|error| eprintln!("{error}")).ok();
//!     ControlFlow::Continue(())
//! });
//! assert_eq!(summary.failed, 0);
//! # Ok::<(), textmill::Error>(())
//! ```

mod analysis;
mod file_sink;
mod find;
mod globs;
mod interrupt;
mod maps;
mod options;
mod plan;
mod planner;
mod precompressed;
mod preview;
mod refusals;
mod report;
mod resolver;
mod run;
mod transform;
mod write;

pub use self::interrupt::Interrupt;
pub use self::options::Batch;
pub use self::plan::Plan;
pub use self::report::{EngineTotals, Outcome, Report, Summary};
pub use self::write::write_file;
pub use super::read::{read_file, read_text};
