//! `--compress`: each bundled rewrite, where it must not apply, and a config's own.

use crate::common::{Sandbox, engine, gives};
use textmill::{Engine, MapRequest, Names};

fn compressor(name: &str) -> Engine {
    engine(name, &["compress=true"])
}

#[track_caller]
fn leaves(name: &str, sources: &[&str]) {
    let (plain, compressing) = (engine(name, &[]), compressor(name));
    for source in sources {
        assert_eq!(compressing.run(source).unwrap(), plain.run(source).unwrap());
    }
}

#[test]
fn javascript_gets_shorter_literals_and_keys() {
    gives(
        &compressor("javascript"),
        &[
            (
                "f(true, false, 1.50, 0.5, 1.0, 25000, 1000.0, 0.00025)",
                "f(!0,!1,1.5,.5,1,25e3,1e3,25e-5)",
            ),
            (
                "a['b'], a?.['c'], 1['toFixed'], 1.0.toFixed",
                "a.b,a?.c,1 .toFixed,1 .toFixed",
            ),
            (
                "x = {'a': 1, '0': 2, 'a-b': 3, '01': 4,}",
                "x={a:1,0:2,'a-b':3,'01':4}",
            ),
            (
                "f(a === undefined, new A(), (x) => x, [1,], [1,,])",
                "f(a===void 0,new A,x=>x,[1],[1,,])",
            ),
        ],
    );
    leaves(
        "javascript",
        &[
            "true.toString(), true ** 2, new true, false`a`",
            "010, 09.50, 1000n, 1_000, 1.0e3",
            "[undefined] = a, undefined = 1, x = {undefined}",
            "function f(undefined) { return undefined; }",
            "with (a) b = undefined;",
            "new A().b, new A()(), new new A()()",
            "class A { 'get'; 'static'() {} }",
            "switch (a) { case b, 'c': }",
            "a['b-c'], a['']",
        ],
    );
}

#[test]
fn javascript_gets_shorter_statements() {
    gives(
        &compressor("javascript"),
        &[
            (
                "var a; var b\nvar c\nlet d; let e; const f = 1; f()\ng()",
                "var a,b,c;let d,e;const f=1;f();g()",
            ),
            (
                "if (a) { b() } else { if (c) { d; } }",
                "if(a)b();else if(c)d;",
            ),
            ("{ while (a) { if (b) { c() } } }", "{while(a)if(b)c()}"),
            ("do { a() } while (b)", "do a();while(b)"),
            ("if (a) { if (b) { c } } else d", "if(a){if(b)c}else d"),
            (
                "function f() { return (\n a + b\n); }",
                "function f(){return a+b}",
            ),
        ],
    );
    leaves(
        "javascript",
        &[
            "if (a) var b; var c",
            "{ var a } var b",
            "export const a = 1; const b = 2",
            "if (a) { let b } if (a) { function c() {} } if (a) { l: function d() {} }",
            "a = ({}), b = () => ({}), f((c, d)), (e).f",
            "for (var a = (b in c);;);",
            "function f() { return ( //! kept\n a) }",
            "var a; /*! kept */ var b",
        ],
    );
}

#[test]
fn edits_hold_in_a_long_text() {
    let compressing = engine("javascript", &["compress=true", "mangle=true"]);
    let part = "function f(long){var a=long['b'];var c={long,};if(a){if(c){g(true)}}h()\ni()}";
    let output = compressing.run(part).unwrap();
    assert_eq!(
        output,
        "function f(e){var t=e.b,n={long:e};if(t)if(n)g(!0);h();i()}\n"
    );
    assert!(
        compressing.run(&part.repeat(9_001)).unwrap() == output.trim_end().repeat(9_001) + "\n"
    );

    let nested = "if(a){".repeat(50_000) + "b" + &"}".repeat(50_000);
    assert!(compressing.run(&nested).unwrap() == "if(a)".repeat(50_000) + "b;\n");
}

