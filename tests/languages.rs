//! The bundled languages, and the general features that they use.

use crate::common::{Sandbox, engine, gives, refuses};
use textmill::{Config, Engine, Names};

#[test]
fn json_keeps_values_as_written_and_records_on_their_lines() {
    let json = engine("json", &[]);
    gives(
        &json,
        &[
            ("[ 1.0 , -0e-0 ]", "[1.0,-0e-0]"),
            ("1\n 2\ntrue\nfalse", "1\n2\ntrue\nfalse"),
            ("{}\r\n\r\n[]", "{}\n[]"),
            ("/*! x */ 1", "1"),
        ],
    );
    refuses(
        &json,
        &[
            ("[\"a]", "1:2", "unterminated string"),
            ("\"\\q\"", "1:1", "malformed string"),
            ("[01]", "1:2", "malformed number"),
            ("1 /* x", "1:3", "unterminated comment"),
            ("{a: 1}", "1:2", "double quotes"),
        ],
    );
}

#[test]
fn graphql_keeps_a_number_off_names_and_dots() {
    let graphql = engine("graphql", &["syntax=false"]);
    gives(
        &graphql,
        &[
            ("[1, e, 2, ...a, 0, 1]", "[1 e 2 ...a 0 1]"),
            ("\"\" \"a\" \"b\"", "\"\" \"a\"\"b\""),
        ],
    );
    refuses(
        &graphql,
        &[
            ("{ a(b: 1c) }", "1:8", "malformed number"),
            ("\"\"\" a", "1:1", "unterminated block string"),
        ],
    );
}

#[test]
fn lua_reads_numerals_greedily_and_brackets_by_level() {
    let lua = engine("lua", &["syntax=false"]);
    gives(
        &lua,
        &[
            ("a = 1 .. 2 .. b", "a=1 ..2 ..b"),
            ("a = 0xe + 1e1 - 1", "a=0xe+1e1-1"),
            ("a = b .. .5", "a=b.. .5"),
            ("a = 1LL or 2i", "a=1LL or 2i"),
            ("a[ [=[]]]=] ] = 1 --[=[ ]] ]=] b", "a[ [=[]]]=]]=1 b"),
            ("--[ note\na()", "a()"),
            ("if a == 1then b = 1 end", "if a==1then b=1 end"),
            ("#!lua\r\na()", "#!lua\na()"),
            ("\n#t", " #t"),
        ],
    );
    refuses(
        &lua,
        &[
            ("a = 3x", "1:5", "malformed number"),
            ("a = [==[ ]=]", "1:5", "unterminated long string"),
            ("a = 'b\n'", "1:5", "unterminated string"),
        ],
    );
}

#[test]
fn wgsl_nests_comments_and_keeps_template_ends_apart() {
    let wgsl = engine("wgsl", &["syntax=false"]);
    gives(
        &wgsl,
        &[
            (
                "var a: b<c> = д / * e; // x\u{2028}f",
                "var a:b<c> =д/ *e;f",
            ),
            ("// @license\u{C}a\nb", "// @license\na b"),
        ],
    );
    refuses(
        &wgsl,
        &[
            ("/* /* */", "1:1", "unterminated comment"),
            ("#import a", "1:1", "preprocessor"),
        ],
    );
}

#[test]
fn javascript_tells_a_regex_from_a_division() {
    gives(
        &engine("javascript", &[]),
        &[
            (
                "for await (a of b) / c /.exec(d)",
                "for await(a of b)/ c /.exec(d)",
            ),
            ("a.if (b) / c / d", "a.if(b)/c/d"),
            ("a?.typeof / b / c", "a?.typeof/b/c"),
            ("x = a < /b>/g.c", "x=a</b>/g.c"),
            ("x = typeof / a /", "x=typeof/ a /"),
            ("x = a[0] / 2 / `b` / 3", "x=a[0]/2/`b`/3"),
            ("x = a /= 2; y = /= b/", "x=a/=2;y=/= b/"),
        ],
    );
}

