//! A pest grammar, read (`read`), turned into simple nodes (`lowering`, `program`) and run (`matcher`).

mod budget;
mod class;
mod first_config;
mod leaves;
mod lowering;
mod matcher;
mod nesting;
mod program;
mod read;
mod survey;

pub use self::budget::{Budget, Halt};
pub use self::class::ByteSet;
pub use self::first_config::config_for;
pub use self::leaves::leaves;
pub use self::lowering::lower;
pub use self::matcher::Matcher;
pub use self::program::{Node, NodeId, Program, exact_case};
pub use self::read::{load, locate};
