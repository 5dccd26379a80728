//! One engine that turns declarative config into a text transform.
//!
//! A [`Config`] describes one of two things. A **keypad** decodes key presses into text, as T9 does on a phone. A
//! **minifier** makes source code smaller without changing its meaning. Load a bundled config by its name, or your own
//! by its path. An [`Engine`] compiles the config once, and any number of threads can then share the engine.
//!
//! ```
//! use textmill::{Config, Engine};
//!
//! let phone = Engine::new(&Config::load("phone")?)?;
//! assert_eq!(phone.run("4663 6676464")?, "good morning\n");
//!
//! let lua = Engine::new(&Config::load("lua")?)?;
//! assert_eq!(lua.run("x = 4 .. 'th'  -- why")?, "x=4 ..'th'\n");
//! # Ok::<(), textmill::Error>(())
//! ```
//!
//! The command line's options are config keys too. An error gives the line and the column of the mistake.
//!
//! ```
//! use textmill::{Config, Engine};
//!
//! let javascript = Engine::new(&Config::load_with("javascript", &["mangle=true"])?)?;
//! assert_eq!(javascript.run("f(number => number * 2)")?, "f(e=>e*2)\n");
//!
//! let error = javascript.run("f(1,, 2)").unwrap_err();
//! assert_eq!(error.place().map(|place| place.column), Some(5));
//! # Ok::<(), textmill::Error>(())
//! ```
//!
//! # Where to look next
//!
//! | To | Use | In |
//! | --- | --- | --- |
//! | Load configs, grammars, lists and models from memory | [`Config::load_from`], with [`MemoryFiles`] | [`config`] |
//! | Take one press at a time | [`Session`], from [`Engine::session`] | [`keypad`] |
//! | Plug in your own keypad | [`Decoder`], with [`Layout`] or [`Dictionary`] | [`keypad`] |
//! | Judge or improve a layout | [`Score`], [`Search`] | [`keypad`] |
//! | Make a context model, or rank words by your own | [`Trainer`], [`LanguageModel`] | [`model`] |
//! | Plug in your own minifier | [`Minifier`] | [`minify`] |
//! | Minify a page for the stylesheets and hashes of its site | [`Observers`] | [`minify`] |
//! | List tokens, or a parse | [`Lexer`], [`TreeReader`] | [`reader`] |
//! | Make a source map | [`Engine::run_mapped`] | [`source_map`] |
//! | Process files and folders | [`Batch`](batch::Batch) | [`batch`] |
//! | Test a config | [`Referee`](check::Referee) | [`check`] |
//! | Find an error's kind and place | [`Error::kind`], [`Error::place`] | [`error`] |
//!
//! The library never prints, and never exits the process. It also builds for WebAssembly, where it has no [`batch`]
//! module and reads no file from a disk.
//!
//! # Features
//!
//! All three are on by default.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `cli` | The `textmill` binary, and its dependencies |
//! | `english` | The English model, of 7 MB |
//! | `languages` | The models of twelve more languages, of 3.5 MB in all |

#![warn(missing_docs)]
#![forbid(unsafe_code)]
#![cfg_attr(
    not(any(unix, windows)),
    allow(
        dead_code,
        unused_imports,
        unused_mut,
        reason = "only the host uses it"
    )
)]

mod bundled;
pub mod check;
pub mod config;
mod copy;
mod encoding;
mod engine;
pub mod error;
#[cfg(any(unix, windows))]
mod host;
pub mod keypad;
mod lexer;
pub mod minify;
pub mod model;
mod prose;
pub mod reader;
mod scopes;
mod sections;
pub mod source_map;
mod text;
mod word_set;

#[cfg(any(unix, windows))]
pub use crate::host::batch;
#[doc(inline)]
pub use crate::{
    config::Config,
    encoding::Input,
    engine::Engine,
    error::{Error, Result},
};
// Short paths to the types that the examples use. Each is documented in its module.
#[doc(no_inline)]
pub use crate::{
    config::MemoryFiles,
    keypad::{
        Control, Decoder, Dictionary, KeyCap, Layout, OwnedSession, Predictive, Score, Search,
        Session, Word,
    },
    minify::{Chunk, Minifier, Names, Observers, Request, Sink, TokenMinifier},
    model::{History, LanguageModel, Prediction, Trainer, WordId},
    reader::{Lexer, Role, TreeItem, TreeReader},
    source_map::MapRequest,
};

/// Runs the examples of that page.
#[cfg(doctest)]
#[doc = include_str!("../docs/sessions.md")]
struct SessionsPage;
