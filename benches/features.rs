//! Each feature through the library, at two sizes ten times apart, and look-ups beside the `t9` crate.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use textmill::check::Referee;
use textmill::{Config, Dictionary, Engine, MapRequest, MemoryFiles, Names, Score, Trainer};

const SIZES: [usize; 2] = [100_000, 1_000_000];
const PROSE: &str = include_str!("../LICENSE-APACHE");

fn engine(name: &str, overrides: &[&str]) -> Engine {
    Engine::new(&Config::load_with(name, overrides).unwrap()).unwrap()
}

/// A golden input without its first line, which may be for the shell.
fn sample(name: &str) -> String {
    let text = std::fs::read_to_string(format!("../tests/golden/{name}/input")).unwrap();
    text.split_once('\n').unwrap().1.to_owned()
}

/// Times `work` on `unit` repeated up to each size.
fn scale<T>(criterion: &mut Criterion, name: &str, unit: &str, work: impl Fn(&str) -> T) {
    let mut group = criterion.benchmark_group(name);
    for size in SIZES {
        let text = unit.repeat(size / unit.len());
        group.throughput(Throughput::BytesDecimal(text.len() as u64));
        group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
            bencher.iter(|| work(&text))
        });
    }
}

fn loading(criterion: &mut Criterion) {
    for name in Config::bundled() {
        criterion.bench_function(&format!("load/{name}"), |bencher| {
            bencher.iter(|| engine(name, &[]))
        });
    }
}

fn minifying(criterion: &mut Criterion) {
    for name in [
        "json",
        "graphql",
        "lua",
        "wgsl",
        "javascript",
        "css",
        "html",
    ] {
        let engine = engine(name, &[]);
        scale(
            criterion,
            &format!("minify/{name}"),
            &sample(name),
            |text| engine.run(text).unwrap(),
        );
    }
    let compressing = engine("javascript", &["mangle=true", "compress=true"]);
    scale(criterion, "compress", &sample("javascript"), |text| {
        compressing.run(text).unwrap()
    });
    let lua = engine("lua", &[]);
    let mangling = engine("lua", &["mangle=true"]);
    let request = MapRequest::new("a.lua".as_ref(), "b.lua".as_ref());
    scale(criterion, "mangle", &sample("lua"), |text| {
        mangling.run(text).unwrap()
    });
    scale(criterion, "mangle and map", &sample("lua"), |text| {
        mangling
            .run_mapped(text, &mut Names::default(), &request)
            .unwrap()
    });
    let renaming = engine("lua", &["rename.rule=name", "public_names=false"]);
    scale(criterion, "rename", &sample("lua"), |text| {
        renaming.run(text).unwrap()
    });
    scale(
        criterion,
        "general matcher",
        "s = [=[ a long string, of level one ]=]\n",
        |text| lua.run(text).unwrap(),
    );
    let referee = Referee::new(&Config::load("lua").unwrap()).unwrap();
    scale(criterion, "check", &sample("lua"), |text| {
        referee.confirm(&lua, text).unwrap()
    });
}

fn typing(criterion: &mut Criterion) {
    for name in ["phone", "multitap"] {
        let engine = engine(name, &[]);
        scale(criterion, &format!("encode/{name}"), PROSE, |text| {
            engine.encode(text).unwrap()
        });
        scale(
            criterion,
            &format!("decode/{name}"),
            &engine.encode(PROSE).unwrap(),
            |presses| engine.run(presses).unwrap(),
        );
    }
    let phone = Config::load("phone").unwrap();
    scale(criterion, "score", PROSE, |text| {
        Score::measure(phone.keypad().unwrap(), text).unwrap()
    });
    scale(criterion, "train", PROSE, |text| {
        let mut trainer = Trainer::default();
        trainer.add(text).unwrap();
        trainer.build(1 << 20).unwrap()
    });
}

