"""Which words a language has, how each is spelt, and how common it is."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice

import regex
import wordfreq
from language_sources import Hunspell, Sources
from languages import Language

# The weight of each distinct sentence, by its words.
Corpus = dict[tuple[str, ...], float]
Shares = dict[str, float]

SENTENCE_END = regex.compile(r"[.!?…;:。！？؟।«»„“”\"–—]| -")
TOKEN = regex.compile(r"[\p{L}\p{M}\d]+(?:['-][\p{L}\p{M}]+)*'?")
# Apostrophes become ASCII's, and the tatweel, soft hyphens and joiners go.
CLEANING = {ord("’"): "'", ord("ʼ"): "'"} | dict.fromkeys([0x640, 0xAD, 0x200C, 0x200D], "")
# Arabic's vowel marks, apart from the tanween that is usually written.
VOWEL_MARKS = dict.fromkeys(range(0x64C, 0x653))
# Letters that careless or old spelling confuses, beyond accents.
LOOKALIKES = str.maketrans({"ı": "i", "œ": "oe", "ى": "ي", "ة": "ه"})
# The texts' share of a word's frequency grows with their size, up to this. It is half that at so many words.
TEXT_SHARE, HALF_SIZE = 0.4, 100_000
# A word that no checker accepts stays if it is this common in both lists.
COLLOQUIAL = 4e-6
# A word that is this common in English is no name, whatever capital a title gives it.
PLAIN_ENGLISH = 4e-4
# An ending that so many stems have suggests so many others.
USUAL_ENDING, ANALOGIES = 20, 60
SHORTEST_STEM, LONGEST_ENDING = 3, 7


def clean(text: str, language: Language) -> str:
    text = text.translate(CLEANING)
    for fault, replacement in language.repairs.items():
        text = regex.sub(fault, replacement, text)
    return unicodedata.normalize("NFC", text)


@cache
def skeleton(word: str) -> str:
    """What a word shares with its spellings that lack accents."""
    letters = unicodedata.normalize("NFD", word.casefold().translate(LOOKALIKES))
    return regex.sub("[\u0300-\u036f\u0653-\u0655]", "", letters)


def shares(counts: Mapping[str, float]) -> Shares:
    total = sum(counts.values())
    return {word: count / total for word, count in counts.items()}


def mix(*parts: tuple[float, Shares]) -> Shares:
    mixed: Shares = defaultdict(float)
    for weight, part in parts:
        for word, share in part.items():
            mixed[word] += weight * share
    return dict(mixed)


def commonest(frequency: Shares, count: int) -> Shares:
    return {word: frequency[word] for word in sorted(frequency, key=lambda word: (-frequency[word], word))[:count]}


def read_subtitles(sources: Sources, language: Language) -> Shares:
    counts: Shares = defaultdict(float)
    names = (language.subtitles or f"{language.code}_50k").split()
    for content in sources.files("hermitdave/FrequencyWords", " ".join(f"content/2018/*/{n}.txt" for n in names)):
        for word, count in regex.findall(r"(?m)^(\S+) (\d+)", clean(content, language)):
            counts[word] += int(count)
    return shares(counts)


def read_sentences(sources: Sources, language: Language) -> Iterator[tuple[str, float]]:
    for text in language.texts:
        for line in sources.lines(text):
            for sentence in SENTENCE_END.split(clean(line, language).translate(VOWEL_MARKS)):
                yield sentence, text.weight


def inflections(frequency: Shares) -> Shares:
    """Unlisted words by analogy: if stems with one ending tend to have another, then so may the rest."""
    endings: dict[str, Shares] = defaultdict(dict)
    for word, share in frequency.items():
        if word.islower():
            for at in range(max(SHORTEST_STEM, len(word) - LONGEST_ENDING), len(word) + 1):
                endings[word[:at]][word[at:]] = share
    stems = Counter(ending for forms in endings.values() for ending in forms)
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for forms in endings.values():
        usual = [ending for ending in forms if stems[ending] >= USUAL_ENDING]
        for ending in usual:
            together[ending].update(usual)
    likeliest = {ending: others.most_common(ANALOGIES) for ending, others in together.items()}

    guesses: Shares = defaultdict(float)
    for stem, forms in endings.items():
        if len(forms) > 2:
            for ending, share in forms.items():
                for other, count in likeliest.get(ending, []):
                    if other not in forms:
                        guesses[stem + other] += share**0.25 * (count / stems[ending]) ** 2
    return guesses


@dataclass
class Vocabulary:
    frequency: Shares
    # Its sentences are in the same spellings, with "" for any other word.
    corpus: Corpus


class Speller:
    """Weighs a language's lists, texts and spelling checker against one another."""

    def __init__(self, sources: Sources, language: Language) -> None:
        self.language = language
        self.checker = Hunspell(sources.package(language.checker)) if language.checker else None
        self.english = Hunspell(sources.package("hunspell-en-us"))
        self.english_frequency = wordfreq.get_frequency_dict("en", "small")
        self.elision = regex.compile(language.elision or "(*FAIL)", regex.IGNORECASE)
        self.compound = regex.compile(f"(.+?)({language.clitic or '(*FAIL)'})")
        self.shape = regex.compile(f"{language.letter}+(?:['-]{language.letter}+)*")
        self.parts = cache(self.split_elisions)

        self.corpus: Corpus = {}
        for sentence, weight in read_sentences(sources, language):
            if tokens := [part for token in TOKEN.findall(sentence) for part in self.parts(token)]:
                self.corpus.setdefault(tuple(tokens), weight)
        self.inner = Counter(word for sentence in self.corpus for word in sentence[1:])
        self.uses = self.count_uses()
        self.subtitles = read_subtitles(sources, language)
        self.web = self.read_wordfreq() if language.subtitles_share < 1 else {}

    def lower(self, word: str) -> str:
        return (word.replace("I", "ı").replace("İ", "i") if self.language.code == "tr" else word).lower()

    def capital(self, word: str) -> str:
        return "İ" + word[1:] if self.language.code == "tr" and word[0] == "i" else word[0].title() + word[1:]

    def split_elisions(self, token: str) -> list[str]:
        if elided := self.elision.match(token):
            rest = token[elided.end() :]
            return [elided[0], *self.split_elisions(rest)] if rest else [token]
        return [token.rstrip("'")]

    def count_uses(self) -> Shares:
        written: Shares = defaultdict(float)
        for sentence, weight in self.corpus.items():
            for word in sentence:
                written[word] += weight
        uses: Shares = defaultdict(float)
        for word, count in written.items():
            uses[self.lower(word)] += count
        return dict(uses)

    def read_wordfreq(self) -> Shares:
        """wordfreq folds ß and ς, drops an elision's apostrophe and the tanween, and splits at hyphens."""
        if self.language.code not in wordfreq.available_languages():
            return {}
        listed = list(wordfreq.get_frequency_dict(self.language.code).items())[: 2 * self.language.words]
        known = mix((1, self.subtitles), (0.1, shares(self.uses)))
        forms: dict[str, Shares] = defaultdict(dict)
        for word, share in known.items():
            forms[word.casefold().rstrip("'").replace("\u064b", "").translate(VOWEL_MARKS)][word] = share
        web: Shares = defaultdict(float)
        for folded, frequency in listed:
            for word, share in shares(forms.get(folded) or {self.unfold(folded): 1}).items():
                web[word] += frequency * share
        return web | {word: share for word, share in self.subtitles.items() if "-" in word}

    def unfold(self, word: str) -> str:
        if "ss" in word and self.checker and not self.checker.accepts(self.capital(word)):
            return word.replace("ss", "ß")
        return clean(regex.sub("σ$", "ς", word), self.language)

    def is_foreign(self, word: str) -> bool:
        return self.english_frequency.get(word, 0) > 3 * self.web.get(word, 0)

    def checked(self, word: str) -> Shares:
        """The spellings that the checker accepts, with the share of each."""
        if not self.checker:
            return {}
        capital = self.capital(word)
        if self.checker.accepts(word):
            small, large = self.inner[word], self.inner[capital]
            if word == capital or large < 5 or large < 0.15 * small:
                return {word: 1}
            return shares({word: small + 2, capital: large})
        return {capital: 1} if self.checker.accepts(capital) else {}

    def attested(self, word: str) -> Shares:
        """The spelling of a name or a colloquial word, if the sources agree on it."""
        capital = self.capital(word)
        small, large = self.inner[word], self.inner[capital]
        in_lists = min(self.subtitles.get(word, 0), self.web.get(word, 0))
        is_name = self.english.accepts(capital) and not self.english.accepts(word)
        if word != capital and in_lists and not small and is_name:
            return {capital: 1}
        if self.is_foreign(word) and self.english_frequency[word] > PLAIN_ENGLISH:
            return {}
        if word != capital and in_lists and large > 2 * small + 1:
            return {capital: 1}
        if in_lists and not small and self.checker and self.checker.accepts(word.upper()):
            return {word.upper(): 1}
        if self.is_foreign(word):
            return {}
        if self.checker:
            is_agreed = in_lists > COLLOQUIAL or in_lists and small > 1
        else:
            is_agreed = in_lists or not self.web or (word in self.web and (word in self.uses or len(word) > 3))
        return {capital if large > small else word: 1} if is_agreed else {}

    def spell(self, frequency: Shares) -> dict[str, Shares]:
        """Each word's spellings. A misspelt word has those of the commoner word that it stands for."""
        spellings: dict[str, Shares] = {}
        usual: dict[str, str] = {}
        candidates = commonest(frequency, round(1.6 * (self.language.words - self.language.guesses)))
        for word in candidates:
            if self.elision.fullmatch(word):
                spellings[word] = {word: 1}
            elif self.shape.fullmatch(word) and not self.elision.match(word) and (forms := self.checked(word)):
                rival = usual.setdefault(skeleton(word), word)
                # A name that is a common word less its accents, as "Ca" is "ça", is mostly that word.
                is_misspelt = word not in forms and rival in spellings.get(rival, {}) and rival != word
                spellings[word] = spellings[rival] if is_misspelt and self.inner[self.capital(word)] < 5 else forms
        for word in candidates:
            if word in spellings or not self.shape.fullmatch(word) or self.elision.match(word):
                continue
            if skeleton(word) in usual:
                spellings[word] = spellings[usual[skeleton(word)]]
            elif (compound := self.compound.fullmatch(word)) and compound[1] in spellings:
                spellings[word] = {stem + compound[2]: share for stem, share in spellings[compound[1]].items()}
            else:
                spellings[word] = self.attested(word)
        return {word: self.as_compound(word, forms) for word, forms in spellings.items()}

    def as_compound(self, word: str, forms: Shares) -> Shares:
        """Turkish has an apostrophe only after a name, and "t-en" would hide "t'en", which has the same keys."""
        if self.elision.match(word.replace("-", "'")) and "-" in word:
            return {}
        if self.language.code == "tr" and "'" in word and forms:
            return {self.capital(max(forms, key=forms.__getitem__)): 1}
        return forms

    def guess(self, frequency: Shares) -> Shares:
        """The likeliest missing inflections, each as common as the rarest word that a source has."""
        if not (self.language.guesses and self.checker):
            return {}
        guesses = inflections(frequency)
        accepted = filter(self.checker.accepts, commonest(guesses, len(guesses)))
        return dict.fromkeys(islice(accepted, self.language.guesses), min(frequency.values()))

    def vocabulary(self) -> Vocabulary:
        size = sum(self.uses.values())
        text_share = TEXT_SHARE * size / (size + HALF_SIZE)
        listed = mix((self.language.subtitles_share, self.subtitles), (1 - self.language.subtitles_share, self.web))
        # A word that only the texts have is more likely a character's name, or out of date.
        written = {word: count if word in listed else min(count, 3) / 3 for word, count in self.uses.items()}
        small = mix((1 - text_share, shares(listed)), (text_share, self.capped(shares(written), shares(listed))))
        spellings = self.spell(small)
        frequency = mix(*((small[word], forms) for word, forms in spellings.items()))
        # A clitic is a word too, so that it can follow any other.
        for word, share in small.items():
            if compound := self.compound.fullmatch(word):
                frequency[compound[2]] = frequency.get(compound[2], 0) + share / 3
        frequency = commonest(frequency, self.language.words - self.language.guesses)
        frequency = shares(frequency | self.guess(frequency))

        @cache
        def respell(token: str, is_first: bool) -> tuple[str, ...]:
            forms = [form for form in spellings.get(self.lower(token), {}) if form in frequency]
            if forms:
                return (token if token in forms and not is_first else max(forms, key=frequency.__getitem__),)
            if (compound := self.compound.fullmatch(token)) and compound[2] in frequency:
                return *respell(compound[1], is_first), compound[2]
            return ("",)

        corpus: Corpus = {}
        for sentence, weight in self.corpus.items():
            corpus[tuple(word for at, token in enumerate(sentence) for word in respell(token, at == 0))] = weight
        return Vocabulary(frequency, corpus)

    @staticmethod
    def capped(written: Shares, listed: Shares) -> Shares:
        """No text's favourite word may be much commoner than the lists say."""
        return {word: min(share, 4 * listed.get(word, 0) + 1e-5) for word, share in written.items()}
