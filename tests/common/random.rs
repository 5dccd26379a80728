//! Random grammars and texts, and a seeded runner for properties.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub const LETTERS: [&str; 7] = ["a", "b", "a", "+", "-", "é", "→"];

/// Checks a property on `cases` values, times `TEXTMILL_TEST_EFFORT`. A failure is shrunk, and shown.
#[track_caller]
pub fn check<T: Debug>(
    cases: u32,
    values: impl Strategy<Value = T>,
    property: impl Fn(T) -> Result<(), TestCaseError>,
) {
    let effort: u32 =
        std::env::var("TEXTMILL_TEST_EFFORT").map_or(1, |times| times.parse().unwrap());
    let config = Config {
        cases: cases * effort,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_global_rejects: 20 * cases * effort,
        max_shrink_iters: 100_000,
        max_shrink_time: 20_000,
        ..Config::default()
    };
    if let Err(failure) = TestRunner::new(config).run(&values, property) {
        panic!("{failure}");
    }
}

pub fn text(pieces: &[&'static str], lengths: RangeInclusive<usize>) -> BoxedStrategy<String> {
    vec(select(pieces.to_vec()), lengths)
        .prop_map(|pieces| pieces.concat())
        .boxed()
}

/// A pest expression with no lookahead, stack, recursion or space.
pub fn simple_expression() -> BoxedStrategy<String> {
    let leaf = prop_oneof![2 => literal(), 1 => Just("'a'..'b'".to_owned())];
    leaf.prop_recursive(3, 12, 2, combinations).boxed()
}

/// Any pest expression. It may call the rules `r0`, `r1` and `loose`.
pub fn expression() -> BoxedStrategy<String> {
    let classes = text(
        &[
            "ANY",
            "ALPHABETIC",
            "^\"A\"",
            "'a'..'é'",
            "\" \"",
            "NEWLINE",
        ],
        1..=1,
    );
    let forms = [
        "(!(X) ~ Y)",
        "(&(X) ~ Y)",
        "(X ~ !(Y))",
        "(X ~ &(Y))",
        "((!(X) ~ ANY)* ~ X)",
        "(PUSH(X) ~ Y ~ POP)",
        "(PUSH(X) ~ Y ~ PEEK)",
        "(PUSH(X) ~ Y ~ DROP)",
        "(PUSH(X) ~ Y ~ PEEK_ALL)",
        "(PUSH(X) ~ Y ~ PEEK[0..1])",
        "(\"a\" ~ r0?)",
        "(\"+\" ~ r1?)",
        "(\"-\" ~ loose?)",
        "(SOI ~ X)",
        "(X ~ EOI)",
    ];
    let compound = move |inner: BoxedStrategy<String>| {
        prop_oneof![combinations(inner.clone()), fill(&forms, inner)]
    };
    prop_oneof![2 => literal(), 1 => classes]
        .prop_recursive(3, 12, 2, compound)
        .boxed()
}

fn literal() -> impl Strategy<Value = String> {
    text(&LETTERS, 1..=2).prop_map(|text| format!("\"{text}\""))
}

fn combinations(inner: BoxedStrategy<String>) -> BoxedStrategy<String> {
    prop_oneof![
        5 => fill(&["(X ~ Y)", "(X ~ Y)", "(X | Y)"], inner.clone()),
        3 => fill(&["(X)*", "(X)+", "(X)+", "(X)?", "(X){2}", "(X){1,2}", "(X){,2}"], inner),
    ]
    .boxed()
}

/// One of the forms, with expressions for its `X` and its `Y`.
pub fn fill(forms: &[&'static str], inner: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let filled = |(form, x, y): (&str, String, String)| {
        let word = |word: &str| match word.trim_end_matches(|c: char| !c.is_alphanumeric()) {
            "X" => word.replacen('X', &x, 1),
            "Y" => word.replacen('Y', &y, 1),
            _ => word.to_owned(),
        };
        form.split_inclusive(|c: char| !c.is_alphanumeric())
            .map(word)
            .collect()
    };
    (select(forms.to_vec()), inner.clone(), inner)
        .prop_map(filled)
        .boxed()
}

/// A grammar of the two rules, which also has `letter` for any of `LETTERS`, and `WHITESPACE`.
pub fn grammar([r0, r1]: &[String; 2]) -> String {
    format!(
        r#"r0 = @{{ {r0} }}
r1 = @{{ {r1} }}
loose = !{{ "a" ~ "b"* }}
letter = @{{ "a" | "b" | "+" | "-" | "é" | "→" }}
WHITESPACE = @{{ (" " | "\n")+ }}
"#
    )
}

pub fn reserved() -> impl Strategy<Value = Vec<String>> {
    vec(text(&LETTERS, 1..=4), 0..6)
}
