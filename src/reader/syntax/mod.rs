//! A grammar's syntax rules, run over tokens.
//!
//! The rules are pest's (`rules`), over `terminals` where pest has characters. They are laid out as a `graph`
//! of simple steps, and the `machine` walks that with backtracking. It is the reference implementation, and keeps its
//! stacks on the heap, so no nesting can overflow one. The `table` is the fast path: it remembers where
//! the machine would go from each node at each terminal, wherever a few tokens `predict` that.
//!
//! The parser tells the lexer when to try a guided rule, and notes each question that it asks of a gap
//! (`buffer`). The output must give the same answers, and need keep nothing else.

mod buffer;
mod compiled;
mod explain;
mod graph;
mod inlining;
mod literal_index;
mod machine;
mod parser;
mod pest_rules;
mod predict;
mod rules;
mod table;
mod terminal;
mod terminals;
mod walk;

pub use self::compiled::Syntax;
pub use self::parser::Parser;
pub use self::pest_rules::{literals, reachable};
pub use self::terminal::Terminal;
