"""What the writers of random programs share: seeded choices, a few names, and numbers that all differ."""

from random import Random


class RandomWriter:
    def __init__(self, seed: int, names: list[str]) -> None:
        self.dice = Random(seed)
        self.count = 0
        self.names = self.dice.sample(names, self.dice.randint(2, 5))

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def pick(self, *choices: str) -> str:
        return self.dice.choice(choices)

    def number(self) -> str:
        self.count += 1
        return str(self.count)

    def name(self) -> str:
        return self.pick(*self.names)