/// A press with all that a screen shows after it, suggestions included. It prints percentiles, not a mean.
fn pressing(_: &mut Criterion) {
    let phone = engine("phone", &["dictionary.slips=0.03", "dictionary.learn=true"]);
    let messages = phone
        .encode(
            &PROSE
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .replace(". ", ".\n"),
        )
        .unwrap();
    let mut session = phone.decoder().unwrap().start(&[]).unwrap();
    let mut times = Vec::new();
    for message in messages.lines() {
        for press in message.split_inclusive(|_| true) {
            let start = Instant::now();
            session.press(press).unwrap();
            black_box((
                session.text(),
                session.candidates(),
                session.suggestions(12),
            ));
            times.push(start.elapsed());
        }
        session.finish(&mut String::new());
    }
    times.sort();
    let [median, slow, slowest] =
        [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("press: median {median:?}, 99th percentile {slow:?}, slowest {slowest:?}");
}

/// A list of a million rows, from memory.
fn loading_a_list(criterion: &mut Criterion) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut rows = String::new();
    for number in 0..1_000_000 {
        let shown: String = (0..2).map(|_| rng.char('一'..='龥')).collect();
        let typed: String = (0..rng.usize(3..10)).map(|_| rng.lowercase()).collect();
        rows += &format!("{shown}\t{typed}\t{}\n", 1_000_000 / (number + 1));
    }
    let toml = "extends = 'phone'\ndictionary.words = { file = 'words', columns = ['word', 'typed', 'count'] }";
    let files = MemoryFiles::default()
        .with("pad.toml", toml)
        .with("words", rows);
    let config = Config::load_from(files, "pad.toml", &[]).unwrap();
    criterion.bench_function("load/a million rows", |bencher| {
        bencher.iter(|| Engine::new(&config).unwrap())
    });
}

/// The most frequent English words of plain letters, as the model has them.
fn english_words(count: usize) -> Vec<String> {
    let phone = engine("phone", &["dictionary.ranking=frequency"]);
    let by_key = "23456789".split_inclusive(|_| true).flat_map(|key| {
        let mut session = phone.decoder().unwrap().start(&[]).unwrap();
        session.press(key).unwrap();
        session
            .completions(usize::MAX)
            .into_iter()
            .filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()))
            .zip(0..)
    });
    let mut words: Vec<(String, usize)> = by_key.collect();
    words.sort_by_key(|word| word.1);
    words.into_iter().map(|word| word.0).take(count).collect()
}

/// Every word once, in a random order, ten to a message. Each run starts a new session, so none is cached.
fn look_ups(criterion: &mut Criterion) {
    let mut words = english_words(50_000);
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, words.join("\n")).unwrap();
    let mut tree = t9::tree::Tree::empty();
    words.iter().for_each(|word| tree.add(word));

    fastrand::Rng::with_seed(1).shuffle(&mut words);
    let dictionary = Dictionary::new(Config::load("phone").unwrap().keypad().unwrap()).unwrap();
    let presses: Vec<String> = words
        .iter()
        .map(|word| dictionary.layout().presses(word).unwrap())
        .collect();
    let messages = presses
        .chunks(10)
        .map(|message| message.join(" ") + "\n")
        .collect::<String>();
    let frequency = engine(
        "phone",
        &[
            "dictionary.ranking=frequency",
            &format!("dictionary.words={}", list.path().display()),
        ],
    );
    let context = engine("phone", &[]);

    let mut group = criterion.benchmark_group("look-ups");
    group.throughput(Throughput::Elements(words.len() as u64));
    group.bench_function("t9 crate", |bencher| {
        bencher.iter(|| {
            presses
                .iter()
                .for_each(|keys| drop(black_box(tree.words_at(t9::pad::digits_for(keys)))))
        });
    });
    group.bench_function("frequency", |bencher| {
        bencher.iter(|| frequency.run(&messages).unwrap())
    });
    group.bench_function("context", |bencher| {
        bencher.iter(|| context.run(&messages).unwrap())
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_millis(700));
    targets = loading, loading_a_list, minifying, typing, pressing, look_ups
}
criterion_main!(benches);
