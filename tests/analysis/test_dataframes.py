"""DataFrames give what their files give."""

import json
from pathlib import Path

import pandas as pd
import pytest

import coordlab
from coordlab.exporting import read_export
from coordlab.protocols import protocol_of
from coordlab.server.exports.files import write_export
from coordlab.testing import Table
from models.analysis import color_guess, mind_reading, name_game
from models.analysis.comparison import analyse_path
from models.analysis.options import Options
from models.analysis.registration.report import compare_registered
from models.analysis.tables import Layout, find_tables
from models.errors import InputError
from models.predictions.frozen import read_frozen
from tests.conftest import ROOT

ANALYSES = {"mind_reading": mind_reading, "name_game": name_game, "color_guess": color_guess}
EXPORT = ROOT / "tests" / "golden" / "format2"
MOVES = [Layout("moves", ("round", "name"))]


def findings(results):
    """All but the note that names unused files or tables."""
    notes = [note for note in results.notes if "not used" not in note]
    return json.dumps(results.as_json() | {"notes": notes}, default=str)


def compared(data, game=None, **options):
    return findings(analyse_path(data, Options(runs=0, **options), ANALYSES, game))


@pytest.mark.parametrize("game", ANALYSES)
def test_an_exports_tables_give_what_its_folder_gives(game):
    assert compared(read_export(EXPORT), game) == compared(EXPORT, game)


def test_one_table_gives_what_its_file_gives():
    frame = read_export(EXPORT)["mind_reading_guesses"]
    before = frame.copy()
    assert compared(frame) == compared(EXPORT / "mind_reading_guesses.csv")
    assert compared(frame.set_index(["session", "round"])) == compared(frame)
    assert frame.equals(before)


def test_an_exports_text_stays_as_it_was_typed():
    typed = ["NA", "'t Hart", "3.0", "=1", None]
    frame = pd.DataFrame({"session": "s", "source": "live", "round": 1, "name": typed})
    [table], _ = find_tables(frame, MOVES)
    assert table.text("name").tolist() == [*typed[:-1], ""]
    assert table.only(table.text("name") != "").labels("name").tolist() == typed[:-1]


def test_another_labs_frames_give_what_its_files_give(human_data):
    folder = human_data / "netcom"
    frames = {file.stem: pd.read_csv(file) for file in folder.glob("*.csv")}
    columns = {"player": "id", "round": "TrialNumber", "name": "Response"}
    options = {"columns": columns | {"partner_name": "partner_response"}, "missing": ["nan"]}
    assert compared(frames, **options) == compared(folder, **options)


def test_a_preregistered_study_is_judged_alike(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COORDLAB_STUDIES", str(tmp_path))
    Path("studies.toml").write_text('[mine]\npreset = "mind_reading"\npreregistration = "p.json"')
    coordlab.preregister("mine", "p.json", sample=12, runs=40)
    frozen = read_frozen(Path("p.json"))
    table = Table("mine", marks={"preregistration": frozen["hash"]})
    table.enter(*"abcdefghijklmn")
    table.play_out()
    write_export([table.history().source], out := Path("out"), overwrite=False)
    from_frames, from_files = (
        findings(compare_registered(data, frozen, protocol_of(frozen), mind_reading, Options()))
        for data in (read_export(out), out)
    )
    assert from_frames == from_files


def test_a_bad_cell_is_named_by_its_position():
    frame = pd.DataFrame({"round": [1, 2.5], "name": "ann"}, index=[7, 7])
    [table], _ = find_tables({"pilot": frame}, MOVES)
    with pytest.raises(InputError, match=r"pilot, row 1, column round: found '2\.5'"):
        table.integers("round")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"a": [1]}), "the data has no table with the columns"),
        (pd.DataFrame(columns=["guess", "sequence"]), "no rows"),
        ({"moves": [1, 2]}, "moves must be a DataFrame"),
    ],
)
def test_other_data_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        compared(data)