#[test]
fn javascript_with_no_syntax_keeps_ambiguous_text_as_it_is() {
    gives(
        &engine("javascript", &["syntax=false"]),
        &[
            ("{ } / a /g.exec( b ) ;", "{}/ a /g.exec( b);"),
            ("x = i++ / a / b ;", "x=i++/ a / b;"),
            ("let a\n/ b /.exec( c )", "let a\n/ b /.exec( c)"),
            ("a = 1 <!-- b  c\nd = 2", "a=1<!-- b  c\nd=2"),
            ("a = 1\n--> b  c\nd = 2", "a=1\n--> b  c\nd=2"),
            // Read as a regex, this would never end, so it is a division.
            ("x = i++ / 2 ;", "x=i++/2;"),
            ("while (a --> 0) b < ! --c", "while(a-->0)b<! --c"),
        ],
    );
}

#[test]
fn javascript_keeps_the_line_breaks_that_can_matter() {
    gives(
        &engine("javascript", &[]),
        &[
            ("return\u{2028}a", "return\na"),
            ("a /*\u{2029}*/ ++b", "a\n++b"),
            ("a =\n b\n .c,\n d", "a=b.c,d"),
            ("a\n/*! x */\nb", "a/*! x */\nb"),
            ("a /*! x\n*/ b", "a/*! x\n*/b"),
            ("`${\na\n}`", "`${a}`"),
        ],
    );
}

#[test]
fn javascript_with_no_syntax_refuses_what_is_not_javascript() {
    refuses(
        &engine("javascript", &["syntax=false"]),
        &[
            ("x = <b>a  b</b>", "1:5", "JSX"),
            ("{}\n<b>a  b</b>", "2:8", "JSX"),
            ("yield <p>a <b>c</b></p>", "1:16", "JSX"),
            ("{}\n<br />", "2:5", "JSX"),
            ("x = /a\n/", "1:5", "unterminated regular expression"),
            ("x = `a ${b} c", "1:11", "unterminated template"),
            ("f(a]", "1:4", "does not close the bracket at 1:2"),
            ("f(a", "1:2", "never closed"),
            ("x = 3in y", "1:5", "malformed number"),
            ("f(a ? b : c, (d: T) => d)", "1:16", "TypeScript"),
            ("interface A {}", "1:1", "TypeScript"),
        ],
    );
}

#[test]
fn licence_comments_stay_unless_the_config_says_otherwise() {
    let source = "-- SPDX-License-Identifier: MIT\n-- keep\na = 1 --[[ @preserve ]] b = 2";
    gives(
        &engine("lua", &[]),
        &[(
            source,
            "-- SPDX-License-Identifier: MIT\na=1--[[ @preserve ]]b=2",
        )],
    );
    gives(
        &engine("lua", &["keep_comments=keep"]),
        &[(source, "-- keep\na=1 b=2")],
    );
    gives(&engine("lua", &["keep_comments="]), &[(source, "a=1 b=2")]);
}

#[test]
fn keep_lines_keeps_every_token_on_its_line() {
    gives(
        &engine("lua", &["keep_lines=true"]),
        &[(
            "\n a = 1 -- x\r\n\r\n --[[\n]] b = [[\n]] c ()",
            "\na=1\n\n\nb=[[\n]]c()",
        )],
    );
}

const GRAMMAR: &str = r#"
word = { ASCII_ALPHA+ }
call = { ASCII_ALPHA+ ~ &"(" }
WHITESPACE = { " " | NEWLINE }
COMMENT = { "/*" ~ (!"*/" ~ ANY)* ~ "*/" }
"#;

fn language(keys: &str) -> Engine {
    Sandbox::with(&[("g.pest", GRAMMAR)])
        .engine(&format!("kind = 'minifier'\ngrammar = 'g.pest'\n{keys}"))
        .unwrap()
}

