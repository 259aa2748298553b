"""Everything that the `coordlab` command does, as Python functions.

Each is imported on first use, because the analysis libraries take a second to load.
"""

from importlib import import_module
from typing import Any

from models.errors import InputError
from models.version import VERSION as __version__

_HOMES = {
    "backup": "coordlab.backups",
    "block": "coordlab.commands.block",
    "check": "coordlab.commands.check",
    "compare": "coordlab.commands.compare",
    "export": "coordlab.exporting",
    "forget": "coordlab.commands.forget",
    "pay": "coordlab.commands.pay",
    "power": "coordlab.commands.power",
    "preregister": "coordlab.commands.preregister",
    "verify": "coordlab.commands.preregister",
    "predict": "coordlab.commands.predict",
    "rehearse": "coordlab.rehearsal.run",
    "reproduce": "coordlab.commands.reproduce",
    "restore": "coordlab.backups",
    "serve": "coordlab.serving",
    "simulate": "coordlab.commands.simulate",
}

__all__ = ["InputError", "__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'coordlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
