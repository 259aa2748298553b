"""Compiles plain Python functions with numba, together with all that they call.

numba's disk cache notices an edit only to the outermost function's file. So each kernel is stored
under a fingerprint of all the code and constants that it reaches, as they are in memory.
"""

from collections.abc import Callable
from hashlib import sha256
from types import FunctionType
from typing import Any

import numba
from numba.extending import register_jitable

from models.simulation.compiler import native
from models.simulation.compiler.reach import describe, reach

FAST = {"forceinline": True, "error_model": "numpy", "_nrt": False}  # nothing allocates
CHECKED = {"boundscheck": True, "error_model": "python", "_nrt": False}  # for researchers' code

_registered: set[Callable[..., Any]] = set(native.REPLACED)
_kernels: dict[str, Callable[..., None]] = {}


def compiled(kernel: Callable[..., None], *example: Any) -> Callable[..., None]:
    """The kernel, ready for arguments of the same types as the example's. It releases the GIL."""
    functions = reach(kernel)
    signature = numba.typeof(example)
    parts = [*map(describe, functions), native.SOURCE, FAST, CHECKED, signature]
    fingerprint = sha256(repr(parts).encode()).hexdigest()[:24]
    if fingerprint not in _kernels:
        for function in set(functions) - _registered:
            ours = function.__module__.startswith("models.")
            register_jitable(**(FAST if ours else CHECKED))(function)
            _registered.add(function)
        entry = FunctionType(_entry.__code__, {"__name__": __name__, "_kernel": kernel})
        entry.__qualname__ = f"kernel_{fingerprint}"  # which names its files in the cache
        _kernels[fingerprint] = numba.njit((signature,), cache=True, nogil=True, _nrt=False)(entry)
    return _kernels[fingerprint]


_kernel: Callable[..., None]


def _entry(*arguments: Any) -> None:
    _kernel(*arguments)  # noqa: F821