#[test]
fn a_space_goes_as_late_as_it_can() {
    gives(
        &language("reserved = ['<', '=', '<<=', '/', '*']\nrules.tokens = ['word']"),
        &[("< < = <", "<< =<"), ("a / * b", "a/ *b")],
    );
}

#[test]
fn a_match_that_outlives_a_space_is_stopped_by_more() {
    gives(
        &language("reserved = ['not in']\nrules.tokens = ['word']"),
        &[("not/**/in", "not  in"), ("not in not on", "not innot on")],
    );
}

#[test]
fn lookahead_can_demand_a_join() {
    gives(
        &language("reserved = ['(']\nrules.tokens = ['call', 'word']"),
        &[("f( g (", "f(g (")],
    );
}

#[test]
fn tokens_that_no_spacing_keeps_apart_keep_the_comment_between_them() {
    let sandbox = Sandbox::with(&[(
        "g.pest",
        "pair = { \"a\" ~ \" \"* ~ \"a\" }\nWHITESPACE = { \" \" }\nCOMMENT = { \"#\" }",
    )]);
    let engine = sandbox
        .engine("kind = 'minifier'\ngrammar = 'g.pest'\nreserved = ['a']\nrules.tokens = ['pair']")
        .unwrap();
    gives(&engine, &[("a#a", "a#a")]);
}

#[test]
fn new_names_avoid_reserved_and_kept_words_in_any_case() {
    let keys = "reserved = ['B', '=']\nignore_case = true\nrules.tokens = ['word']\nrename = { rule = 'word', only = '(?i)^x' }";
    gives(&language(keys), &[("xa = A = XA = xb = b", "c=A=c=d=b")]);
}

#[test]
fn text_that_is_read_in_two_ways_is_not_renamed() {
    refuses(
        &engine(
            "javascript",
            &["syntax=false", "rename.rule=name", "rename.only=^_"],
        ),
        &[("a++ / b / c", "1:5", "can't be renamed")],
    );
}

#[test]
fn a_line_break_is_kept_only_between_the_listed_tokens() {
    let keys = "reserved = ['+']\nrules.tokens = ['word']\nline_breaks.after = ['word']";
    gives(&language(keys), &[("a\n\nb +\nc /*\n*/ + d", "a\nb+c\n+d")]);
}

#[test]
fn every_licence_comment_of_terser_and_esbuild_stays() {
    let javascript = engine("javascript", &[]);
    for comment in [
        "//! a\n",
        "/**! a */",
        "/* @LICENCE */",
        "/** @Copyright é */",
        "/*@cc_on a @*/",
        "// @lic\n",
    ] {
        gives(
            &javascript,
            &[(
                &format!("{comment} /* no! @ é */ f( )"),
                &format!("{comment}f()"),
            )],
        );
    }
}

#[test]
fn comments_that_a_tool_reads_always_stay() {
    let header = "// ==UserScript==\n// @name  Pets\n// @grant none\n// ==/UserScript==\n";
    gives(
        &engine("javascript", &["keep_comments="]),
        &[
            ("a = /* @__PURE__ */ f() /*! no */", "a=/* @__PURE__ */f()"),
            (
                "/*#__NO_SIDE_EFFECTS__*/ function f() {}",
                "/*#__NO_SIDE_EFFECTS__*/function f(){}",
            ),
            (
                "import( /* webpackChunkName: 'a' */ /* webpack */ b )",
                "import(/* webpackChunkName: 'a' */b)",
            ),
            (
                &format!("// why\n{header}// @name no\nf( )"),
                &format!("{header}f()"),
            ),
            (
                &format!("f( );\n{header}g( )"),
                &format!("f();\n{header}g()"),
            ),
        ],
    );
    gives(
        &engine("graphql", &["keep_comments="]),
        &[(
            "{ a }\n# import B from 'b.gql'\n# important\n{ b }",
            "{a}\n# import B from 'b.gql'\n{b}",
        )],
    );
}

