"""A learner's options, checked in one place."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from models.errors import InputError, did_you_mean
from models.learners.mind import Mind
from models.learners.own_rules import (
    load_rule,
    own_rule_files,
    own_rule_folder,
    own_sources,
)
from models.learners.rules import RULES, Rule
from models.text_files import check_is_own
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
    random_pick: float = Field(0.0, ge=0, le=1)
    runner_up: float = Field(0.0, ge=0, le=1)
    prior: float = Field(0.75, ge=0.5, lt=1)
    learning_rate: float = Field(0.3, ge=0, le=1)


def model_names(*, tipping: bool = False) -> list[str]:
    """Our models, then the researcher's own. `tipping` adds those that are only for tipping."""
    ours = [name for name, rule in RULES.items() if tipping or not rule.tipping_only]
    return [*ours, *(name for name in own_rule_files() if name not in RULES)]


def find_rule(model: str | Rule) -> Rule:
    if isinstance(model, Rule):
        return model
    path = own_rule_files().get(model)
    if path and model in RULES:
        raise InputError(f"rules/{path.name} has the name of a built-in model; rename it")
    if not path and model not in RULES:
        hint = did_you_mean(str(model), model_names(tipping=True))
        raise InputError(f"unknown model {model!r}; {hint}")
    if not path:
        return RULES[model]
    check_is_own(path)
    return load_rule(path, own_sources([model])[model], new_mind)


def carried_rule(model: str, sources: Mapping[str, str]) -> Rule:
    """A session's rule, whatever the files now say. One of format 1 carries no sources."""
    if model in sources:
        return load_rule(own_rule_folder() / f"{model}.py", sources[model], new_mind)
    return RULES.get(model) or kept_rule(model)


def kept_rule(model: str | Rule) -> Rule:
    """The rule as this process first found it, so that no edit changes a learner at play."""
    return _first_found(own_rule_folder(), model)


@cache
def _first_found(folder: Path, model: str | Rule) -> Rule:
    return find_rule(model)


def new_mind(rule: Rule, names: int = 0, **given: Any) -> Mind:
    """An empty mind with room for names 0 to `names` - 1."""
    options = Options.checked(given)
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
