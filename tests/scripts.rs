//! Words that are typed otherwise than they are shown, and several layouts in one message.

use crate::common::{Sandbox, engine, gives, refuses, round_trips};
use textmill::{Config, Engine, Score, Session, Trainer};

fn example(name: &str) -> Engine {
    engine(&format!("tests/stored/layouts/{name}.toml"), &[])
}

fn with_list(list: &str, columns: &str) -> textmill::Result<Engine> {
    let words = format!("{{ file = 'list', columns = [{columns}] }}");
    Sandbox::with(&[("list", list)])
        .engine(&format!("extends = 'phone'\ndictionary.words = {words}"))
}

#[test]
fn every_example_layout_passes_its_examples_and_types_its_marks() {
    for (name, text) in [
        ("french", "«Bonjour», c'est 12 cœur…"),
        ("german", "„Die Straße“ 12"),
        ("greek", "Πώς είσαι; 12 «hello» ναι"),
        ("korean", "괜찮아? 12 닭 ₩ hello 없어"),
        ("pinyin", "你好，朋友！12 我们 行 good morning 再见。"),
        ("russian", "«Привет» — 12"),
        ("spanish", "¡Hola! ¿12 año?"),
        ("turkish", "12 ₺"),
    ] {
        let config = Config::load(&format!("tests/stored/layouts/{name}.toml")).unwrap();
        let engine = Engine::new(&config).unwrap();
        assert!(
            textmill::check::examples(&config, &engine).is_empty(),
            "{name}"
        );
        round_trips(&engine, &format!("{text}\n"));
    }
}

#[test]
fn named_columns_are_read_as_people_save_them() {
    for list in [
        "你好\tni hao\t5\n米\tmi\t1\n你\tni\t9\n",
        "\u{FEFF}word;typed;count\r\n你好;ni hao;5\r\n\r\n米;mi;1\r\n\"你\";ni;9\r\n",
        "# Mine\n#\n---\nname: x\n...\n\n你好,nihao,5\n# more\n米,mi,\n你,ni,9",
        "你好  nihao 5\n米 mi 0.5\n你 ni 9\n",
    ] {
        let engine = with_list(list, "'word', 'typed', 'count'").unwrap();
        gives(&engine, &[("64426>64>64*", "你好你米")]);
    }
    let leipzig = with_list(
        "1\t\"\t99\n2\thome\t9\n3\tgood\t5\n",
        "'id', 'word', 'count'",
    )
    .unwrap();
    gives(&leipzig, &[("4663", "home")]);
    let doubtful = with_list("home\tNaN\ngood\t5\n", "'word', 'count'").unwrap();
    assert_eq!(doubtful.decoder().unwrap().untypable(), ["home\tNaN"]);
}

