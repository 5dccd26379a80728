//! HTML, SVG and XML, and code inside other code.

use crate::common::{Sandbox, engine, gives, refuses};
use textmill::check::Referee;
use textmill::{Config, MapRequest, Names};

#[track_caller]
fn page_gives(overrides: &[&str], cases: &[(&str, &str)]) {
    markup_gives(&engine("html", overrides), cases);
}

#[track_caller]
fn markup_gives(engine: &textmill::Engine, cases: &[(&str, &str)]) {
    for (input, output) in cases {
        assert_eq!(engine.run(input).unwrap(), *output, "{input:?}");
    }
}

#[track_caller]
fn pages_stay(overrides: &[&str], pages: &[&str]) {
    let cases: Vec<_> = pages.iter().map(|&page| (page, page)).collect();
    page_gives(overrides, &cases);
}

#[test]
fn only_whitespace_nodes_with_a_newline_change() {
    page_gives(
        &[],
        &[
            (
                "<div>\n  <b>a\n  c</b>\n  </div>",
                "<div>\n<b>a\n  c</b>\n</div>",
            ),
            ("<b>a</b>\n  <i>b</i>", "<b>a</b>\n  <i>b</i>"),
            ("<p>a</p> \n <!-- b c --> \n <p>d", "<p>a</p>\n<p>d"),
            (
                "<table>\n <tr> <td> a </td> </tr>\n </table>",
                "<table>\n<tr> <td> a </td> </tr>\n</table>",
            ),
            (
                "<svg>\n <g> </g><text>\n <a>b</a></text></svg>",
                "<svg>\n<g> </g><text>\n <a>b</a></text></svg>",
            ),
        ],
    );
    page_gives(
        &["compress=true"],
        &[("<b>a \n b</b>\n  <i>c</i>", "<b>a \n b</b>\n<i>c</i>")],
    );
    // A browser merges the text on both sides of an ignored tag, and moves text out of a table.
    pages_stay(
        &["compress=true"],
        &[
            "a</b>\n  <p>",
            "<body>a</body>\n  </html>",
            "<div>\n  <table>a</table></div>",
        ],
    );
}

#[test]
fn end_tags_are_preserved_after_a_nesting_error() {
    pages_stay(
        &["compress=true"],
        &[
            "<li><div><li></li><p>a</p></div>b",
            "<div><p>a<noscript><div></div></noscript></p><p>b</p></div>",
        ],
    );
}

#[test]
fn white_space_stays_wherever_a_browser_may_show_it() {
    pages_stay(
        &["compress=true"],
        &[
            "<pre><div>\n  a</div></pre>",
            "<b><pre></b><div>\n  a</div>",
            "<pre><!-- a b -->\nc</pre>",
            "<div style=white-space:pre><div>a</div>\n  <div>b</div></div>",
            "<b>a</b><tr> <td>b</td></tr>",
            "a<head> <meta>b",
            "<html><b>a</html> <i>b</i>",
            "<table>a<!-- b c --> </table>",
            "<svg><p>a</p> <g/> <pre>\n  b</pre>",
        ],
    );
}

#[test]
fn what_can_not_be_read_stays() {
    pages_stay(
        &["compress=true"],
        &[
            "<a  b=\"c",
            "<!-- a  b",
            "<script> a  ",
            "<a  {% if b %}  c=\"d\" >",
            "<a  =\"b>\"  c>",
            "<plaintext><!-- a b -->",
        ],
    );
}

#[test]
fn compress_drops_only_what_the_browser_puts_back() {
    page_gives(
        &["compress=true"],
        &[
            (
                "<ul><li>a</li><li>b</li> <li>c</li></ul>",
                "<ul><li>a<li>b</li> <li>c</ul>",
            ),
            (
                "<div><p>a</p><p><div></div></p></div>",
                "<div><p>a<p><div></div></p></div>",
            ),
            ("<td><p>a</p></td>b", "<td><p>a</p></td>b"),
            ("<img alt=\"\" src=\"a/\" />", "<img alt src=a/>"),
            ("<svg><link a=\"b\"/></svg>", "<svg><link a=\"b\"/></svg>"),
            ("<p style=\"margin : 0.50em ;\">", "<p style=margin:.5em>"),
        ],
    );
}

