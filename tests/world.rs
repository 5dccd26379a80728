//! The bundled keypads of other languages, and each language's own habits. All sentences are model-written.

use crate::common::random::{self, check};
use crate::common::{Sandbox, engine, gives, round_trips};
use textmill::{Config, Score, Session, Trainer};

const MESSAGES: [(&str, &str); 12] = [
    ("spanish", "¿Vienes mañana a las 7? ¡Qué bien, Iñaki! 🎂"),
    (
        "french",
        "C'est l'œuvre de Lætitia\u{A0}! «\u{A0}Où ça\u{A0}?\u{A0}» Là ?",
    ),
    ("german", "Die Straße ist GROẞ, „schön“ und grün."),
    ("italian", "Perché c'è un po' d'acqua lì?"),
    ("portuguese", "Não, vê-se que a ação é às 9."),
    ("russian", "Привет, ёж! Кто-то купил iPhone за 5 ₽."),
    ("turkish", "Işık İstanbul'da, ılık İYİ."),
    ("greek", "Πώς είσαι; ΚΑΛΗΜΕΡΑ, Ζωή! ok"),
    ("arabic", "مرحباً، كيف حالُك اليوم؟ ok"),
    ("hindi", "नमस्ते, आप कैसे हैं? मैं ज़रूर आऊँगा।"),
    ("korean", "안녕하세요? 똠얌꿍 뷁 아까 ㅋㅋ ok"),
    ("pinyin", "你好，我们明天去北京。ok 12"),
];

#[test]
fn each_language_types_its_messages() {
    for (name, message) in MESSAGES {
        round_trips(&engine(name, &[]), &format!("{message}\n"));
        round_trips(
            &engine(name, &["sentence_capitals=true"]),
            &format!("{message}\n"),
        );
    }
}

#[test]
fn a_language_needs_no_other_languages_model() {
    for (name, _) in MESSAGES {
        let models = Config::load(name).unwrap().models();
        assert!(
            models.iter().all(|model| model.starts_with(name)),
            "{models:?}"
        );
    }
}

#[test]
fn languages_can_be_switched_to() {
    let both = engine(
        "phone",
        &["switch={key='@', layouts=['german', 'russian']}"],
    );
    gives(
        &both,
        &[("43556 @53463 9348 @564236", "hello keine Zeit привет")],
    );
    let config = Config::load_with("phone", &["switch={key='@', layouts=['russian']}"]).unwrap();
    let score = Score::of(&config, "hello привет").unwrap();
    assert_eq!((score.words, score.wrong), (2, 0));
}

#[test]
fn french_has_its_elisions_and_spaces() {
    gives(
        &engine("french", &[]),
        &[
            ("21378 87241**", "c'est vrai\u{A0}?"),
            ("~66633>^88333", "œuf"),
            ("~66633>^*88333", "oeuf"),
        ],
    );
}

#[test]
fn a_last_apostrophe_is_told_from_a_full_stop_by_its_context() {
    gives(
        &engine("italian", &[]),
        &[
            ("86 761 34 83676", "un po' di tempo"),
            ("666 56 761", "non lo so."),
        ],
    );
}

#[test]
fn greek_drops_accents_in_capitals_and_asks_with_a_semicolon() {
    gives(
        &engine("greek", &["sentence_capitals=true"]),
        &[
            ("84 5263471** 52545372", "Τι κάνεις; Καλημέρα"),
            ("!52545372", "ΚΑΛΗΜΕΡΑ"),
        ],
    );
}

#[test]
fn any_syllables_can_be_spelled() {
    let korean = engine("korean", &[]);
    gives(
        &korean,
        &[("~99925", "한"), ("~999252", "하나"), ("~99925<", "하")],
    );
    let syllable = proptest::char::range('가', '힣');
    check(200, proptest::collection::vec(syllable, 1..5), |word| {
        round_trips(&korean, &format!("{}\n", String::from_iter(word)));
        Ok(())
    });
}

#[test]
fn pinyin_reads_a_run_as_several_words() {
    let pinyin = engine("pinyin", &["dictionary.learn=true"]);
    gives(
        &pinyin,
        &[
            ("962464", "我爱你"),
            ("96636646484267823454641", "我们明天去北京。"),
        ],
    );

    let mut session = pinyin.session().unwrap();
    session.press("962464").unwrap();
    let other = session.candidates()[1].clone();
    session.press("* ").unwrap();
    session.finish(&mut String::new());
    session.press("962464").unwrap();
    assert_eq!(session.text(), other);

    let score = Score::of(&Config::load("pinyin").unwrap(), "我爱你。我们明天去北京。").unwrap();
    assert_eq!((score.words, score.wrong), (10, 0));
}

#[test]
fn the_screen_is_what_is_sent_in_every_script() {
    let pieces = [
        "96", "24", "64", "7", "82", "3", "$", " ", "*", "^", "<", "#", "~", ">", "+",
    ];
    for name in ["pinyin", "korean", "french", "hindi", "arabic"] {
        let keypad = engine(name, &["dictionary.learn=true"]);
        check(60, random::text(&pieces, 0..=14), |presses| {
            let mut session = keypad.session().unwrap();
            for key in presses.chars() {
                session.press(&key.to_string()).unwrap();
                session.candidates();
                assert!(session.text().is_char_boundary(session.composing().word));
            }
            let (screen, mut sent) = (session.text(), String::new());
            session.finish(&mut sent);
            assert_eq!(sent, screen);
            Ok(())
        });
    }
}

#[test]
fn offensive_words_are_typed_but_never_suggested() {
    for (name, word) in [
        ("spanish", "mierda"),
        ("french", "putain"),
        ("german", "Arschloch"),
    ] {
        let keypad = engine(name, &[]);
        let layout = keypad.decoder().unwrap().dictionary().unwrap().layout();
        let presses = layout.presses(word).unwrap();
        let mut session = keypad.session().unwrap();
        session.press(&presses[..presses.len() - 1]).unwrap();
        assert!(!session.suggestions(100).contains(&word.to_owned()));
        session.press(&presses[presses.len() - 1..]).unwrap();
        assert!(session.candidates().contains(&word.to_owned()));
    }
}

#[test]
fn a_packed_model_ranks_as_its_source_and_a_damaged_one_is_refused() {
    let mut trainer = Trainer::default();
    trainer
        .add(&"Going home. Very good. Long gone. Très good.\n".repeat(9))
        .unwrap();
    let (packed, _) = trainer.build_packed(1 << 20).unwrap();
    let load = |bytes: &[u8]| {
        let sandbox = Sandbox::with(&[]);
        sandbox.write("m.model", bytes);
        sandbox.engine("extends = 'phone'\ndictionary.words = 'm.model'")
    };
    gives(
        &load(&packed).unwrap(),
        &[
            ("46464 4663", "going home"),
            ("8737 4663", "très good"),
            ("5664 4663", "long gone"),
        ],
    );
    for length in (20..packed.len()).step_by(7) {
        assert!(
            load(&packed[..length])
                .unwrap_err()
                .message()
                .contains("damaged")
        );
    }
}