#[test]
fn a_mistake_in_the_columns_is_named() {
    for (list, columns, complaint) in [
        ("a\t1\n", "'word', 'cuont'", "did you mean"),
        ("a\t1\n", "'typed'", "must be `word`"),
        ("a\t1\n", "'word', 'word'", "only one"),
        (
            "a\t1\nb\t1\t2\n",
            "'word', 'count'",
            "2:1: this row has more",
        ),
        ("a\t1\n\nb\tmany\n", "'word', 'count'", "3:1: `many`"),
    ] {
        let error = with_list(list, columns).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn joined_words_take_no_space_and_each_reading_is_suggested() {
    let pinyin = example("pinyin");
    gives(
        &pinyin,
        &[
            ("96 744  426", "我是 好"),
            ("946+9+", "行我"),
            ("4264", "行"),
        ],
    );
    let mut session = pinyin.session().unwrap();
    session.press("426").unwrap();
    assert_eq!(session.suggestions(1), ["行"]);
}

#[test]
fn encode_splits_text_with_no_spaces_into_listed_words() {
    let sandbox = Sandbox::with(&[("list", "กาก 9\nกา 5\nกบ 4\nOk 1\n")]);
    let keypad = |controls: &str| {
        let keys = "keys = { 2 = 'กขค', 4 = 'นบป', 6 = 'ok', 7 = 'ะาำ' }";
        let config = format!(
            "kind = 'keypad'\njoin_words = true\ndictionary.words = 'list'\n{keys}\ncontrols = {{ space = ' ', {controls} }}"
        );
        sandbox.engine(&config).unwrap()
    };
    // The longest first word would leave a letter that is no word.
    let committing = keypad("commit = '>', spell = '~', shift = '#'");
    assert_eq!(committing.encode("กากบ").unwrap(), "27>24\n");
    assert_eq!(committing.encode("กากขขกบ").unwrap(), "272>~22>22~24\n");
    round_trips(&committing, "กบOKกาก กา\n");
    assert_eq!(keypad("").encode("กากบกาก").unwrap(), "27 24 272\n");
    round_trips(&keypad(""), &("กากบ".repeat(1_000) + "\n"));
}

#[test]
fn a_model_ranks_words_that_are_typed_otherwise() {
    let mut trainer = Trainer::default();
    assert!(trainer.add("我们明天去中国看朋友。").is_err());
    trainer.add(&"吃 米\n爱 你\n".repeat(9)).unwrap();
    let sandbox = Sandbox::with(&[("list", "吃\tchi\n爱\tai\n你\tni\n米\tmi\n")]);
    sandbox.write("zh.model", trainer.build(1 << 20).unwrap().0);
    let words = "['zh.model', { file = 'list', columns = ['word', 'typed'] }]";
    let config = sandbox
        .config(&format!(
            "extends = 'phone'\njoin_words = true\ndictionary.words = {words}"
        ))
        .unwrap();
    gives(
        &Engine::new(&config).unwrap(),
        &[("244 64", "吃米"), ("24 64", "爱你")],
    );
    let score = Score::measure(config.keypad().unwrap(), "吃米").unwrap();
    assert_eq!((score.words, score.wrong), (2, 0));
}

#[test]
fn a_letter_with_no_key_is_typed_by_its_parts() {
    let sandbox = Sandbox::with(&[("list", "Œuf\nbär\n까\n")]);
    let config = "extends = 'phone'\ndictionary.words = 'list'\n";
    let latin = sandbox
        .engine(&format!("{config}parts = {{ 'œ' = 'oe', 'ä' = 'ae' }}"))
        .unwrap();
    gives(&latin, &[("6383 2237 227", "Œuf bär bar")]);
    gives(
        &sandbox
            .engine(&format!("{config}keys = {{ 2 = 'ㄱ', 3 = 'ㅏ' }}"))
            .unwrap(),
        &[("223", "까")],
    );
    gives(
        &sandbox
            .engine(&format!(
                "{config}keys = {{ 2 = 'ㄱ', 3 = 'ㅏ', 4 = 'ㄲ' }}"
            ))
            .unwrap(),
        &[("43", "까")],
    );
    assert!(sandbox.engine(&format!("{config}parts.'œ' = 'œ'")).is_err());
    round_trips(&example("korean"), "바나나\n");
}

#[test]
fn a_list_can_lend_only_its_spellings() {
    let sandbox = Sandbox::with(&[
        ("counts", "keine 9\nzeit 5\nessen 4\n"),
        ("spellings", "Zeit\nEssen\nessen\nHaus\n"),
    ]);
    let words = "['counts', { file = 'spellings', spellings_only = true }]";
    let engine = sandbox
        .engine(&format!("extends = 'phone'\ndictionary.words = {words}"))
        .unwrap();
    gives(
        &engine,
        &[(
            "53463 9348 37736 37736* 4287",
            "keine Zeit essen Essen iats",
        )],
    );
}

#[test]
fn a_switch_ends_neither_the_sentence_nor_caps_lock() {
    let capitals = "sentence_capitals = true";
    for method in ["phone", "multitap"] {
        let other = format!("extends = '{method}'\n{capitals}");
        let switch = "switch = { key = '@', layouts = ['other.toml'] }";
        let engine = Sandbox::with(&[("other.toml", &other)])
            .engine(&format!("extends = 'phone'\n{capitals}\n{switch}"))
            .unwrap();
        gives(
            &engine,
            &[
                ("4663 @2 @4663", "Good a good"),
                ("46631 @21 @4663", "Good. A. Good"),
                ("!2255 @2 @2255\n2255", "CALL A CALL\nCall"),
                ("=2@2", "2a"),
            ],
        );
    }
}

#[test]
fn encoding_follows_a_sentence_and_an_address_across_switches() {
    let other = "extends = 'multitap'\nsentence_capitals = true";
    let greek = "keys = { 2 = 'αβγ' }\nswitch = { key = '@', layouts = ['other.toml'] }";
    let engine = Sandbox::with(&[("other.toml", other)])
        .engine(&format!("{other}\n{greek}"))
        .unwrap();
    let text = "Αβ ok γα. Ok αβ Ok\nΑβ.com\nαβ.com\nOk.coα\n";
    assert_eq!(engine.run(&engine.encode(text).unwrap()).unwrap(), text);
}

#[test]
fn one_key_switches_between_layouts() {
    let greek = example("greek");
    gives(
        &greek,
        &[
            ("624 @43556 @624", "ναι hello ναι"),
            ("624 @4<<<", "να"),
            ("@43556\n624", "hello\nναι"),
        ],
    );
    refuses(&greek, &[("624@4x", "1:6", "not a key")]);
    let mut session = greek.session().unwrap();
    assert!(session.press("624@x").is_err());
    session.press("@2").unwrap();
    assert_eq!((session.layout_index(), session.text().as_str()), (1, "a"));

    let error = Sandbox::with(&[])
        .engine("extends = 'phone'\nswitch = { key = '#', layouts = ['multitap'] }")
        .unwrap_err();
    assert!(error.message().contains("another job"), "{error}");
}
