"""How a player picks a colour for one position. Each rule is written once, for every use.

A rule turns `counts`, how many neighbours show each colour, and the index of one's `current`
colour into a weight for each colour. Bots sample these, and simulations and fits tabulate them.
The rules are those of Pérez, Zamora and Eguíluz, "Collective intelligence: aggregation of
information from neighbors in a guessing game".
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from models.colors.clues import UNKNOWN
from models.errors import InputError, did_you_mean

Counts = Sequence[int]
Weights = Sequence[float]

PUBLISHED_S = {"bayes": 0.57, "bayes_flat": 0.5}
PUBLISHED_A = 0.19
SMALLEST, LARGEST = 1e-6, 1e6  # for s and a


@dataclass(frozen=True)
class ColorRule:
    """A model and its parameters. Those that the model does not use have no effect.

    `stay` and `switch` are the measured table. Entry n is the chance of keeping one's colour, or
    of changing to a given other one, when n neighbours show it.
    """

    model: str = "bayes"
    s: float | None = None
    a: float | None = None
    voter_uniform: bool = False
    stay: tuple[float, ...] = ()
    switch: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if self.model not in RULES:
            raise InputError(f"unknown model {self.model!r}; {did_you_mean(self.model, RULES)}")
        for name, value in ("s", self.s), ("a", self.a):
            if value is not None and not SMALLEST <= value <= LARGEST:
                raise InputError(f"{name} must be from {SMALLEST:g} to {LARGEST:g}, not {value}")
        if self.model == "measured" and not (self.stay and self.switch):
            raise InputError("the measured model needs a table: give stay and switch")
        if not all(0 <= chance <= 1 for chance in (*self.stay, *self.switch)):
            raise InputError("stay and switch are chances, so each must be from 0 to 1")

    def chances(self, counts: Counts, current: int) -> list[float]:
        return _shares(RULES[self.model](self, counts, current))


def _bayes_flat(rule: ColorRule, counts: Counts, current: int) -> Weights:
    """Equation 4: each neighbour who shows a colour multiplies its odds by 1 / s."""
    log_s = math.log(rule.s or PUBLISHED_S[rule.model])
    likeliest = max(counts) if log_s < 0 else min(counts)  # so that no weight overflows
    return [math.exp(log_s * (likeliest - count)) for count in counts]


def _bayes(rule: ColorRule, counts: Counts, current: int) -> Weights:
    """Equation 5: the same, with every colour but one's own discounted by a."""
    a = rule.a or PUBLISHED_A
    flat = _bayes_flat(rule, counts, current)
    return [weight if color == current else weight * a for color, weight in enumerate(flat)]


def _majority(rule: ColorRule, counts: Counts, current: int) -> Weights:
    most = max(counts)
    return [count == most for count in counts]


def _voter(rule: ColorRule, counts: Counts, current: int) -> Weights:
    """Copy a random neighbour or, with `voter_uniform`, a random colour of those on show."""
    return [count > 0 for count in counts] if rule.voter_uniform else counts


def _random(rule: ColorRule, counts: Counts, current: int) -> Weights:
    return [1] * len(counts)


def _measured(rule: ColorRule, counts: Counts, current: int) -> Weights:
    """Stay as often as the table says, and share the rest out by its chances of switching."""
    stay = _entry(rule.stay, counts[current])
    others = [_entry(rule.switch, n) for color, n in enumerate(counts) if color != current]
    weights = [(1 - stay) * share for share in _shares(others)]
    weights.insert(current, stay)
    return weights


RULES: dict[str, Callable[[ColorRule, Counts, int], Weights]] = {
    "bayes": _bayes,
    "bayes_flat": _bayes_flat,
    "majority": _majority,
    "voter": _voter,
    "random": _random,
    "measured": _measured,
}
MODELS = tuple(model for model in RULES if model != "measured")  # those that need no data


def first_code(clue: str, colors: str, rng: Random) -> str:
    """The first guess is blind: the clue, and random colours elsewhere."""
    return "".join(rng.choice(colors) if known == UNKNOWN else known for known in clue)


def next_code(
    rule: ColorRule,
    clue: str,
    current: str,
    neighbor_codes: Sequence[str],
    colors: str,
    rng: Random,
) -> str:
    """Keep the clue and redraw each other position, given the neighbours who have submitted."""
    code = list(clue)
    for position, known in enumerate(clue):
        if known == UNKNOWN:
            shown = [neighbor[position] for neighbor in neighbor_codes]
            counts = [shown.count(color) for color in colors]
            chances = rule.chances(counts, colors.index(current[position]))
            code[position] = rng.choices(colors, chances)[0]
    return "".join(code)


def _entry(table: Sequence[float], count: int) -> float:
    return table[min(count, len(table) - 1)]


def _shares(weights: Weights) -> list[float]:
    """With nothing to go on, as for a voter who sees nobody, all colours are equally likely."""
    total = sum(weights)
    return [weight / total if total else 1 / len(weights) for weight in weights]
