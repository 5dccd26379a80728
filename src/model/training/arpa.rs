//! Reads the ARPA text format. Orders above three, and `<unk>`, are left out.

use super::grams::{Grams, Trigram, Weights};
use crate::error::{Error, Result, offset_of, quote};
use crate::model::format::BOUNDARY;
use crate::model::language_model::WordId;
use crate::text::{lines, nfc};

/// Tools write a few lines about themselves before `\data\`.
const HEADER_LINES: usize = 100;

/// What IRSTLM writes above `\data\` in its own formats, whose numbers mean something else.
const IRSTLM_FORMATS: [&str; 3] = ["iARPA", "qARPA", "qiARPA"];

/// One order of n-grams, with how many `\data\` promises and how many there are.
struct Order<'a> {
    length: usize,
    promise: &'a str,
    promised: usize,
    found: usize,
}

/// The lines that are not blank. Only ASCII white space separates: a no-break space may be a word.
fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    lines(text)
        .map(str::trim_ascii)
        .filter(|line| !line.is_empty())
}

pub fn is_one(text: &str) -> bool {
    filled_lines(text)
        .take(HEADER_LINES)
        .any(|line| line == r"\data\")
}

/// An error has an offset into `text`.
pub fn parse(text: &str) -> Result<Grams> {
    let refuse = |line: &str, message: String| Error::input(message).at(offset_of(line, text));
    let mut lines = filled_lines(text);
    for line in lines.by_ref().take_while(|&line| line != r"\data\") {
        let format = line.split_ascii_whitespace().next().unwrap_or_default();
        if IRSTLM_FORMATS.contains(&format) {
            let message = format!(
                "this is IRSTLM's {format} format, not ARPA: convert it with `compile-lm --text=yes`"
            );
            return Err(refuse(line, message));
        }
    }

    let mut grams = Grams::default();
    grams.words.add("");
    grams.unigrams.push(Weights::new(0.1));
    let mut orders: Vec<Order> = Vec::new();
    // The index of the order whose n-grams these lines are.
    let mut current = None;
    for line in lines {
        if line == r"\end\" {
            for order in &orders {
                order.check_count(text)?;
            }
            return Ok(grams);
        }
        if let Some(length) = line
            .strip_prefix('\\')
            .and_then(|line| line.strip_suffix("-grams:"))
        {
            current = orders
                .iter()
                .position(|order| length.parse() == Ok(order.length));
            if current.is_none() {
                return Err(refuse(
                    line,
                    format!(r"`\data\` has no count for {}", quote(line)),
                ));
            }
        } else if let Some(index) = current {
            let order = &mut orders[index];
            order.found += 1;
            if (1..=3).contains(&order.length) {
                add(&mut grams, order.length, line)
                    .map_err(|error| error.at(offset_of(line, text)))?;
            }
        } else if let Some(count) = line.strip_prefix("ngram") {
            let malformed = || {
                refuse(
                    line,
                    "expected a count of n-grams, such as `ngram 1=500`".into(),
                )
            };
            orders.push(Order::new(line, count).ok_or_else(malformed)?);
        }
    }
    Err(Error::input(r"this ARPA file is cut short: it has no `\end\`").at(text.trim_end().len()))
}

impl<'a> Order<'a> {
    /// Reads the `1=500` of the line `ngram 1=500`.
    fn new(promise: &'a str, count: &str) -> Option<Self> {
        let (length, promised) = count.split_once('=')?;
        let length = length.trim_ascii().parse().ok()?;
        let promised = promised.trim_ascii().parse().ok()?;
        Some(Self {
            length,
            promise,
            promised,
            found: 0,
        })
    }

    fn check_count(&self, text: &str) -> Result<()> {
        if self.found == self.promised {
            return Ok(());
        }
        let message = format!(
            r"`\data\` counts {} {}-grams, but the file has {}",
            self.promised, self.length, self.found
        );
        Err(Error::input(message).at(offset_of(self.promise, text)))
    }
}

/// Some tools write the markers in capitals.
fn with_small_marker(field: &str) -> &str {
    ["<s>", "</s>", "<unk>"]
        .into_iter()
        .find(|marker| marker.eq_ignore_ascii_case(field))
        .unwrap_or(field)
}

fn add(grams: &mut Grams, order: usize, line: &str) -> Result<()> {
    let fields: Vec<&str> = line
        .split_ascii_whitespace()
        .map(with_small_marker)
        .collect();
    if !(order + 1..=order + 2).contains(&fields.len()) {
        return Err(Error::input(format!(
            "expected a logarithm, {order} word(s), and perhaps a back-off"
        )));
    }
    let probability = power_of_ten(fields[0])?;
    let backoff = match fields.get(order + 1) {
        Some(field) => power_of_ten(field)?,
        None => 1.0,
    };
    let weights = Weights {
        probability,
        backoff,
    };
    let words = &fields[1..=order];
    // One word stands for both ends of a sentence: `<s>` where it is history, `</s>` where it is predicted.
    let spans_sentences = words[..order - 1].contains(&"</s>") || words[1..].contains(&"<s>");
    if spans_sentences || words.contains(&"<unk>") {
        return Ok(());
    }
    let id = |word| word_id(grams, word);
    match *words {
        ["<s>"] => grams.unigrams[BOUNDARY as usize].backoff = backoff,
        ["</s>"] => grams.unigrams[BOUNDARY as usize].probability = probability,
        [word] => {
            let is_new = grams.words.add(&nfc(word)) as usize == grams.unigrams.len();
            if is_new {
                grams.unigrams.push(weights);
            }
        }
        [first, second] => {
            let words = [id(first)?, id(second)?];
            grams.bigrams.insert(words, weights);
        }
        _ => {
            let words = [id(words[0])?, id(words[1])?, id(words[2])?];
            grams.trigrams.push(Trigram { words, probability });
        }
    }
    Ok(())
}

fn power_of_ten(field: &str) -> Result<f64> {
    match field.parse::<f64>() {
        Ok(logarithm) if logarithm < 100.0 => Ok(10f64.powf(logarithm.max(-99.0))),
        _ => Err(Error::input(format!("{} is not a logarithm", quote(field)))),
    }
}

fn word_id(grams: &Grams, word: &str) -> Result<WordId> {
    if matches!(word, "<s>" | "</s>") {
        return Ok(BOUNDARY);
    }
    let id = grams.words.find(&nfc(word));
    id.ok_or_else(|| Error::input(format!("{} is not among the 1-grams", quote(word))))
}
