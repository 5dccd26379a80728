//! Spacing, case, candidates and deletion in the preedit of the bundled keypads.

use std::collections::HashSet;

use textmill::Session;

use crate::common::{engine, gives, round_trips};

#[test]
fn no_space_follows_an_elided_suggestion() {
    for (language, presses, elision) in [("french", "2", "c'"), ("italian", "335", "dell'")] {
        let mut session = engine(language, &[]).session().unwrap();
        session.press(presses).unwrap();
        let suggestions = session.suggestions(500);
        let index = suggestions.iter().position(|word| word == elision).unwrap();
        assert!(session.select_suggestion(index));
        assert!(session.select_suggestion(0));
        let text = session.text();
        assert!(text.len() > elision.len() && !text.contains(' '), "{text}");
    }
}

#[test]
fn punctuation_with_its_own_space_replaces_a_typed_space() {
    gives(
        &engine("french", &[]),
        &[
            ("82 1**", "va\u{A0}?"),
            ("821**", "va\u{A0}?"),
            ("82 1*", "va ,"),
        ],
    );
}

#[test]
fn shift_and_next_inside_a_word_start_no_sequence() {
    let keypad = engine("phone-12", &["dictionary.learn=false"]);
    for [shift_first, next_first] in [
        ["4404663#*04663", "4404663*#04663"],
        ["4404663#**", "4404663**#"],
    ] {
        assert_eq!(
            keypad.run(shift_first).unwrap(),
            keypad.run(next_first).unwrap()
        );
    }
    round_trips(&keypad, "Home: room12 is good🙂\n");
}

#[test]
fn no_candidate_or_suggestion_is_listed_twice() {
    for presses in ["76484", "07648", "076484*#", "076484##", "945"] {
        let mut session = engine("phone-12", &[]).session().unwrap();
        session.press(presses).unwrap();
        for words in [session.candidates(), session.suggestions(50)] {
            assert_eq!(
                HashSet::<&String>::from_iter(&words).len(),
                words.len(),
                "{words:?}"
            );
        }
    }
}

#[test]
fn candidate_that_auto_capitalization_would_duplicate_is_offered_in_lowercase() {
    let keypad = engine("phone-12", &["dictionary.learn=false"]);
    gives(
        &keypad,
        &[
            ("76484", "Smith"),
            ("76484*", "smith"),
            ("76484**", "Smith"),
        ],
    );
    round_trips(&keypad, "smith. Smith. will. Will\n");
}

#[test]
fn auto_capitalization_applies_after_a_layout_switch() {
    let keypad = engine("russian", &["sentence_capitals=true"]);
    gives(&keypad, &[("5642361 @44>444", "Привет. Hi")]);
}

#[test]
fn hyphenated_german_nouns_are_capitalized() {
    gives(
        &engine("german", &[]),
        &[("316245", "E-Mail"), ("812246", "U-Bahn")],
    );
}

#[test]
fn delete_removes_one_character_of_a_committed_pinyin_word() {
    gives(
        &engine("pinyin", &[]),
        &[
            ("962464 <", "我爱"),
            ("962464 <<", "我"),
            ("962464 1<<", "我爱"),
        ],
    );
}

#[test]
fn spelled_word_that_ends_a_message_is_learned() {
    for ending in ["", "1", "#*"] {
        let mut session = engine("phone-12", &[]).session().unwrap();
        session.press(&format!("#*#999922999{ending}")).unwrap();
        session.finish(&mut String::new());
        session.press("929").unwrap();
        assert_eq!(session.text(), "Zby", "{ending}");
    }
}

#[test]
fn long_spelled_word_with_joined_letters_is_typed() {
    let presses = format!("~{}", "66633>^".repeat(20_000));
    assert_eq!(
        engine("french", &[]).run(&presses).unwrap(),
        "œ".repeat(20_000) + "\n"
    );
}
