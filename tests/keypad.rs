//! Keypads, through the library.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::common::random::{self, check};
use crate::common::{Sandbox, engine};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use textmill::model::{History, LanguageModel, Prediction, WordId};
use textmill::{
    Config, Decoder, Engine, Layout, OwnedSession, Predictive, Score, Search, Session, Trainer,
    Word,
};

#[track_caller]
fn types(engine: &Engine, cases: &[(&str, &str)]) {
    for (presses, text) in cases {
        assert_eq!(
            engine.run(presses).unwrap(),
            format!("{text}\n"),
            "{presses:?}"
        );
    }
}

/// The phone's keys, with a word list and `frequency` ranking.
fn listed(words: &str, more: &str) -> Engine {
    let toml = format!(
        "extends = 'phone'\ndictionary = {{ words = 'words.txt', ranking = 'frequency' }}\n{more}"
    );
    Sandbox::with(&[("words.txt", words)])
        .engine(&toml)
        .unwrap()
}

#[test]
fn frequency_offers_by_count_then_alphabet_then_as_listed() {
    types(
        &listed("hoof\nhone\nhome 2\nHood 5\ngood 5\ngone 1\ngone 2\n", ""),
        &[(
            "4663 4663* 4663** 4663*** 4663**** 4663***** 4663****** 99",
            "good Hood gone home hoof hone good ww",
        )],
    );
}

#[test]
fn learning_agrees_with_a_naive_list() {
    let adaptive = engine("t9-adaptive", &[]);
    let counts = vec(1..4u32, 1..=27);
    let picks = vec(0..30usize, 0..=40);
    check(200, (counts, picks), |(counts, picks)| {
        let mut input = format!("{}\n", counts.len());
        let mut list = Vec::new();
        for (count, number) in counts.into_iter().zip(0..) {
            let digits = [number / 9, number / 3 % 3, number % 3];
            let word = String::from_iter(digits.map(|digit| char::from(b'a' + digit)));
            input += &format!("{word} {count}\n");
            list.push((count, word));
        }
        list.sort_by_key(|(count, word)| (u32::MAX - count, word.clone()));
        let mut wanted = String::new();
        for nexts in picks {
            let (count, word) = list.remove(nexts % list.len());
            input += &format!("222{} ", "*".repeat(nexts));
            wanted += &format!("{word} ");
            let place = list.partition_point(|(other, _)| *other > count + 1);
            list.insert(place, (count + 1, word));
        }
        prop_assert_eq!(adaptive.run(&input).unwrap(), wanted + "\n");
        Ok(())
    });
}

#[test]
fn learning_lasts_for_one_input_and_a_line_end_accepts() {
    let learner = listed("good 1\nhome 1\n", "").run("4663*\n4663").unwrap();
    assert_eq!(learner, "home\ngood\n");
    let adaptive = engine("t9-adaptive", &[]);
    types(
        &adaptive,
        &[
            ("2\ngood 1\nhome 1\n4663*\n4663", "home\nhome"),
            ("2\ngood 1\nhome 1\n4663", "good"),
        ],
    );
}

#[test]
fn sections_that_do_not_add_up_are_refused_with_their_place() {
    let cases = [
        ("t9-static", "", "1:1: the input ends where a count"),
        ("t9-static", "1\nA\n2\n2", "3:1: the count is 2"),
        ("t9-static", "1\nA\n1\n2\n2", "5:1: there is more"),
        ("t9-static", "1\nA\n2\n2 0", "4:3: `0` is not a key"),
        (
            "t9-adaptive",
            "1 2\na 1\n2",
            "1:3: a count of lines must be alone",
        ),
        ("t9-adaptive", "1\na x\n2", "2:3: `x` is not a count"),
        ("t9-adaptive", "2\na 1\n228 2\n", "3:1: this is not a word"),
        ("jedi-script", "1\n+\n3\na", "3:1: the count is 3"),
    ];
    for (name, input, message) in cases {
        let error = engine(name, &[]).run(input).unwrap_err().to_string();
        assert!(error.starts_with(message), "{input:?}: {error}");
    }
}

