//! Word lists, as people save them.

use crate::common::Sandbox;
use crate::common::random::{self, check};
use proptest::prop_assert;
use textmill::{Dictionary, Word};

const KEYPAD: &str =
    "extends = 'phone'\ndictionary = { words = 'list.txt', ranking = 'frequency' }\n";

#[track_caller]
fn read(list: &str) -> Vec<(&str, Option<u64>)> {
    Word::parse_list(list)
        .unwrap()
        .iter()
        .map(|word| (word.text, word.count))
        .collect()
}

fn dictionary(list: &str, config: &str) -> textmill::Result<Dictionary> {
    Dictionary::new(
        Sandbox::with(&[("list.txt", list)])
            .config(config)?
            .keypad()?,
    )
}

/// What the keys of `home` offer.
#[track_caller]
fn offers(list: &str) -> String {
    dictionary(list, KEYPAD)
        .unwrap()
        .candidates("4663")
        .unwrap()
        .join(" ")
}

#[track_caller]
fn refusal(list: &str) -> String {
    dictionary(list, KEYPAD).unwrap_err().to_string()
}

#[test]
fn a_word_list_reads_the_same_however_it_was_saved() {
    let saved = [
        "home 1200\ngood 3\n",
        "home\t1200\r\n\r\ngood\t3",
        "word,count\n\"home\",\"1,200\"\ngood,3,\n,\n",
        "sep=;\nMy words\nword;count\nhome;1 200\ngood;3,0\n",
        "   1200 home\n      3 good\n",
        "# a note\nhome  1200 \rgood 3.0\r",
        "home 1,200\ngood, 3\n",
        "home,1.2E+03\ngood,3\n",
        "Wort\tAnzahl\nhome\t1200\ngood\t3\n",
        "My words\t\n\t\nword\tfreq\nhome\t1200\ngood\t3\n",
        "Details\tValues\nword\tfreq\nhome\t1200\ngood\t3\n",
        "word count\nhome 1200\ngood 3\n",
        "count,word\n1200,home\n3,good\n",
        "\"word\", \"count\"\n\"home\", \"1,200\"\n\"good\" , 3\n",
        "word,count\nhome,1200\ngood\t3\n",
    ];
    for list in saved {
        assert_eq!(
            read(list),
            [("home", Some(1200)), ("good", Some(3))],
            "{list:?}"
        );
    }
}

#[test]
fn a_word_list_that_could_be_misread_is_refused() {
    let cases = [
        ("a 1\nb 2x", "`2x`"),
        ("a 1\nb two", "`two`"),
        ("home,none\ngood,3", "`none`"),
        ("home\t-\ngood\t3", "`-`"),
        ("a 1e999", "`1e999`"),
        ("a -1", "`-1`"),
        ("word,count\na,none\nb,3", "`none`"),
        ("a,NaN\nb,3", "`NaN`"),
        ("a l2\nb 3", "`l2`"),
        ("a,#N/A\nb,3", "`#N/A`"),
        ("a 1.250", "`1.250`"),
        ("1,a,5", "columns"),
        ("a,noun,5", "columns"),
        ("a 99999999999999999999", "count"),
    ];
    for (list, cause) in cases {
        let error = Word::parse_list(list).unwrap_err();
        assert!(error.message().contains(cause), "{list:?}: {error}");
    }
}

#[test]
fn a_phrase_in_a_list_costs_no_other_word() {
    let words = Word::parse_list("Ganon\nNew York\nZelda\nzby 1\n").unwrap();
    assert_eq!(
        words.iter().map(|word| word.text).collect::<Vec<_>>(),
        ["Ganon", "New York", "Zelda", "zby"]
    );
}

#[test]
fn the_other_rows_settle_one_that_could_be_read_in_two_ways() {
    for word in [
        "1,80m",
        "১০,০০০",
        "1,000",
        "1,2",
        "a;b",
        ",",
        "\"",
        "5\"",
        "2,4-d",
        "1984",
    ] {
        for separator in [" ", "\t"] {
            let wanted = [("home", Some(9)), (word, Some(151)), ("good", Some(5))];
            let word_first = format!("home 9\n{word} 151\ngood 5\n").replace(' ', separator);
            assert_eq!(read(&word_first), wanted, "{word_first:?}");
            let count_first = format!("9 home\n151 {word}\n5 good\n").replace(' ', separator);
            assert_eq!(read(&count_first), wanted, "{count_first:?}");
        }
    }
    assert_eq!(
        read("home,9\ngood,5\nformula 1,200\n")[2],
        ("formula 1", Some(200))
    );
}

