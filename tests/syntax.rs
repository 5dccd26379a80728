//! `[syntax]`, in the bundled languages and in one's own.

use crate::common::{Sandbox, engine, gives, refuses};
use textmill::check::Referee;
use textmill::{Config, Engine, Minifier, Names};

#[test]
fn json_loses_trailing_commas_and_refuses_what_is_cut() {
    let json = engine("json", &[]);
    gives(
        &json,
        &[
            ("[ 1, { \"a\": 2, /* c */ }, ]", "[1,{\"a\":2}]"),
            ("", ""),
            ("1 /*\n*/ 2", "1\n2"),
        ],
    );
    refuses(
        &json,
        &[
            (
                "{\"a\": [1,\n\n",
                "1:10",
                "expected value or `]`, found the end of the file",
            ),
            (
                "{\"a\":1,\n{\"b\":2}",
                "2:1",
                "expected string or `}`, found `{`",
            ),
            ("{\"a\" 1}", "1:6", "expected `:`, found `1`"),
            ("[,]", "1:2", "found `,`"),
            ("1 2", "1:3", "a line break"),
        ],
    );
}

#[test]
fn an_error_far_into_a_text_is_explained_as_one_near_its_start() {
    let lines = "{ \"a\": [ 1, 2 ] },\n".repeat(20_000);
    refuses(
        &engine("json", &[]),
        &[(
            &format!("[{lines}{{ \"a\" ]"),
            "20001:7",
            "expected `:`, found `]`",
        )],
    );
}

#[test]
fn javascript_keeps_only_the_line_breaks_that_the_parse_needs() {
    gives(
        &engine("javascript", &[]),
        &[
            ("a\n(b)\n[c]\n`d`\n/ e\n+ f", "a(b)[c]`d`/e+f"),
            (
                "a++\n(b)\nlet c\n[d] = e\nf = () => {}\n(g)",
                "a++\n(b)\nlet c\n[d]=e\nf=()=>{}\n(g)",
            ),
            (
                "if (a)\nb\nelse\nc\ndo {} while (d)\ne",
                "if(a)b\nelse c\ndo{}while(d)e",
            ),
            (
                "a: for (;;) { break\na; continue a\n}",
                "a:for(;;){break\na;continue a}",
            ),
            (
                "async\nfunction f() {}\nasync\nx => x",
                "async\nfunction f(){}async\nx=>x",
            ),
            (
                "function* g() { yield\na; yield *\nb }",
                "function*g(){yield\na;yield*b}",
            ),
            (
                "{ a; ; } { if (b) ; } { c; /*! d */ }",
                "{a;;}{if(b);}{c/*! d */}",
            ),
            (&"a\n/ b\n".repeat(40), "a/b\n".repeat(40).trim_end()),
        ],
    );
}

#[test]
fn javascript_knows_where_yield_and_await_are_operators() {
    gives(
        &engine("javascript", &[]),
        &[
            (
                "function* f() { yield / a /g }",
                "function*f(){yield/ a /g}",
            ),
            (
                "function* f() { () => { yield / a / g } }",
                "function*f(){()=>{yield/a/g}}",
            ),
            ("async () => await / a /g", "async()=>await/ a /g"),
            ("function f() { await / a / g }", "function f(){await/a/g}"),
        ],
    );
}

#[test]
fn other_languages_are_refused_by_name() {
    let typescript = [
        "type A = B",
        "export interface A {}",
        "const enum A {}",
        "declare const a",
        "let a: B",
        "(a?: B) => a",
        "function f<T>() {}",
        "function f(): T {}",
        "a as B",
        "a!.b",
        "import type { A } from 'a'",
        "import { type A } from 'a'",
        "class A { private b }",
        "class A { b: C }",
        "class A implements B {}",
    ];
    for (name, sources, cause) in [
        ("javascript", &typescript[..], "TypeScript"),
        ("javascript", &["f(<a/>)", "{}\n<b>c</b>"], "JSX"),
        (
            "lua",
            &[
                "local a: number",
                "function f(a: T) end",
                "type A = B",
                "export type A = B",
            ],
            "Luau",
        ),
        ("css", &["// a\nb { c: d }"], "Sass"),
    ] {
        let engine = engine(name, &[]);
        for source in sources {
            assert!(
                engine.run(source).unwrap_err().message().contains(cause),
                "{source}"
            );
        }
    }
    gives(
        &engine("javascript", &[]),
        &[(
            "type\nA\nas\n!b; module in c",
            "type\nA\nas\n!b;module in c",
        )],
    );
}

