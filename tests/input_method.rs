//! A keypad that a person watches: guesses, text fields, symbols, a real phone's keys, and learning.

use crate::common::random::{self, check};
use crate::common::{Sandbox, engine, gives, round_trips};
use proptest::prelude::*;
use textmill::keypad::{Case, Learned, Mode};
use textmill::{Engine, OwnedSession, Session};

const CHAT: &str = include_str!("chat.txt");
const LEARN: &str = "dictionary.learn=true";

fn typed(engine: &Engine, presses: &str) -> OwnedSession {
    let mut session = engine.session().unwrap();
    session.press(presses).unwrap();
    session
}

/// The text after each press.
fn screens(engine: &Engine, presses: &str) -> Vec<String> {
    let mut session = engine.session().unwrap();
    let screen = |key: char| {
        session.press(&key.to_string()).unwrap();
        session.text()
    };
    presses.chars().map(screen).collect()
}

fn sent(session: &mut OwnedSession, presses: &str) -> String {
    session.press(presses).unwrap();
    let mut message = String::new();
    session.finish(&mut message);
    message
}

#[test]
fn a_word_shows_its_start_while_it_is_typed() {
    let phone = engine("phone", &[]);
    assert_eq!(
        screens(&phone, "86667769")[4..],
        ["tomor", "tomorr", "tomorro", "tomorrow"]
    );
    gives(
        &phone,
        &[("86667 4663", "tomor good"), ("#866671", "Tomor.")],
    );
    assert!(typed(&phone, "86667").status().is_guess);
    assert!(!typed(&phone, "86667769").status().is_guess);

    let plain = engine("phone", &["dictionary.guess=false"]);
    assert_eq!(screens(&plain, "86667 ")[4..], ["tomor", "***** "]);
    gives(&plain, &[("86667", "*****")]);
}

#[test]
fn unknown_keys_offer_spellings_and_a_picked_one_is_learned() {
    let phone = engine("phone", &[LEARN]);
    let mut session = typed(&phone, "77492652");
    let spellings = session.candidates();
    assert!(spellings.len() > 5, "{spellings:?}");
    let layout = phone.decoder().unwrap().dictionary().unwrap().layout();
    for spelling in &spellings {
        assert_eq!(layout.presses(spelling).unwrap(), "77492652");
    }
    assert_eq!(sent(&mut session, ""), spellings[0]);
    assert_eq!(session.learned(), Learned::default());

    assert_eq!(sent(&mut session, "77492652**"), spellings[2]);
    session.press("77492652").unwrap();
    assert_eq!(session.text(), spellings[2]);
    assert!(!session.status().is_guess);
}

#[test]
fn only_the_end_of_a_sentence_and_later_words_revise() {
    let phone = engine("phone", &[]);
    let mut session = typed(&phone, "2 2337 87825");
    assert_eq!(sent(&mut session, ""), "a beer truck");
    gives(
        &phone,
        &[
            ("2 2337 87825", "a beer usual"),
            ("4663 79338 4663", "home sweet home"),
        ],
    );

    let steady = engine("phone", &["dictionary.revise=false"]);
    gives(
        &steady,
        &[
            ("2 2337 878251", "a beer truck."),
            ("4663 79338 4663", "good sweet home"),
        ],
    );
}

#[test]
fn a_pick_can_be_changed_and_keeps_the_space_that_is_due() {
    let phone = engine("phone", &[]);
    let mut session = typed(&phone, "4663");
    for word in ["gone", "home", "good"] {
        let index = session
            .candidates()
            .iter()
            .position(|it| it == word)
            .unwrap();
        assert!(session.select_candidate(index));
        assert_eq!(session.text(), word);
    }
    assert_eq!(sent(&mut session, "2"), "gooda");

    session.press("733 9+").unwrap();
    assert!(session.select_candidate(0));
    assert_eq!(sent(&mut session, "7666"), "see you soon");
}

#[test]
fn the_text_before_the_cursor_gives_context_and_capitals() {
    let mut session = engine("phone-12", &[]).session().unwrap();
    for (before, word) in [
        ("", "Good"),
        ("Я иду. ", "Good"),
        ("very ", "good"),
        ("I'm GOING ", "home"),
        ("going\n", "Good"),
        ("cafe\u{301} is long ", "gone"),
    ] {
        session.set_text(before);
        session.press("4663").unwrap();
        assert_eq!(session.text(), format!("{before}{word}"));
        session.press("<<<<").unwrap();
    }
    assert_eq!(session.learned(), Learned::default());
}

