"""The sender's scripts. R is the target colour and B the other one."""

from fractions import Fraction
from random import Random

from pydantic import Field

from models.errors import InputError
from models.validation import Strict

MAX_ROUNDS = 200

# The published conditions, named by their number of rounds.
PUBLISHED = {
    "16": ["RBRRBBRRBBRRRRRB", "RBBRRRBRBRRBBRRR", "RRBRRBBRRBRRRBRB"],
    "18": ["RRRBBRRBRRBRRBRRRB", "RBRRRRRBBRRBRBRRRB", "RRBRRRBBRRRBBBRRRR"],
    "20": ["RRBBRRRBBRBBRBBRRRRR", "RRRBRRBBBRRBRRRBBBRR", "RBBRRRRRBBBBBRRBRRRR"],
    "24": ["BRRRBRBRBRRBBBRRRRBBBRRR", "RRRBBBRBRRRBBRBRRBBBRRRR", "BRRRBBBRRRBRBBRRRBBRRRRB"],
}


def parse_sequence(text: str) -> str:
    """Read a sequence as typed, in either case and with any spaces or commas."""
    sequence = "".join(text.replace(",", " ").split()).upper()
    if stray := next((signal for signal in sequence if signal not in "RB"), None):
        raise InputError(f"a sequence holds only R and B, not {stray!r}")
    if not 1 <= len(sequence) <= MAX_ROUNDS:
        raise InputError(f"a sequence has 1 to {MAX_ROUNDS} signals, not {len(sequence)}")
    return sequence


class Draw(Strict):
    """A request for distinct random sequences. The same seed gives the same ones."""

    rounds: int = Field(ge=2, le=MAX_ROUNDS)
    ratio: str = Field(pattern=r"^[1-9]\d{0,3} *: *[1-9]\d{0,3}$")  # red to total, such as 5:8
    count: int = Field(3, ge=1, le=100)
    seed: int = 0

    def sequences(self) -> list[str]:
        reds = self.rounds * Fraction(*map(int, self.ratio.split(":")))
        if reds.denominator != 1 or reds > self.rounds:
            raise InputError(f"{self.rounds} rounds cannot be split {self.ratio} (red to total)")
        signals = "R" * int(reds) + "B" * (self.rounds - int(reds))
        rng, drawn = Random(self.seed), dict[str, None]()
        for _ in range(100 * self.count):
            drawn["".join(rng.sample(signals, self.rounds))] = None
            if len(drawn) == self.count:
                return list(drawn)
        raise InputError(f"there are not {self.count} different sequences of that length and ratio")
