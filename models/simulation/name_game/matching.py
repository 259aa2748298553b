"""A round's random maximal matching. Each player hears what their partner said, or NO_NAME."""

from typing import Any

from models.learners.mind import NO_NAME
from models.simulation.name_game.seating import Seating, shuffle


def meet(seating: Seating, round_: int, dice: Any) -> None:
    if len(seating.neighbors):
        _meet_neighbors(seating, dice)
    else:
        _meet_anyone(seating, round_, dice)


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
