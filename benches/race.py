"""Times textmill and each peer on the same input: whole processes, in turn, by median wall time.

race.py BINARY HOME [WORD]    compare.sh fills HOME, then calls this
"""

import gzip
import math
import os
import random
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import inputs

BINARY, HOME = sys.argv[1], Path(sys.argv[2])
ROOT = Path(__file__).resolve().parent.parent
CHART = ROOT / "docs/speed.svg"
READ = "require('fs').readFileSync(process.argv[1], 'utf8')"


def node(expression: str) -> list[str]:
    return ["node", "-e", f"(async () => console.log({expression}))()"]


def python(module: str, function: str) -> list[str]:
    source = "open(sys.argv[1], 'rb').read()"
    return ["python/bin/python", "-c", f"import {module}, sys; sys.stdout.buffer.write({module}.{function}({source}))"]


PEERS = {
    "simdjson, parsing": ["./simdjson", "--parse"],
    "simdjson, not parsing": ["./simdjson"],
    "tdewolff/minify": ["minify", "--json-keep-numbers"],
    "graphql-js": node(f"require('graphql').stripIgnoredCharacters({READ})"),
    "luamin": node(f"require('luamin').minify({READ})"),
    "oxc, renaming only": node(f"require('oxc-minify').minifySync('a.js', {READ}, {{compress: false}}).code"),
    "oxc, rewriting too": node(f"require('oxc-minify').minifySync('a.js', {READ}).code"),
    "terser, renaming only": node(f"require('terser').minify_sync({READ}, {{compress: false}}).code"),
    "rjsmin, not parsing": python("rjsmin", "jsmin"),
    "rcssmin, not parsing": python("rcssmin", "cssmin"),
    "esbuild, white space only": ["node_modules/.bin/esbuild", "--minify-whitespace", "--log-level=error"],
}


@dataclass
class Race:
    config: str
    path: Path
    peer: str
    is_from_npm: bool = False

    def title(self) -> str:
        return f"{self.config}{', from npm' if self.is_from_npm else ''} on {self.path.name}"

    def our_command(self) -> list[str]:
        name, *options = self.config.split()
        if not self.is_from_npm:
            return [BINARY, "run", name, *options, str(self.path)]
        package = f"(await import('{(ROOT / 'web/dist/node.js').as_uri()}'))"
        mangle = "true" if "--mangle" in options else "false"
        return [*node(f"(await {package}.load('{name}', {{mangle: {mangle}}})).run({READ})"), str(self.path)]

    def their_command(self) -> list[str]:
        return [*PEERS.get(self.peer, ["./special", self.config]), str(self.path)]

    def is_exact(self) -> bool:
        """Whether the peer must print just what we do. The others rewrite a little."""
        return self.peer == "C++" or self.config == "json"


@dataclass
class Times:
    ours: float
    theirs: float

    def ratio(self) -> float:
        return self.theirs / self.ours


@dataclass
class Result:
    race: Race
    times: Times
    on_one_core: Times
    our_output: bytes
    their_output: bytes

    def row(self) -> str:
        race = self.race
        cells = [
            f"`{race.config}`{', from npm' if race.is_from_npm else ''}",
            f"{race.path.name}, {race.path.stat().st_size / 1e6:.1f} MB",
            race.peer,
            f"{self.times.ours * 1e3:.0f} ms",
            marked(f"{self.times.ratio():.1f}x", is_a_loss=self.times.ratio() < 0.95),
            marked(f"{self.on_one_core.ratio():.1f}x", is_a_loss=self.on_one_core.ratio() < 0.95),
            excess(self.our_output, self.their_output),
            excess(gzip.compress(self.our_output), gzip.compress(self.their_output)),
        ]
        return f"| {' | '.join(cells)} |"


def marked(text: str, *, is_a_loss: bool) -> str:
    return f"**{text}**" if is_a_loss else text


def excess(ours: bytes, theirs: bytes) -> str:
    percent = round(100 * (len(ours) / len(theirs) - 1), 1)
    return marked(f"{percent:+}%", is_a_loss=percent > 0) if percent else "Same"


def saved(name: str, text: str) -> Path:
    (HOME / name).write_text(text)
    return HOME / name


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=HOME, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def measure(race: Race, cores: set[int]) -> Times:
    """Each process inherits the cores that it may use."""
    everywhere = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    our_times, their_times = [], []
    for _ in range(7 if seconds(race.their_command()) > 0.5 else 21):
        our_times.append(seconds(race.our_command()))
        their_times.append(seconds(race.their_command()))
    os.sched_setaffinity(0, everywhere)
    return Times(statistics.median(our_times), statistics.median(their_times))


