//! Has pest confirm the tokens of markup, and that its output has the same tags, words and declarations.

use super::pest_lexer::PestRules;
use super::variants;
use crate::config::Config;
use crate::engine::Engine;
use crate::error::{Error, Result, quote};
use crate::minify::MarkupMinifier;
use crate::reader::Token;

/// pest's errors cost time in the length of the line, so it sees only so far past a token.
const LOOKAHEAD: usize = 32;

pub struct MarkupReferee {
    minifier: MarkupMinifier,
    rules: PestRules,
    /// An engine that changes no token but text, so that its output can be compared.
    comparable: Engine,
}

impl MarkupReferee {
    pub fn new(config: &Config) -> Result<Self> {
        let comparable = variants::comparable(config);
        let language = comparable.minifier()?;
        Ok(Self {
            comparable: Engine::new(&comparable)?,
            minifier: MarkupMinifier::new(language)?,
            rules: PestRules::new(language)?,
        })
    }

    pub fn confirm(&self, engine: &Engine, input: &str) -> Result<usize> {
        if let Err(error) = self.comparable.run(&engine.run(input)?) {
            return Err(Error::input(format!(
                "the output is refused: {}",
                error.message()
            )));
        }
        let (source, _) = self.comparable.unframe(input)?;
        let output = self.comparable.run(source)?;
        self.compare(source, &output)
            .map_err(|error| error.within(source, input).in_text(input))
    }

    fn compare(&self, source: &str, output: &str) -> Result<usize> {
        let before = self.tokens(source)?;
        let after = self.tokens(output)?;
        let mut found = after.iter().flat_map(needed_bytes);
        for token in &before {
            if !needed_bytes(token).all(|byte| found.next() == Some(byte)) {
                let message = format!("pest does not find {} in the output", quote(token.text));
                return Err(Error::input(message).at(token.start));
            }
        }
        if found.next().is_some() {
            return Err(Error::input("pest finds more at the end of the output").at(source.len()));
        }
        Ok(before.len())
    }

    /// Our tokens of a text, once pest has found each where we did.
    fn tokens<'a>(&'a self, text: &'a str) -> Result<Vec<Token<'a>>> {
        let tokens = self.minifier.tokens(text)?;
        for token in &tokens {
            let lead = text[..token.start]
                .chars()
                .next_back()
                .map_or(0, char::len_utf8);
            let end = token.start + token.text.len();
            let lookahead: usize = text[end..]
                .chars()
                .take(LOOKAHEAD)
                .map(char::len_utf8)
                .sum();
            let window = &text[token.start - lead..end + lookahead];
            if self.rules.rule_length(token.name, window, lead) != Some(token.text.len()) {
                let message = format!(
                    "pest does not read {} as {}",
                    quote(token.text),
                    quote(token.name)
                );
                return Err(Error::input(message).at(token.start));
            }
        }
        Ok(tokens)
    }
}

/// The bytes of a token that must stay, each with the token's rule.
fn needed_bytes<'a>(token: &Token<'a>) -> impl Iterator<Item = (&'a str, u8)> + use<'a> {
    let rule = token.name;
    let bytes = token.text.bytes().filter(move |byte| match rule {
        "comment" | "space" => false,
        "text" => !byte.is_ascii_whitespace(),
        _ => true,
    });
    bytes.map(move |byte| (rule, byte))
}
