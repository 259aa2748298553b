import json
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coordlab.engine.events import Left
from coordlab.engine.tables import NETWORKS
from coordlab.server.exports.participants import PARTICIPANTS
from coordlab.studies import resolve
from coordlab.testing import Table
from models.errors import InputError
from name_game.messages import Closed, Named, Paired, Resolved, Seated, Triggered
from name_game.tables import GROUPS, MOVES


def begin(people="ab", seed=0, **changes):
    table = Table("name_game", seed=seed, **{"players": len(people)} | changes)
    table.enter(*people)
    for person in people:
        table.send(person, type="ready")
    table.wait(3)
    return table


def say(table, person, name, **more):
    return table.send(person, type="name", round=table.view(person)["round"], name=name, **more)


def play_round(table, **names):
    for person, name in names.items():
        assert say(table, person, name) is None
    table.wait(2)


def scripted(study, people, seed=0, **changes):
    table = Table(study, people, seed, **changes)
    table.enter(*(f"p{n}" for n in range(people)))
    table.play_out(think=lambda: table.rng.uniform(2, 5))
    return table


def moves(table):
    return pd.DataFrame(table.rows(MOVES)).astype({"round": int, "wait_ms": int})


def test_matches_gain_and_misses_lose_down_to_zero():
    table, totals = begin(), []
    for other in ("bob", " SARA ", "sarah", "sarah", "sarah"):
        play_round(table, a="Sara", b=other)
        totals.append(table.view("a")["total"])
    assert totals == ["$0.00", "$0.10", "$0.05", "$0.00", "$0.00"]
    assert table.view("b")["history"][2] == [3, "sarah", "sara", "-$0.05"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Zo\u00eb", "zoe\u0308"),
        ("李娜", " 李娜\u3000"),
        ("O\u2019Neil", "o'neil"),
        ("\uff21\uff4e\uff4e", "an\u200bn"),
        ("Strauß", "STRAUSS"),
        ("प्रिया", "प्रिया"),
        ("Nan", "NAN"),
        ("\u0218tefan", "\u015etefan"),
        ("Алёна", "Алена"),
        ("فاطمة", "فاطمه"),
        ("\u0d05\u0d7c", "\u0d05\u0d30\u0d4d\u200d"),
        ("\u02bbIolani", "\u2018iolani"),
        ("I\u015f\u0131k", "\u0131\u015f\u0131k"),
        ("\u0130pek", "ipek"),
        ("مُحَمَّد", "محمد"),
        ("عل\u064a", "عل\u06cc"),
        ("O\u00b4Brien", "O'Brien"),
        ("\u202aAnna\u202c", "Anna"),
        ("Νίκος", "Νίκος".upper()),
    ],
)
def test_names_match_across_ways_of_typing_them(one, other):
    table = begin()
    play_round(table, a=one, b=other)
    assert table.view("a")["total"] == "$0.10"
    assert {row["typed"].removeprefix("'") for row in table.rows(MOVES)} == {one, other}


@pytest.mark.parametrize(("one", "other"), [("José", "Jose"), ("Йа", "Иа"), ("कमल", "कमला")])
def test_names_that_differ_by_a_letter_or_its_accent_do_not_match(one, other):
    table = begin()
    play_round(table, a=one, b=other)
    assert table.view("a")["total"] == "$0.00"


@pytest.mark.parametrize(
    ("typed", "shown", "listed"),
    [
        ("Νίκος", "Νίκος", []),
        ("mckenzie", "McKenzie", ["McKenzie", "Ann"]),
        ("o'brien", "O'Brien", []),
        ("aNNa", "Anna", []),  # no signal in the capitals reaches a partner
    ],
)
def test_a_name_is_shown_as_a_person_would_write_it(typed, shown, listed):
    table = begin(name_list=listed)
    play_round(table, a=typed, b="Ann")
    view = table.view("b")
    heard = view["history"][0][2]
    assert view["spellings"].get(heard, heard.capitalize()) == shown


@pytest.mark.parametrize(
    "typed",
    ["", " ", "\u3164", "all say anna", "=1+1", "<b>", 'a,"b', "x" * 21, "-a", "a\x00", "Idiot"],
)
def test_anything_else_gets_a_hint_and_the_round_goes_on(typed):
    table = begin(blocked_names=["IDIOT"])
    assert say(table, "a", typed)
    assert say(table, "a", "Anne-Marie") is None


