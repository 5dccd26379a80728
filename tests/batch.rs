//! Files and folders, through the binary.

use crate::common::Sandbox;

fn tree() -> Sandbox {
    Sandbox::with(&[
        ("in/a.json", "[ 1 ]"),
        ("in/deep/b.JSON", "[ 2 ]"),
        ("in/deep/c.lua", "x = 3"),
        ("in/logo.txt", "as  is"),
        ("in/.hidden/d.json", "[ 4 ]"),
        ("in/.gitignore", "deep\n"),
    ])
}

#[test]
fn several_files_print_in_the_order_given() {
    assert_eq!(
        tree()
            .run("run json in/deep/b.JSON - in/a.json", "[ 0 ]")
            .ok(),
        "[2]\n[0]\n[1]\n"
    );
}

#[test]
fn a_folder_is_mirrored_by_extension() {
    let sandbox = tree();
    sandbox.run("run json in", "").refuses(2, &["-o DIR"]);
    sandbox
        .run("run json in -o out --out-ext min.json", "")
        .ok();
    assert_eq!(sandbox.files("out"), ["a.min.json", "deep/b.min.json"]);
    assert_eq!(sandbox.read("out/deep/b.min.json"), "[2]\n");
}

#[test]
fn globs_narrow_a_folder_and_finding_nothing_is_an_error() {
    let sandbox = tree();
    sandbox
        .run(
            "run json,lua in -o one --include deep/* --exclude *.lua",
            "",
        )
        .ok();
    sandbox
        .run("run json,lua in -o two --exclude deep", "")
        .ok();
    assert_eq!(
        (sandbox.files("one"), sandbox.files("two")),
        (vec!["deep/b.JSON".into()], vec!["a.json".into()])
    );
    sandbox
        .run("run wgsl in -o three", "")
        .refuses(1, &["no file", "wgsl"]);
}

#[test]
fn a_negated_glob_leaves_files_to_be_copied() {
    let sandbox = Sandbox::with(&[
        ("in/a.js", "a = 1"),
        ("in/b.min.js", "b = 1"),
        ("in/vendor/c.js", "c = 1"),
    ]);
    let minified = |globs: &str| {
        sandbox
            .run(&format!("run javascript in -o out --copy-rest {globs}"), "")
            .ok();
        ["a.js", "b.min.js", "vendor/c.js"]
            .map(|name| !sandbox.read(&format!("out/{name}")).contains(' '))
    };
    assert_eq!(minified("--include !*.min.js"), [true, false, true]);
    assert_eq!(
        minified("--include !vendor/ --include *.js"),
        [true, true, false]
    );
    assert_eq!(
        minified("--include !*.js --include b.*"),
        [false, true, false]
    );
    sandbox
        .run(
            "run javascript in -o few --exclude *.js --exclude !c.js",
            "",
        )
        .ok();
    assert_eq!(sandbox.files("few"), ["vendor/c.js"]);
}

#[test]
fn a_glob_that_matches_only_unlisted_endings_says_so() {
    for more in ["", "--copy-rest", "--include *.json"] {
        let command = format!("run json in -o out --include *.txt {more}");
        tree().run(&command, "").refuses(
            1,
            &["logo.txt", "`*.txt` matches only", "`extensions` (json,"],
        );
    }
}

#[test]
fn results_beside_their_inputs_can_be_made_again() {
    let sandbox = Sandbox::with(&[("in/a.js", "a = 1")]);
    sandbox
        .run("run javascript in -o in --out-ext min.js", "")
        .ok();
    sandbox.write("in/a.js", "a = 2");
    sandbox
        .run("run javascript in -o in/ --out-ext .min.js", "")
        .ok();
    assert_eq!(sandbox.files("in"), ["a.js", "a.min.js"]);
    assert_eq!(sandbox.read("in/a.min.js"), "a=2\n");
    sandbox.write("in/a.mjs", "source");
    sandbox
        .run("run javascript in -o in --out-ext mjs", "")
        .refuses(2, &["a.mjs"]);
}

#[test]
fn a_language_of_bytes_keeps_them() {
    let sandbox = Sandbox::with(&[]);
    // Shift-JIS, whose second bytes may be ASCII, and Latin-1.
    sandbox.write(
        "a.lua",
        b"-- \x93\xFA\x96{\ns = '\x96{\xFF' .. [[\x85\xA0]]",
    );
    sandbox.run("run lua a.lua --in-place", "").ok();
    assert_eq!(
        std::fs::read(sandbox.path("a.lua")).unwrap(),
        b"s='\x96{\xFF'..[[\x85\xA0]]\n"
    );
    assert!(
        sandbox
            .run("check lua a.lua", "")
            .ok()
            .contains("pest confirms 5 tokens")
    );
    sandbox
        .run("run lua", b"\xE9 = '")
        .refuses(1, &["<stdin>:1:5"]);
    sandbox
        .run("run lua a.lua --set bytes=false", "")
        .refuses(1, &["0x96 is not UTF-8"]);
}