#[test]
fn counts_may_be_fractions() {
    for list in [
        "good\t0.0004\nhome\t1.2e-03\ngone\t.00001\n",
        "good;0,004\nhome;0,02\ngone;0,0001\n",
        "good 1,25\nhome 1,5\ngone 1,125\n",
        "good,\"2,5\"\nhome,3\ngone,2\n",
        "good 1.250\nhome 2\ngone 0.5\n",
        "good;1.250\nhome;1.000.000\ngone;2\n",
        "good 1,250\nhome 1,250.5\ngone 2\n",
        "good 0.5\nhome 0.3\nhome 0.3\ngone 0.4\n",
    ] {
        assert_eq!(offers(list), "home good gone", "{list:?}");
    }
    assert!(
        refusal("good 2\nhome 1.250\n").contains("2:6: `1.250` may be thousands or a fraction")
    );
}

#[test]
fn the_words_of_a_session_have_whole_counts() {
    assert!(
        Word::parse_list("a 0.5")
            .unwrap_err()
            .message()
            .contains("not whole")
    );
    let error = crate::common::engine("t9-adaptive", &[])
        .run("2\na 1\nb 0.5\n2")
        .unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("3:1: `b 0.5` has a count that is not whole"),
        "{error}"
    );
}

#[test]
fn quotes_are_read_as_rfc_4180_says() {
    let list = "good,1\n\"a\"\"b\",2\n\"\"\"c\"\"\",3\n\"d,e\",4\nf\"g,5\n\"h\ngone\ni\",6\n\"home\n\",7\n\"\"\"\",8\n";
    let dictionary = dictionary(
        list,
        "kind = 'keypad'\nkeys = { 4 = 'gh', 6 = 'mno', 3 = 'de' }\ndictionary.words = 'list.txt'",
    )
    .unwrap();
    assert_eq!(
        dictionary.untypable(),
        ["a\"b", "\"c\"", "d,e", "f\"g", "h\ngone\ni", "\""]
    );
    assert_eq!(dictionary.candidates("4663").unwrap(), ["home", "good"]);
}

#[test]
fn a_rank_is_not_a_count() {
    for list in [
        "rank,word\n1,home\n2,good\n3,gone\n",
        "Word\tRank\ngone\t30\nhome\t4\ngood\t12\n",
        "rank word\n2 good\n1 home\n3 gone\n",
        "#;word\n1;home\n2;good\n3;gone\n",
        "Sija,Sana\n1,home\n2,good\n3,gone\n",
        "0 home\n1 good\n2 gone\n3 a\n4 b\n5 c\n6 d\n7 e\n8 f\n9 g\n",
    ] {
        assert_eq!(offers(list), "home good gone", "{list:?}");
    }
    assert_eq!(
        offers("count,word\n1,home\n2,good\n3,gone\n"),
        "gone good home"
    );
    assert_eq!(offers("1 home\n2 good\n3 gone\n"), "home good gone");
}

#[test]
fn a_first_row_that_may_be_no_header_is_reported() {
    for first in ["home,many", "Sana\tMäärä", "body weight"] {
        let dictionary = dictionary(&format!("{first}\ngood,3\n"), KEYPAD).unwrap();
        assert_eq!(dictionary.untypable(), [first]);
        assert_eq!(dictionary.candidates("4663").unwrap(), ["good"]);
    }
}

#[test]
fn lists_that_give_no_word_are_refused_with_the_likely_cause() {
    let aosp = "#\ndictionary=main:en,locale=en,version=1\n word=good,f=200\n  bigram=home,f=9\n";
    let cases = [
        ("good, home, gone, cat\n", "is several words"),
        ("дом 5\nмир 3\n", "`м`, which is on no key"),
        ("2\ngood/SM\nhome/M\n", "2:1: this is a Hunspell"),
        ("2\ngood\n1er/-- po:adj is:mas\n", "3:1: this is a Hunspell"),
        (aosp, "3:2: this is an AOSP"),
        ("\\data\\\nngram 1=1\n", "textmill train"),
    ];
    for (list, cause) in cases {
        let message = refusal(list);
        assert!(
            message.contains("list.txt") && message.contains(cause),
            "{message}"
        );
    }
    let sandbox = Sandbox::with(&[]);
    sandbox.write("list.gz", b"\x1F\x8B\x08\x00");
    sandbox
        .run("run phone --set dictionary.words=list.gz", "")
        .refuses(2, &["list.gz", "gzip"]);
}

#[test]
fn a_list_may_give_no_word_only_if_another_source_does() {
    for list in ["", "# Mine\n\n", "word,count\n", "дом\t1\n"] {
        let sandbox = Sandbox::with(&[("mine.txt", list), ("more.txt", "good\n")]);
        sandbox
            .run("run phone --set dictionary.words=mine.txt", "4663")
            .refuses(2, &["mine.txt"]);
        for other in ["english", "more.txt"] {
            let arguments = format!("run phone --set dictionary.words=['mine.txt','{other}']");
            assert_eq!(sandbox.run(&arguments, "4663").ok(), "good\n");
        }
    }
}

