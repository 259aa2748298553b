"""Everyone plays each round together, in a random matching, as in the paper's simulations."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.typing import NDArray

from models.learners.mind import NO_NAME
from models.learners.rules import Hear, Say, listen, speak
from models.simulation.name_game.outcomes import NEVER, Goal, Runs, record, record_curves
from models.simulation.name_game.population import Population, begin
from models.simulation.name_game.seating import Seating, shuffle, take_seats


@cache
def kernel(say: Say, hear: Hear, can_settle: bool) -> Callable[..., None]:
    """`can_settle` says that a learner who remembers just one name can say no other."""

    def play(
        population: Population, seating: Seating, goal: Goal, all_dice: NDArray[Any], runs: Runs
    ) -> None:
        minds, said, heard = population.minds, seating.said, seating.heard
        learners = len(minds)
        for run in range(len(all_dice)):
            dice = all_dice[run]
            begin(hear, population, dice)
            take_seats(seating, dice)
            said[learners:] = goal.new_name
            for round_ in range(goal.rounds):
                for learner in range(learners):
                    said[learner] = speak(say, minds[learner], dice)
                adopters = record(runs, run, goal, round_, said[:learners])
                if not goal.curves and (
                    can_settle and adopters == learners and _know_only(minds, goal.new_name)
                    if goal.tipping
                    else runs.converged_round[run] != NEVER
                ):
                    break  # the result can no longer change
                if len(seating.neighbors):
                    _meet_neighbors(seating, dice)
                else:
                    _meet_anyone(seating, round_, dice)
                for learner in range(learners):
                    if heard[learner] != NO_NAME:
                        listen(hear, minds[learner], said[learner], heard[learner], dice)
                if goal.curves:
                    record_curves(runs, run, round_, said[:learners], heard)

    return play


def _know_only(minds: NDArray[Any], name: int) -> bool:
    only = True
    for mind in minds:
        only &= mind.counts[name] == mind.size
    return only


def _meet_anyone(seating: Seating, round_: int, dice: Any) -> None:
    order, said, heard = seating.order, seating.said, seating.heard
    players = len(order)
    if players % 2:  # one of those who have not yet had their turn sits out
        turn = round_ % players
        players -= 1
        place = turn + dice.roll(players + 1 - turn)
        turns = seating.waited
        if round_ == 0:
            for player in range(players + 1):
                turns[player] = player
        turns[turn], turns[place] = turns[place], turns[turn]
        for place in range(players):
            if order[place] == turns[turn]:
                order[place], order[players] = order[players], order[place]
        heard[order[players]] = NO_NAME
    for place in range(0, players, 2):
        other = place + 1 + dice.roll(players - place - 1)
        a, b = order[place], order[other]
        order[other], order[place + 1] = order[place + 1], b
        heard[a], heard[b] = said[b], said[a]


def _meet_neighbors(seating: Seating, dice: Any) -> None:
    """In random order, but those who have sat out most first, each takes a free neighbour."""
    said, heard, player_in = seating.said, seating.heard, seating.player_in
    heard[:] = NO_NAME
    shuffle(seating.order, dice)
    waited = 2**31  # longer than anyone has, so the first pass only finds the longest
    while waited >= 0:
        next_longest = -1
        for seat in seating.order:
            a = player_in[seat]
            if heard[a] != NO_NAME or seating.waited[a] > waited:
                continue
            if seating.waited[a] < waited:
                next_longest = max(next_longest, seating.waited[a])
                continue
            b, free = -1, 0
            for neighbor in seating.neighbors[seating.starts[seat] : seating.starts[seat + 1]]:
                if heard[player_in[neighbor]] == NO_NAME:
                    free += 1
                    b = player_in[neighbor] if dice.roll(free) == 0 else b
            if free:
                heard[a], heard[b] = said[b], said[a]
        waited = next_longest
    for player in range(len(heard)):
        seating.waited[player] += heard[player] == NO_NAME
