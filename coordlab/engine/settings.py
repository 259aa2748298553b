"""The settings that every study has. Each game adds its own in a subclass."""

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PrivateAttr, StringConstraints

from coordlab.engine.machine import home_of
from coordlab.engine.money import format_money, to_cents
from models.errors import InputError
from models.validation import Strict

Money = Annotated[Decimal, Field(ge=0, le=100_000, decimal_places=2)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]
Limit = Annotated[float, Field(gt=0, le=86_400)]
Text = Annotated[str, Field(max_length=50_000)]
Currency = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{3}$", to_upper=True)]
Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")]

CONSENT = """\
You are invited to take part in a research study on how people learn and coordinate. You will \
play a short game and then answer a few optional questions.

Taking part is voluntary. You may stop at any time and keep what you have earned. We expect no \
risks beyond those of everyday computer use.

We record your choices, how long they take, and your answers. They are stored under a random \
code, and may be published without anything that identifies you.

Some details of the study can only be explained once it is over. You will get a full explanation \
at the end."""


class StudySettings(Strict):
    noun: ClassVar[str] = "setting"
    game: ClassVar[str]  # its name, which is that of the package that defines the settings
    pictures: ClassVar[tuple[str, ...]] = ()  # the settings that name one
    earlier_defaults: ClassVar[Mapping[str, Any]] = {}  # a plan that has one allows today's
    # Not a setting, so that no file or request can supply code to run.
    _rules: Mapping[str, str] = PrivateAttr(default_factory=dict)

    title: str = Field(
        "Research study", min_length=1, max_length=80, description="Heading of every page."
    )
    demo: bool = Field(False, description="Marks the data as a demonstration, not research data.")
    preregistration: str = Field(
        "",
        max_length=500,
        description="A file made by `coordlab preregister`, or a preset's name for the file that "
        "ships with it. A session that departs from it is refused, unless marked as below.",
    )
    pilot: bool = Field(False, description="Marks the data as a pilot, to be left out of analysis.")
    deviation: str = Field(
        "",
        max_length=1000,
        description="Why this session departs from its preregistration. Its data counts, and the "
        "report gives the reason.",
    )
    consent_text: Text = Field(
        CONSENT, min_length=1, description="The consent form. A blank line starts a paragraph."
    )
    debrief_text: Text = Field(
        "", description="Shown after the game's own account of what really happened."
    )
    contact: str = Field(
        "", max_length=500, description="Whom to ask, shown at consent and at the end."
    )
    survey: bool = Field(True, description="Offer the short optional survey after the game.")
    once_per: Literal["game", "study"] = Field(
        "game",
        description="An ID is turned away if it has taken part in any study of this `game`, whose "
        "debrief explains them all, or only if in this `study`.",
    )
    labels_are_seats: bool = Field(
        False,
        description="Participant labels name lab seats, not people, so they may come again.",
    )
    currency: Currency = Field("USD", description="Three-letter currency code.")
    participation_fee: Money = Field(
        Decimal("1.00"), description="Paid on top of the game's earnings."
    )
    fee_for_dropouts: bool = Field(
        True, description="Those who pass the check and then drop out get the fee too."
    )
    code_finished: Code = Field("FINISHED", description="Completion code after a full game.")
    code_dropped: Code = Field("DROPPED", description="Completion code after leaving early.")
    code_not_seated: Code = Field(
        "NOTSEATED", description="Completion code for those who got no place in a game."
    )
    code_no_consent: Code = Field("NOCONSENT", description="Completion code after declining.")

    def money(self, cents: int) -> str:
        return format_money(cents, self.currency)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.game = home_of(cls)

    @classmethod
    def read_files(cls, changes: Mapping[str, Any], folder: Path) -> dict[str, Any]:
        """The changes, with any files that they name read in or checked."""
        return dict(changes)

    def changed(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Every setting's value after these changes, still to be validated."""
        return {**self.model_dump(), **changes}

    def check_runnable(self) -> None:
        """Check what only a new session must meet. Validators must not, so that any log opens."""
        if self.code_finished.upper() == self.code_no_consent.upper():
            raise InputError("code_no_consent must differ from code_finished, which earns the fee")

    def bot_models(self) -> set[str]:
        """The rules that its bots may play by, where those can be a researcher's own."""
        return set()

    def carrying(self, rules: Mapping[str, str]) -> Self:
        """The same settings, whose bots play by these sources and not by files."""
        copy = self.model_copy()
        copy._rules = rules
        return copy

    def disclosures(self) -> dict[str, bool]:
        """What the debrief must own up to."""
        return {}

    def facts(self) -> dict[str, Any]:
        """For the game's templates: each setting as people read it, and in `has`, if it is set.

        `round_seconds` becomes `round_time`, and so on.
        """
        facts: dict[str, Any] = {"has": {name: bool(value) for name, value in self}}
        for name, value in self:
            if isinstance(value, Decimal):
                facts[name] = self.money(to_cents(value))
            elif name.endswith("_seconds") and value is not None:
                facts[name.removesuffix("seconds") + "time"] = duration(value)
            elif isinstance(value, bool | int | float | str):
                facts[name] = value
        return facts

    def full_group(self) -> int:
        return 1

    def lobby_allowance(self) -> float:
        """The most seconds that anyone waits for a game."""
        return 0.0

    def people_needed(self) -> int:
        """The fewest participants with whom a game can start."""
        return 1

    def moves_expected(self, people: int) -> int:
        """About how many moves this many people make, to pace a rehearsal."""
        return people

    def hurried(self, dropouts: bool) -> dict[str, Any]:
        """Changes that shorten the game's waits, and with `dropouts` its patience too."""
        return {}


def duration(seconds: float) -> str:
    in_minutes = seconds >= 120 and seconds % 60 == 0
    return f"{seconds / 60:g} minutes" if in_minutes else f"{seconds:g} seconds"
