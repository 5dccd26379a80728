//! Every fast path gives what the plain one does: the automaton, the lanes, the parser's table, the table of
//! joins, two threads.

use std::ops::ControlFlow;

use crate::common::Sandbox;
use crate::common::random::{LETTERS, check, expression, fill, grammar, reserved, text};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;
use textmill::batch::{Batch, Outcome};
use textmill::check::Referee;
use textmill::{Chunk, Config, Engine, Lexer, Minifier, Names, Request, Role, Sink, TokenMinifier};

const MORE_RULES: &str = r##"
word = @{ ("x" | "y")+ }
slashed = @{ "/" ~ (!("/" | "\n") ~ ANY)+ ~ "/" }
head = @{ "'" ~ (!("'" | "{") ~ ANY)* ~ "{" }
tail = @{ "}" ~ (!"'" ~ ANY)* ~ "'" }
COMMENT = @{ "#" ~ (!"\n" ~ ANY)* | "<" ~ (!">" ~ ANY)* ~ ">" }
"##;

/// Config keys, any of which go together.
const FEATURES: [&str; 7] = [
    "keep_lines = true",
    "keep_comments = '!'",
    "tool_comments = [{ matches = 'b', own_line = true }]",
    "keep_apart = [['+', 'a']]",
    "rename = { rule = 'word', alphabet = 'yx', only = '^x' }",
    "line_breaks = { after = ['word', 'r0', '}'], before = ['word', 'letter', '{'] }",
    "ignore_case = true",
];

const CONTEXTS: [&str; 4] = [
    "{ rules = ['slashed'], not_after = ['word', '}'] }",
    "{ rules = ['slashed'], after = ['letter'], maybe_after = ['}'] }",
    "{ rules = ['slashed', 'r1'], after = ['SOI', 'r0'], maybe_after_break = ['word'] }",
    "{ rules = ['slashed'], after = ['ANY'] }, { rules = ['r0'], not_after = ['letter'] }",
];

#[derive(Clone, Debug)]
struct Language {
    rules: [String; 2],
    reserved: Vec<String>,
    features: Vec<&'static str>,
    contexts: String,
}

fn language() -> impl Strategy<Value = Language> {
    let features = subsequence(FEATURES.to_vec(), 0..=FEATURES.len());
    (
        [expression(), expression()],
        reserved(),
        features,
        text(&CONTEXTS, 0..=1),
    )
        .prop_map(|(rules, reserved, features, contexts)| Language {
            rules,
            reserved,
            features,
            contexts,
        })
}

impl Language {
    fn config(&self, sandbox: &Sandbox) -> Config {
        sandbox.write("g.pest", grammar(&self.rules) + MORE_RULES);
        let reserved = [&self.reserved[..], &["{".into(), "}".into(), "/".into()]].concat();
        let mut toml = format!("kind = 'minifier'\ngrammar = 'g.pest'\nreserved = {reserved:?}\n");
        toml += &self.features.join("\n");
        if self.contexts.is_empty() {
            toml += "\nrules.tokens = ['word', 'r0', 'r1', 'letter', 'head']";
        } else {
            toml += "\nrules.tokens = ['word', 'r0', 'r1', 'letter', 'head', 'tail', 'slashed']";
            toml += &format!(
                "\nbrackets = [['{{', '}}'], ['head', 'tail']]\ncontexts = [{}]",
                self.contexts
            );
        }
        sandbox.config(&toml).unwrap()
    }
}

/// Source whose brackets mostly nest.
fn source() -> BoxedStrategy<String> {
    let others = [
        "x", "xy", "y", " ", " ", " ", "\n", "\n\n", "/", "/ a /", "# a\n", "#! b\n", "<a>",
        "<!\n>", "<b>",
    ];
    let flat = text(&[&LETTERS[..], &others].concat(), 0..=8);
    let nested = |inner: BoxedStrategy<String>| {
        prop_oneof![
            3 => vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            1 => inner.clone().prop_map(|inner| format!(" {{ {inner}\n}}")),
            1 => inner.prop_map(|inner| format!("\n'a  {{ {inner}\n}}  b'")),
        ]
    };
    flat.prop_recursive(3, 10, 3, nested).boxed()
}

struct Both {
    lexers: [Lexer; 2],
    fast: Engine,
    plain: Engine,
}

