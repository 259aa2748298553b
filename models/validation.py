"""Checks settings and options, and says in one line what is wrong with them."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from models.errors import InputError, did_you_mean


def plain_words(value: Any) -> Any:
    """Text, or each text in a list, in lower case and without stray spaces."""
    if isinstance(value, list):
        return [one.strip().lower() if isinstance(one, str) else one for one in value]
    return value.strip().lower() if isinstance(value, str) else value


def plain_names(table: Mapping[str, Any]) -> dict[str, Any]:
    """The same settings, with their names as plain words."""
    plain = {plain_words(name): value for name, value in table.items()}
    if len(plain) < len(table):
        raise InputError("a setting is given twice, in different letter case")
    return plain


def _is_choice(annotation: Any) -> bool:
    return get_origin(annotation) is Literal or any(map(_is_choice, get_args(annotation)))


@cache
def _choices(kind: type[BaseModel]) -> set[str]:
    return {name for name, field in kind.model_fields.items() if _is_choice(field.annotation)}


Word = Annotated[str, BeforeValidator(plain_words)]


class Strict(BaseModel):
    """Refuses unknown names, so that a misspelt setting is never silently ignored."""

    noun: ClassVar[str] = "option"  # what messages call a field
    model_config = ConfigDict(
        defer_build=True,  # every command imports every game, and uses few of their models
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

    @field_validator("*", mode="before")
    @classmethod
    def _choices_in_any_case(cls, value: Any, info: ValidationInfo) -> Any:
        return plain_words(value) if info.field_name in _choices(cls) else value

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
