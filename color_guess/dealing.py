"""Draws a game: its networks, who sits where, the secret codes and the clues."""

from random import Random

from models.colors.clues import deal_clues, draw_code, draw_conflicting_code, show_clue
from models.colors.pace import first_delay
from models.networks import draw_network, neighbor_lists

from .messages import BoardDeal, Dealt, Enrolled, SeatDeal
from .settings import PALETTE, ColorGuessSettings, Network
from .state import State


def enrol(settings: ColorGuessSettings, people: list[str], rng: Random) -> Enrolled:
    everyone = settings.with_bots(people)
    return Enrolled(everyone, ["".join(rng.sample(PALETTE, len(PALETTE))) for _ in everyone])


def deal(state: State, rng: Random) -> Dealt:
    """Bots play the automata games too, or the ranking would give them away."""
    settings = state.settings
    network = settings.schedule()[state.game - 1]
    playing: list[int | None] = [n for n, player in enumerate(state.players) if player.playing]
    if network == "automata":
        colors = PALETTE[: settings.automata_colors]
        tables = [[number, *[None] * settings.degree] for number in playing]
    else:
        colors, tables = PALETTE[: settings.colors], [rng.sample(playing, len(playing))]
    boards = [_board(state, network, colors, table, rng) for table in tables]
    return Dealt(state.game, network, colors, boards)


def _board(
    state: State, network: Network, colors: str, players: list[int | None], rng: Random
) -> BoardDeal:
    settings, size = state.settings, len(players)
    if network == "automata":
        edges, clues, misled = draw_network("complete", size, rng), settings.automata_clues, set()
    else:
        edges, clues = draw_network(network, size, rng, settings.degree), settings.clues
        misled = set(rng.sample(range(size), settings.conflicting_seats(size)))
    code = draw_code(settings.code_length, colors, rng)
    rival = draw_conflicting_code(code, colors, rng)
    neighbors = neighbor_lists(size, edges)
    hands = deal_clues(neighbors, len(code), clues, settings.max_clue_distance, rng)
    seats = []
    for seat, (player, hand) in enumerate(zip(players, hands, strict=True)):
        is_person = player is not None and state.players[player].person
        clue = show_clue(rival if seat in misled else code, hand)
        delay = None if is_person else first_delay(settings.bot_seconds, rng)
        seats.append(
            SeatDeal(player=player, clue=clue, conflicting=seat in misled, first_delay=delay)
        )
    return BoardDeal(
        code=code, conflicting_code=rival if misled else None, edges=edges, seats=seats
    )
