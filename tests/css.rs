//! The bundled CSS: which spaces stay, and what is refused.

use crate::common::{engine, gives, refuses};

#[test]
fn selectors_keep_their_descendant_spaces() {
    gives(
        &engine("css", &[]),
        &[
            ("a :hover , a > * .b { }", "a :hover,a>* .b{}"),
            ("a { & b { } + c { } d:hover { } }", "a{& b{}+c{}d:hover{}}"),
            ("a:has( > b ) [ c ~= 'd' i ] { }", "a:has(>b) [c~='d' i]{}"),
            (r".\31  b , .\31 b { }", r".\31  b,.\31 b{}"),
        ],
    );
}

#[test]
fn a_selector_that_browsers_skip_is_not_mended() {
    gives(
        &engine("css", &[]),
        &[
            ("a:nth-child( + n ) { }", "a:nth-child(+ n){}"),
            ("[ a ~ = b ] { }", "[a~ =b]{}"),
            ("[ a ~/*c*/= b ] { }", "[a~/*c*/=b]{}"),
        ],
    );
}

#[test]
fn a_custom_property_and_the_queries_on_it_stay_as_written() {
    gives(
        &engine("css", &[]),
        &[
            ("a { --b: c , d ; --off: ; }", "a{--b:c , d;--off: ;}"),
            (
                "@container style(--b: c , d) { }",
                "@container style(--b: c , d){}",
            ),
            (
                "a { b: if(style(--b: c , d): 1 ; else: 2) }",
                "a{b:if(style(--b: c , d): 1;else: 2)}",
            ),
            (
                "@property --b { initial-value: c , d ; }",
                "@property --b{initial-value:c , d}",
            ),
            ("@supports (--off: ) { }", "@supports(--off: ){}"),
            ("a { b: var( --c , ) }", "a{b:var(--c, )}"),
            ("a { --b: c  /* d */\te ; }", "a{--b:c  /* d */\te}"),
            ("a { --b: {\n  c: d;\n} }", "a{--b:{\n  c: d;\n}}"),
            ("a { --b: c/**/  /*! d */  e }", "a{--b:c/**/  /*! d */  e}"),
            (
                "@container style(--b: c  d) { }",
                "@container style(--b: c  d){}",
            ),
        ],
    );
}

#[test]
fn values_keep_the_spaces_that_separate_them() {
    gives(
        &engine("css", &[]),
        &[
            (
                "a { b: calc( 1px * -2 - (3px) ) }",
                "a{b:calc(1px*-2 - (3px))}",
            ),
            (
                "@font-face { unicode-range: U+25-FF , u+4?? }",
                "@font-face{unicode-range:U+25-FF,u+4??}",
            ),
            ("a { b: url( data:c;d,/*e ) }", "a{b:url( data:c;d,/*e )}"),
        ],
    );
}

#[test]
fn old_hacks_stay() {
    gives(
        &engine("css", &[]),
        &[
            (r"a { *b : 1 ; _c : 1 ; d : e\9; }", r"a{*b:1;_c:1;d:e\9}"),
            ("a { [; b:c; ]; (; b:c; ); }", "a{[; b:c; ];(; b:c; )}"),
            ("a { //b : c }", "a{//b:c}"),
            ("html >/**/ body { }", "html>/**/body{}"),
        ],
    );
}

#[test]
fn only_a_statement_may_end_with_the_file() {
    let css = engine("css", &[]);
    gives(&css, &[("@import  'a'", "@import 'a'")]);
    refuses(
        &css,
        &[
            ("@media screen", "1:14", "the end of the file"),
            ("@keyframes a", "1:13", "the end of the file"),
            ("@font-fa", "1:9", "the end of the file"),
            ("a { b: c", "1:9", "the end of the file"),
        ],
    );
}

#[test]
fn a_deep_cut_is_refused_for_being_cut() {
    for opening in ["@media a{", "@a b{", "a{", "a:nth-child("] {
        let text = opening.repeat(50);
        let place = format!("1:{}", text.len() + 1);
        refuses(
            &engine("css", &[]),
            &[(&text, &place, "the end of the file")],
        );
    }
}

#[test]
fn broken_sheets_are_refused() {
    refuses(
        &engine("css", &[]),
        &[
            ("a { b: (c] }", "1:10", "found `]`"),
            ("a { --b: [c) }", "1:12", "found `)`"),
            ("a { } }", "1:7", "found `}`"),
            ("a { // why\n b: c }", "1:5", "Sass"),
        ],
    );
}

#[test]
fn a_comment_stays_where_only_it_can_part_two_tokens() {
    gives(
        &engine("css", &[]),
        &[
            ("a { margin: 1px/*x*/2px/*y*/ }", "a{margin:1px/*x*/2px}"),
            (r".\31/*c*/ a { }", r".\31/*c*/ a{}"),
        ],
    );
}

#[test]
fn a_selector_in_a_value_keeps_its_spaces() {
    gives(
        &engine("css", &[]),
        &[(
            "a { b: if(supports(selector(c * d)): 2 * 3) }",
            "a{b:if(supports(selector(c * d)): 2*3)}",
        )],
    );
}

#[test]
fn a_declaration_that_browsers_skip_passes_as_it_is() {
    let css = engine("css", &[]);
    gives(
        &css,
        &[
            ("a { color  red; top: 0 }", "a{color  red;top:0}"),
            ("a { b = c; : d; e f: g }", "a{b = c;: d;e f: g}"),
            (
                "a { b: f(1)) 2; --c: d]; top: 0 }",
                "a{b:f(1)) 2;--c:d];top:0}",
            ),
            ("a { b: 'c;\n  d: e;\n  top: 0 }", "a{b:'c;\n d: e;top:0}"),
        ],
    );
    refuses(
        &css,
        &[
            ("a { color red", "1:14", "the end of the file"),
            ("a { b: 'c }\nd { e: f }", "1:8", "unterminated string"),
            ("@import 'a\n", "1:9", "unterminated string"),
        ],
    );
}
