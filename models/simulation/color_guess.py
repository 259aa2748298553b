"""The colour game in bulk: all start with a complete guess, and revise it at random times."""

import math
from functools import lru_cache
from random import Random
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from models.colors.clues import check_clues, deal_clues, draw_code, draw_conflicting_code, show_clue
from models.colors.fitted import with_fit
from models.colors.rules import ColorRule
from models.errors import InputError
from models.networks import check_network, draw_network, neighbor_lists, seats_for
from models.simulation.batches import Advance, run_batches
from models.simulation.color_boards import NOBODY, Array, Board, check_table, play
from models.simulation.sweep import Row
from models.simulation.uncertainty import mean_of
from models.validation import Strict

LETTERS = "ABCDEFGH"  # the rules treat all colours alike
LEAST_BOARDS = 200
MAX_PROPOSALS = 1_000_000  # expected in one run
AT_ONCE = 5_000_000  # turns and positions held in memory


class Layout(Strict):
    """What is settled before anyone moves."""

    network: Literal["lattice", "random", "small_world", "complete"] = "lattice"
    players: int = Field(20, ge=2, le=2_000)
    degree: int = 4
    code_length: int = Field(10, ge=1, le=200)
    colors: int = Field(3, ge=2, le=len(LETTERS))
    clues: int = 3
    max_clue_distance: int = 2
    conflicting_share: float = Field(0, ge=0, le=1)


class Scenario(Layout):
    model: str = "bayes"
    s: float | None = None
    a: float | None = None
    voter_uniform: bool = False
    seconds: float = Field(225, ge=0)
    mean_gap: float = Field(28, gt=0)
    stay: tuple[float, ...] = ()
    switch: tuple[float, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _spell_out_a_fit(cls, given: Any) -> Any:
        return with_fit(given)

    @property
    def rule(self) -> ColorRule:
        return ColorRule(self.model, self.s, self.a, self.voter_uniform, self.stay, self.switch)

    @property
    def proposals(self) -> float:
        return self.players * self.seconds / self.mean_gap

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        self.rule  # noqa: B018 (making the rule checks it)
        check_network(self.network, self.players, self.degree)
        sizes = self.code_length, self.clues, self.max_clue_distance
        check_clues(self.players, self.degree, self.network, *sizes)
        check_table(self.colors, self.players - 1 if self.network == "complete" else self.degree)
        if self.proposals > MAX_PROPOSALS:
            raise InputError(
                f"a run has at most {MAX_PROPOSALS:,} proposals; lower seconds or players"
            )
        return self


def simulate(
    scenario: Scenario,
    runs: int,
    *,
    seed: int = 0,
    jobs: int | None = None,
    advance: Advance | None = None,
) -> Row:
    """`accuracy`, the mean right positions at the end, and `solved`, the share with all right.

    Dealing a board costs as much as a hundred runs, so runs share boards. Intervals come from the
    spread between boards, and so allow for that.
    """
    layout = Layout(**scenario.model_dump(include=set(Layout.model_fields)))

    def on_one_board(runs: int, seed: int) -> tuple[float, float]:
        board, rng = draw_board(layout, seed), np.random.default_rng(seed)
        step = max(1, int(AT_ONCE / (scenario.proposals + scenario.players * scenario.code_length)))
        sizes = [min(step, runs - first) for first in range(0, runs, step)]
        right = np.concatenate([_final_scores(board, scenario, size, rng) for size in sizes])
        return right.mean(), (right == scenario.code_length).mean()

    size = math.ceil(runs / max(LEAST_BOARDS, 2 * math.sqrt(runs)))
    boards = run_batches(on_one_board, runs, size=size, seed=seed, jobs=jobs, advance=advance)
    accuracy, solved = np.array(list(boards)).T
    return {
        **mean_of("accuracy", accuracy, most=scenario.code_length),
        **mean_of("solved", solved, most=1),
    }


@lru_cache(maxsize=4096)  # a sweep's models play the same boards
def draw_board(layout: Layout, seed: int) -> Board:
    rng, seats, colors = Random(seed), layout.players, LETTERS[: layout.colors]
    neighbors = neighbor_lists(seats, draw_network(layout.network, seats, rng, layout.degree))
    hands = deal_clues(neighbors, layout.code_length, layout.clues, layout.max_clue_distance, rng)
    code = draw_code(layout.code_length, colors, rng)
    other = draw_conflicting_code(code, colors, rng)
    misled = set(rng.sample(range(seats), seats_for(layout.conflicting_share, seats)))
    clues = [show_clue(other if seat in misled else code, hand) for seat, hand in enumerate(hands)]
    return Board(neighbors, colors, code, clues)


def _final_scores(board: Board, scenario: Scenario, runs: int, rng: np.random.Generator) -> Array:
    """Exponential gaps add up to a Poisson number of turns, each of them anyone's alike."""
    clues = board.numbered(board.clues)
    guesses = rng.integers(scenario.colors, size=(runs, *clues.shape), dtype=np.int8)
    codes = np.where(clues == NOBODY, guesses, clues)
    turns = rng.poisson(scenario.proposals, (runs, 1))
    movers = rng.integers(scenario.players, size=(runs, turns.max()))
    movers[np.arange(turns.max()) >= turns] = NOBODY
    play(board, scenario.rule, codes, movers, rng, submitted=True)
    return np.asarray((codes == board.numbered([board.code])).sum(axis=2))
