//! A language's tokens, from a config.

use std::borrow::Cow;

use pest_meta::ast::RuleType;

use super::context::{ContextLists, ContextReader};
use super::needs::{NeedAdder, NeedRules};
use super::pipeline::{Buffers, Pipeline, Schedule};
use super::stream::{Need, Tokens};
use super::syntax::{self, Parser, Syntax};
use crate::config::MinifierConfig;
use crate::error::{Error, Result};
use crate::lexer::{
    Backend, Lexeme, ModeTable, Recognizer, Role, RuleSet, Stretch, TokenKind, grammar,
};
use crate::text::{INPUT_LIMIT, too_large};

/// A language's token rules, compiled. If it has a syntax, that guides them, and a text must fit it.
///
/// ```
/// use textmill::{Config, Lexer};
///
/// let lexer = Lexer::new(Config::load("lua")?.minifier()?)?;
/// let names = lexer.tokens("x = 4 -- why").map(|token| Ok(token?.name));
/// assert_eq!(names.collect::<textmill::Result<Vec<_>>>()?, ["name", "=", "number", "comment"]);
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Debug)]
pub struct Lexer {
    pub(crate) recognizer: Recognizer,
    context_lists: ContextLists,
    needs: NeedRules,
    pub(crate) syntax: Option<Syntax>,
    pub(crate) config: MinifierConfig,
}

/// Which syntax rules have the boundaries of their matches reported.
#[derive(Clone, Copy)]
pub(super) enum Reported {
    /// Those that the config names.
    Named,
    /// All that are not silent.
    All,
}

enum Reader<'a> {
    Context(ContextReader<'a>),
    Parser(Box<Parser<'a>>),
}

impl Reader<'_> {
    /// Fills in the tokens of the next stretch.
    fn read(&mut self, buffers: &mut Buffers, recognizer: &Recognizer) -> Result<()> {
        let Buffers {
            stretch,
            terminals,
            tokens,
        } = buffers;
        tokens.clear();
        match self {
            Self::Context(reader) => {
                reader.read(stretch, &mut tokens.lexemes)?;
                for (index, lexeme) in tokens.lexemes.iter().enumerate() {
                    if recognizer.role(lexeme.kind) == Role::Comment {
                        tokens.comments.push(index);
                    }
                }
            }
            Self::Parser(parser) => parser.read(stretch, terminals, tokens)?,
        }
        tokens.needs.resize(tokens.lexemes.len(), Need::Nothing);
        Ok(())
    }
}

/// A token or a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'a> {
    /// The rule that matched, or the reserved token as the config spells it.
    pub name: &'a str,
    /// The part that it plays.
    pub role: Role,
    /// Its text.
    pub text: &'a str,
    /// The byte offset of its text.
    pub start: usize,
    /// The white space before it.
    pub skipped: &'a str,
}

impl Lexer {
    /// Compiles a config's grammar and reserved tokens.
    pub fn new(config: &MinifierConfig) -> Result<Self> {
        Self::compile(config, Backend::Fast, Reported::Named)
    }

    /// The same lexer with no fast path: far slower, and what the fast paths are tested against.
    pub fn plain(config: &MinifierConfig) -> Result<Self> {
        Self::compile(config, Backend::Plain, Reported::Named)
    }

    pub(super) fn compile(
        config: &MinifierConfig,
        backend: Backend,
        reported: Reported,
    ) -> Result<Self> {
        if config.markup.is_some() {
            let message = "markup has no syntax tree, and its tokens come from `MarkupMinifier`";
            return Err(Error::config(message).at_key(&[&"markup"]));
        }
        let grammar = grammar::load(config)?;
        let rules = syntax::reachable(config, &grammar)?;
        let literals = syntax::literals(&rules, config.ignore_case);
        let token_rules = RuleSet::new(config, &grammar)?;
        let mut modes = ModeTable::new(&token_rules);
        let context_lists = ContextLists::new(config, &token_rules, &mut modes)?;
        if let Some(syntax) = &config.syntax {
            modes.guide(&syntax.guided, &token_rules)?;
        }
        modes.list(&context_lists.possible_modes(modes.unguided));
        let recognizer = Recognizer::new(config, token_rules, modes, &literals, backend)?;
        let syntax = config.syntax.as_ref().map(|syntax| {
            let only_ends = match reported {
                Reported::Named => config.rules_of_names_alone(),
                Reported::All => Vec::new(),
            };
            let reported: Vec<&str> = match reported {
                Reported::Named => config.reported_rules().into_iter().collect(),
                Reported::All => rules
                    .keys()
                    .copied()
                    .filter(|name| rules[name].ty != RuleType::Silent)
                    .collect(),
            };
            Syntax::new(
                syntax,
                &rules,
                &literals,
                &recognizer,
                &reported,
                &only_ends,
            )
        });
        let syntax = syntax
            .transpose()
            .map_err(|error| grammar::locate(error, config))?;
        Self::assemble(config.clone(), recognizer, &context_lists, syntax)
    }

