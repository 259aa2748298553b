"""Who gets a place, in which session, and under which posting."""

import coordlab
from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.server import http_client
from study.exports.participants import PARTICIPANTS
from tests.recruiting.conftest import new_id
from tests.server.test_play import finish_game
from tests.support.servers import Socket, history_of, order

SECOND_POSTING = "b2" * 12


def places(study, *sessions):
    people = coordlab.pay(study.data, sessions=[session["code"] for session in sessions])
    return people.query("id != ''").set_index("id")


def test_visits_that_never_answer_the_consent_form_keep_nobody_out(study):
    session = study.open(2)
    for verb in ("HEAD", "GET") * 2:
        http_client().request(verb, study.prolific(new_id()))
        http_client().request(verb, session["session_wide_url"])
    assert "$1.30" in study.play(study.prolific(new_id())).page.html
    assert Visitor().reach_game(session["session_wide_url"])
    assert "Every place" in http_client().get(study.prolific(new_id())).text


def test_the_oldest_session_with_the_newest_settings_fills_first(study):
    study.open(reward=0.5)
    first, second = study.open(2), study.open(2)
    reader, people = Visitor(), [new_id() for _ in range(3)]
    reader.open(study.prolific(people[2]))
    for pid in people[:2]:
        Visitor().reach_game(study.prolific(pid))
    assert reader.submit(consent="yes").name == "Instructions"  # though it filled meanwhile
    found = places(study, first, second).session
    assert list(found[people]) == [first["code"], first["code"], second["code"]]


def test_a_submission_belongs_to_the_posting_under_which_it_was_played(study):
    pid, first = new_id(), study.open()
    Visitor().open(study.prolific(pid))
    second = study.open(participation_fee=2, code_finished="SECOND")
    assert "cc=SECOND" in study.play(study.prolific(pid, SECOND_POSTING)).page.html
    [person] = places(study, first, second).itertuples()
    assert (person.session, person.prolific_study, person.fee) == (
        second["code"],
        SECOND_POSTING,
        2,
    )


def test_an_old_code_is_not_shown_inside_a_new_posting(study):
    pid, visitor, _ = new_id(), Visitor(), study.open()
    finish_game(study.server, visitor.reach_game(study.prolific(pid)))
    study.open(code_finished="SECOND")
    assert "already taken part" in http_client().get(study.prolific(pid, SECOND_POSTING)).text
    visitor.finish()
    assert "FINISHED" not in visitor.page.html
    assert "cc=FINISHED" in visitor.open(study.prolific(pid)).html


def test_a_researchers_own_try_is_a_pilot_that_takes_no_place_and_no_pay(study, tmp_path):
    session = study.open(1)
    assert "This is a preview" in study.play(study.prolific("test")).page.html
    study.play(study.prolific(pid := new_id()))
    people = coordlab.pay(study.data).query("study == @study.name")
    coordlab.pay(study.data, tmp_path, sessions=list(people.session))
    exported = coordlab.export(study.data, sessions=list(people.session))["participants"]
    sources = exported.set_index("participant").source[people.participant]
    assert dict(zip(people.id, sources, strict=True)) == {"test": "pilot", pid: "live"}
    assert [path.read_text() for path in tmp_path.glob("*.txt")] == [f"{pid},0.30\n"]
    assert list(places(study, session).index) == [pid]


def test_one_browser_under_two_ids_is_flagged_unless_it_is_a_labs(study):
    online, shared = study.open(), Visitor()
    for visitor in (shared, shared, Visitor()):
        visitor.reach_game(study.prolific(new_id()))
    lab = study.open(labels_are_seats=True)
    for seat in ("A1", "A2"):
        shared.reach_game(study.seat(seat))
    flags = [
        row["flags"]
        for s in (online, lab)
        for row in history_of(study.server, s).rows(PARTICIPANTS)
    ]
    assert flags == ["same_browser", "same_browser", "", "", ""]


def test_a_session_is_deleted_only_once_all_are_paid_and_they_cannot_come_again(study, tmp_path):
    def delete():
        with Socket(study.server, "/delete_sessions", study.admin.cookies) as page:
            page.send_text(f'["{session["code"]}"]')
            return page.receive_text()

    session, visitor, pid = study.open(), Visitor(), new_id()
    with Socket(study.server, visitor.reach_game(study.prolific(pid))) as socket:
        socket.until("guess")
        assert "1 person is still taking part" in delete()
        order(study.server, session, "end")
    assert "not yet in a batch" in delete()
    coordlab.pay(study.data, tmp_path, sessions=[session["code"]])
    assert "refused" not in delete()
    assert "no longer here" in http_client().get(visitor.page.url).text
    assert list(places(study, session).index) == [pid]
    study.open()
    assert "already taken part" in http_client().get(study.prolific(pid)).text


def test_consent_in_two_sessions_earns_one_fee(study):
    first, second, pid, early = study.open(), study.open(), new_id(), Visitor()
    early.open(f"{first['session_wide_url']}?participant_label={pid}")
    early.submit(consent="yes")
    study.play(f"{second['session_wide_url']}?participant_label={pid}")
    order(study.server, first, "end")
    assert "already taken part" in http_client().get(early.page.url).text
    assert list(places(study, first, second).fee) == [0, 1]


def test_one_id_that_comes_again_is_not_a_shared_browser(study):
    session, visitor, pid = study.open(), Visitor(), new_id()
    visitor.open(study.prolific(pid))
    visitor.submit(consent="no")
    visitor.reach_game(study.prolific(pid, SECOND_POSTING))
    assert [row["flags"] for row in history_of(study.server, session).rows(PARTICIPANTS)] == [
        "",
        "",
    ]
