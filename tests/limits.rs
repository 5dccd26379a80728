//! Hostile sizes end in a result or a clear refusal, within 2 GB of address space.
#![cfg(target_os = "linux")]

use crate::common::{Ran, Sandbox};

fn run(grammar: &str, input: &str) -> Ran {
    let config = "kind = 'minifier'\ngrammar = 'g.pest'\nreserved = ['/', '*', 'a', 'b']\nrules.tokens = ['token']";
    let grammar = format!("{grammar}\nWHITESPACE = {{ \" \" | NEWLINE }}");
    Sandbox::with(&[("c.toml", config), ("g.pest", &grammar), ("in", input)])
        .shell("ulimit -v 2000000; textmill run c.toml in")
}

fn bundled(name: &str, input: &str) -> Ran {
    Sandbox::with(&[("in", input)]).shell(&format!("ulimit -v 2000000; textmill run {name} in"))
}

#[test]
fn comment_openers_that_never_close() {
    let openers = "/* ".repeat(1_000_000);
    run(r#"token = { "/*" ~ (!"*/" ~ ANY)* ~ "*/" }"#, &openers)
        .refuses(1, &["in:1:", "never closes"]);
    bundled("javascript", &openers).refuses(1, &["in:1:1", "unterminated comment"]);
}

#[test]
fn comments_nest_hundreds_deep_but_not_a_million() {
    let nested = |depth| format!("{}{};", "/* ".repeat(depth), "*/ ".repeat(depth));
    assert_eq!(bundled("wgsl", &nested(400)).ok(), ";\n");
    bundled("wgsl", &nested(1_000_000)).refuses(1, &["in:1:1", "nests past the limit"]);
}

#[test]
fn brackets_nest_a_million_deep_and_no_deeper() {
    bundled("javascript --set syntax=false", &"(".repeat(3_000_000))
        .refuses(1, &["limit of 1000000"]);
    let nested = format!("{}{}\n", "[".repeat(1_000_000), "]".repeat(1_000_000));
    assert!(bundled("javascript", &nested).ok() == nested);
}

/// Each of these would take minutes if it were quadratic.
#[test]
fn runs_of_comments_and_of_doubts() {
    assert_eq!(
        bundled("javascript", &format!("a{}", "/**/".repeat(400_000))).ok(),
        "a\n"
    );
    let nested = "[".repeat(400_000) + &"]".repeat(400_000);
    assert!(
        bundled(
            "javascript",
            &(nested.clone() + &";a++ / 2\n".repeat(400_000))
        )
        .ok()
            == nested + &";a++/2".repeat(400_000) + "\n"
    );
}

#[test]
fn a_grammar_that_backtracks_exponentially() {
    run(
        r#"token = { "a" ~ token ~ "x" | "a" ~ "a"? ~ token ~ "y" | "z" }"#,
        &"a".repeat(100),
    )
    .refuses(1, &["backtracks"]);
    let doubling: String = (0..40)
        .map(|n| format!("r{n} = {{ r{0} ~ \"x\" | \"y\"? ~ r{0} }}\n", n + 1))
        .collect();
    run(
        &format!("token = {{ r0 }}\n{doubling}r40 = {{ \"a\" }}"),
        "a",
    )
    .refuses(2, &["g.pest:1:1", "limit"]);
}

#[test]
fn a_grammar_whose_automaton_explodes_still_runs() {
    let grammar = r#"token = { (!("a" ~ ("a" | "b"){24} ~ "c") ~ ("a" | "b"))* ~ "a" ~ ("a" | "b"){24} ~ "c" }"#;
    let token = format!("{}c", "ba".repeat(20) + "ab" + &"b".repeat(23));
    assert_eq!(
        run(grammar, &format!(" {token} {token}")).ok(),
        format!("{token}{token}\n")
    );
}

#[test]
fn grammars_past_the_limits() {
    for body in [
        "\"a\"{0,3000}".into(),
        "(\"a\"{1,100}){1,100}".into(),
        "\"a\"{99999999999999999999999}".into(),
        format!("{}\"a\"{}", "(".repeat(100), ")".repeat(100)),
        format!("\"a\"{}", "+".repeat(99)),
    ] {
        run(&format!("token = {{ {body} }}"), "a").refuses(2, &["g.pest:1:", "limit"]);
    }
    run(&format!("token = {{ {} }}", "(".repeat(200_000)), "a").refuses(2, &["g.pest:1:"]);
    run(&" ".repeat(2 << 20), "a").refuses(2, &["limit of 1 MiB"]);
}

#[test]
fn pop_on_an_empty_stack() {
    run(r#"token = { "x" ~ POP }"#, "a xa").refuses(1, &["in:1:3", "stack is empty"]);
}

#[test]
fn an_error_at_the_end_of_a_long_line_shows_a_short_excerpt() {
    for (name, unit) in [("javascript", "1,"), ("phone", "2 ")] {
        let ran = bundled(name, &(unit.repeat(500_000) + "\u{7}"));
        assert!(ran.err.len() < 250, "{}", ran.err);
        ran.refuses(1, &["in:1:1000001"]);
    }
}

#[test]
fn an_input_past_the_limit_is_refused_unread() {
    let sandbox = Sandbox::with(&[]);
    std::fs::File::create(sandbox.path("in"))
        .unwrap()
        .set_len(3 << 30)
        .unwrap();
    sandbox
        .run("run json in", "")
        .refuses(1, &["limit of 512 MiB"]);
}

#[test]
fn an_input_that_memory_cannot_hold_is_an_error() {
    let sandbox = Sandbox::with(&[]);
    std::fs::File::create(sandbox.path("in"))
        .unwrap()
        .set_len(500 << 20)
        .unwrap();
    sandbox
        .shell("ulimit -v 400000; textmill run json in")
        .refuses(1, &["in: there is not enough memory"]);
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth), "\n"].concat()
}

