"""Finds the functions that a function calls, and describes each well enough to notice any edit."""

import pickle
import sys
from collections.abc import Callable, Iterator
from inspect import getclosurevars
from types import CodeType, FunctionType, ModuleType
from typing import Any

LIBRARIES = {*sys.stdlib_module_names, "numba", "numpy"}


def reach(first: Callable[..., Any]) -> list[Callable[..., Any]]:
    """The function and all that it leads to, short of the libraries that numba knows."""
    found = [first]
    for function in found:
        for value in _used(function):
            if _is_followed(value) and value not in found:
                found.append(value)
    return found


def describe(function: Callable[..., Any]) -> list[Any]:
    """Its code, and the values that compiling would freeze into it."""
    return [_describe(value) for value in (function.__code__, *_used(function))]


def _used(function: Callable[..., Any]) -> Iterator[Any]:
    yield from function.__defaults__ or ()
    yield from getclosurevars(function).nonlocals.values()
    names = list(dict.fromkeys(_names(function.__code__)))
    scopes = [function.__globals__]
    for scope in scopes:
        for value in (scope[name] for name in names if name in scope):
            yield value
            is_followed = isinstance(value, ModuleType) and not _in_library(value.__name__)
            if is_followed and all(vars(value) is not seen for seen in scopes):
                scopes.append(vars(value))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_followed(value: Any) -> bool:
    return isinstance(value, FunctionType) and not _in_library(value.__module__)


def _in_library(module: str) -> bool:
    return module.partition(".")[0] in LIBRARIES


def _describe(value: Any) -> Any:
    if isinstance(value, CodeType):
        constants = [_describe(constant) for constant in value.co_consts]
        return value.co_code, value.co_names, value.co_varnames, value.co_freevars, constants
    if hasattr(value, "py_func"):  # already decorated for numba
        return [describe(function) for function in reach(value.py_func)]
    if isinstance(value, FunctionType):
        return value.__module__, value.__qualname__, _describe(value.__code__)
    if isinstance(value, tuple):
        return repr(value), [_describe(item) for item in value]
    return pickle.dumps(value) if hasattr(value, "tobytes") else repr(value)  # repr cuts arrays
