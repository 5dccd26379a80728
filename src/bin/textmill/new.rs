//! `new`.

use std::path::PathBuf;

use clap::Args;
use textmill::{Config, Error, Result};

use crate::Passed;
use crate::output::note;

/// Copy a config and its grammar, as the start of your own
#[derive(Args)]
#[command(
    after_help = "Example:\n  textmill new mine.toml --from lua    # writes mine.toml and mine.pest"
)]
pub struct New {
    /// The config to write; its name ends in .toml
    path: PathBuf,
    /// A bundled config's name, a path that ends in .toml, or a grammar that ends in .pest
    #[arg(long, value_name = "CONFIG")]
    from: String,
}

impl New {
    pub fn run(self) -> Result<Passed> {
        let files = Config::editable_copy(&self.from, &self.path)?;
        for file in &files {
            if file.path.symlink_metadata().is_ok() {
                let path = file.path.display();
                return Err(Error::config(format!("{path} exists already")));
            }
        }
        // The config comes last, so that it never names a grammar that is not there.
        for file in files.iter().rev() {
            crate::signals::interrupt().write_file(&file.path, file.text.as_bytes())?;
            note(&format!("wrote {}", file.path.display()));
        }
        Ok(true)
    }
}
