"""`coordlab fit`: what it finds in data of known origin, and where its file then serves."""

import json
import re
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import coordlab
from coordlab.server.materials import gather
from coordlab.studies import resolve
from models.colors.rules import ColorRule
from models.errors import InputError
from models.learners import RULES, Learner, model_names
from models.learners.mind import parameters
from models.learners.own_files import own_sources
from models.simulation.exact import target_curve
from models.simulation.name_game import Setup
from models.simulation.name_game.running import simulate_histories
from tests.conftest import ROOT
from tests.support import color_export

COLUMNS = {name: name for name in ("group", "player", "round", "name", "partner_name")}
HABITS = {"memory": 4, "habit": 0.4, "random_pick": 0.2, "lapse": 0.05}


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("COORDLAB_STUDIES")
    monkeypatch.chdir(tmp_path)
    Path("rules").mkdir()


def write_model(name, *rules):
    listed = [{"rule": rule, "share": share, "values": values} for rule, share, values in rules]
    Path(f"rules/{name}.json").write_text(json.dumps({"coordlab_fit": 1, "rules": listed}))
    return name


def played(model, networks=8):
    setup = Setup(model=model, rounds=20, pairing="free", names=250)
    _, said, heard = simulate_histories(setup, networks, seed=1)
    places = dict(zip(COLUMNS, np.indices(said.shape).reshape(3, -1) + 1, strict=False))
    return pd.DataFrame(places | {"name": said.ravel(), "partner_name": heard.ravel()}).query(
        "partner_name >= 0"
    )


def fit(moves, **options):
    return coordlab.fit(moves, columns=COLUMNS, **options)


def estimates(summary):
    return {name: one["estimate"] for name, one in summary["parameters"].items()}


def assert_finds(results, truth):
    """Within twice the interval's reach, which is about four standard errors."""
    found = results["parameters"].set_index("parameter")
    for name, true in truth.items():
        estimate, low, high, least, most = found.loc[name].iloc[:5]
        assert abs(estimate - true) <= high - low < (most - least) / 2, name


def test_it_finds_the_fitted_models_parameters():
    truth = {"retention": 0.6, "baseline": 0.4, "recency": 2, "repetition": 2, "novelty": 2}
    results = fit(played(write_model("truth", ("fitted", 1, truth))), report="report")
    assert_finds(results, truth)
    assert 0 < results.summary["held_out_loss"] - results.summary["loss"] < 0.01
    common = results["chances"].query("choices > 300")
    assert common["observed"].tolist() == approx(common["predicted"].tolist(), abs=0.08)
    assert {file.stem for file in Path("report/figures").iterdir()} == {"fit", "calibration"}


def test_it_finds_a_papers_rules_memory_habit_and_slips():
    moves = played(write_model("truth", ("tp", 1, HABITS)))
    assert_finds(fit(moves, model="tp", remember_first=True), HABITS)


def test_it_finds_a_mixtures_shares():
    slips = {"random_pick": 0.1, "lapse": 0.05}
    moves = played(write_model("truth", ("imitate", 0.25, slips), ("optimize", 0.75, slips)))
    results = fit(
        moves, model="imitate+optimize", free="lapse", remember_first=True, out="mix.json"
    )
    assert_finds(results, {"imitate.share": 0.25, "optimize.lapse": 0.05})
    table = coordlab.compare(moves, columns=COLUMNS, models="mix.json,optimize", runs=0)["models"]
    assert table["log_loss"].idxmin() == 0
    rules = [Learner("mix.json", seed=seed).rule.name for seed in range(400)]
    assert rules.count("imitate") / 400 == approx(0.25, abs=0.1)


