"""What a researcher decides before any data is in, beyond the study's settings."""

from typing import Any, Literal

from pydantic import Field, field_validator

from models.learners.mixtures import plain_model
from models.learners.options import Ties, Update
from models.validation import Strict, Word

MAX_SAMPLE = 20_000
UNNAMED = "unnamed"  # the outcome of a plan that was frozen without one
EXCLUSIONS = {
    "failed_attention": "Failed the attention check",
    "flagged": "Flagged for the speed or pattern of their answers",
}


class Plan(Strict):
    models: list[str] = Field([], max_length=12)  # the first is the hypothesis; none means all
    treatments: list[str] = Field([], max_length=12)  # each is contrasted with each other
    outcome: Word | None = None  # of the contrasts; None is the game's usual one
    people: str | None = None  # the model that the contrasts' power rests on
    hypothesis: str = Field("", max_length=10_000)
    sample: int | None = Field(None, ge=3, le=MAX_SAMPLE)  # people, networks or games
    alpha: float = Field(0.05, ge=0.001, le=0.5)
    power: float = Field(0.8, ge=0.5, le=0.999)
    exclude: list[Literal["failed_attention", "flagged"]] = Field(["failed_attention"])
    memory: float = 12
    memory_sd: float = 2
    update: Update = "penalize"
    ties: Ties = "recent"
    runs: int = Field(500, ge=40, le=20_000)  # simulated for each model and treatment
    seed: int = Field(0, ge=0)

    @field_validator("models", "treatments", "exclude", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        words = given.replace(",", " ").split() if isinstance(given, str) else given
        plain = (plain_model(str(one)) for one in words)
        return [word for word in dict.fromkeys(plain) if word != "none"]

    @property
    def learner(self) -> dict[str, Any]:
        return self.model_dump(include={"memory", "memory_sd", "update", "ties"})
