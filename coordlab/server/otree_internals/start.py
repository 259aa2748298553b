"""Sets oTree up in this process, as its own commands do."""

import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

from starlette.types import ASGIApp

from coordlab.catalog import PROJECT


def start_otree(folder: Path) -> ASGIApp:
    """oTree imports its project from the working folder, and writes there too."""
    (folder / "_static").mkdir(parents=True, exist_ok=True)
    for name in ("settings", "project"):
        shutil.copy(PROJECT / f"{name}.py", folder)
        sys.modules.pop(name, None)  # a researcher's own, in their own program
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    import_module("otree.main").setup()
    app: ASGIApp = import_module("otree.asgi").app
    return app