    fn assemble(
        config: MinifierConfig,
        recognizer: Recognizer,
        context_lists: &ContextLists,
        syntax: Option<Syntax>,
    ) -> Result<Self> {
        Ok(Self {
            context_lists: context_lists.for_kinds(recognizer.rules.kinds().len()),
            needs: NeedRules::new(&config, &recognizer)?,
            recognizer,
            syntax,
            config,
        })
    }

    /// The same lexer with more reserved tokens.
    pub fn with_reserved(&self, reserved: &[&str]) -> Result<Self> {
        let mut config = self.config.clone();
        config
            .reserved
            .extend(reserved.iter().map(|&token| token.to_owned()));
        let recognizer = self.recognizer.with_reserved(reserved)?;
        if self.syntax.is_some() {
            return Self::compile(&config, recognizer.backend, Reported::Named);
        }
        Self::assemble(config, recognizer, &self.context_lists, None)
    }

    /// The tokens and comments of `text`. An error is the last item.
    pub fn tokens<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Result<Token<'a>>> {
        let mut last_end = 0;
        self.lexemes(text)
            .map(move |lexeme| Ok(self.token(&lexeme?, text, &mut last_end)))
    }

    /// The token for the lexeme after the one that ended at `last_end`, which then moves on.
    pub(super) fn token<'a>(
        &'a self,
        lexeme: &Lexeme,
        text: &'a str,
        last_end: &mut usize,
    ) -> Token<'a> {
        let range = lexeme.range();
        let skipped = &text[*last_end..range.start];
        *last_end = range.end;
        Token {
            name: self.recognizer.rules.name(lexeme.kind),
            role: self.recognizer.role(lexeme.kind),
            start: range.start,
            text: &text[range],
            skipped,
        }
    }

    /// The texts that the syntax picks out of a token rule's matches, as it does a keyword that is not reserved.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        self.syntax.iter().flat_map(Syntax::keywords)
    }

    /// The form under which a word is known.
    pub(crate) fn fold<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if self.config.ignore_case {
            word.to_lowercase().into()
        } else {
            word.into()
        }
    }

    /// Whether the syntax asks for a token of this kind by this very text, as it does for a keyword.
    pub(crate) fn is_a_literal(&self, word: &str, kind: TokenKind) -> bool {
        self.syntax
            .as_ref()
            .is_some_and(|syntax| syntax.has_literal(word, kind))
    }

    /// Each lexeme in turn. An error is the last item.
    pub(crate) fn lexemes<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Result<Lexeme>> {
        let mut reader = self.reader(text);
        let mut buffers = Buffers::default();
        let mut has_failed = false;
        let stretches = (0..Stretch::count(text)).map_while(move |number| {
            if has_failed {
                return None;
            }
            self.speculate(number, text, &mut buffers);
            let outcome =
                check_size(text).and_then(|()| reader.read(&mut buffers, &self.recognizer));
            has_failed = outcome.is_err();
            let lexemes = std::mem::take(&mut buffers.tokens.lexemes);
            Some(lexemes.into_iter().map(Ok).chain(outcome.err().map(Err)))
        });
        stretches.flatten()
    }

    /// Hands the tokens to `consume`, a stretch at a time, in order.
    pub(crate) fn read(
        &self,
        text: &str,
        schedule: Schedule,
        mut consume: impl FnMut(&mut Tokens) -> Result<()> + Send,
    ) -> Result<()> {
        check_size(text)?;
        let mut reader = self.reader(text);
        let mut needs = NeedAdder::new(&self.needs, &self.recognizer, text);
        let mut outcome = Ok(());
        schedule(Pipeline {
            stretches: Stretch::count(text),
            speculate: &|number, buffers| self.speculate(number, text, buffers),
            read: &mut |buffers| {
                // Another thread may have a stretch ready after one has failed.
                outcome = outcome
                    .clone()
                    .and_then(|()| reader.read(buffers, &self.recognizer));
                outcome.clone()
            },
            consume: &mut |buffers| {
                needs.add(&mut buffers.tokens);
                consume(&mut buffers.tokens)
            },
        })
    }

    fn reader<'a>(&'a self, text: &'a str) -> Reader<'a> {
        let recognizer = &self.recognizer;
        let lists = &self.context_lists;
        match &self.syntax {
            Some(syntax) => Reader::Parser(Parser::new(syntax, recognizer, lists, text).into()),
            None => Reader::Context(ContextReader::new(recognizer, lists, text)),
        }
    }

    fn speculate(&self, number: usize, text: &str, buffers: &mut Buffers) {
        let stretch = &mut buffers.stretch;
        stretch.begin(number, text, &self.recognizer);
        if let Some(syntax) = &self.syntax {
            let terminals = &syntax.terminals;
            terminals.classify(&self.recognizer, stretch, text, &mut buffers.terminals);
        }
    }
}

fn check_size(text: &str) -> Result<()> {
    if text.len() > INPUT_LIMIT {
        Err(too_large(INPUT_LIMIT))
    } else {
        Ok(())
    }
}
