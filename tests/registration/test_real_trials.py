"""Treatments and tipping points, on the published trials laid out as a replication's export."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import coordlab
from coordlab.studies import resolve
from models.analysis.contrasts import contrasts
from models.analysis.name_game import LAYOUTS
from models.analysis.name_game.tipping import tipping_point
from models.analysis.name_game.trials import Trials
from models.analysis.options import Options
from models.analysis.tables import find_tables
from models.errors import InputError
from models.predictions.frozen import content_hash

ARMS = {"treatments": [{"network": "lattice"}, {"network": "complete"}]}


@pytest.fixture(scope="module")
def trials(human_data):
    return Trials(find_tables(human_data / "published", list(LAYOUTS))[0], Options(models=["tp"]))


def as_export(trials, networks, rounds):
    common = {"session": "s", "source": "live"}
    numbers = {name: number for number, name in enumerate(networks.index, 1)}
    moves = trials.moves[trials.moves["network"].isin(numbers)]
    role = {True: "human", False: "confederate"}
    moves = moves.assign(
        **common,
        group=moves["network"].map(numbers),
        seat=moves["player"],
        participant=moves["network"] + moves["player"],
        interaction=moves["order"],
        role=moves["human"].map(role),
        partner_seat=moves["partner"],
        partner_role=moves["partner_human"].map(role),
        committed=moves["pushing"],
    )
    groups = pd.DataFrame(
        common
        | {"group": numbers[name], "treatment": json.dumps({"network": kind}), "network": kind}
        | {"rounds": rounds, "trigger_round": "", "end_reason": "rounds"}
        | {"challenger": trials.flipping["challenger"].get(name, "")}
        for name, kind in networks["treatment"].items()
    )
    people = moves.drop_duplicates("participant")[[*common, "participant", "group"]]
    visit = {"game": "name_game", "outcome": "finished", "reason": "", "stage": "survey"}
    visit |= {"attention": "", "flags": "", "arrived_utc": "2030-01-01T00:00:00Z"}
    session = dict.fromkeys(["preregistration", "departures", "deviation"], "")
    session |= {"study": "name_game", "game": "name_game", "places": 500, "pilot": 0}
    session |= {"opened_utc": visit["arrived_utc"], "code_version": "0"}
    session["settings"] = resolve("name_game", ARMS).model_dump_json()
    return {
        "name_game_moves": moves,
        "name_game_groups": groups,
        "participants": people.assign(**visit),
        "sessions": pd.DataFrame([common | session]),
    }


@pytest.fixture(scope="module")
def emergence(trials):
    networks = trials.networks.query("confederates == 0 and treatment != 'random'")
    return as_export(trials, networks, 25)


def test_a_default_plan_finds_that_lattice_and_complete_differ(emergence, tmp_path):
    plan = tmp_path / "plan.json"
    coordlab.preregister("name_game", plan, changes=ARMS, runs=100)
    for results in (coordlab.compare(emergence, prereg=plan, runs=0), coordlab.compare(emergence)):
        [found] = results.summary["contrasts"]
        means = {found["a"]: found["mean_a"], found["b"]: found["mean_b"]}
        assert means == approx({"lattice": 0.317, "complete": 0.875}, abs=0.005)
        assert (found["outcome"], found["p_value"] < 0.001) == ("leading_share", True)


def test_a_plan_frozen_with_no_outcome_verifies_and_gets_the_right_test(emergence, tmp_path):
    plan, options = tmp_path / "plan.json", {"treatments": "1,2", "sample": 8, "runs": 100}
    coordlab.preregister(
        "name_game", plan, models="tp", outcome="matching", changes=ARMS, **options
    )
    frozen = json.loads(plan.read_text())
    del frozen["plan"]["outcome"], frozen["plan"]["people"]
    plan.write_text(json.dumps(frozen | {"hash": content_hash(frozen)}))
    assert coordlab.verify(plan)["verified"]
    results = coordlab.compare(emergence, prereg=plan, runs=0)
    assert results["treatments"][["outcome", "verdict"]].values.tolist() == [
        ["leading_share", "they differ"],
        ["matching", "no difference shown"],
    ]
    assert "Test" in results["deviations"]["kind"].tolist()


def test_the_2018_trials_give_their_tipping_point(trials):
    export = as_export(trials, trials.networks.query("confederates > 0"), 100)
    found = coordlab.compare(export, runs=0).summary["tipping"]
    assert found["low"] < found["share"] < found["high"] and 0.2 <= found["share"] <= 0.27


def test_no_model_that_misses_by_far_is_left_standing(trials, tmp_path):
    def judged(study, networks, rounds):
        export = as_export(trials, trials.networks.query(networks), rounds)
        export["name_game_groups"]["treatment"] = "{}"
        export["sessions"] = export["sessions"].assign(
            study=study, settings=resolve(study).model_dump_json()
        )
        return coordlab.compare(export, prereg=study, runs=0)["tests"].set_index("model")

    emergence = judged("name_game", "confederates == 0", 25)
    assert emergence.loc["optimize", "verdict"] == "rejected"
    tipping = judged("name_game_tipping", "confederates > 0", 70)
    assert tipping.loc[["luce", "imitate"], "verdict"].tolist() == ["rejected"] * 2
    assert "1.00 for adoption" in tipping.loc["imitate", "refuted_because"]


def test_the_interval_spans_the_gap_between_holds_and_flips():
    def found(flipped):
        shares = [0.1, 0.15, 0.2, 0.3, 0.35, 0.4]
        return tipping_point(pd.DataFrame({"confederate_share": shares, "flipped": flipped}))

    parted = found([0, 0, 0, 1, 1, 1])
    assert parted["share"] == approx(0.25) and parted["low"] <= 0.2 < 0.3 <= parted["high"]
    held = found([0] * 6)
    assert np.isnan(held["share"]) and held["low"] > 0.25 and held["high"] == 1


def test_the_tipping_interval_holds_the_truth():
    rng, shares, held = np.random.default_rng(0), np.tile(np.linspace(0.15, 0.35, 6), 2), 0
    for _ in range(100):
        flipped = rng.logistic(0.26, 0.025, 12) < shares
        found = tipping_point(pd.DataFrame({"confederate_share": shares, "flipped": flipped}))
        held += found["low"] <= 0.26 <= found["high"]
    assert held >= 88


def test_contrasts_are_welchs_corrected_for_their_number():
    arms = {"a": [0.3, 0.4, 0.2], "b": [0.9, 0.7, 0.8, 0.6], "c": [0.5]}
    first, *untested = contrasts(arms, "share", 0.05).to_dict("records")
    theirs = stats.ttest_ind(arms["a"], arms["b"], equal_var=False)
    assert first["p_value"] == approx(3 * theirs.pvalue)
    assert (first["low"], first["high"]) == approx(theirs.confidence_interval(1 - 0.05 / 3))
    assert [row["verdict"] for row in untested] == ["not tested"] * 2


def test_another_labs_treatments_are_contrasted():
    rows = [
        {"net": net, "arm": "ab"[net % 2], "id": player, "trial": trial, "heard": "x"}
        | {"said": "x" if player <= 3 + 4 * (net % 2) + net // 4 else f"n{player}"}
        for net in range(6)
        for player in range(1, 11)
        for trial in (1, 2, 3)
    ]
    columns = "group=net,treatment=arm,player=id,round=trial,name=said,partner_name=heard"
    [found] = coordlab.compare(pd.DataFrame(rows), columns=columns, runs=0).summary["contrasts"]
    assert (found["a"], found["b"], found["difference"]) == ("a", "b", approx(-0.4))


def test_power_for_treatments_rests_on_the_fitted_model():
    found = coordlab.power("name_game", treatments="lattice,complete", changes=ARMS, runs=100)
    assert "if fitted is true" in found.notes[0]


def test_a_plan_that_could_never_find_its_difference_is_refused(tmp_path):
    same = {"treatments": [{"bot_memory": 11, "bots": 1}, {"bot_memory": 12, "bots": 1}]}
    with pytest.raises(InputError, match=r"give only .* power"):
        coordlab.preregister("name_game", tmp_path / "plan.json", changes=same, runs=40)
