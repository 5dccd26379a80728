//! Source maps, through the library and the binary.

use crate::common::{Sandbox, engine};
use oxc_sourcemap::SourceMap;
use serde_json::{Value, json};
use textmill::source_map::Mapped;
use textmill::{Engine, MapRequest, Names};

/// Maps line 0 to line 10 of `a.ts`, and its column 4 to column 8, with the name `first`.
const OLD_MAP: &str = r#"{"version":3,"sourceRoot":"../ts","sources":["a.ts"],"sourcesContent":["typed"],
    "names":["first"],"mappings":"AAUA,IAAQA"}"#;
const POINTING: &str = "let x\n//# sourceMappingURL=a.js.map\n";
const CHAINED: [&str; 2] = ["0:0 10:0", "0:4 10:8 first"];

fn mapped(engine: &Engine, input: &str) -> Mapped {
    let request = MapRequest::new("in/a".as_ref(), "a".as_ref());
    engine
        .run_mapped(input, &mut Names::default(), &request)
        .unwrap()
}

/// Each mapping: its line and column in the output, those in the source, and its name.
fn mappings(json: &str) -> Vec<String> {
    let map = SourceMap::from_json_string(json).unwrap();
    let describe = |token: oxc_sourcemap::Token| {
        let mut text = format!("{}:{}", token.get_dst_line(), token.get_dst_col());
        if token.get_source_id().is_some() {
            text += &format!(" {}:{}", token.get_src_line(), token.get_src_col());
        }
        if let Some(id) = token.get_name_id() {
            text += &format!(" {}", map.get_name(id).unwrap());
        }
        text
    };
    map.get_tokens().map(describe).collect()
}

fn field(json: &str, key: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()[key].take()
}

fn inline(code: &str, map: &str) -> String {
    let data = base64_simd::STANDARD.encode_to_string(map);
    format!("{code}\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,{data}")
}

#[test]
fn columns_count_utf16_units_and_lines_end_as_the_language_says() {
    let javascript = engine("javascript", &[]);
    let cases: [(&str, &[&str]); 4] = [
        ("\u{FEFF}'😀é' + b", &["0:0 0:0", "0:5 0:6", "0:6 0:8"]),
        (
            "a\r\n+\rb\u{2028};\nc",
            &["0:0 0:0", "0:1 1:0", "0:2 2:0", "0:3 3:0", "0:4 4:0"],
        ),
        (
            " `a\r\nb\u{2028}c` + d",
            &["0:0 0:1", "1:0 1:0", "2:0 2:0", "2:2 2:3", "2:3 2:5"],
        ),
        ("", &[]),
    ];
    for (input, expected) in cases {
        assert_eq!(
            mappings(&mapped(&javascript, input).map),
            expected,
            "{input:?}"
        );
    }
    let json = mapped(&engine("json", &[]), "[\"\u{2028}\" ]");
    assert_eq!(mappings(&json.map), ["0:0 0:0", "0:1 0:1", "0:4 0:5"]);
}

#[test]
fn a_long_input_maps_every_token_and_gives_the_same_code() {
    let lua = engine("lua", &[]);
    let input = "x = 1\n".repeat(30_000);
    let result = mapped(&lua, &input);
    assert_eq!(result.code, lua.run(&input).unwrap());
    let all = mappings(&result.map);
    assert_eq!(all.len(), 90_000);
    assert_eq!(all[89_999], format!("0:{} 29999:4", result.code.len() - 2));
}

#[test]
fn a_renamed_word_has_its_name_and_sections_count_as_lines() {
    let input = "1\n+\n1\nfirst + second\n";
    let result = mapped(&engine("jedi-script", &[]), input);
    assert_eq!(result.code, "a+b\n");
    assert_eq!(
        mappings(&result.map),
        ["0:0 3:0 first", "0:1 3:6", "0:2 3:8 second"]
    );
    assert_eq!(field(&result.map, "sourcesContent"), json!([input]));
}

