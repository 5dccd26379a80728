//! Short names for local variables, by the scopes that a config declares.

use crate::common::{Sandbox, engine, gives, refuses};

fn mangler(name: &str) -> textmill::Engine {
    engine(name, &["mangle=true"])
}

#[test]
fn a_free_name_is_neither_renamed_nor_shadowed() {
    gives(
        &mangler("javascript"),
        &[
            (
                "var top; function f(one, two) { return e + one + top }",
                "var top;function f(t,n){return e+t+top}",
            ),
            (
                "(one => one.one + { one: 1 }.one)",
                "(e=>e.one+{one:1}.one)",
            ),
        ],
    );
}

#[test]
fn scopes_that_dont_overlap_share_names() {
    gives(
        &mangler("javascript"),
        &[
            (
                "(one => { use(two => two, three => one + three) })",
                "(e=>{use(e=>e,t=>e+t)})",
            ),
            ("(unused => { let own })", "(e=>{let t})"),
            ("same => same => { let own }", "e=>e=>{let t}"),
            ("try {} catch (unused) { let own }", "try{}catch(e){let t}"),
        ],
    );
}

#[test]
fn a_var_is_seen_in_its_whole_function_but_not_by_a_default() {
    gives(
        &mangler("javascript"),
        &[
            (
                "() => { late; { let own; var late } }",
                "()=>{e;{let t;var e}}",
            ),
            (
                "(get = () => late) => { var late }",
                "(e=()=>late)=>{var t}",
            ),
            ("same => { var same }", "e=>{var e}"),
            (
                "() => { try {} catch (same) { var same = 1 } }",
                "()=>{try{}catch(e){var e=1}}",
            ),
            (
                "key => { try {} catch ({ [key]: got }) { let key } }",
                "e=>{try{}catch({[e]:t}){let n}}",
            ),
        ],
    );
}

#[test]
fn a_function_may_leave_its_block() {
    gives(
        &mangler("javascript"),
        &[
            (
                "() => { { function inner() {} inner() } }",
                "()=>{{function e(){}e()}}",
            ),
            (
                "() => { { function inner() {} } inner() }",
                "()=>{{function inner(){}}inner()}",
            ),
            (
                "inner => () => { { function inner() {} } inner() }",
                "e=>()=>{{function e(){}}e()}",
            ),
            (
                "outer => () => { { function inner() {} } outer() }",
                "e=>()=>{{function t(){}}e()}",
            ),
            ("{ function inner() {} }", "{function inner(){}}"),
        ],
    );
}

#[test]
fn what_can_be_reached_by_name_keeps_it() {
    gives(
        &mangler("javascript"),
        &[
            (
                "seen => { eval('seen'); own => own }",
                "seen=>{eval('seen');e=>e}",
            ),
            (
                "seen => { with (o) { let own; seen } }",
                "seen=>{with(o){let e;seen}}",
            ),
            (r"ab => \u0061b", r"ab=>\u0061b"),
            ("export {}; let ab; 1<!--ab", "export{};let ab;1<!--ab"),
            (
                "(__proto__, arguments) => ({ __proto__ })",
                "(__proto__,arguments)=>({__proto__})",
            ),
        ],
    );
}

#[test]
fn a_shorthand_is_spelled_out() {
    gives(
        &mangler("javascript"),
        &[
            (
                "({ one, two = one }) => ({ one, two })",
                "({one:e,two:t=e})=>({one:e,two:t})",
            ),
            ("e => ({ e })", "e=>({e})"),
            (
                "import { one } from 'a'; let two; export { two }",
                "import{one as e}from'a';let t;export{t as two}",
            ),
            (
                "export function open(own) { hidden } let hidden",
                "export function open(t){e}let e",
            ),
        ],
    );
}

#[test]
fn a_new_name_is_kept_apart_from_its_neighbours() {
    gives(
        &mangler("lua"),
        &[("local go = 1 go = 2 --[[!]] go = go", "local e=1 e=2 e=e")],
    );
    gives(
        &mangler("javascript"),
        &[("let_ => { let_\n++let_ }", "e=>{e\n++e}")],
    );
}

