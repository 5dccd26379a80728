//! The corners of JavaScript's syntax.

use crate::common::{engine, gives, refuses};

#[test]
fn any_expression_may_follow_the_in_of_a_loop() {
    gives(
        &engine("javascript", &[]),
        &[
            ("for (k in a = b, a) f(k)", "for(k in a=b,a)f(k)"),
            ("for (k in x => x) ;", "for(k in x=>x);"),
            (
                "function* g() { for (k in yield a) ; }",
                "function*g(){for(k in yield a);}",
            ),
            (
                "for (var a = 0 in b = c, d.e) ;",
                "for(var a=0 in b=c,d.e);",
            ),
            ("for (var a = 1 + 2 in b) ;", "for(var a=1+2 in b);"),
            ("for (a.b of / c /) ;", "for(a.b of/ c /);"),
        ],
    );
}

#[test]
fn a_loop_may_name_its_variable_like_a_keyword() {
    gives(
        &engine("javascript", &[]),
        &[
            ("for (using of of) ;", "for(using of of);"),
            ("for (let of of of) ;", "for(let of of of);"),
            ("for (let in a) ;", "for(let in a);"),
            ("for (async of => 1; ; ) ;", "for(async of=>1;;);"),
            ("for await (async of a) ;", "for await(async of a);"),
            ("for (await using of of a) ;", "for(await using of of a);"),
        ],
    );
}

#[test]
fn await_is_always_an_operator_in_an_async_function() {
    gives(
        &engine("javascript", &[]),
        &[
            (
                "async function f() { await /a + b/\ng() }",
                "async function f(){await/a + b/\ng()}",
            ),
            (
                "async function f() { await\n++ this.a }",
                "async function f(){await++this.a}",
            ),
            ("f = async () => await />/", "f=async()=>await/>/"),
            ("function f() { await / a / g }", "function f(){await/a/g}"),
        ],
    );
}

#[test]
fn await_outside_functions_may_be_an_operator_or_a_name() {
    gives(
        &engine("javascript", &[]),
        &[
            ("await / a", "await/ a"),
            ("(await) / a / b", "(await)/a/b"),
            ("await (/ a /)", "await(/ a /)"),
            ("import 'a'; await / b /g", "import'a';await/ b /g"),
            ("await\nf()", "await\nf()"),
            ("await\na = 1", "await\na=1"),
            ("await\n/= 2", "await\n/= 2"),
            ("x = await\nlet y", "x=await\nlet y"),
            ("x = await\n{} y", "x=await\n{}y"),
            ("a - await ()", "a-await()"),
            ("await [a] = 1", "await[a]=1"),
        ],
    );
}

#[test]
fn the_words_of_typescript_are_names() {
    gives(
        &engine("javascript", &[]),
        &[
            ("type\nA = 1", "type\nA=1"),
            ("declare\nfunction f() {}", "declare\nfunction f(){}"),
            ("f(public in a, (private))", "f(public in a,(private))"),
            (
                "class A { declare\nx; readonly\n#y }",
                "class A{declare\nx;readonly\n#y}",
            ),
            (
                "import type, { type as as } from 'a'",
                "import type,{type as as}from'a'",
            ),
            ("import type from 'a'", "import type from'a'"),
            ("a\nas\nb", "a\nas\nb"),
        ],
    );
}

#[test]
fn numbers_may_have_separators() {
    gives(
        &engine("javascript", &[]),
        &[(
            "x = [1_0, 0xa_b, 0b1_0n, 1_0.0_1e1_0, .1_0, 1.e3, 09.5]",
            "x=[1_0,0xa_b,0b1_0n,1_0.0_1e1_0,.1_0,1.e3,09.5]",
        )],
    );
}

#[test]
fn broken_loops_declarations_and_numbers_are_refused() {
    refuses(
        &engine("javascript", &[]),
        &[
            ("for (a) ;", "1:7", "found `)`"),
            ("for (let a) ;", "1:11", "found `)`"),
            ("for (a + b of c) ;", "1:12", "found `of`"),
            ("const a;", "1:8", "found `;`"),
            ("const a = 1, b", "1:15", "the end of the file"),
            ("x = 1_", "1:5", "malformed number"),
            ("x = 0x_1", "1:5", "malformed number"),
            ("x = 1ne5", "1:5", "malformed number"),
        ],
    );
}

#[test]
fn typescript_and_flow_are_refused_by_name() {
    refuses(
        &engine("javascript", &[]),
        &[
            ("export type { A } from 'a'", "1:8", "TypeScript"),
            ("export = a", "1:8", "TypeScript"),
            ("export declare enum A {}", "1:8", "TypeScript"),
            ("export as namespace A", "1:8", "TypeScript"),
            ("import a = require('a')", "1:8", "TypeScript"),
            ("import typeof A from 'a'", "1:8", "TypeScript"),
            ("import { type A as B } from 'a'", "1:10", "TypeScript"),
            (
                "class A { constructor(private a) {} }",
                "1:23",
                "TypeScript",
            ),
            ("class A { declare a }", "1:11", "TypeScript"),
            ("class A { private #a }", "1:11", "TypeScript"),
            ("class A { f<T>() {} }", "1:12", "TypeScript"),
            ("class A extends B<T> {}", "1:18", "TypeScript"),
            ("x = function <T>() {}", "1:14", "TypeScript"),
            ("function f(a?) {}", "1:13", "TypeScript"),
        ],
    );
}

#[test]
fn a_fraction_may_touch_the_question_mark_before_it() {
    gives(&engine("javascript", &[]), &[("a ? .5 : 1", "a?.5:1")]);
}

#[test]
fn an_await_that_could_be_misread_is_refused() {
    refuses(
        &engine("javascript", &[]),
        &[
            ("f(await /total/i)", "1:9", "a variable in a script"),
            (
                "x = await /2/* half *// g",
                "1:11",
                "a variable in a script",
            ),
            ("await\nfunction f() {}", "2:1", "a variable in a script"),
            ("await\n{ a, b }", "2:1", "a variable in a script"),
        ],
    );
}

#[test]
fn await_is_a_name_in_the_value_of_a_field() {
    gives(
        &engine("javascript", &[]),
        &[(
            "async () => class { a = await\n b = await / c / d; [await\n e] }",
            "async()=>class{a=await\nb=await/c/d;[await e]}",
        )],
    );
}

#[test]
fn a_kept_html_comment_keeps_its_line() {
    gives(
        &engine("javascript", &[]),
        &[
            ("a\n--> @license\nb", "a\n--> @license\nb"),
            ("a /*\n*/ --> @license\nb", "a\n--> @license\nb"),
            ("a\n/*! b */ --> @license\nc", "a/*! b */\n--> @license\nc"),
        ],
    );
}