#[test]
fn a_file_of_bytes_keeps_them_and_counts_each_as_a_column() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.lua", b"s = '\xE9\xE9' ;");
    sandbox.run("run lua a.lua -o b.lua --source-map", "").ok();
    assert!(
        std::fs::read(sandbox.path("b.lua"))
            .unwrap()
            .starts_with(b"s='\xE9\xE9'")
    );
    assert_eq!(mappings(&sandbox.read("b.lua.map"))[2], "0:2 0:4");
    assert_eq!(
        field(&sandbox.read("b.lua.map"), "sourcesContent"),
        json!(["s = 'éé' ;"])
    );
}

#[test]
fn the_comment_stays_a_comment_whatever_the_name() {
    let request = MapRequest::new("a #1?.css".as_ref(), "é *\n.css".as_ref());
    let result = engine("css", &[])
        .run_mapped("a{}", &mut Names::default(), &request)
        .unwrap();
    assert_eq!(
        result.code,
        "a{}\n/*# sourceMappingURL=%C3%A9%20%2A%0A.css.map */\n"
    );
    assert_eq!(field(&result.map, "sources"), json!(["a %231%3F.css"]));
}

#[test]
fn a_template_must_be_a_comment_with_a_url() {
    let sandbox = Sandbox::with(&[("a.lua", "x = 1")]);
    let run = |template: &str| {
        let command =
            format!("run lua a.lua -o b.lua --source-map --set source_map_comment={template}");
        sandbox.run(&command, "")
    };
    run("'--map'").refuses(2, &["{url}"]);
    run("'//{url}'").refuses(2, &["not one comment"]);
    run("'--#{url}'").ok();
    assert_eq!(sandbox.read("b.lua"), "x=1\n--#b.lua.map\n");
}

#[test]
fn each_target_gets_a_map_that_check_compares() {
    let sandbox = Sandbox::with(&[("in/deep/a.js", "a ;"), ("in/b.json", "[ 1 ]")]);
    let command = "run javascript,json in -o out --source-map";
    sandbox.run(command, "").ok();
    assert_eq!(
        sandbox.files("out"),
        ["b.json", "b.json.map", "deep/a.js", "deep/a.js.map"]
    );
    assert_eq!(sandbox.read("out/b.json"), "[1]\n");
    assert_eq!(
        field(&sandbox.read("out/deep/a.js.map"), "sources"),
        json!(["../../in/deep/a.js"])
    );

    let check = format!("{command} --check");
    sandbox.run(&check, "").ok();
    sandbox.write("in/b.json", "[1 ]");
    sandbox
        .run(&check, "")
        .refuses(1, &["would change", "b.json"]);

    sandbox
        .run(
            "run javascript in/deep/a.js --out-ext min.js --source-map",
            "",
        )
        .ok();
    assert_eq!(
        field(&sandbox.read("in/deep/a.min.js.map"), "sources"),
        json!(["a.js"])
    );
    sandbox.run("run json -o piped.json --source-map", "1").ok();
    assert_eq!(
        field(&sandbox.read("piped.json.map"), "sources"),
        json!(["stdin"])
    );
}

#[test]
fn a_map_with_no_safe_place_is_refused() {
    let sandbox = Sandbox::with(&[
        ("a.js", POINTING),
        ("b.js", POINTING),
        ("a.js.map", OLD_MAP),
        ("c", "1"),
        ("c.map", "2"),
        ("d.js", "//# sourceMappingURL=c.map"),
    ]);
    for (command, cause) in [
        ("javascript a.js", "must go to files"),
        ("phone c -o out", "only a minifier"),
        ("json c c.map -o out", "same target"),
        ("json c.map -o c", "write over the input"),
        ("javascript d.js -o c", "write over the input"),
        ("javascript a.js b.js --in-place", "also a target"),
    ] {
        sandbox
            .run(&format!("run {command} --source-map"), "")
            .refuses(2, &[cause]);
    }
    assert_eq!(sandbox.read("a.js.map"), OLD_MAP);
}

