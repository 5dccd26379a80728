"""Each language's budget, habits and texts."""

from dataclasses import dataclass, field

import language_sources as read
from language_sources import Text


@dataclass
class Language:
    name: str
    code: str
    words: int = 55_000
    ngrams: int = 45_000
    # How many of the words are inflections that no source has, but that the checker accepts.
    guesses: int = 0
    # The list of hermitdave/FrequencyWords, and its share of a word's frequency beside wordfreq's.
    subtitles: str = ""
    subtitles_share: float = 0.7
    # The Debian package of its spelling checker. With none, the sources must agree on a word.
    checker: str = ""
    # Patterns for a letter, a word that is joined to the next, and a word that is joined to the last.
    letter: str = r"[\p{L}\p{M}]"
    elision: str = ""
    clitic: str = ""
    # Patterns for the faults of its sources, each with its replacement.
    repairs: dict[str, str] = field(default_factory=dict)
    texts: list[Text] = field(default_factory=list)


def films(*codes: str) -> Text:
    paths = (f"subtitle-retrieval/students/pairs-{code}.txt" for code in codes)
    return Text("Helsinki-NLP/XED", " ".join(paths), read.last_column, 1.5)


def news(*codes: str) -> Text:
    paths = (f"NTREX-128/newstest2019-ref.{code}.txt" for code in codes)
    return Text("MicrosoftTranslator/NTREX", " ".join(paths), read.plain, 0.5)


def articles(code: str) -> Text:
    return Text("google-deepmind/xquad", f"xquad.{code}.json", read.json_strings("context", "question"), 0.4)


def stories(code: str, repository: str = "sbc-source") -> Text:
    return Text(f"global-asp/{repository}", f"{code}/*.md", read.story, 1.5)


def chat(name: str) -> Text:
    return Text("gunthercox/chatterbot-corpus", f"chatterbot_corpus/data/{name}/*.yml", read.conversations, 1)


def personas(code: str, weight: float = 1.5) -> Text:
    reader = read.json_strings("persona", "dialogue")
    return Text("HLTCHKUST/Xpersona", f"dataset/{code}_*_human_annotated.json", reader, weight)


def causes(code: str) -> Text:
    return Text("cambridgeltl/xcopa", f"data/{code}/*.jsonl", read.plausible_alternatives, 1.5)


def requests(code: str) -> Text:
    return Text("mainlp/xsid", f"data/xSID-0.6/{code}.test.conll data/xSID-0.6/{code}.valid.conll", read.treebank, 0.7)


def voice(*names: str, weight: float = 1.5) -> Text:
    return Text("johngian/voice-web", " ".join(f"server/data/{name}.txt" for name in names), read.plain, weight)


def novels(code: str, weight: float = 0.5, names: str = "*") -> Text:
    return Text(f"COST-ELTeC/ELTeC-{code}", f"level1/{names}.xml", read.novel, weight)


def plays(repository: str, authors: str) -> Text:
    return Text(f"dracor-org/{repository}", " ".join(f"tei/{name}-*.xml" for name in authors.split()), read.play, 0.6)


def treebank(name: str, parts: str = "dev test", weight: float = 1) -> Text:
    paths = (f"*-ud-{part}.conllu" for part in parts.split())
    return Text(f"UniversalDependencies/UD_{name}", " ".join(paths), read.treebank, weight)


