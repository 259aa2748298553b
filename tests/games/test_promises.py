"""Our outage or our button costs nobody anything, and doing less never pays more."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coordlab.engine import commands
from tests.support.drama import BEAT, SMALL, STEPS, Habit, perform

each_game = pytest.mark.parametrize("game", SMALL)
COMPLETED = {"finished": 3, "interrupted": 2, "not_seated": 2, "dropped": 1, "no_consent": 0}


def beats(most):
    return st.integers(0, round(most / BEAT)).map(lambda count: count * BEAT)


STEADY = st.builds(Habit, arrives=beats(6), think=st.sampled_from([0.5, 1, 2]))
ENDINGS = st.sampled_from(["vanishes", "sits", "leaves"])
FICKLE = st.builds(Habit, arrives=beats(40), stamina=st.integers(0, 9), then=ENDINGS)
CASTS = st.lists(STEADY | STEADY | FICKLE, min_size=4, max_size=6)


def outage(table, actors):
    now, present = table.now, [code for code, p in table.session.people.items() if p.present]
    table.restart(*present)
    table.wait(now - table.now)  # the time since the last event, which the restart gave back


def pause(table, actors):
    """Everyone tries to play on."""
    table.direct(commands.Pause(paused=True))
    for actor in actors:
        person = table.session.people.get(actor.code)
        if person and person.present and (move := actor.move()):
            assert table.send(actor.code, **move) == "The study is paused."
    table.direct(commands.Pause(paused=False))


def absence(who, seconds):
    return lambda table, actors: actors[who].lose_connection(seconds)


def fates(table):
    rules = table.session.settings
    return {
        code: (COMPLETED[person.outcome], person.fee(rules), person.bonus)
        for code, person in table.session.people.items()
    }


def check_no_worse(before, after, parts=3):
    for code, fate in fates(before).items():
        pairs = zip(fate[:parts], fates(after)[code], strict=False)
        assert all(then <= now for then, now in pairs), (code, fate, fates(after)[code])


@each_game
@settings(max_examples=40)
@given(
    CASTS,
    st.lists(st.tuples(beats(50), st.sampled_from([outage, pause])), min_size=1, max_size=4),
    st.just(200) | beats(60),
    st.booleans(),
)
def test_no_outage_or_pause_costs_anyone_anything(game, cast, mishaps, ends_at, generous):
    story = {"ends_at": ends_at, "fee_for_dropouts": generous}
    check_no_worse(perform(game, cast, **story), perform(game, cast, mishaps, **story))


@pytest.mark.parametrize(
    ("game", "changes", "parts"),
    [
        ("mind_reading", {}, 3),
        ("color_guess", {}, 3),
        ("name_game", {"pairing": "lockstep"}, 3),
        # Here chance and the clock decide how many rounds each gets, and so the bonus.
        ("name_game", {}, 2),
        ("name_game", {"rounds": 50, "game_seconds": 15}, 2),
    ],
)
@settings(max_examples=40)
@given(
    st.lists(STEADY, min_size=4, max_size=4),
    st.lists(st.tuples(beats(50), st.integers(0, 3), beats(3)), min_size=1, max_size=3),
    st.lists(st.tuples(beats(50), st.just(outage)), max_size=1),
)
def test_no_short_absence_costs_anyone_anything(game, changes, parts, cast, absences, outages):
    # Whoever comes later waits less, and so is rightly paid less for waiting.
    story = (
        changes
        | {"fee_for_dropouts": False}
        | ({} if game == "mind_reading" else {"waiting_pay": 0})
    )
    mishaps = [(at, absence(who, seconds)) for at, who, seconds in absences] + outages
    before = perform(game, cast, **story)
    assert {person.outcome for person in before.session.people.values()} == {"finished"}
    check_no_worse(before, perform(game, cast, mishaps, **story), parts)


@each_game
@settings(max_examples=40)
@given(
    st.lists(STEADY, min_size=2, max_size=4),
    st.builds(Habit, arrives=beats(10), stamina=st.integers(1, len(STEPS) + 3), then=ENDINGS),
    st.integers(0, 4),
    st.just(100) | beats(40),
    st.booleans(),
)
def test_doing_less_before_the_game_never_pays_more(game, others, habit, fewer, ends_at, generous):
    def total(own):
        table = perform(game, [own, *others], ends_at=ends_at, fee_for_dropouts=generous)
        person = table.session.people.get("p0")
        return person.total(table.session.settings) if person else 0

    stamina = min(max(habit.stamina - fewer, 0), len(STEPS))
    assert total(replace(habit, stamina=stamina, then="vanishes")) <= total(habit)