#[test]
fn a_map_in_a_file_is_chained_and_its_sources_are_found_from_the_new_map() {
    let sandbox = Sandbox::with(&[
        (
            "in/a.js",
            "let x\r\n//# sourceMappingURL=my%20maps/a.map?v=1\r\n// end",
        ),
        ("in/my maps/a.map", &format!("\u{FEFF}{OLD_MAP}")),
    ]);
    sandbox
        .run("run javascript in -o out --source-map --copy-rest", "")
        .ok();
    assert_eq!(sandbox.files("out"), ["a.js", "a.js.map"]);
    let map = sandbox.read("out/a.js.map");
    assert_eq!(mappings(&map), CHAINED);
    assert_eq!(field(&map, "sources"), json!(["../in/ts/a.ts"]));
    assert_eq!(field(&map, "sourcesContent"), json!(["typed"]));
}

#[test]
fn an_inline_index_map_is_chained_and_code_that_it_skips_has_no_source() {
    let index = format!(
        r#"{{"version":3,"sections":[
            {{"offset":{{"line":0,"column":0}},"map":{OLD_MAP}}},
            {{"offset":{{"line":0,"column":6}},"map":
                {{"version":3,"sources":["webpack://b.ts"],"ignoreList":[0],"mappings":"CACC"}}}}]}}"#
    );
    let result = mapped(&engine("javascript", &[]), &inline("let x;y+\nz", &index));
    let expected = [
        "0:0 10:0",
        "0:4 10:8 first",
        "0:5 10:8",
        "0:6",
        "0:7 1:1",
        "0:8",
    ];
    assert_eq!(mappings(&result.map), expected);
    assert_eq!(
        field(&result.map, "sources"),
        json!(["ts/a.ts", "webpack://b.ts"])
    );
    assert_eq!(field(&result.map, "ignoreList"), json!([1]));
}

#[test]
fn only_a_comment_after_the_last_token_points_to_a_map() {
    let javascript = engine("javascript", &[]);
    for input in [
        "`\n//# sourceMappingURL=x\n`",
        "//# sourceMappingURL=x\na",
        "/* //# sourceMappingURL=x */",
    ] {
        assert_eq!(mapped(&javascript, input).unread_map, None, "{input:?}");
    }
    assert_eq!(
        mapped(&javascript, POINTING).unread_map.as_deref(),
        Some("a.js.map")
    );
}

#[test]
fn a_missing_map_is_a_warning_and_a_broken_one_an_error() {
    let sandbox = Sandbox::with(&[("a.js", POINTING)]);
    let ran = sandbox.run("run javascript a.js -o b.js --source-map", "");
    assert!(
        ran.err.contains("a.js.map, which is not a file here"),
        "{ran:?}"
    );
    ran.ok();
    assert_eq!(field(&sandbox.read("b.js.map"), "sources"), json!(["a.js"]));

    for broken in [
        "{",
        r#"{"version":2,"mappings":""}"#,
        r#"{"version":3}"#,
        r#"{"version":3,"sources":["a"],"sourcesContent":[1],"mappings":""}"#,
        r#"{"version":3,"sources":["a"],"ignoreList":[1],"mappings":""}"#,
        r#"{"version":3,"sources":[],"mappings":"AAAA"}"#,
        r#"{"version":3,"sources":["a"],"mappings":"A!AAA"}"#,
    ] {
        sandbox.write("a.js.map", broken);
        let ran = sandbox.run("run javascript a.js -o c.js --source-map", "");
        ran.refuses(1, &["a.js:2:22", "can't be used"]);
    }
    assert_eq!(sandbox.files(""), ["a.js", "a.js.map", "b.js", "b.js.map"]);
}

