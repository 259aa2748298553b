"""Settings of the mind-reading game."""

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from coordlab.engine import Code, Limit, Money, Seconds, StudySettings
from models.errors import InputError
from models.sequences import PUBLISHED, Draw, parse_sequence

from .sequence_file import LAYOUTS, read_sequences


def _drawn_or_given(value: Any) -> Any:
    if isinstance(value, dict):
        return Draw.model_validate(value).sequences()
    return [value] if isinstance(value, str) else value


def _read_if_named(value: Any, folder: Path) -> Any:
    if not (isinstance(value, dict) and value.keys() & {*LAYOUTS, "file"}):
        return value
    (layout, name), *others = value.items()
    if others or layout not in LAYOUTS:
        raise InputError(
            'setting conditions: name a file as { lines = "FILE" } if each line is a sequence, '
            'or as { columns = "FILE" } if each column is'
        )
    return read_sequences(folder / str(name).strip(), layout)


Sequences = Annotated[
    list[Annotated[str, AfterValidator(parse_sequence)]],
    Field(min_length=1, max_length=100),
    BeforeValidator(_drawn_or_given),
]


class MindReadingSettings(StudySettings):
    conditions: dict[Code, Sequences] = Field(
        PUBLISHED,
        min_length=1,
        max_length=100,
        description="Each condition's sequences of R (the target) and B; or a table that names "
        "their file as `lines` or `columns`, or draws them by `rounds`, `ratio`, `count` and "
        "`seed`.",
    )
    reward: Money = Field(Decimal("0.05"), description="Earned when a guess matches the signal.")
    penalty: Money = Field(
        Decimal("0.00"), description="Lost on a miss. The total never falls below zero."
    )
    final_bonus: Money = Field(
        Decimal("0.25"), description="Earned for naming the target colour at the end."
    )
    attention_after: int = Field(
        7,
        ge=0,
        description="The round after which the attention check comes, or the last round of a "
        "shorter game. 0 leaves it out.",
    )
    swap_colors: bool = Field(False, description="Make blue the target for half of each cell.")
    disclosed: bool = Field(
        False, description="Tell participants from the start that the sender is a program."
    )
    matching_seconds: Seconds = Field(
        4.0, description="Mean time on the matching screen. It varies by half either way."
    )
    sender_seconds: Seconds = Field(
        0.8, description="Mean wait for the sender's signal. It varies by half either way."
    )
    idle_seconds: Limit = Field(
        300.0, description="A participant who does nothing for this long has dropped out."
    )

    @classmethod
    def read_files(cls, changes: Mapping[str, Any], folder: Path) -> dict[str, Any]:
        if not isinstance(given := changes.get("conditions"), dict):
            return dict(changes)
        conditions = {name: _read_if_named(value, folder) for name, value in given.items()}
        return {**changes, "conditions": conditions}

    def disclosures(self) -> dict[str, bool]:
        return {"scripted_sender": not self.disclosed}

    def moves_expected(self, people: int) -> int:
        lengths = [len(signals) for given in self.conditions.values() for signals in given]
        return people * (sum(lengths) // len(lengths) + 1)

    def hurried(self, dropouts: bool) -> dict[str, Any]:
        patience = {"idle_seconds": 5} if dropouts else {}
        return {"matching_seconds": 0, "sender_seconds": 0, **patience}