#[test]
fn a_lua_local_starts_after_its_statement() {
    gives(
        &mangler("lua"),
        &[
            ("local print = print", "local e=print"),
            ("local function go() go() end", "local function e()e()end"),
            (
                "local go = function() go() end",
                "local e=function()go()end",
            ),
            ("for at = at, 9 do use(at) end", "for e=at,9 do use(e)end"),
            ("repeat local done until done", "repeat local e until e"),
            (
                "local self, _ENV function a:b() return self end",
                "local self,_ENV function a:b()return self end",
            ),
        ],
    );
}

#[test]
fn a_shader_keeps_what_its_module_declares() {
    gives(
        &mangler("wgsl"),
        &[(
            "const size = 1; fn f(@builtin(position) position: A) { let off = size; @diagnostic(off, x) { use(off); } }",
            "const size=1;fn f(@builtin(position)a:A){let b=size;@diagnostic(off,x){use(b);}}",
        )],
    );
}

#[test]
fn the_most_used_variables_get_the_shortest_names() {
    let names: Vec<String> = (0..3_000).map(|number| format!("v{number}")).collect();
    let source = format!("() => {{ let {}; v2999 + v2999 }}", names.join(", "));
    let output = mangler("javascript").run(&source).unwrap();
    let (declared, used) = output["()=>{let ".len()..].split_once(';').unwrap();
    let distinct: std::collections::HashSet<&str> = declared.split(',').collect();
    assert_eq!(distinct.len(), names.len());
    assert!(
        ["do", "if", "in"]
            .iter()
            .all(|keyword| !distinct.contains(keyword))
    );
    assert_eq!(used.len(), "e+e}\n".len());
}

#[test]
fn chosen_names_are_kept_and_not_given() {
    let engine = engine("javascript", &["mangle=true", "keep_names=^(e|own)$"]);
    gives(&engine, &[("(e, own, other) => 1", "(e,own,t)=>1")]);
}