impl Both {
    fn new(config: &Config) -> Result<Self, TestCaseError> {
        let language = config.minifier().unwrap();
        let fast = Engine::new(config).map_err(|error| TestCaseError::reject(error.to_string()))?;
        let plain = Engine::with_minifier(config, TokenMinifier::plain(language).unwrap()).unwrap();
        Ok(Self {
            lexers: [
                Lexer::new(language).unwrap(),
                Lexer::plain(language).unwrap(),
            ],
            fast,
            plain,
        })
    }

    /// Compares the tokens, and the output or the error. Says whether there was an output.
    fn compare(&self, text: &str, fast: textmill::Result<String>) -> Result<bool, TestCaseError> {
        let [fast, plain] = [fast, self.plain.run(text)].map(|result| {
            result.map_err(|error| format!("{:?} {}", error.place(), error.message()))
        });
        // The limit on work is all that may differ.
        prop_assume!(
            [&fast, &plain]
                .iter()
                .all(|result| !result.as_ref().is_err_and(|cause| cause.contains("limit")))
        );
        let [fast_tokens, plain_tokens] = self.lexers.each_ref().map(|lexer| {
            lexer
                .tokens(text)
                .map(Result::ok)
                .collect::<Option<Vec<_>>>()
        });
        prop_assert!(fast_tokens == plain_tokens, "the tokens differ");
        if text.len() < 1_000 {
            prop_assert_eq!(&fast, &plain);
        }
        prop_assert!(fast == plain, "the outputs differ");
        Ok(fast.is_ok())
    }

    /// The parts that can be minified, again and again in a changing order, up to a size.
    fn long_text(&self, parts: &[String], size: usize) -> Result<String, TestCaseError> {
        let parts: Vec<_> = parts.iter().map(|part| format!("{part}\ny x ")).collect();
        let good: Vec<_> = parts
            .iter()
            .filter(|part| self.fast.run(&part.repeat(2)).is_ok())
            .collect();
        prop_assume!(good.len() > 2);
        let mut rng = fastrand::Rng::with_seed(1);
        let mut text = String::new();
        while text.len() < size {
            text += good[rng.usize(..good.len())];
        }
        Ok(text)
    }
}

#[test]
fn on_short_texts() {
    check(200, (language(), vec(source(), 12)), |(language, texts)| {
        let both = Both::new(&language.config(&Sandbox::with(&[])))?;
        texts
            .iter()
            .try_for_each(|text| both.compare(text, both.fast.run(text)).map(drop))
    });
}

#[test]
fn on_texts_long_enough_for_lanes() {
    check(
        30,
        (language(), vec(source(), 12), 4_000..80_000usize),
        |(language, parts, size)| {
            let both = Both::new(&language.config(&Sandbox::with(&[])))?;
            let text = both.long_text(&parts, size)?;
            prop_assume!(both.compare(&text, both.fast.run(&text))?);
            Ok(())
        },
    );
}

fn on_two_threads(engine: &Engine, text: &str) -> textmill::Result<String> {
    let sandbox = Sandbox::with(&[("text", text)]);
    let mut batch = Batch::default();
    batch.inputs = vec![sandbox.path("text")];
    batch.jobs = Some(2);
    let mut outcome = None;
    batch.plan(std::slice::from_ref(engine))?.run(|report| {
        outcome = Some(report.outcome);
        ControlFlow::Continue(())
    });
    match outcome.unwrap()? {
        Outcome::Text(text) => Ok(text),
        other => panic!("{other:?}"),
    }
}

#[test]
fn on_texts_long_enough_for_threads() {
    check(3, (language(), vec(source(), 12)), |(language, parts)| {
        let both = Both::new(&language.config(&Sandbox::with(&[])))?;
        let text = both.long_text(&parts, 600_000)?;
        prop_assume!(both.compare(&text, on_two_threads(&both.fast, &text))?);
        Ok(())
    });
}

#[test]
fn on_the_bundled_languages() {
    for name in Config::bundled() {
        let config = Config::load(name).unwrap();
        let is_of_tokens = config.minifier().is_ok_and(|it| it.markup.is_none());
        if is_of_tokens && config.common.sections.is_empty() {
            let sample = std::fs::read_to_string(format!("tests/golden/{name}/input")).unwrap();
            // The first line may be for the shell.
            let part = sample.split_once('\n').unwrap().1;
            let text = part.repeat(600_000 / part.len());
            let both = Both::new(&config).unwrap();
            assert!(
                both.compare(&text, on_two_threads(&both.fast, &text))
                    .unwrap(),
                "{name}"
            );
        }
    }
}

