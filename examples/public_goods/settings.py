from decimal import Decimal
from typing import Any, ClassVar, Literal

from pydantic import Field

from coordlab.engine import GroupSettings, Limit, Money, Seconds


class Settings(GroupSettings):
    treatable: ClassVar[tuple[str, ...]] = ("players", "bots", "network")

    players: int = Field(8, ge=3, le=200, description="Seats in a group, bots included.")
    network: Literal["lattice", "random", "complete"] = Field("lattice", description="Its shape.")
    rounds: int = Field(10, ge=1, le=200, description="Rounds in a game.")
    tokens: int = Field(10, ge=1, le=20, description="Given to each player in each round.")
    multiplier: float = Field(2, ge=0, le=10, description="By which each pot grows.")
    token_value: Money = Field(Decimal("0.01"), description="Paid for each token.")
    round_seconds: Limit = Field(20, description="Time to choose.")
    result_seconds: Seconds = Field(4, description="Pause on a round's result.")
    misses_to_drop: int = Field(2, ge=1, description="Missed rounds running that drop a player.")

    def moves_expected(self, people: int) -> int:
        return people * self.rounds

    def hurried(self, dropouts: bool) -> dict[str, Any]:
        patience = {"round_seconds": 3} if dropouts else {}
        return super().hurried(dropouts) | {"result_seconds": 0.05} | patience
