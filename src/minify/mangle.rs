//! The stage that gives local variables the shortest names, the most used first.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::alphabet::Alphabet;
use super::draft::{Draft, NewToken};
use crate::config::Scopes;
use crate::error::{Error, Result, quote};
use crate::lexer::{Lexeme, Role, TokenKind};
use crate::reader::Lexer;
use crate::scopes::{Locals, ScopeRules};

#[derive(Debug)]
pub struct MangleRules {
    pub scopes: ScopeRules,
    pub alphabet: Alphabet,
    /// By the rule of a mention.
    shorthands: Vec<Option<Shorthand>>,
}

/// The tokens that go before and after a new name.
#[derive(Debug)]
struct Shorthand {
    before: Vec<Extra>,
    after: Vec<Extra>,
}

#[derive(Debug)]
enum Extra {
    OldName,
    Token { text: String, kind: TokenKind },
}

impl MangleRules {
    pub fn new(config: &Scopes, lexer: &Lexer) -> Result<Self> {
        if lexer.config.rename.is_some() {
            let message = "a config can't both `rename` words and `mangle` variables";
            return Err(Error::config(message).at_key(&[&"rename"]));
        }
        let alphabet = Alphabet::new("scopes", &config.rule, &config.alphabet, lexer)?;
        let scopes = ScopeRules::new(config, alphabet.kind, lexer)?;
        let here = |rule: &str, error: Error| error.at_key(&[&"scopes", &"shorthands", &rule]);
        let is_of_names = |rule| config.bindings.contains(rule) || config.uses.contains(rule);
        if let Some(rule) = config.shorthands.keys().find(|rule| !is_of_names(rule)) {
            let message = format!(
                "{} is in neither `scopes.bindings` nor `scopes.uses`",
                quote(rule)
            );
            return Err(here(rule, Error::config(message)));
        }
        let mut shorthands = Vec::new();
        for rule in lexer.config.reported_rules() {
            let template = config.shorthands.get(rule);
            let shorthand = template.map(|template| Shorthand::new(template, lexer));
            shorthands.push(shorthand.transpose().map_err(|error| here(rule, error))?);
        }
        Ok(Self {
            scopes,
            alphabet,
            shorthands,
        })
    }

    /// By slot: its name.
    fn names(&self, locals: &Locals, lexer: &Lexer) -> Result<Vec<String>> {
        let counts = locals.slot_counts();
        let kept_words = locals.kept_words.iter();
        let mut taken: HashSet<String> = kept_words
            .map(|word| lexer.fold(word).into_owned())
            .collect();
        let mut tried = 0;
        let mut shortest = Vec::new();
        for _ in counts {
            let is_free =
                |name: &str| !taken.contains(&*lexer.fold(name)) && !self.scopes.keeps(name, lexer);
            let name = self.alphabet.next_name(&mut tried, lexer, is_free)?;
            taken.insert(lexer.fold(&name).into_owned());
            shortest.push(name);
        }

        let mut by_count: Vec<usize> = (0..counts.len()).collect();
        by_count.sort_by_key(|&slot| Reverse(counts[slot]));
        let mut by_count = by_count.into_iter();
        let mut names = vec![String::new(); counts.len()];
        // Names of one length go in the slots' own order, which compresses better.
        for equally_long in shortest.chunk_by(|one, other| one.len() == other.len()) {
            let mut slots: Vec<usize> = by_count.by_ref().take(equally_long.len()).collect();
            slots.sort_unstable();
            for (slot, name) in slots.into_iter().zip(equally_long) {
                names[slot].clone_from(name);
            }
        }
        Ok(names)
    }
}

