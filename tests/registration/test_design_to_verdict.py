"""Preregister, play, export and report. The tutorial does the third game, on a real server."""

import re
import shlex
from pathlib import Path

import pytest

import coordlab
from coordlab.server.exports.files import write_export
from coordlab.testing import Table
from models.analysis.report import standalone_page
from models.predictions.frozen import read_frozen
from tests.conftest import ROOT


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COORDLAB_STUDIES", str(tmp_path))


@pytest.mark.parametrize(
    ("settings", "models", "players", "units"),
    [
        ('preset = "name_game"\nplayers = 8\nrounds = 15', "tp,luce,imitate", 24, 3),
        (
            'preset = "color_guess"\nplayers = 8\ngames = ["random", "lattice", "lattice"]',
            "bayes,majority,voter",
            8,
            3,
        ),
    ],
    ids=["name_game", "color_guess"],
)
def test_the_verdict_favours_the_model_that_played(settings, models, players, units):
    played = models.split(",")[-1]
    Path("studies.toml").write_text(f'[mine]\n{settings}\npreregistration = "plan.json"')
    coordlab.preregister("mine", "plan.json", models=models, sample=units, runs=40, alpha=0.001)
    # On the fake clock, since a real server's timing, and so its data, is never the same twice.
    marks = {"source": "rehearsal", "preregistration": read_frozen(Path("plan.json"))["hash"]}
    table = Table("mine", players, marks=marks)
    table.enter(*(f"p{number}" for number in range(players)))
    table.play_out(played, think=lambda: table.rng.uniform(2, 5))
    write_export([table.history().source], Path("out"), overwrite=False)
    results = coordlab.compare("out", prereg="plan.json", runs=0)
    assert (results.summary["favoured"], results.summary["analysed"]) == ([played], units)
    assert results["sessions"]["registered"].all()
    for name in [name for name in results.figures if name.startswith("exploratory")]:
        del results.figures[name]  # slow to draw, and the games' own tests draw them
    page = standalone_page(results)
    assert page.count("<img") == 2 and "scripted players, not people" in page


def test_a_rule_edited_after_the_plan_is_refused_and_a_plans_rule_is_never_run():
    (rule := Path("rules/mine.py")).parent.mkdir()
    rule.write_text(source := "def threshold(capacity):\n    return 2\n")
    Path("studies.toml").write_text(
        '[mine]\npreset = "mind_reading"\npreregistration = "plan.json"'
    )
    coordlab.preregister("mine", "plan.json", models="tp,mine", sample=12, runs=40)
    frozen = read_frozen(Path("plan.json"))
    table = Table("mine", marks={"preregistration": frozen["hash"]})
    table.enter(*"abcdefghijkl")
    table.play_out()
    write_export([table.history().source], Path("out"), overwrite=False)
    rule.write_text(source.replace("2", "8"))
    with pytest.raises(coordlab.InputError, match="differs from the preregistered rule"):
        coordlab.compare("out", prereg="plan.json", runs=0)
    rule.unlink()
    with pytest.raises(coordlab.InputError, match="if you trust it"):
        coordlab.compare("out", prereg="plan.json", runs=0)
    rule.write_bytes(frozen["rules"]["mine"].replace("\n", "\r\n").encode())
    assert coordlab.compare("out", prereg="plan.json", runs=0).summary["analysed"] == 12


def test_the_tutorial(cli):
    text, printed = (ROOT / "docs" / "tutorial.md").read_text("utf-8"), []
    for kind, block in re.findall(r"```(toml|sh|text)\n(.*?)```", text, re.DOTALL):
        if kind == "toml":
            Path("studies.toml").write_text(block)
        elif kind == "text":
            assert all(line in printed[-1] for line in block.splitlines())
        for line in block.splitlines() * (kind == "sh"):
            program, *arguments = shlex.split(line, comments=True)
            if arguments != ["serve"]:  # the monitor's own tests start a server
                status, out, error = cli(*arguments)
                assert (program, status) == ("coordlab", 0), error
                printed.append(out)

    assert "The verdict favours optimize." in printed[-1]
    page = Path("report/report.html").read_text("utf-8")
    assert re.findall(r'"section">\d\. (\w+)', page) == [
        *("Participants", "Preregistered", "Exploratory", "Deviations", "Methods")
    ]
    assert read_frozen(Path("plan.json"))["hash"] in page and "oTree: An open-source" in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    assert {"verdict.svg", "verdict.pdf", "bands.pdf"} <= {
        f.name for f in Path("report/figures").iterdir()
    }
    assert Path("report/tables/tests.csv").exists()
