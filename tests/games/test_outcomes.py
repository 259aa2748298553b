"""An outcome follows from what someone did, and not from where they were at the last instant."""

import pytest

from coordlab.engine import commands
from coordlab.engine.events import Started
from coordlab.testing import Story, Table
from name_game.tables import MOVES
from tests.games.test_color_guess import TWO_SHARED, Group
from tests.games.test_lobby import confirm, lobby, seated
from tests.games.test_name_game import begin, play_round, say


def total(table, person):
    return table.person(person).total(table.session.settings)


def test_a_kill_late_in_a_last_call_keeps_everyones_place():
    table = lobby(underfilled="start_smaller", lobby_seconds=10)
    table.enter(*"abc")
    table.wait(29)
    confirm(table, "ab")
    table.restart(*"abc")
    confirm(table, "c")
    assert seated(table) == ["abc"]


def test_a_reload_keeps_ones_answer_to_the_call():
    table = lobby()
    table.enter(*"abcd")
    confirm(table, "abc")
    table.close_tab("a")
    confirm(table, "d")
    table.wait(2)
    table.connect("a")
    assert seated(table) == ["abcd"]


def test_being_away_as_time_runs_out_is_not_dropping_out():
    table = begin(game_seconds=6)
    play_round(table, a="Ann", b="Ann")
    for person in "ab":
        say(table, person, "Ann")
    table.close_tab("a")
    table.wait(2.5)
    assert (table.person("a").outcome, table.person("a").game_pay) == ("finished", 20)


def test_whoever_never_answered_has_not_finished():
    table = begin("abcd", rounds=4, max_rounds=4, rematch_seconds=0.1)
    while table.person("d").in_play:
        for person in "abc":
            if table.view(person)["phase"] == "naming":
                say(table, person, "Ann")
        table.wait(1)
    assert (table.person("d").outcome, table.person("d").reason) == ("dropped", "silent")


def test_ending_a_session_mid_round_records_nothing_more():
    table = begin()
    play_round(table, a="Ann", b="Ann")
    say(table, "a", "Ann")
    table.direct(commands.EndSession())
    ended = len(table.records)
    table.wait(600)
    assert len(table.records) == ended
    assert [row["timed_out"] for row in table.rows(MOVES)] == ["0", "0"]


def test_a_minute_without_a_network_costs_no_colour_game():
    group = Group(**TWO_SHARED).until("play")
    group.all_propose(group.board()["code"])
    group.close_tab("p0")
    group.wait(66)
    group.connect("p0")
    assert group.until("score").person("p0").game_pay == 101


def test_a_code_that_was_sent_is_paid_when_the_session_is_ended():
    group = Group(**TWO_SHARED).until("play")
    group.all_propose(group.board()["code"])
    group.direct(commands.EndSession())
    assert (group.person("p0").outcome, group.person("p0").game_pay) == ("interrupted", 101)


@pytest.mark.parametrize(
    ("outage", "fate"), [(True, ("interrupted", 100)), (False, ("dropped", 0))]
)
def test_someone_whom_an_outage_cut_off_for_good_keeps_the_fee(outage, fate):
    table = begin("abcd", fee_for_dropouts=False)
    table.restart(*"abc") if outage else table.close_tab("d")
    table.wait(70)
    assert (table.person("d").outcome, total(table, "d")) == fate


@pytest.mark.parametrize(("back_after", "fee"), [(None, 0), (30, 500), (3600, 0)])
def test_vanishing_pays_no_better_than_leaving(back_after, fee):
    """But someone who was only reading the instructions shows it by turning the page."""
    table = Table("name_game", fee_for_dropouts=False, participation_fee=5)
    for person in ("leaves", "silent"):
        table.do(person, commands.Arrive())
        table.do(person, commands.Consent(agreed=True))
    table.do("leaves", commands.Leave())
    table.direct(commands.EndSession())
    if back_after:
        table.wait(back_after)
        table.do("silent", commands.Arrive())
    assert (total(table, "leaves"), total(table, "silent")) == (0, fee)
    table.check_refold()


def test_ignoring_the_call_earns_no_waiting_pay():
    table = lobby(waiting_pay=3, lobby_seconds=40)
    table.enter(*"abc")
    table.wait(10)
    table.enter("d")
    table.wait(15)
    table.close_tab("b")
    table.enter("e")
    table.wait(60)
    assert not table.events(Started)
    assert [table.person(person).waiting_pay for person in "ab"] == [50, 50]


def test_a_repeated_order_changes_nothing_and_says_so():
    table = begin("abcd")
    for order in (commands.Pause(paused=True), commands.Remove(person="a"), commands.EndSession()):
        assert table.direct(order) is None
        stored = len(table.records)
        assert "already" in table.direct(order)
        assert len(table.records) == stored


def test_no_duration_follows_the_wall_clock():
    table = begin()
    table.wait(1.5)
    play_round(table, a="Ann", b="Ann")
    set_back = Story(
        record._replace(time=record.time - 60 * record.seq) for record in table.records
    )
    assert [row["server_ms"] for row in set_back.rows(MOVES)] == ["1500", "1500"]


@pytest.mark.parametrize("going", [commands.Leave(), commands.Disconnect()])
def test_whoever_has_sent_their_last_code_has_finished_however_they_go(going):
    group = Group(games=["lattice"], order="listed").until("play")
    group.all_propose()
    group.do("p0", going)
    group.wait(300)
    assert group.person("p0").outcome == "finished"


@pytest.mark.parametrize(("comes_back", "fee"), [(False, 0), (True, 100)])
def test_vanishing_shortly_before_the_end_earns_the_fee_only_by_coming_back(comes_back, fee):
    table = begin(game_seconds=4, fee_for_dropouts=False)
    for person in "ab":
        say(table, person, "Ann")
    table.close_tab("a")
    table.wait(30)
    if comes_back:
        table.connect("a")
    assert table.person("a").fee(table.session.settings) == fee


def test_a_missed_call_is_not_undone_by_closing_the_tab():
    table = lobby(lobby_seconds=40, fee_for_dropouts=False, waiting_pay=0)
    table.enter(*"abcd")
    table.wait(25)
    table.close_tab("a")
    table.wait(60)
    table.do("a", commands.Arrive())
    assert (table.person("a").outcome, total(table, "a")) == ("not_seated", 0)


def test_a_session_that_is_paused_or_held_by_the_vanished_cannot_start_a_game():
    table = lobby(places=6)
    table.admit(*"abc")
    assert table.session.can_start_a_game(0) and not table.session.can_start_a_game(601)
    table.direct(commands.Pause(paused=True))
    assert not table.session.can_start_a_game(0)
