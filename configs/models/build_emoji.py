#!/usr/bin/env python3
"""Prints a language's emoji by the words that name them. Needs Debian's unicode-cldr-core and unicode-data.

    build_emoji.py LOCALE    such as en
"""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

UNICODE = Path("/usr/share/unicode")
EMOJI_FOR_A_WORD = 3
AS_EMOJI = "\ufe0f"
WORD = re.compile(r"[^\s\d.,:;!?()\"“”„«»‘&/#*+]{2,}")


@dataclass
class Emoji:
    text: str
    # The release of Unicode Emoji that brought it. Older ones are better known, and more devices have them.
    version: float
    name: str = ""
    keywords: tuple[str, ...] = ()


def read_emoji(locale: str) -> list[Emoji]:
    """The emoji that CLDR names in this locale, in Unicode's order."""
    listing = (UNICODE / "emoji/emoji-test.txt").read_text(encoding="utf-8")
    rows = re.findall(r"; fully-qualified +# (\S+) E(\S+)", listing)
    by_text = {text.replace(AS_EMOJI, ""): Emoji(text, float(version)) for text, version in rows}
    for note in ElementTree.parse(UNICODE / f"cldr/common/annotations/{locale}.xml").iter("annotation"):
        emoji = by_text.get(note.attrib["cp"])
        text = (note.text or "").replace("’", "'")
        if emoji and note.get("type") == "tts":
            emoji.name = text
        elif emoji:
            emoji.keywords = tuple(text.split(" | "))
    return [emoji for emoji in by_text.values() if emoji.name]


def unlikeliness(emoji: Emoji, word: str) -> tuple[float, ...]:
    """First comes the emoji that is called `heart`, then those such as `red heart`, and then the others."""
    name = emoji.name.split()
    if name == [word]:
        return (0,)
    if len(name) == 2 and word in name:
        return (1, name[0] == word, emoji.version, len(emoji.name))
    return (2,)


def emoji_list(locale: str) -> str:
    by_word: defaultdict[str, list[Emoji]] = defaultdict(list)
    for emoji in read_emoji(locale):
        for word in {emoji.name, *emoji.keywords}:
            if WORD.fullmatch(word):
                by_word[word].append(emoji)
    lines = []
    for word in sorted(by_word):
        ranked = sorted(by_word[word], key=lambda emoji: unlikeliness(emoji, word))
        lines.append(" ".join([word, *(emoji.text for emoji in ranked[:EMOJI_FOR_A_WORD])]) + "\n")
    return "".join(lines)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.stdout.buffer.write(emoji_list(sys.argv[1]).encode())
