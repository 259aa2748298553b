"""From Python, a table may be a DataFrame wherever the command line takes a file."""

from collections.abc import Mapping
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


def csv_bytes(table: FileOrFrame, most: int) -> bytes:
    """One byte more than `most` shows that a file is too large, without reading it all."""
    if not isinstance(table, str | PathLike):
        return table.to_csv(index=False).encode()
    with Path(table).open("rb") as file:
        return file.read(most + 1)
