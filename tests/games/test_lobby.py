from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coordlab.engine import commands
from coordlab.engine.events import Left, Started
from coordlab.engine.lobby.messages import StartNow
from coordlab.testing import Table
from models.errors import InputError
from name_game.messages import Seated


def lobby(places=100, **changes):
    return Table("name_game", places, **{"players": 4, "min_people": 2} | changes)


def confirm(table, people):
    for person in people:
        table.send(person, type="ready")


def seated(table):
    return ["".join(sorted(started.people)) for started in table.events(Started)]


def phases(table, people):
    return [table.view(person)["phase"] for person in people]


def start_now(table):
    return table.step(lambda step: table.session.direct(StartNow(), step)).refusal


def test_those_who_are_ready_start_without_the_one_still_reading():
    table = lobby()
    table.do("e", commands.Arrive())
    table.do("e", commands.Consent(agreed=True))
    table.enter(*"abc")
    assert (phases(table, "a"), table.view("a")["tenths_full"]) == (["lobby"], 7)
    table.enter("d")
    assert phases(table, "abcd") == ["called"] * 4
    confirm(table, "abcd")
    assert seated(table) == ["abcd"]


def test_a_closed_tab_is_never_seated_even_after_confirming():
    table = lobby()
    table.enter(*"abcd")
    confirm(table, "ab")
    table.close_tab("a")
    table.wait(5)
    assert phases(table, "bcd") == ["ready", "lobby", "lobby"]
    table.enter("e")
    confirm(table, "acde")
    assert seated(table) == ["bcde"]


def test_who_misses_the_call_steps_aside_until_they_say_they_are_back():
    table = lobby()
    table.enter(*"abcd")
    confirm(table, "abc")
    table.wait(20)
    assert phases(table, "ad") == ["ready", "away"]
    table.wait(100)  # the others' confirmations go stale
    confirm(table, "d")
    assert (seated(table), phases(table, "abc")) == ([], ["called"] * 3)
    confirm(table, "abc")
    assert table.events(Started)[0].waiting_pay == {"a": 30, "b": 30, "c": 30, "d": 5}


def test_waiting_alone_past_the_limit_is_a_paid_exit_through_the_debrief():
    table = lobby()
    table.enter("a")
    table.wait(600)
    person, settings = table.person("a"), table.session.settings
    assert (person.stage, person.total(settings)) == ("debrief", 100 + 150)
    assert person.completion_code(settings) == "NOTSEATED"


@pytest.mark.parametrize(
    ("policy", "roles"),
    [
        ("release", []),
        ("start_smaller", [{"human": 3, "confederate": 1}]),
        ("fill_with_bots", [{"human": 3, "bot": 3, "confederate": 2}]),
    ],
)
def test_an_underfilled_lobby_follows_its_policy(policy, roles):
    table = lobby(players=8, confederates=2, trigger_round=5, underfilled=policy)
    table.enter(*"abcd")
    table.wait(600)
    confirm(table, "abc")
    table.wait(20)
    assert [Counter(event.roles) for event in table.events(Seated)] == roles
    assert [left.person for left in table.events(Left)] == list("d" if roles else "abcd")


def test_nobody_waits_for_people_who_cannot_come():
    table = lobby(places=3, underfilled="start_smaller")
    table.enter(*"abc")
    confirm(table, "abc")
    assert seated(table) == ["abc"]


@pytest.mark.parametrize("changes", [{"places": 6}, {"networks": 1}])
def test_surplus_and_late_arrivals_are_released_at_once(changes):
    table = lobby(**changes)
    table.enter(*"abcde")
    confirm(table, "edcb")
    table.enter("f")
    assert table.events(Left) == [Left(person, "not_seated", "full", 0) for person in "af"]
    settings = table.session.settings  # the latecomer is told before being asked for anything
    assert [(table.person(p).stage, table.person(p).fee(settings)) for p in "af"] == [
        ("debrief", 100),
        ("done", 0),
    ]


@pytest.mark.parametrize("moment", [599.999, 600, 600.001])
def test_the_last_seat_filling_at_the_deadline_gives_each_one_outcome(moment):
    table = lobby()
    table.enter(*"abc")
    table.now = moment  # the clock has not ticked since
    table.enter("d")
    table.wait(5)
    confirm(table, "abcd")
    assert seated(table) == (["abcd"] if moment < 600 else [])
    table.wait(5000)
    assert sorted(left.person for left in table.events(Left)) == list("abcd")


def test_an_empty_session_with_bot_seats_starts_no_clock():
    table = Table("name_game_demo")
    table.admit("a")
    table.wait(3600)
    assert table.session.timers.next_deadline() is None
    table.connect("a")
    assert phases(table, "a") == ["starting"]


