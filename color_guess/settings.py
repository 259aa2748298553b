"""Settings of the colour-code game."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from coordlab.engine import MAX_PLAYERS, GroupSettings, Limit, Money, Seconds, to_cents
from models.colors.clues import check_clues
from models.colors.fitted import with_fit
from models.colors.rules import LARGEST, MODELS, SMALLEST, ColorRule
from models.errors import InputError, did_you_mean
from models.networks import check_network, seats_for
from models.validation import Word

Network = Literal["automata", "random", "lattice"]
PALETTE = "RBYGPO"  # red, blue, yellow, green, purple, orange
SWAPPED: dict[Network, Network] = {"random": "lattice", "lattice": "random"}
LONGEST_CODE, MOST_NEIGHBORS = 20, 12  # what a phone can show
PROPOSALS_A_GAME = 8  # the paper's pace: one every 28 s, for 225 s


class ColorGuessSettings(GroupSettings):
    earlier_defaults: ClassVar[Mapping[str, Any]] = {"absence_seconds": 60}
    treatable: ClassVar[tuple[str, ...]] = (
        *("players", "bots", "order", "degree", "code_length", "colors", "clues"),
        *("max_clue_distance", "conflicting_share", "bot_model", "bot_s", "bot_a"),
    )

    players: int = Field(20, ge=3, le=MAX_PLAYERS, description="Seats in a group, bots included.")
    games: list[Network] = Field(
        ["automata", "random", "lattice", "lattice", "random", "automata"],
        min_length=1,
        max_length=50,
        description="Each game's network: `random`, `lattice`, or `automata` for each player alone "
        "with automata. Built in are automata, random, lattice, lattice, random, automata.",
    )
    order: Literal["balanced", "listed", "swapped"] = Field(
        "balanced",
        description="`listed` plays `games` as given, and `swapped` exchanges random and lattice. "
        "`balanced` gives each to half of a session's groups, within each treatment.",
    )
    degree: int = Field(
        4, ge=2, le=MOST_NEIGHBORS, description="Neighbours of a seat, and automata of a player."
    )
    code_length: int = Field(10, ge=2, le=LONGEST_CODE, description="Positions in a code.")
    colors: int = Field(
        3,
        ge=2,
        le=len(PALETTE),
        description="Colours in use: the first of red, blue, yellow, green, purple and orange.",
    )
    clues: int = Field(3, description="Positions shown to each player.")
    max_clue_distance: int = Field(
        2, description="Each position is known within this many steps of everyone. 0 turns it off."
    )
    automata_colors: int = Field(2, ge=2, le=len(PALETTE), description="Colours against automata.")
    automata_clues: int = Field(5, ge=1, description="Positions shown against automata.")
    conflicting_share: float = Field(
        0.0,
        ge=0,
        lt=1,
        description="Share of a shared game's seats whose clue comes from a conflicting code.",
    )
    briefing_seconds: Seconds = Field(60.0, description="The reminder of the rules before a game.")
    clue_seconds: Limit = Field(10.0, description="How long the clue is shown.")
    game_seconds: Limit = Field(225.0, description="Time to play, from when the clue disappears.")
    score_seconds: Seconds = Field(10.0, description="Pause on one's score.")
    ranking_seconds: Seconds = Field(10.0, description="Pause on the ranking. 0 leaves it out.")
    reveal_code: bool = Field(False, description="Show the secret code with the score.")
    finish_points: int = Field(10, ge=0, le=10**6, description="For finishing a game with a code.")
    position_points: int = Field(100, ge=0, le=10**6, description="For each right position.")
    code_points: int = Field(1000, ge=0, le=10**6, description="Extra, for the whole code.")
    pay_per_1000_points: Money = Field(
        Decimal("0.50"), description="Paid on the total, which is rounded once, to the cent."
    )
    silent_games_to_drop: int = Field(
        1, ge=1, description="Games running without a code that drop a player."
    )
    absence_seconds: Limit = Field(
        180.0, description="A closed tab or a lost connection drops a player after this long."
    )
    stand_ins: bool = Field(False, description="A bot replaces a dropout from the next game on.")
    bot_model: Word = Field("bayes", description="The rule that bots and automata play by.")
    bot_s: float | None = Field(
        None,
        ge=SMALLEST,
        le=LARGEST,
        description="Its s, if not the paper's. Rehearsals use it too.",
    )
    bot_a: float | None = Field(None, ge=SMALLEST, le=LARGEST, description="Its a, likewise.")
    bot_seconds: float = Field(
        28.0, ge=0.05, le=86_400, description="Their mean time between proposals."
    )

    @model_validator(mode="before")
    @classmethod
    def _spell_out_a_fit(cls, given: Any) -> Any:
        """So that a session holds the numbers, and needs no file."""
        if isinstance(arms := given.get("treatments"), list):
            spelt = [with_fit(arm, "bot_") if isinstance(arm, dict) else arm for arm in arms]
            given = given | {"treatments": spelt}
        return with_fit(given, "bot_")

    @model_validator(mode="after")
    def _check_design(self) -> Self:
        if self.bot_model not in MODELS:
            hint = did_you_mean(self.bot_model, MODELS)
            raise InputError(f"unknown bot_model {self.bot_model!r}; {hint}")
        for network in ("random", "lattice"):
            if network in self._networks_possible():
                check_network(network, self.players, self.degree)
                sizes = self.code_length, self.clues, self.max_clue_distance
                check_clues(self.players, self.degree, network, *sizes)
        fewest = -(-self.code_length // (self.degree + 1))
        if "automata" in self.games and not fewest <= self.automata_clues <= self.code_length:
            raise InputError(
                f"automata_clues must be from {fewest}, to cover the code, to code_length "
                f"({self.code_length}), not {self.automata_clues}"
            )
        if self.conflicting_share and not 0 < self.conflicting_seats(self.players) < self.players:
            raise InputError(f"conflicting_share rounds to none or all of {self.players} players")
        if self.conflicting_share and self.reveal_code:
            raise InputError("reveal_code would show players that their clues were conflicting")
        return self

    def check_runnable(self) -> None:
        super().check_runnable()
        if self.conflicting_share and self.unused():
            raise InputError("conflicting_share could never apply: every game is against automata")

    def unused(self) -> set[str]:
        if any(network != "automata" for network in self.games):
            return set()
        return {"colors", "clues", "conflicting_share"}

    def _networks_possible(self) -> set[Network]:
        return {
            *self.schedule(),
            *(SWAPPED.get(n, n) for n in self.games if self.order != "listed"),
        }

    def schedule(self) -> list[Network]:
        """Each game's network, once the order is settled."""
        return [SWAPPED.get(n, n) if self.order == "swapped" else n for n in self.games]

    def all_treatments(self) -> list[dict[str, Any]]:
        crossed = []
        for treatment in self.treatments or [{}]:
            order = treatment.get("order", self.order)
            orders = ("listed", "swapped") if order == "balanced" else (order,)
            crossed += [treatment | {"order": order} for order in orders]
        return crossed

    def conflicting_seats(self, seats: int) -> int:
        return seats_for(self.conflicting_share, seats)

    def rule(self, model: str | None = None) -> ColorRule:
        return ColorRule(
            **with_fit({"model": model or self.bot_model, "s": self.bot_s, "a": self.bot_a})
        )

    def cents_for(self, points: int) -> int:
        return to_cents(self.pay_per_1000_points * points / 1000)

    def disclosures(self) -> dict[str, bool]:
        return {
            "bots": super().disclosures()["bots"] or self.stand_ins,
            "automata": "automata" in self.games,
            "conflicting": any(variant.conflicting_share for variant in self.variants()),
        }

    def facts(self) -> dict[str, Any]:
        pay = self.cents_for(1000)
        points = {
            name: f"{value:,}"
            for name, value in self
            if name.endswith("_points") and type(value) is int
        }
        return (
            super().facts()
            | points
            | {"games": len(self.games), "pay": self.money(pay) if pay else ""}
        )

    def moves_expected(self, people: int) -> int:
        return self.people_seated(people) * len(self.games) * PROPOSALS_A_GAME

    def hurried(self, dropouts: bool) -> dict[str, Any]:
        return {
            "briefing_seconds": 0.2,
            "clue_seconds": 0.6,
            "game_seconds": 3,
            "score_seconds": 0.1,
            "ranking_seconds": 0.1,
            "bot_seconds": 3 / PROPOSALS_A_GAME,
            "silent_games_to_drop": len(self.games) + 1,  # a busy computer can miss so short a game
            "manual_start": False,
            **({"absence_seconds": 4} if dropouts else {}),
        }
