//! An editable copy of a config, to start one's own from.

use std::path::Path;

use crate::bundled;
use crate::config::{Config, Kind, MinifierConfig, NewFile};
use crate::error::{Error, Result};
use crate::lexer::grammar;

impl Config {
    /// The files that make the config called `name` one's own: the config at `path`, and its grammar beside it.
    ///
    /// If `name` ends in `.pest`, it is a grammar, and the config lists the rules that seem to match tokens.
    ///
    /// ```
    /// let files = textmill::Config::editable_copy("lua", "mine.toml".as_ref())?;
    /// assert!(files[0].text.contains("grammar = \"mine.pest\""));
    /// assert_eq!(files[1].path.to_str(), Some("mine.pest"));
    /// # Ok::<(), textmill::Error>(())
    /// ```
    pub fn editable_copy(name: &str, path: &Path) -> Result<Vec<NewFile>> {
        if path.extension().is_none_or(|ending| ending != "toml") {
            let path = path.display();
            let message = format!("a config's name ends in `.toml`, and {path} does not");
            return Err(Error::config(message));
        }
        if name.ends_with(".pest") {
            return from_grammar(name, path);
        }
        let config = Self::load(name)?;
        // A bundled config names no paths, so its own text, comments and all, works anywhere.
        let text = match config.source() {
            Some(text) if bundled::config(name).is_some() => text.to_owned(),
            _ => config.to_toml()?,
        };
        let mut copy = NewFile {
            path: path.to_owned(),
            text,
        };
        let Kind::Minifier(language) = &config.kind else {
            return Ok(vec![copy]);
        };
        let grammar = NewFile {
            path: path.with_extension("pest"),
            text: language
                .grammar_text()
                .map_err(|error| config.locate(error))?,
        };
        copy.text = with_grammar(&copy.text, &grammar.path);
        Ok(vec![copy, grammar])
    }
}

fn from_grammar(name: &str, path: &Path) -> Result<Vec<NewFile>> {
    let language = MinifierConfig {
        grammar: name.to_owned(),
        ..MinifierConfig::default()
    };
    let copy = NewFile {
        path: path.with_extension("pest"),
        text: language.grammar_text()?,
    };
    let config = NewFile {
        path: path.to_owned(),
        text: with_grammar(&grammar::config_for(&grammar::load(&language)?), &copy.path),
    };
    let files = &language.files.0;
    if files.identity(&copy.path) == files.identity(name.as_ref()) {
        return Ok(vec![config]);
    }
    Ok(vec![config, copy])
}

/// A config's text, made to name the grammar beside it.
fn with_grammar(text: &str, grammar: &Path) -> String {
    let name = grammar.file_name().unwrap_or_default().to_string_lossy();
    let new_line = format!("grammar = {}", toml::Value::from(&*name));
    let old_line = text.lines().find(|line| line.starts_with("grammar = "));
    text.replacen(old_line.unwrap_or_default(), &new_line, 1)
}
