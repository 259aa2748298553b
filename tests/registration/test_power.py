import json
import math
import subprocess
import sys
import tomllib
from itertools import combinations

import pytest

import coordlab
from models.simulation.exact import target_curve


def test_the_presets_sample_is_near_the_normal_approximation(cli):
    status, out, _ = cli("power", "mind_reading", "--models", "tp,two_thirds", "--json")
    found = json.loads(out)
    effect = 2 * math.asin(0.8277**0.5) - 2 * math.asin(0.7527**0.5)
    assert status == 0
    assert found["participants"] == pytest.approx((2.8 / effect) ** 2, abs=24)
    assert found["power"] >= 0.8
    assert found["recruits"] == math.ceil(found["participants"] / 0.9)


def test_the_cost_follows_the_pay_settings_and_the_allowances():
    changes = {"players": 8, "pay_per_1000_points": 0, "participation_fee": 2, "lobby_seconds": 120}
    shares = {"attrition": 0.5, "surplus": 0.25, "platform_fee": 0.5}
    found = coordlab.power("color_guess", "bayes,random", changes=changes, runs=40, **shares)
    assert (found.summary["sample"], found.summary["participants"]) == (4, 8)
    assert found["budget"]["people"].tolist() == [8, 2, 10]
    assert found.summary["cost"] == pytest.approx(1.5 * (8 * 2.15 + 2 * 2.3 + 10 * 2))


def test_a_treatment_difference_is_sized_by_whole_networks():
    changes = {"treatments": [{"confederates": 3}, {"confederates": 6}]}
    found = coordlab.power(
        "name_game_tipping", "tp", treatments="1,2", changes=changes, runs=40
    ).summary
    assert found["participants"] == found["sample"] // 2 * (21 + 18)
    assert found["power"] >= 0.8


def test_the_search_finds_the_best_sequence_and_gives_a_study():
    def effect(signals):
        one, other = (target_curve(signals, model)[-1] for model in ("optimize", "luce"))
        return abs(math.asin(one**0.5) - math.asin(other**0.5))

    search = {"rounds": 6, "ratio": "2:3", "count": 1}
    found = coordlab.power("mind_reading", "optimize,luce", search=search).summary
    every = ["".join("RB"[n in blue] for n in range(6)) for blue in combinations(range(6), 2)]
    assert effect(found["sequences"][0]) == pytest.approx(max(map(effect, every)))
    (study,) = tomllib.loads(found["toml"]).values()
    assert study == {"preset": "mind_reading", "conditions": {"6": found["sequences"]}}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mind_reading", "name two models"),
        ("mind_reading --models tp,lucy", "unknown model"),
        ("mind_reading --models tp,luce --power 80", "power"),
        ("mind_reading --models tp,luce --attrition 1", "attrition"),
        ("mind_reading --treatments 16,17", "unknown treatment"),
        ("mind_reading --models tp,luce --search", "--rounds and --ratio"),
        ("name_game --models tp,two_thirds --runs 40", "predict the same"),
        ("name_game --treatments 1,2", "no treatments"),
        ("color_guess --models random --treatments lattice,random --runs 40", "give only"),
    ],
)
def test_bad_requests_name_their_cause(cli, arguments, cause):
    status, out, error = cli("power", *arguments.split())
    assert (status, out) == (2, "")
    assert cause in error


def test_a_new_process_heeds_the_options():
    words = ["power", "mind_reading", "--models", "tp,luce", "--alpha", "0.01", "--attrition", "0"]
    found = json.loads(
        subprocess.check_output([sys.executable, "-m", "coordlab", *words, "--json"])
    )
    assert (found["models"], found["alpha"]) == (["tp", "luce"], 0.01)
    assert found["recruits"] == found["participants"]
