from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coordlab.engine.events import Left, Started
from coordlab.server.history import History
from coordlab.testing import Table
from mind_reading.messages import Answered, Attended, Guessed, Revealed
from models.simulation.exact import target_curve


def groups_of(table):
    return [(log.started, log.events) for log in History(table.records).games(lambda *_: None)]


def alone(signals, **changes):
    table = Table("mind_reading", conditions={"a": signals}, **changes)
    table.enter("ann")
    table.wait(6)
    return table


def play_round(table, color):
    number = table.view("ann")["round"]
    assert table.send("ann", type="guess", round=number, color=color) is None
    table.wait(2)
    result = table.view("ann")
    table.send("ann", type="next", round=number)
    return result


def cells(table):
    return Counter(
        (s.treatment["condition"], s.treatment["sequence"]) for s in table.events(Started)
    )


def test_hits_and_the_final_answer_are_paid():
    table = alone("RBR", attention_after=0)
    results = [play_round(table, "red") for _ in range(3)]
    assert [(r["signal"], r["total"]) for r in results] == [
        ("red", "$0.05"),
        ("blue", "$0.05"),
        ("red", "$0.10"),
    ]
    table.send("ann", type="guess", round=4, color="red")
    assert (table.person("ann").outcome, table.person("ann").game_pay) == ("finished", 35)


def test_a_penalty_stops_at_zero():
    table = alone("BRBB", penalty="0.03")
    totals = [play_round(table, "red")["total"] for _ in range(4)]
    assert totals == ["$0.00", "$0.05", "$0.02", "$0.00"]


def test_the_attention_check_follows_round_seven_and_failing_it_costs_nothing():
    table = alone("R" * 8)
    for _ in range(7):
        assert table.view("ann")["phase"] == "guess"
        play_round(table, "red")
    wrong = "star" if table.view("ann")["asked"] != "star" else "circle"
    table.send("ann", type="attend", shape=wrong)
    play_round(table, "red")
    table.send("ann", type="guess", round=9, color="red")
    assert [event.passed for event in table.events(Attended)] == [False]
    assert table.person("ann").game_pay == 8 * 5 + 25


def test_a_repeated_or_late_move_is_recorded_and_paid_once():
    table = alone("RRR")
    refusals = [table.send("ann", type="guess", round=1, color="red") for _ in range(2)]
    table.wait(2)
    for _ in range(2):
        table.send("ann", type="next", round=1)
    refusals += [table.send("ann", type="guess", round=n, color="blue") for n in (1, 3)]
    assert refusals == [None, "", "", ""]
    assert (len(table.events(Guessed)), table.view("ann")["round"]) == (1, 2)
    assert table.person("ann").game_pay == 5


def test_nothing_seen_depends_on_a_signal_still_to_come():
    def seen(signals):
        table = alone(signals)
        views = [play_round(table, "red"), table.view("ann")]
        table.send("ann", type="guess", round=2, color="red")
        return [*views, table.view("ann")]

    assert seen("RRRRR") == seen("RBBBB")


def test_the_senders_delays_vary():
    table = alone("R" * 20)
    table.play_out()
    delays = [e.reveal_at - r.clock for r, e in table.history().of(Guessed)]
    assert 0.4 <= min(delays) < 0.6 < 1.0 < max(delays) <= 1.2


def test_silence_ends_the_game_with_its_earnings_and_leads_to_the_debrief():
    table = alone("RRR")
    play_round(table, "red")
    table.close_tab("ann")
    table.wait(299)
    assert table.view("ann")["seconds_left"] == 1
    table.wait(1)
    assert table.events(Left) == [Left("ann", "dropped", "idle", 5)]
    assert table.person("ann").stage == "debrief"


def test_arrivals_fill_the_twelve_cells_evenly_and_replace_dropouts():
    table = Table("mind_reading")
    table.enter(*(f"p{n}" for n in range(36)))
    assert sorted(cells(table).values()) == [3] * 12
    table.send("p7", type="leave")
    table.admit("reading")  # takes no cell before starting the game
    table.enter("late")
    started = table.events(Started)
    assert (len(started), started[-1].treatment) == (37, started[7].treatment)


def test_swapped_colours_are_balanced_within_each_cell():
    table = Table("mind_reading", swap_colors=True, conditions={"a": ["RRB", "RRR"]})
    table.enter(*"abcdefgh")
    table.play_out("optimize")
    slots = Counter((s.treatment["sequence"], s.treatment["target"]) for s in table.events(Started))
    assert slots == {(1, "red"): 2, (1, "blue"): 2, (2, "red"): 2, (2, "blue"): 2}
    for started, events in groups_of(table):
        shown = [event.signal for _, event in events if isinstance(event, Revealed)]
        assert shown[0] == started.treatment["target"]


def test_scripted_receivers_answer_as_the_exact_prediction_says():
    signals, answers = "RRBRRBBRRBRRRBRB", []
    for seed in range(40):
        table = Table("mind_reading", seed=seed, conditions={"a": signals}, sender_seconds=0)
        table.enter(*"abcdefghij")
        table.play_out("tp")
        answers += [event.color == "red" for event in table.events(Answered)]
    assert sum(answers) / 400 == pytest.approx(target_curve(signals, "tp")[-1], abs=0.07)  # 3 SE


PERSON = st.sampled_from("ab")
ROUND = st.integers(0, 4)
MESSAGES = st.one_of(
    st.fixed_dictionaries(
        {"type": st.just("guess"), "round": ROUND, "color": st.sampled_from(["red", "blue"])}
    ),
    st.fixed_dictionaries({"type": st.just("next"), "round": ROUND}),
    st.sampled_from([{"type": "attend", "shape": "star"}, {"type": "look"}]),
)
ACTIONS = st.one_of(
    st.tuples(st.just("send"), PERSON, MESSAGES),
    st.tuples(st.just("send"), PERSON, MESSAGES),
    st.tuples(st.sampled_from(["connect", "close_tab"]), PERSON),
    st.tuples(st.just("wait"), st.sampled_from([0.5, 2, 200])),
    st.tuples(st.just("restart")),
)


@given(st.lists(ACTIONS, min_size=20, max_size=120))
def test_any_history_ends_and_pays_what_its_log_says(actions):
    table = Table("mind_reading", conditions={"a": "RB"}, penalty="0.02", matching_seconds=0)
    table.enter("a", "b")
    for verb, *given_to_it in actions:
        if verb == "send":
            table.send(given_to_it[0], **given_to_it[1])
        else:
            getattr(table, verb)(*given_to_it)
    table.wait(400)
    table.check_refold()
    for started, events in groups_of(table):
        rounds = [e.round for _, e in events if isinstance(e, Guessed | Answered)]
        earned = sum(e.earned for _, e in events if isinstance(e, Revealed | Answered))
        assert rounds == list(range(1, len(rounds) + 1))
        assert table.person(started.people[0]).game_pay == earned >= 0
    assert sorted(left.person for left in table.events(Left)) == ["a", "b"]