#[test]
fn later_words_revise_earlier_ones_until_they_are_settled() {
    types(
        &engine("phone", &[]),
        &[
            ("4663 79338 4663", "home sweet home"),
            ("4663> 79338 4663", "good sweet home"),
        ],
    );
}

#[test]
fn a_listed_name_joins_the_model_without_displacing_common_words() {
    let sandbox = Sandbox::with(&[("names.txt", "Zbigniew\nInod\n")]);
    let phone = sandbox
        .engine("extends = 'phone'\ndictionary.words = ['english', 'names.txt']")
        .unwrap();
    types(
        &phone,
        &[("2255 92446439", "call Zbigniew"), ("4663", "good")],
    );
    assert_eq!(phone.run(&phone.encode("Inod").unwrap()).unwrap(), "Inod\n");
}

#[test]
fn a_slur_is_the_last_candidate() {
    let dictionary =
        textmill::Dictionary::new(Config::load("phone").unwrap().keypad().unwrap()).unwrap();
    let list = std::fs::read_to_string("configs/models/slurs.txt").unwrap();
    let slurs: Vec<&str> = list
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace)
        .collect();
    let is_slur = |word: &str| {
        [
            word,
            word.trim_end_matches("'s"),
            word.strip_suffix('s').unwrap_or(word),
        ]
        .iter()
        .any(|stem| slurs.contains(&&*stem.to_lowercase()))
    };
    for slur in &slurs {
        let candidates = dictionary
            .candidates(&dictionary.layout().presses(slur).unwrap())
            .unwrap();
        assert!(
            candidates
                .iter()
                .skip_while(|word| !is_slur(word))
                .all(|word| is_slur(word)),
            "{candidates:?}"
        );
    }
}

#[test]
fn a_punctuation_key_is_a_letter_only_inside_a_word() {
    types(
        &listed("c'est 2\npeut-être 2\npeut 1\nest 1\nété 1\n", ""),
        &[
            ("2378 21378", "c'est c'est"),
            ("738813873 73883873", "peut-être peut-être"),
            ("73881", "peut."),
            ("73881378", "peut.est"),
            ("73881*378 383", "peut,est été"),
            ("738811378", "peut..est"),
        ],
    );
}

#[test]
fn delete_takes_back_a_letter_a_mark_or_a_space() {
    types(
        &listed("go 1\ngood 2\nhome 1\n", ""),
        &[
            ("<46", "go"),
            ("4663<<", "go"),
            ("46 <63", "good"),
            ("461<63", "good"),
            ("4663* <1", "home."),
            ("4663*<<", "go"),
            ("~44 <<46", "go"),
        ],
    );
}

#[test]
fn shift_cycles_the_case_of_the_current_word_or_the_next() {
    types(
        &listed("good 2\nhome 1\nNASA 1\n", ""),
        &[
            ("4663# 4663## 4663###", "Good GOOD good"),
            ("#4663 ##4663 4#663", "Good GOOD Good"),
            ("4663*#", "Home"),
            ("6272# 6272## #6272", "Nasa nasa NASA"),
            ("46631#4663", "good.Good"),
        ],
    );
}

#[test]
fn spell_taps_out_a_word() {
    types(
        &listed("go 1\n", ""),
        &[
            ("~999922999 46", "zby go"),
            ("~2>2#1", "Aa."),
            ("99~9~46", "wgo"),
            ("#~44", "H"),
        ],
    );
}

#[test]
fn multitap_cycles_letters_and_marks() {
    types(
        &engine("multitap", &[]),
        &[
            ("2>22 22222", "ab a"),
            ("2*", "b"),
            ("111>1", "?."),
            ("233<<4", "g"),
            ("444>>#744666#", "iPHO"),
        ],
    );
}