#[test]
fn inner_code_never_gains_what_ends_it() {
    page_gives(
        &[],
        &[(
            "<script>a < /script /.b</script>",
            "<script>a< /script /.b</script>",
        )],
    );
    // Without its comment, the end tag would be a part of the script.
    pages_stay(&[], &["<script>a = '<!--<script>' ; /* --> */ b</script>"]);
    let style = "<svg><style>a[b[c]] > d { top: 0 }</style></svg>";
    assert_eq!(engine("svg", &[]).run(style).unwrap(), style);
}

#[test]
fn a_page_keeps_its_bytes_and_its_mark() {
    let html = engine("html", &[]);
    let minify = |bytes| {
        let input = html.read(bytes).unwrap();
        input.bytes_of(html.run(input.text()).unwrap()).unwrap()
    };
    assert_eq!(minify(b"<p >caf\xE9"), b"<p>caf\xE9");
    assert_eq!(minify(b"\xEF\xBB\xBF<p >a"), b"\xEF\xBB\xBF<p>a");
    // In Shift_JIS this backslash is half of a character.
    let script = b"<script>a = '\x95\\' + ' //'\n</script>";
    assert_eq!(minify(script), script);
}

#[test]
fn every_token_can_stay_on_its_line() {
    let input = "<div\n  a = 'b'>\n\n  <script>\n c ( )\n</script><!--\n d -->\n e";
    let output = "<div\na='b'>\n\n<script>\nc()\n</script><!--\n d -->\n e";
    page_gives(&["keep_lines=true"], &[(input, output)]);
}

#[test]
fn a_map_and_a_warning_lead_into_inner_code() {
    let html = engine("html", &["mangle=true"]);
    let page = "<p >\n<script>\n  (function (person) { f(person) })()\n</script>";
    let request = MapRequest::new("a.html".as_ref(), "b.html".as_ref());
    let mapped = html
        .run_mapped(page, &mut Names::default(), &request)
        .unwrap();
    assert_eq!(mapped.code, html.run(page).unwrap());
    let map = oxc_sourcemap::SourceMap::from_json_string(&mapped.map).unwrap();
    let renamed = map
        .get_tokens()
        .find(|it| it.get_name_id().is_some())
        .unwrap();
    assert_eq!([renamed.get_dst_line(), renamed.get_dst_col()], [1, 18]);
    assert_eq!([renamed.get_src_line(), renamed.get_src_col()], [2, 13]);

    let sandbox = Sandbox::with(&[("a.html", "<p>\n<style>\n a { b: 'c }\n</style>")]);
    let ran = sandbox.run("run html a.html", "");
    assert!(
        ran.err.contains("warning: a.html:3:9: this stays as it is"),
        "{ran:?}"
    );
    assert_eq!(ran.ok(), sandbox.read("a.html"));
}

#[test]
fn a_drawing_loses_only_its_editors_notes() {
    let editor = "http://www.inkscape.org/namespaces/inkscape";
    markup_gives(
        &engine("svg", &["compress=true"]),
        &[
            (
                &format!(
                    "<svg xmlns:i='{editor}' i:a='b' id='c'><i:d><g/></i:d><g i:e='f'/></svg>"
                ),
                "<svg id='c'><g/></svg>",
            ),
            (
                "<svg xmlns:inkscape='mine' inkscape:a='b'/>",
                "<svg xmlns:inkscape='mine' inkscape:a='b'/>",
            ),
            (
                "<path d='M 1.0 0.50 a 1 1 0 1 0 0.5 3'/>",
                "<path d='M1 .5a1 1 0 1 0 .5 3'/>",
            ),
            (
                "<path d='M 1 1 a 1 1 0 1 0.5 3'/>",
                "<path d='M 1 1 a 1 1 0 1 0.5 3'/>",
            ),
            (
                "<g transform='scale(1.00, -0.5)' x='2.50'/>",
                "<g transform='scale(1,-.5)' x='2.5'/>",
            ),
        ],
    );
}