def test_a_closed_list_has_an_order_for_each_player():
    names = ["ada", "bea", "cleo", "dot", "eve", "flo"]
    table = begin(name_list=names)
    assert sorted(table.view("a")["names"]) == names
    assert table.view("a")["names"] != table.view("b")["names"]
    assert (say(table, "a", "gia"), say(table, "a", "Eve")) == (
        "Please choose one of the names shown.",
        None,
    )


def test_a_blank_is_a_miss_that_costs_the_partner_nothing_and_three_drop_a_player():
    table = begin()
    play_round(table, a="x", b="x")
    for _ in range(3):
        say(table, "a", "x")
        table.wait(22)
    assert table.events(Left) == [
        Left("b", "dropped", "silent", 0),
        Left("a", "finished", "no_neighbors", 10),
    ]


def test_two_blanks_never_match():
    table = begin()
    table.wait(20)
    assert [(row["timed_out"], row["matched"], row["name"]) for row in table.rows(MOVES)] == [
        ("1", "0", "")
    ] * 2


def test_a_repeated_or_late_name_counts_once():
    table = begin()
    assert [say(table, "a", name) for name in ("x", "y")] == [None, ""]
    play_round(table, b="x")
    assert table.send("a", type="name", round=1, name="x") == ""
    assert (len(table.events(Named)), table.person("a").game_pay) == (2, 10)


def test_a_partners_answer_shows_in_no_view_and_sends_no_message():
    table = begin()
    before = table.view("b")
    parse = table.session.game.parse
    step = table.do("a", parse(json.dumps({"type": "name", "round": 1, "name": "secret"})))
    assert (step.touched, table.view("b")) == ({"a"}, before)


def test_a_bot_partner_looks_like_a_person():
    with_person, with_bot = begin(), begin("a", players=2, bots=1, name_list=["x", "y"])
    play_round(with_person, a="x", b="y")
    say(with_bot, "a", "x")
    with_bot.wait(8)
    views = with_person.view("a"), with_bot.view("a")
    assert views[0].keys() == views[1].keys()
    assert "bot" not in json.dumps(views[1])


def test_when_every_browser_closes_the_game_ends_and_earnings_stand():
    table = begin()
    play_round(table, a="x", b="x")
    say(table, "a", "x")
    table.close_tab("a", "b")
    table.wait(100)
    assert {left.person: left.earned for left in table.events(Left)} == {"a": 10, "b": 5}
    assert len(table.session.machines) == 1
    assert table.person("a").stage == "debrief"


@pytest.mark.parametrize("pairing", ["free", "lockstep"])
def test_a_closed_tab_costs_others_one_round_at_most(pairing):
    table = begin("abcdef", pairing=pairing, rounds=20)
    table.close_tab("f")
    while table.person("a").in_play:
        for person in "abcde":
            if table.view(person)["phase"] == "naming":
                say(table, person, "x")
        table.wait(1)
    played = moves(table)
    assert list(played[played.timed_out == "1"].participant) == ["f"]
    assert played.wait_ms.max() <= 20_000 + 2000  # of five, one also sits a round out
    assert table.person("f").reason == "absent"


def test_a_stand_in_keeps_the_players_memory_and_is_marked():
    table = begin(stand_ins=True)
    play_round(table, a="zed", b="ann")
    table.send("b", type="leave")
    say(table, "a", "zed")
    table.wait(6)
    rows = [
        row
        for row in table.rows(MOVES)
        if row["partner_name"] == "zed" != row["participant"] != "a"
    ]
    assert [(row["role"], row["participant"], row["name"]) for row in rows] == [
        ("human", "b", "ann"),
        ("bot", "", "zed"),
    ]
    assert table.person("b").game_pay == 0


