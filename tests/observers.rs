//! Whatever a stylesheet, a script, a hash or a template engine can observe is preserved.

use std::io::{Read, Write};

use sha2::{Digest, Sha256, Sha384};
use textmill::{Engine, Observers};

use crate::common::{Sandbox, engine};

const INDENTED: &str = "\n  <i>a</i>";

fn make_html_engine() -> Engine {
    engine("html", &["mangle=true", "compress=true"])
}

#[track_caller]
fn assert_unchanged(engine: &Engine, sources: &[&str]) {
    for source in sources {
        assert_eq!(engine.run(source).unwrap(), *source);
    }
}

fn format_digest<D: Digest>(contents: &str) -> String {
    let base64 = base64_simd::STANDARD.encode_to_string(D::digest(contents));
    format!("sha{}-{base64}", 8 * <D as Digest>::output_size())
}

/// Returns whether the indentation after `start_tags` is preserved beside a file of `language`.
fn preserves_indentation(language: &str, source: &str, start_tags: &str) -> bool {
    let mut observers = Observers::default();
    let analyzer = engine(language, &[]);
    analyzer.collect_observers(source, &mut observers).unwrap();
    let html = make_html_engine().with_observers(observers);
    let output = html.run(&format!("{start_tags}{INDENTED}")).unwrap();
    output.ends_with(INDENTED)
}

#[test]
fn whitespace_rule_preserves_the_elements_that_it_can_match() {
    for (stylesheet, start_tags) in [
        (".a { white-space: pre }", "<p class='b A'><b>"),
        ("#a { WHITE-SPACE : break-spaces }", "<p id=a>"),
        ("main > p { white-space-collapse: preserve }", "<p>"),
        (".a.toggled { white-space: pre-line }", "<p class=a>"),
        (
            r".md\:a { white-spac\65 /**/: var(--b) }",
            "<p class='md&#58;a'>",
        ),
        (
            "@media print { .b, .a { @supports (c: d) { white-space: pre } } }",
            "<p class=a>",
        ),
        (".a { &:hover, > * { white-space: pre } }", "<p class=a>"),
        (".a + * { white-space: pre }", "<p>"),
        (
            ".b :where(q, .a):not(.c) { white-space: pre }",
            "<p class=a>",
        ),
        ("[data-a] { white-space: pre }", "<p data-a>"),
        (":root { white-space: pre }", "<p>"),
        ("body { white-space: pre }", "<p>"),
        ("tbody { white-space: pre }", "<table><tr><td>"),
        (".a { white-space: {{ mode }} }", "<p class=a>"),
        ("// b\n} .c { d: ) } .a { white-space: pre", "<p class=a>"),
    ] {
        assert!(
            preserves_indentation("css", stylesheet, start_tags),
            "{stylesheet}"
        );
    }
    let script = r#"inject(".b{top:0}\n.a{white-space:pre}")"#;
    assert!(preserves_indentation("javascript", script, "<p class=a>"));
    let layout = "<!--[if IE]><style>.a { white-space: pre }</style><![endif]-->";
    assert!(preserves_indentation("html", layout, "<p class=a>"));
}

#[test]
fn whitespace_rule_preserves_no_other_element() {
    for stylesheet in [
        ".b { white-space: pre }",
        ".a { white-space: nowrap }",
        ".a::before { white-space: pre }",
        ".a .b { white-space: pre }",
        ".a { .b { white-space: pre } }",
        ".b :is(q, .c) { white-space: pre }",
        "/* .a { white-space: pre } */",
    ] {
        assert!(
            !preserves_indentation("css", stylesheet, "<p class=a>"),
            "{stylesheet}"
        );
    }
}

#[test]
fn attribute_that_renders_whitespace_preserves_it() {
    for start_tag in [
        "<p class='md:whitespace-pre-wrap'>",
        "<p class=mermaid>",
        "<p style='white&#45;space:pre'>",
        "<p class='{{ kind }}'>",
    ] {
        assert!(preserves_indentation("css", "", start_tag), "{start_tag}");
    }
}

