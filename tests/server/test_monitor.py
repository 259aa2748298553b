"""What the monitor reports, and how a preregistration binds a session."""

import json
import time

import pandas as pd
import pytest

from color_guess.tables import CLUES, GAMES
from coordlab.rehearsal.server import http_client
from coordlab.server.exports.sessions import SESSIONS
from coordlab.server.monitor.watch import Watch
from coordlab.studies import resolve
from coordlab.testing import Table
from models.errors import InputError
from models.predictions.frozen import FORMAT, content_hash, design_of
from name_game.tables import MOVES
from tests.support.servers import Socket, arrive, history_of, log_in, order


def watched(study, people, **changes):
    table = Table(study, people, **changes)
    table.enter(*(f"p{n}" for n in range(people)))
    table.play_out(think=lambda: table.rng.uniform(2, 5))
    watch = Watch(table.session)
    for record, event in table.history().events:
        watch.see(record, event)
    return (
        table,
        watch.charts,
        {chart.band: chart for chart in watch.charts.charts(table.now)},
    )


def test_the_name_games_curves_are_those_of_the_export():
    table, tally, charts = watched(
        "name_game_tipping", 6, players=8, confederates=2, rounds=12, trigger_round=4
    )
    moves = pd.DataFrame(table.rows(MOVES)).astype({"round": int, "matched": int})
    people = moves[(moves.role == "human") & (moves["round"] <= 12)]
    challenger = moves[moves.committed == "1"].name.iloc[0]
    expected = (
        people.assign(adopted=people.name == challenger)
        .groupby("round")[["matched", "adopted"]]
        .mean()
    )
    assert charts["coordination/0"].observed["Group 1"] == list(expected.matched.round(4))
    assert charts["adoption/0"].observed["Group 1"] == list(expected.adopted.round(4))
    assert tally.bot_moves / tally.moves == (moves.role != "human").mean()


def test_the_colour_games_curve_ends_where_the_export_does():
    table, _, charts = watched("color_guess", 6, players=7, bots=1)
    seats = pd.DataFrame(table.rows(CLUES)).merge(
        pd.DataFrame(table.rows(GAMES)), on=["game", "board"]
    )
    seats = seats.query("role == 'human' and network == 'lattice'")
    final = charts["accuracy/lattice/0"].observed["Observed"][-1]
    assert final == pytest.approx(seats.right.astype(int).mean(), abs=1e-4)


def test_the_mind_reading_shares_count_every_final_answer():
    _, _, charts = watched("mind_reading", 4, conditions={"all_red": "RRR", "none": "BBB"})
    chart = charts["target_share"]
    assert (chart.observed["Observed"], chart.counts) == ([1, 0, 0.5], [2, 2, 4])


def test_the_monitor_needs_the_login_and_its_orders_the_forms_token(sqlite_server):
    session = sqlite_server.create_session("mind_reading", 1, {})
    base = f"{sqlite_server.url}/monitor/{session['code']}"
    for path in ("state", "assets/monitor.js"):
        assert http_client().get(f"{base}/{path}").url.endswith("/login")
    assert http_client().post(f"{base}/act", {"action": "end"}).url.endswith("/login")
    assert log_in(sqlite_server).post(f"{base}/act", {"action": "end"}).status_code == 403
    assert not log_in(sqlite_server).get(f"{base}/state").json()["closed"]


def test_a_pause_stops_the_clock_through_a_restart(sqlite_server):
    session = sqlite_server.create_session(
        "mind_reading", 1, {"idle_seconds": 3, "matching_seconds": 0}
    )
    _, path = arrive(session)
    with Socket(sqlite_server, path) as socket:
        socket.until("guess")
        order(sqlite_server, session, "pause")
        left = socket.ask(type="look")["view"]["seconds_left"]
        sqlite_server.kill()
    sqlite_server.start()
    time.sleep(3.5)
    with Socket(sqlite_server, path) as socket:
        assert socket.ask(type="look")["view"]["seconds_left"] == left
        order(sqlite_server, session, "resume")
        assert socket.until("over")


@pytest.fixture(scope="module")
def frozen(sqlite_server):
    band = {"x": ["All"], "models": {"tp": {"mean": [0.8], "low": [0.7], "high": [0.9]}}}
    content = {
        "format": FORMAT,
        "game": "mind_reading",
        "settings": design_of(resolve("mind_reading")),
    }
    content["bands"] = {"target_share": band}
    content["hash"] = content_hash(content)
    (sqlite_server.store.folder / "plan.json").write_text(json.dumps(content))
    (sqlite_server.store.folder / "edited.json").write_text(
        json.dumps(content).replace("0.8", "0.85")
    )
    return content


def test_a_departure_is_refused_by_name_unless_it_is_marked(sqlite_server, frozen):
    departing = {
        "preregistration": "plan.json",
        "reward": 0.1,
        "contact": "us",
        "participation_fee": 1,
    }
    with pytest.raises(
        InputError, match=r"departs from plan.json: reward is 0.1, not 0.05\. To run"
    ):
        sqlite_server.create_session("mind_reading", 1, departing)
    with pytest.raises(InputError, match="has been edited"):
        sqlite_server.create_session("mind_reading", 1, {"preregistration": "edited.json"})

    rows = []
    for mark in ({"pilot": True}, {"deviation": "Pay rose"}):
        arrive(session := sqlite_server.create_session("mind_reading", 1, departing | mark))
        rows += history_of(sqlite_server, session).rows(SESSIONS)
    assert [(row["source"], row["deviation"]) for row in rows] == [
        ("pilot", ""),
        ("live", "Pay rose"),
    ]
    assert {(row["preregistration"], row["departures"]) for row in rows} == {
        (frozen["hash"], "reward is 0.1, not 0.05")
    }


def test_outcomes_of_a_preregistered_session_are_sent_only_when_asked_for(sqlite_server, frozen):
    def science(changes, query=""):
        code = sqlite_server.create_session("mind_reading", 1, changes)["code"]
        return (
            log_in(sqlite_server)
            .get(f"{sqlite_server.url}/monitor/{code}/state{query}")
            .json()["science"]
        )

    assert science({"preregistration": "plan.json"}) is None
    assert science({"preregistration": "plan.json"}, "?outcomes=show")["bands"] == frozen["bands"]
    unregistered = science({"conditions": {"a": "RRB"}})
    assert unregistered["charts"]
    assert "coordlab preregister mind_reading" in unregistered["note"]
