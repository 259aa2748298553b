"""What the command line takes as text, Python may give as a DataFrame, a list or a mapping."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from models.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

type FileOrFrame = str | Path | pd.DataFrame
type FilesOrFrames = FileOrFrame | Mapping[str, pd.DataFrame]


def as_path(given: object) -> Any:
    """A path, with ~ spelt out. Anything else, such as None or a DataFrame, stays as it is."""
    try:
        return Path(given).expanduser() if isinstance(given, str | PathLike) else given
    except RuntimeError:
        raise InputError(f"cannot find the home folder in {given}") from None


def as_list(given: str | Sequence[str] | None) -> Sequence[str] | None:
    return list(filter(None, map(str.strip, given.split(",")))) if isinstance(given, str) else given


def as_mapping(given: str | Mapping[str, str] | None) -> Mapping[str, str]:
    if not isinstance(given, str):
        return given or {}
    pairs = [piece.partition("=") for piece in as_list(given) or ()]
    mapping = {ours.strip().lower(): theirs.strip() for ours, _, theirs in pairs}
    if len(mapping) < len(pairs) or not all(mapping.values()):
        raise InputError(f"write --columns as player=id,round=Trial and so on, not {given!r:.80}")
    return mapping


def csv_bytes(table: FileOrFrame, most: int) -> bytes:
    """One byte more than `most` shows that a file is too large, without reading it all."""
    if not isinstance(table, str | PathLike):
        return table.to_csv(index=False).encode()
    with Path(table).open("rb") as file:
        return file.read(most + 1)