def test_the_manuals_rule_with_parameters_plays_and_is_fitted():
    page = (ROOT / "docs" / "own-rule.md").read_text("utf-8")
    Path("rules/winner.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[1])
    truth = {"reward": 5, "patience": 0.5, "curiosity": 0.2}
    moves = played(write_model("truth", ("winner", 1, truth)))
    assert_finds(fit(moves, model="winner", remember_first=True), truth)
    settings = resolve("name_game", {"bots": 2, "bot_model": "truth"})
    carried = settings.carrying(gather(settings).rules)
    for file in Path("rules").iterdir():
        file.unlink()
    assert dict(carried.new_learner().rule.values) == truth


def test_no_choice_is_left_impossible():
    results = fit(played("fitted", 3), model="tp", free="lapse")
    assert set(results.summary["parameters"]) == {"lapse", "random_pick", "habit"}


def test_a_file_serves_by_its_path_and_within_a_mixture():
    Path(f"rules/{write_model('pilot', ('tp', 1, HABITS))}.json").rename("Pilot.json")
    assert list(own_sources(["tp+Pilot.json"])) == ["Pilot.json"]
    bots = resolve("name_game", {"bots": 2, "bot_model": "Pilot.json"})
    assert dict(bots.new_learner().rule.values) == HABITS
    assert set(coordlab.predict("mind_reading", models="Pilot.json")["model"]) == {"Pilot.json"}
    with pytest.raises(InputError, match="its own fitted memory"):
        coordlab.simulate("name_game", model="Pilot.json", memory="2,12")


def test_a_fuller_minds_guesses_are_sampled():
    rng, reds = Random(0), np.zeros(7)
    for _ in range(2000):
        learner = Learner("fitted")
        for index, signal in enumerate([*"RBRRBR", None]):
            guess = learner.choose(rng, lambda rng: rng.choice("RB"))
            reds[index] += guess == "R"
            learner.hear(guess, signal)
    assert target_curve("RBRRBR", "fitted") == approx(reds / 2000, abs=0.04)


def test_what_the_data_cannot_settle_is_said():
    results = fit(played("fitted", 3), free="novelty,threshold_noise")
    assert "These data do not settle threshold_noise." in results.notes
    lone = fit(played("fitted", 1))
    assert lone["parameters"]["low"].isna().all() and np.isnan(lone.summary["held_out_loss"])


def test_guesses_are_fitted_by_person_and_predicted_exactly(game, save):
    rng, signals, rows = Random(0), "RBRRBBRRRBRR", []
    truth = {"memory": 3, "habit": 0.3, "random_pick": 0.3}
    for person in range(400):
        learner, guesses = Learner("optimize", **truth), ""
        for signal in [*signals, None]:
            guesses += learner.choose(rng, lambda rng: rng.choice("RB"))
            learner.hear(guesses[-1], signal)
        rows += game(f"p{person}", guesses, signals)
    results = coordlab.fit(save(rows), model="optimize", free=list(truth), out="rules/pilot.json")
    assert_finds(results, truth)
    assert results.summary["people"] == 400
    seen = pd.DataFrame(rows).assign(red=lambda t: t["guess"] == "red").groupby("round")["red"]
    assert target_curve(signals, "pilot") == approx(seen.mean().tolist(), abs=0.09)


def test_a_colour_fit_calibrates_bots_and_simulations(tmp_path):
    tables = color_export.play_session(17, ColorRule(s=0.35, a=0.5), 0, color_export.SIX_GAMES[1:5])
    (tmp_path / "out").mkdir()
    found = coordlab.fit(color_export.save_tables(tables, tmp_path / "out"), out="rules/pilot.json")
    values = estimates(found.summary)
    assert values == approx({"s": 0.35, "a": 0.5}, abs=0.08)
    assert found.summary["held_out_loss"] > found.summary["loss"]
    settings = resolve("color_guess", {"bot_model": "pilot"})
    assert (settings.bot_model, settings.bot_s, settings.bot_a) == ("bayes", *values.values())
    assert coordlab.simulate("color_guess", model="pilot", runs=2)["s"][0] == values["s"]
    assert "pilot" not in model_names()
    with pytest.raises(InputError, match="colour game"):
        Learner("pilot")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cannot be read"),
        ("[" * 100_000, "cannot be read"),
        ('{"rules": []}', "did not write it"),
        ('{"coordlab_fit": 2, "rules": [{"rule": "tp"}]}', "coordlab_fit"),
        ('{"coordlab_fit": 1, "rules": [{"rule": "odd"}]}', "unknown model"),
        ('{"coordlab_fit": 1, "rules": [{"rule": "tp", "values": {"habit": 2}}]}', "habit"),
        ('{"coordlab_fit": 1, "rules": [{"rule": "fitted", "values": {"recency": "a"}}]}', "0 to"),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_named(text, cause):
    Path("rules/odd.json").write_text(text)
    with pytest.raises(InputError, match=f"fitted model odd.*{cause}"):
        coordlab.simulate("name_game", model="odd", runs=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"free": "habbit"}, "did you mean habit"),
        ({"model": "bayes"}, "tipping only"),
        ({"out": "report"}, "names a .json file"),
        ({"out": "rules/fitted.json"}, "already a rule"),
        ({"out": "rules/pilot-2.json"}, "a model's name"),
        ({"out": "rules/kept.json"}, "already exists"),
    ],
)
def test_a_mistake_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        fit(played(write_model("kept", ("fitted", 1, {})), 1), **options)


def test_the_shipped_values_are_the_published_trials_best(human_data):
    found = coordlab.fit(human_data / "published", game="name_game").summary
    shipped = {name: one.usual for name, one in parameters(RULES["fitted"].mind).items()}
    assert estimates(found) == approx(shipped, rel=0.005)
    assert (found["choices"], found["held_out_loss"] <= 0.6) == (22_744, True)


def test_they_carry_over_to_another_lab(human_data):
    columns = "player=id,round=TrialNumber,name=Response,partner_name=partner_response"
    found = coordlab.compare(human_data / "netcom", columns=columns, missing="nan", runs=0)
    assert found.summary["models"]["fitted"]["log_loss"] <= 1.15