# fmt: off
LANGUAGES = [
    Language(
        "spanish", "es", 58_000, 35_000, checker="hunspell-es", letter="[a-záéíóúüñ]",
        texts=[
            films("es"), novels("spa"), voice("es/sentence-collector", weight=1), stories("es"), chat("spanish"),
            articles("es"), news("spa", "spa-MX"),
        ],
    ),
    Language(
        "french", "fr", 48_000, 40_000, checker="hunspell-fr-classical", letter="[a-zàâçéèêëîïôùûüÿœæ]",
        elision="(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu)'",
        clitic="-(?:t-)?(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|y|en|là|ci|mêmes?)",
        texts=[films("fr"), novels("fra"), personas("Fr"), stories("fr", "asp-source"), chat("french"), news("fra")],
    ),
    Language(
        "german", "de", 58_000, 35_000, checker="hunspell-de-de", letter="[a-zäöüßé]", clitic="'s",
        texts=[
            films("de"), novels("deu", 0.4, "DEU0[!24]?"),
            plays("gerdracor", "schnitzler wedekind sudermann hofmannsthal rilke"),
            voice("de/sentence-collector", "de/jf99", "de/est31"), stories("de"), chat("german"), requests("de"),
            articles("de"), news("deu"),
        ],
    ),
    Language(
        "italian", "it", 54_000, 35_000, checker="hunspell-it", letter="[a-zàèéìòù]",
        elision="(?:[cdlmnstv]|un|(?:a|da|de|ne|su|que|be)ll|quest|cos|dov|com|anch|dev|gliel|qualcos|quand|quant"
        "|nient|senz|tutt|mezz|nessun|qualcun|sant|vent|trent|po)'",
        repairs={r"(?<=[aiu]|[^Pp]o)'(?!\w)": "\u0300", r"(?<=[Ee])'(?!\w)": "\u0300"},
        texts=[
            films("it"), novels("ita"), voice("it/frasi", "it/sentence-collector"), personas("It"), stories("it"),
            causes("it"), chat("italian"), requests("it"), news("ita"),
        ],
    ),
    Language(
        "portuguese", "pt", 52_000, 32_000, subtitles="pt_br_50k pt_50k", checker="hunspell-pt-br",
        letter="[a-záàâãçéêíóôõú]", clitic="-(?:me|te|se|lhes?|[ln]?[oa]s?|vos)",
        texts=[
            films("pt_br", "pt"), novels("por", 0.3), voice("pt/sentence-collector"), treebank("Portuguese-Porttinari"),
            stories("pt", "asp-source"), chat("portuguese"), news("por", "por-BR"),
        ],
    ),
    Language(
        "russian", "ru", 80_000, 35_000, checker="hunspell-ru", letter="[а-яё]", clitic="-(?:то|нибудь|либо|ка|таки)",
        texts=[
            plays("rusdracor", "chekhov ostrovsky gorky andreyev turgenev tolstoy naydyonov artsybashev"),
            Text("d0rj/RusLit", "prose/*.txt", read.spoken, 0.5), treebank("Russian-Taiga"),
            voice("ru/highsource-de-ru-translations", "ru/bakwc1"), voice("ru/sentence-collector", weight=0.2),
            films("ru"), stories("ru"), chat("russian"), articles("ru"), news("rus"),
        ],
    ),
    Language(
        "turkish", "tr", 115_000, 20_000, guesses=42_000, checker="hunspell-tr", letter="[a-zçğıöşüâîû]",
        clitic="'(?:[yn]?[aeıiuü]|n?[ıiuü]n|n?[dt][ae](?:n|ki)?|y?l[ae]|y?[dt][ıiuü]r?|l[ıiuü]|s[ıiuü]|l[ae]r[ıi]?)",
        repairs={"ý": "ı", "þ": "ş", "ð": "ğ", "Ý": "İ", "Þ": "Ş"},
        texts=[
            treebank("Turkish-Kenet"), treebank("Turkish-BOUN"), treebank("Turkish-GB", "test", 1.5),
            treebank("Turkish-FrameNet", "train dev test", 1.5), treebank("Turkish-Penn", weight=0.4),
            treebank("Turkish-Tourism", weight=0.3), voice("tr/setimes", weight=0.7), stories("tr"), causes("tr"),
            films("tr"), chat("turkish"), requests("tr"), articles("tr"), news("tur"),
        ],
    ),
    Language(
        "greek", "el", 54_000, 22_000, checker="hunspell-el", letter="[α-ωάέήίόύώϊϋΐΰ]",
        elision="(?:[σμτνθ]|απ|γι|κατ|παρ|εξ|μετ)'",
        repairs={r"(?<=\p{Greek})o|o(?=\p{Greek})": "ο", "\u00b5": "μ"},
        texts=[
            voice("el/sentence-collector"), treebank("Greek-GUD", "train test", 1.5), stories("el", "global-asp"),
            films("el"), articles("el"), news("ell"),
        ],
    ),
    Language(
        "arabic", "ar", 60_000, 50_000, subtitles_share=0.6, checker="hunspell-ar", letter="[ء-غف-ي\u064b-\u0652]",
        texts=[
            Text("UBC-NLP/arastories", "data/Formatted-MSA-*.csv", read.columns("Story"), 0.5), films("ar"),
            stories("ar"), treebank("Arabic-PUD", "test", 0.5), requests("ar"), articles("ar"), news("arb"),
        ],
    ),
    Language(
        "hindi", "hi", 16_000, 35_000, subtitles="hi_full", subtitles_share=0.5, letter="[\u0901-\u094d]",
        texts=[stories("hi", "pb-source"), stories("hi"), chat("hindi"), articles("hi"), news("hin")],
    ),
    # wordfreq has Korean's morphemes, not its words.
    Language(
        "korean", "ko", 72_000, 28_000, subtitles_share=1, letter="[가-힣]",
        texts=[
            Text("songys/Chatbot_data", "ChatbotData.csv", read.columns("Q", "A"), 1),
            Text("warnikchow/3i4k", "data/fci.txt", read.last_column, 0.5),
            Text("kakaobrain/kor-nlu-datasets", "KorSTS/*.tsv", read.sentence_pairs, 0.5),
            Text("KLUE-benchmark/KLUE", "*/klue-nli-*_dev.json", read.json_strings("premise", "hypothesis"), 0.5),
            personas("Ko", 0.7), voice("ko/sentence-collector"), stories("ko"), chat("korean"), news("kor"),
        ],
    ),
    Language(
        "pinyin", "zh", 27_500, 45_000, subtitles="zh_cn_50k", letter=r"\p{Han}",
        texts=[
            films("zh_cn", "ze_zh"), personas("Zh"), voice("zh-CN/cn"), stories("zh"), causes("zh"), chat("chinese"),
            requests("zh"),
        ],
    ),
]
# fmt: on


def find_language(wanted: str) -> Language:
    """A bundled language by its name or code, or else any other that the word lists have."""
    for language in LANGUAGES:
        if wanted in (language.name, language.code):
            return language
    return Language(wanted, wanted, texts=[films(wanted), stories(wanted), stories(wanted, "global-asp")])