#[test]
fn the_example_layouts_get_their_letters_right() {
    let example = |name: &str| engine(&format!("tests/stored/layouts/{name}.toml"), &[]);
    for (name, text) in [
        ("german", "Die Straße ist GROẞ."),
        ("turkish", "Işık İyi, ılık İYİ IŞIK."),
        ("russian", "Привет, ёж!"),
        (
            "../../../examples/layouts/four-keys",
            "I need some water please",
        ),
    ] {
        let engine = example(name);
        assert_eq!(
            engine.run(&engine.encode(text).unwrap()).unwrap(),
            format!("{text}\n")
        );
    }
    types(
        &example("turkish"),
        &[("494# 4745# 4745##", "İyi Işık IŞIK")],
    );
}

#[test]
fn any_printable_ascii_comes_back_through_the_phone() {
    let words = [
        "the",
        "I",
        "don't",
        "Good",
        "HOME",
        "iPhone",
        "McCoy",
        "b4",
        "well-known",
        "it's",
        "you",
        "a",
        "in",
        "go",
        " ",
        " ",
        " ",
        ".",
        "'",
    ];
    for keypad in [
        engine("phone", &[]),
        engine("phone", &["dictionary.learn=true"]),
        engine("multitap", &[]),
    ] {
        let part = prop_oneof![
            1 => proptest::char::range(' ', '~').prop_map(String::from),
            2 => select(words.to_vec()).prop_map(String::from),
        ];
        let line = vec(part, 0..=16).prop_map(|parts| parts.concat() + "\n");
        check(300, vec(line, 1..=3), |lines| {
            comes_back(&keypad, &lines.concat())
        });
    }
}

fn comes_back(keypad: &Engine, text: &str) -> Result<(), TestCaseError> {
    for presses in [keypad.encode(text)?, keypad.encode_shortest(text)?] {
        prop_assert_eq!(keypad.run(&presses)?, text);
    }
    Ok(())
}

#[test]
fn a_very_long_message_comes_back() {
    let phone = engine("phone", &[]);
    let text = "I am going home, Zby is in a good hood. ".repeat(1_500) + "\n";
    assert!(phone.run(&phone.encode(&text).unwrap()).unwrap() == text);
    let chain = "a-".repeat(20_000) + "\n";
    assert!(phone.run(&phone.encode(&chain).unwrap()).unwrap() == chain);
}

const LETTERS: [&str; 8] = ["a", "b", "c", "d", "e", "ж", "щ", "ñ"];

/// A config with `LETTERS` on random keys, whose words are in `list.txt` and `model`.
fn random_keypad() -> impl Strategy<Value = String> {
    let letters = Just(LETTERS.to_vec()).prop_shuffle();
    let keys = (letters, 1..=5usize).prop_map(|(letters, per_key)| {
        let groups = letters.chunks(per_key).zip('p'..);
        let lines = groups.map(|(group, key)| format!("{key} = '{}'\n", group.concat()));
        lines.collect::<String>()
    });
    let method = select(vec!["predictive", "predictive", "multitap"]);
    let optional = select(vec!["", "'", "'a"]);
    let ranking = select(vec!["frequency", "context"]);
    (keys, method, optional, ranking, any::<bool>()).prop_map(
        |(keys, method, optional, ranking, learn)| {
            format!(
                r#"kind = 'keypad'
method = '{method}'
optional_letters = "{optional}"
punctuation = {{ 1 = ['.', "'"], 2 = [':)', ','] }}
controls = {{ space = '_', next = '*', commit = '>', shift = '#', spell = '~', complete = '+-' }}
dictionary = {{ words = ['list.txt', 'model'], ranking = '{ranking}', learn = {learn} }}
[keys]
1 = "'"
{keys}"#
            )
        },
    )
}

fn random_word() -> impl Strategy<Value = String> {
    let part = || random::text(&LETTERS, 1..=3);
    prop_oneof![
        4 => part(),
        1 => (part(), part()).prop_map(|(start, end)| format!("{start}'{end}")),
    ]
}