#[test]
fn xml_that_is_not_well_formed_is_refused() {
    refuses(
        &engine("xml", &[]),
        &[
            ("<a><b></a>", "1:7", "`b` is still open"),
            ("<a>\n<b>", "2:1", "`b` is never closed"),
            ("<a/><b/>", "1:5", "only one root"),
            ("<a/>b", "1:5", "outside the root"),
            ("<a b='1' b='2'/>", "1:10", "duplicate attribute `b`"),
            ("<a b/>", "1:4", "needs a value"),
            ("<a b=c/>", "1:6", "needs its quotes"),
            ("<a b='1'c='2'/>", "1:1", "malformed"),
            ("<a>&nbsp;</a>", "1:4", "`nbsp` is not declared"),
            ("<a>b & c</a>", "1:6", "does not start an entity"),
            ("<a b='c'", "1:9", "ends inside a tag"),
            (
                "<!-- a --><?xml version='1.0'?><a/>",
                "1:11",
                "at the very start",
            ),
            (
                "<?xml version='1.0' encoding='UTF-16'?><a/>",
                "1:1",
                "UTF-8",
            ),
            ("", "1:1", "no element"),
        ],
    );
}

#[test]
fn deep_nesting_takes_no_stack() {
    let deep = "<a>".repeat(200_000) + &"</a>".repeat(200_000);
    assert_eq!(engine("xml", &[]).run(&deep).unwrap().trim_end(), deep);
    let unmatched = "<div>".repeat(200_000) + &"</b>".repeat(200_000);
    assert_eq!(engine("html", &[]).run(&unmatched).unwrap(), unmatched);
}

const HOST: &str = "kind = 'minifier'\ngrammar = 'host.pest'\nrules.tokens = ['name', 'block']\n\
    [[embedded]]\nrule = 'block'\nbetween = ['<%', '%>']\n";
const HOST_GRAMMAR: &str = "name = @{ ASCII_ALPHA+ }\nWHITESPACE = { \" \" | NEWLINE }\n\
    block = @{ \"<%\" ~ (!\"%>\" ~ ANY)* ~ \"%>\" }";

#[test]
fn a_language_of_tokens_hands_one_to_a_users_config() {
    let sandbox = Sandbox::with(&[
        ("host.pest", HOST_GRAMMAR),
        ("inner.toml", "extends = 'css'"),
    ]);
    let config = sandbox
        .config(&format!("{HOST}config = 'inner.toml'"))
        .unwrap();
    let host = textmill::Engine::new(&config).unwrap();
    gives(
        &host,
        &[
            ("a <% b { top: 0 } %> c", "a<%b{top:0}%>c"),
            ("<% 1% > a { top: 0 } %>", "<% 1% > a { top: 0 } %>"),
            ("<% a { %>", "<% a { %>"),
        ],
    );
    let referee = Referee::new(&config).unwrap();
    assert_eq!(referee.confirm(&host, "a <% b { top: 0 } %>").unwrap(), 8);
}

#[test]
fn a_mistake_in_embedding_is_placed() {
    let sandbox = Sandbox::with(&[("host.pest", HOST_GRAMMAR)]);
    for (inner, cause) in [
        ("config.toml", "past the limit"),
        ("phone", "must be a minifier"),
        ("cs", "css"),
    ] {
        let error = sandbox
            .engine(&format!("{HOST}config = '{inner}'"))
            .unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!(error.place().unwrap().line, 7, "{error}");
    }
    let config = Config::load_with("xml", &["reserved=['a']"]).unwrap();
    assert!(
        textmill::Engine::new(&config)
            .unwrap_err()
            .message()
            .contains("conflicts with")
    );
}