def test_the_time_limit_and_the_cap_end_a_game():
    late = scripted("name_game", 4, players=4, game_seconds=30)
    assert {left.reason for left in late.events(Left)} == {"time_limit"}
    star = scripted(
        "name_game",
        4,
        players=4,
        network="custom",
        edges=[[1, 2], [1, 3], [1, 4]],
        rounds=4,
        max_rounds=6,
    )
    [group] = star.rows(GROUPS)
    assert (group["end_reason"], group["interactions"]) == ("max_rounds", "6")
    assert int(group["min_rounds"]) <= 2
    assert {left.outcome for left in star.events(Left)} == {"finished"}


def test_a_treatment_overrules_what_it_inherits():
    changes = {"confederate_share": 0.25, "treatments": [{"confederates": 2}, {"players": 12}]}
    assert [v.confederate_seats for v in resolve("name_game_tipping", changes).variants()] == [2, 3]


@pytest.mark.parametrize(
    ("study", "most_rematches", "fewest_partners", "longest_wait_ms"),
    [("name_game", 0.10, 13, 1000), ("name_game_lattice", 0.40, 4, 2000)],
)
def test_free_running_pairs_mix_without_long_waits(
    study, most_rematches, fewest_partners, longest_wait_ms
):
    played = moves(scripted(study, 24))
    by_seat = played.groupby("seat")
    assert (by_seat.partner_seat.shift() == played.partner_seat).mean() <= most_rematches
    assert by_seat.partner_seat.nunique().mean() >= fewest_partners
    assert played.wait_ms.mean() <= longest_wait_ms
    assert by_seat["round"].max().min() == 25 < played["round"].max()
    assert set(played.role) == {"human"}


def test_players_of_equal_speed_mix_too():
    table = Table("name_game")
    table.enter(*(f"p{n}" for n in range(24)))
    table.play_out(think=lambda: table.rng.uniform(1, 1.01))
    assert moves(table).groupby("seat").partner_seat.nunique().mean() >= 13


def test_lockstep_shares_out_the_sitting_out():
    table = scripted("name_game", 7, players=7, pairing="lockstep")
    assert set(Counter(record.clock for record, _ in table.history().of(Paired)).values()) == {3}
    rounds = moves(table).groupby("seat")["round"].max()
    assert rounds.max() - rounds.min() <= 2


def test_tp_players_converge():
    """Nearly always: now and then two names hold each other off for a long time."""
    games = (moves(scripted("name_game", 24, seed, rounds=50)) for seed in range(8))
    agreeing = [played.groupby("seat").name.last().value_counts().iloc[0] for played in games]
    assert sum(count >= 22 for count in agreeing) >= 6


@pytest.mark.parametrize(("share", "people", "flips"), [(1 / 3, 16, True), (0.1, 22, False)])
@pytest.mark.parametrize("seed", range(2))
def test_a_third_flips_the_convention_and_a_tenth_does_not(share, people, flips, seed):
    table = scripted("name_game_tipping", people, seed, confederate_share=share)
    [group], played = table.rows(GROUPS), moves(table)
    humans = played[played.role == "human"]
    adoption = (humans.groupby("seat").name.last() == group["challenger"]).mean()
    assert (adoption > 0.5) == flips
    assert float(group["realised_confederate_share"]) == pytest.approx(1 - people / 24, abs=0.001)
    assert float(group["confederate_exposure"]) == pytest.approx((24 - people) / 23, abs=0.04)
    before = played[played.interaction.astype(int) <= int(group["trigger_interaction"])]
    assert group["challenger"] not in set(before.name)
    agreed = before[before.role == "human"].groupby("seat").name.last() == group["incumbent"]
    assert (agreed.mean() >= 0.9) == (group["trigger"] == "consensus")
    assert set(played[played.committed == "1"].name) == {group["challenger"]}


def test_without_consensus_the_set_round_turns_the_confederates():
    [triggered] = scripted("name_game_tipping", 18, rounds=5, trigger_round=3).events(Triggered)
    assert (triggered.reason, int(triggered.mean_round)) == ("round", 3)


def test_the_demo_shows_a_convention_within_three_minutes():
    table = scripted("name_game_demo", 1)
    own = moves(table).query("role == 'human'")
    assert own.matched.tail(5).eq("1").all()
    assert table.now < 200


