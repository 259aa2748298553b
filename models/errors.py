"""The one error that is the user's to fix."""

import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """Bad input. The message is one line that names the cause."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint to end a message about an unknown name."""
    known = list(known)
    if close := get_close_matches(name.lower(), known, n=1):
        return f"did you mean {close[0]}?"
    return f"choose from {', '.join(known)}"


def blame(what: str, error: BaseException, home: Path | str) -> str:
    """One line on an error in a researcher's own code, which is the file or folder `home`."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(Path(frame.filename), frame.lineno) for frame in frames]
    if isinstance(error, SyntaxError):
        places.append((Path(error.filename or ""), error.lineno))
    for file, line in reversed(places):
        if file.is_relative_to(home):
            what = f"{Path(what, file.relative_to(home)).as_posix()}, line {line}"
            break
    cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return f"{what}: {cause}"
