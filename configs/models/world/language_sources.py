"""Where the languages' data comes from, and how each source's files are read.

LICENSE-LANGUAGES.md, beside the models, has their licences.
"""

import csv
import ctypes
import html
import io
import json
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import regex

# Repositories on GitHub, each with the commit that is read.
COMMITS = {
    "cambridgeltl/xcopa": "e2e9d7f105a758ee869cd13e0fe251ef93a29840",
    "COST-ELTeC/ELTeC-deu": "d1eed488bd579ee95151b1a291a0056a90c36fa4",
    "COST-ELTeC/ELTeC-fra": "83f0a43fdb967cd1db646027a1a237307e4924a1",
    "COST-ELTeC/ELTeC-ita": "100a4851ed1a1092f082c0ecd109f621c8f62ed4",
    "COST-ELTeC/ELTeC-por": "8886868916311001a8a8dd99aa6f18f6a2c68408",
    "COST-ELTeC/ELTeC-spa": "83e2a22d5ef66f96e59f47f7ef810358c4236322",
    "d0rj/RusLit": "4509680428729da225a73a22008133660f92bb7e",
    "dracor-org/gerdracor": "1a985284303b4338acb7a6deb51d4c81cc621d2e",
    "dracor-org/rusdracor": "b178c0401ffcf58b209104e90e38ff718f188fd8",
    "global-asp/asp-source": "99e022369a980bd52bce8c6f86d5f24e9a4ada9d",
    "global-asp/global-asp": "b0193c31edc62935cb8cc69549a1f416cbbab42f",
    "global-asp/pb-source": "9ea530dfb0011dd1cbaf42e6ffe74aa3ef5733ed",
    "global-asp/sbc-source": "0478aa7e13165235922ca824e5f9eff43ff25fe0",
    "google-deepmind/xquad": "7d30520c717524000f0d9d2f9c10a069acd9d285",
    "gunthercox/chatterbot-corpus": "a01efece26661309b870af0251d96f94ee09fb19",
    "Helsinki-NLP/XED": "76666d251f147cf518071bef4f8415dab6b96115",
    "hermitdave/FrequencyWords": "525f9b560de45753a5ea01069454e72e9aa541c6",
    "HLTCHKUST/Xpersona": "1da049a1bbf3b01548f98cc23ba75ef871416e50",
    "johngian/voice-web": "07718490feb2958fb3cee0b109da768f29e7746f",
    "kakaobrain/kor-nlu-datasets": "0df0fe7d496eb61b092e022e238c2230b29f1cbc",
    "KLUE-benchmark/KLUE": "3efd98708a40ff49251fddde35453f8fbb11f536",
    "LDNOOBW/List-of-Dirty-Naughty-Obscene-and-Otherwise-Bad-Words": "5faf2ba42d7b1c0977169ec3611df25a3c08eb13",
    "mainlp/xsid": "761d926c3f2e9f6bea13192d2f39cec1d04d9777",
    "MicrosoftTranslator/NTREX": "8561f6a622db9edad1217683e5c83daefd8bb2bf",
    "rime/rime-pinyin-simp": "0c6861ef7420ee780270ca6d993d18d4101049d0",
    "songys/Chatbot_data": "4cf20d13fc46f5037fd1c531cd566e2dd9f72974",
    "UBC-NLP/arastories": "dc20682ec0beea51462facf87d008f166a585d96",
    "UniversalDependencies/UD_Arabic-PUD": "be733f45d21f42d506c62930f806ed2182a5ee3d",
    "UniversalDependencies/UD_Greek-GUD": "e014415b034f6263ab634fafd1e9df8fef5d87aa",
    "UniversalDependencies/UD_Portuguese-Porttinari": "87a07e1fb761d6d0a6e2a4d82b11b308344dabb9",
    "UniversalDependencies/UD_Russian-Taiga": "3c64a056edcd5c6e2c29b3724d973729c354e016",
    "UniversalDependencies/UD_Turkish-BOUN": "f828b02872123a8dfb336584eab0767c4e55c5f9",
    "UniversalDependencies/UD_Turkish-FrameNet": "14ac9b71161bb2d278191f3e6e4085900fed4956",
    "UniversalDependencies/UD_Turkish-GB": "0ad40b37e55a65a9956480d945b43687aaec6a14",
    "UniversalDependencies/UD_Turkish-Kenet": "acefbad96d2771a24890e72634cdb8f191c70298",
    "UniversalDependencies/UD_Turkish-Penn": "f5a36318700c1d00e560cf5bd04aa9f841bba1a9",
    "UniversalDependencies/UD_Turkish-Tourism": "e410880799eeece4dbba4275628ec54ad84caaa2",
    "warnikchow/3i4k": "cfa90c15f808becafca2d8ef8649b8b71f6bbe71",
}

