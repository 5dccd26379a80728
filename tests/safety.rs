//! Nothing is lost, whatever happens to the files or the process meanwhile. Through the binary.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, chown, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};

use crate::common::{BINARY, Sandbox};

const RENAMING: &str = "run lua --set rename.rule=name --set rename.only=^_ --in-place";

fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    let mut command = Command::new(BINARY);
    command
        .args(arguments.split_whitespace())
        .current_dir(sandbox.path(""));
    command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Runs a renaming of `a.lua`, `b.lua` and a pipe, and calls `meanwhile` once both files are read.
fn rename_with_a_pause(sandbox: &Sandbox, meanwhile: impl FnOnce()) -> (Option<i32>, String) {
    sandbox.shell("mkfifo z.lua").ok();
    let child = start(
        sandbox,
        &format!("{RENAMING} a.lua b.lua z.lua --name-map map.json"),
    );
    let mut pipe = File::options()
        .write(true)
        .open(sandbox.path("z.lua"))
        .unwrap();
    meanwhile();
    // This is minified already, so nothing is written back to the pipe.
    pipe.write_all(b"z=1\n").unwrap();
    drop(pipe);
    let done = child.wait_with_output().unwrap();
    (done.status.code(), String::from_utf8(done.stderr).unwrap())
}

#[test]
fn in_place_refuses_a_file_of_another_language_before_any_work() {
    let sandbox = Sandbox::with(&[
        ("a.js", "a = 1"),
        ("half.py", "x = y // 2"),
        ("Makefile", "a: b"),
    ]);
    sandbox
        .run("run javascript a.js half.py --in-place", "")
        .refuses(2, &["half.py", r#""py"]'`"#]);
    sandbox
        .run("run javascript,json a.js Makefile --in-place", "")
        .refuses(2, &["Makefile", "extensions=[]"]);
    assert_eq!(
        [sandbox.read("a.js"), sandbox.read("half.py")],
        ["a = 1", "x = y // 2"]
    );
    sandbox
        .run(
            r#"run javascript half.py --in-place --set extensions=["py"]"#,
            "",
        )
        .ok();
}

#[test]
fn following_the_hint_about_extensions_works() {
    for (arguments, hinted_arguments) in [
        ("json a.json b.data", "json a.json b.data"),
        ("json a.json \"b.it's\"", "json a.json \"b.it's\""),
        ("json . --include 'b.d*'", "json . --include 'b.d*'"),
        ("lua,json a.json b.data", "json b.data"),
        ("lua,json . --include 'b.d*'", "json b.data"),
        ("json . b", "json b"),
    ] {
        let files = ["a.json", "b.data", "b.it's", "b"];
        let sandbox = Sandbox::with(&files.map(|name| (name, "[ 1 ]")));
        let said = sandbox
            .shell(&format!("textmill run {arguments} --in-place"))
            .err;
        let needs_its_own_run = arguments != hinted_arguments;
        assert_eq!(said.contains("on it alone"), needs_its_own_run, "{said}");
        let option = said
            .split('`')
            .find(|part| part.starts_with("--set"))
            .unwrap();
        sandbox
            .shell(&format!(
                "textmill run {hinted_arguments} --in-place {option}"
            ))
            .ok();
        assert!(files[1..].iter().any(|name| sandbox.read(name) == "[1]\n"));
    }
}

#[test]
fn a_record_appended_during_in_place_is_kept() {
    let records = "{ \"a\": 1 }\n".repeat(400_000);
    // On a busy machine a whole run may fall between two records. That shows nothing, so it is tried again.
    for _ in 0..50 {
        let sandbox = Sandbox::with(&[("log.jsonl", &records), ("other.json", "[ 1 ]")]);
        let mut log = File::options()
            .append(true)
            .open(sandbox.path("log.jsonl"))
            .unwrap();
        let mut child = start(&sandbox, "run json log.jsonl other.json --in-place");
        let mut appended = 0;
        while child.try_wait().unwrap().is_none() {
            log.write_all(b"2\n").unwrap();
            appended += 1;
        }
        let done = child.wait_with_output().unwrap();
        if done.status.success() {
            continue;
        }
        assert!(String::from_utf8(done.stderr).unwrap().contains("changed"));
        assert!(sandbox.read("log.jsonl") == records + &"2\n".repeat(appended));
        assert_eq!(sandbox.read("other.json"), "[1]\n");
        assert_eq!(sandbox.files(""), ["log.jsonl", "other.json"]);
        return;
    }
    panic!("no run noticed that its input grew");
}

#[test]
fn an_input_that_is_cut_while_it_is_read_never_ends_the_batch() {
    let sandbox = Sandbox::with(&[("b.json", "[ 1 ]")]);
    for milliseconds in 0..12 {
        sandbox.write("a.json", "1\n".repeat(2_000_000));
        let mut child = start(&sandbox, "run json a.json b.json -o out -j 1");
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        File::create(sandbox.path("a.json")).unwrap();
        assert!(matches!(child.wait().unwrap().code(), Some(0 | 1)));
        assert_eq!(sandbox.read("out/b.json"), "[1]\n");
        fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

#[test]
fn files_that_share_names_are_all_replaced_or_none() {
    let sandbox = Sandbox::with(&[
        ("a.lua", "_x = 1"),
        ("b.lua", "_y = _x"),
        ("bad.lua", "_x = '"),
        ("file", ""),
    ]);
    let before = sandbox.files("");
    for (arguments, cause) in [
        ("a.lua b.lua bad.lua --name-map map.json", "bad.lua:1:6"),
        ("a.lua b.lua gone.lua", "gone.lua"),
        (
            "a.lua b.lua --name-map file/map.json",
            "map.json: cannot write",
        ),
    ] {
        sandbox
            .run(&format!("{RENAMING} {arguments}"), "")
            .refuses(1, &[cause, "a.lua: this stays as it is"]);
        assert_eq!(
            [sandbox.read("a.lua"), sandbox.read("b.lua")],
            ["_x = 1", "_y = _x"]
        );
        assert_eq!(sandbox.files(""), before);
    }
    sandbox
        .run(&format!("{RENAMING} a.lua b.lua --name-map map.json"), "")
        .ok();
    assert_eq!(
        [sandbox.read("a.lua"), sandbox.read("b.lua")],
        ["a=1\n", "b=a\n"]
    );
    assert!(sandbox.read("map.json").contains(r#""_y": "b""#));
}

#[test]
fn a_file_that_changes_after_it_is_read_undoes_those_that_share_its_names() {
    let sandbox = Sandbox::with(&[
        ("a.lua", "_x = 1"),
        ("b.lua", "_y = _x"),
        ("map.json", "old"),
    ]);
    let (status, said) = rename_with_a_pause(&sandbox, || sandbox.write("b.lua", "_y = _x + 1"));
    assert!(
        status == Some(1) && said.contains("b.lua: cannot write: this file changed"),
        "{said}"
    );
    assert_eq!(
        ["a.lua", "b.lua", "map.json"].map(|name| sandbox.read(name)),
        ["_x = 1", "_y = _x + 1", "old"]
    );
    assert_eq!(sandbox.files(""), ["a.lua", "b.lua", "map.json", "z.lua"]);
}

#[test]
fn a_signal_waits_for_the_temporary_files_to_go() {
    for (signal, number) in [("INT", 2), ("TERM", 15), ("XCPU", 24)] {
        let sandbox = Sandbox::with(&[("a.lua", "_x = 1"), ("b.lua", "_y = _x")]);
        let temporary_files = || sandbox.files("").concat().matches(".textmill-").count();
        // The run waits at this pipe, with both results in temporary files, so it can't end before the signal.
        sandbox.shell("mkfifo names").ok();
        let arguments = format!("{RENAMING} a.lua b.lua --name-map names");
        let mut child = start(&sandbox, &arguments);
        while temporary_files() < 2 {
            assert_eq!(child.try_wait().unwrap(), None);
        }
        let kill = format!("kill -{signal} {}", child.id());
        sandbox.shell(&kill).ok();
        // Opening both ends never waits.
        let mut both_ends = File::options();
        both_ends.read(true).write(true);
        let _pipe = both_ends.open(sandbox.path("names")).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(temporary_files(), 0);
        let files = [sandbox.read("a.lua"), sandbox.read("b.lua")];
        assert!(
            files == ["_x = 1", "_y = _x"] || files == ["a=1\n", "b=a\n"],
            "{files:?}"
        );
    }
}

#[test]
fn a_limit_on_file_size_fails_the_file_and_leaves_no_temporary_one() {
    let small = format!("[ {}0 ]\n", "1, ".repeat(5_000));
    let large = small.repeat(100);
    let words: Vec<String> = (0..3_000)
        .map(|n| format!("{n:b}").replace('0', "a").replace('1', "b"))
        .collect();
    let sandbox = Sandbox::with(&[
        ("in/small.json", &small),
        ("in/words.txt", &words.join(" ")),
        ("large.json", &large),
    ]);
    let before = sandbox.files("");
    for command in [
        "run json in --in-place",
        "run json in -o out --copy-rest --source-map",
        "run json large.json -o out.json",
        "train in/words.txt -o a.model",
        "new mine.toml --from javascript",
    ] {
        sandbox
            .shell(&format!("ulimit -f 1; textmill {command}"))
            .refuses(1, &["cannot write", "too large"]);
        assert_eq!(sandbox.files(""), before, "{command}");
    }
    assert_eq!(sandbox.read("in/small.json"), small);
}

#[test]
fn in_place_keeps_the_group_and_leaves_a_file_that_the_user_may_not_write() {
    let sandbox = Sandbox::with(&[("team/ours.json", "[ 1 ]"), ("team/theirs.json", "[ 2 ]")]);
    let ours = sandbox.path("team/ours.json");
    // Another user may be unable to reach the binary where it is.
    let setup = format!("cp '{BINARY}' . && chmod 755 . && chmod 2777 team && chmod 664 team/*");
    sandbox.shell(&setup).ok();
    let mut command = Command::new(sandbox.path("textmill"));
    command
        .args(["run", "json", "team", "--in-place"])
        .current_dir(sandbox.path(""));
    let folder = sandbox.path("team").metadata().unwrap();
    let is_root = folder.uid() == 0;
    if is_root {
        // Root may write any file, so the command runs as a user who owns neither.
        chown(&ours, Some(60_001), Some(60_002)).unwrap();
        command.uid(60_003).gid(60_002);
    } else {
        let groups = sandbox.shell("id -G").ok();
        let mut groups = groups.split_whitespace().map(|id| id.parse().unwrap());
        chown(&ours, None, groups.find(|&id| id != folder.gid())).unwrap();
        sandbox.shell("chmod u-w team/theirs.json").ok();
    }
    // New files get the folder's group, so only a file of another group shows that its own is kept.
    let group = ours.metadata().unwrap().gid();
    assert_ne!(
        group,
        folder.gid(),
        "this test needs root, or a user who is in two groups"
    );

    let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(
        said.contains("theirs.json: cannot write: this file is read-only"),
        "{said}"
    );
    assert_eq!(sandbox.read("team/theirs.json"), "[ 2 ]");
    assert_eq!(sandbox.read("team/ours.json"), "[1]\n");
    let file = ours.metadata().unwrap();
    assert_eq!([file.gid(), file.mode() & 0o777], [group, 0o664]);
}

#[test]
fn a_read_only_file_is_never_replaced() {
    let map = r#"{"version":3,"sources":[],"mappings":""}"#;
    let files = [
        ("a.js", "a = 1\n//# sourceMappingURL=a.js.map"),
        ("a.js.map", map),
        ("a.lua", "_x = 1"),
        ("a.model", ""),
        ("locked.lua", "_y = _x"),
        ("text.txt", "Good day."),
    ];
    let sandbox = Sandbox::with(&files);
    sandbox.shell("chmod a-w locked.lua a.js.map a.model").ok();
    for command in [
        "run lua locked.lua --in-place",
        "run lua locked.lua --in-place --source-map",
        "run lua a.lua -o locked.lua",
        "run javascript a.js --in-place --source-map",
        &format!("{RENAMING} a.lua locked.lua"),
        &format!("{RENAMING} a.lua --name-map a.js.map"),
        "train text.txt -o a.model",
    ] {
        sandbox.run(command, "").refuses(1, &["is read-only"]);
        assert_eq!(sandbox.files(""), files.map(|(name, _)| name));
        for (name, text) in files {
            assert_eq!(sandbox.read(name), text, "{command}");
        }
    }
}

#[test]
fn the_results_of_read_only_inputs_can_be_made_again() {
    let sandbox = Sandbox::with(&[("in/a.json", "[ 1 ]"), ("in/b.txt", "b")]);
    let command = "textmill run json in -o out --copy-rest --source-map";
    let script =
        format!("chmod a-w in/* && {command} && {command} --keep-lines && ls -l out/a.json");
    assert!(sandbox.shell(&script).ok().starts_with("-r--"));
}

#[test]
fn nothing_is_written_through_a_link_that_the_command_does_not_name() {
    for (link, destination, arguments) in [
        ("out/a.json", "kept/b.json", "in -o out"),
        ("out/a.json", "kept/new.json", "in -o out"),
        ("out/a.json", "kept/b.json", "in/a.json -o out"),
        (
            "out/b.json",
            "kept/b.json",
            "in/a.json in/x/y/b.json -o out",
        ),
        (
            "out/b.txt",
            "kept/b.json",
            "in/a.json in/b.txt -o out --copy-rest",
        ),
        ("out/x/y/b.json", "kept/b.json", "in -o out"),
        ("out/x/y", "kept", "in -o out"),
        ("out/x", "kept", "in -o out"),
        ("out/a.min", "kept/b.json", "in -o out --out-ext min"),
        ("in/a.min", "kept/b.json", "in/a.json --out-ext min"),
        ("out/a.json.map", "kept/b.json", "in -o out --source-map"),
        (
            "out/c.map",
            "kept/b.json",
            "in/a.json -o out/c --source-map",
        ),
        (
            "in/a.json.map",
            "kept/new.json",
            "in --in-place --source-map",
        ),
    ] {
        let sandbox = Sandbox::with(&[
            ("in/a.json", "[ 1 ]"),
            ("in/b.txt", "b"),
            ("in/x/y/b.json", "[ 2 ]"),
            ("kept/b.json", "precious"),
        ]);
        fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        symlink(sandbox.path(destination), sandbox.path(link)).unwrap();
        let before = sandbox.files("");
        sandbox
            .run(&format!("run json,lua {arguments}"), "")
            .refuses(2, &[&format!("{link} is a link")]);
        assert_eq!(sandbox.files(""), before);
        assert_eq!(sandbox.read("kept/b.json"), "precious");
    }
}

#[test]
fn a_link_that_is_named_or_only_compared_is_followed() {
    let sandbox = Sandbox::with(&[("in/a.json", "[ 1 ]"), ("real/b.json", "old")]);
    sandbox
        .shell("mkdir expected; ln -s real out; ln -s ../real/b.json expected/a.json")
        .ok();
    sandbox.run("run json in -o out", "").ok();
    sandbox
        .run("run json in/a.json -o expected/a.json", "")
        .ok();
    assert_eq!(sandbox.read("real/a.json"), "[1]\n");
    assert_eq!(sandbox.read("real/b.json"), "[1]\n");
    sandbox.run("run json in -o expected --check", "").ok();
}

fn site() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("site/a.js", "a = 1"),
        ("site/.env", "KEY"),
        ("site/.well-known/id.js", "b = 2"),
    ]);
    sandbox
        .shell(
            "cd site; mkdir -p empty/inner secret; touch secret/.key; ln -s a.js link.js; ln -s ../gone far",
        )
        .ok();
    sandbox
}

#[test]
fn copy_rest_copies_links_and_empty_folders_and_names_what_is_hidden() {
    let sandbox = site();
    let command = "run javascript site -o dist --copy-rest";
    sandbox
        .run(&format!("{command} --check"), "")
        .refuses(1, &["dist/empty/inner", "dist/link.js"]);
    for _ in 0..2 {
        let ran = sandbox.run(command, "");
        assert!(
            ["site/.env", "site/.well-known", "secret/.key", "`--hidden`"]
                .iter()
                .all(|word| ran.err.contains(word))
        );
        ran.ok();
    }
    assert_eq!(sandbox.files("dist"), ["a.js", "far", "link.js"]);
    assert_eq!(
        sandbox
            .shell("cd dist; readlink link.js far; ls -d empty/inner secret")
            .ok(),
        "a.js\n../gone\nempty/inner\nsecret\n"
    );
    sandbox.run(&format!("{command} --check"), "").ok();
    assert_eq!(
        sandbox
            .run(&format!("{command} --hidden --exclude .env"), "")
            .err,
        ""
    );
    assert_eq!(
        sandbox.files("dist"),
        [".well-known/id.js", "a.js", "far", "link.js", "secret/.key"]
    );
    assert_eq!(sandbox.read("dist/.well-known/id.js"), "b=2\n");
}

#[test]
fn copy_rest_never_writes_through_a_link_that_it_made() {
    let sandbox = site();
    sandbox
        .run("run javascript site -o dist --copy-rest", "")
        .ok();
    sandbox
        .shell("mkdir gone other; rm site/far; mkdir site/far; touch site/far/x; ln -s ../gone other/far")
        .ok();
    sandbox
        .run("run javascript site -o dist --copy-rest", "")
        .refuses(2, &["dist/far is a link"]);
    sandbox
        .run("run javascript other site -o new --copy-rest", "")
        .refuses(2, &["same target"]);
    assert!(sandbox.files("gone").is_empty());
}

#[test]
fn a_large_file_gives_the_same_to_a_file_as_to_standard_output() {
    let source = format!("\u{FEFF}\u{FEFF}{}", "x = x + 1 -- more\n".repeat(70_000));
    let sandbox = Sandbox::with(&[("a.lua", &source)]);
    sandbox.shell("textmill run lua a.lua -o b.lua").ok();
    assert!(sandbox.shell("textmill run lua a.lua").ok() == sandbox.read("b.lua"));
}

#[test]
fn a_model_replaces_only_a_model() {
    let sandbox = Sandbox::with(&[("text.txt", "Good day."), ("list.txt", "day")]);
    sandbox
        .shell("textmill train text.txt -o list.txt")
        .refuses(2, &["list.txt, which is not a model"]);
    assert_eq!(sandbox.read("list.txt"), "day");
    let twice = sandbox.shell(
        "textmill train text.txt -o a.model 2>&1 && textmill train text.txt -o a.model 2>&1",
    );
    assert_eq!(twice.ok().matches("wrote a.model").count(), 2);
}

#[test]
fn in_place_never_deletes_an_inline_source_map() {
    let map =
        r#"{"version":3,"sources":["a.ts"],"sourcesContent":["only copy"],"mappings":"AAAA"}"#;
    let base64 = base64_simd::STANDARD.encode_to_string(map);
    let script = format!("f( 1 )\n//# sourceMappingURL=data:application/json;base64,{base64}\n");
    let page = format!("<script>{script}</script>");
    let sandbox = Sandbox::with(&[("a.js", &script), ("a.html", &page)]);
    for (name, contents) in [("a.js", &script), ("a.html", &page)] {
        let result = sandbox.run(&format!("run auto {name} --in-place"), "");
        result.refuses(1, &[&format!("{name}:2:"), "inline source map"]);
        assert_eq!(sandbox.read(name), *contents);
    }
    sandbox
        .run("run javascript a.js --in-place --source-map", "")
        .ok();
    assert!(sandbox.read("a.js.map").contains("only copy"));
}

#[cfg(unix)]
#[test]
fn copy_rest_warns_of_a_link_that_it_leaves_dangling() {
    let sandbox = Sandbox::with(&[("site/a.json", "1"), ("outside.txt", "")]);
    std::os::unix::fs::symlink("../outside.txt", sandbox.path("site/outer")).unwrap();
    std::os::unix::fs::symlink("a.json", sandbox.path("site/inner")).unwrap();
    let result = sandbox.run("run json site -o out/site --copy-rest", "");
    assert!(
        result.err.contains("out/site/outer is a dangling link"),
        "{result:?}"
    );
    assert!(!result.err.contains("inner"), "{result:?}");
    result.ok();
}
