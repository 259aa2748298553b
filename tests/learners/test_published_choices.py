"""Real players' histories pin down the details of each rule."""

import csv
from collections import defaultdict

import pytest

from models.learners import Learner


@pytest.fixture(scope="module")
def histories(human_data):
    moves = defaultdict(list)
    with (human_data / "published/NameGame-2015-2018-all.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            for own, other in (("Agent_A", "Agent_B"), ("Agent_B", "Agent_A")):
                if row[f"{own}_isconfed"] == "FALSE":
                    move = int(row[f"{own}_roundnum"]), row[f"{own}_output"], row[f"{other}_output"]
                    moves[row["ExpID"], row[f"{own}_id"]].append(move)
    return [sorted(history, key=lambda move: move[0]) for history in moves.values()]


@pytest.mark.parametrize(
    ("model", "update", "expected"),
    [
        ("tp", "penalize", (7815, 8893)),
        ("tp", "buffer", (8845, 9658)),
        ("imitate", "penalize", (11767, 15405)),
        ("optimize", "penalize", (13227, 19496)),
    ],
)
def test_hits_among_committed_choices(histories, model, update, expected):
    hits = []
    for history in histories:
        learner = Learner(model, update=update)
        for _, said, heard in history:
            if (name := learner.committed()) is not None:
                hits.append(name == said)
            learner.hear(said, heard)
    assert (sum(hits), len(hits)) == expected
