//! Suggestions, slips, learning, and the controls of phones and of switches.

use crate::common::random::{self, check};
use crate::common::{Sandbox, engine, gives, round_trips};
use textmill::keypad::{Composing, Pair};
use textmill::{Engine, Session};

/// Model-written messages, which the English model has not seen.
const CHAT: &str = include_str!("chat.txt");
const WORDS: &str =
    "see 200\nyou 300\ntoo 100\ntomorrow 50\ntonight 30\ngood 9\nhome 8\ngone 7\nhello 6\n";

fn small(more: &str) -> Engine {
    let sandbox = Sandbox::with(&[("words.txt", WORDS)]);
    let config = "extends = 'phone'\ndictionary.words = 'words.txt'\ndictionary.ranking = 'frequency'\ndictionary.guess = false\n";
    sandbox.engine(&format!("{config}{more}")).unwrap()
}

fn typed(engine: &Engine, presses: &str) -> textmill::OwnedSession {
    let mut session = engine.session().unwrap();
    session.press(presses).unwrap();
    session
}

#[test]
fn a_space_follows_a_suggestion_only_before_a_word() {
    gives(
        &small(""),
        &[
            ("7++866+1", "see you tomorrow."),
            ("7+ 968", "see you"),
            ("7+>968", "seeyou"),
            ("7+~2", "see a"),
            ("7+=12", "see 12"),
            ("7+1+", "see. you"),
            ("#7+9+#", "See You"),
            ("999+", "***"),
        ],
    );
}

#[test]
fn a_suggestion_can_be_changed_or_taken_back() {
    gives(
        &small("controls.complete = '+-'"),
        &[
            ("8-", "tomorrow"),
            ("8+**", "tonight"),
            ("8+^", "tonight"),
            ("8-<66", "too"),
            ("7++<", "see "),
        ],
    );
}

#[test]
fn a_slur_is_never_suggested_nor_guessed() {
    let sandbox = Sandbox::with(&[("words.txt", "sluts 900\nslug 1\nslumber 5\nslump 9\n")]);
    let config = "extends = 'phone'\n[dictionary]\nwords = 'words.txt'\nslips = 0.1\nnever_suggest = ['Slump']";
    let engine = sandbox.engine(config).unwrap();
    assert_eq!(typed(&engine, "758").suggestions(9), ["slumber", "slug"]);
    gives(&engine, &[("75884", "sluug"), ("75887", "sluts")]);
    assert!(
        !typed(&plain_phone(), "9382")
            .suggestions(99)
            .contains(&"wetback".to_owned())
    );
}

fn plain_phone() -> Engine {
    engine("phone", &[])
}

#[test]
fn a_session_selects_and_tells_what_is_composed() {
    let phone = plain_phone();
    let mut session = typed(&phone, "46464> 86 4663");
    assert_eq!(
        session.composing(),
        Composing {
            revisable: 5,
            word: 9
        }
    );
    let third = session.candidates()[2].clone();
    assert!(!session.select_candidate(999));
    assert!(session.select_candidate(2));
    assert_eq!(session.text(), format!("going to {third}"));
    assert_eq!(session.composing().revisable, "going to ".len());
    session.press(">").unwrap();

    let fifth = session.suggestions(9)[4].clone();
    assert!(session.select_suggestion(4));
    session.press("2").unwrap();
    assert_eq!(session.text(), format!("going to {third} {fifth} a"));
    assert_eq!(session.composing().word, session.text().len() - 1);
}

#[test]
fn one_slip_is_forgiven_and_an_exact_word_comes_first() {
    gives(
        &small("dictionary.slips = 0.03"),
        &[("43553 4663", "hello good"), ("43223", "*****")],
    );
    gives(&small(""), &[("43553", "*****")]);
    let sandbox = Sandbox::with(&[]);
    let error = sandbox
        .engine("kind = 'keypad'\nkeys.1 = 'a'\ndictionary.slips = 0.1")
        .unwrap_err();
    assert!(error.message().contains("`[neighbours]`"), "{error}");
}