#[test]
fn kept_lines_and_source_maps_hold() {
    let source = "var a = [true,\n  1,\n];\nvar b = f(0.50)\nif (a) { c() }\n";
    let keeping = engine("javascript", &["compress=true", "keep_lines=true"]);
    assert_eq!(
        keeping.run(source).unwrap(),
        "var a=[!0,\n1\n];\nvar b=f(.5)\nif(a)c();\n"
    );

    let request = MapRequest::new("a.js".as_ref(), "b.js".as_ref());
    let mapped = compressor("javascript").run_mapped(source, &mut Names::default(), &request);
    let mapped = mapped.unwrap();
    assert!(mapped.map.contains(r#""names":[]"#), "{}", mapped.map);
}

#[test]
fn labels_private_names_and_a_standalone_files_names_are_mangled() {
    let source =
        "class A { #count; #rare; b() { outer: for (;;) { this.#count++; break outer } } }";
    gives(
        &engine("javascript", &["mangle=true"]),
        &[
            (source, "class A{#e;#t;b(){e:for(;;){this.#e++;break e}}}"),
            (
                "class A { #count = eval('this.#count') }",
                "class A{#count=eval('this.#count')}",
            ),
            (
                r"class A { #a\u0062 = this.#ab }",
                r"class A{#a\u0062=this.#ab}",
            ),
        ],
    );
    gives(
        &engine("javascript", &["mangle=true", "keep_function_names=true"]),
        &[("class A { #run() {} }", "class A{#run(){}}")],
    );
    gives(
        &engine("javascript", &["mangle=true", "standalone=true"]),
        &[("var total = /*#__PURE__*/ f(); g(total)", "var e=f();g(e)")],
    );
}

#[test]
fn css_lua_and_wgsl_get_what_is_safe() {
    gives(
        &compressor("css"),
        &[
            (
                "a { b: 0.50em -0.5px 1.0% 1.50 #AABBCC #11223344 } c {} d { e {} }",
                "a{b:.5em -.5px 1% 1.5 #ABC #1234}d{}",
            ),
            ("@media a { b {} }", "@media a{}"),
        ],
    );
    leaves(
        "css",
        &[
            "#aabbcc { z-index: 1.0; --a: 0.50 #aabbcc; b: element(#aabbcc) #aabbcd }",
            "a { filter: progid:X.gradient(startColorstr=#aabbcc, Opacity=0.50) }",
            "@font-face { unicode-range: U+0025-00FF }",
            "a {} @import 'b';",
            "@supports (a: 0.50) { b { c: d } }",
        ],
    );
    gives(
        &compressor("lua"),
        &[(
            "f(1.0, 0.50, 25000.0, 25000) g('a')",
            "f(1.,.5,25e3,25000)g'a'",
        )],
    );
    gives(
        &compressor("wgsl"),
        &[(
            "const a = f(1.0, 0.50f, 1000.0, 1000);",
            "const a=f(1.,.5f,1e3,1000);",
        )],
    );
    leaves("json", &["[1.0, 0.50]"]);
}

fn with_rewrite(rewrite: &str) -> Sandbox {
    let config = format!("extends = 'lua'\n[[rewrites]]\n{rewrite}");
    Sandbox::with(&[("c.toml", &config), ("a.lua", "x = 7")])
}

#[test]
fn a_faulty_rewrite_is_refused_with_its_place() {
    for (rewrite, cause) in [
        ("rule = 'numbr'\nto = '1'", "numbr"),
        ("rule = 'number'", "one of `to`, `unwrap` and `join`"),
        ("rule = 'number'\nto = '\"'", "not made of tokens"),
        ("rule = 'number'\nmatches = '('\nto = '1'", "bad regex"),
        ("rule = 'number'\nto = '1'\ninside = ['nowhere']", "nowhere"),
    ] {
        with_rewrite(rewrite)
            .run("run c.toml --compress", "x = 1")
            .refuses(2, &["c.toml:", cause]);
    }
    let unlexed = with_rewrite("rule = 'number'\nmatches = '7'\nto = '\"'")
        .run("run c.toml --compress a.lua", "");
    assert!(
        unlexed
            .err
            .contains("a.lua:1:5: rewrite 1 of the config is wrong"),
        "{unlexed:?}"
    );

    let unparsed =
        with_rewrite("rule = 'number'\nmatches = '7'\nto = 'end'").run("check c.toml a.lua", "");
    assert_eq!(unparsed.status, Some(1));
    assert!(
        unparsed.err.contains("c.toml:2:") && unparsed.err.contains("after this rewrite"),
        "{unparsed:?}"
    );
}

#[test]
fn a_rewrite_never_copies_a_name_that_is_mangled() {
    let sandbox = with_rewrite(
        "rule = 'arguments'\nmatches = '^\\( (\\w+) , \\)$|^\\( (\\w+) \\)$'\nto = '($2,0)'",
    );
    let source = "local long = 1 f(long) f(global)";
    assert_eq!(
        sandbox.run("run c.toml --compress --mangle", source).ok(),
        "local e=1 f(e)f(global,0)\n"
    );
}

#[test]
fn preserves_numbers_whose_spelling_is_observable() {
    let overrides = ["compress=true"];
    crate::common::gives(
        &crate::common::engine("javascript", &overrides),
        &[(
            "function m() { \"use asm\"; f(2.0, 0.50, 1000) }",
            "function m(){\"use asm\";f(2.0,0.50,1000)}",
        )],
    );
    crate::common::gives(
        &crate::common::engine("css", &overrides),
        &[(
            "p { color: --pick(0.50, rgb(#aabbcc)) }",
            "p{color:--pick(0.50,rgb(#aabbcc))}",
        )],
    );
}

#[test]
fn removing_an_empty_rule_activates_no_import() {
    crate::common::gives(
        &crate::common::engine("css", &["compress=true"]),
        &[
            ("a {} b {} @c; @import 'd';", "a{}b{}@c;@import 'd';"),
            ("a {} @c {} @namespace 'd';", "a{}@c{}@namespace 'd';"),
            ("@import 'd'; a { top: 0 } b {}", "@import 'd';a{top:0}"),
        ],
    );
}
