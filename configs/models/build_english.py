#!/usr/bin/env python3
"""Rebuilds english.model. Needs numpy, and Debian's pocketsphinx-en-us and scowl.

    build_english.py TEXTMILL_BINARY
"""

import math
import re
import struct
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
SPHINX = Path("/usr/share/pocketsphinx/model/en-us/en-us.lm.bin")
SCOWL = Path("/usr/share/dict/scowl")
DIALECTS = "english", "american", "british"
SIZE = "6.99MB"

# SCOWL's size classes, each with the log probability of its words that Sphinx lacks.
SCOWL_LEVELS = {10: -6.6, 20: -6.8, 35: -7.2, 40: -7.5, 50: -7.9, 55: -8.2, 60: -8.5}
LEAST_ORDINARY, SLUR = -9.5, -99.0
WORD = re.compile(r"[^\W_]+(['-][^\W_]+)*")
# A word that SCOWL has in small letters up to this size is an everyday word, and up to this one a common one.
EVERYDAY, COMMON = 50, 35
# The log probability of a mark inside an address, and the least of a word that may start a sentence after it.
MARK, LEAST_OPENER = -3.5, -4.5

# An n-gram's log probability and log back-off, by its words.
Grams = dict[tuple[str, ...], tuple[float, float]]
Numbers = NDArray[np.int64]


@dataclass
class Records:
    """An array of bit-packed records in a Sphinx trie."""

    raw: NDArray[np.uint8]
    start: int
    bits: int

    def field(self, count: int, offset: int, width: int) -> Numbers:
        bit = np.arange(count, dtype=np.int64) * self.bits + offset
        parts = [self.raw[self.start + (bit >> 3) + k].astype(np.int64) << 8 * k for k in range(5)]
        values: Numbers = (np.sum(parts, axis=0) >> (bit & 7)) & ((1 << width) - 1)
        return values

    def end(self, count: int) -> int:
        return self.start + ((count + 1) * self.bits + 7) // 8 + 8


def parents(first_child: Numbers) -> Numbers:
    return np.repeat(np.arange(len(first_child) - 1), np.diff(first_child))


def read_sphinx() -> Grams:
    """Sphinx's trie runs from the last word backwards, with logarithms to base 1.0001."""
    data = SPHINX.read_bytes()
    raw, scale = np.frombuffer(data, np.uint8), math.log10(1.0001)
    counts = struct.unpack_from("<3I", data, 20)
    p2, backoff2, p3 = np.frombuffer(data, "<f4", 3 << 16, 36).reshape(3, -1) * scale
    layout = [("p", "<f4"), ("backoff", "<f4"), ("next", "<u4")]
    unigrams = np.frombuffer(data, layout, counts[0] + 1, 36 + (12 << 16))
    id_bits, next_bits = counts[0].bit_length(), counts[2].bit_length()
    pairs = Records(raw, 36 + (12 << 16) + unigrams.nbytes, id_bits + 32 + next_bits)
    triples = Records(raw, pairs.end(counts[1]), id_bits + 16)
    words = np.array(data[triples.end(counts[2]) + 4 :].decode().split("\0")[:-1], dtype=object)

    last = words[parents(unigrams["next"].astype(np.int64))]
    middle = words[pairs.field(len(last), 0, id_bits)]
    pair = parents(pairs.field(len(last) + 1, id_bits + 32, next_bits))
    first = words[triples.field(len(pair), 0, id_bits)]
    pair_weights = p2[pairs.field(len(last), id_bits + 16, 16)], backoff2[pairs.field(len(last), id_bits, 16)]
    orders = [
        (zip(words), unigrams["p"] * scale, unigrams["backoff"] * scale),
        (zip(middle, last), *pair_weights),
        (zip(first, middle[pair], last[pair]), p3[triples.field(len(pair), id_bits, 16)], np.zeros(len(pair))),
    ]
    return {gram: (p, b) for grams, ps, bs in orders for gram, p, b in zip(grams, ps.tolist(), bs.tolist())}


def read_scowl(*dialects: str) -> dict[str, int]:
    """Each spelling, with the smallest size class that has it."""
    levels: dict[str, int] = {}
    for path in sorted(SCOWL.glob("*-*.*"), key=lambda path: -int(path.suffix[1:])):
        if path.name.split("-")[0] in dialects:
            levels |= dict.fromkeys(path.read_text().split(), int(path.suffix[1:]))
    return levels


def known_spellings() -> dict[str, int]:
    """The same with variants, such as "donut", and without accents, as Sphinx spells "cliche"."""
    levels = read_scowl(*DIALECTS, "variant_1", "variant_2", "british_variant_1")
    for spelling, level in list(levels.items()):
        plain = unicodedata.normalize("NFD", spelling).encode("ascii", "ignore").decode()
        levels[plain] = min(level, levels.get(plain, level))
    return levels


def entries(name: str) -> Iterator[str]:
    lines = (HERE / name).read_text().splitlines()
    return (entry for line in lines if not line.startswith("#") for entry in line.split())


