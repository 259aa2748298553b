"""The wheel, and the files that describe a release."""

import csv
import json
import subprocess
import sysconfig
import tomllib
import zipfile

import pytest
from playwright.sync_api import expect

from models.version import VERSION
from tests.conftest import ROOT
from tests.deploy.installs import build_wheel, main_job, new_environment, pip, run
from tests.games.test_directing import SMALL
from tests.support.browser import check_layout, open_monitor, picture, reach_game
from tests.support.servers import local_server


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    return build_wheel(clone, tmp_path_factory.mktemp("dist"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("env")
    binaries = new_environment(folder)
    # Borrows our libraries to save a minute, but not the link that leads to the checkout.
    [packages] = folder.glob("lib/*/site-packages")
    pip(binaries, "install", "--no-deps", "--no-compile", wheel)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return binaries


@pytest.fixture(autouse=True)
def _far_from_the_checkout(_no_real_study, monkeypatch):
    monkeypatch.delenv("COORDLAB_STUDIES")
    monkeypatch.delenv("PYTHONPATH", raising=False)


def test_the_wheel_holds_every_file_and_only_two_packages(wheel, clone):
    homes = dict.fromkeys(("coordlab", "models"), "")
    homes |= dict.fromkeys(("_static", "examples", *SMALL), "coordlab/project/")
    expected = {
        home + path.relative_to(clone).as_posix()
        for name, home in homes.items()
        for path in (clone / name).rglob("*.*")
        if path.suffix != ".pyc"
    }
    held = set(zipfile.ZipFile(wheel).namelist())
    assert "name_game/static/face.svg" in " ".join(expected) and expected <= held
    assert {name.split("/")[0] for name in held if ".dist-info" not in name} == {
        "coordlab",
        "models",
    }


def test_the_installed_wheel_runs_the_main_job_beside_files_with_our_names(installed, tmp_path):
    for name in ("study", "models", "settings", "project", "name_game"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a file of their own was run')")
    main_job(installed, tmp_path)
    run(installed / "python", "-m", "coordlab", "predict", "mind_reading_demo", cwd=tmp_path)
    own = [installed / "python", "-c", "import coordlab"]
    error = subprocess.run(own, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "models.py hides coordlab's package" in error.splitlines()[-1]


def test_a_copy_of_the_example_gets_everything_from_the_wheel(installed, tmp_path, new_page):
    def coordlab(arguments):
        return json.loads(run(installed / "coordlab", *arguments.split(), "--json", cwd=tmp_path))

    coordlab("new commons")
    run(installed / "python", "-m", "pytest", "-q", "games", cwd=tmp_path)
    rehearsal = coordlab("rehearse commons --players 8 --kills 2 --set rounds=4")
    assert [rehearsal[name] for name in ("finished", "moves_acknowledged", "moves_lost")] == [
        8,
        32,
        0,
    ]

    server = local_server(tmp_path / "data", COORDLAB_STUDIES=str(tmp_path))
    server.command = [installed / "coordlab", "serve", "--port", str(server.port)]
    with server:
        changes = {"players": 3, "bots": 1, "rounds": 2, "result_seconds": 1.5, "survey": False}
        session, pages = (
            server.create_session("commons", 2, changes),
            [new_page(), new_page("phone")],
        )
        for number, page in enumerate(pages):
            reach_game(page, f"{session['session_wide_url']}?participant_label=p{number}")
        for page in pages:
            page.get_by_role("button", name="I am ready").click()
        for _ in range(2):
            for page, amount in zip(pages, ("10", "0"), strict=True):
                page.get_by_label("How many of your 10 tokens").locator("visible=true").fill(amount)
                check_layout(page, "example-choose")
                page.get_by_role("button", name="Give").click()
            expect(pages[0].get_by_text("You gave 10.")).to_be_visible()
        expect(pages[0].get_by_text("may have been computer programs")).to_be_visible()
        pages[0].get_by_role("button", name="See my earnings").click()
        total = pages[0].locator("#total").inner_text()
        open_monitor(admin := new_page(), server, session)
        expect(admin.get_by_text("Mean contribution").first).to_be_visible()
        picture(admin, "example")

    assert coordlab("export --out out")["rows"]["commons_contributions.csv"] == 6
    assert "## commons_contributions.csv" in (tmp_path / "out" / "codebook.md").read_text("utf-8")
    coordlab("pay --out payments")
    sheet = (tmp_path / "payments" / "batch-1-cash-USD.csv").read_text("utf-8-sig")
    assert f"${next(csv.DictReader(sheet.splitlines()))['to_pay']}" == total


def test_the_release_files_agree():
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {VERSION}" in (ROOT / "CHANGELOG.md").read_text("utf-8")
    licence = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["license"]
    assert (ROOT / "LICENSE").read_text().startswith(licence)
