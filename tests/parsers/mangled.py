"""Checks that code does with `--mangle` and `--compress` what it did without, and that its source map leads back.

mangled.py BINARY HOME [LANGUAGE]...    run.sh fills HOME, then calls this
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import random_javascript
import random_lua
import random_shapes
from compare import (
    BINARY,
    HERE,
    HOME,
    MODULES,
    Meanings,
    Reader,
    corpus,
    files,
    has_changed,
    keep_valid,
    one_process,
    read_lua_files,
    report,
    write_inputs,
)

PROGRAMS = 3000
SMALLEST = ("--mangle", "--compress")
SPIRV_HEADER = 5  # words
OP_NAME = 5
THROWER = """\
// The emoji is two UTF-16 units.
function measure(width, height) {
  const label = "😀", size = { width, height };

  if (label > "😀" || size.width) throw new Error(label);
}
measure(1, 2);
"""


def run_javascript(paths: list[Path]) -> list[Meanings]:
    node: list[str | Path] = ["node", "--no-warnings", "--experimental-vm-modules"]
    return one_process([*node, HERE / "outputs.mjs", *random_javascript.NAMES], paths)


def run_lua(paths: list[Path]) -> list[Meanings]:
    results = [one_process([lua, HERE / "outputs.lua"], paths) for lua in ["lua5.1", "lua5.4", "luajit"]]
    return [[output for (output,) in outputs] for outputs in zip(*results, strict=True)]


def read_stripped_lua(paths: list[Path]) -> list[Meanings]:
    """luac lists names even when told to strip them, so this lists what it has stripped already."""
    with tempfile.TemporaryDirectory() as folder:
        chunks = [Path(folder, path.name) for path in paths]
        for path, chunk in zip(paths, chunks, strict=True):
            subprocess.run(["luac5.4", "-s", "-o", chunk, path], capture_output=True, check=False)
        return read_lua_files(chunks)


def without_names(module: bytes) -> list[int]:
    """SPIR-V's words, less the `OpName` instructions that a debug build of naga writes."""
    words = memoryview(module).cast("I")
    kept: list[int] = []
    start = SPIRV_HEADER
    while start < len(words):
        length, opcode = divmod(words[start], 1 << 16)
        if opcode != OP_NAME:
            kept += words[start : start + length]
        start += length
    return kept


def read_spirv(paths: list[Path]) -> list[Meanings]:
    def meaning(path: Path, out: Path) -> str:
        done = subprocess.run([HOME / "bin/naga", path, out], capture_output=True, check=False)
        return str(without_names(out.read_bytes())) if done.returncode == 0 else f"!{done.stderr!r}"

    with tempfile.TemporaryDirectory() as folder:
        return [[meaning(path, Path(folder, "module.spv"))] for path in paths]


def programs(program: Callable[[int], str]) -> Iterable[bytes]:
    return (program(seed).encode() for seed in range(PROGRAMS))


def minify(language: str, source: Path, target: Path, *flags: str) -> None:
    subprocess.run([BINARY, "run", language, *flags, source, "-o", target], check=False)


def keeps_meaning(
    title: str, language: str, texts: Iterable[bytes], read: Reader, flags: tuple[str, ...] = SMALLEST
) -> bool:
    """Whether every valid text means what it did once minified with `flags`, and whether those made most shorter."""
    folder, sources = write_inputs(language, texts)
    valid = keep_valid(sources, read)
    minify(language, folder / "in", folder / "plain", *set(flags).difference(SMALLEST))
    minify(language, folder / "in", folder / "out", *flags)
    targets = files(folder / "out", "*")
    shorter = [path for path in targets if path.stat().st_size < (folder / "plain" / path.name).stat().st_size]
    changed = []
    for target, after in zip(targets, read(targets), strict=True):
        source = folder / "in" / target.name
        if has_changed(valid[source], after):
            changed.append(source)
    changed.sort(key=lambda path: path.stat().st_size)
    refused = len(valid) - len(targets)
    counts = f"{len(valid)} valid, {len(shorter)} shorter, {len(changed)} changed, {refused} refused"
    report(f"{language} mangled {title}: {counts}", changed)
    passed = len(shorter) > len(valid) / 2 and not changed and not refused
    if passed:
        shutil.rmtree(folder)
    return passed


