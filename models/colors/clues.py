"""Secret codes, and who is shown which of their positions."""

from collections.abc import Collection, Sequence
from random import Random

from models.errors import InputError
from models.networks import Neighbors, within

UNKNOWN = "."

# Dealing runs on the server's event loop, so its effort is bounded.
REDRAWN_SEATS = 2_000  # over all fresh deals
REPAIR_EFFORT = 150_000  # counts looked up
RANDOM_REPAIRS = 0.05  # the share of swaps made blindly, to get out of dead ends


def draw_code(length: int, colors: str, rng: Random) -> str:
    return "".join(rng.choices(colors, k=length))


def draw_conflicting_code(code: str, colors: str, rng: Random) -> str:
    """A code that differs in every position, so that each clue from it misleads."""
    return "".join(rng.choice(colors.replace(color, "")) for color in code)


def show_clue(code: str, positions: Collection[int]) -> str:
    return "".join(color if place in positions else UNKNOWN for place, color in enumerate(code))


def check_clues(
    seats: int, degree: int, topology: str, length: int, clues: int, max_clue_distance: int
) -> None:
    """Raise an InputError, naming the setting, if no deal can meet these settings."""
    if not 1 <= clues <= length:
        raise InputError(f"clues must be from 1 to the code's length ({length}), not {clues}")
    if max_clue_distance < 0:
        raise InputError(f"max_clue_distance must be 0 or more, not {max_clue_distance}")
    if seats * clues < length:
        raise InputError(
            f"{seats} players with {clues} clues each cannot cover {length} positions; "
            "raise clues or players, or shorten the code"
        )
    if not max_clue_distance or topology == "complete":
        return
    steps = min(max_clue_distance, seats)
    growth = 1 if topology == "lattice" else degree - 1
    most_in_reach = 1 + degree * sum(growth**step for step in range(steps))
    sources_per_position = -(-seats // most_in_reach)
    if sources_per_position * length > seats * clues:
        raise InputError(
            f"max_clue_distance = {max_clue_distance} cannot be met in a {topology} network of "
            f"{seats} with degree {degree}, {clues} clues each and {length} positions; "
            "raise it or clues, or set it to 0"
        )


def deal_clues(
    neighbors: Neighbors, length: int, clues: int, max_clue_distance: int, rng: Random
) -> list[list[int]]:
    """Each seat's positions. All are covered, and within `max_clue_distance` of every seat.

    Fresh deals are drawn until one fits, which makes all fitting deals equally likely. Where fits
    are too rare for that, the last deal is repaired, as far as it can be: covering comes first.
    """
    seats = len(neighbors)
    if not seats:
        return []
    for _ in range(REDRAWN_SEATS // seats + 1):
        hands = [rng.sample(range(length), clues) for _ in range(seats)]
        if not count_gaps(neighbors, hands, length, max_clue_distance):
            break
    else:
        if max_clue_distance:
            circles = [sorted(within(neighbors, seat, max_clue_distance)) for seat in range(seats)]
            hands = _repair(hands, circles, length, rng)
        _cover(hands, length, rng)
    return [sorted(hand) for hand in hands]


def count_gaps(
    neighbors: Neighbors, hands: Sequence[Sequence[int]], length: int, max_clue_distance: int
) -> int:
    """Pairs of seat and position with no source in reach. With no limit, uncovered positions."""
    if not max_clue_distance:
        return length - len({position for hand in hands for position in hand})
    known = [sum(1 << position for position in hand) for hand in hands]
    for _ in range(max_clue_distance):
        before = known.copy()
        for seat, others in enumerate(neighbors):
            for other in others:
                known[seat] |= before[other]
        if known == before:
            break
    return sum(length - positions.bit_count() for positions in known)


def _repair(
    hands: list[list[int]], circles: list[list[int]], length: int, rng: Random
) -> list[list[int]]:
    """Fill gaps one at a time, each by the nearby swap that opens fewest. Return the best deal."""
    sources = [[0] * len(hands) for _ in range(length)]  # in reach, by position and seat
    gaps = {(position, seat) for position in range(length) for seat in range(len(hands))}

    def count(position: int, holder: int, change: int) -> None:
        for seat in circles[holder]:
            sources[position][seat] += change
            (gaps.discard if sources[position][seat] else gaps.add)((position, seat))

    def harm(holder: int, given_up: int, taken: int) -> int:
        lost, gained = sources[given_up], sources[taken]
        return sum((lost[seat] == 1) - (gained[seat] == 0) for seat in circles[holder])

    for holder, hand in enumerate(hands):
        for position in hand:
            count(position, holder, +1)
    best, fewest, effort = hands.copy(), len(gaps), 0
    while gaps and effort < REPAIR_EFFORT:
        taken, seat = rng.choice(list(gaps))
        swaps = [(holder, position) for holder in circles[seat] for position in hands[holder]]
        rng.shuffle(swaps)
        effort += len(swaps) * (len(circles[seat]) + 10) + len(gaps) // 10
        if rng.random() > RANDOM_REPAIRS:
            swaps.sort(key=lambda swap: harm(swap[0], swap[1], taken))
        holder, given_up = swaps[0]
        hands[holder] = [taken if held == given_up else held for held in hands[holder]]
        count(given_up, holder, -1)
        count(taken, holder, +1)
        if len(gaps) < fewest:
            best, fewest = hands.copy(), len(gaps)
    return best


def _cover(hands: list[list[int]], length: int, rng: Random) -> None:
    """Put each position that nobody holds in place of a spare copy of another."""
    places = [(hand, index) for hand in hands for index in range(len(hand))]
    rng.shuffle(places)
    kept = {hand[index]: number for number, (hand, index) in enumerate(places)}
    spare = [(hand, i) for number, (hand, i) in enumerate(places) if kept[hand[i]] != number]
    missing = [position for position in rng.sample(range(length), length) if position not in kept]
    for (hand, index), position in zip(spare, missing, strict=False):
        hand[index] = position
