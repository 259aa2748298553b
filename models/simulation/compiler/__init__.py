"""Compiles plain Python functions with numba, together with all that they call.

numba's disk cache notices an edit only to the outermost function's file. So each kernel is stored
under a fingerprint of all the code and constants that it reaches, as they are in memory.
"""

import re
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

import numba
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import register_jitable

from models.errors import InputError
from models.simulation.compiler import native
from models.simulation.compiler.reach import describe, reach

FAST = {"forceinline": True, "error_model": "numpy", "_nrt": False}  # nothing allocates
CHECKED = {"boundscheck": True, "error_model": "python", "_nrt": False}  # for researchers' code

_registered: set[Callable[..., Any]] = set(native.REPLACED)
_kernels: dict[str, Callable[..., None]] = {}
_compiling = Lock()


def compiled(kernel: Callable[..., None], *example: Any) -> Callable[..., None]:
    """The kernel, ready for arguments of the same types as the example's. It releases the GIL."""
    functions = reach(kernel)
    signature = numba.typeof(example)
    parts = [*map(describe, functions), native.SOURCE, FAST, CHECKED, signature]
    fingerprint = sha256(repr(parts).encode()).hexdigest()[:24]
    with _compiling:
        if fingerprint in _kernels:
            return _kernels[fingerprint]
        for function in set(functions) - _registered:
            register_jitable(**(CHECKED if _is_own(function) else FAST))(function)
            _registered.add(function)
        entry = FunctionType(_entry.__code__, {"__name__": __name__, "_kernel": kernel})
        entry.__qualname__ = f"kernel_{fingerprint}"  # which names its files in the cache
        try:
            jit = numba.njit((signature,), cache=True, nogil=True, _nrt=False)
            _kernels[fingerprint] = jit(entry)
        except (NumbaError, UnsupportedBytecodeError) as error:
            if not (files := sorted({f.__code__.co_filename for f in functions if _is_own(f)})):
                raise
            raise InputError(_explain(str(error), files)) from error
    return _kernels[fingerprint]


def direct(kernel: Any) -> Callable[..., None]:
    """A compiled kernel that takes its arguments' types on trust. Checking can outlast a run."""
    entry = kernel.get_overload(kernel.signatures[0])
    return lambda *arguments: entry(arguments)


def _is_own(function: Callable[..., Any]) -> bool:
    return not function.__module__.startswith("models.")


def _explain(report: str, files: list[str]) -> str:
    """numba's report runs to pages. The place that it names first is the deepest."""
    for file, line in re.findall(r'File "(.+?)", line (\d+)', report):
        if path := next((Path(own) for own in files if Path(own).name == Path(file).name), None):
            where = f"{path.parent.name}/{path.name}, line {line}"
            break
    else:
        where = ", ".join(f"{path.parent.name}/{path.name}" for path in map(Path, files))
    return (
        f"{where} cannot be compiled. A rule keeps to numbers, loops, math, the fields of Mind and "
        "the steps in models.learners.mind, with no lists, sets, dicts or text of its own"
    )


_kernel: Callable[..., None]


def _entry(*arguments: Any) -> None:
    _kernel(*arguments)  # noqa: F821
