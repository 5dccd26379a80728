//! The stage in which words get the shortest names, in the order of their first use.

use foldhash::HashSet;
use regex::Regex;

use super::alphabet::Alphabet;
use super::draft::{Draft, NewToken};
use super::names::Names;
use crate::config::{Rename, compile_optional};
use crate::error::{Error, Result, quote};
use crate::lexer::TokenKind;
use crate::reader::{Lexer, Need, Schedule};
use crate::word_set::WordSet;

/// A config's rules for renaming.
#[derive(Debug)]
pub struct RenameRules {
    alphabet: Alphabet,
    only: Option<Regex>,
    ignore_case: bool,
}

impl RenameRules {
    pub fn new(config: &Rename, lexer: &Lexer) -> Result<Self> {
        if lexer.config.public_names && config.only.is_none() {
            let message = "this language has names that are known outside the source, so renaming every word \
                           would break it; pick the words with `rename.only`";
            return Err(Error::config(message).at_key(&[&"rename", &"rule"]));
        }
        let alphabet = Alphabet::new("rename", &config.rule, &config.alphabet, lexer)?;
        Ok(Self {
            alphabet,
            only: compile_optional(config.only.as_deref(), &[&"rename", &"only"])?,
            ignore_case: lexer.config.ignore_case,
        })
    }

    /// Notes the words that `only` leaves alone, so that no new name is one of them.
    pub fn survey(
        &self,
        lexer: &Lexer,
        source: &str,
        names: &mut Names,
        schedule: Schedule,
    ) -> Result<()> {
        let Some(only) = &self.only else {
            return Ok(());
        };
        let mut seen = HashSet::default();
        lexer.read(source, schedule, |tokens| {
            for lexeme in tokens
                .lexemes
                .iter()
                .filter(|it| it.kind == self.alphabet.kind)
            {
                let word = &source[lexeme.range()];
                if !seen.insert(word) || only.is_match(word) {
                    continue;
                }
                let folded = lexer.fold(word).into_owned();
                if names.count_words_named(word, self.ignore_case) > 0
                    || names.get(&folded).is_some()
                {
                    let message = format!(
                        "{} must be kept, but an earlier file has renamed it or used it as a new name",
                        quote(word)
                    );
                    return Err(Error::input(message).at(lexeme.start as usize));
                }
                names.kept.insert(folded);
            }
            Ok(())
        })
    }

    /// What to write for `word`: its name, a new one, or itself if it is kept.
    fn name(&self, word: &str, lexer: &Lexer, names: &mut Names) -> Result<String> {
        let folded = lexer.fold(word);
        if names.kept.contains(&*folded) || lexer.is_a_literal(word, self.alphabet.kind) {
            return Ok(word.to_owned());
        }
        if let Some(name) = names.get(&folded) {
            // The caller may have chosen it.
            let is_usable =
                self.alphabet.is_a_name(name, lexer) && !names.kept.contains(&*lexer.fold(name));
            if !is_usable || names.count_words_named(name, self.ignore_case) > 1 {
                let [word, name] = [word, name].map(quote);
                return Err(Error::input(format!(
                    "{word} can't be called {name}: that name is taken, or is not a valid word"
                )));
            }
            return Ok(name.to_owned());
        }
        let name = self.fresh_name(lexer, names)?;
        names.insert(&folded, &name);
        Ok(name)
    }

    fn fresh_name(&self, lexer: &Lexer, names: &mut Names) -> Result<String> {
        let mut tried = names.tried;
        let is_free = |name: &str| {
            !names.kept.contains(&*lexer.fold(name))
                && names.count_words_named(name, self.ignore_case) == 0
        };
        let name = self.alphabet.next_name(&mut tried, lexer, is_free)?;
        names.tried = tried;
        Ok(name)
    }
}

pub struct Renamer<'a> {
    rules: &'a RenameRules,
    lexer: &'a Lexer,
    names: &'a mut Names,
    /// The words that this source has used so far, and what is written for each.
    words: WordSet,
    tokens: Vec<NewToken>,
}

impl<'a> Renamer<'a> {
    pub fn new(rules: &'a RenameRules, lexer: &'a Lexer, names: &'a mut Names) -> Self {
        Self {
            rules,
            lexer,
            names,
            words: WordSet::default(),
            tokens: Vec::new(),
        }
    }

    #[inline(never)]
    pub fn rename(&mut self, draft: &mut Draft) -> Result<()> {
        draft.allow_new_texts();
        for index in 0..draft.lexemes.len() {
            let lexeme = draft.lexemes[index];
            if lexeme.kind == self.rules.alphabet.kind && draft.needs[index] != Need::Dropped {
                let word = &draft.source[lexeme.range()];
                let name = match self.words.find(word) {
                    Some(number) => self.tokens[number as usize],
                    None => self
                        .learn(word, draft)
                        .map_err(|error| error.at(lexeme.start as usize))?,
                };
                draft.replace(index, name);
            } else if lexeme.kind == TokenKind::VERBATIM {
                let message = "this can be read in two ways, so its words can't be renamed; \
                               put a separator before it, or parentheses around the expression";
                return Err(Error::input(message).at(lexeme.start as usize));
            }
        }
        Ok(())
    }

    #[cold]
    fn learn(&mut self, word: &str, draft: &mut Draft) -> Result<NewToken> {
        let text = self.rules.name(word, self.lexer, self.names)?;
        let name = draft.add_token(&text, self.rules.alphabet.kind, &self.lexer.recognizer);
        self.words.add(word);
        self.tokens.push(name);
        Ok(name)
    }
}
