import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coordlab.engine import commands
from coordlab.exporting import read_export
from coordlab.server.exports.catalog import all_tables
from coordlab.server.exports.files import write_export
from coordlab.server.exports.participants import PARTICIPANTS
from coordlab.testing import Table
from mind_reading.tables import GUESSES
from models.errors import InputError
from models.spreadsheet import protect, restore

AWKWARD = [
    "Zoë",
    "李娜",
    'a,"b',
    "=1+1",
    "@x",
    "-1",
    "NA",
    "nan",
    "Nan",
    "null",
    "<b>",
    "'q",
    "007",
]


def finished(*people, think=lambda: 1.0, **changes):
    table = Table("mind_reading", **changes)
    table.enter(*people)
    table.play_out(think=think)
    return table


def test_guesses_have_both_timings_and_the_final_answer():
    table = Table("mind_reading", conditions={"a": "RB"}, attention_after=0, matching_seconds=0)
    table.enter("ann")
    for number, color in enumerate(["red", "red", "blue"], 1):
        table.wait(1.5)
        table.send("ann", type="guess", round=number, color=color, response_ms=1400 + number)
        table.wait(2)
        table.send("ann", type="next", round=number)
    shown = ("round", "final", "guess", "signal", "correct", "earned", "response_ms", "server_ms")
    assert [",".join(row[name] for name in shown) for row in table.rows(GUESSES)] == [
        "1,0,red,red,1,0.05,1401,1500",
        "2,0,red,blue,0,0.00,1402,1500",
        "3,1,blue,,0,0.00,1403,1500",
    ]
    assert table.rows(GUESSES)[0]["answered_utc"] == "2027-01-15T08:00:01.500Z"


def test_everyone_has_a_row_whatever_became_of_them():
    table = finished("done", conditions={"a": "R" * 30}, reward="0.10", participation_fee="0.70")
    table.enter("gone", "playing")
    table.send("gone", type="leave")
    table.do("no", commands.Arrive())
    table.do("no", commands.Consent(agreed=False))
    rows = table.rows(PARTICIPANTS)
    assert [row["outcome"] for row in rows] == ["finished", "dropped", "in_progress", "no_consent"]
    assert rows[0]["earnings"] in ("3.85", "3.95")  # the first guess is a toss
    assert [row["earnings"] for row in rows[1:]] == ["0.70", "0.00", "0.00"]


def test_machine_speed_and_pasting_are_flagged_and_still_paid():
    steady, quick = finished("ann"), finished("ann", think=lambda: 0.01)
    human = Table("mind_reading")
    human.enter("ann", "bob")
    human.play_out(think=lambda: human.rng.uniform(0.5, 1.5))
    human.do("bob", commands.AnswerSurvey(answers={}, pasted=True))
    rows = [row for table in (steady, quick, human) for row in table.rows(PARTICIPANTS)]
    assert [r["flags"] for r in rows] == ["constant_speed", "too_fast constant_speed", "", "pasted"]
    assert all(row["outcome"] == "finished" and row["fee"] == "1.00" for row in rows)


def test_awkward_text_is_neither_run_nor_lost(tmp_path):
    people = [f"p{n}" for n in range(len(AWKWARD))]
    table = finished(*people, conditions={"a": "R"})
    for person, text in zip(people, AWKWARD, strict=True):
        table.do(person, commands.AnswerSurvey(answers={"comments": text}))
    write_export([table.history().source], tmp_path, overwrite=False)

    by_default = pd.read_csv(tmp_path / "participants.csv").comments
    assert [cell.removeprefix("'") for cell in by_default] == AWKWARD
    assert not any(cell.startswith(tuple("=+-@")) for cell in by_default)
    assert list(read_export(tmp_path)["participants"].comments) == AWKWARD
    assert (tmp_path / "participants.csv").read_bytes().startswith(b"\xef\xbb\xbfsession,")


@given(st.text() | st.sampled_from(AWKWARD))
def test_protection_is_reversible(text):
    assert restore(protect(text)) == text


def test_the_codebook_describes_every_column_written(tmp_path):
    write_export(
        [finished("ann").history().source, finished("bob").history().source],
        tmp_path,
        overwrite=False,
    )
    codebook = (tmp_path / "codebook.md").read_text()
    for path in tmp_path.glob("*.csv"):
        header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
        section = codebook.split(f"## {path.name}")[1].split("## ")[0]
        assert all(f"`{column}`" in section for column in header)
        assert {row[0] for row in rows} == {"session1"}
    assert all(len(set(table.header())) == len(table.header()) for table in all_tables())


def test_an_earlier_export_is_replaced_only_when_asked(tmp_path):
    (tmp_path / "participants.csv").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        write_export([finished("ann").history().source], tmp_path, overwrite=False)
    assert (tmp_path / "participants.csv").read_text() == "mine"
    assert (
        write_export([finished("ann").history().source], tmp_path, True).rows["participants.csv"]
        == 1
    )


def test_exporting_nothing_says_so(cli, tmp_path):
    status, _, error = cli("export", "--data", tmp_path / "none", "--out", tmp_path / "out")
    assert (status, error.count("\n"), "no data" in error) == (2, 1, True)
    assert not list(tmp_path.iterdir())
