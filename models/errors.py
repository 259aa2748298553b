"""The one error that is the user's to fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message is one line that names the cause."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint to end a message about an unknown name."""
    known = list(known)
    if close := get_close_matches(name.lower(), known, n=1):
        return f"did you mean {close[0]}?"
    return f"choose from {', '.join(known)}"
