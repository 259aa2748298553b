"""A learner's options, checked in one place."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from models.errors import InputError, did_you_mean
from models.learners.mind import Mind
from models.learners.rules import RULES, Rule

MAX_MEMORY = 1000

Update = Literal["penalize", "buffer", "bag"]
Ties = Literal["recent", "random"]


class Options(BaseModel):
    """Described in docs/models.md."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    memory: int = Field(12, ge=1, le=MAX_MEMORY)
    update: Update = "penalize"
    ties: Ties = "recent"
    threshold_noise: float = Field(0.0, ge=0)
    random_pick: float = Field(0.0, ge=0, le=1)
    runner_up: float = Field(0.0, ge=0, le=1)
    prior: float = Field(0.75, ge=0.5, lt=1)
    learning_rate: float = Field(0.3, ge=0, le=1)


def find_rule(model: str | Rule) -> Rule:
    if isinstance(model, Rule):
        return model
    if model not in RULES:
        raise InputError(f"unknown model {model!r}; {did_you_mean(str(model), RULES)}")
    return RULES[model]


def new_mind(rule: Rule, names: int = 0, **given: Any) -> Mind:
    """An empty mind with room for names 0 to `names` - 1."""
    options = _check(given)
    if options.memory < rule.least_memory:
        raise InputError(f"this model needs a memory of at least {rule.least_memory}")
    return Mind(
        capacity=options.memory,
        threshold=rule.threshold(options.memory),
        penalize=options.update != "buffer",
        bag=options.update == "bag",
        random_ties=options.ties == "random",
        queue=[0] * options.memory,
        counts=[0] * names,
        **options.model_dump(exclude={"memory", "update", "ties"}),
    )


def _check(given: dict[str, Any]) -> Options:
    try:
        return Options(**given)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        if error["type"] == "extra_forbidden":
            hint = did_you_mean(name, Options.model_fields)
            raise InputError(f"unknown option {name!r}; {hint}") from None
        raise InputError(f"{name}: {error['msg'].lower()}, not {error['input']!r:.60}") from None
