//! Models from ARPA files.

use crate::common::Sandbox;
use textmill::Trainer;
use textmill::model::ModelSummary;

#[test]
fn an_arpa_file_is_read_as_it_stands() {
    let arpa = "\\data\\\nngram 1=5\nngram 2=1\n\n\\1-grams:\n-99 <s> 0\n-1 </s>\n-1 good\n-2 home\n-1 go -1\n\n\\2-grams:\n-0.1 go home\n\n\\end\\\n";
    let sandbox = Sandbox::with(&[
        ("m.arpa", arpa),
        ("cut.arpa", &arpa[..60]),
        ("bad.arpa", &arpa.replace("go home", "go hone")),
    ]);
    sandbox.run("train m.arpa -o m.model", "").ok();
    assert_eq!(
        sandbox
            .run("run phone --set dictionary.words=m.model", "4663\n46 4663")
            .ok(),
        "good\ngo home\n"
    );
    sandbox
        .run("train cut.arpa -o m.model", "")
        .refuses(1, &["cut.arpa:"]);
    sandbox
        .run("train bad.arpa -o m.model", "")
        .refuses(1, &["bad.arpa:13:1", "`hone`"]);
}

const ARPA: &str = "\\data\\\nngram 1=4\nngram 2=2\n\n\\1-grams:\n-99 <s> -0.5\n-1 </s>\n-1 good\n-2 home\n\n\
                    \\2-grams:\n-0.1 <s> home\n-0.2 home </s>\n\n\\end\\\n";

fn train(arpa: &str) -> textmill::Result<(Vec<u8>, ModelSummary)> {
    let mut trainer = Trainer::default();
    trainer.add(arpa)?;
    trainer.build(1 << 20)
}

#[test]
fn the_same_model_comes_however_a_tool_wrote_it() {
    let about = "Beginning of data mark: \\data\\\nngram 1=nr\n\\1-grams:\np_1 wd_1 bo_wt_1\n\n";
    let written = [
        ARPA.replace("s>", "S>"),
        ARPA.replace("ngram 1=", "ngram  1=    "),
        ARPA.replace(' ', "\t").replace('\n', " \r\n"),
        ARPA.replace("2=2", "2=2\nngram 3=0\nngram 4=1")
            .replace("\\end", "\\4-grams:\n-1 a b c d\n\\end"),
        format!("{about}{ARPA}"),
    ];
    for arpa in written {
        assert_eq!(train(&arpa).unwrap(), train(ARPA).unwrap(), "{arpa}");
    }
}

#[test]
fn only_ascii_white_space_separates() {
    for word in ["\u{A0}", "\u{3000}", "good\u{A0}", "a\u{2009}b", "\u{85}"] {
        let (_, summary) = train(&ARPA.replace("home", word)).unwrap();
        assert_eq!((summary.words, summary.bigrams), (2, 2), "{word:?}");
    }
}

#[test]
fn wrong_counts_and_other_formats_are_refused_by_name() {
    let cases = [
        (
            ARPA.replace("1=4", "1=5"),
            "2:1: `\\data\\` counts 5 1-grams, but the file has 4",
        ),
        (
            ARPA.replace("2=2", "2=1"),
            "3:1: `\\data\\` counts 1 2-grams, but the file has 2",
        ),
        (
            ARPA.replace("2=2", "2=2\nngram 4=7"),
            "4:1: `\\data\\` counts 7 4-grams, but the file has 0",
        ),
        (
            ARPA.replace("ngram 2=2", ""),
            "11:1: `\\data\\` has no count for `\\2-grams:`",
        ),
        (ARPA.replace("2=2", "2=many"), "3:1: expected a count"),
        (format!("iARPA\n\n{ARPA}"), "1:1: this is IRSTLM's iARPA"),
        (
            format!("qARPA 2 256 256\n\n{ARPA}"),
            "1:1: this is IRSTLM's qARPA",
        ),
    ];
    for (arpa, message) in cases {
        let error = train(&arpa).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn gzip_is_refused_by_name() {
    let (sandbox, gzip) = (Sandbox::with(&[]), b"\x1F\x8B\x08\x00");
    sandbox.write("m.arpa.gz", gzip);
    sandbox
        .run("train m.arpa.gz -o m.model", "")
        .refuses(1, &["m.arpa.gz:1:1", "gzip"]);
    sandbox
        .run("train - -o m.model", gzip)
        .refuses(1, &["<stdin>:1:1", "gzip"]);
}