#[test]
fn inserted_text_stays_as_it_is_and_an_emoji_is_deleted_whole() {
    for name in ["phone", "multitap"] {
        let mut session = typed(&engine(name, &[]), "2");
        session.insert(" e\u{301}👨‍👩‍👧\r\n");
        assert_eq!(session.text(), "a e\u{301}👨‍👩‍👧\r\n");
        assert_eq!(sent(&mut session, "<<2"), "a e\u{301}a");
    }
}

#[test]
fn a_reopened_word_keeps_its_text_and_has_candidates() {
    let mut session = engine("phone", &[]).session().unwrap();
    session.set_text("we went \"Gone");
    assert!(session.reopen());
    assert_eq!(session.candidates()[0], "Gone");
    assert!(session.candidates().contains(&"Home".to_owned()));
    assert_eq!(session.composing().word, "we went \"".len());

    session.set_text("see you tomo");
    assert!(session.reopen());
    assert!(session.status().is_guess);
    assert_eq!(sent(&mut session, "7769"), "see you tomorrow");

    for text in ["", "good ", "good.", "привет"] {
        session.set_text(text);
        assert!(!session.reopen(), "{text}");
        assert_eq!(session.text(), text);
    }
}

#[test]
fn a_session_tells_its_mode_and_case() {
    let phone = engine("phone", &["sentence_capitals=true"]);
    for (presses, mode, case) in [
        ("", Mode::Predicting, Case::Capitalised),
        ("#", Mode::Predicting, Case::AsSpelt),
        ("44 ", Mode::Predicting, Case::AsSpelt),
        ("44 4663##", Mode::Predicting, Case::Upper),
        ("441 ~", Mode::Spelling, Case::Capitalised),
        ("!=", Mode::Digits, Case::Upper),
        ("44 =1%", Mode::Symbols, Case::AsSpelt),
        ("44 =1%4", Mode::Digits, Case::AsSpelt),
    ] {
        let status = typed(&phone, presses).status();
        assert_eq!((status.mode, status.case), (mode, case), "{presses}");
    }
    let status = typed(&engine("multitap", &[]), "#").status();
    assert_eq!(
        (status.mode, status.case),
        (Mode::Spelling, Case::Capitalised)
    );
}

#[test]
fn the_table_of_symbols_shows_what_each_key_leads_to() {
    let phone = engine("phone", &[]);
    let rows = typed(&phone, "%").status().symbols;
    assert_eq!(
        (rows[1].key, &rows[1].symbols[..]),
        ('2', &["@".to_owned()][..])
    );
    let row = typed(&phone, "%8").status().symbols;
    assert_eq!(
        (row[0].key, &row[0].symbols[..]),
        ('1', &[":)".to_owned()][..])
    );
    gives(
        &phone,
        &[
            ("44 %81", "hi :)"),
            ("44%8<2", "hi@"),
            ("4%<4", "hi"),
            ("4%%4", "hi"),
            ("44% 44", "hi hi"),
            ("44/4%81<", "hi\nI"),
        ],
    );
}

#[test]
fn a_faulty_table_or_long_press_is_refused() {
    for (more, cause) in [
        ("symbols.21 = '@'", "are the start of another"),
        ("symbols.0 = ''", "needs presses, and a text"),
        ("long_presses.2 = 'digit'", "need a `long_press_ms`"),
        (
            "long_press_ms = 500\nlong_presses.'*' = 'digit'",
            "has no digit",
        ),
        ("long_press_ms = 500\nlong_presses.2 = 'spel'", "`spell`"),
    ] {
        let error = Sandbox::with(&[])
            .engine(&format!("extends = 'phone'\n{more}"))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{more}: {error}");
    }
}

#[test]
fn marks_and_addresses_take_few_presses() {
    let phone = engine("phone", &[]);
    let count = |text: &str| {
        phone
            .encode_shortest(text)
            .unwrap()
            .trim_end_matches('\n')
            .len()
    };
    for mark in ('!'..='~').filter(char::is_ascii_punctuation) {
        assert!(count(&mark.to_string()) <= 3, "{mark}");
    }
    assert!(count("https://example.org/a_b?q=1&r=2") <= 75);
}

#[test]
fn emoji_are_offered_by_name() {
    let phone = engine("phone", &[]);
    assert!(
        typed(&phone, "2253")
            .candidates()
            .contains(&"🎂".to_owned())
    );
    gives(&phone, &[("74992^ 84463", "🍕 thine"), ("74992^ <<", "")]);
    for keypad in [phone, engine("phone-12", &[])] {
        round_trips(&keypad, "Happy birthday! 🎂 See you at 7:30🍕🍕\n");
    }
}

