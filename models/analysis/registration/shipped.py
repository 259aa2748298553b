"""Rewrites the presets' frozen files: python -m models.analysis.registration.shipped"""

import subprocess
import sys
import tempfile
from pathlib import Path

from models.predictions.frozen import SHIPPED, read_frozen


def rewrite(path: Path) -> bool:
    """A file that is current keeps its date, and so its hash."""
    with tempfile.TemporaryDirectory() as scratch:
        new = Path(scratch, path.name)
        command = [sys.executable, "-m", "coordlab", "preregister", path.stem, "--out", str(new)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        kept, fresh = read_frozen(path), read_frozen(new)
        apart = dict.fromkeys(["hash", "created_utc", "code_version", "settings"])
        if kept | apart == fresh | apart and fresh["settings"].items() <= kept["settings"].items():
            return False
        path.write_bytes(new.read_bytes())
    return True


if __name__ == "__main__":
    for file in sorted(SHIPPED.glob("*.json")):
        print(file.stem, "rewritten" if rewrite(file) else "current")
