"""Runs heavy work in a child process, where it cannot hold up play or swell the server."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, cast

from coordlab.processes import collect_seldom, python

_one_at_a_time = threading.Lock()  # a small server has memory for no more


def run_in_subprocess[T](function: Callable[..., T], *arguments: Any) -> T:
    """Call a module-level function, whose module must not import oTree. This blocks."""
    with _one_at_a_time:
        child = subprocess.run(
            python(__name__),
            input=pickle.dumps((function, arguments)),
            stdout=subprocess.PIPE,
            check=True,
        )
    result = pickle.loads(child.stdout)
    if isinstance(result, Exception):
        raise result
    return cast(T, result)


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    collect_seldom()
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        result = function(*arguments)
    except Exception as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
