import json

import pytest
from pytest import approx

import coordlab


def test_json_gives_the_overall_prediction_and_its_parts(cli):
    status, out, err = cli("predict", "mind_reading", "--json")
    report = json.loads(out)
    assert (status, err) == (0, "")
    assert report["p_target"] == approx(
        {"tp": 0.8277, "two_thirds": 0.7527, "optimize": 0.9988, "luce": 0.6978}, abs=5e-5
    )
    assert report["by_condition"][0]["p_target"]["tp"] == approx(0.7661, abs=5e-5)
    first = [row["p_target"]["tp"] for row in report["by_sequence"] if row["condition"] == "16"]
    assert first == approx([0.7964, 0.8362, 0.6659], abs=5e-5)


def test_a_typed_sequence_with_a_fixed_memory(cli):
    options = "--memory 3 --memory-sd 0 --update buffer --models Luce --by-round"
    status, out, _ = cli("predict", "mind_reading", "--sequence", "b, r r b", *options.split())
    lines = [line.split() for line in out.splitlines()]
    assert status == 0
    assert ["given", "1", "3", "0.5000"] in lines
    assert ["given", "1", "BRRB", "0.6667"] in lines


def test_the_overall_figure_weighs_each_sequence_alike(cli):
    conditions = 'conditions={red = ["R", "R", "RR"], blue = ["B"]}'
    _, out, _ = cli("predict", "mind_reading", "--set", conditions, "--json")
    assert json.loads(out)["p_target"]["tp"] == approx(0.75)


def test_python_gets_a_row_per_sequence_and_model():
    table = coordlab.predict(sequences=["RR", "RB"], models=["imitate"])
    assert table[["sequence", "model"]].values.tolist() == [["RR", "imitate"], ["RB", "imitate"]]
    assert table["p_target"].tolist() == approx([1, 0.5])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mind_raeding", "did you mean mind_reading"),
        ("mind_reading --sequence RGB", "'G'"),
        ("mind_reading --models tpp", "did you mean tp"),
        ("mind_reading --memory-sd -1", "SD"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, message):
    status, out, err = cli("predict", *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
