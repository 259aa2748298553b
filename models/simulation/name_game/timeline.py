"""A game on the clock, as `name_game.machine` runs it when nobody is late or drops out.

Players are people, then bots, then confederates. Each goes round playing -> resting -> free.
The live machine is too slow to simulate with, so tests hold this copy of its schedule against it.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.learners.mind import NO_NAME
from models.learners.rules import Hear, Say, listen, speak
from models.simulation.compiler.native import NAME
from models.simulation.name_game import trigger
from models.simulation.name_game.agenda import Agenda, earliest, new_agenda, set_due
from models.simulation.name_game.matching import meet
from models.simulation.name_game.outcomes import Goal, Runs, record, record_curves
from models.simulation.name_game.population import Population, begin, spell_out
from models.simulation.name_game.seating import Seating, take_seats
from models.simulation.name_game.setups import Setup
from models.simulation.name_game.trigger import Trigger

PLAYING, RESTING, FREE, GONE = range(4)
NOBODY = -1

_COUNTS = ["state", "seat", "partner", "last_partner", "rounds", "place", "impatient"]
PLAYER = np.dtype([*((name, np.int64) for name in _COUNTS), ("answer_at", np.float64)])
TOTALS = np.dtype([(name, np.int64) for name in ("free", "present", "behind", "steps", "capped")])


class Timing(NamedTuple):
    lockstep: bool
    max_rounds: int
    answer_seconds: float
    feedback_seconds: float
    rematch_seconds: float
    game_seconds: float


class Timeline(NamedTuple):
    timing: Timing
    agenda: Agenda
    trigger: Trigger
    players: NDArray[Any]
    totals: NDArray[Any]  # one record
    free: NDArray[np.int64]  # the first `totals.free` are; a player knows their `place` here
    choices: NDArray[np.int64]
    said: NDArray[Any]  # by a person's own round
    heard: NDArray[Any]


def workspace(setup: Setup) -> Timeline:
    given = setup.model_dump(include=set(Timing._fields))
    given["max_rounds"] = setup.round_cap
    return Timeline(
        Timing(lockstep=setup.pairing == "lockstep", **given),
        new_agenda(setup.players),
        trigger.new_trigger(setup),
        np.zeros(setup.players, PLAYER),
        np.zeros(1, TOTALS),
        *(np.zeros(setup.players, np.int64) for _ in range(2)),
        *(np.zeros((setup.rounds, setup.learners), NAME) for _ in range(2)),
    )


@cache
def kernel(say: Say, hear: Hear) -> Callable[..., None]:
    def answer(line: Timeline, population: Population, player: int, dice: Any) -> int:
        name = trigger.committed_name(line.trigger, player, line.players[player].answer_at)
        if name != NO_NAME:
            return name
        mind = population.minds[player]
        return spell_out(speak(say, mind, dice), population, mind, dice)

    def play(
        population: Population,
        seating: Seating,
        goal: Goal,
        all_dice: NDArray[Any],
        runs: Runs,
        line: Timeline,
    ) -> None:
        minds, totals = population.minds, line.totals[0]
        for run in range(len(all_dice)):
            dice = all_dice[run]
            begin(hear, population, dice)
            take_seats(seating, dice)
            _reset(line, seating)
            trigger.reset(line.trigger, goal.new_name)
            # A person's later rounds are not recorded, so play stops once none is behind.
            while totals.behind:
                a = earliest(line.agenda)
                now, b = line.agenda.due[a], line.players[a].partner
                if line.players[a].state != PLAYING:
                    _come_free(line, seating, a, now, dice)
                    continue
                names = answer(line, population, a, dice), answer(line, population, b, dice)
                for player, said, heard in ((a, names[0], names[1]), (b, names[1], names[0])):
                    listen(hear, minds[player], said, heard, dice)
                    _end_round(line, player, said, heard)
                    trigger.notice(line.trigger, player, said)
                trigger.consider(line.trigger, names, now, dice)
                set_due(line.agenda, a, now + line.timing.feedback_seconds)
            _record(line, runs, run, goal)

    return play


def _reset(line: Timeline, seating: Seating) -> None:
    totals = line.totals[0]
    totals.free = totals.steps = totals.capped = 0
    totals.present, totals.behind = len(line.players), line.said.shape[1]
    for number in range(len(line.players)):
        player = line.players[number]
        player.state, player.rounds = RESTING, 0
        player.partner = player.last_partner = NOBODY
        line.players[seating.player_in[number]].seat = number
        seating.said[number] = number  # so that `meet` tells each their partner
        set_due(line.agenda, number, 0.0)


def _end_round(line: Timeline, number: int, said: int, heard: int) -> None:
    player, (rounds, people) = line.players[number], line.said.shape
    if number < people and player.rounds < rounds:
        line.said[player.rounds, number], line.heard[player.rounds, number] = said, heard
        line.totals[0].behind -= player.rounds + 1 == rounds
    player.rounds += 1
    line.totals[0].capped |= number < people and player.rounds >= line.timing.max_rounds
    player.state, player.last_partner = RESTING, player.partner


def _come_free(line: Timeline, seating: Seating, number: int, now: float, dice: Any) -> None:
    """A pair's rest is over, or the game starts, or a free player has waited long enough."""
    player, seekers = line.players[number], 1
    first = second = number
    if player.state == FREE:
        player.impatient = 1  # and from now on is woken only to see if there is still a game
        set_due(line.agenda, number, now + line.timing.answer_seconds)
    elif player.partner == NOBODY:
        for other in range(len(line.players)):
            _set_free(line, other, now)
        _pair_everyone(line, seating, now, dice)
        return
    else:
        seekers, other = 2, player.partner
        first, second = (number, other) if dice.flip(0.5) else (other, number)
        _set_free(line, other, now)
        _set_free(line, number, now)
    for seeker in (first, second):
        if line.players[seeker].state == FREE and seeker < line.said.shape[1]:
            _let_finish(line, seating, seeker, now)
    if not line.timing.lockstep:
        for turn in range(seekers):
            _seek(line, seating, second if turn else first, now, dice)
    elif line.totals[0].free == line.totals[0].present:
        _pair_everyone(line, seating, now, dice)


