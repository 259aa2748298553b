"""A published number or statement, what we find, and whether the two agree.

Agreement is always computed. An explanation is shown only for a difference, and one that rests on
the authors' own method only if following that method really gives their number.
"""

from dataclasses import dataclass, replace
from decimal import Decimal

STANDARD_ERRORS = 3.1  # so that chance alone parts one of 24 pairs in only 1 report in 20
UNEXPLAINED = "We know of no cause. Check that the data is as published, and try more --runs."


@dataclass(frozen=True)
class Claim:
    quantity: str
    paper: str
    ours: str
    agrees: bool
    why: str = UNEXPLAINED

    def because(self, why: str, authors_way: float | None = None) -> Claim:
        if authors_way is None:
            return replace(self, why=why)
        check = number(self.quantity, self.paper, authors_way)
        return replace(self, why=f"{why} That way we get {check.ours}.") if check.agrees else self


def number(quantity: str, paper: str, ours: float, error: float = 0) -> Claim:
    """Agrees to the paper's last digit or, where either was sampled, within sampling `error`."""
    printed = Decimal(paper.replace(",", "").removesuffix("%"))
    scale, unit = (100, "%") if paper.endswith("%") else (1, "")
    decimals = -int(printed.as_tuple().exponent)
    slack = 0.5 * 10**-decimals + STANDARD_ERRORS * error * scale
    shown = decimals + (decimals < 3 and not isinstance(ours, int) and not error)
    if shown > decimals and f"{ours * scale:.{shown}f}".endswith("5"):
        shown += 1  # to show which way it rounds
    agrees = abs(ours * scale - float(printed)) <= slack
    return Claim(quantity, paper, f"{ours * scale:,.{shown}f}{unit}", bool(agrees))
