"""Payment files, the download of everything, and forgetting."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest

import coordlab
from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.server import http_client
from coordlab.server.recruiting.batches import issue_batch
from tests.recruiting.conftest import POSTING, new_id
from tests.server.test_play import finish_game
from tests.support.servers import Socket, order


def unzipped(study, path):
    archive = ZipFile(io.BytesIO(study.admin.get(f"{study.server.url}/recruiting/{path}").content))
    return {name: archive.read(name) for name in archive.namelist()}


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_exit_is_paid_once_and_as_its_last_page_says(study, cli, tmp_path):
    session = study.open(participation_fee=1.1)
    finisher, dropout, decliner, late = (new_id() for _ in range(4))
    shown = {finisher: study.play(study.prolific(finisher)).finish()}
    visitor, declining, waiting = Visitor(), Visitor(), Visitor()
    with Socket(study.server, visitor.reach_game(study.prolific(dropout))) as socket:
        socket.ask(type="leave")
    shown[dropout] = visitor.finish()
    assert "cc=DROPPED" in visitor.page.html
    declining.open(study.prolific(decliner))
    assert "cc=NOCONSENT" in declining.submit(consent="no").html
    waiting.open(study.prolific(late))
    waiting.submit(consent="yes")

    pay = ("pay", "--data", study.data, "--session", session["code"], "--json")
    [before] = json.loads(cli(*pay)[1])["studies"]
    assert (before["due"], before["issued"], before["in_progress"]) == (1.4, 0, 1)
    [number] = json.loads(cli(*pay, "--out", tmp_path / "a")[1])["batches"]
    first = files_in(tmp_path / "a")
    lines = f"{finisher},0.30\n{dropout},1.10\n".encode()
    assert first[f"batch-{number}-prolific-{POSTING}-USD-1.txt"] == lines
    assert json.loads(cli(*pay, "--out", tmp_path / "b")[1])["files"] == []
    coordlab.pay(study.data, tmp_path / "b", batch=number)
    assert files_in(tmp_path / "b") == first == unzipped(study, f"batches/{number}")

    order(study.server, session, "end")
    shown[late] = waiting.finish()
    issued = study.post("batches", session=session["code"])
    assert issued.headers["Refresh"].endswith(f"/recruiting/batches/{number + 1}")
    assert (
        "nobody is due"
        in study.post("batches", session=session["code"], last_batch=number + 1).text
    )
    second = unzipped(study, f"batches/{number + 1}")
    assert second[f"batch-{number + 1}-prolific-{POSTING}-USD-1.txt"] == f"{late},1.10\n".encode()
    people = coordlab.pay(study.data, sessions=[session["code"]]).set_index("id")
    assert {pid: f"${people.total[pid]:.2f}" for pid in shown} == shown
    assert list(people.outcome) == ["finished", "dropped", "no_consent", "not_seated"]
    assert list(people.on_prolific) == ["approve", *["ask to return"] * 3]
    assert before["total_per_hour"] == pytest.approx(1.4 * 60 / people.minutes[finisher], abs=0.01)


def test_a_double_click_issues_one_batch_and_still_downloads_it(study):
    session = study.open()
    study.play(study.prolific(new_id()))
    first, second = (study.post("batches", session=session["code"], last_batch=0) for _ in "12")
    assert first.headers["Refresh"] == second.headers["Refresh"]
    assert "An earlier click issued it" in second.text


def test_with_prolifics_export_no_fee_is_paid_twice(study, tmp_path):
    session = study.open()
    statuses = {new_id(): status for status in ("RETURNED", "APPROVED", "AWAITING REVIEW")}
    for pid in statuses:
        with Socket(study.server, Visitor().reach_game(study.prolific(pid))) as socket:
            socket.ask(type="guess", round=1, color="red")
            socket.ask(type="leave")
    lines = [f"sub{pid},{pid},{status}" for pid, status in list(statuses.items())[:2]]
    lines.append(f"another,{pid},APPROVED")  # the last one's submission to some other study
    (export := tmp_path / "export.csv").write_text(
        "\n".join(["Submission id,Participant id,Status", *lines])
    )
    people = coordlab.pay(study.data, tmp_path, sessions=[session["code"]], submissions=export)
    assert list(people.to_pay) == [1.05, 0.05, 1.05]
    assert list(people.status) == ["issued", "issued", "due"]
    assert list(people.review_by.notna()) == [True, False, True]


def test_a_fee_earned_after_its_batch_comes_in_the_next(study, tmp_path):
    session, reader, pid = study.open(), Visitor(), new_id()
    reader.open(study.prolific(pid))
    reader.submit(consent="yes")
    order(study.server, session, "end")
    for step in (lambda: None, reader.reload, reader.reload):
        step()
        people = coordlab.pay(study.data, tmp_path, sessions=[session["code"]])
    assert [path.read_text() for path in tmp_path.glob("*.txt")] == [f"{pid},1.00\n"]
    assert people.total.sum() == 1


def test_files_keep_currencies_apart_and_demos_out(study, tmp_path):
    codes = []
    for changes in ({"currency": "EUR"}, {"currency": "GBP", "pilot": True}, {"demo": True}):
        codes.append(study.open(labels_are_seats=True, **changes)["code"])
        study.play(study.seat("B2"))
    with ThreadPoolExecutor() as pool:
        issued = list(pool.map(lambda _: issue_batch(study.server.store, codes), range(4)))
    [number] = filter(None, issued)
    people = coordlab.pay(study.data, tmp_path, batch=number).query("session in @codes")
    assert list(people.status) == ["issued", "issued", "demo"]
    for code, currency in zip(codes, ("EUR", "GBP"), strict=False):
        sheet = (tmp_path / f"batch-{number}-cash-{currency}.csv").read_text("utf-8-sig")
        [row] = csv.DictReader(sheet.splitlines())
        assert (row["session"].lstrip("'"), row["id"], row["to_pay"]) == (code, "B2", "1.30")
    assert len(files_in(tmp_path)) == 3


def test_a_fee_that_prolific_pays_is_not_paid_again(study):
    session, visitor = study.open(code_not_seated="FINISHED"), Visitor()
    visitor.open(f"{session['session_wide_url']}?participant_label={new_id()}")
    visitor.submit(consent="yes")
    order(study.server, session, "end")
    visitor.reload()
    [person] = coordlab.pay(study.data, sessions=[session["code"]]).itertuples()
    assert (person.total, person.to_pay, person.on_prolific) == (1, 0, "approve")


def test_ids_stay_out_of_the_export_and_go_when_asked(study, cli, tmp_path):
    session, pid, other = study.open(), new_id(), new_id()
    study.play(study.prolific(pid), comments="I live at the mill")
    study.play(study.prolific(other), comments="I like red")
    status, _, error = cli("forget", pid, "--data", study.data)
    assert (status, "pay them first" in error) == (2, True)
    coordlab.pay(study.data, tmp_path, sessions=[session["code"]])
    coordlab.block(ids=[pid], data=study.data)

    def holding(text):
        files = unzipped(study, "everything.zip")
        return [{n.split("/")[0] for n, file in files.items() if t.encode() in file} for t in text]

    secrets = (pid, "the mill", other, "I like red")
    assert holding(secrets) == [{"private"}, {"export"}, {"private"}, {"export"}]
    assert cli("forget", pid.upper(), "--data", study.data)[0] == 0
    assert holding(secrets) == [set(), set(), {"private"}, {"export"}]
    assert pid not in study.server.rest("GET", "/api/export_wide").text
    people = coordlab.pay(study.data, sessions=[session["code"]])
    assert list(people.status) == ["issued", "issued"]
    assert cli("forget", pid, "--data", study.data)[0] == 2

    coordlab.forget(people.participant[1], study.data, keep_blocked=True)
    assert "not open to you" in http_client().get(study.prolific(other)).text


def test_the_admin_can_forget_someone_too(study):
    session, pid = study.open(), new_id()
    study.play(study.prolific(pid), comments="I live at the mill")
    assert "&lt;b&gt;" in study.post("forget", who="<b>").text
    refused = study.post("forget", who=pid)
    assert (refused.status_code, "pay them first" in refused.text) == (400, True)
    assert "Forgotten." in study.post("forget", who=pid, unpaid="on", keep_blocked="on").text
    assert list(coordlab.pay(study.data, sessions=[session["code"]]).status) == ["forgotten"]
    assert "not open to you" in http_client().get(study.prolific(pid)).text


def test_a_survey_sent_after_forgetting_is_not_kept(study):
    study.open()
    visitor, pid = Visitor(), new_id()
    finish_game(study.server, visitor.reach_game(study.prolific(pid)))
    assert visitor.reload().name == "Survey"
    coordlab.forget(pid, study.data, unpaid=True)
    assert visitor.submit(comments="I live at the forge").name == "About"
    assert not any(b"the forge" in file for file in unzipped(study, "everything.zip").values())


def test_every_address_needs_the_login_and_every_form_its_token(study):
    base = f"{study.server.url}/recruiting"
    for path in ("", "/issued/1", "/batches/1", "/block-list.csv", "/everything.zip"):
        assert http_client().get(base + path).url.endswith("/login")
    for path in ("/batches", "/block", "/forget"):
        assert http_client().post(base + path, {"ids": "x"}).url.endswith("/login")
        assert study.admin.post(base + path, {"ids": "x"}).status_code == 403
        assert study.admin.get(base + path).status_code == 405
