//! Configs: `extends`, `--set`, and each mistake refused at load with its place.

use crate::common::Sandbox;

const KEYPAD: &str = "kind = 'keypad'\n[keys]\n2 = 'abc'\n3 = 'def'\n";
const MINIFIER: &str = "kind = 'minifier'\ngrammar = 'g.pest'\n";
const GRAMMAR: &str =
    "word = { ASCII_ALPHA+ }\nmaybe = { \"a\"* }\nWHITESPACE = { \" \" | NEWLINE }\n";

#[track_caller]
fn refused(config: &str, words: &[&str]) {
    Sandbox::with(&[("c.toml", config), ("g.pest", GRAMMAR)])
        .run("run c.toml", "")
        .refuses(2, words);
}

#[test]
fn a_mistake_is_shown_in_its_file() {
    let sandbox = Sandbox::with(&[("c.toml", &format!("{KEYPAD}4 = 'ghA'\n"))]);
    let expected =
        "error: c.toml:5:1: letter `A` is on two keys: `2` and `4`\n  |\n5 | 4 = 'ghA'\n  | ^\n";
    assert_eq!(sandbox.run("run c.toml", "").err, expected);
}

#[test]
fn mistakes_in_any_config_are_refused() {
    refused("kind = 'keypad\n", &["c.toml:1:"]);
    refused("", &["c.toml", "needs `kind"]);
    refused("kind = 'keyboard'", &["c.toml:1:1", "`keypad`"]);
    refused(
        "extend = 'phone'",
        &["c.toml:1:1", "did you mean `extends`?"],
    );
    refused("extends = 'fone'", &["c.toml:1:1", "did you mean `phone`?"]);
    refused("\nextends = 'gone.toml'", &["c.toml:2:1", "gone.toml"]);
    refused("extends = './c.toml'", &["c.toml:1:1", "cycle"]);
    refused(
        "extends = 'lua'\nextension = []",
        &["c.toml:2:1", "did you mean `extensions`?"],
    );
    refused(
        "extends = 'lua'\nsections = [{ feeds = 'words' }]",
        &["c.toml:2:13", "only for a keypad"],
    );
    refused(
        "extends = 'lua'\nsections = [{ feeds = 'text' }, { feeds = 'reserved' }]",
        &["must be the last"],
    );
}

#[test]
fn mistakes_in_a_keypad_are_refused() {
    let with = |more: &str, words: &[&str]| refused(&format!("{KEYPAD}{more}"), words);
    with(
        "[controls]\nnext = '2'",
        &["c.toml:6:1", "key `2` has two jobs: letters and next"],
    );
    with(
        "[controls]\nspace = '0'\nnext = '0'",
        &["c.toml:7:1", "two jobs"],
    );
    with("[punctuation]\n2 = ['.']", &["c.toml:6:1", "two jobs"]);
    with(
        "[punctuation]\n1 = []",
        &["c.toml:6:1", "needs at least one mark"],
    );
    with("45 = 'g'", &["c.toml:5:1", "not one character"]);
    with("4 = 5", &["c.toml:5:1", "expected a string"]);
    with(
        "[dictionary]\nlern = true",
        &["c.toml:6:1", "did you mean `learn`?"],
    );
    with(
        "[dictionary]\nranking = 'context'",
        &["c.toml:6:1", "`commit`"],
    );
    with(
        "[dictionary]\nwords = ['english', 'gone.txt']",
        &["c.toml:6:21", "gone.txt"],
    );
}

#[test]
fn mistakes_in_a_minifier_are_refused() {
    let with = |more: &str, words: &[&str]| refused(&format!("{MINIFIER}{more}"), words);
    with(
        "rules.tokens = ['wrod']",
        &["c.toml:3:17", "did you mean `word`?"],
    );
    with(
        "rules.tokens = ['word', 'maybe']",
        &["c.toml:3:25", "`maybe` matches the empty text"],
    );
    with(
        "rules = { tokens = ['word'], skip = [] }",
        &["c.toml:3:30", "a space must be skipped"],
    );
    with("rules.tokens = ['word', 'word']", &["listed twice"]);
    with("reserved = ['+', '']", &["c.toml:3:18", "reserved token"]);
    with("reserved_file = 'gone.txt'", &["c.toml:3:1", "gone.txt"]);
    with("keep_comments = '('", &["c.toml:3:1", "bad regex"]);
    with(
        "tool_comments = [{ matches = 'a' }, { matches = '(' }]",
        &["c.toml:3:39", "bad regex"],
    );
    with("keep_apart = [['<', '']]", &["c.toml:3:15", "empty"]);
    with(
        "line_breaks.after = ['nothing']",
        &["c.toml:3:22", "`nothing`"],
    );
    with(
        "rename.rule = 'word'",
        &["c.toml:3:8", "one of `rules.tokens`"],
    );
    with(
        "rules.tokens = ['word']\nrename = { rule = 'word', alphabet = '12' }",
        &["c.toml:4:27", "too few names"],
    );
    with(
        "reserved = ['+']\ncontexts = [{ rules = ['+'], after = ['ANY'] }]",
        &["c.toml:4:13", "only a rule"],
    );
    refused(
        "kind = 'minifier'\ngrammar = 'gone.pest'",
        &["c.toml:2:1", "gone.pest"],
    );
}

