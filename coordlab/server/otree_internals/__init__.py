"""The one package that touches oTree's private parts. oTree is pinned exactly for its sake.

Each use is covered in tests/server.
"""

from typing import Any


def patch(owner: object, name: str, replacement: Any) -> Any:
    """Returns what was there. If another release has nothing there, this fails at once."""
    stock = getattr(owner, name)
    setattr(owner, name, replacement)
    return stock
