"""A colour study's shared games at the live pace, with bots in their seats, all runs in step.

Unlike `color_guess.simulate`, it follows each choice, so that it can be analysed like real data.
"""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

import numpy as np

from models.colors.pace import first_delay, next_gap
from models.colors.rules import ColorRule
from models.simulation.color_boards import NOBODY, Array, chance_table
from models.simulation.color_guess import Layout, draw_board

from .settings import PROPOSALS_A_GAME, ColorGuessSettings

STEPS = 45


class Games(NamedTuple):
    """A row for each run. Only people count."""

    accuracy: Array  # mean right positions at each step, among those who have submitted
    solved: Array  # the share who end with the whole code
    choices: Array  # of a position outside the clue, after the first proposal
    kept: Array  # those that left the colour as it was
    expected: dict[str, Array]  # the same, as each rule expects it


def simulate_games(
    study: ColorGuessSettings,
    network: str,
    rules: Mapping[str, ColorRule],
    model: str,
    runs: int,
    seed: int,
) -> Games:
    """People follow `rules[model]`. Each run has its own board, on which bots sit at random."""
    layout = Layout.model_validate(
        study.model_dump(include=set(Layout.model_fields)) | {"network": network}
    )
    dealer, rng, run = Random(seed), np.random.default_rng(seed), np.arange(runs)
    boards = [draw_board(layout, dealer.getrandbits(63)) for _ in run]
    neighbors = np.array([board.padded(study.degree) for board in boards])
    clues = np.array([board.numbered(board.clues) for board in boards])
    secret = np.array([board.numbered([board.code])[0] for board in boards])
    is_bot = rng.permuted(np.tile(np.arange(study.players) < study.bots, (runs, 1)), axis=1)
    movers, steps = _turns(study, is_bot, dealer)

    sizes = study.colors, study.degree
    totals, strides = chance_table(rules[model], *sizes)
    totals = np.stack([totals, chance_table(study.rule(), *sizes)[0]])
    keeping = {
        name: np.diff(chance_table(rule, *sizes)[0], prepend=0).diagonal(axis1=1, axis2=2)
        for name, rule in rules.items()
    }
    codes = np.where(clues == NOBODY, rng.integers(study.colors, size=clues.shape), clues)
    shown = np.zeros((runs, study.players + 1, study.code_length), int)  # the last is NOBODY's
    right = np.zeros((runs, study.players), int)
    gained, joined = np.zeros((2, runs, STEPS + 1))
    choices, kept = np.zeros((2, runs))
    expected = {name: np.zeros(runs) for name in rules}

    for all_seats, all_steps in zip(movers.T, steps.T, strict=True):
        moving = all_seats != NOBODY
        at, seat, step = run[moving], all_seats[moving], all_steps[moving]
        current, bot, again = codes[at, seat], is_bot[at, seat], shown[at, seat, 0] > 0
        seen = shown[at[:, None], neighbors[at, seat]].sum(axis=1)
        ladder = totals[bot.astype(int)[:, None], seen, current, :-1]
        drawn = (rng.random((*current.shape, 1)) >= ladder).sum(axis=2)
        free = (clues[at, seat] == NOBODY) & again[:, None]
        code = codes[at, seat] = np.where(free, drawn, current)
        shown[at, seat] = strides[code]

        scored, hits = free & ~bot[:, None], (code == secret[at]).sum(axis=1) * ~bot
        choices[at] += scored.sum(axis=1)
        kept[at] += (scored & (code == current)).sum(axis=1)
        for name, chance in keeping.items():
            expected[name][at] += (scored * chance[seen, current]).sum(axis=1)
        gained[at, step] += hits - right[at, seat]
        joined[at, step] += ~again & ~bot
        right[at, seat] = hits
    with np.errstate(invalid="ignore"):
        accuracy = gained.cumsum(axis=1) / joined.cumsum(axis=1)
    solved = (right == study.code_length).sum(axis=1) / study.people_seats
    return Games(accuracy, solved, choices, kept, expected)


def _turns(study: ColorGuessSettings, is_bot: Array, rng: Random) -> tuple[Array, Array]:
    """Who proposes, in order, and in which step. People keep the paper's pace."""
    seconds, games = study.game_seconds, []
    for seats in is_bot.tolist():
        turns = []
        for seat, bot in enumerate(seats):
            gap = study.bot_seconds if bot else seconds / PROPOSALS_A_GAME
            now = first_delay(gap, rng)
            while now < seconds:
                turns.append((now, seat))
                now += next_gap(gap, rng)
        games.append(sorted(turns))
    table = np.full((len(games), max(map(len, games)), 2), float(NOBODY))
    for padded, turns in zip(table, games, strict=True):
        padded[: len(turns)] = turns
    return table[..., 1].astype(int), np.ceil(table[..., 0] / seconds * STEPS).astype(int)
