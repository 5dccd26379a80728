"""Random Lua in which a few names shadow each other in every way. outputs.lua runs it."""

from random_writer import RandomWriter

# The short ones are among the first that a mangler gives out.
NAMES = ["e", "t", "n", "a", "first", "second", "third", "self", "arg"]
DEPTH = 4


class Writer(RandomWriter):
    def __init__(self, seed: int) -> None:
        super().__init__(seed, NAMES)
        # Lua 5.1 has neither `goto` nor attributes.
        self.modern = self.chance(0.3)

    def function(self, depth: int) -> str:
        parameters = [self.name() for _ in range(self.dice.randint(0, 2))]
        if self.chance(0.2):
            parameters.append("...")
        return f"({', '.join(parameters)}) {self.block(depth)} return {self.name()} end"

    def expression(self, depth: int) -> str:
        name = self.name()
        if depth > 0 and self.chance(0.2):
            return f"function{self.function(depth - 1)}"
        return self.pick(name, name, self.number(), f"{{{self.name()} = {name}}}", f"{{[key({name})] = {name}}}")

    def statement(self, depth: int) -> str:
        name = self.name()
        other = self.name()
        value = self.expression(depth)
        inner = depth - 1
        match self.dice.randrange(15 if depth > 0 else 3):
            case 0:
                return self.pick(f"local {name}", f"local {name} = {value}", f"local {name} = {{{name}}}")
            case 1:
                return f"local {name}, {other} = {value}, {name}"
            case 2:
                return f"{name} = {value}"
            case 3:
                return f"local function {name}{self.function(inner)}"
            case 4:
                return f"function {name}{self.function(inner)}"
            case 5:
                return f"local {name} = {{}} function {name}{self.pick('.', ':')}{other}{self.function(inner)}"
            case 6:
                return f"do {self.block(inner)} end"
            case 7:
                return f"repeat {self.block(inner)} until key({value})"
            case 8:
                return f"for {name} = #key({name}), #key({other}) + 1 do {self.block(inner)} end"
            case 9:
                return f"for {name}, {other} in ipairs({{{name}, {value}}}) do {self.block(inner)} end"
            case 10:
                test = f"{self.pick('', 'not ')}key({name})"
                branches = f"{self.block(inner)} elseif not key({other}) then {self.block(inner)}"
                return f"if {test} then {branches} else {self.block(inner)} end"
            case 11:
                return f"while key({name}) do {self.block(inner)} break end"
            case 12:
                fields = f"log = log, key = key, ipairs = ipairs, {name} = {self.number()}"
                return f"do local _ENV = {{{fields}}} {self.block(inner)} end"
            case 13 if self.modern:
                return f"do local {name} = {value} goto {name} log({other}) ::{name}:: log({name}) end"
            case 14 if self.modern:
                return f"do local {name} <const> = {value} log({name}, {other}) end"
            case _:
                return f"log({value})"

    def block(self, depth: int) -> str:
        count = self.dice.randint(1, 3 if depth > 1 else 1)
        return "\n".join(f"{self.statement(depth)}\nlog({self.name()}, {self.name()})" for _ in range(count))


def program(seed: int) -> str:
    return Writer(seed).block(DEPTH)
