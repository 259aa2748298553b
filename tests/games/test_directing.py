"""The experimenter's orders, in every game."""

import pytest

from coordlab.engine import commands
from coordlab.engine.autoplay import autoplay
from coordlab.testing import Table

SMALL = {
    "mind_reading": {},
    "name_game": {"players": 6},
    "color_guess": {"players": 6, "games": ["random", "lattice"]},
}


def under_way(study, seconds):
    table = Table(study, **SMALL[study])
    table.enter(*"abcdef")
    for now, person, command in autoplay(table.session, table.rng):
        if now > seconds:
            return table
        table.now = now
        table.do(person, command or commands.Look())
    raise AssertionError("it was over already")


def direct(table, command):
    table.step(lambda step: table.session.direct(command, step))


@pytest.mark.parametrize(
    ("study", "seconds"), [("mind_reading", 25), ("name_game", 70), ("color_guess", 400)]
)
def test_ending_a_session_pays_everyone_and_closes_the_door(study, seconds):
    table = under_way(study, seconds)
    table.admit("waiting")
    table.do("unsure", commands.Arrive())
    before = {code: table.person(code).game_pay for code in "abcdef"}
    direct(table, commands.Pause(paused=True))
    direct(table, commands.EndSession())
    table.do("late", commands.Arrive())
    table.wait(600)

    people, settings = table.session.people, table.session.settings
    assert sum(before.values()) > 0
    assert {code: people[code].game_pay for code in before} == before
    assert [p.outcome for p in people.values()] == ["interrupted"] * 6 + ["not_seated"] * 3
    assert [bool(p.fee(settings)) for p in people.values()] == [True] * 7 + [False] * 2
    assert (len(table.session.machines), table.session.paused) == (1, False)
    table.check_refold()


@pytest.mark.parametrize("study", SMALL)
def test_the_others_play_on_without_someone_removed(study):
    table = under_way(study, 20)
    for _ in range(2):
        direct(table, commands.Remove(person="a"))
    table.play_out()
    assert [p.outcome for p in table.session.people.values()] == ["dropped"] + ["finished"] * 5


def test_a_pause_shows_in_every_view_and_outlasts_a_restart():
    table = under_way("name_game", 20)
    direct(table, commands.Pause(paused=True))
    table.restart()
    assert all(table.view(person)["paused"] for person in "abcdef")
    direct(table, commands.Pause(paused=False))
    assert "paused" not in table.view("a")