#[test]
fn lua_takes_every_version() {
    gives(
        &engine("lua", &[]),
        &[
            (
                "goto = 1 goto a ::a:: const = global",
                "goto=1 goto a::a::const=global",
            ),
            ("if a == 1then b = 1or 2 end", "if a==1then b=1or 2 end"),
            (
                "global <const> * function f( ... rest ) end",
                "global<const>*function f(...rest)end",
            ),
            (
                "const a = 1_000 a += b ?. c ?? ! d",
                "const a=1_000 a+=b?.c??!d",
            ),
            (
                "f( | a | -> a ? b : c( d ), x -> x != 1 )",
                "f(|a|->a?b:c(d),x->x!=1)",
            ),
            ("while a do continue end", "while a do continue end"),
        ],
    );
    refuses(
        &engine("lua", &[]),
        &[
            ("a.b", "1:4", "`=`"),
            ("f() = 1", "1:5", "found `=`"),
            ("return 1 a()", "1:10", "found `a`"),
        ],
    );
}

#[test]
fn wgsl_tells_a_template_from_a_comparison() {
    gives(
        &engine("wgsl", &[]),
        &[
            (
                "let a = array<vec2<f32>, 2>( b < c, d > e );",
                "let a=array<vec2<f32>,2>(b<c,d>e);",
            ),
            ("var a: b<c<d>>= e >> 1;", "var a:b<c<d>>=e>>1;"),
            ("var a: b<c<d> > = e;", "var a:b<c<d> > =e;"),
        ],
    );
}

const GRAMMAR: &str = r#"
name    = @{ ASCII_ALPHA+ }
path    = @{ "<" ~ (!">" ~ ANY)+ ~ ">" }
WHITESPACE = { (" " | NEWLINE)+ }
COMMENT = { "/*" ~ (!"*/" ~ ANY)* ~ "*/" }

file    = { SOI ~ line* ~ EOI }
line    = { (include | define | goto | name ~ "<" ~ name) ~ (stop | NEWLINE) }
include = { "include" ~ path }
define  = { "define" ~ name ~ (!" " ~ "(" ~ name ~ ")")? ~ "(" ~ name ~ ")" }
goto    = { "goto" }
stop    = { ";" ~ NEWLINE }
"#;

const CONFIG: &str = "kind = 'minifier'\ngrammar = 'g.pest'\nrules.tokens = ['name']\n\
    [syntax]\nstart = 'file'\nguided = ['path']\ninvalid = { goto = 'no jumps' }\n";

fn own(more: &str) -> textmill::Result<Engine> {
    Sandbox::with(&[("g.pest", GRAMMAR)]).engine(&format!("{CONFIG}{more}"))
}

#[test]
fn a_syntax_of_ones_own_guides_the_lexer_and_keeps_what_it_asked_of_gaps() {
    let engine = own("").unwrap();
    gives(
        &engine,
        &[
            ("include <a  b>\na < b\n\nc < d", "include<a  b>\na<b\nc<d"),
            (
                "define f (a)\ndefine g/**/( a ) ( b )",
                "define f (a)\ndefine g(a)(b)",
            ),
        ],
    );
    refuses(
        &engine,
        &[
            ("a < b\n  goto", "2:3", "no jumps"),
            ("a < b c", "1:7", "expected `;` or a line break, found `c`"),
        ],
    );
}

#[test]
fn renaming_spares_the_words_that_the_syntax_asks_for() {
    gives(
        &own("[rename]\nrule = 'name'").unwrap(),
        &[("define one (two)", "define a (b)")],
    );
}

