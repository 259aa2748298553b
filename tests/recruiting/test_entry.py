"""The study link, and whom it lets in."""

import coordlab
from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.server import http_client
from tests.recruiting.conftest import new_id
from tests.support.servers import order


def says(link):
    return http_client().get(link).text


def test_each_refusal_is_explained_and_uses_no_place(study):
    assert "not open just now" in says(study.prolific(new_id()))
    session = study.open(1)
    assert "placeholder" in says(study.link + "?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    assert "does not say who you are" in says(study.link + "?PROLIFIC_PID=&STUDY_ID=1")
    assert "damaged" in says(study.prolific("<b>"))
    assert "damaged" in says(study.prolific(new_id(), "../x"))
    assert "not valid" in says(f"{study.server.url}/study/{study.name}?id=1")
    assert "labels_are_seats" in says(study.seat("A1"))
    assert Visitor().reach_game(study.prolific(new_id()))
    assert "Every place" in says(study.prolific(new_id()))
    order(study.server, session, "end")
    assert "not open just now" in says(study.prolific(new_id()))


def test_a_returning_id_gets_its_own_place_but_no_second_reward(study):
    pid, _ = new_id(), study.open(1)
    first = Visitor().open(study.prolific(pid)).url
    newer = study.open()
    assert Visitor().open(study.prolific(pid.upper())).url == first
    last_page = study.play(study.prolific(pid)).page
    assert 'href="https://app.prolific.com/submissions/complete?cc=FINISHED"' in last_page.html
    assert Visitor().open(study.prolific(pid)).url == last_page.url
    assert "already taken part" in says(study.prolific(pid, posting="b2" * 12))

    Visitor().open(study.link + "?id=sona-7")
    people = coordlab.pay(study.data, sessions=[newer["code"]])
    assert list(zip(people.id, people.route, strict=True)) == [("sona-7", "cash")]


def test_a_seat_waits_for_its_session_and_has_a_new_occupant_in_each(study):
    seat = study.seat("A1")
    assert http_client().get(seat).headers["Refresh"] == "5"
    study.open(labels_are_seats=True)
    last_page = study.play(seat).page
    assert ("Prolific" in last_page.html, ">A1<" in last_page.html) == (False, True)
    assert Visitor().open(seat).url == last_page.url
    assert "held in a lab" in says(study.prolific(new_id()))
    study.open(labels_are_seats=True)
    assert Visitor().open(seat).name == "Consent"


def test_the_block_list_works_from_the_command_and_the_admin(study, cli, tmp_path):
    session, (one, two, player) = study.open(), (new_id() for _ in range(3))
    (tmp_path / "ids.txt").write_text(one.upper())
    assert "Added 1" in cli("block", tmp_path / "ids.txt", "--data", study.data)[1]
    export = f"Submission id,Participant id,Status\n{player},{two},APPROVED\n"
    assert "New to the list: 1" in study.post("block", {"file": ("export.csv", export)}).text
    assert "is not an ID" in study.post("block", ids="<b>").text
    for link in (study.prolific(one), f"{session['session_wide_url']}?participant_label={two}"):
        assert "not open to you" in says(link)
    study.play(study.prolific(player))

    assert cli("block", "--out", tmp_path / "out.csv", "--data", study.data)[0] == 0
    assert cli("block", "--out", tmp_path / "out.csv", "--data", study.data)[0] == 2
    written = (tmp_path / "out.csv").read_bytes()
    assert {one, two, player} <= set(written.decode().split())
    assert study.admin.get(f"{study.server.url}/recruiting/block-list.csv").content == written

    study.post("block", ids=one, action="remove")
    assert two not in set(coordlab.block(ids=[two], remove=True, data=study.data).id)
    assert {Visitor().open(study.prolific(pid)).name for pid in (one, two)} == {"Consent"}
