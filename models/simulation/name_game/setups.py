"""What to simulate, checked in one place."""

import math
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from models.errors import InputError
from models.learners.catalog import Model, find_model, stock_of
from models.learners.memory_sizes import memory_chances
from models.learners.options import MAX_MEMORY, Options
from models.learners.rules import Rule
from models.networks import Topology, check_edges, check_network

MAX_PLAYERS = 10_000
MAX_MOVES = 20_000_000


class Setup(Options):
    """Described in docs/name-game.md. The learners' own options are inherited."""

    model: str = "tp"
    start: Literal["blank", "established"] = "blank"
    players: int = Field(24, ge=2, le=MAX_PLAYERS)
    confederates: int = Field(0, ge=0)
    names: int = Field(10, ge=1, le=10_000)
    rounds: int = Field(75, ge=1, le=100_000)
    dissenters: int = Field(2, ge=0)
    memory_sd: float = Field(0.0, ge=0)
    network: Topology = "complete"
    degree: int = 4
    rewiring: float = Field(0.1, ge=0, le=1)
    edges: tuple[tuple[int, int], ...] = ()  # of a custom network, with seats from 1

    # A live game's schedule. The names are those of a study's settings, where it has them.
    pairing: Literal["lockstep", "free"] = "lockstep"
    answer_seconds: float = Field(3.5, ge=0.001, le=3600)
    feedback_seconds: float = Field(2.0, ge=0)
    rematch_seconds: float = Field(3.0, ge=0.001)
    game_seconds: float = Field(1e12, gt=0)
    max_rounds: int = Field(0, ge=0)
    bots: int = Field(0, ge=0)
    bot_model: str = "tp"
    bot_memory: int = Field(12, ge=1, le=MAX_MEMORY)
    trigger_round: int | None = Field(None, ge=0)  # None commits confederates from the start
    consensus_share: float = Field(0.9, gt=0.5, le=1)
    challenger: int | None = Field(None, ge=1)  # the rank of their name; None takes the least used
    closed_list: bool = False  # first names are then all as likely

    @property
    def learners(self) -> int:
        """Those who stand for people."""
        return self.players - self.confederates - self.bots

    @property
    def timed(self) -> bool:
        """Does it take more than the paper's common rounds?"""
        return self.pairing == "free" or self.trigger_round is not None or self.bots > 0

    @property
    def round_cap(self) -> int:
        """A game on the clock closes when anyone has played this many, as a live one does."""
        return self.max_rounds or 2 * self.rounds

    @property
    def has_bots(self) -> bool:
        """Confederates are bots until they turn."""
        return self.timed and self.learners < self.players

    @property
    def learner_options(self) -> dict[str, Any]:
        return self.model_dump(include=set(Options.model_fields))

    @property
    def mixture(self) -> dict[Rule, int]:
        """How many learners follow each rule."""
        return apportion(find_model(self.model), self.learners)

    @model_validator(mode="before")
    @classmethod
    def _stock_suits_the_model(cls, given: Any) -> Any:
        model = given.get("model")
        stock = isinstance(model, str) and stock_of(model)
        return {"names": stock} | given if stock else given

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if self.learners < 1:
            raise InputError(f"confederates and bots must be fewer than players ({self.players})")
        if self.players * self.rounds > MAX_MOVES:
            raise InputError(f"players times rounds must be at most {MAX_MOVES:,}")
        if self.start == "established" and self.trigger_round is not None:
            raise InputError("confederates who wait for a trigger need a blank start")
        for rule in self.mixture:
            if rule.tipping_only and self.start != "established":
                raise InputError(f"{rule.name} is for tipping only; add --start established")
        memory_chances(self.memory, self.memory_sd)
        check_network(self.network, self.players, self.degree)
        if (self.network == "custom") != bool(self.edges):
            raise InputError("a custom network, and no other, takes a list of edges")
        if self.edges:
            check_edges(self.players, self.edges)
        return self


def apportion(model: Model, seats: int) -> dict[Rule, int]:
    """Seats that are left over go to the largest remainders."""
    due = {rule: round(seats * share, 9) for rule, share in model.items()}
    counts = {rule: math.floor(exact) for rule, exact in due.items()}
    by_remainder = sorted(due, key=lambda rule: counts[rule] - due[rule])
    for rule in by_remainder[: seats - sum(counts.values())]:
        counts[rule] += 1
    return counts
