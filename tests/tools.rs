//! The commands for people who write configs, layouts and models.

use crate::common::Sandbox;

#[test]
fn new_copies_every_bundled_config_into_one_that_checks() {
    let sandbox = Sandbox::with(&[]);
    for name in textmill::Config::bundled() {
        sandbox
            .run(&format!("new my/{name}.toml --from {name}"), "")
            .ok();
        assert!(
            sandbox
                .run(&format!("check my/{name}.toml"), "")
                .ok()
                .contains("valid")
        );
    }
    assert!(
        sandbox
            .read("my/lua.toml")
            .contains("grammar = \"lua.pest\"")
    );
    sandbox
        .run("new my/lua.toml --from json", "")
        .refuses(2, &["exists already"]);
    sandbox.run("new again.toml --from my/lua.toml", "").ok();
    assert_eq!(sandbox.read("again.pest"), sandbox.read("my/lua.pest"));
}

#[test]
fn check_fails_on_a_wrong_example_or_a_bad_file() {
    let config = "extends = 'json'\n[[examples]]\ninput = '[ 1 ]'\noutput = '[ 1]'";
    let sandbox = Sandbox::with(&[
        ("c.toml", config),
        ("in/a.json", "[ 1 ]"),
        ("in/b.json", "[ x ]"),
    ]);
    let ran = sandbox.run("check c.toml", "");
    assert!(
        ran.status == Some(1) && ran.err.contains("c.toml:2:1: example 1 gives `[1]`"),
        "{ran:?}"
    );
    let ran = sandbox.run("check json in", "");
    assert!(
        ran.status == Some(1)
            && ran.out.contains("a.json: pest confirms 3 tokens")
            && ran.err.contains("b.json:1:3"),
        "{ran:?}"
    );
}

#[test]
fn tokens_shows_places_in_the_whole_input() {
    let expected =
        "4:1      word             x\n4:3      reserved         +\n4:5      comment (skip)   # y\n";
    assert_eq!(
        Sandbox::with(&[])
            .run("tokens jedi-script", "1\n+\n1\nx + # y")
            .ok(),
        expected
    );
}

#[test]
fn show_prints_a_config_that_runs_and_draws_a_keypad() {
    let sandbox = Sandbox::with(&[]);
    let shown = sandbox.run("show multitap", "").ok();
    assert!(
        shown.contains("|   abc2   |") && !shown.contains("extends"),
        "{shown}"
    );
    sandbox.write("c.toml", shown);
    assert_eq!(sandbox.run("run c.toml", "44>444").ok(), "hi\n");
}

#[test]
fn the_schema_knows_every_bundled_key_and_completions_every_command() {
    let sandbox = Sandbox::with(&[]);
    let schema: serde_json::Value = serde_json::from_str(&sandbox.run("schema", "").ok()).unwrap();
    assert_eq!(schema["additionalProperties"], false);
    for name in textmill::Config::bundled() {
        let config: toml::Table = std::fs::read_to_string(format!("configs/{name}.toml"))
            .unwrap()
            .parse()
            .unwrap();
        config.keys().for_each(|key| {
            assert!(
                schema["properties"][key]["description"].is_string(),
                "{key}"
            )
        });
    }
    assert!(
        sandbox
            .run("completions bash", "")
            .ok()
            .contains("optimize")
    );
}

const STORY: &str =
    "We went home early. It was a good day.\nThen Anna went home too, and said: good night!\n";

#[test]
fn a_trained_model_ranks_by_context_and_knows_capitals() {
    let sandbox = Sandbox::with(&[("text/story.txt", STORY)]);
    sandbox.run("train text -o my.model", "").ok();
    assert_eq!(
        sandbox
            .run(
                "run phone --set dictionary.words=my.model",
                "2662 9368 4663\n2 4663 329"
            )
            .ok(),
        "Anna went home\na good day\n"
    );
    sandbox
        .run("train text -o text/story.txt", "")
        .refuses(2, &["write over"]);
}

#[test]
fn training_never_guesses_which_i_a_capital_is() {
    let sandbox = Sandbox::with(&[("text", "Işık geldi. İyi oldu.")]);
    sandbox.run("train text -o m.model", "").ok();
    let turkish = std::fs::canonicalize("tests/stored/layouts/turkish.toml").unwrap();
    sandbox.write(
        "c.toml",
        format!(
            "extends = '{}'\ndictionary.words = 'm.model'",
            turkish.display()
        ),
    );
    assert_eq!(sandbox.run("run c.toml", "4745 494").ok(), "Işık iyi\n");
}

