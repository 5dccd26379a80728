//! One pair of files for each bundled config, under `tests/golden`.

use std::fs::read_to_string;

use textmill::check::{self, Referee};
use textmill::{Config, Engine};

fn each(test: impl Fn(&str, &Config, &Engine, &str, &str)) {
    for name in Config::bundled() {
        let config = Config::load(name).unwrap();
        let [input, output] = ["input", "output"]
            .map(|file| read_to_string(format!("tests/golden/{name}/{file}")).unwrap());
        test(
            name,
            &config,
            &Engine::new(&config).unwrap(),
            &input,
            &output,
        );
    }
}

#[test]
fn each_bundled_config_gives_its_golden_output() {
    each(|name, _, engine, input, output| assert_eq!(engine.run(input).unwrap(), output, "{name}"));
}

#[test]
fn an_input_saved_on_windows_gives_the_same() {
    each(|name, _, engine, input, output| {
        let saved = format!("\u{FEFF}{}", input.replace('\n', "\r\n"));
        // A line break inside a token stays as it was written, and so does a page's byte-order mark.
        assert_eq!(
            engine
                .run(&saved)
                .unwrap()
                .replace("\r\n", "\n")
                .trim_start_matches('\u{FEFF}'),
            output,
            "{name}"
        );
    });
}

#[test]
fn each_bundled_config_has_examples_that_pass() {
    each(|name, config, engine, _, _| {
        assert!(!config.common.examples.is_empty(), "{name}");
        assert!(check::examples(config, engine).is_empty(), "{name}");
    });
}

#[test]
fn the_derived_parsers_confirm_each_minifier() {
    each(|name, config, engine, input, _| {
        if config.minifier().is_ok() {
            assert!(
                Referee::new(config)
                    .unwrap()
                    .confirm(engine, input)
                    .unwrap()
                    > 20,
                "{name}"
            );
        }
    });
}

#[test]
fn minifying_again_changes_nothing() {
    each(|name, config, engine, _, output| {
        if config.minifier().is_ok() && config.common.sections.is_empty() {
            assert_eq!(engine.run(output).unwrap(), output, "{name}");
        }
    });
}

#[test]
fn a_config_written_out_runs_the_same() {
    each(|name, config, _, input, output| {
        let copy = Config::parse(&config.to_toml().unwrap()).unwrap();
        assert_eq!(
            Engine::new(&copy).unwrap().run(input).unwrap(),
            output,
            "{name}"
        );
    });
}

#[test]
fn pest_confirms_a_large_text() {
    each(|name, config, engine, input, _| {
        let is_of_tokens = config.minifier().is_ok_and(|it| it.markup.is_none());
        if is_of_tokens && config.common.sections.is_empty() {
            let referee = Referee::new(config).unwrap();
            // The first line may be for the shell.
            let part = input.split_once('\n').unwrap().1;
            let times = 200_000 / part.len();
            let tokens = referee.confirm(engine, part).unwrap();
            assert_eq!(
                referee.confirm(engine, &part.repeat(times)).unwrap(),
                tokens * times,
                "{name}"
            );
        }
    });
}
