//! Files, threads and batches: the only code in the library that touches the system.

pub mod batch;
mod pipe;
mod read;
mod search;
mod threads;