#[test]
fn a_list_may_be_empty_if_words_are_learned_or_read_from_the_input() {
    let sandbox = Sandbox::with(&[("mine.txt", "")]);
    let arguments = "run t9-static --set dictionary.words=mine.txt";
    assert_eq!(sandbox.run(arguments, "1\nIN\n2\n4 6\n").ok(), "IN\n");
    let arguments = "run phone --set dictionary.words=mine.txt --set dictionary.learn=true";
    assert_eq!(sandbox.run(arguments, "1").ok(), ".\n");
}

#[test]
fn words_are_added_to_a_list_in_its_own_form() {
    let taught = [
        Word {
            text: "home",
            count: Some(2),
        },
        Word {
            text: "a\"b",
            count: Some(1),
        },
    ];
    let cases = [
        ("", "home\t2\n\"a\"\"b\"\t1\n"),
        (
            "# Mine\nhome\nAnna",
            "# Mine\nhome\t2\nAnna\n\"a\"\"b\"\t1\n",
        ),
        (
            "count,word\n4,\"a\"\"b\"\n",
            "count,word\n5,\"a\"\"b\"\n2,home\n",
        ),
        ("1,80m 5\nhome 1\n", "1,80m 5\nhome 3\n\"a\"\"b\" 1\n"),
        (
            "home;0,125\nx;1,250\n",
            "home;2,125000\nx;1,250\n\"a\"\"b\";1\n",
        ),
    ];
    for (list, wanted) in cases {
        assert_eq!(Word::add_to_list(list, &taught).unwrap(), wanted);
    }
    let sandbox = Sandbox::with(&[("mine.txt", "rank,word\n1,home\n")]);
    sandbox
        .run("type phone --remember mine.txt", "")
        .refuses(1, &["mine.txt", "has ranks"]);
}

#[test]
fn any_text_is_read_or_refused_with_a_place_in_it() {
    let pieces = [
        "a", "é", "word", "1", "250", "0", ",", ";", ".", " ", "\t", "\"", "\"", "\n", "\n", "\r",
        "#",
    ];
    check(5_000, random::text(&pieces, 0..=15), |list| {
        match Word::parse_list(&list) {
            Ok(words) => prop_assert!(words.iter().all(|word| !word.text.is_empty())),
            Err(error) => prop_assert!(error.in_text(&list).place().is_some()),
        }
        Ok(())
    });
}

/// Returns what `4663` types with `list` as the only dictionary.
fn type_with_list(list: &str) -> textmill::Result<String> {
    let sandbox = crate::common::Sandbox::with(&[("list.txt", list)]);
    let config = "extends = 'phone'\ndictionary = { words = 'list.txt', ranking = 'frequency' }";
    sandbox.engine(config)?.run("4663")
}

#[test]
fn short_numbered_list_is_ranked_with_a_warning() {
    let rows = "1 good\n2 home\n3 gone\n";
    let sandbox = crate::common::Sandbox::with(&[("list.txt", rows)]);
    let result = sandbox.run("run phone --set dictionary.words=list.txt", "4663");
    assert!(
        result
            .err
            .contains("list.txt:1:1: these numbers are read as ranks"),
        "{result:?}"
    );
    assert_eq!(result.ok(), "good\n");
    assert_eq!(
        type_with_list(&format!("rank word\n{rows}")).unwrap(),
        "good\n"
    );
    assert_eq!(
        type_with_list(&format!("count word\n{rows}")).unwrap(),
        "gone\n"
    );
}

#[test]
fn header_names_columns_among_others() {
    for list in [
        "word,count,notes\ngood,5,a\nhome,9,\"b, c\"\n",
        "My list\r\n\r\nID\tNotes\tFrequency\tWord\r\n1\ta; b\t5\tgood\r\n2\t\t9\thome\r\n",
        "word;notes;rank\ngood;a;2\nhome;b;1\n",
        "word,notes\nhome,a\ngood,b\n",
    ] {
        assert_eq!(type_with_list(list).unwrap(), "home\n", "{list}");
    }
}

#[test]
fn empty_list_is_rejected() {
    for list in ["", "\n# a comment\n", "word,count\n"] {
        let error = type_with_list(list).unwrap_err();
        assert!(
            error
                .message()
                .contains("list.txt: this word list is empty"),
            "{error}"
        );
    }
}

#[test]
fn word_with_digits_and_commas_does_not_reject_a_plain_list() {
    let list = "home\n1,2:5,6-dibenzanthracene\n2,4-D\ngood\n";
    assert_eq!(type_with_list(list).unwrap(), "home\n");
}
