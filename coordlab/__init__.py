"""Everything that the `coordlab` command does, as Python functions.

Each is imported on first use, because the analysis libraries take a second to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coordlab.processes import find_our_models

find_our_models()

from models.errors import InputError  # noqa: E402
from models.version import VERSION as __version__  # noqa: E402

if TYPE_CHECKING:  # for editors
    from coordlab.backups import backup, restore
    from coordlab.commands.block import block
    from coordlab.commands.check import check
    from coordlab.commands.compare import compare
    from coordlab.commands.fit import fit
    from coordlab.commands.forget import forget
    from coordlab.commands.new import new
    from coordlab.commands.pay import pay
    from coordlab.commands.power import power
    from coordlab.commands.predict import predict
    from coordlab.commands.preregister import preregister, verify
    from coordlab.commands.reproduce import reproduce
    from coordlab.commands.simulate import simulate
    from coordlab.exporting import export
    from coordlab.rehearsal.run import rehearse
    from coordlab.serving import serve

__all__ = ["InputError", "__version__", "backup", "block", "check", "compare", "export", "forget"]
__all__ += ["new", "pay", "power", "predict", "preregister", "rehearse", "reproduce", "restore"]
__all__ += ["fit", "serve", "simulate", "verify"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'coordlab' has no attribute {name!r}")
    command = "preregister" if name == "verify" else name
    return getattr(import_module(f"coordlab.commands.{command}"), name)


def __dir__() -> list[str]:
    return __all__
