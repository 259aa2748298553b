"""How sure an observed share is. It is plain arithmetic, for numbers and whole columns alike."""

from statistics import NormalDist
from typing import Any

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def wilson(hits: Any, trials: Any) -> tuple[Any, Any]:
    """The ends of Wilson's 95% interval, which behaves near 0 and 1 and in small samples."""

    def low(hits: Any) -> Any:  # in a form that is exactly 0 with no hits
        spread = Z * (hits * (trials - hits) / trials + Z**2 / 4) ** 0.5
        return hits**2 / trials / (hits + Z**2 / 2 + spread)

    return low(hits), 1 - low(trials - hits)
