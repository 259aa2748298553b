import json

import pytest

import coordlab
from coordlab.server.store import Store
from coordlab.studies import resolve
from models.predictions.frozen import FORMAT, content_hash, design_of

READY = """
[mine]
preset = "mind_reading"
participation_fee = 2
consent_text = "Approved words."
contact = "See your invitation."
code_finished = "C1"
code_dropped = "C2"
code_not_seated = "C3"
code_no_consent = "C4"
"""


@pytest.fixture(autouse=True)
def _own_study(_no_real_study, tmp_path, monkeypatch):
    (tmp_path / "studies.toml").write_text(READY)
    monkeypatch.setenv("COORDLAB_STUDIES", str(tmp_path))
    monkeypatch.chdir(tmp_path)


def failures(study=None, **options):
    table = coordlab.check(study, **options).query("status == 'fail'")
    return dict(zip(table["item"], table["detail"], strict=True))


def test_a_ready_study_is_fit_and_nothing_is_created(cli, tmp_path):
    status, out, _ = cli("check", "--json")
    assert (status, json.loads(out)["fit"]) == (0, True)
    assert {row["study"] for row in json.loads(out)["checks"]} == {"", "mine"}
    assert [path.name for path in tmp_path.iterdir()] == ["studies.toml"]


@pytest.mark.parametrize("preset", ["mind_reading", "name_game", "color_guess"])
def test_a_preset_still_has_its_placeholders(cli, preset):
    assert cli("check", preset)[0] == 1
    assert failures(preset, changes={"participation_fee": 20}).keys() == {
        *("consent", "contact", "codes")
    }


def test_having_no_study_is_not_being_ready(tmp_path):
    (tmp_path / "studies.toml").unlink()
    assert failures().keys() == {"studies"}


def test_the_time_to_tell_prolific_includes_the_lobby():
    def time(**options):
        return coordlab.check("name_game", **options).set_index("item").loc["time"]

    assert "tell Prolific 17 minutes" in time().detail
    assert "up to 10.3 in the lobby" in time().detail
    assert time(minutes=6).status == "warn"


def test_the_fee_is_held_to_prolifics_minimum_except_in_a_lab():
    assert not failures(minutes=15)
    assert "participation_fee of $2.14" in failures(minutes=16)["pay"]
    assert not failures(minutes=20, changes={"currency": "GBP"})
    assert not failures(minutes=60, changes={"labels_are_seats": True, "code_dropped": "DROPPED"})
    assert failures(changes={"sender_seconds": 60}).keys() == {"pay"}  # a slower game


def test_a_study_is_held_to_its_preregistration(tmp_path):
    frozen = {"format": FORMAT, "game": "mind_reading", "settings": design_of(resolve("mine"))}
    (tmp_path / "plan.json").write_text(json.dumps(frozen | {"hash": content_hash(frozen)}))
    planned = {"preregistration": "plan.json"}
    assert not failures(changes=planned)
    assert "reward is" in failures(changes=planned | {"reward": 1})["preregistration"]
    assert not failures(changes=planned | {"reward": 1, "deviation": "More money."})
    (tmp_path / "plan.json").write_text(json.dumps(frozen | {"hash": "other"}))
    assert "edited" in failures(changes=planned)["preregistration"]


def test_weak_or_exposed_secrets_fail(tmp_path, monkeypatch):
    store = Store(tmp_path / "data")
    store.kept_secrets()
    assert not failures()
    store.secrets_file.chmod(0o644)
    assert "chmod" in failures()["secrets"]
    monkeypatch.setenv("OTREE_ADMIN_PASSWORD", "hunter2")
    assert "OTREE_ADMIN_PASSWORD" in failures()["secrets"]


def test_storage_that_would_lose_data_fails(postgres, monkeypatch):
    assert "cannot write" in failures(data="studies.toml")["storage"]
    monkeypatch.setenv("DATABASE_URL", postgres.url("misspelt"))
    assert "misspelt" in failures()["storage"]
    monkeypatch.setenv("DYNO", "run.1")
    assert "Heroku" in failures()["storage"]