#[test]
fn a_join_never_ends_an_inline_script() {
    gives(
        &engine("javascript", &[]),
        &[
            ("a < /script>/.b", "a< /script>/.b"),
            ("a << /* c */ /ScRiPt /.b", "a<< /ScRiPt /.b"),
            ("a <\n/script/.b", "a< /script/.b"),
            ("a < /scrip/.b", "a</scrip/.b"),
        ],
    );
}

#[test]
fn renaming_every_word_of_a_real_language_is_refused() {
    for (name, rule) in [
        ("javascript", "name"),
        ("lua", "name"),
        ("wgsl", "name"),
        ("graphql", "name"),
        ("json", "string"),
    ] {
        let config = Config::load_with(name, &[format!("rename.rule={rule}")]).unwrap();
        assert!(
            Engine::new(&config)
                .unwrap_err()
                .message()
                .contains("`rename.only`"),
            "{name}"
        );
    }
}

#[test]
fn names_that_the_caller_gives_are_never_given_again() {
    let renamer = language(
        "reserved = ['+', 'if']\nignore_case = true\nrules.tokens = ['word']\nrename.rule = 'word'",
    );
    let run = |given: &[(&str, &str)]| {
        let mut names = Names::default();
        given
            .iter()
            .for_each(|(word, name)| names.insert(word, name));
        renamer.run_with("total + count", &mut names)
    };
    assert_eq!(run(&[("total", "a")]).unwrap(), "a+b\n");
    assert_eq!(run(&[("count", "A")]).unwrap(), "b+A\n");
    for given in [
        &[("total", "x"), ("count", "X")][..],
        &[("total", "if")],
        &[("total", "a+b")],
        &[("total", "")],
    ] {
        assert!(
            run(given)
                .unwrap_err()
                .to_string()
                .starts_with("1:1: `total` can't be called"),
            "{given:?}"
        );
    }
}

#[test]
fn graphql_takes_the_forms_of_older_schemas() {
    gives(
        &engine("graphql", &[]),
        &[
            (
                "type A implements B, C { d: E }",
                "type A implements B C{d:E}",
            ),
            (
                "type A implements B query C { d e }",
                "type A implements B query C{d e}",
            ),
            ("type A { } enum B { }", "type A{}enum B{}"),
        ],
    );
}

#[test]
fn graphql_refuses_a_definition_that_stops_short() {
    refuses(
        &engine("graphql", &[]),
        &[
            ("schema @a", "1:10", "the end of the file"),
            ("extend type A", "1:8", "adds nothing"),
            ("type A implements B ty", "1:23", "the end of the file"),
        ],
    );
}

#[test]
fn wgsl_takes_any_operand_in_a_template_and_two_minus_signs() {
    gives(
        &engine("wgsl", &[]),
        &[
            (
                "alias A = array<f32, vec2<u32>(1, 2).x>;",
                "alias A=array<f32,vec2<u32>(1,2).x>;",
            ),
            ("const a = b--c - -d;", "const a=b--c- -d;"),
        ],
    );
}

#[test]
fn wgsl_refuses_what_is_no_statement() {
    refuses(
        &engine("wgsl", &[]),
        &[
            ("fn f() { a; }", "1:11", "expected assignment"),
            ("switch a { case 1 2 {} }", "1:19", "found `2`"),
            ("import a::b;", "1:1", "WESL"),
        ],
    );
}

#[test]
fn lua_refuses_a_call_as_a_target_and_a_range_with_no_end() {
    let lua = engine("lua", &[]);
    gives(&lua, &[("a, f().b, (c)[1] = 1", "a,f().b,(c)[1]=1")]);
    refuses(
        &lua,
        &[
            ("a, f() = 1", "1:8", "found `=`"),
            ("for a = 1 do end", "1:11", "found `do`"),
            ("function f(a,) end", "1:14", "found `)`"),
        ],
    );
}
