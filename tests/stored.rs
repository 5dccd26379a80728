//! Files that users made with a release go on working. Those under `tests/stored` are as 0.1.0 wrote or read
//! them, in config format 1 and model format 1, or as `show` printed them in 0.2.0. They are never edited.

#[track_caller]
fn gives(config: &str, overrides: &[&str], input: &str, output: &str) {
    let engine = crate::common::engine(config, overrides);
    assert_eq!(engine.run(input).unwrap(), format!("{output}\n"));
}

#[test]
fn a_copy_of_javascript() {
    gives(
        "tests/stored/my-javascript.toml",
        &[],
        "if (a) { b( `x ${ y }` ) }\n/c  d/.test( e );\nf( 1 / 2 ) // why\n",
        "if(a){b(`x ${y}`)}\n/c  d/.test( e);f(1/2)",
    );
}

#[test]
fn a_copy_of_lua_on_a_dialect_that_it_lexes() {
    gives("tests/stored/my-lua.toml", &[], "n += 1 -- why\n", "n+=1");
}

#[test]
fn a_copy_of_phone() {
    gives(
        "tests/stored/my-phone.toml",
        &[],
        "#4663 66764641\n",
        "Good morning.",
    );
}

#[test]
fn a_childs_keys_win_over_any_that_its_parent_gains() {
    gives(
        "tests/stored/child-keypad.toml",
        &[],
        "4663 4663+ 774922^\n",
        "hood good Priya",
    );
}

#[test]
fn a_child_that_renames_some_words() {
    gives(
        "tests/stored/child-lua.toml",
        &[],
        "_count = _count + a\n",
        "b=b+a",
    );
}

#[test]
fn a_bundled_grammars_token_rules() {
    gives(
        "tests/stored/borrowed-grammar.toml",
        &[],
        "n += f( 'a  b' , 2 ) continue -- why\n",
        "n+=f('a  b',2)continue",
    );
}

#[test]
fn a_model() {
    gives(
        "phone",
        &["dictionary.words=tests/stored/small.model"],
        "46 4663 669\n",
        "go home now",
    );
}

#[test]
fn whole_configs_that_name_a_bundled_grammar() {
    gives(
        "tests/stored/shown-javascript.toml",
        &["mangle=true"],
        "function f(width) { if (width) { g() }\n/c  d/.test( e ); }",
        "function f(t){if(t){g()}/c  d/.test(e)}",
    );
    gives(
        "tests/stored/shown-css.toml",
        &[],
        "a :hover { --b: c , d ; color red }",
        "a :hover{--b:c , d;color red}",
    );
}