def run(race: Race) -> Result:
    ours = subprocess.check_output(race.our_command(), cwd=HOME).strip()
    theirs = subprocess.check_output(race.their_command(), cwd=HOME).strip()
    if not (ours == theirs if race.is_exact() else 0.85 < len(ours) / len(theirs) < 1.2):
        sys.exit(f"{race.config} and {race.peer} disagree on {race.path}")
    cores = os.sched_getaffinity(0)
    return Result(race, measure(race, cores), measure(race, {min(cores)}), ours, theirs)


def chart(results: list[Result]) -> str:
    """Bars on a logarithmic scale, from a line at equal speed."""
    level, height = 520, 26 * len(results) + 44
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="860" height="{height}" font-family="sans-serif">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="20" font-size="14">Speed as a multiple of the peer\'s (log scale)</text>',
        f'<path d="M{level} 30V{height - 6}" stroke="black"/>',
    ]
    for row, result in enumerate(results):
        ratio, y = result.times.ratio(), 36 + 26 * row
        length, colour = round(150 * math.log10(ratio)), "#2a7ab0" if ratio >= 1 else "#c8553d"
        parts += [
            f'<text x="10" y="{y + 14}" font-size="13">{result.race.title()} beside {result.race.peer}</text>',
            f'<rect x="{level + min(length, 0)}" y="{y}" width="{abs(length)}" height="18" fill="{colour}"/>',
            f'<text x="{level + max(length, 0) + 6}" y="{y + 14}" font-size="13">{ratio:.1f}x</text>',
        ]
    return "\n".join([*parts, "</svg>", ""])


def races() -> list[Race]:
    rng = random.Random(1)
    schemas = HOME / "node_modules/@octokit/graphql-schema"
    schema = schemas / "schema.json"
    ten_schemas = saved("schemas.json", f"[{','.join([schema.read_text()] * 10)}]")
    nmap = saved("nmap.lua", inputs.lua_input(HOME))
    bulma = HOME / "node_modules/bulma/css/bulma.css"
    ten_bulmas = saved("bulmas.css", bulma.read_text().replace('@charset "UTF-8";', "") * 10)
    page = next(HOME.glob("manual/usr/share/doc/*/html/contents.html"))
    typescript = HOME / "node_modules/typescript/lib/typescript.js"
    return [
        Race("t9-static", saved("static.txt", inputs.static_input(rng)), "C++"),
        Race("t9-adaptive", saved("adaptive.txt", inputs.adaptive_input(rng)), "C++"),
        Race("jedi-script", saved("jedi.txt", inputs.jedi_input(rng)), "C++"),
        Race("json", schema, "tdewolff/minify"),
        Race("json", schema, "simdjson, parsing"),
        Race("json", ten_schemas, "simdjson, parsing"),
        Race("json", ten_schemas, "simdjson, not parsing"),
        Race("graphql", schemas / "schema.graphql", "graphql-js"),
        Race("lua --mangle", nmap, "luamin"),
        Race("css", bulma, "tdewolff/minify"),
        Race("css", ten_bulmas, "tdewolff/minify"),
        Race("css", ten_bulmas, "rcssmin, not parsing"),
        Race("html", page, "tdewolff/minify"),
        Race("javascript", typescript, "rjsmin, not parsing"),
        Race("javascript", typescript, "esbuild, white space only"),
        Race("javascript --mangle", typescript, "oxc, renaming only"),
        Race("javascript --mangle --compress", typescript, "oxc, rewriting too"),
        Race("javascript --mangle", typescript, "oxc, renaming only", is_from_npm=True),
        Race("javascript --mangle", typescript, "terser, renaming only", is_from_npm=True),
    ]


def main(word: str = "") -> None:
    results = [run(race) for race in races() if word in race.config + race.peer]
    print("| Config | Input | Peer | Our time | Our speed | On one core | Our size | Gzipped |")
    print("| --- | --- | --- | --: | --: | --: | --: | --: |")
    for result in results:
        print(result.row())
    if not word:
        CHART.write_text(chart(results))


if __name__ == "__main__":
    main(*sys.argv[3:])