#[test]
fn in_place_twice_changes_nothing_more() {
    let sandbox = Sandbox::with(&[
        ("a.js", "let x \n//# sourceMappingURL=a.js.map"),
        ("a.js.map", OLD_MAP),
        ("b.js", "f( 1 )"),
        ("c.json", "[ 1 ]"),
    ]);
    let command = "run javascript,json . --in-place --source-map";
    sandbox.run(command, "").ok();
    assert_eq!(sandbox.read("a.js"), POINTING);
    assert_eq!(mappings(&sandbox.read("a.js.map")), CHAINED);
    sandbox.run(&format!("{command} --check"), "").ok();
    sandbox.run(command, "").ok();
    assert_eq!(
        field(&sandbox.read("b.js.map"), "sourcesContent"),
        json!(["f( 1 )"])
    );
    assert_eq!(
        field(&sandbox.read("c.json.map"), "sourcesContent"),
        json!(["[ 1 ]"])
    );
}

#[test]
fn in_place_keeps_a_map_that_the_file_does_not_point_to() {
    let sandbox = Sandbox::with(&[("a.js", "let x"), ("a.js.map", OLD_MAP)]);
    let ran = sandbox.run("run javascript a.js --in-place --source-map", "");
    ran.refuses(1, &["would replace a.js.map"]);
    assert_eq!(sandbox.read("a.js"), "let x");
    assert_eq!(sandbox.read("a.js.map"), OLD_MAP);
}

#[test]
fn copy_rest_leaves_out_the_maps_of_minified_files_only() {
    let sandbox = Sandbox::with(&[
        ("in/a.js", "a"),
        ("in/a.js.map", OLD_MAP),
        ("in/b.js", "b\n//# sourceMappingURL=maps/b.map"),
        ("in/maps/b.map", OLD_MAP),
        ("in/c.min.js", "c"),
        ("in/c.min.js.map", OLD_MAP),
        ("in/level.map", "###"),
    ]);
    let ran = sandbox.run(
        "run javascript in -o out --copy-rest --include !*.min.js",
        "",
    );
    assert_eq!(ran.err.matches("left out").count(), 2, "{ran:?}");
    ran.ok();
    assert_eq!(
        sandbox.files("out"),
        ["a.js", "b.js", "c.min.js", "c.min.js.map", "level.map"]
    );
}

