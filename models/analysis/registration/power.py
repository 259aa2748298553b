"""How large a sample must be for the preregistered tests to find what is there."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from models.analysis.registration import t_tests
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


def finding_difference(protocol: Protocol) -> Powers:
    model, (one, other) = protocol.models[0], protocol.plan.treatments
    aim = f"find that treatments {one} and {other} differ if {model} is true"
    return {aim: cache(partial(_difference_rate, protocol))}


def _difference_rate(protocol: Protocol, size: int) -> float:
    rng, cells = np.random.default_rng(protocol.plan.seed), np.array(protocol.cells)
    studies = min(STUDIES, MAX_DRAWS // size)
    arms = [
        rng.choice(
            protocol.outcomes(protocol.models[0], name),
            (studies, np.array(protocol.allocation(size))[cells == name].sum()),
        )
        for name in protocol.plan.treatments
    ]
    return float((t_tests.welch(*arms) < protocol.plan.alpha).mean())


def sizes(protocol: Protocol) -> range:
    """The samples that fill every cell alike."""
    return range(-(-FEWEST // protocol.step) * protocol.step, protocol.largest + 1, protocol.step)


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
            more = "" if protocol.unit == "people" else "; raise --runs to look further"
            raise InputError(
                f"even {options[last]:,} {protocol.unit} give only "
                f"{powers[aim](options[last]):.0%} power to {aim}{more}"
            )
        reach = min(2 * reach + 1, last)
    return options[bisect_left(range(reach), True, key=enough)]
