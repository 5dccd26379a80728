//! Whether a config's rewrites give text that it can read again.

use super::variants::changed;
use crate::config::{Config, MinifierConfig};
use crate::engine::Engine;
use crate::error::{Error, Result};

pub struct RewriteChecker {
    /// One that compresses and, if it can, mangles.
    config: Config,
    compressor: Engine,
    /// It only reads: it has no sections, and changes no token.
    reader: Engine,
}

impl RewriteChecker {
    /// There is none for a config with no rewrites.
    pub fn new(config: &Config) -> Result<Option<Self>> {
        let can_compress = |it: &MinifierConfig| !it.rewrites.is_empty() && it.rename.is_none();
        if !config.minifier().is_ok_and(can_compress) {
            return Ok(None);
        }
        let mut reading = changed(config, |language| {
            language.compress = false;
            language.mangle = false;
        });
        reading.common.sections.clear();
        let config = changed(config, |language| {
            language.compress = true;
            language.mangle = true;
        });
        Ok(Some(Self {
            compressor: Engine::new(&config)?,
            reader: Engine::new(&reading)?,
            config,
        }))
    }

    /// Compresses an input that is valid, and reads the result. If that fails, it blames the rewrite at fault.
    pub fn confirm(&self, input: &str) -> Result<()> {
        let Err(error) = self.reader.run(&self.compressor.run(input)?) else {
            return Ok(());
        };
        let rewrites = &self.config.minifier()?.rewrites;
        let fails_with_so_many = |count: usize| {
            let config = changed(&self.config, |language| language.rewrites.truncate(count));
            let output = Engine::new(&config).and_then(|engine| engine.run(input));
            output.and_then(|output| self.reader.run(&output)).is_err()
        };
        let culprit = (0..rewrites.len()).find(|index| fails_with_so_many(index + 1));
        let message = format!(
            "after this rewrite, the output is refused: {}",
            error.message()
        );
        let error = Error::config(message).at_key(&[&"rewrites", &culprit.unwrap_or(0)]);
        Err(self.config.locate(error))
    }
}