#[test]
fn few_keys_type_whole_messages() {
    let text = "Meet Zbyszek at 10:45 (gate 7), OK?\njo@example.org\n";
    let twelve = engine("phone-12", &[]);
    assert!(
        twelve
            .encode(text)
            .unwrap()
            .chars()
            .all(|key| "0123456789*#<\n".contains(key))
    );
    round_trips(&twelve, CHAT);
    for name in [
        "phone",
        "phone-12",
        "multitap",
        "examples/layouts/four-switches.toml",
    ] {
        let keypad = engine(name, &[]);
        round_trips(&keypad, text);
        let mut presses = String::new();
        keypad
            .session()
            .unwrap()
            .encode(text, &mut presses)
            .unwrap();
        assert_eq!(keypad.run(&presses).unwrap().trim_end(), text.trim_end());
    }
}

#[test]
fn the_host_reports_long_presses_and_pauses() {
    let mut session = engine("phone-12", &[]).session().unwrap();
    session.long_press("#").unwrap();
    session.press("22").unwrap();
    session.time_out();
    session.press("20").unwrap();
    session.long_press("7").unwrap();
    session.long_press("*").unwrap();
    session.press("14").unwrap();
    session.long_press("<").unwrap();
    assert_eq!(session.text(), "Ba 7");
    assert!(session.long_press("x").is_err());

    let mut session = typed(&engine("multitap", &[]), "22");
    for presses in ["2", "11", "1"] {
        session.time_out();
        session.press(presses).unwrap();
    }
    assert_eq!(session.text(), "ba,.");
}

