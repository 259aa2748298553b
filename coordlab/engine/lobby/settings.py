"""Settings of every game that is played in groups."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from coordlab.engine.settings import Limit, Money, StudySettings
from models.errors import InputError, did_you_mean
from models.validation import plain_names, plain_words

MAX_PLAYERS = 2000


class GroupSettings(StudySettings):
    # What a treatment may change: nothing that the instructions mention.
    treatable: ClassVar[tuple[str, ...]] = ("players", "bots")

    players: int = Field(24, ge=2, le=MAX_PLAYERS, description="Seats in a network, bots included.")
    bots: int = Field(0, ge=0, description="Seats that ordinary bots hold from the start.")
    treatments: list[dict[str, Any]] = Field(
        [],
        max_length=100,
        description="Tables of settings that differ between networks. Each network gets one of "
        "those used least so far in the session, at random.",
    )
    networks: int = Field(
        0, ge=0, description="The most networks that a session forms. 0 sets no limit."
    )
    lobby_seconds: Limit = Field(600.0, description="The longest that anyone waits for a network.")
    underfilled: Literal["release", "start_smaller", "fill_with_bots"] = Field(
        "release",
        description="What happens at that limit: `release` the person with pay, `start_smaller`, "
        "or `fill_with_bots`.",
    )
    min_people: int = Field(
        6, ge=1, description="The fewest people with whom an underfilled network starts."
    )
    ready_seconds: Limit = Field(20.0, description="Time to answer the ready check.")
    manual_start: bool = Field(
        False, description="Even a full lobby waits for the experimenter, or for its limit."
    )
    waiting_pay: Money = Field(Decimal("0.15"), description="Earned per minute in the lobby.")

    @field_validator("treatments")
    @classmethod
    def _in_any_case(cls, treatments: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [
            {name: plain_words(value) for name, value in plain_names(treatment).items()}
            for treatment in treatments
        ]

    @model_validator(mode="after")
    def _check_seats(self) -> Self:
        for number, treatment in enumerate(self.treatments, 1):
            if unknown := next((name for name in treatment if name not in self.treatable), None):
                hint = did_you_mean(unknown, self.treatable)
                raise InputError(f"treatments, number {number}: cannot vary {unknown!r}; {hint}")
            try:
                self.treated(treatment)
            except InputError as error:
                raise InputError(f"treatments, number {number}: {error}") from None
        if self.people_seats < 1:
            raise InputError(
                f"players ({self.players}) leaves no seat for a person beside the bots"
            )
        return self

    def check_runnable(self) -> None:
        super().check_runnable()
        variants = self.variants()
        if self.underfilled != "release" and all(
            variant.fewest_allowed() == variant.people_seats for variant in variants
        ):
            raise InputError(
                f"underfilled = {self.underfilled} could never apply: a game needs all "
                f"{self.full_group()} people (min_people is {self.min_people}; nobody plays alone)"
            )
        varied = {name for treatment in self.treatments for name in treatment}
        for name in sorted(varied.intersection(*(variant.unused() for variant in variants))):
            raise InputError(f"treatments vary {name}, which would apply in none of them")

    def unused(self) -> set[str]:
        """Settings that a treatment may change, but that make no difference in this design."""
        return set()

    @property
    def people_seats(self) -> int:
        return self.players - self.bots

    def with_bots(self, people: list[str]) -> list[str | None]:
        """Everyone who has a seat in a game that starts with these people. A bot is None."""
        filling = self.underfilled == "fill_with_bots"
        return [*people, *[None] * (self.players - len(people) if filling else self.bots)]

    def treated(self, treatment: dict[str, Any]) -> Self:
        return self.checked(self.changed(treatment) | {"treatments": []}).carrying(self._rules)

    def all_treatments(self) -> list[dict[str, Any]]:
        """What the lobby balances. A game may cross them with a factor of its own."""
        return self.treatments

    def variants(self) -> list[Self]:
        """The settings under each treatment."""
        return [self.treated(treatment) for treatment in self.all_treatments()] or [self]

    def lobby_allowance(self) -> float:
        return self.lobby_seconds + self.ready_seconds if self.full_group() > 1 else 0.0

    def fewest_possible(self) -> int:
        """Nobody can play alone."""
        alone = self.people_seats == self.players and self.underfilled != "fill_with_bots"
        return 2 if alone else 1

    def fewest_allowed(self) -> int:
        """The fewest people with whom the lobby starts a network by itself."""
        if self.underfilled == "release":
            return self.people_seats
        return min(max(self.min_people, self.fewest_possible()), self.people_seats)

    def full_group(self) -> int:
        return max(variant.people_seats for variant in self.variants())

    def people_needed(self) -> int:
        return max(variant.fewest_allowed() for variant in self.variants())

    def people_seated(self, arrivals: int) -> int:
        """About how many of these get a game."""
        group = self.full_group()
        return min(arrivals // group, self.networks or arrivals) * group or arrivals

    def disclosures(self) -> dict[str, bool]:
        seated = any(variant.people_seats < variant.players for variant in self.variants())
        return {"bots": seated or self.underfilled == "fill_with_bots"}

    def hurried(self, dropouts: bool) -> dict[str, Any]:
        return {"manual_start": False}

    def facts(self) -> dict[str, Any]:
        """Without those that treatments vary, which no one value would tell truly."""
        varied = {name for treatment in self.treatments for name in treatment}
        varied |= {name.replace("_seconds", "_time") for name in varied}
        facts = {name: fact for name, fact in super().facts().items() if name not in varied}
        return facts | {"alone": self.demo and self.full_group() == 1}

    @staticmethod
    def describe(treatment: Mapping[str, Any]) -> str:
        """A treatment in words, to end a title."""
        return "".join(f", {name} {value!s:.20}" for name, value in treatment.items())
