"""Run `pytest games` in the folder of studies.toml."""

from pathlib import Path

from coordlab.testing import GameContract, Table

NAME = Path(__file__).parent.name


class TestContract(GameContract):
    study = NAME


def test_a_free_rider_earns_most_and_silence_nothing():
    table = Table(NAME, players=4, network="complete")
    table.start("a", "b", "c", "d")
    for person, amount in {"a": 0, "b": 10, "c": 10}.items():
        assert table.send(person, type="contribute", round=1, amount=amount) is None
    assert table.view("a")["others"] == []
    table.wait(20)
    assert [table.view(person)["total"] for person in "abcd"] == [
        "$0.20",
        "$0.10",
        "$0.10",
        "$0.00",
    ]