#[test]
fn mistakes_in_a_syntax_are_refused_with_their_place() {
    let refusal = |config: &str, rules: &str| {
        let config =
            format!("kind = 'minifier'\ngrammar = 'g.pest'\nrules.tokens = ['name']\n{config}");
        let sandbox = Sandbox::with(&[("g.pest", &format!("{rules}{GRAMMAR}"))]);
        sandbox.engine(&config).unwrap_err().to_string()
    };
    for (config, rules, message) in [
        (
            "syntax.start = 'fil'",
            "",
            "toml:4:8: the grammar has no syntax rule `fil`; did you mean `file`?",
        ),
        (
            "syntax.start = 'file'",
            "",
            "g.pest:3:1: syntax rule `path` is atomic",
        ),
        (
            "syntax = { start = 'stop', drop = ['stpo'] }",
            "",
            "toml:4:36: the syntax uses no rule `stpo`",
        ),
        (
            "syntax.start = 'a'",
            "a = { 'a'..'z' }",
            "g.pest:1:1: syntax rule `a` matches characters",
        ),
        (
            "syntax.start = 'a'",
            "a = { NEWLINE* }",
            "repeats something that may take no token",
        ),
        (
            "syntax.start = 'a'",
            "a = { NEWLINE ~ a }",
            "can call itself",
        ),
        (
            "syntax.start = 'a'",
            "a = { PUSH(name) }",
            "may use the stack only",
        ),
        (
            "syntax.start = 'a'",
            "a = { COMMENT }",
            "skipped or invalid",
        ),
    ] {
        let error = refusal(config, rules);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_child_can_turn_the_syntax_off_and_add_to_a_list() {
    let sandbox = Sandbox::with(&[("old.pest", include_str!("stored/my-lua.pest"))]);
    let dialect = "extends = 'lua'\nappend.reserved = ['$', '^=']\n";
    refuses(
        &sandbox.engine(dialect).unwrap(),
        &[("a ^= $ b", "1:3", "found `^=`")],
    );
    for more in ["syntax = false", "grammar = 'old.pest'"] {
        gives(
            &sandbox.engine(&format!("{dialect}{more}")).unwrap(),
            &[("a ^= $ b ^ = c", "a^=$b^ =c")],
        );
    }
    let refusal = |keys| {
        sandbox
            .engine(&format!("extends = 'lua'\n{keys}"))
            .unwrap_err()
            .to_string()
    };
    assert!(refusal("append.reserved = '$'").contains("2:8: each key in `[append]`"));
    assert!(refusal("append.rules.tokens = ['nmae']").contains("toml:2:14: rule `nmae`"));

    sandbox.write("names.txt", "Zbig");
    let phone = sandbox
        .engine("extends = 'phone'\nappend.dictionary.words = ['names.txt']")
        .unwrap();
    assert_eq!(phone.run("43556 9244").unwrap(), "hello Zbig\n");
}

/// A minifier that gives one output, whatever the source.
struct Always(&'static str);

impl Minifier for Always {
    fn minify(&self, _: &str, _: &[&str], _: &mut Names, out: &mut String) -> textmill::Result<()> {
        out.push_str(self.0);
        Ok(())
    }
}

#[test]
fn the_referee_rejects_a_wrong_output() {
    for (name, source, output, cause) in [
        (
            "javascript",
            "function f() { return\n1 }",
            "function f(){return 1}",
            "parses the output differently",
        ),
        ("javascript", "a\nb", "a b", "can't parse the output"),
        ("javascript", "a + +b", "a++b", "does not find `+`"),
        ("javascript", "{ ; }", "{}", "does not find `;`"),
        ("json", "[1]", "[1]2", "at the end of the output"),
        (
            "css",
            "a :hover {}",
            "a:hover{}",
            "parses the output differently",
        ),
    ] {
        let config = Config::load(name).unwrap();
        let referee = Referee::new(&config).unwrap();
        assert!(
            referee
                .confirm(&Engine::new(&config).unwrap(), source)
                .is_ok()
        );
        let wrong = Engine::with_minifier(&config, Always(output)).unwrap();
        let error = referee.confirm(&wrong, source).unwrap_err();
        assert!(error.message().contains(cause), "{source:?}: {error}");
    }
}

#[test]
fn tokens_shows_guided_tokens_and_the_tree() {
    let sandbox = Sandbox::with(&[]);
    assert!(
        sandbox
            .run("tokens javascript", "a / /b/")
            .ok()
            .ends_with("1:5      regex            /b/\n")
    );
    let tree = "         document\n           value\n             array\n1:1            `[`\n1:3            `]`\n";
    assert_eq!(sandbox.run("tokens json --tree", "[ ] // c").ok(), tree);
    sandbox
        .run("tokens json --tree --set syntax=false", "1")
        .refuses(2, &["`[syntax]`"]);
}

#[test]
fn listed_line_breaks_stay_and_so_does_the_syntax() {
    let lua = engine("lua", &["line_breaks.after=['ANY']"]);
    gives(&lua, &[("a = 1\nb = 2", "a=1\nb=2")]);
    refuses(&lua, &[("a = ", "1:4", "the end of the file")]);
    gives(
        &engine("javascript", &["append.line_breaks.after=[';']"]),
        &[("{ a;\nb; }", "{a;\nb}")],
    );
    gives(
        &own("[line_breaks]\nafter = ['<']").unwrap(),
        &[("a <\nb\nc\n< d", "a<\nb\nc<d")],
    );
}

#[test]
fn a_syntax_of_ones_own_stays_with_another_grammar() {
    let grammar = "name = { ASCII_ALPHA+ }\nWHITESPACE = { \" \" }\nfile = { name ~ \";\" }";
    let files = textmill::MemoryFiles::default()
        .with(
            "a.toml",
            "kind = 'minifier'\ngrammar = 'a.pest'\nrules.tokens = ['name']\nsyntax.start = 'file'",
        )
        .with("b.toml", "extends = 'a.toml'\ngrammar = 'b.pest'")
        .with("b.pest", grammar);
    let config = textmill::Config::load_from(files, "b.toml", &[]).unwrap();
    assert_eq!(
        textmill::Engine::new(&config).unwrap().run("a ;").unwrap(),
        "a;\n"
    );
}

#[test]
fn the_tokens_before_a_mistake_are_given() {
    let config = textmill::Config::load("lua").unwrap();
    let lexer = textmill::Lexer::new(config.minifier().unwrap()).unwrap();
    let texts: Vec<_> = lexer
        .tokens("f(1 + ) g()")
        .map(|token| token.map_or("?", |token| token.text))
        .collect();
    assert_eq!(texts, ["f", "(", "1", "+", "?"]);
}

fn language(grammar: &str, keys: &str) -> Config {
    let files = textmill::MemoryFiles::default()
        .with(
            "g.toml",
            format!("kind = 'minifier'\ngrammar = 'g.pest'\nsyntax.start = 'file'\n{keys}"),
        )
        .with("g.pest", grammar);
    Config::load_from(files, "g.toml", &[]).unwrap()
}

/// Asserts each output, for a short text and a padded one, and that the referee confirms it.
#[track_caller]
fn gives_confirmed(config: &Config, cases: &[(&str, &str)]) {
    let engine = Engine::new(config).unwrap();
    gives(&engine, cases);
    for (input, output) in cases {
        gives(&engine, &[(&format!("{input}{:300}", ""), output)]);
        Referee::new(config)
            .unwrap()
            .confirm(&engine, input)
            .unwrap();
    }
}

#[test]
fn an_earlier_gap_stays_if_a_later_one_must_be_closed() {
    let grammar = r#"
        WHITESPACE = { " " | NEWLINE }
        file = { (">" | !" " ~ ":" | ">>:")* }
    "#;
    gives_confirmed(&language(grammar, ""), &[("> >: > > >", "> >:>>>")]);
}

#[track_caller]
fn referee_rejects(config: &Config, source: &str, output: &'static str) {
    let wrong = Engine::with_minifier(config, Always(output)).unwrap();
    assert!(
        Referee::new(config)
            .unwrap()
            .confirm(&wrong, source)
            .is_err()
    );
}

#[test]
fn soi_matches_only_before_the_first_token() {
    let grammar = r##"
        name = { ASCII_ALPHA+ }
        WHITESPACE = { " " | NEWLINE }
        COMMENT = { "%" }
        file = { (name | (SOI | NEWLINE) ~ "#")* }
    "##;
    let config = language(grammar, "rules.tokens = ['name']");
    gives_confirmed(&config, &[("a\n# b", "a\n#b"), ("\n% # a\n#", "#a\n#")]);
    refuses(&Engine::new(&config).unwrap(), &[("a # b", "1:3", "`#`")]);
    referee_rejects(&config, "a\n# b", "a#b");
}

#[test]
fn a_space_is_seen_whatever_rule_skips_it() {
    for skipped in [
        r#"" " | NEWLINE"#,
        r#"" " | NEWLINE | ",""#,
        r#"("," | " " | NEWLINE)+"#,
    ] {
        let grammar = format!(
            r#"word = {{ (!(" " | NEWLINE | "+" | ",") ~ ANY)+ }}
            WHITESPACE = {{ {skipped} }}
            space = {{ " " }}
            file = {{ ("+" ~ space? ~ word)* }}"#
        );
        let config = language(&grammar, "syntax.guided = ['word']");
        gives_confirmed(&config, &[("+   x +y", "+ x+y")]);
        referee_rejects(&config, "+ x", "+x");
    }
}

#[test]
fn a_long_choice_keeps_its_order() {
    let names = Vec::from_iter((0..990).map(|number| format!("r{number}")));
    let mut grammar = format!(
        "name = {{ ASCII_ALPHANUMERIC+ }}\nWHITESPACE = {{ \" \" | NEWLINE }}\n\
         file = {{ item* }}\nitem = {{ {} | name ~ \"!\" }}\n",
        names.join(" | ")
    );
    grammar.extend(
        names
            .iter()
            .map(|name| format!("{name} = {{ \"{name}\" }}\n")),
    );
    let engine = Engine::new(&language(&grammar, "rules.tokens = ['name']")).unwrap();
    gives(&engine, &[("r0  r48  r989  r990 !", "r0 r48 r989 r990!")]);
    refuses(&engine, &[("r989 !", "1:6", "found `!`")]);
}

#[test]
fn the_referee_judges_mangled_names() {
    let config = Config::load_with("javascript", &["mangle=true"]).unwrap();
    let referee = Referee::new(&config).unwrap();
    let source = "var top; (one, two) => { use({ one }, two, top) }";
    let confirm = |output| {
        referee.confirm(
            &Engine::with_minifier(&config, Always(output)).unwrap(),
            source,
        )
    };
    confirm("var top;(a,b)=>{use({one:a},b,top)}").unwrap();
    confirm("var top;(one,b)=>{use({one},b,top)}").unwrap();
    for (output, cause) in [
        ("var top;(a,b)=>{use({one:b},a,top)}", "another variable"),
        (
            "var top;(a,use)=>{use({one:a},use,top)}",
            "another variable",
        ),
        ("var c;(a,b)=>{use({one:a},b,c)}", "another variable"),
        ("var top;(a,a)=>{use({one:a},a,top)}", "another variable"),
        ("var top;(a,b)=>{use({a},b,top)}", "does not find `one`"),
    ] {
        let error = confirm(output).unwrap_err();
        assert!(error.message().contains(cause), "{output}: {error}");
    }
}

#[test]
fn an_earlier_gap_can_stay_at_any_place_in_a_long_text() {
    let grammar = r#"
        WHITESPACE = { " " | NEWLINE }
        file = { ("a" | ">" | !" " ~ ":" | ">>:")* }
    "#;
    let engine = Engine::new(&language(grammar, "")).unwrap();
    gives(
        &engine,
        &[(&"a > >:".repeat(60_000), &"a> >:".repeat(60_000))],
    );
    gives(
        &engine,
        &[(&"aa > >:".repeat(60_000), &"aa> >:".repeat(60_000))],
    );
}

#[test]
fn padding_does_not_change_what_a_failed_lookahead_keeps() {
    let grammar = r#"
        name = { ASCII_ALPHA }
        WHITESPACE = { " " | NEWLINE }
        file = { (&("a" ~ ANY{5} ~ "b" | NEWLINE ~ "b") ~ ANY | ANY)* }
    "#;
    let config = language(grammar, "rules.tokens = ['name']");
    gives_confirmed(&config, &[("c\na c c c c c c", "c\nacccccc")]);
}

#[test]
fn dropped_rule_keeps_the_whitespace_that_the_syntax_tested() {
    let grammar = r#"name = { ASCII_ALPHA+ }
        WHITESPACE = { (" " | NEWLINE)+ }
        program = { (note | name ~ NEWLINE | "+" ~ " ")* }
        note = { "[" ~ "]" }"#;
    let sandbox = crate::common::Sandbox::with(&[("g.pest", grammar)]);
    let config = "kind = 'minifier'\ngrammar = 'g.pest'\nrules.tokens = ['name']\n\
                  syntax = { start = 'program', drop = ['note'] }";
    crate::common::gives(
        &sandbox.engine(config).unwrap(),
        &[
            ("a\n[]\nb\n", "a\nb"),
            ("a\n[][] b", "a\nb"),
            ("+ []b", "+ b"),
        ],
    );
}
