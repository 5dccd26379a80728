//! Checks for people who write configs: their examples, and our lexer compared with pest itself.

mod bare_names;
mod embedded;
mod markup;
mod output;
mod pest_lexer;
mod pest_parser;
mod referee;
mod rewrites;
mod token_referee;
mod variables;
mod variants;

pub use self::bare_names::rules_with_bare_names;
pub use self::referee::Referee;
use self::rewrites::RewriteChecker;
use crate::config::{Config, Example};
use crate::engine::Engine;
use crate::error::Error;

/// Runs a config's examples, and gives an error for each that fails, or that a rewrite spoils.
pub fn examples(config: &Config, engine: &Engine) -> Vec<Error> {
    let rewrites = match RewriteChecker::new(config) {
        Ok(rewrites) => rewrites,
        Err(error) => return vec![error],
    };
    let mut failures = Vec::new();
    for (index, example) in config.common.examples.iter().enumerate() {
        if let Some(complaint) = complaint(example, engine) {
            let error = Error::config(format!("example {} {complaint}", index + 1));
            failures.push(config.locate(error.at_key(&[&"examples", &index])));
        } else if let Some(rewrites) = &rewrites {
            failures.extend(rewrites.confirm(&example.input).err());
        }
    }
    failures
}

fn complaint(example: &Example, engine: &Engine) -> Option<String> {
    let trim = |text: &str| text.strip_suffix('\n').unwrap_or(text).to_owned();
    let output = match engine.run(&example.input) {
        Ok(output) => trim(&output),
        Err(error) => return Some(format!("fails: {}", error.message())),
    };
    let wanted = trim(&example.output);
    let is_right = output == wanted || output == trim(&example.output.replace("\r\n", "\n"));
    (!is_right).then(|| format!("gives `{output}`, not `{wanted}`"))
}
