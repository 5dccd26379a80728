"""Minifies public code, and every pair of some sample tokens, and compares what real parsers make of them.
Then cuts that code short at random places, and expects a refusal wherever they find a syntax error.

compare.py BINARY HOME [LANGUAGE]...    run.sh fills HOME, then calls this
"""

import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

HERE = Path(__file__).parent
BINARY, HOME = sys.argv[1], Path(sys.argv[2])
MODULES = HOME / "node_modules"
STYLES = HOME / "styles"
CUTS = 1000
LARGEST_CUT = 20_000  # bytes

# What a file means to each of a language's readers. A reader that rejects it gives `!` and its complaint.
Meanings = list[str]
Reader = Callable[[list[Path]], list[Meanings]]

# Complaints about what a name refers to, which no syntax can know.
SEMANTIC = {
    "lua": "no visible label",
    "javascript": "Export '.*' is not defined",
    "wgsl": "no definition in scope",
}


def accepts(meaning: str) -> bool:
    return not meaning.startswith("!")


def one_process(command: list[str | Path], paths: list[Path]) -> list[Meanings]:
    names = "".join(f"{path}\n" for path in paths)
    done = subprocess.run(command, input=names, stdout=subprocess.PIPE, text=True, check=True)
    return [line.split("\t") for line in done.stdout.splitlines()]


def read_json(paths: list[Path]) -> list[Meanings]:
    def meaning(path: Path) -> str:
        try:
            exact = str.encode
            return repr(json.loads(path.read_bytes(), parse_int=exact, parse_float=exact, object_pairs_hook=tuple))
        except ValueError as error:
            return f"!{error}"

    return [[meaning(path)] for path in paths]


def read_lua_files(paths: list[Path]) -> list[Meanings]:
    """The listing of each file's bytecode, less addresses and line numbers."""
    noise = re.compile(r"0x[0-9a-f]{10,}|^(main|function) <.*>|\t\[[-\d]+\]", re.MULTILINE)

    def meaning(path: Path) -> str:
        command: list[str | Path] = ["luac5.4", "-s", "-l", "-l", "-p", path]
        done = subprocess.run(command, capture_output=True, encoding="latin-1", check=False)
        return noise.sub("", done.stdout) if done.returncode == 0 else f"!{done.stderr}"

    return [[meaning(path)] for path in paths]


def read_lua_lines(paths: list[Path]) -> list[Meanings]:
    versions = ["lua5.1", "lua5.2", "lua5.3", "lua5.4", "luajit"]
    results = [one_process([lua, HERE / "bytecode.lua"], paths) for lua in versions]
    readings = [[meaning for (meaning,) in meanings] for meanings in zip(*results, strict=True)]
    # `1LL` and `2i` are LuaJIT's numbers to us. Lua 5.2 and 5.3 would end a statement in the middle of them.
    for path, meanings in zip(paths, readings, strict=True):
        if re.search(rb"\d(LL|i)", path.read_bytes()):
            meanings[1:3] = ["!", "!"]
    return readings


def read_wgsl(paths: list[Path]) -> list[Meanings]:
    """naga's module, less its spans. It is not validated, so any shader that parses counts."""

    def meaning(path: Path, out: Path) -> str:
        done = subprocess.run([HOME / "bin/naga", "--validate", "0", path, out], capture_output=True, check=False)
        return re.sub(r"(start|end): \d+", "", out.read_text()) if done.returncode == 0 else f"!{done.stderr!r}"

    with tempfile.TemporaryDirectory() as folder:
        return [[meaning(path, Path(folder, "module.txt"))] for path in paths]


def files(folder: Path, *patterns: str) -> list[Path]:
    found = (path for pattern in patterns for path in folder.rglob(pattern))
    return sorted(path for path in found if path.is_file())


def is_utf8(path: Path) -> bool:
    return path.read_bytes().decode(errors="ignore").encode() == path.read_bytes()


def corpus(language: str) -> Iterator[bytes]:
    if language == "wgsl":
        shaders = files(HOME / "shaders", "*.wgsl")
        # iced joins a shader from parts: `quad.wgsl` and `vertex.wgsl` go before `quad/solid.wgsl`.
        for path in shaders:
            parts = [path.parent.with_suffix(".wgsl"), path.parent.with_name("vertex.wgsl")]
            yield b"\n".join(part.read_bytes() for part in [*parts, path] if part.exists())
        return
    if language == "lua":
        yield from (path.read_bytes() for path in files(HOME / "nmap", "*.lua", "*.nse"))
        return
    if language == "css":
        # Pico has each of its sheets in twenty colours.
        colours = set(files(STYLES, "pico.*.css"))
        yield from (path.read_bytes() for path in files(STYLES, "*.css") if path not in colours)
        return
    patterns = {"json": ["*.json"], "graphql": ["*.graphql"], "javascript": ["*.js", "*.mjs", "*.cjs"]}
    paths = files(MODULES, *patterns[language])
    # The parser tests' invalid programs are not ours to accept, where acorn happens to.
    wanted = (path for path in paths if is_utf8(path) and not {"fail", "early"} & set(path.parts))
    yield from (path.read_bytes() for path in wanted)