# Debian 12's packages. A spelling checker only accepts or rejects the words of other sources.
DEBIAN = {
    "hunspell-ar": "3.2-1.2",
    "hunspell-de-de": "20161207-11",
    "hunspell-el": "1:7.5.0-1",
    "hunspell-en-us": "1:2020.12.07-2",
    "hunspell-es": "1:7.5.0-1",
    "hunspell-fr-classical": "1:7.0-1",
    "hunspell-it": "1:7.5.0-1",
    "hunspell-pt-br": "1:7.5.0-1",
    "hunspell-ru": "1:7.5.0-1",
    "hunspell-tr": "1:7.5.0-1",
    "sunpinyin-data": "0.1.22+20170109-2",
    "sunpinyin-utils": "3.0.0~rc2+ds1-4+b1",
}
PYPI = {"pypinyin": "0.55.0", "wordfreq": "3.1.1"}

Reader = Callable[[str], Iterator[str]]


@dataclass(frozen=True)
class Text:
    """Files of running text. Each of their words counts `weight` times: more for talk, and less for news."""

    repository: str
    pattern: str
    reader: Reader
    weight: float


def output_of(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


@dataclass
class Sources:
    """A folder of clones and unpacked packages, which gets any that it lacks."""

    folder: Path

    def files(self, repository: str, pattern: str) -> Iterator[str]:
        clone = self.folder / repository.replace("/", "+")
        if not clone.exists():
            output_of("git", "clone", "--bare", f"https://github.com/{repository}", clone)
        commit = COMMITS[repository]
        paths = output_of("git", "-C", clone, "ls-tree", "-rz", "--name-only", commit).decode().split("\0")
        for path in paths:
            if any(fnmatch(path, choice) for choice in pattern.split()):
                yield output_of("git", "-C", clone, "show", f"{commit}:{path}").decode("utf-8-sig", "replace")

    def lines(self, text: Text) -> Iterator[str]:
        for content in self.files(text.repository, text.pattern):
            yield from text.reader(content)

    def package(self, name: str) -> Path:
        unpacked = self.folder / name
        if not unpacked.exists():
            wanted = f"{name}={DEBIAN[name]}" if name in DEBIAN else name
            subprocess.run(["apt-get", "download", wanted], cwd=self.folder, check=True)
            output_of("dpkg", "--extract", next(self.folder.glob(f"{name}_*.deb")), unpacked)
        return unpacked


class Hunspell:
    """The spelling checker of an unpacked package."""

    def __init__(self, package: Path) -> None:
        words = min(path for path in package.rglob("*.dic") if not path.is_symlink())
        self.library = ctypes.CDLL("libhunspell-1.7.so.0")
        self.library.Hunspell_create.restype = ctypes.c_void_p
        self.library.Hunspell_get_dic_encoding.restype = ctypes.c_char_p
        self.handle = ctypes.c_void_p(self.library.Hunspell_create(bytes(words.with_suffix(".aff")), bytes(words)))
        self.encoding: str = self.library.Hunspell_get_dic_encoding(self.handle).decode()

    def accepts(self, word: str) -> bool:
        return bool(self.library.Hunspell_spell(self.handle, word.encode(self.encoding, "replace")))


def plain(content: str) -> Iterator[str]:
    yield from content.splitlines()


def last_column(content: str) -> Iterator[str]:
    return (line.split("\t")[-1] for line in content.splitlines())


def sentence_pairs(content: str) -> Iterator[str]:
    return (field for line in content.splitlines()[1:] for field in line.split("\t")[-2:])


def columns(*names: str) -> Reader:
    return lambda content: (row[name] for row in csv.DictReader(io.StringIO(content)) for name in names)


def treebank(content: str) -> Iterator[str]:
    yield from regex.findall(r"(?m)^# text ?[=:] (.*)", content)


def conversations(content: str) -> Iterator[str]:
    yield from regex.findall(r"(?m)^[ -] - (.*)", content)


def json_strings(*keys: str) -> Reader:
    """Reads the strings that stand under those keys, at any depth."""

    def walk(value: object, is_wanted: bool) -> Iterator[str]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from walk(inner, key in keys)
        elif isinstance(value, list):
            for inner in value:
                yield from walk(inner, is_wanted)
        elif isinstance(value, str) and is_wanted:
            yield value

    return lambda content: walk(json.loads(content), False)


def plausible_alternatives(content: str) -> Iterator[str]:
    return (json.loads(line)[key] for line in content.splitlines() for key in ("premise", "choice1", "choice2"))


def story(content: str) -> Iterator[str]:
    """Each story names its own licence, and only those under plain CC BY are read."""
    if "* License: [CC-BY]" in content:
        yield from (line for line in content.splitlines() if not line.startswith(("*", "#")))


def paragraphs(markup: str) -> Iterator[str]:
    for paragraph in regex.findall(r"(?s)<p\b[^>]*>(.*?)</p>", markup):
        bare = regex.sub(r"(?s)<(stage|note)\b.*?</\1>|<[^>]*>", "", paragraph)
        yield " ".join(html.unescape(bare).split())


def play(content: str) -> Iterator[str]:
    return paragraphs(content.partition("<body")[2])


def spoken(content: str) -> Iterator[str]:
    """The short paragraphs of a novel that open with a dash or a quotation mark."""
    return (line for line in content.splitlines() if len(line) < 240 and regex.match(r'\s*[-–—―«»„“"]', line))


def novel(content: str) -> Iterator[str]:
    return spoken("\n".join(play(content)))
