"""Games that are not ours: how they are found, and what happens when they are wrong."""

import re
import shutil
import subprocess
import sys

import pytest

import coordlab
from coordlab.catalog import load_games
from coordlab.server.log import open_log
from coordlab.server.store import Store
from coordlab.studies import load_studies
from coordlab.testing import GameContract, Table
from tests.conftest import ROOT

EXAMPLE = ROOT / "examples" / "public_goods"


@pytest.fixture
def add_game(tmp_path, monkeypatch):
    monkeypatch.setenv("COORDLAB_STUDIES", str(tmp_path))

    def add(name, file="machine.py", old="", new="", under="games"):
        folder = shutil.copytree(EXAMPLE, tmp_path / under / name)
        text = (folder / file).read_text("utf-8")
        assert old in text
        (folder / file).write_text(text.replace(old, new, 1), "utf-8")
        return folder

    return add


def played(study, **changes):
    table = Table(study, **changes)
    table.enter(*"abcdefgh")
    table.play_out()
    return table


def test_coordlab_names_no_game():
    names = re.compile(r"mind.reading|name.game|colou?r.(guess|game)", re.IGNORECASE)
    files = [*(ROOT / "coordlab").rglob("*"), *(ROOT / "_static").rglob("*")]
    texts = {f: f.read_text("utf-8") for f in files if f.suffix in (".py", ".html", ".js", ".css")}
    assert len(texts) > 100 and [file for file, text in texts.items() if names.search(text)] == []


def test_the_example_is_small():
    files = [f for f in EXAMPLE.rglob("*.*") if f.suffix != ".pyc" and f.name != "test_game.py"]
    assert 200 < sum(len(file.read_text("utf-8").splitlines()) for file in files) <= 300


def test_two_copies_live_side_by_side_with_treatments_and_checks(add_game, tmp_path):
    add_game("commons"), add_game("random")  # one of them named as a module of Python's is
    study = '[arms]\npreset = "commons"\nplayers = 4\ntreatments = [{bots = 0}, {bots = 1}]\n'
    (tmp_path / "studies.toml").write_text(study)
    assert {"commons.seated", "random.seated"} <= {
        record.kind for name in ("arms", "random") for record in played(name).records
    }
    assert sys.modules["random"].Random
    found = coordlab.check("arms", data=tmp_path / "data").set_index("item").detail
    assert "tell Prolific" in found["time"]


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "message"),
    [
        ("odd", "machine.py", "class Seated(", "class Seated((", r"odd/machine.py, line \d+: Syn"),
        ("odd", "machine.py", '"round_ended"', '"seated"', "RoundEnded and Seated are both"),
        ("odd", "results.py", "{Settings.game}_con", "con", "must start with odd_"),
        ("odd", "results.py", '"integer", "From', '"int", "From', "unknown kind 'int'"),
        ("odd", "__init__.py", "GAME =", "game =", "must set GAME"),
        ("odd", "player.py", "from random", "raise SystemExit\nfrom random", "line 1: SystemExit"),
        ("My-Game", "player.py", "", "", "a game's name is"),
        ("name_game", "player.py", "", "", "another game has that name"),
        ("name_game_demo", "player.py", "", "", "already uses the name"),
        ("signals", "player.py", "", "", "already uses the name"),
    ],
)
def test_a_broken_game_is_named_and_breaks_only_itself(add_game, name, file, old, new, message):
    add_game(name, file, old, new), add_game("sound")
    assert re.search(message, load_games().broken[name])
    assert re.search(message, " ".join(load_studies().broken.values()))
    assert played("sound").person("a").outcome == "finished"
    assert played("name_game", players=8).person("a").outcome == "finished"


def test_a_game_that_is_gone_is_still_paid_and_hinders_no_other(add_game, tmp_path):
    folder, store = add_game("commons"), Store(tmp_path / "data")
    store.create()
    with open_log(store) as log:
        log.claim()
        log.append(played("commons").records)
        log.append([record._replace(session="two") for record in played("mind_reading").records])
    owed = coordlab.pay(store.folder)
    shutil.rmtree(folder)
    assert coordlab.pay(store.folder).equals(owed) and len(owed) == 16
    with pytest.warns(UserWarning, match="session1 is left out: there is no game 'commons'"):
        assert list(coordlab.export(store.folder)["sessions"].session) == ["two"]


def test_a_game_that_came_with_an_export_is_never_run(add_game, tmp_path, monkeypatch):
    add_game("theirs", "player.py", "from random", "open('ran', 'w')\nfrom random")
    (tmp_path / "sessions.csv").touch()
    monkeypatch.delenv("COORDLAB_STUDIES")
    monkeypatch.chdir(tmp_path)
    assert "lies in an export" in load_games().broken["theirs"]
    assert not (tmp_path / "ran").exists()


def test_an_installed_game_is_found_by_its_entry_point(add_game, tmp_path):
    add_game("commons", under="site/lab")
    (info := tmp_path / "site" / "lab-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lab\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[coordlab.games]\ncommons = lab.commons\n")
    code = "import sys, coordlab.studies as s; sys.path.append('site'); s.resolve('commons_demo')"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("test", "old", "new"),
    [
        (
            "the_refolded_log_equals_the_live_state",
            "        yield Contributed(self.round, seat, c",
            "        self.asked = now\n        yield Contributed(self.round, seat, c",
        ),
        ("every_game_ends", "now >= self.until or self._all", "self._all"),
        ("every_game_ends", "            yield Ended()", "            self.until = now + 1e9"),
        ("repeats_are_harmless", " and seat not in self.given\n", "\n"),
        ("pay_equals_the_logs", "self.totals[seat] += cents", "self.totals[seat] += cents + 1"),
    ],
)
def test_each_contract_test_catches_its_fault(add_game, test, old, new):
    add_game("faulty", "machine.py", old, new)
    contract = type("Contract", (GameContract,), {"study": "faulty"})()
    with pytest.raises(AssertionError):
        getattr(contract, f"test_{test}")()


def test_new_copies_the_example_and_overwrites_nothing(add_game, tmp_path, cli):
    assert cli("new", "commons")[0] == 0
    (tmp_path / "games" / "commons" / "Debrief.html").write_text("mine")
    for name in ("commons", "name_game", "../up", "Two words"):
        assert cli("new", name)[0] == 2
    assert [path.name for path in (tmp_path / "games").iterdir()] == ["commons"]
    assert (tmp_path / "games" / "commons" / "Debrief.html").read_text() == "mine"
    assert played("commons").person("a").outcome == "finished"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("Debrief.html", "told.bots", "told.bot", "Debrief.html: .*told.bot"),
        ("machine.py", '"round": self.round', '"round": self.settings.token_value', "JSON"),
        (
            "machine.py",
            "self.totals[seat] +=",
            "self.total[seat] +=",
            r"machine.py, line \d+: Attr",
        ),
        ("player.py", "randint", "randnt", r"player.py, line \d+: Attr"),
        ("results.py", "ended.earned", "ended.earnd", r"results.py, line \d+: Attr"),
    ],
)
def test_a_rehearsal_names_a_slip(add_game, tmp_path, cli, file, old, new, message):
    add_game("slip", file, old, new)
    small = ("--set", "players=3", "--set", "rounds=1", "--out", tmp_path / "out")
    status, _, error = cli("rehearse", "slip", "--players", 3, *small)
    assert status and re.search(message, error), error


def test_a_game_is_sent_only_its_own_commands(add_game):
    add_game("commons")
    table = Table("commons", players=3)
    table.start(*"abc")
    assert table.send("a", type="ready") == ""
