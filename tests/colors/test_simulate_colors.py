import json

import pytest

import coordlab
from models.colors.rules import MODELS

# From an independent implementation of the same set-up, good to 0.05.
REFERENCE = {"lattice": [8.01, 7.95, 9.43, 9.28, 5.33], "random": [8.06, 7.98, 9.70, 9.23, 5.33]}


def simulate(**options):
    return coordlab.simulate("color_guess", **options)


@pytest.mark.parametrize("network", REFERENCE)
def test_matches_the_reference_figures(network):
    table = simulate(model=MODELS, network=network, runs=10_000)
    assert table["accuracy"].tolist() == pytest.approx(REFERENCE[network], abs=0.05)


def test_json_has_accuracy_within_its_interval_whatever_the_jobs(cli):
    command = ("simulate", "color_guess", "--model", "voter", "--runs", 50, "--json")
    one, two = (json.loads(cli(*command, "--jobs", jobs)[1]) for jobs in (1, 2))
    assert one == two
    assert one["accuracy_low"] < one["accuracy"] < one["accuracy_high"]
    assert json.loads(cli(*command, "--seed", 1)[1])["accuracy"] != one["accuracy"]


def test_before_anyone_moves_only_clues_and_luck_count():
    table = simulate(seconds=0, code_length=12, clues=4, colors=4, conflicting_share=[0, 0.5])
    assert table["accuracy"].tolist() == pytest.approx([4 + 8 / 4, 2 + 8 / 4], abs=0.05)


def test_a_table_that_never_switches_keeps_the_first_guess():
    frozen = simulate(model="measured", stay="1,1", switch=[0], runs=200)
    assert frozen["accuracy"][0] == simulate(seconds=0, runs=200)["accuracy"][0]


def test_a_study_gives_a_row_for_each_treatment_and_network():
    changes = {"players": 12, "bot_model": "voter", "treatments": [{"clues": 3}, {"clues": 5}]}
    table = simulate(changes=changes, seconds=100, runs=20).sort_values(["clues", "network"])
    assert table[["clues", "network"]].to_numpy().tolist() == [
        [clues, network] for clues in (3, 5) for network in ("lattice", "random")
    ]
    alone = simulate(players=12, model="voter", seconds=100, runs=20)
    assert table["accuracy"].iloc[0] == alone["accuracy"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "vote"], "did you mean voter"),
        (
            ["--players", "x"],
            "option players: input should be a valid integer, unable to parse string as an "
            "integer, not 'x'",
        ),
        (["--degree", 3], "degree must be even"),
        (["--clues", 1], "max_clue_distance"),
        (["--model", "voter", "--s", 0.3], "s has no effect"),
        (["--seconds", 1e9], "at most 1,000,000 proposals"),
        (["--network", "complete", "--players", 500], "too large"),
    ],
)
def test_bad_options_get_one_line(cli, options, message):
    status, out, error = cli("simulate", "color_guess", *options)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error