#[test]
fn previous_digits_and_caps_lock_work_in_both_methods() {
    gives(
        &small(""),
        &[
            ("4663**^ 4663^ 1*^", "home gone ."),
            ("=07700 9<1=1", "07700 1."),
            ("!733 #968 866! 733", "SEE you TOO see"),
            ("$ $*", "£ €"),
        ],
    );
    gives(
        &engine("multitap", &[]),
        &[("22^ =220=!2 2!2 11^", "a 220A Aa .")],
    );
    round_trips(&engine("multitap", &[]), "Call 07700 900123, ok2go\n");
    assert!(
        plain_phone()
            .encode("Call me on 07700 900123.")
            .unwrap()
            .trim_end()
            .len()
            <= 32
    );
}

#[test]
fn a_sentence_may_start_with_a_capital() {
    gives(
        &small("sentence_capitals = true"),
        &[
            ("733 9681 #733 7331+", "See you. see see. You"),
            ("~22 733", "B see"),
        ],
    );
    for name in ["phone", "multitap"] {
        round_trips(
            &engine(name, &["sentence_capitals=true"]),
            "See you. not Zby! Zby is. zby too\n",
        );
    }
}

/// The text in small letters, typed with sentence capitals on and no `shift`.
fn with_sentence_capitals(name: &str, text: &str) -> String {
    let presses = engine(name, &[]).encode(&text.to_lowercase()).unwrap();
    let capitalising = engine(name, &["sentence_capitals=true"]);
    capitalising.run(&presses).unwrap()
}

#[test]
fn quotes_brackets_and_emoji_neither_hide_a_sentence_nor_start_one() {
    let text = "\"Good morning\"\n\
        He said \"no.\" Then (so.) [Yes] 'no!' “Why?” ‘So’ no\n\
        Yes. 🙂 Good!😂 So. ❤️👍 Then. :) Now. 🎉Yes\n\
        🙂 Good 🙂 morning \"you\" too\n\
        — Yes. — No, etc., so.no 3.5 times\n\
        @bob is. #one too\n";
    for name in ["phone", "multitap"] {
        assert_eq!(with_sentence_capitals(name, text), text, "{name}");
    }
    gives(
        &small("sentence_capitals = true"),
        &[("999 733", "*** see")],
    );
}

#[test]
fn an_address_gets_no_sentence_capital() {
    let text = "www.example.com\nYes. example.org is. bob@example.de too\n\
        (https://a.de)\nzby.co.uk\nThanks.see you. Example. Com\n";
    for name in ["phone", "multitap"] {
        assert_eq!(with_sentence_capitals(name, text), text, "{name}");
        let capitalising = engine(name, &["sentence_capitals=true"]);
        round_trips(
            &capitalising,
            &format!("{text}Www.example.com. WWW.a.de. Zby@a\n"),
        );
    }
    let phone = engine("phone", &["sentence_capitals=true"]);
    gives(&phone, &[("39267531266<<<<", "Example")]);
}

#[test]
fn a_capital_that_an_address_may_take_back_is_revisable() {
    let turkish = engine("multitap", &["sentence_capitals=true", "capitals.i=İ"]);
    let mut session = typed(&turkish, "444661");
    assert_eq!(session.text(), "İn.");
    assert_eq!(
        session.composing(),
        Composing {
            revisable: 0,
            word: 3
        }
    );
    session.press("222666>6").unwrap();
    assert_eq!(session.text(), "in.com");
    assert_eq!(session.composing().word, 3);
}

#[test]
fn any_text_comes_back_with_sentence_capitals() {
    let pieces = [
        "www", "Good", "good", "com", "zby", "I", "tis", "3", ".", ". ", " ", " ", "\"", "'", "(",
        "@", "://", "🙂",
    ];
    for name in ["phone", "multitap"] {
        let keypad = engine(name, &["sentence_capitals=true"]);
        check(150, random::text(&pieces, 1..=14), |text| {
            round_trips(&keypad, &(text + "\n"));
            Ok(())
        });
    }
}