#[test]
fn a_mixed_tree_takes_one_step() {
    let sandbox = tree();
    sandbox.run("run lua,json in -o dist --copy-rest", "").ok();
    assert_eq!(
        sandbox.files("dist"),
        ["a.json", "deep/b.JSON", "deep/c.lua", "logo.txt"]
    );
    assert_eq!(
        [
            sandbox.read("dist/deep/c.lua"),
            sandbox.read("dist/logo.txt")
        ],
        ["x=3\n", "as  is"]
    );
    sandbox
        .run("run lua,json in -o dist --copy-rest --check", "")
        .ok();
}

#[test]
fn an_output_folder_inside_the_input_is_skipped() {
    let sandbox = tree();
    (0..2).for_each(|_| drop(sandbox.run("run json in -o in/../in/min", "").ok()));
    assert_eq!(sandbox.files("in/min"), ["a.json", "deep/b.JSON"]);
}

#[test]
fn a_file_that_fails_leaves_its_target_and_the_rest_go_on() {
    let sandbox = Sandbox::with(&[
        ("in/a.json", "[ 1, x ]"),
        ("in/b.json", "[ 2 ]"),
        ("out/a.json", "old"),
    ]);
    sandbox
        .run("run json in -o out", "")
        .refuses(1, &["a.json:1:6", "1 of 2 files failed"]);
    assert_eq!(
        [sandbox.read("out/a.json"), sandbox.read("out/b.json")],
        ["old", "[2]\n"]
    );
    let ran = sandbox.run("run json in/a.json gone.json in/b.json", "");
    assert_eq!((ran.status, ran.out.as_str()), (Some(1), "[2]\n"));
}

#[test]
fn what_could_lose_data_is_refused_before_any_work() {
    let sandbox = tree();
    sandbox.write("other/a.json", "[ 9 ]");
    let before = sandbox.files("");
    for (arguments, cause) in [
        ("json in/a.json -o in/a.json", "write over"),
        ("json in -o ./in", "write over"),
        ("json in -o new/../in", "write over"),
        ("json in/a.json other/a.json -o out", "same target"),
        ("json in other -o out", "same target"),
        ("phone in/logo.txt --in-place", "only for minifying"),
        ("jedi-script in/logo.txt --in-place", "only for minifying"),
        ("json in --in-place --set extensions=[]", "every file"),
        ("json --in-place", "standard input"),
        (
            "jedi-script in/logo.txt --name-map in/logo.txt",
            "write over",
        ),
        (
            "phone --set dictionary.words=['english','in/logo.txt'] -o in/logo.txt",
            "write over",
        ),
        ("json in -o other/a.json", "output folder"),
    ] {
        sandbox
            .run(&format!("run {arguments}"), "")
            .refuses(2, &[cause]);
    }
    assert_eq!(
        (sandbox.files(""), sandbox.read("in/a.json")),
        (before, "[ 1 ]".into())
    );
}

#[test]
fn check_names_and_counts_what_would_change() {
    let sandbox = Sandbox::with(&[
        ("t/1.in", "1\nA\n1\n2"),
        ("t/1.ans", "A\n"),
        ("t/2.in", "1\nB\n1\n2"),
        ("t/2.ans", "A\n"),
    ]);
    let command = "run t9-static t/ --include *.in -o t/ --out-ext ans";
    sandbox
        .run(&format!("{command} --check"), "")
        .refuses(1, &["would change: t/2.ans", "1 of 2 files"]);
    assert_eq!(sandbox.read("t/2.ans"), "A\n");
    sandbox.run(command, "").ok();
    sandbox.run(&format!("{command} --check"), "").ok();
}

#[test]
fn stats_go_to_standard_error() {
    let ran = tree().run("run json in/a.json --stats=json", "");
    let stats: serde_json::Value = serde_json::from_str(&ran.err).unwrap();
    assert_eq!(
        [&stats["files"], &stats["bytes_in"], &stats["bytes_out"]],
        [1, 5, 4]
    );
    assert!(
        tree()
            .run("run json --stats in/a.json", "")
            .err
            .starts_with("1 file: 5 -> 4 bytes (80.0%)")
    );
}

#[test]
fn plain_files_share_their_names_in_sorted_order_whatever_the_jobs() {
    let sandbox = Sandbox::with(&[("1.js", "_one _two"), ("2.js", "_two _three a")]);
    for jobs in [1, 2, 8] {
        let options =
            format!("--set sections=[] --set rename.only=^_ --name-map map.json --jobs {jobs}");
        assert_eq!(
            sandbox
                .run(&format!("run jedi-script 2.js 1.js {options}"), "")
                .ok(),
            "c d a\nb c\n"
        );
        assert_eq!(
            sandbox.read("map.json"),
            "{\n  \"_one\": \"b\",\n  \"_two\": \"c\",\n  \"_three\": \"d\"\n}\n"
        );
    }
}

