"""A learner's options and parameters, checked in one place."""

from typing import Any, Literal

from pydantic import Field

from models.errors import InputError
from models.learners.mind import Mind, name_fields, parameters
from models.learners.rules import Rule
from models.validation import Strict

MAX_MEMORY = 1000

Update = Literal["penalize", "buffer", "bag"]
Ties = Literal["recent", "random"]


class Options(Strict):
    """Described in docs/models.md."""

    memory: int = Field(12, ge=1, le=MAX_MEMORY)
    update: Update = "penalize"
    ties: Ties = "recent"
    threshold_noise: float = Field(0.0, ge=0)
    habit: float = Field(0.0, ge=0, le=1)
    lapse: float = Field(0.0, ge=0, le=1)
    random_pick: float = Field(0.0, ge=0, le=1)
    runner_up: float = Field(0.0, ge=0, le=1)
    prior: float = Field(0.75, ge=0.5, lt=1)
    learning_rate: float = Field(0.3, ge=0, le=1)


def new_mind(rule: Rule, names: int = 0, **given: Any) -> Mind:
    """An empty mind with room for names 0 to `names` - 1. A rule's fitted values come first."""
    given |= rule.values
    own: dict[str, Any] = {name: [0.0] * names for name in name_fields(rule.mind)}
    for name, (usual, low, high) in parameters(rule.mind).items():
        own[name] = value = given.pop(name, usual)
        kind, words = (int, "whole number") if isinstance(usual, int) else (int | float, "number")
        if not (isinstance(value, kind) and low <= value <= high):
            raise InputError(f"{name} must be a {words} from {low:g} to {high:g}, not {value!r}")
    options = Options.checked(given)
    if options.memory < rule.least_memory:
        raise InputError(f"this model needs a memory of at least {rule.least_memory}")
    return rule.mind(
        capacity=options.memory,
        threshold=rule.threshold(options.memory),
        penalize=options.update != "buffer",
        bag=options.update == "bag",
        random_ties=options.ties == "random",
        queue=[0] * options.memory,
        counts=[0] * names,
        **options.model_dump(exclude={"memory", "update", "ties"}),
        **own,
    )