#[test]
fn mistakes_in_a_grammar_are_shown_in_the_grammar() {
    let cases = [
        ("a = { \"x\" ~ }", "g.pest:1:13"),
        (
            "word = { \"x\" }\na = { wrod }",
            "g.pest:2:7: rule `wrod` is undefined; did you mean `word`?",
        ),
        ("a = { a ~ \"x\" }", "left-recursive"),
        ("a = { (| \"x\") }", "g.pest:1:8: only a whole rule"),
        (
            "a = { \"x\" ~ PEEK[9999999999..] }",
            "g.pest:1:13: this index",
        ),
        (r#"a = { "\u{D800}" }"#, "g.pest:1:7: this has an escape"),
        (r"a = { 'a'..'\u{FFFFFF}' }", "an escape"),
        (r#"a = { ^/*\*/"x" }"#, "between `^`"),
    ];
    for (grammar, message) in cases {
        Sandbox::with(&[("c.toml", MINIFIER), ("g.pest", grammar)])
            .run("run c.toml", "")
            .refuses(2, &[message]);
    }
}

#[test]
fn a_token_rule_for_the_whole_file_is_refused() {
    let config = format!("{MINIFIER}rules.tokens = ['file']");
    let run = |rules: &str| {
        Sandbox::with(&[
            ("c.toml", &config),
            ("g.pest", &format!("{GRAMMAR}{rules}")),
        ])
        .run("run c.toml", "a\n")
    };
    for rules in [
        "file = { SOI ~ word* ~ EOI }",
        "file = _{ all }\nall = { SOI ~ word ~ end }\nend = { EOI }",
    ] {
        run(rules).refuses(2, &["c.toml:3:17", "`SOI` to `EOI`", "single tokens"]);
    }
    assert_eq!(run("file = { SOI ~ word ~ (&NEWLINE | EOI) }").ok(), "a\n");
}

#[test]
fn check_restores_the_stack_after_any_failed_branch() {
    let config = format!("{MINIFIER}rules.tokens = ['token', 'word']");
    for body in [
        r#"PUSH("a") ~ (POP_ALL | "x") ~ PEEK"#,
        r#"PUSH("a") ~ POP_ALL? ~ "x" ~ POP"#,
        r#"PUSH("a") ~ ("x" ~ &"a" | "y" | POP_ALL ~ "z")+ ~ PEEK"#,
        r#"!PEEK ~ "y" | "axa""#,
    ] {
        let grammar = format!("{GRAMMAR}token = {{ {body} }}");
        let sandbox =
            Sandbox::with(&[("c.toml", &config), ("g.pest", &grammar), ("in", "axa axa")]);
        assert!(
            sandbox
                .run("check c.toml in", "")
                .ok()
                .contains("pest confirms 2 tokens"),
            "{body}"
        );
    }
}

#[test]
fn a_mistake_in_a_parent_is_shown_there() {
    let sandbox = Sandbox::with(&[
        ("c.toml", "extends = 'base/b.toml'"),
        ("base/b.toml", &format!("{KEYPAD}4 = 'a'")),
    ]);
    sandbox.run("run c.toml", "").refuses(2, &["b.toml:5:1"]);
}

#[test]
fn tables_merge_but_keys_replace_and_paths_follow_their_file() {
    let base =
        format!("{KEYPAD}[controls]\nspace = '0'\nnext = '*'\n[dictionary]\nwords = 'w.txt'");
    let child = "extends = '../base/b.toml'\nkeys.5 = 'abcdef'\ncontrols.next = '+'";
    let sandbox = Sandbox::with(&[
        ("base/b.toml", &base),
        ("base/w.txt", "ad\nbe\n"),
        ("pads/c.toml", child),
        ("w.txt", "fa"),
    ]);
    assert_eq!(sandbox.run("run pads/c.toml", "55055+").ok(), "ad be\n");
    sandbox
        .run("run pads/c.toml", "2")
        .refuses(1, &["<stdin>:1:1", "not a key"]);
    assert_eq!(
        sandbox
            .run(
                "run pads/c.toml --set dictionary.words=w.txt --set controls.space=1",
                "551"
            )
            .ok(),
        "fa \n"
    );
    assert_eq!(
        sandbox.run("run pads/c.toml --set keys.6=g", "556").ok(),
        "***\n"
    );
}

#[test]
fn a_bad_override_is_refused() {
    let sandbox = Sandbox::with(&[]);
    sandbox
        .run("run phone --set learn", "")
        .refuses(2, &["KEY=VALUE"]);
    sandbox
        .run("run phone --set dictionary.lern=true", "")
        .refuses(2, &["--set", "did you mean `learn`?"]);
}

#[test]
fn files_saved_by_windows_load_the_same() {
    let utf16 = |text: &str| {
        format!("\u{FEFF}{text}")
            .replace('\n', "\r\n")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let sandbox = Sandbox::with(&[]);
    sandbox.write(
        "c.toml",
        utf16(&format!("{KEYPAD}[dictionary]\nwords = 'w.txt'\n")),
    );
    sandbox.write("w.txt", utf16("word\tcount\nad\t1\nbé\t2\n"));
    assert_eq!(sandbox.run("run c.toml", utf16("23\n")).ok(), "bé\n");
}

#[test]
fn a_run_says_once_how_many_words_cannot_be_typed() {
    let config = format!("{KEYPAD}[dictionary]\nwords = 'w.txt'");
    let sandbox = Sandbox::with(&[
        ("c.toml", &config),
        ("w.txt", "ad\nzoo\nb2\n"),
        ("a", "23"),
        ("b", "23"),
    ]);
    let ran = sandbox.run("run c.toml a b", "");
    assert_eq!(
        (
            ran.err.lines().count(),
            ran.err.contains("can't type 2 words")
        ),
        (1, true),
        "{ran:?}"
    );
    assert!(
        sandbox
            .run("check c.toml", "")
            .ok()
            .ends_with("  zoo\n  b2\n")
    );
}
