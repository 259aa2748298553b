import json

import pandas as pd
import pytest

import coordlab


def test_from_rehearsal_to_comparison(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://127.0.0.1:1/a_real_study")
    arguments = ["mind_reading", "--players", 36, "--pace", "fast", "--out", tmp_path, "--json"]
    status, printed, _ = cli("rehearse", *arguments)
    summary = json.loads(printed)
    assert (status, summary["finished"], summary["moves_lost"]) == (0, 36, 0)
    assert summary["moves_acknowledged"] == 9 * (17 + 19 + 21 + 25)
    assert 0 < summary["latency_ms"]["p50"] <= summary["latency_ms"]["p99"]

    guesses = pd.read_csv(tmp_path / "mind_reading_guesses.csv")
    assert set(guesses.source) == {"rehearsal"}
    assert list(guesses.groupby(["condition", "sequence"]).final.sum()) == [3] * 12
    compared = json.loads(cli("compare", tmp_path, "--json")[1])
    assert compared["participants"] == 36
    assert compared["chose_target"] == guesses.query("final == 1").correct.sum()


def test_kills_and_dropouts_lose_nothing(new_database):
    rehearsal = coordlab.rehearse(
        "mind_reading",
        8,
        model="optimize",
        kills=2,
        dropouts=0.25,
        seed=1,
        database_url=new_database(),
    )
    faults = ("moves_lost", "moves_doubled", "earnings_mismatched")
    counts = [rehearsal.summary[name] for name in ("kills", "finished", "dropped", *faults)]
    assert counts == [2, 6, 2, 0, 0, 0]
    signals, moments = zip(*map(str.split, rehearsal.summary["stops"]), strict=True)
    assert (sorted(signals), moments) == (["SIGKILL", "SIGTERM"], ("lobby", "end"))
    assert set(rehearsal.tables["participants"].stage) == {"done"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mind_reding", "--players", 2], "did you mean mind_reading"),
        (["mind_reading", "--players", 0], "players"),
        (["mind_reading", "--players", 2, "--model", "tq"], "tq"),
        (["mind_reading", "--players", 2, "--set", "rewrd=1"], "rewrd"),
        (["mind_reading"], "--players"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, message):
    status, printed, error = cli("rehearse", *arguments)
    assert (status, printed, error.count("\n"), message in error) == (2, "", 1, True)


def test_the_name_game_seats_a_network_and_releases_the_surplus():
    rehearsal = coordlab.rehearse("name_game", 26)
    assert [rehearsal.summary[name] for name in ("finished", "not_seated", "moves_lost")] == [
        24,
        2,
        0,
    ]
    moves = rehearsal.tables["name_game_moves"]
    assert moves.groupby("participant")["round"].max().min() >= 25
    sides = moves.merge(
        moves, left_on=["interaction", "seat"], right_on=["interaction", "partner_seat"]
    )
    assert len(sides) == len(moves) == rehearsal.summary["moves_acknowledged"]
    assert sides.name_x.equals(sides.partner_name_y)


def test_name_game_dropouts_and_a_kill_stall_nobody(new_database):
    changes = {"players": 10, "rounds": 12}
    summary = coordlab.rehearse(
        "name_game", 10, changes=changes, dropouts=0.2, kills=1, database_url=new_database()
    ).summary
    counts = ("finished", "dropped", "kills", "moves_lost", "moves_doubled", "earnings_mismatched")
    assert [summary[name] for name in counts] == [8, 2, 1, 0, 0, 0]


def test_stops_in_the_lobby_in_play_and_at_the_end_cost_a_group_nothing():
    summary = coordlab.rehearse(
        "name_game", 6, changes={"players": 6, "rounds": 4}, kills=3
    ).summary
    assert [stop.split()[1] for stop in summary["stops"]] == ["lobby", "play", "end"]
    assert [summary[name] for name in ("finished", "moves_lost", "earnings_mismatched")] == [
        6,
        0,
        0,
    ]
