//! Letters that are not plain: apostrophes, accents, joiners and capitals, and how `score` counts them.

use crate::common::random::{self, check};
use crate::common::{Sandbox, engine};
use proptest::collection::vec;
use proptest::sample::select;
use textmill::{Config, Dictionary, Engine, Score, Trainer};

const GREEK: &str = "keys = { 3 = 'δεζέ', 6 = 'νξοό', 7 = 'πρσς' }";
const PERSIAN: &str = "keys = { 2 = 'ا', 3 = 'خر', 4 = 'می', 5 = 'وه' }";

#[track_caller]
fn types(engine: &Engine, presses: &str, text: &str) {
    assert_eq!(
        engine.run(presses).unwrap(),
        format!("{text}\n"),
        "{presses:?}"
    );
}

#[track_caller]
fn encodes(engine: &Engine, text: &str, presses: &str) {
    assert_eq!(
        engine.encode(text).unwrap(),
        format!("{presses}\n"),
        "{text:?}"
    );
    types(engine, presses, text);
}

#[track_caller]
fn comes_back(engine: &Engine, text: &str) {
    let presses = engine
        .encode(text)
        .unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(
        engine.run(&presses).unwrap(),
        format!("{text}\n"),
        "{presses:?}"
    );
}

/// A config for the phone with the file `words` as its dictionary.
fn phone_with(ranking: &str, more: &str) -> String {
    format!("extends = 'phone'\ndictionary = {{ words = 'words', ranking = '{ranking}' }}\n{more}")
}

fn listed(words: &str, more: &str) -> Engine {
    Sandbox::with(&[("words", words)])
        .engine(&phone_with("frequency", more))
        .unwrap()
}

fn trained(text: &str, more: &str) -> Engine {
    let mut trainer = Trainer::default();
    trainer.add(text).unwrap();
    let sandbox = Sandbox::with(&[]);
    sandbox.write("words", trainer.build(1 << 20).unwrap().0);
    sandbox.engine(&phone_with("context", more)).unwrap()
}

fn score(words: &str, more: &str, text: &str) -> Score {
    let sandbox = Sandbox::with(&[("words", words)]);
    let config = sandbox.config(&phone_with("frequency", more)).unwrap();
    Score::measure(config.keypad().unwrap(), text).unwrap()
}

#[test]
fn a_word_may_end_in_a_letter_of_a_punctuation_key() {
    for optional in ["", "optional_letters = ''"] {
        let french = listed("a 20\nc' 9\nest 8\nqu' 5\nil 4\npo' 3\n", optional);
        encodes(&french, "c'est qu'il", "21378 78145");
        types(&french, "#21378 21378#", "C'est c'Est");
        types(&french, "761 7611", "po' po'.");
        types(&french, "21 21*", "a. a,");
        encodes(&french, "a.est", "21>378");
    }
}

#[test]
fn a_last_press_is_a_letter_only_for_the_more_frequent_word() {
    let keypad = listed("dogs 9\ndogs' 1\npo' 9\nso 1\n", "optional_letters = ''");
    types(&keypad, "36471 761", "dogs. po'");
    encodes(&keypad, "so.", "76>1");
}

#[test]
fn a_word_may_start_with_a_letter_of_a_punctuation_key() {
    for optional in ["", "optional_letters = ''"] {
        let keypad = listed("'tis 5\ndon 4\n't 3\ngood 2\n", optional);
        types(&keypad, "1847 #1847 36618", "'tis 'Tis don't");
        types(
            &keypad,
            "14663 1*847",
            &format!(
                ".good ,{}",
                if optional.is_empty() { "'tis" } else { "tis" }
            ),
        );
        comes_back(&keypad, "'Tis good, don't .tis");
    }
}

