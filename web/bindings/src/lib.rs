//! textmill's engine, as JavaScript sees it. The doc comments become those of the TypeScript types.
//!
//! This crate only converts. JavaScript counts a text in UTF-16 units, so every offset that leaves here is one.

mod config;
mod engine;
mod error;
mod loader;
mod observers;
mod score;
mod session;
mod tokens;
mod values;
