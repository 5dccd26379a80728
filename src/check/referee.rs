//! Compares a minifier's output with its source, as pest reads them.

use super::embedded::InnerReferee;
use super::markup::MarkupReferee;
use super::token_referee::TokenReferee;
use crate::config::Config;
use crate::engine::Engine;
use crate::error::Result;

/// Has pest confirm that minifying keeps the tokens and, where there is a syntax, the parse.
///
/// If the config has scopes, it also confirms that each mangled name refers to the variable that it did.
/// If it has rewrites, their result must be valid. Embedded code is confirmed by its own config.
///
/// A bundled grammar's tokens are matched by the parser that pest_derive compiled, and all else by pest_vm.
///
/// ```
/// use textmill::{Config, Engine, check::Referee};
///
/// let config = Config::load("json")?;
/// assert_eq!(Referee::new(&config)?.confirm(&Engine::new(&config)?, "[ 1, 2 ]")?, 5);
/// # Ok::<(), textmill::Error>(())
/// ```
pub struct Referee {
    outer: Outer,
    inner: Vec<InnerReferee>,
}

enum Outer {
    Tokens(Box<TokenReferee>),
    Markup(Box<MarkupReferee>),
}

impl Referee {
    /// Prepares pest for a minifier's grammar.
    pub fn new(config: &Config) -> Result<Self> {
        let outer = match config.minifier()?.markup {
            Some(_) => Outer::Markup(MarkupReferee::new(config)?.into()),
            None => Outer::Tokens(TokenReferee::new(config)?.into()),
        };
        let inner = InnerReferee::all(config)?;
        Ok(Self { outer, inner })
    }

    /// Minifies `input`, and gives the number of tokens that pest finds alike in it and in the output.
    pub fn confirm(&self, engine: &Engine, input: &str) -> Result<usize> {
        let tokens = match &self.outer {
            Outer::Tokens(referee) => referee.confirm(engine, input)?,
            Outer::Markup(referee) => referee.confirm(engine, input)?,
        };
        Ok(tokens + InnerReferee::confirm(&self.inner, engine, input)?)
    }
}