/// The map of `let x`, chained through a map with one mapping and these other fields.
fn chained_through(fields: &str) -> String {
    let old_map = format!(r#"{{"version":3,"mappings":"AAAA",{fields}}}"#);
    mapped(&engine("javascript", &[]), &inline("let x", &old_map)).map
}

#[test]
fn each_form_of_the_comment_is_read_and_one_is_written() {
    let javascript = engine("javascript", &[]);
    let css = engine("css", &[]);
    for mark in ["#", "@", "# ", "@ ", "#\t "] {
        for (engine, input) in [
            (&javascript, format!("a\n//{mark}sourceMappingURL=x.map ")),
            (&javascript, format!("a/*{mark}sourceMappingURL=x.map */")),
            (&css, format!("a{{}}/*{mark}sourceMappingURL=x.map*/")),
        ] {
            let result = mapped(engine, &input);
            assert_eq!(result.unread_map.as_deref(), Some("x.map"), "{input:?}");
            assert!(result.code.contains("# sourceMappingURL=a.map"));
            assert!(!result.code.contains("x.map"));
        }
    }
    let last = mapped(
        &javascript,
        "//# sourceMappingURL=x\n//@ sourceMappingURL=y",
    );
    assert_eq!(last.unread_map.as_deref(), Some("y"));
    assert_eq!(
        mapped(&javascript, "// sourceMappingURL=x").unread_map,
        None
    );
}

#[test]
fn the_root_goes_before_every_source_that_is_not_null() {
    for (root, expected) in [
        ("", json!(["in/a.ts", "/b.ts", null])),
        ("lib", json!(["in/lib/a.ts", "in/lib//b.ts", null])),
        ("app://x/", json!(["app://x/a.ts", "app://x//b.ts", null])),
    ] {
        let fields = format!(r#""sourceRoot":"{root}","sources":["a.ts","/b.ts",null]"#);
        assert_eq!(field(&chained_through(&fields), "sources"), expected);
    }
}

#[test]
fn the_ignore_list_is_written_under_its_standard_name() {
    for key in ["ignoreList", "x_google_ignoreList"] {
        let map = chained_through(&format!(r#""sources":["a","b"],"{key}":[1]"#));
        assert_eq!(field(&map, "ignoreList"), json!([1]));
    }
}

#[test]
fn a_lone_surrogate_is_kept_in_a_source_and_replaced_in_a_name() {
    let contents = r#""sourcesContent":["a\ud800b\udc00 \ud83d\ude00",null]"#;
    let map = chained_through(&format!(r#""sources":["a","b"],{contents}"#));
    assert!(map.contains(contents), "{map}");

    let old_map = r#"{"version":3,"sources":["\udc00.ts"],"names":["\ud800\ud83d\ude00"],"mappings":"AAAAA"}"#;
    let map = mapped(&engine("javascript", &[]), &inline("x", old_map)).map;
    assert_eq!(field(&map, "names"), json!(["\u{FFFD}😀"]));
    assert_eq!(field(&map, "sources"), json!(["in/\u{FFFD}.ts"]));
}

#[test]
fn a_debug_id_is_kept_in_the_map_and_in_its_comment() {
    const ID: &str = "0f3c9a52-7b1e-4d68-9c40-5e2a81d7b6f3";
    for key in ["debugId", "debug_id"] {
        let map = chained_through(&format!(r#""sources":["a"],"{key}":"{ID}""#));
        assert_eq!(field(&map, "debugId"), ID);
    }
    let javascript = engine("javascript", &[]);
    let code = format!("let x\n//# debugId={ID}");
    let comment_last = format!("{}\n//# debugId={ID}", inline("let x", OLD_MAP));
    for input in [&code, &inline(&code, OLD_MAP), &comment_last] {
        let result = mapped(&javascript, input);
        assert_eq!(result.code, format!("{code}\n//# sourceMappingURL=a.map\n"));
        assert_eq!(field(&result.map, "debugId"), ID);
    }
}

#[test]
fn a_map_that_a_run_outdates_is_named_and_kept() {
    let elsewhere = "let  x\n//# sourceMappingURL=maps/a.map";
    let cases: [(&str, &str, &[&str]); 9] = [
        (POINTING, "--in-place", &["a.js.map"]),
        ("let  x", "--in-place", &["a.js.map"]),
        (elsewhere, "--in-place", &["maps/a.map", "a.js.map"]),
        (elsewhere, "-o b.js", &["b.js.map"]),
        ("let x\n", "--in-place", &[]),
        (POINTING, "--in-place --source-map", &[]),
        (POINTING, "--in-place --check", &[]),
        (POINTING, "-o b.js --source-map", &[]),
        (POINTING, "-o c.js", &[]),
    ];
    for (input, options, outdated) in cases {
        let sandbox = Sandbox::with(&[
            ("a.js", input),
            ("a.js.map", OLD_MAP),
            ("b.js", "old"),
            ("b.js.map", OLD_MAP),
            ("maps/a.map", OLD_MAP),
        ]);
        let said = sandbox
            .run(&format!("run javascript a.js {options}"), "")
            .err;
        assert_eq!(
            said.matches("warning").count(),
            outdated.len(),
            "{options}: {said}"
        );
        for map in outdated {
            assert!(said.contains(&format!("{map} is the map of")), "{said}");
            assert_eq!(sandbox.read(map), OLD_MAP);
        }
    }

    let sandbox = Sandbox::with(&[("a.js", elsewhere), ("maps/a.map", OLD_MAP)]);
    let ran = sandbox.run("run javascript a.js --in-place --source-map", "");
    assert!(
        ran.err.contains("maps/a.map is the map of an earlier"),
        "{ran:?}"
    );
    ran.ok();
}
