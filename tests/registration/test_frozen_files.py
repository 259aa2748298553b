import json

import pytest

import coordlab
from coordlab.catalog import find_game
from coordlab.studies import presets, resolve
from models.predictions.frozen import SHIPPED, content_hash, departures, read_frozen

RESEARCH_PRESETS = [name for name, (_, changes) in presets().items() if not changes.get("demo")]
REGENERATE = "run python -m models.analysis.registration.shipped"


@pytest.mark.parametrize("preset", RESEARCH_PRESETS)
def test_the_shipped_files_are_current_and_fit_the_monitor(preset):
    frozen, settings = read_frozen(SHIPPED / f"{preset}.json"), resolve(preset)
    assert departures(frozen, settings) == [], REGENERATE
    assert coordlab.verify(preset)["differences"] == [], REGENERATE
    charts = find_game(settings.game).charts(settings).charts(0)
    assert {c.band: list(c.x) for c in charts} == {k: v["x"] for k, v in frozen["bands"].items()}


def test_only_a_changed_default_is_no_departure():
    frozen = read_frozen(SHIPPED / "color_guess.json")
    frozen["settings"]["absence_seconds"] = 60
    found = [departures(frozen, resolve("color_guess", {"absence_seconds": n})) for n in (180, 2)]
    assert found == [[], ["absence_seconds is 2.0, not 60.0"]]


def test_verify_catches_an_edit_even_under_a_new_hash(cli, tmp_path):
    frozen, file = read_frozen(SHIPPED / "mind_reading.json"), tmp_path / "plan.json"
    file.write_text("\ufeff" + json.dumps(frozen, indent=4, sort_keys=True), "utf-8")
    assert cli("preregister", "--verify", file)[0] == 0
    frozen["predictions"]["tp"]["mean"] -= 0.01
    file.write_text(json.dumps(frozen))
    status, _, error = cli("preregister", "--verify", file)
    assert status == 2 and "has been edited" in error
    file.write_text(json.dumps(frozen | {"hash": content_hash(frozen)}))
    status, out, _ = cli("preregister", "--verify", file)
    assert status == 1 and "predictions.tp.mean" in out


def test_the_document_keeps_text_as_text_and_nothing_is_overwritten(cli, tmp_path):
    file = tmp_path / "plan.json"
    command = ("preregister", "mind_reading", "--models", "tp,luce", "--out", file)
    assert cli(*command, "--hypothesis", "tp <b>wins</b>")[0] == 0
    page, frozen = file.with_suffix(".html").read_text("utf-8"), read_frozen(file)
    assert (
        "tp &lt;b&gt;wins" in page and frozen["hash"] in page and "lodged with a registry" in page
    )
    assert min(frozen["power"].values()) >= 0.8
    assert cli(*command)[0] == 2
    assert read_frozen(file) == frozen