#[test]
fn text_comes_back_through_random_layouts() {
    // Of thirty words, ten are listed, and the last five are not in the model either.
    let words = vec(random_word(), 30);
    let corpus = vec((0..25usize, select(vec![" ", ". "])), 1..=200);
    let after = select(vec![
        "", "", "", "", " ", " ", ".", "'", ":)", ",", "\n", ". ", " '", "..", "''",
    ]);
    let message = vec((0..30usize, prop::bool::weighted(0.2), after), 0..=60);
    check(
        150,
        (random_keypad(), words, corpus, message),
        |(toml, words, corpus, message)| {
            let mut trainer = Trainer::default();
            let prose: String = corpus
                .iter()
                .map(|&(word, after)| words[word].clone() + after)
                .collect();
            trainer.add(&prose)?;
            let (model, _) = trainer.build(1 << 20)?;
            let sandbox = Sandbox::with(&[("list.txt", &words[..10].join("\n"))]);
            sandbox.write("model", model);

            let mut text = String::new();
            for (word, in_capitals, after) in message {
                text += &if in_capitals {
                    words[word].to_uppercase()
                } else {
                    words[word].clone()
                };
                text += after;
            }
            comes_back(&sandbox.engine(&toml)?, &(text + "\n"))
        },
    );
}

#[test]
fn any_presses_give_what_the_session_last_showed() {
    let keys: Vec<&str> = "446663311 *<<>#~+^=!$".split_inclusive(|_| true).collect();
    for keypad in [
        engine("phone", &[]),
        engine(
            "phone",
            &[
                "dictionary.learn=true",
                "dictionary.slips=0.1",
                "sentence_capitals=true",
            ],
        ),
        engine("multitap", &["controls.spell=~", "controls.complete=+"]),
        listed("go 1\ngood 2\nhome 1\ngo'd\n", ""),
    ] {
        check(200, random::text(&keys, 0..=60), |presses| {
            let mut session = keypad.decoder().unwrap().start(&[])?;
            for press in presses.split_inclusive(|_| true) {
                session.press(press)?;
                let composing = session.composing();
                prop_assert!(composing.revisable <= composing.word);
                prop_assert!(session.text().is_char_boundary(composing.word));
                if let Some(shown) = session.candidates().first() {
                    prop_assert!(
                        session
                            .text()
                            .to_lowercase()
                            .ends_with(&shown.to_lowercase())
                    );
                }
            }
            prop_assert_eq!(keypad.run(&(presses + ">"))?, session.text() + "\n");
            Ok(())
        });
    }
}

#[test]
fn looking_at_a_session_changes_nothing() {
    let keys: Vec<&str> = "446663311  **<>#~".split_inclusive(|_| true).collect();
    let phone = engine("phone", &["dictionary.learn=true"]);
    check(100, random::text(&keys, 0..=60), |presses| {
        let mut session = phone.decoder().unwrap().start(&[])?;
        for press in presses.split_inclusive(|_| true) {
            session.press(press)?;
            session.text();
            session.candidates();
            session.completions(3);
        }
        let mut text = String::new();
        session.end_sentence();
        session.finish(&mut text);
        prop_assert_eq!(phone.run(&presses)?, text + "\n");
        Ok(())
    });
}

/// Each way of typing `word`: its apostrophes are optional.
fn ways_to_type(word: &str, layout: &Layout) -> Vec<String> {
    let mut ways = vec![String::new()];
    for letter in word.split_inclusive(|_| true) {
        let key = layout.presses(letter).unwrap();
        let longer: Vec<String> = ways.iter().map(|way| way.clone() + &key).collect();
        if letter != "'" {
            ways.clear();
        }
        ways.extend(longer);
    }
    ways
}