#[test]
fn compared_attribute_keeps_its_value() {
    let html = make_html_engine();
    let tag = r#"<p style="top : 0">"#;
    assert_eq!(html.run(tag).unwrap(), "<p style=top:0>");
    for observer in [
        r#"<style>[ STYLE /**/ *= "top : 0" ] {}</style>"#,
        "<style>p::after { content: attr(style) }</style>",
        r#"<script>find("p[style^=\"top\"]")</script>"#,
        "<script>syntax error; find(`[style=a]`)</script>",
        r#"<a onclick="find('[style|=a]')">"#,
    ] {
        let output = html.run(&format!("{tag}{observer}")).unwrap();
        assert!(output.starts_with(tag), "{output}");
    }
    let subscript = html.run(&format!("{tag}<script>a[style=b]</script>"));
    assert!(subscript.unwrap().starts_with("<p style=top:0>"));
}

#[test]
fn hydration_marker_preserves_all_comments_and_text() {
    let html = make_html_engine();
    let markers = [
        "<!--$-->",
        "a<!-- -->b",
        "<!--[-->",
        "<!---->",
        "<!--teleport start-->",
        "<!--[!-->",
        "<!-- HTML_TAG_START -->",
        "<p data-svelte-h=a>",
        "<!--qv q:id=0-->",
        "<html q:container=paused>",
        "<p data-hk=0>",
        "<!--lit-part AEmR7W+R0Ak=-->",
        "<!--nghm-->",
        "<app-root ngh=0>",
        r#"<!--Blazor:{"type":"server"}-->"#,
        "<div id=__next>",
    ];
    for marker in markers {
        let page =
            format!("<div>\n  <!-- a b -->\n  <style> a {{ top: 0 }} </style></div>{marker}");
        assert_unchanged(&html, &[&page]);
    }
}

#[test]
fn template_regions_are_preserved() {
    assert_unchanged(
        &make_html_engine(),
        &[
            r#"{{ "}}" ~ '<b  class="a">' }}"#,
            r#"{% blocktrans %}<a  href="b">c</a>{% endblocktrans %}"#,
            r#"{% trans %}<a  href="b">c</a>{% endtrans %}"#,
            "{# <!-- #}a b{# --> #}",
            r#"{{!-- }} <a  b="c"> --}}"#,
            r#"<% if a <b  and c> d %>"#,
            r#"<?php echo '?>', $a->b, "<p  id='c'>" ?>"#,
            "<?php a() ?>\n  <div>",
            "---\ntitle: <b  id=\"a\">\n---\n",
            "{% if a -%}\n<!-- b c -->\n  d",
            "<div><p>{{ a }}</p><p>b</p></div>",
            "<pre>{# </pre> #}<b>a</b>\n  <div>",
            r#"<p th:text="a"><!--/* b c */--><script>d = [ [ 1 ] ]</script>"#,
        ],
    );
    let output = make_html_engine().run("<p  id=\"a\">{{ b }}</p>\n  <script> c( 1 ) </script>");
    assert_eq!(
        output.unwrap(),
        "<p id=a>{{ b }}</p>\n<script>c(1)</script>"
    );
}

#[test]
fn embedded_code_gains_no_delimiter() {
    let html = engine("html", &[]);
    let output = html.run("<script>if (a) { { b } } class C { #d }</script>");
    assert_eq!(output.unwrap(), "<script>if(a){ {b}}class C{ #d}</script>");
    assert_unchanged(
        &html,
        &["<script>if (a) { !!b }</script>", "{<!-- a b -->{"],
    );
}

#[test]
fn digest_is_found_under_any_escaping() {
    let has_punctuation = |code: &String| {
        let digest = format_digest::<Sha256>(code);
        digest[..24].contains('+') && digest[..24].contains('/')
    };
    let mut candidates = (0..).map(|number| format!(" f( {number} )\n"));
    let code = candidates.find(has_punctuation).unwrap();
    let digest = format_digest::<Sha256>(&code);
    let html = make_html_engine();
    for [plus, slash] in [
        ["+", "/"],
        ["-", "_"],
        ["&#43;", "&#x2F;"],
        ["&plus;", "&sol;"],
        [r"\u002B", r"\/"],
        ["%2B", "%2f"],
    ] {
        let policy = digest.replace('+', plus).replace('/', slash);
        // A browser normalizes newlines before it hashes.
        let script = format!("<script>{}</script>", code.replace('\n', "\r\n"));
        let output = html.run(&format!(
            "<meta content='{policy}'>{script}<script> g( ) </script>"
        ));
        assert!(
            output
                .unwrap()
                .ends_with(&format!("{script}<script>g()</script>")),
            "{policy}"
        );
    }
}

