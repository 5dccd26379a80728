//! A decoder of your own, on a config's layout and dictionary: it shows every word that fits.

use textmill::{Config, Control, Decoder, Dictionary, Engine, Result, Session, Word};

struct EveryWord(Dictionary);

struct Listing<'a> {
    dictionary: &'a Dictionary,
    presses: String,
}

impl Decoder for EveryWord {
    fn start<'a>(&'a self, _words: &'a [Word<'a>]) -> Result<Box<dyn Session + 'a>> {
        Ok(Box::new(Listing {
            dictionary: &self.0,
            presses: String::new(),
        }))
    }
}

impl Session for Listing<'_> {
    fn press(&mut self, keys: &str) -> Result<()> {
        // The dictionary refuses a character that is no key, and the engine gives that error its place.
        self.dictionary.candidates(keys)?;
        self.presses.push_str(keys);
        Ok(())
    }

    fn finish(&mut self, out: &mut String) {
        let is_space = |key| {
            self.dictionary
                .layout()
                .controls()
                .contains(&(key, Control::Space))
        };
        let choices = |presses| {
            let words = self.dictionary.candidates(presses).unwrap_or_default();
            format!("[{}]", words[..words.len().min(3)].join("|"))
        };
        out.extend(self.presses.split(is_space).map(choices));
        self.presses.clear();
    }
}

fn main() -> Result<()> {
    let config = Config::load("phone")?;
    let engine = Engine::with_decoder(&config, EveryWord(Dictionary::new(config.keypad()?)?))?;
    let output = engine.run("46 4663")?;
    print!("{output}");
    assert!(output.ends_with("[good|home|gone]\n"));
    Ok(())
}