#[test]
fn completions_are_the_longer_words_by_their_counts() {
    let layout = Layout::new(Config::load("phone").unwrap().keypad().unwrap()).unwrap();
    let word = random::text(&["a", "b", "d", "e", "d'"], 1..=4);
    let list = || vec((word.clone(), 1..4u64), 1..30);
    let presses = random::text(&["2", "3"], 1..=3);
    let added = prop_oneof![Just(Vec::new()), list()];
    check(200, (list(), added, presses), |(list, added, presses)| {
        let mut totals = BTreeMap::new();
        for (word, count) in list.iter().chain(&added) {
            *totals.entry(word.as_str()).or_insert(0) += count;
        }
        let mut wanted: Vec<&str> = totals.keys().copied().collect();
        wanted.retain(|word| {
            let ways = ways_to_type(word, &layout);
            !ways.contains(&presses) && ways.iter().any(|way| way.starts_with(&presses))
        });
        wanted.sort_by_key(|word| u64::MAX - totals[word]);
        wanted.truncate(5);

        let rows: String = list
            .iter()
            .map(|(word, count)| format!("{word} {count}\n"))
            .collect();
        let keypad = listed(&rows, "");
        let added: Vec<Word> = added
            .iter()
            .map(|(text, count)| Word {
                text,
                count: Some(*count),
            })
            .collect();
        let mut session = keypad.decoder().unwrap().start(&added)?;
        session.press(&presses)?;
        prop_assert_eq!(session.completions(5), wanted);
        Ok(())
    });
}

#[test]
fn a_session_offers_completions_that_fit_the_sentence() {
    let phone = engine("phone", &[]);
    let mut session = phone.decoder().unwrap().start(&[]).unwrap();
    session.press("42779 247").unwrap();
    assert_eq!(session.completions(1), ["birthday"]);
}

#[test]
fn a_session_teaches_only_what_stayed_in_the_message() {
    let phone = engine("phone", &[]);
    let mut session = phone.decoder().unwrap().start(&[]).unwrap();
    session.press("~9999 <<~999922").unwrap();
    session.finish(&mut String::new());
    assert_eq!(
        session.taught(),
        [Word {
            text: "zb",
            count: Some(1)
        }]
    );
}

#[test]
fn encode_refuses_what_it_cannot_type() {
    let message = |engine: Engine, text| engine.encode(text).unwrap_err().to_string();
    assert!(message(engine("phone", &[]), "ok\na\tb").starts_with("2:2: no key types `\\t`"));
    assert!(
        message(listed("go\n", "controls.spell = ''"), "go on")
            .starts_with("1:4: this keypad can't type `on`")
    );
    assert!(message(engine("t9-adaptive", &[]), "a").contains("sections"));
}

/// A model that knows four words, and likes only `robin hood` and `hoof beat`.
struct Pairs;

impl LanguageModel for Pairs {
    fn word_id(&self, word: &str) -> Option<WordId> {
        let words = ["robin", "hood", "hoof", "beat"];
        words
            .iter()
            .position(|&known| known == word)
            .map(|id| id as WordId)
    }

    fn advance(&self, history: History, word: WordId) -> Prediction {
        let is_liked = matches!((history.state(), word), (0, 1) | (2, 3));
        Prediction {
            score: if is_liked { -0.1 } else { -3.0 },
            history: History::new(word.into()),
        }
    }
}

#[test]
fn a_programs_own_model_ranks_the_words() {
    let config = Config::load("phone").unwrap();
    let decoder = Predictive::with_model(config.keypad().unwrap(), Pairs).unwrap();
    let keypad = Engine::with_decoder(&config, decoder).unwrap();
    types(
        &keypad,
        &[("76246 4663", "robin hood"), ("4663 2328", "hoof beat")],
    );

    let mut session = keypad.decoder().unwrap().start(&[]).unwrap();
    session.press("76246 46").unwrap();
    assert_eq!(session.completions(2), ["hood", "hoof"]);
}

