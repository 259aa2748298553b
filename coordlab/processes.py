"""How coordlab's own processes start."""

import gc
import sys
from importlib.util import find_spec
from pathlib import Path

HOME = Path(__file__).parent.parent  # of both our packages


def find_our_models() -> None:
    """A command ignores a researcher's own models.py. Their program may need it, so it is told."""
    found = find_spec("models")
    if not (found and found.origin) or Path(found.origin).parent.samefile(HOME / "models"):
        return
    started = sys.orig_argv[-len(sys.argv)] if sys.argv[0] == "-m" else sys.argv[0]
    if Path(started).stem != "coordlab":
        raise ImportError(f"{found.origin} hides coordlab's package `models`; please rename it.")
    sys.path.insert(0, str(HOME))


def python(module: str) -> list[str]:
    """A command that runs one of our modules, whatever files lie in the working folder."""
    start = "import runpy, sys; sys.path.insert(0, {!r}); runpy.run_module({!r}, None, '__main__')"
    return [sys.executable, "-P", "-c", start.format(str(HOME), module)]


def collect_seldom() -> None:
    """For a command. At its usual pace, the collector takes a third of a large export's time."""
    gc.set_threshold(50_000)


def collect_briefly() -> None:
    """For the server, where play must not wait while it goes through all that was imported."""
    gc.freeze()
    gc.set_threshold(20_000, 5, 10)