def test_groups_that_fill_together_each_get_a_network_and_treatments_stay_balanced():
    treatments = [{"network": "lattice", "degree": 2}, {"network": "complete"}]
    orders = set()
    for seed in range(8):
        table = Table("name_game", seed=seed, players=4, treatments=treatments)
        table.enter(*"abcdefghijklmnop")
        confirm(table, "abcdefghijklmnop")
        assert seated(table) == ["abcd", "efgh", "ijkl", "mnop"]
        order = tuple(event.edges is None for event in table.events(Seated))
        assert sum(order[:2]) == sum(order[2:]) == 1
        orders.add(order)
    assert len(orders) > 1


def test_a_last_call_waits_for_someone_who_reloads():
    table = lobby()
    table.enter(*"abc")
    start_now(table)
    table.close_tab("c")
    confirm(table, "ab")
    table.wait(2)
    table.connect("c")
    assert table.view("c")["seconds_left"] == 18
    confirm(table, "c")
    assert seated(table) == ["abc"]


def test_a_treatment_decides_how_many_people_are_needed():
    table = lobby(treatments=[{"confederate_share": 0.25}], trigger_round=5)
    table.enter(*"abc")
    confirm(table, "abc")
    assert seated(table) == ["abc"]


def test_a_lab_starts_by_hand():
    table = lobby(manual_start=True)
    table.enter("a")
    assert "at least 2" in start_now(table)
    table.enter(*"bcdefghij")
    table.wait(60)
    assert set(phases(table, "abcdefghij")) == {"lobby"}
    assert start_now(table) is None
    confirm(table, "abcdefghij")
    assert seated(table) == ["abcd", "efgh"]
    start_now(table)  # the two left over start only when asked to
    confirm(table, "ij")
    assert seated(table)[2:] == ["ij"]


def test_one_browser_is_never_seated_with_itself():
    table = lobby(players=2)
    table.admit("a", "b")
    table.do("a", commands.ShareBrowser(twins=["b"]))
    table.do("b", commands.ShareBrowser(twins=["a"]))
    table.connect("a", "b")
    confirm(table, "ab")
    assert seated(table) == []
    table.enter("c", "d")
    confirm(table, "acbd")
    assert seated(table) == ["ac", "bd"]


@pytest.mark.parametrize("seed", range(5))
def test_a_smaller_group_sits_together_on_a_custom_network(seed):
    ring = [[seat, seat % 8 + 1] for seat in range(1, 9)]
    table = lobby(seed=seed, players=8, network="custom", edges=ring, underfilled="start_smaller")
    table.enter(*"ab")
    table.wait(600)
    confirm(table, "ab")
    table.wait(3)
    assert phases(table, "ab") == ["naming", "naming"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"players": 4, "underfilled": "fill_with_bots"}, "could never apply"),
        ({"players": 6, "underfilled": "start_smaller"}, "could never apply"),
        ({"treatments": [{"degree": 2}, {"degree": 4}]}, "vary degree"),
        ({"confederate_share": 0.01, "trigger_round": 5}, "rounds to none"),
        ({"game_seconds": 2}, "no pair is ever formed"),
    ],
)
def test_a_setting_that_can_never_apply_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        Table("name_game", **changes)


PEOPLE = st.sampled_from("abcdefg")
STEPS = st.one_of(
    st.tuples(st.sampled_from(["enter", "enter", "close_tab", "ready", "ready", "leave"]), PEOPLE),
    st.tuples(st.sampled_from(["enter", "ready"]), PEOPLE),
    st.tuples(st.just("wait"), st.sampled_from([1, 20, 45])),
    st.tuples(st.sampled_from(["restart", "start_now"]), st.none()),
)


@given(
    st.lists(STEPS, min_size=30, max_size=90),
    st.sampled_from(["release", "start_smaller", "fill_with_bots"]),
    st.booleans(),
)
def test_whatever_happens_only_the_present_are_seated_and_nobody_hangs(steps, policy, manual):
    table = lobby(7, players=3, lobby_seconds=100, underfilled=policy, manual_start=manual)
    for verb, what in steps:
        if verb in ("ready", "leave"):
            table.send(what, type=verb)
        elif verb == "start_now":
            start_now(table)
        else:
            getattr(table, verb)(*[what] * (what is not None))
    table.wait(1000)
    table.check_refold()

    entered, present, exits = {}, set(), Counter()
    for record, event in table.history().events:
        if record.kind == "connected":
            entered.setdefault(event.person, record.clock)
            present.add(event.person)
        elif record.kind == "disconnected":
            present.remove(event.person)
        elif record.game == 0 and isinstance(event, Started | Left):
            people = event.people if isinstance(event, Started) else [event.person]
            assert isinstance(event, Left) or set(people) <= present
            assert all(record.clock - entered.get(p, record.clock) <= 120 for p in people)
            exits.update(people)
    assert exits == Counter(table.session.people.keys())
    assert not any(person.in_play for person in table.session.people.values())
