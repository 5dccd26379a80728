"""Chinese words, their readings, and their context."""

import math
import struct
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator

import pypinyin
import regex
import wordfreq
from language_model import END, START, Counts
from language_sources import Sources
from language_words import Corpus, Shares, commonest, mix, read_sentences, read_subtitles, shares
from languages import Language

HAN = regex.compile(r"\p{Han}+")
MARKS = set("，。？！")
LONGEST_WORD = 4
# A reading is listed if it has this share of its word's uses.
COMMON_READING = 0.03
# The frequency of a character that is listed only so that it can be typed, and the least of a simplified one.
TRADITIONAL, LEAST = 1e-8, 1e-7
# open-gram's probabilities stand for the counts in a text of so many words.
OPEN_GRAM_SIZE = 1_500_000


def characters(encoding: str, first: int, last: int) -> list[str]:
    """The characters of a range of two-byte codes."""
    decoded = (code.to_bytes(2).decode(encoding, "replace") for code in range(first, last + 1))
    return [character for character in decoded if HAN.fullmatch(character)]


def read_open_gram(sources: Sources) -> Iterator[tuple[tuple[str, ...], float]]:
    """Its words and pairs, with their probabilities. The file of readings ends with the words, by their numbers."""
    data = sources.package("sunpinyin-data")
    dictionary = next(data.rglob("pydict_sc.bin")).read_bytes()
    words = dictionary[struct.unpack_from("<3I", dictionary)[2] :].decode("utf-32-le").split("\0")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as lexicon:
        names = (word if HAN.fullmatch(word) or word in MARKS else "#" for word in words)
        lexicon.writelines(f"{name} {number}\n" for number, name in enumerate(names))
        lexicon.flush()
        tool = sources.package("sunpinyin-utils") / "usr/bin/tslminfo"
        command = [str(tool), "-v", "-p", "-l", lexicon.name, str(next(data.rglob("lm_sc.t3g")))]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as dump:
            order = 0
            for line in dump.stdout or []:
                if line.startswith("\\"):
                    order = int(line[1])
                elif order == 3:
                    break
                elif order:
                    fields = line.split()
                    yield tuple(fields[:order]), float(fields[order])


def read_readings(sources: Sources) -> dict[str, Shares]:
    readings: dict[str, Shares] = defaultdict(dict)
    for content in sources.files("rime/rime-pinyin-simp", "pinyin_simp.dict.yaml"):
        for word, reading, count in regex.findall(r"(?m)^(\p{Han}+)\t([a-z ]+)\t(\d+)", content):
            readings[word][regex.sub("(?<=[ln])ue", "ve", reading).replace(" ", "")] = int(count) + 1
    return dict(readings)


def segment(run: str, frequency: Shares) -> tuple[str, ...]:
    """The likeliest words of a run of characters, with "" for an unknown one."""
    costs = [0.0]
    paths: list[tuple[str, ...]] = [()]
    for end in range(1, len(run) + 1):
        starts = [at for at in range(max(end - LONGEST_WORD, 0), end) if run[at:end] in frequency] or [end - 1]
        cost, start = min((costs[at] - math.log(frequency.get(run[at:end], LEAST)), at) for at in starts)
        costs.append(cost)
        paths.append((*paths[start], run[start:end] if run[start:end] in frequency else ""))
    return paths[-1]


class Chinese:
    def __init__(self, sources: Sources, language: Language) -> None:
        self.readings = read_readings(sources)
        self.open_gram = dict(read_open_gram(sources))
        self.frequency = self.choose_words(sources, language)
        self.corpus: Corpus = {
            segment(run, self.frequency): weight
            for sentence, weight in read_sentences(sources, language)
            for run in HAN.findall(sentence)
        }

    def choose_words(self, sources: Sources, language: Language) -> Shares:
        written = {gram[0]: share for gram, share in self.open_gram.items() if len(gram) == 1}
        lists = read_subtitles(sources, language), wordfreq.get_frequency_dict("zh", "small"), written
        mixed = mix(*zip((0.55, 0.15, 0.3), lists))
        # The first levels of GB 2312 and Big5 are the common simplified and traditional characters.
        simplified = set(characters("gb2312", 0xB0A1, 0xF7FE))
        common = characters("gb2312", 0xB0A1, 0xD7F9) + characters("big5", 0xA440, 0xC67E)
        needed = {one: mixed.get(one, 0) + LEAST if one in simplified else TRADITIONAL for one in common}
        others = {
            word: share
            for word, share in mixed.items()
            if word not in needed and simplified.issuperset(word) and (word in self.readings or word in written)
        }
        chosen = commonest(others, language.words - len(needed)) | needed
        # The lists have phrases that are not chosen, whose uses go to their words.
        frequency = dict(chosen)
        for phrase, share in mixed.items():
            if phrase not in chosen and simplified.issuperset(phrase):
                for word in filter(None, segment(phrase, chosen)):
                    frequency[word] += share
        return shares(frequency)

    def typed(self, word: str) -> list[str]:
        """A word's common readings, the commonest first."""
        if word not in self.readings:
            return ["".join(pypinyin.lazy_pinyin(word))]
        readings = commonest(shares(self.readings[word]), len(self.readings[word]))
        return [reading for reading, share in readings.items() if share >= COMMON_READING]

    def add_open_gram(self, counts: Counts) -> None:
        """Its marks stand for the ends and starts of sentences."""
        for gram, probability in self.open_gram.items():
            if len(gram) == 2 and all(word in self.frequency or word in MARKS for word in gram):
                first, second = gram
                pair = START if first in MARKS else first, END if second in MARKS else second
                if pair != (START, END):
                    counts[pair] = counts.get(pair, 0) + OPEN_GRAM_SIZE * self.open_gram[first,] * probability