def _is_closed(line: Timeline, now: float) -> Any:
    """Rounds under way are then played out, and no other starts."""
    return line.totals[0].capped > 0 or now >= line.timing.game_seconds


def _let_finish(line: Timeline, seating: Seating, number: int, now: float) -> None:
    player = line.players[number]
    if _is_closed(line, now) or not _company(line, seating, number):
        _set_busy(line, number, GONE)
        line.totals[0].present -= 1
        line.totals[0].behind -= player.rounds < len(line.said)


def _pair_everyone(line: Timeline, seating: Seating, now: float, dice: Any) -> None:
    totals = line.totals[0]
    meet(seating, totals.steps, dice)
    totals.steps += 1
    for a in range(len(line.players)):
        b: Any = np.int64(seating.heard[a])
        if a < b and line.players[a].state == FREE and line.players[b].state == FREE:
            _pair(line, a, b, now, dice)


def _seek(line: Timeline, seating: Seating, number: int, now: float, dice: Any) -> None:
    """Take any free neighbour but the last partner, and that one only after a wait."""
    player = line.players[number]
    if player.state != FREE:
        return
    start, end = seating.starts[player.seat], seating.starts[player.seat + 1]
    complete, found = len(seating.neighbors) == 0, 0
    for second_best in (False, True):
        eager = second_best and (player.impatient > 0 or _company(line, seating, number) == 1)
        for place in range(line.totals[0].free if complete else end - start):
            near = line.free[place] if complete else _neighbor(seating, start + place)
            other = line.players[near]
            if near != number and other.state == FREE:
                fresh = player.last_partner != near and other.last_partner != number
                line.choices[found] = near
                found += fresh or eager or (second_best and other.impatient > 0)
        if found:
            _pair(line, number, line.choices[dice.roll(found)], now, dice)
            return


def _company(line: Timeline, seating: Seating, number: int) -> int:
    """How many neighbours have not left."""
    seat = line.players[number].seat
    count: int = 0 if len(seating.neighbors) else line.totals[0].present - 1
    for place in range(seating.starts[seat], seating.starts[seat + 1]):
        count += line.players[_neighbor(seating, place)].state != GONE
    return count


def _neighbor(seating: Seating, place: int) -> Any:
    return np.int64(seating.player_in[seating.neighbors[place]])


def _pair(line: Timeline, a: int, b: int, now: float, dice: Any) -> None:
    """The pair's next turn, when both have answered, stands under `a`."""
    if _is_closed(line, now):
        return
    for number, partner in ((a, b), (b, a)):
        _set_busy(line, number, PLAYING)
        line.players[number].partner = partner
        line.players[number].answer_at = now + line.timing.answer_seconds * (0.5 + dice.uniform())
    set_due(line.agenda, a, max(line.players[a].answer_at, line.players[b].answer_at))


def _set_free(line: Timeline, number: int, now: float) -> None:
    player, totals = line.players[number], line.totals[0]
    player.state, player.impatient, player.place = FREE, 0, totals.free
    line.free[totals.free] = number
    totals.free += 1
    set_due(line.agenda, number, now + line.timing.rematch_seconds)


def _set_busy(line: Timeline, number: int, state: int) -> None:
    player, totals = line.players[number], line.totals[0]
    totals.free -= 1
    moved = line.free[totals.free]
    line.free[player.place], line.players[moved].place = moved, player.place
    player.state = state
    set_due(line.agenda, number, math.inf)


def _record(line: Timeline, runs: Runs, run: int, goal: Goal) -> None:
    """Round by round, each person's own. Whoever finished early stands by their last name."""
    challenger = line.trigger.totals[0].challenger
    for round_ in range(goal.rounds):
        said, heard = line.said[round_], line.heard[round_]
        for person in range(len(said)):
            if round_ >= line.players[person].rounds:
                said[person] = line.said[round_ - 1, person] if round_ else NO_NAME
                heard[person] = NO_NAME
                continue
            said[person] = goal.new_name if said[person] == challenger else said[person]
            heard[person] = goal.new_name if heard[person] == challenger else heard[person]
        record(runs, run, goal, round_, said)
        if goal.curves:
            record_curves(runs, run, round_, said, heard)
