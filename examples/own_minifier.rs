//! A minifier of your own, on a config's lexer: it drops comments and indentation, and keeps the rest readable.

use textmill::{Config, Engine, Lexer, Minifier, Names, Result, Role};

struct Tidy(Lexer);

impl Minifier for Tidy {
    fn minify(
        &self,
        source: &str,
        _reserved: &[&str],
        _names: &mut Names,
        out: &mut String,
    ) -> Result<()> {
        let mut end = 0;
        for token in self.0.tokens(source) {
            let token = token?;
            if token.role == Role::Comment {
                continue;
            }
            match &source[end..token.start] {
                gap if gap.is_empty() || end == 0 => {}
                gap => out.push(if gap.contains('\n') { '\n' } else { ' ' }),
            }
            out.push_str(token.text);
            end = token.start + token.text.len();
        }
        Ok(())
    }

    /// It renames nothing, so a batch may run its files in parallel.
    fn shares_names(&self) -> bool {
        false
    }
}

fn main() -> Result<()> {
    let config = Config::load("lua")?;
    let engine = Engine::with_minifier(&config, Tidy(Lexer::new(config.minifier()?)?))?;
    let output = engine.run("if ready then  -- at last\n    go( 1 )\nend")?;
    print!("{output}");
    assert_eq!(output, "if ready then\ngo( 1 )\nend\n");
    Ok(())
}
