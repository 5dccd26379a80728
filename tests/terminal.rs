//! `type`, and colour, in a real pseudo-terminal.
#![cfg(unix)]

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::common::{BINARY, Sandbox};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

struct Terminal {
    screen: vt100::Parser,
    output: Receiver<Vec<u8>>,
    keyboard: Box<dyn Write + Send>,
}

impl Terminal {
    /// Runs a shell script, in which `$0` is the binary, on an 80x24 terminal.
    fn run(sandbox: &Sandbox, script: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args([
            "-c",
            &format!("{script}; stty -a | grep -o ' icanon'; echo finished"),
            BINARY,
        ]);
        command.cwd(sandbox.path(""));
        command.env("TERM", "xterm");
        command.env_remove("NO_COLOR");
        pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self {
            screen: vt100::Parser::default(),
            output,
            keyboard: pair.master.take_writer().unwrap(),
        }
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) -> &mut Self {
        while !self.screen.screen().contents().contains(text) {
            match self.output.recv_timeout(Duration::from_secs(20)) {
                Ok(bytes) => self.screen.process(&bytes),
                Err(_) => panic!("no {text:?} in\n{}", self.screen.screen().contents()),
            }
        }
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn assert_restored(&mut self) {
        let screen = self.wait_for("icanon\nfinished").screen.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
    }

    /// The text of the cells that pass `test`.
    fn cells(&self, test: impl Fn(&vt100::Cell) -> bool) -> String {
        let all = (0..24 * 80).filter_map(|at| self.screen.screen().cell(at / 80, at % 80));
        all.filter(|cell| test(cell))
            .map(vt100::Cell::contents)
            .collect()
    }
}

#[test]
fn typing_shows_the_key_the_message_and_the_offers() {
    let sandbox = Sandbox::with(&[]);
    let mut terminal = Terminal::run(&sandbox, "$0 type phone > message");
    terminal
        .wait_for("Enter: done")
        .press("4663 66764")
        .wait_for("morning")
        .press("x")
        .wait_for("`x` is not a key");
    terminal
        .press("64")
        .wait_for("good morning")
        .press("9\x7f")
        .wait_for("Enter: done")
        .press(" 3")
        .wait_for("good morning d▏")
        .wait_for("+ every");
    assert!(terminal.cells(vt100::Cell::inverse).contains("def3"));
    terminal.press("\x7f\x7f\r").assert_restored();
    assert_eq!(sandbox.read("message"), "good morning\n");
}

#[test]
fn remembered_words_come_first_next_time() {
    let sandbox = Sandbox::with(&[("mine.txt", "# Mine\nAnna\n")]);
    let type_in = |keys| {
        Terminal::run(&sandbox, "$0 type phone --remember mine.txt > message")
            .wait_for("Enter: done")
            .press(keys)
            .assert_restored();
        sandbox.read("message")
    };
    assert_eq!(type_in("4663* #~999922999\x03"), "home Zby\n");
    assert!(sandbox.read("mine.txt").starts_with("# Mine\nAnna\nhome\t"));
    assert_eq!(type_in("4663> 929\t\r").split(' ').next(), Some("home"));
    assert!(sandbox.read("mine.txt").contains("Zby\t"));
    assert_eq!(
        sandbox
            .run(
                "run phone --set dictionary.words=['english','mine.txt']",
                "4663"
            )
            .ok(),
        "home\n"
    );
}

/// The message that these keys type in one run of `type --remember`.
fn type_and_remember(sandbox: &Sandbox, keys: &str) -> String {
    let mut terminal = Terminal::run(sandbox, "$0 type phone --remember mine.txt > message");
    terminal
        .wait_for("Enter: done")
        .press(keys)
        .assert_restored();
    sandbox.read("message")
}

#[test]
fn picked_pairs_are_remembered() {
    let sandbox = Sandbox::with(&[]);
    let type_in = |keys| type_and_remember(&sandbox, keys);
    let picked = type_in("46464 4663\t\t\t\r");
    assert!(
        sandbox
            .read("mine.learned.json")
            .contains(r#""before": "going""#)
    );
    assert_ne!(picked, "going home\n");
    assert_eq!(type_in("46464 4663\r"), picked);
}

#[test]
fn runs_at_once_keep_each_others_words_and_pairs() {
    let old_pairs = r#"[{ "before": "going", "word": "hood", "count": 5 }]"#;
    let sandbox = Sandbox::with(&[("mine.pairs.json", old_pairs)]);
    let start = |keys| {
        let mut terminal = Terminal::run(&sandbox, "$0 type phone --remember mine.txt");
        terminal.wait_for("Enter: done").press(keys);
        terminal
    };
    let mut terminals = ["46464> ~92", "46464> ~93", "46464> ~93", "46464> ~94"].map(start);
    for terminal in &mut terminals {
        terminal.press("\r");
    }
    for terminal in &mut terminals {
        terminal.assert_restored();
    }

    let list = sandbox.read("mine.txt");
    let mut words: Vec<&str> = list.lines().collect();
    words.sort_unstable();
    assert_eq!(words, ["wa\t1", "wd\t2", "wg\t1"]);
    let learned = textmill::keypad::Learned::from_json(&sandbox.read("mine.learned.json"));
    let mut pairs = learned.unwrap().pairs;
    pairs.sort_by(|a, b| a.word.cmp(&b.word));
    let counts: Vec<_> = pairs.iter().map(|pair| (&*pair.word, pair.count)).collect();
    assert_eq!(counts, [("hood", 5), ("wa", 1), ("wd", 2), ("wg", 1)]);
}

#[test]
fn typing_shows_the_mode_a_guess_and_the_symbols() {
    let sandbox = Sandbox::with(&[]);
    let mut terminal = Terminal::run(&sandbox, "$0 type phone-12 --text 'Hi. ' > message");
    terminal
        .wait_for(" Abc ")
        .press("86667")
        .wait_for("Hi. Tomor▏")
        .wait_for("is a guess");
    assert_eq!(terminal.cells(vt100::Cell::italic), "Tomor");
    terminal.press("7690\x1b7\x1b*").wait_for("8  :) :(");
    terminal
        .press("4\x1b[200~ é\x1b[201~\x1b#22")
        .wait_for("spelling abc");
    // The letter's other forms are offered once it has timed out.
    terminal.wait_for("ḃ").press("2\r").assert_restored();
    assert_eq!(sandbox.read("message"), "Hi. Tomorrow 7: éba\n");
}

#[test]
fn a_hidden_word_is_remembered_and_a_paused_one_is_not() {
    let sandbox = Sandbox::with(&[]);
    let type_in = |keys| type_and_remember(&sandbox, keys);
    assert_eq!(type_in("4663\x1b[3~ \x10~999922999\r"), "home zby\n");
    assert_eq!(type_in("8379 4663> 929\r"), "very home way\n");
    assert!(!sandbox.read("mine.learned.json").contains("zby"));
}

#[test]
fn the_arrows_press_the_keys_that_have_their_names() {
    let sandbox = Sandbox::with(&[(
        "switches.toml",
        include_str!("../examples/layouts/four-switches.toml"),
    )]);
    let [up, down, right, left] = ["\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"];
    Terminal::run(&sandbox, "$0 type switches.toml > message")
        .wait_for("Enter: done")
        .press(
            &[
                right, left, left, up, up, down, down, right, up, right, "\r",
            ]
            .concat(),
        )
        .assert_restored();
    assert_eq!(sandbox.read("message"), "thank you\n");
}

#[test]
fn a_signal_restores_the_terminal() {
    let sandbox = Sandbox::with(&[]);
    let mut terminal = Terminal::run(&sandbox, "sh -c 'echo $$ > pid; exec $0 type phone' $0");
    terminal
        .wait_for("Enter: done")
        .press("43556")
        .wait_for("hello▏");
    sandbox.shell("kill $(cat pid)").ok();
    terminal.assert_restored();
    terminal.wait_for("hello");
}

#[test]
fn typing_needs_a_terminal() {
    Sandbox::with(&[])
        .run("type phone", "")
        .refuses(2, &["needs a terminal"]);
}

#[test]
fn colour_follows_no_color() {
    let coloured = |script| {
        Terminal::run(&Sandbox::with(&[]), script)
            .wait_for("finished")
            .cells(|cell| cell.fgcolor() != vt100::Color::Default)
    };
    assert_eq!(
        [coloured("$0 run none"), coloured("NO_COLOR=1 $0 run none")],
        ["error: ", ""]
    );
}

#[test]
fn a_long_batch_shows_a_progress_bar() {
    let sandbox = Sandbox::with(&[("a", "1")]);
    let script = "mkfifo slow slower; { sleep 0.5; echo 1 > slow; read go < /dev/tty; echo 1 > slower; } & $0 run json a slow slower -j 1 -o out";
    Terminal::run(&sandbox, script)
        .wait_for("67%")
        .press("\r")
        .wait_for("finished");
}