#[test]
fn a_model_is_pruned_to_its_size() {
    let sandbox = Sandbox::with(&[("text", include_str!("../LICENSE-APACHE"))]);
    for size in [500, 3_000, 9_000] {
        sandbox
            .run(&format!("train text -o m.model --size {size}"), "")
            .ok();
        let length = std::fs::read(sandbox.path("m.model")).unwrap().len();
        assert!(
            (size * 7 / 10..=size).contains(&length),
            "{length} for {size}"
        );
        assert_eq!(
            sandbox
                .run("run phone --set dictionary.words=m.model", "63 843")
                .ok(),
            "of the\n"
        );
    }
}

#[test]
fn a_cut_damaged_or_foreign_model_is_refused() {
    let (sandbox, english) = (
        Sandbox::with(&[]),
        include_bytes!("../configs/models/english.model"),
    );
    let run = |bytes: &[u8]| {
        sandbox.write("m.model", bytes);
        sandbox.run("run phone --set dictionary.words=m.model", "4663")
    };
    assert!(english.len() <= 7_000_000);
    assert_eq!(run(english).ok(), "good\n");
    let changed = |at: usize| [&english[..at], &[english[at] ^ 2], &english[at + 1..]].concat();
    run(&english[..20]).refuses(2, &["m.model", "cut short"]);
    run(&english[..english.len() - 1]).refuses(2, &["cut short"]);
    run(&changed(5_000)).refuses(2, &["checksum"]);
    run(&changed(16)).refuses(2, &["version 3"]);
    run(b"hello").refuses(2, &["not a model"]);
}

#[test]
fn score_counts_by_typing() {
    let config = "extends = 'phone'\ndictionary = { words = 'w.txt', ranking = 'frequency' }";
    let sandbox = Sandbox::with(&[
        ("c.toml", config),
        ("w.txt", "good 2\nhome 1\n"),
        ("t.txt", "Good home, “ad”!"),
    ]);
    let rows: serde_json::Value = serde_json::from_str(
        &sandbox
            .run("score c.toml multitap --text t.txt --json", "")
            .ok(),
    )
    .unwrap();
    assert_eq!(
        [
            &rows[0]["words"],
            &rows[0]["wrong"],
            &rows[0]["unknown"],
            &rows[1]["wrong"]
        ],
        [3, 2, 1, 0]
    );
    // `4663 4663* ~23 `, and `4666>6663 44666>633 23 `, for 13 characters.
    let figures = [&rows[0]["kspc"], &rows[0]["kspc_known"], &rows[1]["kspc"]]
        .map(|kspc| kspc.as_f64().unwrap() as f32);
    assert_eq!(figures, [15.0 / 13.0, 1.1, 23.0 / 13.0]);
    assert!(
        sandbox
            .run("score c.toml --text t.txt", "")
            .ok()
            .contains("1  home shown as good (4663)")
    );
}

#[test]
fn optimize_prints_a_better_config_that_runs_anywhere() {
    let config = "kind = 'keypad'\nkeys = { 1 = 'абвг', 2 = 'де' }\ndictionary.words = 'w.txt'";
    let sandbox = Sandbox::with(&[
        ("pad/c.toml", config),
        ("pad/w.txt", "да 4\nдб 3\nдв 2\nг 1\n"),
    ]);
    let ran = sandbox.run("optimize pad/c.toml --keys 3 --alphabetical", "");
    assert!(
        ran.err.contains("50.00% before, 0.00% after")
            && ran.out.contains("1 = \"а\"\n2 = \"б\"\n3 = \"вгде\""),
        "{ran:?}"
    );
    let elsewhere = Sandbox::with(&[("better.toml", &ran.out)]);
    assert_eq!(elsewhere.run("run better.toml", "32").ok(), "дб\n");
    assert_eq!(
        sandbox.run("optimize pad/c.toml", "").ok(),
        sandbox.run("optimize pad/c.toml", "").ok()
    );
    sandbox
        .run("optimize pad/c.toml --keys 1", "")
        .refuses(2, &["from 2 to 6"]);
}

#[test]
fn texts_that_differ_on_a_capital_train_together() {
    let mut trainer = textmill::Trainer::default();
    trainer.add("bir Irmak ılık ışık iki").unwrap();
    trainer.add("the Irmak is a river").unwrap();
    let (_, summary) = trainer.build(1 << 20).unwrap();
    assert_eq!(summary.words, 10);
}
