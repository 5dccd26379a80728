"""The races' inputs that are made, not downloaded."""

import random
import string
import subprocess
from pathlib import Path

KEYS = str.maketrans(string.ascii_lowercase, "22233344455566677778889999")


def words(rng: random.Random, count: int, longest: int) -> list[str]:
    found: set[str] = set()
    while len(found) < count:
        found.add("".join(rng.choices(string.ascii_lowercase, k=rng.randint(1, longest))))
    return sorted(found)


def static_input(rng: random.Random) -> str:
    listed = words(rng, 500_000, 12)
    presses = "1".join(word.translate(KEYS) for word in rng.choices(listed, k=60_000))
    return "\n".join([str(len(listed)), *map(str.upper, listed), str(len(presses)), " ".join(presses), ""])


def adaptive_input(rng: random.Random) -> str:
    listed = words(rng, 50_000, 20)
    endings = [" ", " ", "* ", "1 ", "1** "]
    presses = "".join(word.translate(KEYS) + rng.choice(endings) for word in rng.choices(listed, k=7_500))
    return "\n".join([str(len(listed)), *(f"{word} {rng.randint(1, 1000)}" for word in listed), presses, ""])


def jedi_input(rng: random.Random) -> str:
    reserved = ["if", "else", "var", "return", "(", ")", "{", "}", ";", "=", "==", "+", "++", "<", "<<", "<<=", "-"]
    kinds = [reserved, reserved, reserved, words(rng, 600, 10), ["0", "1", "42"]]
    tokens = (" ".join(rng.choice(rng.choice(kinds)) for _ in range(rng.randint(0, 24))) for _ in range(4_000))
    lines = ["  " + line + rng.choice(["", "", "", "  # a note"]) for line in tokens] * 100
    return "\n".join([str(len(reserved)), " ".join(reserved), str(len(lines)), *lines, ""])


def lua_input(home: Path) -> str:
    """Nmap's libraries and scripts as one file, less those that a Lua 5.1 peer can't read."""
    paths = sorted(path for pattern in ("*.lua", "*.nse") for path in (home / "nmap").rglob(pattern))
    valid = (path for path in paths if subprocess.call(["luac5.1", "-p", path], stderr=subprocess.DEVNULL) == 0)
    texts = (path.read_text(errors="replace") for path in valid)
    return "".join(f"f = function(...)\n{text}\nend\n" for text in texts if not text.startswith("#"))
