"""The file that `coordlab fit --out` writes: rules by name, with their shares and fitted values.

It holds no code, so somebody else's is safe to use.
"""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from models.errors import InputError
from models.validation import Strict

SUFFIX = ".json"


class FittedRule(Strict):
    rule: str = Field(pattern=r"^\w+$")
    share: float = Field(default=1.0, gt=0)  # of the people
    values: dict[str, int | float | str] = Field(default_factory=dict)


class FitFile(Strict):
    noun = "entry"

    coordlab_fit: Literal[1] = 1  # the format
    chooses: Literal["names", "colors"] = "names"
    rules: list[FittedRule] = Field(min_length=1, max_length=20)
    fitted_to: dict[str, Any] = Field(default_factory=dict)

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def is_fit(source: str) -> bool:
    """No rule in Python starts like this."""
    return source.lstrip().startswith("{")


def parse_fit(name: str, source: str) -> FitFile:
    try:
        content = json.loads(source)
        if not isinstance(content, dict) or "coordlab_fit" not in content:
            raise InputError("coordlab fit --out did not write it")
        return FitFile.checked(content)
    except (InputError, ValueError, RecursionError) as error:
        raise InputError(f"the fitted model {name} cannot be read: {error}") from None
