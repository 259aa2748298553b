"""A researcher's own rule, from the how-to page and with the usual mistakes."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from coordlab.server.exports.files import write_export
from coordlab.studies import resolve
from coordlab.testing import Table
from models.errors import InputError
from models.learners import RULES, Learner, model_names
from models.learners.catalog import find_model
from models.learners.options import new_mind
from models.simulation.name_game import simulate_runs
from tests.conftest import ROOT

PAGE = (ROOT / "docs" / "own-rule.md").read_text("utf-8")
FICKLE = """
from models.learners.mind import remember

def threshold(capacity):
    return 9

def hear(mind, said, heard, dice):
    if mind.size == 0 or dice.flip(0.5):
        remember(mind, said, heard, dice)
"""


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.delenv("COORDLAB_STUDIES")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules").mkdir()
    return tmp_path / "rules"


def test_the_how_to_works_as_written(rules, cli):
    (rules / "loyal.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    assert model_names()[-1] == "loyal"
    learner = Learner("loyal")
    for heard in ["emma", "emma", "lisa", "lisa", "lisa"]:
        learner.hear(None, heard)
    learner.hear("emma", "lisa")
    assert learner.chances() == {"emma": 1}

    commands = re.findall(r"^coordlab (.*)", PAGE, re.MULTILINE)
    outputs = [cli(*command.split(), "--json") for command in commands]
    assert [status for status, *_ in outputs] == [0, 0, 0], outputs
    simulated, rehearsed, compared = (json.loads(out) for _, out, _ in outputs)
    loyal, tp = simulated["rows"]
    assert loyal["mean_round"] != tp["mean_round"]
    assert rehearsed["finished"] == 22
    scores = compared["models"]
    assert scores["loyal"]["committed_hits"] == scores["loyal"]["committed"] > 0
    assert min(scores, key=lambda name: scores[name]["log_loss"]) == "loyal"

    # A new process reads the compiled rule back from the disk.
    again = [sys.executable, "-m", "coordlab", *commands[0].split(), "--json"]
    assert json.loads(subprocess.check_output(again)) == simulated


def test_a_threshold_is_a_whole_rule(rules):
    (rules / "eager.py").write_text("def threshold(capacity):\n    return 1\n")
    [eager] = find_model("eager")
    assert eager == replace(RULES["optimize"], name="eager", threshold=eager.threshold)
    assert new_mind(eager) == new_mind(RULES["optimize"])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def say(mind, dice)\n", "SyntaxError"),
        ("def speak(mind, dice): return 0", "define say"),
        ("def say(mind, dice):\n    return mind.que[0]", "line 2: AttributeError"),
        ("def say(mind, dice): return 7", "from memory"),
        ("def say(mind, dice):\n    mind.evidence += 1\n    return mind.queue[0]", "as it is"),
        ("import random\ndef say(m, dice): return random.choice(m.queue[: m.size])", "dice.roll"),
        ("def say(m, dice):\n    n = m.size\n    return eval('m.queue[0]')", "line 3 cannot be"),
        ("def say(m, dice):\n    return sorted(m.queue[: m.size])[0]", "cannot be compiled"),
    ],
)
def test_a_mistake_is_named(rules, source, cause):
    (rules / "odd.py").write_text(source)
    with pytest.raises(InputError, match=f"^rules/odd.py.*{cause}"):
        simulate_runs(model="odd", runs=1)


def test_a_bot_keeps_its_rule_while_simulation_follows_the_file(rules):
    (rules / "mine.py").write_text("def threshold(capacity): return 1")
    settings = resolve("name_game", {"bots": 2, "bot_model": "mine"})
    first = settings.new_learner().rule
    (rules / "mine.py").write_text("def threshold(capacity): return 5")
    [edited] = find_model("mine")
    assert (settings.new_learner().rule, edited.threshold(12)) == (first, 5)
    for damage in (lambda file: file.write_text("def ("), Path.unlink):
        damage(rules / "mine.py")
        assert type(settings).model_validate(settings.model_dump()).new_learner().rule == first


def test_every_bot_has_its_own_dice(rules):
    (rules / "fickle.py").write_text(FICKLE)
    changes = {"players": 40, "bots": 39, "bot_model": "fickle"}
    table = Table("name_game", marks={"rules": {"fickle": FICKLE}}, **changes)
    table.enter("a")
    state = table.session.machines[1].state
    learners = [seat.memory.learner(state.settings) for seat in state.seats if seat.memory]
    for learner in learners:
        learner.hear(None, "zed")
    assert 10 < sum("zed" in learner.chances() for learner in learners) < 30


def test_a_rule_that_came_with_an_export_is_never_run(rules, cli):
    table = Table("name_game", players=4, rounds=3)
    table.enter(*"abcd")
    table.play_out()
    write_export([table.history().source], rules.parent, overwrite=False)
    (rules / "theirs.py").write_text("open('ran', 'w')\ndef threshold(capacity): return 1")
    status, out, _ = cli("compare", ".", "--runs", 0)
    assert (status, "lies in an export" in out, Path("ran").exists()) == (0, True, False)


def test_a_built_in_name_is_refused(rules):
    (rules / "TP.py").write_text("def threshold(capacity): return 1")
    with pytest.raises(InputError, match="rename"):
        Learner("tp")


def test_the_disk_cache_is_used_but_never_stale(tmp_path):
    """The edit is to a constant, which a function in a second file reads from a third."""
    (tmp_path / "inner.py").write_text("import knobs\ndef value():\n    return knobs.VALUE\n")
    (tmp_path / "outer.py").write_text(
        "import numpy, inner\n"
        "from models.simulation.compiler import compiled\n"
        "def fill(cells):\n    cells[0] = inner.value()\n"
        "cells = numpy.zeros(1, int)\n"
        "kernel = compiled(fill, cells)\n"
        "kernel(cells)\n"
        "print(cells[0], len(kernel.stats.cache_hits))\n"
    )

    def run(value):
        (tmp_path / "knobs.py").write_text(f"VALUE = {value}\n")
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", tmp_path / "outer.py"]
        return subprocess.check_output(command, env=environment, text=True).split()

    assert [run(1), run(1), run(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]
