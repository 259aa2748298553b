"""The wheel, and the files that describe a release."""

import sysconfig
import tomllib
import zipfile

import pytest

from coordlab.serving import PROJECT_FILES
from models.version import VERSION
from tests.conftest import ROOT
from tests.deploy.installs import build_wheel, main_job, new_environment, pip


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    return build_wheel(clone, tmp_path_factory.mktemp("dist"))


def test_the_wheel_holds_every_file_of_the_packages_and_apps(wheel, clone):
    homes = dict.fromkeys(("coordlab", "models", "study"), "")
    homes |= dict.fromkeys(PROJECT_FILES, "coordlab/project/")
    expected = {
        home + path.relative_to(clone).as_posix()
        for name, home in homes.items()
        for path in (clone / name).rglob("*.*")
        if path.suffix != ".pyc"
    }
    assert "study/monitor/assets/monitor.js" in expected
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_the_installed_wheel_runs_the_main_job(wheel, tmp_path):
    binaries = new_environment(tmp_path / "env")
    # Borrows our libraries to save a minute, but not the link that leads to the checkout.
    [packages] = (tmp_path / "env").glob("lib/*/site-packages")
    pip(binaries, "install", "--no-deps", "--no-compile", wheel)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    main_job(binaries, tmp_path)


def test_the_release_files_agree():
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {VERSION}" in (ROOT / "CHANGELOG.md").read_text("utf-8")
    licence = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["license"]
    assert (ROOT / "LICENSE").read_text().startswith(licence)