def test_the_tables_agree_with_each_other():
    table = scripted("name_game_random", 8, players=10, bots=2, rounds=5)
    played, edges = moves(table), table.rows(NETWORKS)
    assert len(edges) == 20
    joined = {frozenset((edge["seat_a"], edge["seat_b"])) for edge in edges}
    assert set(map(frozenset, zip(played.seat, played.partner_seat, strict=True))) <= joined
    assert set(played.groupby("interaction").size()) == {2}
    earned = played.astype({"earned": float}).groupby("participant").earned.sum()
    for row in table.rows(PARTICIPANTS):
        assert float(row["game_pay"]) == pytest.approx(earned[row["participant"]])
    assert float(table.rows(GROUPS)[0]["bot_share"]) == pytest.approx(
        (played.role == "bot").mean(), abs=0.001
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"network": "lattice", "degree": 3}, "degree must be even"),
        ({"network": "random", "degree": 3, "players": 7}, "players must be even"),
        ({"network": "lattice", "players": 4}, "degree"),
        ({"network": "custom"}, "edges"),
        ({"network": "custom", "players": 4, "edges": [[1, 2], [3, 4]]}, "no path"),
        ({"confederates": 2, "confederate_share": 0.2}, "not both"),
        ({"confederates": 24, "rounds": 70}, "no seat for a person"),
        ({"confederates": 4}, "trigger_round"),
        ({"bot_model": "tq"}, "bot_model"),
        ({"name_list": ["ann", "Ann"]}, "name_list"),
        ({"treatments": [{"reward": 1}]}, "treatments, number 1: cannot vary 'reward'"),
        ({"treatments": [{}, {"network": "ring"}]}, "treatments, number 2: setting network"),
        ({"face": "missing.png"}, "face"),
        ({"edge_list": "missing.csv"}, "missing.csv"),
    ],
)
def test_an_impossible_design_is_refused_by_name(changes, message):
    with pytest.raises(InputError, match=message):
        resolve("name_game", changes)


PERSON = st.sampled_from("abcde")
STEPS = st.one_of(
    st.tuples(st.just("say"), PERSON, st.sampled_from("xy"), st.sampled_from([0, 0, 0, -1])),
    st.tuples(st.just("say"), PERSON, st.just("x"), st.just(0)),
    st.tuples(st.just("wait"), st.sampled_from([0.5, 2, 3, 21])),
    st.tuples(st.sampled_from(["close_tab", "connect", "connect"]), PERSON),
    st.tuples(st.sampled_from(["restart", "leave"])),
)
DESIGNS = st.fixed_dictionaries(
    {
        "network": st.sampled_from(["complete", "lattice", "random", "small_world"]),
        "pairing": st.sampled_from(["free", "lockstep"]),
        "stand_ins": st.booleans(),
        "confederates": st.integers(0, 2),
        "feedback_seconds": st.sampled_from([0, 2]),
    }
)


@given(DESIGNS, st.lists(STEPS, min_size=30, max_size=150), st.integers(0, 99), st.booleans())
def test_any_history_ends_with_only_neighbours_met_and_nobody_in_two_pairs(
    design, steps, seed, return_later
):
    table = begin(
        "abcde",
        seed,
        **design,
        players=5 + design["confederates"],
        degree=2,
        rounds=5,
        trigger_round=2,
    )
    for verb, *details in steps:
        if verb == "say":
            person, name, lag = details
            table.send(
                person, type="name", round=table.view(person).get("round", 0) + lag, name=name
            )
        elif verb == "leave":
            table.send("a", type="leave")
        else:
            getattr(table, verb)(*details)
    table.play_out() if return_later else None
    table.wait(1000)
    table.check_refold()
    assert len(table.session.machines) == 1
    assert sorted(left.person for left in table.events(Left)) == list("abcde")

    [seated], busy = table.events(Seated), set()
    for event in table.events(Paired | Resolved):
        if isinstance(event, Paired):
            assert busy.isdisjoint(event.seats)
            assert seated.edges is None or sorted(event.seats) in seated.edges
        busy ^= set(event.seats)
    assert not busy or table.events(Closed)[-1].reason == "nobody_left"
    earned = Counter()
    for row in table.rows(MOVES):
        earned[row["participant"]] += round(float(row["earned"]) * 100)
    assert all(left.earned == earned[left.person] >= 0 for left in table.events(Left))