/// Each of these would take minutes or gigabytes if it were quadratic.
#[cfg(target_os = "linux")]
#[test]
fn controls_are_repeated_on_a_long_word_or_message() {
    let run = |more: &str, presses: String| {
        let config = format!("extends = 'phone'\ndictionary.words = 'list'\n{more}");
        let sandbox = Sandbox::with(&[("k.toml", &config), ("list", WORDS), ("in", &presses)]);
        sandbox
            .shell("ulimit -v 300000; textmill run k.toml in")
            .ok()
    };
    let word = format!("4663{}", "9".repeat(40_000));
    for controls in ["+<", "*<", "><", " <<", "1<<", "##<"] {
        let presses = word.clone() + &controls.repeat(40_000);
        let shown = run("dictionary.guess = false", presses.clone());
        assert_eq!(shown.to_lowercase(), "good\n", "{controls}");
        assert!(run("", presses).len() <= 40_005, "{controls}");
    }
    let unknown = run("dictionary.guess = false", word + "* 4663");
    assert!(unknown == "*".repeat(40_004) + " good\n");

    let switching = "switch = { key = '@', layouts = ['multitap'] }";
    let presses = format!("4663@{}<", "23".repeat(100_000) + &"<".repeat(200_000));
    assert_eq!(run(switching, presses), "goo\n");
}

#[test]
fn a_listed_word_may_be_very_long() {
    let word = "ad".repeat(2_000);
    let keypad = Sandbox::with(&[("list", &word)])
        .engine("extends = 'phone'\ndictionary.words = 'list'")
        .unwrap();
    let presses = "23".repeat(2_000) + &"4".repeat(3_000) + &"<".repeat(3_000);
    gives(&keypad, &[(&presses, &word)]);
}

#[test]
fn learned_words_are_suggested_by_their_latest_counts() {
    let learning = small("dictionary.learn = true");
    let mut session = typed(&learning, "~92 ~93 ~934 ");
    let mut suggested_after = |presses| {
        session.press(presses).unwrap();
        session.suggestions(9)
    };
    assert_eq!(suggested_after("9"), ["you", "wa", "wd", "wdg"]);
    assert_eq!(suggested_after("34 934 93 9"), ["you", "wdg", "wd", "wa"]);
    assert_eq!(suggested_after("3"), ["wdg"]);
}

#[test]
fn spelled_words_and_picked_pairs_are_learned() {
    let phone = engine("phone", &["dictionary.learn=true"]);
    gives(&phone, &[("~7799772 7972", "qxqa qxqa")]);
    assert!(
        typed(&phone, "~7799772 797")
            .suggestions(3)
            .contains(&"qxqa".to_owned())
    );

    let mut session = typed(&phone, "46464 4663");
    let hood = session
        .candidates()
        .iter()
        .position(|word| word == "hood")
        .unwrap();
    session.select_candidate(hood);
    session.press(" ").unwrap();
    let pairs = [Pair {
        before: "going".into(),
        word: "hood".into(),
        count: 1,
    }];
    assert_eq!(session.pairs(), pairs);

    let mut later = plain_phone().session().unwrap();
    later.add_pairs(&pairs);
    later.press("8379 4663 46464 4663").unwrap();
    assert_eq!(later.text(), "very good going hood");
}

#[test]
fn a_sequence_takes_back_what_its_first_press_showed() {
    let engine = small("dictionary.learn = true\nsequences.'  ' = 'next'\nnames.ArrowUp = '4'");
    let mut session = typed(&engine, "ArrowUp");
    for (presses, text) in [
        ("663 ", "good "),
        (" ", "home"),
        (" ", "home "),
        (" ", "gone"),
        (" 733", "gone see"),
    ] {
        session.press(presses).unwrap();
        assert_eq!(session.text(), text);
    }
    gives(&engine, &[("4663 ", "good "), ("4663    ", "gone")]);
    assert!(engine.encode("see  you").is_err());
}

#[test]
fn a_childs_job_for_a_key_replaces_its_parents() {
    gives(&small("controls.next = '+'"), &[("4663+", "home")]);
    gives(&small("controls.delete = '$1'"), &[("73333$1", "see")]);
    gives(
        &small("keys = { '+' = 'se', '$' = 'you', 1 = 'abc' }"),
        &[("+++ $$$", "see you")],
    );
}

