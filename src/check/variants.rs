//! Variants of a config, whose outputs a check compares.

use crate::config::{Config, Kind, MinifierConfig};

/// A config with some of its minifier's keys changed.
pub fn changed(config: &Config, change: impl FnOnce(&mut MinifierConfig)) -> Config {
    let mut config = config.clone();
    if let Kind::Minifier(language) = &mut config.kind {
        change(language);
    }
    config
}

/// A config without its rewrites, its embedded code and its namespaces, so that pest can compare an output with its source.
pub fn comparable(config: &Config) -> Config {
    changed(config, |language| {
        language.compress = false;
        language.embedded.clear();
        if let Some(scopes) = &mut language.scopes {
            scopes.namespaces.clear();
        }
    })
}