impl Shorthand {
    fn new(template: &str, lexer: &Lexer) -> Result<Self> {
        let extra = |text: &str| {
            if text == "{old}" {
                return Ok(Extra::OldName);
            }
            let kind = lexer.recognizer.kind_alone(text, 0);
            match lexer.recognizer.role(kind) {
                Role::Token | Role::Reserved => Ok(Extra::Token {
                    text: text.to_owned(),
                    kind,
                }),
                _ => Err(Error::config(format!(
                    "{} is not one token; put spaces between them",
                    quote(text)
                ))),
            }
        };
        let extras = |texts: &str| texts.split_whitespace().map(extra).collect::<Result<_>>();
        let Some((before, after)) = template.split_once("{new}") else {
            return Err(Error::config("a shorthand needs `{new}`"));
        };
        Ok(Self {
            before: extras(before)?,
            after: extras(after)?,
        })
    }
}

pub struct Mangler<'a> {
    rules: &'a MangleRules,
    lexer: &'a Lexer,
    locals: Locals<'a>,
    /// By slot.
    names: Vec<NewToken>,
    /// The first mention that has not been written.
    next: usize,
}

impl<'a> Mangler<'a> {
    pub fn new(
        rules: &'a MangleRules,
        lexer: &'a Lexer,
        locals: Locals<'a>,
        draft: &mut Draft,
    ) -> Result<Self> {
        let names = rules.names(&locals, lexer)?;
        let add = |name: &String| draft.add_token(name, rules.alphabet.kind, &lexer.recognizer);
        let names = names.iter().map(add).collect();
        Ok(Self {
            rules,
            lexer,
            locals,
            names,
            next: 0,
        })
    }

    /// Where each variable that gets a new name stands, in the order of the text.
    pub fn renamed_offsets(&self) -> impl Iterator<Item = u32> {
        let mentions = self.locals.mentions.iter();
        mentions
            .filter(|mention| self.locals.slot(mention).is_some())
            .map(|mention| mention.start)
    }

    #[inline(never)]
    pub fn rename(&mut self, draft: &mut Draft) {
        draft.allow_new_texts();
        let end = draft.lexemes.last().map_or(0, |last| last.end);
        let mut index = 0;
        while let Some(mention) = self.locals.mentions.get(self.next)
            && mention.start < end
        {
            self.next += 1;
            let Some(slot) = self.locals.slot(mention) else {
                continue;
            };
            index += count_before(&draft.lexemes[index..], mention.start);
            if draft
                .lexemes
                .get(index)
                .is_none_or(|it| it.start != mention.start)
            {
                // It is in a rule that is dropped.
                continue;
            }
            let old_name = &draft.source[draft.lexemes[index].range()];
            draft.replace(index, self.names[slot]);
            if let Some(shorthand) = &self.rules.shorthands[usize::from(mention.rule)]
                && draft.text(&draft.get(index)) != old_name
            {
                index = self.spell_out(shorthand, old_name, index, draft);
            }
        }
    }

    /// Puts a shorthand's other tokens around the token at `index`, and gives the index after them.
    fn spell_out(
        &self,
        shorthand: &Shorthand,
        old_name: &str,
        mut index: usize,
        draft: &mut Draft,
    ) -> usize {
        let recognizer = &self.lexer.recognizer;
        let add = |extra: &Extra, draft: &mut Draft| match extra {
            Extra::OldName => draft.add_token(old_name, self.rules.alphabet.kind, recognizer),
            Extra::Token { text, kind } => draft.add_token(text, *kind, recognizer),
        };
        for extra in &shorthand.before {
            let token = add(extra, draft);
            draft.insert_before(index, token);
            index += 1;
        }
        for extra in &shorthand.after {
            let token = add(extra, draft);
            draft.insert_after(index, token);
            index += 1;
        }
        index + 1
    }
}

/// How many of the lexemes start before an offset. It is mostly a few, so they are counted by blocks, with no branch.
#[inline]
fn count_before(lexemes: &[Lexeme], offset: u32) -> usize {
    const BLOCK: usize = 8;
    let count_in = |some: &[Lexeme]| some.iter().filter(|it| it.start < offset).count();
    let (blocks, rest) = lexemes.as_chunks::<BLOCK>();
    for (number, block) in blocks.iter().enumerate() {
        if block[BLOCK - 1].start >= offset {
            return number * BLOCK + count_in(block);
        }
    }
    blocks.len() * BLOCK + count_in(rest)
}
