//! Has each piece of code inside a source confirmed by the referee of its own config.

use super::referee::Referee;
use crate::config::Config;
use crate::engine::Engine;
use crate::error::Result;

pub struct InnerReferee {
    engine: Engine,
    referee: Referee,
    wrap: [String; 2],
}

impl InnerReferee {
    /// One for each entry of a config's `embedded`.
    pub fn all(config: &Config) -> Result<Vec<Self>> {
        let language = config.minifier()?;
        let mut all = Vec::new();
        for (entry, embedded) in language.embedded.iter().enumerate() {
            let inner = language.embedded_config(entry);
            let inner = inner.map_err(|error| config.locate(error))?;
            all.push(Self {
                engine: Engine::new(&inner)?,
                referee: Referee::new(&inner)?,
                wrap: embedded.wrap.clone(),
            });
        }
        Ok(all)
    }

    /// Gives the number of tokens that are confirmed in all the code that `engine` finds in `input`.
    pub fn confirm(all: &[Self], engine: &Engine, input: &str) -> Result<usize> {
        if all.is_empty() {
            return Ok(0);
        }
        let (source, _) = engine.unframe(input)?;
        let mut tokens = 0;
        for piece in engine.notes(input)?.pieces {
            let inner = &all[piece.entry];
            let [before, after] = &inner.wrap;
            let file = [before, &source[piece.code.clone()], after].concat();
            tokens += inner
                .referee
                .confirm(&inner.engine, &file)
                .map_err(|error| {
                    let offset = error.offset().unwrap_or(0).saturating_sub(before.len());
                    let outer = error.without_place().at(piece.code.start + offset);
                    outer.within(source, input).in_text(input)
                })?;
        }
        Ok(tokens)
    }
}
