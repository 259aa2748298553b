"""How large a sample must be for the preregistered tests to find what is there."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations
from math import comb

import numpy as np

from models.analysis import t_tests
from models.analysis.registration.groups import STUDIES
from models.analysis.registration.protocol import Protocol
from models.errors import InputError

Powers = dict[str, Callable[[int], float]]  # each aim's power at a size, by its description

FEWEST = 3
STEADY_FOR = 5  # steps: an exact test's power rises in a saw-tooth
MAX_DRAWS = 10_000_000


def telling_apart(protocol: Protocol, one: str, other: str) -> Powers:
    return {
        f"reject {tested} if {true} is true": cache(partial(protocol.rejection_rate, true, tested))
        for true, tested in ((one, other), (other, one))
    }


def finding_differences(protocol: Protocol) -> Powers:
    """Frozen files hold these descriptions, so they call treatments what the plan does."""
    return {
        f"find that treatments {one} and {other} differ if {protocol.people} is true": cache(
            partial(_difference_rate, protocol, (one, other))
        )
        for one, other in combinations(protocol.plan.treatments, 2)
    }


def _difference_rate(protocol: Protocol, pair: tuple[str, str], size: int) -> float:
    rng, cells = np.random.default_rng(protocol.plan.seed), np.array(protocol.cells)
    studies = min(STUDIES, MAX_DRAWS // size)
    arms = [
        rng.choice(
            protocol.outcomes(protocol.people, name),
            (studies, np.array(protocol.allocation(size))[cells == name].sum()),
        )
        for name in map(protocol.cell_of, pair)
    ]
    return float((t_tests.welch(*arms) < protocol.plan.alpha / comb(len(protocol.arms), 2)).mean())


def sizes(protocol: Protocol) -> range:
    """The samples that fill every cell alike."""
    return range(-(-FEWEST // protocol.step) * protocol.step, protocol.largest + 1, protocol.step)


def within_reach(protocol: Protocol, powers: Powers) -> Powers:
    """The aims that the largest sample would meet."""
    most, wanted = sizes(protocol)[-1], protocol.plan.power
    return {aim: rate for aim, rate in powers.items() if rate(most) >= wanted}


def needed_for_contrasts(protocol: Protocol, powers: Powers) -> int:
    """Some treatments may be expected to be alike, but not all."""
    return needed(protocol, within_reach(protocol, powers) or powers)


def needed(protocol: Protocol, powers: Powers) -> int:
    """The smallest sample from which every aim has the planned power, and keeps it."""
    options, wanted = sizes(protocol), protocol.plan.power

    def enough(index: int) -> bool:
        following = options[index : index + STEADY_FOR]
        return all(power(size) >= wanted for size in following for power in powers.values())

    last, reach = len(options) - 1, 0
    while not enough(reach):
        if reach == last:
            aim = min(powers, key=lambda aim: powers[aim](options[last]))
            more = "" if protocol.unit == "people" else "; change the design, or raise --runs"
            raise InputError(
                f"even {options[last]:,} {protocol.unit} give only "
                f"{powers[aim](options[last]):.0%} power to {aim}{more}"
            )
        reach = min(2 * reach + 1, last)
    return options[bisect_left(range(reach), True, key=enough)]