#[test]
fn what_was_learned_on_every_layout_is_restored() {
    let sandbox = Sandbox::with(&[(
        "greek.toml",
        "kind = 'keypad'\nkeys = { 2 = 'αβ' }\ncontrols = { space = ' ', spell = '~', commit = '>' }",
    )]);
    let both = "extends = 'phone'\ndictionary.learn = true\nswitch = { key = '/', layouts = ['greek.toml'] }";
    let both = sandbox.engine(both).unwrap();
    let mut session = both.session().unwrap();
    assert_eq!(
        sent(&mut session, "#~999922999 4663* /~22>2"),
        "Zby home βα"
    );

    let learned = Learned::from_json(&session.learned().to_json()).unwrap();
    let mut later = both.session().unwrap();
    later.restore(&learned);
    assert_eq!(later.learned(), learned);
    assert_eq!(sent(&mut later, "929 4663 /22"), "Zby home βα");

    let mut alone = engine("phone", &[]).session().unwrap();
    alone.restore(&learned);
    assert_eq!(alone.learned(), learned);

    let newer = Learned::from_json(r#"{ "version": 2, "learned": [] }"#);
    assert!(newer.unwrap_err().message().contains("version 2"));
}

#[test]
fn a_word_can_be_forgotten_or_hidden() {
    let mut session = engine("phone", &[LEARN]).session().unwrap();
    sent(&mut session, "#~999922999 4663*");
    session.forget("ZBY");
    assert!(!session.learned().to_json().contains("Zby"));
    assert!(session.taught().iter().all(|word| word.text != "Zby"));
    assert_eq!(sent(&mut session, "929"), "way");

    session.press("8379 4663").unwrap();
    assert_eq!(session.text(), "very good");
    session.hide("good");
    assert_eq!(session.text(), "very home");
    assert!(!session.candidates().contains(&"good".to_owned()));
    session.press("<").unwrap();
    assert!(!session.suggestions(50).contains(&"good".to_owned()));
    assert_eq!(
        sent(&mut session, "<<<~4666>6663 8379 4663"),
        "very good very good"
    );
}

#[test]
fn a_pause_leaves_no_trace() {
    let mut session = typed(&engine("phone", &[LEARN]), "44 ");
    session.pause_learning(true);
    session.press("~7>7>7>9>9>9 4663* ~999922999").unwrap();
    session.pause_learning(false);
    sent(&mut session, " 228*");
    let words: Vec<String> = session
        .learned()
        .words
        .into_iter()
        .map(|it| it.word)
        .collect();
    assert_eq!((words.len(), words[0].as_str()), (2, "hi"));
    assert_eq!(session.pairs(), []);
    assert_eq!(session.taught().len(), 1);
}

#[test]
fn a_corrected_spelling_is_learned_as_it_ends_up() {
    let mut session = engine("phone", &[LEARN]).session().unwrap();
    assert_eq!(sent(&mut session, "~9999229995 << "), "zby ");
    let words = session.learned().words;
    assert_eq!((words.len(), words[0].word.as_str()), (1, "zby"));
}

fn keypads() -> [Engine; 3] {
    let by_frequency = [LEARN, "dictionary.ranking=frequency"];
    let steady = [LEARN, "dictionary.revise=false", "sentence_capitals=true"];
    [&[LEARN][..], &by_frequency, &steady].map(|overrides| engine("phone", overrides))
}

fn presses() -> BoxedStrategy<String> {
    let pieces = [
        "4663", "228", "2253", "9", "77492", "86667", "3668", "1", "$", " ", " ", "*", "^", "<",
        "<", "#", "~", ">", "+", "=", "%", "/",
    ];
    random::text(&pieces, 0..=16)
}

#[test]
fn the_screen_is_what_is_sent_and_looking_changes_nothing() {
    for keypad in keypads() {
        check(300, presses(), |presses| {
            let mut watched = keypad.session().unwrap();
            for key in presses.chars() {
                watched.press(&key.to_string()).unwrap();
                watched.candidates();
                watched.status();
                prop_assert!(watched.text().is_char_boundary(watched.composing().word));
            }
            let screen = watched.text();
            prop_assert_eq!(&sent(&mut watched, ""), &screen);
            prop_assert_eq!(&sent(&mut keypad.session().unwrap(), &presses), &screen);

            watched.set_text(&screen);
            watched.reopen();
            prop_assert_eq!(watched.text(), screen);
            Ok(())
        });
    }
}

#[test]
fn a_deleted_message_teaches_nothing() {
    for keypad in keypads() {
        check(300, presses(), |presses| {
            let mut session = typed(&keypad, &presses);
            prop_assert_eq!(sent(&mut session, &"<".repeat(300)), "");
            prop_assert_eq!(session.learned(), Learned::default());
            prop_assert_eq!(session.taught(), []);
            Ok(())
        });
    }
}

#[test]
fn a_restored_session_goes_on_as_the_saved_one_would() {
    for keypad in keypads() {
        check(200, (presses(), presses()), |(first, second)| {
            let mut saved = keypad.session().unwrap();
            sent(&mut saved, &first);
            let mut restored = keypad.session().unwrap();
            restored.restore(&saved.learned());
            prop_assert_eq!(sent(&mut restored, &second), sent(&mut saved, &second));
            Ok(())
        });
    }
}

#[test]
fn a_pipe_gets_each_answer_before_it_sends_the_next_line() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let mut command = Command::new(crate::common::BINARY);
    command.args(["run", "phone", "--set", LEARN]);
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (presses, message) in [("~999922999\r\n", "zby"), ("\n", ""), ("929\n4x\n", "zby")] {
        input.write_all(presses.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), message);
    }
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(1));
    assert!(
        String::from_utf8(ended.stderr)
            .unwrap()
            .contains("<stdin>:4:2")
    );

    let utf16: Vec<u8> = "\u{FEFF}44\r\n44\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(Sandbox::with(&[]).run("run phone", utf16).ok(), "hi\nhi\n");
}

#[test]
fn a_score_counts_wrong_characters_and_can_add_slips() {
    let sandbox = Sandbox::with(&[("words", "good 2\nhome 1\n")]);
    let config = sandbox
        .config("extends = 'phone'\ndictionary.words = 'words'")
        .unwrap();
    let score = textmill::Score::of(&config, "good home").unwrap();
    assert_eq!((score.wrong_characters, score.characters), (3, 10));

    let wrong = |overrides: &[&str], share| {
        let config = textmill::Config::load_with("phone", overrides).unwrap();
        textmill::Score::with_slips(&config, CHAT, share)
            .unwrap()
            .wrong
    };
    let forgiven = wrong(&["dictionary.slips=0.05"], 0.05);
    assert!(wrong(&[], 0.0) < forgiven && forgiven < wrong(&[], 0.05));
}

#[test]
fn a_reopened_word_keeps_its_case_when_it_is_typed_on() {
    let mut session = engine("phone-12", &[]).session().unwrap();
    for before in ["", "Yes.\n", "so "] {
        for (word, longer) in [
            ("Mornin", "Morning"),
            ("mornin", "morning"),
            ("MORNIN", "MORNING"),
        ] {
            session.set_text(&format!("{before}{word}"));
            assert!(session.reopen());
            session.press("4").unwrap();
            assert_eq!(session.text(), format!("{before}{longer}"));
        }
    }
}