#[test]
fn engine_returns_a_hashed_input_unchanged() {
    let source = "a { top: 0 }";
    let mut observers = Observers::default();
    observers.collect_digests(format_digest::<Sha384>(source).as_bytes());
    let css = engine("css", &[]).with_observers(observers);
    assert_unchanged(&css, &[source]);
    assert_eq!(css.run("b { top: 0 }").unwrap(), "b{top:0}\n");
}

#[test]
fn batch_analyses_hidden_excluded_and_copied_files() {
    let sandbox = Sandbox::with(&[
        ("site/.htaccess", &format_digest::<Sha256>(" f( 1 ) ")),
        ("site/skipped/list.json", &format_digest::<Sha384>("g( 2 )")),
        ("site/a.css", "q { white-space: pre }"),
        ("site/a.html", "<q>\n  <p ><script> f( 1 ) </script>"),
        ("site/a.js", "g( 2 )"),
        ("site/other/a.js", "g( 3 )"),
    ]);
    for (options, directory) in [("-o dist", "dist"), ("--in-place", "site")] {
        let command = format!("run html,javascript site --exclude skipped {options}");
        let result = sandbox.run(&command, "");
        assert!(result.err.contains("a.js is not minified"), "{result:?}");
        result.ok();
        let outputs = ["a.html", "a.js", "other/a.js"]
            .map(|name| sandbox.read(&format!("{directory}/{name}")));
        assert_eq!(
            outputs,
            ["<q>\n  <p><script> f( 1 ) </script>", "g( 2 )", "g(3)\n"]
        );
    }
}