def add_modern_words(grams: Grams) -> list[str]:
    """Adds the model-written list, and gives its spellings."""
    spellings, floor = [], 0.0
    variants: dict[str, list[tuple[str, float]]] = {}
    for entry in entries("modern-words.txt"):
        if variant := re.fullmatch(r"(.+)=(.+):(.+)", entry):
            variants.setdefault(variant[2], []).append((variant[1], math.log10(float(variant[3]))))
            spellings.append(variant[1])
        elif entry.startswith("["):
            floor = math.log10(float(entry.strip("[]")) / 1e6)
        else:
            p, backoff = grams.get((entry.lower(),), (floor, 0.0))
            grams[entry.lower(),] = max(p, floor), backoff
            spellings.append(entry)
    for gram, (p, backoff) in list(grams.items()):
        for at, word in enumerate(gram):
            for spelling, share in variants.get(word, []):
                copy = (*gram[:at], spelling, *gram[at + 1 :])
                weights = (p + share if at == len(gram) - 1 else p), backoff
                grams[copy] = max(weights, grams.get(copy, weights))
    return spellings


def choose_spellings(words: list[str], levels: dict[str, int], modern: list[str]) -> dict[str, str]:
    """An everyday word has small letters, a rarer one its commonest spelling, and an unknown one is a name."""
    best: dict[str, tuple[int, str]] = {}
    for spelling, level in levels.items():
        handicap = 0 if spelling.islower() else 9 if spelling.istitle() else 25
        rank = level + handicap, spelling
        best[spelling.lower()] = min(rank, best.get(spelling.lower(), rank))
    chosen = {word: spelling for word, (_, spelling) in best.items()}
    # SCOWL's sizes rank titles such as "Doctor" above the nouns, so they can't choose between the two.
    chosen |= {word: word for word, level in levels.items() if word.islower() and level <= EVERYDAY}
    chosen |= {spelling.lower(): spelling for spelling in [*modern, *entries("capitals.txt")]}

    def spell(word: str) -> str:
        if "-" in word:
            return chosen.get(word) or "-".join(chosen.get(part, part) for part in word.split("-"))
        stem, apostrophe, ending = word.rpartition("'")
        if apostrophe and ending in ("s", "d", "m", "ll", "ve", "re"):
            return spell(stem) + apostrophe + ending
        # `title` also gives the second capital of "O'Neal".
        return chosen.get(word, word.title() if word[1:2] == "'" else word.capitalize())

    return {word: spell(word) for word in words} | {"<s>": "<s>", "</s>": "</s>"}


def add_small_spellings(model: Grams, levels: dict[str, int]) -> None:
    """Where a name has taken a common word's place, as "China" does, the word is a candidate too."""
    names = [gram[0] for gram in model if len(gram) == 1 and gram[0].istitle()]
    for word in map(str.lower, names):
        if word in levels and levels[word] <= COMMON:
            model[word,] = SCOWL_LEVELS[levels[word]], 0.0


def add_addresses(model: Grams) -> None:
    """Adds the marks inside addresses as words, with what follows them."""
    followers: dict[str, dict[str, float]] = {}
    for entry in entries("addresses.txt"):
        if entry.startswith("["):
            shares = followers.setdefault(entry.strip("[]"), {})
        else:
            word, share = entry.split(":")
            shares[word] = float(share)

    # The space between two sentences may be left out, so the rest of a mark's followers start one.
    openers = {gram[1]: p for gram, (p, _) in model.items() if len(gram) == 2 and gram[0] == "<s>"}
    for mark, shares in followers.items():
        rest = math.log10(1 - sum(shares.values()))
        model[mark,] = MARK, model["<s>",][1] + rest
        model |= {(mark, word): (p + rest, 0.0) for word, p in openers.items() if p >= LEAST_OPENER}
        for word, fraction in shares.items():
            model.setdefault((word,), (SCOWL_LEVELS[COMMON], 0.0))
            model[mark, word] = math.log10(fraction), 0.0
    # A full stop follows "www" as surely as it ends a sentence.
    model["www", "</s>"] = math.log10(0.9), 0.0


def english() -> Grams:
    grams, levels = read_sphinx(), read_scowl(*DIALECTS)
    modern = add_modern_words(grams)
    for spelling, level in sorted(levels.items(), key=lambda entry: entry[1]):
        if level in SCOWL_LEVELS and not spelling.endswith("'s"):
            grams.setdefault((spelling.lower(),), (SCOWL_LEVELS[level], 0.0))
    words = [gram[0] for gram in grams if len(gram) == 1 and WORD.fullmatch(gram[0])]
    spellings = choose_spellings(words, known_spellings(), modern)
    slurs = {slur + ending for slur in entries("slurs.txt") for ending in ("", "s", "'s")}

    model: Grams = {}
    for gram, (p, backoff) in grams.items():
        if all(word in spellings for word in gram) and (len(gram) == 1 or slurs.isdisjoint(gram)):
            weights = (SLUR, 0.0) if gram[0] in slurs else (max(p, LEAST_ORDINARY), backoff)
            model[tuple(spellings[word] for word in gram)] = weights
    add_small_spellings(model, levels)
    add_addresses(model)
    return model


def arpa(grams: Grams) -> Iterator[str]:
    orders = {order: [gram for gram in grams if len(gram) == order] for order in (1, 2, 3)}
    yield "\\data\\\n"
    yield from (f"ngram {order}={len(listed)}\n" for order, listed in orders.items())
    for order, listed in orders.items():
        yield f"\n\\{order}-grams:\n"
        yield from (f"{grams[gram][0]:.4f}\t{' '.join(gram)}\t{grams[gram][1]:.4f}\n" for gram in listed)
    yield "\n\\end\\\n"


def main(binary: str) -> None:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".arpa") as file:
        file.writelines(arpa(english()))
        file.flush()
        subprocess.run([binary, "train", file.name, "-o", HERE / "english.model", "--size", SIZE], check=True)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
