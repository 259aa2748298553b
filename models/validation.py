"""Checks settings and options, and says in one line what is wrong with them."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from models.errors import InputError, did_you_mean


class Strict(BaseModel):
    """Refuses unknown names, so that a misspelt setting is never silently ignored."""

    noun: ClassVar[str] = "option"  # what messages call a field
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        validate_default=True,
    )

    @field_validator("*", mode="before")
    @classmethod
    def _true_is_not_one(cls, value: Any, info: ValidationInfo) -> Any:
        field = cls.model_fields[str(info.field_name)]
        if isinstance(value, bool) and field.annotation is not bool:
            raise ValueError("cannot be true or false")
        return value

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError("; ".join(map(cls._explain, error.errors()[:5]))) from None

    @classmethod
    def _explain(cls, error: Mapping[str, Any]) -> str:
        name = ".".join(map(str, error["loc"]))
        if error["type"] == "extra_forbidden":
            hint = f"; {did_you_mean(name, cls.model_fields)}" if len(error["loc"]) == 1 else ""
            return f"unknown {cls.noun} {name!r}{hint}"
        if error["type"] == "value_error":
            reason = str(error["ctx"]["error"])
        else:
            reason = f"{error['msg'][0].lower()}{error['msg'][1:]}, not {error['input']!r:.60}"
        return f"{cls.noun} {name}: {reason}" if name else reason
