//! A text's parse, for people who write a syntax.

use super::lexer::{Lexer, Reported, Token};
use super::pipeline::in_turn;
use crate::config::MinifierConfig;
use crate::error::{Error, Result};
use crate::lexer::{Backend, Role};

/// A language's syntax, compiled to report every rule that is not silent.
///
/// ```
/// use textmill::{Config, TreeItem, TreeReader};
///
/// let mut rules = Vec::new();
/// TreeReader::new(Config::load("json")?.minifier()?)?.read("[1, {}]", |item| {
///     if let TreeItem::Start(rule) = item {
///         rules.push(rule.to_owned());
///     }
/// })?;
/// assert_eq!(rules, ["document", "value", "array", "value", "value", "object"]);
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Debug)]
pub struct TreeReader(Lexer);

/// A step through a parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeItem<'a> {
    /// A match of the rule with this name starts.
    Start(&'a str),
    /// A token. Comments are left out.
    Token(Token<'a>),
    /// The match that started last ends.
    End,
}

impl TreeReader {
    /// Compiles a config, which must have a syntax.
    pub fn new(config: &MinifierConfig) -> Result<Self> {
        if config.syntax.is_none() {
            return Err(
                Error::config("only a config with a `[syntax]` has a parse to show")
                    .at_key(&[&"grammar"]),
            );
        }
        Lexer::compile(config, Backend::Fast, Reported::All).map(Self)
    }

    /// Shows `visit` the parse of `text`, in order. Some of it may come before an error.
    pub fn read<'a>(
        &'a self,
        text: &'a str,
        mut visit: impl FnMut(TreeItem<'a>) + Send,
    ) -> Result<()> {
        let syntax = self.0.syntax.as_ref().expect("the config has one");
        let mut last_end = 0;
        self.0.read(text, in_turn, |tokens| {
            let lexemes = &tokens.lexemes;
            let mut boundaries = tokens.boundaries.iter().peekable();
            for index in 0..=lexemes.len() {
                while let Some(&boundary) =
                    boundaries.next_if(|boundary| boundary.index as usize == index)
                {
                    visit(if boundary.is_end() {
                        TreeItem::End
                    } else {
                        TreeItem::Start(syntax.rule_name(boundary))
                    });
                }
                let token = lexemes
                    .get(index)
                    .map(|lexeme| self.0.token(lexeme, text, &mut last_end));
                if let Some(token) = token.filter(|token| token.role != Role::Comment) {
                    visit(TreeItem::Token(token));
                }
            }
            Ok(())
        })
    }
}
