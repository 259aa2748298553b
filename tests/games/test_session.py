"""The participant's path, and what a session does for every game."""

import pytest

from coordlab.engine import commands
from coordlab.engine.events import Faulted
from coordlab.engine.timers import Timers
from coordlab.testing import Table
from mind_reading.machine import MindReading

FORMS = [
    commands.Consent(agreed=True),
    commands.AnswerQuiz(answers={}, wrong=[]),
    commands.AnswerSurvey(answers={}),
    commands.ReadDebrief(),
]


def test_each_form_counts_only_at_its_own_stage():
    table = Table("mind_reading")
    table.do("ann", commands.Arrive())
    stages = []
    for due in FORMS:
        if isinstance(due, commands.AnswerSurvey):
            table.play_out()
        for form in FORMS:
            assert form is due or not table.do("ann", form).events
        table.do("ann", due)
        stages.append(table.person("ann").stage)
    assert stages == ["instructions", "waiting", "debrief", "done"]


def test_a_socket_cannot_skip_the_pages():
    table = Table("mind_reading")
    table.do("ann", commands.Arrive())
    table.connect("ann")
    assert table.send("ann", type="guess", round=1, color="red") is not None
    assert (table.person("ann").stage, table.view("ann")) == ("consent", {"phase": "over"})
    with pytest.raises(ValueError, match="consent"):
        table.send("ann", type="consent", agreed=True)


def test_a_wrong_answer_keeps_the_instructions_up():
    table = Table("mind_reading")
    table.do("ann", commands.Arrive())
    table.do("ann", commands.Consent(agreed=True))
    table.do("ann", commands.AnswerQuiz(answers={"task": "0"}, wrong=["task"]))
    assert (table.person("ann").stage, table.person("ann").quiz_attempts) == ("instructions", 1)


def test_declining_ends_at_once_with_its_own_code_and_no_pay():
    table = Table("mind_reading")
    table.do("ann", commands.Arrive())
    table.do("ann", commands.Consent(agreed=False))
    ann, settings = table.person("ann"), table.session.settings
    assert (ann.stage, ann.total(settings), ann.completion_code(settings)) == (
        "done",
        0,
        "NOCONSENT",
    )


@pytest.mark.parametrize(("fee_for_dropouts", "total"), [(True, 100), (False, 0)])
def test_leaving_leads_to_the_debrief(fee_for_dropouts, total):
    table = Table("mind_reading", fee_for_dropouts=fee_for_dropouts)
    table.enter("ann")
    table.send("ann", type="leave")
    ann = table.person("ann")
    assert (ann.stage, ann.outcome, ann.total(table.session.settings)) == (
        "debrief",
        "dropped",
        total,
    )


def test_an_error_ends_one_game_with_its_earnings_and_spares_the_others(monkeypatch):
    table = Table("mind_reading", conditions={"a": "RRR"}, matching_seconds=0, sender_seconds=0)
    table.expect_faults = True
    table.enter("ann", "bob")
    table.send("ann", type="guess", round=1, color="red")
    with monkeypatch.context() as broken:
        broken.setattr(MindReading, "_next_question", lambda self: 1 / 0)
        table.send("ann", type="next", round=1)
    table.play_out()
    assert (table.person("ann").outcome, table.person("ann").game_pay) == ("interrupted", 5)
    assert table.person("bob").outcome == "finished"
    assert "ZeroDivisionError" in table.events(Faulted)[0].error
    table.check_refold()


def test_finished_games_leave_memory():
    table = Table("mind_reading")
    table.enter("ann", "bob")
    assert len(table.session.machines) == 3
    table.play_out()
    assert len(table.session.machines) == 1


def test_timers_follow_changes():
    timers = Timers()
    for key, due in [("a", 1), ("b", 2), ("a", 3), ("c", 0), ("c", None)]:
        timers.set(key, due)
    assert (timers.next_deadline(), timers.first_due(1.9), timers.first_due(2)) == (2, None, "b")


def test_leaving_at_the_instructions_reaches_the_debrief_unpaid():
    table = Table("mind_reading")
    for command in (commands.Arrive(), commands.Consent(agreed=True), commands.Leave()):
        table.do("ann", command)
    ann = table.person("ann")
    assert (ann.stage, ann.outcome, ann.total(table.session.settings)) == ("debrief", "dropped", 0)
