"""Rewrites the presets' frozen files: python -m models.analysis.registration.shipped"""

from models.analysis.registration.catalog import protocol_for
from models.analysis.registration.freezing import as_text, freeze
from models.predictions.frozen import SHIPPED, departures, read_frozen
from models.presets import PRESETS
from models.studies import resolve

RESEARCH_PRESETS = [name for name, (_, changes) in PRESETS.items() if not changes.get("demo")]


def rewrite(name: str) -> bool:
    """A file that is current keeps its date, and so its hash."""
    path, settings = SHIPPED / f"{name}.json", resolve(name)
    fresh = freeze(name, protocol_for(settings, {}))
    apart = dict.fromkeys(["hash", "created_utc", "code_version", "settings"])
    kept = read_frozen(path) if path.exists() else None
    if kept and kept | apart == fresh | apart and not departures(kept, settings):
        return False
    path.write_text(as_text(fresh), encoding="utf-8")
    return True


if __name__ == "__main__":
    for preset in RESEARCH_PRESETS:
        print(preset, "rewritten" if rewrite(preset) else "current")
