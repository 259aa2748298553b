"""How often the colour analysis's 95% intervals hold the truth, in simulated 17-player sessions.

python -m benchmarks.color_intervals [SESSIONS]
"""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from models.analysis.color_guess import LAYOUTS, accuracy
from models.analysis.color_guess.choices import tally
from models.analysis.color_guess.fitting import METHODS, fit
from models.analysis.color_guess.sample import read_sample
from models.analysis.tables import find_tables
from models.colors.rules import ColorRule

TRUTHS = [(0.57, 0.19), (0.35, 0.5), (0.8, 0.08)]
exports: Any = import_module("tests.support.color_export")  # untyped, as all tests are


def main(sessions: int) -> None:
    fits, ends = [], []
    for number, (s, a) in enumerate(TRUTHS):
        for seed in range(number * sessions, (number + 1) * sessions):
            tables = exports.play_session(17, ColorRule(s=s, a=a), seed, exports.SIX_GAMES[1:5])
            with TemporaryDirectory() as folder:
                found, _ = find_tables(exports.save_tables(tables, Path(folder)), LAYOUTS)
            people = read_sample(found, None)[0]
            choices = tally(people)
            assert choices
            for method in METHODS:
                got = fit(choices, "bayes", method)
                row: dict[str, Any] = {"s": s, "a": a, "method": method}
                for name, true in ("s", s), ("a", a):
                    row[f"{name}_covered"] = got[f"{name}_low"] <= true <= got[f"{name}_high"]
                    row[f"{name}_within_0.05"] = abs(got[name] - true) <= 0.05
                    row[f"{name}_mean"] = got[name]
                fits.append(row)
            if not number:
                tests = accuracy.topology_tests(people).iloc[-1]
                ends.append(accuracy.over_time(people).iloc[-1].to_dict() | tests.to_dict())
    print(pd.DataFrame(fits).groupby(["s", "a", "method"]).mean().round(3).to_string())
    end = pd.DataFrame(ends)
    truth = end["accuracy"].mean()
    print(f"Final accuracy covered: {((end['low'] <= truth) & (truth <= end['high'])).mean():.3f}")
    print("Share with P < 0.05:", (end[tests.index[1:]] < 0.05).mean().to_dict())


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
