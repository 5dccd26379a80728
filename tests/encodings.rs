//! A result is read in the same encoding as its input.

use crate::common::{Sandbox, engine, gives};

fn minified(config: &str, file: &[u8]) -> textmill::Result<Vec<u8>> {
    let engine = engine(config, &[]);
    let input = engine.read(file)?;
    input.bytes_of(engine.run(input.text())?)
}

fn encoded(text: &str, label: &str) -> Vec<u8> {
    let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
    encoding.encode(text).0.into_owned()
}

#[test]
fn a_mark_stays_where_a_browser_may_need_it() {
    for (config, input, output) in [
        ("css", "a { b: '→' }", "\u{FEFF}a{b:'→'}\n"),
        ("css", "a { b: c } /* → */", "a{b:c}\n"),
        ("javascript", "f( '→' )", "\u{FEFF}f('→')\n"),
        ("json", "[ \"→\" ]", "[\"→\"]\n"),
    ] {
        let marked = format!("\u{FEFF}{input}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(engine(config, &[]).run(&marked).unwrap(), output);
        assert_eq!(
            minified(config, marked.as_bytes()).unwrap(),
            output.as_bytes()
        );
        assert_eq!(minified(config, &utf16).unwrap(), output.as_bytes());
    }
    gives(&engine("css", &[]), &[("a { b: '→' }", "a{b:'→'}")]);
}

#[test]
fn a_large_file_and_a_mapped_one_keep_their_mark() {
    let large = format!("\u{FEFF}{}", "f( '→' );\n".repeat(100_000));
    let sandbox = Sandbox::with(&[("a.js", &large), ("b.js", "\u{FEFF}f( '→' )")]);
    sandbox.run("run javascript a.js -o large.js", "").ok();
    sandbox
        .run("run javascript b.js -o mapped.js --source-map", "")
        .ok();
    for name in ["large.js", "mapped.js"] {
        assert!(sandbox.read(name).starts_with("\u{FEFF}f('→')"), "{name}");
    }
}

#[test]
fn a_declaration_that_browsers_ignore_stays_ignored() {
    gives(
        &engine("css", &[]),
        &[
            ("@charset \"koi8-r\"; a {}", "@charset \"koi8-r\";a{}"),
            (
                "/* b */@charset \"koi8-r\"; a {}",
                " @charset \"koi8-r\";a{}",
            ),
            ("\n@charset \"koi8-r\"; a {}", " @charset \"koi8-r\";a{}"),
            ("@charset  \"koi8-r\"; a {}", " @charset \"koi8-r\";a{}"),
            ("@charset \"koi8-r\" ; a {}", " @charset \"koi8-r\";a{}"),
        ],
    );
}

#[test]
fn a_declared_encoding_is_read_and_written() {
    for (label, word) in [
        ("Shift_JIS", "ゴミ表メニュー"),
        ("gbk", "亅乗"),
        ("big5", "許功蓋"),
        ("euc-kr", "한글"),
        ("iso-2022-jp", "あ、本"),
        ("windows-1251", "Привет"),
    ] {
        let declaration = format!("@charset \"{label}\";");
        let input = format!("{declaration}\n.{word} a {{ content: \"{word}\" }}");
        let output = format!("{declaration}.{word} a{{content:\"{word}\"}}\n");
        let result = minified("css", &encoded(&input, label)).unwrap();
        assert_eq!(result, encoded(&output, label), "{label}");
    }
}

#[test]
fn bytes_stay_where_the_encoding_makes_no_difference() {
    for (input, output) in [
        (&b".caf\xE9 { b: '\xA9' }"[..], &b".caf\xE9{b:'\xA9'}\n"[..]),
        (
            b"@charset \"utf-8\"; .\xE9{ }",
            b"@charset \"utf-8\";.\xE9{}\n",
        ),
        (
            b"@charset \"latin1\"; .\xC3\xA9{ }",
            b"@charset \"latin1\";.\xC3\xA9{}\n",
        ),
    ] {
        assert_eq!(minified("css", input).unwrap(), output);
    }
}

#[test]
fn a_sheet_whose_encoding_cant_be_known_is_refused() {
    for (file, complaint) in [
        (
            encoded("\n.ゴミ a {}", "sjis"),
            "2:5: `~` may be half of a character",
        ),
        (encoded("@charset \"x\";.ミ{}", "sjis"), "`x` is unknown"),
        (
            "@charset \"sjis\";\n.あ {}".into(),
            "2:3: the file declares Shift_JIS",
        ),
    ] {
        let error = minified("css", &file).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
