"""Random JavaScript and Lua made of the shapes that rewrites touch, in the places where they could go wrong.

outputs.mjs and outputs.lua run them.
"""

import re

from random_writer import RandomWriter

DEPTH = 3
NAMES = ["a", "first", "second", "third", "fourth"]
NUMBERS = [
    "0", "0.0", "1.0", "1.", "10.0", "0.50", ".50", "1.250", "1000", "25000000", "1000.0", "0.00025", "0.0001",
    "1.0e3", "1e0", "0x1000", "100000000000000000000000", "0.000001234567", "12.340",
]  # fmt: skip
KEYS = ["'a'", '"b"', "'__proto__'", "'get'", "'1'", "'01'", "'1e3'", "'a-b'", "'if'", "'constructor'", "''", "1000"]


class JavaScript(RandomWriter):
    def __init__(self, seed: int) -> None:
        super().__init__(seed, NAMES)
        self.shadows_undefined = self.chance(0.1)

    def gap(self) -> str:
        return self.pick(" ", " ", " ", " ", "\n", " /* plain */ ", " /*! kept */ ", " //! kept\n")

    def literal(self) -> str:
        return self.pick("true", "false", "undefined", "1000n", "1_000", "010", "09.50", "'text'", self.pick(*NUMBERS))

    def operand(self, depth: int) -> str:
        if depth <= 0:
            return self.pick(self.literal(), self.name())
        inner = self.expression(depth - 1)
        key = self.pick(*KEYS)
        comma = self.pick("", ",")
        return self.pick(
            f"({self.gap()}{inner}{self.gap()})",
            f"(({inner}))",
            f"({inner}, {self.literal()})",
            f"[{self.pick('', ',')}{inner}{self.pick('', ',', ',,')}]",
            f"({{{key}: {inner}{comma}}})",
            f"({{{key}: {inner}}}){self.pick('', '?.')}[{key}]",
            f"{self.operand(depth - 1)} {self.pick('.length', '?.a', '.valueOf()', '[' + key + ']', '`a`')}",
            f"key({inner}{comma})",
            f"new Box({self.pick('', '', inner)}){self.pick('', '', '.a', '[0]', '()', '?.a')}",
            f"new {self.pick('true', 'undefined', 'new Box()()', 'box.Box()', '(Box)()')}",
            f"(({self.name()}{comma}) => {self.pick(inner, '(' + inner + ')', '({a: 1})')})(2)",
            f"(async ({self.name()}) => 1).length",
            f"new class {{ #long = {inner}; #other; {key}\n a() {{}} b = [this.#long, #other in this] }}().b",
            f"(() => {{ return {self.pick('(', '(' + self.gap())}{inner}) }})()",
        )

    def expression(self, depth: int) -> str:
        left = self.operand(depth)
        right = self.operand(depth - 1)
        return self.pick(
            left,
            left,
            f"{left} {self.pick('+', '-', '**', '===', '!==', '||', '??', '<', 'in', '*')} {right}",
            f"{self.pick('typeof', '-', '!', 'void')} {left}",
            f"{left} ? {right} : {self.operand(depth - 1)}",
            f"{self.name()} = {left}",
            f"[{self.pick('undefined', '(a)')}] = [{left}]",
        )

    def body(self, depth: int) -> str:
        statements = [self.statement(depth - 1) for _ in range(self.dice.choice([1, 1, 1, 2]))]
        if self.chance(0.25):
            return statements[0]
        text = " ".join(statements)
        return f"{{{self.gap()}{text.removesuffix(self.pick('', ';'))}{self.gap()}}}"

    def statement(self, depth: int) -> str:
        end = self.pick(";", ";", "\n", ";\n")
        value = self.expression(self.dice.randint(0, 2))
        test = self.pick("0", "1")
        if depth <= 0:
            keyword = self.pick("var", "var", "let", "const")
            fresh = f"{keyword} v{self.number()} = {value}{end}"
            return self.pick(f"log({value}){end}", f"log({self.number()}){end}", fresh, f"var a = {value}{end}", ";")
        label = f"label{self.number()}"
        shape = self.pick(
            f"if ({test}) BODY",
            f"if ({test}) BODY else BODY",
            f"if (({test})) BODY else BODY",
            f"while (again({self.number()})) BODY",
            f"do BODY while (0){self.pick(end, ' ')}",
            f"for (var i = {self.pick('0', '(0 in [])')}; again({self.number()});) BODY",
            f"{label}: {{ if ({test}) {{ break {label} }} STATEMENT }}",
            f"switch (1) {{ case ({test}): STATEMENT case 2, 'a': STATEMENT }}",
            "try { STATEMENT } catch (thrown) { log(thrown) }",
            f"{self.statement(0)} {self.statement(0)}",
        )
        # Only the chosen shape is filled in: filling in all of them would take time in a high power of the depth.
        return re.sub("BODY|STATEMENT", lambda hole: self.fill(hole[0], depth), shape)

    def fill(self, hole: str, depth: int) -> str:
        return self.body(depth) if hole == "BODY" else self.statement(depth - 1)

    def program(self) -> str:
        shadow = "undefined" if self.shadows_undefined else "unused"
        guarded = (f"try {{ {self.statement(DEPTH)} }} catch (thrown) {{ log(thrown) }}" for _ in range(4))
        opening = "function Box(a) { this.a = a; this[0] = arguments.length }\nvar box = {Box}"
        # A function's text and name change, so none is shown.
        hiding = "Box.toString = () => 'Box'"
        return "\n".join([f"(function ({shadow}, a, first, second) {{", opening, hiding, *guarded, "})(7)"])


class Lua(RandomWriter):
    def __init__(self, seed: int) -> None:
        super().__init__(seed, NAMES)

    def expression(self, depth: int) -> str:
        if depth <= 0:
            return self.pick(*NUMBERS)
        left = self.expression(depth - 1)
        right = self.expression(depth - 1)
        return self.pick(
            left,
            f"{left} {self.pick('+', '-', '*', '^', '/')} {right}",
            f"#({left} .. '')",
            f"#tostring({left})",
            f"#string.rep('ab', 2) + #string.upper({self.pick('', chr(10))}'ab')",
            f"#('a'):rep(2):gsub('a', 'bc') + #type('a'):upper() * {left}",
        )

    def program(self) -> str:
        lines = []
        for _ in range(6):
            value = self.expression(self.dice.randint(0, DEPTH))
            lines.append(self.pick(f"log(tostring({value}))", f"if 1.0 then local a = {value} log(a .. '') end"))
        return "\n".join(lines)


def javascript(seed: int) -> str:
    return JavaScript(seed).program()


def lua(seed: int) -> str:
    return Lua(seed).program()