#[test]
fn text_comes_back_whichever_end_of_its_words_has_an_apostrophe() {
    let words = [
        "a", "c'", "b", "'t", "u", "est", "-ce", "c'est", "qu'", "pu", "'n'", "m", "o'",
    ];
    let others = [" ", " ", ".", "'", "-", ",", "C'", "É"];
    let counts = vec(1..9u8, words.len());
    let ranking = select(vec!["frequency", "context"]);
    let optional = select(vec!["", "optional_letters = ''"]);
    let text = random::text(&[&words[..], &others].concat(), 1..=40);
    check(
        200,
        (counts, ranking, optional, text),
        |(counts, ranking, optional, text)| {
            let rows = words.iter().zip(counts);
            let list: String = rows
                .map(|(word, count)| format!("{word} {count}\n"))
                .collect();
            let keypad =
                Sandbox::with(&[("words", &list)]).engine(&phone_with(ranking, optional))?;
            comes_back(&keypad, &text);
            Ok(())
        },
    );
}

#[test]
fn a_combining_mark_on_a_key_is_a_letter_of_its_own() {
    let keys = r#"keys = { 2 = "aăâbc\u0301", 3 = "dđeêf\u0300", 6 = "mnoôơ\u0323" }"#;
    let keypad = listed("con 5\ncá 3\n", keys);
    types(&keypad, "266 22", "con cá");
    encodes(&keypad, "mợ", "~6>66666>666666");
    comes_back(&keypad, "Ấm ĐỀ");
}

#[test]
fn a_key_is_the_same_in_any_normal_form() {
    for keys in [
        r#"keys.2 = "abcäâậ""#,
        r#"keys.2 = "abca\u0308a\u0302a\u0323\u0302""#,
    ] {
        types(&listed("a\n", keys), "~2222>22222>222222>2222222", "äâậa");
    }
}

#[test]
fn shift_gives_a_final_sigma() {
    types(
        &listed("ΟΔΟΣ\nΣΟΣ\n", GREEK),
        "6367# 6367## 767##",
        "Οδος οδος σος",
    );
}

#[test]
fn a_final_sigma_is_tapped_where_only_the_other_is_on_a_key() {
    comes_back(
        &listed("ο\n", "keys = { 3 = 'δ', 6 = 'ο', 7 = 'σ' }"),
        "οδός Οδος ΟΔΟΣ",
    );
}

#[test]
fn training_gives_a_final_sigma() {
    let keypad = trained("Σε οδος. ΟΔΟΣ. ο οδος.", GREEK);
    types(&keypad, "73 6367 6367*", "σε οδος οδος");
}

#[test]
fn score_knows_a_word_whose_sigma_is_a_capital() {
    let score = score("οδος\n", GREEK, "ΟΔΟΣ οδος");
    assert_eq!((score.wrong, score.kspc), (0, Some(1.0)));
}

#[test]
fn next_after_commit_gives_a_letter_its_accents() {
    let multitap = engine("multitap", &[]);
    encodes(&multitap, "été", "33>**833>**");
    types(&multitap, "33>*# 33333 33*", "È d f");
    for keypad in [multitap, engine("phone", &[])] {
        comes_back(&keypad, "Zoë, naïve ÉCOLE señor Dvořák Việt àà éE");
    }
}

#[test]
fn words_stay_whole_across_a_joiner() {
    for joiner in ['\u{200C}', '\u{200D}'] {
        let word = format!("می{joiner}خواهم");
        encodes(&trained(&format!("{word} را"), PERSIAN), &word, "4435254");
        encodes(&listed(&word, PERSIAN), &word, "4435254");
    }
}

