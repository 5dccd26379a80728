"""Random JavaScript in which a few names shadow each other in every way. outputs.mjs runs it.

Every value is a different number, so a name that reaches the wrong variable prints the wrong one.
"""

from dataclasses import dataclass, field, replace

from random_writer import RandomWriter

# The short ones are among the first that a mangler gives out.
NAMES = ["e", "t", "n", "a", "first", "second", "third", "fourth"]
SPECIAL_NAMES = ["__proto__", "arguments", "async", "of", "undefined", r"f\u0069rst"]
DEPTH = 4


@dataclass
class Scope:
    """What a block has declared, so that few programs declare a name twice."""

    strict: bool
    depth: int
    outer: "Scope | None" = None  # None where `var` stops
    lexical: set[str] = field(default_factory=set)
    hoisted: set[str] = field(default_factory=set)

    def block(self) -> "Scope":
        return Scope(self.strict, self.depth - 1, outer=self)

    def function(self, strict: bool) -> "Scope":
        return Scope(self.strict or strict, self.depth - 1)

    def chain(self) -> list["Scope"]:
        return [self, *self.outer.chain()] if self.outer else [self]


class Writer(RandomWriter):
    def __init__(self, seed: int) -> None:
        super().__init__(seed, NAMES)
        if self.chance(0.3):
            self.names.append(self.dice.choice(SPECIAL_NAMES))
        # `eval` and `with` keep the names around them, which would hide other faults.
        self.dynamic = self.chance(0.25)

    def free_name(self, scope: Scope, taken: set[str]) -> str:
        free = [name for name in self.names if name not in taken and not (scope.strict and name == "arguments")]
        return self.pick(*free) if free else f"spare{self.number()}"

    def target(self, scope: Scope) -> str:
        return self.free_name(scope, set())

    def declare(self, scope: Scope, keyword: str) -> str:
        if keyword != "var":
            name = self.free_name(scope, scope.lexical | scope.hoisted)
            scope.lexical.add(name)
            return name
        name = self.free_name(scope, {name for block in scope.chain() for name in block.lexical})
        for block in scope.chain():
            block.hoisted.add(name)
        return name

    def pattern(self, scope: Scope, keyword: str) -> str:
        name = self.declare(scope, keyword)
        value = self.expression(replace(scope, depth=min(scope.depth - 1, 1)))
        return self.pick(
            f"{{{name}}}",
            f"{{{name} = {value}}}",
            f"{{{self.name()}: {name}}}",
            f"{{[key({value})]: {name}}}",
            f"{{missing: [{name} = {value}] = []}}",
            f"{{missing: {{{name} = {value}}} = {{}}}}",
            f"{{...{name}}}",
        )

    def record(self) -> str:
        fields = [f"[{name!r}]: {self.number()}" for name in self.names if self.chance(0.6)]
        return "{" + ", ".join(fields) + "}"

    def callable(self, scope: Scope, arrow: str = "") -> str:
        """Parameters and a body."""
        inner = scope.function(strict=self.chance(0.05))
        directive = '"use strict"; ' if inner.strict and not scope.strict else ""
        parameters = []
        for _ in range(self.dice.randint(0, 2)):
            if directive or self.chance(0.4):
                parameters.append(self.declare(inner, "let"))
            elif self.chance(0.6):
                parameters.append(f"{self.declare(inner, 'let')} = {self.expression(inner)}")
            else:
                parameters.append(f"{self.pattern(inner, 'let')} = {self.record()}")
        head = f"({', '.join(parameters)}) {arrow}"
        if arrow and self.chance(0.4):
            return f"{head} ({self.expression(inner)})"
        # The body may declare a parameter again, but only with `var`.
        inner.hoisted = inner.lexical
        inner.lexical = set()
        return f"{head} {{ {directive}{self.statements(inner)} return {self.name()} }}"

    def class_body(self, scope: Scope) -> str:
        inner = scope.function(strict=True)
        heritage = f"extends base({self.name()}) " if self.chance(0.3) else ""
        match self.dice.randrange(5):
            case 0:
                member = f"static {{ {self.statements(inner)} }}"
            case 1:
                member = f"static [key({self.name()})] = log({self.expression(inner)})"
            case 2:
                member = f"{self.name()} = log({self.expression(inner)})"
            case 3:
                name = self.name()
                member = f"#{name} = {name}; {name} = this.#{name}"
            case _:
                member = f"static {self.name()}{self.callable(inner)}"
        return f"{heritage}{{ {member} }}"

    def expression(self, scope: Scope) -> str:
        name = self.name()
        if scope.depth <= 0 or self.chance(0.35):
            return self.pick(name, name, self.number(), f"() => {name}")
        inner = replace(scope, depth=scope.depth - 1)
        match self.dice.randrange(13):
            case 0 | 1:
                keyword = self.pick("function", "function", "function*")
                return f"{keyword} {self.pick('', self.target(scope))}{self.callable(scope)}"
            case 2 | 3:
                return self.callable(scope, "=>")
            case 4:
                return f"{self.target(scope)} => ({self.expression(inner)})"
            case 5:
                return f"class {self.pick('', self.target(scope.function(strict=True)))} {self.class_body(scope)}"
            case 6:
                return f"({{{name}, {self.name()}: {self.expression(inner)}}})"
            case 7:
                return f"({{{name}{self.callable(scope)}, get {self.name()}() {{ return {self.name()} }}}})"
            case 8:
                return f"({self.target(scope)} = {self.expression(inner)})"
            case 9:
                target = self.target(scope)
                pattern = self.pick(target, f"{target} = {name}", f"{name}: {target}", f"...{target}")
                return f"({{{pattern}}} = {self.record()})"
            case 10 if self.dynamic:
                code = self.pick(name, f"var {name} = {self.number()}")
                return f"{self.pick('eval', 'eval', '(eval)', '(0, eval)')}({code!r})"
            case 11:
                return f"[{name}, {self.expression(inner)}]"
            case _:
                other = self.name()
                return self.pick(f"typeof {name}", f"({name}, {other})", f"{name}?.{other}", f"`${{key({name})}}`")

    def declaration(self, scope: Scope, keyword: str) -> str:
        if self.chance(0.3):
            return f"{keyword} {self.pattern(scope, keyword)} = {self.record()};"
        name = self.declare(scope, keyword)
        if keyword != "const" and self.chance(0.2):
            return f"{keyword} {name};"
        value = self.expression(scope) if self.chance(0.4) else self.number()
        return f"{keyword} {name} = {value};"

    def function(self, scope: Scope, keyword: str = "function") -> str:
        return f"{keyword} {self.declare(scope, 'let' if scope.outer else 'var')}{self.callable(scope)}"

    def loop(self, scope: Scope) -> str:
        head = scope.block()
        keyword = self.pick("var", "let", "const")
        match self.dice.randrange(4):
            case 0:
                clauses = f"{self.declaration(head, keyword)} again({self.number()}); later(() => {self.name()})"
            case 1:
                clauses = f"{keyword} {self.pattern(head, keyword)} of [{self.record()}]"
            case 2:
                clauses = f"{keyword} {self.declare(head, keyword)} in {{{self.name()}}}"
            case _:
                binding = self.pick(f"{keyword} {self.declare(head, keyword)}", f"({self.target(scope)})")
                clauses = f"{binding} of [{self.number()}, {self.name()}]"
        return f"for ({clauses}) {self.block(head)}"

    def catch(self, scope: Scope) -> str:
        inner = scope.block()
        if self.chance(0.5):
            binding = self.pattern(inner, "let")
        else:
            # A `var` may share a plain binding's name, and `let` may not.
            binding = self.target(scope)
            inner.hoisted.add(binding)
        return f"try {{ throw {self.record()} }} catch ({binding}) {{ {self.statements(inner)} }}"

    def block(self, scope: Scope) -> str:
        return f"{{ {self.statements(scope.block())} }}"

    def statement(self, scope: Scope) -> str:
        if scope.depth <= 0:
            return self.declaration(scope, self.pick("var", "let"))
        match self.dice.randrange(16):
            case 0 | 1 | 2:
                return self.declaration(scope, self.pick("var", "let", "const"))
            case 3 | 4 | 5:
                return self.function(scope, self.pick("function", "function", "function", "function*"))
            case 6:
                return f"class {self.declare(scope, 'let')} {self.class_body(scope)}"
            case 7 | 8:
                return self.block(scope)
            case 9:
                return guarded(self.loop(scope))
            case 10:
                return self.catch(scope)
            case 11:
                cases = scope.block()
                body = f"case key({self.name()}): {self.statements(cases)} default: {self.statements(cases)}"
                return guarded(f"switch (key({self.name()})) {{ {body} }}")
            case 12 if not scope.strict:
                if self.chance(0.3):
                    return f"label{self.number()}: {self.function(scope)}"
                return f"{self.pick('if (1)', 'if (0)', 'if (0); else')} {self.function(scope.block())}"
            case 13 if self.dynamic and not scope.strict:
                return f"with ({self.record()}) {self.block(scope)}"
            case 14:
                label = self.name()
                return f"{label}: {{ {self.declaration(scope.block(), 'let')} break {label} }}"
            case _:
                return guarded(f"log({self.expression(scope)})")

    def probe(self) -> str:
        name = self.name()
        return self.pick("", guarded(f"log({name})"), guarded(f"log({name})"), f"later(() => {name});")

    def statements(self, scope: Scope) -> str:
        lines = [self.probe()]
        for _ in range(self.dice.randint(1, 3 if scope.depth > 1 else 1)):
            lines += [self.statement(scope), self.probe()]
        return "\n".join(lines)

    def module(self) -> str:
        scope = Scope(strict=True, depth=DEPTH)
        name = self.declare(scope, "let")
        clause = self.pick(name, f"{{{name}}}", f"{{{self.name()} as {name}}}", f"* as {name}")
        lines = [f'import {clause} from "numbers";'] if self.chance(0.7) else [f"let {name} = 0;"]
        lines.append(self.statements(scope))
        specifier = self.pick(name, f"{name} as {self.name()}")
        match self.dice.randrange(6):
            case 0:
                lines.append(f"export {self.declaration(scope, self.pick('var', 'let', 'const'))}")
            case 1:
                head = self.pick("export", "export default")
                lines.append(f"{head} function {self.declare(scope, 'let')}{self.callable(scope)}")
            case 2:
                head = self.pick("export", "export default")
                lines.append(f"{head} class {self.declare(scope, 'let')} {self.class_body(scope)}")
            case 3:
                lines.append(f"export default ({self.expression(scope)});")
            case 4:
                lines.append(f'export {{{specifier}}} from "numbers";')
            case _:
                lines.append(f"export {{{specifier}}};")
        return "\n".join([*lines, self.probe()])

    def script(self) -> str:
        scope = Scope(strict=self.chance(0.25), depth=DEPTH)
        directive = '"use strict";\n' if scope.strict else ""
        if self.chance(0.25):
            return directive + self.statements(scope)
        return f"{directive}(function () {{ {self.statements(scope)} }})()"


def guarded(statement: str) -> str:
    return f"try {{ {statement} }} catch (thrown) {{ log(thrown) }}"


def program(seed: int) -> str:
    writer = Writer(seed)
    return writer.module() if writer.chance(0.15) else writer.script()
