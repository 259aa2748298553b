"""A sweep: every combination of some lists of values, and the tidy table that comes of it."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product
from typing import Any

from models.errors import InputError

MAX_CELLS = 20_000
_NUMBER = r"\s*(\d{0,12}\.\d{1,12}|\d{1,12})\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.|:|-){_NUMBER}(?::{_NUMBER})?")

Row = dict[str, Any]


@dataclass
class Sweep:
    """A row holds a cell's settings, then its measures, each with its `estimate`'s columns."""

    title: str
    rows: list[Row]
    varied: list[str]  # the settings that differ between rows
    measures: dict[str, str]  # each column to show and draw, and its label
    notes: list[str] = field(default_factory=list)
    tables: dict[str, list[Row]] = field(default_factory=dict)  # what follows from several rows


def grid(given: Mapping[str, Any]) -> tuple[list[Row], list[str]]:
    """Every combination of the values, the last changing fastest, and the names that vary.

    A value is one thing, a list of them, or text such as `tp,luce`, `2..6` or `0..0.5:0.02`.
    Pieces of text stay text, for the caller to validate. Settings that are None are left out.
    """
    lists = {name: values(name, value) for name, value in given.items() if value is not None}
    if (cells := math.prod(map(len, lists.values()))) > MAX_CELLS:
        raise InputError(f"a sweep has at most {MAX_CELLS:,} combinations, not {cells:,}")
    rows = [dict(zip(lists, cell, strict=True)) for cell in product(*lists.values())]
    return rows, [name for name, listed in lists.items() if len(listed) > 1]


def values(name: str, given: Any) -> list[Any]:
    if isinstance(given, str):
        pieces = filter(None, map(str.strip, given.split(",")))
        listed = [value for piece in pieces for value in _expand(name, piece)]
    else:
        listed = list(given) if isinstance(given, Iterable) else [given]
    if not listed:
        raise InputError(f"{name}: give at least one value")
    return list(dict.fromkeys(listed))


def _expand(name: str, piece: str) -> list[str]:
    """A range includes both ends. Decimals keep 0.1 + 0.2 from becoming 0.30000000000000004."""
    if not (found := _RANGE.fullmatch(piece)):
        return [piece]
    first, last, step = (Decimal(number or 1) for number in found.groups())
    if not (step > 0 and first <= last) or (found[3] is None and (first % 1 or last % 1)):
        raise InputError(
            f"{name}: write a range as 2..6, or with a step as 0..0.5:0.1, not {piece}"
        )
    count = int((last - first) / step) + 1
    if count > MAX_CELLS:
        raise InputError(f"{name}: a range has at most {MAX_CELLS:,} values, not {count:,}")
    return [str(first + place * step) for place in range(count)]


def estimate(name: str, value: float, low: float, high: float) -> Row:
    """A measure's columns: its value, and the ends of its 95% interval."""
    return {name: float(value), f"{name}_low": float(low), f"{name}_high": float(high)}


def groups(rows: Sequence[Row], names: Sequence[str]) -> dict[tuple[Any, ...], list[Row]]:
    """The rows that share each combination of these settings."""
    found: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        found.setdefault(tuple(row[name] for name in names), []).append(row)
    return found
