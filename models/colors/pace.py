"""When bots, automata and scripted participants propose."""

from random import Random


def first_delay(mean_gap: float, rng: Random) -> float:
    """Filling in a first code takes a while, but nobody puts it off."""
    return mean_gap * rng.uniform(0.2, 0.6)


def next_gap(mean_gap: float, rng: Random) -> float:
    return max(rng.expovariate(1 / mean_gap), 0.001)