/// A syntax rule's body, which may call the others.
fn syntax_expression() -> BoxedStrategy<String> {
    let tokens = [
        "\"a\"", "\"b\"", "\"+\"", "\"x\"", "word", "letter", "slashed", "\"/\"", "ANY", "comma",
        "mistake", "binding", "use", "block",
    ];
    let forms = [
        "(X ~ Y)",
        "(X ~ Y)",
        "(X | Y)",
        "(X | Y)",
        "(X)*",
        "(X)?",
        "(!(X) ~ Y)",
        "(&(X) ~ Y)",
        "(X ~ NEWLINE ~ Y)",
        "(!NEWLINE ~ X)",
        "(\" \" ~ X)",
        "(&(X) ~ Y | !(X) ~ ANY)",
        "(\"{\" ~ s0 ~ \"}\")",
        "(\"-\" ~ s1)",
        "(X ~ s2?)",
        "(PUSH_LITERAL(\"x\") ~ X ~ DROP)",
        "(PEEK ~ X)",
        "((SOI | NEWLINE) ~ X)",
        "(&((X ~ ANY ~ ANY ~ ANY ~ ANY ~ Y) | (NEWLINE ~ Y)) ~ ANY)",
    ];
    text(&tokens, 1..=1)
        .prop_recursive(4, 16, 2, move |inner| fill(&forms, inner))
        .boxed()
}

const DROP: &str = "syntax.drop = ['comma']";

/// Keys for a random syntax, any of which go together.
const SYNTAX_KEYS: [&str; 6] = [
    DROP,
    "syntax.invalid = { mistake = 'no arrows' }",
    "syntax.verbatim = ['s2']",
    "keep_lines = true",
    "line_breaks.after = ['word']",
    "mangle = true\nscopes = { rule = 'word', alphabet = 'yx', bindings = ['binding'], uses = ['use'], \
     opens = ['s0', 'block'], declarations.s2 = { seen = 'after' }, declarations.s1 = { maybe_in = ['block'] } }",
];

/// A config whose syntax takes any text in the end, unless it `is_strict`.
fn with_syntax(
    sandbox: &Sandbox,
    [s0, s1, s2]: &[String; 3],
    keys: &[&str],
    is_strict: bool,
) -> Config {
    let rest = if is_strict { "" } else { "| ANY" };
    let rules = format!(
        r#"all = {{ (s0 | s1 | "é" ~ (s2 | comma | binding | use | block | mistake) {rest})* }}
        s0 = {{ {s0} }}
        s1 = {{ {s1} }}
        s2 = {{ {s2} }}
        comma = {{ "-" }}
        mistake = {{ "→" ~ "→" }}
        binding = {{ word }}
        use = {{ word }}
        block = {{ "{{" ~ (block | "a" ~ binding | use | !"}}" ~ ANY)* ~ "}}" }}"#
    );
    sandbox.write(
        "g.pest",
        grammar(&["\"a\"".into(), "\"b\"".into()]) + MORE_RULES + &rules,
    );
    let toml = "kind = 'minifier'\ngrammar = 'g.pest'\nreserved = ['{', '}', '/', \"'\"]\nkeep_comments = '!'\n\
                rules.tokens = ['word', 'letter']\nsyntax.start = 'all'\nsyntax.guided = ['slashed']\n";
    sandbox
        .config(&(toml.to_owned() + &keys.join("\n")))
        .unwrap()
}

/// Returns `text` without the tokens that `config` drops. All its whitespace is retained.
fn remove_dropped_tokens(config: &Config, text: &str) -> String {
    struct SourceOffsets(Vec<usize>);

    impl Sink for SourceOffsets {
        fn write(&mut self, chunk: Chunk) {
            self.0.extend(chunk.spans().map(|span| span.source.start));
        }
    }

    let language = config.minifier().unwrap();
    let mut retained = SourceOffsets(Vec::new());
    let minifier = TokenMinifier::new(language).unwrap();
    minifier
        .minify_into(Request::new(text, &mut Names::default()), &mut retained)
        .unwrap();
    let lexer = Lexer::new(language).unwrap();
    let mut output = text.to_owned();
    for token in Vec::from_iter(lexer.tokens(text).flatten()).iter().rev() {
        if token.role != Role::Comment && !retained.0.contains(&token.start) {
            output.replace_range(token.start..token.start + token.text.len(), "");
        }
    }
    output
}

