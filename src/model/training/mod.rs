//! Makes a model's bytes: count a `corpus` or read an `arpa` file into `grams`, `prune` them, and `write` them.

mod arpa;
mod corpus;
mod grams;
mod prune;
mod quantise;
mod trainer;
mod vocabulary;

pub use self::trainer::{ModelSummary, Trainer};