#[test]
fn config_can_name_hashed_files_in_its_own_notation() {
    let sandbox = Sandbox::with(&[
        (
            "list.toml",
            "extends = 'json'\nkeep_files_named_in = '\"[^\"]*\": \"md5:'",
        ),
        ("site/list.json", r#"{"js/a.js": "md5:0"}"#),
        ("site/a.js", "f( 1 )"),
        ("site/b.js", "f( 2 )"),
    ]);
    sandbox
        .run("run list.toml,javascript site -o dist", "")
        .ok();
    assert_eq!(sandbox.read("dist/a.js"), "f( 1 )");
    assert_eq!(sandbox.read("dist/b.js"), "f(2)\n");
}

#[test]
fn standalone_preserves_the_globals_of_a_classic_script() {
    let page =
        r#"<script src="{% static "js/A.js" %}"></script><script type=module src=b.js></script>"#;
    let script = "const menu = 1; show(menu)";
    let sandbox = Sandbox::with(&[
        ("site/index.html", page),
        ("site/a.js", script),
        ("site/b.js", script),
    ]);
    sandbox
        .run("run javascript site -o dist --mangle --standalone", "")
        .ok();
    assert_eq!(sandbox.read("dist/a.js"), "const menu=1;show(menu)\n");
    assert_eq!(sandbox.read("dist/b.js"), "const e=1;show(e)\n");
}

fn compress_gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn precompressed_siblings_are_regenerated() {
    let sandbox = Sandbox::with(&[("site/a.js", "f( 1 )"), ("site/b.json", "[ 1 ]")]);
    let mut brotli = Vec::new();
    brotli::BrotliCompress(&mut &b"f( 1 )"[..], &mut brotli, &Default::default()).unwrap();
    sandbox.write("site/a.js.br", brotli);
    sandbox.write("site/a.js.gz", compress_gzip("f( 1 )"));
    sandbox.write("site/b.json.gz", compress_gzip("other data"));
    for (options, directory) in [("-o dist --copy-rest", "dist"), ("--in-place", "site")] {
        let result = sandbox.run(&format!("run auto site {options}"), "");
        assert!(
            result.err.contains("b.json.gz: not regenerated"),
            "{result:?}"
        );
        result.ok();
        let open = |name: &str| std::fs::File::open(sandbox.path(directory).join(name)).unwrap();
        let decoders: [Box<dyn Read>; 3] = [
            Box::new(flate2::read::GzDecoder::new(open("a.js.gz"))),
            Box::new(brotli::Decompressor::new(open("a.js.br"), 4_096)),
            Box::new(flate2::read::GzDecoder::new(open("b.json.gz"))),
        ];
        let contents = decoders.map(|decoder| std::io::read_to_string(decoder).unwrap());
        assert_eq!(contents, ["f(1)\n", "f(1)\n", "other data"]);
        sandbox
            .run(&format!("run auto site {options} --check"), "")
            .ok();
    }
}

#[test]
fn xml_preserves_observable_whitespace() {
    assert_unchanged(&engine("xml", &[]), &["<a>\n  <b/>\n</a>"]);
    let xml = engine("xml", &["compress=true"]);
    assert_eq!(xml.run("<a>\n  <b/>\n</a>").unwrap(), "<a>\n<b/>\n</a>");
    assert_unchanged(
        &xml,
        &[
            "<a>b<c>\n  <d/></c></a>",
            "<h:a xmlns:h='http://www.w3.org/1999/xhtml'>\n  <h:b/></h:a>",
            "<!DOCTYPE a SYSTEM 'a.dtd'><a>\n  <b/></a>",
            "<a xmlns:x='http://www.w3.org/1999/XSL/Transform'>b<!-- c -->\n  <x:text/></a>",
            "<a ><!-- b -->\n  <Signature xmlns='http://www.w3.org/2000/09/xmldsig#' /></a>",
        ],
    );
}

#[test]
fn svg_preserves_observable_nodes_and_attributes() {
    let svg = engine("svg", &["compress=true"]);
    let content = "<!-- a --> <i:b/><g i:c='d' x='1.0'/>";
    let make_source = |prolog: &str, children: &str| {
        format!(
            "{prolog}<svg xmlns:i='http://www.inkscape.org/namespaces/inkscape'>{children}</svg>"
        )
    };
    assert_eq!(
        svg.run(&make_source("", content)).unwrap(),
        "<svg><g x='1'/></svg>"
    );
    for observer in [
        "<script href='a.js'/>",
        "<g onclick='a()'/>",
        "<a href='&#106;avascript:b()'/>",
        "<style>g:first-child{fill:red}</style>",
        "<style>g&#43;g{fill:red}</style>",
        "<style>@import'a.css';</style>",
    ] {
        assert_unchanged(&svg, &[&make_source("", &format!("{content}{observer}"))]);
    }
    assert_unchanged(
        &svg,
        &[
            &make_source("<?xml-stylesheet href='a.css'?>", content),
            &make_source("<!DOCTYPE svg [<!ATTLIST g id ID #IMPLIED>]>", content),
            &make_source("", &format!("<foreignObject>{content}</foreignObject>")),
        ],
    );
}

#[test]
fn no_encoding_declaration_is_activated() {
    let late_declaration = format!("<!-- {} --><p><meta charset=koi8-r>", "a ".repeat(600));
    assert_unchanged(
        &make_html_engine(),
        &[&late_declaration, "<!-- a b --><?xml encoding='koi8-r'?>"],
    );
    let xml = engine("xml", &[]);
    let overridden = "\u{FEFF}<?xml version='1.0' encoding='ISO-8859-1'?><a>é</a>";
    assert_eq!(
        xml.run_bytes(overridden.as_bytes()).unwrap(),
        overridden.as_bytes()
    );
    assert_eq!(
        xml.run_bytes("\u{FEFF}<a>é</a>".as_bytes()).unwrap(),
        "<a>é</a>".as_bytes()
    );
    let stylesheet = "\u{FEFF}@charset \"koi8-r\";a{top:0}\n";
    assert_unchanged(&engine("css", &[]), &[stylesheet]);
}
