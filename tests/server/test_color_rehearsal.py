"""The colour game on a real server."""

import json
import re

import pandas as pd
import pytest

import coordlab
from color_guess.messages import Dealt
from tests.support.servers import Socket, arrive, history_of


def test_seventeen_play_six_games_and_their_rule_is_recovered(cli, tmp_path):
    arguments = ["--players", 17, "--set", "players=17", "--pace", "fast", "--out", tmp_path]
    status, printed, _ = cli("rehearse", "color_guess", *arguments, "--json")
    assert (status, json.loads(printed)["finished"]) == (0, 17)
    proposals = pd.read_csv(tmp_path / "color_guess_proposals.csv").query("role == 'human'")
    assert set(proposals.game) == {1, 2, 3, 4, 5, 6}
    fit = json.loads(cli("compare", tmp_path, "--json")[1])["fit"]
    assert (fit["s"], fit["a"]) == pytest.approx((0.57, 0.19), abs=0.05)


def test_a_kill_and_a_dropout_lose_nothing():
    changes = {"players": 6, "games": ["automata", "lattice", "random"]}
    summary = coordlab.rehearse(
        "color_guess", 6, changes=changes, kills=1, dropouts=0.2, seed=1
    ).summary
    faults = ("interrupted", "moves_lost", "moves_doubled", "earnings_mismatched")
    assert [summary[name] for name in ("kills", "dropped", *faults)] == [1, 1, 0, 0, 0, 0]


def test_pages_and_frames_give_away_no_code_no_second_clue_and_no_bots(sqlite_server):
    changes = {"games": ["automata"], "briefing_seconds": 0, "clue_seconds": 2, "game_seconds": 2}
    changes |= {"score_seconds": 0.2, "ranking_seconds": 0.2, "reveal_code": False}
    changes |= {"code_length": 20, "automata_clues": 4, "clues": 6, "bot_seconds": 1}
    changes |= {"bot_model": "random", "max_clue_distance": 0}  # so that none finds the code
    session = sqlite_server.create_session("color_guess_demo", 1, changes)
    visitor, path = arrive(session)
    with Socket(sqlite_server, path) as tab:
        clue = tab.until("clue")["clue"]
        tab.ask(type="seen", game=1)
        with Socket(sqlite_server, path) as second_tab:
            second_tab.until("play")
            second_tab.ask(type="propose", game=1, number=1, code="R" * 20, showing=[])
            second_tab.until("over")
    assert clue not in " ".join(second_tab.frames)
    seen = " ".join([visitor.page.url, visitor.page.html, *tab.frames, *second_tab.frames])
    [(_, dealt)] = history_of(sqlite_server, session).of(Dealt)
    assert not any(board["code"] in seen for board in dealt.boards)
    assert not re.findall(r"\b(bots?|automat(?:on|a)|programs?|lattice|seats?)\b", seen, re.I)
    visitor.reload()
    assert "everyone on your team was a computer program" in visitor.submit().html