def pairs(language: str) -> Iterator[bytes]:
    samples = tomllib.loads((HERE / "pairs.toml").read_text())[language]
    for frame, a, gap, b in itertools.product(*(samples[key] for key in ("frames", "tokens", "gaps", "tokens"))):
        text = frame.replace(samples.get("place", "@"), a + gap + b)
        if not re.search(samples.get("except", "(?!)"), text):
            yield text.encode(samples.get("encoding", "utf-8"))


def cuts(texts: list[bytes]) -> Iterator[bytes]:
    dice = random.Random(1)
    for text in dice.choices([text for text in texts if text], k=CUTS):
        yield text[: dice.randrange(min(len(text), LARGEST_CUT))]


def write_inputs(language: str, texts: Iterable[bytes]) -> tuple[Path, list[Path]]:
    """A new folder, and a file in its `in` for each distinct text."""
    folder = Path(tempfile.mkdtemp(prefix="textmill-"))
    (folder / "in").mkdir()
    sources = []
    for number, text in enumerate(dict.fromkeys(texts)):
        sources.append(folder / "in" / f"{number}.{'js' if language == 'javascript' else language}")
        sources[-1].write_bytes(text)
    return folder, sources


def keep_valid(sources: list[Path], read: Reader) -> dict[Path, Meanings]:
    """What each source means, if a real parser accepts it. The others are deleted."""
    readings = zip(sources, read(sources), strict=True)
    valid = {path: meanings for path, meanings in readings if any(map(accepts, meanings))}
    for path in set(sources) - valid.keys():
        path.unlink()
    return valid


def has_changed(before: Meanings, after: Meanings) -> bool:
    return any(accepts(old) and old != new for old, new in zip(before, after, strict=True))


def keeps_meaning(title: str, language: str, texts: Iterable[bytes], read: Reader) -> bool:
    """Whether every text that a real parser accepts is minified, and means to it what it did."""
    folder, sources = write_inputs(language, texts)
    valid = keep_valid(sources, read)
    subprocess.run([BINARY, "run", language, folder / "in", "-o", folder / "out"], check=False)
    written = [path for path in valid if (folder / "out" / path.name).exists()]
    changed = []
    for path, after in zip(written, read([folder / "out" / path.name for path in written]), strict=True):
        if has_changed(valid[path], after):
            changed.append(path)
    refused = len(valid) - len(written)
    report(f"{language} {title}: {len(valid)} valid, {len(changed)} changed, {refused} refused", changed)
    passed = bool(written) and not changed and not refused
    if passed:
        shutil.rmtree(folder)
    return passed


def refuses_cuts(language: str, texts: list[bytes], read: Reader) -> bool:
    """Whether every cut text in which a real parser finds a syntax error is refused, unless no token is left."""
    folder, sources = write_inputs(language, cuts(texts))
    readings = zip(sources, read(sources), strict=True)
    rejected = {path: " ".join(meanings) for path, meanings in readings if not any(map(accepts, meanings))}
    command = [BINARY, "run", language, "--set", "keep_comments="]
    subprocess.run([*command, folder / "in", "-o", folder / "out"], stderr=subprocess.DEVNULL, check=False)
    taken = [path for path in rejected if (folder / "out" / path.name).exists()]
    empty = [path for path in taken if not (folder / "out" / path.name).read_bytes().strip()]
    semantic = [path for path in taken if language in SEMANTIC and re.search(SEMANTIC[language], rejected[path])]
    missed = [path for path in taken if path not in empty + semantic]
    counts = f"{len(rejected) - len(taken)} refused, {len(empty)} with no token, {len(semantic)} not for syntax"
    report(f"{language} cuts: {len(rejected)} rejected, {counts}, {len(missed)} missed", missed)
    # A binary that fails on everything makes no `out`.
    passed = len(taken) < len(rejected) and (folder / "out").exists() and not missed
    if passed:
        shutil.rmtree(folder)
    return passed


def report(summary: str, faults: list[Path]) -> None:
    print(" ".join([summary, *map(str, faults[:10])]) + "\n", end="", flush=True)


def main() -> bool:
    def node(language: str, home: Path = HOME) -> Reader:
        return partial(one_process, ["node", HERE / "tree.mjs", language, home])

    # Each language's reader of whole files, and of pairs. The slowest starts first.
    readers: dict[str, tuple[Reader, Reader]] = {
        "javascript": (node("javascript"), node("javascript")),
        "json": (read_json, read_json),
        "graphql": (node("graphql"), node("graphql")),
        "lua": (read_lua_files, read_lua_lines),
        "wgsl": (read_wgsl, read_wgsl),
        "css": (node("css", STYLES), node("css", STYLES)),
    }
    with ThreadPoolExecutor(max_workers=2) as pool:
        checks = []
        for language in sys.argv[3:] or readers:
            read_files, read_pairs = readers[language]
            texts = list(corpus(language))
            checks.append(pool.submit(keeps_meaning, "files", language, texts, read_files))
            checks.append(pool.submit(keeps_meaning, "pairs", language, pairs(language), read_pairs))
            checks.append(pool.submit(refuses_cuts, language, texts, read_files))
    results = [check.result() for check in checks]
    print(f"parsers: {sum(results)} passed, {len(results) - sum(results)} failed")
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
