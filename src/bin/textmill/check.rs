//! `check`.

use std::path::PathBuf;

use clap::Args;
use textmill::batch::{Batch, read_file};
use textmill::check::{self, Referee};
use textmill::error::printable;
use textmill::{Engine, Error, Result};

use crate::output::{count, print, report, warn_at};
use crate::run::config_names;
use crate::{Chosen, Passed};

/// Validate a config, run its examples, and try it on files
#[derive(Args)]
#[command(after_help = "\
For a minifier, pest itself confirms that each file's output has the same tokens and parse.

Example:
  textmill check mine.toml samples/")]
pub struct Check {
    #[command(flatten)]
    chosen: Chosen,
    /// Files and folders to try it on; nothing is written
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

fn print_line(line: String) -> Result<()> {
    print(format!("{}\n", printable(&line))).map(drop)
}

impl Check {
    pub fn run(self) -> Result<Passed> {
        if config_names(&self.chosen.config).len() > 1 {
            let message = "`check` takes one config at a time, and so not `auto` or a list";
            return Err(Error::config(message));
        }
        let config = self.chosen.load()?;
        let engine = &Engine::new(&config)?;
        let examples = config.common.examples.len();

        let failures = check::examples(&config, engine);
        failures.iter().for_each(report);
        print_line(format!(
            "{}: valid; examples passed: {} of {}",
            self.chosen.config,
            examples.saturating_sub(failures.len()),
            examples
        ))?;
        if let Some(words @ [_, ..]) = engine.decoder().map(|decoder| decoder.untypable()) {
            print_line(format!(
                "the layout can't type {}:",
                count(words.len(), "word")
            ))?;
            words
                .iter()
                .try_for_each(|word| print_line(format!("  {word}")))?;
        }

        if let Ok(language) = config.minifier() {
            let rules = check::rules_with_bare_names(language)?.join("`, `");
            if !rules.is_empty() {
                print_line(format!(
                    "`--mangle` leaves the names in `{rules}`, so make sure that none of those can be a variable"
                ))?;
            }
        }

        let referee = engine
            .minifier()
            .map(|_| Referee::new(&config))
            .transpose()?;
        let try_file = |path: PathBuf| {
            let bytes = read_file(&path)?;
            let input = engine.read(&bytes).map_err(|error| error.in_file(&path))?;
            if referee.is_some() {
                for warning in engine.warnings(input.text()).unwrap_or_default() {
                    warn_at(&warning.in_file(&path));
                }
            }
            let result = match &referee {
                Some(referee) => referee
                    .confirm(engine, input.text())
                    .map(|tokens| format!("pest confirms {}", count(tokens, "token"))),
                None => engine.run(input.text()).map(|_| "runs".to_owned()),
            };
            Ok(format!(
                "{}: {}",
                path.display(),
                result.map_err(|error| error.in_file(&path))?
            ))
        };
        let mut passed = failures.is_empty();
        for input in Batch::find(&self.paths, Some(engine)) {
            match input.and_then(try_file) {
                Ok(line) => print_line(line)?,
                Err(error) => {
                    report(&error);
                    passed = false;
                }
            }
        }
        Ok(passed)
    }
}
