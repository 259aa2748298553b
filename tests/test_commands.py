"""What all commands share: options made from signatures, and tables given as DataFrames."""

import inspect
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import coordlab
from coordlab.catalog import load_games
from coordlab.cli import COMMANDS, build_parser
from coordlab.rehearsal.run import Rehearsal
from coordlab.server.log import open_log
from coordlab.server.store import Store
from coordlab.testing import Table
from models.analysis.registration.budget import Allowances
from models.analysis.registration.plan import Plan
from tests.conftest import ROOT

HELP = """
import contextlib, sys
from coordlab.cli import COMMANDS, main
for words in {}:
    with contextlib.suppress(SystemExit):
        main([*words, "--help"])
sys.exit(", ".join({} & sys.modules.keys()) or None)
"""


@pytest.fixture
def data(tmp_path):
    table = Table("mind_reading")
    table.enter("ann")
    with open_log(Store(tmp_path)) as log:
        log.claim()
        log.append(table.records)
    return tmp_path


@pytest.mark.parametrize(
    ("lines", "slow"),
    [
        ([[name] for name in COMMANDS], {"pydantic", "rich", "numpy"}),
        ([["simulate", "name_game"], ["simulate", "color_guess"]], {"pandas", "numba"}),
    ],
)
def test_help_imports_nothing_slow(lines, slow):
    command = [sys.executable, "-c", HELP.format(lines, slow)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_options_take_their_names_types_and_defaults_from_the_signature():
    words = "rehearse mine --players 4 --set a=1 --set b=2 --database-url here --overwrite"
    args = build_parser("rehearse").parse_args(words.split())
    assert (args.study, args.players, args.changes) == ("mine", 4, ["a=1", "b=2"])
    assert (args.database_url, args.overwrite, args.pace, args.seed) == ("here", True, "fast", None)


@pytest.mark.parametrize("function", ["compare", "power", "predict", "preregister"])
def test_a_signature_shows_the_defaults_of_the_plan(function):
    parameters = inspect.signature(getattr(coordlab, function)).parameters
    planned = {"memory", "memory_sd", "update", "ties"}
    if function in ("power", "preregister"):
        planned = {*Plan.model_fields, *Allowances.model_fields} & parameters.keys()
    shown = {name: parameters[name].default for name in planned}
    for kind in (Plan, Allowances):
        given = {
            name: v for name, v in shown.items() if name in kind.model_fields and v is not None
        }
        assert kind.checked(given) == kind.checked({})


@pytest.mark.parametrize(
    ("words", "part"),
    [("simulate", "simulation"), ("predict", "prediction"), ("power", "protocol")],
)
def test_a_game_without_its_science_is_refused_in_a_line(cli, monkeypatch, words, part):
    bare = replace(load_games()["name_game"], simulation="", protocol="")
    monkeypatch.setitem(load_games(), "name_game", bare)
    assert cli(words, "name_game") == (2, "", f"coordlab: the game name_game has no {part}\n")


@pytest.mark.parametrize("words", [["forget", "\udcff"], ["compare", "~no such user"]])
def test_a_word_that_cannot_be_read_is_refused(cli, data, monkeypatch, words):
    monkeypatch.setenv("COORDLAB_STORE", str(data))
    status, _, error = cli(*words)
    assert (status, error.count("\n")) == (2, 1)
    assert "not valid text" in error or "home folder" in error


def test_a_dataframe_of_ids_is_blocked(data):
    export = pd.DataFrame({"Status": ["ok", "ok"], "Participant id": [17, None]})
    listed = coordlab.block(export, pd.DataFrame(["a1", "b2"]), data=data)
    assert sorted(listed["id"]) == ["17", "a1", "b2"]
    with pytest.raises(coordlab.InputError, match="the DataFrame"):
        coordlab.block(pd.DataFrame({"x": ["a1"], "y": ["b2"]}), data=data)


def test_submissions_may_be_a_dataframe(data):
    export = pd.DataFrame({"Participant id": ["a1"], "Status": ["RETURNED"]})
    assert len(coordlab.pay(data, data / "out", submissions=export)) == 1
    with pytest.raises(coordlab.InputError, match="expected Prolific's export"):
        coordlab.pay(data, data / "out", submissions=export.drop(columns="Status"))


def test_a_rehearsal_shows_itself_in_a_notebook():
    summary = {"study": "<mine>", "stops": {"SIGKILL": 1}, "latency_ms": {"p50": 2.5}}
    html = Rehearsal(summary | {"errors": []}, [])._repr_html_()
    assert all(text in html for text in ("Rehearsal", "&lt;mine&gt;", "SIGKILL: 1", "2.5"))