#[test]
fn other_inputs_each_start_afresh_whatever_the_jobs() {
    let sandbox = Sandbox::with(&[("w.txt", "act 1\nbat 1\n")]);
    (0..600).for_each(|n| sandbox.write(&format!("{n}"), if n % 3 == 0 { "228*" } else { "228" }));
    let (names, wanted) = (
        (0..600).map(|n| format!("{n} ")).collect::<String>(),
        "bat\nact\nact\n".repeat(200),
    );
    for jobs in [1, 7] {
        let command = format!(
            "run t9-adaptive --set sections=[] --set dictionary.words=w.txt -j {jobs} {names}"
        );
        assert_eq!(sandbox.run(&command, "").ok(), wanted);
    }
    let sandbox = Sandbox::with(&[("1", "0\n1\nx"), ("2", "0\n1\ny")]);
    assert_eq!(sandbox.run("run jedi-script 1 2", "").ok(), "a\na\n");
}

#[test]
fn other_encodings_are_refused_at_the_first_bad_byte() {
    let sandbox = Sandbox::with(&[]);
    sandbox
        .run("run json", b"[\n \"caf\xE9\"]")
        .refuses(1, &["<stdin>:2:6", "0xE9"]);
    sandbox
        .run("run json", b"\xFE\xFF\x001\xD8\x00\x001")
        .refuses(1, &["<stdin>:1:2", "UTF-16"]);
    assert_eq!(sandbox.run("run json", b"\xFE\xFF\x00 \x001").ok(), "1\n");
}

#[test]
fn users_text_cannot_drive_the_terminal() {
    let ran = Sandbox::with(&[]).run("run json", "\u{1b}[2J");
    assert!(
        ran.err.contains("\\u{1b}[2J") && !ran.err.contains('\u{1b}'),
        "{ran:?}"
    );
}

#[cfg(unix)]
mod unix {
    use super::*;

    #[test]
    fn writes_keep_permissions_and_links() {
        let sandbox = tree();
        let script = "chmod 640 in/a.json && chmod 700 in/deep/c.lua && ln -s in/a.json link.json && \
                      textmill run json link.json --in-place && textmill run lua in -o out && \
                      test -L link.json && ls -l in/a.json out/deep/c.lua | cut -c1-10";
        assert_eq!(sandbox.shell(script).ok(), "-rw-r-----\n-rwx------\n");
        assert_eq!(sandbox.read("in/a.json"), "[1]\n");
    }

    #[test]
    fn links_in_a_folder_are_skipped_and_a_link_to_an_input_is_that_input() {
        let sandbox = tree();
        sandbox
            .shell("ln -s a.json in/link.json && ln -s in alias && textmill run json in -o out")
            .ok();
        assert_eq!(sandbox.files("out"), ["a.json", "deep/b.JSON"]);
        sandbox
            .run("run json in -o alias", "")
            .refuses(2, &["write over"]);
    }

    #[test]
    fn a_private_folder_is_mirrored_as_private() {
        let script =
            "chmod 700 in/deep && textmill run json in -o out && ls -ld out/deep | cut -c1-10";
        assert_eq!(tree().shell(script).ok(), "drwx------\n");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn redirected_streams_are_not_written_over() {
        let sandbox = tree();
        sandbox
            .shell("textmill run json -o in/a.json < in/a.json")
            .refuses(2, &["write over"]);
        sandbox
            .shell("echo old > log; textmill run json in/a.json -o /dev/stdout >> log")
            .ok();
        assert_eq!(sandbox.read("log"), "old\n[1]\n");
    }

    #[test]
    fn a_write_that_fails_part_way_leaves_the_old_file() {
        let source = format!("[ {}0 ]", "1, ".repeat(50_000));
        let sandbox = Sandbox::with(&[("a.json", &source)]);
        sandbox
            .shell("ulimit -f 8; textmill run json a.json --in-place")
            .refuses(1, &["cannot write"]);
        assert_eq!(
            (sandbox.files(""), sandbox.read("a.json") == source),
            (vec!["a.json".into()], true)
        );
        // Now the signal kills it.
        assert_ne!(
            sandbox
                .shell("ulimit -f 8; textmill run json a.json --in-place")
                .status,
            Some(0)
        );
        assert!(sandbox.read("a.json") == source);
    }

    #[test]
    fn a_closed_pipe_ends_quietly() {
        let sandbox = Sandbox::with(&[("a.json", &"[ 1 ]\n".repeat(200_000))]);
        let ran = sandbox.shell("{ textmill run json a.json a.json; echo $? >&2; } | head -c 1");
        assert_eq!((ran.out.as_str(), ran.err.as_str()), ("[", "0\n"));
    }
}
