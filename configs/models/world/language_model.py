"""A back-off model that spends its few n-grams on the words that share their keys with others."""

import math
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from language_words import Corpus, Shares, skeleton

Gram = tuple[str, ...]
Counts = dict[Gram, float]
START, END = "<s>", "</s>"
# The share of words that end a message.
END_SHARE = 0.13
# A count of c is believed as c² / (c + DOUBT).
DOUBT = 3
# How far a word's counts are corrected for its being commoner or rarer in the texts than in everyday use.
ADAPTATION = 0.7
# What an n-gram is worth for suggestions alone, where a word that the keys never give first has 1.
SUGGESTING = 0.02
# A trigram costs a back-off weight too, and is seen again less often.
TRIGRAM_WORTH = 0.5


class Keys:
    """The presses that type a word on a layout. Without one, only accents tell words apart."""

    def __init__(self, path: Path) -> None:
        layout = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {"keys": {}}
        self.keys = {letter: key for key, letters in layout["keys"].items() for letter in letters}
        self.optional = layout.get("optional_letters", "")

    def presses(self, word: str) -> str:
        return "".join(self.keys.get(letter) or self.of_parts(letter) for letter in word if letter not in self.optional)

    def of_parts(self, letter: str) -> str:
        parts = skeleton(letter)
        if unicodedata.name(letter, "").startswith("HANGUL SYLLABLE"):
            names = (unicodedata.name(jamo).split()[-1].removeprefix("SSANG") for jamo in parts)
            parts = "".join(unicodedata.lookup(f"HANGUL LETTER {name}") for name in names)
        return "".join(self.keys.get(part, part) for part in parts)


def rivalry(frequency: Shares, presses: dict[str, str]) -> Shares:
    """For each word, how often its presses mean another."""
    totals: Shares = defaultdict(float)
    for word, share in frequency.items():
        totals[presses[word]] += share
    return {word: 1 - share / totals[presses[word]] for word, share in frequency.items()}


def count_ngrams(corpus: Corpus) -> Counts:
    counts: Counts = defaultdict(float)
    for sentence, weight in corpus.items():
        if 4 * sentence.count("") <= len(sentence):
            words = START, *sentence, END
            for pair in pairwise(words):
                counts[pair] += weight
            for triple in zip(words, words[1:], words[2:]):
                counts[triple] += weight
    # A trigram that was seen once says little.
    return {gram: count for gram, count in counts.items() if "" not in gram and (len(gram) == 2 or count > 2)}


@dataclass
class Model:
    probability: dict[Gram, float]
    backoff: dict[Gram, float]

    def predict(self, gram: Gram) -> float:
        return self.probability.get(gram) or self.backoff.get(gram[:-1], 1) * self.predict(gram[1:])

    def predict_below(self, gram: Gram) -> float:
        return self.predict(gram[1:])

    def add_order(self, grams: dict[Gram, float]) -> None:
        """Adds n-grams of the next order, with the back-off weights that make each history's words sum to 1."""
        left: Counts = defaultdict(lambda: 1)
        left_below: Counts = defaultdict(lambda: 1)
        for gram, probability in grams.items():
            left[gram[:-1]] -= probability
            left_below[gram[:-1]] -= self.predict_below(gram)
        self.backoff |= {history: max(left[history], 1e-4) / max(left_below[history], 1e-4) for history in left}
        self.probability |= grams

    def arpa(self) -> Iterator[str]:
        orders = sorted({len(gram) for gram in self.probability})
        listed = {order: sorted(gram for gram in self.probability if len(gram) == order) for order in orders}
        yield "\\data\\\n"
        yield from (f"ngram {order}={len(grams)}\n" for order, grams in listed.items())
        for order, grams in listed.items():
            yield f"\n\\{order}-grams:\n"
            for gram in grams:
                backoff = f"\t{math.log10(self.backoff[gram]):.3f}" if gram in self.backoff else ""
                yield f"{math.log10(self.probability[gram]):.3f}\t{' '.join(gram)}{backoff}\n"
        yield "\n\\end\\\n"


def smooth(counts: Counts, correction: Shares, totals: Counts, lower: Model) -> dict[Gram, float]:
    """Interpolates one order's discounted counts with the order below."""
    believed = {gram: count * count / (count + DOUBT) for gram, count in counts.items()}
    doubted = dict(totals)
    for gram, count in believed.items():
        doubted[gram[:-1]] -= count
    corrected = {gram: count * correction[gram[-1]] for gram, count in believed.items()}
    sums = dict(doubted)
    for gram, count in corrected.items():
        sums[gram[:-1]] += count
    return {
        gram: (count + doubted[gram[:-1]] * lower.predict_below(gram)) / sums[gram[:-1]]
        for gram, count in corrected.items()
    }


def gain(probability: float, below: float) -> float:
    """What a probability adds to that of the order below, as relative entropy."""
    return probability * math.log(probability / below) - probability + below


def estimate(frequency: Shares, counts: Counts, presses: dict[str, str], budget: int) -> Model:
    unigrams = {word: share * (1 - END_SHARE) for word, share in frequency.items()} | {END: END_SHARE}
    pairs: Counts = {gram: count for gram, count in counts.items() if len(gram) == 2}
    triples: Counts = {gram: count for gram, count in counts.items() if len(gram) == 3}
    totals: Counts = defaultdict(float)
    followers: Shares = defaultdict(float)
    for (first, second), count in pairs.items():
        totals[first,] += count
        followers[second] += count
    size = sum(followers.values())
    # One more use in each estimate keeps a rare word's correction near 1.
    correction = {word: ((unigrams[word] * size + 1) / (count + 1)) ** ADAPTATION for word, count in followers.items()}
    rivals = rivalry(frequency, presses) | {START: 0, END: 0}
    single: dict[Gram, float] = {(word,): share for word, share in unigrams.items()} | {(START,): 1e-99}

    full = Model(dict(single), {})
    bigrams = smooth(pairs, correction, totals, full)
    full.add_order(bigrams)
    trigrams = smooth(triples, correction, pairs, full)

    def worth(gram: Gram, probability: float) -> float:
        """What the n-gram adds to the order below, times how much its words need it."""
        history = unigrams.get(gram[0], END_SHARE) * (bigrams[gram[:2]] * TRIGRAM_WORTH if len(gram) == 3 else 1)
        belief = 1 - DOUBT / (counts[gram] + DOUBT)
        need = SUGGESTING + sum(rivals[word] for word in gram)
        return history * gain(probability, full.predict_below(gram)) * belief * need

    worths = {gram: worth(gram, probability) for gram, probability in (bigrams | trigrams).items()}
    kept: set[Gram] = set()
    for gram in sorted(worths, key=worths.__getitem__, reverse=True):
        if len(kept) >= budget:
            break
        # An ARPA file has each trigram's two pairs.
        kept |= {gram, gram[:2], gram[-2:]}
    model = Model(single, {})
    for order in bigrams, trigrams:
        model.add_order({gram: probability for gram, probability in order.items() if gram in kept})
    return model