#[test]
fn four_switches_type_a_chat_and_a_new_word() {
    let engine = engine("examples/layouts/four-switches.toml", &[]);
    round_trips(&engine, &format!("{CHAT}Zby is here\n"));
    assert!(
        engine
            .encode(CHAT)
            .unwrap()
            .chars()
            .all(|key| "LURD\n".contains(key))
    );
}

#[test]
fn a_chat_takes_under_two_thirds_of_a_press_a_character() {
    let phone = plain_phone();
    round_trips(&phone, CHAT);
    round_trips(
        &phone,
        "Well, it's 5 o'clock... \"Don't\" (me too)  2nd re-run £4 🙂 \n",
    );
    round_trips(
        &engine("phone", &["dictionary.learn=true", "dictionary.slips=0.03"]),
        CHAT,
    );
    let presses = phone.encode_shortest(CHAT).unwrap();
    assert!(
        3 * presses.len() < 2 * CHAT.len(),
        "{} presses",
        presses.len()
    );
}

#[test]
fn a_chat_with_slips_has_few_wrong_words() {
    let config = textmill::Config::load("phone").unwrap();
    let keypad = config.keypad().unwrap();
    let layout = textmill::Layout::new(keypad).unwrap();
    let forgiving = engine("phone", &["dictionary.slips=0.03"]);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut percent_wrong = |share: f64| {
        let mut presses = String::new();
        for letter in CHAT.chars() {
            let key = layout.presses(&letter.to_string()).unwrap_or(letter.into());
            match keypad.neighbours.get(&key).filter(|_| rng.f64() < share) {
                Some(neighbours) => presses.extend(
                    rng.choice(neighbours.replace('1', "").into_bytes())
                        .map(char::from),
                ),
                None => presses.push_str(&key),
            }
        }
        let shown = forgiving.run(&presses).unwrap();
        let words = CHAT.split_whitespace().zip(shown.split_whitespace());
        100 * words.filter(|(meant, shown)| meant != shown).count()
            / CHAT.split_whitespace().count()
    };
    assert!(percent_wrong(0.0) < 2);
    assert!(percent_wrong(0.03) < 5);
}

#[test]
fn a_spelled_letter_displaces_no_word() {
    gives(
        &engine("phone", &["dictionary.learn=true"]),
        &[("~22\n2 2255", "b\na call")],
    );
}

#[test]
fn next_gives_no_accent_after_a_delete() {
    gives(&engine("multitap", &[]), &[("48<*", "g")]);
}

#[test]
fn a_sentence_may_start_after_an_opening_mark() {
    let spanish = engine(
        "tests/stored/layouts/spanish.toml",
        &["sentence_capitals=true"],
    );
    gives(&spanish, &[("$2666 378271** $*4652", "¿Cómo estás? ¡Hola")]);
    round_trips(&spanish, "¿Cómo estás? ¡hola! sí ¿qué?\n");
    round_trips(
        &engine("multitap", &["sentence_capitals=true"]),
        "(So. (it is) (Hi\n",
    );
}

#[test]
fn a_key_is_free_for_a_childs_symbols_additions_and_switches() {
    let child = |toml: &str| Sandbox::with(&[]).engine(toml).unwrap();
    gives(
        &child("extends = 'multitap'\nkeys = { 2 = 'abc', '$' = '€' }"),
        &[("$", "€")],
    );
    gives(
        &child("extends = 'phone'\nappend.punctuation.'+' = ['+']"),
        &[("+", "+")],
    );
    gives(
        &engine("tests/stored/layouts/greek.toml", &["controls.next=@"]),
        &[("1@", ",")],
    );
}

#[test]
fn the_marks_that_word_processors_put_in_can_be_typed() {
    let phone = textmill::Engine::new(&textmill::Config::load("phone").unwrap()).unwrap();
    let text = "“I don’t know” – wait… ‘no’ — yes\n";
    assert_eq!(phone.run(&phone.encode(text).unwrap()).unwrap(), text);
}
