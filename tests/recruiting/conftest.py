import html
import re
from itertools import count
from types import SimpleNamespace

import pytest

from coordlab.rehearsal.pages import Visitor
from tests.server.test_play import QUICK, finish_game
from tests.support.servers import csrf_token, local_server, log_in

POSTING = "a1" * 12
STUDIES = [f"s{number}" for number in range(30)]
_people = count(1)


def new_id():
    return f"5f{next(_people):04x}{'c' * 18}"


@pytest.fixture(scope="package", params=["sqlite", "postgres"])
def lab(request, tmp_path_factory):
    """A server with a study for each test."""
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgres" else ""
    folder = tmp_path_factory.mktemp("store")
    tables = (f'[{name}]\npreset = "mind_reading"\npreregistration = ""\n' for name in STUDIES)
    (folder / "studies.toml").write_text("".join(tables))
    with local_server(folder, url) as server:
        admin = log_in(server)
        page = html.unescape(admin.get(f"{server.url}/recruiting").text)
        links = dict(re.findall(r"<summary>(s\d+)</summary>.*?(http\S+?)\?", page, re.DOTALL))
        token = csrf_token(server, admin)
        yield SimpleNamespace(server=server, admin=admin, token=token, links=links)
        assert "Traceback" not in server.output()


class Study:
    def __init__(self, lab):
        self.server, self.admin, self.token = lab.server, lab.admin, lab.token
        self.name, self.link = lab.links.popitem()
        self.data = lab.server.store.folder

    def open(self, places=5, **changes):
        return self.server.create_session(self.name, places, QUICK | changes)

    def prolific(self, pid, posting=POSTING):
        return f"{self.link}?PROLIFIC_PID={pid}&STUDY_ID={posting}&SESSION_ID=sub{pid}"

    def seat(self, label):
        return self.server.url + self.server.signer.own_link(self.name, "seat", label)

    def play(self, link, **survey):
        visitor = Visitor()
        finish_game(self.server, visitor.reach_game(link))
        visitor.reload()
        visitor.submit(**survey)
        visitor.finish()
        return visitor

    def post(self, path, files=None, **form):
        url = f"{self.server.url}/recruiting/{path}"
        return self.admin.post(url, form | {"csrftoken": self.token}, files=files)


@pytest.fixture
def study(lab, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", lab.server.store.database_url)
    return Study(lab)