#[test]
fn a_syntax_takes_deep_nesting_and_long_chains() {
    for (name, text) in [
        ("json", nested("[", "", "]", 1_000_000)),
        ("javascript", nested("(", "a", ")", 100_000)),
        ("javascript", nested("(a,b)=>", "a", "", 100_000)),
        ("javascript", nested("`${", "a", "}`", 100_000)),
        ("javascript", nested("if(a)b;else ", "c", "", 1_000_000)),
        (
            "lua",
            nested("do ", "a()", "end ", 100_000).replace(" \n", "\n"),
        ),
        ("css", nested("a{", "b:c", "}", 100_000)),
    ] {
        assert!(bundled(name, &text).ok() == text, "{}", &text[..40]);
    }
}

#[test]
fn a_syntax_refuses_what_would_take_too_long_or_too_much() {
    bundled("json", &"[".repeat(25_000_000)).refuses(1, &["in:1:", "nests past the limit"]);
    // Only the end of each parenthesis tells whether it holds parameters.
    bundled("javascript", &nested("(a=", "b", ")", 100_000)).refuses(1, &["backtracks too much"]);
    let shallow = nested("(a=", "b", ")", 500);
    assert!(bundled("javascript", &shallow).ok() == shallow);

    let grammar = r#"all = { "a" ~ all ~ "x" | "a" ~ "a"? ~ all ~ "y" | "z" }
                     WHITESPACE = { " " }"#;
    let config = "kind = 'minifier'\ngrammar = 'g.pest'\nsyntax.start = 'all'";
    Sandbox::with(&[("c.toml", config), ("g.pest", grammar)])
        .run("run c.toml", "a ".repeat(100))
        .refuses(1, &["<stdin>:1:", "backtracks too much"]);
}

#[test]
fn a_message_of_words_and_marks_with_no_space_takes_little_memory() {
    let sandbox = Sandbox::with(&[("in", &"21".repeat(1_500_000))]);
    let ran =
        sandbox.shell("ulimit -v 200000; textmill run phone in --set dictionary.ranking=frequency");
    assert_eq!(ran.ok().len(), 3_000_001);
}

#[test]
fn a_grammar_that_pest_would_recurse_too_deep_on() {
    run(&format!("token = {{ {}", "(".repeat(100_000)), "")
        .refuses(2, &["g.pest:1:75", "parentheses nest"]);
    run(&"/*".repeat(100_000), "").refuses(2, &["comments nest"]);
    run(&format!(r#"token = {{ "{}" }}"#, r"\t".repeat(100_000)), "").refuses(2, &["escapes"]);
    run(&format!("/*{} */", " a/*.x".repeat(30)), "").refuses(2, &["never closed"]);
    run(&format!("/* a/*/ token = {{ {}", "(".repeat(100_000)), "")
        .refuses(2, &["parentheses nest"]);
    assert_eq!(run(r#"/* a/*/ token = { "x" }"#, "x").ok(), "x\n");
    let unclosed = "(".repeat(100);
    let harmless =
        format!("// {unclosed}\n/* {unclosed} */ token = {{ \"\\\"{unclosed}\" | '('..'(' }}");
    assert_eq!(run(&harmless, "( (").ok(), "((\n");

    let tail = r#" ~ "x""#.repeat(1_500);
    let chain: String = (0..48)
        .map(|n| format!("r{n} = {{ r{}{tail} }}\n", n + 1))
        .collect();
    run(&format!("token = {{ r0 }}\n{chain}r48 = {{ \"z\" }}"), "")
        .refuses(2, &["limit of 10000 terms"]);
}

#[test]
fn a_loop_that_only_the_stack_makes_endless() {
    run(r#"token = @{ "x" ~ POP_ALL ~ PEEK_ALL* }"#, "x").refuses(1, &["in:1:1"]);
}

#[test]
fn a_lack_of_memory_is_a_failure_and_no_crash() {
    let sandbox = Sandbox::with(&[("a.js", &"a;".repeat(10_000_000)), ("out.js", "old")]);
    for options in ["--mangle", "--source-map"] {
        let ran = sandbox.shell(&format!(
            "ulimit -v 120000; textmill run javascript a.js -o out.js {options}"
        ));
        ran.refuses(1, &["not enough memory"]);
        assert_eq!(sandbox.read("out.js"), "old");
    }
}

#[test]
fn a_large_result_is_not_held_whole_and_a_late_mistake_leaves_nothing() {
    let json = format!("[{}0]\n", format!("{:?},", "x".repeat(97)).repeat(800_000));
    let sandbox = Sandbox::with(&[("a.json", &json), ("cut.json", &json[..2_000_000])]);
    sandbox
        .shell("ulimit -v 150000; textmill run json a.json -o out/a.json -j1")
        .ok();
    assert!(sandbox.read("out/a.json") == json);
    assert!(sandbox.shell("textmill run json a.json").ok() == json);
    sandbox
        .shell("textmill run json cut.json -o out/a.json")
        .refuses(1, &["cut.json:1:"]);
    assert_eq!(sandbox.shell("ls -A out").ok(), "a.json\n");
    assert!(sandbox.read("out/a.json") == json);
}
