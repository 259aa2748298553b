"""Searches for the mind-reading sequences on which two models' answers differ most."""

import json
import math
from collections.abc import Callable, Mapping
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

from coordlab.output import progress_bar
from models.analysis.registration.plan import Plan
from models.errors import InputError
from models.sequences import Draw
from models.simulation.exact import target_curve

from .protocol import MindReadingProtocol

TRIES = 1000
RANDOM_TRIES = 100
PARENTS = 8


class Found(NamedTuple):
    changes: dict[str, Any]  # to the study's settings
    summary: dict[str, Any]
    note: str


class SearchingProtocol(MindReadingProtocol):
    def search(self, study: str, wanted: Mapping[str, Any]) -> Found:
        if not {"rounds", "ratio"} <= wanted.keys():
            raise InputError("--search needs --rounds and --ratio, such as --rounds 16 --ratio 5:8")
        draw = Draw.checked(wanted)
        with progress_bar("Searching", TRIES) as advance:
            best = best_sequences(draw, self.plan, advance)
        heading = f'[{study[:50]}_searched]\npreset = "{study}"'
        return Found(
            {"conditions": {draw.rounds: best}},
            {
                "sequences": best,
                "toml": f"{heading}\nconditions.{draw.rounds} = {json.dumps(best)}",
            },
            f"With the best sequences found: {', '.join(best)}.",
        )


def best_sequences(draw: Draw, plan: Plan, advance: Callable[[], None]) -> list[str]:
    """All favour the target under the same model, or their gaps would cancel in the pooled test."""
    effects: dict[str, float] = {}

    def weigh(signals: str) -> None:
        advance()
        if signals not in effects:
            one, other = (target_curve(signals, model, **plan.learner)[-1] for model in plan.models)
            effects[signals] = math.asin(one**0.5) - math.asin(other**0.5)  # half of Cohen's h

    def leaders(count: int) -> list[str]:
        ranked = sorted(effects, key=lambda signals: round(effects[signals], 9))
        ends = ranked[:count], ranked[::-1][:count]
        return max(ends, key=lambda end: abs(sum(effects[signals] for signals in end)))

    start, rng = draw.sequences(), Random(plan.seed)
    places, reds = range(draw.rounds), start[0].count("R")
    if math.comb(draw.rounds, reds) <= TRIES:
        for red in combinations(places, reds):
            weigh("".join("BR"[place in red] for place in places))
        return leaders(draw.count)
    for signals in start:
        weigh(signals)
    for _ in range(RANDOM_TRIES):
        weigh("".join(rng.sample(start[0], draw.rounds)))
    for _ in range(TRIES - RANDOM_TRIES - len(start)):
        child = list(rng.choice(leaders(max(PARENTS, draw.count))))
        a, b = (rng.choice([n for n in places if child[n] == color]) for color in "RB")
        child[a], child[b] = "B", "R"
        weigh("".join(child))
    return leaders(draw.count)