/// Returns whether a dropped token decides the parse of `text`, as it may in a random syntax.
///
/// The text without such tokens must then be rejected, or else be minified correctly.
fn depends_on_dropped_token(
    config: &Config,
    engine: &Engine,
    referee: &Referee,
    text: &str,
) -> bool {
    let retained = remove_dropped_tokens(config, text);
    retained.len() < text.len()
        && (engine.run(&retained).is_err()
            || referee.confirm(engine, &retained).is_ok()
            || depends_on_dropped_token(config, engine, referee, &retained))
}

#[test]
fn with_random_syntaxes_which_pest_confirms() {
    let rules = [
        syntax_expression(),
        syntax_expression(),
        syntax_expression(),
    ];
    check(
        150,
        (
            rules,
            subsequence(SYNTAX_KEYS.to_vec(), 0..=4),
            any::<bool>(),
            vec(source(), 12),
        ),
        |(rules, keys, is_strict, parts)| {
            let sandbox = Sandbox::with(&[]);
            let config = with_syntax(&sandbox, &rules, &keys, is_strict);
            let both = Both::new(&config)?;
            let referee = Referee::new(&config).unwrap();
            let long = parts.concat().repeat(30);
            // pest is shown only the tokens that were taken.
            let looks_under_a_guided_token = ["slashed", "\"/\""]
                .iter()
                .all(|token| rules.concat().contains(token));
            let short = parts
                .iter()
                .flat_map(|part| [&part[..], &part[..part.find(' ').unwrap_or(0)]]);
            // Only a text of some length gets the table.
            let padded = short.map(|text| format!("{text}{:200}", ""));
            for text in &Vec::from_iter(padded.chain([long])) {
                let is_minified = both.compare(text, both.fast.run(text))?;
                // pest's stack may not hold a long one.
                if is_minified && text.len() < 400 && !looks_under_a_guided_token {
                    let confirmed = referee.confirm(&both.fast, text);
                    let is_expected =
                        || depends_on_dropped_token(&config, &both.fast, &referee, text);
                    if let Some(error) = confirmed.err().filter(|_| !is_expected()) {
                        return Err(TestCaseError::fail(format!("{text:?}: {error}")));
                    }
                }
            }
            Ok(())
        },
    );
}

/// Copies a stretch of a text over another, cuts one out, or puts in something that tends to matter.
fn mutate(text: &mut Vec<char>, rng: &mut fastrand::Rng) {
    let mut stretch = || {
        let start = rng.usize(..=text.len());
        start..text.len().min(start + rng.usize(..8))
    };
    let [from, to] = [stretch(), stretch()];
    let extras = [
        "\n", " ", "/*\n*/", "/", "}", "`", ";", "é", "\\", "<!--", "\n-->", "--", "\0",
    ];
    let new = match rng.u8(..3) {
        0 => text[from].to_vec(),
        1 => Vec::new(),
        _ => extras[rng.usize(..extras.len())].chars().collect(),
    };
    text.splice(if rng.bool() { to } else { to.start..to.start }, new);
}

#[test]
fn on_mutations_of_the_bundled_languages_which_pest_confirms() {
    for name in Config::bundled() {
        let config = Config::load(name).unwrap();
        if !config
            .minifier()
            .is_ok_and(|language| language.syntax.is_some())
        {
            continue;
        }
        let sample = std::fs::read_to_string(format!("tests/golden/{name}/input")).unwrap();
        let both = Both::new(&config).unwrap();
        let referee = Referee::new(&config).unwrap();
        check(12, any::<u64>().no_shrink(), |seed| {
            let mut rng = fastrand::Rng::with_seed(seed);
            // Each mutation that is still valid is the start of the next.
            let mut valid: Vec<char> = sample.chars().collect();
            for _ in 0..25 {
                let mut mutated = valid.clone();
                mutate(&mut mutated, &mut rng);
                let text = String::from_iter(&mutated);
                if both.compare(&text, both.fast.run(&text))? {
                    let confirmed = referee.confirm(&both.fast, &text);
                    confirmed
                        .map_err(|error| TestCaseError::fail(format!("{name}: {error}\n{text}")))?;
                    valid = mutated;
                }
            }
            Ok(())
        });
    }
}

#[test]
fn where_a_rule_with_a_context_starts_with_a_space() {
    let language = Language {
        rules: [r#""a""#.into(), r#"" " ~ ANY"#.into()],
        reserved: Vec::new(),
        features: Vec::new(),
        contexts: CONTEXTS[2].into(),
    };
    let both = Both::new(&language.config(&Sandbox::with(&[]))).unwrap();
    let text = "\n'a  { \n}  b'\ny x ".repeat(400);
    assert!(both.compare(&text, both.fast.run(&text)).unwrap());
}
