"""How often the preregistered tests reject, in studies that `coordlab power` has never seen.

python -m benchmarks.error_rates
"""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from coordlab.protocols import protocol_for
from coordlab.studies import resolve
from models.analysis.registration import power
from models.analysis.registration.protocol import Array, Protocol
from models.learners import Learner, draw_memory

CASES = [
    ("mind_reading", ("tp", "two_thirds"), 300),
    ("name_game", ("tp", "luce"), 400),
    ("color_guess", ("bayes", "majority"), 500),
]


def rejections(
    planned: Protocol, true: str, size: int, studies: int, deals: int = 1
) -> dict[str, float]:
    """The share of separate studies, played under `true`, that reject each model.

    Further `deals` share the same units out among the studies again, which steadies a small count.
    """
    columns = (_people if planned.unit == "people" else _groups)(planned, true, size, studies)
    rng, tables = np.random.default_rng(0), []
    for _ in range(deals):
        tables += [pd.DataFrame({k: v[n] for k, v in columns.items()}) for n in range(studies)]
        order = rng.permuted(np.indices((studies, size))[0], axis=0)
        columns = {k: np.take_along_axis(v, order, axis=0) for k, v in columns.items()}
    return {
        model: float(np.mean([planned.p_value(one, model) < planned.plan.alpha for one in tables]))
        for model in planned.models
    }


def _people(planned: Any, true: str, size: int, studies: int) -> dict[str, Array]:
    """The live bots' learners play, one guess at a time."""
    rng, cells = Random(1), np.tile(np.arange(size) % planned.step, (studies, 1))

    def answer(cell: int) -> bool:
        learner = Learner(true, memory=draw_memory(rng))
        for signal in planned.sequences[cell]:
            learner.hear(learner.choose(rng) or rng.choice("RB"), signal)
        return bool(learner.choose(rng) == "R")

    expected = {f"expected_{model}": planned.chances(model)[cells] for model in planned.models}
    return {"hits": np.vectorize(answer)(cells), **expected}


def _groups(planned: Protocol, true: str, size: int, studies: int) -> dict[str, Array]:
    """Fresh units from another seed, each used once."""
    each = size // len(set(planned.cells))
    plan = planned.plan.model_dump() | {"seed": planned.plan.seed + 1, "runs": studies * each}
    fresh: Any = protocol_for(planned.settings, plan)
    pools = [fresh.simulated(true, cell) for cell in dict.fromkeys(fresh.cells)]

    def by_study(parts: Sequence[Array]) -> Array:
        return np.hstack([part.reshape(studies, each) for part in parts])

    expected = {f"expected_{m}": by_study([p.expected(m) for p in pools]) for m in fresh.models}
    return {"hits": by_study([pool.hits for pool in pools]), **expected}


def main() -> None:
    for study, models, studies in CASES:
        protocol = protocol_for(resolve(study), {"models": models})
        size = power.needed(protocol, power.telling_apart(protocol, *models))
        for true, other in models, models[::-1]:
            found = rejections(protocol, true, size, studies)
            print(
                f"{study}, {studies} studies of {size} {protocol.unit} under {true}: it is "
                f"rejected in {found[true]:.1%}, and {other} in {found[other]:.1%} "
                f"(stated: {protocol.rejection_rate(true, other, size):.1%})",
                flush=True,
            )


if __name__ == "__main__":
    main()
