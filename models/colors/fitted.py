"""A fitted file as a colour model: it stands for its rule, s and a."""

from collections.abc import Mapping
from typing import Any

from models.colors.rules import RULES
from models.errors import InputError
from models.learners.catalog import find_fit
from models.learners.fit_files import SUFFIX
from models.learners.mixtures import plain_model
from models.learners.own_files import own_file


def with_fit(given: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """The same settings, but that a model which names a fitted file is spelt out."""
    name = plain_model(str(given.get(f"{prefix}model", "bayes")))
    if name in RULES or not (path := own_file(name)) or path.suffix != SUFFIX:
        return dict(given)
    if (fit := find_fit(name)).chooses != "colors":
        raise InputError(f"{name} was not fitted to the colour game")
    spelt = {"model": fit.rules[0].rule, **fit.rules[0].values}
    return {**given, **{prefix + key: value for key, value in spelt.items()}}