def compiler_gives_same_files() -> bool:
    """Whether TypeScript's compiler, mangled, makes of a part of RxJS what the original does."""
    original = MODULES / "typescript/lib/_tsc.js"

    def compile_with(compiler: Path, entry: Path, out: Path) -> dict[Path, bytes]:
        options = ["--declaration", "--sourceMap", "--strict", "--target", "es5", "--downlevelIteration"]
        libraries = ["--lib", "es2018,dom", "--skipLibCheck", "--typeRoots", str(out)]
        subprocess.run(["node", compiler, *options, *libraries, "--outDir", out, entry], check=True)
        return {path.relative_to(out): path.read_bytes() for path in files(out, "*")}

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        mangled = folder / "tsc.js"
        minify("javascript", original, mangled, *SMALLEST)
        for declarations in original.parent.glob("lib.*.d.ts"):
            shutil.copy(declarations, folder)
        # The compiler writes nothing for what it imports from `node_modules`.
        entry = shutil.copytree(MODULES / "rxjs/src", folder / "src") / "internal/ReplaySubject.ts"
        before = compile_with(original, entry, folder / "before")
        after = compile_with(mangled, entry, folder / "after")
    changed = [path for path in before | after if before.get(path) != after.get(path)]
    report(f"javascript mangled compiler: {len(before)} files, {len(changed)} changed", changed)
    return bool(before) and not changed


def maps_lead_back() -> bool:
    """Whether each identifier maps to its original, and Node.js reports an error at its original place."""
    with tempfile.TemporaryDirectory() as folder:
        thrower = Path(folder, "thrower.js")
        thrower.write_bytes(THROWER.encode())
        crlf = Path(folder, "crlf.js")
        crlf.write_bytes(THROWER.replace("\n", "\r\n").encode())
        sources = [thrower, crlf, MODULES / "lodash/lodash.js", MODULES / "vue/dist/vue.global.js"]
        wrong = []
        for source in sources:
            target = Path(folder, "out", source.name)
            minify("javascript", source, target, "--mangle", "--source-map")
            if subprocess.run(["node", HERE / "source_map.mjs", HOME, source, target], check=False).returncode:
                wrong.append(source)
        command: list[str | Path] = ["node", "--enable-source-maps", Path(folder, "out", thrower.name)]
        trace = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        traced = f"{thrower}:5:41" in trace and f"{thrower}:7:1" in trace
    report(f"javascript maps: {len(sources)} files, {len(wrong)} wrong, error {'' if traced else 'not '}traced", wrong)
    return traced and not wrong


def main() -> bool:
    lines = ("--compress", "--keep-lines")
    checks: dict[str, list[Callable[[], bool]]] = {
        "javascript": [
            partial(keeps_meaning, "programs", "javascript", programs(random_javascript.program), run_javascript),
            partial(keeps_meaning, "shapes", "javascript", programs(random_shapes.javascript), run_javascript),
            partial(keeps_meaning, "lines", "javascript", programs(random_shapes.javascript), run_javascript, lines),
            compiler_gives_same_files,
            maps_lead_back,
        ],
        "lua": [
            partial(keeps_meaning, "programs", "lua", programs(random_lua.program), run_lua),
            partial(keeps_meaning, "shapes", "lua", programs(random_shapes.lua), run_lua),
            partial(keeps_meaning, "files", "lua", corpus("lua"), read_stripped_lua),
        ],
        "wgsl": [partial(keeps_meaning, "files", "wgsl", corpus("wgsl"), read_spirv)],
    }
    with ThreadPoolExecutor(max_workers=2) as pool:
        running = [pool.submit(check) for language in sys.argv[3:] or checks for check in checks.get(language, [])]
    results = [check.result() for check in running]
    print(f"mangled: {sum(results)} passed, {len(results) - sum(results)} failed")
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
