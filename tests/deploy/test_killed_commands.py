"""Each command is killed at each of its steps in turn, and then run again."""

import multiprocessing
import os
import shutil
import sys
from contextlib import suppress
from itertools import count

import pytest
import sqlalchemy

import coordlab
from coordlab.rehearsal.pages import Visitor
from coordlab.server.otree_internals.labels import read_labels
from coordlab.server.store import Store
from tests.server.test_play import QUICK
from tests.support.servers import local_server, order

PID, KILLED = "5f" * 12, 9
STEPS = {"os.rename", "os.remove", "os.mkdir", "shutil.rmtree"}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    with local_server(folder) as server:
        session = server.create_session("mind_reading", 1, QUICK)
        link = server.url + server.signer.study_path("mind_reading")
        Visitor().reach_game(f"{link}?PROLIFIC_PID={PID}")
        order(server, session, "end")
    shutil.rmtree(folder / "run")
    coordlab.export(folder)  # so that no step is an import
    return folder


def killed_runs(played, tmp_path, command):
    """Yields each folder in which `command` was killed. Each holds the store, as `data`."""

    def run(folder, fatal):
        steps = count()

        def step(*_):
            if next(steps) == fatal:
                os._exit(KILLED)

        sys.addaudithook(lambda event, _: event in STEPS and step())
        sqlalchemy.event.listen(sqlalchemy.engine.Engine, "commit", step)
        command(folder)

    for fatal in count():
        shutil.copytree(played, (folder := tmp_path / str(fatal)) / "data")
        child = multiprocessing.get_context("fork").Process(target=run, args=(folder, fatal))
        child.start()
        child.join()
        if child.exitcode != KILLED:
            assert (child.exitcode, fatal > 1) == (0, True)
            return
        yield folder


def files_in(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_forget(played, tmp_path):
    def forget(folder):
        coordlab.forget(PID, folder / "data", unpaid=True)

    for folder in killed_runs(played, tmp_path, forget):
        forget(folder)
        assert PID not in read_labels(Store(folder / "data")).values()


def test_backup(played, tmp_path):
    def backup(folder):
        coordlab.backup(folder / "out" / "backup.zip", folder / "data", overwrite=True)

    for folder in killed_runs(played, tmp_path, backup):
        assert not list(folder.glob("out/**/secrets*"))
        backup(folder)
        assert list(files_in(folder / "out")) == ["backup.zip"]
        assert not list(folder.glob("data/.*"))


def test_export(played, tmp_path):
    def export(folder):
        coordlab.export(folder / "data", out=folder / "out")

    coordlab.export(played, out=tmp_path / "whole")
    for folder in killed_runs(played, tmp_path, export):
        with suppress(coordlab.InputError):  # it may have been whole already
            export(folder)
        assert files_in(folder / "out") == files_in(tmp_path / "whole")


def test_restore(played, tmp_path):
    def restore(folder):
        coordlab.restore(tmp_path / "backup.zip", folder / "new")

    coordlab.backup(tmp_path / "backup.zip", played)
    for folder in killed_runs(played, tmp_path, restore):
        with suppress(coordlab.InputError):
            restore(folder)
        assert list(coordlab.pay(folder / "new").id) == [PID]