#[test]
fn a_programs_own_model_is_refused_where_nothing_would_ask_it() {
    let config = Config::load_with("phone", &["dictionary.ranking=frequency"]).unwrap();
    let error = Predictive::with_model(config.keypad().unwrap(), Pairs).unwrap_err();
    assert!(error.to_string().contains("`context` ranking"), "{error}");
}

#[test]
fn an_owned_session_goes_on_in_another_thread() {
    let phone = Predictive::new(Config::load("phone").unwrap().keypad().unwrap()).unwrap();
    let mut session = OwnedSession::new(Arc::new(phone)).unwrap();
    session.press("4663 667").unwrap();
    let typist = std::thread::spawn(move || {
        session.press("6464").unwrap();
        session.text()
    });
    assert_eq!(typist.join().unwrap(), "good morning");
}

/// A session that takes `.` for the key `1`.
struct Dotted(OwnedSession);

impl Session for Dotted {
    fn press(&mut self, keys: &str) -> textmill::Result<()> {
        self.0.press(&keys.replace('.', "1"))
    }

    fn finish(&mut self, out: &mut String) {
        self.0.finish(out);
    }

    fn inner(&self) -> Option<&dyn Session> {
        Some(&self.0)
    }

    fn inner_mut(&mut self) -> Option<&mut dyn Session> {
        Some(&mut self.0)
    }
}

#[test]
fn a_wrapper_has_the_methods_that_it_leaves_out() {
    let phone = Engine::new(&Config::load("phone").unwrap()).unwrap();
    let mut session = Dotted(phone.session().unwrap());
    session.press("43556. 4663").unwrap();
    assert_eq!(session.composing().word, "hello. ".len());
    assert_eq!(session.suggestions(2), session.0.suggestions(2));
    let hood = session.candidates().iter().position(|word| word == "hood");
    assert!(session.select_candidate(hood.unwrap()));
    assert_eq!(session.text(), "hello. hood");
}

/// A decoder that takes two presses for each character.
struct Doubled;

impl Decoder for Doubled {
    fn start<'a>(&'a self, _: &'a [Word<'a>]) -> textmill::Result<Box<dyn Session + 'a>> {
        Ok(Box::new(DoubledSession(String::new())))
    }
}

struct DoubledSession(String);

impl Session for DoubledSession {
    fn press(&mut self, keys: &str) -> textmill::Result<()> {
        self.0 += keys;
        Ok(())
    }

    fn finish(&mut self, out: &mut String) {
        out.extend(self.0.drain(..).step_by(2));
    }

    fn encode(&mut self, message: &str, presses: &mut String) -> textmill::Result<()> {
        presses.extend(message.chars().flat_map(|c| [c, c]));
        Ok(())
    }
}

#[test]
fn any_decoder_can_be_scored() {
    let config = Config::load("phone").unwrap();
    let layout = Layout::new(config.keypad().unwrap()).unwrap();
    let score = Score::measure_decoder(&Doubled, &layout, "Good home.").unwrap();
    assert_eq!(score.words, 2);
    // Nine characters at two presses each, and the space after them.
    assert_eq!(score.kspc, Some(19.0 / 10.0));

    let decoder = Predictive::with_model(config.keypad().unwrap(), Pairs).unwrap();
    let score = Score::measure_decoder(&decoder, &layout, "Robin Hood. Robin good.").unwrap();
    assert_eq!(score.wrong, 1);
    assert_eq!(score.collisions[0].shown, "hood");
}

#[test]
fn a_search_finds_the_same_layout_by_any_means() {
    let config = Config::load("tests/stored/layouts/german.toml").unwrap();
    let keypad = config.keypad().unwrap();
    let mut search = Search::default();
    search.keys = Some(2);
    let threaded = search.run(keypad, |_| {}).unwrap();
    let backwards = search.run_with(
        keypad,
        |_| {},
        |count, task| (0..count).rev().for_each(task),
    );
    assert_eq!(backwards.unwrap().config.keys, threaded.config.keys);
    assert!(search.run_with(keypad, |_| {}, |_, _| {}).is_err());
}
