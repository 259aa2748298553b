"""Reads what a researcher writes for a model: a name, a fitted file's path, or a mixture."""

import math
from typing import Annotated, Any

from pydantic import BeforeValidator

from models.errors import InputError
from models.learners.fit_files import SUFFIX


def plain_model(text: Any) -> Any:
    """In lower case, unless it holds a path."""
    if not isinstance(text, str):
        return text
    return text.strip() if SUFFIX in text else text.strip().lower()


ModelName = Annotated[str, BeforeValidator(plain_model)]


def shares(model: str) -> dict[str, float]:
    """Of each name in `tp`, `tp+luce` or `tp:0.75+luce:0.25`."""
    parts = [
        (part, "", "") if part.endswith(SUFFIX) else part.partition(":")
        for part in map(plain_model, model.split("+"))
    ]
    try:
        weights = {name.strip(): float(weight if colon else 1) for name, colon, weight in parts}
    except ValueError:
        weights = {}
    alike = len({colon for _, colon, _ in parts}) == 1 and len(weights) == len(parts)
    if not (alike and min(weights.values()) >= 0 and 0 < sum(weights.values()) < math.inf):
        raise InputError(f"write a mixture as tp+luce or tp:0.75+luce:0.25, not {model!r:.60}")
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}