#[test]
fn a_joiner_on_a_key_is_pressed() {
    let keypad = listed(
        "می\u{200C}خواهم",
        &PERSIAN.replace("2 =", r#"1 = "\u200C", 2 ="#),
    );
    encodes(&keypad, "می\u{200C}خواهم", "44135254");
}

#[test]
fn english_has_everyday_words_in_small_letters_and_names_in_capitals() {
    let dictionary = Dictionary::new(Config::load("phone").unwrap().keypad().unwrap()).unwrap();
    let spellings = |word: &str| {
        let candidates = dictionary
            .candidates(&dictionary.layout().presses(word).unwrap())
            .unwrap();
        candidates
            .into_iter()
            .filter(|other| other.eq_ignore_ascii_case(word))
            .collect::<Vec<_>>()
    };
    let words = "doctor doctor's mister jeep thermos zoom donut cliche fiance rainforest co-workers \
                 I God Monday London Wales Oxford Charlie Chile O'Neal O'Leary's";
    for word in words.split_whitespace() {
        assert_eq!(spellings(word)[0], word);
    }
    assert_eq!(spellings("china"), ["China", "china"]);
}

#[test]
fn addresses_come_out_as_addresses() {
    let phone = engine("phone", &[]);
    types(
        &phone,
        "39267531266 39267531674 39267531638",
        "example.com example.org example.net",
    );
    types(
        &phone,
        "39267531338 39267531468 3926753126185",
        "example.edu example.gov example.co.uk",
    );
    types(&phone, "99914664531266", "www.google.com");
    encodes(&phone, "me@gmail.com", "63*%2462451266");
}

#[test]
fn a_sentence_may_still_follow_a_full_stop_with_no_space() {
    types(
        &engine("phone", &[]),
        "8426571733 968 7666",
        "thanks.see you soon",
    );
}

#[test]
fn a_word_that_cannot_be_tapped_spoils_no_other() {
    let config = Config::load("multitap").unwrap();
    let score = Score::measure(config.keypad().unwrap(), "straße good smørbrød home café").unwrap();
    assert_eq!(score.untypable, 2);
    assert!(!score.untypable_examples.is_empty());
}

#[test]
fn score_types_what_encode_types() {
    let no_spell = "controls.spell = ''";
    let cases = [
        ("c' 9\nest 8\n", no_spell, "c'est"),
        ("po' 9\n'tis 8\n", no_spell, "po' 'tis"),
        ("don’t 9\n", no_spell, "don’t"),
        ("a\n", "keys = { 2 = 'ABC' }\ncontrols.shift = ''", "CAB"),
    ];
    for (words, more, text) in cases {
        comes_back(&listed(words, more), text);
        assert_eq!(score(words, more, text).untypable, 0, "{text}");
    }
}

#[test]
fn a_keypad_that_leaves_words_out_has_no_kspc() {
    let spelling = score("good\n", "", "good zzz");
    let silent = score("good\n", "controls.spell = ''", "good zzz");
    assert_eq!((spelling.untypable, spelling.kspc), (0, Some(21.0 / 9.0)));
    assert_eq!(
        (silent.untypable, silent.kspc, silent.kspc_known),
        (1, None, Some(1.0))
    );
}

#[test]
fn a_word_starts_with_a_letter_in_title_case() {
    let keypad = listed("დედე\nǆep\n", "keys = { 2 = 'დǆ', 3 = 'ეe', 7 = 'p' }");
    types(&keypad, "#2323 #237 237#", "დედე ǅep ǅep");
    types(&keypad, "##2323 ##237", "ᲓᲔᲓᲔ ǄEP");
    comes_back(&keypad, "ǅep ǄEP ǅe ᲓᲔᲓᲔ დე");
}

fn learning(words: &str, more: &str) -> Engine {
    let config = format!("extends = 'phone'\n{more}\n[dictionary]\nwords = 'words'\nlearn = true");
    Sandbox::with(&[("words", words)]).engine(&config).unwrap()
}

#[test]
fn the_letters_of_a_punctuation_key_are_tapped_after_its_marks() {
    let keys = "keys = { 1 = 'אב', 2 = 'גד' }\npunctuation.1 = ['.', ',']\n";
    let spelling = learning("גד\n", keys);
    types(&spelling, "~1**21***1^21 12112", "אגבבג. אגבבג");
    types(&spelling, "~21**<2 ~211 1**", "גג ג.. .");
    let tapping = Sandbox::with(&[])
        .engine(&format!("extends = 'multitap'\n{keys}"))
        .unwrap();
    types(&tapping, "11121111>111>1", "אגבא.");
    let pieces = ["א", "ב", "ג", "ד", ".", ",", " "];
    check(200, random::text(&pieces, 1..=12), |text| {
        comes_back(&spelling, &text);
        comes_back(&tapping, &text);
        Ok(())
    });
}

#[test]
fn an_apostrophe_between_spelled_letters_is_part_of_the_word() {
    let keypad = learning("go 1\n", "");
    types(&keypad, "~6661****999922 692 6192", "o'zb o'zb o'zb");
    types(&keypad, "~9999221**** 92 ~21*46", "zb' zb a,go");
}