#[test]
fn a_language_without_scopes_or_syntax_is_left_alone() {
    gives(&mangler("json"), &[(r#"{ "key": 1 }"#, r#"{"key":1}"#)]);
    gives(
        &engine("lua", &["mangle=true", "syntax=false"]),
        &[("local own", "local own")],
    );
}

#[test]
fn a_long_text_is_renamed_as_its_parts_are() {
    let part = "(function (first /* a */, { second }) { return { first, second } });\n";
    let short = mangler("javascript").run(part).unwrap();
    let long = mangler("javascript").run(&part.repeat(5_000)).unwrap();
    assert!(long.trim_end() == short.trim_end().repeat(5_000));
}

#[test]
fn deep_scopes_are_renamed_or_quickly_refused() {
    let nested = "own => ".repeat(100_000) + "own";
    assert!(
        mangler("javascript")
            .run(&nested)
            .unwrap()
            .ends_with("e=>e\n")
    );

    let names: Vec<String> = (0..20_000).map(|number| format!("v{number}")).collect();
    let crowded = format!(
        "{} => [{}]",
        names
            .join(" => { return ")
            .replace("return ", "return () => "),
        names.join(",")
    );
    let error = mangler("javascript")
        .run(&(crowded + &"}".repeat(names.len() - 1)))
        .unwrap_err();
    assert!(error.message().contains("limit on steps"), "{error}");
}

const GRAMMAR: &str = r#"
name = { ASCII_ALPHA+ }
WHITESPACE = { " " }
program = { (block | "let" ~ binding | variable)* }
block = { "{" ~ program ~ "}" }
binding = { name }
variable = { name }
"#;
const CONFIG: &str = "kind = 'minifier'\ngrammar = 'g.pest'\nreserved = ['let']\nrules.tokens = ['name']\n\
                      syntax.start = 'program'\nmangle = true\nignore_case = true\n[scopes]\nrule = 'name'\nopens = ['block']\n";

#[test]
fn names_that_differ_in_case_alone_may_be_one() {
    let sandbox = Sandbox::with(&[("g.pest", GRAMMAR)]);
    let engine = sandbox
        .engine(&format!(
            "{CONFIG}bindings = ['binding']\nuses = ['variable']"
        ))
        .unwrap();
    gives(&engine, &[("{ let Own OWN A }", "{let b b A}")]);
    refuses(&engine, &[("{ let }", "1:7", "expected name")]);
}

#[test]
fn a_mistake_in_the_scopes_is_named() {
    let sandbox = Sandbox::with(&[("g.pest", GRAMMAR)]);
    let names = "bindings = ['binding']\nuses = ['variable']";
    for (keys, complaint) in [
        ("uses = ['variable']".to_owned(), "need `bindings`"),
        (
            "bindings = ['bindng']\nuses = ['variable']".to_owned(),
            "no rule `bindng`",
        ),
        (
            "bindings = ['program']\nuses = ['variable']".to_owned(),
            "can match nothing",
        ),
        (
            format!("{names}\ndeclarations.program.in = ['binding']"),
            "not in `scopes.opens`",
        ),
        (format!("{names}\nshorthands.block = '{{new}}'"), "neither"),
        (
            format!("{names}\nshorthands.variable = '{{old}}'"),
            "needs `{new}`",
        ),
        (
            format!("{names}\nshorthands.variable = '{{old}}:{{new}}'"),
            "not one token",
        ),
        (format!("{names}\n[rename]\nrule = 'name'"), "can't both"),
    ] {
        let error = sandbox.engine(&format!("{CONFIG}{keys}")).unwrap_err();
        assert!(error.message().contains(complaint), "{error}");
        assert!(error.place().is_some(), "{error}");
    }
}

#[test]
fn a_name_that_the_scopes_miss_is_reported() {
    let grammar = r#"
        name = { ASCII_ALPHA+ }
        WHITESPACE = { " " }
        file = { ("let" ~ binding | "print" ~ variable | assignment)* }
        assignment = { name ~ "=" ~ variable }
        binding = { name }
        variable = { name }
    "#;
    let toml = "kind = 'minifier'\ngrammar = 'g.pest'\nrules.tokens = ['name']\nsyntax.start = 'file'\n\
                scopes = { rule = 'name', bindings = ['binding'], uses = ['variable'] }";
    let files = textmill::MemoryFiles::default()
        .with("c.toml", toml)
        .with("g.pest", grammar);
    let config = textmill::Config::load_from(files, "c.toml", &[]).unwrap();
    let rules = textmill::check::rules_with_bare_names(config.minifier().unwrap());
    assert_eq!(rules.unwrap(), ["assignment"]);
}

#[test]
fn names_that_loaders_find_by_their_spelling_stay() {
    gives(
        &mangler("javascript"),
        &[
            (
                "(function (require, exports, module, $super, other) {})",
                "(function(require,exports,module,$super,e){})",
            ),
            (
                "f(/* @ngInject */ function ($log) { let own = inner => 1 }, later => 1)",
                "f(/* @ngInject */function($log){let e=e=>1},e=>1)",
            ),
            ("f(/* @ngInject */ $log => 1)", "f(/* @ngInject */$log=>1)"),
            (
                "/* @ngInject */ class A { a(one) {} constructor($log) {} } (later => 1)",
                "/* @ngInject */class A{a(one){}constructor($log){}}(e=>1)",
            ),
            (
                "x = /* @ngInject */ { a: function (one) {}, b: two => 1 }",
                "x=/* @ngInject */{a:function(one){},b:two=>1}",
            ),
            (
                "f(function ($log) { 'ngInject' }, later => 1)",
                "f(function($log){'ngInject'},e=>1)",
            ),
        ],
    );
}

#[test]
fn functions_and_classes_can_keep_their_names() {
    gives(
        &engine("javascript", &["mangle=true", "keep_function_names=true"]),
        &[
            (
                "{ function one(value) {} class Two {} f(function three() {}, class Four {}) }",
                "{function one(e){}class Two{}f(function three(){},class Four{})}",
            ),
            (
                "{ let one = () => 1, Two = (class {}), three; three ??= async function () {} }",
                "{let one=()=>1,Two=(class{}),three;three??=async function(){}}",
            ),
            ("({ one = () => 1 }) => one", "({one=()=>1})=>one"),
            (
                "{ let list = [() => 1]; list.a = () => 1; list(() => 1) }",
                "{let e=[()=>1];e.a=()=>1;e(()=>1)}",
            ),
        ],
    );
}
