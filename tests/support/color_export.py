"""Plays colour sessions move by move, with the live bots' functions, into the export's tables."""

import csv
from collections import defaultdict
from random import Random

from models.colors.clues import deal_clues, draw_code, draw_conflicting_code, show_clue
from models.colors.rules import ColorRule, first_code, next_code
from models.networks import draw_network, neighbor_lists

SIX_GAMES = ("automata", "random", "lattice", "lattice", "random", "automata")
BAYES = ColorRule()


def play_session(
    players=17, rule=BAYES, seed=0, games=SIX_GAMES, session="s1", source="rehearsal", **settings
):
    """`rule` may be a list, with a rule for each player. Automata and bots follow the majority."""
    rng, tables = Random(seed), defaultdict(list)
    rules = rule if isinstance(rule, list) else [rule] * players
    people = [("human", f"p{number}", rules[number]) for number in range(players)]
    bots = [("bot", "", ColorRule("majority"))] * settings.pop("bots", 0)
    for game, network in enumerate(games, 1):
        if network == "automata":
            boards = [[one, *[("automaton", "", ColorRule("majority"))] * 4] for one in people]
        else:
            boards = [rng.sample(people + bots, players + len(bots))]
        for board, seats in enumerate(boards, 1):
            where = {"session": session, "source": source, "group": 1, "game": game, "board": board}
            for name, row in _play_board(network, seats, rng, **settings):
                tables[name].append(where | row)
    return dict(tables)


def _play_board(network, seats, rng, length=10, seconds=225, gap=28, conflicting=0):
    alone = network == "automata"
    colors = "RB" if alone else "RBY"
    edges = draw_network("complete" if alone else network, len(seats), rng)
    neighbors = neighbor_lists(len(seats), edges)
    code = draw_code(length, colors, rng)
    other = draw_conflicting_code(code, colors, rng)
    hands = deal_clues(neighbors, length, 5 if alone else 3, 2, rng)
    clues = [show_clue(other if n < conflicting else code, hand) for n, hand in enumerate(hands)]
    game = {"network": network, "colors": colors, "code": code, "duration": seconds}
    yield "color_guess_games", game | {"completed": 1}
    for a, b in edges:
        yield "networks", {"seat_a": a + 1, "seat_b": b + 1}

    who = [{"seat": n, "role": role, "participant": id} for n, (role, id, _) in enumerate(seats, 1)]
    codes, made, now = {}, defaultdict(int), 0
    while (now := now + rng.expovariate(len(seats) / gap)) < seconds:
        seat = rng.randrange(len(seats))
        if seat in codes:
            seen = [codes.get(other, ".") for other in neighbors[seat]]
            shown = [code for code in seen if code != "."]
            codes[seat] = next_code(seats[seat][2], clues[seat], codes[seat], shown, colors, rng)
        else:
            seen, codes[seat] = [], first_code(clues[seat], colors, rng)
        made[seat] += 1
        move = {"proposal": made[seat], "seconds": round(now, 3), "code": codes[seat]}
        row = {"network": network, **who[seat], **move, "neighbor_codes": " ".join(seen)}
        yield "color_guess_proposals", row
    for seat, clue in enumerate(clues):
        right = sum(a == b for a, b in zip(codes.get(seat, ""), code, strict=False))
        score = {"right": right, "points": 100 * right, "left_seconds": ""}
        row = {"clue": clue, "conflicting": int(seat < conflicting), **score}
        yield "color_guess_clues", who[seat] | row


def save_tables(tables, folder):
    folder.mkdir(exist_ok=True)
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    return folder
