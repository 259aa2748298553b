"""Installs the last commit as users would, and runs the main job far from the checkout.

Each Python gets a new environment, which takes a built wheel and then the repository's git URL.

example: python tests/deploy/installs.py python3.14
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def new_environment(folder, python=sys.executable):
    run(python, "-m", "venv", "--without-pip", folder)
    return folder / "bin"


def pip(binaries, *arguments):
    run(sys.executable, "-m", "pip", "--python", binaries / "python", *arguments)


def build_wheel(source, folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("coordlab-*.whl"))


def main_job(binaries, folder):
    def coordlab(arguments):
        return json.loads(run(binaries / "coordlab", *arguments.split(), "--json", cwd=folder))

    home = run(binaries / "python", "-Pc", "import coordlab; print(coordlab.__file__)", cwd=folder)
    assert Path(home).is_relative_to(binaries.parent)
    rehearsal = coordlab("rehearse mind_reading --players 6 --pace fast --out out")
    assert (rehearsal["finished"], rehearsal["moves_lost"]) == (6, 0)
    assert coordlab("compare out --out report")["participants"] == 6
    assert any((folder / "report").iterdir())
    assert coordlab("simulate name_game --model imitate --players 8 --runs 4 --seed 1")["converged"]


def main(pythons):
    url = f"git+{ROOT.as_uri()}@{run('git', 'rev-parse', 'HEAD', cwd=ROOT).strip()}"
    with tempfile.TemporaryDirectory() as scratch:
        sources = {"wheel": build_wheel(url, Path(scratch)), "git URL": url}
        for python in pythons:
            binaries = new_environment(Path(tempfile.mkdtemp(dir=scratch)), python)
            for name, source in sources.items():
                began = time.monotonic()
                pip(binaries, "install", "--no-compile", source)
                main_job(binaries, Path(tempfile.mkdtemp(dir=scratch)))
                pip(binaries, "uninstall", "--yes", "coordlab")
                version = run(python, "--version").strip()
                print(f"{version}, {name}: passed in {time.monotonic() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [sys.executable])
