import json

import pandas as pd
import pytest

import coordlab
from models.simulation.sweep import values


def simulate(cli, *options):
    status, out, err = cli("simulate", *options, "--runs", 200, "--json")
    assert (status, err) == (0, "")
    return json.loads(out)


def test_one_combination_has_its_measures_at_the_top(cli):
    found = simulate(cli, "name_game", "--model", "optimize", "--players", 25)
    assert found["mean_round_low"] < found["mean_round"] < found["mean_round_high"]
    assert found["converged"] > 0.9
    assert (found["adoption"], found["players"]) == (0, 25)
    assert simulate(cli, "name_game", "--rounds", 1, "--names", 99)["mean_round"] is None


def test_a_row_of_a_sweep_is_what_it_would_be_alone(cli):
    rows = simulate(cli, "name_game", "--model", "tp,luce", "--memory", "8..10")["rows"]
    assert [(row["model"], row["memory"]) for row in rows][2:4] == [("tp", 10), ("luce", 8)]
    alone = coordlab.simulate("name_game", model="luce", memory=8, runs=200)
    assert alone.to_dict("records") == [rows[3]]


def test_ranges_include_both_ends():
    assert values("x", "1-3, 7,") == ["1", "2", "3", "7"]
    assert values("x", "0..0.3:0.1") == ["0.0", "0.1", "0.2", "0.3"]


def test_the_tipping_point_lies_between_the_counts_either_side(cli):
    sweep = ["name_game", "--start", "established", "--model", "optimize"]
    (point,) = simulate(cli, *sweep, "--share", "0..0.4:0.05")["tipping_points"]
    assert point["fewest_confederates"] == 6
    assert 5 / 24 < point["tipping_share_low"] < point["tipping_share"] < 6 / 24
    (point,) = simulate(cli, *sweep, "--confederates", "0..2")["tipping_points"]
    assert point["tipping_share"] is point["fewest_confederates"] is None


def test_out_writes_a_table_and_figures_and_overwrites_nothing(cli, tmp_path):
    command = ["simulate", "name_game", "--players", "10,12", "--runs", 20, "--out", tmp_path]
    assert "95% interval" in cli(*command)[1]
    assert list(pd.read_csv(tmp_path / "tables" / "sweep.csv").players) == [10, 12]
    assert (tmp_path / "figures" / "mean_round.png").exists()
    assert cli(*command)[0] == 2


def test_an_edge_list_is_the_network(cli, tmp_path):
    (tmp_path / "pairs.csv").write_text("".join(f"{n},{n + 1}\n" for n in range(1, 20, 2)))
    found = simulate(cli, "name_game", "--edge-list", tmp_path / "pairs.csv")
    assert found["players"] == 20
    assert found["converged"] < 0.05  # pairs that never meet have no way to agree


def test_a_study_is_simulated_with_its_settings_and_treatments(cli):
    found = simulate(cli, "name_game_tipping", "--set", "confederates=2")
    assert (found["pairing"], found["rounds"], found["confederates"]) == ("free", 70, 2)
    treatments = "treatments=[{confederates=2},{confederates=9}]"
    few, many = simulate(cli, "name_game_tipping", "--set", treatments)["rows"]
    assert few["adoption"] == found["adoption"] < 0.5 < many["adoption"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("name_game --model tpp", "did you mean tp"),
        ("name_game --model bayes", "tipping only"),
        ("name_game --model tp:x+luce", "mixture"),
        ("name_game --players 4 --confederates 4", "fewer than players"),
        ("name_game --players many", "players"),
        ("name_game --players 9..3", "range"),
        ("name_game --share 25", "below 1"),
        ("name_game --share 0.1 --confederates 2", "not both"),
        ("name_game --network lattice --degree 3", "even"),
        ("name_game --runs 0", "runs"),
        ("name_game --players 2..999 --memory 1..999", "combinations"),
        ("name_game_tipping --start established", "blank start"),
        ("mind_reading", "coordlab predict"),
        ("name_gam", "did you mean"),
    ],
)
def test_bad_input_gets_one_line(cli, options, cause):
    status, out, err = cli("simulate", *options.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
