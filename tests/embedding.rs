//! The library inside another program: no disk, no threads but the caller's, and transforms of one's own.

use std::ops::ControlFlow;

use crate::common::Sandbox;
use textmill::batch::{Batch, Outcome};
use textmill::{
    Chunk, Config, Engine, MemoryFiles, Minifier, Names, Request, Result, Session, Sink,
    TokenMinifier, Trainer,
};

fn files() -> MemoryFiles {
    let mut trainer = Trainer::default();
    trainer.add("We went home. A good day.").unwrap();
    MemoryFiles::default()
        .with("base/calc.toml", "kind = 'minifier'\ngrammar = 'calc.pest'\nreserved_file = '../signs'\nrules.tokens = ['name']")
        .with("base/calc.pest", "name = { ASCII_ALPHA+ }\nWHITESPACE = { \" \" | NEWLINE }")
        .with("signs", "+ ++")
        .with("short.toml", "extends = './base/calc.toml'\nrename.rule = 'name'")
        .with("pad.toml", "extends = 'phone'\ndictionary.words = ['my.model', 'names.txt']")
        .with("my.model", trainer.build(1 << 20).unwrap().0)
        .with("names.txt", "Zby\n")
        .with("loop.toml", "extends = 'base/../loop.toml'")
}

fn engine(name: &str, overrides: &[&str]) -> Result<Engine> {
    Engine::new(&Config::load_from(files(), name, overrides)?)
}

#[test]
fn a_minifier_and_a_keypad_run_from_memory_alone() {
    assert_eq!(
        engine("short.toml", &[])
            .unwrap()
            .run("total + + step")
            .unwrap(),
        "a+ +b\n"
    );
    assert_eq!(
        engine("pad.toml", &[])
            .unwrap()
            .run("929 9368 4663")
            .unwrap(),
        "Zby went home\n"
    );
}

#[test]
fn a_session_outlives_its_engine_on_another_thread() {
    let mut session = engine("pad.toml", &[]).unwrap().session().unwrap();
    session.press("9368 ").unwrap();
    let typist = std::thread::spawn(move || session.press("4663").map(|()| session.text()));
    assert_eq!(typist.join().unwrap().unwrap(), "went home");
}

#[test]
fn a_config_from_memory_never_falls_back_on_the_disk() {
    let refusal = |name, overrides| engine(name, overrides).unwrap_err().to_string();
    assert!(refusal("configs/lua.toml", &[]).contains("no such file"));
    assert!(
        refusal("lua", &["grammar=grammars/lua.pest"])
            .contains("grammars/lua.pest: there is no such file")
    );
    assert!(refusal("loop.toml", &[]).contains("cycle"));
}

#[test]
fn a_sink_learns_where_each_piece_came_from() {
    struct Pairs<'a>(&'a str, Vec<String>);

    impl Sink for Pairs<'_> {
        fn write(&mut self, chunk: Chunk) {
            for span in chunk.spans() {
                self.1.push(format!(
                    "{}>{}",
                    &self.0[span.source],
                    &chunk.text()[span.output]
                ));
            }
        }
    }

    let config = Config::load_with(
        "lua",
        &["rename={ rule = 'name', only = '^_' }", "keep_lines=true"],
    )
    .unwrap();
    let source = "_total =\n\n  _total -- why\n--[[@license]] or 'é'";
    let mut pairs = Pairs(source, Vec::new());
    let minifier = TokenMinifier::new(config.minifier().unwrap()).unwrap();
    minifier
        .minify_into(Request::new(source, &mut Names::default()), &mut pairs)
        .unwrap();
    assert_eq!(
        pairs.1,
        [
            "_total>a",
            "=>=",
            "_total>a",
            "--[[@license]]>--[[@license]]",
            "or>or",
            "'é'>'é'"
        ]
    );
}

/// Numbers each word, on a config that doesn't rename.
struct Numbering;

impl Minifier for Numbering {
    fn minify(&self, source: &str, _: &[&str], names: &mut Names, out: &mut String) -> Result<()> {
        for word in source.split_whitespace() {
            names.insert(word, &names.iter().count().to_string());
            out.extend(names.get(word));
        }
        Ok(())
    }
}

#[test]
fn a_minifier_of_ones_own_gets_the_shared_names_of_a_batch() {
    let sandbox = Sandbox::with(&[("1.lua", "one two"), ("2.lua", "three two")]);
    let engines = [Engine::with_minifier(&Config::load("lua").unwrap(), Numbering).unwrap()];
    let mut batch = Batch::default();
    batch.inputs = vec![sandbox.path("1.lua"), sandbox.path("2.lua")];
    batch.name_map = Some(sandbox.path("map.json"));
    let mut outcomes = Vec::new();
    batch.plan(&engines).unwrap().run(|report| {
        outcomes.push(report.outcome.unwrap());
        ControlFlow::Continue(())
    });
    assert_eq!(
        outcomes,
        ["01\n", "21\n"].map(|text| Outcome::Text(text.into()))
    );
    assert!(sandbox.read("map.json").contains(r#""three": "2""#));
}

#[cfg(target_os = "linux")]
#[test]
fn one_job_starts_no_thread() {
    let sandbox = Sandbox::with(&[
        ("in/a.json", &"[ 1 ]\n".repeat(2_000_000)),
        ("in/b.json", "2"),
    ]);
    let mut command = std::process::Command::new(crate::common::BINARY);
    command.args(["run", "json", "in", "-o", "out", "--jobs", "1"]);
    let mut child = command.current_dir(sandbox.path("")).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        assert!(
            std::fs::read_dir(format!("/proc/{}/task", child.id()))
                .unwrap()
                .count()
                <= 1
        );
    }
    assert_eq!(sandbox.read("out/b.json"), "2\n");
}

/// Files that note each name that is read.
struct NotedFiles {
    files: textmill::MemoryFiles,
    names: std::sync::mpsc::Sender<std::path::PathBuf>,
}

impl textmill::config::Files for NotedFiles {
    fn read(&self, name: &std::path::Path, limit: usize) -> textmill::Result<Vec<u8>> {
        self.names.send(name.to_owned()).unwrap();
        self.files.read(name, limit)
    }
}

#[test]
fn a_switched_layout_is_read_once() {
    let files = textmill::MemoryFiles::default().with("other.toml", "extends = 'multitap'");
    let (names, noted) = std::sync::mpsc::channel();
    let switch = "switch = { key = '@', layouts = ['other.toml'] }";
    let config = Config::load_from(NotedFiles { files, names }, "multitap", &[switch]).unwrap();
    Engine::new(&config).unwrap();
    assert!(config.models().is_empty());
    let caps = textmill::KeyCap::of_layouts(config.keypad().unwrap()).unwrap();
    assert_eq!(caps.len(), 2);
    assert_eq!(noted.try_iter().count(), 1);
}
