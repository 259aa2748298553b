"""Replay of real people, against counts that were made independently of this code."""

import json

import pytest

import coordlab

TRIALS = "published/NameGame-2015-2018-all.tsv"
COLUMNS = "player=id,round=TrialNumber,name=Response,partner_name=partner_response"
MODELS = ["tp", "imitate", "optimize"]


def counts(table):
    return table.set_index("model").loc[MODELS, ["committed_hits", "committed"]].values.tolist()


@pytest.fixture(scope="module")
def as_the_paper(human_data):
    return coordlab.compare(human_data / TRIALS, blanks="name", runs=0)


@pytest.fixture(scope="module")
def by_default(human_data):
    return coordlab.compare(human_data / "published", runs=40)


def test_the_papers_counts(as_the_paper):
    assert as_the_paper.summary["choices"] == 24_464
    assert counts(as_the_paper["committed"]) == [[7815, 8893], [11767, 15405], [13227, 19496]]
    assert counts(as_the_paper["committed_late"]) == [[7792, 8868], [10195, 12575], [11752, 15716]]
    assert as_the_paper["just_below"].iloc[-1][["other_name", "choices"]].tolist() == [394, 1343]
    assert as_the_paper["switches"].iloc[0][["switches", "of"]].tolist() == [2586, 5029]
    assert as_the_paper["threshold_sweep"].nsmallest(2, "change")["threshold"].tolist() == [7, 8]
    before = as_the_paper["around_threshold"].query("rounds_since <= -10")
    assert before[["matched", "choices"]].sum().tolist() == [1026, 3735]


def test_without_the_penalty(human_data):
    found = coordlab.compare(
        human_data / TRIALS, blanks="name", update="buffer", models=MODELS, runs=0
    )
    assert counts(found["committed"]) == [[8845, 9658], [11767, 15405], [15596, 20155]]


def test_with_blanks_skipped(by_default):
    assert counts(by_default["committed"]) == [[8229, 9118], [12302, 15349], [13907, 18804]]
    same = by_default["models"].set_index("model").drop(["two_thirds", "fitted"])
    assert list(same.index) == ["tp", "optimize", "luce", "imitate", "repeat_own"]
    assert set(same["choices"]) == {22_744}
    assert same["mean_probability"].round(4).tolist() == [0.5616, 0.6693, 0.5024, 0.6567, 0.8128]
    assert same["log_loss"].round(3).tolist() == [1.673, 1.884, 1.654, 1.454, 1.186]


def test_the_networks(by_default, as_the_paper):
    sparse = by_default["networks"].query("mixing == 'sparse'")["network"]
    assert sparse.tolist() == [f"CB2015-{trial}" for trial in (55, 56, 70, 72, 73, 75)]
    flips = by_default["flipping"]
    assert flips["published_flipped"].equals(flips["confederate_share"] >= 0.25)
    # This one passed a half, which the authors count as a flip, but ended below it.
    assert flips.query("flipped != published_flipped")["network"].tolist() == ["CBBB2018-168"]
    assert as_the_paper["flipping"].equals(flips), "the table beside a single file is read too"
    imitators = by_default["predicted_flipping"].query("model == 'imitate' and observed < 0.3")
    assert imitators["within"].tolist() == [False] * 5


def test_another_labs_tables(human_data, cli):
    file, options = human_data / "netcom" / "f20h1.csv", ["--missing", "nan", "--json"]
    models = json.loads(cli("compare", file, "--columns", COLUMNS, *options)[1])["models"]
    found = [[models[name]["committed_hits"], models[name]["committed"]] for name in MODELS]
    assert found == [[95, 122], [260, 387], [259, 550]]

    columns = COLUMNS + ",partner=partner_id"
    both = coordlab.compare(file.parent, columns=columns, missing="nan", runs=5)
    assert both["networks"][["network", "mixing"]].values.tolist() == [
        ["f20h1", "complete"],
        ["f20s1", "sparse"],
    ]
