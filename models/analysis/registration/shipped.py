"""Rewrites the presets' frozen files: python -m models.analysis.registration.shipped"""

from models.analysis.registration.catalog import protocol_for
from models.analysis.registration.freezing import as_text, freeze
from models.predictions.frozen import SHIPPED, read_frozen
from models.presets import PRESETS
from models.studies import resolve

RESEARCH_PRESETS = [name for name, (_, changes) in PRESETS.items() if not changes.get("demo")]


def rewrite(name: str) -> bool:
    """A file that is current keeps its date, and so its hash."""
    path, fresh = SHIPPED / f"{name}.json", freeze(name, protocol_for(resolve(name), {}))
    stamp = dict.fromkeys(["hash", "created_utc", "code_version"])
    if stale := not path.exists() or read_frozen(path) | stamp != fresh | stamp:
        path.write_text(as_text(fresh), encoding="utf-8")
    return stale


if __name__ == "__main__":
    for preset in RESEARCH_PRESETS:
        print(preset, "rewritten" if rewrite(preset) else "current")
