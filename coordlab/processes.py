"""How coordlab's own processes start."""

import gc
import sys
from pathlib import Path


def python(module: str) -> list[str]:
    """A command that runs one of our modules, whatever files lie in the working folder."""
    home = str(Path(__file__).parent.parent)
    start = "import runpy, sys; sys.path.insert(0, {!r}); runpy.run_module({!r}, None, '__main__')"
    return [sys.executable, "-P", "-c", start.format(home, module)]


def collect_seldom() -> None:
    """For a command. At its usual pace, the collector takes a third of a large export's time."""
    gc.set_threshold(50_000)


def collect_briefly() -> None:
    """For the server, where play must not wait while it goes through all that was imported."""
    gc.freeze()
    gc.set_threshold(20_000, 5, 10)
