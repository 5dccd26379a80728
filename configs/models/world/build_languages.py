#!/usr/bin/env python3
"""Rebuilds the files of the languages' keypads: each one's model, emoji and offensive words.

    build_languages.py TEXTMILL_BINARY SOURCES_DIR OUT_DIR [LANGUAGE_OR_CODE...]

With no language, it builds all those that are bundled. Any other is named by its code, such as `nl`. Sources are
downloaded into SOURCES_DIR. It needs git; Debian 12's apt, libhunspell-1.7-0, unicode-cldr-core and unicode-data; and
PyPI's wordfreq and pypinyin.
"""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import regex
from language_model import Keys, count_ngrams, estimate
from language_pinyin import Chinese
from language_sources import PYPI, Sources, output_of
from language_words import Speller, clean
from languages import LANGUAGES, Language, find_language

HERE = Path(__file__).parent
LAYOUTS = HERE.parents[1]


def offensive_words(sources: Sources, language: Language, words: list[str]) -> list[str]:
    """Those that match a model-written pattern or, for a language with none, that are in a published list."""
    lines = (HERE / "offensive.txt").read_text(encoding="utf-8").splitlines()
    patterns = [pattern for line in lines if line.startswith(f"{language.code} ") for pattern in line.split()[1:]]
    if not patterns:
        lists = sources.files("LDNOOBW/List-of-Dirty-Naughty-Obscene-and-Otherwise-Bad-Words", language.code)
        patterns = [regex.escape(line) for content in lists for line in content.splitlines()]
    offensive = regex.compile(clean("|".join(patterns), language))
    return sorted({word for word in (word.replace("İ", "i").lower() for word in words) if offensive.fullmatch(word)})


def emoji_of(language: Language, words: list[str]) -> str:
    """The emoji whose names are among the words."""
    listing = output_of(sys.executable, HERE.parent / "build_emoji.py", language.code).decode()
    known = {word.lower() for word in words}
    return "".join(line for line in listing.splitlines(keepends=True) if line.split()[0].lower() in known)


def readings_of(chinese: Chinese) -> str:
    """Rows of a word, its pinyin and its count in ten million words. Counts have one digit, which compresses well."""
    total = sum(chinese.frequency.values())
    rows = []
    for word, frequency in chinese.frequency.items():
        count = max(1, round(float(f"{1e7 * frequency / total:.0e}")))
        rows += [(count, place, typed, word) for place, typed in enumerate(chinese.typed(word))]
    rows.sort(key=lambda row: (-row[0], *row[1:]))
    return "".join(f"{word}\t{typed}\t{count}\n" for count, _, typed, word in rows)


def build(binary: Path, sources: Sources, language: Language, out: Path) -> None:
    keys = Keys(LAYOUTS / f"{language.name}.toml")
    if language.code == "zh":
        chinese = Chinese(sources, language)
        frequency, counts = chinese.frequency, count_ngrams(chinese.corpus)
        chinese.add_open_gram(counts)
        presses = {word: keys.presses(chinese.typed(word)[0]) for word in frequency}
        (out / f"{language.name}.readings").write_text(readings_of(chinese), "utf-8")
    else:
        vocabulary = Speller(sources, language).vocabulary()
        frequency, counts = vocabulary.frequency, count_ngrams(vocabulary.corpus)
        presses = {word: keys.presses(word) for word in frequency}
    model = estimate(frequency, counts, presses, language.ngrams)
    train = [str(binary), "train", "-", "--out", str(out / f"{language.name}.model"), "--size", "50MB", "--pack"]
    subprocess.run(train, input="".join(model.arpa()).encode(), check=True)
    (out / f"{language.name}.emoji").write_text(emoji_of(language, list(frequency)), "utf-8")
    offensive = offensive_words(sources, language, list(frequency))
    (out / f"{language.name}.offensive").write_text("".join(f"{word}\n" for word in offensive), "utf-8")


def main(binary: Path, sources: Path, out: Path, names: list[str]) -> None:
    for package, wanted in PYPI.items():
        if version(package) != wanted:
            sys.exit(f"this needs {package}=={wanted}, not {version(package)}")
    sources.mkdir(parents=True, exist_ok=True)
    out.mkdir(parents=True, exist_ok=True)
    for language in [find_language(name) for name in names] or LANGUAGES:
        build(binary, Sources(sources), language, out)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
