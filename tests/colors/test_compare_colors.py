import math
from itertools import combinations
from random import Random

import pandas as pd
import pytest
from scipy import stats

import coordlab
from models.colors.rules import ColorRule
from models.errors import InputError
from tests.support.color_export import play_session, save_tables


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    tables = play_session(bots=2)
    return tables, coordlab.compare(save_tables(tables, tmp_path_factory.mktemp("session")))


@pytest.fixture
def chain():
    """Three people in a line, who are shown R.., .B. and ..Y of the code RBY."""
    where = {"session": "s", "source": "live", "group": 1, "game": 2, "board": 1}
    seats = [where | {"seat": n, "role": "human", "participant": f"p{n}"} for n in (1, 2, 3)]
    moves = [
        (1, 1, 10, "RRR", ""),
        (2, 1, 20, "YBY", ""),
        (1, 2, 30, "RBR", "."),  # seat 2's code had not reached this screen
        (3, 1, 40, "BBB", ""),
        (3, 2, 100, "BBY", "YBY"),
    ]
    names = ("proposal", "seconds", "code", "neighbor_codes")
    scores = {"conflicting": 0, "points": 10, "left_seconds": ""}
    clues = zip(seats, ["R..", ".B.", "..Y"], strict=True)
    game = {"network": "lattice", "colors": "RBY", "code": "RBY", "duration": 225}
    return {
        "color_guess_games": [where | game | {"completed": 1}],
        "color_guess_clues": [seat | {"clue": clue} | scores for seat, clue in clues],
        "networks": [where | {"seat_a": n, "seat_b": n + 1} for n in (1, 2)],
        "color_guess_proposals": [
            seats[seat - 1] | {"network": "lattice"} | dict(zip(names, move, strict=True))
            for seat, *move in moves
        ],
    }


def test_a_game_worked_by_hand(export, chain):
    results = coordlab.compare(export(chain))
    curve = results["accuracy_curves"].set_index("seconds")["accuracy"] * 3
    assert curve[[9, 10, 20, 30, 40, 225]].tolist() == pytest.approx([0, 1, 3, 4, 5, 6])
    assert results["games"]["hamming"][0] == pytest.approx((2 + 2 + 1) / 3)
    distance = results["distance"][["distance", "positions", "share_right"]]
    assert distance.to_numpy().tolist() == [[1, 4, 0.75], [2, 2, 0]]
    assert results["clues"].loc[0, ["kept", "changes", "proposals"]].tolist() == [0.8, 1, 5]
    assert results["activity"]["mean_gap"].tolist() == [40, (215 + 205 + 185) / 2]
    transitions = results["transitions"][["kind", "neighbors", "offered", "share"]]
    assert transitions.to_numpy().tolist() == [
        ["stay", 0, 3, 2 / 3],
        ["stay", 1, 1, 1],
        ["switch", 0, 7, 1 / 7],
        ["switch", 1, 1, 0],
    ]


def test_reruns_start_from_the_real_guesses_and_hear_only_those_who_have_submitted(export, chain):
    curve = coordlab.compare(export(chain))["reruns_curves"].set_index("seconds")["majority"] * 3
    assert curve[[10, 20, 30, 40, 225]].tolist() == pytest.approx([1, 3, 5, 6, 7])
    chain["color_guess_proposals"][1]["seconds"] = 35
    curve = coordlab.compare(export(chain))["reruns_curves"].set_index("seconds")["majority"] * 3
    assert curve[30] == pytest.approx(1 + 2 / 3, abs=0.06)


def test_scores_and_tests_agree_with_a_direct_calculation(session):
    tables, results = session
    networks = pd.DataFrame(tables["color_guess_games"])[["game", "board", "network"]]
    seats = pd.DataFrame(tables["color_guess_clues"]).merge(networks).query("role == 'human'")
    lattice, random = (seats[seats["network"] == name] for name in ("lattice", "random"))
    means = [side["right"].mean() for side in (lattice, random)]
    assert results["accuracy"]["accuracy"].tolist() == pytest.approx(means)
    paired = [side.groupby("participant")["right"].mean() for side in (lattice, random)]
    assert results["topology"]["p_value_at_end"].tolist() == pytest.approx(
        [
            stats.mannwhitneyu(lattice["right"], random["right"]).pvalue,
            stats.wilcoxon(*paired, method="approx", correction=True).pvalue,
            stats.ttest_ind(*(s.groupby("game")["right"].mean() for s in (lattice, random))).pvalue,
        ]
    )

    proposals = pd.DataFrame(tables["color_guess_proposals"]).query("role == 'human'")
    codes = proposals[proposals["game"] == 3].groupby("seat")["code"].last()
    apart = [sum(map(str.__ne__, a, b, strict=True)) for a, b in combinations(codes, 2)]
    assert results["games"]["hamming"][1] == pytest.approx(sum(apart) / len(apart))

    secret = {row["game"]: row["code"] for row in tables["color_guess_games"]}
    final = proposals.query("network == 'lattice'").groupby(["game", "seat"])["code"].last()
    by_position = [
        10 * (final[game].str[place] == color).mean()
        for game in (3, 4)
        for place, color in enumerate(secret[game])
    ]
    ends = [stats.ttest_1samp(x, 0).confidence_interval().high for x in (paired[0], by_position)]
    reach = math.hypot(*(end - means[0] for end in ends))
    assert results["accuracy"]["high"][0] == pytest.approx(means[0] + reach)

    gaps = proposals.groupby(["game", "participant"])["seconds"].diff().groupby(proposals["game"])
    assert results["adaptation"]["mean_gap"].tolist() == pytest.approx(gaps.mean()[[1, 6]].tolist())


