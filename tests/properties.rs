//! The lexer and the minifier, held to their definitions on random grammars and texts.

use std::cell::Cell;

use crate::common::Sandbox;
use crate::common::random::{
    LETTERS, check, expression, grammar, reserved, simple_expression, text,
};
use pest_vm::Vm;
use proptest::collection::vec;
use proptest::prelude::*;
use textmill::check::Referee;
use textmill::{Config, Engine, Lexer};

const RULES: [&str; 4] = ["r0", "r1", "letter", "WHITESPACE"];

/// Each token's name and text.
type Tokens = Vec<(String, String)>;

/// A random language, and pest's own reading of it.
struct Language {
    reserved: Vec<String>,
    vm: Vm,
    lexer: Lexer,
    engine: Engine,
    referee: Referee,
}

impl Language {
    fn new(rules: &[String; 2], reserved: Vec<String>) -> Result<Self, TestCaseError> {
        let mut grammar = grammar(rules);
        let toml = format!(
            "kind = 'minifier'\ngrammar = 'g.pest'\nreserved = {reserved:?}\nrules.tokens = ['r0', 'r1', 'letter']"
        );
        let sandbox = Sandbox::with(&[("g.pest", &grammar)]);
        let config: Config = sandbox.config(&toml).unwrap();
        let engine =
            Engine::new(&config).map_err(|error| TestCaseError::reject(error.to_string()))?;
        grammar.extend(RULES.map(|rule| format!("later_{rule} = @{{ ANY ~ {rule} }}\n")));
        Ok(Self {
            reserved,
            vm: Vm::new(pest_meta::parse_and_optimize(&grammar).unwrap().1),
            lexer: Lexer::new(config.minifier().unwrap()).unwrap(),
            engine,
            referee: Referee::new(&config).unwrap(),
        })
    }

    /// The length of a rule's match at `at`. Away from the start, pest must see a character before it.
    fn length(&self, rule: &str, text: &str, at: usize) -> Option<usize> {
        let lead = text[..at].chars().next_back().map_or(0, char::len_utf8);
        let name = if at == 0 {
            rule.to_owned()
        } else {
            format!("later_{rule}")
        };
        Some(
            self.vm
                .parse(&name, &text[at - lead..])
                .ok()?
                .next()?
                .as_span()
                .end()
                - lead,
        )
    }

    /// The tokens by the definition: the longest match, and the first of those.
    fn lex(&self, text: &str) -> Option<Tokens> {
        let mut tokens = Vec::new();
        let mut at = 0;
        while at < text.len() {
            let fixed = self
                .reserved
                .iter()
                .filter(|token| text[at..].starts_with(*token));
            let by_rule = RULES
                .into_iter()
                .filter_map(|rule| Some((rule, self.length(rule, text, at)?)));
            let matches = fixed
                .map(|token| (token.as_str(), token.len()))
                .chain(by_rule);
            let (name, length) = matches
                .filter(|found| found.1 > 0)
                .min_by_key(|found| usize::MAX - found.1)?;
            if name != "WHITESPACE" {
                tokens.push((name.to_owned(), text[at..at + length].to_owned()));
            }
            at += length;
        }
        Some(tokens)
    }

    fn our_tokens(&self, text: &str) -> Option<Tokens> {
        let tokens = self.lexer.tokens(text);
        tokens
            .map(|token| {
                token
                    .ok()
                    .map(|token| (token.name.to_owned(), token.text.to_owned()))
            })
            .collect()
    }
}

fn sources(count: usize) -> impl Strategy<Value = Vec<String>> {
    vec(
        text(&[&LETTERS[..], &[" ", " ", "\n"]].concat(), 0..=14),
        count,
    )
}

#[test]
fn the_lexer_agrees_with_pest() {
    check(
        400,
        ([expression(), expression()], reserved(), sources(30)),
        |(rules, reserved, texts)| {
            let language = Language::new(&rules, reserved)?;
            for text in texts {
                prop_assert_eq!(
                    language.our_tokens(&text),
                    language.lex(&text),
                    "{:?}",
                    text
                );
            }
            Ok(())
        },
    );
}

#[test]
fn the_output_lexes_to_the_same_tokens() {
    let minified = Cell::new(0);
    let refused = Cell::new(0);
    check(
        300,
        ([expression(), expression()], reserved(), sources(20)),
        |(rules, reserved, texts)| {
            let language = Language::new(&rules, reserved)?;
            for text in texts.into_iter().map(|text| text + "\n") {
                let (Some(tokens), Ok(output)) = (language.lex(&text), language.engine.run(&text))
                else {
                    refused.update(|count| count + 1);
                    continue;
                };
                prop_assert_eq!(
                    language.referee.confirm(&language.engine, &text).unwrap(),
                    tokens.len()
                );
                prop_assert_eq!(
                    language.lex(&output),
                    Some(tokens),
                    "{:?} -> {:?}",
                    text,
                    output
                );
                minified.update(|count| count + 1);
            }
            Ok(())
        },
    );
    assert!(
        refused.get() * 20 < minified.get(),
        "{refused:?} refused, {minified:?} minified"
    );
}

/// The first `count` tokens, with a space after each whose bit is set in `gaps`.
fn spaced(tokens: &Tokens, count: usize, gaps: u32) -> String {
    let mut text = tokens[0].1.clone();
    for (index, token) in tokens[1..count].iter().enumerate() {
        text += if gaps >> index & 1 == 1 { " " } else { "" };
        text += &token.1;
    }
    text
}

#[test]
fn without_lookahead_no_safe_spacing_has_fewer_spaces() {
    let texts = vec(
        vec(text(&LETTERS, 1..=2), 2..6).prop_map(|words| words.join(" ")),
        8,
    );
    check(
        200,
        (
            [simple_expression(), simple_expression()],
            reserved(),
            texts,
        ),
        |(rules, reserved, texts)| {
            let language = Language::new(&rules, reserved)?;
            for text in texts {
                let tokens = language.lex(&text).unwrap();
                // A join is safe if it changes no earlier match, whatever a later token might undo.
                let keeps = |gaps, count| {
                    language.lex(&spaced(&tokens, count, gaps)).as_deref() == Some(&tokens[..count])
                };
                let is_safe =
                    |&gaps: &u32| (2..=tokens.len()).rev().all(|count| keeps(gaps, count));
                let fewest = (0..1 << (tokens.len() - 1))
                    .filter(is_safe)
                    .map(u32::count_ones)
                    .min();

                let output = language.engine.run(&text).unwrap();
                let spaces = output.matches(' ').count() as u32;
                prop_assert!(
                    fewest.is_none_or(|fewest| spaces <= fewest),
                    "{text:?} -> {output:?}"
                );
                prop_assert_eq!(language.lex(&output), Some(tokens));
            }
            Ok(())
        },
    );
}