#[test]
fn auto_gives_each_file_to_its_minifier() {
    let sandbox = Sandbox::with(&[
        ("site/a.html", "<p >a"),
        ("site/b.webmanifest", "{ }"),
        ("site/c.txt", "c  c"),
    ]);
    let ran = sandbox.run("run auto site -o dist --copy-rest --stats", "");
    assert!(
        ran.err
            .contains("html: 1 file: 5 -> 4 bytes (80.0%), 1 saved"),
        "{ran:?}"
    );
    let results =
        ["a.html", "b.webmanifest", "c.txt"].map(|name| sandbox.read(&format!("dist/{name}")));
    assert_eq!(results, ["<p>a", "{}\n", "c  c"]);
}

#[test]
fn a_config_starts_from_a_grammar() {
    let grammar = "file = { SOI ~ pair+ ~ EOI }\npair = { key ~ \"=\" ~ number ~ \";\" }\n\
        key = @{ letter+ }\nletter = { 'a'..'z' }\nnumber = { ASCII_DIGIT+ }\nWHITESPACE = _{ \" \" | NEWLINE }";
    let sandbox = Sandbox::with(&[("pairs.pest", grammar)]);
    for name in ["pairs", "other"] {
        sandbox
            .run(&format!("new {name}.toml --from pairs.pest"), "")
            .ok();
        assert_eq!(
            sandbox.run(&format!("run {name}.toml"), "ab = 12 ;\n").ok(),
            "ab=12;\n"
        );
    }
}

#[test]
fn a_site_has_maps_only_for_its_code_and_no_icon_grows() {
    let files = [
        ("s/a.html", "<p >a"),
        ("s/b.svg", "<svg/>"),
        ("s/c.css", "a { }"),
        ("s/d.xml", "<a />\n"),
    ];
    let sandbox = Sandbox::with(&files);
    sandbox.run("run auto s -o out --source-map", "").ok();
    assert_eq!(
        sandbox.files("out"),
        ["a.html", "b.svg", "c.css", "c.css.map", "d.xml"]
    );
    assert_eq!(
        [sandbox.read("out/b.svg"), sandbox.read("out/d.xml")],
        ["<svg/>", "<a/>\n"]
    );
    sandbox.run("check auto s", "").refuses(2, &["one config"]);
}

#[test]
fn keep_comments_replaces_the_rule_for_licences_in_every_markup() {
    let source = "<a><!-- Copyright me --><!--# include --><!-- TODO it --></a>";
    for name in ["html", "svg", "xml"] {
        let run = |overrides| engine(name, overrides).run(source).unwrap();
        assert_eq!(run(&[]), "<a><!-- Copyright me --><!--# include --></a>");
        assert_eq!(run(&["keep_comments="]), "<a><!--# include --></a>");
        assert_eq!(
            run(&["keep_comments=TODO"]),
            "<a><!--# include --><!-- TODO it --></a>"
        );
    }
}

#[test]
fn xml_prolog_and_references_are_validated() {
    let xml = engine("xml", &[]);
    refuses(
        &xml,
        &[
            ("<a>&#0;</a>", "1:4", "forbidden character"),
            ("<a b='&#xD800;'/>", "1:7", "forbidden character"),
            ("<a>&#1;</a>", "1:4", "forbidden character"),
            ("<?xml vers?><a/>", "1:1", "malformed XML declaration"),
            ("<? ?><a/>", "1:1", "does not start"),
            (
                "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&d;</a>",
                "1:34",
                "`d` is not declared",
            ),
            ("\n<?xml version='1.0'?><a/>", "2:1", "at the very start"),
        ],
    );
    for source in [
        "<?xml-stylesheet href='utf-16.css'?><a/>",
        "<?xml version='1.1' encoding='UTF-8' standalone='no' ?><a>&#1;</a>",
        "<!DOCTYPE a SYSTEM 'a.dtd'><a>&b;</a>",
    ] {
        assert_eq!(xml.run(source).unwrap(), source);
    }
    let encode = |text| encoding_rs::SHIFT_JIS.encode(text).0;
    let source = encode("<?xml version='1.0' encoding='Shift_JIS'?><データ />");
    let expected = encode("<?xml version='1.0' encoding='Shift_JIS'?><データ/>");
    assert_eq!(xml.run_bytes(&source).unwrap(), *expected);
}