def test_a_large_session_recovers_its_pace_and_its_own_rule(export):
    results = coordlab.compare(export(players=200, games=["random"] * 2, rule=ColorRule("voter")))
    finished, corrected = results["activity"]["mean_gap"]
    assert finished < 26 < corrected < 30
    end = results["reruns"].iloc[0]
    assert end["voter"] == pytest.approx(end["observed"], abs=0.2)
    assert end["majority"] > end["voter"] > end["random"]


def test_every_figure_draws_and_says_that_it_is_a_rehearsal(session):
    _, results = session
    assert len(results.figures) == 7
    assert all("not people" in results.figure(name).get_suptitle() for name in results.figures)


def test_shuffled_rows_and_an_earlier_download_change_nothing(session, export):
    tables, expected = session
    shuffled = {name: Random(0).sample(rows, len(rows)) for name, rows in tables.items()}
    early = {f"a_{name}": rows[: len(rows) // 2] for name, rows in tables.items()}
    early["a_color_guess_clues"] = [row | {"points": ""} for row in tables["color_guess_clues"]]
    early["a_color_guess_games"] = [row | {"completed": 0} for row in tables["color_guess_games"]]
    results = coordlab.compare(export(shuffled | early))
    for name, table in expected.tables.items():
        pd.testing.assert_frame_equal(results[name], table)


def test_dropouts_and_unfinished_games_are_not_scored(export):
    tables = play_session(players=6, games=["lattice", "random"])
    tables["color_guess_clues"][0]["left_seconds"] = 224
    for row in tables["color_guess_clues"][6:]:
        row["points"] = ""
    results = coordlab.compare(export(tables))
    assert results["games"][["game", "players"]].to_numpy().tolist() == [[1, 5]]
    assert "activity only: 1." in results.notes[0]
    assert "fits only: 6." in results.notes[1]


@pytest.mark.parametrize("without", [None, "color_guess_clues"])
def test_a_board_that_was_not_completed_has_no_end(export, without):
    tables = play_session(players=6, games=["lattice", "random"])
    tables.pop(without, None)
    tables["color_guess_games"][1]["completed"] = 0
    results = coordlab.compare(export(tables))
    assert results["games"]["game"].tolist() == [1]
    assert results["accuracy"]["network"].tolist() == ["lattice"]
    assert "cut short or still under way, used for fits only: 6." in results.notes[-1]

    tables["color_guess_games"][0]["completed"] = 0
    results = coordlab.compare(export(tables))
    assert "accuracy" not in results.tables
    assert "fits" in results.tables


def test_other_settings_are_scored_apart_and_other_sources_left_out(export):
    sessions = [
        play_session(8, games=["lattice"], source="live"),
        play_session(7, games=["lattice"], source="live", session="s2", length=6, conflicting=2),
        play_session(9, games=["lattice"], session="s3"),
    ]
    tables = {f"{name}{n}": rows for n, one in enumerate(sessions) for name, rows in one.items()}
    results = coordlab.compare(export(tables))
    assert (results.source, results.summary["participants"]) == ("live", 15)
    assert "6 positions" in results.heading("accuracy_2")
    assert results["clues_2"]["clues"].tolist() == ["true", "conflicting"]


def test_a_name_games_edges_are_not_taken_for_a_colour_game(export, chain):
    chain["networks"].append(chain["networks"][0] | {"game": "", "board": "", "seat_b": 3})
    assert coordlab.compare(export(chain))["distance"]["positions"].tolist() == [4, 2]
    groups = [{"session": "s", "group": 1, "trigger_round": 1, "challenger": "ann"}]
    folder = export({"name_game_groups": groups, "networks": chain["networks"][-1:]}, "names")
    with pytest.raises(InputError, match="table of moves"):
        coordlab.compare(folder)


def test_someone_who_sent_no_code_is_not_scored_as_wrong(export, chain):
    chain["color_guess_proposals"] = [p for p in chain["color_guess_proposals"] if p["seat"] == 1]
    results = coordlab.compare(export(chain))
    assert results["accuracy"]["accuracy"][0] == 2
    assert any("sent no code" in note for note in results.notes)


def test_first_guesses_alone_give_no_fit(export, chain):
    chain["color_guess_proposals"] = chain["color_guess_proposals"][:2]
    results = coordlab.compare(export(chain))
    assert math.isnan(results.summary["fit"]["s"])
    assert results["accuracy"]["accuracy"][0] == 1.5  # of the two who sent a code


@pytest.mark.parametrize(
    ("table", "change", "message"),
    [
        ("color_guess_proposals", {"code": "RB"}, "row 6: neighbor_codes must be as long"),
        ("color_guess_proposals", {"code": "RBG"}, "row 6: a colour is not this game's"),
        ("color_guess_proposals", {"neighbor_codes": "RBY RB"}, "row 6, column neighbor_codes"),
        ("color_guess_proposals", {"seconds": 5}, "row 6: seconds is earlier"),
        ("color_guess_proposals", {"proposal": 1}, "disagree on code"),
        ("color_guess_proposals", {"game": 3}, "row 6: this game is not in"),
        ("color_guess_clues", {"clue": ".Y"}, "not as long as its code"),
        ("networks", {"game": ""}, "no edge for session s, game 2, seat 3"),
    ],
)
def test_a_damaged_table_is_refused(export, chain, table, change, message):
    chain[table][-1] |= change
    with pytest.raises(InputError, match=message):
        coordlab.compare(export(chain))
