//! Every output of a bundled language parses again, under every combination of options.

use crate::common::engine;

const LANGUAGES: [&str; 9] = [
    "javascript",
    "css",
    "lua",
    "wgsl",
    "json",
    "graphql",
    "html",
    "svg",
    "xml",
];
const OPTIONS: [&str; 5] = [
    "mangle=true",
    "compress=true",
    "keep_lines=true",
    "standalone=true",
    "keep_comments=!",
];
/// Code that each structural rewrite applies to, and in which a line terminator can matter.
const REWRITTEN_SCRIPT: &str = "f ( ( x ) => x , async ( y ) => ( y ) , ) ; var a = new A ( ) ; var b = c [ 'd' ] ; \
    function * g ( ) { if ( a ) { return ( b ) ; } else { throw ( true ) ; } do { a ++ ; } while ( yield ( b ) ) ; }";

/// Inserts `trivia` at each space of `source` in turn.
fn make_variants(source: &str, trivia: &[&str], step: usize) -> Vec<String> {
    let offsets = source
        .match_indices(' ')
        .map(|(offset, _)| offset)
        .step_by(step);
    let insert_at = |offset: usize| {
        let (before, after) = source.split_at(offset);
        trivia
            .iter()
            .map(move |text| format!("{before} {text}{after}"))
    };
    offsets.flat_map(insert_at).collect()
}

#[test]
fn output_parses_under_all_option_combinations() {
    for language in LANGUAGES {
        let golden = std::fs::read_to_string(format!("tests/golden/{language}/input")).unwrap();
        let mut sources = make_variants(&golden, &["\n"], 17);
        if language == "javascript" {
            sources.extend(make_variants(
                REWRITTEN_SCRIPT,
                &["\n", "/*!\n*/", "//!\n"],
                1,
            ));
        }
        let parser = engine(language, &[]);
        sources.retain(|source| parser.run(source).is_ok());
        assert!(!sources.is_empty(), "{language}");
        for mask in 0..1 << OPTIONS.len() {
            let is_enabled = |index: &usize| mask & (1 << index) != 0;
            let options: Vec<&str> = (0..OPTIONS.len())
                .filter(is_enabled)
                .map(|index| OPTIONS[index])
                .collect();
            let minifier = engine(language, &options);
            for source in &sources {
                let output = minifier.run(source).unwrap();
                if let Err(error) = parser.run(&output) {
                    panic!("{language} with {options:?}: {error}\n{source}");
                }
            }
        }
    }
}
